"""What the Group page and the entry script call."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from dashboard.components.text import counted, listed, shortened
from dashboard.markup import markdown_safe
from dashboard.session import current, members, store
from dashboard.session.state import link_params, update
from dashboard.views.guests import invitations
from dashboard.views.guests.dialogs import dialog, open_dialog, opened
from dashboard.views.guests.guests import guest_dialog
from dashboard.views.guests.rounds import history, pick_button
from dashboard.views.guests.saved import saved_dialog
from dashboard.views.guests.what_if import what_if_panel
from engine.workspace import Poll, Workspace
from engine.workspace.options import Option
from engine.workspace.records import LONGEST_NAME

__all__ = [
    "ask_button",
    "dialogs",
    "history",
    "on_every_page",
    "people_buttons",
    "pick_button",
    "what_if_panel",
]

_PAGES_OF_THE_GROUP = "", "group", "compare", "timeline"


def on_every_page(url_path: str) -> None:
    """Before a host's page runs: seat the guests who have arrived, and list open invitations."""
    with st.sidebar, store.refusals():
        if url_path in _PAGES_OF_THE_GROUP:
            invitations.follow_arrivals()
        invitations.list_open_invitations()


def people_buttons() -> None:
    """The ways to bring real people into the group, for the popover whose key is "picker"."""

    def button(label: str, icon: str, then: Callable[[], None]) -> None:
        def pressed() -> None:
            st.session_state["picker"] = False
            then()

        st.button(label, icon=f":material/{icon}:", on_click=store.action(pressed))

    button("Add a guest", "person_add", partial(open_dialog, "guest"))
    button("Invite", "qr_code_2", invitations.start_inviting)
    button("Saved", "bookmark", partial(open_dialog, "saved"))


def dialogs() -> None:
    """The open dialog, and a line for whatever is under way. Usually it draws nothing."""
    if store.workspace():
        invitations.open_invitation_line()
        _waiting_line()
        _open_vote_line()
        if edits := members.edits(current.dataset(), current.people()):
            label = f"{counted(len(edits), 'what-if')} in effect"
            st.button(label, icon=":material/edit:", on_click=partial(update, tab="what-if"))
    name, guest = opened()
    if name == "guest":
        guest_dialog(guest)
    elif name == "invite":
        dialog("Invite people to rate", invitations.invitation_dialog)
    elif name == "saved":
        dialog("Saved", saved_dialog)


def ask_button(options: Sequence[str]) -> None:
    """Put these options, which are item ids or typed titles, to the members."""
    if st.button("Put it to a vote", icon=":material/how_to_vote:"):
        with store.refusals():
            view = link_params(poll=_put_to_members(options).id, vote_here=False)
            st.switch_page("app_pages/vote.py", query_params=view)


def _put_to_members(options: Sequence[str]) -> Poll:
    """A new poll, unless the same people are already voting on the same options."""
    data, seated = current.dataset(), current.seated()
    names = {person.id: person.name for person in seated}
    if poll := members.poll(seated):
        under_way = poll.latest_round()
        same_options = [option.item or option.label for option in under_way.options] == [*options]
        same_people = {voter.person for voter in poll.voters(under_way)} == names.keys()
        if same_options and same_people and not under_way.revealed:
            return poll
    titles = data.labels_of(option for option in options if option in data.items)
    return Poll.create(
        store.own_workspace(),
        [Option(titles[option], option) if option in titles else option for option in options],
        f"Which {shortened(data.noun, LONGEST_NAME)} should we pick?",
        data=store.data_key(),
        members=names,
    )


def _waiting_line() -> None:
    counted_in = {person.id for person in current.people()}
    if waiting := [person.name for person in current.seated() if person.id not in counted_in]:
        names, verb = markdown_safe(listed(waiting, 4)), "is" if len(waiting) == 1 else "are"
        st.caption(f":material/hourglass_top: {names} {verb} left out until they rate something.")


def _open_vote_line() -> None:
    if (poll := members.poll(current.seated())) and store.read(_is_open, poll, otherwise=False):
        st.page_link(
            "app_pages/vote.py",
            label="This group has a vote under way. Go to it",
            icon=":material/how_to_vote:",
            query_params=link_params(poll=poll.id),
        )


def _is_open(_: Workspace, poll: Poll) -> bool:
    return not poll.latest_round().revealed
