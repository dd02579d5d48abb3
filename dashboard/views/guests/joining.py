"""What a phone that was invited to rate sees. It holds a token, and never the workspace's key."""

import streamlit as st

from dashboard.components.text import flag_generated
from dashboard.markup import markdown_safe
from dashboard.session import current, store
from dashboard.session.access import access
from dashboard.views.guests.dialogs import name_form
from dashboard.views.guests.rating import ENOUGH, RatingForm
from engine.workspace.invitations import Invitation, admit, guest_on
from engine.workspace.records import Guest

_SOMEONE_ELSE = "_someone_else"


def known_guest(invitation: Invitation) -> Guest | None:
    """The guest whom this phone rated as before, under this invitation or an earlier one."""
    if st.session_state.get(_SOMEONE_ELSE):
        return None
    guest = guest_on(invitation.workspace, invitation.data, access().device)
    if guest is None and (guest := invitation.guest(access().me)):
        invitation.remember(guest.id, access().device)
    if guest and guest.invited_to != invitation.id:
        invitation.rejoin(guest.id)
    return guest


def rate_as_guest(invitation: Invitation, guest: Guest | None) -> None:
    """Ask for a name, and then for ratings."""
    token = access().invitation
    data = current.open_data(store.data_setting(invitation.data), invitation.workspace)
    flag_generated(data)

    def join(name: str) -> None:
        admit(token)  # it may have ended since the form was drawn
        invitation.join(name, access().device)
        st.session_state[_SOMEONE_ELSE] = False

    if guest is None:
        st.title(markdown_safe(f"Join “{invitation.name}”"), anchor=False)
        st.write(
            f"Rate about {ENOUGH} {markdown_safe(data.noun)}s, and the group's list will take your "
            "taste into account. Your host can see your ratings."
        )
        name_form("Your name", "Start rating", join)
        return
    st.title(markdown_safe(f"What do you like, {guest.name}?"), anchor=False)
    st.caption("Each tap is saved and goes to your host's screen. Stop when you like.")
    RatingForm(lambda: admit(token).workspace, data, guest.id).draw()
    st.button(
        markdown_safe(f"Not {guest.name}? Join as someone else"),
        type="tertiary",
        on_click=lambda: st.session_state.update({_SOMEONE_ELSE: True}),
    )
