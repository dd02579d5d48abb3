"""One step on the page, as a single component: its title, the way onwards and the live example.

They share a component so that a press of Next and a half-typed edit cannot overtake each other.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import htpy as h
import streamlit as st

import dashboard.components
from dashboard.markup import asset, render
from dashboard.session.state import settings
from dashboard.views.learn.inputs import Inputs
from dashboard.views.learn.lesson import Scene

_HERE = Path(__file__)
_SHARED_STYLE = Path(dashboard.components.__file__).with_name("style.css")
_mount = st.components.v2.component(
    "lesson_board",
    html=str(render(h.div(".board"))),
    css=str(asset(_SHARED_STYLE) + asset(_HERE.with_suffix(".css"))),
    js=str(asset(_HERE.with_suffix(".js"))),
)


class Place(NamedTuple):
    """A step, as a link names it."""

    lesson: str
    part: int

    def __str__(self) -> str:
        return f"{self.lesson}/{self.part}"


def heading(
    title: str, steps: Sequence[str], here: Place, route: Sequence[Place], edited: bool
) -> h.Element:
    """The title, a button for each of the lesson's `steps`, and Back and Next along the `route`."""

    def move(label: str, to: Place | None, **attributes: h.Attribute) -> h.Element:
        return h.button(data_go=str(to) if to else None, disabled=not to, **attributes)[label]

    at = route.index(here)
    tabs = [
        move(step, here._replace(part=part), aria_current="step" if part == here.part else None)
        for part, step in enumerate(steps, 1)
    ]
    return h.header[
        h.h1[title],
        h.nav(".steps", aria_label="Steps")[tabs] if len(tabs) > 1 else None,
        h.nav(".moves", aria_label="Back and next")[
            h.button(data_reset=True, disabled=not edited)["Reset"],
            move("Back", route[at - 1] if at else None),
            move("Next", route[at + 1] if at + 1 < len(route) else None, class_="primary"),
        ],
    ]


def example(scene: Scene, inputs: Inputs) -> h.Node:
    """A scene's finding and panels, and any edit that it refused."""
    refusals = " ".join(list(inputs.refused.values())[:2])
    return [
        h.p(".finding", role="status")[scene.finding],
        h.div(".panels")[scene.panels],
        h.p(".refused", role="alert", hidden=not refusals)[refusals],
    ]


def board(
    here: Place,
    content: h.Node,
    edits: Mapping[str, str],
    *,
    store: Callable[[dict[str, str]], None],
    go: Callable[[Place], None],
) -> None:
    """Draw `content`. `store` gets all of the step's edits whenever they change."""

    def act() -> None:
        action = st.session_state["lesson_board"]["action"] or {}
        if action.get("step") == str(here) and "edits" in action:
            store({str(name): str(value) for name, value in action["edits"].items()})
        lesson, _, part = str(action.get("go", "")).partition("/")
        if part.isdecimal():
            go(Place(lesson, int(part)))

    data = {
        "html": str(render(content)),
        "step": str(here),
        "edits": dict(edits),
        "presenting": settings().present,
    }
    _mount(key="lesson_board", data=data, on_action_change=act)
