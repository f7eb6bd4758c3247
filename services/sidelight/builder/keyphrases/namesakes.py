"""Settles a mention of a name that several pages share, such as Mars the planet and the god."""

from dataclasses import replace

import numpy as np

from sidelight.builder.keyphrases.choice import Chosen
from sidelight.index.corpus import Corpus
from sidelight.index.matrices import count_pairs, unit_rows
from sidelight.index.rows import Lists

MOST_NAMESAKES = 5  # a title that more pages have, such as "Overview", names none of them
BATCH = 20_000  # pairs of a link and a page


def settled(corpus: Corpus, chosen: Chosen, namesakes: Lists) -> Chosen:
    """Links go to the page whose own links are most like their document's, if any are alike.

    `namesakes` lists, for each number in `chosen.entity`, the entities that it may stand for.
    """
    document, real = corpus.store.document_of[chosen.paragraph], corpus.links
    positions, link = namesakes.positions(chosen.entity)
    if not len(link):
        return chosen
    is_sure = namesakes.sizes(chosen.entity) == 0
    links = count_pairs(
        np.append(document[is_sure], corpus.store.document_of[real.paragraph]),
        np.append(chosen.entity[is_sure], real.entity),
        (len(corpus.store), len(namesakes)),
    )
    links, meant = unit_rows(links).tocsr(), namesakes.items[positions]
    here, page, likeness = document[link], corpus.entities.page[meant], np.empty(len(link))
    for first in range(0, len(link), BATCH):
        some = slice(first, first + BATCH)
        likeness[some] = links[here[some]].multiply(links[page[some]]).sum(axis=1)
    order = np.lexsort((-likeness, link))
    likest = order[np.unique(link[order], return_index=True)[1]]
    likest = likest[(likeness[likest] > 0) & (page[likest] != here[likest])]
    entity = chosen.entity.copy()
    entity[link[likest]], is_sure[link[likest]] = meant[likest], True
    return Chosen(*(column[is_sure] for column in vars(replace(chosen, entity=entity)).values()))
