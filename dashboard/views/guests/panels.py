"""What the Group page calls."""

from functools import partial

import streamlit as st

from dashboard.components.text import counted
from dashboard.session import current, members, store
from dashboard.session.state import update
from dashboard.views.guests.dialogs import dialog, open_dialog, opened
from dashboard.views.guests.guests import guest_dialog
from dashboard.views.guests.invitations import follow_arrivals, invitation_dialog, start_inviting
from dashboard.views.guests.rounds import history, pick_panel
from dashboard.views.guests.saved import saved_dialog
from dashboard.views.guests.what_if import what_if_panel
from dashboard.views.guests.workspace_panel import offer_workspaces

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
