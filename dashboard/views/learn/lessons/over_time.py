"""Communities in time: a rating makes a link, the link moves a film, and a pick changes."""

from functools import partial

import htpy as h
import numpy as np
import pandas as pd

import engine
from dashboard.cache import cached
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import MUTED, colour
from dashboard.components.text import counted, listed
from dashboard.views.learn import drawings, examples, latex, parts
from dashboard.views.learn.drawings import Pair, Spot, letter
from dashboard.views.learn.examples import STARS, dataset
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import Lesson, Link, Question, Scene, Step, outcome
from dashboard.views.learn.lessons.classroom import pairs
from dashboard.views.learn.parts import bold, panel
from engine.data import Dataset, Person
from engine.network import DETECTORS, Snapshot
from engine.predictors import PREDICTORS, Model
from engine.predictors.community import AS_PRINTED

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
RATINGS = Example(
    examples.table(
        list(SPOTS),
        Ann="5 5 3 1 1 1 . .",
        Ben=". 4 4 . . . . .",
        Cho="4 4 . . . . 2 2",
        Dev=". . . 5 5 5 3 3",
        Eva="2 2 1 3 3 3 5 5",
        Zoe="4 5 . 2 1 2 4 .",
    )
)
VIEWER, WINDOW = "Zoe", 3
WEEKS = pd.Series(range(1, len(RATINGS.cells)), RATINGS.cells.index.drop(VIEWER))
WEEK = Dial("week", "Week", WINDOW + 1, WINDOW, len(WEEKS), 1)
_DAYS = 7
TIMES = pd.Timestamp("2024-01-01") + pd.to_timedelta(WEEKS * _DAYS, "D")


def _known_by(cells: pd.DataFrame, week: int) -> tuple[Dataset, Snapshot]:
    """The ratings given up to a week, and their latest network."""
    known = cells.loc[WEEKS.index].where(week >= WEEKS, axis=0)
    data = dataset(known, TIMES)
    whole = engine.timeline(
        data,
        rule="paper",
        window=WINDOW * _DAYS,
        step=_DAYS,
        minimum=1,
        same_time="day",
        same_rating="equal",
        links=0,
        detector="labelrankt",
    )
    return data, whole[-1]


def _starting_links() -> set[Pair]:
    return pairs(_known_by(RATINGS.cells, round(WEEK.default))[1])


def story(inputs: Inputs, *, moving: bool) -> Scene:
    """The network in one week, and what it recommends. The week is a dial if `moving`."""
    cells = inputs.table(RATINGS)
    week = round(inputs.number(WEEK) if moving else WEEK.default)
    data, now = _known_by(cells, week)
    links, groups, at_first = pairs(now), now.communities, cached(_starting_links)
    viewer = data.guest(VIEWER, cells.loc[VIEWER].dropna().to_dict())
    model = engine.fit(data, "static-community", network=now, **AS_PRINTED["static-community"])
    scores, unseen = model.predict([viewer]).iloc[0], cells.columns[cells.loc[VIEWER].isna()]
    weights = {film: _weights(model, viewer, film) for film in unseen}

    gained, lost = links - at_first, at_first - links
    changes = [counted(len(gained), "new link")] if gained else []
    changes += [f"{counted(len(lost), 'link')} gone"] if lost else []
    finding: list[h.Node] = [f"Since the start, {listed(changes)}. "] if changes else []
    mates = [f for f in SPOTS if f != "Wall-E" and groups.get(f, -1) == groups.get("Wall-E")]
    if mates:
        finding += ["Wall-E belongs with ", bold(listed(mates, 7)), ". "]
    else:
        alone = "is a community by itself" if "Wall-E" in groups else "has no link"
        finding += [bold(f"Wall-E {alone}"), ". "]
    best = unseen[np.isclose(scores[unseen], scores[unseen].max())].tolist()
    if len(best) == 1:
        finding += [f"{VIEWER}'s top pick is ", bold(best[0]), "."]
    elif best:
        finding += [bold(listed(best)), f" tie as {VIEWER}'s top pick."]
    else:
        finding.append(f"{VIEWER} has rated everything: empty a cell of hers to get a pick.")

    def reason(film: str) -> str:
        if not weights[film]:
            return "the usual rating: no film that she rated both goes with it and correlates"
        used = f"from her {listed(list(weights[film]), 4)}"
        if film not in groups:
            return f"no link, so it joins the film most like it: {used}"
        if any(other not in groups for other in weights[film]):
            return f"{used}, where a film with no link joins the one most like it"
        return used

    rows = [
        Bar(
            [f"{film} ({letter(groups[film])})" if film in groups else film, h.small[reason(film)]],
            scores[film],
            f"{scores[film]:.1f} ★",
            colour(groups[film]) if film in groups else MUTED,
            film in best,
        )
        for film in unseen
    ]
    headings = {who: [who, " ", h.small[f"week {number}"]] for who, number in WEEKS.items()}
    headings[VIEWER] = [VIEWER, " ", h.small["asks"]]
    outside = [who for who, number in WEEKS.items() if not week - WINDOW < number <= week]
    return Scene(
        finding,
        [
            panel(
                "Ratings (faded weeks make no links)",
                parts.editable(
                    cells,
                    inputs,
                    headings=headings,
                    faded=outside,
                    marked=[] if moving else [cell_name("Dev", "Wall-E")],
                ),
                width=1.2,
            ),
            panel(
                f"The network in week {week}, and {VIEWER}'s scores",
                parts.slider(WEEK, week) if moving else None,
                drawings.network(SPOTS, links, groups, size=(480, 166), strong=gained),
                h.div(".reasons")[bars(rows, STARS.high)],
            ),
        ],
        latex.APART.join(
            _worked(film, weights[film], cells.loc[VIEWER], scores[film])
            for film in unseen[:2]
            if weights[film]
        ),
        {
            "pairs": links,
            "mates": mates,
            "pick": listed(best),
            "scores": scores,
            "groups": groups,
            "weights": weights,
            "reasons": {film: reason(film) for film in unseen},
        },
    )


def _weights(model: Model, viewer: Person, film: str) -> dict[str, float]:
    """The films that count in Eq. 1, and each one's share of the weight."""
    contributions = model.contributions(viewer, film)
    assert contributions is not None
    terms = zip(contributions.ratings.items(), viewer.ratings, strict=True)
    return {other: term / rating for (other, term), rating in terms if term}


def _worked(film: str, weights: dict[str, float], ratings: pd.Series, score: float) -> str:
    products = [f"{latex.number(w)} {latex.TIMES} {ratings[f]:g}" for f, w in weights.items()]
    return rf"\hat r_{{{latex.name(film)}}} = {latex.total(products, 4)} = {score:.2f}"


LESSON = Lesson(
    "time",
    "Communities in time",
    "What can one rating change?",
    [
        Step(
            "A new rating",
            "Links come only from the last few weeks of ratings, so the network keeps changing. "
            "Zoe's score for an unseen film is a mean of her ratings in its community, weighted "
            "by how well each of those films correlates with it (Eq. 1).",
            partial(story, moving=False),
            Question(
                "Dev gives Wall-E top marks, like his cartoons. What is Zoe's top pick then?",
                {cell_name("Dev", "Wall-E"): 5},
                ("Wall-E", "Amélie"),
                outcome("pick"),
                "New links pull Wall-E over to the cartoons, and Zoe dislikes those.",
            ),
        ),
        Step(
            "Time passes",
            "Old ratings leave the window as new ones enter. LabelRankT starts afresh only for "
            "the films whose links changed, and the others keep their labels. A film with no "
            "link is scored as if it joined the film most like it.",
            partial(story, moving=True),
            Question(
                "A week goes by. What happens to the link between Wall-E and Dune?",
                {WEEK.name: WEEK.high},
                ("It holds", "It breaks"),
                lambda _, after: (
                    "It holds" if {"Wall-E", "Dune"} in after["pairs"] else "It breaks"
                ),
                "It came from Ben, whose week has left the window. Wall-E's ratings are still "
                "most like Dune's, so Zoe's score for it stays high.",
            ),
        ),
    ],
    "Communities follow what people lately rate alike, so a stranger can change your pick.",
    Link("Watch real communities change", "timeline", {"marks": "changes"}),
    ("snapshot", "link", "communities", "stability"),
    [DETECTORS["labelrankt"], PREDICTORS["static-community"]],
)
