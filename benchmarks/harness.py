"""What every benchmark shares: a row of results, a timer and the outside data sets."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import engine
from engine.data import SAMPLES
from engine.data.dataset import Dataset


@dataclass(frozen=True)
class Row:
    """One measurement beside its yardstick. `unit` is "s" for seconds, or any other label.

    The ratio is `theirs / ours` where lower is better, else `ours / theirs`, so above 1 is always
    in our favour. `target` is the least ratio aimed for: 2 for "twice as fast", 1 / 1.5 for
    "within 1.5 times".
    """

    work: str
    data: str
    ours: float
    beside: str
    theirs: float
    target: float | None = None
    unit: str = "s"
    lower_is_better: bool = True
    note: str = ""

    @property
    def ratio(self) -> float:
        """How many times better ours is."""
        top, bottom = (self.theirs, self.ours) if self.lower_is_better else (self.ours, self.theirs)
        return top / bottom if bottom else float("inf")


def timed(work: Callable[[], object], repeats: int = 5) -> float:
    """The median seconds that `work` takes."""
    seconds = []
    for _ in range(repeats):
        started = perf_counter()
        work()
        seconds.append(perf_counter() - started)
    return median(seconds)


def apart(function: Callable[..., Any], *args: object) -> Any:
    """Call a function in a process of its own, whose memory is then given back."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def source(name: str) -> str | None:
    """A sample's name, or the path of `name` under TASTEMATES_TEST_DATA; None if it is absent."""
    if name in SAMPLES:
        return name
    path = Path(os.environ.get("TASTEMATES_TEST_DATA", "")) / name
    return str(path) if path.exists() else None


def data_sets(*names: str) -> list[tuple[str, Dataset]]:
    """Those of the named data sets that are at hand, loaded."""
    return [(name, engine.load(found)) for name in names if (found := source(name))]
