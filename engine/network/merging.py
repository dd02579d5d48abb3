"""Joining the fragments that label propagation leaves into communities of a readable size.

On co-rating networks LabelRank either settles on hundreds of tiny groups or floods the whole
graph. So it is stopped early, and its groups are joined for as long as modularity rises.
"""

from typing import NamedTuple

import numpy as np

from engine.network.links import scramble
from engine.network.quality import modularity

_MEMORY, _FLOOD = 0.5, 0.2
_REMEMBERED, _MOST_MOVES = 40, 8


class _Parts(NamedTuple):
    """Groups of nodes. Joining two raises modularity by their links plus `habit` · `habit`,
    less `mass` × `mass`. Each pair of linked groups is listed in both directions."""

    one: np.ndarray
    other: np.ndarray
    links: np.ndarray
    habit: np.ndarray
    mass: np.ndarray

    def grouped(self, groups: np.ndarray) -> "_Parts":
        count = groups.max() + 1
        one, other = groups[self.one], groups[self.other]
        keys, which = np.unique((one * count + other)[one != other], return_inverse=True)
        links = np.bincount(which, self.links[one != other])
        return _Parts(
            *np.divmod(keys, count),
            links,
            _totals(groups, self.habit),
            np.bincount(groups, self.mass),
        )


def join(edges: np.ndarray, fragments: np.ndarray, before: np.ndarray) -> np.ndarray:
    """A label for each node, the same throughout each fragment unless one has flooded the graph.

    `before` is each node's previous community, or -1. Those communities count as faint extra
    links, `_MEMORY` times the real ones in all, so that a near tie goes as it went last time.
    After a flood, joining single nodes is tried too, and the higher modularity wins.
    """
    if not len(edges):
        return fragments
    one, other = np.r_[edges, edges[:, ::-1]].T
    degrees = np.bincount(one, minlength=len(fragments))
    volumes = np.bincount(before + 1, degrees)[1:]
    largest = np.argsort(-volumes, kind="stable")[: min(_REMEMBERED, np.count_nonzero(volumes))]
    habit = (before[:, None] == largest) * np.outer(degrees, np.sqrt(_MEMORY / volumes[largest]))
    mass = degrees * (1 + _MEMORY * habit.any(axis=1))
    nodes = _Parts(one, other, np.ones(len(one)), habit, mass / np.sqrt(mass.sum()))
    starts = [fragments.astype(np.int64)]
    if np.bincount(fragments, degrees).max() > _FLOOD * len(one):
        starts.append(np.arange(len(fragments)))
    found = []
    for start in starts:
        parts = nodes.grouped(start)
        found.append(_move(parts, _merge(parts))[start])
    return max(found, key=lambda labels: modularity(edges, labels) or 0)


def _merge(parts: _Parts) -> np.ndarray:
    """Again and again, join all pairs of groups that are each other's best choice."""
    groups = np.arange(len(parts.mass))
    while True:
        one, other, links, habit, mass = parts
        expected = mass[one] * mass[other]
        gains = links + np.einsum("ij,ij->i", habit[one], habit[other]) - expected
        luck = 1 + 1e-6 * scramble(one * other + one + other)
        own = np.arange(len(mass))
        best = _best(one, other, gains * luck / np.sqrt(expected), own)
        mutual = (best[best] == own) & (best != own)
        if not mutual.any():
            return groups
        _, step = np.unique(np.where(mutual, np.minimum(own, best), own), return_inverse=True)
        parts, groups = parts.grouped(step), step[groups]


def _move(parts: _Parts, groups: np.ndarray) -> np.ndarray:
    """Move fragments to a neighbouring group where that raises modularity."""
    one, other, links, habit, mass = parts
    own = np.arange(len(mass))
    alone = np.square(habit).sum(axis=1) - np.square(mass)
    for turn in range(_MOST_MOVES):
        keys = np.concatenate([own * len(own) + groups, one * len(own) + groups[other]])
        keys, which = np.unique(keys, return_inverse=True)
        part, group = np.divmod(keys, len(own))
        pull = -mass[part] * np.bincount(groups, mass)[group]
        pull += np.bincount(which[len(own) :], links, len(keys))
        pull += np.einsum("ij,ij->i", habit[part], _totals(groups, habit)[group])
        home = which[: len(own)]
        pull[home] -= alone
        best = _best(part, group, pull - pull[home][part], groups)
        if (best == groups).all():
            break
        # If all moved at once, two neighbours could swap places for ever.
        groups = np.where(scramble(own + turn * len(own)) < 0.6, best, groups)
    return groups


def _best(who: np.ndarray, choice: np.ndarray, gain: np.ndarray, stay: np.ndarray) -> np.ndarray:
    """For each of `who`, the choice with the highest gain; `stay` where nothing gains."""
    highest = np.full(len(stay), 1e-9)
    np.maximum.at(highest, who, gain)
    best, wins = stay.copy(), gain == highest[who]
    best[who[wins]] = choice[wins]
    return best


def _totals(groups: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of each group's rows."""
    count, width = groups.max() + 1, rows.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, rows.ravel(), count * width).reshape(count, width)
