"""From groups' lists and what was hidden to a table of results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.baselines import holder_position
from engine.evaluation.group_samples import TrialGroup, known_positions
from engine.evaluation.lists import NOTHING, Lists
from engine.evaluation.ranking import ranking
from engine.evaluation.splits import HeldOut

Columns = dict[str, np.ndarray]
"""Measures, each as lists × members."""
Metric = Callable[[list[str], dict[str, set[str]]], Any]
"""From a list's item ids and each member's hidden likes to a number, or a number by member."""

_WITH_WORST = ("ndcg", "recall", "hit_rate", "own_satisfaction", "common_satisfaction")


def judge(
    group: TrialGroup,
    fits: Sequence[Lists],
    test: HeldOut,
    lengths: np.ndarray,
    metrics: Mapping[str, Metric],
) -> Columns:
    """Measure one group's lists from every fit. `lengths` has the k of each list of one fit."""
    wanted = _wanted(group, test)
    likes = np.count_nonzero(wanted, axis=1)
    # A choice that no list could hold is a miss. A like that none could hold is beside the point.
    chosen = test.choices.get(str(group.id))
    sought = np.full_like(likes, len(chosen)) if chosen else likes
    items = np.vstack([lists.items for lists in fits])
    found = ranking(wanted[:, items], sought[:, None], np.tile(lengths, len(fits)))
    columns = {name: values.T for name, values in found._asdict().items()}
    hits_alone = [np.take_along_axis(wanted, lists.alone, axis=1).cumsum(axis=1) for lists in fits]
    last = np.minimum(lengths, items.shape[1]) - 1
    columns |= {
        "hits_alone": np.where(sought, np.vstack([hits[:, last].T for hits in hits_alone]), np.nan),
        "likes": np.tile(likes.astype(float), (len(items), 1)),
        "own_satisfaction": np.vstack([lists.satisfaction for lists in fits]),
        "coverage": np.repeat([lists.coverage for lists in fits], len(lengths), axis=0),
    }
    if metrics:
        ids = test.data.items.to_numpy(object)
        liked = {m: set(ids[own[:-1]]) for m, own in zip(group.members, wanted, strict=True)}
        for name, metric in metrics.items():
            if name in columns:
                raise InputError(f"{name} is a column of the results already. Rename your metric.")
            values = (metric(ids[row[row != NOTHING]].tolist(), liked) for row in items)
            columns[name] = np.array([_by_member(name, value, group.members) for value in values])
    return columns


def _wanted(group: TrialGroup, test: HeldOut) -> np.ndarray:
    """Members × items: the hidden likes or choices that the group's list could have held.

    One more column, always false, stands for `NOTHING`.
    """
    width = test.liked.shape[1]
    wanted = np.zeros((group.size, width + 1), dtype=bool)
    if test.choices:
        wanted[:, known_positions(test.data, test.choices[str(group.id)])] = True
    else:
        liked = test.liked
        for own, row in zip(wanted, group.rows, strict=True):
            if row >= 0:
                own[liked.indices[liked.indptr[row] : liked.indptr[row + 1]]] = True
    if group.among is not None:
        wanted &= np.isin(np.arange(width + 1), group.among)
    wanted[:, group.barred] = False
    return wanted


def _by_member(name: str, value: Any, members: Sequence[str]) -> list[float]:
    try:
        if isinstance(value, Mapping | pd.Series):
            return [float(value.get(member, np.nan)) for member in members]
        return [np.nan if value is None else float(value)] * len(members)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must return a number, or a number for each member id, not {value!r}."
        ) from None


def tabulate(
    methods: pd.DataFrame, groups: Sequence[TrialGroup], columns: Columns, train: Dataset, by: str
) -> pd.DataFrame:
    """A row for each of the `methods` and each group, or each member of each group."""
    about = pd.DataFrame(
        [(g.size, g.cohesion, g.id, g.members) for g in groups],
        columns=["size", "cohesion", "group", "members"],
    )
    counts = np.r_[train.user_counts, 0]  # the last is for row -1, a member whom the data lacks
    histories = [counts[group.rows] for group in groups]
    if by == "member":
        about = about.explode("members").rename(columns={"members": "member"})
        about["member"] = about["member"].astype("str")
        about["history"] = np.concatenate(histories)
        about["mainstream"] = _mainstream(train)[np.concatenate([g.rows for g in groups])]
        holders = [np.arange(len(own)) == holder_position(own) for own in histories]
        about["holder"] = np.concatenate(holders)
    else:
        cells = np.array([max(group.size * len(group.rated), 1) for group in groups])
        about["sparsity"] = 1 - np.array([own.sum() for own in histories]) / cells
        width = len(train.items)
        about["candidates"] = [len(group.candidates(width)) for group in groups]
        sizes = about["size"].to_numpy()
        columns = _by_group(columns, sizes.cumsum() - sizes)
    values = {name: column.ravel() for name, column in columns.items()}
    return methods.merge(about, how="cross").assign(**values)


def _mainstream(train: Dataset) -> np.ndarray:
    """For each user and for row -1, the mean share of users who know each of their items."""
    popularity = train.item_counts[train.observed.indices] / len(train.users)
    counts = np.r_[train.user_counts, 0]
    return np.bincount(train.rows, popularity, len(counts)) / np.where(counts, counts, np.nan)


def _by_group(columns: Columns, starts: np.ndarray) -> Columns:
    """The mean and the worst-off among the members who can be judged."""
    grouped = {}
    for name, values in columns.items():
        known = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=int)
        total = np.add.reduceat(np.nan_to_num(values), starts, axis=1)
        grouped[name] = total / np.where(known, known, np.nan)
        if name in _WITH_WORST:
            grouped[f"worst_{name}"] = np.fmin.reduceat(values, starts, axis=1)
    return grouped
