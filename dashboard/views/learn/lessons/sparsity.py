"""Why is this hard? Pearson's correlation needs shared ratings, and there are few."""

import numpy as np
import pandas as pd

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT, WARNING
from dashboard.components.tables import table
from dashboard.components.text import figures, listed, percent
from dashboard.views.learn import latex, parts
from dashboard.views.learn.examples import SPARSE, cells_of, dataset
from dashboard.views.learn.inputs import Dial, Inputs, cell_name
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.parts import bold, panel, signed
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
    cells = inputs.table(SPARSE)
    me = inputs.choice("person", cells.index)
    correlations, pairs = _correlations(dataset(cells))
    mine = correlations.loc[me, cells.index.drop(me)]
    shared = {other: cells.loc[[me, other]].dropna(axis=1) for other in mine.index}
    counts = pd.Series({other: both.shape[1] for other, both in shared.items()})
    known = mine.dropna()
    too_few = counts.index[counts < 2].tolist()
    no_variety = mine.index[mine.isna() & (counts >= 2)].tolist()

    def verdict(other: str) -> str:
        if other in known:
            return f"{signed(mine[other])} on {counts[other]} shared"
        return "no variety" if other in no_variety else f"{counts[other]} shared: too few"

    finding = [f"{me} can be compared with ", bold(listed(list(known.index), 7) or "nobody"), "."]
    if too_few:
        finding.append(f" {me} shares too little with {listed(too_few, 7)}.")
    if no_variety:
        finding.append(
            f" With {listed(no_variety, 7)} there is no variety: one side rated alike all that "
            "they share."
        )
    formula = latex.APART.join(
        rf"\rho_{{{latex.name(me, other)}}} = \operatorname{{corr}}\big("
        rf"{', '.join(map(latex.row, shared[other].to_numpy()))}\big) = {value:z.2f}"
        for other, value in known.head(2).items()
    )
    marked = [cell_name(who, film) for o in shared for who in (me, o) for film in shared[o]]
    rows = [Bar(o, v, verdict(o), WARNING if v < 0 else ACCENT) for o, v in mine.items()]
    totals = [
        ("Empty cells", percent(cells.isna().to_numpy().mean())),
        ("Pairs that can be compared", f"{np.isfinite(pairs).sum()} of {len(pairs)}"),
    ]
    return Scene(
        finding,
        [
            panel("Ratings (click to edit)", parts.editable(cells, inputs, marked=marked)),
            panel(
                "Who agrees? (Pearson's correlation)",
                parts.choices("person", cells.index, me, "Compare"),
                bars(rows, low=-1, line=0),
                figures(totals),
            ),
        ],
        formula,
        {"correlations": mine, "comparable": "Someone" if len(known) else "Nobody"},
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
        [
            "With ",
            bold(f"{percent(ratings / (people * films))} of the cells"),
            " filled, ",
            bold(f"{now} of the {len(pairs)} pairs"),
            " of people can be compared.",
        ],
        [
            panel(
                "The temporal paper's table",
                table(
                    "",
                    [user.removeprefix("u") for user in data.users],
                    parts.fixed_rows(cells_of(data).T),
                    kind="equal dense",
                ),
                width=1.3,
            ),
            panel("What is left", parts.slider(KEPT, kept), bars(left)),
        ],
        rf"\text{{sparsity}} = 1 - {latex.fraction(ratings, f'{people} {latex.TIMES} {films}')}"
        f" = {latex.share(1 - ratings / (people * films))}",
        {"pairs": int(now), "left": HALVED[2 - int(np.digitize(now / before, [0.4, 0.6]))]},
    )


LESSON = Lesson(
    "sparsity",
    "Why guessing is hard",
    "Why is guessing hard?",
    [
        Step(
            "By hand",
            "To guess what you will like, a recommender asks the people who agree with you. It "
            "finds them by comparing what you have both rated; any such ratings are outlined. "
            "Click a rating to change it or delete it.",
            overlap,
            Question(
                "Ann takes back Up, and Ben takes back Alien. Who can Ann be compared with?",
                {cell_name("Ann", "Up"): "", cell_name("Ben", "Alien"): ""},
                ("Someone", "Nobody"),
                outcome("comparable"),
                "A single shared film makes no pattern, and that is now the most that she has.",
            ),
            SPARSE,
        ),
        Step(
            "At random",
            "Real tables are nearly empty, since most people rate very few of the "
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
