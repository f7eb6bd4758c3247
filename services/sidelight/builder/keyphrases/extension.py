"""Adds the chosen links to a corpus, with the entities, labels and names that they need."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sidelight.builder.keyphrases.choice import Chosen
from sidelight.documents.words import keys_of, split_with_spans
from sidelight.index.corpus import OPENING_CHARACTERS, Corpus, Links, Names
from sidelight.index.entities import Entities, reference
from sidelight.index.rows import Lists, starts_of
from sidelight.index.strings import Strings
from sidelight.index.table import ABSENT, Table
from sidelight.index.types import Ints
from sidelight.linker.build import OPENING_TOKENS


def extended(corpus: Corpus, chosen: Chosen) -> Corpus:
    """Each spelling becomes a label, and an entity takes the name of its commonest one."""
    known = len(corpus.entities)
    _, example, spelling = np.unique(chosen.spelling, return_index=True, return_inverse=True)
    texts = _texts(corpus, chosen, example)
    # A sentence's first word has a capital whatever it is, so it has little say.
    votes = np.bincount(spelling, np.where(chosen.opens, 0.01, 1))
    order = np.lexsort((example, -votes))
    order = order[chosen.entity[example[order]] >= known]
    mined, first = np.unique(chosen.entity[example[order]], return_index=True)
    # A phrase that a wikilink would take for a note, by its file's name, is that note.
    meant = corpus.entities.by_reference.get(keys_of([reference(texts[n]) for n in order[first]]))
    usual = order[first][meant == ABSENT]
    meant[meant == ABSENT] = known + np.arange(len(usual))
    entity, is_mined = chosen.entity.copy(), chosen.entity >= known
    entity[is_mined] = meant[np.searchsorted(mined, entity[is_mined])]
    return replace(
        corpus,
        entities=_entities(corpus.entities, [texts[number] for number in usual]),
        labels=_joined(corpus.labels, _tokens(corpus, chosen.first[example], chosen.end[example])),
        label_texts=[*corpus.label_texts, *texts],
        links=_links(corpus, chosen, entity, len(corpus.labels) + spelling),
        names=_names(corpus.names, known, len(corpus.labels) + usual),
    )


def _texts(corpus: Corpus, chosen: Chosen, rows: Ints) -> list[str]:
    """As they are written, for tokens do not record the spaces and dashes between them."""

    @lru_cache(1)
    def split(paragraph: int) -> tuple[str, Ints, Ints]:
        text = corpus.store.paragraph(paragraph).text
        return text, *split_with_spans(text)[1:]

    texts, paragraphs = [""] * len(rows), chosen.paragraph[rows]
    first, end = (at[rows] - corpus.tokens.starts[paragraphs] for at in (chosen.first, chosen.end))
    for number in np.argsort(rows).tolist():
        text, starts, ends = split(int(paragraphs[number]))
        texts[number] = " ".join(text[starts[first[number]] : ends[end[number] - 1]].split())
    return texts


def _tokens(corpus: Corpus, first: Ints, end: Ints) -> Lists:
    starts = starts_of(end - first)
    positions = np.arange(starts[-1]) + np.repeat(first - starts[:-1], end - first)
    return Lists(starts, corpus.tokens.items[positions])


def _joined(one: Lists, other: Lists) -> Lists:
    starts = np.append(one.starts, one.starts[-1] + other.starts[1:])
    return Lists(starts, np.append(one.items, other.items))


def _entities(entities: Entities, names: list[str]) -> Entities:
    numbers = len(entities) + np.arange(len(names))

    def with_keys(table: Table, texts: list[str]) -> Table:
        used = table.keys != 0
        keys, values = table.keys[used], table.values[used]
        return Table.of(np.append(keys, keys_of(texts)), np.append(values, numbers))

    return replace(
        entities,
        names=Strings(*vars(_joined(entities.names, Strings.of(names))).values()),
        page=np.append(entities.page, np.full(len(names), ABSENT, np.int32)),
        by_name=with_keys(entities.by_name, names),
        by_reference=with_keys(entities.by_reference, [*map(reference, names)]),
    )


def _links(corpus: Corpus, chosen: Chosen, entity: Ints, anchor: Ints) -> Links:
    """With the real ones, in order of paragraph."""
    store, tokens = corpus.store, corpus.tokens
    opening = tokens.starts[store.first_paragraph[store.document_of[chosen.paragraph]]]
    added = Links(
        paragraph=chosen.paragraph,
        entity=entity,
        anchor=anchor,
        offset=(chosen.first - opening) * OPENING_CHARACTERS // OPENING_TOKENS,
        before=tokens.items.take(chosen.first - 1, mode="wrap"),
        after=tokens.items.take(chosen.end, mode="wrap"),
    )
    order = np.argsort(np.append(corpus.links.paragraph, added.paragraph), kind="stable")
    pairs = zip(vars(corpus.links).values(), vars(added).values(), strict=True)
    return Links(*(np.concatenate(pair, dtype=pair[0].dtype)[order] for pair in pairs))


def _names(names: Names, known: int, labels: Ints) -> Names:
    """Row i stays entity i's own name."""
    added = Names(known + np.arange(len(labels)), labels, np.zeros(len(labels), bool))
    pairs = zip(vars(names).values(), vars(added).values(), strict=True)
    return Names(*(np.insert(column, known, more) for column, more in pairs))
