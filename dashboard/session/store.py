"""This visitor's workspace, and the data sets in it."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.session.access import access, grant
from dashboard.session.state import settings
from dashboard.sources import SERVED, startup_source
from engine import InputError
from engine.data import Dataset
from engine.workspace import Workspace

Result = TypeVar("Result")


def workspace() -> Workspace | None:
    """This visitor's workspace. One that cannot be opened is left, with a word."""
    key, state = access().workspace, st.session_state
    if not key:
        return None
    try:
        if state.get("_workspace", ("",))[0] != key:
            state["_workspace"] = key, Workspace.open(key)
        found: Workspace = state["_workspace"][1]
        version = key, settings().data, found.revision()
    except InputError as refusal:
        enter("")
        st.toast(markdown_safe(str(refusal)), icon=":material/link_off:", duration="long")
        return None
    if state.get("_read", (None,))[0] != version:
        state["_read"] = version, {}
    return found


def enter(key: str) -> None:
    """Go over to the workspace with this key, which the browser then remembers."""
    for name in "_workspace", "_read":
        st.session_state.pop(name, None)
    grant(workspace=key)


def leave() -> None:
    """Leave the workspace, and have the browser forget its key."""
    st.session_state["_left"] = access().workspace
    enter("")


def read(query: Callable[..., Result], *args: Any, otherwise: Result) -> Result:
    """`query(workspace, *args)`, kept in this visitor's session until the workspace changes."""
    if not (found := workspace()):
        return otherwise
    known = st.session_state["_read"][1]
    if (query, args) not in known:
        known[query, args] = query(found, *args)
    return known[query, args]


def own_workspace() -> Workspace:
    """The workspace, which is made when there is first something to keep."""
    if found := workspace():
        return found
    workspace_id, made = Workspace.create()
    enter(workspace_id)
    return made


def data_key(key: str | None = None) -> str:
    """What the workspace files a data set's guests under; by default, those of the one on show."""
    key = key or settings().data
    if key != SERVED:
        return key
    # By path, since the item ids of two files called ratings.csv mean different things.
    return f"{SERVED}-{hashlib.sha256(os.fsencode(startup_source())).hexdigest()[:12]}"


def data_setting(filed_under: str) -> str:
    """The reverse of `data_key`."""
    return SERVED if filed_under == data_key(SERVED) else filed_under


def keep_upload(data: Dataset) -> str:
    """Store a data set, and return its value for the `data` setting."""
    return own_workspace().keep_upload(data)


def uploads() -> dict[str, str]:
    """The labels of this visitor's uploads, by key."""
    return read(Workspace.uploads, otherwise={})


def open_upload(key: str, within: Workspace | None = None) -> Dataset:
    """An upload. The workspace is asked first, so the cache cannot outlive a deletion."""
    if key not in (within.uploads() if within else uploads()):
        raise InputError("That data is no longer on this server.")
    return queued(Workspace.open_upload, within or own_workspace(), key)


def action(function: Callable[..., object], *args: Any) -> Callable[..., None]:
    """A widget's callback. If it is refused, the next `refusals` block says why."""

    def run(*more: Any) -> None:
        try:
            function(*args, *more)
        except InputError as refusal:
            st.session_state["_refusal"] = str(refusal)

    return run


@contextmanager
def refusals() -> Iterator[None]:
    """Show refusals in place. Dialogs and callbacks run outside the entry script's own guard."""
    if refused := st.session_state.pop("_refusal", None):
        st.toast(markdown_safe(refused), icon=":material/error:", duration="long")
    try:
        yield
    except InputError as refusal:
        st.warning(markdown_safe(str(refusal)), icon=":material/error:")
