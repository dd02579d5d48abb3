"""This visitor's workspace, and the data sets in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.sources import SERVED, startup_source
from dashboard.ui.cache import held
from dashboard.ui.state import settings, update
from dashboard.ui.text import markdown_safe
from engine import InputError
from engine.data import Dataset
from engine.workspace import Workspace


def workspace() -> Workspace | None:
    """The workspace that the link names. One that cannot be opened leaves the link, with a word."""
    if not settings().workspace:
        return None
    try:
        return Workspace.open(settings().workspace)
    except InputError as refusal:
        update(workspace="")
        st.toast(markdown_safe(str(refusal)), icon=":material/link_off:", duration="long")
        return None


def own_workspace() -> Workspace:
    """The workspace, which is made when there is first something to keep."""
    if found := workspace():
        return found
    workspace_id, made = Workspace.create()
    update(workspace=workspace_id)
    return made


def data_key(key: str | None = None) -> str:
    """What the workspace files a data set's guests under; by default, those of the one on show."""
    key = key or settings().data
    return f"{SERVED}:{Path(startup_source()).resolve().name}" if key == SERVED else key


def keep_upload(data: Dataset) -> str:
    """Store a data set, and return its value for the `data` setting."""
    return own_workspace().keep_upload(data)


def uploads() -> dict[str, str]:
    """The labels of this visitor's uploads, by key."""
    return found.uploads() if (found := workspace()) else {}


def open_upload(key: str, within: Workspace | None = None) -> Dataset:
    """An upload. The workspace is asked first, so the cache cannot outlive a deletion."""
    within = within or workspace()
    if not within or key not in within.uploads():
        raise InputError("That upload is not in this workspace.")
    return held(Workspace.open_upload, within, key)


def action(function: Callable[..., object], *args: Any) -> Callable[[], None]:
    """A widget's callback. If it is refused, the next `refusals` block says why."""

    def run() -> None:
        try:
            function(*args)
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
