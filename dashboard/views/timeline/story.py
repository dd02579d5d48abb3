"""The Story tab: the alluvial chart, the selection, the changes that recur, trends and bridges."""

import htpy as h
import pandas as pd
import streamlit as st
from markupsafe import Markup

from dashboard.cache import cached
from dashboard.components import tables, text
from dashboard.components.controls.clicks import clickable
from dashboard.components.glossary import tip
from dashboard.markup import render, show
from dashboard.views.timeline import parts
from dashboard.views.timeline.details import details
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.player import alluvial_chart
from dashboard.views.timeline.view import Shown, View, scanned
from engine.network import Event, Reliability, Snapshot
from engine.text.nouns import words
from engine.text.timeline import date_range

_MOST_BRIDGES, _MOST_TRENDS = 6, 3


def story(shown: Shown) -> None:
    """The selection opens under the chart, so that a click on the chart never moves it."""
    timeline = shown.timeline
    if len(timeline) > 1 and timeline.names:
        alluvial_chart()
    with st.container():
        details(shown)
    if timeline.names:
        unselected = shown.view._replace(item="", community=None, marks="")
        show(cached(_sections, shown.drawing, unselected, shown.renamed, shown.reliability))
        text.notes(timeline.notes)
    parts.listen(shown)


def _sections(
    drawing: Drawing, view: View, renamed: dict[int, str], found: Reliability | None
) -> Markup:
    """Making these elements would take half of each run of the page, so their HTML is cached."""
    shown = Shown(drawing, view, renamed, found)
    dynamic = [_changes(shown), _trends(shown)] if len(shown.timeline) > 1 else []
    return render(h.div(".story")[[h.section[section] for section in (*dynamic, _bridges(shown))]])


def _changes(shown: Shown) -> h.Node:
    heading = parts.heading("Changes that held up", "Over the whole history")
    if shown.reliability is None:
        return heading, h.p(".quiet")["They are listed once the people have been resampled."]
    if not shown.events:
        return heading, h.p(".quiet")["No change came back in most random halves of the people."]
    lines = [_event(shown, number, event) for number, event in enumerate(shown.events)]
    return heading, h.ul(".events")[lines]


def _event(shown: Shown, number: int, event: Event) -> h.Element:
    when = date_range(event.start, event.end)
    recurrence = f"Seen in {event.recurrence:.0%} of the checks on half of the people."
    button = h.button(".pick", clickable("timeline", f"event:{number}"))
    return h.li[
        button[tables.swatch(shown.drawing.colour(event.community)), h.bdi[event.sentence]],
        h.small[f"{when[0].upper()}{when[1:]}. {recurrence}"],
    ]


def _trends(shown: Shown) -> h.Node:
    timeline, view = shown.timeline, shown.view
    other = view.beside
    if other is None or other == view.step:
        other = parts.earlier_step(timeline, view.step)
    before, after = sorted([other, view.step])
    table = scanned(_trend_table, shown.drawing, before, after)
    span = f"{timeline[after].label}, against {timeline[before].label}"
    heading = parts.heading(text.term("What rose and fell", tip("trend")), span)
    rose, records = table["after"] > table["before"], words(timeline.data).records
    if table.empty:
        return heading, h.p(".quiet")[f"No community's share of the {records} clearly changed."]
    listed = pd.concat([table[rose].head(_MOST_TRENDS), table[~rose].tail(_MOST_TRENDS)[::-1]])
    lines = [
        h.li[
            parts.tag(shown, community),
            h.small[
                "▲ Rose" if now > then else "▼ Fell",
                f" from {then:.1%} to {now:.1%} of all {records}.",
            ],
        ]
        for community, then, now in listed.itertuples()
    ]
    return heading, h.ul(".events")[lines]


def _trend_table(drawing: Drawing, before: int, after: int) -> pd.DataFrame:
    return drawing.timeline.trends(before, after)


def _bridges(shown: Shown) -> h.Node:
    nouns = f"{shown.timeline.data.noun}s"
    table = _best_bridges(shown.snapshot)
    title = text.term(f"{nouns.capitalize()} that bridge two communities", tip("bridge"))
    heading = parts.heading(title, shown.snapshot.label)
    if table.empty:
        return heading, h.p(".quiet")["None has a large part of its links to another community."]
    lines = [
        h.li[
            parts.title(shown, item),
            h.small[
                ["In ", parts.tag(shown, own), f", with {across} of its {links} links to "],
                parts.tag(shown, other),
            ],
        ]
        for item, own, other, links, across in table.itertuples()
    ]
    return heading, h.ul(".events")[lines]


def _best_bridges(snapshot: Snapshot) -> pd.DataFrame:
    """The best-known bridge between each two communities."""
    table = snapshot.bridges()
    pairs = [frozenset(pair) for pair in zip(table["community"], table["other"], strict=True)]
    return table[~pd.Index(pairs).duplicated()].head(_MOST_BRIDGES)
