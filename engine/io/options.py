"""Corrections to how data is read, and the questions that ask for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from engine.data.dataset import Kind, Scale
from engine.errors import InputError

NO_COLUMN = "none"
ROLES = ("user", "item", "rating", "time")
EXTRAS = ("details", "names", "groups", "choices")
NOUNS = ("item", "film", "song", "artist", "album", "book", "product", "game", "recipe", "joke")
_SWITCHES = ("header", "zero_is_unseen", "exact_names")
CHOICES = {
    "layout": {
        "long": "One row a rating",
        "wide": "One row a person",
        "wide-items": "One row an item",
    },
    "kind": {"ratings": "Ratings", "plays": "Counts (plays, purchases)", "picks": "Picks only"},
    "dates": {
        "day-first": "Day first (31/12/2024)",
        "month-first": "Month first (12/31/2024)",
        "year-first": "Year first (2024-12-31)",
        "seconds": "Seconds since 1970",
        "milliseconds": "Milliseconds since 1970",
        "spreadsheet": "Spreadsheet day numbers",
    },
    "decimal": {"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
}


@dataclass(frozen=True)
class Options:
    """None means "work it out". A column is given by its name, or as "none"."""

    table: str | None = None
    encoding: str | None = None
    header: bool | None = None
    layout: str | None = None
    user: str | None = None
    item: str | None = None
    rating: str | None = None
    time: str | None = None
    kind: Kind | None = None
    scale: Scale | None = None
    dates: str | None = None
    decimal: str | None = None
    zero_is_unseen: bool | None = None
    exact_names: bool | None = None
    name: str | None = None
    noun: str | None = None

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Options":
        """From keyword arguments, which may all be text, refusing those that make no sense."""
        known = [field.name for field in fields(cls)]
        options = {name: value for name, value in given.items() if value is not None}
        for name, value in options.items():
            if name not in known:
                raise InputError(
                    f"There is no option {name!r}. Choose from: {', '.join([*known, *EXTRAS])}."
                )
            if name in CHOICES and value not in CHOICES[name]:
                choices = ", ".join(CHOICES[name])
                raise InputError(f"{name} must be one of {choices}, not {value!r}.")
            if name in _SWITCHES:
                options[name] = _switch(name, value)
        if "scale" in options:
            options["scale"] = _scale(options["scale"])
        return cls(**options)


class Question(InputError):
    """The data can be read in more than one way. Setting `option` to one of `answers` settles it.

    `answers` maps what to show a person to the value of the option.
    """

    def __init__(self, question: str, option: str, answers: Mapping[str, Any] | None = None):
        self.question, self.option = question, option
        self.answers = answers or {label: key for key, label in CHOICES[option].items()}
        values = " or ".join(f"{option}={_typed(value)}" for value in self.answers.values())
        super().__init__(f"{question} Answer with {values} (after --read on the command line).")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.option, self.answers)


def _typed(value: Any) -> str:
    return repr(str(value) if isinstance(value, Scale) else value)


def _switch(name: str, value: Any) -> bool:
    text = str(value).lower()
    if text not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    return text in ("true", "yes", "1")


def _scale(given: Any) -> Scale:
    try:
        scale = Scale(*map(float, re.split("to|,", given) if isinstance(given, str) else given))
    except (TypeError, ValueError):
        raise InputError(f"scale must be two numbers, such as '1 to 5', not {given!r}.") from None
    if not -1e9 < scale.low < scale.high < 1e9:
        raise InputError("The lowest rating of the scale must be below the highest.")
    return scale
