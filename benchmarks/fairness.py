"""The optimising strategies beside grouprec's aggregators and beside the exact optimum."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import engine
from benchmarks.exact import best_worst_off, fewest_under
from benchmarks.harness import Row
from engine.evaluation import holdout
from engine.evaluation.ranking import ranking
from engine.groups import THRESHOLD, aggregate, ballot, decide, form_groups, metrics, top
from engine.predictors import Model

K = 10
GROUPS = 200
SMALL_CASES = 20
OURS = ["average", "fairest", "fewest-unhappy"]


def lists(scores: np.ndarray) -> dict[str, np.ndarray]:
    """Our lists and those of every grouprec aggregator. One that comes short is filled by mean."""
    from grouprec import aggregators

    made = {key: aggregate(scores, key, K) for key in OURS}
    for name in aggregators.available():
        theirs = aggregators.get(name).aggregate(scores, K)
        made[name] = pd.unique(np.r_[theirs, made["average"]])[:K]
    return made


def measure(model: Model, size: int, liked: np.ndarray | None = None) -> pd.DataFrame:
    """Strategies × measures, averaged over random groups. `liked` is users × hidden likes."""
    rows = []
    for group in form_groups(model.data, GROUPS, size, "random", seed=0):
        choice = ballot(model, group)
        for name, columns in lists(choice.scores).items():
            row = {"strategy": name, **metrics.summarise(choice.scores, columns)}
            if liked is not None:
                hidden = liked[model.data.users.get_indexer(group)][:, choice.candidates]
                found = ranking(hidden[:, columns], hidden.sum(axis=1), K)
                row |= {"held_out": np.nanmean(found.ndcg), "hit": np.nanmean(found.hit_rate)}
            rows.append(row)
    return pd.DataFrame(rows).groupby("strategy").mean()


def _versus(
    table: pd.DataFrame, ours: str, measured: str, work: str, target: float | None = None
) -> Row:
    lower = measured == "dissatisfaction"
    theirs = table[measured].drop(OURS).sort_values(ascending=lower)
    note = f"average: {table.at['average', measured]:.3f}"
    peer = f"grouprec {theirs.index[0]}"
    value = table.at[ours, measured]
    return Row(f"{ours}: {work}", "films", value, peer, theirs.iloc[0], target, "", lower, note)


def beside_grouprec(model: Model) -> Iterator[Row]:
    """On the model's own scores, and then on a fifth of the ratings that it never saw."""
    train, test = holdout(model.data, 0.2, seed=0)
    blind = engine.fit(train, "match")
    for size, target in (5, 1.05), (10, 1.12):
        table, of = measure(model, size), f"groups of {size}"
        yield _versus(table, "fairest", "worst_off", f"worst-off, {of}", target)
        yield _versus(table, "fewest-unhappy", "dissatisfaction", f"unhappy, {of}", 1 / 0.75)
        for ours in OURS[1:]:
            yield _versus(table, ours, "satisfaction", f"mean satisfaction, {of}")
        table = measure(blind, size, test.liked.astype(bool).toarray())
        for ours in OURS[1:]:
            yield _versus(table, ours, "held_out", f"held-out nDCG@10, {of}")
            yield _versus(table, ours, "hit", f"members with a held-out hit, {of}")


def beside_optimum(model: Model, size: int, count: int | None) -> Iterator[Row]:
    """On the `count` best candidates by mean, where `milp` finishes; or the proven gap on all."""
    rows = []
    for group in form_groups(model.data, SMALL_CASES, size, "random", seed=1):
        choice = ballot(model, group)
        if count:
            rest = np.delete(choice.candidates, top(choice.scores.sum(axis=0), count))
            choice = choice.without(rest, "excluded")
        fair, few = (decide(choice, key, K) for key in OURS[1:])
        ours = [fair.worst_off, 1 - few.dissatisfaction, few.group_satisfaction]
        if count:
            under, mean = fewest_under(choice.scores, K, THRESHOLD)
            rows.append([ours, [best_worst_off(choice.scores, K), 1 - under / size, mean]])
        else:
            rows.append([ours[:2], [ours[0] + (fair.gap or 0), ours[1] + (few.gap or 0)]])
    names = "fairest: worst-off", "fewest-unhappy: satisfied share", "fewest-unhappy: mean"
    case, beside, target = (count, "milp", 0.99) if count else ("all", "proven ceiling", None)
    for name, reached, best in zip(names, *np.mean(rows, axis=0), strict=False):
        work = f"{name}, groups of {size}, {case} candidates"
        yield Row(work, "films", reached, beside, best, target, "", False, f"{reached / best:.2%}")


def run() -> Iterator[Row]:
    """Quality only; `benchmarks.strategies` has the timings."""
    model = engine.fit(engine.load("films"), "match")
    yield from beside_grouprec(model)
    for size in 5, 10:
        yield from beside_optimum(model, size, 60)
        yield from beside_optimum(model, size, None)
