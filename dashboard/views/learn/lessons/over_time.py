"""Communities in time: a rating makes a link, the link moves a film, and a pick changes."""

from functools import partial

import pandas as pd

import engine
from dashboard.components.charts import MUTED, colour
from dashboard.components.text import counted, listed
from dashboard.views.learn import drawings, latex, parts, tables
from dashboard.views.learn.drawings import Spot, letter
from dashboard.views.learn.examples import STARS, dataset, table
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.lessons.classroom import pairs
from dashboard.views.learn.parts import Bar, panel
from engine.data import Dataset, Person
from engine.network import DETECTORS, Snapshot
from engine.predictors import PREDICTORS, Model

SPOTS = {
    "Alien": Spot(40, 40, above=True),
    "Dune": Spot(40, 130),
    "Wall-E": Spot(150, 85, above=True),
    "Up": Spot(260, 40, above=True),
    "Coco": Spot(260, 130),
    "Shrek": Spot(345, 85, above=True),
    "Grease": Spot(440, 40, above=True),
    "Amélie": Spot(440, 130),
}
RATINGS = table(
    list(SPOTS),
    Ann="5 5 3 1 1 1 . .",
    Ben=". 4 4 . . . . .",
    Cho="4 4 . . . . 2 2",
    Dev=". . . 5 5 5 3 3",
    Eva="2 2 1 3 3 3 5 5",
    Zoe="4 5 . 2 1 2 4 .",
)
VIEWER, WINDOW = "Zoe", 3
WEEKS = pd.Series(range(1, len(RATINGS)), RATINGS.index.drop(VIEWER))
WEEK = Dial("week", "Week", WINDOW + 1, WINDOW, len(WEEKS), 1)
_DAYS = 7
TIMES = pd.Timestamp("2024-01-01") + pd.to_timedelta(WEEKS * _DAYS, "D")


def _known_by(cells: pd.DataFrame, week: int) -> tuple[Dataset, Snapshot]:
    """The ratings given up to a week, and their latest network."""
    known = cells.loc[WEEKS.index].where(week >= WEEKS, axis=0)
    data = dataset(known, TIMES)
    whole = engine.timeline(
        data,
        window=WINDOW * _DAYS,
        step=_DAYS,
        minimum=1,
        same_time="day",
        same_rating="equal",
        links=0,
        detector="labelrankt",
    )
    return data, whole[-1]


def story(inputs: Inputs, *, moving: bool) -> Scene:
    """The network in one week, and what it recommends. The week is a dial if `moving`."""
    cells = inputs.table(RATINGS, *STARS)
    week = round(inputs.number(WEEK) if moving else WEEK.default)
    (data, now), (_, usual) = _known_by(cells, week), _known_by(RATINGS, round(WEEK.default))
    links, groups = pairs(now), now.communities
    viewer = data.guest(VIEWER, cells.loc[VIEWER].dropna().to_dict())
    model = engine.fit(data, "static-community", form="literal", outside=0, network=now)
    scores, unseen = model.predict([viewer]).iloc[0], cells.columns[cells.loc[VIEWER].isna()]

    gained, lost = links - pairs(usual), pairs(usual) - links
    changes = [counted(len(gained), "new link")] if gained else []
    changes += [f"{counted(len(lost), 'link')} gone"] if lost else []
    mates = [
        film for film in SPOTS if film != "Wall-E" and groups.get(film, -1) == groups.get("Wall-E")
    ]
    finding = f"{listed(changes)}. " if changes else ""
    finding += f"Wall-E belongs with *{listed(mates)}*" if mates else "*Wall-E has no link*"
    pick, formula = "", ""
    if len(unseen):
        pick = str(scores[unseen].idxmax())
        finding += f", and {VIEWER}'s top pick is *{pick}*."
        formula = latex.APART.join(
            _worked(model, viewer, film, scores[film]) for film in unseen[:2]
        )
    else:
        finding += f". {VIEWER} has rated everything: empty a cell of hers to get a pick."

    headings = {who: f"{who} <small>week {number}</small>" for who, number in WEEKS.items()}
    headings[VIEWER] = f"{VIEWER} <small>asks</small>"
    outside = [who for who, time in TIMES.items() if now.start and not now.start <= time < now.end]
    rows = [
        Bar(
            f"{film} ({letter(groups[film])})" if film in groups else film,
            scores[film],
            f"{scores[film]:.1f} ★",
            colour(groups[film]) if film in groups else MUTED,
            film == pick,
        )
        for film in unseen
    ]
    return Scene(
        finding,
        [
            tables.ratings(
                cells,
                inputs,
                "Ratings (faded weeks are outside the window)",
                headings=headings,
                faded=outside,
                marked=[] if moving else [cell("Dev", "Wall-E")],
                width=1.3,
            ),
            panel(
                f"The network in week {week}, and {VIEWER}'s scores",
                parts.slider(WEEK, week) if moving else "",
                drawings.network(SPOTS, links, groups, size=(480, 166), strong=gained),
                parts.bars(rows, STARS.high),
            ),
        ],
        formula,
        {"pairs": links, "mates": mates, "pick": pick, "scores": scores, "groups": groups},
    )


def _worked(model: Model, viewer: Person, film: str, score: float) -> str:
    """Eq. 1, with each rating's share of the weight."""
    terms = model.contributions(viewer, film).ratings.values()
    products = [
        rf"{latex.number(term / rating)} \times {latex.number(rating)}"
        for term, rating in zip(() if terms is None else terms, viewer.ratings, strict=True)
        if term
    ]
    worked = f"{latex.total(products, 4)} = " if products else r"\text{a fallback of }"
    return rf"\hat r_{latex.name(film)} = {worked}{score:.2f}"


LESSON = Lesson(
    "time",
    "Communities in time",
    "What can one rating change?",
    [
        Step(
            "A new rating",
            "Links come only from the last few weeks of ratings, so the network keeps changing. "
            "Zoe's score for a film she has not seen is a weighted mean of her ratings in its "
            "community (Eq. 1). She loves space and dislikes cartoons.",
            partial(story, moving=False),
            Question(
                "Dev gives Wall-E top marks, like his cartoons. What is Zoe's top pick then?",
                {cell("Dev", "Wall-E"): 5},
                ("Wall-E", "Amélie"),
                outcome("pick"),
                "New links pull Wall-E over to the cartoons, and Zoe dislikes those.",
            ),
        ),
        Step(
            "Time passes",
            "Old ratings leave the window as new ones enter. LabelRankT starts afresh only for "
            "the films whose links changed, and the others keep their labels. A film with no "
            "link borrows the community of the film most like it.",
            partial(story, moving=True),
            Question(
                "A week goes by, and nobody rates Wall-E. What happens to it?",
                {WEEK.name: WEEK.high},
                ("It stays with Dune", "It drops out"),
                lambda _, after: (
                    "It stays with Dune" if "Dune" in after["mates"] else "It drops out"
                ),
                "Its only link came from Ben, whose week has left the window.",
            ),
        ),
    ],
    "Communities follow what people lately rate alike, so a stranger can change your pick.",
    Link("Watch real communities change", "timeline", {"marks": "changes"}),
    ("snapshot", "link", "communities", "stability"),
    [DETECTORS["labelrankt"], PREDICTORS["static-community"]],
)
