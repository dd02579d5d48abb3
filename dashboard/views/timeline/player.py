"""Mounts the player of `web/`, and keeps its view and the settings in step."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.cache import cached
from dashboard.components.text import percent
from dashboard.jobs import queued
from dashboard.markup import asset
from dashboard.session.settings import MARKS
from dashboard.session.state import update
from dashboard.views.timeline.drawing import Drawing
from dashboard.views.timeline.payload import findings, payload
from dashboard.views.timeline.view import Shown, View, group_lists
from engine import InputError
from engine.data import Dataset
from engine.evaluation.over_time import GroupAtSnapshot
from engine.guests import Titles
from engine.text.timeline import excess

WEB = Path(__file__).parent / "web"
_MOST_MATCHES = 8
_IMPORT = re.compile(r'^import .* from "\./(.+)";$', re.MULTILINE)


def _bundle(entry: str) -> str:
    """A script and all that it imports, as the one module that a component takes."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = (WEB / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in sources:
                add(imported)
        sources[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(sources.values())


ASSETS = {
    "html": str(asset(WEB / "player.html")),
    "css": str(asset(WEB / "player.css")),
    "js": _bundle("player.js"),
}
_ALLUVIAL = {"css": str(asset(WEB / "alluvial.css")), "js": _bundle("alluvial.js")}
_REMOTE = _bundle("remote.js")


def player(shown: Shown) -> None:
    """Show the network. What the visitor does there reaches the settings a moment later."""
    scene, view, state = queued(payload, shown.drawing), shown.view, st.session_state
    # A view that the player did not report itself, such as from a link, gets a new serial.
    if state.get("_player_view") != view:
        state["_player_view"], state["_player_serial"] = view, state.get("_player_serial", 0) + 1

    mount = st.components.v2.component(
        "timeline_player", html=ASSETS["html"], css=ASSETS["css"], js=ASSETS["js"]
    )
    with st.container(gap=None):
        told = mount(
            key="timeline_player",
            data=scene.content,
            on_view_change=_reported,
            on_query_change=lambda: None,
        )
        remote, progress = st.container(), st.container()
        data = shown.timeline.data
        with progress:
            message = view._asdict() | findings(shown)
            message |= {
                "scene": scene.digest,
                "serial": state["_player_serial"],
                "pictures": state.get("_player_pictures", 0),
                "group": _group(shown, scene.items),
                "search": _search(data, told.get("query")),
                "evidence": cached(_evidence, shown.drawing, view.step, view.item),
            }
        with remote:
            mount = st.components.v2.component("timeline_remote", js=_REMOTE)
            # As text, since Streamlit would test every value of a dict for being a table.
            mount(key="timeline_remote", data={"json": json.dumps(message)})


def alluvial_chart() -> None:
    """The chart takes all that it draws from the player, so it follows that without the server."""
    mount = st.components.v2.component(
        "timeline_alluvial", css=_ALLUVIAL["css"], js=_ALLUVIAL["js"]
    )
    mount(key="timeline_alluvial")


def ask_for_picture() -> None:
    """A callback that has the player save a PNG."""
    st.session_state["_player_pictures"] = st.session_state.get("_player_pictures", 0) + 1


def _reported() -> None:
    """Take the player's view. It comes from the browser, so anything malformed is dropped."""
    match st.session_state["timeline_player"]["view"]:
        case {
            "step": int(step),
            "beside": int() | None as beside,
            "item": str(item),
            "community": int() | None as community,
            "marks": str(marks),
            "details": bool(details),
        } if min(step, beside or 0, community or 0) >= 0 and marks in ("", *MARKS):
            st.session_state["_player_view"] = View(step, beside, item, community, marks)
            update(snapshot=step, beside=beside, item=item, community=community, marks=marks)
            if details:
                update(timeline_tab="story")


def _search(data: Dataset, query: object) -> dict[str, Any] | None:
    """The answer to what is typed in the search box, by the search that guests use."""
    if not isinstance(query, str) or not query.strip():
        return None
    found = data.labels_of(queued(Titles, data).search(query, _MOST_MATCHES))
    return {"query": query, "matches": list(found.items())}


def _evidence(drawing: Drawing, step: int, item: str) -> dict[str, Any] | None:
    """For each link of the selected item: the other item, and the people behind the link."""
    if not item:
        return None
    links = drawing.timeline[step].evidence(item)[["people", "expected"]]
    told = [[other, excess(people, expected)] for other, people, expected in links.itertuples()]
    return {"step": step, "item": item, "links": told}


def _group(shown: Shown, drawn: np.ndarray) -> list[dict[str, Any]]:
    if shown.view.marks != "group":
        return []
    try:
        lists = group_lists(shown.drawing)
    except InputError as refusal:
        return [{"rated": [], "recommended": [], "note": str(refusal)}] * len(shown.timeline)
    return [_marks(then, shown.timeline.data.items[drawn]) for then in lists]


def _marks(then: GroupAtSnapshot, drawn: pd.Index) -> dict[str, Any]:
    """The group's items by the player's numbers. One that is never drawn is -1, to keep ranks."""
    return {
        "rated": np.flatnonzero(drawn.isin(then.rated)).tolist(),
        "recommended": drawn.get_indexer(then.recommended).tolist(),
        "satisfaction": percent(then.satisfaction.mean()),
        "note": then.note,
    }
