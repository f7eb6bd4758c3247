"""A language gives tokens their keys. Each index has one, and reads every draft with it."""

import struct
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial

import numpy as np
import regex
import Stemmer

from sidelight.documents.words import (
    INSIDE,
    Forms,
    Keys,
    Shape,
    is_unspaced,
    key_of,
    split,
    token_pattern,
)

LATIN = regex.compile(r"\p{N}*\p{Latin}")
_STEMMERS = threading.local()
_STOP_WORDS = """a about after all also am an and any are as at be because been before being between
both but by can could did do does during each for from had has have he her hers him his how i if in
into is it its may me more most my no nor not of on once only or other our out over s shall she
should so some such t than that the their them then there these they this those through to too under
until up very was we were what when where which while who whom why will with would you your"""


class Language:
    def __init__(
        self,
        name: str,
        stop_words: Iterable[str],
        stem: Callable[[str], str],
        singular: Callable[[str], str] | None = None,
        lower: Callable[[str], str] = str.casefold,
        for_latin: "Language | None" = None,
        capitalises_nouns: bool = False,
    ) -> None:
        """Names match by their `singular`, or else by their stem.

        A language with a script of its own leaves words in Latin letters to `for_latin`.
        """
        self.name, self.capitalises_nouns = name, capitalises_nouns
        self.stop_words = frozenset(lower(unicodedata.normalize("NFKC", w)) for w in stop_words)
        self._stem, self._singular, self._lower = stem, singular or stem, lower
        self._for_latin = for_latin
        self._packed_forms = lru_cache(maxsize=1 << 17)(self._pack)

    def forms_of(self, tokens: list[str]) -> Forms:
        packed = np.frombuffer(b"".join(map(self._packed_forms, tokens)), np.uint64)
        return Forms(*packed.reshape(-1, 4).T.copy())

    def terms_of(self, text: str) -> Keys:
        return self.forms_of(split(text)).terms

    def fold(self, text: str) -> str:
        """One spelling for names that differ in case, inflection, spacing or punctuation."""
        text = unicodedata.normalize("NFKC", text)
        words = (token for token in token_pattern(text).findall(text) if token[0].isalnum())
        return " ".join(self._rules_for(word)._singular(self._lower(word)) for word in words)

    def _rules_for(self, word: str) -> "Language":
        return self._for_latin if self._for_latin and LATIN.match(word) else self

    def _pack(self, token: str) -> bytes:
        written = token.removeprefix(INSIDE)
        exact = unicodedata.normalize("NFKC", written).replace("’", "'")
        if not token[0].isalnum():
            shape = Shape.PUNCTUATION if written == token else Shape.INSIDE
            return struct.pack("4Q", key_of(exact), key_of(exact), 0, shape)
        rules, lower = self._rules_for(token), self._lower(exact)
        term = 0 if lower in rules.stop_words else key_of(rules._stem(lower))
        if is_unspaced(token):
            from sidelight.documents.languages.unspaced import first_piece

            exact = lower = first_piece(exact)
        is_lower = exact == exact.lower()
        shape = Shape.NUMBER if token[0].isdigit() else Shape.LOWER if is_lower else Shape.CAPITAL
        return struct.pack("4Q", key_of(exact), key_of(rules._singular(lower)), term, shape)


@cache
def language_named(name: str) -> Language:
    """Takes a manifest's name for it, such as "german"."""
    if name == ENGLISH.name:
        return ENGLISH
    from sidelight.documents.languages.rules import (
        load_language,  # English loads none of their data
    )

    return load_language(name)


def snowball(algorithm: str, word: str) -> str:
    own = vars(_STEMMERS)  # a stemmer cannot be shared between threads
    if algorithm not in own:
        own[algorithm] = Stemmer.Stemmer(algorithm, 0)
    return str(own[algorithm].stemWord(word))


def _singular(word: str) -> str:
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


ENGLISH = Language("english", _STOP_WORDS.split(), partial(snowball, "english"), _singular)
