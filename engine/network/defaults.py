"""Deriving a timeline's settings from the data, by trying a few on a few windows."""

from itertools import product
from typing import NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.network.corating import Interactions, interactions
from engine.network.snapshot import Snapshot
from engine.network.windows import Window

_LINKS = (2, 3, 5, 8, 12)
_ENOUGH_ITEMS, _MOST_LEVELS = 150, 21


class Rule(NamedTuple):
    """What counts as an interaction, and how many make a link."""

    same_time: str
    same_rating: str
    minimum: int


class Survey:
    """Counts each window's interactions once, however often the search for defaults asks."""

    def __init__(self, data: Dataset, windows: list[Window], links: int | None) -> None:
        self.data, self.windows, self.links = data, windows, links
        self._counted: dict[tuple[int, Rule], Interactions] = {}
        self._probes = sorted({len(windows) * sixth // 6 for sixth in (1, 3, 5)})

    def count(self, number: int, rule: Rule) -> Interactions:
        """The interactions in one window."""
        if (number, rule) not in self._counted:
            cells = self.windows[number].cells(self.data)
            links = max(_LINKS) if self.links is None else self.links
            self._counted[number, rule] = interactions(self.data, cells, *rule, links)
        return self._counted[number, rule]

    def rule(self, same_time: str | None, same_rating: str | None, minimum: int | None) -> Rule:
        """The strictest rule under which a typical window links enough of its items."""
        data = self.data
        if same_rating is None and data.kind != "ratings":
            same_rating = "any"
        levels = len(np.unique(data.observed.data[:100_000]))
        ratings = [same_rating] if same_rating else ["equal" if levels <= _MOST_LEVELS else "close"]
        times = [same_time] if same_time else ["day", "week", "window"]
        minimums = [minimum] if minimum else [3, 2]
        rules = [Rule(*parts) for parts in product(times, ratings, minimums)]
        rules += [Rule(times[-1], same_rating or "any", minimums[-1])]
        rules += [Rule(times[-1], ratings[0], minimum or 1)]
        for rule in rules:
            found = [self.count(number, rule) for number in self._probes]
            linked = [
                len(np.unique(f.pairs)) / min(_ENOUGH_ITEMS, f.rated / 2 + 0.5) for f in found
            ]
            if np.median(linked) >= 1:
                break
        return rule

    def links_to_try(self, rule: Rule) -> list[int]:
        """The best number of links per item, then smaller ones in case that collapses."""
        if self.links is not None:
            return [self.links]
        return [3, 2]


def collapsed(snapshot: Snapshot) -> bool:
    """Whether one community has swallowed most of a sizeable network."""
    return len(snapshot.items) >= 100 and snapshot.largest > 0.5
