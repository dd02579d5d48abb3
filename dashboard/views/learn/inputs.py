"""A learner's edits. They arrive as text, from the page or a link, and are checked when read."""

from collections.abc import Iterable, Mapping
from math import isnan, nan
from typing import Any, NamedTuple

import pandas as pd


class Dial(NamedTuple):
    """A number that a learner can move."""

    name: str
    label: str
    default: float
    low: float
    high: float
    step: float
    form: str = "g"
    tip: str = ""


class Inputs:
    """Edits by name. One that cannot be used is passed over, with a sentence in `refused`."""

    def __init__(self, edits: Mapping[str, Any]) -> None:
        self.edits = {name: str(value) for name, value in edits.items()}
        self.refused: dict[str, str] = {}

    @classmethod
    def from_link(cls, entries: Iterable[str]) -> "Inputs":
        """From "name:value" entries."""
        return cls(dict(entry.partition(":")[::2] for entry in entries))

    def to_link(self) -> tuple[str, ...]:
        """The reverse of `from_link`."""
        return tuple(f"{name}:{value}" for name, value in self.edits.items())

    def choice(self, name: str, options: Iterable[str], default: str | None = None) -> str:
        """One of the options: by default, the first."""
        options = list(options)
        chosen = self.edits.get(name)
        return chosen if chosen in options else default or options[0]

    def number(self, dial: Dial) -> float:
        """A dial's value."""
        return self._within(dial.name, dial.default, dial.low, dial.high, dial.label)

    def table(
        self, start: pd.DataFrame, low: float, high: float, *, gaps: bool = True
    ) -> pd.DataFrame:
        """`start` with the edits to its cells, which may empty them if it can have `gaps`."""
        values = start.to_numpy(float, copy=True)
        for at, row in enumerate(start.index.tolist()):
            for place, column in enumerate(start.columns.tolist()):
                name = cell(row, column)
                if gaps and self.edits.get(name) == "":
                    values[at, place] = nan
                elif name in self.edits:
                    what = f"The cell for {row} and {column}"
                    values[at, place] = self._within(name, values[at, place], low, high, what)
        return pd.DataFrame(values, start.index, start.columns)

    def _within(self, name: str, default: float, low: float, high: float, what: str) -> float:
        value = float(pd.to_numeric(self.edits.get(name, default), errors="coerce"))
        if low <= value <= high:
            return value
        kept = "empty" if isnan(default) else f"{default:g}"
        self.refused[name] = (
            f"{what} needs a number from {low:g} to {high:g}, so it counts as {kept}."
        )
        return default


def cell(row: str, column: str) -> str:
    """A table cell's name in links."""
    return f"{row}.{column}"
