import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sidelight.documents.words import keys_of
from sidelight.index.arrays import among, best, distinct
from sidelight.index.rows import Rows
from sidelight.index.table import Table

matrices = arrays(np.float32, (5, 7), elements=st.sampled_from([0, 0, 1, 2.5]))
row_numbers = arrays(np.int64, st.integers(0, 6), elements=st.integers(0, 4))


@given(arrays(np.float32, st.integers(0, 60), elements=st.integers(-2, 9)), st.integers(0, 9))
def test_best_is_a_stable_sort_of_the_positive_scores(scores, count):
    expected = [at for at in np.argsort(-scores, kind="stable") if scores[at] > 0]
    assert best(scores, count).tolist() == expected[:count]


@given(arrays(np.int64, st.integers(0, 30), elements=st.sampled_from([-3, 0, 1, 4096, 4097])))
def test_distinct_keeps_the_first_of_each_value(values):
    assert distinct(values).tolist() == list(dict.fromkeys(values.tolist()))


@given(matrices, row_numbers)
def test_sparse_rows_agree_with_the_dense_matrix(matrix, rows):
    sparse, columns, weights = Rows.of(matrix), np.array([6, 0, 3]), np.arange(len(rows)) + 1.0
    total, found = np.zeros(7), sparse.sum(rows, weights)
    total[found.numbers] = found.weights
    np.testing.assert_allclose(total, weights @ matrix[rows])
    np.testing.assert_array_equal(sparse.dense(rows, columns), matrix[rows][:, columns])
    cells, held = sparse.cells(rows, columns), matrix[rows][:, columns]
    np.testing.assert_allclose(cells.sums(weights[None], cells.values)[0], weights @ held)
    assert (cells.most(weights) == (weights[:, None] * (held > 0)).max(axis=0, initial=0)).all()
    np.testing.assert_array_equal(sparse.lookup(rows, columns), matrix[rows][:, columns])


@pytest.mark.parametrize("row", [-2, 2])
def test_a_row_that_does_not_exist_never_reaches_a_compiled_loop(row):
    with pytest.raises(IndexError):
        Rows.of(np.eye(2)).sum(np.array([row]), np.ones(1))


@given(st.lists(st.text(max_size=3)), st.lists(st.text(max_size=3)))
def test_a_table_finds_the_first_place_of_each_key(held, asked):
    found = Table.of(keys_of(held)).get(keys_of(asked))
    assert found.tolist() == [held.index(text) if text in held else -1 for text in asked]
    assert among(keys_of(asked), keys_of(held)).tolist() == [text in held for text in asked]
