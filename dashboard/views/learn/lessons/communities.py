"""From ratings to communities: the temporal paper's worked example."""

from itertools import combinations

import numpy as np

import engine
from dashboard.components.bars import Bar, bars
from dashboard.components.charts import MUTED
from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import counted
from dashboard.views.learn import latex, parts
from dashboard.views.learn.drawings import letter
from dashboard.views.learn.examples import cells_of, dataset
from dashboard.views.learn.inputs import Dial, Example, Inputs, cell_name
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.lessons import classroom, labels
from dashboard.views.learn.parts import bold, panel
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS
from engine.network.quality import modularity, rewired

MINIMUM = Dial("minimum", "People needed (M)", 1, 1, 3, 1, tip=OPTIONS["minimum"].summary)
SHUFFLE = Dial(
    "shuffle", "Shuffle number", 0, 0, 20, 1, tip="Each number is another way to shuffle the links."
)
CHANCE = ("Next to nothing", "About half as much", "About as much")


def links(inputs: Inputs) -> Scene:
    """The table beside the links that it makes, with one person's picked out."""
    cells = inputs.table(Example(cells_of(engine.load("classroom")).T))
    minimum, me = round(inputs.number(MINIMUM)), inputs.choice("person", cells.columns, "u3")
    everyone = classroom.pairs(classroom.snapshot(dataset(cells.T), minimum))
    ratings = cells[me].dropna()
    equal = ratings[ratings.duplicated(keep=False)]
    pairs = {frozenset(p) for _, same in equal.groupby(equal) for p in combinations(same.index, 2)}
    mine = pairs & everyone
    numbers = {who: who.removeprefix("u") for who in cells}
    headings = {
        who: parts.button("person", who, number, who == me, f"Person {number}")
        for who, number in numbers.items()
    }
    finding = ["The table makes ", bold(counted(len(everyone), "link")), ". "]
    if pairs:
        finding += [
            f"Person {numbers[me]}'s equal ratings, outlined, make {counted(len(pairs), 'pair')}, "
            "and enough people are behind ",
            bold(f"{len(mine) or 'none'} of those"),
            ".",
        ]
    else:
        finding.append(f"Person {numbers[me]} gave no two films the same rating.")
    marked = [cell_name(film, me) for film in equal.index]
    return Scene(
        finding,
        [
            panel(
                "Ratings (click a person's number)",
                parts.editable(cells, inputs, marked=marked, headings=headings, kind="dense"),
                width=1.25,
            ),
            panel("Links", classroom.picture(everyone, {}, mine), parts.slider(MINIMUM, minimum)),
        ],
        facts={"links": len(everyone), "pairs": everyone},
    )


def _worked(edges: np.ndarray, community: np.ndarray, score: float) -> str:
    ends = community[edges]
    inside = latex.fraction((ends[:, 0] == ends[:, 1]).sum(), len(edges))
    squares = [f"{count}^{{2}}" for count in np.bincount(ends.ravel()) if count]
    chance = latex.fraction(latex.total(squares), f"{ends.size}^{{2}}")
    return rf"Q = \text{{inside}} - \text{{by chance}} = {inside} - {chance} = {score:z.2f}"


def moving(inputs: Inputs) -> Scene:
    """The modularity of communities that the learner rearranges."""
    network = classroom.snapshot()
    films, found = classroom.films(network), network.communities
    letters = [letter(number) for number in range(len(network.sizes) + 1)]
    film = inputs.choice("film", films, "Titanic")
    groups = {
        f: letters.index(inputs.choice(f"move.{f}", letters, letter(found[f]))) for f in films
    }
    community = np.array(list(groups.values()))
    score, best = modularity(network.edges, community) or 0.0, network.modularity or 0.0
    pairs = classroom.pairs(network)
    crossing = {pair for pair in pairs if len({groups[f] for f in pair}) > 1}
    rows = [
        Bar("Yours", score, f"{score:z.2f}", strong=True),
        Bar("LabelRank's", best, f"{best:.2f}", MUTED),
    ]
    return Scene(
        [
            bold(f"{len(pairs) - len(crossing)} of {len(pairs)} links"),
            " stay inside a community, for a ",
            bold(f"modularity of {score:z.2f}"),
            ".",
        ],
        [
            panel(
                "Click a film (thick links cross a border)",
                classroom.picture(pairs, groups, crossing, film),
                width=1.5,
            ),
            panel(
                GLOSSARY["modularity"].label,
                parts.choices(f"move.{film}", letters, letter(groups[film]), f"Move {film} to"),
                bars(rows, low=-0.2, line=0),
            ),
        ],
        _worked(network.edges, community, score),
        {"modularity": score, "groups": groups},
    )


def chance(inputs: Inputs) -> Scene:
    """The communities that are found after the links are shuffled."""
    network, shuffle = classroom.snapshot(), round(inputs.number(SHUFFLE))
    graph = rewired(network.links, shuffle) if shuffle else network.links
    community = network.options.detect(graph).labels if shuffle else network.community
    score, real = modularity(graph.edges, community) or 0.0, network.modularity or 0.0
    groups = dict(zip(classroom.films(network), community.tolist(), strict=True))
    pairs = classroom.pairs(network, graph.edges)
    rows = [
        Bar("Real links", real, f"{real:.2f}"),
        Bar("Shuffled links", score if shuffle else 0, f"{score:z.2f}" if shuffle else "?", MUTED),
    ]
    found = counted(len(set(community)), "community", "communities")
    return Scene(
        [
            f"In {'shuffled' if shuffle else 'the real'} links the detector finds ",
            bold(found),
            ", with a ",
            bold(f"modularity of {score:z.2f}"),
            f", against {real:.2f} for the real ones." if shuffle else ".",
        ],
        [
            panel(
                "Shuffled links" if shuffle else "Real links",
                classroom.picture(pairs, groups),
                width=1.5,
            ),
            panel(GLOSSARY["modularity"].label, parts.slider(SHUFFLE, shuffle), bars(rows)),
        ],
        _worked(graph.edges, community, score),
        {"modularity": score, "groups": groups, "pairs": pairs},
    )


def _luck(before: Facts, after: Facts) -> str:
    return CHANCE[int(np.digitize(after["modularity"] / before["modularity"], [0.25, 0.75]))]


LESSON = Lesson(
    "communities",
    "Item communities",
    "Which films go together?",
    [
        Step(
            "Links",
            "This is the temporal paper's own table: a row for each film and a column for each "
            "person. Films are linked when enough people gave them the very same rating.",
            links,
            Question(
                "A link now needs a second person behind it. How many links survive?",
                {MINIMUM.name: 2},
                ("Most", "Hardly any"),
                lambda old, new: "Most" if 2 * new["links"] > old["links"] else "Hardly any",
                "In a table this small, nearly every link rests on a single person.",
            ),
        ),
        labels.STEP,
        Step(
            "Modularity",
            "Modularity scores a division: the share of links inside communities, less the share "
            "that chance alone would put there. Try to beat LabelRank's.",
            moving,
            Question(
                "All films join the same community, so no link crosses. What does modularity do?",
                {f"move.{film}": letter(0) for film in classroom.SPOTS},
                TRENDS,
                trend("modularity"),
                "Every link is inside, but chance would put every link inside too.",
            ),
        ),
        Step(
            "Chance",
            "Is that a good score? To find out, shuffle the links while each film keeps its number "
            "of them. That wipes out all taste. Then look for communities again. The Timeline "
            "page is stricter still, and shuffles the ratings themselves.",
            chance,
            Question(
                "What modularity do the shuffled links get, next to the real ones?",
                {SHUFFLE.name: 1},
                CHANCE,
                _luck,
                "A detector finds clumps even in noise. Only the margin above that is structure.",
            ),
        ),
    ],
    "Communities come from links alone. A modularity means little without a shuffled baseline.",
    Link("See the communities of real films", "timeline", {}),
    ("link", "communities", "label", "modularity", "baseline"),
    [DETECTORS["labelrank"], DETECTORS[DEFAULT_DETECTOR]],
)
