"""Finding named groups, guests and picks again."""

from functools import partial

import streamlit as st

from dashboard.components.text import counted, listed
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.state import control, settings, update
from dashboard.session.store import action
from dashboard.views.guests.dialogs import delete_button, open_dialog, row
from dashboard.views.guests.guests import chosen, party, seat
from dashboard.views.guests.rounds import show_group
from dashboard.views.guests.workspace_panel import workspace_panel
from engine.workspace.records import LONGEST_NAME, NamedGroup


def saved_dialog() -> None:
    """Each kind of thing that is kept, in its own tab."""
    panels = {"Guests": _guests, "Groups": _groups, "Picks": _picks, "Workspace": workspace_panel}
    for tab, draw in zip(st.tabs(list(panels)), panels.values(), strict=True):
        with tab:
            draw()


def _groups() -> None:
    form = st.form("group_name_form", border=False, clear_on_submit=True)
    with form.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        label, example = "Save the group on show as", "Friday night"
        st.text_input(
            label, key="group_name", required=True, max_chars=LONGEST_NAME, placeholder=example
        )
        st.form_submit_button("Save", type="primary", on_click=action(_save_group))
    for group in members.groups().values():
        people = current.named(members.resolve(current.dataset(), group.members))
        names = [person.name for person in people]
        workspace = store.own_workspace()
        with row(group.name, listed(names, 6) or "Nobody yet"):
            if group == party() and chosen() and set(chosen()) != set(group.members):
                change = action(partial(workspace.seat, group.id, chosen(), only=True))
                st.button("Update", help="Save it with the members now on show.", on_click=change)
            st.button("Open", key=f"open_{group.id}", on_click=action(_open_group, group))
            warning = "This ends its invitation. Its guests and picks stay."
            delete_button(group.name, group.id, warning, action(workspace.delete_group, group.id))


def _guests() -> None:
    if not (known := members.guests()):
        st.caption("No guests yet. Those whom you add or invite are kept here.")
        return
    st.caption("Tick who is in the group.")
    here = chosen()
    for person in members.resolve(current.dataset(), known, what_ifs=False):
        ratings = counted(len(person.item_positions), "rating")
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            st.checkbox(
                f"**{markdown_safe(person.name)}** · {ratings}",
                width="stretch",
                **control(f"here_{person.id}", person.id in here, action(_tick, person.id)),
            )
            rate = partial(open_dialog, "guest", person.id)
            st.button("Rate", key=f"rate_{person.id}", on_click=rate)
            warning = "Their ratings cannot be brought back."
            delete_button(person.name, person.id, warning, action(_delete_guest, person.id))
    st.button("See the list", type="primary", width="stretch", on_click=partial(open_dialog, None))


def _picks() -> None:
    data = current.dataset()
    rounds = members.rounds(data, current.people())
    st.caption("What the group on show has picked." if rounds else "This group has no picks yet.")
    for past in reversed(rounds):
        title = data.labels_of([past.item])[past.item]
        with row(title, past.day):
            undo = action(store.own_workspace().undo_round, past.number)
            warning = "It can then be offered again."
            delete_button(f"the pick of {title}", f"round_{past.number}", warning, undo)


def _save_group() -> None:
    ids = tuple(person.id for person in current.seated())
    group = store.own_workspace().save_group(store.data_key(), st.session_state["group_name"], ids)
    update(members=ids, party=group)


def _open_group(group: NamedGroup) -> None:
    show_group(group.members)
    arrived = max((guest.number for guest in members.guests().values()), default=0)
    update(party=group.id, arrived=arrived)
    open_dialog(None)


def _tick(guest: str, is_in: bool) -> None:
    if is_in:
        seat([guest])
    else:
        update(members=tuple(member for member in chosen() if member != guest), weights=())


def _delete_guest(guest: str) -> None:
    if guest in settings().members:
        _tick(guest, False)
    store.own_workspace().delete_guest(guest)
