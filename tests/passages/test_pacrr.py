import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

from sidelight.builder.build import build
from sidelight.builder.training.lexicon import heading_strata
from sidelight.builder.training.occurrence import expansions, occurrence
from sidelight.documents.language import ENGLISH
from sidelight.passages.api import PassagesRequest, Section
from sidelight.passages.methods.bm25 import Bm25
from sidelight.passages.pacrr import K_MAX, Ngrams, Pacrr, k_max, similarity_matrix
from sidelight.passages.query import make_query
from sidelight.passages.shelf import PADDING, open_shelf
from sidelight.runtime.networks import padded

TURTLE = ("Green sea turtle", ["Ecology and behavior", "Life cycle"])  # "and" is a stop word


@pytest.fixture(scope="module")
def shelf(index):
    return open_shelf(index)


def test_the_position_vectors_of_the_green_sea_turtle(shelf):
    vectors = make_query(*TURTLE, shelf.postings, shelf.lexicon, ENGLISH).context(
        "position", shelf.lexicon
    )
    assert vectors.T.tolist() == [
        [1, 1, 1, 0, 0, 0, 0],
        [0, 0, 0, 1, 1, 0, 0],
        [0, 0, 0, 0, 0, 1, 1],
    ]


def test_the_frequency_vector_of_the_green_sea_turtle(shelf):
    uses = Counter({f"rare {n}": 1 + (n > 200) + (n > 280) for n in range(300)})
    uses.update({ENGLISH.fold("Ecology and behavior"): 40, ENGLISH.fold("Life cycle"): 50})
    headings, strata = heading_strata(uses)
    lexicon = replace(shelf.lexicon, headings=headings, heading_strata=strata)
    vector = make_query(*TURTLE, shelf.postings, lexicon, ENGLISH).context("frequency", lexicon)
    assert vector.ravel().tolist() == [0, 0, 0, 3, 3, 3, 3]
    assert lexicon.strata_of(["rare 0", "rare 250", "rare 290"]).tolist() == [0, 1, 2]


def test_the_occurrence_vector_of_the_green_sea_turtle(shelf):
    # Ten paragraphs under the slides' path, with each term in the share that the slides give.
    words, rates = (
        ENGLISH.terms_of("green sea turtle ecology behavior life cycle egg"),
        [6, 5, 6, 1, 2, 1, 3, 9],
    )
    holds = sparse.csr_array(np.arange(10)[:, None] < np.array(rates), dtype=np.float32)
    asked = sparse.csr_array(np.tile([1.0] * 7 + [0], (10, 1)))
    with_egg = sparse.eye_array(8).tolil()
    with_egg[5, 7] = 1
    plain, expanded = (
        occurrence(asked, holds, m, smoothing=0) for m in (sparse.eye_array(8), with_egg)
    )
    lexicon = replace(shelf.lexicon, words=words, occurrence=plain, expanded_occurrence=expanded)
    query = make_query(*TURTLE, shelf.postings, lexicon, ENGLISH)
    assert query.context("occurrence", lexicon).ravel() == pytest.approx(
        [0.6, 0.5, 0.6, 0.1, 0.2, 0.1, 0.3]
    )
    assert query.context("expanded", lexicon).ravel() == pytest.approx(
        [0.6, 0.5, 0.6, 0.1, 0.2, 0.9, 0.3]
    )


def test_a_heading_word_expands_to_similar_words_and_to_those_that_mark_its_paragraphs():
    # Words: life, living (similar), egg (only under "life"), year (everywhere).
    holds = sparse.csr_array(np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 0, 1], [1, 0, 0, 1.0]]))
    asked = sparse.csr_array(np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0] * 4, [0.0] * 4]))
    meanings = np.array([[1, 0], [0.9, 0.1], [0, 1], [-1, 0]], np.float32)
    assert expansions(asked, holds, meanings).toarray()[0].tolist() == [True, True, True, False]


def test_the_similarity_matrix_holds_cosines_one_for_the_same_term_and_zero_for_padding():
    vectors = torch.tensor([[1, 0], [0.6, 0.8], [0, 0]])
    matrix = similarity_matrix(
        torch.tensor([[0, 7, PADDING]]), torch.tensor([[[1, 7, 8, PADDING]]]), vectors
    )
    np.testing.assert_allclose(matrix[0, 0], [[0.6, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("size", [2, 3])
def test_ngrams_and_k_max_give_what_a_plain_convolution_and_topk_do(size):
    torch.manual_seed(0)
    layer, matrix = Ngrams(4, size), torch.randn(2, 3, 5, 7)
    image = torch.nn.functional.pad(matrix.view(6, 1, 5, 7), (0, size - 1, 0, size - 1))
    plain = torch.nn.functional.conv2d(image, layer.weight, layer.bias).amax(1).view_as(matrix)
    torch.testing.assert_close(layer(matrix), plain)
    tied = matrix.relu().round()
    assert torch.equal(k_max(tied), tied.topk(K_MAX).values)


def test_padding_and_batching_change_no_pacrr_score():
    torch.manual_seed(0)
    random, network = np.random.default_rng(0), Pacrr(context=2, filters=4, outputs=1)
    vectors = torch.nn.functional.pad(torch.randn(9, 4), (0, 0, 0, 1))
    cases = [
        (
            random.integers(12, size=q),
            random.integers(12, size=(n, t)),
            random.random((q, 2), np.float32),
        )
        for q, n, t in ((1, 2, 3), (5, 4, 20), (3, 1, 7))
    ]

    def scores(cases):
        queries, passages, contexts = zip(*cases, strict=True)
        inputs = (
            padded(queries, PADDING, torch.device("cpu")),
            padded(passages, PADDING, torch.device("cpu")),
            padded(contexts, 0, torch.device("cpu")),
        )
        return network(*inputs, vectors).detach()

    for together, case in zip(scores(cases), cases, strict=True):
        np.testing.assert_allclose(together[: len(case[1])], scores([case])[0], atol=1e-6)


def test_the_default_ranks_a_heading_the_same_alone_and_among_others(assistant):
    alone = PassagesRequest.for_path(["Monarch butterfly", "Migration"], 20)
    longer = Section(["Predators and defence", "Birds that learn to avoid them"], alone.opening)
    together = replace(alone, sections=[longer, *alone.sections])
    one, other = (
        assistant.stages.passages.find(request).sections[-1].passages
        for request in (alone, together)
    )
    assert [p.id for p in one] == [p.id for p in other]
    assert [p.score for p in one] == pytest.approx([p.score for p in other], abs=1e-5)


def test_bm25_gives_the_textbook_score(write_lines, tmp_path):
    texts = ["turtle turtle egg", "egg", "sand sand"]
    built = build(
        [write_lines({"id": n, "text": text} for n, text in enumerate(texts))], tmp_path / "index"
    )
    (found,) = Bm25(open_shelf(built.index)).rank(PassagesRequest.for_path(["Turtles"], 9))
    idf, damping = math.log(1 + 2.5 / 1.5), 0.9 * (0.6 + 0.4 * 3 / 2)
    assert (found.numbers.tolist(), found.weights[0]) == (
        [0],
        pytest.approx(idf * 2 * 1.9 / (2 + damping)),
    )
