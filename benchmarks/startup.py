"""From the command to the first chart on screen, with empty caches."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser

from benchmarks.harness import Row
from benchmarks.repaint import bare_page, dashboard
from tests.support.browser import LAPTOP, Server, chromium

_BAR = ".satisfaction, .barlayer .point"


def first_chart(browser: Browser, start: Callable[[], AbstractContextManager[Server]]) -> float:
    """Seconds from starting a server until a new browser shows a chart's bars."""
    with browser.new_page(viewport=LAPTOP) as page:
        started = perf_counter()
        with start() as server:
            page.goto(server.url)
            page.wait_for_function(f"document.querySelector('{_BAR}')", timeout=900_000)
            return perf_counter() - started


def run() -> Iterator[Row]:
    """Five starts of each, in turn."""
    with chromium() as browser:
        turns = [
            (first_chart(browser, dashboard), first_chart(browser, bare_page)) for _ in range(5)
        ]
    ours, theirs = map(median, zip(*turns, strict=True))
    yield Row("Cold start to the first chart", "films", ours, "bare page", theirs, 1 / 1.5)
