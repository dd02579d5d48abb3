"""Four people on one device, a room of phones on loopback, and counting the largest vote."""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import numpy as np
import psutil
from playwright.sync_api import Locator

from benchmarks.harness import Row, timed
from engine.workspace import Poll, Workspace
from engine.workspace.options import MOST_OPTIONS
from engine.workspace.polls import MOST_VOTERS
from tests.support.browser import LAPTOP, chromium, serving
from tests.support.phones import vote_together

_OPTIONS = 6
_SECONDS_BETWEEN_TAPS = 0.5, 2.5
_PROMISED_SECONDS = 2
_MS_A_TAP, _MS_A_KEY = 1000, 200
"""A guess at an unhurried person, which is added to all of the page's own waits."""


def room(url: str, pid: int, phones: int) -> Iterator[Row]:
    """The phones are threads of this process, which shares the cores with the server."""
    server = psutil.Process(pid)
    before = sum(server.cpu_times()[:2])
    turnout = vote_together(url, phones, _OPTIONS, _SECONDS_BETWEEN_TAPS)
    cpu = sum(server.cpu_times()[:2]) - before
    taps = phones * _OPTIONS
    right = sum(
        turnout.counted[name].get(position) == mark
        for name, marks in turnout.tapped.items()
        for position, mark in marks.items()
    )
    data = f"{phones} phones"
    yield Row("Votes counted as tapped", data, right, "taps", taps, 1, "votes", False)
    for work, seconds, target in (
        ("Host's page follows, at worst", max(turnout.host_lags), 1),
        ("A tap is saved, p95", float(np.percentile(turnout.saves, 95)), None),
    ):
        note = f"{1000 * cpu / taps:.0f} ms of the server's CPU a tap, all told"
        yield Row(work, data, seconds, "two seconds", _PROMISED_SECONDS, target, note=note)


def four_people(url: str) -> Row:
    """A browser at a person's pace: three options typed, four names typed, and every star."""
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)

        def tap(target: Locator) -> None:
            target.wait_for()
            page.wait_for_timeout(_MS_A_TAP)
            target.click()

        started = perf_counter()
        page.goto(url)
        tap(page.get_by_role("link", name="Vote").first)
        tap(page.locator("textarea"))
        page.keyboard.type("Thai\nPizza\nSushi", delay=_MS_A_KEY)
        tap(page.get_by_role("button", name="Vote on this device"))
        for name, stars in {"Ana": "541", "Ben": "352", "Cleo": "445", "Dev": "253"}.items():
            page.locator(".st-key-guest_name input").press_sequentially(name, delay=_MS_A_KEY)
            tap(page.get_by_role("button", name="Start voting"))
            for option, count in enumerate(stars):
                tap(page.locator(".option").nth(option).locator(f"button[value='{count}']"))
            tap(page.get_by_role("button", name="Done"))
        tap(page.get_by_role("button", name="Reveal the result"))
        page.locator(".vote-winner").get_by_text("Pizza", exact=True).wait_for()
        seconds = perf_counter() - started
    note = "at a second a tap and five keys a second"
    return Row(
        "From the bare address to a winner", "4 people", seconds, "a minute", 60, 1, note=note
    )


def largest_count() -> Row:
    """Reading the votes, the result, and every other rule's winner."""
    poll = Poll.create(Workspace.create()[1], map(str, range(MOST_OPTIONS)))
    poll_round, rng = poll.latest_round(), np.random.default_rng(0)
    for number in range(MOST_VOTERS):
        stars = rng.integers(1, 6, MOST_OPTIONS).tolist()
        poll.cast(poll_round, poll.join("", str(number)), dict(enumerate(stars)))
    poll.reveal(poll_round)
    seconds = timed(lambda: str(poll.result(poll_round)))
    data = f"{MOST_VOTERS} voters, {MOST_OPTIONS} options"
    return Row("Counting a vote", data, seconds, "two seconds", _PROMISED_SECONDS)


def run() -> Iterator[Row]:
    """Sixty phones are a class, and two hundred are the limit."""
    with TemporaryDirectory() as home, patch.dict(os.environ, TASTEMATES_HOME=home):
        with serving() as server:
            vote_together(server.url, 1, 2, (0, 0))  # the server's imports are not the phones' wait
            yield four_people(server.url)
            for phones in 60, MOST_VOTERS:
                yield from room(server.url, server.pid, phones)
        yield largest_count()
