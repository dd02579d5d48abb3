"""Mounts the player of `web/`, and keeps its view and the settings in step."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from dashboard.components.text import percent
from dashboard.jobs import queued
from dashboard.session.state import update
from dashboard.views.timeline import view as current
from dashboard.views.timeline.payload import payload
from engine.evaluation.over_time import Moment
from engine.network import Timeline

WEB = Path(__file__).parent / "web"
_SCRIPTS = "scene camera labels links painter panel search picture messenger player"


def _read(*names: str) -> str:
    return "\n".join((WEB / name).read_text(encoding="utf-8") for name in names)


ASSETS = {
    "html": _read("player.html"),
    "css": _read("player.css"),
    "js": _read(*(f"{name}.js" for name in _SCRIPTS.split())),
}
_player = st.components.v2.component(
    "timeline_player", html=ASSETS["html"], css=ASSETS["css"], js=ASSETS["js"]
)
_remote = st.components.v2.component("timeline_remote", js=_read("remote.js"))


def player(timeline: Timeline) -> None:
    """Show the network. What the visitor does there reaches the settings once they pause."""
    scene, view, state = queued(payload, timeline), current.view(timeline), st.session_state
    # A view that the player did not report itself, such as from a link, gets a new serial.
    if state.get("_player_view") != view:
        state["_player_view"], state["_player_serial"] = view, state.get("_player_serial", 0) + 1

    def reported() -> None:
        told = state["timeline_player"]["view"]
        state["_player_view"] = new = current.View(**told)
        update(snapshot=new.step, item=new.item, community=new.community, marks=new.marks)

    with st.container(gap=None):
        _player(key="timeline_player", data=scene.content, on_view_change=reported)
        remote, progress = st.container(), st.container()
        with progress:
            moments = current.moments(timeline) if view.marks == "group" else []
        message = view._asdict() | {
            "scene": scene.digest,
            "serial": state["_player_serial"],
            "pictures": state.get("_player_pictures", 0),
            "group": [_marks(moment, scene.items) for moment in moments],
        }
        with remote:
            _remote(key="timeline_remote", data=message)


def ask_for_picture() -> None:
    """A callback that has the player save a PNG."""
    st.session_state["_player_pictures"] = st.session_state.get("_player_pictures", 0) + 1


def _marks(moment: Moment, drawn: np.ndarray) -> dict[str, Any]:
    """The group's items by the player's numbers. One that is never drawn is -1, to keep ranks."""
    listed = moment.recommended
    return {
        "rated": np.flatnonzero(np.isin(drawn, moment.rated)).tolist(),
        "recommended": np.where(np.isin(listed, drawn), drawn.searchsorted(listed), -1).tolist(),
        "satisfaction": percent(moment.satisfaction.mean()),
        "note": moment.note,
    }
