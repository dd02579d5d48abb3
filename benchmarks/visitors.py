"""Thirty visitors at once, and one visitor for a long time."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier, Event

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks.harness import Row
from benchmarks.repaint import bare_page, dashboard, press, watched
from engine.data.generate import generate_ratings
from tests.support.browser import chromium
from tests.support.protocol import session

VISITORS = 30
_THINKING_SECONDS = 1, 3
_PRESSES = 40
_MEMBER = re.compile(r"<bdi>([^<]+)</bdi><small>")


def _visit(url: str, seed: int, everyone_here: Barrier, done: Event, check: bool) -> list[float]:
    """Change the list's length every second or three. Each visitor has a group of their own."""
    rng, waits = np.random.default_rng(seed), []
    with session(url, f"seed={seed}&charts=2") as visitor:
        everyone_here.wait()
        members = set(_MEMBER.findall(visitor.html))
        while not done.wait(rng.uniform(*_THINKING_SECONDS)):
            k = int(rng.integers(3, 21))
            waits.append(visitor.slide("List length", k))
            own = set(_MEMBER.findall(visitor.html)) == members
            if check and not (members and own and visitor.html.count('class="rank"') == k):
                raise RuntimeError(f"Visitor {seed} was shown somebody else's view.")
    return waits


def _crowd(browser: Browser, url: str, *, check: bool) -> tuple[float, float]:
    """The 95th percentiles of the repaint in one browser, and of the server's answers to all."""
    everyone_here, done = Barrier(VISITORS, timeout=120), Event()
    with watched(browser, f"{url}/?charts=2") as page, ThreadPoolExecutor(VISITORS) as pool:
        others = [
            pool.submit(_visit, url, seed, everyone_here, done, check)
            for seed in range(1, VISITORS)
        ]
        everyone_here.wait()
        keys = ["ArrowRight"] * (_PRESSES // 2) + ["ArrowLeft"] * (_PRESSES // 2)
        try:
            repaints = [press(page, "List length", key) for key in keys]
        finally:
            done.set()
        answers = [wait for other in others for wait in other.result()]
    return float(np.percentile(repaints, 95)), float(np.percentile(answers, 95))


def _memory() -> Row:
    """The first 500 interactions fill the caches; from there memory should stand still."""
    with dashboard() as server, session(server.url) as visitor:
        turns, sizes = count(), []
        for interactions in 500, 1_000:
            for _ in range(interactions // 2):
                visitor.push("Another group")
                visitor.slide("List length", 1 + next(turns) % 50)
            sizes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
    work = "Memory after 1,000 more interactions"
    return Row(work, "films", sizes[1], "after the first 500", sizes[0], 1 / 1.1, "MiB")


def _large_groups() -> Row:
    """Each new group of 20 has a score for every item of a large catalogue."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "ratings.parquet"
        data = generate_ratings(400_000, 4_000, 85_000)
        data.ratings.to_parquet(file)
        with dashboard(str(file)) as server, session(server.url, "size=20") as visitor:
            sizes = []
            for _ in range(61):
                visitor.push("Another group")
                sizes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
    work, name = "Memory after 60 more groups of 20", f"generated, {len(data.items):,} items"
    return Row(work, name, sizes[-1], "after the first", sizes[0], 1 / 1.5, "MiB")


def run() -> Iterator[Row]:
    """One visitor is Chromium; thirty browsers on the same cores would time the browsers."""
    with chromium() as browser:
        with dashboard() as server:
            ours = _crowd(browser, server.url, check=True)
        with bare_page() as server:
            theirs = _crowd(browser, server.url, check=False)
    for part, own, bare in zip(("repaint", "server's answer"), ours, theirs, strict=True):
        yield Row(f"{VISITORS} visitors, p95 of the {part}", "films", own, "bare page", bare, 1 / 2)
    yield _memory()
    yield _large_groups()
