"""Tables as HTML, which wraps long titles, prints, reads aloud and repaints faster than a chart."""

from collections.abc import Iterable, Sequence
from math import isnan

import htpy as h

from dashboard.components.charts import colour

_ROOMY_COLUMNS = 7
"""More columns than this are set in smaller type."""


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
