"""The door for phones: a second listener, on the network, that lasts as long as an invitation.

The server itself stays on loopback. What comes in by the door is marked by the gate, and the entry
script gives such a visitor the Join page and nothing else.
"""

import asyncio
import ipaddress
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from threading import Lock
from typing import Any

_CHECK_SECONDS = 1.0
_CLOSING_SECONDS = 2


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses, read from its interfaces so that nothing is sent.

    Home networks come first, and the range that Docker's bridges use comes last.
    """
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = [card for name, card in psutil.net_if_addrs().items() if name in up]
    found = [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]
    usable = [ip for ip in map(ipaddress.ip_address, found) if not ip.is_loopback]
    names = [str(ip) for ip in usable if not ip.is_link_local]
    return sorted(names, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


class Door:
    """Shut until `fitted` has given it an application to serve and `open` an invitation."""

    def __init__(self) -> None:
        self._fitting: tuple[Any, asyncio.AbstractEventLoop, int] | None = None
        self._invitations: dict[str, Callable[[str], bool]] = {}
        self._origins: dict[str, str] = {}  # by the address listened on
        self._serving: set[asyncio.Task[None]] = set()
        self._lock = Lock()

    @asynccontextmanager
    async def fitted(self, app: Any, port: int) -> AsyncIterator[None]:
        """Enter this in the server's event loop. The door takes the same `port` where it can."""
        self._fitting = app, asyncio.get_running_loop(), port
        try:
            yield
        finally:
            self._fitting = None
            self._invitations.clear()
            await asyncio.gather(*self._serving)

    def open(self, token: str, is_open: Callable[[str], bool]) -> list[str]:
        """Listen on each of this computer's networks while `is_open(token)`. Gives the origins."""
        if self._fitting is None or not is_open(token):
            return []
        app, loop, port = self._fitting
        addresses = own_addresses()
        with self._lock:
            self._invitations[token] = is_open
            for address in addresses:
                if address not in self._origins and (listener := _listen(address, port)):
                    self._origins[address] = f"http://{address}:{listener.getsockname()[1]}"
                    loop.call_soon_threadsafe(self._start, app, address, listener)
            return [self._origins[address] for address in addresses if address in self._origins]

    def admits(self, token: str) -> bool:
        """Whether the door was opened for this invitation."""
        return token in self._invitations

    def _start(self, app: Any, address: str, listener: socket.socket) -> None:
        task = asyncio.create_task(self._serve(app, address, listener))
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)

    async def _serve(self, app: Any, address: str, listener: socket.socket) -> None:
        import uvicorn

        class Listener(uvicorn.Server):
            def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
                return nullcontext()  # Ctrl+C belongs to the main server

        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        server = Listener(config)
        serving = asyncio.create_task(server.serve([listener]))
        while not server.should_exit:
            await asyncio.sleep(_CHECK_SECONDS)
            await asyncio.to_thread(self._drop_ended)
            with self._lock:
                if serving.done() or (server.started and not self._invitations):
                    for accepting in server.servers:
                        accepting.close()  # now, so that the next invitation gets the same port
                    del self._origins[address]
                    server.should_exit = True
        await serving

    def _drop_ended(self) -> None:
        """Invitations also end with their group or workspace, so each is asked, not told."""
        ended = [token for token, is_open in self._invitations.copy().items() if not is_open(token)]
        with self._lock:
            for token in ended:
                self._invitations.pop(token, None)


def _listen(address: str, port: int) -> socket.socket | None:
    for choice in port, 0:
        with suppress(OSError):
            return socket.create_server((address, choice))
    return None


door = Door()
