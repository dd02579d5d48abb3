"""Cutting a data set's history into windows of time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError

MOST_SNAPSHOTS = 240
_DAY = 86_400_000
_STEPS_IN_HISTORY, _STEPS_IN_WINDOW = 20, 4
_ROUND_STEPS = np.concatenate(
    [
        np.array([1, 5, 15, 30, 60, 180, 360, 720]) / 1440,
        [1, 2, 4, 7, 14, 21, 30, 45, 61, 91, 122, 183],
        365.25 * np.array([1, 1.5, 2, 3, 5, 10, 25, 50, 100]),
    ]
)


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
    """The first and last moments in milliseconds, and how many ratings lie outside them."""

    first: int
    last: int
    left_out: int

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
            step = float(_ROUND_STEPS[np.abs(np.log(_ROUND_STEPS / wanted)).argmin()])
            return window or _STEPS_IN_WINDOW * step, step
        return window or self.lengths(None, None)[0], step

    def windows(self, window: float, step: float) -> list[Window]:
        """Windows `step` days apart, from the first rating until one holds the last."""
        origin = self.first - self.first % (_DAY if step >= 1 else 1000)
        length, stride = round(window * _DAY), round(step * _DAY)
        count = max((self.last - origin - length) // stride + 2, 1)
        if count > MOST_SNAPSHOTS:
            raise InputError(
                f"A step of {step:g} days makes {count:,} snapshots, and the most is "
                f"{MOST_SNAPSHOTS}. Take a longer step."
            )
        form = "%b %Y" if min(window, step) >= 31 else "%d %b %Y" if step >= 1 else "%d %b %H:%M"
        found = []
        for start in range(origin, origin + count * stride, stride):
            moments = start, start + length, min(start + length - 1, max(self.last, start))
            first, end, last = (pd.Timestamp(np.datetime64(m, "ms")) for m in moments)
            ends = dict.fromkeys(moment.strftime(form).lstrip("0") for moment in (first, last))
            found.append(Window(first, end, " – ".join(ends)))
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
    low, high = np.quantile(times[:: len(times) // 1_000_000 + 1], [0.01, 0.99], method="nearest")
    reach = (high - low) / 2
    times = times[(times >= low - reach) & (times <= high + reach)]
    if low == high:
        return None
    return History(int(times.min()), int(times.max()), len(data.times) - len(times))
