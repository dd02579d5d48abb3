"""What a window's links rest on, and how many people each would have by chance."""

from typing import NamedTuple

import numpy as np

from engine.network.links import Links

_FITTING_ROUNDS = 200
"""Enough to bring the fitted totals within 1% of the real ones on MovieLens."""


class Margins(NamedTuple):
    """The totals of a table of baskets × items.

    A basket is a set of items of which every pair counts towards a link: all that one person
    likes or, under the paper's rule, all that they rate alike at one time.
    """

    basket_sizes: np.ndarray
    """How many baskets hold 0, 1, 2… items."""
    items: np.ndarray
    """The table's items, as ascending positions in the data set."""
    item_totals: np.ndarray
    """How many baskets hold each of them."""

    def expected(self, pairs: np.ndarray) -> np.ndarray:
        """How many baskets would hold both items of each pair of positions, if taste had no part.

        Someone who likes everything is in many pairs by chance, and so is a bestseller. So this
        keeps both sets of totals: a basket holds an item with the odds x·y, where x depends on
        the basket's size and y on the item's total (Saracco and others 2015, the bipartite
        configuration model).

        >>> Margins(np.array([0, 0, 8]), np.arange(4), np.full(4, 4)).expected(np.array([[0, 1]]))
        array([2.])
        """
        if not len(pairs):
            return np.empty(0)
        sizes = np.flatnonzero(self.basket_sizes)
        baskets = self.basket_sizes[sizes]
        totals, kind, alike = np.unique(self.item_totals, return_inverse=True, return_counts=True)
        x, y = sizes / (sizes @ baskets), totals.astype(float)
        for _ in range(_FITTING_ROUNDS):
            x = sizes / ((y / (1 + np.outer(x, y))) @ alike)
            y = totals / (baskets @ (x[:, None] / (1 + np.outer(x, y))))
        chances = 1 - 1 / (1 + np.outer(x, y))
        first, second = kind[np.searchsorted(self.items, pairs)].T
        return baskets @ (chances[:, first] * chances[:, second])


class Linked(NamedTuple):
    """One window's graph, and what it was made from."""

    links: Links
    popularity: np.ndarray
    """How many ratings each node got in the window."""
    rated: int
    """How many items were rated in the window, linked or not."""
    people: int
    """How many people rated anything in the window."""
    earlier_people: int
    """How many more people shaped the links, by ratings from before the window alone."""
    margins: Margins
    shortlisted: bool
    """Whether only the most rated items were considered."""
    sampled: float
    """The share of the people whose ratings were counted."""
    pairs: int = 0
    """How many pairs of ratings were counted one by one, as a measure of work."""
