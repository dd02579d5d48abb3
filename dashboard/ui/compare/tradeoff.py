"""Mean satisfaction against the worst-off member's, with the frontier of the best lists found."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.ui import charts, text
from dashboard.ui.cache import light
from dashboard.ui.compare import choosing
from dashboard.ui.heat import member_heading
from dashboard.ui.state import control, settings, update
from engine import groups
from engine.groups import Recommendation

_LINE = 19
_HOVER = "Mean %{x:.1%}, worst-off %{y:.1%}<extra></extra>"


def draw(results: Mapping[str, Recommendation]) -> None:
    """The chart beside the list of the chosen point."""
    now, known = settings(), tuple(results.values())
    points = light(groups.frontier, known[0].ballot, now.k, threshold=now.threshold, known=known)
    floors = np.array([point.worst_off for point in points])
    chosen = len(points) // 2 if now.floor is None else int(np.abs(floors - now.floor).argmin())

    def choose(index: int) -> None:
        update(floor=round(points[index].worst_off, 6))

    def clicked() -> None:
        for point in st.session_state["trade_off"].selection.points:
            if point["curve_number"] == 0:
                choose(point["point_index"])

    left, right = st.columns([5, 3], gap="medium")
    with left:
        charts.show(
            _chart(results, points, chosen),
            "trade_off",
            "Each strategy's mean satisfaction against its worst-off member's, with the frontier",
            on_select=clicked,
            selection_mode="points",
        )
        proofs = [proof for result in known if (proof := groups.guarantee(result))]
        text.notes(
            ["Up and to the right is better. Click a point on the line for its list.", *proofs]
        )
    with right:
        if len(points) > 1:
            st.slider(
                "From the highest mean to the fairest",
                1,
                len(points),
                format="List %d",
                help="Moves along the frontier: the best lists that the search found.",
                **control("frontier_point", chosen + 1, lambda number: choose(number - 1)),
            )
        _point(points[chosen], points[0])


def _point(point: Recommendation, first: Recommendation) -> None:
    """One list of the frontier: what it trades, its items and everyone's satisfaction."""
    trade = "No list has a higher mean."
    if point is not first:
        gain = 100 * (point.worst_off - first.worst_off)
        cost = 100 * (first.group_satisfaction - point.group_satisfaction)
        trade = f"It lifts the worst-off by {gain:.1f} points and costs the mean {cost:.1f}."
    items = "".join(f"<li>{escape(t)}</li>" for t in point.ballot.data.labels[point.positions])
    members = " ".join(
        f"<span>{member_heading(place, person.name)} <b>{text.percent(satisfied)}</b></span>"
        for place, (person, satisfied) in enumerate(
            zip(point.ballot.people, point.satisfied, strict=True)
        )
    )
    st.html(
        f'<div class="frontier-list"><p><b>Mean {text.percent(point.group_satisfaction)}, '
        f"worst-off {text.percent(point.worst_off)}.</b> {trade}</p>"
        f'<ol>{items}</ol><p class="members">{members}</p></div>'
    )


def _chart(
    results: Mapping[str, Recommendation], points: Sequence[Recommendation], chosen: int
) -> go.Figure:
    def places(lists: Sequence[Recommendation]) -> dict[str, Any]:
        return {
            "type": "scatter",
            "x": [result.group_satisfaction for result in lists],
            "y": [result.worst_off for result in lists],
            "unselected": {"marker": {"opacity": 1}},
        }

    line = places(points) | {
        "mode": "lines+markers",
        "name": "Best lists found",
        "line": {"color": charts.MUTED, "width": 2},
        "marker": {"size": 9, "color": charts.MUTED},
        "hovertemplate": f"Click for this list<br>{_HOVER}",
    }
    ring = places([points[chosen]]) | {
        "mode": "markers",
        "name": "Chosen",
        "hoverinfo": "skip",
        "marker": {"size": 22, "symbol": "circle-open", "color": "#e69f00", "line": {"width": 3}},
    }
    strategies = places(list(results.values())) | {
        "mode": "markers",
        "showlegend": False,
        "text": [text.chart_safe(choosing.labels()[key]) for key in results],
        "hovertemplate": "%{text}<br>" + _HOVER,
        "marker": {"size": 13, "symbol": "square", "color": list(map(choosing.colour, results))},
    }
    height = max(370, _LINE * len(results) + 110)
    across, up = (_padded(line[axis] + strategies[axis]) for axis in "xy")
    labels = _spread(np.array(strategies["y"]), _LINE * (up[1] - up[0]) / (height - 100), up)
    names = [
        {
            **{"x": x, "y": y, "ax": across[1], "ay": at, "axref": "x", "ayref": "y"},
            **{"text": text.chart_safe(choosing.short_label(key)), "font": {"size": 13}},
            **{"xanchor": "left", "arrowwidth": 1, "standoff": 8},
            "arrowcolor": f"rgba(138,148,160,{0.55 if len(results) < 10 else 0.25})",
        }
        for key, x, y, at in zip(results, strategies["x"], strategies["y"], labels, strict=True)
    ]
    threshold = points[0].threshold
    widest = max(len(name["text"]) for name in names)
    return charts.figure(
        [line, ring, strategies],
        height,
        xaxis=charts.axis("Mean satisfaction", tickformat=".0%", range=across, nticks=5),
        yaxis=charts.axis("Worst-off member", tickformat=".0%", range=up, nticks=6),
        shapes=[charts.rule("y", threshold, "Threshold")] if up[0] < threshold < up[1] else [],
        annotations=names,
        margin={"l": 8, "r": 12 + 6.5 * widest, "t": 28, "b": 8},
        hovermode="closest",
        dragmode=False,
    )


def _padded(values: Sequence[float]) -> tuple[float, float]:
    """A range with room for the markers, wide enough for whole percentages to differ."""
    room = max(0.08 * np.ptp(values), (0.06 - np.ptp(values)) / 2)
    return min(values) - room, max(values) + room


def _spread(wanted: np.ndarray, step: float, limits: tuple[float, float]) -> list[float]:
    """Heights for labels, near those `wanted` and in their order, at least `step` apart."""
    order = np.argsort(wanted, kind="stable")
    stairs = step * np.arange(len(wanted))
    heights = np.maximum.accumulate(wanted[order] - stairs)
    heights = np.minimum(heights, limits[1] - stairs[-1]) + stairs
    return heights[np.argsort(order)].tolist()
