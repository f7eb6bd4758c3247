import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from sidelight.runtime.networks import first_places, padded

CPU = torch.device("cpu")
SHAPES = st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from("CF"))


@given(st.lists(SHAPES, min_size=1, max_size=4))
def test_padding_keeps_each_array_in_its_corner_whatever_its_layout(shapes):
    arrays = [np.arange(a * b).reshape((a, b), order=order) for a, b, order in shapes]
    whole = padded(arrays, -1, CPU).numpy()
    present = first_places(list(map(len, arrays)), CPU).numpy()
    assert whole.size and present.shape == whole.shape[:2]
    for array, place, mask in zip(arrays, whole, present, strict=True):
        assert np.array_equal(place[mask][:, : array.shape[1]], array)
        assert (place != -1).sum() == array.size
