"""The timeline in words: the finding, the alluvial chart and the events."""

from collections import Counter
from html import escape

import streamlit as st

from dashboard.ui import charts, text
from dashboard.ui.cache import light
from dashboard.ui.state import update
from dashboard.ui.timeline import alluvial, parts
from dashboard.ui.timeline.view import View
from engine.network import Event, Timeline

_KINDS = {
    "merge": "Merge",
    "split": "Split",
    "birth": "Birth",
    "death": "Death",
    "growth": "Growth",
    "shrinking": "Decline",
}
_CLEAR, _FAINT = 0.1, 0.02
"""How far modularity must stand above its baseline to count as clear, and as anything at all."""


def finding(timeline: Timeline) -> tuple[str, ...]:
    """The sentence that the page opens on, then the phrases to pick out."""
    nouns = f"{timeline.data.noun}s"
    table = timeline.table().dropna(subset="modularity")
    if table.empty:
        return (f"With these settings no two {nouns} are linked.",)
    usual = table[["communities", "modularity", "baseline"]].median()
    number = round(usual["communities"])
    found = f"{number} {'community' if number == 1 else 'communities'}"
    found = found if len(table) == 1 else f"about {found}"
    margin = usual["modularity"] - usual["baseline"]
    verdict = (
        "clearly tighter than chance"
        if margin >= _CLEAR
        else "a little tighter than chance"
        if margin >= _FAINT
        else "no tighter than chance"
    )
    scores = f"modularity {usual['modularity']:.2f}, against {usual['baseline']:.2f} shuffled"
    chosen = {"ratings": "rate", "plays": "play", "picks": "pick"}[timeline.data.kind]
    sentence = f"The {nouns} that people {chosen} together form {found}, {verdict} ({scores})."
    kinds = Counter(event.kind for event in timeline.events)
    if changes := [text.counted(kinds[kind], kind) for kind in ("merge", "split") if kinds[kind]]:
        sentence += f" Play to see {text.listed(changes)}."
    return sentence, found, verdict


def story(timeline: Timeline, view: View) -> None:
    """The alluvial chart beside the events of the snapshot, or of the chosen community."""
    chart, words = st.columns([2, 1], gap="medium")
    with chart:
        st.subheader("Communities over time", anchor=False)
        figure = charts.figure(
            light(alluvial.traces, timeline, view.community),
            height=380,
            xaxis=parts.time_axis(timeline),
            yaxis=charts.axis(
                f"Share of the linked {timeline.data.noun}s",
                autorange="reversed",
                showticklabels=False,
                showgrid=False,
                zeroline=False,
            ),
            shapes=[parts.playhead(view.step)],
            showlegend=False,
            margin={"l": 8, "r": 8, "t": 0, "b": 8},
            hovermode="closest",
        )
        alt = "An alluvial chart of the communities. The events beside it say the same in words."
        charts.show(figure, "alluvial", alt, on_select=_jump, selection_mode="points")
        st.caption(
            f"A bar is a community, and a ribbon is {timeline.data.noun}s that pass from one to "
            "the next. The smallest ribbons are left out. Click a bar to go there."
        )
    with words:
        _events(timeline, view)


def _jump() -> None:
    for point in st.session_state["alluvial"]["selection"]["points"]:
        step, community = point["customdata"]
        update(snapshot=step, item="", community=None if community == alluvial.REST else community)


def _events(timeline: Timeline, view: View) -> None:
    if view.community is None:
        st.subheader("What changed", anchor=False)
        events = [event for event in timeline.events if event.step == view.step]
        events.sort(key=lambda event: (event.kind not in ("merge", "split"), -event.size))
        when = f"Since the snapshot before, in {timeline[view.step].label}."
        none = "No community changed much in this step."
        if view.step == 0:
            events = sorted(
                timeline.events, key=lambda e: (e.kind not in ("merge", "split"), -e.size)
            )
            events = sorted(events[:6], key=lambda event: event.step)
            when, none = "The largest changes ahead.", "No community changes much."
    else:
        st.subheader("What became of it", anchor=False)
        events = [e for e in timeline.events if view.community in (e.community, *e.others)]
        when, none = timeline.names[view.community], "It never changes much."
    st.caption(text.markdown_safe(when if events else none))
    dated = view.community is not None or view.step == 0
    lines = "".join(_line(timeline, event, dated) for event in events)
    if lines:
        st.html(f'<ul class="events" tabindex="0" aria-label="Events">{lines}</ul>')


def _line(timeline: Timeline, event: Event, dated: bool) -> str:
    date = f' <span class="quiet">{timeline[event.step].label}</span>' if dated else ""
    return (
        f"<li>{parts.dot(timeline, event.community)}<b>{_KINDS[event.kind]}</b>"
        f"<span>{escape(event.sentence)}{date}</span></li>"
    )
