"""What every request passes before it reaches Streamlit.

The gate checks the Host and Origin headers, so that another web site cannot use the server through
a visitor's browser. Streamlit can do that too, but it knows nothing of a proxy or of the door for
phones, and it asks an outside service for this computer's address before it refuses anything.
"""

import logging
import re
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.launch import WILDCARDS, LaunchConfig, is_this_computer

DOOR_HEADER = "x-tastemates-door"
"""The gate puts this on what came in by the door, and takes it off everything else."""

_BY_THE_DOOR = "tastemates.door"
_DOOR_PATHS = re.compile(
    r"/(join/?|favicon\.png|static/.+|(join/)?_stcore/(stream|health|host-config|upload_file/.+))"
)
_LARGEST_PHONE_UPLOAD = 20 * 2**20  # a phone sends only its own rating history
_ONLY_JOINING = "This address is only for joining a group. Open the link that your host gave you."
_log = logging.getLogger(__name__)


def as_the_door(app: ASGIApp) -> ASGIApp:
    """The application as the door serves it. No header that a client sends can undo the mark."""

    async def marked(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, _BY_THE_DOOR: True}, receive, send)

    return marked


class Gate:
    """ASGI middleware that refuses a request in plain words, or passes it on."""

    def __init__(self, app: ASGIApp, config: LaunchConfig) -> None:
        self._app, self._config = app, config
        self._public = urlsplit(config.public_url)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif not (refusal := self._refusal(scope)):
            await self._app(self._passed(scope), receive, send)
        elif scope["type"] == "websocket":
            _log.warning(refusal)  # a browser does not show why a WebSocket was refused
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if scope.get(_BY_THE_DOOR):
            if _host_name(f"//{host}") != scope["server"][0] or not _fits_the_door(scope, headers):
                return _ONLY_JOINING
        elif not self._answers_to(_host_name(f"//{host}")):
            return _not_served_at(host)
        if scope["type"] == "websocket" and origin and not self._is_own_page(origin, host):
            return _not_served_at(origin)
        return None

    def _answers_to(self, name: str) -> bool:
        host = self._config.host
        if host in WILDCARDS or is_this_computer(name):
            return True
        names = {host.lower(), self._public.hostname}
        if not is_this_computer(host):
            own = socket.gethostname().lower()
            names |= {own, f"{own.partition('.')[0]}.local"}
        return name in names

    def _is_own_page(self, origin: str, host: str) -> bool:
        return origin.partition("://")[2] == host or _host_name(origin) == self._public.hostname

    def _passed(self, scope: Scope) -> Scope:
        dropped = DOOR_HEADER.encode(), b"origin"
        headers = [(name, value) for name, value in scope["headers"] if name not in dropped]
        if scope.get(_BY_THE_DOOR):
            headers.append((DOOR_HEADER.encode(), b"1"))
        path, base = scope["path"], self._public.path
        if not f"{path}/".startswith(f"{base}/"):  # a proxy may have cut the sub-path off
            path = base + path
        return {**scope, "headers": headers, "path": path}


def _fits_the_door(scope: Scope, headers: Headers) -> bool:
    if scope.get("method") == "PUT":
        size = headers.get("content-length", "")
        if not size.isdecimal() or int(size) > _LARGEST_PHONE_UPLOAD:
            return False
    return bool(_DOOR_PATHS.fullmatch(scope["path"]))


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or "?"
    except ValueError:
        return "?"


def _not_served_at(address: str) -> str:
    return (
        f"Tastemates is not served at {address!r}. Behind a proxy, start it with --public-url and "
        "the address that visitors use."
    )
