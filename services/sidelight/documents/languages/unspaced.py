"""Finds the words of scripts that put no spaces between them: Chinese, Japanese, Thai and others.

No dictionary knows every name, so a name must match wherever the dictionary sees a word's edge.
Each Han character is therefore a token. A word's first token spells the whole word, which gives
its term, and stands for its first character alone. Each of the others begins with `INSIDE`.
"""

from collections.abc import Iterator
from functools import lru_cache

import regex
from icu4py.breakers import WordBreaker

from sidelight.documents.words import INSIDE, token_pattern

SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ\u3099\u309a"
RUN = regex.compile(rf"([[{SCRIPTS}]&&[\p{{L}}\p{{M}}\p{{Nl}}]]+)", regex.VERSION1)
PIECE = regex.compile(r"\p{Han}|\P{Han}+")


def spanned_tokens(text: str) -> Iterator[tuple[str, int, int]]:
    start = 0
    for number, part in enumerate(RUN.split(text)):
        if number % 2:
            for word in WordBreaker(part, "und"):
                for token, length in _tokens_of(word):
                    yield token, start, start + length
                    start += length
        else:
            for match in token_pattern(part).finditer(part):
                yield match[0], start + match.start(), start + match.end()
            start += len(part)


def first_piece(word: str) -> str:
    """What a word's first token stands for."""
    return str(PIECE.findall(word)[0])


@lru_cache(maxsize=1 << 16)
def _tokens_of(word: str) -> list[tuple[str, int]]:
    first, *rest = PIECE.findall(word)
    return [(word, len(first)), *((INSIDE + piece, len(piece)) for piece in rest)]
