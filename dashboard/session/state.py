"""A visitor's settings: kept in the session, mirrored in the URL and bound to widgets."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from dashboard.session import access
from dashboard.session.settings import Settings

_BOUND = "set_"
_DEFAULTS = Settings()


def settings() -> Settings:
    """This visitor's settings."""
    return st.session_state.get("_settings", _DEFAULTS)


def update(**changes: Any) -> None:
    """Change settings, from a callback or in mid-script, and the URL with them."""
    st.session_state["_settings"] = settings().changed(**changes)
    _write_url()


def link_params(**changes: Any) -> dict[str, Any]:
    """`query_params` for `st.page_link` or `st.switch_page`: this view, with these changes."""
    # A link with no parameters would read as a plain change of page, which keeps the settings.
    return settings().changed(**changes).to_query() or {"data": [Settings.data]}


def read_url(page: str) -> list[str]:
    """Follow a link that was opened or gone back to. Returns the keys that could not be read."""
    state, mangled = st.session_state, list[str]()
    query = _query()
    access.read_link(query)
    only_changed_page = not query and state.get("_page") != page
    if query != state.get("_query") and not only_changed_page:
        state["_settings"], mangled = Settings.from_query(query)
    if state.get("_page") != page:
        # A widget is new on each page, and shows its minimum unless its value is set afresh.
        for key in [key for key in state if str(key).startswith(_BOUND)]:
            del state[key]
    state["_page"] = page
    _write_url()
    return mangled


def bind(
    name: str, *, among: Collection[Any] | None = None, shown: Any = None, **also: Any
) -> dict[str, Any]:
    """Keyword arguments that tie a widget to a setting: `st.slider("Size", 2, 20, **bind("size"))`.

    `among` are the widget's options, where a link might hold something else. `shown` is displayed
    in place of the setting's value, such as a default that comes from the data. `also` are further
    settings to change whenever the widget changes.
    """
    value = getattr(settings(), name) if shown is None else shown
    several = isinstance(getattr(Settings, name), tuple)
    if several:
        value = [v for v in value if among is None or v in among]
    elif among is not None and value not in among:
        value = next(iter(among), None)

    def store(new: Any) -> None:
        update(**{name: tuple(new) if several else new}, **also)

    return control(name, value, store)


def control(
    name: str, value: Any, store: Callable[[Any], None], *, persist: bool = True
) -> dict[str, Any]:
    """Keyword arguments for a widget that shows `value` and hands a new one to `store`.

    Tabs, expanders and popovers take no `persist_state`, so they need `persist=False`.
    """
    key = _BOUND + name
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    bound: dict[str, Any] = {"key": key, "on_change": lambda: store(st.session_state[key])}
    if persist:
        # Streamlit then repeats the value until the browser has reported one. Otherwise a widget
        # whose script was still loading at a rerun would show its minimum, and report that.
        bound["persist_state"] = "session"
    return bound


def _query() -> dict[str, list[str]]:
    query: dict[str, list[str]] = {}
    for key in st.query_params:  # mail and slides turn a link's & into &amp;
        query.setdefault(key.removeprefix("amp;"), []).extend(st.query_params.get_all(key))
    return query


def _write_url() -> None:
    query = settings().to_query()
    if st.session_state.get("_page") == "join" and (invitation := access.access().invitation):
        query["invitation"] = [invitation]
    if query != _query():
        st.query_params.from_dict(query)
    st.session_state["_query"] = query
