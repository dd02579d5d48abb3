"""A revealed round: the winner and why, who gave up most, and what other rules would choose."""

from pathlib import Path

import htpy as h

from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT
from dashboard.components.text import counted
from engine.groups import Vote
from engine.workspace.polls import PollRound

STYLE = Path(__file__).with_name("vote.css")
USUAL_QUESTION = "Which of our options do we take?"

_MOST_BARS = 6
"""With the rest of the result, these fill a laptop's screen without scrolling."""
_MOST_TIED = 4
_LONG_TITLE = 28
"""Characters. Beyond this, the largest type would take more than two lines on a phone."""
_ALSO_RAN = "rgba(138, 148, 160, 0.6)"


def heading(poll_round: PollRound) -> h.Element:
    """The question, with the round's number after the first."""
    place = h.span(".vote-round")[f"Round {poll_round.place}"] if poll_round.place > 1 else None
    return h.h1(".vote-question")[h.bdi[poll_round.question or USUAL_QUESTION], " ", place]


def result_card(vote: Vote, *, small: bool = False) -> h.Element:
    """The whole result. It lays itself out for a phone, a laptop or a projector."""
    counting = f"{counted(len(vote.members), 'voter')}, counted by the rule “{vote.label}”."
    return h.div(class_=["vote-result", {"small": small}])[
        h.div(".vote-result-grid")[
            _winner(vote),
            h.section(".vote-stars")[h.h2["Average stars, out of 5"], _standings(vote)],
            h.section[h.h2["Who gave up most"], h.p[vote.cost]],
            h.section[h.h2["Other ways of counting"], [h.p[line] for line in vote.otherwise]],
        ],
        h.p(".vote-notes")[" ".join([*vote.notes, counting])],
    ]


def _winner(vote: Vote) -> h.Element:
    winners = vote.tied or [vote.winner]
    titles = [h.li[h.bdi[title]] for title in winners[:_MOST_TIED]]
    if len(winners) > _MOST_TIED:
        titles.append(h.li[f"and {len(winners) - _MOST_TIED} more"])
    is_long = len(winners) > 2 or max(map(len, winners)) > _LONG_TITLE
    runner_up = None
    if vote.runner_up is not None and not vote.tied:
        runner_up = h.p(".vote-runner-up")["Runner-up: ", h.b[h.bdi[vote.runner_up]]]
    return h.section(class_=["vote-winner", {"tie": bool(vote.tied)}], role="status")[
        h.h2["It is a tie" if vote.tied else "The winner"],
        h.ul(class_={"long": is_long})[titles],
        h.p[vote.reason],
        runner_up,
    ]


def _standings(vote: Vote) -> h.Fragment:
    """The winners, and then the other options that stood, by their average."""
    winners = vote.tied or [vote.winner]
    order = sorted(vote.means.index, key=lambda option: option not in winners)
    standings = []
    for option in order[:_MOST_BARS]:
        mean, won = float(vote.means[option]), option in winners
        standings.append(Bar(h.bdi[option], mean, f"{mean:.1f}", ACCENT if won else _ALSO_RAN, won))
    rest = order[_MOST_BARS:]
    return h.fragment[
        bars(standings, high=vote.scale.high),
        h.p(".context")[f"And {counted(len(rest), 'more option')}."] if rest else None,
    ]
