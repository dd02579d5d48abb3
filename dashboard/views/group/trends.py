"""How satisfaction and dissatisfaction move with the list's length and the group's cohesiveness."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import notes
from dashboard.jobs import queued
from dashboard.session import current
from dashboard.session.settings import MAX_K
from dashboard.session.state import settings
from engine.groups import GROUPS_A_LEVEL, by_cohesion, by_k, cohesiveness

_LENGTHS = 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, MAX_K


def trends() -> None:
    """Both curves, side by side."""
    left, right = st.columns(2, gap="large")
    with left:
        _by_length()
    with right:
        _by_cohesiveness()


def _by_length() -> None:
    now = settings()
    lengths = tuple(sorted({*_LENGTHS, now.k}))
    curve = cached(by_k, current.ballot(), now.strategy, lengths, **current.decision(now.strategy))
    st.subheader("With a longer or shorter list", anchor=False)
    here = charts.rule("x", min(now.k, int(curve.ks[-1])), "This list")
    _lines("k", curve.ks.tolist(), curve.satisfaction, curve.dissatisfaction, [here])


def _by_cohesiveness() -> None:
    now, data, people = settings(), current.dataset(), current.people()
    size = min(len(people), int(np.count_nonzero(data.user_counts)))
    st.subheader("With members more or less alike", anchor=False)
    if size < 2:
        notes(["This needs a group of two or more."])
        return
    options = current.filters() | current.decision(now.strategy) | {"weights": None, "earlier": ()}
    curve = queued(by_cohesion, current.model(), size, now.strategy, now.k, **options)
    alike = cached(cohesiveness, data, people)
    here = [] if alike is None else [charts.rule("x", alike, "This group's level")]
    x, satisfaction, dissatisfaction = curve.to_numpy().T
    _lines("cohesiveness", x.tolist(), satisfaction, dissatisfaction, here, tickformat=".0%")
    notes([f"Each point is the mean of up to {GROUPS_A_LEVEL} other groups of {size}."])


def _lines(
    term: str,
    x: Sequence[float],
    satisfaction: np.ndarray,
    dissatisfaction: np.ndarray,
    marks: list[dict[str, Any]],
    **x_axis: Any,
) -> None:
    lines = [
        ("group-satisfaction", satisfaction, charts.ACCENT, "circle"),
        ("dissatisfaction", dissatisfaction, charts.WARNING, "diamond"),
    ]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": GLOSSARY[name].label,
            "x": x,
            "y": y.tolist(),
            "line": {"color": colour, "width": 3},
            "marker": {"symbol": symbol, "size": 9},
            "cliponaxis": False,
        }
        for name, y, colour, symbol in lines
    ]
    label = GLOSSARY[term].label
    chart = charts.figure(
        traces,
        height=340,
        xaxis=charts.axis(label, zeroline=False, **x_axis),
        yaxis=charts.axis("Satisfaction; share dissatisfied", range=[0, 1], tickformat=".0%"),
        legend={"orientation": "h", "x": 0, "y": 1.08, "yanchor": "bottom"},
        shapes=marks,
        hovermode="x unified",
    )
    charts.show(chart, f"by_{term}", f"Satisfaction and dissatisfied members by {label.lower()}")
