"""Runs Sidelight and its peers in turn, and prints quality, time and their ratios. For Linux.

With no section, all but the methods', which train whatever the index lacks and take far longer.
"""

import argparse
import os
import re
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

import interfaces
import quality
import score
from drafts import documents_in
from measured import SIDELIGHT, Measured, measure
from quality import Run, Tasks
from replicas import least_shared
from sidelight.builder.sample import COLLECTION, EXAMPLE_DRAFT
from tables import heading, processor, row

SECTIONS = ["build", "topics", "links", "passages", "startup", "replicas", "interfaces"]
METHODS = ["topic-methods", "passage-methods"]
RATIOS = "default's quality ÷ its", "time ÷ its"
HEAVY = {"torch", "faiss", "grpc"}


class Bench:
    """A section is the method of its name. What two of them need is made once."""

    def __init__(self, data: Path, index: Path | None, scratch: Path) -> None:
        self._data, self._given, self._scratch = data, index, scratch
        self._articles = sorted(data.glob("wiki/train/*.zst"))
        self._pool = data / "car/passages.jsonl.zst"
        self._answers = score.read(data / "wiki/test/suggest.jsonl")
        self.goals: list[tuple[str, ...]] = []

    def build(self) -> None:
        ours, peer = self._built, self._omikuji
        heading("From wiki/train", "s", "Peak GB, all processes")
        row("peer: omikuji's set-up", f"{peer.build_s:.0f}", f"{peer.gigabytes:.2f}")
        row("`sidelight build`", f"{ours.seconds:.0f}", f"{ours.gigabytes:.2f}")
        self._ratio("Build, beside Omikuji's set-up", ours.seconds, peer.build_s, "s", 1)
        peaks = (f"{each.gigabytes:.2f} GB" for each in (ours, peer))
        ratio = f"{ours.gigabytes / peer.gigabytes:.3g}"
        self._goal("Build's memory", *peaks, ratio, "4 GB", is_met=ours.gigabytes <= 4)

    def topics(self) -> None:
        tasks, peer = Tasks("topics", self._answers), self._omikuji
        ours = self._compare(tasks, self._wiki, omikuji=peer)
        self._ratio("Topics, beside Omikuji", ours.ms_per_task, peer.ms_per_task, "ms", 0.5)

    def links(self) -> None:
        tasks = Tasks("links", self._answers)
        self._compare(tasks, self._wiki, commonness=tasks.peer("commonness", self._articles))

    def passages(self) -> None:
        """Every tenth heading, since the cross-encoder is slow."""
        tasks = Tasks("passages", score.read(self._data / "car/queries.jsonl")[::10])
        peers = {name: tasks.peer(name, [self._pool]) for name in ("bm25", "cross-encoder")}
        ours, slow = self._compare(tasks, self._car, **peers), peers["cross-encoder"]
        name = "Passages, beside the cross-encoder"
        self._ratio(name, ours.ms_per_task, slow.ms_per_task, "ms", 0.01)

    def startup(self) -> None:
        suggest = [*SIDELIGHT, "suggest", EXAMPLE_DRAFT, "--index", self._wiki]
        commands = suggest, [sys.executable, "-c", "import torch"]
        # The first round fills the caches of the disk and of the compiled loops.
        _, *rounds = ([measure(*command).seconds for command in commands] for _ in range(8))
        ours, torch = map(median, zip(*rounds, strict=True))
        self._ratio("`suggest`, beside `import torch`", ours, torch, "s", 1.5)
        imports = measure(sys.executable, "-X", "importtime", *SIDELIGHT[1:], "--help").err
        heavy = HEAVY & set(re.findall(r"\| +(\w+)", imports))
        found = ", ".join(sorted(heavy)) or "none"
        self._goal("`--help`: torch, faiss, grpc", found, "", "", "none", is_met=not heavy)

    def replicas(self) -> None:
        share = least_shared(self._wiki, self._scratch)
        name = "Index pages that a second replica shares"
        self._goal(name, f"{share:.1%}", "", "", "99%", is_met=share >= 0.99)

    def interfaces(self) -> None:
        sample = self._scratch / "sample-index"
        measure(*SIDELIGHT, "build", COLLECTION, "--index", sample)
        held_out = str(self._data / "wiki/test/articles.jsonl.zst")
        for name, index, source in (("Sample", sample, ""), ("Wikipedia", self._wiki, held_out)):
            added = interfaces.compare(name, index, documents_in(source), self._scratch)
            for words, (python, more) in added.items():
                label = f"gRPC, beside Python: {name}, {words:,} words"
                cells = f"{more:+.2f} ms", f"{python:.1f} ms", f"{1 + more / python:.3g}"
                self._goal(label, *cells, "+1 ms", is_met=more <= 1)

    def topic_methods(self) -> None:
        quality.topic_methods(self._answers, self._articles, self._wiki)

    def passage_methods(self) -> None:
        answers = score.read(self._data / "car/queries.jsonl")
        quality.passage_methods(answers, self._pool, self._car, self._wiki)

    @cached_property
    def _built(self) -> Measured:
        source = self._data / "wiki/train"
        return measure(*SIDELIGHT, "build", source, "--index", self._scratch / "wiki")

    @cached_property
    def _wiki(self) -> Path:
        return (self._given or (self._built and self._scratch / "wiki")).resolve()

    @cached_property
    def _car(self) -> Path:
        measure(*SIDELIGHT, "build", self._pool, "--index", self._scratch / "car")
        return self._scratch / "car"

    @cached_property
    def _omikuji(self) -> Run:
        return Tasks("topics", self._answers).peer("omikuji", self._articles)

    def _compare(self, tasks: Tasks, index: Path, **peers: Run) -> Run:
        ours = tasks.product(index)
        tasks.heading(*RATIOS)
        for name, peer in peers.items():
            peer.show(f"peer: {name}", *ours.beside(peer))
        ours.show("default", "", "")
        return ours

    def _ratio(self, name: str, ours: float, theirs: float, unit: str, most: float) -> None:
        cells = f"{ours:.2f} {unit}", f"{theirs:.2f} {unit}", f"{ours / theirs:.3g}"
        self._goal(name, *cells, str(most), is_met=ours <= most * theirs)

    def _goal(self, *cells: str, is_met: bool) -> None:
        self.goals.append((*cells, "yes" if is_met else "NO"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wiki/ and car/")
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS + METHODS))
    parser.add_argument("--index", type=Path, help="of wiki/train; by default, a new build")
    given = parser.parse_intermixed_args()
    if unknown := set(given.sections) - {*SECTIONS, *METHODS}:
        parser.error(f"no section {min(unknown)}; there are {', '.join(SECTIONS + METHODS)}")
    if not (given.data / "wiki/train").is_dir():
        parser.error("DATA must be a folder with wiki/ and car/, as docs/performance.md describes")
    # Every program chooses its own threads and keeps its bytecode, and all stay on the CPU.
    for name in ("OMP_NUM_THREADS", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    print(f"{len(os.sched_getaffinity(0))} cores of {processor()}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.data, given.index, Path(scratch))
        try:
            for section in given.sections or SECTIONS:
                getattr(bench, section.replace("-", "_"))()
        finally:
            if bench.goals:
                heading("Goal", "Sidelight", "Beside", "Ratio", "To reach", "Met")
            for goal in bench.goals:
                row(*goal)


if __name__ == "__main__":
    main()
