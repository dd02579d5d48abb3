"""What is a score? The default model's number for an item that someone has not rated."""

import htpy as h

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import ACCENT, MUTED
from dashboard.components.text import listed
from dashboard.views.learn import parts
from dashboard.views.learn.examples import CAMPS, dataset
from dashboard.views.learn.inputs import Inputs, cell_name
from dashboard.views.learn.lesson import Facts, Lesson, Link, Question, Scene, Step
from dashboard.views.learn.parts import bold, panel
from engine.predictors import PREDICTORS
from engine.text.groups import score_text

AFTER = ("The same as before", "Full marks")


def scores(inputs: Inputs) -> Scene:
    """One person's score for each film, rated or not."""
    cells = inputs.table(CAMPS)
    me = inputs.choice("person", cells.index, str(cells.index[-1]))
    mine = engine.fit(dataset(cells)).predict([me]).iloc[0][cells.columns]
    unrated = mine[cells.loc[me].isna()]
    best = unrated.index[unrated == unrated.max()].tolist()

    def bar(film: str) -> Bar:
        shown = score_text(mine[film], in_ratings=False)
        if film in unrated:
            return Bar(film, mine[film], shown, ACCENT, film in best)
        return Bar(film, mine[film], f"{shown}, from {cells.at[me, film]:g} ★", MUTED)

    finding: list[h.Node]
    if not best:
        finding = [bold(f"{me} has rated everything"), ", so each score goes by that rating."]
    elif len(best) > 1:
        finding = [f"The model cannot choose for {me} between ", bold(listed(best, 4)), "."]
    else:
        top = score_text(unrated.max(), in_ratings=False)
        finding = [bold(best[0]), f" is {me}'s top pick, so it scores ", bold(top), "."]
        if unrated.drop(best).max() >= 0.005:
            second = unrated.drop(best).idxmax()
            share = score_text(unrated[second], in_ratings=False)
            finding.append(f" {second} comes next, with {share} out of 100.")
    return Scene(
        finding,
        [
            panel(
                "Ratings (click to edit)",
                parts.editable(cells, inputs, marked=[cell_name(me, film) for film in best]),
            ),
            panel(
                "Scores out of 100 (grey: already rated)",
                parts.choices("person", cells.index, me),
                bars(map(bar, cells.columns)),
            ),
        ],
        facts={"unrated": unrated, "scores": mine},
    )


def _runner_up(before: Facts, after: Facts) -> str:
    film = after["unrated"].idxmax()
    return AFTER[bool(after["unrated"][film] > before["unrated"][film])]


LESSON = Lesson(
    "score",
    "What is a score?",
    "What is a score?",
    [
        Step(
            "Scores",
            "Usually nobody has rated the options, so a model guesses from what each person did "
            "rate. A score says how likely they are to choose an item and like it. Their own top "
            "pick gets 100, and 50 is half as likely. An item that they rated goes by their "
            "rating.",
            scores,
            Question(
                "Eva watches Dune, and rates it well. What does her best unseen film score then?",
                {cell_name("Eva", "Dune"): 4},
                AFTER,
                _runner_up,
                "It is her top pick now. Everyone's top pick scores the same, so everyone has an "
                "equal say in the group, however much or little they have rated.",
            ),
            CAMPS,
        )
    ],
    "A score says how an item compares with that person's own top pick. It is not a star rating.",
    Link("See scores for a group of real people", "group", {}),
    ("score", "predictor", "candidate"),
    [PREDICTORS["match"]],
)
