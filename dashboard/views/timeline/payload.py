"""All that the player and the HTML export draw, as plain data."""

import hashlib
import json
from typing import Any, NamedTuple

import numpy as np

from dashboard.components.glossary import tip
from dashboard.components.text import file_name
from dashboard.views.timeline.colours import SMALL, community_colours
from dashboard.views.timeline.parts import end_of
from dashboard.views.timeline.words import hint, main_event
from engine.network import Timeline
from engine.text.nouns import words

MOST_ITEMS, MOST_LINKS = 4_000, 10_000
_ITEMS_IN_ALL, _LINKS_IN_ALL = 60_000, 200_000
_WIDEST_SPACING = 45


class Payload(NamedTuple):
    """`content` is JSON that opens with `digest`. The player numbers the `items` from zero."""

    digest: str
    content: bytes
    items: np.ndarray


def payload(timeline: Timeline) -> Payload:
    """Every snapshot, cut to its most popular items and strongest links where it is large."""
    data = timeline.data
    most_items = min(MOST_ITEMS, _ITEMS_IN_ALL // len(timeline))
    drawn = [np.argsort(-s.popularity, kind="stable")[:most_items] for s in timeline]
    items = np.unique(np.concatenate([s.items[n] for s, n in zip(timeline, drawn, strict=True)]))
    scene = {
        "title": data.name[:1].upper()
        + data.name[1:]
        + (" (generated data)" if data.generated else ""),
        "file": file_name("network", data),
        "noun": data.noun,
        "voter": words(data).voter,
        "terms": {term: tip(term) for term in ("modularity", "baseline", "coverage")},
        "ends": [timeline[0].label.split(" – ")[0], end_of(timeline[-1])],
        "hint": hint(timeline),
        "bounds": _bounds(timeline),
        "spacing": spacing(timeline),
        "ids": data.items[items].tolist(),
        "labels": data.labels[items].tolist(),
        "names": timeline.names,
        "colours": community_colours(timeline),
        "small": SMALL,
        "frames": [_frame(timeline, step, nodes, items) for step, nodes in enumerate(drawn)],
    }
    body = json.dumps(scene, separators=(",", ":"), allow_nan=False)
    digest = hashlib.sha256(body.encode()).hexdigest()[:32]
    return Payload(digest, f'{{"digest":"{digest}",{body[1:]}'.encode(), items)


def _frame(timeline: Timeline, step: int, nodes: np.ndarray, items: np.ndarray) -> dict[str, Any]:
    """One snapshot. The lists align with `nodes`, and `links` holds pairs of places in them."""
    snapshot = timeline[step]
    slots = np.full(len(snapshot.items), -1)
    slots[nodes] = np.arange(len(nodes))
    links = slots[snapshot.edges[np.argsort(-snapshot.weights, kind="stable")]]
    links = links[(links >= 0).all(axis=1)][: min(MOST_LINKS, _LINKS_IN_ALL // len(timeline))]
    x, y = timeline.positions[step][nodes].round().astype(int).T.tolist()
    discs, people = timeline.discs[step], snapshot.popularity[nodes]
    return {
        "label": snapshot.label,
        "event": main_event(timeline, step),
        "items": np.searchsorted(items, snapshot.items[nodes]).tolist(),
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
        "itemTotal": len(snapshot.items),
        "linkTotal": len(snapshot.edges),
        "modularity": snapshot.modularity,
        "baseline": snapshot.baseline,
        "coverage": snapshot.coverage,
    }


def _bounds(timeline: Timeline) -> list[float]:
    """The left, top, right and bottom of all that is ever drawn."""
    discs = np.array([disc for step in timeline.discs for disc in step.values()] or [(0, 0, 1)])
    centres, radii = discs[:, :2], discs[:, 2:]
    return [*(centres - radii).min(axis=0).tolist(), *(centres + radii).max(axis=0).tolist()]


def sizes(popularity: np.ndarray) -> np.ndarray:
    """Each item's radius, in hundredths of the `spacing`."""
    return (17 + 41 * np.sqrt(popularity / popularity.max(initial=1))).astype(int)


def spacing(timeline: Timeline) -> float:
    """The usual distance between items, in the layout's units, from how full the discs are."""
    gaps = [
        discs[community][2] * np.sqrt(np.pi / size)
        for snapshot, discs in zip(timeline, timeline.discs, strict=True)
        for community, size in list(snapshot.sizes.items())[:3]
    ]
    return float(min([*gaps, _WIDEST_SPACING]))
