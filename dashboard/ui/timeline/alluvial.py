"""The alluvial chart: a stack of communities for each snapshot, and the items that pass between."""

from collections import defaultdict

import numpy as np

from dashboard.ui.charts import Trace
from dashboard.ui.text import chart_safe, counted
from dashboard.ui.timeline.colours import SMALL, community_colours
from engine.network import OUTSIDE, Timeline

REST = -2
"""Stands for all the small communities together."""

_HALF_BAR, _GAP = 0.14, 0.008
_LEAST_RIBBON = 0.006
_ALONG = np.linspace(0, 1, 9)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)

Bars = dict[int, tuple[float, float]]


def bars(timeline: Timeline, colours: dict[int, str]) -> list[Bars]:
    """For each snapshot, where each community's bar starts, and its share of the items.

    A community's place in the stack is its place across the player, so that kin stay close.
    """
    across = {c: disc[0] for discs in timeline.discs for c, disc in discs.items()}
    stacks = []
    for snapshot in timeline:
        shares = defaultdict[int, float](float)
        for community in sorted(snapshot.sizes, key=lambda c: (c not in colours, across[c])):
            share = snapshot.sizes[community] / len(snapshot.items)
            shares[community if community in colours else REST] += share
        starts = np.cumsum([0, *shares.values()]) + _GAP * (np.arange(len(shares) + 1))
        starts -= _GAP * len(shares) / 2
        stacks.append(
            {c: (y, share) for y, (c, share) in zip(starts, shares.items(), strict=False)}
        )
    return stacks


def traces(timeline: Timeline, chosen: int | None) -> list[Trace]:
    """Ribbons, then bars. A point of the bars has its step and community as `customdata`."""
    colours = community_colours(timeline)
    stacks = bars(timeline, colours)
    cells = [(step, c, *bar) for step, stack in enumerate(stacks) for c, bar in stack.items()]
    steps, communities, starts, shares = map(list, zip(*cells, strict=True))
    hover = [
        f"<b>{chart_safe(timeline.names.get(c, 'Smaller communities'))}</b><br>"
        f"{counted(round(share * len(timeline[step].items)), timeline.data.noun)}, "
        f"{timeline[step].label}"
        for step, c, _, share in cells
    ]
    opacity = [1 if chosen in (None, c) else 0.25 for c in communities]
    stacked = {
        "type": "bar",
        "x": steps,
        "base": starts,
        "y": shares,
        "width": 2 * _HALF_BAR,
        "marker": {"color": [colours.get(c, SMALL) for c in communities], "opacity": opacity},
        "unselected": {"marker": {"opacity": 1}},
        "customdata": list(zip(steps, communities, strict=True)),
        "hovertext": hover,
        "hoverinfo": "text",
    }
    return [*_ribbons(timeline, stacks, colours, chosen), stacked]


def _ribbons(
    timeline: Timeline, stacks: list[Bars], colours: dict[int, str], chosen: int | None
) -> list[Trace]:
    """One filled trace for each colour and strength, since Plotly's cost is by the trace."""
    flows = timeline.flows
    flows = flows[(flows["source"] != OUTSIDE) & (flows["target"] != OUTSIDE)]
    ends = {e: flows[e].where(flows[e].isin(colours), REST) for e in ("source", "target")}
    moved = flows.assign(**ends).groupby(["step", "source", "target"])["items"].sum().to_dict()
    left, arrived = (
        defaultdict[tuple[int, int], float](float),
        defaultdict[tuple[int, int], float](float),
    )
    outlines = defaultdict[tuple[str, float], list[np.ndarray]](list)
    top_down = sorted(moved, key=lambda f: stacks[f[0] - 1][f[1]][0] + stacks[f[0]][f[2]][0])
    for step, source, target in top_down:
        wide, widens = (
            moved[step, source, target] / len(timeline[s].items) for s in (step - 1, step)
        )
        if max(wide, widens) < _LEAST_RIBBON:
            continue
        start = stacks[step - 1][source][0] + left[step, source]
        end = stacks[step][target][0] + arrived[step, target]
        left[step, source] += wide
        arrived[step, target] += widens
        x = step - 1 + _HALF_BAR + _ALONG * (1 - 2 * _HALF_BAR)
        upper = start + (end - start) * _EASED
        lower = upper + wide + (widens - wide) * _EASED
        strength = 0.6 if source == target else 0.25
        if chosen is not None:
            strength = 0.65 if chosen in (source, target) else 0.07
        outline = np.array([[*x, *x[::-1], np.nan], [*upper, *lower[::-1], np.nan]], np.float32)
        outlines[colours.get(source, SMALL), strength].append(outline)
    return [
        {
            "type": "scatter",
            **dict(zip("xy", np.hstack(parts), strict=True)),
            "mode": "none",
            "fill": "toself",
            "fillcolor": colour,
            "opacity": strength,
            "hoverinfo": "skip",
        }
        for (colour, strength), parts in sorted(outlines.items(), key=lambda entry: entry[0][1])
    ]
