"""What an invited phone sees. It holds an invitation's token, and never the workspace's id."""

import streamlit as st

from dashboard.components import recent_links
from dashboard.components.text import flag_generated
from dashboard.markup import markdown_safe
from dashboard.session import current, store
from dashboard.session.state import settings, update
from dashboard.views.guests.rating import RatingForm, name_form
from engine.workspace.invitations import admit


@st.fragment  # a fragment's runs wait their turn, so a quick tap cannot cut short the one before
def join() -> None:
    """Ask for a name, and then for ratings."""
    with store.refusals():
        token = settings().invitation
        invitation = admit(token)
        data = current.open_data(store.data_setting(invitation.data), invitation.workspace)
        flag_generated(data)
        if guest := invitation.guest(settings().me):
            st.title(markdown_safe(f"What do you like, {guest.name}?"))
            st.caption("Each tap is saved and goes to your host's screen. Stop when you like.")
            recent_links.remember(token, guest.id, "join")
            RatingForm(lambda: admit(token).workspace, data, guest.id).draw()
            return
        st.title(markdown_safe(f"Join “{invitation.name}”"))
        st.write(
            f"Rate about ten {markdown_safe(data.noun)}s, and the group's list will take your "
            "taste into account. Your host can see your ratings."
        )
        recent_links.offer(token, "Carry on with your ratings from", forget=settings().me)
        name_form("Your name", lambda name: update(me=admit(token).join(name)))
