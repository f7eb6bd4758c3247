"""Tells a collection's language from its commonest words."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from sidelight.documents.language import ENGLISH, LATIN, Language, language_named

COMMONEST = 3000  # tokens
SAMPLE = 4000  # words, in the proportions of the collection
PLAINLY_ENGLISH = 0.25  # the share of its stop words: prose has 0.4, and other languages up to 0.12
# Words in Latin letters are read as English beside another script, so that script need not lead.
LEAST_OTHER_SCRIPT = 0.15
LEAST_STOP_WORDS, LEAST_STOP_SHARE = 3, 0.04


def detect_language(tokens: Sequence[str], counts: ArrayLike) -> Language:
    """Takes distinct tokens, as `split` gives them, and how often each occurs."""
    uses, words = np.asarray(counts), Counter[str]()
    least = np.sort(uses)[-COMMONEST:].min(initial=uses.max(initial=1))
    # Ties go by spelling, so that the order of the documents changes nothing.
    numbers = np.flatnonzero(uses >= max(least, 1)).tolist()
    common = sorted((-int(uses[number]), tokens[number]) for number in numbers)
    for negative_uses, token in common[:COMMONEST]:
        if token[0].isalpha():
            words[token.casefold()] -= negative_uses
    other = Counter({word: count for word, count in words.items() if not LATIN.match(word)})
    if other.total() > LEAST_OTHER_SCRIPT * words.total():
        return _identified(other)
    if not words or _share(ENGLISH.stop_words, words) >= PLAINLY_ENGLISH:
        return ENGLISH
    # Lists of names and code look like any language, so its function words must be there too.
    found = _identified(words)
    own, english = found.stop_words - ENGLISH.stop_words, ENGLISH.stop_words - found.stop_words
    is_written_in = sum(len(word) > 1 for word in own & words.keys()) >= LEAST_STOP_WORDS
    is_written_in &= _share(own, words) >= max(LEAST_STOP_SHARE, _share(english, words))
    return found if is_written_in else ENGLISH


def _share(chosen: Collection[str], words: Counter[str]) -> float:
    return sum(words[word] for word in chosen) / words.total()


def _identified(words: Counter[str]) -> Language:
    from py3langid import langid  # slow to load, which English is spared

    from sidelight.documents.languages.rules import NAMES

    scale = min(SAMPLE / words.total(), 1)
    text = " ".join(f"{word} " * round(count * scale) for word, count in words.items())
    names = NAMES | {"en": ENGLISH.name}
    found = language_named(next(names[code] for code, _ in langid.rank(text) if code in names))
    if found.name != "hebrew":
        return found
    rivals = found, language_named("yiddish")  # which the library does not know
    return max(rivals, key=lambda language: _share(language.stop_words, words))
