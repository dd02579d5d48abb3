import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import engine
from engine.data.dataset import Scale
from engine.evaluation import (
    accuracy,
    difference,
    holdout,
    personal_ranking,
    said_against_true,
    summarise,
)
from engine.evaluation.intervals import estimate, mean_of
from engine.evaluation.ratings import rating_metrics
from engine.predictors import Scores
from engine.text.studies.brief import GAIN


def test_personal_rankings_match_scikit_learn(films):
    train, test = holdout(films)
    model = engine.fit(train, "popular")
    users = np.flatnonzero(np.diff(test.liked.indptr))[:25]
    found = personal_ranking(model, test, k=10, user_positions=users)
    for user, row in zip(users, found.itertuples(), strict=True):
        scores = train.item_counts - np.arange(len(films.items)) / 1e5
        scores[train.person(row.Index).item_positions] = -1
        liked = test.liked[[user]].toarray()[0]
        top = liked[np.argsort(-scores)[:10]]
        assert row.ndcg == pytest.approx(metrics.ndcg_score([liked], [scores], k=10))
        assert (row.recall, row.hit_rate) == (top.sum() / liked.sum(), top.any())
    assert found["ndcg"].max() > 0


def test_rating_metrics_match_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.integers(1, 6, 200).astype(float)
    guess = (truth + random.normal(size=200)).clip(1, 5)
    found = rating_metrics(Scores(guess, np.arange(200) < 50), truth, Scale(1, 5))
    liked, guessed = truth >= 4, guess >= 3.5
    assert found == pytest.approx(
        {
            "rmse": metrics.root_mean_squared_error(truth, guess),
            "mae": metrics.mean_absolute_error(truth, guess),
            "precision": metrics.precision_score(liked, guessed),
            "recall": metrics.recall_score(liked, guessed),
            "f1": metrics.f1_score(liked, guessed),
            "coverage": 0.75,
        }
    )


def test_a_ranking_model_has_no_rating_error(classroom):
    train, test = holdout(classroom)
    with pytest.raises(engine.InputError, match="predicts no ratings"):
        accuracy(engine.fit(train, "popular"), test)


def test_intervals_match_scipy():
    values = np.random.default_rng(0).normal(size=(2, 12))
    runs = pd.DataFrame({"method": np.repeat(["a", "b"], 12), "gain": values.ravel()})
    row = summarise(runs, "method", ["gain"]).iloc[0]
    assert (row.low, row.high) == pytest.approx(
        stats.ttest_1samp(values[0], 0).confidence_interval()
    )
    paired = difference(runs, "gain", "method", "a", "b")
    assert paired[1:3] == pytest.approx(stats.ttest_rel(*values).confidence_interval())


def test_intervals_cover_the_truth_when_groups_share_members():
    random = np.random.default_rng(0)
    covered = {"naive": 0, "shared": 0}
    for _ in range(200):
        luck = random.normal(size=60)
        groups = random.random((100, 60)).argsort(axis=1)[:, :3]
        values = luck[groups].mean(axis=1)
        covered["naive"] += estimate(values).sign == 0
        covered["shared"] += estimate(values, groups.tolist()).sign == 0
    assert covered["naive"] < 150 < 180 <= covered["shared"] < 200


def test_too_few_values_prove_nothing():
    assert estimate(np.array([np.nan])).runs == 0
    assert estimate(np.array([5.0, np.nan])).sign == 0
    assert estimate(np.ones(50), [("a", "b")] * 50).sign == 0


def test_repeating_a_group_on_other_splits_averages_its_luck_and_adds_no_groups():
    values = np.random.default_rng(0).normal(size=(5, 12))
    pooled = estimate(values.ravel(), [(str(group),) for group in range(12)] * 5)
    assert pooled[:3] == pytest.approx(estimate(values.mean(axis=0))[:3])


def test_intervals_over_members_cover_the_truth_when_people_and_groups_both_matter():
    random = np.random.default_rng(0)
    covered = {"naive": 0, "clustered": 0}
    for _ in range(200):
        people = random.random((80, 60)).argsort(axis=1)[:, :4]
        values = random.normal(size=60)[people] + 2 * random.normal(size=(80, 1))
        seats = pd.DataFrame({"member": people.ravel(), "group": np.repeat(range(80), 4)})
        covered["naive"] += estimate(values.ravel()).sign == 0
        covered["clustered"] += mean_of(seats, values.ravel()).sign == 0
    assert covered["naive"] < 150 < 180 <= covered["clustered"] < 200


def test_said_against_true_recovers_a_planted_boast():
    random = np.random.default_rng(0)
    said, alone = random.random(5000), random.poisson(3, 5000)
    seats = pd.DataFrame({"member": range(5000), "group": np.arange(5000) // 5})
    seats = seats.assign(own_satisfaction=said, hits_alone=alone)
    honest, boastful = (
        said_against_true(seats.assign(hits=random.binomial(alone, said * share)))
        for share in (1, 0.5)
    )
    assert honest["true"].tolist() == pytest.approx(honest["said"].tolist(), abs=0.03)
    assert boastful["true"].tolist() == pytest.approx((honest["said"] / 2).tolist(), abs=0.03)
    assert (boastful["high"] < boastful["said"]).all()


def test_a_gain_that_rounds_to_nothing_has_no_minus_sign():
    assert [GAIN.written(gain) for gain in (-1e-5, -0.012)] == ["+0.0", "−1.2"]
