"""Learns the lexicon from a collection's paragraphs and the headings above them."""

from collections import Counter
from collections.abc import Collection
from itertools import groupby

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch import Tensor, nn

from sidelight.builder.training.occurrence import expansions, occurrence
from sidelight.documents.language import Language
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import best, distinct
from sidelight.index.matrices import count_pairs
from sidelight.index.rows import Lists, Rows, starts_of
from sidelight.index.store import Store
from sidelight.index.table import Table
from sidelight.index.types import Array, Floats, Ints
from sidelight.passages.lexicon import Lexicon, Packed, heading_keys
from sidelight.passages.postings import Postings
from sidelight.runtime.fitting import Schedule, fit

WORDS = 36_000
CONTEXTS = 8_000
MEANING_DIMENSIONS = 64
ASPECT_DIMENSIONS = 48
STRATA = (60, 90, 99)


def learn_lexicon(
    store: Store, postings: Postings, without: Collection[int], epochs: float, language: Language
) -> Lexicon:
    """`without` are documents to learn nothing from."""
    fold, terms_of = language.fold, language.terms_of
    kept = np.flatnonzero(~np.isin(store.document_of, list(without)))
    positions, owners = postings.text.positions(kept)
    holds = count_pairs(owners, postings.text.items[positions], (len(kept), len(postings.keys))) > 0
    by_document = count_pairs(
        store.document_of[kept], np.arange(len(kept)), (len(store), len(kept))
    )
    words = best(((by_document @ holds) > 0).sum(axis=0), WORDS)
    holds = sparse.csr_array(holds[:, words], dtype=np.float32)

    sections: list[tuple[int, tuple[str, ...]]] = []
    sizes = []
    for section, members in groupby(
        kept, lambda n: (store.document_of[n], store.paragraph(int(n)).headings)
    ):
        sections.append(section)
        sizes.append(len(list(members)))
    section_of = np.repeat(np.arange(len(sections)), sizes)
    paths = [path for _, path in sections]
    bags = [
        heading_keys(
            fold("".join(path[-1:])), terms_of(" ".join(path[-1:])), terms_of(" ".join(path[:-1]))
        )
        for path in paths
    ]
    keys, uses = np.unique(np.concatenate(bags), return_counts=True)
    heading_words = keys[uses >= min(4, uses.max())]
    table = Table.of(heading_words)
    known = [rows[rows >= 0] for rows in map(table.get, bags)]
    headings = Lists(starts_of([len(rows) for rows in known]), np.concatenate(known))
    meanings = _meanings(holds)
    asked = _heading_words(postings.keys[words], paths, language)[section_of]
    aspects, heading_aspects = _aspects(
        Rows.of(holds), headings, section_of, store.document_of[kept], len(heading_words), epochs
    )
    common, strata = heading_strata(
        Counter(fold(text) for _, text in {(d, t) for d, path in sections for t in path})
    )
    return Lexicon(
        words=postings.keys[words],
        meanings=Packed.of(meanings),
        aspects=Packed.of(aspects),
        heading_words=heading_words,
        heading_aspects=Packed.of(heading_aspects),
        occurrence=occurrence(asked, holds, sparse.eye_array(len(words))),
        expanded_occurrence=occurrence(asked, holds, expansions(asked, holds, meanings)),
        headings=common,
        heading_strata=strata,
    )


def heading_strata(uses: Counter[str]) -> tuple[Keys, Array]:
    """The headings used more than the 60th percentile is, and how many of STRATA each beats."""
    texts = sorted(uses)
    counts = np.array([uses[text] for text in texts])
    strata = (counts[:, None] > np.percentile(counts if texts else [0], STRATA)).sum(axis=1)
    return keys_of(texts)[strata > 0], strata[strata > 0].astype(np.int8)


def _meanings(holds: sparse.csr_array) -> Floats:
    """SVD of the positive pointwise mutual information of words that share a paragraph."""
    together = sparse.coo_array(holds.T @ holds[:, :CONTEXTS])
    of_word, of_context = together.sum(axis=1), together.sum(axis=0) ** 0.75
    expected = of_word[together.row] * (of_context / of_context.sum())[together.col]
    together.data = np.maximum(np.log(together.data / expected), 0).astype(np.float32)
    together.eliminate_zeros()
    dimensions = min(MEANING_DIMENSIONS, *together.shape)
    left, strengths, _ = randomized_svd(together.tocsr(), dimensions, n_iter=3, random_state=0)
    vectors = left * strengths**0.25
    return np.asarray(vectors - vectors.mean(axis=0), np.float32)


def _heading_words(
    words: Keys, paths: list[tuple[str, ...]], language: Language
) -> sparse.csr_array:
    """[paths, words]: 1 where a path has the word."""
    table = Table.of(words)
    found = [distinct(table.get(language.terms_of(" ".join(path)))) for path in paths]
    owners, rows = np.repeat(np.arange(len(paths)), list(map(len, found))), np.concatenate(found)
    return count_pairs(owners[rows >= 0], rows[rows >= 0], (len(paths), len(words)))


def _aspects(
    paragraphs: Rows, headings: Lists, section_of: Ints, document_of: Ints, keys: int, epochs: float
) -> tuple[Floats, Floats]:
    """Two bags of vectors, whose product tells a heading's paragraphs from the document's others.

    A batch is a few runs of consecutive paragraphs, so most rivals share the subject, and only the
    aspect can tell them apart.
    """
    bags = nn.ModuleList(
        nn.EmbeddingBag(size, ASPECT_DIMENSIONS, mode="sum") for size in (paragraphs.width, keys)
    )
    for weights in bags.parameters():
        nn.init.normal_(weights, std=0.03)
    run = min(64, len(section_of))

    def embed(bag: nn.Module, lists: Lists, rows: Ints, dropout: float) -> Tensor:
        positions, owners = lists.positions(rows.ravel())
        keep = torch.rand(len(positions)).numpy() >= dropout
        sizes = np.bincount(owners[keep], minlength=rows.size)
        items = torch.from_numpy(lists.items[positions[keep]].astype(np.int64))
        total: Tensor = bag(items, torch.from_numpy(starts_of(sizes)[:-1]))
        scale = torch.from_numpy(np.maximum(sizes, 1) ** -0.5).float()
        return (total * scale[:, None]).view(*rows.shape, -1)

    def loss_of(batch: Tensor) -> Tensor:
        rows = (batch.numpy()[:, None] * run + int(torch.randint(run, ())) + np.arange(run)) % len(
            section_of
        )
        sections, documents = (
            torch.from_numpy(section_of[rows]),
            torch.from_numpy(document_of[rows]),
        )
        scores = (
            embed(bags[1], headings, section_of[rows], 0.1)
            @ embed(bags[0], paragraphs, rows, 0.2).mT
        )
        same_section = sections[:, :, None] == sections[:, None, :]
        strangers = documents[:, :, None] != documents[:, None, :]
        scores = (scores - 1.5 * strangers).masked_fill(
            same_section & ~torch.eye(run, dtype=torch.bool), -1e4
        )
        return -scores.log_softmax(-1).diagonal(dim1=1, dim2=2).mean()

    fit(bags, len(section_of) // run, loss_of, Schedule(epochs, 32, 0.02, decay=0.1))
    words, heading_words = (weights.detach().numpy() for weights in bags.parameters())
    return words, heading_words
