"""Learns the weights that ship in the package. `make weights` runs it."""

import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from safetensors.numpy import save_file

from sidelight.builder.training.coverage import coverage_examples
from sidelight.builder.training.examples import Ground
from sidelight.builder.training.grounds import Cutting, cutting, cuttings
from sidelight.builder.training.guides import guide_tasks
from sidelight.builder.training.lexicon import learn_lexicon
from sidelight.builder.training.passages import begin_draft, draft_tasks, sections_of
from sidelight.builder.training.rankers import Trainer
from sidelight.documents.language import language_named
from sidelight.index.arrays import best
from sidelight.index.folder import Index
from sidelight.index.parts import flatten
from sidelight.index.weights import SHIPPED, weights_of
from sidelight.passages.postings import Postings
from sidelight.passages.shelf import open_shelf
from sidelight.runtime.networks import choose_device

CUTTINGS = 50
# Older revisions of pages behind TREC CAR's queries, on which passages are reported.
BENCHMARK_PAGES = (
    "Allergy",
    "Coffee",
    "Fever",
    "Oxygen",
    "Rainbow trout",
    "Subprime mortgage crisis",
)


def learn_weights(
    index: Annotated[Path, typer.Argument(help="An index of Wikipedia articles.")],
    output: Path = SHIPPED,
    topics: Annotated[bool, typer.Option(help="Mentions, topics, headings and coverage.")] = True,
    passages: Annotated[bool, typer.Option(help="The lexicon and the passage ranker.")] = True,
    pacrr: Annotated[bool, typer.Option(help="Off, for the ablation.")] = True,
    seed: int = 0,
    device: str = "auto",
) -> None:
    began, opened = time.monotonic(), Index(index)
    whole = Ground(opened)

    def progress(step: str) -> None:
        print(f"{time.monotonic() - began:5.0f} s  {step}", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        progress("Cutting small collections")
        small = list(cuttings(whole.search, Path(scratch), CUTTINGS, Random(seed)))
        trainer = Trainer(Random(seed), choose_device(device), progress)
        if topics:
            _fit_topics(trainer, whole, small, Path(scratch))
        if passages:
            trust = trainer.fitted.get("neighbours") or weights_of("neighbours", opened)
            trainer = Trainer(
                Random(seed), trainer.device, progress, {"neighbours": trust}, trainer.fitted
            )
            _fit_passages(trainer, opened, whole, small, Path(scratch), pacrr)
    output.mkdir(parents=True, exist_ok=True)
    for name, weights in trainer.fitted.items():
        save_file(
            {key: np.ascontiguousarray(a) for key, a in weights.items()},
            output / f"{name}.safetensors",
        )


def _drafts_for(small: Cutting, whole: Ground, count: int, random: Random) -> list[int]:
    """Documents of the cutting, documents near its subjects, and any documents."""
    vectors, inside = whole.search.graph.document_vectors, small.numbers.tolist()
    near = best(
        (vectors @ vectors[random.choices(inside, k=8)].T).max(axis=1), 4 * len(inside) + 500
    )
    pools = (inside, near.tolist(), range(len(vectors)))
    return [random.choice(random.choices(pools, (4, 3, 3))[0]) for _ in range(count)]


def _fit_topics(trainer: Trainer, whole: Ground, small: list[Cutting], scratch: Path) -> None:
    random, size = trainer.random, len(whole.store)
    grounds = [(each.ground, 400) for each in small if not each.is_bare]
    third = np.arange(0, size, 3)  # a large collection with twins, which the whole one lacks
    grounds.append((cutting(whole.search, third, "articles", scratch / "3", random).ground, 3000))
    trainer.fit_topic_rankers([(whole, 2 * size), *grounds])
    trainer.progress("Making examples of coverage")
    anywhere = random.choices(range(size), k=1000)
    examples = list(coverage_examples(whole.search, whole, np.arange(size), anywhere, random))
    for each in small:
        drafts = _drafts_for(each, whole, 200, random)
        examples += coverage_examples(whole.search, each.ground, each.numbers, drafts, random)
    trainer.fit_rows("coverage", examples)


def _fit_passages(
    trainer: Trainer, index: Index, whole: Ground, small: list[Cutting], scratch: Path, pacrr: bool
) -> None:
    random, store, trust = trainer.random, whole.store, trainer.trust
    barred = {n for n in range(len(store)) if store.header(n).title in BENCHMARK_PAGES}
    allowed = [number for number in range(len(store)) if number not in barred]
    # The ranker must learn how far to trust the lexicon on articles that the lexicon has not seen.
    long = [
        n
        for n in allowed
        if len(store.paragraphs_of(n)) >= 18 and len(sections_of(store.document(n))) >= 6
    ]
    unseen = random.sample(long, len(long) // 3)
    trainer.progress("Learning the lexicon")
    lexicon = learn_lexicon(
        store,
        index.part("postings", Postings),
        {*barred, *unseen},
        6,
        language_named(index.manifest.language),
    )
    trainer.fitted["lexicon"] = flatten(lexicon)
    tasks = trainer.outline_tasks([store.document(n) for n in unseen], lexicon, scratch)
    trainer.progress("Making examples of drafts")
    sources = [(index, whole, random.choices(allowed, k=2500))]
    sources += [(c.index, c.ground, _drafts_for(c, whole, 70, random)) for c in small]
    for held, ground, drafts in sources:
        shelf = open_shelf(held, lexicon)
        for number in (number for number in drafts if number not in barred):
            document = store.document(number)
            subject = begin_draft(document, ground, shelf, trust, random)
            tasks += draft_tasks(document, subject, ground, shelf, random)
            # A large collection has a namesake for any heading, and a subject's page knows best.
            share = 0.2 if ground is whole or not subject.request.source else 1
            tasks += guide_tasks(subject, shelf, int(random.random() < share), random)
    trainer.fit_passages(tasks, lexicon, pacrr)


if __name__ == "__main__":
    typer.run(learn_weights)
