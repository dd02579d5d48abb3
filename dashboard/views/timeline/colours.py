"""One colour for each community, kept for its whole life. The small ones share a grey."""

from collections import Counter, defaultdict
from functools import partial
from math import dist, inf

from dashboard.components.charts import PALETTE
from dashboard.views.timeline.layout import Layout
from engine.network import Timeline

SMALL = "#9aa3ad"
_LEAST_SHARE, _CHOICES = 0.02, 4
_PAUSE = 2
"""The snapshots that must pass without a colour before another community takes it."""


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


_HUES = [hue for hue in PALETTE if max(_rgb(hue)) - min(_rgb(hue)) > 32]  # grey is taken


def community_colours(timeline: Timeline, layout: Layout) -> dict[int, str]:
    """The colours of the communities that ever hold 2% of a snapshot, or are among its top five.

    The largest choose first. A hue is used again only once all are taken, and then only after a
    pause, so that a new community never seems to continue one that has ended. Among the first few
    such hues, each takes the one least like those drawn near it.
    """
    lives, areas, notable = defaultdict(list), Counter[int](), set()
    for step, snapshot in enumerate(timeline):
        for rank, (community, size) in enumerate(snapshot.sizes.items()):
            lives[community].append(step)
            areas[community] += size
            if rank < 5 or size >= _LEAST_SHARE * len(snapshot.community):
                notable.add(community)
    places = {c: disc[:2] for discs in layout.discs for c, disc in discs.items()}
    colours: dict[int, str] = {}
    for community in (c for c, _ in areas.most_common() if c in notable):
        life = lives[community]
        gaps = {c: max(lives[c][0] - life[-1], life[0] - lives[c][-1]) for c in colours}
        rests = dict.fromkeys(_HUES, inf)
        for other, gap in gaps.items():
            rests[colours[other]] = min(rests[colours[other]], gap)
        if (longest := max(rests.values())) > _PAUSE:
            choices = [hue for hue in _HUES if rests[hue] == longest][:_CHOICES]
            near = [(colours[c], dist(places[c], places[community])) for c in gaps if gaps[c] <= 0]
            colours[community] = min(choices, key=partial(_confusion, near))
    return colours


def _confusion(near: list[tuple[str, float]], hue: str) -> float:
    """Large where `hue` is like one of these colours, and that one is drawn a short way off."""
    return sum((1 + way * dist(_rgb(hue), _rgb(other))) ** -2 for other, way in near)
