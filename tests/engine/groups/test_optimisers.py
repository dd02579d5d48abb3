"""`fairest`, `fewest-unhappy`, their bounds and the frontier, against exact answers."""

from itertools import combinations

import numpy as np
import pytest

from engine import aggregate
from engine.groups import ballot, bounds, decide, form_groups, frontier, guarantee, metrics, top
from tests.support.exact_optima import best_worst_off, fewest_under


def outcome(scores, columns, threshold=0.6):
    satisfied = metrics.satisfaction(scores, np.asarray(columns))
    return satisfied.min(), metrics.unhappy(satisfied, threshold).sum(), satisfied.mean()


def every_outcome(scores, k):
    """Lists × members of satisfaction, for every list there is."""
    lists = list(combinations(range(scores.shape[1]), k))
    return metrics.relative(scores)[:, lists].mean(axis=2).T


@pytest.fixture(scope="module")
def small(films, films_match):
    """Real groups of 3 to 8, with their 30 best candidates."""
    choices = []
    for size in 3, 5, 8:
        for group in form_groups(films, 3, size, seed=size):
            choice = ballot(films_match, group)
            rest = np.delete(choice.candidates, top(choice.scores.sum(axis=0), 30))
            choices.append(choice.without(rest, "excluded"))
    return choices


def test_the_oracle_agrees_with_trying_every_list():
    scores = np.random.default_rng(0).random((4, 10))
    satisfied = every_outcome(scores, 3)
    counts = (satisfied < 0.75).sum(axis=1)
    assert best_worst_off(scores, 3) == pytest.approx(satisfied.min(axis=1).max())
    best = counts.min(), satisfied[counts == counts.min()].mean(axis=1).max()
    assert fewest_under(scores, 3, 0.75) == pytest.approx(best)


def test_both_are_within_one_percent_of_the_optimum_on_average(small):
    rng = np.random.default_rng(0)
    reached, best = [], []
    for scores in [c.scores for c in small] + [rng.random((size, 25)) ** 2 for size in (3, 4, 6)]:
        _, count, mean = outcome(scores, aggregate(scores, "fewest-unhappy", 5))
        fewest, best_mean = fewest_under(scores, 5, 0.6)
        worst = outcome(scores, aggregate(scores, "fairest", 5))[0]
        reached.append([worst, len(scores) - count, mean])
        best.append([best_worst_off(scores, 5), len(scores) - fewest, best_mean])
    assert (np.sum(reached, axis=0) >= 0.99 * np.sum(best, axis=0)).all()


@pytest.mark.parametrize("seed", range(25))
def test_never_worse_than_average_and_the_gap_is_a_true_bound(seed):
    rng = np.random.default_rng(seed)
    size, k, threshold = rng.integers(1, 9), int(rng.integers(1, 5)), rng.uniform(0.3, 0.9)
    scores = (rng.random((size, 13)) * rng.uniform(0.5, 5, (size, 1))).round(seed % 3)
    usual = outcome(scores, aggregate(scores, "average", k), threshold)
    satisfied = every_outcome(scores, k)

    fair = aggregate(scores, "fairest", k)
    worst = outcome(scores, fair)[0]
    assert worst >= usual[0] - 1e-8
    assert worst + bounds.gap("fairest", scores, fair, threshold) >= satisfied.min(1).max() - 1e-9

    few = aggregate(scores, "fewest-unhappy", k, threshold=threshold)
    _, count, mean = outcome(scores, few, threshold)
    assert (-count, mean + 1e-9) >= (-usual[1], usual[2])
    floor = count - size * bounds.gap("fewest-unhappy", scores, few, threshold)
    assert -1e-9 <= floor <= metrics.unhappy(satisfied, threshold).sum(axis=1).min() + 1e-9


@pytest.mark.parametrize("k", [1, 2])
def test_the_gap_shows_up_a_poor_list(k):
    scores, poor = np.repeat([[1, 0.9, 0, 0.7], [0, 0.1, 1, 0.7]], k, axis=1), np.arange(k)
    assert bounds.gap("fairest", scores, poor, 0.6) == pytest.approx(0.7)
    assert bounds.gap("fewest-unhappy", scores, poor, 0.6) == 0.5
    assert bounds.gap("average", scores, poor, 0.6) is None


def test_on_all_of_films_they_beat_the_usual_rules_and_prove_how_close_they_are(films, films_match):
    choices = [ballot(films_match, group) for group in form_groups(films, 12, 5)]
    fair, few, *usual = (
        [decide(choice, key) for choice in choices]
        for key in ("fairest", "fewest-unhappy", "average", "greedy-lm", "most-pleasure")
    )
    worst = np.mean([result.worst_off for result in fair])
    for results in usual:
        assert worst > 1.05 * np.mean([result.worst_off for result in results])
        assert sum(r.unhappy.sum() for r in few) < 0.75 * sum(r.unhappy.sum() for r in results)
    assert np.mean([result.gap for result in fair]) < 0.02
    assert f"member {fair[0].worst_off:.1%}, and no list can give more" in guarantee(fair[0])
    assert f"leaves {few[0].unhappy.sum()} member" in guarantee(few[0])
    assert guarantee(usual[0][0]) is None


def test_the_frontier_is_near_the_true_one_and_nothing_known_lies_beyond_it(small):
    for choice in small[::2]:
        known = [decide(choice, key, 3) for key in ("average", "take-turns", "fairest")]
        points = frontier(choice, 3, known=known)
        found = np.array([(point.group_satisfaction, point.worst_off) for point in points])
        assert (np.diff(found, axis=0) * [-1, 1] > 0).all()
        for result in known:
            assert (found + 1e-9 >= (result.group_satisfaction, result.worst_off)).all(1).any()
        satisfied = every_outcome(choice.scores, 3)
        for mean, worst in found:
            assert mean >= 0.99 * satisfied[satisfied.min(axis=1) >= worst - 1e-9].mean(1).max()
