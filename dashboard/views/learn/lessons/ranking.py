"""Judging a ranking: precision, recall and nDCG against ratings that the model never saw."""

import htpy as h
import numpy as np

from dashboard.components.bars import Bar, bars
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import counted, percent, term
from dashboard.views.learn import examples, latex, parts
from dashboard.views.learn.examples import STARS
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import Facts, Lesson, Link, Question, Scene, Step
from dashboard.views.learn.parts import bold, panel
from engine.groups import metrics

HIDDEN = Example(
    examples.table(["Jaws", "Grease", "Dune", "Up", "Alien", "Coco"], Ann=". 2 5 . 4 1")
)
LENGTH = Dial("k", GLOSSARY["k"].label, 3, 1, len(HIDDEN.cells.columns), 1, tip=tip("k"))
MEASURES = {"precision": "Precision", "recall": "Recall", "ndcg": "nDCG"}


def judge(inputs: Inputs) -> Scene:
    """Three measures of one list."""
    cells, k = inputs.table(HIDDEN), round(inputs.number(LENGTH))
    first = inputs.choice("first", cells.columns)
    cells = cells[[first, *cells.columns.drop(first)]]
    liked = cells.to_numpy() >= STARS.liked
    hits, likes = int(liked[0, :k].sum()), int(liked.sum())
    shown = panel(
        "The model's order, and Ann's hidden ratings (click to edit)",
        parts.editable(
            cells,
            inputs,
            marked=[cell_name("Ann", film) for film in cells.columns[:k]],
            headings={film: f"{place}. {film}" for place, film in enumerate(cells.columns, 1)},
            kind="roomy",
        ),
        parts.slider(LENGTH, k),
        parts.choices("first", HIDDEN.cells.columns, first, "Move to the top"),
        width=1.5,
    )
    if not likes:
        finding: h.Node = [bold("Ann liked none of these"), ", so no order is better than another."]
        return Scene(finding, [shown, panel("Three judges")])

    found = {
        "precision": hits / k,
        "recall": hits / likes,
        "ndcg": float(metrics.ndcg(liked.astype(float), np.arange(k))[0]),
    }
    rows = [Bar(term(MEASURES[key], tip(key)), v, percent(v)) for key, v in found.items()]
    discounts = 1 / np.log2(np.arange(k) + 2)
    got, ideal = (
        latex.total([latex.number(value) for value in part])
        for part in (discounts[liked[0, :k]], discounts[:likes])
    )
    worked = {"precision": (hits, k), "recall": (hits, likes), "ndcg": (got, ideal)}
    return Scene(
        [
            f"The outlined list of {k} holds ",
            bold(f"{hits} of the {counted(likes, 'film')}"),
            f" that Ann gave {STARS.liked:g} stars or more.",
        ],
        [shown, panel("Three judges", bars(rows))],
        latex.APART.join(
            f"{latex.name(MEASURES[key])} = {latex.fraction(*sides)} = {latex.share(found[key])}"
            for key, sides in worked.items()
        ),
        found,
    )


def _notices(before: Facts, after: Facts) -> str:
    return " and ".join(name for key, name in MEASURES.items() if before[key] != after[key])


LESSON = Lesson(
    "ranking",
    "Judging a ranking",
    "Is this a good list?",
    [
        Step(
            "Three judges",
            "Hide some of a person's ratings, and see whether the list finds what they liked. "
            "Precision is the share of the list that they liked. Recall is the share of their "
            "likes that it found. nDCG counts a like for less the lower down it comes.",
            judge,
            Question(
                "Dune moves up from third place to first. Which judge notices?",
                {"first": "Dune"},
                list(MEASURES.values()),
                _notices,
                "The list holds the same films, and only nDCG looks at their order.",
            ),
        )
    ],
    "An unrated film counts as a miss, so these measures compare methods rather than grade one.",
    Link("Judge hundreds of lists on hidden ratings", "experiments", {}),
    ("held-out", "precision", "recall", "ndcg"),
)
