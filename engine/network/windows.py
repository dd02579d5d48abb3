"""Cutting a data set's history into windows of time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.text.timeline import date_format

MOST_SNAPSHOTS = 240
"""Twenty years by the month. More take too long to find, and to play."""
_DAWN = pd.Timestamp(np.datetime64("0001-01-01", "ms"))
_DAY = 86_400_000
_UNITS = {"Y": 365.25, "M": 365.25 / 12, "ms": 1 / _DAY}
_STEPS_IN_HISTORY, _STEPS_IN_WINDOW = 20, 4
"""Chosen by eye: the default plays in under a minute, and a step changes a quarter of a window."""
ROUND_DAYS = np.concatenate(
    [
        np.array([1, 5, 15, 30, 60, 180, 360, 720]) / 1440,
        [1, 2, 4, 7, 14, 21],
        _UNITS["M"] * np.array([1, 2, 3, 4, 6]),
        _UNITS["Y"] * np.array([1, 2, 3, 4, 5, 6, 8, 10, 15, 25, 50, 100]),
    ]
)
"""Lengths of time that read well. Those of months and years follow the calendar."""


class Window(NamedTuple):
    """From `start` up to, but not including, `end`. Without them, everything."""

    start: pd.Timestamp | None = None
    end: pd.Timestamp | None = None
    label: str = "All of the data"

    def holds(self, times: np.ndarray | None) -> np.ndarray:
        """Whether each of these times, in milliseconds, is in a window that has ends."""
        assert self.start is not None and self.end is not None and times is not None
        start, end = (moment.as_unit("ms").asm8.view(np.int64) for moment in (self.start, self.end))
        ticks = times.view(np.int64)  # several times faster to compare; NaT is the lowest of all
        return (ticks >= start) & (ticks < end)

    def with_past(self) -> "Window":
        """All of time up to this window's end."""
        return self._replace(start=_DAWN)

    def cells(self, data: Dataset) -> np.ndarray:
        """The places in `data.observed` of the window's ratings."""
        if self.end is None:
            return np.arange(data.observed.nnz)
        return np.flatnonzero(self.holds(data.times))


def period_edges(windows: Sequence[Window]) -> np.ndarray:
    """The times that cut the history into periods: every window's start and end."""
    ends = [end for window in windows for end in (window.start, window.end) if end is not None]
    return np.unique(np.array(ends, dtype="M8[ms]"))


class History(NamedTuple):
    """The first and last moments in milliseconds, and how many ratings lie outside them.

    `grain` is the usual gap in days between distinct times, such as 1 if only dates are known.
    """

    first: int
    last: int
    left_out: int
    grain: float

    @property
    def days(self) -> float:
        """Its length."""
        return (self.last - self.first) / _DAY

    def lengths(self, window: float | None, step: float | None) -> tuple[float, float]:
        """Fill in what is missing: a round step near a twentieth of the history, four a window."""
        if step is None:
            wanted = self.days / _STEPS_IN_HISTORY
            if window is not None:
                wanted = max(min(wanted, window), wanted / 5)
            step = _round(max(wanted, self.grain))
            steps = max(1, round(_STEPS_IN_WINDOW * _round(wanted) / step))
            return window or steps * step, step
        return window or self.lengths(None, None)[0], step

    def windows(self, window: float, step: float) -> list[Window]:
        """Windows `step` days apart, from the first rating until one holds the last.

        If both lengths are whole months or years of average length, they follow the calendar.
        """
        unit = next(
            u for u, days in _UNITS.items() if u == "ms" or not (window % days or step % days)
        )
        length, stride = (round(days / _UNITS[unit]) for days in (window, step))
        first = self.first - self.first % (_DAY if step >= 1 else 1000)
        origin, last = np.array([first, self.last], "M8[ms]").astype(f"M8[{unit}]").view(np.int64)
        count = max((last - origin - length) // stride + 2, 1)
        if count > MOST_SNAPSHOTS:
            raise InputError(
                f"A step of {step:g} days makes {count:,} snapshots, and the most is "
                f"{MOST_SNAPSHOTS}. Take a longer step."
            )
        form = "%Y" if unit == "Y" else date_format(min(window, step))
        starts = list(range(origin, origin + count * stride, stride))
        if starts[-1] > last:  # a step longer than the window has leapt over the end of the data
            starts[-1] = last - length + 1
        found = []
        for start in starts:
            moments = [start, start + length, min(start + length - 1, last)]
            begins, end, latest = pd.DatetimeIndex(
                np.array(moments, f"M8[{unit}]").astype("M8[ms]")
            )
            ends = [moment.strftime(form).lstrip("0") for moment in (begins, latest)]
            found.append(Window(begins, end, " – ".join(dict.fromkeys(ends))))
        return found


def history(data: Dataset) -> History | None:
    """When the ratings were given, or None unless most have a time and the times differ.

    A stray date, such as a zero read as 1970, is left out: it would stretch the history until
    all else fell in one window.
    """
    if data.times is None:
        return None
    times = data.times[~np.isnat(data.times)].view(np.int64)
    if len(times) <= len(data.times) / 2:
        return None
    some = times[:: len(times) // 1_000_000 + 1]
    low, high = np.quantile(some, [0.01, 0.99], method="nearest")
    reach = (high - low) / 2
    times = times[(times >= low - reach) & (times <= high + reach)]
    if low == high:
        return None
    gaps = np.diff(np.sort(some))
    grain = float(np.median(gaps[gaps > 0])) / _DAY
    return History(int(times.min()), int(times.max()), len(data.times) - len(times), grain)


def _round(days: float) -> float:
    return float(ROUND_DAYS[np.abs(np.log(ROUND_DAYS / days)).argmin()])
