"""The documents nearest to a vector, by FAISS: exactly in a small collection, else by clusters."""

from contextlib import AbstractContextManager, nullcontext
from threading import Lock
from typing import Any

import faiss
import numpy as np

from sidelight.index.rows import Weighted
from sidelight.index.types import Array, Floats

LEAST_CLUSTERED = 10_000  # documents
PROBES = 12  # clusters that one search reads


def build_recall(vectors: Floats) -> Array:
    """A FAISS index, as its own bytes."""
    clusters = int(2 * len(vectors) ** 0.5)
    kind = f"IVF{clusters},SQfp16" if len(vectors) >= LEAST_CLUSTERED else "Flat"
    index: Any = faiss.index_factory(vectors.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
    if not index.is_trained:
        index.nprobe, index.cp.max_points_per_centroid = PROBES, 64
        index.train(vectors)
    index.add(vectors)
    return np.asarray(faiss.serialize_index(index))


class Recall:
    def __init__(self, stored: Array, device: str) -> None:
        """On the CPU it searches `stored` in place, so that processes share the pages."""
        self._stored = stored
        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(stored), stored.size)  # type: ignore[attr-defined]
        self._index = faiss.read_index(reader)
        self._turn: AbstractContextManager[object] = nullcontext()
        if device != "cpu" and faiss.get_num_gpus():  # faiss-cpu counts none
            self._gpu = faiss.StandardGpuResources()
            self._index = faiss.index_cpu_to_gpu(self._gpu, 0, self._index)
            self._turn = Lock()  # a GPU index serves one thread at a time

    def nearest(self, vector: Floats, count: int) -> Weighted:
        with self._turn:
            cosines, documents = self._index.search(vector[None], count)
        return Weighted(documents[documents >= 0], cosines[documents >= 0])
