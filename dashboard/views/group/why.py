"""The reasons against any item that is not on the list."""

from functools import partial

import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import notes
from dashboard.jobs import queued
from dashboard.markup import markdown_safe, show
from dashboard.session.state import settings, update
from dashboard.views.group import drawing
from dashboard.views.group.listing import Listing, title_of
from engine.groups import Recommendation, explain
from engine.guests import Titles

_OTHER_MATCHES = 4


def asked_about(shown: Listing) -> str | None:
    """The item that the visitor asked about, if it is not on the list."""
    item = settings().why
    return item if item in shown.data.items and item not in shown.items else None


def why_not(shown: Listing, result: Recommendation) -> None:
    """Search for any item, and see the reasons and each member's view."""
    data = shown.data
    query = st.text_input(
        "Why not…?",
        key="why_query",
        placeholder=f"Type any {data.noun} to see why it missed the list",
        type="search",
        label_visibility="collapsed",
        width=480,
        on_change=lambda: update(why=next(iter(_search(shown)), "")),
    )
    found = _search(shown)
    if query and not found:
        notes([f"No {data.noun} in this data has a name like that."])
    item = settings().why
    if item not in found and not asked_about(shown):
        return
    if others := [other for other in found if other != item][:_OTHER_MATCHES]:
        with st.container(horizontal=True, gap="small", vertical_alignment="center"):
            st.caption("Or did you mean", width="content")
            for other in others:
                label, ask = markdown_safe(title_of(data, other)), partial(update, why=other)
                st.button(label, key=f"why_{other}", type="tertiary", on_click=ask)
    show(drawing.reasons(shown, cached(explain, result, item)))
    if item in settings().veto:
        rest = tuple(other for other in settings().veto if other != item)
        st.button("Lift the veto", icon=":material/undo:", on_click=partial(update, veto=rest))


def _search(shown: Listing) -> list[str]:
    query = (st.session_state.get("why_query") or "").strip()
    return queued(Titles, shown.data).search(query) if query else []
