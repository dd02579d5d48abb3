"""Filling the gaps: the sparsity paper's Eq. 8 and 9, beside plain collaborative filtering."""

from itertools import product
from math import isnan

import htpy as h

from dashboard.components.tables import cell, row, table
from dashboard.components.text import counted, figures
from dashboard.views.learn import latex, parts
from dashboard.views.learn.examples import GENRES, SPARSE, dataset, genre_similarity
from dashboard.views.learn.inputs import Inputs, cell_name
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.lessons import songs
from dashboard.views.learn.parts import bold, marked_cell, panel, signed
from engine.data import Dataset, Person
from engine.predictors import PREDICTORS
from engine.predictors.neighbourhood import Terms
from engine.predictors.pearson import PearsonCF
from engine.predictors.sparse_cf import SparseCF

MOVED = ("Neither", "Gap-filling", "Plain", "Both")


def _gap_filling(inputs: Inputs, data: Dataset) -> tuple[SparseCF, str]:
    """The model, and what its item similarity is. A teacher's own items have no genres."""
    if inputs.own_table is None:
        model = SparseCF(data, item_similarity=genre_similarity(GENRES))
        return model, "Films are alike by the share of genres that they have in common."
    return SparseCF(data), "Items are alike by how far the same people rated them."


def predict(inputs: Inputs) -> Scene:
    """One cell's prediction, a row for each other person."""
    cells = inputs.table(SPARSE)
    # The example opens on its last person's first gap.
    pairs = {cell_name(*pair): pair for pair in product(cells.index[::-1], cells.columns)}
    gaps = {name: pair for name, pair in pairs.items() if isnan(cells.at[pair])}
    me, film = pairs[inputs.choice("cell", gaps or pairs)]
    data = dataset(cells)
    person, (gap_filling, alike) = data.person(me), _gap_filling(inputs, data)
    models = gap_filling, PearsonCF(data)
    ours, plain = (model.terms(person, film) for model in models)
    filled, usual = (float(model.predict([person]).at[me, film]) for model in models)
    others = list(cells.index.drop(me))

    def working(terms: Terms, headings: list[str], guess: float) -> h.Node:
        rows = []
        for other in others:
            if other not in terms.neighbours.index:
                rows.append(row(other, [cell("no say", colspan=len(headings))]))
                continue
            weight, item, rating, mean, term = terms.neighbours.loc[other]
            lent = [marked_cell(item, marked=item != film), cell(f"{rating:g} − {mean:.2f}")]
            shown = [cell(signed(weight), abs(weight)), *lent[: len(headings) - 2]]
            rows.append(row(other, [*shown, cell(signed(term))]))
        totals = [("Usual rating", f"{terms.mean:.2f}"), ("Guess", f"{guess:.2f}")]
        return [table("", headings, rows), figures(totals)]

    neighbours = ours.neighbours
    above = [
        rf"{latex.number(weight)}\,({latex.number(rating)} - {latex.number(mean)})"
        for weight, rating, mean in neighbours[["similarity", "rating", "mean"]].to_numpy()
    ]
    below = [latex.number(value) for value in neighbours["similarity"]]
    unclipped = ours.mean + neighbours["term"].sum()
    # Someone who is alike and has nothing to lend still counts in the denominator.
    similarities = gap_filling.similarities([person])[0, data.users != me]
    if silent := round(similarities.sum() - neighbours["similarity"].sum(), 2):
        below.append(latex.number(silent))
    shift = f" + {latex.fraction(latex.total(above, 8), latex.total(below, 8))}" if above else ""
    clipped = abs(unclipped - filled) > 0.005
    ending = rf"{unclipped:.2f} \to {filled:g}" if clipped else f"{filled:.2f}"
    marked = [cell_name(me, film), *(cell_name(*lent) for lent in neighbours["item"].items())]
    return Scene(
        [
            f"Would {me} like {film}? Gap-filling hears from {len(neighbours)} of the "
            f"{len(others)} others and says ",
            bold(f"{filled:.2f}"),
            f". Plain filtering hears from {len(plain.neighbours)} and says ",
            bold(f"{usual:.2f}"),
            ".",
        ],
        [
            panel(
                "Click an empty cell",
                parts.editable(cells, inputs, marked=marked, pick="cell"),
                parts.note(alike),
                width=2,
            ),
            panel(
                "Gap-filling (Eq. 9)",
                working(ours, ["Alike (Eq. 8)", "Lends", "Rating − usual", "Adds"], filled),
                width=1.75,
            ),
            panel("Plain filtering", working(plain, ["Alike (Pearson)", "Adds"], usual)),
        ],
        rf"\hat r_{{{latex.name(me, film)}}} = {latex.number(ours.mean)}{shift} = {ending}",
        {"filled": filled, "plain": usual},
    )


def people(inputs: Inputs) -> Scene:
    """Eq. 8 for two people: every film of one against every film of the other."""
    cells = inputs.table(SPARSE)
    me = inputs.choice("person", cells.index)
    other = inputs.choice("other", cells.index.drop(me), "Dev")
    data = dataset(cells)
    model, how_alike = _gap_filling(inputs, data)
    one, two = data.people([me, other])
    close, alike = model.pair_terms(one, two)
    similarity = float(model.similarities([one])[0, two.row])

    def rated(person: Person) -> list[h.Node]:
        ratings = zip(data.items[person.item_positions], person.ratings, strict=True)
        return [[film, " ", h.small[f"{rating:g} ★"]] for film, rating in ratings]

    rows = [
        row(
            heading,
            [
                cell(f"{c:.2f} × {s:.2f}" if s else "unrelated", s)
                for c, s in zip(*pair, strict=True)
            ],
        )
        for heading, *pair in zip(rated(one), close, alike, strict=True)
    ]
    related, shared = alike > 0, int(cells.loc[[me, other]].notna().all().sum())
    above = [
        f"{latex.number(c)} {latex.TIMES} {latex.number(s)}"
        for c, s in zip(close[related], alike[related], strict=True)
    ]
    below = [latex.number(s) for s in alike[related]]
    worked = f"{latex.fraction(latex.total(above, 5), latex.total(below, 5))} = " if above else ""
    marked = [cell_name(who, film) for who in (me, other) for film in cells.loc[who].dropna().index]
    return Scene(
        [
            f"{me} and {other} have {counted(shared, 'item')} in common, and ",
            bold(counted(len(above), "related pair")),
            " to be compared on. Their similarity is ",
            bold(f"{similarity:.2f}"),
            ".",
        ],
        [
            panel(
                "Ratings (click to edit)",
                parts.editable(cells, inputs, marked=marked),
                parts.note(how_alike),
            ),
            panel(
                "How close the ratings are × how alike the items are",
                parts.choices("person", cells.index, me, "Down"),
                parts.choices("other", cells.index.drop(me), other, "Across"),
                table("", rated(two), rows, kind="equal"),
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
                {cell_name("Cho", "Dune"): 5},
                MOVED,
                _moved,
                "Dune is the closest that Cho has to Alien, so it stands in for it.",
            ),
            SPARSE,
        ),
        Step(
            "Alike people",
            "Who is like you, if you share no films? Eq. 8 sets each of your films against each "
            "of theirs. It averages how close the ratings are, and counts a pair for more when "
            "the films are alike.",
            people,
            Question(
                "Dev comes to like Amélie, which Ann never rated. What does their similarity do?",
                {cell_name("Dev", "Amélie"): 4},
                TRENDS,
                trend("similarity"),
                "Amélie is a drama, like Dune, which Ann liked. That is something to agree on.",
            ),
            SPARSE,
        ),
        songs.STEP,
    ],
    "Knowing which items are alike gives everyone a say, even with no item in common.",
    Link("Fill the gaps in real film ratings", "group", {"predictor": "sparse-cf"}),
    ("collaborative-filtering", "stand-in", "item-similarity", "svr", "kernel", "fallback"),
    [PREDICTORS["sparse-cf"], PREDICTORS["pearson-cf"]],
)
