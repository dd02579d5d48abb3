"""Corrections to how data is read, and the questions that ask for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from engine.data.dataset import Kind, Scale
from engine.errors import InputError

NO_COLUMN = "none"
ROLES = ("person", "item", "rating", "count", "time", "detail", "ignore")
EXTRAS = ("details", "people", "names", "groups", "choices")
NOUNS = ("item", "film", "song", "artist", "album", "book", "product", "game", "recipe", "joke")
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
    "separator": {
        "comma": "Commas",
        "semicolon": "Semicolons",
        "tab": "Tabs",
        "bar": "Bars",
        "space": "Spaces and tabs",
    },
}


@dataclass(frozen=True)
class Options:
    """The keywords of `load`, which describes them. None means "work it out"."""

    table: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    first_line: int | None = None
    layout: str | None = None
    user: str | None = None
    item: str | None = None
    rating: str | None = None
    time: str | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    rows: Mapping[int, str] = field(default_factory=dict)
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
        known = [each.name for each in fields(cls)]
        options = {name: value for name, value in given.items() if value is not None}
        for name, value in options.items():
            if name not in known:
                raise InputError(
                    f"There is no option {name!r}. Choose from: {', '.join([*known, *EXTRAS])}."
                )
            parse, expected = _PARSERS.get(name, (str, "text"))
            try:
                options[name] = parse(value)
            except (TypeError, ValueError, KeyError):
                raise InputError(f"{name} must be {expected}, not {value!r}.") from None
            if name in CHOICES and options[name] not in CHOICES[name]:
                choices = ", ".join(CHOICES[name])
                raise InputError(f"{name} must be one of {choices}, not {value!r}.")
        return cls(**options)


class Question(InputError):
    """The data can be read in more than one way. Setting `option` to one of `answers` settles it.

    Attributes
    ----------
    question : str
    option : str
        A keyword of `load`.
    answers : dict
        What to show a person, to the value of that keyword. Each has been tried on the data.
    """

    def __init__(self, question: str, option: str, answers: Mapping[str, Any] | None = None):
        self.question, self.option = question, option
        self.answers = answers or {label: key for key, label in CHOICES[option].items()}
        values = " or ".join(f"{option}={as_typed(value)!r}" for value in self.answers.values())
        super().__init__(f"{question} Answer with {values} (after --read on the command line).")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.option, self.answers)


def as_typed(value: Any) -> str:
    """An option's value as the text that `Options.checked` reads it from."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {choice}" for key, choice in value.items())
    return str(value)


def _switch(given: Any) -> bool:
    answers = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    return answers[str(given).lower()]


def _scale(given: Any) -> Scale:
    scale = Scale(*map(float, re.split("to|,", given) if isinstance(given, str) else given))
    if not -1e9 < scale.low < scale.high < 1e9:
        raise ValueError
    return scale


def _mapping(given: Any, key: type, choices: tuple[str, ...]) -> dict[Any, str]:
    if isinstance(given, str):  # a column's name may hold a colon or a semicolon of its own
        pairs = re.findall(rf"\s*(.+?):\s*({'|'.join(choices)})\s*(?:[;,]|$)|(.+)", given)
        given = {name: choice for name, choice, _ in pairs}
    if not {*dict(given).values()} <= {*choices}:
        raise ValueError
    return {key(name): choice for name, choice in dict(given).items()}


_PARSERS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("header", "zero_is_unseen", "exact_names"), (_switch, "true or false")),
    "rows": (partial(_mapping, key=int, choices=("skip", "keep")), "like '7: skip; 9: keep'"),
    "first_line": (int, "a line number"),
    "scale": (_scale, "two numbers, the lower first, such as '1 to 5'"),
    "roles": (
        partial(_mapping, key=str, choices=ROLES),
        f"like 'Total: ignore; Film: item', with roles from {', '.join(ROLES)}",
    ),
}
