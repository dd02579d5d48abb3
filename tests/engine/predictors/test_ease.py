import numpy as np
import pytest
from scipy import sparse

from engine import InputError
from engine.predictors import ease, fit
from engine.predictors.model import fit_for_few


def literal_ease(table, penalty):
    """One ridge regression for each column, on all the others."""
    size = table.shape[1]
    weights = np.zeros((size, size))
    for target in range(size):
        others = np.arange(size) != target
        known = table[:, others]
        gram = known.T @ known + penalty * np.eye(size - 1)
        weights[others, target] = np.linalg.solve(gram, known.T @ table[:, target])
    return weights


def weights_of(solver, size):
    atol = 0.01 if isinstance(solver, ease.Iterative) else 1e-5
    applied = solver.apply(sparse.eye_array(size, format="csr", dtype=np.float32))
    by_column = np.column_stack([solver.weights(np.arange(size), j) for j in range(size)])
    np.testing.assert_allclose(applied, by_column, atol=atol)
    return applied


@pytest.mark.parametrize(
    "solver",
    [ease.ByUser, lambda *both: ease.ByItem(*both, head=9)],
    ids=["by user", "by item"],
)
def test_both_forms_equal_column_by_column_regression(random_data, solver, monkeypatch):
    monkeypatch.setattr("engine._sparse.CELLS_AT_ONCE", 40)
    monkeypatch.setattr(ease, "_SPARSE_ROW_SHARE", 0.45)  # so that rows go both ways
    table = random_data(1).matrix
    expected = literal_ease(table.toarray(), 20)
    np.testing.assert_allclose(weights_of(solver(table, 20), 9), expected, atol=1e-5)


def test_items_beyond_the_head_get_nearly_their_exact_weights(random_data):
    table = random_data(2, users=200, items=20, density=0.2).matrix
    found, exact = (
        weights_of(ease.ByItem(table, 500, head=17), 20),
        literal_ease(table.toarray(), 500),
    )
    assert np.linalg.norm(found - exact) < 0.2 * np.linalg.norm(exact)


def test_a_shortlist_is_said(two_camps, monkeypatch):
    assert fit(two_camps).notes == []
    monkeypatch.setattr(ease, "LARGEST_SIDE", 20)
    model = fit(two_camps)
    assert "20 most rated" in model.notes[0]
    scores = model.score([two_camps.guest("Fan", {"0": 5, "1": 5, "2": 5})]).values[0]
    assert scores[3:15].min() > scores[15:].max()


def test_an_added_block_joins_the_weights(random_data):
    table, items = random_data(1).matrix, np.array([1, 4, 6])
    block = ease.Block.solve(random_data(2).matrix[:, items], 5, items, 9)
    expected = np.zeros((9, 9))
    expected[np.ix_(items, items)] = literal_ease(random_data(2).matrix[:, items].toarray(), 5)
    for solver in ease.ByUser(table, 20), ease.ByItem(table, 20, 9):
        before = weights_of(solver, 9)
        solver.add(block)
        np.testing.assert_allclose(weights_of(solver, 9), before + expected, atol=1e-5)


def test_iterating_gives_the_exact_weights_but_for_a_factor_on_each_item(random_data):
    table = random_data(1).matrix
    found, exact = weights_of(ease.Iterative(table, 20), 9), literal_ease(table.toarray(), 20)
    np.fill_diagonal(found, 0)
    factors = (found * exact).sum(axis=0) / (exact**2).sum(axis=0)
    np.testing.assert_allclose(found, exact * factors, atol=0.005)
    assert ((factors > 0.7) & (factors < 1.5)).all()


def test_a_model_for_few_people_gives_nearly_their_lists(films, films_match):
    people = films.people(["15", "73", "212", "400"])
    exact, quick = (m.predict(people).to_numpy() for m in (films_match, fit_for_few(films)))
    for person, *rows in zip(people, exact, quick, strict=True):
        first, second = (np.delete(row, person.item_positions).argsort()[-10:] for row in rows)
        assert len({*first} & {*second}) >= 8


@pytest.mark.parametrize("solver", [ease.ByUser, lambda *both: ease.ByItem(*both, head=2)])
def test_a_failed_factorisation_is_refused(solver):
    singular = sparse.csr_array(np.array([[3, 3], [4, 4]], np.float32))
    with pytest.raises(InputError, match="regularization"):
        solver(singular, -1)
