"""Naming points and lines on the chart itself, so that no meaning rests on a legend's colours."""

from collections.abc import Sequence
from html import unescape
from typing import Any

import numpy as np

_LINE = 18
"""The pixels that one name needs."""
_FRAME = 90
"""The pixels of a chart's height that its margins and lower axis take."""


def names(
    labels: Sequence[str],
    points: Sequence[tuple[float, float]],
    at: Sequence[float],
    colours: Sequence[str],
    span: tuple[float, float],
    pixels: int,
) -> list[dict[str, Any]]:
    """Annotations that start or end at x = `at`, each joined to its point, and no two level.

    `span` is the range of the y axis, and `pixels` the height of the chart.
    """
    wanted = np.array([y for _, y in points])
    order = np.argsort(wanted, kind="stable")
    stairs = np.arange(len(wanted)) * _LINE * (span[1] - span[0]) / (pixels - _FRAME)
    lowered = wanted[order] - stairs
    # Halfway between pushing crowded names up and pushing them down.
    spread = (np.maximum.accumulate(lowered) + np.minimum.accumulate(lowered[::-1])[::-1]) / 2
    heights = (np.clip(spread, span[0], span[1] - stairs[-1]) + stairs)[np.argsort(order)]
    return [
        {"text": label, "x": x, "y": y, "ax": start, "ay": level, "axref": "x", "ayref": "y"}
        | {"xanchor": "left" if start >= x else "right", "font": {"size": 13}}
        | {"arrowcolor": colour, "arrowwidth": 1, "arrowside": "none", "standoff": 6}
        for label, (x, y), start, level, colour in zip(
            labels, points, at, heights.tolist(), colours, strict=True
        )
    ]


def height(labels: Sequence[str]) -> int:
    """The least height of a chart that holds so many names."""
    return _LINE * (len(labels) + 1) + _FRAME


def room(labels: Sequence[str] = ()) -> dict[str, float]:
    """Margins that leave space for any names on the right of the plot."""
    widest = max((len(unescape(label)) for label in labels), default=0)
    return {"l": 64, "r": 12 + 6.5 * widest, "t": 28, "b": 60}
