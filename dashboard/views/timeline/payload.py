"""All that the player and the HTML export draw, as plain data."""

import hashlib
import json
from typing import Any, NamedTuple

import numpy as np

from dashboard.components.glossary import tip
from dashboard.components.text import file_name
from dashboard.views.timeline.alluvial import streams
from dashboard.views.timeline.colours import SMALL
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.finding import strength
from dashboard.views.timeline.parts import earlier_step, end_of
from dashboard.views.timeline.view import Shown
from engine.network import Timeline
from engine.network.events import FIRM
from engine.text.nouns import words

MOST_ITEMS, MOST_LINKS = 4_000, 10_000
_ITEMS_IN_ALL, _LINKS_IN_ALL = 60_000, 200_000
"""What a snapshot draws smoothly without a graphics card, and what loads in about a second."""
_WIDEST_SPACING = 45
_TERMS = "modularity", "baseline", "halves", "coverage", "firmness"


class Payload(NamedTuple):
    """`content` is JSON that opens with `digest`. The player numbers the `items` from zero."""

    digest: str
    content: bytes
    items: np.ndarray


def payload(drawing: Drawing) -> Payload:
    """Every snapshot, cut to its most popular items and strongest links where it is large."""
    timeline = drawing.timeline
    data, chosen = timeline.data, words(timeline.data)
    most_items = min(MOST_ITEMS, _ITEMS_IN_ALL // len(timeline))
    drawn = [np.argsort(-s.popularity, kind="stable")[:most_items] for s in timeline]
    items = np.unique(
        np.concatenate([s.item_positions[n] for s, n in zip(timeline, drawn, strict=True)])
    )
    title = data.name[:1].upper() + data.name[1:]
    scene = {
        "title": f"{title} (generated data)" if data.generated else title,
        "file": file_name("network", data),
        "noun": data.noun,
        "voter": chosen.voter,
        "terms": {term: tip(term) for term in _TERMS},
        "ends": [timeline[0].label.split(" – ")[0], end_of(timeline[-1])],
        "hint": _hint(timeline),
        "firm": FIRM,
        "streams": streams(drawing),
        "bounds": _bounds(drawing),
        "spacing": spacing(drawing),
        "ids": data.items[items].tolist(),
        "labels": data.labels[items].tolist(),
        "names": timeline.names,
        "colours": drawing.colours,
        "small": SMALL,
        "frames": [_frame(drawing, step, nodes, items) for step, nodes in enumerate(drawn)],
    }
    body = json.dumps(scene, separators=(",", ":"), allow_nan=False)
    digest = hashlib.sha256(body.encode()).hexdigest()[:32]
    return Payload(digest, f'{{"digest":"{digest}",{body[1:]}'.encode(), items)


def findings(shown: Shown) -> dict[str, Any]:
    """What is learnt after the first picture, or differs by visitor. The lists go by snapshot."""
    reliability = shown.reliability
    if reliability is None:
        return {"renamed": shown.renamed, "checks": None}
    events = sorted(shown.events, key=strength, reverse=True)
    checks = [
        {
            "baseline": reliability.baseline[step],
            "halves": reliability.agreement[step],
            "firmness": {c: round(share, 2) for c, share in reliability.firmness[step].items()},
            "events": [event.sentence for event in events if event.step == step],
        }
        for step in range(len(shown.timeline))
    ]
    return {"renamed": shown.renamed, "checks": checks}


def _hint(timeline: Timeline) -> str:
    """How to read the picture."""
    data = timeline.data
    if timeline.options.rule == "paper":
        partners = f"people {words(data).verb} with it"
    else:
        partners = "the same kind of people like"
    return f"A dot is one {data.noun}, linked to those that {partners}. Click one, or a name."


def _frame(drawing: Drawing, step: int, nodes: np.ndarray, items: np.ndarray) -> dict[str, Any]:
    """One snapshot. The lists align with `nodes`, and `links` holds pairs of places in them."""
    timeline = drawing.timeline
    snapshot = timeline[step]
    slots = np.full(len(snapshot.community), -1)
    slots[nodes] = np.arange(len(nodes))
    links = slots[snapshot.edges[np.argsort(-snapshot.weights, kind="stable")]]
    links = links[(links >= 0).all(axis=1)][: min(MOST_LINKS, _LINKS_IN_ALL // len(timeline))]
    x, y = drawing.layout.positions[step][nodes].round().astype(int).T.tolist()
    discs, people = drawing.layout.discs[step], snapshot.popularity[nodes]
    return {
        "label": snapshot.label,
        "end": end_of(snapshot),
        "earlier": earlier_step(timeline, step),
        "people": snapshot.people,
        "earlierPeople": snapshot.earlier_people,
        "items": np.searchsorted(items, snapshot.item_positions[nodes]).tolist(),
        "x": x,
        "y": y,
        "ratings": people.tolist(),
        "size": sizes(people).tolist(),
        "community": snapshot.community[nodes].tolist(),
        "links": links.ravel().tolist(),
        "communities": [
            {"id": community, "size": size, "disc": [round(v) for v in discs[community]]}
            for community, size in snapshot.sizes.items()
        ],
        "itemTotal": len(snapshot.community),
        "linkTotal": len(snapshot.edges),
        "modularity": snapshot.modularity,
        "coverage": snapshot.coverage,
    }


def _bounds(drawing: Drawing) -> list[float]:
    """The left, top, right and bottom of all that is ever drawn."""
    discs = np.array(
        [disc for step in drawing.layout.discs for disc in step.values()] or [(0, 0, 1)]
    )
    centres, radii = discs[:, :2], discs[:, 2:]
    return [*(centres - radii).min(axis=0).tolist(), *(centres + radii).max(axis=0).tolist()]


def sizes(popularity: np.ndarray) -> np.ndarray:
    """Each item's radius, in hundredths of the `spacing`."""
    return (17 + 41 * np.sqrt(popularity / popularity.max(initial=1))).astype(int)


def spacing(drawing: Drawing) -> float:
    """The usual distance between items, in the layout's units, from how full the discs are."""
    gaps = [
        discs[community][2] * np.sqrt(np.pi / size)
        for snapshot, discs in zip(drawing.timeline, drawing.layout.discs, strict=True)
        for community, size in list(snapshot.sizes.items())[:3]
    ]
    return float(min([*gaps, _WIDEST_SPACING]))
