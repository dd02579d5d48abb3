"""What this visitor may open. These are secrets, so they are no part of the settings.

The workspace's key is read from a link once and then leaves the address bar: the browser keeps it.
An invitation stays in its phone's address, which is how a reload or a friend finds it.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from dashboard.gate import DOOR_HEADER

_LINK_KEYS = "workspace", "invitation", "me"


@dataclass(frozen=True)
class Access:
    """Whoever has one of these values can use it."""

    workspace: str = ""
    invitation: str = ""
    me: str = ""
    """The guest that an older phone link names. It is read, and never written into a link."""
    device: str = field(default_factory=lambda: secrets.token_hex(16))
    """Tells this browser from others. On the Join page it is the same after every reload."""


def access() -> Access:
    """This visitor's secrets."""
    if "_access" not in st.session_state:
        st.session_state["_access"] = Access()
    return st.session_state["_access"]


def grant(**changes: Any) -> None:
    """Change them. A device that came in by the door for phones never gets a workspace."""
    if by_the_door():
        changes.pop("workspace", None)
    st.session_state["_access"] = replace(access(), **changes)


def read_link(query: Mapping[str, list[str]]) -> None:
    """Take up the secrets that a link holds."""
    if found := {key: query[key][-1] for key in _LINK_KEYS if any(query.get(key, ()))}:
        grant(**found)


def by_the_door() -> bool:
    """Whether this is another device, let in only to join and vote. The server marks those."""
    return DOOR_HEADER in st.context.headers
