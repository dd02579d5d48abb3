"""From plays to ratings: confidence, factors and percentiles (the sparsity paper, Eq. 4–6)."""

import numpy as np
import pandas as pd

from dashboard.components.glossary import tip
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import STARS, dataset, table
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import Facts, Lesson, Link, Question, Scene, Step
from dashboard.views.learn.parts import Bar, panel
from dashboard.views.learn.tables import td
from engine.data import plays
from engine.predictors import PREDICTORS

PLAYS = table(
    ["Anthem", "Riff", "Solo", "Waltz", "Lullaby", "Sonata"],
    Ann="1 2 . 150 . .",
    Ben="30 45 12 . . .",
    Cho=". 25 40 . . .",
    Dev=". . . 20 60 8",
    Eva=". . . . 15 35",
)
MOST_PLAYS = 9999
ALPHA = Dial("alpha", "Trust in plays α", plays.ALPHA, 0, 20, 0.5, tip=tip("confidence"))
FACTORS = Dial("factors", "Factors", 2, 1, 4, 1, tip=tip("factors"))
GROWTH = ("More than doubles", "Doubles", "Less than doubles")
RANKS = ("Still first", "In the middle", "Last")
_MORE, _USUAL_REACH = 10, 40


def _plays(inputs: Inputs) -> tuple[pd.DataFrame, str, str]:
    """The counts, the chosen listener, and the panel that holds both."""
    counts, me = inputs.table(PLAYS, 0, MOST_PLAYS), inputs.choice("person", PLAYS.index)
    shades = np.log1p(counts) / np.log1p(counts.fillna(1).to_numpy().max(initial=1))
    return (
        counts.where(counts > 0),
        me,
        panel(
            "Times played (click to edit)",
            tables.editable(counts, inputs, shades),
            parts.choices("person", list(PLAYS.index), me, "Follow"),
        ),
    )


def confidence(inputs: Inputs) -> Scene:
    """How much each of a listener's cells weighs."""
    (counts, me, shown), alpha = _plays(inputs), inputs.number(ALPHA)
    mine = counts.loc[me].fillna(0)
    weights = pd.Series(plays.confidence(mine.to_numpy(), alpha), mine.index)
    top = str(mine.idxmax())
    rows = [Bar(song, c, f"{c:.1f}", strong=song == top) for song, c in weights.items()]
    most = max(weights.max(), _USUAL_REACH)
    finding = (
        f"{me}'s {mine[top]:,g} plays of {top} weigh *{weights[top]:.1f} times* as much as a song "
        "that was never played."
    )
    return Scene(
        finding if mine.any() else f"*{me} has played nothing*, so every song weighs the same.",
        [
            shown,
            panel(
                f"Confidence in {me}'s taste", parts.slider(ALPHA, alpha), parts.bars(rows, most)
            ),
        ],
        rf"c_{{{latex.name(me, top)}}} = 1 + \alpha \ln(1 + \text{{plays}}) = "
        rf"1 + {alpha:g} \times \ln(1 + {latex.number(mine[top])}) = {weights[top]:.1f}",
        {"confidence": weights},
    )


def factors(inputs: Inputs) -> Scene:
    """ALS on the table, and the ratings that it gives one listener."""
    (counts, me, shown), alpha = _plays(inputs), inputs.number(ALPHA)
    size, data = round(inputs.number(FACTORS)), dataset(counts, kind="plays")
    dials = parts.slider(ALPHA, alpha), parts.slider(FACTORS, size)
    if counts.loc[me].isna().all():
        finding = f"*{me} has played nothing*, so there is no taste to learn. Type in some plays."
        return Scene(finding, [shown, panel(f"{me}'s ratings", *dials)])
    fitted = plays.fit_factors(
        data.observed, factors=size, alpha=alpha, regularization=1.0, iterations=40
    )
    row = data.users.get_loc(me)
    taste, songs = fitted.users[row], pd.DataFrame(fitted.items, data.items).loc[PLAYS.columns]
    liking = songs @ taste
    rated = plays.plays_to_ratings(data.observed, STARS, fitted)[[row]]
    stars = pd.Series(rated.data, data.items[rated.indices])
    top = str(stars.idxmax())
    rows = {
        f"Factor {n + 1} <small>{me} {parts.signed(own)}</small>": [
            td(parts.signed(value)) for value in songs[n]
        ]
        for n, own in enumerate(taste)
    }
    rows["Preference"] = [td(f"{value:z.2f}", value) for value in liking]
    rows["Rating"] = [
        td(f"{stars[song]:.1f} ★" if song in stars else "", marked=song == top)
        for song in PLAYS.columns
    ]
    products = [
        rf"{latex.number(x)} \times {latex.number(y)}"
        for x, y in zip(taste, songs.loc[top], strict=True)
    ]
    return Scene(
        f"Of the songs that {me} played, *{top}* fits the learnt taste best, so it gets the top "
        "rating.",
        [shown, panel(f"{me}'s ratings", *dials, tables.grid(PLAYS, rows, "even"), width=1.3)],
        rf"x_{latex.name(me)} \cdot y_{latex.name(top)} = {latex.total(products)} = "
        f"{liking[top]:z.2f}",
        {"stars": stars},
    )


def _growth(before: Facts, after: Facts) -> str:
    ratio = after["confidence"]["Waltz"] / before["confidence"]["Waltz"]
    return GROWTH[2 - int(np.digitize(ratio, [1.8, 2.2]))]


def _rank(_: Facts, after: Facts) -> str:
    return RANKS[list(after["stars"].sort_values(ascending=False).index).index("Waltz")]


LESSON = Lesson(
    "plays",
    "From plays to ratings",
    "What is a play worth?",
    [
        Step(
            "Confidence",
            "Listeners seldom give stars; they just press play. So any play is read as a liking, "
            "and the number of plays says how sure we are of it. A song never played counts as a "
            "faint no.",
            confidence,
            Question(
                f"Ann plays Waltz {_MORE} times as often. What does our confidence do?",
                {cell("Ann", "Waltz"): f"{_MORE * PLAYS.at['Ann', 'Waltz']:g}"},
                GROWTH,
                _growth,
                "Plays enter through a logarithm, so a song left on repeat cannot drown the rest.",
            ),
        ),
        Step(
            "Factors",
            "Each listener and song is summed up in a few numbers, its factors, chosen so that "
            "their products match who played what. Confident cells are matched most closely. A "
            "listener's played songs are then ranked by that product, and the ranks become stars.",
            factors,
            Question(
                "α goes to nothing, so the counts are ignored. Where does Waltz rank for Ann?",
                {ALPHA.name: 0},
                RANKS,
                _rank,
                "Without its many plays, Waltz is the odd one out among her rock songs.",
            ),
        ),
    ],
    "Plays say how sure we are, not how much someone likes a song. α sets how far to trust them.",
    Link("Recommend from generated play counts", "group", {"data": "music", "predictor": "als"}),
    ("confidence", "factors"),
    [PREDICTORS["als"]],
)
