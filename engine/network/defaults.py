"""Deriving the rule for a link from the data, by trying a few on three windows."""

from collections.abc import Callable
from itertools import product

import numpy as np

from engine.data.dataset import Dataset
from engine.network.corating import Interactions, Rule

LINKS = 3
_ENOUGH_ITEMS, _MOST_LEVELS = 150, 21


def candidate_rules(
    data: Dataset, same_time: str | None, same_rating: str | None, minimum: int | None
) -> list[Rule]:
    """The rules that agree with what was given, from the strictest to the loosest."""
    alike = same_rating or "any"
    if same_rating is None and data.kind == "ratings":
        levels = len(np.unique(data.observed.data[:100_000]))
        alike = "equal" if levels <= _MOST_LEVELS else "close"
    times = [same_time] if same_time else ["day", "week", "window"]
    minimums = [minimum] if minimum else [3, 2]
    rules = [Rule(*parts) for parts in product(times, [alike], minimums)]
    last_resorts = [(alike, minimum or 1), (same_rating or "any", minimum or 1)]
    return list(dict.fromkeys(rules + [Rule(times[-1], *parts) for parts in last_resorts]))


def first_that_links(
    rules: list[Rule], windows: int, count: Callable[[int, Rule], Interactions]
) -> Rule:
    """The first rule under which a typical window links 150 items, or half of its items.

    Failing that, the one that comes closest.
    """
    probes = sorted({windows * sixth // 6 for sixth in (1, 3, 5)})
    reached = {}
    for rule in rules:
        found = [count(number, rule) for number in probes]
        shares = [len(f.links.items) / min(_ENOUGH_ITEMS, f.rated / 2) for f in found if f.rated]
        reached[rule] = float(np.median(shares or [0]))
        if reached[rule] >= 1:
            break
    return max(reached, key=reached.__getitem__)
