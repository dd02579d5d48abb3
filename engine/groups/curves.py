"""How satisfaction changes with the length of the list."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from engine.groups.ballots import Ballot
from engine.groups.metrics import share, unhappy
from engine.groups.recommendation import decide
from engine.groups.strategies import STRATEGIES


class Curve(NamedTuple):
    """One value for each length in `ks`; `members` is lengths × members."""

    ks: np.ndarray
    members: np.ndarray
    satisfaction: np.ndarray
    worst_off: np.ndarray
    dissatisfaction: np.ndarray


def by_k(ballot: Ballot, strategy: str, ks: Iterable[int], **options: Any) -> Curve:
    """Satisfaction at each list length, up to the number of candidates. Options are `decide`'s.

    A strategy whose shorter lists start its longer ones runs once; any other runs for each length.
    """
    lengths = np.array(list(ks))
    longest = decide(ballot, strategy, lengths.max(), **options)
    lengths = np.unique(np.clip(lengths, 1, len(longest.columns)))
    if "nested" in STRATEGIES[strategy].traits or longest.combine == "profiles":
        means = longest.reference[:, longest.columns].cumsum(axis=1)[:, lengths - 1] / lengths
        members = share(means.T, longest.reference.max(axis=1))
    else:
        shorter = [decide(ballot, strategy, k, **options) for k in lengths[:-1]]
        members = np.array([result.satisfied for result in [*shorter, longest]])
    under = unhappy(members, longest.threshold).mean(axis=1)
    return Curve(lengths, members, members.mean(axis=1), members.min(axis=1), under)
