"""The Data page's lists, tables and charts. As HTML they repaint far sooner than Plotly's would."""

from collections.abc import Iterable, Sequence

import htpy as h
import pandas as pd

from dashboard.components.charts import ACCENT

_MOST_TICKS, _LETTERS_ACROSS = 10, 48


def bullets(sentences: Iterable[str]) -> h.Element:
    """A short list of sentences."""
    return h.ul(".notes")[[h.li[sentence] for sentence in sentences]]


def plain_table(frame: pd.DataFrame) -> h.Element:
    """A few rows of text."""
    return h.table(".plain")[
        h.thead[h.tr[[h.th(scope="col")[name] for name in frame.columns]]],
        h.tbody[[h.tr[[h.td[h.bdi[text]] for text in row]] for row in frame.to_numpy().tolist()]],
    ]


def column_chart(labels: Sequence[str], values: Sequence[int], x: str, y: str) -> h.Element:
    """A column for each label, under the axis titles `x` and `y`. Hovering gives its value."""
    most = max(values)
    columns = [
        h.i(title=f"{label}: {value:,} {y.lower()}", style=f"height:{100 * value / most:.1f}%")
        for label, value in zip(labels, values, strict=True)
    ]
    # Labels are thinned until those that are left have room at a phone's width.
    room = min(_MOST_TICKS, _LETTERS_ACROSS // (max(map(len, labels)) + 1))
    step = -(-len(labels) // max(room, 1))
    ticks = [h.span(style=f"grid-column:{n + 1}")[labels[n]] for n in range(0, len(labels), step)]
    summary = f"{y} by {x.lower()}. The highest column is {labels[values.index(most)]}: {most:,}."
    return h.figure(
        ".columns", role="img", aria_label=summary, style=f"--count:{len(values)};--fill:{ACCENT}"
    )[
        h.p(".top")[f"Tallest: {most:,} {y.lower()}"],
        h.div(".plot")[columns],
        h.div(".ticks")[ticks],
        h.figcaption[x],
    ]
