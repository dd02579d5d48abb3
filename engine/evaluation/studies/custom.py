"""Any predictors and strategies against each other."""

from math import inf
from typing import Any

import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError, expect
from engine.evaluation.grid import evaluate
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.methods import Named
from engine.evaluation.studies import charts
from engine.evaluation.studies.outcome import STUDIES, Outcome, basis_of
from engine.figures.charts import Chart
from engine.text.nouns import words
from engine.text.studies import groups as say
from engine.text.studies.terms import CHOICE_MEASURES, GROUP_MEASURES, VARIABLES, Measure


@STUDIES.register(
    "custom",
    label="Your own test",
    summary="Any predictors and strategies against each other, on the same groups.",
)
def custom(
    data: Dataset,
    *,
    predictors: Named = ("match", "popular"),
    strategies: Named = ("average", "least-misery"),
    groups: Any = None,
    size: Any = None,
    cohesion: Any = None,
    k: Any = 10,
    kept: Any = 1.0,
    test: Any = None,
    truth: str | None = None,
    common: Named = "match",
    measure: str = "share",
    threshold: float | None = None,
    seed: int = 0,
) -> Outcome:
    """Every combination, under all three judges. The finding is by nDCG on what was hidden."""
    runs = evaluate(
        data,
        predictors,
        strategies,
        groups=groups,
        size=size,
        cohesion=cohesion,
        k=k,
        kept=kept,
        test=test,
        truth=truth,
        common=common,
        measure=measure,
        threshold=threshold,
        seed=seed,
    )
    return report(data, runs)


def report(data: Dataset, runs: pd.DataFrame) -> Outcome:
    """Turn the runs of `evaluate` into a finding, charts, a LaTeX table and BibTeX.

    Parameters
    ----------
    data : Dataset
        What was evaluated.
    runs : pandas.DataFrame
        As `evaluate` gives by group, or some of its rows.

    Returns
    -------
    Outcome
        With a chart for each measure, your own metrics included. It has lines where the group
        size, list length, cohesion or kept share varies, and otherwise bars.

    Raises
    ------
    InputError
        If the runs are not those of `evaluate` by group.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> runs = engine.evaluate(data, "match", ["average", "borda"], size=2, k=[1, 3], groups=20)
    >>> report(data, runs).figure("recall")
    <Picture: Likes found (recall)>
    """
    expect(data, Dataset, "engine.load")
    expect(runs, pd.DataFrame, "engine.evaluate")
    if "labels" not in runs.attrs or "members" not in runs or runs.empty:
        raise InputError("report needs the rows of one call of evaluate, by group.")
    on_choices = runs.attrs["truth"] == "choices"
    records = "choices" if on_choices else words(data).records
    usual = CHOICE_MEASURES if on_choices else GROUP_MEASURES
    measures = {key: measure for key, measure in usual.items() if key in runs}
    measures |= {
        name: Measure(name, "", better=0, least=-inf, most=inf) for name in runs.attrs["metrics"]
    }
    # Real groups come in whatever sizes they have, which is no setting of the experiment.
    is_real = (runs["cohesion"] == "real").all()
    variables = [name for name in VARIABLES if not (is_real and name == "size")]
    summary = summarise(runs, ["predictor", "strategy", *variables], list(measures))
    swept = next((name for name in variables if runs[name].nunique() > 1), None)
    labels = runs.attrs["labels"]
    drawn: dict[str, Chart] = {}
    for key, rows in summary.groupby("measure", sort=False):
        about = measures[key], say.judged_by(measures[key], records)
        drawn[key] = (
            charts.method_lines(rows, labels, swept, *about)
            if swept
            else charts.method_bars(rows, labels, *about)
        )
    pairs = zip(runs["predictor"].tolist(), runs["strategy"].tolist(), strict=True)
    named = runs.assign(
        method=[say.pairing(labels["predictor"][p], labels["strategy"][s]) for p, s in pairs]
    )
    leaders = {
        key: _leader(named, key, m, records, swept) for key, m in measures.items() if m.better
    }
    return Outcome(
        data=data,
        finding=leaders["ndcg"],
        runs=runs,
        summary=summary,
        measures=measures,
        charts=drawn,
        basis=basis_of(data, runs),
        remarks=leaders,
    )


def _leader(runs: pd.DataFrame, key: str, measure: Measure, records: str, swept: str | None) -> str:
    """Which method does best on a measure over all the runs, and whether its lead is clear."""
    if measure.judge == "own" and runs["predictor"].nunique() > 1:
        return say.marks_its_own_work(records)
    means = runs.groupby("method", sort=False)[key].mean().dropna()
    means = means.sort_values(ascending=measure.better < 0, kind="stable")
    if means.empty:
        return say.NOTHING_SCORED
    first, second = means.index[0], means.index[min(1, len(means) - 1)]
    lead = difference(runs, key, "method", first, second) if len(means) > 1 else None
    sentence = say.leader(measure, records, first, means.iloc[0], second, lead)
    return f"{sentence} {say.averaged_over(swept)}" if swept else sentence
