"""The optimising strategies beside grouprec's aggregators and beside the exact optimum."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row
from engine import groups
from engine.evaluation import holdout
from engine.evaluation.intervals import estimate
from engine.evaluation.ranking import ranking
from engine.groups import THRESHOLD, Ballot, aggregate, decide, metrics, top
from engine.predictors import Model
from tests.support.exact_optima import best_worst_off, fewest_under

K = 10
GROUPS = 300
SMALL_CASES, SMALL_CANDIDATES = 20, 60
OURS = ["average", "fairest", "fewest-unhappy"]


def _row(work: str, ours: float, beside: str, theirs: float, **more: Any) -> Row:
    return Row(work, "films", ours, beside, theirs, unit="", **{"lower_is_better": False, **more})


def ballots(model: Model, count: int, size: int) -> Iterator[Ballot]:
    """Of random groups."""
    return (groups.ballot(model, group) for group in groups.form_groups(model.data, count, size))


def lists(scores: np.ndarray) -> dict[str, np.ndarray]:
    """Our lists and those of every grouprec aggregator. One that comes short is filled by mean."""
    from grouprec import aggregators

    made = {key: aggregate(scores, key, K) for key in OURS}
    for name in aggregators.available():
        theirs = aggregators.get(name).aggregate(scores, K)
        made[name] = pd.unique(np.r_[theirs, made["average"]])[:K]
    return made


def measure(model: Model, size: int, liked: np.ndarray | None = None) -> pd.DataFrame:
    """Groups × (measure, strategy): by the model's scores, or by users × items of hidden likes."""
    rows = []
    for choice in ballots(model, GROUPS, size):
        row: dict[tuple[str, str], float] = {}
        for name, columns in lists(choice.scores).items():
            if liked is None:
                measured = metrics.summarise(choice.scores, columns)
            else:
                hidden = liked[model.data.users.get_indexer(choice.members)][:, choice.candidates]
                found = ranking(hidden[:, columns], hidden.sum(axis=1), K)
                measured = {"ndcg": np.nanmean(found.ndcg), "hit": np.nanmean(found.hit_rate)}
            row |= {(key, name): value for key, value in measured.items()}
        rows.append(pd.Series(row, name=" ".join(choice.members)))
    return pd.DataFrame(rows)


def _versus(table: pd.DataFrame, ours: str, work: str, target: float | None = None) -> Row:
    """One of ours beside grouprec's best, with a 95% interval for the paired difference."""
    lower, means = work.startswith("unhappy"), table.mean()
    best = means.drop(OURS).sort_values(ascending=lower).index[0]
    gap = estimate((table[ours] - table[best]).to_numpy(), table.index.str.split().tolist())
    note = f"{gap.mean:+.3f} ± {gap.high - gap.mean:.3f}; average {means['average']:.3f}"
    more = {"target": target, "lower_is_better": lower, "note": note}
    return _row(f"{ours}: {work}", means[ours], f"grouprec {best}", means[best], **more)


def beside_grouprec(model: Model) -> Iterator[Row]:
    """On the model's own scores, and then on a fifth of the ratings that it never saw."""
    train, test = holdout(model.data, 0.2, seed=0)
    blind, liked = engine.fit(train), test.liked.astype(bool).toarray()
    for size, target in (5, 1.05), (10, 1.12):
        own, hidden, of = measure(model, size), measure(blind, size, liked), f"groups of {size}"
        for ours in OURS[1:]:
            lift, cut = (target, None) if ours == "fairest" else (None, 1 / 0.75)
            yield _versus(own["worst_off"], ours, f"worst-off, {of}", lift)
            yield _versus(own["dissatisfaction"], ours, f"unhappy, {of}", cut)
            yield _versus(own["satisfaction"], ours, f"mean satisfaction, {of}")
            yield _versus(hidden["ndcg"], ours, f"held-out nDCG@10, {of}")
            yield _versus(hidden["hit"], ours, f"members with a held-out hit, {of}")
        misery, usual = own["worst_off"][["LMS", "average"]].mean()
        yield _row(f"least misery: worst-off, {of}", misery, "average", usual)


def beside_optimum(model: Model, size: int) -> Iterator[Row]:
    """Beside `milp` on the best candidates by mean, and beside the proven ceiling on all."""
    rows = []
    for whole in ballots(model, SMALL_CASES, size):
        rest = np.delete(whole.candidates, top(whole.scores.sum(axis=0), SMALL_CANDIDATES))
        small = whole.without(rest, "excluded")
        fair, few, all_fair, all_few = (
            decide(b, key, K) for b in (small, whole) for key in OURS[1:]
        )
        under, mean = fewest_under(small.scores, K, THRESHOLD)
        points = groups.frontier(small, K)
        middle, happy = points[len(points) // 2], 1 - all_few.dissatisfaction
        best_mean = fewest_under(small.scores, K, middle.worst_off - 1e-7)[1]
        rows.append(
            {
                ("fairest: worst-off", "milp"): (fair.worst_off, best_worst_off(small.scores, K)),
                ("fewest-unhappy: happy", "milp"): (1 - few.dissatisfaction, 1 - under / size),
                ("fewest-unhappy: mean", "milp"): (few.group_satisfaction, mean),
                ("frontier's middle: mean", "milp"): (middle.group_satisfaction, best_mean),
                ("fairest: worst-off", "ceiling"): (
                    all_fair.worst_off,
                    all_fair.worst_off + (all_fair.gap or 0),
                ),
                ("fewest-unhappy: happy", "ceiling"): (happy, happy + (all_few.gap or 0)),
            }
        )
    for name, beside in rows[0]:
        ours, best = np.mean([row[name, beside] for row in rows], axis=0)
        target, note = 0.99 if beside == "milp" else None, f"{ours / best:.2%}"
        yield _row(f"{name}, groups of {size}", ours, beside, best, target=target, note=note)


def over_rounds(model: Model) -> Iterator[Row]:
    """The worst-off member of five after ten rounds of one item, with memory and without."""
    keys = "average", "sdaa", "siaa", "ltp"
    ends = np.array(
        [
            [groups.play_rounds(choice, key).cumulative[-1] for key in keys]
            for choice in ballots(model, GROUPS // 3, 5)
        ]
    )
    worst, means = ends.min(axis=2).mean(axis=0), ends.mean(axis=(0, 2))
    for key, ours, mean in zip(keys[1:], worst[1:], means[1:], strict=True):
        work, note = f"{key}: worst-off after ten rounds", f"mean {mean:.3f} against {means[0]:.3f}"
        yield _row(work, ours, "average", worst[0], note=note)


def run() -> Iterator[Row]:
    """Quality only; `benchmarks.strategies` has the timings."""
    model = engine.fit(engine.load("films"))
    yield from beside_grouprec(model)
    for size in 5, 10:
        yield from beside_optimum(model, size)
    yield from over_rounds(model)
