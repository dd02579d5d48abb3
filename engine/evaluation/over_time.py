"""A group's list at each snapshot of a timeline, from nothing that happened after it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import call
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine import groups, progress
from engine.data.dataset import Dataset, Group
from engine.data.person import Person
from engine.errors import InputError
from engine.network import Timeline
from engine.network.windows import Window
from engine.predictors import Model, fit

MOST_RATINGS, SHORTLIST = 200_000, 1_500
"""A window with more ratings is cut to its most rated items, then to a sample of its users."""


@dataclass(frozen=True, eq=False)
class Moment:
    """The group at one snapshot. Items are positions in the data set's items."""

    label: str
    rated: np.ndarray
    """What any member had rated by then."""
    recommended: np.ndarray
    """The list, best first."""
    satisfaction: pd.Series
    """By member id; NaN for a member who had rated nothing yet."""
    note: str = ""
    """Why there is no list, if there is none."""
    sampled: bool = False
    """Whether the model learnt from only a part of its window."""


def group_over_time(
    timeline: Timeline,
    group: Group,
    predictor: str = "match",
    strategy: str = "average",
    k: int = 10,
    *,
    parameters: Mapping[str, Any] | None = None,
    filters: Mapping[str, Any] | None = None,
    weights: Sequence[float] | None = None,
    cache: Callable[..., Any] = call,
    **options: Any,
) -> list[Moment]:
    """What the group would have been offered at the end of each snapshot.

    The predictor, with its `parameters`, learns from the snapshot's window, and only items rated
    in that window are candidates. Members bring all that they had rated by its end, and those who
    had rated nothing sit out. A guest's ratings have no date, so they count throughout.
    `filters` go to `ballot` and `options` to `decide`. The slow steps run through `cache`, such
    as `engine.cache.stored`.
    """
    data = timeline.data
    people = data.people(group)
    ids = [person.id for person in people]
    users = tuple(person.id for person in people if person.row is not None)
    say = pd.Series(1.0 if weights is None else weights, index=ids)
    moments = []
    for step, snapshot in enumerate(timeline):
        progress.report(step / len(timeline), f"Recommending as of {snapshot.label}")
        past = cache(_histories, data, users, snapshot.end)
        then = [past.get(person.id, person) for person in people]
        present = [person for person in then if len(person.items)]
        nothing = np.empty(0, dtype=np.int32)
        rated = np.unique(np.concatenate([nothing, *(person.items for person in present)]))
        moment = Moment(snapshot.label, rated, nothing, pd.Series(np.nan, index=ids))
        if not present or not snapshot.rated:
            who = "Nobody rated anything then" if present else "No member had rated anything yet"
            moments.append(replace(moment, note=f"{who}."))
            continue
        try:
            with progress.listening(None):
                window = Window(snapshot.start, snapshot.end)
                model, sampled = cache(_fit, data, window, predictor, **(parameters or {}))
            ballot = _ballot(data, model, present, **(filters or {}))
        except InputError as refusal:
            moments.append(replace(moment, note=str(refusal)))
            continue
        voices = say[ballot.members]
        listed = groups.decide(
            ballot, strategy, k, weights=voices if voices.any() else None, **options
        )
        satisfaction = listed.satisfaction.reindex(ids)
        items = data.positions(listed.items)
        moments.append(Moment(snapshot.label, rated, items, satisfaction, sampled=sampled))
    return moments


def turnover(moments: Sequence[Moment]) -> float | None:
    """The mean share of a list that was not on the list before; None with fewer than two."""
    lists = [moment.recommended for moment in moments if len(moment.recommended)]
    shares = [1 - np.isin(new, old).mean() for old, new in pairwise(lists)]
    return float(np.mean(shares)) if shares else None


def _fit(data: Dataset, window: Window, predictor: str, **parameters: Any) -> tuple[Model, bool]:
    """A model of one window, and whether the window was too large to use in full."""
    keep = np.zeros(data.observed.nnz, dtype=bool)
    keep[window.cells(data)] = True
    part = data.subset(keep)
    large = window.end is not None and part.observed.nnz > MOST_RATINGS
    return fit(_shortlisted(part) if large else part, predictor, **parameters), large


def _shortlisted(data: Dataset) -> Dataset:
    """The other items leave the data set too, since a fit's cost follows its number of items."""
    items = np.sort(data.most_rated(SHORTLIST))
    stride = -(-data.item_counts[items].sum() // MOST_RATINGS)
    part = data.subset(np.isin(data.observed.indices, items) & (data.rows % stride == 0))
    cells = part.observed
    columns = items.searchsorted(cells.indices).astype(np.int32)
    observed = sparse.csr_array((cells.data, columns, cells.indptr), (len(data.users), len(items)))
    return replace(part, items=data.items[items], observed=observed)


def _ballot(
    data: Dataset, model: Model, people: list[Person], exclude: Sequence[str] = (), **filters: Any
) -> groups.Ballot:
    """A ballot on the model's own items, without those that nobody rated in its window."""
    known = model.data
    places = known.items.get_indexer(data.items).astype(np.int32)
    seen = []
    for person in people:
        own = places[person.items] >= 0
        arrays = {name: getattr(person, name) for name in ("ratings", "times", "plays")}
        kept = {name: array[own] for name, array in arrays.items() if array is not None}
        items = places[person.items[own]]
        seen.append(replace(person, items=items, numbering=known.numbering, **kept))
    vetoed = [item for item in exclude if str(item) in known.items]
    ballot = groups.ballot(model, seen, exclude=vetoed, **filters)
    return ballot.without(np.flatnonzero(known.item_counts == 0), "unseen")


def _histories(data: Dataset, users: Sequence[str], end: pd.Timestamp | None) -> dict[str, Person]:
    """The users as they were. Ratings that derive from plays derive from the plays until then."""
    if end is None or data.times is None:
        return {}
    past = data.subset(data.times < end.to_datetime64())
    return {user: past.person(user) for user in users}
