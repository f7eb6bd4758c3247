"""Tells a passage that is about a draft's subject from one that only drops its name."""

import re
from functools import cache

from sidelight.documents.language import Language
from sidelight.documents.words import Keys, without_qualifier
from sidelight.passages.api import Passage

MOST = 0.6  # of a title's or a heading's terms
LIST_BEFORE = re.compile(r"(?:such as|like|including|[A-Z]\w+ [A-Z]\w+(?:,|,? and)) $")
LIST_AFTER = re.compile(r", (?:and )?[A-Z]\w+ [A-Z]")


class Subject:
    """Only a title with two or more capitalised words is taken for a name."""

    def __init__(self, title: str, draft: Keys, language: Language) -> None:
        self._name, self._draft = _capitalised(title), draft
        self._title = title
        self._terms = cache(lambda text: set(language.terms_of(text).tolist()))

    def is_only_named(self, passage: Passage, headings: list[str]) -> bool:
        """Once, in a list or in another's story, by a passage without the heading's words."""
        text, name = passage.text, self._name
        if not headings or len(name) < 2 or text.count(name[-1]) != 1 or name[0] not in text:
            return False
        before, _, after = text.partition(name[-1])
        before = before.rpartition(name[0])[0][-40:]
        if not (
            LIST_BEFORE.search(before) or LIST_AFTER.match(after) or self._is_anothers(passage)
        ):
            return False
        wanted = self._terms(headings[-1])
        return len(wanted & (self._terms(text) | self._terms(passage.source))) < MOST * len(wanted)

    def _is_anothers(self, passage: Passage) -> bool:
        """It comes back to its own page's subject, of which the draft says nothing."""
        own = (word for word in _capitalised(passage.source) if word not in self._name)
        if max(map(passage.text.count, own), default=0) < 2:
            return False
        source, title = self._terms(without_qualifier(passage.source)), self._terms(self._title)
        return sum(term in title or term in self._draft for term in source) < MOST * len(source)


def _capitalised(title: str) -> list[str]:
    return [word for word in without_qualifier(title).split() if word[0].isupper()]
