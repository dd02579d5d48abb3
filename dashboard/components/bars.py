"""Bars as HTML. A Plotly chart in their place would double the time that a repaint takes."""

from collections.abc import Iterable
from math import isnan
from typing import NamedTuple

import htpy as h

from dashboard.components.charts import ACCENT


class Bar(NamedTuple):
    """`text` is printed beside the bar, and a `strong` one is the one to look at."""

    label: h.Node
    value: float
    text: h.Node
    colour: str = ACCENT
    strong: bool = False


def bars(
    rows: Iterable[Bar], high: float = 1, low: float = 0, line: float | None = None
) -> h.Element:
    """Bars that start from zero, on a scale from `low` to `high`, with a dashed `line` across."""

    def along(value: float) -> float:
        return 100 * (min(max(value, low), high) - low) / (high - low)

    def drawn(bar: Bar) -> h.Element:
        left, right = sorted([along(0), along(0 if isnan(bar.value) else bar.value)])
        fill = h.i(style=f"left:{left:.1f}%;width:{right - left:.1f}%;background:{bar.colour}")
        rule = None if line is None else h.u(style=f"left:{along(line):.1f}%")
        return h.li(class_={"strong": bar.strong})[
            h.span[bar.label], h.div[fill, rule], h.span[bar.text]
        ]

    return h.ul(".bars")[[drawn(bar) for bar in rows]]
