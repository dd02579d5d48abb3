"""Deciding together: strategies that disagree, and what a lie can win."""

from itertools import product

import htpy as h
import numpy as np
import pandas as pd

from dashboard.cache import cached
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import strategy_colour
from dashboard.components.tables import row, table
from dashboard.components.text import listed, percent, term
from dashboard.views.learn import examples, latex, parts
from dashboard.views.learn.inputs import Example, Inputs, cell_name
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.parts import bold, panel
from engine.groups import STRATEGIES, aggregate, vote

FILMS = ["Alien", "Dune", "Up", "Grease"]
RATINGS = Example(examples.table(FILMS, Ann="4 4 3 1", Ben="3 4 3 2", Cho="1 2 3 5"), gaps=False)
TRUTH = Example(examples.table(FILMS, Ann="5 4 3 2", Ben="4 4 3 2", Cho="2 3 4 1"), gaps=False)
RULES = ("average", "least-misery", "most-pleasure", "borda")
LYING = ("It backfires", "It gains nothing", "It pays")
_PLACES = ("Wins", "2nd", "3rd", *(f"{place}th" for place in range(4, 9)))
_MOST_BALLOTS = 5**4
"""All of the ways to rate four films. With more films, this many are drawn at random."""


def strategies(inputs: Inputs) -> Scene:
    """Each strategy's order of the films."""
    cells = inputs.table(RATINGS)
    results = {key: vote(cells, key, len(cells.columns)) for key in RULES}
    winners = {key: tuple(result.tied or [result.winner]) for key, result in results.items()}

    rows, backers = [], dict[tuple[str, ...], list[str]]()
    for key, first in winners.items():
        backers.setdefault(first, []).append(STRATEGIES[key].label)
        places = [0 if film in first else results[key].items.index(film) for film in cells]
        names = ("Ties", *_PLACES[1:]) if len(first) > 1 else _PLACES
        shown = [
            parts.marked_cell(names[place], 1 - place / (len(places) - 1), not place)
            for place in places
        ]
        rows.append(row(term(STRATEGIES[key].label, STRATEGIES[key].summary), shown))

    finding: list[h.Node] = []
    for first, rules in backers.items():
        verb = "tie" if len(first) > 1 else "wins"
        under = "every rule" if len(backers) == 1 else listed(rules)
        finding.append([bold(listed(first, 4)), f" {verb} under {under}. "])
    mean, low, high = (cells[winners[key][0]] for key in RULES[:3])
    worked = [
        rf"{latex.name(str(mean.name))}\colon {latex.mean(mean)} = {latex.number(mean.mean())}",
        rf"{latex.name(str(low.name))}\colon \min{latex.row(low)} = {latex.number(low.min())}",
        rf"{latex.name(str(high.name))}\colon \max{latex.row(high)} = {latex.number(high.max())}",
    ]
    return Scene(
        finding,
        [
            panel("Ratings (click to edit)", parts.editable(cells, inputs, kind="roomy")),
            panel(
                "Where each rule places each option",
                table("", list(cells.columns), rows, kind="equal"),
                parts.note(
                    "Below first place, options that are level are put in the table's order."
                ),
                width=1.3,
            ),
        ],
        latex.APART.join(worked),
        {key: listed(first, 8) for key, first in winners.items()},
    )


def _winner(truth: np.ndarray, reported: np.ndarray, strategy: str) -> int:
    """The winning column when the last person hands in these ratings and the others are honest."""
    return int(aggregate(np.vstack([truth[:-1], reported]), strategy, 1)[0])


def paying_lies(rows: list[list[float]]) -> tuple[dict[str, float], int]:
    """By strategy, the share of whole-star ballots that pay the last person; and their number."""
    truth = np.array(rows)
    films = truth.shape[1]
    if 5**films <= _MOST_BALLOTS:
        ballots = np.array(list(product(range(1, 6), repeat=films)))
    else:
        ballots = np.random.default_rng(0).integers(1, 6, (_MOST_BALLOTS, films))
    shares = {}
    for key in RULES:
        got = truth[-1, [_winner(truth, ballot, key) for ballot in ballots]]
        shares[key] = float((got > truth[-1, _winner(truth, truth[-1], key)]).mean())
    return shares, len(ballots)


def lying(inputs: Inputs) -> Scene:
    """The last person's true ratings against the ones that they hand in."""
    strategy, start = inputs.choice("strategy", RULES), inputs.start(TRUTH)
    liar = str(start.index[-1])
    truth, said = start.loc[liar], inputs.table(TRUTH, [liar]).loc[liar]

    def winner(ratings: pd.Series) -> str:
        return str(start.columns[_winner(start.to_numpy(), ratings.to_numpy(), strategy)])

    honest, got = winner(truth), winner(said)
    gain = truth[got] - truth[honest]
    worth = f", which {liar} truly rates {truth[got]:g}"
    if said.equals(truth):
        finding = [f"{liar} is honest, and the group picks ", bold(got), f"{worth}."]
    else:
        instead = "" if got == honest else f", in place of {honest}, rated {truth[honest]:g}"
        verdict = f"The lie {LYING[int(np.sign(gain)) + 1].removeprefix('It ')}."
        finding = [bold(verdict), " The group picks ", bold(got), f"{worth}{instead}."]

    shares, tried = cached(paying_lies, start.to_numpy().tolist())
    rows = [
        Bar(STRATEGIES[key].label, share, percent(share), strategy_colour(key), key == strategy)
        for key, share in shares.items()
    ]
    return Scene(
        finding,
        [
            panel(
                f"What {liar} says (click to edit)",
                parts.editable(
                    said.to_frame().T,
                    inputs,
                    above=parts.fixed_rows(start.rename({liar: f"{liar} truly"})),
                    headings={liar: f"{liar} says"},
                    marked=[cell_name(liar, got)],
                    kind="large",
                ),
                parts.note("In this step, a tie goes to the option farthest to the left."),
            ),
            panel(
                "The rule",
                parts.strategies(RULES, strategy),
                parts.note(
                    f"Of {tried} sets of ratings that {liar} could hand in, the share that would "
                    "do better than honesty:"
                ),
                bars(rows),
            ),
        ],
        rf"\text{{gain}} = r_{{{latex.name(liar, got)}}} - r_{{{latex.name(liar, honest)}}} = "
        f"{truth[got]:g} - {truth[honest]:g} = {gain:g}",
        {"winner": got, "gain": gain},
    )


LESSON = Lesson(
    "deciding",
    "Deciding together",
    "Which one should win?",
    [
        Step(
            "Rules",
            "A group must agree on one option. Average goes by everyone's mean rating, Least "
            "misery by whoever likes an option least, and Most pleasure by whoever likes it most. "
            "The Borda count adds up its places in each person's ranking.",
            strategies,
            Question(
                "Ann comes round to Grease, and gives it top marks. What wins under Average?",
                {cell_name("Ann", "Grease"): 5},
                FILMS,
                outcome("average"),
                "A single rating flips the winner, while Least misery does not budge.",
            ),
            RATINGS,
        ),
        Step(
            "Lying",
            "The last person knows what the others said, and may hand in any ratings at all. Can "
            "a lie win them something that they truly prefer? Try it under each rule.",
            lying,
            Question(
                "Cho pretends to love Up and to hate all the rest. What comes of it?",
                {cell_name("Cho", film): 5 if film == "Up" else 1 for film in FILMS},
                LYING,
                lambda _, after: LYING[int(np.sign(after["gain"])) + 1],
                "An average listens to how loudly you speak, so exaggerating buys a bigger vote.",
            ),
            TRUTH,
        ),
    ],
    "No rule is neutral. They can pick different winners, and most can be swayed by a lie.",
    Link("Hold a vote of your own", "vote", {}),
    ("strategy", "veto"),
    [STRATEGIES[key] for key in RULES],
)
