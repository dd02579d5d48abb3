"""What a page says when it cannot show what was asked for."""

from functools import partial
from pathlib import Path

import streamlit as st

from dashboard import jobs
from dashboard.components.text import counted
from dashboard.launch import launch
from dashboard.markup import asset, markdown_safe
from dashboard.session import current, store
from dashboard.session.browser import browser
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from engine import InputError
from engine.groups.ballots import AllRatedError


def show_refusal(refusal: InputError) -> None:
    """The cause, and only those ways out that would change something."""
    st.info(markdown_safe(str(refusal)), icon=":material/info:")
    now = settings()
    fresh = now.subject().changed(present=now.present, strategy=Settings.strategy)
    with st.container(horizontal=True):
        if isinstance(refusal, jobs.StoppedError):
            st.button(
                "Run", type="primary", icon=":material/play_arrow:", on_click=jobs.visitor().resume
            )
        if isinstance(refusal, AllRatedError):
            st.button("Include rated items", type="primary", on_click=partial(update, rated=True))
        if fresh != now:
            st.button("Reset the controls", on_click=partial(update, **vars(fresh)))


def workspace_at_risk() -> None:
    """Say so if this visitor's workspace may not be there next time, and what to do about it."""
    if not store.workspace():
        return
    if not launch().disk_lasts:
        st.warning(
            "This server may lose your workspace when it restarts. To keep it, download it from "
            "**Workspace** on the Data page."
        )
    elif browser().keeps_nothing:
        st.warning(
            "This browser cannot remember your workspace. Before you reload or leave, copy its "
            "link from **Workspace** on the Data page."
        )


def explain_a_closed_door() -> None:
    """Have a phone say why, once the server is out of its reach. Nothing is drawn until then."""
    script = str(asset(Path(__file__).with_name("door_closed.js")))
    message = (
        "Your host has ended the invitation, or their computer cannot be reached. "
        "Whatever you sent before now was saved."
    )
    st.components.v2.component("door_closed", js=script)(key="unseen_door", data=message)


def missing_members() -> None:
    """Say so if a link names people who are not here, since the list is then another group's."""
    named = set(settings().members)
    if named and (missing := named - {person.id for person in current.seated()}):
        shown = "another group is shown" if missing == named else "the others are shown"
        st.caption(
            f":material/person_off: This link names {counted(len(missing), 'member')} who cannot "
            f"be found or added, so {shown}."
        )
