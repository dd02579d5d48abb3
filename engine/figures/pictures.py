"""Charts and briefs as pictures of a fixed size, for a paper or a slide."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import htpy as h

from engine.errors import InputError
from engine.figures.charts import ACCENT, MUTED, Chart, Lines, Sheet
from engine.figures.drawing import LETTER_WIDTH, Canvas, draw, printable, sample
from engine.text.studies.terms import cut

_INK, _SOFT_INK = "#1c2530", "#55606c"
_FONTS = "'Source Sans Pro', 'Source Sans 3', Calibri, Helvetica, Arial, sans-serif"
_PNG_PIXELS = 2
"""Pixels of a PNG to one of the SVG: a slide is then 2560 × 1440, and a chart prints at 200 dpi."""


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished chart or slide. A notebook shows it as it is.

    Attributes
    ----------
    svg : str
        The picture, with its text as text.
    title : str

    Examples
    --------
    >>> import engine
    >>> outcome = engine.evaluation.study(engine.load("classroom"), size=2, groups=10)
    >>> outcome.figure().png()[1:4]
    b'PNG'
    """

    svg: str
    title: str

    def png(self) -> bytes:
        """The picture as a PNG file, at twice its nominal size."""
        import font_source_sans_pro
        import resvg_py

        # The machine may have no fonts at all. Its own serve for scripts that this one lacks.
        fonts = [font_source_sans_pro.font_files_ttf[f"SourceSansPro{w}"] for w in ("", "Bold")]
        return bytes(resvg_py.svg_to_bytes(self.svg, zoom=_PNG_PIXELS, font_files=fonts))

    def encoded(self, suffix: str) -> bytes:
        """The content of a ".png" or ".svg" file."""
        if suffix.lower() not in (".png", ".svg"):
            raise InputError(f"A picture is saved as .png or .svg, not as {suffix!r}.")
        return self.png() if suffix.lower() == ".png" else self.svg.encode()

    def save(self, path: str | Path) -> None:
        """Write the picture to a file, replacing any that is there.

        Parameters
        ----------
        path : str or pathlib.Path
            Ends in .png or .svg.

        Raises
        ------
        InputError
            If it ends in anything else.
        """
        Path(path).write_bytes(self.encoded(Path(path).suffix))

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture: {self.title}>"


class _Column:
    """Text and charts set one below the other, at a fixed width."""

    def __init__(self, width: float) -> None:
        self.width, self.height = width, 0.0
        self._canvas = Canvas(width, _INK)
        self._marks: list[h.Node] = []

    def text(self, text: str, size: float, *, bold: bool = False, **style: Any) -> None:
        """A paragraph, wrapped to the width."""
        letters = int(self.width / (size * LETTER_WIDTH * (1 if bold else 0.94)))
        weight = "bold" if bold else None
        for line in textwrap.wrap(printable(text), letters):
            self.height += size * 1.28
            y = self.height - size * 0.3
            self._marks.append(self._canvas.text(0, y, line, size, font_weight=weight, **style))

    def key(self, chart: Chart) -> None:
        """Which line is which, in rows."""
        x = self.width
        for series in chart.series if isinstance(chart, Lines) and len(chart.series) > 1 else ():
            name = cut(series.name, int(self.width / (13 * LETTER_WIDTH)) - 8)
            needed = 52 + len(name) * 13 * LETTER_WIDTH
            if x + needed > self.width:
                x, self.height = 0, self.height + 20
            small = Canvas(28, _INK)
            marks = [*sample(series, small), small.text(1.2, 11, name, 13)]
            self._marks.append(_moved(x, self.height - 14, marks))
            x += needed

    def chart(self, chart: Chart) -> None:
        """A chart's marks."""
        marks, height = draw(chart, self._canvas)
        self._marks.append(_moved(0, self.height, marks))
        self.height += height

    def at(self, x: float, y: float, scale: float = 1) -> h.Element:
        """All of it, with its top left corner at a place."""
        return _moved(x, y, self._marks, scale)


def picture(chart: Chart, basis: str) -> Picture:
    """One chart with its heading, and under it what it rests on."""
    width, margin = 680, 24
    column = _Column(width - 2 * margin)
    column.text(chart.title, 18, bold=True)
    column.text(chart.subtitle, 13, fill=_SOFT_INK)
    column.height += 6
    column.key(chart)
    column.height += 6
    column.chart(chart)
    column.height += 8
    column.text(basis, 11, fill=_SOFT_INK)
    return _picture(chart.title, width, column.height + 2 * margin, [column.at(margin, margin)])


def slide(sheet: Sheet) -> Picture:
    """A brief at 16:9: its headline, a column for each question, and what it rests on."""
    width, height, margin, gutter = 1280, 720, 44, 36
    # The largest size at which everything fits, so that nothing is ever cut off.
    for percent in range(108, 40, -4):
        scale = percent / 100
        inner = (width - 2 * margin) / scale
        marks, needed = _slide_content(sheet, inner, gutter, (height - 2 * margin + 22) / scale)
        if needed * scale <= height - 2 * margin + 22:
            break
    band = h.rect(width=str(width), height="8", fill=ACCENT)
    return _picture(sheet.title, width, height, [band, _moved(margin, margin - 8, marks, scale)])


def _slide_content(
    sheet: Sheet, width: float, gutter: float, height: float
) -> tuple[list[h.Node], float]:
    """The marks, with the small print at the foot of `height`, and the least height they need."""
    head, foot = _Column(width), _Column(width)
    head.text(sheet.title, 14, bold=True, fill=ACCENT)
    head.height += 4
    head.text(sheet.headline, 27, bold=True)
    foot.text(f"{sheet.basis} {sheet.legend}", 12, fill=_SOFT_INK)

    pitch = (width + gutter) / len(sheet.panels)
    columns = [(_Column(pitch - gutter), panel) for panel in sheet.panels]

    def level(gap: float) -> None:
        lowest = max(column.height for column, _ in columns)
        for column, _ in columns:
            column.height = lowest + gap

    for number, (column, panel) in enumerate(columns, 1):
        column.text(f"{number}. {panel.question}", 15, fill=_SOFT_INK)
    level(2)
    for column, panel in columns:
        column.text(panel.answer, 21, bold=True, fill=ACCENT)
    level(6)
    for column, panel in columns:
        column.text(panel.reason, 14.5)
    level(14)
    for column, panel in columns:
        column.text(panel.chart.title, 13, bold=True)
        column.text(panel.chart.subtitle, 12, fill=_SOFT_INK)
    level(6)
    for column, panel in columns:
        column.chart(panel.chart)
    level(0)

    top, tall = head.height + 22, columns[0][0].height
    marks: list[h.Node] = [head.at(0, 0), foot.at(0, height - foot.height)]
    rules = Canvas(1, MUTED)
    for number, (column, _) in enumerate(columns):
        marks.append(column.at(number * pitch, top))
        if number:
            x = number * pitch - gutter / 2
            marks.append(rules.line(x, top, x, top + tall, stroke_opacity="0.35"))
    return marks, top + tall + 10 + foot.height


def _moved(x: float, y: float, marks: list[h.Node], scale: float = 1) -> h.Element:
    return h.g(transform=f"translate({x:.1f} {y:.1f}) scale({scale:g})")[marks]


def _picture(title: str, width: float, height: float, marks: list[h.Node]) -> Picture:
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    frame = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": "0 0 {width} {height}".format(**size),
    }
    svg = h.svg(frame, font_family=_FONTS, role="img", **size)[
        h.title[printable(title)], h.rect(fill="#ffffff", **size), marks
    ]
    return Picture(str(svg), title)
