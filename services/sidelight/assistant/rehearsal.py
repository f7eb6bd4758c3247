"""Asks what writers will ask, so that no loop is compiled and nothing is loaded while they wait."""

from sidelight.assistant.api import Answer, LookupRequest, SuggestRequest
from sidelight.assistant.assistant import Assistant
from sidelight.index.store import Store

DRAFTS, PARAGRAPHS, LONGEST = 3, 12, 600  # enough for several stretches


def rehearse(assistant: Assistant, store: Store) -> None:
    """On the collection's own text, since a draft that it does not cover skips most steps."""
    for document in range(0, len(store), -(-len(store) // DRAFTS)):
        title = store.header(document).title[:LONGEST]
        numbers = store.paragraphs_of(document)[:PARAGRAPHS]
        prose = "\n\n".join(store.paragraph(number).text[:LONGEST] for number in numbers)
        text = f"{prose}\n\n## {title}\n\n[[{title}]]"
        assistant.suggest(SuggestRequest(text, title, cursor=len(text), exclude=[title]))
        assistant.suggest(SuggestRequest(text, answers=[Answer.TOPICS]))
        assistant.lookup(LookupRequest([title], title[:2]))
