"""A real server and a real Chromium, for the page benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "dashboard.cli", "--no-browser")
DASHBOARD = (*COMMAND, "--host=127.0.0.1")
"""It stays on loopback even while an invitation is open. `hosts.py` has a network for the door."""
LAPTOP: ViewportSize = {"width": 1366, "height": 768}
PHONE: ViewportSize = {"width": 390, "height": 844}

_IDLE = """() =>
    document.querySelector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    && document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')"""


class Server(NamedTuple):
    """A running server."""

    url: str
    pid: int


def chromium_path() -> str | None:
    """The browser named by TASTEMATES_CHROMIUM, or one on PATH."""
    names = os.environ.get("TASTEMATES_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless browser."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-gpu"])


@contextmanager
def serving(
    command: Sequence[str] = DASHBOARD, port_flag: str = "--port", cwd: Path = ROOT, **env: str
) -> Iterator[Server]:
    """Run a server on a free loopback port, with `env` added to its environment."""
    port = free_port()
    process = subprocess.Popen(
        [*command, f"{port_flag}={port}"], cwd=cwd, env=os.environ | env, stdout=subprocess.DEVNULL
    )
    try:
        wait_until(lambda: process.poll() is not None or listening(port), seconds=600)
        if process.poll() is not None:
            raise RuntimeError(f"{' '.join(command)} did not start")
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


def settle(page: Page) -> None:
    """Wait until the script has run and the page has stayed still for a moment."""
    while True:
        page.wait_for_function(_IDLE, timeout=120_000)
        page.wait_for_timeout(350)
        if page.evaluate(f"!!({_IDLE})()"):
            return


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    """Fail if it has not come true by then."""
    deadline = monotonic() + seconds
    while not condition():
        if monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        sleep(0.02)


def free_port() -> int:
    """A loopback port that nothing uses."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port: int) -> bool:
    """Whether a server has this loopback port."""
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
