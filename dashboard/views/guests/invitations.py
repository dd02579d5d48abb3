"""Inviting people to rate on their own phones, and seating them as they arrive."""

import htpy as h
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import counted
from dashboard.markup import markdown_safe, show
from dashboard.session import current, members, store
from dashboard.session.links import invitation_link, open_door
from dashboard.session.settings import MAX_MEMBERS
from dashboard.session.state import settings, update
from dashboard.session.store import action
from dashboard.views.guests.dialogs import footer, open_dialog
from dashboard.views.guests.guests import chosen, invited_groups, party, seat
from engine.workspace import Poll
from engine.workspace.invitations import Invitation, end_invitation, invite, open_invitations
from engine.workspace.records import Guest

FOLLOW_SECONDS = 1
"""How often a host's page looks for news. Half of the two seconds within which it should follow."""


def start_inviting() -> None:
    """Open the group on show to invited guests, or go back to the invitation that is open.

    There is one at a time, so that the link on the host's screen is the one that was handed out.
    """
    workspace = store.own_workspace()
    if invited := [target.id for target in invited_groups().values()]:
        if settings().party not in invited or not party():
            update(party=invited[-1], arrived=0)
    else:
        if not party():
            # Guests take the place of drawn strangers, and join anyone else.
            real = [person.id for person in current.seated()] if current.are_real() else chosen()
            staying = real if len(real) < MAX_MEMBERS or chosen() else []
            update(party=workspace.save_group(store.data_key(), "Our group", staying), arrived=0)
        invite(workspace, settings().party)
    open_dialog("invite")


def invitation_dialog() -> None:
    """The QR code and the link, what they grant, and who has come."""
    tokens = {target.id: token for token, target in invited_groups().items()}
    if settings().party not in tokens:
        st.write("This invitation has ended.")
        return
    invitation_code(tokens[settings().party])
    arrivals = members.resolve(current.dataset(), [guest.id for guest in _invited()])
    names = [f"{p.name} ({counted(len(p.item_positions), 'rating')})" for p in arrivals]
    st.write(
        f"**Joined:** {markdown_safe(', '.join(names))}" if names else "Nobody has joined yet."
    )
    st.caption(
        "Until you end the invitation, its link lets someone rate into this group. It opens "
        "nothing else of yours, and shows nobody else's ratings."
    )
    footer("End invitation", action(_end_all_to_groups))


def invitation_code(token: str) -> None:
    """An invitation as a QR code and as a link, at an address that phones can reach."""
    origins, code = open_door(token), st.container()
    origin = next(iter(origins), None)
    if len(origins) > 1:
        origin = st.selectbox("This computer's address on your network", origins)
    address = invitation_link(token, origin)
    if origins:
        image = h.img(".qr", src=cached(_qr_code, address), alt="QR code of the invitation's link")
        show(image, within=code)
    else:
        code.info(
            "Other devices cannot reach Tastemates, so this link works on this computer only. "
            "Connect it to a network, and start it with `tastemates`, without `--host`."
        )
    st.container(key="invitation_link").code(address, language=None, wrap_lines=True)


def list_open_invitations() -> None:
    """Every link that still admits people, each with the way to end it."""
    live: dict[str, Invitation | Poll] = store.read(open_invitations, otherwise={})
    for token, target in live.items():
        open_door(token)  # after a restart, the phones that were let in come back by themselves
        if isinstance(target, Invitation):
            purpose = f"join “{target.name}”"
        elif question := target.latest_round().question:
            purpose = f"vote on “{question}”"
        else:
            purpose = "vote"
        with st.container(border=True, gap="xsmall"):
            st.caption(f"**Invitation open.** Its link lets anyone {markdown_safe(purpose)}.")
            end = action(end_invitation, target.workspace, target.id)
            st.button("End it", key=f"end_{target.id}", icon=":material/link_off:", on_click=end)


def open_invitation_line() -> None:
    """Say that guests may still join, and offer the code again."""
    if invited_groups():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption("Your invitation is open: anyone with its link can join.", width="content")
            st.button("Show the code", type="tertiary", on_click=action(start_inviting))


def follow_arrivals() -> None:
    """Seat whoever has come, and look out for more guests and ratings while they may come."""
    if not settings().party or not (workspace := store.workspace()):
        return
    seen = workspace.revision()
    if new := [guest for guest in _invited() if guest.number > settings().arrived]:
        update(arrived=new[-1].number)
        everyone = members.groups()[settings().party].members
        action(seat, [guest.id for guest in new] if chosen() else everyone)()
    if invited_groups():
        _rerun_on_change(seen)


@st.fragment(run_every=FOLLOW_SECONDS)
def _rerun_on_change(seen: object) -> None:
    workspace = store.workspace()
    if not workspace or workspace.revision() != seen:
        st.rerun()


def _invited() -> list[Guest]:
    return [guest for guest in members.guests().values() if guest.invited_to == settings().party]


def _qr_code(address: str) -> str:
    import segno

    # The lowest error correction gives the largest squares, which scan from the back of a room.
    return segno.make(address, error="l").png_data_uri(scale=6, border=3)


def _end_all_to_groups() -> None:
    """A workspace of format 1 may have several that are open."""
    for target in invited_groups().values():
        end_invitation(target.workspace, target.id)
    open_dialog(None)
