"""The slides' term occurrence vector, plain and expanded.

`asked` and `holds` are both [paragraphs, words]: the words of the headings above a paragraph, and
its own.
"""

from typing import Any

import numpy as np
from scipy import sparse

from sidelight.index.arrays import best, unit
from sidelight.index.matrices import count_pairs
from sidelight.index.rows import Rows
from sidelight.index.types import Floats
from sidelight.passages.query import USUAL_OCCURRENCE

SMOOTHING = 3  # paragraphs' worth of the usual rate
SIMILAR_WORDS, LEAST_COSINE = 5, 0.7
COMMON_WORDS, FEEDBACK_WORDS = 300, 10


def occurrence(asked: Any, holds: Any, matches: Any, smoothing: float = SMOOTHING) -> Floats:
    """For each word, the share of the paragraphs under it that hold a match for it.

    `matches` is [words, words]: each word's row lists what counts as a match.
    """
    under, holders, counted = Rows.of(asked.T), Rows.of(holds), Rows.of(matches)
    hits = np.zeros(len(under))
    for word in np.flatnonzero(under.sizes()):
        hits[word] = holders.dense(under[word], counted[word]).any(axis=1).sum()
    rates = (hits + smoothing * USUAL_OCCURRENCE) / np.maximum(under.sizes() + smoothing, 1)
    return np.asarray(rates, np.float32)


def expansions(asked: Any, holds: Any, meanings: Floats) -> Any:
    """Matches for a word: itself, similar words, and for common headings their feedback words."""
    under, holders, vectors = Rows.of(asked.T), Rows.of(holds), unit(meanings)
    background = np.bincount(holders.items, minlength=len(under)) / len(holders) + 1e-9
    common = set(best(under.sizes(), COMMON_WORDS).tolist())
    pairs = []
    for word in np.flatnonzero(under.sizes()).tolist():
        matches = [word, *best(vectors @ vectors[word] - LEAST_COSINE, SIMILAR_WORDS + 1)]
        if word in common:
            # Relevance feedback: the words that add most to KL(under the heading ‖ anywhere).
            found = holders.sum(under[word], np.full(len(under[word]), 1 / len(under[word])))
            divergence = found.weights * np.log(found.weights / background[found.numbers])
            matches += list(found.numbers[best(divergence, FEEDBACK_WORDS)])
        pairs += [(word, match) for match in matches]
    words, matched = np.array(pairs, np.int64).reshape(-1, 2).T
    return sparse.csr_array(count_pairs(words, matched, (len(under), len(under))) > 0)
