"""Gives a collection with few links the entities and links that an editor would have given it."""

from itertools import chain

import numpy as np

from sidelight.builder.keyphrases.choice import TOKENS_PER_LINK, Worthy, choose_links
from sidelight.builder.keyphrases.extension import extended
from sidelight.builder.keyphrases.namesakes import MOST_NAMESAKES, settled
from sidelight.builder.keyphrases.spans import Text, label_keys
from sidelight.builder.keyphrases.usage import Count, Make, Usage, count_usage
from sidelight.builder.keyphrases.worth import Clues, link_chances
from sidelight.documents.words import keys_of
from sidelight.index.arrays import best
from sidelight.index.corpus import Corpus
from sidelight.index.matrices import count_pairs
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.table import ABSENT, Table
from sidelight.index.types import Flags, Floats, Ints

WELL_LINKED = 0.5  # of Wikipedia's density
LEAST_CHANCE = 0.12  # of a link, for a phrase to be a topic
# What few documents link ranks high as a topic, so doubtful phrases would push the pages out.
LEAST_HOLDERS, LEAST_LINKS = 3, 1.5  # documents that hold a phrase, and that should link it
FEWEST_TOPICS = 60  # a few notes repeat little, so they get their best phrases all the same
# German: the network cannot tell a noun from other words, and does not know of compounds.
NOUN, ADJECTIVE_AND_NOUN = 3, 0.4
# Letters and Han characters. One alone says too little to be a topic, unless it has a page.
LETTERS = range(0x61, 0x530), range(0x3041, 0xA000)


def with_key_phrases(corpus: Corpus) -> Corpus:
    """A well-linked collection comes back as it is. The stored documents never change."""
    if len(corpus.links.entity) * TOKENS_PER_LINK >= WELL_LINKED * len(corpus.tokens.items):
        return corpus
    text = Text(corpus, corpus.names.label)
    worthy, namesakes = _worthy(corpus, count_usage(text))
    chosen = settled(corpus, choose_links(text, worthy), namesakes)
    return extended(corpus, chosen) if len(chosen.entity) else corpus


def _worthy(corpus: Corpus, usage: Usage) -> tuple[Worthy, Lists]:
    """With the pages that share each number's name, if several do."""
    clues, holders, known = Clues.of(corpus), usage.counts[:, Count.DOCUMENTS], len(corpus.entities)
    worth, (meanings, is_title) = _chances(corpus, usage, clues), _meanings(corpus, usage)
    # Someone thought it worth a page. That says less of a word that many documents use anyway.
    worth = np.where(is_title, 2 * worth + 6 / (20 + holders), worth)
    is_everyday = is_title & (worth < LEAST_CHANCE)
    worth = np.clip(worth, LEAST_CHANCE * is_title, 1)
    is_clear = meanings.sizes() <= np.where(is_title, MOST_NAMESAKES, 1)
    expected = worth * holders * (is_clear & (is_title | (worth >= LEAST_CHANCE)))
    is_sure = is_title | (holders >= LEAST_HOLDERS) & (expected >= LEAST_LINKS)
    kept = np.union1d(np.flatnonzero(is_sure & (expected > 0)), best(expected, FEWEST_TOPICS))
    entity, sizes = known + np.arange(len(kept)), meanings.sizes(kept)
    entity[sizes == 1] = meanings.items[meanings.starts[kept[sizes == 1]]]
    namesakes = Lists(
        starts_of(np.pad(sizes * (sizes > 1), (known, 0))),
        meanings.items[meanings.positions(kept[sizes > 1])[0]],
    )
    is_name = (usage.capital_share()[kept] > 0.5) & (clues.capitals or clues.nouns)
    rows = Table.of(usage.keys[kept])
    return Worthy(rows, worth[kept], entity, is_name, is_everyday[kept]), namesakes


def _chances(corpus: Corpus, usage: Usage, clues: Clues) -> Floats:
    """0 for what the statistics cannot vouch for."""
    counts, make, capitals = usage.counts.T, usage.make.T, usage.capital_share() > 0.5
    is_fit = Table.of(keys_of([*map(chr, chain(*LETTERS))])).get(usage.keys) == ABSENT
    # Words that stand together once are not yet a term, and only in English is one use a clue.
    is_fit &= (counts[Count.USES] > 1) | (make[Make.WORDS] == 1) | capitals
    is_fit &= (counts[Count.DOCUMENTS] > 1) | clues.english
    if not clues.capitals:
        is_fit &= make[Make.PARTICLES] + make[Make.STOP_WORDS] == 0
    chances = link_chances(corpus, usage, clues)
    if clues.nouns:
        head = usage.rows.get(usage.edges[:, 1])
        is_fit &= (head == ABSENT) | capitals[head]
        chances *= np.where(make[Make.WORDS] == 1, NOUN, np.where(capitals, 1, ADJECTIVE_AND_NOUN))
    return np.where(is_fit, chances, 0)


def _meanings(corpus: Corpus, usage: Usage) -> tuple[Lists, Flags]:
    """The pages that each phrase names, and whether there are any. Else, what links mean by it."""
    names, links = corpus.names, corpus.links
    rows = usage.rows.get(label_keys(corpus, np.append(names.label, links.anchor))[0])
    entities: Ints = np.append(names.entity, links.entity)
    of_page = np.pad(names.of_page, (0, len(links.entity)))
    is_title = np.bincount(rows[of_page & (rows != ABSENT)], minlength=len(usage.keys)) > 0
    found = np.flatnonzero(rows != ABSENT)
    found = found[of_page[found] == is_title[rows[found]]]
    shape = len(usage.keys), len(corpus.entities)
    return Rows.of(count_pairs(rows[found], entities[found], shape)), is_title
