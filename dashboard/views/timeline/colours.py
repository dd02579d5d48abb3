"""One colour for each community, kept for its whole life. The small ones share a grey."""

from collections import Counter, defaultdict
from functools import partial
from math import dist

from dashboard.components.charts import PALETTE
from engine.network import Timeline

SMALL = "#9aa3ad"
_LEAST_SHARE, _CHOICES = 0.02, 3


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


_HUES = [hue for hue in PALETTE if max(_rgb(hue)) - min(_rgb(hue)) > 32]  # grey is taken


def community_colours(timeline: Timeline) -> dict[int, str]:
    """The colours of the communities that ever hold 2% of a snapshot, or are among its top five.

    The largest choose first, from the first few hues that nobody holds in their lifetime or just
    either side of it, where they would seem to continue another. Each takes the hue least like
    those drawn near it.
    """
    lives, peaks = defaultdict(list), Counter[int]()
    for step, snapshot in enumerate(timeline):
        for rank, (community, size) in enumerate(snapshot.sizes.items()):
            lives[community].append(step)
            if rank < 5 or size >= _LEAST_SHARE * len(snapshot.items):
                peaks[community] = max(peaks[community], 1000 * size // len(snapshot.items))
    places = {c: disc[:2] for discs in timeline.discs for c, disc in discs.items()}
    holders, colours = defaultdict[int, set[int]](set), dict[int, str]()
    for community, _ in peaks.most_common():
        life = lives[community]
        rivals = set[int]().union(*(holders[step] for step in life))
        taken = {colours[other] for other in rivals}
        recent = {colours[other] for other in holders[life[0] - 1] | holders[life[-1] + 1]}
        free = [hue for hue in _HUES if hue not in taken]
        if choices := ([hue for hue in free if hue not in recent] or free)[:_CHOICES]:
            near = [(colours[c], dist(places[c], places[community])) for c in sorted(rivals)]
            colours[community] = min(choices, key=partial(_confusion, near))
            for step in life:
                holders[step].add(community)
    return colours


def _confusion(near: list[tuple[str, float]], hue: str) -> float:
    """Large where `hue` is like one of these colours, and that one is drawn a short way off."""
    return sum((1 + way * dist(_rgb(hue), _rgb(other))) ** -2 for other, way in near)
