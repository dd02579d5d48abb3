"""Tests and models that come from outside: matching them to the data, and refusing leaks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data.dataset import Dataset, as_list
from engine.errors import InputError
from engine.evaluation.splits import HeldOut, Split, hide_choices
from engine.predictors import Model, ScoreTable
from engine.text.studies import notes as say

_TELLING = 20
"""So many hidden ratings that are all reproduced, or all skipped, cannot be luck."""


def given_splits(data: Dataset, test: Any) -> tuple[list[Split], list[str]]:
    """`evaluate`'s `test` as splits of the data, with a sentence on any rows that do not fit it."""
    if isinstance(test, str | Path | pd.DataFrame):
        test = _read(test)
    elif isinstance(test, Dataset):
        test = HeldOut(test, np.arange(test.observed.nnz)).table()
    elif isinstance(test, Mapping):
        rows = [(str(group), str(item)) for group, items in test.items() for item in as_list(items)]
        test = pd.DataFrame(rows, columns=["group", "item"])
    elif isinstance(test, HeldOut):
        split, notes = _from_table(data, test.table())
        about = {name: getattr(test, name) for name in ("name", "description", "spares_users")}
        named = replace(split.test, **about)
        return [Split(split.train, named)], notes
    if isinstance(test, pd.DataFrame):
        split, notes = _from_table(data, test)
        return [split], notes
    splits = [test] if isinstance(test, Split) or not isinstance(test, Iterable) else list(test)
    if not splits or not all(isinstance(split, Split) for split in splits):
        raise InputError(
            "test must be a split, several splits, or a table of hidden ratings (user, item, "
            "rating) or of hidden choices (group, item)."
        )
    if any(split.train.numbering != data.numbering for split in splits):
        raise InputError(f"The split was made from other data than {data.name}.")
    return splits, []


def _read(source: str | Path | pd.DataFrame) -> pd.DataFrame:
    """A file or frame as user or group, item and any rating, under any of their usual names."""
    from engine.io.cells import read_ids, read_numbers
    from engine.io.roles import ITEMS, PEOPLE, VALUES
    from engine.io.sources import open_side

    table = open_side(source, "The test")[0]
    people, groups, items = table.named(*PEOPLE), table.named("group"), table.named(*ITEMS)
    if not (table.header and (people or groups) and items):
        raise InputError(
            f"{table.name} needs the columns user and item, or group and item. "
            "Ratings in any other layout can be read with engine.load first."
        )
    names = {"user" if people else "group": (people or groups)[0], "item": items[0]}
    rows = pd.DataFrame({role: read_ids(table.cells[n], n).each() for role, n in names.items()})
    for name in table.named(*VALUES)[:1]:
        rows["rating"] = read_numbers(table.cells[name], name).values
    # A row that could not be split into cells is counted with those that match nothing.
    return rows.reindex(range(len(rows) + len(table.skipped))).fillna(dict.fromkeys(names, ""))


def _from_table(data: Dataset, table: pd.DataFrame) -> tuple[Split, list[str]]:
    """Whatever the table holds is taken out of the training side, if the data has it too."""
    owner = "user" if "user" in table else "group"
    owners, items = table[owner], table["item"]
    columns = data.items.get_indexer(items)
    rows = data.users.get_indexer(owners) if owner == "user" else np.zeros(len(table), dtype=int)
    known = (rows >= 0) & (columns >= 0)
    if not known.any():
        raise InputError(f"No row of the test names a {owner} and an item that {data.name} has.")
    unknown = int((~known).sum())
    if owner == "group":  # a choice that no list could hold stays in the test, as a miss
        chosen = items.groupby(owners, sort=False).unique().map(tuple).to_dict()
        notes = [say.unknown_choices(unknown, data)] if unknown else []
        return hide_choices(data, chosen, "given choices"), notes
    notes = [say.unknown_test_rows(unknown, data)] if unknown else []
    cells, last = np.unique(_flat(data, rows, columns)[known][::-1], return_index=True)
    values = _ratings(data, table[known])[::-1][last]
    observed = sparse.csr_array((values, np.divmod(cells, len(data.items))), data.observed.shape)
    hidden = replace(data, observed=observed, times=None)
    train = data.subset(~np.isin(_flat(data, data.rows, data.observed.indices), cells))
    if not train.observed.nnz:
        raise InputError(f"The test holds all of {data.name}, so nothing is left to learn from.")
    test = HeldOut(hidden, np.arange(len(cells)), "given ratings", spares_users=True)
    return Split(train, test), notes


def _ratings(data: Dataset, table: pd.DataFrame) -> np.ndarray:
    """A table with no ratings lists likes, and so does any table of plays or picks."""
    if data.kind != "ratings" or "rating" not in table:
        return np.full(len(table), data.scale.high, dtype=np.float32)
    ratings = table["rating"].to_numpy(np.float32)
    if (missing := np.isnan(ratings)).any():
        user, item = table.loc[missing, ["user", "item"]].iloc[0]
        raise InputError(f"The test has no number as the rating of {item!r} by {user!r}.")
    return ratings


def _flat(data: Dataset, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """One number for each cell of users × items."""
    return rows.astype(np.int64) * len(data.items) + columns


def check_unseen(name: str, model: Model, split: Split) -> list[str]:
    """Refuse a ready-made model that is known to have seen what the split hides.

    Returns a sentence for scores of which that cannot be known.
    """
    seen, test = model.data, split.test
    if seen.numbering != split.train.numbering:
        raise InputError(
            f"{name} was made for other users or items than {split.train.name} has. "
            "Fit it on the split's own training side, split.train."
        )
    if isinstance(model, ScoreTable):
        return _check_scores(name, model, test)
    hidden = _flat(seen, test.user_positions, test.item_positions)
    leaked = np.isin(hidden, _flat(seen, seen.rows, seen.observed.indices)).sum()
    for group, items in test.choices.items():
        leaked += len(set(items) & set(seen.choices.get(group, ())))
    if leaked:
        what = "choices" if test.choices else "ratings"
        raise InputError(
            f"{name} was fitted on {leaked:,} of the hidden {what}, so it cannot be tested on "
            "them. Fit it on split.train, and pass test=split."
        )
    return []


def _check_scores(name: str, model: ScoreTable, test: HeldOut) -> list[str]:
    if model.split and model.split != test.id:
        raise InputError(
            f"{name} belongs to {model.split}, and this test is {test.id}. "
            "Test scores on the split that they were trained on."
        )
    data, given = test.data, model.given.tocoo()
    scored = _flat(data, *given.coords)
    hidden = _flat(data, test.user_positions, test.item_positions)
    _, in_scores, in_test = np.intersect1d(scored, hidden, return_indices=True)
    truth = data.observed.data[test.cells][in_test]
    if len(truth) >= _TELLING and np.ptp(truth) and np.allclose(given.data[in_scores], truth):
        raise InputError(f"{name} repeats the hidden ratings exactly, so it has seen them.")
    # A system that knew of a rating leaves that cell out, however much else it scores.
    share_scored = np.diff(model.given.indptr)[test.user_positions] / len(data.items)
    if not len(truth) and (share_scored > 0.5).sum() >= _TELLING:
        raise InputError(
            f"{name} scores most items but none of the hidden ones, so it has seen which they are."
        )
    return [] if model.split else [say.untied_scores(name)]
