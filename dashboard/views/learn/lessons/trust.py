"""Can you trust the score? A model that grades itself, against ratings that it never saw."""

import pandas as pd

import engine
from dashboard.components.charts import WARNING, predictor_colour
from dashboard.components.text import listed, percent
from dashboard.jobs import queued
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import STARS, dataset, table
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.parts import Bar, panel
from dashboard.views.learn.tables import td
from engine.cache import stored
from engine.groups import aggregate, metrics
from engine.predictors import PREDICTORS

RATINGS = table(
    ["Alien", "Up", "Coco", "Grease", "Amélie", "Dune", "Jaws"],
    Ann="5 2 1 1 2 5 4",
    Ben="4 3 2 2 1 4 5",
    Cho="5 1 2 1 3 5 2",
    Dev="1 4 5 5 4 2 3",
)
GROUP, HIDDEN, LENGTH = ["Ann", "Ben"], ["Grease", "Amélie", "Dune", "Jaws"], 2
FLAT = Dial("flat", "Flatten", 0, 0, 1, 0.05, ".0%", "Pull every score towards the same value.")

MODELS, GROUPS, SIZE, LENGTHS = ("pearson-cf", "popular", "match"), 40, 5, ("10", "5", "20")
JUDGES = {"own_satisfaction": "Own scores", "hit_rate": "Hidden ratings"}
PLACES = ("First", "In the middle", "Last")


def flatten(inputs: Inputs) -> Scene:
    """A real predictor whose scores are pulled towards one value, judged two ways."""
    cells, flat = inputs.table(RATINGS, *STARS), inputs.number(FLAT)
    seen = cells.copy()
    seen.loc[GROUP, HIDDEN] = None
    predicted = engine.fit(dataset(seen), "pearson-cf").predict(GROUP)[HIDDEN].to_numpy()
    scores = (1 - flat) * predicted + flat * STARS.liked
    columns = aggregate(scores, "average", LENGTH)
    own = metrics.satisfaction(scores, columns)
    hidden = metrics.satisfaction(cells.loc[GROUP, HIDDEN].dropna().to_numpy(), columns)
    finding = (
        f"The model picks {listed([HIDDEN[c] for c in columns])}, and gives itself "
        f"*{percent(own.mean())}*. "
    )
    rows = [Bar(JUDGES["own_satisfaction"], own.mean(), percent(own.mean()))]
    worked = [rf"\text{{own}} = {latex.mean(own)} = {latex.share(own.mean())}"]
    if len(hidden):
        finding += f"The ratings that it never saw give it *{percent(hidden.mean())}*."
        rows.append(Bar(JUDGES["hit_rate"], hidden.mean(), percent(hidden.mean()), WARNING))
        worked.append(rf"\text{{hidden}} = {latex.mean(hidden)} = {latex.share(hidden.mean())}")
    else:
        finding += "Fill in a member's outlined ratings to check that."
    said = {
        who: [td(f"{v:.1f}", tables.shade(v), n in columns) for n, v in enumerate(row)]
        for who, row in zip(GROUP, scores, strict=True)
    }
    marked = [cell(who, film) for who in GROUP for film in HIDDEN]
    return Scene(
        finding,
        [
            tables.ratings(
                cells, inputs, "Ratings (outlined: hidden from the model)", marked=marked
            ),
            panel(
                "The model's scores, and the satisfaction by each judge",
                tables.grid(HIDDEN, said, "large even"),
                parts.slider(FLAT, flat),
                parts.bars(rows),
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

    def chart(measure: str) -> str:
        return parts.bars(
            Bar(
                PREDICTORS[key].label, value, percent(value), predictor_colour(key), key == order[0]
            )
            for key, value in results[measure][list(MODELS)].items()
        )

    first, last = (f"*{PREDICTORS[key].label}*" for key in (order[0], order[-1]))
    return Scene(
        f"Over {GROUPS} real groups of {SIZE}, judged by {JUDGES[judge].lower()}, "
        f"{first} comes first and {last} last.",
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
                parts.note(
                    "The share of members whose list holds a film that they went on to like."
                ),
                parts.note("Still hidden: predict first.") if own else chart(judge),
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
                "It gives top marks to obscure films, which pleases only itself.",
            ),
        ),
    ],
    "Never rank predictors by their own satisfaction, only by ratings that they never saw.",
    Link("Test hundreds of groups on hidden ratings", "experiments", {}),
    ("predictor", "satisfaction", "held-out"),
    [PREDICTORS[key] for key in MODELS],
)
