"""How likely an editor is to link a phrase, judged by how the collection uses it."""

from dataclasses import dataclass

import numpy as np

from sidelight.builder.keyphrases.spans import Kind
from sidelight.builder.keyphrases.usage import Count, Make, Usage
from sidelight.documents.language import ENGLISH
from sidelight.documents.words import Keys, Shape
from sidelight.index.arrays import columns
from sidelight.index.corpus import Corpus
from sidelight.index.parts import assemble
from sidelight.index.perceptron import Perceptron
from sidelight.index.table import Table
from sidelight.index.types import Array, Floats, Ints
from sidelight.index.weights import shipped_weights

BATCH = 50_000  # phrases
# The network has seen no collection outside these sizes.
SMALLEST, LARGEST, FEWEST_TOKENS = 10, 10_000, 2000  # the first two in documents
LEAST_CAPITALS = 0.01  # of the words, in a collection that writes names with them
PRIOR = ("frequency", "capitals", "linked", "begins_link", "ends_link")


@dataclass(frozen=True)
class Prior:
    """How Wikipedia uses the common words and phrases of English."""

    keys: Keys
    values: Array  # [keys + 1, PRIOR], where the last row serves rare ones


@dataclass(frozen=True)
class Judge:
    network: Perceptron
    prior: Prior


@dataclass(frozen=True)
class Clues:
    """Which kinds of evidence a collection offers."""

    english: bool
    capitals: bool  # they mark names
    nouns: bool = False  # they mark nouns instead

    @classmethod
    def of(cls, corpus: Corpus) -> "Clues":
        tokens = corpus.tokens.items
        shapes = corpus.forms.shape[tokens[:: len(tokens) // 100_003 + 1]]
        has_capitals = bool(np.mean(shapes == Shape.CAPITAL) >= LEAST_CAPITALS)
        nouns = has_capitals and corpus.language.capitalises_nouns
        return cls(corpus.language is ENGLISH, has_capitals and not nouns, nouns)


class Features:
    def __init__(self, corpus: Corpus, usage: Usage, prior: Prior) -> None:
        self._usage, self._prior, self._prior_rows = usage, prior, Table.of(prior.keys)
        self._documents = max(len(corpus.store), SMALLEST)
        self._tokens = max(len(corpus.tokens.items), FEWEST_TOKENS)

    def of(self, rows: Ints, clues: Clues) -> Floats:
        """[rows, features]. A clue that the collection lacks is zero."""
        usage, make = self._usage, self._usage.make[rows].T.astype(np.float32)
        documents, uses = self._documents, usage.counts[rows, Count.USES]
        features = {
            "english": clues.english,
            "capitals": clues.capitals,
            "collection": np.log(min(documents, LARGEST)),
            "length": np.log(np.clip(self._tokens / documents, 30, 3000)),
            "words": np.log(make[Make.WORDS]),
            "particles": np.log1p(make[Make.PARTICLES]),
            "stop_words": np.log1p(make[Make.STOP_WORDS]),
            **self._of_phrases("phrase", usage.keys[rows], clues),
        }
        for side, keys in zip((Make.FIRST, Make.LAST), usage.edges[rows].T, strict=True):
            word = usage.rows.get(keys)
            word_uses = np.where(word >= 0, usage.counts[word, Count.USES], uses)
            features[f"{side.name}_share"] = np.log(uses / np.maximum(word_uses, uses))
            features[f"{side.name}_is_term"] = make[side] >= Kind.LOWER
            features[f"{side.name}_is_number"] = make[side] == Kind.NUMBER
            features |= self._of_phrases(side.name, keys, clues)
        return columns(features, len(rows))

    def _of_phrases(self, name: str, keys: Keys, clues: Clues) -> dict[str, Array]:
        rows = self._usage.rows.get(keys)
        counts = (self._usage.counts[rows].T * (rows >= 0)).astype(np.float32)
        uses, holders = np.maximum(counts[[Count.USES, Count.DOCUMENTS]], 1)
        if not clues.capitals:
            counts[Count.AFTER_LOWER] += counts[Count.AFTER_CAPITAL]
            counts[Count.BEFORE_LOWER] += counts[Count.BEFORE_CAPITAL]
            counts[[Count.CAPITALS, Count.AFTER_CAPITAL, Count.BEFORE_CAPITAL]] = 0
        shares = counts / uses
        shares[Count.CAPITALS] = counts[Count.CAPITALS] / (uses - counts[Count.AFTER_OPENER] + 0.2)
        features = {
            "uses": np.log(np.minimum(uses, LARGEST)),
            "frequency": np.log(uses / self._tokens + 2e-7),
            "spread": np.log(holders / self._documents + 1 / LARGEST),
            "repeats": np.log(uses / holders),
            **{count.name: np.sqrt(shares[count]) for count in Count if count > Count.DOCUMENTS},
        }
        known = self._prior.values[self._prior_rows.get(keys)].T * np.float32(clues.english)
        features |= {f"prior_{column}": row for column, row in zip(PRIOR, known, strict=True)}
        return {f"{name}_{feature}": values for feature, values in features.items()}


def link_chances(corpus: Corpus, usage: Usage, clues: Clues) -> Floats:
    """For each phrase, the share of the documents that hold it which would link it."""
    judge = assemble(Judge, shipped_weights("keyphrases"))
    features, chances = Features(corpus, usage, judge.prior), np.empty(len(usage.keys), np.float32)
    for first in range(0, len(chances), BATCH):
        rows = np.arange(first, min(first + BATCH, len(chances)))
        chances[rows] = judge.network(features.of(rows, clues))[:, 0]
    return chances
