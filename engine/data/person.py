"""One person's rating history, which is all that a model needs to know of them."""

from dataclasses import dataclass

import numpy as np

from engine._lazy import lazy_property


@dataclass(frozen=True, eq=False)
class Person:
    """A user of the data set, a guest, or either with edited ratings.

    `items` are ascending positions in the data set's items, and the other arrays align with them.
    `row` is the person's own row in the data set, so that neighbour methods can leave it out.
    `numbering` is that of the data set in which those positions count.
    """

    id: str
    name: str
    items: np.ndarray
    ratings: np.ndarray
    times: np.ndarray | None = None
    plays: np.ndarray | None = None
    row: int | None = None
    numbering: int | None = None

    @lazy_property
    def _content(self) -> tuple[object, ...]:
        return self.id, self.name, self.row, self.items.tobytes(), self.ratings.tobytes()

    def __hash__(self) -> int:
        return hash(self._content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Person) and self._content == other._content
