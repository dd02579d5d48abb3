"""Tabs that belong to the link, and of which only the open one is computed."""

from collections.abc import Callable, Mapping

import streamlit as st

from dashboard.session.state import control, settings, update


def lazy_tabs(name: str, tabs: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """`tabs` maps a stable key, kept in the setting `name`, to a label and what draws the tab."""
    keys = {label: key for key, (label, _) in tabs.items()}
    label, draw = tabs.get(getattr(settings(), name)) or next(iter(tabs.values()))
    bound = control(name, label, lambda chosen: update(**{name: keys[chosen]}), persist=False)
    with st.tabs(list(keys), **bound)[list(keys).index(label)]:
        draw()
