"""Who gives up most? Satisfaction, the threshold and the price of fairness."""

from functools import partial

from dashboard.components.bars import Bar, bars
from dashboard.components.charts import colour
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import figures, listed, percent
from dashboard.views.learn import examples, latex, parts
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import (
    TRENDS,
    Lesson,
    Link,
    Question,
    Scene,
    Step,
    outcome,
    trend,
)
from dashboard.views.learn.parts import bold, panel
from engine.groups import MEASURES, STRATEGIES, metrics, vote

SCORES = Example(
    examples.table(
        ["Alien", "Jaws", "Up", "Coco", "Grease"],
        Ann="10 8 5 4 1",
        Ben="9 10 5 6 4",
        Cho="2 2 6 7 4",
    ),
    low=0,
    high=10,
    gaps=False,
)
RULES = ("average", "least-misery", "fairest", "everyone")
_AGAINST = {"share": "Their own best list", "paper": "Their one best (the paper)"}


def satisfaction(inputs: Inputs, *, choosing: bool) -> Scene:
    """Each member's satisfaction with a list, whose strategy is a choice if `choosing`."""
    cells = inputs.table(SCORES)
    measure = inputs.choice("measure", _AGAINST)
    usual_line = MEASURES[measure].threshold
    length = Dial("k", GLOSSARY["k"].label, 2, 1, len(cells.columns), 1, tip=tip("k"))
    line = Dial("threshold", "Threshold", usual_line, 0, 1, 0.05, ".0%", tip("threshold"))
    k, threshold = round(inputs.number(length)), inputs.number(line)
    strategy = inputs.choice("strategy", RULES) if choosing else RULES[0]

    decide = partial(vote, cells, k=k, scale=(0, 10), measure=measure, threshold=threshold)
    result = decide(strategy)
    points, losers = result.points, result.gives_up_most
    worst = int(result.satisfied.argmin())
    finding = [f"{STRATEGIES[strategy].label} picks ", bold(listed(result.items, 5)), ". "]
    if losers:
        verb = "give" if len(losers) > 1 else "gives"
        finding += [bold(f"{listed(losers)} {verb} up most"), f", with {points[worst]}%."]
    else:
        finding += ["Everyone gets ", bold(f"{points[worst]}%"), "."]
    if strategy != RULES[0]:
        usual = decide(RULES[0])
        finding.append(
            f" Under Average the lowest was {usual.points.min()}%, and the group's mean "
            f"{percent(usual.satisfied.mean())}."
        )

    rows = [
        Bar(
            name,
            result.satisfied[at],
            f"{result.got[at]:g} of {result.possible[at]:g} = {points[at]}%",
            colour(at),
            name in losers,
        )
        for at, name in enumerate(cells.index)
    ]
    mean = float(result.satisfied.mean())
    totals = [
        (GLOSSARY["group-satisfaction"].label, percent(mean)),
        ("Under the threshold", f"{result.unhappy.sum()} of {len(cells)}"),
    ]
    own = cells.iloc[worst]
    best = own.nlargest(k) if measure == "share" else [own.max()] * k
    sums = [latex.total([latex.number(v) for v in part], 8) for part in (own[result.items], best)]
    worked = f"{latex.fraction(*sums)} = " if own.max() else ""
    return Scene(
        finding,
        [
            panel(
                "Scores out of 10 (click to edit)",
                parts.editable(
                    cells,
                    inputs,
                    shades=cells / SCORES.high,
                    marked=[cell_name(who, film) for who in cells.index for film in result.items],
                ),
                parts.slider(length, k),
                parts.slider(line, threshold),
            ),
            panel(
                "Satisfaction with the outlined list",
                parts.strategies(RULES, strategy)
                if choosing
                else parts.choices("measure", _AGAINST, measure, "Against"),
                bars(rows, line=threshold),
                figures(totals),
            ),
        ],
        rf"{latex.name(str(own.name))} = {worked}{points[worst]}\%{latex.APART}\text{{group}} = "
        f"{latex.mean(result.satisfied)} = {latex.share(mean)}",
        {
            **metrics.summarise(result.reference, result.columns, threshold, measure),
            "by_member": result.satisfaction,
            "last": result.satisfied[-1],
            "losers": listed(losers),
            "films": result.items,
        },
    )


LESSON = Lesson(
    "unhappy",
    "Who gives up most?",
    "Who gives up most?",
    [
        Step(
            "Satisfaction",
            "Add up a member's scores for the group's list, and then for the list that they would "
            "pick alone. The first as a share of the second is their satisfaction. Anyone under "
            "the dashed threshold gives up a lot, which a good average can hide.",
            partial(satisfaction, choosing=False),
            Question(
                "The list grows to hold every film. What does Cho's satisfaction do?",
                {"k": len(SCORES.cells.columns)},
                TRENDS,
                trend("last"),
                "Nobody gives anything up, though the list holds films that Cho dislikes. "
                "Satisfaction measures compromise, not enjoyment.",
            ),
            SCORES,
        ),
        Step(
            "Least misery",
            "Least misery is meant to protect the member who loses out: it judges each option by "
            "the lowest score that anyone gives it.",
            partial(satisfaction, choosing=True),
            Question(
                "We switch to Least misery. Who gives up most then?",
                {"strategy": "least-misery"},
                list(SCORES.cells.index),
                outcome("losers"),
                "It picks films that nobody hates, and now Ann gets neither of her favourites.",
            ),
            SCORES,
        ),
        Step(
            "Fairness",
            "Fairest judges whole lists, not single options. It looks for the list whose worst-off "
            "member does best, so a pick for one person can make up for a pick for another.",
            partial(satisfaction, choosing=True),
            Question(
                "We switch to the fairest list. What does the group's mean satisfaction do?",
                {"strategy": "fairest"},
                TRENDS,
                trend("satisfaction"),
                "That is the price of fairness: Ann and Ben give up a film so that Cho gets one.",
            ),
            SCORES,
        ),
    ],
    "Fairness belongs to the whole list, not to each pick, and it can cost the average a little.",
    Link("See the price of fairness on real ratings", "compare", {"compare_tab": "trade-off"}),
    ("satisfaction", "threshold", "dissatisfaction", "worst-off", "price-of-fairness"),
    [STRATEGIES[key] for key in RULES],
)
