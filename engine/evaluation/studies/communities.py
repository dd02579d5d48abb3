"""The temporal paper's Table 4: do communities, and time, make item-based CF more accurate?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.evaluation.grid import described
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.methods import named_predictors
from engine.evaluation.studies import charts
from engine.evaluation.studies.outcome import PAPERS, STUDIES, Outcome
from engine.evaluation.studies.verdicts import judged_claim
from engine.evaluation.validation import COLD, validate
from engine.figures.charts import Chart
from engine.predictors import Model, fit
from engine.predictors.community import fit_table_4
from engine.text.nouns import words
from engine.text.studies import notes
from engine.text.studies import papers as say
from engine.text.studies.groups import judged_by
from engine.text.studies.terms import RATING_MEASURES

PLAIN, STATIC, TEMPORAL, OURS = "item-cf", "static-community", "temporal-community", "stars"
MEASURES = {key: measure for key, measure in RATING_MEASURES.items() if key != "ndcg"}
PRINTED = pd.DataFrame(
    [(PLAIN, 1.271, 0.824, 0.716), (STATIC, 1.254, 0.857, 0.742), (TEMPORAL, 1.243, 0.912, 0.849)],
    columns=["predictor", "rmse", "precision", "recall"],
)
"""What the paper reports for MovieLens 100K."""
_CLAIMS = (
    ("static", "all", "rmse", STATIC, PLAIN),
    ("temporal", "all", "rmse", TEMPORAL, STATIC),
    ("precise", "all", "precision", TEMPORAL, PLAIN),
    ("recall", "all", "recall", TEMPORAL, PLAIN),
    ("cold", "cold", "rmse", TEMPORAL, PLAIN),
)


@STUDIES.register(
    "table-4",
    label="Communities and time",
    summary="Whether communities of items, and their changes over time, improve predicted ratings.",
    source=f"{say.TEMPORAL_PAPER}, Table 4",
    family=PAPERS,
)
def communities(
    data: Dataset, *, protocol: str = "10-fold", literal: bool = False, seed: int = 0
) -> Outcome:
    """The paper's three predictors beside `stars`, under a `protocol` of `evaluate_ratings`.

    `literal` runs Eq. 1 as it is printed: a plain weighted mean over the item's whole community.
    A chart is named by its measure, with "cold-" in front for the items with few ratings.
    """
    runs = validate(data, [partial(_fit, as_printed=literal)], protocol, seed=seed)
    runs.attrs |= described(predictor=named_predictors(data, [PLAIN, STATIC, TEMPORAL, OURS]))
    claims = [
        judged_claim(
            "Table 4",
            say.CLAIMS[claim].format(cold=COLD),
            runs[runs["items"] == items],
            ("predictor", first, second),
            key,
            MEASURES[key],
        )
        for claim, items, key, first, second in _CLAIMS
    ]
    every = runs[runs["items"] == "all"]
    errors = every.groupby("predictor")["rmse"].mean()
    gap = difference(every, "rmse", "predictor", TEMPORAL, PLAIN)
    summary = summarise(runs, ["items", "predictor"], list(MEASURES))
    hidden = notes.split_basis(runs.attrs["hidden"], runs["split"].nunique())
    return Outcome(
        data=data,
        finding=say.communities(gap, errors.to_dict()) + say.estimated(data),
        runs=runs,
        summary=summary,
        measures=MEASURES,
        charts=dict(_charts(data, summary, runs.attrs["labels"])),
        basis=f"{notes.data_basis(data)} {hidden} {say.equation(literal)}",
        claims=claims,
        tables={"printed": PRINTED},
        remarks={"printed": say.PRINTED_VALUES},
    )


def _fit(train: Dataset, as_printed: bool) -> dict[str, Model]:
    return fit_table_4(train, as_printed=as_printed) | {OURS: fit(train, OURS)}


def _charts(
    data: Dataset, summary: pd.DataFrame, labels: charts.Labels
) -> Iterator[tuple[str, Chart]]:
    names = {key: f"{label} ({say.ROLES[key]})" for key, label in labels["predictor"].items()}
    printed = PRINTED.set_index("predictor")
    for (items, key), rows in summary.groupby(["items", "measure"], sort=False):
        subtitle = judged_by(MEASURES[key], words(data).records)
        chart = charts.method_bars(rows, {"predictor": names}, MEASURES[key], subtitle)
        if items == "cold":
            yield f"cold-{key}", replace(chart, subtitle=f"{say.cold_items(data, COLD)} {subtitle}")
        elif key in printed:
            values = [printed[key].get(predictor, np.nan) for predictor in rows["predictor"]]
            points = [replace(p, printed=v) for p, v in zip(chart.points, values, strict=True)]
            yield key, replace(chart, subtitle=f"{subtitle} {say.DIAMONDS}", points=points)
        else:
            yield key, chart
