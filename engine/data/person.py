"""One person's rating history, which is all that a model needs to know of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine._lazy import lazy_property


@dataclass(frozen=True, eq=False, repr=False)
class Person:
    """A user of a data set, a guest, or either with edited ratings.

    Get one from `Dataset.person`, `Dataset.guest` or `Dataset.group`.

    Attributes
    ----------
    id, name : str
        What results are labelled by, and what to call the person.
    item_positions : numpy.ndarray
        The items that they rated, as ascending positions in `Dataset.items`.
    ratings : numpy.ndarray
        Their rating of each, on the data's scale.
    times, plays : numpy.ndarray or None
        When they rated each, and how often they played it, where that is known.
    row : int or None
        Their position in `Dataset.users`. A guest has none.
    numbering : int or None
        `Dataset.numbering` of the data in which these positions count.
    choice_positions : tuple of int or None
        What the group that they are now choosing with has chosen before. It is empty for a
        standing group with no past, and None for someone who is in no such group.
    member_rows : tuple of int
        The `row` of each user in that group, by which other groups with the same members are found.

    Examples
    --------
    >>> from engine import load
    >>> data = load("classroom")
    >>> data.guest("Ana", {data.items[0]: 5, data.items[3]: 2})
    <Person Ana: 2 ratings>
    """

    id: str
    name: str
    item_positions: np.ndarray
    ratings: np.ndarray
    times: np.ndarray | None = None
    plays: np.ndarray | None = None
    row: int | None = None
    numbering: int | None = None
    choice_positions: tuple[int, ...] | None = None
    member_rows: tuple[int, ...] = ()

    def subset(self, keep: np.ndarray) -> "Person":
        """The same person with only the ratings where `keep` is true."""
        return replace(
            self,
            item_positions=self.item_positions[keep],
            ratings=self.ratings[keep],
            times=None if self.times is None else self.times[keep],
            plays=None if self.plays is None else self.plays[keep],
        )

    @lazy_property
    def _content(self) -> tuple[object, ...]:
        history = self.item_positions.tobytes(), self.ratings.tobytes()
        return self.id, self.name, self.row, *history, self.choice_positions, self.member_rows

    def __hash__(self) -> int:
        return hash(self._content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Person) and self._content == other._content

    def __repr__(self) -> str:
        count = len(self.ratings)
        return f"<Person {self.name}: {count:,} {'rating' if count == 1 else 'ratings'}>"


def as_standing_group(people: Sequence[Person], choice_positions: np.ndarray) -> list[Person]:
    """These people as one group, which has also chosen the items at these positions."""
    rows = tuple(sorted(person.row for person in people if person.row is not None))
    members = []
    for person in people:
        chosen = dict.fromkeys([*(person.choice_positions or ()), *choice_positions.tolist()])
        members.append(replace(person, choice_positions=tuple(chosen), member_rows=rows))
    return members
