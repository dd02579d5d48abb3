"""Popularity bias: what is rated most gets recommended most."""

import htpy as h
import numpy as np
import pandas as pd

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import MUTED, predictor_colour
from dashboard.components.text import counted, listed, percent
from dashboard.jobs import queued
from dashboard.views.learn import examples, parts
from dashboard.views.learn.inputs import Example, Inputs, cell_name
from dashboard.views.learn.lesson import TRENDS, Lesson, Link, Question, Scene, Step, outcome, trend
from dashboard.views.learn.parts import bold, panel
from engine.cache import stored
from engine.predictors import PREDICTORS

RATINGS = Example(
    examples.table(
        ["Alien", "Jaws", "Up", "Grease", "Amélie"],
        Ann="4 3 . 2 .",
        Ben="3 4 3 . .",
        Cho="3 . 4 2 5",
        Dev="2 3 . . .",
        Eva="3 . 4 . .",
    )
)
MODELS = ("popular", "match")
PEOPLE, LENGTH, HEAD = 100, 10, 0.01
SHARES = ("A few places", "About a third", "More than half")


def bestsellers(inputs: Inputs) -> Scene:
    """How often each film was rated, beside how well."""
    cells = inputs.table(RATINGS)
    counts, means = cells.count(), cells.mean()
    most = counts.index[counts == counts.max()].tolist()
    best = means.index[np.isclose(means, means.max())].tolist()
    rows = [
        Bar(
            film, count, f"{count}, mean {means[film]:.1f} ★" if count else "0", strong=film in most
        )
        for film, count in counts.sort_values(ascending=False, kind="stable").items()
    ]
    finding: h.Node = [bold("Nothing is rated"), ", so there is no bestseller."]
    if counts.any():
        finding = [
            "Rated most often: ",
            bold(listed(most, 5)),
            f", with {counted(int(counts.max()), 'rating')}. Rated highest: ",
            bold(listed(best, 5)),
            f", with a mean of {means.max():.1f} stars.",
        ]
    return Scene(
        finding,
        [
            panel("Ratings (click to edit)", parts.editable(cells, inputs)),
            panel("The bestseller list, by number of ratings", bars(rows, len(cells))),
        ],
        facts={"standing": -counts.rank(ascending=False).get("Grease", 0)},
    )


def concentration() -> tuple[pd.DataFrame, float]:
    """How far each predictor's lists keep to the most rated films, and those films' ratings."""
    data = engine.load("films")
    head = data.most_rated(round(HEAD * len(data.items)))
    people = data.users[np.linspace(0, len(data.users) - 1, PEOPLE).astype(int)]
    rows = {}
    for key in MODELS:
        model = engine.fit(data, key)
        lists = [engine.recommend(model, [person], k=LENGTH).items for person in people]
        places = data.positions(np.concatenate(lists))
        rows[key] = {"head": np.isin(places, head).mean(), "distinct": len(np.unique(places))}
    return pd.DataFrame(rows).T, data.item_counts[head].sum() / data.observed.nnz


def real(inputs: Inputs) -> Scene:
    """The same on real ratings."""
    key = inputs.choice("predictor", MODELS)
    results, of_ratings = queued(stored, concentration)
    head, distinct = results.loc[key]
    label = PREDICTORS[key].label
    rows = [
        Bar("Of all films", HEAD, percent(HEAD), MUTED),
        Bar("Of all ratings", of_ratings, percent(of_ratings), MUTED),
        Bar("Of the places on the lists", head, percent(head), predictor_colour(key), True),
    ]
    return Scene(
        [
            f"Under {label}, the most rated {percent(HEAD)} of the films fill ",
            bold(f"{percent(head)} of the places"),
            f" on {PEOPLE} people's lists of {LENGTH}. Only ",
            bold(counted(int(distinct), "different film")),
            " are ever offered.",
        ],
        [
            panel(
                f"The share held by the most rated {percent(HEAD)} of the films",
                parts.choices(
                    "predictor", {k: PREDICTORS[k].label for k in MODELS}, key, "Lists by"
                ),
                bars(rows),
            )
        ],
        facts={"share": SHARES[int(np.digitize(head, [0.15, 0.5]))], "results": results},
    )


LESSON = Lesson(
    "popularity",
    "Popularity bias",
    "Do the famous get more famous?",
    [
        Step(
            "Bestsellers",
            "The simplest recommender offers everyone whatever has most ratings. What it offers "
            "gets seen, and so gets rated more. What it leaves out stays unknown.",
            bestsellers,
            Question(
                "Dev and Eva try Grease, and hate it. What does its place on the list do?",
                {cell_name("Dev", "Grease"): 1, cell_name("Eva", "Grease"): 1},
                TRENDS,
                trend("standing"),
                "A bestseller list counts attention, not liking.",
            ),
            RATINGS,
        ),
        Step(
            "Real lists",
            "On real film ratings, a few famous films hold much of the data. A personal model "
            "learns from that data, so it learns their fame too.",
            real,
            Question(
                "We give everyone a personal list. How much of it do those few films still fill?",
                {"predictor": "match"},
                SHARES,
                outcome("share"),
                "Personal lists reach more films, but famous ones are still the safest guess.",
            ),
        ),
    ],
    "Famous items are a safe guess and a hard baseline to beat, and they crowd out the rest.",
    Link("See whether group lists beat bestsellers", "experiments", {}),
    ("popularity-bias", "novelty", "diversity"),
    [PREDICTORS[key] for key in MODELS],
)
