"""Deciding together: strategies that disagree, and what a lie can win."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from dashboard.components.charts import strategy_colour
from dashboard.components.text import counted, listed, percent
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import STARS, table
from dashboard.views.learn.inputs import Inputs, cell
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.parts import Bar, panel
from dashboard.views.learn.tables import td
from engine.groups import STRATEGIES, aggregate

RATINGS = table(["Alien", "Dune", "Up", "Grease"], Ann="5 4 3 1", Ben="4 5 3 2", Cho="1 2 3 5")
TRUTH = table(list(RATINGS), Ann="5 4 3 2", Ben="4 4 3 2", Cho="2 3 4 1")
LIAR = "Cho"
RULES = ("average", "least-misery", "most-pleasure", "borda")
PLACES = ("Wins", "2nd", "3rd", "4th")
LYING = ("It backfires", "Nothing changes", "It pays")


def _ranking(cells: pd.DataFrame, strategy: str) -> list[str]:
    return list(cells.columns[aggregate(cells.to_numpy(), strategy, len(cells.columns))])


def strategies(inputs: Inputs) -> Scene:
    """Each strategy's order of the films."""
    cells = inputs.table(RATINGS, *STARS, gaps=False)
    orders = {key: _ranking(cells, key) for key in RULES}
    winners = {key: order[0] for key, order in orders.items()}
    rows = {
        parts.explained(STRATEGIES[key].label, STRATEGIES[key].summary): [
            td(PLACES[place], 1 - place / 3, marked=not place) for place in map(order.index, cells)
        ]
        for key, order in orders.items()
    }
    backers: dict[str, list[str]] = {}
    for key, film in winners.items():
        backers.setdefault(film, []).append(STRATEGIES[key].label)
    picks = [f"*{film}* ({', '.join(rules)})" for film, rules in backers.items()]
    mean, low, high = (cells[winners[key]] for key in RULES[:3])
    worked = [
        rf"{latex.name(str(mean.name))}\colon {latex.mean(mean)} = {latex.number(mean.mean())}",
        rf"{latex.name(str(low.name))}\colon \min{latex.row(low)} = {latex.number(low.min())}",
        rf"{latex.name(str(high.name))}\colon \max{latex.row(high)} = {latex.number(high.max())}",
    ]
    return Scene(
        f"The same ratings give {counted(len(picks), 'winner')}: {listed(picks, 4)}.",
        [
            tables.ratings(cells, inputs, style="roomy"),
            panel(
                "Where each strategy places each film",
                tables.grid(cells, rows, "even"),
                parts.note("A tie goes to the film on the left."),
                width=1.3,
            ),
        ],
        latex.APART.join(worked),
        winners,
    )


def _got(reported: np.ndarray, strategy: str) -> str:
    """The winner when the liar hands in these ratings and the others are honest."""
    scores = TRUTH.to_numpy(copy=True)
    scores[TRUTH.index.get_loc(LIAR)] = reported
    return str(TRUTH.columns[aggregate(scores, strategy, 1)[0]])


@cache
def paying_lies(strategy: str) -> float:
    """Of all whole-star ballots, the share that wins the liar a film that they truly prefer."""
    truth = TRUTH.loc[LIAR]
    ballots = product(np.arange(STARS.low, STARS.high + 1), repeat=len(truth))
    got = truth[[_got(np.array(ballot), strategy) for ballot in ballots]]
    return float((got > truth[_got(truth.to_numpy(), strategy)]).mean())


def lying(inputs: Inputs) -> Scene:
    """One member's true ratings against the ones that they hand in."""
    strategy, truth = inputs.choice("strategy", RULES), TRUTH.loc[LIAR]
    said = inputs.table(TRUTH.loc[[LIAR]], *STARS, gaps=False)
    honest, got = (_got(row.to_numpy(), strategy) for row in (truth, said.loc[LIAR]))
    gain = truth[got] - truth[honest]
    finding = f"{LIAR} is honest and gets *{got}*, worth {truth[got]:g} stars to her."
    if not said.loc[LIAR].equals(truth):
        finding = (
            f"*{LYING[int(np.sign(gain)) + 1]}.* {LIAR} gets *{got}*, worth {truth[got]:g} to her"
            + ("." if got == honest else f", in place of {honest}, worth {truth[honest]:g}.")
        )
    shares = [
        Bar(STRATEGIES[key].label, share, percent(share), strategy_colour(key), key == strategy)
        for key in RULES
        for share in [paying_lies(key)]
    ]
    return Scene(
        finding,
        [
            tables.ratings(
                said,
                inputs,
                f"What {LIAR} says (click to edit)",
                above=tables.fixed(TRUTH.rename({LIAR: f"{LIAR} truly"})),
                headings={LIAR: f"{LIAR} says"},
                marked=[cell(LIAR, got)],
                style="large",
            ),
            panel(
                "Strategy",
                parts.strategies(RULES, strategy),
                parts.note(
                    f"Of all the ratings that {LIAR} could hand in, the share that would pay:"
                ),
                parts.bars(shares),
            ),
        ],
        rf"\text{{gain}} = r_{{{latex.name(LIAR, got)}}} - r_{{{latex.name(LIAR, honest)}}} = "
        f"{truth[got]:g} - {truth[honest]:g} = {gain:g}",
        {"winner": got, "gain": gain},
    )


LESSON = Lesson(
    "deciding",
    "Deciding together",
    "Which film should win?",
    [
        Step(
            "Strategies",
            "Ann, Ben and Cho must agree on a film. **Average** goes by the total, **least "
            "misery** by whoever likes a film least, and **most pleasure** by whoever likes it "
            "most. **Borda** adds up places in each person's ranking.",
            strategies,
            Question(
                "Ann comes round to Grease, and gives it top marks. What wins on average?",
                {cell("Ann", "Grease"): 5},
                list(RATINGS),
                outcome("average"),
                "A single rating flips the winner, while least misery does not budge.",
            ),
        ),
        Step(
            "Lying",
            "Ann and Ben rate honestly. Cho knows their ratings, and may hand in whatever she "
            "likes. Can she get a film that she truly prefers? Try it under each strategy.",
            lying,
            Question(
                "Cho pretends to love Up and to hate all the rest. What comes of it?",
                {cell(LIAR, film): 5 if film == "Up" else 1 for film in TRUTH},
                LYING,
                lambda _, after: LYING[int(np.sign(after["gain"])) + 1],
                "An average listens to how loudly you speak, so exaggerating buys a bigger vote.",
            ),
        ),
    ],
    "No strategy is neutral. Each picks its own winner, and most can be swayed by a lie.",
    Link("Compare strategies on a real group", "compare", {}),
    ("strategy", "score", "veto"),
    [STRATEGIES[key] for key in RULES],
)
