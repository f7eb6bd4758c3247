"""Splits text into tokens, in any language. A `Language` gives each its 64-bit keys."""

import re
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import regex
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]

# Punctuation and line ends are tokens, so that no phrase runs across them. Dashes only separate.
TOKEN = regex.compile(
    r"([[\p{L}\p{N}]--\p{Han}][[\p{L}\p{N}\p{M}]--\p{Han}]*(?:(?:\+\+|#)(?!\w))?"
    r"|[[\p{Han}\p{P}\p{S}\n]--\p{Pd}])",
    regex.VERSION1,
)
# The same, but faster, for text with nothing but these characters, spaces and dashes.
_LETTERS, _MARKS = "0-9A-Za-zÀ-ÖØ-öø-ɏ", r"\n!-,./:-@\[-`{-~£°×‘-…€−"
_PLAIN_TOKEN = re.compile(rf"([{_LETTERS}]+(?:(?:\+\+|#)(?![_{_LETTERS}]))?|[{_MARKS}])")
_NOT_PLAIN = re.compile(rf"[^\0-\x7f\xa0‐-―{_LETTERS}{_MARKS}]")
# The blocks of the scripts in unspaced.py.
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\uff66-\uff9f"
    r"\U00020000-\U0003ffff]"
)
INSIDE = "\u2060"  # begins a token that goes on with the word of the token before it


class Shape(IntEnum):
    PUNCTUATION = 0
    LOWER = 1
    CAPITAL = 2
    NUMBER = 3
    INSIDE = 4  # a later character of a Chinese or Japanese word, whose first has the term


@dataclass(frozen=True)
class Forms:
    """One row a token."""

    exact: Keys  # as written
    folded: Keys  # in any case and inflection
    term: Keys  # the stem, or 0 for a stop word or punctuation
    shape: Keys

    @property
    def terms(self) -> Keys:
        return self.term.compress(self.term != 0)

    @property
    def in_term(self) -> NDArray[np.bool_]:
        """Of running text: the tokens that are a term, or a later character of one."""
        starts_word = self.shape != Shape.INSIDE.value
        if starts_word.all():
            return np.asarray(self.term != 0)
        word_starts = np.arange(len(self.term)) * starts_word
        return np.asarray(self.term[np.maximum.accumulate(word_starts)] != 0)


def key_of(text: str) -> int:
    """Never 0, which stands for no key."""
    return xxh3_64_intdigest(text.encode(errors="surrogatepass")) | 1


def keys_of(texts: list[str]) -> Keys:
    return np.fromiter(map(key_of, texts), np.uint64, len(texts))


def split(text: str) -> list[str]:
    pattern = token_pattern(text)
    if pattern is TOKEN and is_unspaced(text):
        return split_with_spans(text)[0]
    return pattern.findall(text)


def split_with_spans(text: str) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The tokens, with where each starts and ends."""
    pattern = token_pattern(text)
    if pattern is TOKEN and is_unspaced(text):
        from sidelight.documents.languages.unspaced import spanned_tokens  # with ICU's dictionaries

        spanned = list(spanned_tokens(text))
        starts, ends = (np.array([each[side] for each in spanned], np.int64) for side in (1, 2))
        return [token for token, _, _ in spanned], starts, ends
    pieces = pattern.split(text)
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return pieces[1::2], edges[:-1:2], edges[1::2]


def token_pattern(text: str) -> "re.Pattern[str] | regex.Pattern[str]":
    return _PLAIN_TOKEN if text.isascii() or not _NOT_PLAIN.search(text) else TOKEN


def is_unspaced(text: str) -> bool:
    """Whether some of it is in a script that puts no spaces between words."""
    return not text.isascii() and bool(_UNSPACED.search(text))


def without_qualifier(name: str) -> str:
    """'Mercury (planet)' is written 'Mercury'."""
    return (name.rpartition(" (")[0] if name.endswith(")") else "") or name
