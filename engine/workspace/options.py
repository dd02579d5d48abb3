"""What may be put to a vote."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.errors import InputError
from engine.workspace.records import tidied, unused

FEWEST_OPTIONS, MOST_OPTIONS = 2, 50
LONGEST_OPTION = LONGEST_QUESTION = 120
"""Three lines on a phone's ballot."""


class Option(NamedTuple):
    """`item` is its id in a data set, and None if it was typed."""

    label: str
    item: str | None = None


def checked_options(options: Iterable[str | Option]) -> Sequence[Option]:
    """Tidied options, without the blank ones. Refuses too few, too many, a repeat or a long one.

    Only typed options can be refused for their text. A data set's are cut and told apart.

    >>> [option.label for option in checked_options([" Thai ", "", "Pizza"])]
    ['Thai', 'Pizza']
    """
    checked = list[Option]()
    for option in options:
        label, item = Option(option) if isinstance(option, str) else option
        label, taken = tidied(label), [earlier.label for earlier in checked]
        if item is not None:
            cut = label if len(label) <= LONGEST_OPTION else f"{label[: LONGEST_OPTION - 1]}…"
            label = unused(cut or item, taken)
        elif not label:
            continue
        elif len(label) > LONGEST_OPTION:
            raise InputError(
                f"The option that starts “{label[:30]}…” has {len(label):,} characters. "
                f"Shorten it to {LONGEST_OPTION} or fewer, and put each option on its own line."
            )
        elif unused(label, taken) != label:
            raise InputError(f"“{label}” is on the list twice. Remove one, or tell them apart.")
        checked.append(Option(label, item))
        if len(checked) > MOST_OPTIONS:
            raise InputError(f"A vote can have at most {MOST_OPTIONS} options. Remove some.")
    if len(checked) < FEWEST_OPTIONS:
        so_far = "There is only one option" if checked else "There are no options"
        raise InputError(f"{so_far}. Give at least {FEWEST_OPTIONS}, each on its own line.")
    return checked
