"""Charts as SVG marks.

Heights and text are in pixels, and places across are fractions of the width. So the same drawing
can have a fixed width in a file, or stretch to fit a page without its text shrinking.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import isnan
from typing import Any

import htpy as h
import numpy as np

from engine.figures.charts import MUTED, Bars, Chart, Lines, Point, Series
from engine.text.studies.terms import cut

Link = Callable[[Point], str | None]
"""The address that a click on a point leads to, if any."""

LETTER_WIDTH = 0.48
"""The mean width of a letter as a share of the font size, with room for a wider fallback font."""
_SIZE, _SMALL = 14, 12
_BAR_ROW, _BAR, _AXIS = 37, 12, 24
_PLOT_HEIGHT = 220
_NARROWEST = 330
"""The width to plan for where the page decides it: that of a card on a phone."""
_MARKERS = (
    "M0-5A5 5 0 1 0 0 5A5 5 0 1 0 0-5Z",
    "M-4.5-4.5h9v9h-9Z",
    "M0-6.5 6.5 0 0 6.5-6.5 0Z",
    "M0-6 6 5H-6Z",
    "M0 6 6-5H-6Z",
    "M-2-6h4v4h4v4H2v4h-4V2h-4v-4h4Z",
)
_DASHES = None, "2 4", "8 4"
# XML forbids most control characters, and a direction control could reverse the text around it.
_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text with a space for whatever a picture cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


@dataclass(frozen=True)
class Canvas:
    """Where marks go: so many pixels across, or with no `width`, as wide as the page allows."""

    width: float | None = None
    ink: str = "currentColor"
    link: Link | None = None

    def x(self, fraction: float) -> str:
        """A place or a length across."""
        return f"{fraction * self.width:.1f}" if self.width else f"{fraction:.2%}"

    def text(self, x: float, y: float, text: str, size: float = _SIZE, **style: Any) -> h.Element:
        """One line of text, on the baseline `y`."""
        place = {"x": self.x(x), "y": f"{y:.1f}", "font_size": f"{size:g}", "fill": self.ink}
        return h.text(**place | style)[printable(text)]

    def line(self, x1: float, y1: float, x2: float, y2: float, **style: Any) -> h.Element:
        """A straight line."""
        ends = {"x1": self.x(x1), "y1": f"{y1:.1f}", "x2": self.x(x2), "y2": f"{y2:.1f}"}
        return h.line(**ends | {"stroke": self.ink} | style)

    def box(self, x1: float, x2: float, y: float, height: float, **style: Any) -> h.Element:
        """A rectangle between two places across."""
        left, width = self.x(min(x1, x2)), self.x(abs(x2 - x1))
        return h.rect(x=left, y=f"{y:.1f}", width=width, height=f"{height:g}", **style)

    def marker(self, x: float, y: float, shape: int, **style: Any) -> h.Element:
        """A small shape that keeps its size."""
        path = h.path(d=_MARKERS[shape % len(_MARKERS)], **style)
        if self.width:
            return h.g(transform=f"translate({self.x(x)} {y:.1f})")[path]
        return h.svg(x=self.x(x), y=f"{y:.1f}", overflow="visible")[path]

    def hinted(self, point: Point, *marks: h.Node) -> h.Element:
        """The marks of one point, with its tooltip and any link."""
        content = [h.title[printable(point.hint)], *marks]
        address = self.link(point) if self.link else None
        return h.a(href=address)[content] if address else h.g[content]


def draw(chart: Chart, canvas: Canvas) -> tuple[list[h.Node], int]:
    """A chart's marks without its heading and key, and their height."""
    if isinstance(chart, Bars):
        return list(_bars(chart, canvas)), _BAR_ROW * len(chart.points) + _AXIS
    return list(_lines(chart, canvas)), _PLOT_HEIGHT + 76


def sample(series: Series, canvas: Canvas) -> list[h.Node]:
    """A stretch of a series across a whole canvas, for a key."""
    return [
        canvas.line(0, 7, 1, 7, **_stroke(series)),
        canvas.marker(0.5, 7, series.marker, fill=series.colour),
    ]


def ticks(values: list[float], from_zero: bool) -> np.ndarray:
    """Up to six round numbers, of which the first and last enclose the values that are known.

    >>> ticks([0.52, -0.08], from_zero=True).tolist()
    [-0.2, 0.0, 0.2, 0.4, 0.6]
    """
    known = [value for value in values if not isnan(value)]
    if from_zero or not known:
        known.append(0)
    low, high = min(known), max(known)
    if high - low < 1e-9:
        low, high = (0, 1) if abs(high) < 1e-9 else (min(high, 0), max(high, 0))
    power = 10 ** np.floor(np.log10(high - low) - 1)
    steps = power * np.array([1, 2, 5, 10, 20, 50, 100])
    firsts, lasts = np.floor(low / steps + 1e-9), np.ceil(high / steps - 1e-9)
    best = int(np.argmax(lasts - firsts <= 5))
    return (np.arange(firsts[best], lasts[best] + 1) * steps[best]).round(12)


def _extent(chart: Chart) -> list[float]:
    return [v for p in chart.points for v in (p.value, p.low, p.high, p.printed)]


def _tick_label(chart: Chart, value: float) -> str:
    return f"{value * chart.scale:zg}{chart.unit}".replace("-", "−")


def _bars(chart: Bars, canvas: Canvas) -> Iterator[h.Node]:
    axis = ticks(_extent(chart), from_zero=True)

    def at(value: float) -> float:
        return float((value - axis[0]) / (axis[-1] - axis[0]))

    letters = int((canvas.width or _NARROWEST) / (_SIZE * LETTER_WIDTH))
    for number, point in enumerate(chart.points):
        top = number * _BAR_ROW + 19
        middle = top + _BAR / 2
        weight = "normal" if point.colour == MUTED else "bold"
        label = cut(point.label, letters - len(point.text) - 1)
        marks = [
            canvas.box(0, 1, top - 19, _BAR_ROW, fill="none", pointer_events="all"),
            canvas.text(0, top - 5, label, font_weight=weight),
            canvas.text(1, top - 5, point.text, text_anchor="end", font_weight=weight),
            canvas.box(0, 1, top, _BAR, fill=MUTED, fill_opacity="0.12", rx="2"),
        ]
        if not isnan(point.value):
            marks.append(canvas.box(at(0), at(point.value), top, _BAR, fill=point.colour, rx="2"))
        if axis[0] < 0:
            marks.append(canvas.line(at(0), top - 2, at(0), top + _BAR + 2, stroke_opacity="0.6"))
        if point.low < point.high:
            low, high = at(point.low), at(point.high)
            whisker = [canvas.line(end, middle - 3, end, middle + 3) for end in (low, high)]
            whisker.append(canvas.line(low, middle, high, middle))
            marks.append(h.g(stroke_opacity="0.75", stroke_width="1.2")[whisker])
        if not isnan(point.printed):
            hollow = {"fill": "none", "stroke": canvas.ink, "stroke_width": "1.5"}
            marks.append(canvas.marker(at(point.printed), middle, 2, **hollow))
        yield canvas.hinted(point, *marks)
    bottom = _BAR_ROW * len(chart.points)
    for value in axis:
        anchor = "start" if value == axis[0] else "end" if value == axis[-1] else "middle"
        yield canvas.line(at(value), bottom - 3, at(value), bottom + 2, stroke_opacity="0.4")
        label = _tick_label(chart, value)
        yield canvas.text(at(value), bottom + 16, label, _SMALL, text_anchor=anchor, opacity="0.7")


def _lines(chart: Lines, canvas: Canvas) -> Iterator[h.Node]:
    first, last = chart.ticks[0][0], chart.ticks[-1][0]
    axis = ticks(_extent(chart) + ([first, last] if chart.diagonal else []), from_zero=False)
    bottom = 20 + _PLOT_HEIGHT

    def across(x: float) -> float:
        # The left end is kept free for the labels of the other axis.
        return 0.19 + 0.72 * ((x - first) / (last - first) if last > first else 0.5)

    def down(value: float) -> float:
        return float(bottom - _PLOT_HEIGHT * (value - axis[0]) / (axis[-1] - axis[0]))

    for value in axis:
        yield canvas.line(0, down(value), 1, down(value), stroke=MUTED, stroke_opacity="0.3")
        yield canvas.text(0, down(value) - 4, _tick_label(chart, value), _SMALL, opacity="0.7")
    for x, label in chart.ticks:
        for row, words in enumerate(label.split(" ", 1)):
            y = bottom + 19 + 13 * row
            yield canvas.text(across(x), y, words, _SMALL, text_anchor="middle", opacity="0.7")
    yield canvas.text(0.55, bottom + 50, chart.x_title, 13, text_anchor="middle")
    if chart.diagonal:
        ends = across(first), down(first), across(last), down(last)
        yield canvas.line(*ends, stroke=MUTED, stroke_width="1.5", stroke_dasharray="6 4")
        note = across(last), down(last) - 5, chart.diagonal, _SMALL
        yield canvas.text(*note, text_anchor="end", opacity="0.7")
    gap = min(0.02, 0.12 / len(chart.series))  # so that one series' whiskers do not hide another's
    for number, series in enumerate(chart.series):
        aside = (number - (len(chart.series) - 1) / 2) * gap
        known = [(point, across(point.x) + aside) for point in series.points]
        known = [(point, x) for point, x in known if not isnan(point.value)]
        if chart.joined:
            for (one, x1), (other, x2) in pairwise(known):
                yield canvas.line(x1, down(one.value), x2, down(other.value), **_stroke(series))
        for point, x in known:
            marks = [canvas.marker(x, down(point.value), series.marker, fill=series.colour)]
            if point.low < point.high:
                style = {"stroke": series.colour, "stroke_width": "1.5", "stroke_opacity": "0.7"}
                marks.append(canvas.line(x, down(point.low), x, down(point.high), **style))
            yield canvas.hinted(point, *marks)


def _stroke(series: Series) -> dict[str, str | None]:
    dashes = _DASHES[series.dash % len(_DASHES)]
    return {"stroke": series.colour, "stroke_width": "2", "stroke_dasharray": dashes}
