"""Clicks on HTML that a page has drawn, such as the rows of a table."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from dashboard.markup import asset

_SCRIPT = Path(__file__).with_suffix(".js")


def clickable(name: str, value: str) -> dict[str, str]:
    """Attributes for an element whose clicks `on_click(name, …)` hears as `value`.

    Put a `button` inside the element, so that a keyboard reaches it too.
    """
    return {"data-click": name, "data-value": value}


def on_click(name: str, handle: Callable[[str], None]) -> None:
    """Call `handle` with the value of any `clickable` element of this name that is clicked.

    It is called before the page runs again, like a widget's callback. The value comes from the
    browser, so check it as you would a link's. Nothing is drawn, and no room is taken.
    """
    key = f"unseen_clicks_{name}"

    def clicked() -> None:
        if isinstance(value := st.session_state[key]["click"], str):
            handle(value)

    listener = st.components.v2.component("clicks", js=str(asset(_SCRIPT)))
    listener(key=key, data=name, on_click_change=clicked)
