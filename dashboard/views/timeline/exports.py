"""The timeline as files: a standalone page, dynamic GEXF for Gephi, and memberships as CSV."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.components.text import file_name
from dashboard.views.timeline.colours import SMALL, community_colours
from dashboard.views.timeline.payload import payload, sizes, spacing
from dashboard.views.timeline.player import WEB, ask_for_picture
from dashboard.views.timeline.view import View
from engine.io import safe_csv
from engine.network import Timeline

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def downloads(timeline: Timeline, view: View) -> None:
    """Four buttons. A file is made only when its button is pressed."""
    picture, *others = st.columns(4)
    picture.button(
        "Picture (PNG)", icon=":material/image:", on_click=ask_for_picture, width="stretch"
    )
    picture.caption("This snapshot as it is shown, with its legend.")
    files: list[tuple[str, str, Callable[[], bytes], str]] = [
        (
            "Web page (HTML)",
            "network.html",
            partial(page, timeline, view.step),
            "Every snapshot in one file that works offline.",
        ),
        (
            "Gephi (GEXF)",
            "network.gexf",
            partial(gexf, timeline),
            "The whole network, with its timeline.",
        ),
        (
            "Memberships (CSV)",
            "memberships.csv",
            partial(memberships, timeline),
            "A row for each item, community and snapshot.",
        ),
    ]
    for column, (label, name, make, summary) in zip(others, files, strict=True):
        column.download_button(
            label,
            make,
            file_name(name, timeline.data),
            icon=":material/download:",
            on_click="ignore",
            width="stretch",
        )
        column.caption(summary)


def page(timeline: Timeline, step: int = 0) -> bytes:
    """A pyvis page that opens on `step`.

    It has its own template because pyvis's asks a CDN for files and can run a title as HTML.
    """
    from jinja2 import FileSystemLoader
    from pyvis.network import Network

    scene = json.loads(payload(timeline).content)
    steps = defaultdict(list)
    for number, frame in enumerate(scene["frames"]):
        ends = [frame["items"][slot] for slot in frame.pop("links")]
        for link in zip(ends[::2], ends[1::2], strict=True):
            steps[link].append(number)
    network = Network(heading=scene["title"], cdn_resources="in_line")
    network.nodes = [{"id": item, "title": label} for item, label in enumerate(scene.pop("labels"))]
    network.edges = [{"from": a, "to": b, "steps": when} for (a, b), when in steps.items()]
    network.options = {
        "physics": {"enabled": False},
        "layout": {"improvedLayout": False},
        "nodes": {"shape": "dot", "borderWidth": 0},
        "edges": {
            "smooth": False,
            "color": {"inherit": "from", "opacity": 0.35},
            "width": scene["spacing"] / 14,
        },
        "interaction": {"hideEdgesOnDrag": True, "tooltipDelay": 50},
    }
    network.path = "export.html"
    network.templateEnv.loader = FileSystemLoader([WEB, network.template_dir])
    network.templateEnv.autoescape = True
    network.templateEnv.globals |= {"scene": scene, "step": step}
    return str(network.generate_html()).encode()


def gexf(timeline: Timeline) -> bytes:
    """Every item and link with its spells, placed and coloured as it was last seen."""
    import networkx as nx

    colours, data, gap = community_colours(timeline), timeline.data, spacing(timeline)
    dynamic = len(timeline) > 1
    graph = nx.Graph()  # the writer takes the mode and the format of times from the first spell

    def record(attributes: dict[str, Any], spell: tuple[Any, Any], **values: Any) -> None:
        if dynamic:
            attributes.setdefault("spells", []).append(spell)
            for name, value in values.items():
                attributes.setdefault(name, []).append((value, *spell))
        else:
            attributes.update(values)

    for snapshot, places, spell in zip(
        timeline, timeline.positions, _spells(timeline), strict=True
    ):
        ids = [_NOT_XML.sub(" ", item) for item in data.items[snapshot.items]]
        facts = snapshot.community.tolist(), snapshot.popularity.tolist(), places.tolist()
        radii = (gap * sizes(snapshot.popularity) / 100).round(1).tolist()
        for item, label, radius, community, people, (x, y) in zip(
            ids, data.labels[snapshot.items], radii, *facts, strict=True
        ):
            rgb = dict(zip("rgb", bytes.fromhex(colours.get(community, SMALL)[1:]), strict=True))
            position = {"x": round(x, 1), "y": round(-y, 1), "z": 0.0}
            viz = {"color": rgb | {"a": 1.0}, "position": position, "size": radius}
            graph.add_node(item, label=_NOT_XML.sub(" ", label), viz=viz)
            name = _NOT_XML.sub(" ", timeline.names[community])
            record(
                graph.nodes[item], spell, community=community, community_name=name, people=people
            )
        for (a, b), strength in zip(
            snapshot.edges.tolist(), snapshot.weights.tolist(), strict=True
        ):
            graph.add_edge(ids[a], ids[b])
            record(graph.edges[ids[a], ids[b]], spell, strength=round(strength, 4))
    file = BytesIO()
    nx.write_gexf(graph, file, prettyprint=False)
    return file.getvalue()


def _spells(timeline: Timeline) -> list[tuple[Any, Any]]:
    """When each snapshot shows in Gephi: from its window's end until the day before the next's.

    Windows overlap and spells may not. Steps under a day long are numbered from 1 instead.
    """
    if (timeline.options.step or 0) < 1:
        return [(number + 1.0, number + 1.99) for number in range(len(timeline))]
    ends = [snapshot.end for snapshot in timeline]
    following = [*ends[1:], ends[-1] + pd.Timedelta(days=timeline.options.step)]
    return [
        (f"{start:%Y-%m-%d}", f"{end - pd.Timedelta(days=1):%Y-%m-%d}")
        for start, end in zip(ends, following, strict=True)
    ]


def memberships(timeline: Timeline) -> bytes:
    """A row for each community that an item shares in. `main` marks the one it is drawn in."""
    data, tables = timeline.data, []
    for number, snapshot in enumerate(timeline, 1):
        shares = snapshot.shares.tocoo()
        items = snapshot.items[shares.row]
        columns = {
            "snapshot": number,
            "start": snapshot.start,
            "end": snapshot.end,
            "item": data.items[items],
            "title": data.labels[items],
            "community": shares.col,
            "community_name": [timeline.names[community] for community in shares.col.tolist()],
            "share": shares.data.round(4),
            "main": shares.col == snapshot.community[shares.row],
        }
        tables.append(pd.DataFrame(columns))
    return safe_csv(pd.concat(tables, ignore_index=True))
