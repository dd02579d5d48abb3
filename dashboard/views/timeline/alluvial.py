"""The alluvial chart: a stack of communities for each snapshot, and the items that pass between."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from dashboard.components.charts import Trace
from dashboard.components.text import counted
from dashboard.markup import chart_safe
from dashboard.views.timeline.colours import SMALL, community_colours
from engine.network import OUTSIDE, Timeline

REST = -2
"""Stands for all the small communities together."""

_HALF_BAR, _GAP = 0.12, 0.008
_LEAST_RIBBON = 0.2
"""A ribbon between two communities is drawn if it is this much of either."""
_LABEL_HEIGHT, _LABEL_WIDTH = 0.034, 0.2
_LABEL_STYLE = {
    "showarrow": False,
    "font": {"size": 12, "color": "#1c2530"},
    "bgcolor": "rgba(255,255,255,0.82)",
    "borderpad": 0,
}
_ALONG = np.linspace(0, 1, 9)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


class Bar(NamedTuple):
    """Where a community starts in its stack, and its share of the snapshot's items."""

    top: float
    share: float


Stack = dict[int, Bar]
Moves = dict[tuple[int, int, int], int]


def alluvial(timeline: Timeline, chosen: int | None) -> tuple[list[Trace], list[dict[str, Any]]]:
    """The traces and the annotations. A bar's `customdata` is its step and its community."""
    colours = community_colours(timeline)
    flows = timeline.flows
    flows = flows[(flows["source"] != OUTSIDE) & (flows["target"] != OUTSIDE)]
    ends = {e: flows[e].where(flows[e].isin(colours), REST) for e in ("source", "target")}
    moves = flows.assign(**ends).groupby(["step", "source", "target"])["items"].sum().to_dict()
    stacks = _stacks(timeline, _order(list(colours), moves))
    ribbons = _ribbons(timeline, stacks, moves, colours, chosen)
    named = list(colours) if chosen is None else [chosen]
    return [*ribbons, _bars(timeline, stacks, colours, chosen)], _labels(timeline, stacks, named)


def _order(communities: list[int], moves: Moves) -> list[int]:
    """Top to bottom. Those that exchange the most items are chained together first."""
    chains = {community: [community] for community in communities}
    for _, a, b in sorted(moves, key=moves.__getitem__, reverse=True):
        if REST not in (a, b) and chains[a] is not chains[b]:
            above = max(chains[a], chains[a][::-1], key=lambda chain: chain.index(a))
            below = min(chains[b], chains[b][::-1], key=lambda chain: chain.index(b))
            joined = above + below
            chains |= dict.fromkeys(joined, joined)
    return list(dict.fromkeys(community for chain in chains.values() for community in chain))


def _stacks(timeline: Timeline, order: list[int]) -> list[Stack]:
    stacks = []
    for snapshot in timeline:
        sizes = {c: snapshot.sizes[c] for c in order if c in snapshot.sizes}
        if rest := len(snapshot.items) - sum(sizes.values()):
            sizes[REST] = rest
        stack, top = {}, -_GAP * len(sizes) / 2
        for community, size in sizes.items():
            stack[community] = Bar(top, size / len(snapshot.items))
            top += stack[community].share + _GAP
        stacks.append(stack)
    return stacks


def _bars(
    timeline: Timeline, stacks: list[Stack], colours: dict[int, str], chosen: int | None
) -> Trace:
    cells = [(step, c, *bar) for step, stack in enumerate(stacks) for c, bar in stack.items()]
    steps, communities, tops, shares = map(list, zip(*cells, strict=True))
    hover = [
        f"<b>{chart_safe(timeline.names.get(c, 'Smaller communities'))}</b><br>"
        f"{counted(round(share * len(timeline[step].items)), timeline.data.noun)}, "
        f"{timeline[step].label}"
        for step, c, _, share in cells
    ]
    return {
        "type": "bar",
        **{"x": steps, "base": tops, "y": shares, "width": 2 * _HALF_BAR},
        "marker": {
            "color": [
                colours.get(c, SMALL) + ("" if chosen in (None, c) else "33") for c in communities
            ]
        },
        "customdata": list(zip(steps, communities, strict=True)),
        "hovertext": hover,
        "hoverinfo": "text",
    }


def _ribbons(
    timeline: Timeline,
    stacks: list[Stack],
    moves: Moves,
    colours: dict[int, str],
    chosen: int | None,
) -> list[Trace]:
    """One filled trace for each colour and strength, since Plotly's cost is by the trace."""
    left = {(step, c): bar.top for step, stack in enumerate(stacks) for c, bar in stack.items()}
    arrived = dict(left)
    outlines = defaultdict[tuple[float, str], list[np.ndarray]](list)
    for step, source, target in sorted(
        moves, key=lambda m: left[m[0] - 1, m[1]] + left[m[0], m[2]]
    ):
        was, becomes = (
            moves[step, source, target] / len(timeline[s].items) for s in (step - 1, step)
        )
        part = max(was / stacks[step - 1][source].share, becomes / stacks[step][target].share)
        if source != target and part < _LEAST_RIBBON and chosen not in (source, target):
            continue
        start, end = left[step - 1, source], arrived[step, target]
        left[step - 1, source] += was
        arrived[step, target] += becomes
        x = step - 1 + _HALF_BAR + _ALONG * (1 - 2 * _HALF_BAR)
        upper = start + (end - start) * _EASED
        lower = upper + was + (becomes - was) * _EASED
        strength = 0.65 if source == target else 0.35
        if chosen not in (None, source, target):
            strength = 0.08
        outline = np.array([[*x, *x[::-1], np.nan], [*upper, *lower[::-1], np.nan]], np.float32)
        outlines[strength, colours.get(source, SMALL)].append(outline)
    return [
        {
            "type": "scatter",
            **dict(zip("xy", np.hstack(outlines[strength, colour]), strict=True)),
            **{"mode": "none", "fill": "toself", "fillcolor": colour, "opacity": strength},
            "hoverinfo": "skip",
        }
        for strength, colour in sorted(outlines)
    ]


def _labels(timeline: Timeline, stacks: list[Stack], named: list[int]) -> list[dict[str, Any]]:
    """Each name where its stream runs thickest and straightest, if it fits there."""
    width = _LABEL_WIDTH * len(stacks)
    span = min(max(round(width), 1), len(stacks))
    placed: list[dict[str, Any]] = []
    for community in named:
        places = []
        for first in range(len(stacks) - span + 1):
            bars = [stack.get(community, Bar(0, 0)) for stack in stacks[first : first + span]]
            top, bottom = max(bar.top for bar in bars), min(map(sum, bars))
            x, y = first + (span - 1) / 2, (top + bottom) / 2
            if all(abs(p["x"] - x) > width or abs(p["y"] - y) > _LABEL_HEIGHT for p in placed):
                places.append((round(bottom - top, 2), -abs(x - len(stacks) / 2), x, y))
        if places and max(places)[0] >= _LABEL_HEIGHT / 2:
            text, (*_, x, y) = chart_safe(timeline.names[community], 36), max(places)
            placed.append({"x": x, "y": y, "text": text, **_LABEL_STYLE})
    return placed
