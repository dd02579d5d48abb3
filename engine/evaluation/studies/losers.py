"""Kinds of member, and how each fares under one list beside another."""

import numpy as np
import pandas as pd

from engine.evaluation.intervals import Estimate, mean_of
from engine.text.studies import brief as say

_MOST_VALUES = 6
"""The bars that a slide has room for."""
_FEWEST_PEOPLE = 5
"""A value that fewer people share is put with the others, so that no bar is about one person."""

Kinds = dict[str, np.ndarray]
"""For each kind of member, which rows are theirs."""


def by_history_and_taste(members: pd.DataFrame) -> Kinds:
    """The lowest and highest thirds of people, by length of history and by how mainstream."""
    kinds = {}
    for column in "history", "mainstream":
        rank = members["member"].map(members.groupby("member")[column].mean().rank(pct=True))
        low, high = say.KINDS_OF_MEMBER[column]
        kinds[low], kinds[high] = (rank <= 1 / 3).to_numpy(), (rank > 2 / 3).to_numpy()
    return kinds


def by_role(members: pd.DataFrame) -> Kinds:
    """Account holders, and everyone else."""
    holder = members["holder"].to_numpy()
    return dict(zip(say.KINDS_OF_MEMBER["holder"], (holder, ~holder), strict=True))


def by_column(members: pd.DataFrame, column: pd.Series) -> Kinds:
    """By a column of a table of people: its commonest values, or the thirds of a number."""
    values = column.reindex(members["member"].unique()).dropna()
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > _MOST_VALUES:
        bands = values.groupby(pd.qcut(values, 3, labels=False, duplicates="drop"))
        spans = [say.span(band.min(), band.max()) for _, band in bands]
        names, order = bands.ngroup().map(dict(enumerate(spans))), spans
    else:
        names = values.convert_dtypes().astype("str")
        order = names.value_counts().index.tolist()
    counts = names.value_counts()
    order = [name for name in order if counts[name] >= _FEWEST_PEOPLE][: _MOST_VALUES - 1]
    own = members["member"].map(names)
    kinds = {name: (own == name).to_numpy() for name in order}
    kinds[say.OTHER_VALUES] = ~own.isin(order).to_numpy()
    return {say.kind_by_column(str(column.name), name): rows for name, rows in kinds.items()}


def gains(ours: pd.DataFrame, theirs: pd.DataFrame, kinds: Kinds) -> pd.DataFrame:
    """For each kind: the share served by our list and by theirs, and the gain with its interval.

    The two tables hold the same members in the same order.
    """
    served, instead = ours["hit_rate"].to_numpy(), theirs["hit_rate"].to_numpy()
    rows = []
    for kind, chosen in kinds.items():
        if (chosen := chosen & ~np.isnan(served)).any():
            gain = mean_of(ours[chosen], served[chosen] - instead[chosen])
            people = ours.loc[chosen, "member"].nunique()
            rows.append((kind, served[chosen].mean(), instead[chosen].mean(), *gain[:3], people))
    columns = ["kind", "hit_rate", "instead", "gain", "low", "high", "people"]
    return pd.DataFrame(rows, columns=columns)


def estimates(table: pd.DataFrame) -> dict[str, Estimate]:
    """The gains of `gains`, by kind."""
    return {r.kind: Estimate(r.gain, r.low, r.high, r.people) for r in table.itertuples()}


def served_by_one(ours: pd.DataFrame, theirs: pd.DataFrame) -> tuple[float, float, float]:
    """The shares of members served only by their list, only by ours, and by neither."""
    judged = ours["hit_rate"].notna().to_numpy()
    served, instead = (rows["hit_rate"].to_numpy()[judged] > 0 for rows in (ours, theirs))
    return (instead & ~served).mean(), (served & ~instead).mean(), (~served & ~instead).mean()
