"""Choosing who is in the group."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from dashboard.cache import cached
from dashboard.components import controls
from dashboard.components.text import counted, listed, shortened
from dashboard.session import current, members, names
from dashboard.session.current import Origin
from dashboard.session.settings import MAX_MEMBERS
from dashboard.session.state import control, settings, update
from dashboard.views.guests import panels
from engine.data import Dataset
from engine.groups.forming import COHESIONS
from engine.groups.tastes import taste_summary

_MOST_LISTED = 1_000
"""A longer menu is slow to send and to open, so a search box narrows it first."""


def choose(ids: Iterable[str]) -> None:
    """Make these people the group. With nobody, it stays empty."""
    chosen = tuple(ids)[:MAX_MEMBERS]
    update(**controls.DRAWN | {"members": chosen, "empty": not chosen})


def toolbar() -> None:
    """Members and Another group, for a horizontal container."""
    if not settings().present:
        picker = st.popover("Members", icon=":material/group:", key="picker", on_change="rerun")
        if picker.open:
            with picker, st.container(width=440):
                _picker()
    another = partial(st.button, "Another group", icon=":material/shuffle:")
    if not current.are_real():
        another(on_click=partial(controls.draw, seed=settings().seed + 1))
    elif (group := current.own_group()) is not None and len(current.dataset().groups) > 1:
        another(on_click=partial(_show_the_next, group))


def _show_group(group: str) -> None:
    update(**controls.DRAWN | {"group": group})


def _show_the_next(group: str) -> None:
    groups = list(current.dataset().groups)
    _show_group(groups[(groups.index(group) + 1) % len(groups)])


def _picker() -> None:
    data = current.dataset()
    with st.container(horizontal=True, gap="xsmall"):
        panels.people_buttons()
    if data.groups:
        _own_groups(data)
    _search(data)
    if current.are_real():
        strangers = partial(controls.draw, seed=settings().seed + 1)
        st.button("Draw a group of strangers instead", type="tertiary", on_click=strangers)
    else:
        _strangers()


def _own_groups(data: Dataset) -> None:
    shown = current.own_group()
    query = ""
    if len(data.groups) > _MOST_LISTED:
        query = st.text_input("Find a group", placeholder="Part of its id", type="search")
    labels = cached(_matching_groups, data, query.strip().casefold())
    if shown is not None and shown not in labels:
        labels = {shown: _group_label(data, shown)} | labels
    st.selectbox(
        "One of the data's own groups",
        list(labels),
        index=None,
        format_func=labels.__getitem__,
        filter_mode="contains",
        **control("group", shown, lambda group: _show_group(group or "")),
    )


def _matching_groups(data: Dataset, query: str) -> dict[str, str]:
    found = [group for group in data.groups if query in data.group_label(group).casefold()]
    return {group: _group_label(data, group) for group in sorted(found, key=len)[:_MOST_LISTED]}


def _group_label(data: Dataset, group: str) -> str:
    facts = [counted(len(data.groups[group]), "member")]
    if chosen := data.choices.get(group):
        facts.append(counted(len(chosen), "past choice"))
    return f"{shortened(data.group_label(group))} · {listed(facts)}"


def _search(data: Dataset) -> None:
    """Any user, and any guest of the workspace."""
    query = ""
    if len(data.users) > _MOST_LISTED:
        query = st.text_input("Find users", placeholder="Part of a name or id", type="search")
    invent, seated = current.invents_names(), [person.id for person in current.seated()]
    labels = {guest.id: f"{guest.name} · guest" for guest in members.guests().values()}
    labels |= cached(_matching_users, data, query.strip().casefold(), invent)
    labels |= {user: _user_label(data, user, invent) for user in seated if user not in labels}
    st.multiselect(
        "Members",
        list(labels),
        format_func=labels.__getitem__,
        max_selections=max(MAX_MEMBERS, len(seated)),
        select_all=False,
        filter_mode="contains",  # it keeps the order, where fuzzy matching favours short labels
        placeholder="Type a name, an id or a genre",
        **control("members", seated, choose),
    )


def _matching_users(data: Dataset, query: str, invent: bool) -> dict[str, str]:
    """Short names come first, so that 'User 15' is found before 'User 159'."""
    handles = {user: data.handle(user) for user in data.users.tolist()}
    found = [
        user
        for user, handle in handles.items()
        if query in handle.casefold() or (invent and query == names.made_up(data, user).casefold())
    ]
    found.sort(key=lambda user: len(handles[user]))
    return {user: _user_label(data, user, invent) for user in found[:_MOST_LISTED]}


def _user_label(data: Dataset, user: str, invent: bool) -> str:
    """It ends differently for any two users, since a menu tells its options apart by label."""
    made_up = names.made_up(data, user) if invent else ""
    own_id = f"id {user}" if user in data.user_names else ""
    parts = made_up, shortened(data.handle(user)), own_id, taste_summary(data, data.person(user))
    return " · ".join(filter(None, parts))


def _strangers() -> None:
    now = settings()
    by_preset = current.origin() is Origin.DRAWN and now.cohesion is None
    st.segmented_control(
        "Or draw a group",
        list(COHESIONS),
        format_func=COHESIONS.__getitem__,
        **control(
            "preset",
            now.preset if by_preset else None,
            lambda preset: controls.draw(preset=preset or now.preset, cohesion=None),
        ),
    )
    size = min(max(len(current.seated()), 2), MAX_MEMBERS)
    st.slider(
        "Group size", 2, MAX_MEMBERS, **control("size", size, lambda n: controls.draw(size=n))
    )
