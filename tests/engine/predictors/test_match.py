from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import engine
from engine.data import Dataset
from engine.evaluation import holdout, personal_ranking
from engine.groups import form_groups
from engine.predictors import ease, fit, histories, sameness
from engine.predictors.ranking_model import NEUTRAL, match_scale
from engine.predictors.succession import successions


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
    applied = solver.apply(sparse.eye_array(size, format="csr", dtype=np.float32))
    by_column = np.column_stack([solver.weights(np.arange(size), j) for j in range(size)])
    np.testing.assert_allclose(applied, by_column, atol=1e-5)
    return applied


@pytest.mark.parametrize(
    "solver",
    [ease.ByUser, lambda *both: ease.ByItem(*both, head=9)],
    ids=["by user", "by item"],
)
def test_both_forms_equal_column_by_column_regression(random_data, solver, monkeypatch):
    monkeypatch.setattr(ease, "_CELLS_AT_ONCE", 40)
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


def test_added_links_join_the_weights(random_data):
    table, links = random_data(1).matrix, random_data(2, users=9).matrix
    for solver in ease.ByUser(table, 20), ease.ByItem(table, 20, 9), ease.ByItem(table, 20, 6):
        before = weights_of(solver, 9)
        solver.add(links)
        np.testing.assert_allclose(weights_of(solver, 9), before + links.toarray(), atol=1e-5)


def test_many_histories_multiply_like_a_few(random_data, monkeypatch):
    left, right = random_data(1).matrix, random_data(2, users=9).matrix
    for most in 0, 1000:
        monkeypatch.setattr(histories, "_MOST_COPIED", most)
        np.testing.assert_allclose(histories.product(left, right), left.toarray() @ right.toarray())


def test_successions_link_neighbours_in_time_and_only_within_a_user():
    rows = {"user": ["a"] * 5 + ["b"], "item": [2, 0, 4, 1, 3, 5], "rating": 5}
    data = Dataset.build(pd.DataFrame({**rows, "time": pd.to_datetime(range(6), unit="D")}))
    links = successions(data, np.ones(6, np.float32)).toarray()
    assert links[2, 0] > links[2, 4] > links[2, 3] == 0
    assert not links[5].any()


def test_times_that_give_no_order_give_no_successions(two_camps):
    for times in None, np.zeros_like(two_camps.times):
        assert (
            successions(replace(two_camps, times=times), np.ones(two_camps.observed.nnz)).nnz == 0
        )


def test_a_sample_of_successions_is_said(two_camps, monkeypatch):
    monkeypatch.setattr("engine.predictors.succession.MOST_RATINGS", 500)
    assert "one user in 3" in fit(two_camps).notes[0]


@pytest.mark.parametrize(
    "detail", [{"genres": [("A",), ("B",)]}, {"year": [1950, 2000]}, {"artist": ["A", "B"]}]
)
def test_details_link_items_that_share_no_rater(detail):
    catalogue = pd.concat([pd.DataFrame(detail)] * 2).set_axis(list("wxyz"))
    table = pd.DataFrame({"user": range(4), "item": list("wxyz"), "rating": 5})
    scores = fit(Dataset.build(table, catalogue=catalogue)).predict([0]).iloc[0]
    assert scores["y"] > 1.5 * max(scores["x"], scores["z"])


def test_the_scale_rises_from_zero_to_one():
    scores = match_scale(np.linspace(-1, 1, 201))
    assert (np.diff(scores) > 0).all()
    assert scores[[0, 100, 200]] == pytest.approx([0, NEUTRAL, 1])


@pytest.mark.parametrize("key", ["match", "als"])
def test_the_best_unrated_item_scores_by_how_well_the_person_is_known(two_camps, key):
    people = [*two_camps.people(two_camps.users), two_camps.guest("Stranger", {"0": 3})]
    scores = fit(two_camps, key).score(people).values
    best = np.array([np.delete(row, p.items).max() for row, p in zip(scores, people, strict=True)])
    assert 0.15 < (best > 0.9999).mean() < 0.35
    assert (1 + NEUTRAL) / 2 - 1e-6 <= best[-1] < np.quantile(best, 0.1)


@pytest.mark.parametrize("key", ["match", "als"])
def test_contributions_add_up_to_the_score(two_camps, key, monkeypatch):
    monkeypatch.setattr("engine.predictors.match.POPULARITY", 0)
    model, person = fit(two_camps, key), two_camps.person("3")
    sums = [model.contributions(person, item).sum() for item in range(30)]
    np.testing.assert_allclose(NEUTRAL + np.array(sums), model.score([person]).values[0], atol=1e-4)


def test_an_edited_rating_is_scored_afresh(two_camps):
    model, person = fit(two_camps), two_camps.person("3")
    edited = replace(person, ratings=6 - person.ratings)
    usual, changed = model.score([person, edited]).values
    np.testing.assert_allclose(model.score([person]).values[0], usual, atol=1e-6)
    np.testing.assert_allclose(model.score([edited]).values[0], changed, atol=1e-6)
    assert np.corrcoef(usual, changed)[0, 1] < 0


def test_dislikes_alone_steer_away(two_camps):
    guest = two_camps.guest("Critic", {"0": 1, "1": 1, "2": 1})
    scores = fit(two_camps).score([guest]).values[0]
    assert scores[15:].min() > scores[3:15].max()
    assert scores[:3].max() < NEUTRAL


def test_opposite_guests_with_the_same_ten_films_get_their_own_lists(films, films_match):
    known = np.argsort(-films.item_counts, kind="stable")
    has = {
        g: films.details["genres"].map(lambda own, g=g: g in own) for g in ("Horror", "Children")
    }
    five = {genre: films.items[known[mask.to_numpy()[known]][:5]] for genre, mask in has.items()}
    for loved, hated in ("Horror", "Children"), ("Children", "Horror"):
        guest = films.guest("Guest", dict.fromkeys(five[loved], 5) | dict.fromkeys(five[hated], 1))
        items = engine.recommend(films_match, [guest]).items
        assert has[loved][items].sum() >= 3
        assert has[hated][items].sum() == 0


def test_dissatisfaction_spreads_with_cohesiveness(films, films_match):
    similar, random, dissimilar = (
        np.mean(
            [
                engine.recommend(films_match, group).dissatisfaction
                for group in form_groups(films, 30, 5, cohesion, seed=0)
            ]
        )
        for cohesion in ("similar", "random", "dissimilar")
    )
    assert similar < random < dissimilar
    assert 0.15 < random < 0.7
    assert dissimilar - similar > 0.3


def test_it_finds_hidden_likes_far_better_than_popularity(films):
    train, test = holdout(films, 0.2, seed=7)
    users = np.arange(0, 671, 4)
    match, popular = (
        personal_ranking(fit(train, key), test, users=users)["ndcg"].mean()
        for key in ("match", "popular")
    )
    assert match > 1.7 * popular


def test_popular_follows_the_counts_and_is_the_same_for_all(two_camps):
    scores = fit(two_camps, "popular").predict(["0", "1"]).to_numpy()
    np.testing.assert_allclose(scores[0] ** 2 * two_camps.item_counts.max(), two_camps.item_counts)
    assert sameness(scores) == pytest.approx(1)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([[1, 2, 3], [3, 2, 1]], -1),
        ([[1, 2, 3]], 0),
        ([[2, 2, 2], [4, 4, 4]], 1),
        ([[2, 2, 2], [1, 2, 3]], 0),
        (np.zeros((3, 0)), 0),
    ],
)
def test_sameness(values, expected):
    assert sameness(np.array(values)) == pytest.approx(expected)
