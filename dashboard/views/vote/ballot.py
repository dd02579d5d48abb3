"""Who is voting on a device, and their ballot. It is the same on a phone and on the host's own."""

from pathlib import Path

import htpy as h
import streamlit as st

from dashboard.markup import asset, markdown_safe, render, show
from dashboard.session.store import action
from dashboard.views.guests.dialogs import name_form
from engine import InputError
from engine.text.groups_votes import MISSING_VOTE
from engine.workspace import Poll
from engine.workspace.invitations import admit
from engine.workspace.polls import VETO, PollRound, Voter
from engine.workspace.records import tidied

_HOW_TO_VOTE = "give each option 1 to 5 stars. A veto rules one out for everyone."

_HERE = Path(__file__)
_MOST_NAME_BUTTONS = 24
"""A group's worth and a few more. In a larger vote, people type their name again."""


def ask_who(poll: Poll, poll_round: PollRound, device: str, token: str | None) -> None:
    """Offer the known voters who have yet to vote, and a form for someone new.

    `token` is a phone's invitation, and None on the host's own device.
    """
    as_host = token is None
    waiting = [
        voter
        for voter in poll.voters(poll_round)
        if not voter.answered and (as_host or not voter.has_device)
    ]

    def take_turn(voter: Voter) -> None:
        _check(token)
        poll.take_turn(voter.id, device, as_host=as_host)

    def join(name: str) -> None:
        for voter in waiting:
            if voter.name.casefold() == tidied(name).casefold() and not voter.has_device:
                return take_turn(voter)
        _check(token)
        poll.join(name, device)
        return None

    if waiting:
        st.write("Who is voting now?" if as_host else "Who are you?")
        with st.container(horizontal=True, gap="xsmall"):
            for voter in waiting[:_MOST_NAME_BUTTONS]:
                take = action(take_turn, voter)
                st.button(
                    markdown_safe(voter.name), f"turn_{voter.id}", type="primary", on_click=take
                )
    if poll.data is None:
        label = "Someone new" if waiting else "Your name"
        name_form(f"{label} (optional)", "Start voting", join, required=False)
    elif not waiting:
        st.info("Every member of the group has voted, or is voting on another device.")


def ballot(poll: Poll, poll_round: PollRound, voter: Voter, device: str, token: str | None) -> None:
    """Stars and a veto for each option. Every tap is saved at once.

    The browser draws it, so a tap never waits for the server, however many are voting.
    """
    key = f"ballot_{poll_round.number}_{voter.id}"
    reply_key = f"_reply_to_{key}"

    def save() -> None:
        if not (message := st.session_state[key].get("message")):
            return
        reply = st.session_state[reply_key] = {"answers": message["id"], "refusal": ""}
        changes = {int(position): mark for position, mark in message["changes"].items()}
        try:
            _check(token)
            poll.cast(poll_round, voter.id, changes, finished=bool(message["finished"]))
            if message["finished"] and token is None:  # the host's device goes to the next voter
                poll.pass_on(device)
        except InputError as refusal:
            reply["refusal"] = str(refusal)

    show(h.p(".vote-lead")[h.b[h.bdi[voter.name]], f", {_HOW_TO_VOTE}"])
    component = st.components.v2.component(
        "ballot",
        html=_markup(),
        css=str(asset(_HERE.with_suffix(".css"))),
        js=str(asset(_HERE.with_suffix(".js"))),
    )
    marks = poll.marks(poll_round, voter.id)
    data = {
        "key": key,
        "options": poll_round.labels,
        "marks": [marks.get(position) for position in range(len(poll_round.options))],
        **st.session_state.get(reply_key, {"answers": "", "refusal": ""}),
    }
    component(key=key, data=data, on_message_change=save)
    st.caption(f"{unanswered(poll_round)} Nobody sees your votes until the result is revealed.")


def unanswered(poll_round: PollRound) -> str:
    """What it means to leave an option blank."""
    if all(option.item for option in poll_round.options):
        return "An option left blank keeps its prediction."
    return MISSING_VOTE


def _check(token: str | None) -> None:
    """An invitation may have ended since the screen was drawn."""
    if token is not None:
        admit(token)


def _markup() -> str:
    stars = [
        h.button(".star", type="button", value=count, aria_label=f"{count} of 5 stars")
        for count in range(1, 6)
    ]
    option = h.div(".option", role="group")[
        h.div(".label")[h.bdi],
        h.div(".marks")[stars, h.button(".veto", type="button", value=VETO)["Veto"]],
    ]
    footer = h.footer[
        h.p(".refusal", role="alert"), h.output, h.button(".done", type="button")["Done"]
    ]
    return str(render(h.div(".ballot")[h.div[h.template[option]], footer]))
