"""All that the player and the HTML export draw, as plain data."""

import hashlib
import json
from typing import Any, NamedTuple

import numpy as np

from dashboard.ui.glossary import tip
from dashboard.ui.timeline.colours import SMALL, community_colours
from engine.network import CANVAS, Timeline

MOST_ITEMS, MOST_LINKS = 2_000, 8_000
_ITEMS_IN_ALL, _LINKS_IN_ALL = 60_000, 200_000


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
        "title": data.name + (" (generated data)" if data.generated else ""),
        "noun": data.noun,
        "voter": {"ratings": "rating", "plays": "listener", "picks": "pick"}[data.kind],
        "terms": {term: tip(term) for term in ("modularity", "baseline", "coverage")},
        "ends": [timeline[0].label.split(" – ")[0], timeline[-1].label.split(" – ")[-1]],
        "layout": CANVAS.tolist(),
        "spacing": _spacing(timeline),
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
    discs = timeline.discs[step]
    return {
        "label": snapshot.label,
        "items": np.searchsorted(items, snapshot.items[nodes]).tolist(),
        "x": x,
        "y": y,
        "ratings": snapshot.popularity[nodes].tolist(),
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


def _spacing(timeline: Timeline) -> float:
    """The usual distance between items, in the layout's units, from how full the discs are."""
    gaps = [
        discs[community][2] * np.sqrt(np.pi / size)
        for snapshot, discs in zip(timeline, timeline.discs, strict=True)
        for community, size in list(snapshot.sizes.items())[:3]
    ]
    return float(min(gaps, default=1))
