"""The reasons for a listed item, and against any other."""

from functools import partial
from html import escape

import streamlit as st

from dashboard.cache import cached
from dashboard.components.tables import member_heading
from dashboard.jobs import queued
from dashboard.session.state import control, settings, update
from engine.groups import Recommendation, explain
from engine.guests import Titles

_ROLES = {"pushed": "▲ Pushed it up", "content": "● Content", "compromised": "▼ Compromised"}


def why(result: Recommendation) -> None:
    """Choose an item, and see each member's view of it."""
    data = result.ballot.data
    left, right = st.columns(2)
    query = right.text_input("Why not…?", placeholder=f"Search any {data.noun}", type="search")
    found = queued(Titles, data).search(query) if query.strip() else []
    if query.strip() and not found:
        right.caption(f"No {data.noun} has a name like that.")
    if found and query != st.session_state.get("_why_query"):
        update(why=found[0])
    st.session_state["_why_query"] = query

    item = settings().why if settings().why in data.items else result.items[0]
    options = list(dict.fromkeys([*found, *result.items, item]))
    labels = data.labels_of(options)
    left.selectbox(
        "Why this?",
        options,
        format_func=labels.__getitem__,
        **control("why", item, lambda chosen: update(why=chosen)),
    )

    explanation = cached(explain, result, item)
    members = result.ballot.members
    cards = "".join(
        f"<li><b>{member_heading(members.index(voice.person.id), voice.person.name)}</b>"
        f"<span class='role'>{_ROLES[voice.role]}</span><p>{escape(voice.sentence)}</p></li>"
        for voice in explanation.voices
    )
    st.html(
        f"<p><b>{escape(explanation.headline)}</b> {escape(' '.join(explanation.sentences))}</p>"
        f"<ul class='voices'>{cards}</ul>"
    )
    if item in settings().veto:
        others = tuple(other for other in settings().veto if other != item)
        st.button("Lift the veto", icon=":material/undo:", on_click=partial(update, veto=others))
