"""Holds documents out of a collection, and measures the default and other methods on them."""

import dataclasses
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

from msgspec.structs import replace

from sidelight.assistant.local import open_assistant, warm_up
from sidelight.builder.build import build_documents
from sidelight.builder.derive import Progress
from sidelight.builder.naming import Naming
from sidelight.builder.train import train
from sidelight.builder.training.grounds import bare
from sidelight.builder.training.passages import sections_of
from sidelight.builder.training.rankers import POOL_DOCUMENTS
from sidelight.candidates.search import CollectionSearch
from sidelight.documents.cuts import Cut
from sidelight.documents.model import Document, Link
from sidelight.documents.sources.reader import Reading, read_sources
from sidelight.errors import BadInputError
from sidelight.evaluation.held_out import Examination, Row, own_passages
from sidelight.index.folder import Index
from sidelight.index.methods import DEFAULT, PASSAGE_METHODS, TOPIC_METHODS, find_method, part_of
from sidelight.index.store import Store
from sidelight.index.table import ABSENT
from sidelight.index.weights import weights_of

HELD_OUT_SHARE, MOST_HELD_OUT = 0.2, 1000
LONG_DOCUMENT = 3000  # characters; a shorter one has little left after ten sentences
ANSWERS = ("topics", "links", "headings", "passages")


@dataclass(frozen=True)
class Plan:
    methods: Sequence[str] = ()
    answers: Sequence[str] = ANSWERS
    cut: Cut | None = None
    seed: int = 0
    device: str = "auto"


@dataclass(frozen=True)
class Report:
    indexed: int
    held_out: int
    cut: Cut
    rows: list[Row]


def evaluate(index: Index, plan: Plan, progress: Progress, held_out: Sequence[Path] = ()) -> Report:
    """With `held_out`, measures the index as it is. Else it builds one from most of it."""
    methods = [
        name for name in dict.fromkeys(plan.methods) if name != DEFAULT and find_method(name)
    ]
    store = index.part("documents", Store)
    headers = [store.header(number) for number in range(len(store))]
    with tempfile.TemporaryDirectory() as scratch:
        if held_out:
            documents = [d for d in read_sources(held_out, Reading()) if d.paragraphs]
            _refuse_if_indexed(documents, store)
            documents = _with_exact_links(enumerate(documents, len(store)), [*headers, *documents])
        else:
            count = min(int(HELD_OUT_SHARE * len(store)), MOST_HELD_OUT)
            if not count:
                raise BadInputError(
                    f"{index.folder}: five documents are the fewest to hold one out of"
                )
            chosen = set(Random(plan.seed).sample(range(len(store)), count))
            documents = _with_exact_links(((n, store.document(n)) for n in sorted(chosen)), headers)
            kept = (store.document(n) for n in range(len(store)) if n not in chosen)
            # Rankers fitted to the whole collection have seen the held-out part.
            fitted = [DEFAULT] * any(part.startswith("weights.") for part in index.manifest.parts)
            folder = build_documents(kept, Path(scratch, "index"), progress).index.folder
            train(folder, [*fitted, *methods], plan.seed, plan.device, progress=progress)
            index = Index(folder)
        lengths = [sum(len(p.text) for p in document.paragraphs) for document in documents]
        cut = plan.cut or (
            Cut.TEN_SENTENCES if median(lengths or [0]) > LONG_DOCUMENT else Cut.THREE_SENTENCES
        )
        rows = _measure(index, documents, [DEFAULT, *methods], cut, plan, Path(scratch), progress)
        if not rows:
            raise BadInputError(
                "the held-out documents have no links or headings to measure against"
            )
        for row in rows:
            row.megabytes = round(_bytes_of(row, index) / 1e6, 2)
        return Report(len(index.part("documents", Store)), len(documents), cut, rows)


def _measure(
    index: Index,
    documents: list[Document],
    methods: list[str],
    cut: Cut,
    plan: Plan,
    scratch: Path,
    progress: Progress,
) -> list[Row]:
    assistant, search, rows = open_assistant(index, plan.device), CollectionSearch(index), []
    for method in methods:
        warm_up(dataclasses.replace(assistant, methods=[method]), search.store)
    examination = Examination(assistant, search, documents, cut)
    if "topics" in plan.answers:
        for method in (name for name in methods if name not in PASSAGE_METHODS):
            progress(f"Measuring topics by {method}")
            rows += examination.topics(method)
        rows += examination.topics(DEFAULT, selected=True)
    progress("Measuring links and headings")
    rows += examination.links() if "links" in plan.answers else []
    rows += examination.headings() if "headings" in plan.answers else []
    outlined = [d for d in documents if d.title and len(sections_of(d)) > 1][:POOL_DOCUMENTS]
    if outlined and "passages" in plan.answers:
        pool = build_documents(bare(outlined), scratch / "pool").index
        finder = open_assistant(pool, plan.device, trained_on=index)
        for method in dict.fromkeys(
            [*(name for name in methods if name not in TOPIC_METHODS), "bm25"]
        ):
            progress(f"Measuring passages by {method}")
            rows += own_passages(finder, outlined, method) + examination.passages_for_drafts(method)
    return rows


def _with_exact_links(
    numbered: Iterable[tuple[int, Document]], headers: list[Document]
) -> list[Document]:
    naming = Naming(headers)

    def exact(links: Iterable[Link], number: int) -> tuple[Link, ...]:
        entities = ((link, naming.resolve(link.target, link.kind, number)) for link in links)
        return tuple(
            Link(link.start, link.end, naming.names[e]) for link, e in entities if e != ABSENT
        )

    return [
        replace(d, paragraphs=tuple(replace(p, links=exact(p.links, number)) for p in d.paragraphs))
        for number, d in numbered
    ]


def _refuse_if_indexed(documents: list[Document], store: Store) -> None:
    for document in documents:
        twin = store.find(document.id)
        if (
            twin != ABSENT
            and store.document(twin).paragraphs[0].text == document.paragraphs[0].text
        ):
            raise BadInputError(f"--held-out: {document.id} is in the index, so it is not held out")


def _bytes_of(row: Row, index: Index) -> int:
    """The learned weights. The default also reads the index's statistics, which are not counted."""
    if index.has(part_of(row.method)):
        return sum(array.nbytes for array in index.arrays(part_of(row.method)).values())
    used = {"topics": ("neighbours", "topics"), "links": ("mentions",), "headings": ("headings",)}
    names = used.get(row.answer, ("lexicon", "passages")) if row.method.startswith(DEFAULT) else ()
    return sum(array.nbytes for name in names for array in weights_of(name, index).values())
