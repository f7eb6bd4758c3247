"""Sidelight and its peers in turn, on the same tasks and cores. score.py scores them all."""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import score
from measured import SIDELIGHT, measure
from sidelight.index.folder import Index
from sidelight.index.methods import PASSAGE_METHODS, TOPIC_METHODS, part_of
from tables import heading, row

PEERS = [sys.executable, Path(__file__).with_name("peers.py")]
COLUMNS = {
    "topics": [f"{name}@{k}" for name in ("ncg_idf", "precision") for k in (1, 3, 5, 7)],
    "links": ["precision", "recall", "f1"],
    "passages": ["map", "r_precision", "mrr"],
}
HEADLINES = {"topics": "ncg_idf@5", "links": "f1", "passages": "map"}


@dataclass(frozen=True)
class Run:
    kind: str
    figures: dict[str, float]
    gigabytes: float
    ms_per_task: float
    build_s: float = 0  # a peer's set-up

    def show(self, name: str, *more: str) -> None:
        digits = 3 if self.kind == "passages" else 1
        cells = (f"{self.figures[column]:.{digits}f}" for column in COLUMNS[self.kind])
        row(name, *cells, f"{self.ms_per_task:.2f}", *more)

    def beside(self, peer: "Run") -> list[str]:
        """The ratios of its quality and of its time to a peer's."""
        ours, theirs = (run.figures[HEADLINES[self.kind]] for run in (self, peer))
        quality = f"{ours / theirs:.2f}" if theirs else "–"
        return [quality, f"{self.ms_per_task / peer.ms_per_task:.3g}"]


@dataclass(frozen=True)
class Tasks:
    kind: str
    answers: list[dict]

    def heading(self, *more: str) -> None:
        heading(f"{self.kind} ({len(self.answers):,} tasks)", *COLUMNS[self.kind], "ms", *more)

    def product(self, index: Path, *options: object) -> Run:
        return self._run([*SIDELIGHT, "predict", self.kind], ["--index", index, *options])

    def peer(self, name: str, collection: list[Path]) -> Run:
        return self._run([*PEERS, name], collection)

    def _run(self, before: list, after: list) -> Run:
        field = "path" if self.kind == "passages" else "text"
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as tasks:
            for task in self.answers:
                print(json.dumps({"id": task["id"], field: task[field]}), file=tasks, flush=True)
            done = measure(*before, tasks.name, *after)
        run = {line["id"]: line[self.kind] for line in map(json.loads, done.out.splitlines())}
        figures = score.SCORERS[self.kind](self.answers, run)
        return Run(self.kind, figures, done.gigabytes, **json.loads(done.err.splitlines()[-1]))


def train_missing(index: Path, methods: list[str], *options: str) -> None:
    if missing := [name for name in methods if not Index(index).has(part_of(name))]:
        print(f"Training {', '.join(missing)}", file=sys.stderr)
        measure(*SIDELIGHT, "train", *missing, "--index", index, *options)


def topic_methods(answers: list[dict], articles: list[Path], index: Path) -> None:
    """The tables of docs/topics.md."""
    train_missing(index, list(TOPIC_METHODS))
    tasks, opened = Tasks("topics", answers), Index(index)
    tasks.heading("MB", "training s")
    for name in TOPIC_METHODS:
        size = sum(array.nbytes for array in opened.arrays(part_of(name)).values())
        seconds = opened.manifest.parts[part_of(name)].settings["seconds"]
        more = f"{size / 1e6:.0f}", f"{seconds:.0f}"
        tasks.product(index, "--method", name).show(f"`{name}`", *more)
    for name in ("neighbours", "omikuji"):
        tasks.peer(name, articles).show(f"peer: {name}")
    tasks.product(index).show("default")
    tasks.product(index, "--selected").show("default, as shown")
    tasks = Tasks("links", answers)
    tasks.heading()
    tasks.peer("commonness", articles).show("peer: commonness")
    tasks.product(index).show("default")
    tasks.product(index, "--min-confidence", 0.59).show("`--min-confidence 0.59`")


def passage_methods(answers: list[dict], pool: Path, car: Path, index: Path) -> None:
    """The first table of docs/passages.md. `car` is the pool's index."""
    from sidelight.builder.training.shipped import BENCHMARK_PAGES

    variants = [name for name in PASSAGE_METHODS if name != "bm25"]
    train_missing(index, variants, *(f"--leave-out={title}" for title in BENCHMARK_PAGES))
    tasks = Tasks("passages", answers)
    tasks.heading()
    tasks.peer("bm25", [pool]).show("peer: bm25")
    for name in PASSAGE_METHODS:
        tasks.product(car, "--method", name, "--trained-on", index).show(f"`{name}`")
    tasks.product(car).show("default")
