"""From means and intervals to descriptions of charts."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from engine.figures.charts import MUTED, PALETTE, Bars, Lines, Point, Series
from engine.groups import STRATEGIES
from engine.predictors import PREDICTORS
from engine.text.studies.terms import VARIABLES, Measure, value_label

Labels = Mapping[str, Mapping[str, str]]
"""By column, what to call each method: `attrs["labels"]` of a table of runs."""


def point(
    label: str, found: Any, measure: Measure, colour: str = MUTED, row: Hashable | None = None
) -> Point:
    """From anything with a `mean`, `low` and `high`. An interval stops at the measure's bounds."""
    low, high = np.clip([found.low, found.high], measure.least, measure.most).tolist()
    text = measure.written(found.mean)
    hint = f"{label}: {text}, {measure.interval(low, high)}"
    return Point(label, float(found.mean), low, high, text, hint, colour, row)


def bars(measure: Measure, subtitle: str, points: Sequence[Point], title: str = "") -> Bars:
    """Bars on the measure's own axis, under its name unless there is a `title`."""
    return Bars(title or measure.label, subtitle, points, *_axis(measure))


def method_bars(rows: pd.DataFrame, labels: Labels, measure: Measure, subtitle: str) -> Bars:
    """A bar for each row of a summary, in its method's colour."""
    looks = _looks(rows, labels)
    points = [
        point(look.name, row, measure, look.colour, row.Index)
        for look, row in zip(looks, rows.itertuples(), strict=True)
    ]
    return bars(measure, subtitle, points)


def method_lines(
    rows: pd.DataFrame, labels: Labels, variable: str, measure: Measure, subtitle: str
) -> Lines:
    """A line for each method in a summary's rows, along one of the `VARIABLES`."""
    values = list(dict.fromkeys(rows[variable].tolist()))
    lines: dict[Series, list[Point]] = {}
    for look, row in zip(_looks(rows, labels, variable), rows.itertuples(), strict=True):
        value = getattr(row, variable)
        label = f"{look.name}, {VARIABLES[variable].lower()} {value_label(variable, value).lower()}"
        found = point(label, row, measure, look.colour, row.Index)
        lines.setdefault(look, []).append(replace(found, x=values.index(value)))
    return Lines(
        measure.label,
        subtitle,
        [replace(look, points=points) for look, points in lines.items()],
        VARIABLES[variable],
        [(place, value_label(variable, value)) for place, value in enumerate(values)],
        *_axis(measure),
        joined=variable != "cohesion",
    )


def _axis(measure: Measure) -> tuple[float, str]:
    return (100, measure.unit) if measure.is_share else (1, "")


def _looks(rows: pd.DataFrame, labels: Labels, along: str = "") -> list[Series]:
    """An empty series for each row, named by all that tells it from the others.

    Colour goes by predictor, or by strategy if there is only one predictor.
    """
    columns = [name for name in ("predictor", "strategy", *VARIABLES) if name in rows]
    varied = [name for name in columns if name != along and rows[name].nunique() > 1]
    varied = varied or ["predictor"]
    settings = list(rows[varied].itertuples(index=False, name=None))
    first, registry = varied[0], PREDICTORS if varied[0] == "predictor" else STRATEGIES
    keys = [str(setting[0]).partition("(")[0] for setting in settings]
    # A registered method has the colour that it has on every other page.
    order = list(dict.fromkeys([*registry, *keys] if first in labels else keys))
    rests = list(dict.fromkeys(setting[1:] for setting in settings))
    distinct = list(dict.fromkeys(settings))

    def name(column: str, value: Any) -> str:
        if column in VARIABLES:
            return f"{VARIABLES[column].lower()} {value_label(column, value).lower()}"
        return labels.get(column, {}).get(value, str(value))

    return [
        Series(
            " · ".join(map(name, varied, setting)),
            PALETTE[order.index(key) % len(PALETTE)],
            (),
            marker=distinct.index(setting),
            dash=rests.index(setting[1:]),
        )
        for key, setting in zip(keys, settings, strict=True)
    ]
