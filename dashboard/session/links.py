"""Links to hand to other people, and the addresses at which they work."""

from dataclasses import fields
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from dashboard.door import door, own_addresses
from dashboard.launch import WILDCARDS, is_this_computer, launch
from dashboard.session.access import access
from dashboard.session.settings import Settings, SharedSettings
from dashboard.session.state import settings
from engine.workspace.invitations import is_open

GRANTS = "Anyone who has it can see, change and delete your uploads, guests and picks."


def link(
    view: Settings, page: str = "", origin: str | None = None, *, with_key: bool = False
) -> str:
    """The full address of a view. Offer one `with_key` only on request, and say what it GRANTS."""
    query = view.to_query() | ({"workspace": [access().workspace]} if with_key else {})
    address = f"{origin or _origin()}/{page}"
    return f"{address}?{urlencode(query, doseq=True)}" if query else address


def invitation_link(token: str, origin: str | None = None) -> str:
    """Where an invited phone goes. `origin` is one of those that `open_door` gave."""
    return f"{origin or _origin()}/join?{urlencode({'invitation': token})}"


def public_view(**changes: Any) -> Settings:
    """The data, the group and how it decides, without any one page's settings."""
    shared = {field.name: getattr(settings(), field.name) for field in fields(SharedSettings)}
    return Settings(**shared | changes)


def origins_for_phones() -> list[str]:
    """Where other devices reach every page, the likeliest first. Empty if they cannot."""
    return reachable(_origin(), launch().host)


def open_door(token: str) -> list[str]:
    """Let other devices use this invitation, and give the origins for its link, likeliest first.

    On a server that only this computer reaches, this starts listening on the network, for the Join
    page alone. That ends by itself with the last such invitation. Calling it again changes nothing.
    The list is empty with no network, with `--host` on loopback, or under `streamlit run`.
    """
    return origins_for_phones() or door.open(token, is_open)


def reachable(origin: str, host: str) -> list[str]:
    """From the address in the host's browser, and the one that the server listens on."""
    parts = urlsplit(origin)
    if not is_this_computer(parts.hostname or ""):
        return [origin]
    names = own_addresses() if host in WILDCARDS else [host]
    port = f":{parts.port}" if parts.port else ""
    names = [f"[{name}]" if ":" in name else name for name in names if not is_this_computer(name)]
    return [f"{parts.scheme}://{name}{port}{parts.path}" for name in names]


def _origin() -> str:
    if launch().public_url:
        return launch().public_url
    parts = urlsplit(st.context.url or "http://localhost:8501")
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{parts.scheme}://{parts.netloc}/{base}".rstrip("/")
