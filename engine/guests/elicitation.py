"""Which items to ask a newcomer about: those they will know, and whose ratings say the most."""

from collections.abc import Iterable, Mapping

import numpy as np

from engine.data.dataset import Dataset

_BEST_KNOWN = 300
_MOST_USERS = 5_000


def telling_items(data: Dataset) -> list[str]:
    """The best-known items, in the order in which to ask about them.

    An item's worth is how many people know it times the spread of their ratings. Each choice then
    discounts the items that the same people rate the same way, so that a trilogy is asked once.
    """
    known = data.most_rated(_BEST_KNOWN)
    sample = data.matrix[:: -(-len(data.users) // _MOST_USERS)][:, known].tocoo()
    counts = np.maximum(np.bincount(sample.col, minlength=len(known)), 1)
    means = np.bincount(sample.col, sample.data, len(known)) / counts
    spread = np.sqrt(np.bincount(sample.col, (sample.data - means[sample.col]) ** 2, len(known)))
    worth = data.item_counts[known] * (spread / np.sqrt(counts) + 1e-6)

    warmth = np.zeros(sample.shape, np.float32)
    warmth[sample.row, sample.col] = 0.1 + (sample.data - data.scale.low) / data.scale.span
    warmth -= warmth.mean(axis=0)
    warmth /= np.maximum(np.linalg.norm(warmth, axis=0), 1e-9)
    shared = np.clip(warmth.T @ warmth, 0, 1) ** 2

    order = []
    waiting = np.ones(len(known), dtype=bool)
    told = np.zeros(len(known))
    for _ in known:
        best = np.where(waiting, worth * (1 - told), -1).argmax()
        order.append(best)
        waiting[best] = False
        told = np.maximum(told, shared[best])
    return data.items[known[order]].tolist()


class Questionnaire:
    """Chooses what to ask a newcomer next, from what they have answered so far."""

    def __init__(self, data: Dataset) -> None:
        self._order = telling_items(data)

    def next_items(
        self, answers: Mapping[str, float | None], count: int = 1, skip: Iterable[str] = ()
    ) -> list[str]:
        """The ids of the next items to ask about. None answers that an item is not known."""
        passed = {*answers, *skip}
        return [item for item in self._order if item not in passed][:count]
