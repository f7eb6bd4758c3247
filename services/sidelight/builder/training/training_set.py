"""The paper's training set: each document's first ten sentences, and the entities that follow."""

import numpy as np

from sidelight.builder.training.examples import Ground
from sidelight.candidates.graph import idf
from sidelight.documents.cuts import Cut, cut_document
from sidelight.errors import BadInputError
from sidelight.index.matrices import count_pairs
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.topic_models import TrainingSet
from sidelight.index.types import Ints


def training_set(ground: Ground) -> tuple[TrainingSet, Ints]:
    """With each label's entity."""
    graph = ground.search.graph
    linking = graph.linkers.sizes()
    entities = np.flatnonzero(linking >= max(graph.least_linkers, 1))
    terms, contexts, futures = [], [], []
    for number, document in enumerate(ground.store):
        task = cut_document(document, Cut.TEN_SENTENCES)
        context = ground.entities_of((link for links in task.links for link in links), number)
        future = np.setdiff1d(graph.links[number], context)
        future = future[linking[future] >= graph.least_linkers]
        if len(future):
            terms.append(
                ground.search.language.terms_of(
                    "\n".join(block.text for block in task.draft.blocks)
                )
            )
            contexts.append(context)
            futures.append(future)
    if not futures:
        raise BadInputError(
            "no document links anything after its first ten sentences, so there is nothing to learn"
        )

    def labelled(sets: list[Ints]) -> Rows:
        owners = np.repeat(np.arange(len(sets)), list(map(len, sets)))
        return Rows.of(
            count_pairs(owners, np.concatenate(sets), (len(sets), len(linking)))[:, entities]
        )

    words = Lists(starts_of(list(map(len, terms))), np.concatenate(terms))
    rarity = idf(linking[entities], len(ground.store))
    return TrainingSet(words, labelled(contexts), labelled(futures), rarity), entities
