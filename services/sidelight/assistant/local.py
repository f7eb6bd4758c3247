"""An assistant whose four stages run in this process."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.assistant import Assistant
from sidelight.assistant.inquiry import Inquiry
from sidelight.assistant.stages import Stages
from sidelight.documents.language import language_named
from sidelight.documents.markdown.reader import read_markdown
from sidelight.index.folder import Index
from sidelight.index.store import Store

SERVED_PARTS = ("documents", "entities", "graph", "phrases", "postings")


def open_assistant(
    index: Index | str | PathLike[str],
    device: str = "auto",
    methods: Sequence[str] = (),
    trained_on: Index | None = None,
) -> Assistant:
    """`trained_on` is another index, from which to take a method for passages."""
    index = index if isinstance(index, Index) else Index(Path(index))
    with ThreadPoolExecutor(1) as pool:
        # Checking the parts needs no interpreter, so it goes on while torch is imported.
        checks = pool.map(index.arrays, filter(index.has, SERVED_PARTS))
        from sidelight.candidates.search import CollectionSearch
        from sidelight.linker.linker import PhraseLinker
        from sidelight.passages.search import PassageSearch
        from sidelight.scorer.scorer import NetworkScorer

        list(checks)
    stages = Stages(
        PhraseLinker(index),
        CollectionSearch(index, device=device),
        NetworkScorer(index, device),
        PassageSearch(index, device, trained_on),
        language_named(index.manifest.language),
    )
    return Assistant(stages, index.manifest.collection, list(methods), index.manifest.licence)


def warm_up(assistant: Assistant, store: Store) -> None:
    """Compiles the loops and loads the models, so that the first real request does not wait."""
    header, text = store.header(0), store.paragraph(0).text[:2000]
    request = SuggestRequest(text, header.title, header.id, methods=assistant.methods)
    inquiry = Inquiry(assistant.stages, read_markdown(text), request, headings=1)
    inquiry.mentions()
    inquiry.shown_topics(1)
    inquiry.shown_passages(1)
