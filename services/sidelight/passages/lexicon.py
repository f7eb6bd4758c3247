"""What the passage rankers know of language. It is learned once, and serves any collection."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sidelight.documents.words import Keys, key_of, keys_of
from sidelight.index.arrays import unit
from sidelight.index.table import Table
from sidelight.index.types import Array, Floats, Ints

WHOLE = "\n"  # sets a whole heading's key apart from a word's


@dataclass(frozen=True)
class Packed:
    """Vectors in eight bits a number."""

    numbers: Array
    scales: Floats

    @staticmethod
    def of(vectors: Array) -> "Packed":
        scales = (np.abs(vectors).max(axis=1, keepdims=True) / 127 + 1e-12).astype(np.float32)
        return Packed(np.round(vectors / scales).astype(np.int8), scales)

    def unpack(self) -> Floats:
        """With a last row of zeros, which is what row -1, an unknown word, gets."""
        return np.pad(self.numbers * self.scales, ((0, 1), (0, 0)))


@dataclass(frozen=True)
class Lexicon:
    words: Keys  # terms
    meanings: Packed  # of each word: near for words that keep the same company
    aspects: Packed  # of each word: what sort of section it belongs in
    heading_words: Keys  # see `heading_keys`
    heading_aspects: Packed
    occurrence: Floats  # of each word: how often a section has it, when its heading does
    expanded_occurrence: Floats  # the same, where similar and feedback words count too
    headings: Keys  # whole headings, folded
    heading_strata: Array  # 1, 2 or 3 from the 60th, 90th and 99th percentile of use

    @cached_property
    def word_rows(self) -> Table:
        return Table.of(self.words)

    @cached_property
    def meaning_vectors(self) -> Floats:
        return unit(self.meanings.unpack())

    @cached_property
    def aspect_vectors(self) -> Floats:
        return self.aspects.unpack()

    @cached_property
    def _heading_vectors(self) -> tuple[Table, Floats]:
        return Table.of(self.heading_words), self.heading_aspects.unpack()

    @cached_property
    def _strata(self) -> Table:
        return Table.of(self.headings, self.heading_strata)

    @cached_property
    def lead_aspect(self) -> Floats:
        return self.aspect_of(heading_keys("", self.words[:0], self.words[:0]))

    def aspect_of(self, keys: Keys) -> Floats:
        table, vectors = self._heading_vectors
        rows = table.get(keys)
        return np.asarray(vectors[rows].sum(axis=0) / max((rows >= 0).sum(), 1) ** 0.5, np.float32)

    def strata_of(self, folded_headings: list[str]) -> Ints:
        return np.maximum(self._strata.get(keys_of(folded_headings)), 0)


def heading_keys(folded_main: str, main_terms: Keys, above_terms: Keys) -> Keys:
    """A path as a bag: the main heading whole, its terms, and, apart, the terms above it."""
    whole = np.array([key_of(WHOLE + folded_main)], np.uint64)
    return np.concatenate([whole, main_terms, above_terms ^ np.uint64(2)])
