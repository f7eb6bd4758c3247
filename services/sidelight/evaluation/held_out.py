"""Measures an assistant on documents that its index has never seen."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sidelight.assistant.analysis import LINK_CONFIDENCE
from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.assistant import Assistant
from sidelight.assistant.inquiry import Inquiry
from sidelight.builder.training.passages import outline_paths, sections_of
from sidelight.candidates.graph import idf
from sidelight.candidates.headings import apparatus
from sidelight.candidates.search import CollectionSearch
from sidelight.documents.cuts import Cut, Task, cut_document
from sidelight.documents.draft import Block, Draft
from sidelight.documents.model import Document
from sidelight.documents.words import key_of, without_qualifier
from sidelight.evaluation import runs
from sidelight.evaluation.metrics import Estimate, estimate, ncg_idf, precision, retrieval
from sidelight.index.arrays import best
from sidelight.index.table import ABSENT

DEPTHS = (1, 3, 5, 7)
RARE = 0.005  # an entity that at most this share of documents link, or five, is specific


@dataclass
class Row:
    answer: str
    method: str
    tasks: int
    figures: dict[str, Estimate]
    ms_per_task: float
    megabytes: float = 0


@dataclass
class _Tally:
    """Collects one row: each figure's values, and the time that the answers took."""

    values: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    totals: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    began: float = field(default_factory=time.perf_counter)

    def add(self, name: str, value: float, total: float = 1) -> None:
        self.values[name].append(value)
        self.totals[name].append(total)

    def rows(self, answer: str, method: str, scale: float = 100) -> list[Row]:
        tasks = max(map(len, self.values.values()), default=0)
        each = round(1000 * (time.perf_counter() - self.began) / max(tasks, 1), 2)
        figures = {
            name: estimate(values, self.totals[name], scale) for name, values in self.values.items()
        }
        return [Row(answer, method, tasks, figures, each)] if tasks else []


class Examination:
    """The documents' links name their entities exactly."""

    def __init__(
        self,
        assistant: Assistant,
        search: CollectionSearch,
        documents: Sequence[Document],
        cut: Cut,
    ) -> None:
        self._stages, self._search, self._documents = assistant.stages, search, documents
        self._fold = search.language.fold
        self._tasks = [cut_document(document, cut) for document in documents]
        self._gold = [(task, gold) for task in self._tasks if (gold := self._gold_of(task))]

    def topics(self, method: str, selected: bool = False) -> list[Row]:
        tally = _Tally()
        for task, gold in self._gold:
            ranked = runs.topics_of(self._inquiry(task, method), selected)
            for k in DEPTHS:
                tally.add(f"ncg_idf@{k}", ncg_idf(ranked, gold, k))
            for k in DEPTHS:
                tally.add(f"precision@{k}", precision(ranked, gold, k))
        return tally.rows("topics", method + ", as shown" * selected)

    def links(self) -> list[Row]:
        tally = _Tally()
        for task in (task for task in self._tasks if any(task.links)):
            found = {mention.entity for mention in self._inquiry(task).mentions()}
            made = {link.target for links in task.links for link in links}
            tally.add("precision", len(found & made), len(found))
            tally.add("recall", len(found & made), len(made))
            tally.add("f1", 2 * len(found & made), len(found) + len(made))
        return tally.rows("links", "default")

    def headings(self) -> list[Row]:
        graph, rows = self._search.graph, []
        commonest = [graph.heading_texts.text(number) for number in best(graph.heading_uses, 100)]
        for method in ("default", "commonest"):
            tally = _Tally()
            for task in self._tasks:
                had = {self._fold(heading) for path in task.draft.outline for heading in path}
                gold = self._worth_offering(h for p in task.later for h in p.headings).keys() - had
                if gold:
                    offered = (
                        commonest
                        if method == "commonest"
                        else [h.text for h in self._inquiry(task, headings=5).shown_headings()]
                    )
                    tally.add(
                        "precision@5",
                        precision(
                            [h for h in self._worth_offering(offered) if h not in had], gold, 5
                        ),
                    )
            rows += tally.rows("headings", method)
        return rows

    def passages_for_drafts(self, method: str) -> list[Row]:
        """What is shown for a draft's opening and outline, against the sections that were written.

        A passage counts if it names a specific entity that the real section links, or the subject.
        """
        tally = _Tally()
        for document, task in zip(self._documents, self._tasks, strict=True):
            sections = {path: places for path, places in sections_of(document).items() if path}
            if not sections or not document.title:
                continue
            blocks = [*task.draft.walk(), *((path, _heading(path)) for path in sections)]
            request = SuggestRequest("", methods=[method])
            shown = Inquiry(self._stages, Draft.of(document.title, blocks), request).shown_passages(
                3
            )
            in_document = self._specific_names(document, range(len(document.paragraphs)))
            pairs = [
                (
                    f" {self._fold(passage.text)} ",
                    self._specific_names(document, sections[tuple(s.headings)]),
                )
                for s in shown
                for passage in s.passages
                if tuple(s.headings) in sections
            ]
            tally.add("sections_answered", sum(bool(s.passages) for s in shown), len(shown))
            tally.add(
                "shares_with_section",
                sum(any(n in text for n in names) for text, names in pairs),
                len(pairs),
            )
            tally.add(
                "shares_with_document",
                sum(any(n in text for n in in_document) for text, _ in pairs),
                len(pairs),
            )
        return tally.rows("passages for drafts", method)

    def _inquiry(self, task: Task, method: str = "default", headings: int = 0) -> Inquiry:
        request = SuggestRequest(
            "", cursor=task.cursor, min_confidence=LINK_CONFIDENCE, methods=[method]
        )
        return Inquiry(self._stages, task.draft, request, headings)

    def _worth_offering(self, headings: Iterable[str]) -> dict[str, None]:
        needless = apparatus(self._search.language).tolist()
        return dict.fromkeys(h for h in map(self._fold, headings) if key_of(h) not in needless)

    def _linking(self, name: str) -> int:
        entity = self._search.entities.by_name.find(name)
        return -1 if entity == ABSENT else len(self._search.graph.linkers[entity])

    def _gold_of(self, task: Task) -> dict[str, float]:
        """What the author linked later, if it could be a topic and the draft does not name it."""
        texts = [task.draft.title, *(block.text for block in task.draft.blocks)]
        said = f" {self._fold(' '.join(texts))} "
        later = {link.target for paragraph in task.later for link in paragraph.links}
        later -= {link.target for links in task.links for link in links}
        graph = self._search.graph
        return {
            name: float(idf(np.array(max(linking, 1)), graph.linkers.width))
            for name in later
            if (linking := self._linking(name)) >= graph.least_linkers
            and f" {self._fold(without_qualifier(name))} " not in said
        }

    def _specific_names(self, document: Document, places: Iterable[int]) -> set[str]:
        most = max(5, RARE * len(self._search.store))
        names = {link.target for place in places for link in document.paragraphs[place].links}
        names = {name for name in names if self._linking(name) <= most} | {document.title}
        return {f" {self._fold(without_qualifier(name))} " for name in names}


def own_passages(assistant: Assistant, documents: Sequence[Document], method: str) -> list[Row]:
    """TREC CAR's task. The assistant's index is `bare(documents)`."""
    ids = [f"{d.id}#{place}#0" for d in documents for place in range(len(d.paragraphs))]
    tally = _Tally()
    for path, own in outline_paths(documents):
        ranked = runs.passages(replace(assistant, methods=[method]), runs.PathTask("", path))
        for name, value in retrieval(
            [passage.id for passage in ranked], {ids[n] for n in own}
        ).items():
            tally.add(name, value)
    return tally.rows("passages", method, scale=1)


def _heading(path: tuple[str, ...]) -> Block:
    block = Block(level=len(path))
    block.append(path[-1] or " ", 0, len(path[-1]))
    return block
