"""The timeline as dynamic GEXF 1.3, for Gephi.

It is written as text. NetworkX's writer builds a tree first, which takes several times as long.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from xml.sax.saxutils import quoteattr

import pandas as pd

from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.payload import sizes, spacing
from engine import progress
from engine.network import Timeline

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_COLUMNS = {
    "node": {"community": "integer", "community_name": "string", "people": "integer"},
    "edge": {"weight": "double", "interactions": "integer"},
}
"""Gephi takes the thickness and pull of a link only from a column called `weight`."""


def gexf(drawing: Drawing, names: Mapping[int, str]) -> bytes:
    """Every item and link with its spells, placed and coloured as it was last seen."""
    timeline = drawing.timeline
    times = _times(timeline)
    mode = 'mode="static"'
    graph = mode
    if times:
        mode = 'mode="dynamic"'
        graph = f'{mode} timeformat="{"date" if _is_dated(timeline) else "double"}"'
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">',
        f'<graph defaultedgetype="undirected" {graph}>',
    ]
    for kind, columns in _COLUMNS.items():
        lines.append(f'<attributes class="{kind}" {mode}>')
        lines += [f'<attribute id="{c}" title="{c}" type="{of}"/>' for c, of in columns.items()]
        lines.append("</attributes>")
    ids = {
        position: _quoted(item)
        for snapshot in timeline
        for position, item in zip(snapshot.item_positions.tolist(), snapshot.items, strict=True)
    }
    lines += ["<nodes>", *_nodes(drawing, names, ids, times), "</nodes>"]
    lines += ["<edges>", *_edges(timeline, ids, times), "</edges>", "</graph>", "</gexf>"]
    return "\n".join(lines).encode()


def _nodes(
    drawing: Drawing, names: Mapping[int, str], ids: dict[int, str], times: list[str]
) -> Iterator[str]:
    timeline, gap = drawing.timeline, spacing(drawing)
    quoted = {community: _quoted(name) for community, name in names.items()}
    steps, values, looks = defaultdict(list), defaultdict(list), {}
    for step, snapshot in enumerate(timeline):
        span = _span(times, step, step)
        radii = gap * sizes(snapshot.popularity) / 100
        columns = snapshot.item_positions, snapshot.community, snapshot.popularity, radii
        places = drawing.layout.positions[step].tolist()
        for item, community, people, radius, place in zip(
            *(column.tolist() for column in columns), places, strict=True
        ):
            steps[item].append(step)
            values[item].append(
                f'<attvalue for="community" value="{community}"{span}/>'
                f'<attvalue for="community_name" value={quoted[community]}{span}/>'
                f'<attvalue for="people" value="{people}"{span}/>'
            )
            looks[item] = community, radius, place
    for item, (community, radius, (x, y)) in looks.items():
        red, green, blue = bytes.fromhex(drawing.colour(community)[1:])
        yield (
            f"<node id={ids[item]} label={_quoted(timeline.data.labels[item])}>"
            f"<attvalues>{''.join(values[item])}</attvalues>{_spells(times, steps[item])}"
            f'<viz:color r="{red}" g="{green}" b="{blue}"/>'
            f'<viz:position x="{x:.1f}" y="{-y:.1f}" z="0"/><viz:size value="{radius:.1f}"/></node>'
        )


def _edges(timeline: Timeline, ids: dict[int, str], times: list[str]) -> Iterator[str]:
    steps, values, latest = defaultdict(list), defaultdict(list), {}
    for step, snapshot in enumerate(timeline):
        progress.report(step / len(timeline), "Writing the links")
        span = _span(times, step, step)
        pairs = map(tuple, snapshot.item_positions[snapshot.edges].tolist())
        facts = snapshot.weights.tolist(), snapshot.links.counts.tolist()
        for pair, weight, people in zip(pairs, *facts, strict=True):
            steps[pair].append(step)
            values[pair].append(
                f'<attvalue for="weight" value="{weight:.4g}"{span}/>'
                f'<attvalue for="interactions" value="{people}"{span}/>'
            )
            latest[pair] = weight
    for number, ((a, b), weight) in enumerate(latest.items()):
        yield (
            f'<edge id="{number}" source={ids[a]} target={ids[b]} weight="{weight:.4g}">'
            f"<attvalues>{''.join(values[a, b])}</attvalues>{_spells(times, steps[a, b])}</edge>"
        )


def _is_dated(timeline: Timeline) -> bool:
    """Whether the snapshots end on different days."""
    days = {f"{snapshot.end:%Y-%m-%d}" for snapshot in timeline}
    return (timeline.options.step or 0) >= 1 and len(days) == len(timeline)


def _times(timeline: Timeline) -> list[str]:
    """When each snapshot begins to show in Gephi, then when the last stops; none if it is alone.

    Windows overlap and spells may not, so each shows from its window's end until the next's.
    The spells touch, which leaves the playhead no gap. Steps under a day are numbered from 1.
    """
    if len(timeline) == 1:
        return []
    if not _is_dated(timeline):
        return [f"{number}.0" for number in range(1, len(timeline) + 2)]
    ends = [snapshot.end for snapshot in timeline]
    return [
        f"{end:%Y-%m-%d}" for end in (*ends, ends[-1] + pd.Timedelta(days=timeline.options.step))
    ]


def _span(times: list[str], first: int, last: int) -> str:
    return f' start="{times[first]}" end="{times[last + 1]}"' if times else ""


def _spells(times: list[str], steps: list[int]) -> str:
    """One spell for each unbroken run of steps."""
    if not times:
        return ""
    present = set(steps)
    firsts = [step for step in steps if step - 1 not in present]
    lasts = [step for step in steps if step + 1 not in present]
    spells = (f"<spell{_span(times, *run)}/>" for run in zip(firsts, lasts, strict=True))
    return f"<spells>{''.join(spells)}</spells>"


def _quoted(text: str) -> str:
    return quoteattr(_NOT_XML.sub(" ", text))
