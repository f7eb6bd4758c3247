"""Learns from Wikipedia's links which phrases make topics, for collections that have no links.

python -m sidelight.builder.training.keyphrases WIKI_INDEX
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import torch
import typer
from msgspec.structs import replace
from safetensors.numpy import save_file

from sidelight.builder.corpus import read_corpus
from sidelight.builder.keyphrases.spans import Text, label_keys
from sidelight.builder.keyphrases.usage import Count, Make, Usage, count_usage
from sidelight.builder.keyphrases.worth import Clues, Features, Judge, Prior
from sidelight.builder.training.fitting import fit_perceptron
from sidelight.candidates.graph import Graph
from sidelight.documents.model import Document
from sidelight.documents.words import Keys
from sidelight.index.arrays import best
from sidelight.index.corpus import Corpus
from sidelight.index.folder import Index
from sidelight.index.parts import assemble, flatten
from sidelight.index.perceptron import Perceptron
from sidelight.index.store import Store
from sidelight.index.types import Array, Floats, Ints
from sidelight.index.weights import SHIPPED
from sidelight.runtime.fitting import Schedule

COMMON_WORD, COMMON_PHRASE = 10, 25  # documents that hold one which the prior lists
OTHER_NAME = 0.1  # the worth of a link whose anchor is not its target's name
CUTTINGS = 60
PHRASES = 3000  # of a cutting, for each set of clues. The whole half gives twenty times as many.
PLAN, WIDTH = Schedule(6, 1024, 5e-3), 64


def learn_key_phrases(
    index: Annotated[Path, typer.Argument(help="An index of Wikipedia articles.")],
    output: Path = SHIPPED,
    seed: int = 0,
) -> None:
    """The prior comes from one half, so that the network learns its worth on other articles."""
    opened, random = Index(index), Random(seed)
    store, vectors = opened.part("documents", Store), opened.part("graph", Graph).document_vectors
    torch.manual_seed(seed)
    half = len(store) // 2
    prior = _learn_prior(read_corpus(map(store.document, range(half))))
    others = np.arange(half, len(store))
    examples = list(
        _examples(read_corpus(map(store.document, others.tolist())), prior, 20 * PHRASES)
    )
    for documents in _cuttings(store, others, vectors[others], random):
        examples += _examples(read_corpus(documents), prior, PHRASES)
    features, labels, importance = map(np.concatenate, zip(*examples, strict=True))
    network = assemble(Perceptron, fit_perceptron(features, labels, importance, WIDTH, PLAN))
    arrays = {name: np.ascontiguousarray(a) for name, a in flatten(Judge(network, prior)).items()}
    output.mkdir(parents=True, exist_ok=True)
    save_file(arrays, output / "keyphrases.safetensors")


def _cuttings(
    store: Store, numbers: Ints, vectors: Floats, random: Random
) -> Iterator[list[Document]]:
    """10 to 1,000 documents on one to three subjects. In every other cutting they are short."""
    for number in range(CUTTINGS):
        size = int(10 * 100 ** random.random())
        subjects = random.sample(range(len(numbers)), random.randint(1, 3))
        near = [best(vectors @ vectors[s] + 1, size // len(subjects)) for s in subjects]
        length = random.randint(2, 8) if number % 2 else None
        documents = map(store.document, numbers[np.unique(near)])
        yield [replace(each, paragraphs=each.paragraphs[:length]) for each in documents]


def _usage_and_linkers(corpus: Corpus) -> tuple[Usage, Array]:
    """With how many documents link each phrase, as the whole of an anchor.

    A phrase must do as a topic's name, so "French" for France counts for little.
    """
    usage, links = count_usage(Text(corpus, corpus.titles)), corpus.links
    rows = usage.rows.get(label_keys(corpus, links.anchor)[0])
    pairs = rows << 32 | corpus.store.document_of[links.paragraph]
    first = np.unique(pairs, return_index=True)[1]
    first, fold = first[rows[first] >= 0], cache(corpus.language.fold)
    texts, names = corpus.label_texts, corpus.names.label[links.entity[first]]
    is_name = [
        fold(texts[anchor]) == fold(texts[name].partition(",")[0])  # "Leeds, Maine"
        for anchor, name in zip(links.anchor[first], names, strict=True)
    ]
    return usage, np.bincount(rows[first], np.where(is_name, 1, OTHER_NAME), len(usage.keys))


def _learn_prior(corpus: Corpus) -> Prior:
    usage, linkers = _usage_and_linkers(corpus)
    counts, labels = usage.counts.T, corpus.labels
    uses, holders = counts[Count.USES], counts[Count.DOCUMENTS]
    longer = corpus.links.anchor[labels.sizes(corpus.links.anchor) > 1]

    def share_at(places: Ints) -> Array:
        keys: Keys = corpus.forms.folded[labels.items[places]]
        rows = usage.rows.get(keys)
        links = np.bincount(rows[rows >= 0], minlength=len(uses))
        return np.asarray(np.sqrt(links / (uses + 5)))

    values = [
        np.log(uses / 3),
        usage.capital_share(),
        np.log((linkers + 0.3) / (holders + 3) / 0.1),
        share_at(labels.starts[longer]),
        share_at(labels.starts[longer + 1] - 1),
    ]
    common = holders >= np.where(usage.make[:, Make.WORDS] == 1, COMMON_WORD, COMMON_PHRASE)
    table = np.pad(np.stack(values, axis=1)[common], ((0, 1), (0, 0)))
    return Prior(usage.keys[common], table.astype(np.float16))


def _examples(corpus: Corpus, prior: Prior, count: int) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Features, the share of a phrase's documents that link it, and its importance."""
    usage, linkers = _usage_and_linkers(corpus)
    holders, features = usage.counts[:, Count.DOCUMENTS], Features(corpus, usage, prior)
    generator, odds = np.random.default_rng(len(holders)), np.sqrt(holders)
    for clues in product((True, False), repeat=2):
        rows = generator.choice(len(holders), min(count, len(holders)), p=odds / odds.sum())
        labels = np.minimum(linkers[rows] / holders[rows], 1).astype(np.float32)[:, None]
        yield features.of(rows, Clues(*clues)), labels, np.ones_like(labels)


if __name__ == "__main__":
    typer.run(learn_key_phrases)
