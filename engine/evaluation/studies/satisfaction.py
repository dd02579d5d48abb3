"""Is the satisfaction that the pages show what members really get?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.calibration import said_against_true
from engine.evaluation.intervals import Estimate
from engine.evaluation.methods import Named
from engine.evaluation.studies import charts, pooling
from engine.evaluation.studies.outcome import STUDIES, Outcome, basis_of
from engine.figures.charts import ACCENT, Lines, Series
from engine.text.studies import brief
from engine.text.studies import groups as say

GROUPS = 300
"""Drawn for each split. Over five splits, a fifth's true share is then known to about ±0.03."""
AGREEMENT = 0.06
"""How far apart a fifth's said and true satisfaction may be and still agree. This is a choice."""


@STUDIES.register(
    "calibration",
    label="Is satisfaction true?",
    summary="The satisfaction that members are said to have, beside what hidden data shows.",
)
def calibration(
    data: Dataset,
    *,
    predictors: Named = "match",
    strategies: Named = "average",
    groups: Any = None,
    size: Any = None,
    cohesion: Any = None,
    k: Any = 10,
    measure: str = "share",
    threshold: float | None = None,
    test: Any = None,
    splits: int = pooling.SPLITS.default,
    seed: int = 0,
) -> Outcome:
    """One predictor and strategy. `splits` random splits are pooled, unless a `test` is given."""
    options = {"groups": groups, "size": size, "cohesion": cohesion, "k": k, "test": test}
    options |= {"predictors": predictors, "strategies": strategies}
    options |= {"measure": measure, "threshold": threshold}
    return conclude(data, pooling.every_split(run, data, splits, seed, **options))


def run(data: Dataset, **options: Any) -> pooling.Part:
    """One split."""
    return pooling.one_split(data, GROUPS, **options)


def conclude(data: Dataset, parts: Sequence[pooling.Part]) -> Outcome:
    """The chart and its finding, from the splits that have been run so far."""
    members = pooling.pooled(data, parts)
    predictors, strategies = (members.attrs["labels"][kind] for kind in ("predictor", "strategy"))
    if len(predictors) * len(strategies) > 1:
        raise InputError("This preset tests one predictor with one strategy.")
    fifths = said_against_true(members, len(say.FIFTHS))
    said = fifths["said"].tolist()
    true = [Estimate(*row[1:]) for row in fifths.itertuples(index=False)]
    rows, points = [], []
    for name, value, found in zip(say.FIFTHS, said, true, strict=True):
        rows += [(name, "said", value, np.nan, np.nan, found.runs), (name, "true", *found)]
        label = say.fifth(name, value)
        points.append(replace(charts.point(label, found, say.TRUE_SATISFACTION, ACCENT), x=value))
    chart = Lines(
        say.TRUE_SATISFACTION.label,
        say.true_satisfaction(data),
        [Series(say.TRUE_SATISFACTION.label, ACCENT, points)],
        say.SAID_SATISFACTION.label,
        [(x, say.SAID_SATISFACTION.written(x)) for x in np.linspace(0, 1, 6).tolist()],
        scale=100,
        unit="%",
        diagonal=say.DIAGONAL,
    )
    method = say.pairing(*predictors.values(), *strategies.values())
    return Outcome(
        data=data,
        finding=say.calibration(data, _verdict(said, true), said, fifths["true"].tolist()),
        runs=members,
        summary=pd.DataFrame(rows, columns=["fifth", "measure", *Estimate._fields]),
        measures={"said": say.SAID_SATISFACTION, "true": say.TRUE_SATISFACTION},
        charts={"satisfaction": chart},
        basis=f"{basis_of(data, members)} {brief.predictor_basis(method)}",
        remarks={"satisfaction": say.calibration_method(data)},
    )


def _verdict(said: Sequence[float], true: Sequence[Estimate]) -> str:
    """It fails where a fifth misses by too much and its interval rules out the said value.

    It holds only if the intervals are narrow enough for a near miss to be more than luck.
    """
    gaps = [
        Estimate(found.mean - value, found.low - value, found.high - value, found.runs)
        for value, found in zip(said, true, strict=True)
    ]
    if any(gap.sign and abs(gap.mean) > AGREEMENT for gap in gaps):
        return "fails"
    close = (abs(gap.mean) <= AGREEMENT and gap.high - gap.mean <= 2 * AGREEMENT for gap in gaps)
    return "holds" if all(close) else "unclear"
