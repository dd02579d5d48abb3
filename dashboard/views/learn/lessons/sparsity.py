"""Why is this hard? Pearson's correlation needs shared ratings, and there are few."""

from math import isnan

import numpy as np
import pandas as pd

import engine
from dashboard.components.charts import ACCENT, WARNING
from dashboard.components.text import counted, listed, percent
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import SPARSE, STARS, cells_of, dataset
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.parts import Bar, panel
from engine.data import Dataset
from engine.evaluation import thin
from engine.predictors import PREDICTORS
from engine.predictors.pearson import PearsonCF

KEPT = Dial("kept", "Ratings kept", 1, 0.05, 1, 0.05, ".0%")
HALVED = ("Most of them", "About half", "Far under half")


def _correlations(data: Dataset) -> tuple[pd.DataFrame, np.ndarray]:
    """People × people, and the same for each pair once."""
    found = PearsonCF(data).correlations(data.people(data.users))[0]
    return pd.DataFrame(found, data.users, data.users), found[np.triu_indices(len(found), 1)]


def overlap(inputs: Inputs) -> Scene:
    """One person's correlation with each of the others."""
    cells, me = inputs.table(SPARSE, *STARS), inputs.choice("person", SPARSE.index)
    correlations, pairs = _correlations(dataset(cells))
    mine = correlations.loc[me].drop(me)
    shared = {other: cells.loc[[me, other]].dropna(axis=1) for other in mine.index}
    known = mine.dropna()

    def verdict(other: str) -> str:
        common = shared[other].shape[1]
        if not isnan(mine[other]):
            return f"{parts.signed(mine[other])} on {counted(common, 'film')}"
        return "no variety to compare" if common > 1 else f"{counted(common, 'film')} shared"

    finding = f"*{me} can be compared with nobody*, so there is no one to ask for advice."
    formula = rf"\rho_{{{latex.name(me)},\, v}} \text{{ is undefined for everyone}}"
    if len(known):
        finding = f"{me} can be compared with *{listed(list(known.index), 4)}*"
        if lost := list(mine.index.difference(known.index)):
            finding += f", but shares too little with {listed(lost)}"
        finding += "."
        formula = latex.APART.join(
            rf"\rho_{{{latex.name(me, other)}}} = \operatorname{{corr}}\big("
            rf"{', '.join(map(latex.row, shared[other].to_numpy()))}\big) = {value:z.2f}"
            for other, value in known.head(2).items()
        )
    marked = [cell(who, film) for o in known.index for who in (me, o) for film in shared[o]]
    rows = [Bar(o, v, verdict(o), WARNING if v < 0 else ACCENT) for o, v in mine.items()]
    totals = {
        "Empty cells": percent(cells.isna().to_numpy().mean()),
        "Pairs that can be compared": f"{np.isfinite(pairs).sum()} of {len(pairs)}",
    }
    return Scene(
        finding,
        [
            tables.ratings(cells, inputs, marked=marked),
            panel(
                "Who agrees? (Pearson's correlation)",
                parts.choices("person", list(SPARSE.index), me, "Compare"),
                parts.bars(rows, low=-1, line=0),
                parts.figures(totals),
            ),
        ],
        formula,
        {"correlations": mine, "comparable": ("Nobody", "Someone")[len(known) > 0]},
    )


def thinning(inputs: Inputs) -> Scene:
    """The temporal paper's table, with ratings removed at random."""
    whole, kept = engine.load("classroom"), inputs.number(KEPT)
    data = thin(whole, kept)
    all_pairs, pairs = _correlations(whole)[1], _correlations(data)[1]
    before, now = np.isfinite(all_pairs).sum(), np.isfinite(pairs).sum()
    ratings, (people, films) = data.observed.nnz, data.observed.shape
    left = [
        Bar("Ratings", ratings / whole.observed.nnz, f"{ratings} of {whole.observed.nnz}"),
        Bar("Comparable pairs", now / before, f"{now} of {before}", WARNING, True),
    ]
    return Scene(
        f"With *{percent(ratings / (people * films))} of the cells* filled, "
        f"*{now} of the {len(pairs)} pairs* of people can be compared.",
        [
            panel(
                "The temporal paper's table",
                tables.grid(
                    [user[1:] for user in data.users],
                    tables.fixed(cells_of(data).T),
                    "even dense",
                ),
                width=1.3,
            ),
            panel("What is left", parts.slider(KEPT, kept), parts.bars(left)),
        ],
        rf"\text{{sparsity}} = 1 - {latex.fraction(ratings, f'{people} {latex.TIMES} {films}')}"
        f" = {latex.share(1 - ratings / (people * films))}",
        {"pairs": int(now), "left": HALVED[2 - int(np.digitize(now / before, [0.4, 0.6]))]},
    )


LESSON = Lesson(
    "sparsity",
    "Why is this hard?",
    "Why is this hard?",
    [
        Step(
            "By hand",
            "To guess what Ann will like, a recommender asks the people who agree with her. It "
            "finds them by comparing the films that both have rated, outlined below. Click a "
            "rating to change it or delete it.",
            overlap,
            Question(
                "Ann takes back Up, and Ben takes back Alien. Who can Ann be compared with?",
                {cell("Ann", "Up"): "", cell("Ben", "Alien"): ""},
                ("Someone", "Nobody"),
                outcome("comparable"),
                "A single shared film makes no pattern, and that is now the most that she has.",
            ),
        ),
        Step(
            "At random",
            "Real tables are far emptier than that one, since most people rate very few of the "
            "films on offer. Here each column is a person. Drag the slider to remove ratings.",
            thinning,
            Question(
                "Half of the ratings go. How many of the comparable pairs are left?",
                {KEPT.name: 0.5},
                HALVED,
                outcome("left"),
                "A comparison rests on several ratings at once, and losing any can end it.",
            ),
        ),
    ],
    "Comparing people needs films in common, and those run out much faster than ratings do.",
    Link("See how empty real ratings are", "data", {}),
    ("sparsity", "pearson", "collaborative-filtering"),
    [PREDICTORS["pearson-cf"]],
)
