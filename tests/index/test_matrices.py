import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sidelight.index.corpus import Terms
from sidelight.index.matrices import blocks_of, count_items, product, ranked, tf_idf, transposed
from sidelight.index.rows import Lists, Rows, starts_of

some_lists = st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=4, max_size=4)


def packed(lists):
    items = np.array([item for each in lists for item in each], np.int32)
    return Lists(starts_of([len(each) for each in lists]), items)


@given(some_lists, some_lists, st.lists(st.booleans(), min_size=4, max_size=4))
def test_counts_hold_both_lists_of_each_kept_row(lists, more, kept):
    counts = count_items(packed(lists), 6, packed(more), np.array(kept))
    expected = [
        [(one + other).count(item) * keep for item in range(6)]
        for one, other, keep in zip(lists, more, kept, strict=True)
    ]
    assert counts.matrix().toarray().tolist() == expected
    assert transposed(counts).matrix().toarray().T.tolist() == expected


@given(some_lists)
def test_each_list_of_labels_gets_its_own_terms_even_beside_empty_ones(lists):
    terms = Terms(np.arange(12), packed([]), packed([[n, n + 6] for n in range(6)]))
    found = terms.of_labels(packed(lists), np.arange(4), np.arange(4) + 1)
    for row, labels in enumerate(lists):
        assert found[row].tolist() == [t for n in [*labels, row, row + 1] for t in (n, n + 6)]


def test_a_matrix_of_many_blocks_is_counted_weighted_and_multiplied_whole():
    items = np.random.default_rng(0).integers(0, 40, (50_000, 100), np.int32)
    lists = Lists(np.arange(50_001) * 100, items.ravel())
    assert len(blocks_of(lists.starts)) > 2
    weights = np.log2(1 + np.stack([(items == item).sum(axis=1) for item in range(40)], axis=1))
    found = product(tf_idf(count_items(lists, 40), np.ones(40, np.float32)), np.eye(40))
    np.testing.assert_allclose(found, weights / np.linalg.norm(weights, axis=1)[:, None], atol=1e-6)


def test_a_budget_reads_a_short_row_whole_and_the_strongest_of_a_long_one():
    matrix = np.zeros((2, 1000), np.float32)
    matrix[0, :3], matrix[1] = 5, np.linspace(0.001, 1, 1000)
    found = ranked(Rows.of(matrix)).sum(np.arange(2), np.ones(2), budget=23)
    assert sorted(found.numbers) == [0, 1, 2, *range(980, 1000)]
    np.testing.assert_allclose(
        found.weights, np.where(found.numbers < 3, 5, matrix[1, found.numbers])
    )
