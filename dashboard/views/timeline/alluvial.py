"""The alluvial chart's shapes: a stack of communities for each snapshot, and ribbons between.

`web/alluvial.js` draws them. All heights are shares of a snapshot's items, from the top down.
"""

from collections import Counter
from typing import Any, NamedTuple

from dashboard.views.timeline.drawing import Drawing
from engine.network.links import OUTSIDE

REST = -2
"""Stands for all the communities that have no band of their own."""
MOST_BANDS = 14
"""As many as can all be labelled, on a chart as tall as a laptop has room for."""
_LEAST_BAND = 0.03
"""A band must somewhere be this thick to hold a line of text."""
_LEAST_RIBBON = 0.2
"""A ribbon between two communities is drawn if it is this much of either."""
_GAP = 0.008

Moves = dict[tuple[int, int, int], int]
"""How many items went, at a step, from one band to another."""


class Bar(NamedTuple):
    """Where a band starts in its stack, and its share of the snapshot's items."""

    top: float
    share: float


def streams(drawing: Drawing) -> dict[str, Any]:
    """`bars` and `ribbons` by snapshot, and the `bands` from the largest down.

    A bar is its band, top and height. A ribbon is its two bands, then its top and height as it
    leaves the snapshot before, and as it arrives.
    """
    timeline, bands = drawing.timeline, _bands(drawing)
    flows = timeline.flows
    flows = flows[(flows["source"] != OUTSIDE) & (flows["target"] != OUTSIDE)]
    ends = {end: flows[end].where(flows[end].isin(bands), REST) for end in ("source", "target")}
    moves = flows.assign(**ends).groupby(["step", "source", "target"])["items"].sum().to_dict()
    order = _order(bands, moves)
    stacks = [_stack(snapshot.sizes, order) for snapshot in timeline]
    totals = [len(snapshot.community) for snapshot in timeline]
    return {
        "bands": bands,
        "rest": REST,
        "bars": [[[band, *_rounded(*bar)] for band, bar in stack.items()] for stack in stacks],
        "ribbons": _ribbons(stacks, moves, totals),
    }


def _bands(drawing: Drawing) -> list[int]:
    areas, thick = Counter[int](), set()
    for snapshot in drawing.timeline:
        # By the square, so that a large but brief community outranks a thin and lasting one.
        areas.update({community: size**2 for community, size in snapshot.sizes.items()})
        least = _LEAST_BAND * len(snapshot.community)
        thick |= {community for community, size in snapshot.sizes.items() if size >= least}
    return [c for c, _ in areas.most_common() if c in thick and c in drawing.colours][:MOST_BANDS]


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


def _stack(sizes: dict[int, int], order: list[int]) -> dict[int, Bar]:
    total = sum(sizes.values())
    banded = {community: sizes[community] for community in order if community in sizes}
    if rest := total - sum(banded.values()):
        banded[REST] = rest
    stack, top = {}, _GAP * (len(order) + 1 - len(banded)) / 2
    for band, size in banded.items():
        stack[band] = Bar(top, size / total)
        top += size / total + _GAP
    return stack


def _ribbons(stacks: list[dict[int, Bar]], moves: Moves, totals: list[int]) -> list[list[Any]]:
    left = {
        (step, band): bar.top for step, stack in enumerate(stacks) for band, bar in stack.items()
    }
    arrived = dict(left)
    ribbons: list[list[Any]] = [[] for _ in stacks]
    for move in sorted(moves, key=lambda m: left[m[0] - 1, m[1]] + left[m[0], m[2]]):
        step, source, target = map(int, move)
        was, becomes = moves[move] / totals[step - 1], moves[move] / totals[step]
        part = max(was / stacks[step - 1][source].share, becomes / stacks[step][target].share)
        if source == target or part >= _LEAST_RIBBON:
            shape = _rounded(left[step - 1, source], was, arrived[step, target], becomes)
            ribbons[step].append([source, target, *shape])
            left[step - 1, source] += was
            arrived[step, target] += becomes
    return ribbons


def _rounded(*shares: float) -> list[float]:
    return [round(share, 4) for share in shares]
