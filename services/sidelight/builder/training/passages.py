"""Makes tasks for the passage ranker from documents' own headings, and fits it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from sidelight.builder.training.examples import Example, Ground
from sidelight.builder.training.fitting import Weights
from sidelight.documents.cuts import Cut, cut_document
from sidelight.documents.model import Document, Paragraph
from sidelight.documents.sentences import sentence_ends
from sidelight.documents.words import without_qualifier
from sidelight.index.arrays import among
from sidelight.index.perceptron import Perceptron
from sidelight.index.table import ABSENT
from sidelight.index.types import Array, Floats, Ints
from sidelight.passages.api import PassagesRequest, Section
from sidelight.passages.network import Batch, PassageNetwork
from sidelight.passages.pool import Pool, make_pool
from sidelight.passages.shelf import Shelf
from sidelight.passages.subject import Subject, find_subject
from sidelight.runtime.fitting import Schedule, fit
from sidelight.runtime.networks import arrays_of, load, padded, tensor

NO_TERMS = np.empty(0, np.uint64)
SECTIONS_A_DOCUMENT = 3
REWORDED = 0.4  # of a draft's own headings
FILLERS = ("Using", "About", "Working with", "Understanding", "Choosing", "More on", "Our", "The")


@dataclass(frozen=True)
class Judged:
    pool: Pool
    relevance: Floats

    @staticmethod
    def of(pool: Pool, relevance: Array) -> "Judged":
        halved = {name: getattr(pool, name).astype(np.float16) for name in ("features", "likeness")}
        return Judged(replace(pool, **halved), relevance.astype(np.float32))


def sections_of(document: Document) -> dict[tuple[str, ...], list[int]]:
    """Each heading path, with the places of its paragraphs."""
    places = defaultdict(list)
    for place, paragraph in enumerate(document.paragraphs):
        places[paragraph.headings].append(place)
    return places


def outline_paths(documents: Sequence[Document]) -> Iterator[tuple[list[str], Ints]]:
    """Each title and heading path, with its own paragraphs as a bare index numbers them."""
    first = 0
    for document in documents:
        for path, places in sections_of(document).items():
            yield [document.title, *path], first + np.array(places)
        first += len(document.paragraphs)


def outline_tasks(documents: Sequence[Document], shelf: Shelf) -> Iterator[Judged]:
    """TREC CAR's task: find a section's own paragraphs, in a bare index of these documents."""
    for title, paths in groupby(outline_paths(documents), lambda pair: pair[0][0]):
        subject = find_subject(PassagesRequest.for_path([title], 0), shelf)
        for path, own in paths:
            pool = make_pool(subject, Section(path[1:], NO_TERMS), shelf)
            relevant = among(pool.paragraphs, own)
            if relevant.any():
                yield Judged.of(pool, relevant)


def begin_draft(
    document: Document, ground: Ground, shelf: Shelf, trust: Perceptron, random: Random
) -> Subject:
    """The document's opening as a draft. Mostly the collection lacks the finished article."""
    cut = random.choice([Cut.TITLE, Cut.THREE_SENTENCES, Cut.TEN_SENTENCES, Cut.TEN_SENTENCES])
    task = cut_document(document, cut, outlined=random.random() < 0.85)
    source = document.id if random.random() < 0.72 else ""
    example = Example(ground, task, source)
    evidence = example.evidence(trust)
    request = PassagesRequest(
        task.draft.title, example.context.opening, evidence.voters, evidence.trust, [], 0, source
    )
    return find_subject(request, shelf)


def draft_tasks(
    document: Document, subject: Subject, ground: Ground, shelf: Shelf, random: Random
) -> Iterator[Judged]:
    """A writer's task: passages for the headings that the document came to have."""
    request, sections = subject.request, sections_of(document)
    paths = random.sample(sorted(sections), min(len(sections), SECTIONS_A_DOCUMENT))
    for path in paths if request.title else [()]:
        real = (
            [document.paragraphs[place] for place in sections[path]]
            if path
            else list(document.paragraphs[:12])
        )
        begun = real[0].text[: random.choice([0, 0, *sentence_ends(real[0].text)[:2]])]
        headings = list(path)
        if path and random.random() < REWORDED:
            other = random.choice([each[-1] for each in sections if each]).split()[:1]
            headings[-1] = reworded(
                " and ".join([*other[: random.randrange(2)], path[-1]]), "", random
            )
        pool = make_pool(
            subject,
            Section(headings, shelf.language.terms_of(begun) if path else request.opening),
            shelf,
        )
        if len(pool.paragraphs):
            yield Judged.of(pool, relevance(pool.paragraphs, real, document, ground, shelf))


def reworded(heading: str, title: str, random: Random) -> str:
    """Writers seldom hit on the collection's very words."""
    words = heading.split()
    if len(words) > 3 and random.random() < 0.4:
        del words[random.randrange(len(words))]
    if title and random.random() < 0.3:
        words += ["for", random.choice(title.split())]
    if random.random() < 0.35:
        words.insert(0, random.choice(FILLERS))
    return " ".join(words)


def relevance(
    paragraphs: Ints, real: list[Paragraph], document: Document, ground: Ground, shelf: Shelf
) -> Floats:
    """From 0 to 1: how far paragraphs share the real section's words and its rarer entities.

    Words count for little in a paragraph that neither names the subject nor shares an entity, or
    any "Early life" would do for any other.
    """
    section, whole = (
        shelf.vector_of(shelf.language.terms_of(" ".join(paragraph.text for paragraph in part)))
        for part in (real, document.paragraphs)
    )
    to_section, to_whole = shelf.cosines(paragraphs, section, whole)
    graph, names = ground.search.graph, ground.search.entities
    targets = {link.target for paragraph in real for link in paragraph.links} | {document.title}
    entities = np.setdiff1d([names.find(target) for target in targets], [ABSENT])
    holders = graph.paragraph_mentioners.sizes(entities)
    rarity = np.maximum(0.6 - np.log1p(holders) / np.log1p(len(shelf.store.document_of)), 0)
    shared = rarity @ graph.paragraph_mentioners.lookup(entities, paragraphs)
    in_words = np.clip((0.75 * to_section + 0.25 * to_whole - 0.08) / 0.22, 0, 1)
    title = shelf.vector_of(shelf.language.terms_of(without_qualifier(document.title)))
    named = title.weights**2 @ (shelf.postings.bm25.lookup(title.numbers, paragraphs) > 0)
    on_subject = np.minimum(0.2 + 0.55 * named**2 + shared, 1.3)
    return np.asarray(
        np.minimum(in_words * on_subject + 0.1 * np.minimum(shared, 1), 1), np.float32
    )


def passage_loss(logits: Tensor, relevant: Tensor, present: Tensor) -> Tensor:
    """Softmax cross-entropy orders each list, and pointwise cross-entropy calibrates the scores."""
    gains = relevant**2
    listwise = -(gains * logits.log_softmax(-1)).sum(-1) / gains.sum(-1).clamp(min=1)
    pointwise = binary_cross_entropy_with_logits(
        logits, relevant, present.float(), reduction="none"
    )
    return (listwise + 0.1 * pointwise.sum(-1)).mean()


def fit_passages(
    tasks: list[Judged],
    vectors: Floats,
    plan: Schedule,
    device: torch.device,
    start: Weights | None = None,
    with_pacrr: bool = True,
) -> Weights:
    network = PassageNetwork(tasks[0].pool.features.shape[1], with_pacrr)
    if start:
        load(network, start, device)
    else:
        sample = [task.pool.features for task in tasks[:: len(tasks) // 3000 + 1]]
        network.standardise.measure(torch.from_numpy(np.concatenate(sample)).float())
    network.to(device)
    words = tensor(vectors, device)

    def loss_of(numbers: Tensor) -> Tensor:
        chosen = [tasks[number] for number in numbers.tolist()]
        batch = Batch.of([task.pool for task in chosen], device)
        relevant = padded([task.relevance for task in chosen], 0, device)
        first, last = network(batch, words)
        return 0.3 * passage_loss(first, relevant, batch.present) + passage_loss(
            last, relevant, batch.present
        )

    fit(network, len(tasks), loss_of, plan)
    return arrays_of(network)
