"""The Timeline page's long waits, beside those of the checkout that TASTEMATES_BASELINE names.

Each wait is the server's processor time until the page has been sent, from empty caches.
`python -m benchmarks.timeline films` measures one data set.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

import psutil

from benchmarks.harness import Row, source
from engine.data.generate import generate_ratings
from tests.support.browser import DASHBOARD, ROOT, serving
from tests.support.protocol import connection

_TARGETS = {
    "Timeline: the first picture": 1,
    "Timeline: My group": 5,
    "Timeline: My group, added to the disk cache": 10,
    "Timeline: the first figures of Detectors": 5,
    "Timeline: the Gephi export": 2,
}
_GENERATED = "generated, 5M"

_EXPORT = """
import sys, time, engine
data = engine.load(sys.argv[1])
try:
    from dashboard.views.timeline.drawing import draw
    from dashboard.views.timeline.gexf import gexf
    drawing = draw(data)
    arguments = drawing, drawing.timeline.names
except ImportError:  # version 0.1
    from dashboard.ui.timeline.exports import gexf
    arguments = (engine.timeline(data),)
    arguments[0].positions, arguments[0].names
started = time.process_time()
gexf(*arguments)
print(time.process_time() - started)
"""


def run(names: tuple[str, ...] = ("films", "ml-1m-half", "lastfm-2k", _GENERATED)) -> Iterator[Row]:
    """Nothing, unless there is a checkout to compare with."""
    if not (baseline := os.environ.get("TASTEMATES_BASELINE")):
        return
    with TemporaryDirectory() as folder:
        for name in names:
            if data := _generated(Path(folder)) if name == _GENERATED else source(name):
                ours, theirs = _costs(ROOT, data), _costs(Path(baseline), data)
                for (work, target), *pair in zip(_TARGETS.items(), ours, theirs, strict=True):
                    unit = "MiB" if "cache" in work else "s"
                    yield Row(work, name, pair[0], "the baseline", pair[1], target, unit)


def _generated(folder: Path) -> str:
    generate_ratings(5_000_000, 30_000, 20_000).ratings.to_parquet(folder / "ratings.parquet")
    return str(folder / "ratings.parquet")


def _costs(checkout: Path, data: str) -> list[float]:
    """A figure for each of `_TARGETS`."""
    with (
        TemporaryDirectory() as home,
        serving(
            [*DASHBOARD, data], cwd=checkout, PYTHONPATH=str(checkout), TASTEMATES_HOME=home
        ) as server,
        connection(server.url) as visitor,
    ):
        process = psutil.Process(server.pid)

        def seconds(page: str, query: str = "", finish: bool = True) -> float:
            before = sum(process.cpu_times()[:2])
            visitor.open(page, query)
            spent = sum(process.cpu_times()[:2]) - before
            while finish and visitor.polling:
                sleep(visitor.polling)
                visitor.poll()
            return spent

        def on_disk() -> float:
            return sum(f.stat().st_size for f in Path(home).rglob("*") if f.is_file()) / 2**20

        seconds("")  # loads the data, and fits the model that every visit begins with
        first, before = seconds("timeline"), on_disk()
        group, added = seconds("timeline", "timeline_tab=group"), on_disk() - before
        detectors = seconds("timeline", "timeline_tab=quality", finish=False)
        if 'aria-label="Detectors"' not in visitor.html:
            raise RuntimeError("The Detectors tab showed no figures.")
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-c", _EXPORT, data]
    export = subprocess.check_output(
        command, cwd=checkout, env=environment, stderr=subprocess.DEVNULL
    )
    return [first, group, added, detectors, float(export)]


if __name__ == "__main__":
    for row in run(tuple(sys.argv[1:])):
        print(f"{row.work}, {row.data}: {row.ours:.2f} {row.unit} against {row.theirs:.2f}")
