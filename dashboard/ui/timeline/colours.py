"""One colour for each community, kept for its whole life. The small ones share a grey."""

from collections import Counter, defaultdict

from dashboard.ui.charts import PALETTE
from engine.network import Timeline

SMALL = "#9aa3ad"
_HUES = PALETTE[:-1]  # the last is a grey
_LEAST_SHARE = 0.03


def community_colours(timeline: Timeline) -> dict[int, str]:
    """The colours of the communities that ever hold 3% of a snapshot, or are among its top five.

    The largest choose first. No two that are alive together look alike, and where there is a
    choice a newcomer avoids the colour of one that has just died, which it would seem to continue.
    """
    lives, peaks = defaultdict(list), Counter[int]()
    for step, snapshot in enumerate(timeline):
        for rank, (community, size) in enumerate(snapshot.sizes.items()):
            lives[community].append(step)
            if rank < 5 or size >= _LEAST_SHARE * len(snapshot.items):
                peaks[community] = max(peaks[community], 1000 * size // len(snapshot.items))
    in_use, colours = defaultdict[int, set[str]](set), {}
    for community, _ in peaks.most_common():
        life = lives[community]
        free = [hue for hue in _HUES if not any(hue in in_use[step] for step in life)]
        if free:
            adjacent = in_use[life[0] - 1] | in_use[life[-1] + 1]
            colours[community] = min(free, key=adjacent.__contains__)
            for step in life:
                in_use[step].add(colours[community])
    return colours
