"""The rows that a workspace hands out, and the rules for the names in them."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import count
from typing import NamedTuple

from engine.errors import InputError

LONGEST_NAME = 40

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
    """What some people picked, as `Workspace.rounds` gives it.

    Attributes
    ----------
    number : int
        Its key in the workspace.
    item : str
        The id of what was picked.
    day : str
        The date, as YYYY-MM-DD.
    members : tuple of str
        The ids of those who were there.
    satisfaction : tuple of (str, float)
        Each member's satisfaction when the item was picked, from 0 to 1. It is empty for a round
        from format 1, which did not record it.
    """

    number: int
    item: str
    day: str
    members: tuple[str, ...]
    satisfaction: tuple[tuple[str, float], ...] = ()


def is_same_group(then: Iterable[str], now: Iterable[str]) -> bool:
    """Whether most of those here now were there then, or most of those there then are here now.

    So neither an absence nor a few newcomers wipe the slate.

    >>> is_same_group("abc", "abcxyz"), is_same_group("abc", "ab"), is_same_group("abc", "axy")
    (True, True, False)
    """
    then, now = set(then), set(now)
    return 2 * len(then & now) > min(len(then), len(now))


def tidied(text: str) -> str:
    """Typed text on one line, or nothing if none of it would show.

    >>> tidied("  Thai\\tfood "), tidied("\\u200b")
    ('Thai food', '')
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text if any(character.isprintable() for character in text.replace(" ", "")) else ""


def checked_name(name: str, longest: int = LONGEST_NAME) -> str:
    """A typed name, tidied. One that is empty or too long is refused."""
    name = tidied(name)
    if not 0 < len(name) <= longest:
        raise InputError(f"Type a name of up to {longest} characters.")
    return name


def unused(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it is taken in any case.

    >>> unused("Sam", ["sam", "Sam 2"])
    'Sam 3'
    """
    used = {other.casefold() for other in taken}
    if name.casefold() not in used:
        return name
    numbered = (f"{name} {number}" for number in count(2))
    return next(option for option in numbered if option.casefold() not in used)


def device_hash(device: str, place: str) -> str:
    """What is stored of a browser's key. It differs from place to place, so it tracks nobody."""
    return hashlib.sha256(f"{place}/{device}".encode()).hexdigest()[:32]
