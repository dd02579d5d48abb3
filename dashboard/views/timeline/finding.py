"""The sentence that the page opens on: the strongest change, or that there was none."""

from functools import partial

import streamlit as st

from dashboard.components import text
from dashboard.session.state import update
from dashboard.views.timeline.view import Shown
from engine.network import Event
from engine.network.resampling import is_thin, typical, verdict_in_words
from engine.text.timeline import date_range


def finding(shown: Shown, stopped: bool) -> None:
    """The headline, what it rests on, and a button that goes to the change that it names.

    `stopped` is whether the visitor has stopped the resampling.
    """
    strongest = max(shown.events, key=strength, default=None)
    sentence, *bold = _headline(shown, strongest)
    with st.container(horizontal=True, vertical_alignment="center", key="timeline_finding"):
        with st.container(key="timeline_headline"):
            text.finding(sentence, *bold, context=_context(shown, stopped))
        if strongest:
            st.button("Show me", type="primary", on_click=partial(show_event, strongest))


def strength(event: Event) -> tuple[bool, float]:
    """Merges and splits rank above the rest, and then the largest and surest."""
    return bool(event.others), event.size * event.recurrence


def show_event(event: Event) -> None:
    """Set the snapshots before and after a change side by side, with its community picked out."""
    update(snapshot=event.step, beside=event.step - 1, community=event.community, item="")


def _headline(shown: Shown, strongest: Event | None) -> tuple[str, ...]:
    """The sentence, then the phrases to pick out."""
    timeline, reliability = shown.timeline, shown.reliability
    if not timeline.names:
        return (f"With these settings no two {timeline.data.noun}s are linked.",)
    if strongest:
        when = date_range(strongest.start, strongest.end)
        names = [shown.names[c] for c in (strongest.community, *strongest.others)]
        return f"The strongest change came {when}: {strongest.sentence}", when, *names
    sentence = _verdict(shown)
    if reliability and reliability.verdict in ("loose", "clear") and len(timeline) > 1:
        stable = "No merge, split or other large change stands out from chance."
        return f"{sentence} {stable}", stable
    return (sentence,)


def _verdict(shown: Shown) -> str:
    return verdict_in_words(
        shown.timeline, shown.reliability.verdict if shown.reliability else None
    )


def _context(shown: Shown, stopped: bool) -> str:
    reliability = shown.reliability
    if not shown.timeline.names:
        return " ".join(shown.timeline.notes)
    if is_thin(shown.timeline):
        return "A story needs a few dozen people who each rate several of the same items."
    if reliability is None:
        if stopped:
            return "The check was stopped, so it is not known which of these are more than chance."
        return "Now checking which of them, and which changes, come back with half of the people."
    agreement = typical(reliability.agreement) or 0
    usually = " typically" if len(shown.timeline) > 1 else ""
    halves = (
        f"Two random halves of the people{usually} agree on them by {agreement:.2f}, where 0 is "
        "chance and 1 is in full."
    )
    if not reliability.events:
        return halves
    changes = text.counted(len(reliability.events), "change")
    return f"{_verdict(shown)} {halves} Play to see the {changes} that held up."
