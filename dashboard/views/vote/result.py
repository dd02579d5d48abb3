"""A round as HTML: its question and options, and then its winner, the reason and the cost."""

from collections.abc import Sequence
from pathlib import Path

import htpy as h
from markupsafe import Markup

from dashboard.cache import cached
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT
from dashboard.components.text import counted, listed
from dashboard.markup import render
from dashboard.views.guests.rounds import MAKE_UP
from engine.groups import Round, Vote
from engine.workspace import Poll
from engine.workspace.polls import PollRound

STYLE = Path(__file__).with_name("vote.css")
USUAL_QUESTION = "Which of our options do we take?"

_MOST_BARS = 6
"""With the rest of the result, these fill a laptop's screen without scrolling."""
_MOST_TIED = 4
_MANY_OPTIONS, _MANY_LETTERS = 12, 240
"""Beyond either, a projector's screen holds the options only in smaller type."""
_LONG_TITLE = 28
"""Characters. Beyond this, the largest type would take more than two lines on a phone."""
_ALSO_RAN = "rgba(138, 148, 160, 0.6)"


def heading(poll_round: PollRound) -> h.Element:
    """The question, with the round's number after the first."""
    place = h.span(".vote-round")[f"Round {poll_round.place}"] if poll_round.place > 1 else None
    return h.h1(".vote-question")[h.bdi[poll_round.question or USUAL_QUESTION], " ", place]


def option_list(poll_round: PollRound) -> h.Element:
    """What is on offer."""
    many = len("".join(poll_round.labels)) > _MANY_LETTERS or len(poll_round.labels) > _MANY_OPTIONS
    return h.ul(class_=["vote-options", {"many": many}])[
        [h.li[h.bdi[label]] for label in poll_round.labels]
    ]


def round_result(poll: Poll, poll_round: PollRound) -> Markup:
    """A revealed round's result. It can no longer change, so it is drawn once for all phones."""
    return cached(_round_result, poll, poll_round)


def _round_result(poll: Poll, poll_round: PollRound) -> Markup:
    vote, earlier = poll.result(poll_round), poll.earlier(poll_round)
    owed = []
    if earlier and poll_round.strategy == MAKE_UP:
        outcome = earlier[-1].satisfaction or {}
        owed = Round((), {name: outcome[name] for name in vote.members if name in outcome}).losers
    return render(result_card(vote, owed=owed))


def result_card(vote: Vote, *, owed: Sequence[str] = (), small: bool = False) -> h.Element:
    """The whole result. It lays itself out for a phone, a laptop or a projector.

    `owed` are the voters who had more say, to make up for the round before.
    """
    counting = f"{counted(len(vote.members), 'voter')}, counted by the rule “{vote.label}”."
    return h.div(class_=["vote-result", {"small": small}])[
        h.div(".vote-result-grid")[
            _winner(vote, owed),
            h.section(".vote-stars")[h.h2["Average stars, out of 5"], _standings(vote)],
            h.section[h.h2["Who gave up most"], h.p[vote.cost]],
            h.section[h.h2["Other ways of counting"], [h.p[line] for line in vote.otherwise]],
        ],
        h.p(".vote-notes")[" ".join([*vote.notes, counting])],
    ]


def _winner(vote: Vote, owed: Sequence[str]) -> h.Element:
    winners = vote.tied or [vote.winner]
    titles = [h.li[h.bdi[title]] for title in winners[:_MOST_TIED]]
    if len(winners) > _MOST_TIED:
        titles.append(h.li[f"and {len(winners) - _MOST_TIED} more"])
    is_long = len(winners) > 2 or sum(map(len, winners)) > _LONG_TITLE
    reason, runner_up = vote.reason, None
    if owed:
        reason += f" {listed(owed, 3)} had more say, for giving up most last time."
    if vote.runners_up and not vote.tied:
        second = vote.runners_up
        place = "Runner-up: " if len(second) == 1 else "Tied for second: "
        runner_up = h.p(".vote-runner-up")[place, h.b[h.bdi[listed(second, 3)]]]
    return h.section(class_=["vote-winner", {"tie": bool(vote.tied)}], role="status")[
        h.h2["It is a tie" if vote.tied else "The winner"],
        h.ul(class_={"long": is_long})[titles],
        h.p[reason],
        runner_up,
    ]


def _standings(vote: Vote) -> h.Fragment:
    """The winners, and then the other options that stood, by their average."""
    winners = vote.tied or [vote.winner]
    order = sorted(vote.means.index, key=lambda option: option not in winners)
    leaders = vote.means[order[:2]]
    decimals = 1 if leaders.round(1).nunique() == leaders.nunique() else 2  # to show the margin
    standings = []
    for option in order[:_MOST_BARS]:
        mean, won = float(vote.means[option]), option in winners
        colour = ACCENT if won else _ALSO_RAN
        standings.append(Bar(h.bdi[option], mean, f"{mean:.{decimals}f}", colour, won))
    rest = order[_MOST_BARS:]
    return h.fragment[
        bars(standings, high=vote.scale.high),
        h.p(".context")[f"And {counted(len(rest), 'more option')}."] if rest else None,
    ]
