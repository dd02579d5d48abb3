"""A sheet of people by items, or of items by people, as a long table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.io.cells import distinct, read_numbers, tidy
from engine.io.columns import value_columns
from engine.io.companions import detail_columns
from engine.io.options import NO_COLUMN, Options
from engine.io.sheet import form_items, is_total
from engine.io.table import MISSING, Skipped, Table


def lengthen(table: Table, options: Options) -> tuple[Table, bool | None]:
    """One row for each filled cell, under user, item, rating and any times and details.

    Also says whether 0 was read as unseen, or None if the sheet has no zeros. It is by default
    when no cell is blank and none is negative, since the sheet then has no other way to say so.
    """
    names = value_columns(table, options)
    if not names:
        raise InputError(f"No column of {table.name} holds numbers, so it has no ratings.")
    by_person = options.layout == "wide"
    label = options.user if by_person else options.item
    if label == NO_COLUMN:
        labels = pd.Series(np.arange(table.cells.num_rows) + 1).astype("str")
    else:
        labels = tidy(table.cells[label].cast(pa.string()).fill_null("").to_pandas())
    totals = np.array([is_total(text) for text in labels.tolist()])
    skipped = [
        Skipped(int(line), "A row of totals", [text])
        for line, text in zip(table.line(np.flatnonzero(totals)), labels[totals], strict=True)
    ]

    row, heading, values = _filled(table, names, ~totals)
    numbers = read_numbers(values, "ratings", options.decimal).values
    unseen = None
    if (numbers == 0).any():
        is_full = len(row) == len(names) * (~totals).sum()
        unseen = options.zero_is_unseen
        unseen = bool(is_full and not (numbers < 0).any()) if unseen is None else unseen
    order = np.argsort(row, kind="stable")
    order = order[numbers[order] != 0] if unseen else order
    row, heading = row[order], heading[order]

    sides = [pa.array(labels.tolist()).take(row), pa.array(_item_names(names)).take(heading)]
    columns = dict(zip(["user", "item"], sides if by_person else sides[::-1], strict=True))
    columns["rating"] = values.take(order)
    if options.time != NO_COLUMN:
        columns[str(options.time)] = table.cells[options.time].take(row)
    if not by_person:
        taken = {*names, label, options.time}
        spare = [name for name in table.names if name not in taken]
        columns |= {name: table.cells[name].take(row) for name in detail_columns(spare).values()}
    long = replace(table, cells=pa.table(columns), lines=table.line(row))
    return replace(long, skipped=table.skipped + skipped), unseen


def _filled(
    table: Table, names: list[str], wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, pa.ChunkedArray]:
    """The row, the position among `names` and the text of each cell that is not blank."""
    parts = [part for name in names for part in table.cells[name].cast(pa.string()).chunks]
    stacked = pa.chunked_array(parts, pa.string())
    is_filled = pc.not_equal(stacked, "")
    cells = pc.indices_nonzero(is_filled).to_numpy().astype(np.int64)
    heading, row = np.divmod(cells, table.cells.num_rows)
    codes, texts = distinct(stacked.filter(is_filled))
    kept = ~texts.str.lower().isin(MISSING).to_numpy()[codes] & wanted[row]
    return (
        row[kept],
        heading[kept],
        pa.chunked_array([texts.tolist()], pa.string()).take(codes[kept]),
    )


def _item_names(names: list[str]) -> list[str]:
    """A form's items go by their own names, unless two questions ask about the same one."""
    asked = form_items(names)
    items = [asked.get(name, name) for name in names]
    return items if len(set(items)) == len(items) else names
