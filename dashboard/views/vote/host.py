"""The host's screens while a round is open: one for the room to watch, and one to vote on."""

from functools import partial

import htpy as h
import streamlit as st

from dashboard.components.controls import DRAWN
from dashboard.markup import markdown_safe, show
from dashboard.session import current, store
from dashboard.session.access import access
from dashboard.session.state import link_params, update
from dashboard.session.store import action
from dashboard.views.guests.invitations import FOLLOW_SECONDS, invitation_code
from dashboard.views.vote.ballot import ask_who, ballot, unanswered
from dashboard.views.vote.result import option_list
from engine.groups import STRATEGIES
from engine.workspace import Poll
from engine.workspace.invitations import invite_voters, open_invitations
from engine.workspace.polls import PollRound, Voter

_REVEALING = "Revealing ends the voting, and unfinished ballots count as they stand."
_MANY_VOTERS = 30
"""Beyond this, a projector's screen holds their names only in smaller type."""


def room(poll: Poll, poll_round: PollRound) -> None:
    """The options, the way in, and who has voted. It shows nobody's votes."""
    left, right = st.columns([5, 3], gap="large")
    with left:
        show(option_list(poll_round))
        _turnout(poll, poll_round)
        _small_print(poll, poll_round)
    with right, st.container(key="way_in", border=True):
        _way_in(poll)
        vote_here = partial(update, vote_here=True)
        st.button(
            "Vote on this device", icon=":material/touch_app:", width="stretch", on_click=vote_here
        )


def take_turns(poll: Poll, poll_round: PollRound) -> None:
    """One ballot after another. Each is gone from the screen when its voter is done."""
    left, right = st.columns([5, 3], gap="large")
    with left:
        _turn(poll, poll_round)
    with right, st.container(border=True):
        _turnout(poll, poll_round)
        st.button("Vote on phones", icon=":material/qr_code_2:", on_click=action(_invite, poll))


def back_to_the_list(poll: Poll, poll_round: PollRound) -> None:
    """Go to the Group page, with the group whose list was put to the vote."""
    asked = tuple(voter.person for voter in poll.voters(poll_round) if voter.person)
    update(data=store.data_setting(poll.data or ""))
    if {person.id for person in current.seated()} != set(asked):
        update(**DRAWN | {"members": asked})
    st.switch_page("app_pages/group.py", query_params=link_params(poll=""))


@st.fragment  # so that a tap does not run the rest of the page
def _turn(poll: Poll, poll_round: PollRound) -> None:
    # The host may also open the invitation's link in this browser, and is then another device.
    device = f"host/{access().device}"
    with store.refusals():
        if voter := poll.voter_on(device, poll_round):
            ballot(poll, poll_round, voter, device, token=None)
            return
        lead = "Take turns on this device. Each person's votes are hidden when they are done."
        finished = [voter.finished for voter in poll.voters(poll_round)]
        if poll.data is not None and all(finished):
            show(h.p(".vote-lead")["Every member has voted. You can reveal the result."])
            return
        if any(finished):
            lead = "The votes so far are saved and hidden. Who is next? Or reveal the result."
        show(h.p(".vote-lead")[lead])
        with st.container(width=420):
            ask_who(poll, poll_round, device, token=None)
        show(option_list(poll_round))


@st.fragment(run_every=FOLLOW_SECONDS)
def _turnout(poll: Poll, poll_round: PollRound) -> None:
    with store.refusals():
        if poll.latest_round() != poll_round:  # the host has moved on in another tab
            st.rerun()
        voters = poll.voters(poll_round)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            show(_count(voters), width="content")
            reveal = st.button(
                "Reveal the result",
                icon=":material/celebration:",
                type="primary" if all(voter.finished for voter in voters) else "secondary",
                disabled=not any(voter.answered for voter in voters),
                key="reveal",
            )
        if reveal:
            poll.reveal(poll_round)
            if poll.data is not None:
                back_to_the_list(poll, poll_round)
            st.rerun()
        show(_names(voters))


def _count(voters: list[Voter]) -> h.Element:
    count: h.Node = "Nobody has finished voting yet"
    if finished := sum(voter.finished for voter in voters):
        count = [h.b[finished], f" of {len(voters)} {'has' if finished == 1 else 'have'} voted"]
    return h.div(".vote-roll")[h.p(role="status")[count]]


def _names(voters: list[Voter]) -> h.Element:
    def chip(voter: Voter) -> h.Element:
        state = "has voted" if voter.finished else "has not finished"
        return h.li(class_={"finished": voter.finished}, title=state)[h.bdi[voter.name]]

    return h.div(".vote-roll")[h.ul(class_={"many": len(voters) > _MANY_VOTERS})[map(chip, voters)]]


def _way_in(poll: Poll) -> None:
    tokens = {target: token for token, target in open_invitations(poll.workspace).items()}
    if poll in tokens:
        show(h.p(".vote-scan")["Vote on your phone"])
        invitation_code(tokens[poll])
        return
    show(h.p(".vote-scan")["How will people vote?"])
    if any(not isinstance(target, Poll) and target.data == poll.data for target in tokens):
        st.write("Guests who joined on their phones have the ballot there already.")
    invite = action(_invite, poll)
    st.button("Vote on phones", icon=":material/qr_code_2:", width="stretch", on_click=invite)
    st.caption("Shows a QR code, which opens this vote and nothing else of yours.")


def _invite(poll: Poll) -> None:
    invite_voters(poll)
    update(vote_here=False)


def _small_print(poll: Poll, poll_round: PollRound) -> None:
    rule = STRATEGIES[poll_round.strategy]
    counting = f"The rule is {rule.label}. {rule.summary}"
    if poll.data is not None:
        counting = "The answers will replace the predictions on the Group page."
    st.caption(markdown_safe(f"{counting} {unanswered(poll_round)} {_REVEALING}"))
