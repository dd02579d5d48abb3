"""Tables as HTML, which wraps long titles, prints, reads aloud and repaints faster than a chart."""

from collections.abc import Iterable, Sequence
from html import escape
from math import isnan

import htpy as h
import numpy as np

from dashboard.components.charts import colour

_ROOMY_COLUMNS = 7
"""More columns than this are set in smaller type."""
_FEW = _ROOMY_COLUMNS


def swatch(fill: str, *, square: bool = False) -> h.Element:
    """A spot of colour: round for a member or a community, square for a method."""
    return h.span(class_=["dot", {"square": square}], style=f"background:{fill}")


def member_label(position: int, name: str, detail: h.Node = None) -> h.Fragment:
    """The colour and name of the member at this position in the group, with small print below."""
    return h.fragment[swatch(colour(position)), h.bdi[name], h.small[detail] if detail else None]


def cell(content: h.Node, shade: float | None = None, **attributes: h.Attribute) -> h.Element:
    """A cell for `row`, shaded from 0 to 1. It is clear with no shade, or with NaN."""
    if shade is not None and not isnan(shade):
        attributes["style"] = f"--shade:{min(max(shade, 0), 1):.2f}"
    return h.td(**attributes)[content]


def row(heading: h.Node, cells: Iterable[h.Node], **attributes: h.Attribute) -> h.Element:
    """A row for `table`: its heading, then each `cell`."""
    return h.tr(**attributes)[h.th(scope="row")[heading], list(cells)]


def table(
    corner: h.Node,
    columns: Sequence[h.Node],
    rows: Iterable[h.Node],
    *,
    footer: Sequence[h.Node] = (),
    kind: str = "",
) -> h.Element:
    """Each `row` under the headings of the columns, in a box that scrolls sideways if it must.

    `kind` holds classes for the box. With "even", all columns but the first are equally wide.
    """
    box = h.div(
        class_=["heat-scroll", kind, {"many": len(columns) > _ROOMY_COLUMNS}],
        style=f"--columns:{len(columns)}",
        tabindex="0",
    )
    return box[
        h.table(".heat")[
            h.thead[h.tr[[h.th(scope="col")[heading] for heading in (corner, *columns)]]],
            h.tbody[list(rows)],
            h.tfoot[list(footer)] if footer else None,
        ]
    ]


def dot(fill: str, shape: str = "") -> str:
    """A spot of colour as HTML: round, or else "square"."""
    return f'<span class="{f"dot {shape}".strip()}" style="background:{fill}"></span>'


def member_heading(position: int, name: str, detail: str = "") -> str:
    """A member's colour and name as HTML, with small print below."""
    return (
        dot(colour(position))
        + escape(name)
        + (f"<small>{escape(detail)}</small>" if detail else "")
    )


def heat_table(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    texts: Sequence[Sequence[str]],
    shades: np.ndarray,
) -> str:
    """All headings and `texts` are HTML. `shades` is rows × columns from 0 to 1; NaN is clear."""
    alphas = np.nan_to_num(0.03 + 0.72 * np.clip(shades, 0, 1))
    head = "".join(f'<th scope="col">{heading}</th>' for heading in (corner, *columns))
    body = "".join(
        f'<tr><th scope="row">{row}</th>'
        + "".join(
            f'<td style="background:rgba(43,131,198,{alpha:.2f})">{text}</td>'
            for text, alpha in zip(row_texts, row_alphas, strict=True)
        )
        + "</tr>"
        for row, row_texts, row_alphas in zip(rows, texts, alphas.tolist(), strict=True)
    )
    table = f'<table class="heat"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    kind = "heat-scroll" + " many" * (len(columns) > _FEW)
    return f'<div class="{kind}" style="--columns:{len(columns)}" tabindex="0">{table}</div>'
