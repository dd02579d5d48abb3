"""Joining the fragments that label propagation leaves into communities of a readable size.

On item networks LabelRank either settles on hundreds of tiny groups or floods the whole graph. So
it is stopped early, and its groups are joined for as long as modularity rises.

So that a near tie goes as it went last time, the previous snapshot's communities count as faint
extra links: μ·dᵢ·dⱼ / D_c between any two nodes of the previous community c, where d is a node's
degree and D_c the sum of the degrees in c. Joining the groups a and b then changes the modularity
of that graph by ΔQ, where

    m·ΔQ = m_ab + μ Σ_c D_ac·D_bc / D_c − K_a·K_b / 2m

    m_ab  the real links between a and b
    D_ac  the sum of the degrees of the nodes of a that were in c
    K_a   the sum of the degrees in a, extra links included
    2m    the sum of K over all groups
"""

from typing import NamedTuple

import numpy as np

from engine.network.links import scramble
from engine.network.quality import modularity

MEMORY = 0.5
"""μ: the extra links' weight in all, as a share of the real ones. Its trials were not recorded."""
_FLOOD = 0.2
"""A fragment that holds over this share of the link ends has flooded the graph. Set by eye."""
_REMEMBERED = 40
"""Only the largest previous communities count, which keeps the table of D_ac narrow."""
_MOST_MOVES, _MOVERS = 8, 0.6
"""Rounds of moves, and the share that may move in one: if all did, two could swap for ever."""


class Groups(NamedTuple):
    """Groups of nodes, with the terms of ΔQ. Each linked pair is listed in both directions."""

    a: np.ndarray
    b: np.ndarray
    m_ab: np.ndarray
    past: np.ndarray
    """Groups × previous communities: D_ac·√(μ / D_c), so that a dot product is the memory term."""
    degree: np.ndarray
    """K_a / √2m, so that a product is the links expected by chance."""

    @classmethod
    def of_nodes(cls, edges: np.ndarray, before: np.ndarray) -> "Groups":
        """Each node as a group of its own. `before` is its previous community, or -1."""
        a, b = np.r_[edges, edges[:, ::-1]].T
        d = np.bincount(a, minlength=len(before))
        volumes = np.bincount(before + 1, d)[1:]
        largest = np.argsort(-volumes, kind="stable")[: min(_REMEMBERED, np.count_nonzero(volumes))]
        past = (before[:, None] == largest) * np.outer(d, np.sqrt(MEMORY / volumes[largest]))
        k = d * (1 + MEMORY * past.any(axis=1))
        return cls(a, b, np.ones(len(a)), past, k / np.sqrt(k.sum()))

    def joined(self, labels: np.ndarray) -> "Groups":
        """With all groups that share a label as one."""
        count = labels.max() + 1
        a, b = labels[self.a], labels[self.b]
        keys, which = np.unique((a * count + b)[a != b], return_inverse=True)
        m_ab = np.bincount(which, self.m_ab[a != b])
        past, degree = _totals(labels, self.past), np.bincount(labels, self.degree)
        return Groups(*np.divmod(keys, count), m_ab, past, degree)

    def gains(self) -> np.ndarray:
        """m·ΔQ for joining each linked pair."""
        a, b, m_ab, past, degree = self
        return m_ab + np.einsum("ij,ij->i", past[a], past[b]) - degree[a] * degree[b]


def join(edges: np.ndarray, fragments: np.ndarray, before: np.ndarray) -> np.ndarray:
    """A label for each node, the same throughout each fragment unless one has flooded the graph.

    `before` is each node's previous community, or -1. After a flood, joining single nodes is
    tried too, and the higher modularity wins.
    """
    if not len(edges):
        return fragments
    nodes = Groups.of_nodes(edges, before)
    starts = [fragments.astype(np.int64)]
    if np.bincount(fragments[nodes.a]).max() > _FLOOD * len(nodes.a):
        starts.append(np.arange(len(fragments)))
    found = []
    for start in starts:
        groups = nodes.joined(start)
        found.append(_move(groups, _merge(groups))[start])
    return max(found, key=lambda labels: modularity(edges, labels) or 0)


def _merge(groups: Groups) -> np.ndarray:
    """Again and again, join all pairs of groups that are each other's best choice."""
    labels = np.arange(len(groups.degree))
    while True:
        a, b, own = groups.a, groups.b, np.arange(len(groups.degree))
        # Dividing by size lets small groups pair up first, so that no large one snowballs.
        merit = groups.gains() / np.sqrt(groups.degree[a] * groups.degree[b])
        tie_breaks = 1 + 1e-6 * scramble(a * b + a + b)
        best = _best(a, b, merit * tie_breaks, own)
        mutual = (best[best] == own) & (best != own)
        if not mutual.any():
            return labels
        _, step = np.unique(np.where(mutual, np.minimum(own, best), own), return_inverse=True)
        groups, labels = groups.joined(step), step[labels]


def _move(groups: Groups, labels: np.ndarray) -> np.ndarray:
    """Move each group to the neighbouring label with which its ΔQ is highest."""
    a, b, m_ab, past, degree = groups
    count = len(degree)
    own = np.arange(count)
    with_itself = np.square(past).sum(axis=1) - np.square(degree)
    for turn in range(_MOST_MOVES):
        keys = np.concatenate([own * count + labels, a * count + labels[b]])
        keys, which = np.unique(keys, return_inverse=True)
        mover, label = np.divmod(keys, count)
        gains = -degree[mover] * np.bincount(labels, degree)[label]
        gains += np.bincount(which[count:], m_ab, len(keys))
        gains += np.einsum("ij,ij->i", past[mover], _totals(labels, past)[label])
        home = which[:count]
        gains[home] -= with_itself
        best = _best(mover, label, gains - gains[home][mover], labels)
        if (best == labels).all():
            break
        labels = np.where(scramble(own + turn * count) < _MOVERS, best, labels)
    return labels


def _best(who: np.ndarray, choice: np.ndarray, gain: np.ndarray, stay: np.ndarray) -> np.ndarray:
    """For each of `who`, the choice with the highest gain; `stay` where nothing gains."""
    highest = np.full(len(stay), 1e-9)
    np.maximum.at(highest, who, gain)
    best, wins = stay.copy(), gain == highest[who]
    best[who[wins]] = choice[wins]
    return best


def _totals(labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum of each label's rows."""
    count, width = labels.max() + 1, rows.shape[1]
    cells = (labels[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, rows.ravel(), count * width).reshape(count, width)
