"""What an invited phone sees. It holds an invitation's token, and never the workspace's id."""

import streamlit as st

from dashboard.sources import SERVED, open_source, startup_source
from dashboard.ui.cache import held
from dashboard.ui.people import store
from dashboard.ui.people.rating import RatingForm, name_form
from dashboard.ui.state import settings, update
from dashboard.ui.text import markdown_safe
from engine import InputError
from engine.data import SAMPLES, Dataset
from engine.workspace import Invitation


def join() -> None:
    """Ask for a name, and then for ratings."""
    token = settings().invitation
    invitation = Invitation.open(token)
    data, guest = _data(invitation), invitation.guest(settings().me)
    if not guest:
        st.title(markdown_safe(f"Join {invitation.name}"))
        st.write(
            f"Rate about ten {markdown_safe(data.noun)}s, and the group's list will take your "
            "taste into account. Your host can see your ratings."
        )
        name_form("Your name", lambda name: update(me=Invitation.open(token).join(name)))
        return
    st.title(markdown_safe(f"What do you like, {guest.name}?"))
    st.caption("Each tap is saved and goes straight to your host's screen. Stop when you like.")
    RatingForm(invitation.workspace, data, guest.id).draw()


def _data(invitation: Invitation) -> Dataset:
    if invitation.data in SAMPLES:
        return held(open_source, invitation.data)
    if invitation.data == store.data_key(SERVED):
        return held(open_source, startup_source())
    if invitation.data in invitation.workspace.uploads():
        return store.open_upload(invitation.data, invitation.workspace)
    raise InputError("This invitation is for data that the server no longer has open.")
