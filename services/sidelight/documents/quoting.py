"""Addresses of words within a document, for an entity that has no page of its own."""

from urllib.parse import quote

DIRECTIVE = ":~:text="  # a text fragment, which browsers scroll to and mark


def at_words(address: str, words: str) -> str:
    encoded = quote(words, safe="").replace("-", "%2D")
    return f"{address}{'' if '#' in address else '#'}{DIRECTIVE}{encoded}"


def is_at_words(address: str) -> bool:
    return DIRECTIVE in address
