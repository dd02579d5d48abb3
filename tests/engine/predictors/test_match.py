from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data import Dataset
from engine.evaluation import holdout, personal_ranking
from engine.predictors import fit
from engine.predictors.sessions import session_rows


def test_nearer_ratings_share_more_sessions_and_only_within_a_user():
    order = np.random.default_rng(0).permutation(61)
    rows = {"user": ["a"] * 60 + ["b"], "item": order, "rating": 5}
    data = Dataset.build(pd.DataFrame({**rows, "time": pd.to_datetime(range(61), unit="D")}))
    sessions = session_rows(data, np.arange(61)).toarray()
    shared = (sessions.T @ sessions)[np.ix_(order, order)]
    np.testing.assert_allclose(shared.diagonal(), 1, atol=1e-6)
    assert shared[0, 1] > shared[0, 10] > shared[0, 20] > shared[0, 30] == 0
    assert not shared[60, :60].any()


def test_times_that_give_no_order_give_no_sessions(two_camps):
    for times in None, np.zeros_like(two_camps.times):
        assert session_rows(replace(two_camps, times=times), np.arange(30)).nnz == 0


def test_sessions_tell_apart_items_that_the_same_people_rate():
    """Everyone rates most of two series of forty, each in one sitting."""
    random = np.random.default_rng(0)
    rows = [
        (user, item, 5, pd.Timestamp(1000 * (item // 40) + random.integers(1000), unit="h"))
        for user in range(40)
        for item in random.choice(80, 70, replace=False)
    ]
    data = Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating", "time"]))
    fan = data.guest("Fan", dict.fromkeys(data.items[:10], 5))
    scores = fit(data).score([fan]).values[0]
    assert scores[10:40].min() > scores[40:].max()


def test_a_sample_of_sessions_is_said(two_camps, monkeypatch):
    monkeypatch.setattr("engine.predictors.sessions.MOST_RATINGS", 500)
    assert "one user in 3" in fit(two_camps).notes[0]


@pytest.mark.parametrize(
    "detail", [{"genres": [("A",), ("B",)]}, {"year": [1950, 2000]}, {"artist": ["A", "B"]}]
)
def test_details_link_items_that_share_no_rater(detail):
    catalogue = pd.concat([pd.DataFrame(detail)] * 2).set_axis(list("wxyz"))
    table = pd.DataFrame({"user": range(4), "item": list("wxyz"), "rating": 5})
    scores = fit(Dataset.build(table, catalogue=catalogue)).predict([0]).iloc[0]
    assert scores["y"] > 1.5 * max(scores["x"], scores["z"])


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


def test_it_finds_hidden_likes_far_better_than_popularity(films):
    train, test = holdout(films, 0.2, seed=7)
    users = np.arange(0, 671, 4)
    match, popular = (
        personal_ranking(fit(train, key), test, user_positions=users)["ndcg"].mean()
        for key in ("match", "popular")
    )
    assert match > 1.7 * popular
