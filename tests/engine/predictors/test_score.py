"""The one score: a share of the person's own top pick, or else their rating."""

import numpy as np
import pytest

import engine
from engine.evaluation import evaluate, said_against_true
from engine.groups import form_groups
from engine.predictors import fit, mean_correlation
from engine.predictors.ranking_model import Link, positive_part


@pytest.fixture(scope="module", params=["match", "als", "popular"])
def model(request, two_camps):
    return fit(two_camps, request.param)


def test_everyones_top_unrated_item_scores_one(model):
    data = model.data
    people = [*data.people(data.users), data.guest("A", {"0": 3}), data.guest("B", {})]
    for person, row in zip(people, model.score(people).values, strict=True):
        assert np.delete(row, person.item_positions).max() == 1


@pytest.mark.parametrize(
    ("key", "expected"),
    [*[(key, [1, 0.5, 0]) for key in ("match", "als", "popular")], ("stars", [5, 3, 1])],
)
def test_a_rated_item_goes_by_its_rating_whoever_gave_it(two_camps, key, expected):
    shared = {"0": 5, "1": 3, "2": 1}
    guests = two_camps.guest("A", shared), two_camps.guest("B", shared | {"20": 5, "21": 5})
    assert fit(two_camps, key).predict(guests)[list(shared)].to_numpy().tolist() == [expected] * 2


def test_there_is_no_floor(films, films_match):
    assert np.median(films_match.predict(["15", "73", "212"]), axis=1).max() < 0.01


def test_more_evidence_always_gives_a_higher_chance():
    evidence, top = np.linspace(-1, 1, 201)[None], np.ones((1, 1))
    chances = Link(0.6, 2.5, 0.3).chance(positive_part(evidence, top), top)[0]
    assert (np.diff(chances) > 0).all()
    assert 0 < chances[100] < 0.001 * chances[-1] < chances[-1] < 1


def test_said_satisfaction_agrees_with_hidden_ratings(films):
    fifths = said_against_true(evaluate(films, "match", groups=1500, by="member", seed=3))
    assert (fifths["said"] - fifths["true"]).abs().max() < 0.06
    assert fifths["true"].is_monotonic_increasing


def test_members_of_less_alike_groups_give_up_more(films, films_match):
    similar, random, dissimilar = (
        np.mean(
            [
                engine.recommend(films_match, group).group_satisfaction
                for group in form_groups(films, 20, 5, cohesion, seed=0)
            ]
        )
        for cohesion in ("similar", "random", "dissimilar")
    )
    assert similar > random > dissimilar


@pytest.mark.parametrize("key", ["match", "als"])
def test_contributions_are_the_ratings_shares_of_the_evidence(two_camps, key):
    """What they leave is what someone with no ratings has, and under ALS that is nothing."""
    model = fit(two_camps, key)
    nobody = [two_camps.guest("New", {})]
    prior = model.evidence(nobody, model.weights(nobody))[0] if key == "match" else np.zeros(30)
    for person in two_camps.person("3"), two_camps.guest("Guest", {"15": 5, "16": 4, "0": 2}):
        evidence = model.evidence([person], model.weights([person]))[0]
        unrated = np.delete(np.arange(30), person.item_positions)
        for position in unrated[np.argsort(-evidence[unrated])[:4]]:
            parts = model.contributions(person, two_camps.items[position])
            personal = 1 - prior[position] / evidence[position]
            assert sum(parts.ratings.values()) == pytest.approx(personal * parts.score, abs=0.005)


def test_a_rated_items_score_is_owed_to_that_rating_alone(two_camps):
    guest = two_camps.guest("Guest", {"15": 5, "16": 4})
    assert fit(two_camps).contributions(guest, "16").ratings == {"15": 0, "16": 0.75}


def test_popular_follows_the_counts_and_ranks_alike_for_all(two_camps):
    guests = [two_camps.guest(name, {}) for name in "AB"]
    scores = fit(two_camps, "popular").predict(guests).to_numpy()
    counts = two_camps.item_counts
    np.testing.assert_allclose(scores, [counts / counts.max()] * 2, rtol=1e-6)


def test_little_is_known_of_a_short_history_unless_all_are_short(films, films_match, classroom):
    few, ten = (films.guest(str(n), dict.fromkeys(films.items[:n], 5)) for n in (3, 10))
    assert films_match.little_known([few, ten, "15"]).tolist() == [True, False, False]
    few = classroom.guest("Guest", dict.fromkeys(classroom.items[:3], 5))
    assert fit(classroom).little_known([few, classroom.guest("New", {})]).tolist() == [False, True]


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
def test_mean_correlation(values, expected):
    assert mean_correlation(np.array(values)) == pytest.approx(expected)
