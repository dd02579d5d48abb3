"""Adding guests on the host's own screen, and finding guests and groups again."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.ui import current
from dashboard.ui.people import members, store
from dashboard.ui.people.dialogs import dialog_guest, open_dialog
from dashboard.ui.people.rating import RatingForm, name_form
from dashboard.ui.people.rounds import remembering
from dashboard.ui.people.store import action
from dashboard.ui.settings.shared import MAX_MEMBERS
from dashboard.ui.state import settings, update
from dashboard.ui.text import counted, listed, markdown_safe
from engine import InputError
from engine.workspace import Guest, NamedGroup
from engine.workspace.store import LONGEST_NAME


def chosen() -> list[str]:
    """The members who were chosen by hand. A drawn group has none, so a guest starts afresh."""
    return [person.id for person in members.resolve(current.dataset(), settings().members)]


def seat(ids: Sequence[str]) -> None:
    """Add people to the chosen members."""
    group = tuple(dict.fromkeys([*chosen(), *ids]))
    update(members=group[:MAX_MEMBERS], weights=())
    if len(group) > MAX_MEMBERS:
        raise InputError(f"A group has at most {MAX_MEMBERS} members. Remove one to add another.")


def guest_dialog() -> None:
    """A name, then ratings, then on to the next guest."""
    known = members.guests()
    guest = known.get(dialog_guest() or "")
    if not guest:
        _ask_name(known)
        return
    st.subheader(markdown_safe(f"What does {guest.name} like?"))
    RatingForm(store.own_workspace(), current.dataset(), guest.id).draw()
    with st.container(key="dialog_footer", horizontal=True, wrap=False):
        st.button("Next guest", width="stretch", on_click=partial(open_dialog, "guest"))
        st.button(
            "See the list", width="stretch", type="primary", on_click=partial(open_dialog, None)
        )


def _ask_name(known: dict[str, Guest]) -> None:
    def add(name: str) -> None:
        guest = store.own_workspace().add_guest(store.data_key(), name)
        seat([guest])
        open_dialog("guest", guest)

    here = members.resolve(current.dataset(), settings().members)
    noun = markdown_safe(current.dataset().noun)
    st.write(f"Anyone can join by rating about ten {noun}s. It takes a minute.")
    name_form("Name", add)
    if here:
        st.caption(markdown_safe(f"In the group: {listed([p.name for p in here], 8)}."))
    if absent := [guest for guest in known.values() if guest.id not in settings().members]:
        st.caption("Or bring back an earlier guest:")
        with st.container(horizontal=True):
            for guest in absent[-MAX_MEMBERS:]:
                back = action(seat, [guest.id])
                st.button(markdown_safe(guest.name), key=f"back_{guest.id}", on_click=back)
    if here:
        st.button("See the list", width="stretch", on_click=partial(open_dialog, None))


def saved_dialog() -> None:
    """Name this group, go back to a named one, and change or delete guests."""
    form = st.form("group_name_form", border=False, clear_on_submit=True)
    with form.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(
            "Save this group as",
            key="group_name",
            max_chars=LONGEST_NAME,
            placeholder="Friday night",
        )
        st.form_submit_button("Save", type="primary", on_click=action(_save_group))
    if not (workspace := store.workspace()):
        return
    if groups := workspace.groups(store.data_key()):
        st.subheader("Groups")
    for group in groups.values():
        names = [person.name for person in members.resolve(current.dataset(), group.members)]
        with _row(group.name, listed(names) or "Nobody yet"):
            st.button("Open", key=f"open_{group.id}", on_click=action(_open_group, group))
            warning = "This also ends its invitation. Its guests stay."
            delete_button(group.id, warning, action(workspace.delete_group, group.id))
    if known := members.guests():
        st.subheader("Guests")
    for person in members.resolve(current.dataset(), known, what_ifs=False):
        with _row(person.name, counted(len(person.items), "rating")):
            st.button(
                "Rate", key=f"rate_{person.id}", on_click=partial(open_dialog, "guest", person.id)
            )
            warning = "Their ratings cannot be brought back."
            delete_button(person.id, warning, action(_delete_guest, person.id))


def delete_button(
    key: str, warning: str, delete: Callable[[], None], label: str = "Delete"
) -> None:
    """Deleting takes a second tap."""
    with st.popover(label, key=f"confirm_{key}"):
        st.write(warning)
        st.button("Delete for good", key=f"delete_{key}", type="primary", on_click=delete)


def _row(name: str, detail: str) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    row.html(f"<b>{escape(name)}</b><br><small>{escape(detail)}</small>")
    return row


def _save_group() -> None:
    ids = tuple(person.id for person in current.people())
    group = store.own_workspace().save_group(store.data_key(), st.session_state["group_name"], ids)
    update(members=ids, party=settings().party or group)


def _open_group(group: NamedGroup) -> None:
    arrived = max((guest.number for guest in members.guests().values()), default=0)
    update(members=group.members[:MAX_MEMBERS], weights=(), party=group.id, arrived=arrived)
    if members.rounds(current.dataset(), current.people()):
        update(**remembering())
    open_dialog(None)


def _delete_guest(guest: str) -> None:
    store.own_workspace().delete_guest(guest)
    if guest in settings().members:
        update(members=tuple(chosen()), weights=())
