"""Filling the gaps: the sparsity paper's Eq. 8 and 9, beside plain collaborative filtering."""

from itertools import product

import numpy as np
import pandas as pd

from dashboard.components.text import counted
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import GENRES, SPARSE, STARS, dataset
from dashboard.views.learn.inputs import Inputs, cell
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.lessons import songs
from dashboard.views.learn.parts import panel, signed
from dashboard.views.learn.tables import td
from engine.predictors import PREDICTORS
from engine.predictors.neighbourhood import Terms as Working
from engine.predictors.pair_features import pair_features
from engine.predictors.pearson import PearsonCF
from engine.predictors.sparse_cf import SparseCF

CELLS = {cell(*pair): pair for pair in product(SPARSE.index, SPARSE.columns)}
MOVED = ("Neither", "Gap-filling", "Plain", "Both")


def film_similarity() -> pd.DataFrame:
    """Films × films: the share of their genres that they have in common."""
    size, details = len(GENRES), pd.DataFrame({"genres": list(GENRES.values())})
    tags = pair_features(details, *np.divmod(np.arange(size**2), size))["tags"]
    return pd.DataFrame(tags.to_numpy().reshape(size, size), list(GENRES), list(GENRES))


def predict(inputs: Inputs) -> Scene:
    """One cell's prediction, a row for each other person."""
    cells = inputs.table(SPARSE, *STARS)
    me, film = CELLS[inputs.choice("cell", CELLS, cell("Eva", "Alien"))]
    data = dataset(cells)
    person, item = data.person(me), data.items.get_loc(film)
    models = SparseCF(data, item_similarity=film_similarity()), PearsonCF(data)
    ours, plain = (model.terms(person, film) for model in models)
    filled, usual = (float(model.score([person]).values[0, item]) for model in models)
    others = list(cells.index.drop(me))

    def lent(row: pd.Series) -> list[str]:
        gap = f"{row['rating']:g} − {row['mean']:.2f}"
        return [td(row["item"], marked=row["item"] != film), td(gap)]

    def terms(working: Working, lending: bool) -> dict[str, list[str]]:
        rows = {other: [td("no say", span=4 if lending else 2)] for other in others}
        for other, row in working.neighbours.iterrows():
            weight = td(f"{row['similarity']:z.2f}".replace("-", "−"), abs(row["similarity"]))
            rows[other] = [weight, *(lent(row) if lending else []), td(signed(row["term"]))]
        return rows

    def result(working: Working, value: float) -> str:
        return parts.figures({"Usual rating": f"{working.mean:.2f}", "Guess": f"{value:.2f}"})

    def heard(working: Working) -> str:
        return f"{len(working.neighbours)} of {len(others)}"

    above = [
        rf"{latex.number(row['similarity'])}\,({latex.number(row['rating'])} - "
        f"{latex.number(row['mean'])})"
        for _, row in ours.neighbours.iterrows()
    ]
    below = [latex.number(value) for value in ours.neighbours["similarity"]]
    shift = f" + {latex.fraction(latex.total(above), latex.total(below))}" if above else ""
    unclipped = ours.mean + ours.neighbours["term"].sum()
    clipped = abs(unclipped - filled) > 0.005
    ending = rf"{unclipped:.2f} \to {filled:g}" if clipped else f"{filled:.2f}"
    marked = [cell(me, film), *(cell(who, lends) for who, lends in ours.neighbours["item"].items())]
    headings = ["Alike (Eq. 8)", "Lends", "Rating − usual", "Adds"]
    return Scene(
        f"Would {me} like {film}? Gap-filling hears from {heard(ours)} people and says "
        f"*{filled:.1f}*. Plain filtering hears from {heard(plain)} and says *{usual:.1f}*.",
        [
            tables.ratings(
                cells, inputs, "Click an empty cell", marked=marked, pick="cell", width=2
            ),
            panel(
                "Gap-filling (Eq. 9)",
                tables.grid(headings, terms(ours, True)),
                result(ours, filled),
                width=1.75,
            ),
            panel(
                "Plain filtering",
                tables.grid(["Alike (Pearson)", "Adds"], terms(plain, False)),
                result(plain, usual),
            ),
        ],
        rf"\hat r_{{{latex.name(me, film)}}} = {latex.number(ours.mean)}{shift} = {ending}",
        {"filled": filled, "plain": usual},
    )


def people(inputs: Inputs) -> Scene:
    """Eq. 8 for two people: every film of one against every film of the other."""
    cells = inputs.table(SPARSE, *STARS)
    me = inputs.choice("person", cells.index)
    other = inputs.choice("other", cells.index.drop(me), "Eva" if me == "Dev" else "Dev")
    data = dataset(cells)
    model = SparseCF(data, item_similarity=film_similarity())
    one, two = data.people([me, other])
    close, alike = model.pair_terms(one, two)
    similarity = float(model.similarities([one])[0, two.row])
    rows = {
        f"{data.items[item]} <small>{rating:g} ★</small>": [
            td(f"{c:.2f} × {s:.2f}" if s else "unrelated", s) for c, s in zip(*pair, strict=True)
        ]
        for item, rating, *pair in zip(one.items, one.ratings, close, alike, strict=True)
    }
    columns = [
        f"{data.items[item]} <small>{rating:g} ★</small>"
        for item, rating in zip(two.items, two.ratings, strict=True)
    ]
    related, shared = alike > 0, len(np.intersect1d(one.items, two.items))
    above = [
        rf"{latex.number(c)} \times {latex.number(s)}"
        for c, s in zip(close[related], alike[related], strict=True)
    ]
    below = [latex.number(s) for s in alike[related]]
    worked = f"{latex.fraction(latex.total(above, 5), latex.total(below, 5))} = " if above else ""
    marked = [cell(p.id, film) for p in (one, two) for film in data.items[p.items]]
    return Scene(
        f"{me} and {other} share {counted(shared, 'film')}, and have *{counted(len(above), 'pair')}"
        f" of related films* to be compared on. Their similarity is *{similarity:.2f}*.",
        [
            tables.ratings(cells, inputs, marked=marked),
            panel(
                "How close the ratings are × how alike the films are",
                parts.choices("person", list(cells.index), me, "Down"),
                parts.choices("other", list(cells.index.drop(me)), other, "Across"),
                tables.grid(columns, rows, "even"),
            ),
        ],
        rf"\operatorname{{sim}}({latex.name(me, other)}) = {worked}{similarity:.2f}",
        {"similarity": similarity},
    )


def _moved(before: Facts, after: Facts) -> str:
    filled, plain = (abs(before[name] - after[name]) > 1e-6 for name in ("filled", "plain"))
    return MOVED[filled + 2 * plain]


LESSON = Lesson(
    "gaps",
    "Filling the gaps",
    "How do we fill a gap?",
    [
        Step(
            "A guess",
            "A guess starts from your usual rating, and moves as people like you moved from "
            "theirs. Plain filtering can only ask those who rated this very film. Gap-filling "
            "lets each of the others lend the most similar film that they did rate.",
            predict,
            Question(
                "Cho never rated Alien, but now comes to love Dune. Whose guess moves?",
                {cell("Cho", "Dune"): 5},
                MOVED,
                _moved,
                "Dune is the closest that Cho has to Alien, so it stands in for it.",
            ),
        ),
        Step(
            "Alike people",
            "Who is like you, if you share no films? Eq. 8 sets each of your films against each "
            "of theirs. It averages how close the ratings are, and counts a pair for more when "
            "the films are alike. Here that is the share of genres in common.",
            people,
            Question(
                "Dev comes to like Amélie, which Ann never rated. What does their similarity do?",
                {cell("Dev", "Amélie"): 4},
                TRENDS,
                trend("similarity"),
                "Amélie is a drama, like Dune, which Ann liked. That is something to agree on.",
            ),
        ),
        songs.STEP,
    ],
    "Knowing which items are alike gives everyone a say, even with no item in common.",
    Link("Fill the gaps in real film ratings", "group", {"predictor": "sparse-cf"}),
    ("collaborative-filtering", "stand-in", "item-similarity", "kernel", "fallback"),
    [PREDICTORS["sparse-cf"], PREDICTORS["pearson-cf"]],
)
