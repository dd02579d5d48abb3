"""People and items by name: which that look alike are two, and which that differ are one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.io.aliases import is_id
from engine.io.cells import Ids, read_ids
from engine.io.roles import Plan


def read_side(plan: Plan, role: str) -> Ids:
    """The person or the item on each row. Several columns, such as a name's parts, make one id."""
    names = plan.columns(role)
    cells = plan.table.cells[names[0]]
    if len(names) > 1:
        texts = [plan.table.cells[name].cast(pa.string()).fill_null("") for name in names]
        cells = pc.binary_join_element_wise(*texts, " ")
    ids = read_ids(cells, names[0])
    is_titled = role == "item" and not is_id(names[0]) and not ids.names.str.isdigit().all()
    return _separate_namesakes(plan, ids) if is_titled else ids


def _separate_namesakes(plan: Plan, items: Ids) -> Ids:
    """Items known only by title are told apart by artist or year, as covers and remakes are."""
    offered = [n for n in plan.table.names if plan.roles.get(n, "detail") == "detail"]
    for name in plan.table.named("artist", "year", among=offered):
        marks = plan.table.ids(name)
        width = len(marks.names) + 1
        codes, pairs = pd.factorize(items.codes.astype(np.int64) * width + marks.codes + 1)
        item, mark = np.divmod(pairs, width)
        known = (item >= 0) & (mark > 0)
        shared = np.bincount(item[known], minlength=len(items.names)) > 1
        # A year that varies within most titles is when they were rated, not made.
        is_date = plan.table.means(name) == "year" and shared.mean() > 0.5 and len(shared) > 1
        if shared.any() and not is_date:
            titles = pd.Series(items.names[item]).where(item >= 0, "")
            marked = known & shared[item]
            titles[marked] += " (" + marks.names[mark[marked] - 1].array + ")"
            items = Ids(codes, pd.Index(titles)).renamed(titles)
            plan.notes.append(f"Items that share a name were told apart by {name!r}.")
    return items


def usual_spellings(ids: Ids, entries: np.ndarray) -> pd.Series | None:
    """For each name, its commonest form among those that differ only in capitals or punctuation.

    None if no two names are so alike, or if they are codes such as aX3, in which case matters.
    """
    if ids.names.str.isdigit().all():
        return None
    keys = ids.names.str.normalize("NFKC").str.lower().str.replace("’", "'")
    keys = keys.str.replace(r"(.)\.$", r"\1", regex=True)
    is_code = ids.names.str.contains("[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z]")
    if keys.is_unique or np.mean(is_code) > 0.3:  # a few real names look so: McKay, Se7en
        return None
    uses = np.bincount(ids.codes[entries], minlength=len(keys))
    ranked = pd.DataFrame({"key": keys, "uses": -uses, "name": ids.names})
    return ranked.sort_values(["uses", "name"]).groupby("key")["name"].first()[keys]
