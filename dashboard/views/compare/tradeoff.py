"""Mean satisfaction against the worst-off member's, with the frontier of the best lists found."""

from collections.abc import Mapping, Sequence
from functools import partial

import htpy as h
import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts, text
from dashboard.components.bars import Bar, bars
from dashboard.components.glossary import tip
from dashboard.markup import chart_safe, show
from dashboard.session import current
from dashboard.session.state import control, settings, update
from dashboard.views.compare import choosing, naming
from engine import groups
from engine.groups import Recommendation

_NAMED_IN_PLACE = 7
"""More strategies than this are named in the margin, and not beside their points."""
_FAR_BEHIND = 0.08
"""A strategy whose average is this far under the frontier's would squash it into a corner."""
_DIGITS = 6
_HOVER = "Group average %{x:.0%}, worst-off %{y:.0%}<extra></extra>"


def draw(results: Mapping[str, Recommendation]) -> None:
    """The chart beside the list of the chosen point."""
    now, known = settings(), tuple(results.values())
    usual = known[0]
    points = cached(
        groups.frontier,
        current.ballot(),
        usual.rule.k,
        measure=usual.measure,
        threshold=usual.threshold,
        earlier=usual.earlier,
        known=known,
    )
    floors = [round(point.worst_off, _DIGITS) for point in points]
    chosen = len(points) // 2 if now.floor is None else int(np.searchsorted(floors[:-1], now.floor))

    def clicked() -> None:
        for point in st.session_state["trade_off"].selection.points:
            update(floor=round(point["y"], _DIGITS))

    least = min(points[-1].group_satisfaction - _FAR_BEHIND, usual.group_satisfaction)
    near = {key: result for key, result in results.items() if result.group_satisfaction >= least}
    left, right = st.columns([5, 3], gap="medium")
    with left:
        charts.show(
            _chart(near, points, chosen),
            "trade_off",
            "Each strategy's group average against its worst-off member, with the best lists found",
            on_select=clicked,
            selection_mode="points",
        )
        proofs = [proof for result in known if (proof := groups.guarantee(result))]
        reading = "Up and to the right is better. Click a round point to see its list."
        if far := [choosing.short_label(key) for key in results if key not in near]:
            verb = "lies" if len(far) == 1 else "lie"
            reading += f" {text.listed(far)} {verb} off the chart, far to the left."
        text.notes([reading, *proofs])
    with right:
        if len(points) > 1:
            st.slider(
                "From the highest average to the fairest",
                1,
                len(points),
                format="List %d",
                help=tip("frontier"),
                **control("frontier_point", chosen + 1, lambda n: update(floor=floors[n - 1])),
            )
        _point(points[chosen], points[0], usual, floors[chosen])


def _point(
    point: Recommendation, first: Recommendation, usual: Recommendation, floor: float
) -> None:
    """One list of the frontier: what it trades, everyone's satisfaction, and its items."""
    least, average = point.points.min(), text.percent(point.group_satisfaction)
    trade = f"No list has a higher group average than this one's {average}."
    if point is not first:
        was = text.percent(first.group_satisfaction)
        price = f"stays at {was}" if was == average else f"falls from {was} to {average}"
        trade = (
            f"Compared with list 1, the worst-off member goes from {first.points.min()}% to "
            f"{least}%, and the group average {price}."
        )
    members = [
        Bar(h.bdi[text.shortened(name)], value, f"{points}%", charts.colour(place))
        for place, (name, value, points) in enumerate(
            zip(point.names, point.satisfied, point.points, strict=True)
        )
    ]
    show(h.div(".frontier-list")[h.p[trade], bars(members, 1, 0, point.threshold)])
    in_use = point.items == usual.items
    st.button(
        "This list is in use" if in_use else "Use this list",
        key="adopt_point",
        type="primary",
        disabled=in_use,
        on_click=partial(_adopt, point, floor),
    )
    titles = point.ballot.data.labels[point.positions]
    show(h.ol(".frontier-list")[[h.li[h.bdi[text.shortened(title)]] for title in titles]])


def _adopt(point: Recommendation, floor: float) -> None:
    choosing.adopt(choosing.key_of(point), point.rule.parameters)
    update(floor=floor)


def _chart(
    results: Mapping[str, Recommendation], points: Sequence[Recommendation], chosen: int
) -> go.Figure:
    line: charts.Trace = _places(points) | {
        "mode": "lines+markers",
        "name": "The best lists found",
        "line": {"color": charts.MUTED, "width": 2},
        "marker": {"size": 9, "color": charts.MUTED},
        "hovertemplate": f"Click for this list<br>{_HOVER}",
    }
    ring = _places([points[chosen]]) | {
        "mode": "markers",
        "name": "On show",
        "hoverinfo": "skip",
        "marker": {
            "size": 22,
            "symbol": "circle-open",
            "color": charts.MUTED,
            "line": {"width": 3},
        },
    }
    colours = [charts.ACCENT] * len(results)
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
    if up[0] < threshold < up[1]:  # room for its label
        up = up[0], max(up[1], threshold + 0.1 * (up[1] - up[0]))
    dashed = charts.rule("y", threshold, "Threshold")
    dashed["label"] |= {"textposition": "start", "xanchor": "left"}  # the lists lie to the right
    return charts.figure(
        [_within_reach(line, across[0], up[0]), line, ring, strategies],
        height,
        xaxis=charts.axis("Group average", tickformat=".1~%", range=across, nticks=6),
        yaxis=charts.axis(
            "Worst-off member", tickformat=".1~%", range=up, showgrid=False, zeroline=False
        ),
        shapes=[dashed] if up[0] < threshold < up[1] else [],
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
