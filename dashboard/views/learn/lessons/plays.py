"""From plays to ratings: confidence, factors and percentiles (the sparsity paper, Eq. 4–6)."""

import htpy as h
import numpy as np
import pandas as pd

from dashboard.components.bars import Bar, bars
from dashboard.components.glossary import tip
from dashboard.components.tables import cell, row, table
from dashboard.views.learn import drawings, examples, latex, parts
from dashboard.views.learn.examples import STARS, dataset
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.parts import bold, marked_cell, panel, signed
from engine.data import Dataset, plays
from engine.predictors import PREDICTORS

PLAYS = Example(
    examples.table(
        ["Anthem", "Riff", "Solo", "Waltz", "Lullaby", "Sonata"],
        Ann="1 2 . 150 . .",
        Ben="30 45 12 . . .",
        Cho=". 25 40 . . .",
        Dev=". . . 20 60 8",
        Eva=". . . . 15 35",
    ),
    low=0,
    high=9999,
)
ALPHA = Dial("alpha", "Trust in plays α", plays.ALPHA, 0, 20, 0.5, tip=tip("confidence"))
FACTORS = Dial("factors", "Factors", 2, 1, 4, 1, tip=tip("factors"))
GROWTH = ("More than doubles", "Doubles", "Less than doubles")
RANKS = ("Still first", "In the middle", "Last")
_MORE = 10
_USUAL_REACH = 40
"""The bars' scale, which stays put over the usual range of α so that they can be seen to grow."""


def _plays(inputs: Inputs) -> tuple[pd.DataFrame, str, h.Node]:
    """The counts, the chosen listener, and the panel that holds both."""
    counts = inputs.table(PLAYS)
    me = inputs.choice("person", counts.index)
    shades = np.log1p(counts) / np.log1p(counts.fillna(1).to_numpy().max(initial=1))
    return (
        counts.where(counts > 0),
        me,
        panel(
            "Times played (click to edit)",
            parts.editable(counts, inputs, shades=shades),
            parts.choices("person", counts.index, me, "Follow"),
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
    finding: h.Node = [bold(f"{me} has played nothing"), ", so every song weighs the same."]
    if mine.any():
        often = "once" if mine[top] == 1 else f"{mine[top]:,g} times"
        finding = [
            f"{top}, which {me} played {often}, weighs ",
            bold(f"{weights[top]:.1f} times"),
            " as much as a song that was never played.",
        ]
    return Scene(
        finding,
        [
            shown,
            panel(f"Confidence in {me}'s taste", parts.slider(ALPHA, alpha), bars(rows, most)),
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
        return Scene(_nothing_played(me), [shown, panel(f"{me}'s ratings", *dials)])
    fitted = _fit(data, size, alpha)
    user = data.users.get_loc(me)
    taste, songs = fitted.users[user], pd.DataFrame(fitted.items, data.items).loc[counts.columns]
    liking = songs @ taste
    rated = plays.plays_to_ratings(data.observed, STARS, fitted)[[user]]
    stars = pd.Series(rated.data, data.items[rated.indices])
    top = str(stars.idxmax())
    rows = [
        row([f"Factor {n + 1} ", h.small[f"{me} {signed(own)}"]], map(cell, map(signed, songs[n])))
        for n, own in enumerate(taste)
    ]
    rows.append(row("Preference", [cell(f"{value:z.2f}", value) for value in liking]))
    ratings = [
        marked_cell(f"{stars[song]:.1f} ★" if song in stars else "", marked=song == top)
        for song in counts.columns
    ]
    rows.append(row("Rating", ratings))
    return Scene(
        [
            f"Of the songs that {me} played, ",
            bold(top),
            " gets the top rating, by the learnt taste.",
        ],
        [
            shown,
            panel(
                f"{me}'s ratings",
                *dials,
                table("", list(counts.columns), rows, kind="equal"),
                width=1.3,
            ),
        ],
        _product(me, top, taste, songs.loc[top].to_numpy()),
        {"stars": stars},
    )


def taste_map(inputs: Inputs) -> Scene:
    """Listeners and songs by two factors, and the unplayed song that suits one listener best."""
    counts, me, shown = _plays(inputs)
    if counts.loc[me].isna().all():
        return Scene(_nothing_played(me), [shown, panel("The map")])
    data = dataset(counts, kind="plays")
    fitted = _fit(data, 2, ALPHA.default)
    people, songs = pd.DataFrame(fitted.users, data.users), pd.DataFrame(fitted.items, data.items)
    liking = people @ songs.T
    unplayed = liking.loc[me, counts.columns[counts.loc[me].isna()]]
    finding: h.Node = [bold(f"{me} has played everything"), ", so nothing is left to offer."]
    formula = ""
    if len(unplayed):
        best = str(unplayed.idxmax())
        finding = [f"Of the songs that {me} has not played, ", bold(best), " is the best match."]
        formula = _product(me, best, people.loc[me].to_numpy(), songs.loc[best].to_numpy())
    drawn = panel("The map", drawings.factor_map(people, songs, me), width=1.2)
    return Scene(finding, [shown, drawn], formula, {"liking": liking})


def _fit(data: Dataset, factors: int, alpha: float) -> plays.Factors:
    """With little regularization and many rounds, as suits a table this small."""
    return plays.fit_factors(
        data.observed, factors=factors, alpha=alpha, regularization=1.0, iterations=40
    )


def _product(me: str, song: str, taste: np.ndarray, vector: np.ndarray) -> str:
    terms = [
        f"{latex.number(x)} {latex.TIMES} {latex.number(y)}"
        for x, y in zip(taste, vector, strict=True)
    ]
    vectors = rf"x_{{{latex.name(me)}}} \cdot y_{{{latex.name(song)}}}"
    return f"{vectors} = {latex.total(terms)} = {taste @ vector:z.2f}"


def _nothing_played(me: str) -> h.Node:
    return [bold(f"{me} has played nothing"), ", so there is no taste to learn."]


def _waltz_for_cho(before: Facts, after: Facts) -> str:
    return trend("Waltz")(before["liking"].loc["Cho"], after["liking"].loc["Cho"])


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
                {cell_name("Ann", "Waltz"): f"{_MORE * PLAYS.cells.at['Ann', 'Waltz']:g}"},
                GROWTH,
                _growth,
                "Plays enter through a logarithm, so a song left on repeat cannot drown the rest.",
            ),
            PLAYS,
        ),
        Step(
            "Factors",
            "Each listener and song is summed up in a few numbers, its factors, chosen so that "
            "their products match who played what. Confident cells are matched most closely. A "
            "listener's played songs are then ranked by that product, and in the sparsity paper "
            "the ranks become stars.",
            factors,
            Question(
                "α goes to nothing, so the counts are ignored. Where does Waltz rank for Ann?",
                {ALPHA.name: 0},
                RANKS,
                _rank,
                "Without its many plays, Waltz is the odd one out among her rock songs.",
            ),
            PLAYS,
        ),
        Step(
            "A map",
            "With two factors, every song is a point and every listener a line from the centre. "
            "Songs that the same people play land close together, and a listener's preference is "
            "highest for those that lie farthest in the direction of their line.",
            taste_map,
            Question(
                "Cho takes to playing Lullaby and Sonata. What does Cho's liking for Waltz do?",
                {"person": "Cho", cell_name("Cho", "Lullaby"): 40, cell_name("Cho", "Sonata"): 40},
                TRENDS,
                _waltz_for_cho,
                "Cho never played it, but Cho's line swings towards the songs that go with it.",
            ),
            PLAYS,
        ),
    ],
    "Plays say how sure we are, not how much someone likes a song. α sets how far to trust them.",
    Link("Recommend from generated play counts", "group", {"data": "music", "predictor": "als"}),
    ("confidence", "factors"),
    [PREDICTORS["als"]],
)
