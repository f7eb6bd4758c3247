"""Builds and serves wiki/train at a tenth, its own size and ten times. It needs 30 GB of disk."""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

import numpy as np

import growth
import score
from drafts import documents_in, draft_for
from measured import SIDELIGHT, measure
from processes import Server
from quality import Tasks
from sidelight.candidates.graph import Graph
from sidelight.candidates.neighbours import LIKENESSES
from sidelight.candidates.recall import Recall
from sidelight.client import Client, SuggestRequest
from sidelight.documents.language import ENGLISH
from sidelight.index.folder import Index
from tables import heading, row

SIZES = ["0.1", "1", "10"]
DRAFTS, WORDS = 100, 500


def source_of(size: float, train: Path, folder: Path) -> Path:
    if size != 1 and not folder.exists():
        pending = Path(tempfile.mkdtemp(dir=folder.parent))
        write = growth.write_share if size < 1 else growth.write_copies
        write(sorted(train.glob("*.zst")), round(max(size, 1 / size)), pending)
        pending.rename(folder)
    return train if size == 1 else folder


def faiss_recall(graph: Graph, texts: list[str]) -> float:
    """The share of each text's nearest documents, by a full scan, that FAISS finds."""
    recall, count, shares = Recall(graph.recall, "cpu"), LIKENESSES["embedding"], []
    for text in texts:
        vector = graph.vector_of(graph.text.query(ENGLISH.terms_of(text), has_source=False))
        nearest = np.argsort(-(graph.document_vectors @ vector))[:count]
        shares.append(np.isin(nearest, recall.nearest(vector, count).numbers).mean())
    return fmean(shares)


def serve(index: Path, drafts: list[str], scratch: Path) -> tuple[float, float]:
    """Seconds until a server is ready, and the median milliseconds of a whole answer."""
    began, taken = time.perf_counter(), []
    server = Server(scratch, index=index, drafts=scratch / "drafts")
    try:
        server.wait_until_ready()
        ready = time.perf_counter() - began
        with Client(server.address) as client:
            for text in drafts:
                began = time.perf_counter()
                client.suggest(SuggestRequest(text))
                taken.append(1000 * (time.perf_counter() - began))
    finally:
        server.stop()
    return ready, median(taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with wiki/")
    parser.add_argument("work", type=Path, help="where the collections and indexes go, and stay")
    parser.add_argument("sizes", nargs="*", default=SIZES)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    answers = score.read(given.data / "wiki/test/suggest.jsonl")
    held_out = documents_in(str(given.data / "wiki/test/articles.jsonl.zst"))
    drafts = [draft_for(number, held_out, WORDS)[0] for number in range(DRAFTS)]
    heading(
        *("Size", "Documents", "Terms", "Entities", "Build s", "Peak GB", "Index GB", "Ready s"),
        *("Topics ms", "Whole answer ms", "FAISS recall"),
    )
    for size in given.sizes:
        source = source_of(float(size), given.data / "wiki/train", given.work / f"source-{size}")
        folder = given.work / f"index-{size}"
        shutil.rmtree(folder, ignore_errors=True)
        built = measure(*SIDELIGHT, "build", source, "--index", folder)
        with tempfile.TemporaryDirectory() as scratch:
            ready, whole = serve(folder, drafts, Path(scratch))
        topics, index = Tasks("topics", answers).product(folder), Index(folder)
        graph, counts = index.part("graph", Graph), index.manifest.counts
        row(
            f"{size}×",
            *(f"{n:,}" for n in (counts.documents, len(graph.term_vectors), counts.entities)),
            f"{built.seconds:.0f}",
            f"{built.gigabytes:.1f}",
            f"{sum(path.stat().st_size for path in folder.rglob('*.npy')) / 1e9:.1f}",
            *(f"{figure:.1f}" for figure in (ready, topics.ms_per_task, whole)),
            f"{faiss_recall(graph, [task['text'] for task in answers[:200]]):.0%}",
        )


if __name__ == "__main__":
    main()
