"""The ratings as plain columns, so that the same code can link all, a half or a shuffle of them."""

from dataclasses import dataclass, replace

import numpy as np

from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.network.links import hashed, scramble
from engine.network.windows import Window


@dataclass(frozen=True, eq=False)
class Records:
    """For each rating: the positions in `data` of its user and item, its value and its time.

    Values are as recorded. The ratings derived from plays will not do, as later plays shape them.
    """

    data: Dataset
    users: np.ndarray
    items: np.ndarray
    values: np.ndarray
    times: np.ndarray | None

    @classmethod
    def of(cls, data: Dataset) -> "Records":
        """All of a data set's ratings."""
        observed = data.observed
        return cls(data, data.rows, observed.indices, observed.data, data.times)

    @lazy_property
    def user_hashes(self) -> np.ndarray:
        """An integer for each user, which depends on their id alone."""
        return hashed(self.data.users)

    def only(self, cells: np.ndarray) -> "Records":
        """The ratings that a mask or an array of indices selects."""
        times = None if self.times is None else self.times[cells]
        return Records(self.data, self.users[cells], self.items[cells], self.values[cells], times)

    def during(self, window: Window) -> "Records":
        """The ratings given in a window."""
        return self if window.end is None else self.only(window.holds(self.times))

    def half(self, split: int, side: int) -> "Records":
        """The ratings of a random half of the users. The sides 0 and 1 of a split share nobody."""
        salt = np.uint64(scramble(np.array([split]))[0] * 2**53)
        first = scramble(self.user_hashes ^ salt) < 0.5
        return self.only((first == bool(side))[self.users])

    def periods(self, edges: np.ndarray) -> np.ndarray:
        """For each rating, how many of the ascending times `edges` it has reached."""
        if self.times is None or not len(edges):
            return np.zeros(len(self.users), dtype=np.int16)
        return np.searchsorted(edges, self.times, side="right").astype(np.int16)

    def shuffled(self, edges: np.ndarray) -> "Records":
        """Each period's items, with their values, dealt out at random to its users.

        Who was active when, and what was popular when, stay as they were. Only taste is lost.
        """
        periods, rng = self.periods(edges), np.random.default_rng(0)
        dealt = np.arange(len(periods))
        for period in np.flatnonzero(np.bincount(periods)):
            cells = np.flatnonzero(periods == period)
            dealt[cells] = rng.permutation(cells)
        shuffled = replace(self, items=self.items[dealt], values=self.values[dealt])
        pairs = shuffled.users.astype(np.int64) * len(self.data.items) + shuffled.items
        return shuffled.only(np.unique(pairs, return_index=True)[1])  # nobody rates an item twice
