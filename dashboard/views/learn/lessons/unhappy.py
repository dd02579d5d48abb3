"""Who is unhappy? Satisfaction, the threshold and the price of fairness."""

from functools import partial

from dashboard.components.charts import colour
from dashboard.components.glossary import GLOSSARY, tip
from dashboard.components.text import listed, percent
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.examples import table
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import TRENDS, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.parts import Bar, panel
from engine.groups import STRATEGIES, THRESHOLD, aggregate, metrics

SCORES = table(
    ["Alien", "Jaws", "Up", "Coco", "Grease"],
    Ann="10 8 5 4 1",
    Ben="9 10 5 5 4",
    Cho="3 3 5 6 4",
)
BEST = 10
RULES = ("average", "least-misery", "fairest")
LENGTH = Dial("k", GLOSSARY["k"].label, 2, 1, len(SCORES.columns), 1, tip=tip("k"))
LINE = Dial(
    "threshold", GLOSSARY["threshold"].label, THRESHOLD, 0, 1, 0.05, ".0%", tip("threshold")
)


def satisfaction(inputs: Inputs, *, choosing: bool) -> Scene:
    """Each member's satisfaction with a list, whose strategy is a choice if `choosing`."""
    cells = inputs.table(SCORES, 0, BEST, gaps=False)
    k, threshold = round(inputs.number(LENGTH)), inputs.number(LINE)
    strategy = inputs.choice("strategy", RULES) if choosing else RULES[0]
    scores = cells.to_numpy()
    columns = aggregate(scores, strategy, k, threshold=threshold)
    films, satisfied = list(cells.columns[columns]), metrics.satisfaction(scores, columns)
    under, facts = (
        metrics.unhappy(satisfied, threshold),
        metrics.summarise(scores, columns, threshold),
    )
    worst, shown = int(satisfied.argmin()), metrics.percentages(satisfied, threshold)
    who = cells.index[worst]
    rows = [
        Bar(name, value, f"{shown[place]}%" + " unhappy" * bool(sad), colour(place), bool(sad))
        for place, (name, value, sad) in enumerate(zip(cells.index, satisfied, under, strict=True))
    ]
    totals = {
        GLOSSARY["group-satisfaction"].label: percent(facts["satisfaction"]),
        GLOSSARY["worst-off"].label: f"{shown[worst]}%",
        GLOSSARY["dissatisfaction"].label: f"{under.sum()} of {len(under)}",
    }
    others = listed(list(cells.index[under])) or "Nobody"
    finding = (
        f"{STRATEGIES[strategy].label} picks *{listed(films, 5)}*, which leaves {who} worst off, "
        f"at *{shown[worst]}%*. {others} {'are' if under.sum() > 1 else 'is'} unhappy."
    )
    usual = metrics.summarise(scores, aggregate(scores, RULES[0], k))
    if strategy != RULES[0]:
        finding += (
            f" Under average the group had {percent(usual['satisfaction'])}, and its worst-off "
            f"member {percent(usual['worst_off'])}."
        )
    best = scores[worst].max()
    own = rf"{latex.mean(scores[worst, columns])} \div {latex.number(best)} = " if best else ""
    return Scene(
        finding,
        [
            panel(
                f"Scores out of {BEST} (click to edit)",
                tables.editable(
                    cells,
                    inputs,
                    cells / BEST,
                    marked=[cell(w, f) for w in cells.index for f in films],
                ),
                parts.slider(LENGTH, k),
                parts.slider(LINE, threshold),
            ),
            panel(
                "Satisfaction with the outlined list",
                parts.strategies(RULES, strategy) if choosing else "",
                parts.bars(rows, line=threshold),
                parts.figures(totals),
            ),
        ],
        rf"\text{{{who}}} = \frac{{\text{{mean score for the list}}}}{{\text{{best score}}}} = "
        rf"{own}{shown[worst]}\%{latex.APART}\text{{group}} = "
        f"{latex.mean(satisfied)} = {latex.share(facts['satisfaction'])}",
        {**facts, **dict(zip(cells.index, satisfied, strict=True)), "films": films},
    )


LESSON = Lesson(
    "unhappy",
    "Who is unhappy?",
    "Who is unhappy?",
    [
        Step(
            "Satisfaction",
            "A member's satisfaction sets the group's list against the best film that they could "
            "have had alone. Anyone under the dashed threshold counts as unhappy. A good average "
            "can hide them.",
            partial(satisfaction, choosing=False),
            Question(
                "The list grows to hold every film. What does Cho's satisfaction do?",
                {LENGTH.name: LENGTH.high},
                TRENDS,
                trend("Cho"),
                "Her favourites get in. But weaker films dilute the list, so the group's falls.",
            ),
        ),
        Step(
            "Least misery",
            "Least misery is meant to protect the member who loses out: it judges each film by "
            "the lowest score that anyone gives it.",
            partial(satisfaction, choosing=True),
            Question(
                "We switch to least misery. What does the lowest satisfaction do?",
                {"strategy": "least-misery"},
                TRENDS,
                trend("worst_off"),
                "It picks films that nobody hates, and now Ann gets nothing near her favourite.",
            ),
        ),
        Step(
            "Fairness",
            "Fairest judges whole lists, not single films. It looks for the list whose worst-off "
            "member does best, so a film for one person can make up for a film for another.",
            partial(satisfaction, choosing=True),
            Question(
                "We switch to the fairest list. What does the group's satisfaction do?",
                {"strategy": "fairest"},
                TRENDS,
                trend("satisfaction"),
                "That is the price of fairness: Ann and Ben give up a film, and nobody is unhappy.",
            ),
        ),
    ],
    "Fairness belongs to the whole list, not to each film, and it costs the average a little.",
    Link(
        "See the price of fairness for a real group",
        "compare",
        {"compare_tab": "trade-off"},
    ),
    ("satisfaction", "threshold", "dissatisfaction", "worst-off", "price-of-fairness"),
    [STRATEGIES[key] for key in RULES],
)
