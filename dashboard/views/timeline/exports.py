"""The timeline as files: a standalone page, dynamic GEXF for Gephi, and memberships as CSV."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.components.text import file_name
from dashboard.jobs import queued
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.gexf import gexf
from dashboard.views.timeline.payload import findings, payload
from dashboard.views.timeline.player import WEB, ask_for_picture
from dashboard.views.timeline.view import Shown
from engine.io import safe_csv
from engine.network import Timeline


def downloads(shown: Shown) -> None:
    """Four buttons. A file is made only when its button is pressed."""
    timeline, drawing = shown.timeline, shown.drawing
    picture, *others = st.columns(4)
    picture.button(
        "Picture (PNG)", icon=":material/image:", on_click=ask_for_picture, width="stretch"
    )
    picture.caption("This snapshot as it is shown, with its legend.")
    files: list[tuple[str, str, Callable[[], bytes], str]] = [
        (
            "Web page (HTML)",
            "network.html",
            partial(page, drawing, findings(shown), shown.view.step),
            "Every snapshot in one file that works offline.",
        ),
        (
            "Gephi (GEXF)",
            "network.gexf",
            partial(queued, gexf, drawing, shown.names),
            "The whole network, with its timeline.",
        ),
        (
            "Memberships (CSV)",
            "memberships.csv",
            partial(memberships, timeline, shown.names),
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


def page(drawing: Drawing, found: dict[str, Any], step: int) -> bytes:
    """A pyvis page that opens on `step`. `found` is what `findings` gives.

    It has its own template because pyvis's asks a CDN for files and can run a title as HTML.
    """
    from jinja2 import FileSystemLoader
    from pyvis.network import Network

    scene = json.loads(queued(payload, drawing).content) | {"checks": found["checks"]}
    scene["names"] |= {str(community): name for community, name in found["renamed"].items()}
    del scene["streams"]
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


def memberships(timeline: Timeline, names: Mapping[int, str]) -> bytes:
    """A row for each community that an item shares in. `main` marks the one it is drawn in."""
    data, tables = timeline.data, []
    for number, snapshot in enumerate(timeline, 1):
        shares = snapshot.shares.tocoo()
        items = snapshot.item_positions[shares.row]
        columns = {
            "snapshot": number,
            "start": snapshot.start,
            "end": snapshot.end,
            "item": data.items[items],
            "title": data.labels[items],
            "community": shares.col,
            "community_name": [names[community] for community in shares.col.tolist()],
            "share": shares.data.round(4),
            "main": shares.col == snapshot.community[shares.row],
        }
        tables.append(pd.DataFrame(columns))
    return safe_csv(pd.concat(tables, ignore_index=True))
