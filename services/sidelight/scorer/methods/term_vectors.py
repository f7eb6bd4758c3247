"""First embeddings for terms, by latent semantic analysis of the training set's own openings."""

import numpy as np
from scipy import sparse

from sidelight.index.arrays import unit
from sidelight.index.matrices import count_pairs, unit_rows
from sidelight.index.types import Floats, Ints
from sidelight.scorer.methods.network import PADDING


def term_vectors(tokens: Ints, count: int, dimensions: int, seed: int) -> Floats:
    """From `tokens` [examples, length], returns [count, at most `dimensions`].

    With TF-IDF ≈ UΣVᵀ, a token's vector has the direction of its row of V. Its length is in
    proportion to its IDF, so that a common term seldom wins a max pooling. Padding's is zero.
    """
    from sklearn.utils.extmath import randomized_svd  # slow to import, and serving needs none

    examples, places = np.nonzero(tokens != PADDING)
    matrix = count_pairs(examples, tokens[examples, places], (len(tokens), count)).log1p()
    holders = np.bincount(matrix.indices, minlength=count)
    idf = np.log((len(tokens) + 1) / (holders + 0.5)).astype(np.float32) * (holders > 0)
    matrix = unit_rows(matrix @ sparse.diags_array(idf))
    _, _, basis = randomized_svd(
        matrix, min(dimensions, *matrix.shape), n_iter=3, random_state=seed
    )
    vectors: Floats = unit(basis.T) * (idf / idf.max(initial=1e-6))[:, None]
    return vectors
