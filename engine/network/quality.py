"""How good a division into communities is, and what chance alone would give."""

from dataclasses import replace

import numpy as np

from engine.network.links import Links

_SHUFFLES = 12
"""Passes of `rewired`. Each moves most links, so after these hardly any is where it began."""


def modularity(edges: np.ndarray, community: np.ndarray) -> float | None:
    """Newman's Q: the share of links inside communities, less the share expected by chance.

    >>> modularity(np.array([[0, 1], [2, 3]]), np.array([0, 0, 1, 1]))
    0.5
    """
    if not len(edges):
        return None
    ends = community[edges]
    expected = np.square(np.bincount(ends.ravel()) / ends.size).sum()
    return float(np.mean(ends[:, 0] == ends[:, 1]) - expected)


def adjusted_rand(first: np.ndarray, second: np.ndarray) -> float:
    """How far two labellings of the same nodes agree on pairs: 0 by chance, and 1 at most.

    This is Hubert and Arabie's index. scikit-learn has it, but takes a second to import.

    >>> adjusted_rand(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]))
    1.0
    """

    def pairs(labels: np.ndarray) -> float:
        counts = np.unique(labels, return_counts=True)[1]
        return float(counts @ (counts - 1)) / 2

    in_first, in_second = pairs(first), pairs(second)
    in_both = pairs(first.astype(np.int64) * (second.max() + 1) + second)
    by_chance = in_first * in_second / pairs(np.zeros(len(first)))
    room = (in_first + in_second) / 2 - by_chance
    return (in_both - by_chance) / room if room else 0.0


def rewired(links: Links, seed: int = 0) -> Links:
    """The same nodes with the same degrees, linked at random.

    Each pass pairs up all links and swaps their ends, unless that makes a loop or a repeat.
    """
    rng = np.random.default_rng(seed)
    edges, half = links.edges.astype(np.int64), len(links.edges) // 2
    key = np.array([len(links.items), 1])
    for _ in range(_SHUFFLES):
        edges = edges[rng.permutation(len(edges))]
        one, two = edges[:half], edges[half : 2 * half]
        two = np.where(rng.random((half, 1)) < 0.5, two, two[:, ::-1])
        swapped = np.sort(np.r_[np.c_[one[:, 0], two[:, 1]], np.c_[two[:, 0], one[:, 1]]], axis=1)
        _, which, uses = np.unique(
            np.r_[swapped, edges] @ key, return_inverse=True, return_counts=True
        )
        fine = (uses[which[: 2 * half]] == 1) & (swapped[:, 0] != swapped[:, 1])
        accepted = np.flatnonzero(np.tile(fine[:half] & fine[half:], 2))
        edges[accepted] = swapped[accepted]
    return replace(links, edges=edges.astype(np.int32))
