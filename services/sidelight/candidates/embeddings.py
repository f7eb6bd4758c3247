"""Latent semantic analysis: vectors for terms, and for documents as the sum of their terms."""

import numpy as np

from sidelight.index.arrays import unit
from sidelight.index.matrices import product
from sidelight.index.rows import Rows
from sidelight.index.types import Array, Floats

DIMENSIONS = 96
SPARE = 10  # dimensions, with which the leading ones come out more exactly
ROUNDS = 2


def embed(by_document: Rows, by_term: Rows) -> tuple[Array, Floats]:
    """A randomised SVD (Halko et al., 2011) of one matrix, given both ways round.

    A term that one document holds relates it to no other, and gets no vector.
    """
    is_shared = (by_term.sizes() > 1)[:, None]
    dimensions = max(1, min(DIMENSIONS, len(by_document) // 4, int(is_shared.sum())))

    def of_terms(documents: Floats) -> Floats:
        terms = product(by_term, documents)
        terms *= is_shared
        return terms

    shape = len(by_document), dimensions + SPARE
    basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(ROUNDS):
        basis = product(by_document, of_terms(basis))
        basis = basis @ _whitening(basis, basis.shape[1])
    vectors = of_terms(basis @ _whitening(of_terms(basis), dimensions))
    return vectors.astype(np.float16), unit(product(by_document, vectors))


def _whitening(tall: Floats, dimensions: int) -> Floats:
    """The matrix that turns `tall` into its leading left singular vectors."""
    squares, axes = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    squares, axes = squares[-dimensions:], axes[:, -dimensions:]
    floor = max(squares[-1] * 1e-7, 1e-12)  # below it, float32 leaves only noise
    return np.asarray(axes * (squares > floor) / np.sqrt(np.maximum(squares, floor)), np.float32)
