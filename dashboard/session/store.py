"""This visitor's workspace, and the data sets in it."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any, TypeVar

import streamlit as st

from dashboard.cache import cached
from dashboard.jobs import queued, visitor
from dashboard.launch import PUBLIC_WORKSPACES, LaunchConfig, launch
from dashboard.markup import markdown_safe
from dashboard.session.access import access, grant
from dashboard.session.browser import Visit, browser, catch_up
from dashboard.session.settings import Settings
from dashboard.session.state import settings, update
from dashboard.sources import SERVED, startup_source
from engine import InputError
from engine.data import SAMPLES, Dataset
from engine.workspace import Workspace

Result = TypeVar("Result")

_KEPT_IN_A_WORKSPACE = "upload-", "guest-", "scores-"
"""How the ids of a workspace's own things begin."""


def workspace() -> Workspace | None:
    """This visitor's workspace. One that cannot be opened is left, with a word."""
    key, state = access().workspace, st.session_state
    if not key:
        return None
    try:
        if state.get("_workspace", ("",))[0] != key:
            state["_workspace"] = key, Workspace.open(key)
        found: Workspace = state["_workspace"][1]
        found.revision()  # it may have been deleted since
    except InputError as refusal:
        enter("")
        st.toast(markdown_safe(str(refusal)), icon=":material/link_off:", duration="long")
        return None
    return found


def enter(key: str) -> None:
    """Go over to the workspace with this key, which the browser then remembers."""
    if (left := access().workspace) and left not in browser().forgotten:
        browser().visits[left] = Visit(datetime.now(), settings().subject())
    grant(workspace=key)


def leave() -> None:
    """Leave the workspace, and have the browser forget its key."""
    visitor().leave()  # or experiments on its uploads would carry on, and be kept on disk
    browser().forgotten.append(access().workspace)
    enter("")


def other_workspaces() -> dict[str, datetime]:
    """When each of this browser's other workspaces was last open, by key."""
    visits = browser().visits
    return {key: visits[key].at for key in _remembered() if key != access().workspace}


def link_needs_workspace() -> bool:
    """Whether the view names something in a workspace, while none is open."""
    now = settings()
    named = now.data, now.predictor, *now.members
    is_private = now.party or now.poll or any(n.startswith(_KEPT_IN_A_WORKSPACE) for n in named)
    return not workspace() and bool(is_private)


def return_to_workspace() -> None:
    """Open the workspace that the link needs, or else the one that this browser last had open.

    The bare address also gets back its data and people, unless the command named other data.
    """
    if access().workspace or not (found := _remembered()):
        return
    key = next((key for key in found if _holds_the_view(found[key])), next(iter(found)))
    enter(key)
    last = browser().visits[key].view
    may_switch = launch().data == LaunchConfig.data and last.data in (*SAMPLES, *uploads())
    if settings() == Settings() and (last.data == Settings.data or may_switch):
        update(**vars(last))


def check_room_for_another() -> None:
    """Call this before making a workspace: a public server gives each browser only a few."""
    if launch().public_url and len(other_workspaces()) + bool(workspace()) >= PUBLIC_WORKSPACES:
        raise InputError(
            f"On this public server a visitor may keep {PUBLIC_WORKSPACES} workspaces. "
            "Download and delete one first."
        )


def _remembered() -> dict[str, Workspace]:
    """A key that opens nothing is passed over but kept, as its folder may only have been moved."""
    found = {}
    for key in browser().visits:
        with suppress(InputError):
            found[key] = Workspace.open(key)
    return found


def _holds_the_view(candidate: Workspace) -> bool:
    now = settings()
    with suppress(InputError):
        guests = candidate.guests(data_key())
        return now.data in candidate.uploads() or any(m in guests for m in now.members)
    return False


def read(query: Callable[..., Result], *args: Any, otherwise: Result) -> Result:
    """`query(workspace, *args)`, cached until the workspace changes."""
    if not (found := workspace()):
        return otherwise
    return cached(_as_of, found.revision(), query, found, *args)


def _as_of(_revision: object, query: Callable[..., Result], *args: Any) -> Result:
    return query(*args)


def own_workspace() -> Workspace:
    """The workspace, which is made when there is first something to keep."""
    if found := workspace():
        return found
    check_room_for_another()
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
    """The labels of this visitor's uploads, by key.

    Every page's menu asks, so damage here must not keep anyone from the button that deletes it.
    """
    try:
        return read(Workspace.uploads, otherwise={})
    except InputError as refusal:
        if st.session_state.get("_damage") != str(refusal):
            st.session_state["_damage"] = str(refusal)
            st.toast(markdown_safe(str(refusal)), icon=":material/error:", duration="long")
        return {}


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
    catch_up()
