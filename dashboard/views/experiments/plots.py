"""Means with their 95% intervals, as lines or bars, each under the name of its judge."""

from collections.abc import Hashable, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard.components import charts
from dashboard.markup import chart_safe
from dashboard.session.state import settings
from engine.evaluation.measures import OWN_MEAN, VARIABLES, Measure, key_of, label

_MARKS = {
    **{"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "triangle-down": "▼"},
    **{"star": "★", "circle-open": "○", "square-open": "□", "diamond-open": "◇"},
    **{"triangle-up-open": "△", "triangle-down-open": "▽", "star-open": "☆"},
}
_DASHES = "solid", "dot", "dash"
_HEADING = 52


class Look(NamedTuple):
    """How one method is drawn."""

    name: str
    colour: str
    symbol: str
    dash: str


def looks(rows: pd.DataFrame) -> list[Look]:
    """One for each row. Colour goes by predictor, or by strategy if there is only one predictor."""
    predictors = rows["predictor"].tolist()
    strategies = rows["strategy"].tolist() if "strategy" in rows else [""] * len(rows)
    methods, rules = (
        [*dict.fromkeys(zip(predictors, strategies, strict=True))],
        [*dict.fromkeys(strategies)],
    )
    by_strategy = len(set(predictors)) == 1 and len(rules) > 1
    made = {}
    for place, (predictor, strategy) in enumerate(methods):
        names = [] if by_strategy else [label("predictor", predictor)]
        names += [label("strategy", strategy)] if len(rules) > 1 else []
        if by_strategy:
            colour, dash = charts.strategy_colour(key_of(strategy)), "solid"
        else:
            plain = predictor == OWN_MEAN
            colour = charts.MUTED if plain else charts.predictor_colour(key_of(predictor))
            dash = _DASHES[(rules.index(strategy) + plain) % len(_DASHES)]
        made[predictor, strategy] = Look(
            " · ".join(names), colour, [*_MARKS][place % len(_MARKS)], dash
        )
    return [made[method] for method in zip(predictors, strategies, strict=True)]


def legend(rows: pd.DataFrame) -> None:
    """One legend for several charts, as text that wraps."""
    entries = "".join(
        f'<li><i aria-hidden="true" class="line-{look.dash}" style="color:{look.colour}">'
        f"{_MARKS[look.symbol]}</i>{escape(look.name)}</li>"
        for look in dict.fromkeys(looks(rows))
    )
    st.html(f'<ul class="legend">{entries}</ul>')


def lines(rows: pd.DataFrame, x: str, measure: Measure, judge: str, height: int = 340) -> go.Figure:
    """A line for each method along the column `x`. A point's `customdata` is its row's label."""
    values = list(dict.fromkeys(rows[x].tolist()))
    ticks = [label(x, value) for value in values]
    places = rows[x].map(values.index).to_numpy(float)
    each = looks(rows)
    methods = list(dict.fromkeys(each))
    traces = []
    for number, look in enumerate(methods):
        own = np.array([other == look for other in each])
        aside = (number - (len(methods) - 1) / 2) * min(0.07, 0.4 / len(methods))
        names = [f"{look.name}<br>{VARIABLES[x]}: {ticks[int(at)]}" for at in places[own]]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers" if x == "cohesion" else "lines+markers",
                "x": (places[own] + aside).tolist(),
                "line": {"color": look.colour, "dash": look.dash, "width": 2},
                "marker": {"color": look.colour, "symbol": look.symbol, "size": 10},
                "cliponaxis": False,
                **_estimates(rows[own], "y", names, measure, look.colour),
            }
        )
    wrapped = [tick.replace(" ", "<br>", 1) for tick in ticks]
    along = {"tickvals": list(range(len(values))), "ticktext": wrapped, "tickangle": 0}
    nothing: dict[str, Any] = {"range": [0, 0.1]} if not rows["mean"].fillna(0).any() else {}
    return _figure(
        traces,
        measure,
        judge,
        height,
        xaxis=charts.axis(VARIABLES[x], range=[-0.4, len(values) - 0.6], zeroline=False, **along),
        yaxis=charts.axis(tickformat=_ticks(measure), rangemode="nonnegative", **nothing),
    )


def bars(
    rows: pd.DataFrame,
    names: Sequence[str],
    colours: Sequence[str],
    measure: Measure,
    judge: str,
    marks: Sequence[float] = (),
) -> go.Figure:
    """A bar for each row, with its name above it so that no width is too narrow.

    `marks` are the values that a paper printed. A bar's `customdata` is its row's label.
    """
    places = list(range(len(rows)))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": [place],
            "width": 0.36,
            "marker": {"color": colour, "opacity": 0.55},
            **_estimates(rows.iloc[[place]], "x", [name], measure, colour),
        }
        for place, name, colour in zip(places, names, colours, strict=True)
    ]
    if len(marks):
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "x": _listed(marks),
                "y": places,
                "text": "paper",
                "textposition": "middle left",
                "marker": {"symbol": "diamond-open", "size": 12, "color": charts.MUTED},
                "hovertemplate": "The paper printed %{x}<extra></extra>",
            }
        )
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    headings = [
        {
            "text": f"{chart_safe(name)}: <b>{measure.written(mean)}</b>",
            "y": place - 0.16,
            "font": {"size": 13},
            **above,
        }
        for place, name, mean in zip(places, names, rows["mean"], strict=True)
    ]
    return _figure(
        traces,
        measure,
        judge,
        _HEADING + 36 + 46 * len(rows),
        xaxis=charts.axis(tickformat=_ticks(measure), rangemode="tozero"),
        yaxis=charts.axis(visible=False, range=[len(rows) - 0.6, -0.7]),
        annotations=headings,
        barmode="overlay",
    )


def clicked(chart: go.Figure, key: str, alt: str) -> Hashable | None:
    """Draw a chart, and return the label of the row whose point was just clicked."""
    event = charts.show(chart, key, alt, on_select="rerun", selection_mode="points")
    for point in event.selection.points:
        return chart.data[point["curve_number"]]["customdata"][point["point_index"]]
    return None


def _estimates(
    rows: pd.DataFrame, axis: str, names: Sequence[str], measure: Measure, colour: str
) -> charts.Trace:
    mean, low, high = rows[["mean", "low", "high"]].to_numpy(float).T
    low, high = np.clip([low, high], *measure.bounds)
    spans = [
        f"95% interval {measure.written(a)} to {measure.written(b)}"
        if a == a
        else "too few to tell"
        for a, b in zip(low, high, strict=True)
    ]
    whiskers = {"array": _listed(high - mean), "arrayminus": _listed(mean - low), "color": colour}
    return {
        axis: _listed(mean),
        f"error_{axis}": {
            "type": "data",
            "symmetric": False,
            "thickness": 2,
            "width": 3,
            **whiskers,
        },
        "customdata": rows.index.tolist(),
        "hoverinfo": "text",
        "hovertext": [
            f"{name}<br><b>{measure.written(value)}</b>, {span}"
            for name, value, span in zip(names, mean, spans, strict=True)
        ],
    }


def _figure(
    traces: list[charts.Trace], measure: Measure, judge: str, height: int, **layout: Any
) -> go.Figure:
    better = "Higher" if measure.better > 0 else "Lower"
    judged = f"Judge: {judge.lower()}. {better} is better."
    small = f'<span style="font-size:0.87em;font-weight:400">{judged}</span>'
    title = {"text": f"<b>{measure.label}</b><br>{small}", "font": {"size": 15}}
    corner = {
        "x": 0,
        "xref": "container",
        "xanchor": "left",
        "y": 1,
        "yref": "container",
        "yanchor": "top",
        "pad": {"t": 18},
    }
    room = 1.25 if settings().present else 1  # for the larger text
    margin = {"l": 2, "r": 12, "t": round(_HEADING * room), "b": 8}
    return charts.figure(
        traces,
        round(height * room),
        title=title | corner,
        margin=margin,
        showlegend=False,
        hovermode="closest",
        **layout,
    )


def _ticks(measure: Measure) -> str:
    return ".1~%" if measure.style.endswith("%") else ""


def _listed(values: Any) -> list[float | None]:
    return [None if np.isnan(value) else float(value) for value in values]
