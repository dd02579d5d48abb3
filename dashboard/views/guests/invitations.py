"""Inviting people to rate on their own phones, and seating them as they arrive."""

import streamlit as st

from dashboard.components.text import counted
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.links import link, origins_for_phones
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from dashboard.session.store import action
from dashboard.views.guests.dialogs import footer, open_dialog
from dashboard.views.guests.guests import chosen, open_token, party, seat
from engine.workspace.invitations import end_invitation, invite
from engine.workspace.records import Guest

_POLL_SECONDS = 2


def start_inviting() -> None:
    """Open the group on show to invited guests, naming it first if it has no name."""
    workspace = store.own_workspace()
    if not party():
        update(party=workspace.save_group(store.data_key(), "Our group", chosen()))
    invite(workspace, settings().party)
    open_dialog("invite")


def invitation_dialog() -> None:
    """The QR code and the link, what they grant, and who has come."""
    import segno

    if not (token := open_token()):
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
    arrivals = members.resolve(current.dataset(), [guest.id for guest in _invited()])
    names = [f"{person.name} ({counted(len(person.items), 'rating')})" for person in arrivals]
    st.write(
        f"**Joined:** {markdown_safe(', '.join(names))}" if names else "Nobody has joined yet."
    )
    st.code(address, language=None, wrap_lines=True)
    st.caption("The link lets someone rate into this group. It shows them nobody else's ratings.")
    footer("End invitation", action(_end))


def follow_arrivals() -> None:
    """Seat whoever has come, and look out for more guests and ratings while they may come."""
    if not settings().party or not (workspace := store.workspace()):
        return
    seen = workspace.revision()
    if new := [guest for guest in _invited() if guest.number > settings().arrived]:
        update(arrived=new[-1].number)
        everyone = members.groups()[settings().party].members
        action(seat, [guest.id for guest in new] if chosen() else everyone)()
        st.rerun()
    if open_token():
        _watch(seen)


@st.fragment(run_every=_POLL_SECONDS)
def _watch(seen: object) -> None:
    workspace = store.workspace()
    if not workspace or workspace.revision() != seen:
        st.rerun()


def _invited() -> list[Guest]:
    return [guest for guest in members.guests().values() if guest.invited_to == settings().party]


def _end() -> None:
    end_invitation(store.own_workspace(), settings().party)
    open_dialog(None)
