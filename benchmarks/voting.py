"""A room of phones voting together on loopback, and counting the largest vote."""

import os
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import psutil

from benchmarks.harness import Row, timed
from engine.workspace import Poll, Workspace
from engine.workspace.options import MOST_OPTIONS
from engine.workspace.polls import MOST_VOTERS
from tests.support.browser import serving
from tests.support.phones import vote_together

_OPTIONS = 6
_SECONDS_BETWEEN_TAPS = 0.5, 2.5
_PROMISED_SECONDS = 2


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
            for phones in 60, MOST_VOTERS:
                yield from room(server.url, server.pid, phones)
        yield largest_count()
