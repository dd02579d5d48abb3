"""A learner's edits. They arrive as text, from the page or a link, and are checked when read."""

from collections.abc import Iterable, Mapping
from math import isnan, nan
from typing import Any, NamedTuple
from urllib.parse import unquote

import pandas as pd


class Dial(NamedTuple):
    """A number that a learner can move. `form` is its format on the screen."""

    name: str
    label: str
    default: float
    low: float
    high: float
    step: float
    form: str = "g"
    tip: str = ""


class Example(NamedTuple):
    """A table as it starts, the range of its numbers, and whether a cell may be empty."""

    cells: pd.DataFrame
    low: float = 1
    high: float = 5
    gaps: bool = True


class Inputs:
    """Edits by name. One that cannot be used is passed over, with a sentence in `refused`.

    `own_table` is a teacher's, which takes the place of the step's example.
    """

    def __init__(self, edits: Mapping[str, Any], own_table: pd.DataFrame | None = None) -> None:
        self.edits = {name: str(value) for name, value in edits.items()}
        self.own_table = own_table
        self.refused: dict[str, str] = {}

    def choice(self, name: str, options: Iterable[str], default: str | None = None) -> str:
        """The chosen option; or else `default`, if that is one of them; or else the first."""
        options = list(options)
        return next(o for o in (self.edits.get(name), default, options[0]) if o in options)

    def number(self, dial: Dial) -> float:
        """A dial's value."""
        return self._within(dial.name, dial.default, dial.low, dial.high, dial.label)

    def start(self, example: Example) -> pd.DataFrame:
        """The table before any edit."""
        return example.cells if self.own_table is None else self.own_table

    def table(self, example: Example, rows: Iterable[str] | None = None) -> pd.DataFrame:
        """The table with the edits to its cells, or only to those in `rows`."""
        start = self.start(example)
        people, items = start.index.tolist(), start.columns.tolist()
        values = start.to_numpy(float, copy=True)
        for row in people if rows is None else rows:
            for place, column in enumerate(items):
                name, at = cell_name(row, column), (people.index(row), place)
                if example.gaps and self.edits.get(name) == "":
                    values[at] = nan
                elif name in self.edits:
                    what = f"The cell for {row} and {column}"
                    values[at] = self._within(name, values[at], example.low, example.high, what)
        return pd.DataFrame(values, start.index, start.columns)

    def _within(self, name: str, default: float, low: float, high: float, what: str) -> float:
        value = typed_number(self.edits[name]) if name in self.edits else default
        if low <= value <= high:
            return value
        kept = "empty" if isnan(default) else f"{default:g}"
        self.refused[name] = (
            f"{what} needs a number from {low:g} to {high:g}, so it counts as {kept}."
        )
        return default


def typed_number(text: str) -> float:
    """A number with a decimal point or comma, as phones offer one or the other; or else NaN."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return nan


def cell_name(row: str, column: str) -> str:
    """What the edit of a table's cell is called."""
    return f"{row}.{column}"


def from_link(entries: Iterable[str]) -> dict[str, str]:
    """Edits from a link's "name:value" entries."""
    return {unquote(name): value for name, _, value in (e.partition(":") for e in entries)}


def to_link(edits: Mapping[str, str]) -> tuple[str, ...]:
    """The reverse of `from_link`. A title may itself hold a colon."""
    return tuple(
        f"{name.replace('%', '%25').replace(':', '%3A')}:{value}" for name, value in edits.items()
    )
