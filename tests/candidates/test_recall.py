import faiss
import numpy as np
import pytest

from sidelight.candidates.embeddings import embed
from sidelight.candidates.recall import LEAST_CLUSTERED, Recall, build_recall
from sidelight.index.arrays import unit
from sidelight.index.rows import Rows


def found_share(documents, device):
    random = np.random.default_rng(0)
    subjects = random.standard_normal((50, 24))
    vectors = subjects[random.integers(50, size=documents)] + random.normal(0, 0.5, (documents, 24))
    vectors = unit(vectors).astype(np.float32)
    recall = Recall(build_recall(vectors), device)
    return np.mean([
        np.isin(np.argsort(-vectors @ vector)[:10], recall.nearest(vector, 10).numbers)
        for vector in vectors[:50]
    ])  # fmt: skip


def test_a_small_collection_is_searched_exactly_and_a_large_one_nearly_so():
    assert found_share(500, "cpu") == 1
    assert found_share(LEAST_CLUSTERED, "cpu") > 0.95


@pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs faiss-gpu and a GPU")
def test_the_gpu_recalls_what_the_cpu_does():
    assert found_share(500, "cuda") == 1
    assert found_share(LEAST_CLUSTERED, "cuda") > 0.95


def test_documents_that_share_terms_get_like_vectors():
    subject = np.arange(40) % 4
    matrix = (subject[:, None] == np.arange(80) % 4) * np.random.default_rng(0).random((40, 80))
    _, vectors = embed(Rows.of(matrix), Rows.of(matrix.T))
    cosines, is_alike = vectors @ vectors.T, subject[:, None] == subject
    assert cosines[is_alike].min() > 0.5 > 0.1 > cosines[~is_alike].max()
