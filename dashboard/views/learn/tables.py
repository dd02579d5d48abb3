"""A scene's tables, as HTML: some to read and some to type in."""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from math import isnan
from typing import Any

import pandas as pd

from dashboard.views.learn.examples import STARS
from dashboard.views.learn.inputs import Inputs, cell
from dashboard.views.learn.parts import panel


def grid(columns: Iterable[str], rows: Mapping[str, Iterable[str]], style: str = "") -> str:
    """A table from HTML headings and each row's cells from `td`."""
    names = list(columns)
    width = f' style="width:{100 / len(names):.1f}%"' if names and "even" in style else ""
    head = "<th></th>" + "".join(f'<th scope="col"{width}>{name}</th>' for name in names)
    body = "".join(
        f'<tr><th scope="row">{row}</th>{"".join(cells)}</tr>' for row, cells in rows.items()
    )
    table = f'<table class="{style}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scroll">{table}</div>'


def td(
    content: str, shade: float = 0, marked: bool = False, *, span: int = 1, faded: bool = False
) -> str:
    """A cell of HTML, shaded from 0 to 1."""
    depth = 0 if isnan(shade) else min(max(shade, 0), 1)
    style = f'class="{"marked " * marked}{"faded" * faded}" style="--shade:{depth:.2f}"'
    return f'<td {style} colspan="{span}">{content}</td>'


def shade(value: float) -> float:
    """The shade of a number of stars. The lowest still shows against an empty cell."""
    return 0.12 + 0.88 * (value - STARS.low) / STARS.span


def fixed(cells: pd.DataFrame) -> dict[str, list[str]]:
    """Rows for `grid`, of ratings that cannot be edited."""
    return {
        escape(row): [td(_text(value), shade(value)) for value in values]
        for row, values in zip(cells.index, cells.to_numpy().tolist(), strict=True)
    }


def editable(
    cells: pd.DataFrame,
    inputs: Inputs,
    shades: pd.DataFrame,
    *,
    marked: Collection[str] = (),
    faded: Collection[str] = (),
    headings: Mapping[str, str] | None = None,
    above: Mapping[str, list[str]] | None = None,
    pick: str = "",
    style: str = "",
) -> str:
    """A table to type in, under any rows `above`. `marked` names cells, and `faded` rows.

    `headings` is HTML for any rows and columns that need more than their name. Entering an empty
    cell sets the edit `pick`.
    """

    first = cell(cells.index[0], cells.columns[0])  # Tab reaches a table; arrows move within it

    def field(row: str, column: str, value: float, depth: float) -> str:
        name = cell(row, column)
        shown = inputs.edits[name] if name in inputs.refused else _text(value)
        box = (
            f'<input inputmode="decimal" name="{escape(name)}" value="{escape(shown)}" size="1" '
            f'maxlength="6" autocomplete="off" aria-label="{escape(row)}, {escape(column)}" '
            f'aria-invalid="{str(name in inputs.refused).lower()}" '
            f'placeholder="{"?" if name in marked else ""}" data-pick="{pick * isnan(value)}" '
            f'class="{"edited" * (name in inputs.edits)}" tabindex="{0 if name == first else -1}">'
        )
        return td(box, depth, name in marked, faded=row in faded)

    def heading(name: str) -> str:
        return (headings or {}).get(name, escape(name))

    columns, arrays = (
        cells.columns.tolist(),
        (cells.to_numpy().tolist(), shades.to_numpy().tolist()),
    )
    rows = {
        heading(row): [field(row, *entry) for entry in zip(columns, *values, strict=True)]
        for row, *values in zip(cells.index, *arrays, strict=True)
    }
    return grid(map(heading, columns), {**(above or {}), **rows}, f"even {style}")


def ratings(
    cells: pd.DataFrame,
    inputs: Inputs,
    heading: str = "Ratings (click to edit)",
    width: float = 1,
    **options: Any,
) -> str:
    """A panel that holds star ratings to type in. The `options` are those of `editable`."""
    return panel(heading, editable(cells, inputs, shade(cells), **options), width=width)


def _text(value: float) -> str:
    return "" if isnan(value) else f"{value:g}"
