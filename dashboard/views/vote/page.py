"""The Vote page: a form, then the voting, then the result."""

from collections.abc import Sequence
from functools import partial

import htpy as h
import pandas as pd
import streamlit as st

from dashboard.components import tables
from dashboard.components.text import listed, shortened
from dashboard.markup import markdown_safe, show, use_styles
from dashboard.session import store
from dashboard.session.state import settings, update
from dashboard.session.store import action
from dashboard.views.guests import dialogs
from dashboard.views.vote import host, options
from dashboard.views.vote.result import STYLE, heading, round_result
from engine.io.export import safe_csv
from engine.workspace import Poll
from engine.workspace.polls import VETO, PollRound

NEW = "new"
"""The `poll` setting that asks for the form, even while another vote is under way."""

_LATEST_POLLS = 8
_LONGEST_IN_SIDEBAR = 20


def vote_page() -> None:
    """Whichever step the vote on show has reached."""
    use_styles(dialogs.STYLE, STYLE)
    with store.refusals():
        polls: dict[str, Poll] = store.read(Poll.all, otherwise={})
        poll = _on_show(polls)
        with st.sidebar:
            _manage(poll)
            _other_votes([other for other in polls.values() if other != poll])
        if poll is None:
            if settings().poll not in ("", NEW):
                st.info(
                    "This address names a vote that was deleted, or that only its host's browser "
                    "can open. To take part in one, ask the host for the QR code or its link."
                )
            options.new_vote()
            return
        *earlier, poll_round = poll.rounds()
        draft = st.session_state.get(options.draft_key(poll))
        if poll_round.revealed and draft is not None:
            options.next_round(poll, draft)
            return
        show(heading(poll_round))
        if not poll_round.revealed:
            (host.take_turns if settings().vote_here else host.room)(poll, poll_round)
        elif poll.data is None:
            _result(poll, poll_round)
            _earlier_rounds(poll, earlier)
        else:
            _answers(poll, poll_round)


def _on_show(polls: dict[str, Poll]) -> Poll | None:
    """The poll that the link names. With none named, the latest, if it is still under way."""
    if not settings().poll and polls:
        latest = list(polls.values())[-1]
        if not latest.latest_round().revealed:
            update(poll=latest.id)
    return polls.get(settings().poll)


def _result(poll: Poll, poll_round: PollRound) -> None:
    vote = poll.result(poll_round)
    show(round_result(poll, poll_round))
    with st.container(horizontal=True, gap="xsmall"):
        if vote.tied:
            run_off = partial(_draft, poll, vote.tied)
            st.button("Vote again on the tied options", type="primary", on_click=run_off)
        gone = {*vote.vetoed} if vote.tied else {*vote.vetoed, vote.winner}
        others = [label for label in poll_round.labels if label not in gone]
        st.button(
            "Next round, same people",
            icon=":material/replay:",
            type="secondary" if vote.tied else "primary",
            on_click=partial(_draft, poll, others),
        )
        st.button("New vote", icon=":material/add:", on_click=_start_anew)
    _every_vote(poll, poll_round)


def _answers(poll: Poll, poll_round: PollRound) -> None:
    show(h.p(".vote-lead")["The members have answered. The Group page shows what that changes."])
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("See the list with these answers", type="primary"):
            poll.set_aside(False)
            host.back_to_the_list(poll, poll_round)
        st.button("New vote", icon=":material/add:", on_click=_start_anew)
    _every_vote(poll, poll_round)


def _draft(poll: Poll, labels: Sequence[str]) -> None:
    st.session_state[options.draft_key(poll)] = list(labels)


def _every_vote(poll: Poll, poll_round: PollRound) -> None:
    folded = st.expander("Every vote", key="every_vote", on_change="rerun")
    if not folded.open:
        return
    marks = poll.revealed_marks(poll_round)
    voters = [voter for voter in poll.voters(poll_round) if voter.id in marks]
    positions = range(len(poll_round.options))
    sheet = {v.name: [marks[v.id].get(position, "") for position in positions] for v in voters}

    def cell(mark: int | str) -> h.Element:
        if isinstance(mark, int):
            return tables.cell(mark, shade=(mark - 1) / 4)
        return tables.cell("Veto" if mark == VETO else "–")

    rows = [tables.row(h.bdi[name], map(cell, own)) for name, own in sheet.items()]
    columns = [h.bdi[label] for label in poll_round.labels]
    with folded:
        show(tables.table("Stars given", columns, rows, kind="vote-sheet"))
        table = pd.DataFrame(list(sheet.values()), columns=poll_round.labels)
        table.insert(0, "Voter", list(sheet), allow_duplicates=True)
        st.download_button(
            "Download as CSV",
            safe_csv(table),
            "votes.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )


def _earlier_rounds(poll: Poll, rounds: Sequence[PollRound]) -> None:
    if not rounds:
        return
    folded = st.expander("Earlier rounds", key="earlier_rounds", on_change="rerun")
    if folded.open:
        votes = {past.place: poll.result(past) for past in rounds}
        lines = [h.p[h.b[f"Round {n}. "], f"{v.headline} {v.cost}"] for n, v in votes.items()]
        show(lines, within=folded)


def _manage(poll: Poll | None) -> None:
    """What only the host needs, kept off the screen that the room watches."""
    if poll is None:
        return
    st.button(
        "New vote", key="new_vote", icon=":material/add:", width="stretch", on_click=_start_anew
    )
    with st.container(gap=None):
        if not (poll_round := poll.latest_round()).revealed:
            mend = st.popover("Remove a voter", type="tertiary", key="mend", on_change="rerun")
            if mend.open:
                with mend:
                    _remove_voter(poll, poll_round)
        warning = "All of its rounds and votes go, and its link stops working."
        delete = action(_delete, poll)
        dialogs.delete_button("this vote", poll.id, warning, delete, "Delete this vote")


def _remove_voter(poll: Poll, poll_round: PollRound) -> None:
    names = {voter.id: voter.name for voter in poll.voters(poll_round)}
    voter = st.selectbox("Voter", list(names), index=None, format_func=names.__getitem__)
    st.caption("Their votes in this round are struck out, unseen.")
    st.button("Remove", disabled=voter is None, on_click=action(poll.remove_voter, voter))


def _other_votes(polls: Sequence[Poll]) -> None:
    if not polls:
        return
    shown = polls if st.session_state.get("_all_polls") else polls[-_LATEST_POLLS:]
    with st.container(gap=None):
        st.caption("Your other votes")
        for poll in reversed(shown):
            last = poll.latest_round()
            title = shortened(last.question or listed(last.labels, 3), _LONGEST_IN_SIDEBAR)
            st.button(
                f"{markdown_safe(title)} :gray[{markdown_safe(last.day)}]",
                key=f"open_{poll.id}",
                icon=":material/check:" if last.revealed else ":material/pending:",
                type="tertiary",
                on_click=partial(update, poll=poll.id),
            )
        if len(shown) < len(polls):
            st.button("Show all", on_click=lambda: st.session_state.update(_all_polls=True))


def _start_anew() -> None:
    update(poll=NEW)


def _delete(poll: Poll) -> None:
    poll.delete()
    _start_anew()
