"""The palette, and the one way that charts are built and shown."""

from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard.session.state import settings
from engine.figures.charts import ACCENT as ACCENT
from engine.figures.charts import MUTED, PALETTE
from engine.figures.charts import WARNING as WARNING
from engine.groups import STRATEGIES
from engine.predictors import PREDICTORS

# Translucent, so that one scale suits both themes and the theme's text stays legible on it.
DIVERGING = [
    [0, "rgba(213,94,0,0.8)"],
    [0.5, "rgba(138,148,160,0.08)"],
    [1, "rgba(43,131,198,0.8)"],
]

SYMBOLS = "circle", "square", "diamond", "triangle-up", "x"
_FONT, _SMALL = {"size": 14}, {"size": 13}
_PRESENTED = 1.3
"""Presentation mode enlarges a page's text by about this on a laptop or a projector."""

Trace = dict[str, Any]


def colour(position: int, opacity: float = 1) -> str:
    """The colour of the member, or community, at this position."""
    solid = PALETTE[position % len(PALETTE)]
    return solid if opacity == 1 else f"rgba{(*bytes.fromhex(solid[1:]), opacity)}"


def symbol(position: int) -> str:
    """The marker of the line at this position, so that colour is not all that tells it apart."""
    return SYMBOLS[position % len(SYMBOLS)]


def strategy_colour(key: str) -> str:
    """A strategy's colour on every page."""
    return colour(list(STRATEGIES).index(key))


def predictor_colour(key: str) -> str:
    """A predictor's colour on every page."""
    return colour(list(PREDICTORS).index(key))


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """An axis that makes room for its labels and that a finger can scroll past."""
    label = {"text": title, "standoff": 8, "font": _FONT}
    return {"title": label, "tickfont": _SMALL, "automargin": True, "fixedrange": True, **options}


def rule(axis: str, at: float, label: str = "") -> dict[str, Any]:
    """A dashed line at `at` on the "x" or "y" axis, for the layout's `shapes`."""
    other = "y" if axis == "x" else "x"
    placed = {"xanchor": "center" if axis == "x" else "right", "yanchor": "bottom"}
    return {
        "type": "line",
        **{f"{axis}0": at, f"{axis}1": at, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"},
        "line": {"color": MUTED, "width": 2, "dash": "dash"},
        "label": {"text": label, "textposition": "end", "textangle": 0, **placed},
    }


def figure(traces: Iterable[Trace], height: int = 320, **layout: Any) -> go.Figure:
    """A figure from plain nested dicts, with the dashboard's fonts, margins and legend."""
    usual = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "xaxis": axis(),
        "yaxis": axis(),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": _SMALL},
        "font": _FONT,
        "template": {},
    }
    # Plotly takes "type" out of each trace for a moment, and visitors may share a cached one.
    return go.Figure([dict(trace) for trace in traces], usual | layout)


def show(chart: go.Figure, key: str, alt: str, **options: Any) -> Any:
    """Draw a chart. A stable `key` lets the browser update it in place; `alt` describes it."""
    if settings().present:  # a style sheet cannot enlarge a chart's text
        chart = go.Figure(_enlarged(chart.to_dict()))
    config = {"displayModeBar": False}
    return st.plotly_chart(chart, key=key, alt=alt, config=config, **options)


def _enlarged(part: Any, name: str = "") -> Any:
    if isinstance(part, list | tuple):
        return [_enlarged(each) for each in part]
    if not isinstance(part, dict):
        return part
    if name.endswith("font") and isinstance(part.get("size"), int | float):
        return part | {"size": part["size"] * _PRESENTED}
    return {key: _enlarged(value, key) for key, value in part.items()}
