"""The Story tab: the alluvial chart and the events."""

from html import escape

import streamlit as st

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.markup import markdown_safe
from dashboard.views.timeline import parts
from dashboard.views.timeline.alluvial import alluvial
from dashboard.views.timeline.view import View
from dashboard.views.timeline.words import ranked
from engine.network import Event, Timeline

_MOST_EVENTS = 8
_KINDS = {
    "merge": "Merge",
    "split": "Split",
    "birth": "Birth",
    "death": "Death",
    "growth": "Growth",
    "shrinking": "Decline",
}


def story(timeline: Timeline, view: View) -> None:
    """The alluvial chart, then the events of this step beside those of the whole history."""
    nouns = f"{timeline.data.noun}s"
    st.caption(
        f"A bar is a community, and a ribbon is {nouns} that pass from one snapshot to the next. "
        "The thinnest ribbons are left out. Click a bar to follow its community."
    )
    traces, labels = cached(alluvial, timeline, view.community)
    bare = dict.fromkeys(["showticklabels", "showgrid", "zeroline"], False)
    figure = charts.figure(
        traces,
        height=480,
        xaxis=parts.time_axis(timeline, 7),
        yaxis=charts.axis(f"Share of the linked {nouns}", autorange="reversed", **bare),
        annotations=labels,
        shapes=[parts.playhead(view.step)],
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 0, "b": 8},
        hovermode="closest",
    )
    alt = "An alluvial chart of the communities. The events below it say the same in words."
    with st.container(key="wide_alluvial"):
        charts.show(figure, "alluvial", alt)  # web/messenger.js listens for its clicks

    left, right = st.columns(2, gap="medium")
    with left:
        step = max(view.step, 1)
        st.markdown(f"**{'This' if view.step else 'The next'} step** · {timeline[step].label}")
        _events(timeline, ranked(event for event in timeline.events if event.step == step))
    with right:
        if view.community is None:
            st.markdown("**The largest changes of all**")
            events = sorted(ranked(timeline.events)[:_MOST_EVENTS])
        else:
            st.markdown(f"**What became of** {markdown_safe(timeline.names[view.community])}")
            events = [e for e in timeline.events if view.community in (e.community, *e.others)]
        _events(timeline, events, dated=True)


def _events(timeline: Timeline, events: list[Event], dated: bool = False) -> None:
    if not events:
        st.caption("Nothing changed much.")
        return
    lines = "".join(
        f"<li>{parts.dot(timeline, event.community)}<b>{_KINDS[event.kind]}</b> "
        + (f'<span class="quiet">{parts.end_of(timeline[event.step])}</span> ' if dated else "")
        + f"{escape(event.sentence)}</li>"
        for event in events
    )
    st.html(f'<ul class="events" tabindex="0" aria-label="Events">{lines}</ul>')
