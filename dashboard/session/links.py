"""Links to hand to other people, and what each of them grants."""

import ipaddress
import os
import socket
from dataclasses import fields
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from dashboard.session.settings import Settings
from dashboard.session.settings.shared import SharedSettings
from dashboard.session.state import settings

GRANTS = "Anyone who has it can see, change and delete your uploads, guests and picks."


def link(view: Settings, page: str = "", origin: str | None = None) -> str:
    """The full address of a view."""
    query = urlencode(view.to_query(), doseq=True)
    return f"{origin or _origin()}/{page}{'?' * bool(query)}{query}"


def public_view(**changes: Any) -> Settings:
    """The group's settings and nothing else, so never a workspace or an invitation."""
    shared = {field.name: getattr(settings(), field.name) for field in fields(SharedSettings)}
    return Settings(**shared | changes)


def origins_for_phones() -> list[str]:
    """Where other devices can reach this server, the likeliest first. Empty if they cannot."""
    return reachable(_origin(), os.environ.get("TASTEMATES_HOST", ""))


def reachable(origin: str, host: str) -> list[str]:
    """From the address in the host's browser, and the one that the server listens on."""
    parts = urlsplit(origin)
    if not _is_local(parts.hostname or ""):
        return [origin]
    names = _own_addresses() if host in ("0.0.0.0", "::") else [host]
    port = f":{parts.port}" if parts.port else ""
    names = [f"[{name}]" if ":" in name else name for name in names if not _is_local(name)]
    return [f"{parts.scheme}://{name}{port}{parts.path}" for name in names]


def _origin() -> str:
    parts = urlsplit(st.context.url or "http://localhost:8501")
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{parts.scheme}://{parts.netloc}/{base}".rstrip("/")


def _is_local(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name in ("", "localhost")
    return address.is_loopback or address.is_unspecified or address.is_link_local


def _own_addresses() -> list[str]:
    """Read from the network interfaces, so nothing is sent. Home networks come first."""
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = [card for name, card in psutil.net_if_addrs().items() if name in up]
    found = [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]
    return sorted(found, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
