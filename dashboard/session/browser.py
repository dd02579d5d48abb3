"""What the visitor's browser keeps: the keys of their workspaces, and a name for the device.

The server stores no key, so only the browser can lead back to a workspace. It keeps them in local
storage, which, unlike a cookie, is not handed to other programs on the same computer.
"""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

import streamlit as st

from dashboard.markup import asset
from dashboard.session.access import access, grant
from dashboard.session.settings import Settings
from dashboard.session.state import settings

_SCRIPT = Path(__file__).with_suffix(".js")
_KEY = "unseen_browser"
_MOST_TRIED = 50


class Visit(NamedTuple):
    """When a workspace was last open in this browser, and on which data and people."""

    at: datetime
    view: Settings


@dataclass
class Browser:
    """What is known of this browser. `visits` are by workspace key, the likeliest first."""

    question: str = field(default_factory=lambda: secrets.token_hex(4))
    """Empty once the browser has answered."""
    keeps_nothing: bool = False
    visits: dict[str, Visit] = field(default_factory=dict)
    forgotten: list[str] = field(default_factory=list)
    sent: tuple[str, int] = ("", 0)


def browser() -> Browser:
    """This visitor's browser."""
    if "_browser" not in st.session_state:
        # Without an address there is no browser to ask, as when a test drives the page.
        st.session_state["_browser"] = Browser() if st.context.url else Browser(question="")
    return st.session_state["_browser"]


def exchange(on_answer: Callable[[], None], *, insist: bool, joining: bool) -> None:
    """Hand the browser the workspace in use, and ask what it keeps. Nothing is drawn.

    A browser that keeps no other workspace answers only if we `insist`.
    """

    def answered() -> None:
        if isinstance(answer := st.session_state[_KEY]["answer"], dict):
            _take_in(answer)
            on_answer()

    _mount(_KEY, answered, question=browser().question, insist=insist, joining=joining)


def catch_up() -> None:
    """Hand over at once a key that was made or given up since `exchange`, as in a dialog."""
    if browser().sent != _state():
        _mount(f"{_KEY}_{secrets.token_hex(4)}", lambda: None)


def _state() -> tuple[str, int]:
    return access().workspace, len(browser().forgotten)


def _mount(key: str, on_answer: Callable[[], None], **asking: Any) -> None:
    browser().sent = _state()
    # The data is named even if it is the default, which may be another at the next start.
    view = settings().subject().to_query() | {"data": [settings().data]}
    data = {
        "key": access().workspace,
        "address": f"./?{urlencode(view, doseq=True)}",
        "forget": browser().forgotten,
        "device": access().device,
    }
    component = st.components.v2.component("browser", js=str(asset(_SCRIPT)))
    component(key=key, data=json.dumps(data | asking), on_answer_change=on_answer)


def _take_in(answer: dict[str, Any]) -> None:
    known = browser()
    known.question, known.keeps_nothing = "", bool(answer.get("blocked"))
    if re.fullmatch("[0-9a-f]{32}", device := str(answer.get("device"))):
        grant(device=device)
    try:
        visits = {key: _visit(**entry) for key, entry in answer.get("workspaces", {}).items()}
    except (AttributeError, TypeError, ValueError, OverflowError, OSError):
        return  # something else has written under our name
    order = sorted(visits, key=lambda key: (key == answer.get("tab"), visits[key].at), reverse=True)
    known.visits = {key: visits[key] for key in order[:_MOST_TRIED]}


def _visit(address: str, at: float) -> Visit:
    view, _ = Settings.from_query(parse_qs(address.partition("?")[2]))
    return Visit(datetime.fromtimestamp(at / 1000), view.subject())
