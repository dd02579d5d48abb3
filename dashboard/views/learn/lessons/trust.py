"""Can you trust the score? A model that grades itself, against ratings that it never saw."""

import htpy as h
import pandas as pd

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import WARNING, predictor_colour
from dashboard.components.tables import row, table
from dashboard.components.text import listed, percent
from dashboard.jobs import queued
from dashboard.views.learn import examples, latex, parts
from dashboard.views.learn.examples import STARS, dataset
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.parts import bold, marked_cell, panel
from engine.cache import stored
from engine.groups import aggregate, metrics
from engine.predictors import PREDICTORS

RATINGS = Example(
    examples.table(
        ["Alien", "Up", "Coco", "Grease", "Amélie", "Dune", "Jaws"],
        Ann="5 2 1 1 2 5 4",
        Ben="1 3 4 2 1 4 5",
        Cho="5 1 2 1 3 5 2",
        Dev="1 4 5 5 4 2 3",
    )
)
GROUP, HIDDEN, LENGTH = ["Ann", "Ben"], ["Grease", "Amélie", "Dune", "Jaws"], 2
FLAT = Dial("flat", "Flatten", 0, 0, 1, 0.05, ".0%", "Pull every score towards the same value.")

MODELS, GROUPS, SIZE, LENGTHS = ("pearson-cf", "popular", "match"), 40, 5, ("10", "5", "20")
JUDGES = {"own_satisfaction": "Own scores", "hit_rate": "Hidden ratings"}
PLACES = ("First", "In the middle", "Last")


def flatten(inputs: Inputs) -> Scene:
    """A real predictor whose scores are pulled towards one value, judged two ways."""
    cells, flat = inputs.table(RATINGS), inputs.number(FLAT)
    seen, truth = cells.copy(), cells.loc[GROUP, HIDDEN]
    seen.loc[GROUP, HIDDEN] = None
    predicted = engine.fit(dataset(seen), "pearson-cf").predict(GROUP)[HIDDEN].to_numpy()
    scores = (1 - flat) * predicted + flat * STARS.liked
    columns = aggregate(scores, "average", LENGTH)
    picks, own = [HIDDEN[column] for column in columns], metrics.satisfaction(scores, columns)
    # A member can be judged on the films that they rated, so long as the list is among those.
    judged = truth[truth[picks].notna().all(axis=1)]
    hidden = metrics.satisfaction(judged.fillna(0).to_numpy(), columns)

    finding = [f"The model picks {listed(picks)}, and gives itself ", bold(percent(own.mean()))]
    rows = [Bar(JUDGES["own_satisfaction"], own.mean(), percent(own.mean()))]
    worked = [rf"\text{{own}} = {latex.mean(own)} = {latex.share(own.mean())}"]
    if len(hidden):
        finding += [". The ratings that it never saw give it ", bold(percent(hidden.mean()))]
        rows.append(Bar(JUDGES["hit_rate"], hidden.mean(), percent(hidden.mean()), WARNING))
        worked.append(rf"\text{{hidden}} = {latex.mean(hidden)} = {latex.share(hidden.mean())}")
    finding.append(".")
    if left_out := truth.index.difference(judged.index).tolist():
        finding.append(f" The check leaves out {listed(left_out)}, with a listed film unrated.")
    if partly := judged.index[judged.isna().any(axis=1)].tolist():
        finding.append(f" For {listed(partly)}, the check uses only the films that are rated.")
    said = [
        row(
            who,
            [
                marked_cell(f"{v:.1f}", parts.star_shade(v), n in columns)
                for n, v in enumerate(own_row)
            ],
        )
        for who, own_row in zip(GROUP, scores, strict=True)
    ]
    marked = [cell_name(who, film) for who in GROUP for film in HIDDEN]
    return Scene(
        finding,
        [
            panel(
                "Ratings (outlined: hidden from the model)",
                parts.editable(cells, inputs, marked=marked),
            ),
            panel(
                "The model's guesses, and the satisfaction by each judge",
                table("", HIDDEN, said, kind="equal large"),
                parts.slider(FLAT, flat),
                bars(rows),
            ),
        ],
        latex.APART.join(worked),
        {"own": own.mean(), "hidden": hidden.mean() if len(hidden) else None},
    )


def contest() -> pd.DataFrame:
    """Both judges' verdicts on real groups, by list length and predictor."""
    lengths = [int(k) for k in LENGTHS]
    rows = engine.evaluate(
        engine.load("films"), MODELS, size=SIZE, k=lengths, groups=GROUPS, jobs=1
    )
    return rows.groupby(["k", "predictor"])[list(JUDGES)].mean()


def real(inputs: Inputs) -> Scene:
    """The order of real predictors under each judge."""
    judge, k = inputs.choice("judge", JUDGES), inputs.choice("k", LENGTHS)
    results = queued(stored, contest).loc[int(k)]
    order = list(results[judge].sort_values(ascending=False).index)
    own = judge == "own_satisfaction"

    def chart(measure: str) -> h.Node:
        return bars(
            Bar(
                PREDICTORS[key].label, value, percent(value), predictor_colour(key), key == order[0]
            )
            for key, value in results[measure][list(MODELS)].items()
        )

    first, last = (bold(PREDICTORS[key].label) for key in (order[0], order[-1]))
    return Scene(
        [
            f"Over {GROUPS} groups of {SIZE} real people, judged by {JUDGES[judge].lower()}, ",
            first,
            " comes first and ",
            last,
            " last.",
        ],
        [
            panel(
                "Judged by its own scores",
                parts.note("The members' satisfaction, as each model itself predicts it."),
                chart("own_satisfaction"),
                parts.choices("k", sorted(LENGTHS, key=int), k, "List length"),
                parts.choices("judge", JUDGES, judge, "Judge by"),
            ),
            panel(
                "Judged by hidden ratings",
                parts.note("The share of members whose list holds one of their hidden likes."),
                parts.note("Choose this judge, or answer the question, to see it.")
                if own
                else chart(judge),
            ),
        ],
        facts={"order": order, "results": results},
    )


def _place(before: Facts, after: Facts) -> str:
    return PLACES[after["order"].index(before["order"][0])]


LESSON = Lesson(
    "trust",
    "Can you trust the score?",
    "Can you trust the score?",
    [
        Step(
            "A lazy model",
            "Satisfaction is worked out from the model's own guesses, so the model marks its own "
            "exam. To check it, we hide some of Ann's and Ben's ratings before it learns, and "
            "then judge its list by those.",
            flatten,
            Question(
                "The model gives up, and scores every film the same. What does its own mark do?",
                {FLAT.name: FLAT.high},
                TRENDS,
                trend("own"),
                "If every film ties for best, any list is perfect. Only the hidden ratings object.",
            ),
        ),
        Step(
            "Real models",
            "The same test on real film ratings. Part of everyone's ratings is hidden, each "
            "predictor learns from the rest, and each makes a list for the same groups.",
            real,
            Question(
                "Where does the winner finish once the hidden ratings are the judge?",
                {"judge": "hit_rate"},
                PLACES,
                _place,
                "It scores a film alike for all, so by its own account nobody gives anything up.",
            ),
        ),
    ],
    "Never rank predictors by their own satisfaction, only by ratings that they never saw.",
    Link("Test hundreds of groups on hidden ratings", "experiments", {}),
    ("predictor", "satisfaction", "held-out"),
    [PREDICTORS[key] for key in MODELS],
)
