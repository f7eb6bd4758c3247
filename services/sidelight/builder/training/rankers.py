"""The order in which the default rankers are fitted, from nothing or from the shipped weights."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from sidelight.builder.build import build_documents
from sidelight.builder.derive import Progress
from sidelight.builder.training.examples import Ground, Labelled
from sidelight.builder.training.fitting import Weights, fit_perceptron
from sidelight.builder.training.grounds import bare
from sidelight.builder.training.passages import Judged, fit_passages, outline_tasks
from sidelight.builder.training.topics import fit_topics
from sidelight.documents.cuts import Cut
from sidelight.documents.model import Document
from sidelight.index.parts import assemble
from sidelight.index.perceptron import Perceptron
from sidelight.index.types import Floats
from sidelight.passages.lexicon import Lexicon
from sidelight.passages.shelf import open_shelf
from sidelight.runtime.fitting import Schedule

# Each ranker's schedule, and the width of those that are perceptrons.
PLANS = {
    "neighbours": (Schedule(4, 1024, 5e-3), 48),
    "mentions": (Schedule(6, 1024, 4e-3), 160),
    "headings": (Schedule(6, 512, 5e-3), 32),
    "coverage": (Schedule(40, 128, 5e-3, decay=0.1), 24),
    "topics": (Schedule(4, 16, 3e-3), 0),
    "passages": (Schedule(4, 16, 3e-3), 0),
}
NEIGHBOUR_SHARE = 0.15  # of the examples: each has hundreds of neighbours to learn from
POOL_DOCUMENTS = 260  # in a bare index of outline tasks


@dataclass
class Trainer:
    random: Random
    device: torch.device
    progress: Progress
    start: Mapping[str, Weights] = field(default_factory=dict)
    fitted: dict[str, Weights] = field(default_factory=dict)

    def __post_init__(self) -> None:
        torch.manual_seed(self.random.getrandbits(32))

    @property
    def trust(self) -> Perceptron:
        return assemble(Perceptron, self.fitted.get("neighbours") or self.start["neighbours"])

    def fit_topic_rankers(self, grounds: Sequence[tuple[Ground, int]]) -> None:
        """Each ground comes with the most examples to take from it."""
        self.progress("Learning which documents are alike")
        examples = (
            e for g, n in grounds for e in g.examples(int(n * NEIGHBOUR_SHARE), self.random)
        )
        self.fit_rows("neighbours", (example.neighbours() for example in examples))
        trust, rows, made = self.trust, defaultdict[str, list[Labelled]](list), itertools.count()
        for ground, count in grounds:
            least_gold = 3 if ground.search.graph.least_linkers else 1
            for example in ground.examples(count, self.random):
                evidence = example.evidence(trust)
                if len(example.gold) >= least_gold:
                    rows["topics"].append(example.topics(evidence))
                # A stub's author links less carefully than a writer should.
                is_developed = len(example.task.later) >= 4 or least_gold == 1
                is_typical = is_developed and example.task.cut == Cut.TEN_SENTENCES
                if is_typical or self.random.random() < 0.1:
                    rows["mentions"].append(example.mentions(evidence))
                rows["headings"] += filter(None, [example.headings()])
                if next(made) % 2000 == 0:
                    self.progress(f"Making examples ({len(rows['topics']):,})")
        for name in ("mentions", "headings"):
            self.fit_rows(name, rows.pop(name, []))
        if drafts := [draft for draft in rows["topics"] if len(draft.labels)]:
            self.progress("Fitting topics")
            self.fitted["topics"] = fit_topics(
                drafts, self._plan("topics"), self.device, self.start.get("topics")
            )

    def fit_rows(self, name: str, examples: Iterable[Labelled]) -> None:
        """Fits a perceptron, unless there is nothing to learn it from."""
        rows = list(examples)
        if any(example.labels.any() for example in rows):
            self.progress(f"Fitting {name}")
            features, labels, importance = (
                np.concatenate(part) for part in zip(*map(_columns, rows), strict=True)
            )
            rows.clear()
            plan, width = self._plan(name), PLANS[name][1]
            self.fitted[name] = fit_perceptron(
                features, labels, importance, width, plan, self.start.get(name), self.device
            )

    def outline_tasks(
        self, documents: Sequence[Document], lexicon: Lexicon, folder: Path
    ) -> list[Judged]:
        tasks: list[Judged] = []
        for first in range(0, len(documents), POOL_DOCUMENTS):
            self.progress(f"Making examples of passages ({len(tasks):,})")
            pooled = documents[first : first + POOL_DOCUMENTS]
            index = build_documents(bare(pooled), folder / "outlines").index
            tasks += outline_tasks(pooled, open_shelf(index, lexicon))
        return tasks

    def fit_passages(self, tasks: list[Judged], lexicon: Lexicon, with_pacrr: bool = True) -> None:
        if tasks:
            self.progress("Fitting passages")
            plan, start = self._plan("passages"), self.start.get("passages")
            self.fitted["passages"] = fit_passages(
                tasks, lexicon.meaning_vectors, plan, self.device, start, with_pacrr
            )

    def _plan(self, name: str) -> Schedule:
        """From the shipped weights, a gentler one, so that a small collection cannot undo them."""
        plan = PLANS[name][0]
        return replace(plan, epochs=2, rate=plan.rate / 6) if name in self.start else plan


def _columns(example: Labelled) -> tuple[Floats, Floats, Floats]:
    return example.features, example.labels, example.importance
