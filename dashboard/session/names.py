"""What people are called on the screen. Results, links and the workspace go by their ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.data import Dataset, Person

_MADE_UP = (
    "Ada Ben Cleo Dev Eva Finn Gia Hugo Ines Jon Kira Leo Mia Nils Omar Pia Quin Rosa Sam Tara "
    "Uma Vik Wren Xavi Yara Zane Abel Bea Cal Dana Emil Faye Gus Hana Ivo Jude Kai Lena Max Nora "
    "Otto Pam Raj Sara Theo Una Vera Will Yuki Zoe Amir Bo Cora Drew Elsa Fred Gwen Hal Ida Joel "
    "Kofi Lucy Milo Nia Olga Paul Rita Seth Tess Ugo Val Wes Yan Zara Anya Bram Chen Dora Eli Flo "
    "Gil Hope Ian June Ken Lars Mei Ned Opal Pete Ravi Suki Tom Vito Wyn Zev Asha"
)
MADE_UP = tuple(_MADE_UP.split())
"""Short enough to head a column on a phone."""
GUEST = " (guest)"
"""Follows the name of a guest who shares it with a member."""


def made_up(data: Dataset, user: str) -> str:
    """A name for a user who is known by an id alone, the same in every group. Others have none."""
    if user not in data.users or user in data.user_names:
        return ""
    return MADE_UP[data.users.get_loc(user) % len(MADE_UP)]


def for_the_screen(data: Dataset, people: Sequence[Person], *, invent: bool) -> tuple[Person, ...]:
    """The same people, each under a name that nobody else in the group has.

    With `invent`, users who are known by an id alone get a made-up name.
    """
    names = [(made_up(data, person.id) if invent else "") or person.name for person in people]
    bearers = Counter(names)
    users_called = Counter(
        name for person, name in zip(people, names, strict=True) if person.id in data.users
    )
    shown = []
    for person, name in zip(people, names, strict=True):
        if bearers[name] > 1:
            if person.id not in data.users:
                name += GUEST
            elif users_called[name] > 1:
                name += f" ({person.id})"
        shown.append(person if name == person.name else replace(person, name=name))
    return tuple(shown)
