"""Cutting a data set's history into windows of time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError

MOST_SNAPSHOTS = 240
_DAY = 86_400_000
_UNITS = {"Y": 365.25, "M": 365.25 / 12, "ms": 1 / _DAY}
_STEPS_IN_HISTORY, _STEPS_IN_WINDOW = 20, 4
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

    def cells(self, data: Dataset) -> np.ndarray:
        """The places in `data.observed` of the window's ratings."""
        if self.start is None or self.end is None or data.times is None:
            return np.arange(data.observed.nnz)
        start, end = (moment.as_unit("ms").asm8.view(np.int64) for moment in (self.start, self.end))
        times = data.times.view(np.int64)
        return np.flatnonzero((times >= start) & (times < end))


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
        form = "%b %Y" if min(window, step) > 30 else "%d %b %Y" if step >= 1 else "%d %b %H:%M"
        found = []
        for start in range(origin, origin + count * stride, stride):
            moments = [start, start + length, min(start + length - 1, max(last, start))]
            begins, end, latest = pd.DatetimeIndex(
                np.array(moments, f"M8[{unit}]").astype("M8[ms]")
            )
            ends = [m.strftime("%Y" if unit == "Y" else form).lstrip("0") for m in (begins, latest)]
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
