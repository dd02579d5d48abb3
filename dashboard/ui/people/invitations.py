"""Inviting people to rate on their own phones, and seating them as they arrive."""

import streamlit as st

from dashboard.ui import current
from dashboard.ui.people import members, store
from dashboard.ui.people.dialogs import open_dialog
from dashboard.ui.people.guests import chosen, seat
from dashboard.ui.people.links import link, origins_for_phones
from dashboard.ui.people.store import action
from dashboard.ui.settings import Settings
from dashboard.ui.state import settings, update
from dashboard.ui.text import counted, markdown_safe
from engine.workspace import Guest, end_invitation, invitation_token, invite

_POLL_SECONDS = 3


def start_inviting() -> None:
    """Open the group on show to invited guests, naming it first if it has no name."""
    workspace, key = store.own_workspace(), store.data_key()
    if settings().party not in workspace.groups(key):
        update(party=workspace.save_group(key, "Our group", chosen()))
    invite(workspace, settings().party)
    open_dialog("invite")


def invitation_dialog() -> None:
    """The QR code and the link, what they grant, and who has come."""
    import segno

    if not (token := _token()):
        st.write("This invitation has ended.")
        return
    origins = origins_for_phones()
    origin = next(iter(origins), None)
    if len(origins) > 1:
        origin = st.selectbox("This computer's address on your network", origins)
    address = link(Settings(invitation=token), "join", origin)
    if origins:
        code = segno.make(address, error="l").png_data_uri(scale=6, border=3)
        st.html(f'<img class="qr" src="{code}" alt="QR code of the invitation link">')
    else:
        st.info(
            "Phones cannot reach this server, so the link opens on this computer only. "
            "For a QR code, start Tastemates with `tastemates --host 0.0.0.0`."
        )
    st.code(address, language=None, wrap_lines=True)
    st.caption("The link lets someone rate into this group. It shows them nobody else's ratings.")
    arrivals = members.resolve(current.dataset(), [guest.id for guest in _invited()])
    names = [f"{person.name} ({counted(len(person.items), 'rating')})" for person in arrivals]
    st.write(markdown_safe(f"Joined: {', '.join(names)}" if names else "Nobody has joined yet."))
    with st.container(key="dialog_footer", horizontal=True, wrap=False):
        st.button("End invitation", width="stretch", on_click=action(_end))
        st.button(
            "See the list", width="stretch", type="primary", on_click=lambda: open_dialog(None)
        )


def follow_arrivals() -> None:
    """Seat whoever has come, and look out for more guests and ratings while they may come."""
    if not settings().party:
        return
    if new := [guest for guest in _invited() if guest.number > settings().arrived]:
        update(arrived=new[-1].number)
        action(seat, [guest.id for guest in new])()
        st.rerun()
    if _token():
        _watch(_news())


@st.fragment(run_every=_POLL_SECONDS)
def _watch(seen: object) -> None:
    if _news() != seen:
        st.rerun()


def _news() -> object:
    return members.resolve(current.dataset(), [guest.id for guest in _invited()])


def _invited() -> list[Guest]:
    return [guest for guest in members.guests().values() if guest.invited_to == settings().party]


def _token() -> str | None:
    workspace = store.workspace()
    return invitation_token(workspace, settings().party) if workspace else None


def _end() -> None:
    end_invitation(store.own_workspace(), settings().party)
    open_dialog(None)
