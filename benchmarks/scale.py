"""`tastemates DATA` on 1, 10 and 32 million generated ratings."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Browser
from pyarrow import csv

from benchmarks.harness import Row, apart
from benchmarks.loading import generated, ratings_table
from benchmarks.repaint import press, watched
from tests.support.browser import DASHBOARD, chromium, serving

SIZES = 1_000_000, 10_000_000, 32_000_000
PATHS = {"Group": "/", "Compare": "/compare"}
_MOST_GIB = 8
_PRESSES = 7


class Visit(NamedTuple):
    """Seconds to the Group page, to open the Timeline, and to change the group; and the peak."""

    start: float
    timeline: float
    changes: dict[str, float]
    peak_gib: float


def _write(folder: Path, size: int) -> None:
    data = generated(size)
    folder.mkdir()
    csv.write_csv(ratings_table(data), folder / "ratings.csv")
    movies = {"title": data.labels, "genres": data.details["genres"].str.join("|").to_numpy()}
    data.items.to_frame(name="movieId").assign(**movies).to_csv(folder / "movies.csv", index=False)


def _visit(browser: Browser, data: str, home: str) -> Visit:
    started, opened, changes = perf_counter(), {}, {}
    with serving([*DASHBOARD, data], TASTEMATES_HOME=home) as server:
        for name, path in PATHS.items():
            with watched(browser, server.url + path) as page:
                opened[name] = perf_counter() - started
                changes[name] = median(
                    press(page, "Another group", "Enter") for _ in range(_PRESSES)
                )
        started = perf_counter()
        watched(browser, f"{server.url}/timeline").close()
        opened["Timeline"] = perf_counter() - started
        status = Path(f"/proc/{server.pid}/status").read_text()  # Linux alone records the peak
    peak = int(status.split("VmHWM:")[1].split()[0]) / 2**20
    return Visit(opened["Group"], opened["Timeline"], changes, peak)


def run() -> Iterator[Row]:
    """Each size starts twice: with empty caches, and again."""
    with TemporaryDirectory() as home, chromium() as browser:
        films, folder, visits = _visit(browser, "films", home), Path(home) / "generated", []
        for size in SIZES:
            name = f"{size // 10**6}M generated"
            apart(_write, folder, size)
            first, again = (_visit(browser, str(folder), home) for _ in range(2))
            shutil.rmtree(folder)
            yield Row("Second start to the Group page", name, again.start, "the first", first.start)
            yield Row("Second start's Timeline", name, again.timeline, "the first", first.timeline)
            yield Row("Peak memory", name, first.peak_gib, "the budget", _MOST_GIB, 1, "GiB")
            for page, seconds in first.changes.items():
                work = f"{page}: other members"
                yield Row(work, name, seconds, "on films", films.changes[page], 1 / 3)
            visits.append(first)
    small, large = visits[:2]
    name, beside = "10M generated", "10 × that of 1M"
    yield Row("First start to the Group page", name, large.start, beside, 10 * small.start, 1)
    yield Row("Peak memory", name, large.peak_gib, beside, 10 * small.peak_gib, 1, "GiB")
