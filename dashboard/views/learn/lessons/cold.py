"""The cold start: a person, or an item, that has no ratings yet."""

import htpy as h
import numpy as np

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT, MUTED
from dashboard.components.text import counted, listed
from dashboard.views.learn import latex, parts
from dashboard.views.learn.examples import CAMPS, GENRES, STARS, dataset, genre_similarity
from dashboard.views.learn.inputs import Example, Inputs, cell_name
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.parts import bold, panel
from engine.predictors import PREDICTORS

NEWCOMER = Example(CAMPS.cells.reindex([*CAMPS.cells.index[:-1], "Zoe"]))
NEW_FILM = {
    "space": ("sci-fi", "thriller", "adventure"),
    "cartoon": ("cartoon", "family", "musical"),
    "romance": ("romance", "comedy", "drama"),
}
_KINDS = {"space": "A space thriller", "cartoon": "A cartoon", "romance": "A romance"}
HOW_MANY = ("None", "Some", "All")


def new_person(inputs: Inputs) -> Scene:
    """What plain filtering can say for the last person in the table."""
    cells = inputs.table(NEWCOMER)
    me, data = str(cells.index[-1]), dataset(cells)
    unrated = cells.columns[cells.loc[me].isna()]
    scores = engine.fit(data, "pearson-cf").score(data.people([me]))
    guesses, fallback = (part[0, data.positions(unrated)] for part in scores)
    personal = int((~fallback).sum())
    rows = [
        Bar(film, guess, f"{guess:.1f} ★", MUTED if general else ACCENT)
        for film, guess, general in zip(unrated, guesses, fallback, strict=True)
    ]
    finding: h.Node = [bold(f"{me} has rated everything"), ", so there is nothing left to guess."]
    if len(unrated):
        finding = [
            f"With {counted(int(cells.loc[me].count()), 'rating')} from {me}, plain filtering can "
            "ask someone's advice on ",
            bold(f"{personal} of the {counted(len(unrated), 'unrated item')}"),
            ".",
        ]
    return Scene(
        finding,
        [
            panel(
                "Ratings (click to edit)",
                parts.editable(cells, inputs, marked=[cell_name(me, film) for film in unrated]),
            ),
            panel(f"Guesses for {me} (grey: just an average)", bars(rows, STARS.high)),
        ],
        facts={"personal": HOW_MANY[(personal > 0) + (personal == len(unrated))]},
    )


def new_item(inputs: Inputs) -> Scene:
    """Everyone's guess for a film that nobody has rated, from their ratings of films like it."""
    cells, kind = inputs.table(CAMPS), inputs.choice("kind", NEW_FILM)
    alike = genre_similarity(GENRES | {"new": NEW_FILM[kind]})["new"][cells.columns]
    weights = cells.notna() * alike
    guesses = (cells * weights).sum(axis=1) / weights.sum(axis=1).replace(0, np.nan)
    best = guesses.index[np.isclose(guesses, guesses.max())].tolist()
    rows = [
        Bar(who, guess, "no guess" if np.isnan(guess) else f"{guess:.1f} ★", strong=who in best)
        for who, guess in guesses.items()
    ]
    finding: h.Node = [
        bold("Nobody has rated a film that shares a genre with it"),
        ", so there is no guess.",
    ]
    formula = ""
    if best:
        finding = [
            "By its genres, the new film would suit ",
            bold(listed(best, 5)),
            f" best, at {guesses.max():.1f} stars.",
        ]
        used = weights.loc[best[0]][lambda weight: weight > 0]
        above = [
            f"{latex.number(w)} {latex.TIMES} {cells.at[best[0], f]:g}" for f, w in used.items()
        ]
        worked = latex.fraction(latex.total(above), latex.total([*map(latex.number, used)]))
        formula = rf"\hat r_{{{latex.name(best[0])}}} = {worked} = {guesses.max():.1f}"
    marked = [cell_name(*pair) for pair, weight in weights.stack().items() if weight]
    return Scene(
        finding,
        [
            panel(
                "Ratings (outlined: shares a genre with it)",
                parts.editable(cells, inputs, marked=marked),
            ),
            panel(
                "Guesses for the new film",
                parts.choices("kind", _KINDS, kind, "It is"),
                bars(rows, STARS.high),
            ),
        ],
        formula,
        {"best": listed(best, 5)},
    )


LESSON = Lesson(
    "cold",
    "The cold start",
    "What if it's all new?",
    [
        Step(
            "A new person",
            "Plain collaborative filtering asks the people who agree with you. To tell who they "
            "are, it needs some ratings of yours. Type a few in the last row.",
            new_person,
            Question(
                "Zoe gives Alien top marks. On how many films can she now get advice?",
                {cell_name("Zoe", "Alien"): 5},
                HOW_MANY,
                outcome("personal"),
                "A single rating cannot rise and fall with anyone's. Add a low one for Up.",
            ),
            NEWCOMER,
        ),
        Step(
            "A new item",
            "Nobody has rated a new film, so there is nobody to ask. Its details can stand in: a "
            "content-based guess averages your ratings of the films that share its genres, the "
            "most alike counting most.",
            new_item,
            Question(
                "The new film turns out to be a cartoon. Whom does it suit best?",
                {"kind": "cartoon"},
                ("Ann", "Cho", "Eva"),
                outcome("best"),
                "She liked the cartoons that she saw. No rating of the new film was needed.",
            ),
        ),
    ],
    "Ratings say nothing of a newcomer. Ask a few questions, or use what the items are about.",
    Link("Add yourself as a guest, and answer a few", "group", {}),
    ("cold-start", "collaborative-filtering", "content-based", "fallback"),
    [PREDICTORS["pearson-cf"]],
)
