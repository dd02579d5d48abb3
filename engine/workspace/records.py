"""The rows that a workspace hands out."""

from collections.abc import Mapping
from typing import NamedTuple

Answers = Mapping[str, float | None]
"""Ratings by item id. None is "haven't seen it"."""


class Guest(NamedTuple):
    """`number` rises with each guest. `invited_to` is the group whose invitation they took."""

    id: str
    name: str
    number: int
    invited_to: str | None


class Edit(NamedTuple):
    """A what-if: a rating that stands in for a person's own. None takes theirs away."""

    number: int
    person: str
    item: str
    rating: float | None


class NamedGroup(NamedTuple):
    """A group that was saved to come back to."""

    id: str
    name: str
    members: tuple[str, ...]


class Round(NamedTuple):
    """What some people picked, and on which day."""

    number: int
    item: str
    day: str
    members: tuple[str, ...]
