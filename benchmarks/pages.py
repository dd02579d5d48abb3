"""Control to repaint on the pages that `repaint` leaves, beside a bare page with as many charts."""

from collections.abc import Iterator
from statistics import median

from benchmarks.harness import Row, source
from benchmarks.player import CHECKED
from benchmarks.repaint import CHARTS, bare_page, control, dashboard, finish, press, watched
from tests.support.browser import chromium, settle

SLIDE, PUSH = "ArrowRight", "Enter"
BARE = {SLIDE: "List length", PUSH: "Again"}
CASES = [
    ("Timeline: a new network", "/timeline", "Links kept per item", SLIDE),
    ("Timeline: a network seen before", "/timeline", "Links kept per item", SLIDE),
    ("Experiments: a new run", "/experiments", "List length", SLIDE),
    ("Experiments: a run seen before", "/experiments", "List length", SLIDE),
]
ON_SAMPLES = [
    ("Learn: the next step", "/learn", "Next", PUSH),
    ("Data: another sample", "/data", "Data", PUSH),
]
_PRESSES = 9


def run() -> Iterator[Row]:
    """The two pages take turns, so that a busy spell slows both."""
    with chromium() as browser, bare_page() as bare:
        for name in "films", "ml-1m-half":
            if not (data := source(name)):
                continue
            with dashboard(data) as server:
                for work, path, label, key in CASES + ON_SAMPLES * (name == "films"):
                    page = watched(browser, server.url + path)
                    finish(page)
                    charts = page.locator(CHARTS).count()
                    beside = watched(browser, f"{bare.url}/?charts={charts}")
                    turns = []
                    for turn in range(_PRESSES):
                        if label == "Data":
                            control(page, label).fill(("Music", "Films")[turn % 2])
                            settle(page)
                        if path == "/timeline":  # or the last network's resampling is timed too
                            page.wait_for_function(CHECKED, timeout=120_000)
                            settle(page)
                        turns.append((press(page, label, key), press(beside, BARE[key], key)))
                    ours, theirs = map(median, zip(*turns, strict=True))
                    yield Row(work, name, ours, f"bare page, charts: {charts}", theirs, 1 / 1.5)
                    page.close()
                    beside.close()
