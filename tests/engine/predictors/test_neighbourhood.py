"""Eq. 8 and 9 and Pearson filtering, against the worked example and literal loops."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine import InputError, _sparse
from engine.data.plays import plays_to_ratings
from engine.predictors import fit


def histories(data):
    return [
        dict(zip(p.item_positions, map(float, p.ratings), strict=True))
        for p in data.people(data.users)
    ]


def mean(history):
    return np.mean(list(history.values()))


def literal_eq_8(u, v, alike, span):
    top = sum((1 - abs(u[i] - v[j]) / span) * alike[i, j] for i in u for j in v)
    return top / sum(abs(alike[i, j]) for i in u for j in v)


def literal_eq_9(u, others, item, alike, span, limit):
    voices = sorted(((literal_eq_8(u, v, alike, span), v) for v in others), key=lambda p: -p[0])
    voices = voices[: limit or None]
    lent = [v[item if item in v else max(v, key=lambda j: alike[item, j])] for _, v in voices]
    top = sum(sim * (rating - mean(v)) for (sim, v), rating in zip(voices, lent, strict=True))
    return mean(u) + top / sum(abs(sim) for sim, _ in voices)


def literal_pearson(u, v):
    x, y = ([history[i] for i in u if i in v] for history in (u, v))
    return np.corrcoef(x, y)[0, 1] if len(set(x)) > 1 and len(set(y)) > 1 else 0


def with_similarity(data, alike, **options):
    frame = pd.DataFrame(alike, index=data.items, columns=data.items)
    return fit(data, "sparse-cf", item_similarity=frame.iloc[::-1], **options)


def test_the_worked_example(classroom, worked_example):
    alike, similarity, relevance = (
        pd.read_csv(worked_example / f"{name}.csv", index_col=0)
        for name in ("item_similarity", "expected_user_similarity", "expected_relevance")
    )
    model, users = fit(classroom, "sparse-cf", item_similarity=alike), classroom.users
    found = model.similarities(classroom.people(users))
    np.testing.assert_allclose(found, similarity.loc[users, users], atol=1e-5)
    expected = relevance.loc[users, classroom.items].clip(1, 5)
    np.testing.assert_allclose(model.predict(users), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("seed", "lowest", "decimals", "limit"),
    [(0, 0, 9, 0), (1, -1, 9, 0), (2, -0.3, 1, 0), (3, 0, 9, 3)],
    ids=["plain", "negative", "ties and zeros", "nearest three"],
)
def test_eq_8_and_9_equal_literal_loops(random_data, monkeypatch, seed, lowest, decimals, limit):
    monkeypatch.setattr(_sparse, "CELLS_AT_ONCE", 20)
    data = random_data(seed)
    alike = np.random.default_rng(seed).uniform(lowest, 1, (9, 9)).round(decimals)
    model, users = with_similarity(data, alike, neighbours=limit), histories(data)
    expected = [
        [
            literal_eq_9(u, [v for v in users if v is not u], i, alike, data.scale.span, limit)
            for i in range(9)
        ]
        for u in users
    ]
    np.testing.assert_allclose(model.predict(data.users), np.clip(expected, 1, 5), atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_pearson_equals_literal_loops(random_data, seed):
    data = random_data(seed, density=0.35)
    users = histories(data)
    values, fallback = fit(data, "pearson-cf").score(data.people(data.users))
    for (row, item), value in np.ndenumerate(values):
        u = users[row]
        voices = [(literal_pearson(u, v), v) for v in users if v is not u and item in v]
        total = sum(abs(sim) for sim, _ in voices)
        shift = sum(sim * (v[item] - mean(v)) for sim, v in voices) / total if total > 1e-9 else 0
        assert value == pytest.approx(np.clip(mean(u) + shift, *data.scale), abs=1e-5)
        assert fallback[row, item] == (total <= 1e-9)
    assert 0 < fallback.mean() < 1


def test_a_guests_ratings_may_lie_between_and_beyond_the_datas(random_data):
    data = random_data(0)
    narrow = data.subset((data.observed.data > 1) & (data.observed.data < 5))
    alike = np.random.default_rng(0).uniform(0, 1, (9, 9))
    ratings = {0: 5, 2: 1, 3: 2.25, 7: 3.75, 8: 5}
    guest = narrow.guest("Guest", {data.items[i]: rating for i, rating in ratings.items()})
    expected = [literal_eq_8(ratings, v, alike, 4) if v else 0 for v in histories(narrow)]
    np.testing.assert_allclose(with_similarity(narrow, alike).similarities([guest])[0], expected)


def test_on_plays_the_paper_uses_its_own_als_ratings(random_data):
    played = replace(random_data(0), kind="plays")
    rated = replace(
        played, kind="ratings", observed=plays_to_ratings(played.observed, played.scale)
    )
    alike = np.random.default_rng(0).uniform(0, 1, (9, 9))
    found, expected = (with_similarity(data, alike).predict(data.users) for data in (played, rated))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_pearson_can_ask_for_more_items_in_common(random_data):
    data = random_data(0)
    people = data.people(data.users)
    loose, shared = fit(data, "pearson-cf").correlations(people)
    strict, _ = fit(data, "pearson-cf", min_shared=3).correlations(people)
    np.testing.assert_array_equal(strict, np.where(shared >= 3, loose, np.nan))


@pytest.mark.parametrize("key", ["sparse-cf", "pearson-cf"])
def test_the_terms_add_up_to_the_score(classroom, key):
    model, person = fit(classroom, key), classroom.person("u1")
    for item, score in model.predict([person]).iloc[0].items():
        own_mean, terms = model.terms(person, item)
        assert np.clip(own_mean + terms["term"].sum(), 1, 5) == pytest.approx(score, abs=1e-5)
        assert "u1" not in terms.index
        given = classroom.ratings.set_index(["user", "item"])["rating"]
        assert [given[pair] for pair in terms["item"].items()] == list(terms["rating"])


@pytest.mark.parametrize("neighbours", [0, 3])
@pytest.mark.parametrize("key", ["sparse-cf", "pearson-cf"])
def test_contributions_add_up_to_the_move_from_the_mean(random_data, key, neighbours):
    model = fit(random_data(5, users=20), key, neighbours=neighbours)
    person = model.data.person("2")
    moves = [sum(model.contributions(person, item).ratings.values()) for item in model.data.items]
    expected = model.score([person]).values[0]
    np.testing.assert_allclose(np.clip(person.ratings.mean() + moves, 1, 5), expected, atol=1e-5)


def test_each_rating_contributes_its_own_terms_of_eq_8(classroom):
    model, person = fit(classroom, "sparse-cf"), classroom.person("u1")
    terms, expected = model.terms(person, "Rambo").neighbours, 0
    for user, pull in (terms["term"] / terms["similarity"]).items():
        closeness, alike = model.pair_terms(person, classroom.person(user))
        expected += pull * (closeness * alike).sum(axis=1) / alike.sum()
    np.testing.assert_allclose(
        list(model.contributions(person, "Rambo").ratings.values()), expected, atol=1e-6
    )


def test_pair_terms_make_eq_8(classroom):
    model, (u, v) = fit(classroom, "sparse-cf"), classroom.people(["u1", "u4"])
    closeness, alike = model.pair_terms(u, v)
    expected = model.similarities([u])[0, v.row]
    assert (closeness * alike).sum() / alike.sum() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frame: frame.to_numpy(), "must be a DataFrame"),
        (lambda frame: frame.drop(columns="3"), "lacks a row or column for '3'"),
        (lambda frame: frame.rename(index={"1": "0"}), "lists '0' twice"),
        (lambda frame: frame.where(frame > 0), "no number for '0' and '1'"),
        (lambda frame: frame.map(lambda _: "high"), "no number"),
    ],
)
def test_a_bad_similarity_table_is_refused(random_data, spoil, cause):
    data = random_data(0)
    frame = pd.DataFrame(np.eye(9), index=data.items, columns=data.items)
    with pytest.raises(InputError, match=cause):
        fit(data, "sparse-cf", item_similarity=spoil(frame))


def test_sparse_cf_refuses_huge_data_at_once(classroom):
    with pytest.raises(InputError, match="Use stars or match"):
        fit(replace(classroom, observed=sparse.csr_array((200_000, 85_000))), "sparse-cf")
