"""Small pieces that several of the page's sections use."""

from collections.abc import Iterable, Sequence
from typing import Any

import htpy as h

from dashboard.components import charts, tables
from dashboard.components.controls.clicks import clickable, on_click
from dashboard.components.text import shortened
from dashboard.session.state import update
from dashboard.views.timeline.finding import show_event
from dashboard.views.timeline.view import Shown
from engine.network import Snapshot, Timeline


def tag(shown: Shown, community: int | None) -> h.Element:
    """A community's colour and name. A click selects it."""
    if community is None or community < 0:
        return h.span(".quiet")["Not in the network"]
    name = [tables.swatch(shown.drawing.colour(community)), h.bdi[shown.names[community]]]
    return h.button(".pick.community", clickable("timeline", f"community:{community}"))[name]


def title(shown: Shown, item: str) -> h.Element:
    """An item's title. A click selects it."""
    label = shortened(shown.timeline.data.labels_of([item])[item])
    return h.button(".pick", clickable("timeline", f"item:{item}"))[h.bdi[label]]


def listen(shown: Shown) -> None:
    """Act on clicks on any `title` or `tag`, and on the Story's events."""

    def clicked(value: str) -> None:
        kind, _, which = value.partition(":")
        if kind == "item":
            update(item=which, community=None)
        elif kind == "community" and which.isdecimal():
            update(item="", community=int(which))
        elif kind == "event" and which.isdecimal() and int(which) < len(shown.events):
            show_event(shown.events[int(which)])

    on_click("timeline", clicked)


def table(name: str, headings: Sequence[h.Node], rows: Iterable[Sequence[h.Node]]) -> h.Element:
    """A table of words, which wraps and scrolls."""
    head = h.thead[h.tr[[h.th(scope="col")[heading] for heading in headings]]]
    body = h.tbody[[h.tr[[h.td[cell] for cell in row]] for row in rows]]
    return h.div(".rows", tabindex="0", role="region", aria_label=name)[h.table[head, body]]


def heading(words: h.Node, detail: h.Node = None) -> h.Element:
    """What stands over a table or a list."""
    return h.p(".heading")[h.b[words], h.span[detail] if detail else None]


def earlier_step(timeline: Timeline, step: int) -> int:
    """The snapshot to compare one with: the latest that shares no time with it, or the first.

    The first itself is compared with the earliest that shares no time with it, or the last.
    """
    if timeline.static:
        return step
    if step == 0:
        later = (n for n, other in enumerate(timeline) if other.start >= timeline[0].end)
        return next(later, len(timeline) - 1)
    return max((n for n in range(step) if timeline[n].end <= timeline[step].start), default=0)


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
