"""The form on which a host types the options, for a new vote or for its next round."""

import re
from collections.abc import Sequence

import htpy as h
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import listed
from dashboard.markup import markdown_safe, show
from dashboard.session import store
from dashboard.session.state import update
from dashboard.views.guests.rounds import MAKE_UP
from dashboard.views.vote.result import result_card
from engine import groups
from engine.text.groups_votes import MISSING_VOTE
from engine.workspace import Poll
from engine.workspace.invitations import invite_voters
from engine.workspace.options import LONGEST_QUESTION, MOST_OPTIONS, checked_options

_RULES = "average", "least-misery", "borda", "copeland"
"""The well-known ways to pick one winner in which the order of the voters does not matter."""

_FEW_VOTERS = 8
"""A table of friends, by judgement. Making up for last time can give one voter most of the say,
which a whole class should choose and not get by default."""

_EXAMPLE_QUESTION = "Where do we eat on Friday?"
_EXAMPLE_VOTES = {
    "Thai Garden": [5, 5, 4, 2],
    "Pizza by the river": [4, 3, 3, 4],
    "The noodle bar": [2, 3, 1, 5],
}
_EXAMPLE_VOTERS = ["Ana", "Ben", "Cleo", "Dev"]


def new_vote() -> None:
    """The form, beside an example of where it leads."""
    show(
        h.h1(".vote-question")["Which of our own options do we take?"],
        h.p(".vote-lead")[
            "List what is on offer, and everyone gives each option stars, hidden until the "
            "reveal. You get one winner, the reason, and the name of whoever gave up most for it."
        ],
    )
    form, example = st.columns([2, 3], gap="large")
    with form:
        _form(None)
    with example:
        show(
            h.p(".context")["An example of a result, from made-up votes:"],
            result_card(cached(_example), small=True),
        )


def next_round(poll: Poll, options: Sequence[str]) -> None:
    """The form again, starting from these options, for the same voters."""
    show(h.h1(".vote-question")[f"Round {poll.latest_round().place + 1}, with the same people"])
    with st.container(width=640):
        _form(poll, options)


def draft_key(poll: Poll) -> str:
    """Where the session holds the options that a next round's form starts from, while it is up."""
    return f"_next_options_{poll.id}"


def typed_options(text: str) -> list[str]:
    r"""One option a line, without bullets. A lone line is split at its tabs or punctuation.

    >>> typed_options("- Thai\n- Fish, chips"), typed_options("Thai, Pizza")
    (['Thai', 'Fish, chips'], ['Thai', 'Pizza'])
    >>> typed_options("May 3, 2pm; May 4, 6pm")
    ['May 3, 2pm', 'May 4, 6pm']
    """
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        separator = next((mark for mark in "\t;" if mark in lines[0].strip()), ",")
        lines = lines[0].split(separator)
    return [re.sub(r"^[-*•]\s+", "", line.strip()) for line in lines]


def _form(poll: Poll | None, options: Sequence[str] = ()) -> None:
    last = poll.latest_round() if poll else None
    earlier = poll.earlier() if poll else []
    owed = earlier[-1].losers if earlier else ()
    with st.form(f"options_{last.number if last else 'new'}", border=False):
        question = st.text_input(
            "The question (optional)",
            last.question if last else "",
            max_chars=LONGEST_QUESTION,
            placeholder=_EXAMPLE_QUESTION,
        )
        text = st.text_area(
            f"The options, one on each line (2 to {MOST_OPTIONS})",
            "\n".join(options),
            height=170,
            placeholder="\n".join(_EXAMPLE_VOTES),
        )
        make_up = bool(owed) and st.checkbox(
            f"Give more say to {markdown_safe(listed(list(owed), 3))}, who gave up most last time",
            value=len(earlier[-1].satisfaction or ()) <= _FEW_VOTERS,
            help=f"{groups.STRATEGIES[MAKE_UP].summary} It takes the place of the rule below.",
        )
        refusal = st.container()
        with st.container(horizontal=True, gap="xsmall"):
            if poll:
                here = on_phones = False
                start = st.form_submit_button("Start the round", type="primary")
                if st.form_submit_button("Back to the result", type="tertiary"):
                    st.session_state.pop(draft_key(poll), None)
                    st.rerun()
            else:
                here = st.form_submit_button(
                    "Vote on this device", icon=":material/touch_app:", type="primary"
                )
                on_phones = st.form_submit_button("Vote on phones", icon=":material/qr_code_2:")
                start = here or on_phones
        if not poll:
            st.caption("Phones join by a QR code, which opens this vote and nothing else of yours.")
        with st.expander("How the votes are counted"):
            strategy = _rule()
    if not start:
        return
    with refusal, store.refusals():
        checked = checked_options(typed_options(text))  # before a workspace is made for them
        if poll:
            poll.next_round(checked, question, MAKE_UP if make_up else strategy)
            st.session_state.pop(draft_key(poll), None)
        else:
            poll = Poll.create(store.own_workspace(), checked, question, strategy)
            update(poll=poll.id, vote_here=here)
        if on_phones:
            invite_voters(poll)
        st.rerun()


def _rule() -> str:
    strategy = st.radio(
        "The rule",
        _RULES,
        format_func=lambda key: groups.STRATEGIES[key].label,
        captions=[groups.STRATEGIES[key].summary for key in _RULES],
        label_visibility="collapsed",
    )
    st.caption(f"{MISSING_VOTE} A vetoed option cannot win, unless every option is vetoed.")
    return strategy


def _example() -> groups.Vote:
    return groups.vote(pd.DataFrame(_EXAMPLE_VOTES, index=_EXAMPLE_VOTERS), scale=(1, 5))
