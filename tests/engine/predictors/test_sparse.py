import numpy as np
import pytest
from scipy import sparse

from engine import _sparse


@pytest.mark.parametrize("budget", [1, 1000])
def test_many_rows_multiply_like_a_few(random_data, monkeypatch, budget):
    left, right = random_data(1).matrix, random_data(2, users=9).matrix
    monkeypatch.setattr(_sparse, "CELLS_AT_ONCE", budget)
    np.testing.assert_allclose(_sparse.dense_product(left, right), left.toarray() @ right.toarray())


def test_the_randomized_svd_agrees_with_the_exact_one(two_camps):
    values, vectors = _sparse.randomized_svd(two_camps.matrix, 6)
    _, exact_values, exact_vectors = np.linalg.svd(two_camps.matrix.toarray())
    np.testing.assert_allclose(values[:2], exact_values[:2], rtol=1e-4)
    np.testing.assert_allclose(np.abs(exact_vectors[:2] @ vectors[:, :2]), np.eye(2), atol=1e-3)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(6), atol=1e-4)


def test_a_stored_zero_is_told_from_an_empty_cell():
    matrix = sparse.csr_array(([0.0, 2.0], [0, 1], [0, 2]), shape=(1, 3))
    values, is_stored = _sparse.look_up(matrix, np.zeros(3, int), np.arange(3))
    assert (values.tolist(), is_stored.tolist()) == ([0, 2, 0], [True, True, False])


def test_batches_cover_everything_once_and_keep_near_the_budget():
    sizes = np.random.default_rng(0).integers(0, 30, 200)
    parts = _sparse.batches(sizes, 50)
    assert np.concatenate([np.arange(200)[part] for part in parts]).tolist() == list(range(200))
    assert all(sizes[part][:-1].sum() < 50 for part in parts)
