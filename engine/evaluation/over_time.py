"""A group's list at each snapshot of a timeline, from nothing that happened after it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine import groups, progress
from engine.data.dataset import Dataset, Group
from engine.data.person import Person
from engine.errors import InputError, expect
from engine.network import Snapshot, Timeline
from engine.predictors.model import PREDICTORS, fit_for_few

__all__ = ["GroupAtSnapshot", "group_over_time", "turnover"]

MOST_RATINGS, SHORTLIST = 200_000, 1_500
"""A window with more ratings is cut to its most rated items, then to a sample of its users.

That holds the slowest predictor to about a second a snapshot.
"""


@dataclass(frozen=True, eq=False, repr=False)
class GroupAtSnapshot:
    """What a group would have been offered at the end of one snapshot.

    Attributes
    ----------
    label : str
        The snapshot's.
    rated : list of str
        The ids of the items that any member had rated by then.
    recommended : list of str
        The ids of the list, best first.
    satisfaction : pandas.Series
        By member id; NaN for a member who had rated nothing yet.
    note : str
        Why there is no list, if there is none.
    sampled : bool
        Whether the model learnt from only a part of its window.
    """

    label: str
    rated: list[str]
    recommended: list[str]
    satisfaction: pd.Series
    note: str = ""
    sampled: bool = False

    def __repr__(self) -> str:
        return f"<GroupAtSnapshot {self.label}: {self.note or ', '.join(self.recommended)}>"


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
    measure: str = "share",
    threshold: float | None = None,
    combine: str = "predictions",
    **strategy_parameters: Any,
) -> list[GroupAtSnapshot]:
    """Find what a group would have been offered at the end of each snapshot.

    The predictor learns from the snapshot's window, and only items rated in that window are
    candidates. Members bring all that they had rated by its end, and those who had rated nothing
    sit out. A guest's ratings have no date, so they count throughout.

    Parameters
    ----------
    timeline : Timeline
        From `engine.timeline`.
    group : iterable of user ids or Person
    predictor, strategy : str, default "match" and "average"
        Keys of `engine.PREDICTORS` and `engine.STRATEGIES`.
    k : int, default 10
        The length of each list.
    parameters : mapping, optional
        The predictor's own.
    filters : mapping, optional
        Keywords of `engine.groups.ballot` that narrow the candidates.
    weights, measure, threshold, combine
        As in `engine.recommend`.
    **strategy_parameters
        The strategy's own.

    Returns
    -------
    list of GroupAtSnapshot
        One for each snapshot.

    Raises
    ------
    InputError
        If a member, a method or a parameter is unknown.

    Examples
    --------
    >>> import engine
    >>> timeline = engine.timeline(engine.load("music"), window=1000, step=1000)
    >>> [len(then.recommended) for then in group_over_time(timeline, ["1", "2"], k=3)]
    [3, 3]
    """
    ballots = ballots_over_time(timeline, group, predictor, parameters, filters)
    deciding = {"measure": measure, "threshold": threshold, "combine": combine}
    return decide_over_time(ballots, strategy, k, weights, **deciding, **strategy_parameters)


def turnover(lists: Sequence[GroupAtSnapshot]) -> float | None:
    """Measure how fast a group's list changes.

    Parameters
    ----------
    lists : sequence of GroupAtSnapshot
        From `group_over_time`.

    Returns
    -------
    float or None
        The mean share of a list that was not on the list before; None with fewer than two.
    """
    made = [set(then.recommended) for then in lists if then.recommended]
    shares = [len(new - old) / len(new) for old, new in pairwise(made)]
    return float(np.mean(shares)) if shares else None


Ballots = list[tuple[GroupAtSnapshot, groups.Ballot | None]]
"""For each snapshot, the group with no list yet, and its ballot if it has one."""


def ballots_over_time(
    timeline: Timeline,
    group: Group,
    predictor: str,
    parameters: Mapping[str, Any] | None,
    filters: Mapping[str, Any] | None,
) -> Ballots:
    """The slow half of `group_over_time`, which no strategy or length of list changes."""
    expect(timeline, Timeline, "engine.timeline")
    PREDICTORS[predictor].check(parameters or {})
    data = timeline.data
    people = data.people(group)
    unknown = pd.Series(np.nan, index=[person.id for person in people])
    theirs = data.subset(np.isin(data.rows, [p.row for p in people if p.row is not None]))
    ballots: Ballots = []
    for step, snapshot in enumerate(timeline):
        progress.report(step / len(timeline), f"Recommending as of {snapshot.label}")
        present = [p for p in _as_of(theirs, people, snapshot) if len(p.item_positions)]
        rated = np.concatenate([np.empty(0, dtype=int), *(p.item_positions for p in present)])
        then = GroupAtSnapshot(snapshot.label, data.items[np.unique(rated)].tolist(), [], unknown)
        try:
            if not present:
                raise InputError("No member had rated anything yet.")
            if not snapshot.people:
                raise InputError("Nobody rated anything then.")
            window, positions, sampled = _window(snapshot)
            with progress.listening(None):
                model = fit_for_few(window, predictor, **(parameters or {}))
            members = [_renumbered(person, positions, window) for person in present]
            ballot = groups.ballot(model, members, **_narrowed(filters or {}, window))
            ballots.append((replace(then, sampled=sampled), ballot))
        except InputError as refusal:
            ballots.append((replace(then, note=str(refusal)), None))
    return ballots


def decide_over_time(
    ballots: Ballots, strategy: str, k: int, weights: Sequence[float] | None, **deciding: Any
) -> list[GroupAtSnapshot]:
    """The quick half of `group_over_time`. `deciding` are keywords of `engine.groups.decide`."""
    lists = []
    for step, (then, ballot) in enumerate(ballots):
        progress.report(step / len(ballots), f"Choosing as of {then.label}")
        if ballot is not None:
            members = then.satisfaction.index
            present = pd.Series(1.0 if weights is None else weights, members)[ballot.members]
            weighted = present.tolist() if present.any() else None
            result = groups.decide(ballot, strategy, k, weights=weighted, **deciding)
            satisfaction = result.satisfaction.reindex(members)
            then = replace(then, recommended=list(result.items), satisfaction=satisfaction)
        lists.append(then)
    return lists


def _as_of(data: Dataset, people: list[Person], snapshot: Snapshot) -> list[Person]:
    """The people as they were. Ratings that derive from plays derive from the plays until then."""
    if snapshot.end is None:
        return people
    past = data.subset(snapshot.window.with_past().holds(data.times))
    return [p if p.row is None else replace(past.person(p.id), name=p.name) for p in people]


def _window(snapshot: Snapshot) -> tuple[Dataset, np.ndarray, bool]:
    """The window's ratings, the positions of their items in the whole, and whether they were cut.

    The other items leave the data set, since they are no candidates and would slow the fit.
    So do groups' past choices, which have no dates.
    """
    data = snapshot.data
    if snapshot.end is None:
        return data, np.arange(len(data.items)), False
    part = data.subset(snapshot.window.holds(data.times))
    large = part.observed.nnz > MOST_RATINGS
    if large:
        shortlist = part.most_rated(SHORTLIST)
        stride = -(-part.item_counts[shortlist].sum() // MOST_RATINGS)
        part = part.subset(np.isin(part.observed.indices, shortlist) & (part.rows % stride == 0))
    positions, cells = np.flatnonzero(part.item_counts), part.observed
    columns = positions.searchsorted(cells.indices).astype(np.int32)
    shape = len(data.users), len(positions)
    observed = sparse.csr_array((cells.data, columns, cells.indptr), shape)
    return (
        replace(part, items=data.items[positions], observed=observed, choices={}),
        positions,
        large,
    )


def _renumbered(person: Person, positions: np.ndarray, window: Dataset) -> Person:
    """The part of a history that is among a window's items, by their positions there."""
    own = person.subset(np.isin(person.item_positions, positions))
    history = positions.searchsorted(own.item_positions).astype(np.int32), own.ratings
    return Person(own.id, own.name, *history, own.times, own.plays, own.row, window.numbering)


def _narrowed(filters: Mapping[str, Any], window: Dataset) -> dict[str, Any]:
    """The filters, without the items that nobody rated in the window."""
    narrowed = dict(filters)
    for name in "exclude", "among":
        if filters.get(name) is not None:
            narrowed[name] = [item for item in filters[name] if str(item) in window.items]
    if narrowed.get("among") == []:
        raise InputError(f"Nobody rated any {window.noun} of the shortlist then.")
    return narrowed
