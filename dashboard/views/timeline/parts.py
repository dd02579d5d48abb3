"""Small pieces that several of the page's sections use."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from dashboard.cache import cached
from dashboard.components import charts, tables
from dashboard.views.timeline.colours import SMALL, community_colours
from engine.network import Snapshot, Timeline


def colour_of(timeline: Timeline, community: int) -> str:
    """A community's colour, as in the player."""
    return cached(community_colours, timeline).get(community, SMALL)


def dot(timeline: Timeline, community: int) -> str:
    """A community's colour as HTML."""
    return tables.dot(colour_of(timeline, community))


def tag(timeline: Timeline, community: int | None) -> str:
    """A community's colour and name as HTML."""
    if community is None or community < 0:
        return '<span class="quiet">Not in the network</span>'
    name = escape(timeline.names[community])
    return f'<span class="community" title="{name}">{dot(timeline, community)}{name}</span>'


def table(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A plain table that wraps and scrolls. Cells are HTML; the other arguments are text."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return (
        f'<div class="rows" tabindex="0" role="region" aria-label="{escape(name)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def end_of(snapshot: Snapshot) -> str:
    """The end of a snapshot's window, in words."""
    return snapshot.label.split(" – ")[-1]


def time_axis(timeline: Timeline, ticks: int = 4) -> dict[str, Any]:
    """An axis of steps, each marked with the end of its window."""
    steps = list(range(0, len(timeline), -(-len(timeline) // ticks)))
    ends = [end_of(timeline[step]) for step in steps]
    return charts.axis(
        "" if timeline.static else "Snapshot, by the end of its window",
        tickvals=steps,
        ticktext=ends,
        range=[-0.5, len(timeline) - 0.5],
        showgrid=False,
        zeroline=False,
    )


def playhead(step: int) -> dict[str, Any]:
    """A band over the snapshot that the player shows, for a layout's `shapes`."""
    return {
        "type": "rect",
        **{"x0": step - 0.3, "x1": step + 0.3, "y0": 0, "y1": 1, "yref": "paper"},
        "fillcolor": "rgba(138,148,160,0.22)",
        "line": {"width": 0},
        "layer": "below",
    }
