"""Learns phrases from the collection's links and titles, and finds them where they are unlinked."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from sidelight.documents.words import Keys, Shape
from sidelight.index.arrays import compiled, firsts, ordered
from sidelight.index.corpus import OPENING_CHARACTERS, Corpus
from sidelight.index.matrices import blocks_of, count_pairs, in_threads
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.table import ABSENT, Table
from sidelight.index.types import Flags, Floats, Ints
from sidelight.linker.habits import learn_habits
from sidelight.linker.phrases import (
    ANCHOR,
    LONGEST_PHRASE,
    NAME,
    PREFIX,
    Counts,
    Phrases,
    extend,
    find_phrases,
    pair_keys,
)

Result = TypeVar("Result")

OPENING_TOKENS = 245  # as long as OPENING_CHARACTERS
BATCH = 400_000  # tokens
LEAST_PRIOR = 0.04  # of a phrase that counts as a mention wherever it stands


def build_phrases(corpus: Corpus) -> tuple[Phrases, Any]:
    """The part, and a sparse matrix [paragraphs, entities] of mentions, linked or not."""
    links, documents = corpus.links, len(corpus.store)
    usable = _usable_labels(corpus)
    folded_labels, prefixes = phrase_keys(corpus.labels, corpus.forms.folded, usable)
    exact_labels, _ = phrase_keys(corpus.labels, corpus.forms.exact, usable)

    labels, entities, kinds = _readings(corpus, usable)
    folded_keys, everywhere = ordered(folded_labels[labels]), np.ones(len(links.anchor), bool)
    folded = _counts(corpus, folded_labels, folded_keys, prefixes, everywhere)
    exact = _counts(corpus, exact_labels, ordered(exact_labels[labels]), prefixes[:0], everywhere)
    early = links.offset < OPENING_CHARACTERS
    early_keys = ordered(exact_labels[links.anchor[early]])
    opening = _counts(corpus, exact_labels, early_keys, prefixes[:0], early)
    _count_seen(corpus, folded, exact, opening)

    rows = folded.rows.get(folded_labels[labels])
    strongest = np.argsort(-kinds, kind="stable")
    first = strongest[np.unique((rows << 32 | entities)[strongest], return_index=True)[1]]
    meanings = Lists(
        starts_of(np.bincount(rows[first], minlength=len(folded_keys))),
        entities[first].astype(np.int32),
    )
    shape = (documents, len(corpus.entities))
    linked_by = Rows.of(count_pairs(corpus.store.document_of[links.paragraph], links.entity, shape))
    linking = np.bincount(linked_by.items, minlength=shape[1]).astype(np.float32)
    phrases = Phrases(
        folded=folded,
        exact=exact,
        opening=opening,
        meanings=meanings,
        kinds=kinds[first].astype(np.int8),
        linking=linking,
        linked_by=Lists(linked_by.starts, linked_by.items),
        links_per_document=len(linked_by.items) / documents,
        habits=learn_habits(corpus),
        red_links=np.sum((linking == 1) & (corpus.entities.page == ABSENT)) / (linking.sum() + 1),
    )
    usual_exact = _usual(exact, exact_labels[labels], entities, kinds, phrases)
    pages = kinds > NAME
    usual_folded = _usual(
        folded, folded_labels[labels][pages], entities[pages], kinds[pages], phrases
    )
    return phrases, _mentions(corpus, phrases, usual_exact, usual_folded)


def _readings(corpus: Corpus, usable: Flags) -> tuple[Ints, Ints, Ints]:
    """Each distinct label, entity and kind, of the links and the names."""
    links, names = corpus.links, corpus.names
    of_links, of_names = (
        labels.astype(np.int64) << 33 | entities.astype(np.int64) << 2
        for labels, entities in ((links.anchor, links.entity), (names.label, names.entity))
    )
    packed = ordered(np.append(of_links | ANCHOR, of_names | NAME + names.of_page))
    packed = packed[usable[packed >> 33]]
    return packed >> 33, packed >> 2 & 0x7FFFFFFF, packed & 3


def _usable_labels(corpus: Corpus) -> Flags:
    """A phrase has a word or a number, and is not too long."""
    owners = corpus.labels.owners()
    is_word = corpus.forms.shape[corpus.labels.items] != Shape.PUNCTUATION
    words = np.bincount(owners[is_word], minlength=len(corpus.labels))
    return (words > 0) & (corpus.labels.sizes() <= LONGEST_PHRASE)


def phrase_keys(labels: Lists, token_keys: Keys, usable: Flags) -> tuple[Keys, Keys]:
    """Each label's key, 0 if it is unusable, and the keys of all their prefixes."""
    running = _running_keys(labels.starts, token_keys[labels.items])
    keys = np.zeros(len(usable), np.uint64)
    keys[usable] = running[labels.starts[1:][usable] - 1]
    return keys, ordered(running[usable[labels.owners()]])


def _counts(corpus: Corpus, label_keys: Keys, keys: Keys, prefixes: Keys, counted: Flags) -> Counts:
    """`counted` marks the links to count. `seen` starts at zero."""
    prefixes = prefixes[Table.of(keys).get(prefixes) == ABSENT]
    numbers = np.concatenate([np.arange(len(keys)), np.full(len(prefixes), PREFIX)])
    rows = Table.of(np.concatenate([keys, prefixes]), numbers)
    anchors = label_keys[corpus.links.anchor] * counted
    holders = corpus.store.document_of[corpus.links.paragraph][anchors != 0]
    pairs = pair_keys(anchors, corpus.links.entity)[anchors != 0]
    phrases_of = _distinct_per_document(anchors[anchors != 0], holders, len(corpus.store))
    pairs_of = _distinct_per_document(pairs, holders, len(corpus.store))
    linked = np.bincount(rows.get(phrases_of.items), minlength=len(keys) + 1).astype(np.float32)
    pair_counts = Table.of(*np.unique(pairs_of.items, return_counts=True))
    return Counts(rows, np.zeros_like(linked), linked, pair_counts, phrases_of, pairs_of)


def _distinct_per_document(keys: Keys, holders: Ints, documents: int) -> Lists:
    first = _firsts_of_each(starts_of(np.bincount(holders)), keys.view(np.int64))
    return Lists(starts_of(np.bincount(holders[first], minlength=documents)), keys[first])


def _in_batches(
    corpus: Corpus, table: Table, use: Callable[[Ints, Keys], Result]
) -> Iterator[Result]:
    """What `use` makes of `find_phrases`, for a batch of whole documents at a time."""
    first_paragraph = corpus.store.first_paragraph

    def find(documents: slice) -> Result:
        first, end = first_paragraph[[documents.start, documents.stop]]
        starts = corpus.tokens.starts[first : end + 1]
        tokens = corpus.tokens.items[starts[0] : starts[-1]]
        folded, exact = corpus.forms.folded[tokens], corpus.forms.exact[tokens]
        places, keys = find_phrases(folded, exact, starts - starts[0], table.keys, table.values)
        places[:, :3] += first, starts[0], starts[0]
        return use(places, keys)

    return in_threads(find, blocks_of(corpus.tokens.starts[first_paragraph], BATCH))


def _count_seen(corpus: Corpus, folded: Counts, exact: Counts, opening: Counts) -> None:
    first_token = corpus.tokens.starts[corpus.store.first_paragraph]

    def rows_and_holders(places: Ints, keys: Keys) -> list[tuple[Ints, Ints]]:
        holders = corpus.store.document_of[places[:, 0]]
        early = places[:, 1] - first_token[holders] < OPENING_TOKENS
        return [
            (places[:, 3].copy(), holders),
            (exact.rows.get(keys[:, 1]), holders),
            (opening.rows.get(keys[early, 1]), holders[early]),
        ]

    tallies = [(c.seen, np.full(len(c.seen), ABSENT, np.int32)) for c in (folded, exact, opening)]
    for batch in _in_batches(corpus, folded.rows, rows_and_holders):
        for tally, found in zip(tallies, batch, strict=True):
            _count_documents(*tally, *found)


def _usual(counts: Counts, keys: Keys, entities: Ints, kinds: Ints, phrases: Phrases) -> Table:
    """The entity that a phrase usually means, for phrases that are links often enough."""
    seen, _, meant = counts.lookup(keys, entities, ABSENT)
    # One document's odd anchor is no evidence about the others.
    prior = meant / (seen + 1) * ((meant > 1) | (kinds != ANCHOR))
    prior = np.maximum(prior, phrases.unlinked_prior(seen) * (kinds > NAME))
    order = np.argsort(-prior, kind="stable")[: np.count_nonzero(prior >= LEAST_PRIOR)]
    return Table.of(keys[order], entities[order])


def _mentions(corpus: Corpus, phrases: Phrases, by_exact: Table, by_folded: Table) -> Any:
    def outermost(places: Ints, keys: Keys) -> tuple[Ints, Ints]:
        meant = by_exact.get(keys[:, 1])
        meant = np.where(meant == ABSENT, by_folded.get(keys[:, 0]), meant)
        places, meant = places[meant != ABSENT], meant[meant != ABSENT]
        longest = np.flatnonzero(np.diff(places[:, 1], append=-1))  # of those with one start
        ends = places[longest, 2]
        kept = longest[ends > np.maximum.accumulate(np.append(0, ends))[:-1]]
        return places[kept, 0].astype(np.int32), meant[kept].astype(np.int32)

    found = [(corpus.links.paragraph, corpus.links.entity)]
    found += _in_batches(corpus, phrases.folded.rows, outermost)
    paragraphs, entities = map(np.concatenate, zip(*found, strict=True))
    del found
    return count_pairs(paragraphs, entities, (len(corpus.tokens), len(corpus.entities)))


@compiled
def _running_keys(starts: Ints, tokens: Keys) -> Keys:
    keys = np.empty_like(tokens)
    for label in range(len(starts) - 1):
        key = np.uint64(0)
        for at in range(starts[label], starts[label + 1]):
            key = keys[at] = extend(key, tokens[at])
    return keys


@compiled
def _firsts_of_each(starts: Ints, values: Ints) -> Flags:
    is_first = np.empty(len(values), np.bool_)
    for row in range(len(starts) - 1):
        first, end = starts[row], starts[row + 1]
        is_first[first:end] = firsts(values[first:end] >> 1)  # every key is odd
    return is_first


@compiled
def _count_documents(seen: Floats, last: Ints, rows: Ints, documents: Ints) -> None:
    for at, row in enumerate(rows):
        if row >= 0 and last[row] != documents[at]:
            seen[row] += 1
            last[row] = documents[at]
