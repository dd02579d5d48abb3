"""What the Group page calls."""

from functools import partial

import streamlit as st

from dashboard.ui import current
from dashboard.ui.people import members, store
from dashboard.ui.people.dialogs import dialog, open_dialog, opened
from dashboard.ui.people.guests import guest_dialog
from dashboard.ui.people.invitations import follow_arrivals, invitation_dialog, start_inviting
from dashboard.ui.people.keeping import offer_workspaces
from dashboard.ui.people.rounds import history, pick_panel
from dashboard.ui.people.saved import saved_dialog
from dashboard.ui.people.what_if import what_if_panel
from dashboard.ui.state import update
from dashboard.ui.text import counted

__all__ = ["guest_panel", "history", "pick_panel", "what_if_panel"]


def guest_panel() -> None:
    """A few buttons for the row of group controls, and the dialogs behind them."""
    if st.button("Add a guest", icon=":material/person_add:"):
        open_dialog("guest")
    if st.button("Invite", icon=":material/qr_code_2:"):
        store.action(start_inviting)()
    if st.button("Saved", icon=":material/bookmark:"):
        open_dialog("saved")
    if not store.workspace():
        offer_workspaces()
    elif edits := members.edits(current.dataset(), current.people()):
        label = f"{counted(len(edits), 'what-if')} in effect"
        st.button(label, icon=":material/edit:", on_click=partial(update, tab="what-if"))
    with store.refusals():
        follow_arrivals()
    name, guest = opened()
    if name == "guest":
        guest_dialog(guest)
    elif name == "invite":
        dialog("Invite people to rate", invitation_dialog)
    elif name == "saved":
        dialog("Saved", saved_dialog)
