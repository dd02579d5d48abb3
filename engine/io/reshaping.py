"""Names that are spread over two cells, and items that are gathered in one."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from engine.io.cells import distinct
from engine.io.options import NO_COLUMN, Options
from engine.io.table import Table, take
from engine.io.vocabulary import best, words

_FIRST = ("firstname", "givenname", "forename", "vorname", "prenom")
_LAST = ("lastname", "familyname", "surname", "nachname", "nom")
_SEPARATORS = {";": "semicolons", "|": "bars", ", ": "commas"}


def with_full_names(table: Table) -> Table:
    """First and last names as one column, where nothing else says who. Two Sams are two people."""
    plain = {"".join(words(name)): name for name in table.names[:60]}
    parts = [plain[n] for known in (_FIRST, _LAST) for n in known if n in plain]
    if len(parts) != 2 or best(table.names[:60], "user"):
        return table
    texts = [table.cells[name].cast(pa.string()).fill_null("") for name in parts]
    full = pc.binary_join_element_wise(*texts, " ")
    cells = table.cells.set_column(table.names.index(parts[0]), "Person", full)
    return replace(table, cells=cells.drop_columns(parts[1]))


def with_lists_split(table: Table, options: Options) -> tuple[Table, list[str]]:
    """A row for each item, and a note, where everyone has one row that lists what they picked."""
    item = str(options.item)
    sample = table.sample(item) if options.rating == NO_COLUMN else []
    common = [mark for mark in _SEPARATORS if 2 * sum(mark in c for c in sample) > len(sample)]
    if not common or len(distinct(table.cells[options.user])[1]) < 0.9 * table.cells.num_rows:
        return table, []
    lists = pc.split_pattern(table.cells[item].fill_null(""), common[0])
    picked = pc.list_flatten(lists)
    if pc.count_distinct(picked).as_py() == len(picked):  # nothing is shared: they are titles
        return table, []
    rows = pc.list_parent_indices(lists).to_numpy()
    cells = take(table.cells, rows).set_column(table.names.index(item), item, picked)
    note = f"The lists in {item!r} were split into items at their {_SEPARATORS[common[0]]}."
    return replace(table, cells=cells, lines=table.line(rows)), [note]
