"""From ratings to communities: the temporal paper's worked example."""

import numpy as np

import engine
from dashboard.components.charts import MUTED
from dashboard.components.glossary import GLOSSARY
from dashboard.components.text import counted
from dashboard.views.learn import latex, parts, tables
from dashboard.views.learn.drawings import letter
from dashboard.views.learn.examples import STARS, cells_of, dataset
from dashboard.views.learn.inputs import Dial, Inputs, cell
from dashboard.views.learn.lesson import TRENDS, Facts, Lesson, Link, Question, Scene, Step, trend
from dashboard.views.learn.lessons import classroom, labels
from dashboard.views.learn.parts import Bar, panel
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS
from engine.network.quality import modularity, rewired

MINIMUM = Dial("minimum", "People needed (M)", 1, 1, 3, 1, tip=OPTIONS["minimum"].summary)
SHUFFLE = Dial("shuffle", "Shuffle number", 0, 0, 20, 1, tip=GLOSSARY["baseline"].meaning)
CHANCE = ("Next to nothing", "About half as much", "About as much")


def links(inputs: Inputs) -> Scene:
    """The table beside the links that it makes, with one person's picked out."""
    start = cells_of(engine.load("classroom")).T
    cells, minimum = inputs.table(start, *STARS), round(inputs.number(MINIMUM))
    me = inputs.choice("person", start.columns, "u3")
    everyone = classroom.pairs(classroom.snapshot(dataset(cells.T), minimum))
    mine = classroom.pairs(classroom.snapshot(dataset(cells[[me]].T))) & everyone
    headings = {
        who: parts.button("person", who, who[1:], who == me, f"Person {who[1:]}") for who in start
    }
    marked = [cell(film, me) for link in mine for film in link]
    return Scene(
        f"The table makes *{counted(len(everyone), 'link')}*. Person {me[1:]}'s equal ratings, "
        f"outlined, are behind *{len(mine) or 'none'} of them*.",
        [
            tables.ratings(
                cells,
                inputs,
                "Ratings (click a person's number)",
                marked=marked,
                headings=headings,
                style="dense",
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
        f"*{len(pairs) - len(crossing)} of {len(pairs)} links* stay inside a community, for a "
        f"*modularity of {score:z.2f}*.",
        [
            panel(
                "Click a film (thick links cross a border)",
                classroom.picture(pairs, groups, crossing, film),
                width=1.5,
            ),
            panel(
                GLOSSARY["modularity"].label,
                parts.choices(f"move.{film}", letters, letter(groups[film]), f"Move {film} to"),
                parts.bars(rows, low=-0.2, line=0),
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
        Bar(
            GLOSSARY["baseline"].label,
            score * bool(shuffle),
            f"{score:z.2f}" if shuffle else "?",
            MUTED,
        ),
    ]
    found = counted(len(set(community)), "community", "communities")
    return Scene(
        f"In {'shuffled' if shuffle else 'the real'} links the detector finds *{found}*, with a "
        f"*modularity of {score:z.2f}*"
        + (f", against {real:.2f} for the real ones." if shuffle else "."),
        [
            panel(
                "Shuffled links" if shuffle else "Real links",
                classroom.picture(pairs, groups),
                width=1.5,
            ),
            panel(GLOSSARY["modularity"].label, parts.slider(SHUFFLE, shuffle), parts.bars(rows)),
        ],
        _worked(graph.edges, community, score),
        {"modularity": score, "groups": groups, "pairs": pairs},
    )


def _luck(before: Facts, after: Facts) -> str:
    return CHANCE[int(np.digitize(after["modularity"] / before["modularity"], [0.25, 0.75]))]


LESSON = Lesson(
    "communities",
    "From ratings to communities",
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
            "of them. That wipes out all taste. Then look for communities again.",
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
