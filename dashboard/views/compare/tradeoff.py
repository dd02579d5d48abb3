"""Mean satisfaction against the worst-off member's, with the frontier of the best lists found."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts, text
from dashboard.components.glossary import tip
from dashboard.components.tables import member_heading
from dashboard.markup import chart_safe
from dashboard.session.state import control, settings, update
from dashboard.views.compare import choosing, naming, tables
from engine import groups
from engine.groups import Recommendation

_NAMED_IN_PLACE = 7
_DIGITS = 6
_HOVER = "Mean %{x:.1%}, worst-off %{y:.1%}<extra></extra>"


def draw(results: Mapping[str, Recommendation]) -> None:
    """The chart beside the list of the chosen point."""
    now, known = settings(), tuple(results.values())
    points = cached(groups.frontier, known[0].ballot, now.k, threshold=now.threshold, known=known)
    floors = [round(point.worst_off, _DIGITS) for point in points]
    chosen = len(points) // 2 if now.floor is None else int(np.searchsorted(floors[:-1], now.floor))

    def clicked() -> None:
        for point in st.session_state["trade_off"].selection.points:
            update(floor=round(point["y"], _DIGITS))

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
        reading = "Up and to the right is better, and the shaded part is within reach."
        text.notes([reading, "Click the frontier for a list.", *proofs])
    with right:
        if len(points) > 1:
            st.slider(
                "From the highest mean to the fairest",
                1,
                len(points),
                format="List %d",
                help=tip("frontier"),
                **control("frontier_point", chosen + 1, lambda n: update(floor=floors[n - 1])),
            )
        _point(points[chosen], points[0])


def _point(point: Recommendation, first: Recommendation) -> None:
    """One list of the frontier: what it trades, its items and everyone's satisfaction."""
    trade = "No list has a higher mean."
    if point is not first:
        gain = 100 * (point.worst_off - first.worst_off)
        cost = 100 * (first.group_satisfaction - point.group_satisfaction)
        trade = f"Next to list 1, the worst-off gains {gain:.1f} points for {cost:.1f} of the mean."
    items = "".join(f"<li>{escape(t)}</li>" for t in point.ballot.data.labels[point.positions])
    shown = point.points
    members = " ".join(
        f"<span>{member_heading(place, person.name)} <b>{cell}</b></span>"
        for place, (person, cell) in enumerate(
            zip(point.ballot.people, map(tables.cell, shown, point.unhappy), strict=True)
        )
    )
    st.html(
        f'<div class="frontier-list"><p><b>Mean {text.percent(point.group_satisfaction)}, '
        f"worst-off {shown.min()}%.</b> {trade}</p>"
        f'<p class="members">{members}</p><ol>{items}</ol></div>'
    )


def _chart(
    results: Mapping[str, Recommendation], points: Sequence[Recommendation], chosen: int
) -> go.Figure:
    line: charts.Trace = _places(points) | {
        "mode": "lines+markers",
        "name": "Frontier: the best lists found",
        "line": {"color": charts.MUTED, "width": 2},
        "marker": {"size": 9, "color": charts.MUTED},
        "hovertemplate": f"Click for this list<br>{_HOVER}",
    }
    ring = _places([points[chosen]]) | {
        "mode": "markers",
        "name": "Chosen",
        "hoverinfo": "skip",
        "marker": {
            "size": 22,
            "symbol": "circle-open",
            "color": charts.ACCENT,
            "line": {"width": 3},
        },
    }
    colours = list(map(choosing.colour, results))
    strategies: charts.Trace = _places(list(results.values())) | {
        "mode": "markers",
        "showlegend": False,
        "text": [chart_safe(choosing.labels()[key]) for key in results],
        "hovertemplate": "%{text}<br>" + _HOVER,
        "marker": {"size": 13, "symbol": "square", "color": colours},
    }
    across, up = (_padded(line[axis] + strategies[axis]) for axis in "xy")
    labels = [chart_safe(choosing.short_label(key)) for key in results]
    where = list(zip(strategies["x"], strategies["y"], strict=True))
    if len(results) > _NAMED_IN_PLACE:
        starts, margin = [across[1]] * len(results), naming.room(labels)
    else:
        across = across[0] - 0.15 * (across[1] - across[0]), across[1]
        starts, margin = [_beside(x, y < line["y"][-1], across) for x, y in where], naming.room()
    height = max(370, naming.height(labels))
    threshold = points[0].threshold
    return charts.figure(
        [_within_reach(line, across[0], up[0]), line, ring, strategies],
        height,
        xaxis=charts.axis("Mean satisfaction", tickformat=".1~%", range=across, nticks=6),
        yaxis=charts.axis("Worst-off member", tickformat=".1~%", range=up, showgrid=False),
        shapes=[charts.rule("y", threshold, "Threshold")] if up[0] < threshold < up[1] else [],
        annotations=naming.names(labels, where, starts, colours, up, height),
        hovermode="closest",
        dragmode=False,
        margin=margin,
    )


def _beside(x: float, under_frontier: bool, across: tuple[float, float]) -> float:
    """Where a name goes: left of its point, away from the frontier, unless there is no room."""
    width = across[1] - across[0]
    cramped = under_frontier and x < across[0] + 0.4 * width
    return x + 0.035 * width * (1 if cramped else -1)


def _within_reach(line: charts.Trace, left: float, bottom: float) -> charts.Trace:
    return {
        "type": "scatter",
        "x": [line["x"][0], *line["x"], left, left],
        "y": [bottom, *line["y"], line["y"][-1], bottom],
        "mode": "none",
        "fill": "toself",
        "fillcolor": charts.colour(0, 0.08),
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _places(lists: Sequence[Recommendation]) -> charts.Trace:
    return {
        "type": "scatter",
        "x": [result.group_satisfaction for result in lists],
        "y": [result.worst_off for result in lists],
        "unselected": {"marker": {"opacity": 1}},
    }


def _padded(values: Sequence[float]) -> tuple[float, float]:
    """A range with room for the markers, at least two points wide."""
    room = max(0.08 * np.ptp(values), (0.02 - np.ptp(values)) / 2)
    return min(values) - room, max(values) + room
