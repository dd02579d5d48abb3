"""`fairest`, `fewest-unhappy`, their bounds and the frontier, against exact answers."""

from itertools import combinations

import numpy as np
import pytest

from engine import aggregate
from engine.groups import MEASURES, ballot, decide, form_groups, frontier, guarantee, metrics
from engine.groups.strategies.bounds import prove_unhappy, prove_worst_off
from tests.support.exact_optima import best_worst_off, fewest_under

both_measures = pytest.mark.parametrize("measure", MEASURES)


def outcome(scores, columns, measure, threshold):
    satisfied = metrics.satisfaction(scores, np.asarray(columns), measure)
    return satisfied.min(), metrics.unhappy(satisfied, threshold).sum(), satisfied.mean()


def every_outcome(scores, k, measure):
    """Lists × members of satisfaction, for every list there is."""
    totals = scores[:, list(combinations(range(scores.shape[1]), k))].sum(axis=2)
    possible = totals.max(axis=1) if measure == "share" else k * scores.max(axis=1)
    return metrics.share(totals.T, possible)


@pytest.fixture(scope="module")
def small(films, films_match):
    """Real groups of 3 to 8, with their 30 best candidates."""
    ballots = []
    for size in 3, 5, 8:
        for group in form_groups(films, 2, size, seed=size):
            best = decide(ballot(films_match, group), k=30).items
            ballots.append(ballot(films_match, group, among=best))
    return ballots


@both_measures
def test_the_oracle_agrees_with_trying_every_list(measure):
    scores = np.random.default_rng(0).random((4, 10))
    satisfied = every_outcome(scores, 3, measure)
    counts = (satisfied < 0.75).sum(axis=1)
    assert best_worst_off(scores, 3, measure) == pytest.approx(satisfied.min(axis=1).max())
    best = counts.min(), satisfied[counts == counts.min()].mean(axis=1).max()
    assert fewest_under(scores, 3, 0.75, measure) == pytest.approx(best)


@both_measures
def test_both_are_within_one_percent_of_the_optimum_on_average(small, measure):
    rng, threshold = np.random.default_rng(0), MEASURES[measure].threshold
    reached, best = [], []
    for scores in [own.scores for own in small] + [rng.random((n, 25)) ** 2 for n in (3, 4, 6)]:
        fair, few = (
            outcome(scores, aggregate(scores, key, 5, measure=measure), measure, threshold)
            for key in ("fairest", "fewest-unhappy")
        )
        fewest, best_mean = fewest_under(scores, 5, threshold, measure)
        reached.append([fair[0], len(scores) - few[1], few[2]])
        best.append([best_worst_off(scores, 5, measure), len(scores) - fewest, best_mean])
    assert (np.sum(reached, axis=0) >= 0.99 * np.sum(best, axis=0)).all()


@both_measures
@pytest.mark.parametrize("seed", range(20))
def test_never_worse_than_average_and_the_gap_is_a_true_bound(seed, measure):
    rng = np.random.default_rng(seed)
    size, k, threshold = rng.integers(1, 9), int(rng.integers(1, 5)), rng.uniform(0.3, 0.9)
    scores = (rng.random((size, 13)) * rng.uniform(0.5, 5, (size, 1))).round(seed % 3)
    usual = outcome(scores, aggregate(scores, "average", k), measure, threshold)
    satisfied = every_outcome(scores, k, measure)

    fair = aggregate(scores, "fairest", k, measure=measure)
    worst = outcome(scores, fair, measure, threshold)[0]
    gap = prove_worst_off(scores, fair, MEASURES[measure], threshold).gap
    assert worst >= usual[0] - 1e-8
    assert worst + gap >= satisfied.min(axis=1).max() - 1e-9

    few = aggregate(scores, "fewest-unhappy", k, measure=measure, threshold=threshold)
    _, count, mean = outcome(scores, few, measure, threshold)
    assert (-count, mean + 1e-9) >= (-usual[1], usual[2])
    floor = count - size * prove_unhappy(scores, few, MEASURES[measure], threshold).gap
    assert -1e-9 <= floor <= metrics.unhappy(satisfied, threshold).sum(axis=1).min() + 1e-9


@pytest.mark.parametrize("k", [1, 2])
def test_the_gap_shows_up_a_poor_list(k):
    scores, poor = np.repeat([[1, 0.9, 0, 0.7], [0, 0.1, 1, 0.7]], k, axis=1), np.arange(k)
    assert prove_worst_off(scores, poor, metrics.SHARE, 0.6).gap == pytest.approx(0.7)
    assert prove_unhappy(scores, poor, metrics.SHARE, 0.6).gap == 0.5


def test_on_all_of_films_no_usual_rule_beats_them_and_they_say_how_close_they_are(
    films, films_match
):
    for group in form_groups(films, 4, 5):
        usual = decide(ballot(films_match, group))
        fair, few = usual.under("fairest"), usual.under("fewest-unhappy")
        for key in "average", "everyone", "greedy-lm", "take-turns":
            assert fair.worst_off >= usual.under(key).worst_off - 0.01
            assert few.dissatisfaction <= usual.under(key).dissatisfaction
    assert f"member {fair.worst_off:.1%}, and no list can give more" in guarantee(fair)
    assert (guarantee(usual), usual.gap) == (None, None)


@both_measures
def test_the_frontier_is_near_the_true_one_and_nothing_known_lies_beyond_it(small, measure):
    for scored in small[::2]:
        known = [decide(scored, key, 3, measure=measure) for key in ("average", "take-turns")]
        points = frontier(scored, 3, measure=measure, known=known)
        found = np.array([(point.group_satisfaction, point.worst_off) for point in points])
        assert (np.diff(found, axis=0) * [-1, 1] > 0).all()
        for result in known:
            assert (found + 1e-9 >= (result.group_satisfaction, result.worst_off)).all(1).any()
        satisfied = every_outcome(scored.scores, 3, measure)
        for mean, worst in found:
            assert mean >= 0.99 * satisfied[satisfied.min(axis=1) >= worst - 1e-9].mean(1).max()


def test_every_point_of_the_frontier_can_be_made_again_from_its_options(films, films_match):
    scored = ballot(films_match, form_groups(films, 1, 5)[0])
    points = frontier(scored, 10, earlier=[decide(scored, k=1).items])
    assert len(points) > 2
    for point in points:
        again = decide(scored, point.strategy, 10, earlier=point.earlier, **point.rule.parameters)
        assert again.items == point.items
