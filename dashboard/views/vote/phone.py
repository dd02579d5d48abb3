"""The Join page: where an invitation's link leads, to rate or to vote."""

from typing import NamedTuple

import htpy as h
import streamlit as st

from dashboard.markup import markdown_safe, show, use_styles
from dashboard.session import store
from dashboard.session.access import access
from dashboard.session.store import action
from dashboard.views.guests import dialogs
from dashboard.views.guests.joining import known_guest, rate_as_guest
from dashboard.views.vote.ballot import ask_who, ballot
from dashboard.views.vote.result import STYLE, heading, round_result
from engine import InputError
from engine.workspace import Poll
from engine.workspace.invitations import Invitation, admit, guest_on
from engine.workspace.polls import PollRound, Voter

_FOLLOW_SECONDS = 3
"""Every phone asks this often whether the host has moved on, so it sets the server's idle load:
about 6 ms a time, or two fifths of a core for a full room of 200."""
_ANSWERS_ARE_IN = "The answers are in", "The group's list is on your host's screen."


class _Scene(NamedTuple):
    """What a phone should be showing: a round of a poll, or else the rating form."""

    target: Invitation | Poll
    poll: Poll | None = None
    poll_round: PollRound | None = None
    voter: Voter | None = None
    is_recognised: bool = False
    """Whether the voter is the guest who rated on this phone, and so did not choose their name."""
    has_voted: bool = False
    """Whether the guest on the rating form voted on a list that has since been revealed."""

    @property
    def stage(self) -> object:
        """Changes when the host reveals a round, starts one or removes this voter."""
        return self.poll_round, self.voter and self.voter.id


def join_page() -> None:
    """One narrow column, which follows the host by itself."""
    use_styles(dialogs.STYLE, STYLE)
    with st.container(horizontal_alignment="center"), st.container(key="join", width=560):
        _screen()
    _follow_the_host()


@st.fragment  # a fragment's runs wait their turn, so a quick tap cannot cut short the one before
def _screen() -> None:
    st.session_state["_stage"] = None
    with store.refusals():
        scene = _scene()
        st.session_state["_stage"] = scene.stage
        if scene.poll and scene.poll_round:
            _vote(scene.poll, scene.poll_round, scene.voter, scene.is_recognised)
        elif isinstance(scene.target, Invitation):
            if scene.has_voted:
                _notice(*_ANSWERS_ARE_IN)
            rate_as_guest(scene.target, known_guest(scene.target))


@st.fragment(run_every=_FOLLOW_SECONDS)
def _follow_the_host() -> None:
    try:
        stage = _scene().stage
    except InputError:
        stage = None
    if stage != st.session_state["_stage"]:
        st.rerun()


def _scene() -> _Scene:
    target, device = admit(access().invitation), access().device
    guest = guest_on(target.workspace, target.data, device) if target.data else None
    poll = target if isinstance(target, Poll) else None
    if isinstance(target, Invitation) and guest:
        poll = Poll.put_to(target.workspace, target.data, [guest.id])
    if poll is None:
        return _Scene(target)
    poll_round = poll.latest_round()
    voter = poll.voter_on(device, poll_round)
    if guest and not voter and not poll_round.revealed:  # this phone need not be asked who it is
        for member in poll.voters(poll_round):
            if member.person == guest.id and not member.has_device and not member.answered:
                poll.take_turn(member.id, device)
                voter = poll.voter_on(device, poll_round)
    if isinstance(target, Invitation) and (poll_round.revealed or not voter):
        return _Scene(target, has_voted=voter is not None)
    is_recognised = bool(guest and voter and voter.person == guest.id)
    return _Scene(target, poll, poll_round, voter, is_recognised)


def _vote(poll: Poll, poll_round: PollRound, voter: Voter | None, is_recognised: bool) -> None:
    token, device = access().invitation, access().device

    def while_invited() -> Poll:
        admit(token)
        return poll

    show(heading(poll_round))
    if poll_round.revealed and poll.data is not None:
        _notice(*_ANSWERS_ARE_IN)
    elif poll_round.revealed:
        show(round_result(poll, poll_round))
    elif voter is None:
        lead = f"You will give stars to {len(poll_round.options)} options, hidden until the reveal."
        show(h.p(".vote-lead")[lead])
        ask_who(poll, poll_round, device, token)
    elif voter.finished:
        _notice(["Thank you, ", h.bdi[voter.name]], "Your votes are saved. Wait for the result.")
        reopen = action(lambda: while_invited().cast(poll_round, voter.id, {}, finished=False))
        st.button("Change my votes", width="stretch", on_click=reopen)
    else:
        ballot(poll, poll_round, voter, device, token)
        if not voter.answered and poll.data is not None and not is_recognised:
            leave = action(lambda: while_invited().pass_on(device))
            st.button(markdown_safe(f"I am not {voter.name}"), type="tertiary", on_click=leave)


def _notice(title: h.Node, text: str) -> None:
    show(h.div(".vote-notice", role="status")[h.h2[title], h.p[text]])
