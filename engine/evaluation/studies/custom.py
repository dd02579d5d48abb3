"""Any predictors and strategies against each other."""

from collections.abc import Sequence

import pandas as pd

from engine.data.dataset import Dataset
from engine.evaluation.choices import Named
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.measures import GROUP_MEASURES, JUDGES, VARIABLES, label
from engine.evaluation.studies.outcome import STUDIES, Outcome
from engine.groups import THRESHOLD
from engine.text.nouns import words


@STUDIES.register(
    "custom", label="Your own", summary="Any predictors and strategies, on the same groups."
)
def custom(
    data: Dataset,
    *,
    predictors: Sequence[Named] = ("match", "popular"),
    strategies: Sequence[Named] = ("average", "least-misery"),
    size: Sequence[int] = (5,),
    k: Sequence[int] = (10,),
    cohesion: Sequence[str | float] = ("random",),
    kept: Sequence[float] = (1.0,),
    groups: int = 100,
    common: str = "match",
    threshold: float = THRESHOLD,
    seed: int = 0,
) -> Outcome:
    """Every combination, under all three judges. The finding is by held-out nDCG."""
    runs = evaluate(
        data,
        predictors,
        strategies,
        size=size,
        k=k,
        cohesion=cohesion,
        kept=kept,
        groups=groups,
        common=common,
        threshold=threshold,
        seed=seed,
    )
    summary = summarise(runs, ["predictor", "strategy", *VARIABLES], list(GROUP_MEASURES))
    names = {
        (p, s): f"{label('predictor', p)} with {label('strategy', s)}"
        for p, s in runs[["predictor", "strategy"]].drop_duplicates().to_numpy()
    }
    named = runs.assign(
        method=[names[pair] for pair in zip(runs["predictor"], runs["strategy"], strict=True)]
    )
    leaders = {key: _leader(named, key, words(data).records) for key in GROUP_MEASURES}
    return Outcome(leaders["ndcg"], summary, runs, remarks=leaders)


def _leader(runs: pd.DataFrame, key: str, records: str) -> str:
    """Which method does best on a measure over all the runs, and whether its lead is clear."""
    measure = GROUP_MEASURES[key]
    judged = f"Judged by {JUDGES[measure.judge].named(records).lower()}"
    if measure.judge == "own" and runs["predictor"].nunique() > 1:
        return (
            "Here each predictor marks its own work, so this cannot say which is best: "
            f"compare strategies within one predictor, or judge by hidden {records}."
        )
    means = runs.groupby("method", sort=False)[key].mean().dropna()
    means = means.sort_values(ascending=measure.better < 0, kind="stable")
    if means.empty:
        return "Nothing is scored: no member has a hidden like that their group could be offered."
    first, score = means.index[0], measure.written(means.iloc[0])
    if len(means) == 1:
        return f"{judged}, {first} scores {score} on “{measure.label}”."
    second = means.index[1]
    gap = difference(runs, key, "method", first, second)
    lead = "clearly ahead of" if gap.sign else "too close to separate from"
    behind = f"level with {second}" if gap.tied else f"{lead} {second} ({measure.gap(gap)})"
    return f"{judged}, {first} does best on “{measure.label}”: {score}, {behind}."
