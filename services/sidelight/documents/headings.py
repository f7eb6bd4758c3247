"""Tells a page's title from its other headings, and gives each of those its path."""

import regex

from sidelight.documents.draft import HeadingPath

Headings = tuple[tuple[int, str], ...]  # each with its level


def outline_of(headings: Headings, title: str, opens: bool) -> tuple[str, list[HeadingPath]]:
    """The title, and each heading's path. `opens` says that no text precedes the first.

    A heading without text only ends the sections of its level.
    """
    has_title = bool(headings) and _is_title(headings, title, opens)
    outline: list[HeadingPath] = [()] * has_title
    above: list[tuple[int, str]] = []
    for level, text in headings[has_title:]:
        above = [*(heading for heading in above if heading[0] < level), (level, text)]
        outline.append(tuple(text for _, text in above if text))
    return title or (headings[0][1] if has_title else ""), outline


def slug_of(heading: str) -> str:
    """The anchor that GitHub, VS Code and most site generators give a Markdown heading."""
    return regex.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _is_title(headings: Headings, title: str, opens: bool) -> bool:
    (level, text), *others = headings
    if title and text.casefold() == title.casefold():
        return True
    stands_alone = all(other > level for other, _ in others)
    if level == 1:
        return stands_alone or (opens and not title)
    return opens and stands_alone and not title
