"""What a page says when it cannot show what was asked for."""

from functools import partial

import streamlit as st

from dashboard import jobs
from dashboard.components.text import counted
from dashboard.markup import markdown_safe
from dashboard.session import current
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from engine import InputError
from engine.groups.ballots import AllRatedError

_KEPT = ("data", "members", "party", "arrived", "present")
"""A reset keeps the data, the people and their invitation."""


def show_refusal(refusal: InputError) -> None:
    """The cause, and only those ways out that would change something."""
    st.info(markdown_safe(str(refusal)), icon=":material/info:")
    now = settings()
    fresh = Settings(**{name: value for name, value in vars(now).items() if name in _KEPT})
    with st.container(horizontal=True):
        if isinstance(refusal, jobs.StoppedError):
            st.button(
                "Run", type="primary", icon=":material/play_arrow:", on_click=jobs.visitor().resume
            )
        if isinstance(refusal, AllRatedError):
            st.button("Include rated items", type="primary", on_click=partial(update, rated=True))
        if fresh != now:
            st.button("Reset the controls", on_click=partial(update, **vars(fresh)))


def missing_members() -> None:
    """Say so if a link names people who are not here, since the list is then another group's."""
    named = set(settings().members)
    if named and (missing := named - {person.id for person in current.people()}):
        shown = "a drawn group is shown" if missing == named else "the others are shown"
        st.caption(
            f":material/person_off: This link names {counted(len(missing), 'member')} who cannot "
            f"be found or added, so {shown}."
        )
