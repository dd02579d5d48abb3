"""What a chart or a brief shows. Its text is already written, and nothing here knows of pixels."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import nan

# Okabe and Ito's colour-blind-safe hues, then Paul Tol's, kept to those that show on both themes.
PALETTE = (
    *("#2b83c6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8e6bd1", "#999933"),
    *("#44aa99", "#aa4499", "#ee8866", "#77aadd", "#bbcc33", "#cc6677", "#a6761d", "#6a7fdb"),
    *("#5aae61", "#ddaa77", "#c2a5cf", "#7f8c8d", "#e7298a", "#1fb5c9", "#b8860b", "#b5651d"),
)
ACCENT, WARNING, MUTED = PALETTE[0], PALETTE[4], "#8a94a0"


@dataclass(frozen=True)
class Point:
    """A bar, or a point on a line: a value with its interval.

    `text` is the value as written, and `hint` what a pointer on it shows. `row` is its row in the
    outcome's summary, if it stands for groups that can be opened. `x` places it on a line, and
    `printed` is the value that a paper gave for it.
    """

    label: str
    value: float
    low: float
    high: float
    text: str
    hint: str
    colour: str = MUTED
    row: Hashable | None = None
    x: float = nan
    printed: float = nan


@dataclass(frozen=True)
class Series:
    """One line. `marker` and `dash` count through the shapes, so that colour is not all."""

    name: str
    colour: str
    points: Sequence[Point]
    marker: int = 0
    dash: int = 0


@dataclass(frozen=True)
class Bars:
    """Bars across the page, each under its label. The axis shows values × `scale`, then `unit`."""

    title: str
    subtitle: str
    points: Sequence[Point]
    scale: float = 1
    unit: str = ""


@dataclass(frozen=True)
class Lines:
    """Series along an axis whose `ticks` are (x, label). A `diagonal` names the line y = x."""

    title: str
    subtitle: str
    series: Sequence[Series]
    x_title: str
    ticks: Sequence[tuple[float, str]]
    scale: float = 1
    unit: str = ""
    joined: bool = True
    diagonal: str = ""

    @property
    def points(self) -> list[Point]:
        """Those of every series."""
        return [point for series in self.series for point in series.points]


Chart = Bars | Lines


@dataclass(frozen=True)
class Panel:
    """One of a brief's questions: its answer in a few words, the reason, and the evidence."""

    question: str
    answer: str
    reason: str
    chart: Bars


@dataclass(frozen=True)
class Sheet:
    """A whole brief. `basis` says what it rests on, and `legend` how to read it."""

    title: str
    headline: str
    panels: Sequence[Panel]
    basis: str
    legend: str
