"""Adding guests on the host's own screen."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.components.controls import DRAWN
from dashboard.components.text import counted, listed
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.settings import MAX_MEMBERS
from dashboard.session.state import settings, update
from dashboard.views.guests.dialogs import dialog, footer, name_form, open_dialog
from dashboard.views.guests.rating import ENOUGH, RatingForm
from engine import InputError
from engine.workspace import Poll
from engine.workspace.invitations import Invitation, open_invitations
from engine.workspace.records import Guest, NamedGroup


def chosen() -> list[str]:
    """The members who were chosen by hand. A drawn group has none."""
    return [person.id for person in members.resolve(current.dataset(), settings().members)]


def party() -> NamedGroup | None:
    """The named group that is on show. Once all of its members have left the view, it is not."""
    group = members.groups().get(settings().party)
    return group if group and (not group.members or {*group.members} & {*chosen()}) else None


def invited_groups() -> dict[str, Invitation]:
    """The groups of this data set that have an open invitation, by token."""
    live: dict[str, Invitation | Poll] = store.read(open_invitations, otherwise={})
    return {
        token: target
        for token, target in live.items()
        if isinstance(target, Invitation) and target.data == store.data_key()
    }


def seat(ids: Sequence[str]) -> None:
    """Add people to the chosen members, and to the group that others are being invited to."""
    group, named = tuple(dict.fromkeys([*chosen(), *ids])), party()
    update(**DRAWN | {"members": group[:MAX_MEMBERS]})
    if len(group) > MAX_MEMBERS:
        raise InputError(f"A group has at most {MAX_MEMBERS} members. Remove one to add another.")
    if named and any(named.id == target.id for target in invited_groups().values()):
        store.own_workspace().seat(named.id, ids)


def guest_dialog(guest_id: str) -> None:
    """A name, then ratings, then on to the next guest."""
    if guest := members.guests().get(guest_id):
        dialog(f"What does {guest.name} like?", partial(_rate, guest))
    else:
        dialog("Add a guest", _ask_name)


def _rate(guest: Guest) -> None:
    RatingForm(store.own_workspace, current.dataset(), guest.id).draw()
    footer("Next guest", partial(open_dialog, "guest"))


def _ask_name() -> None:
    people, by_hand = current.seated(), chosen()
    noun = markdown_safe(current.dataset().noun)
    st.write(f"Anyone can join by rating about {ENOUGH} {noun}s. It takes a minute.")
    name_form("Name", "Start rating", _add)
    if by_hand:
        st.caption(markdown_safe(f"So far: {listed([p.name for p in people], MAX_MEMBERS)}."))
        st.button("See the list", width="stretch", on_click=partial(open_dialog, None))
    elif people:
        label = f"Keep the {counted(len(people), 'user')} now on show in the group"
        has_room = len(people) < MAX_MEMBERS
        st.checkbox(label, has_room and current.are_real(), "keep_drawn", disabled=not has_room)
    if members.guests().keys() - set(by_hand):
        back = partial(open_dialog, "saved")
        st.button("Bring back an earlier guest", type="tertiary", on_click=back)


def _add(name: str) -> None:
    if len(chosen()) >= MAX_MEMBERS:
        raise InputError(f"This group is full: it holds at most {MAX_MEMBERS} people.")
    kept = current.seated() if st.session_state.get("keep_drawn") else ()
    guest = store.own_workspace().add_guest(store.data_key(), name)
    open_dialog("guest", guest)
    seat([*(person.id for person in kept), guest])
