"""A worker's part of a group experiment: fit and make lists. It is never sent the test data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine import progress
from engine.data.dataset import Dataset
from engine.evaluation.choices import Choice
from engine.evaluation.group_samples import Lineup
from engine.evaluation.parallel import step
from engine.groups import STRATEGIES, Ballot, aggregate, metrics
from engine.groups.strategies.base import favourites
from engine.predictors import Model, Scores

NOTHING = -1
"""Fills the places of a list that is shorter than the longest."""
_CELLS_HELD = 36_000_000
_CELLS_AT_ONCE = 2_000_000


class Lists(NamedTuple):
    """One group's lists from one model. The first axis is each strategy at each length."""

    items: np.ndarray
    satisfaction: np.ndarray
    coverage: np.ndarray
    alone: np.ndarray


@dataclass(frozen=True)
class Plan:
    """What every model is asked for."""

    lineups: list[Lineup]
    strategies: list[Choice]
    ks: list[int]
    threshold: float


def make_lists(
    plan: Plan, predictor: Choice, train: Dataset, share: slice
) -> tuple[dict[int, Lists], list[str]]:
    """The lists of a `share` of the groups, by each group's place in the plan, and any notes."""
    for _, method, _ in plan.strategies:  # a worker has never heard of one from a notebook
        key, work = method.key, method.implementation
        if key not in STRATEGIES or STRATEGIES[key].implementation is not work:
            about = {"label": method.label, "summary": method.summary, "family": method.family}
            STRATEGIES.register(key, traits=method.traits, **about)(work)
    with step(0, 2):
        model = predictor.method(train, **predictor.parameters)
    with step(1, 2):
        made = {place: _lists(plan, held) for place, held in ballots(model, plan.lineups, share)}
    return made, model.notes


def ballots(
    model: Model, lineups: Sequence[Lineup], share: slice = slice(None)
) -> Iterator[tuple[int, Ballot]]:
    """Each group's ballot, scoring someone who is in several groups once where memory allows.

    People are scored in the same batches whatever the share, so that not even rounding can make
    a parallel run differ from a serial one.
    """
    data = model.data
    for places in _pools(lineups, _CELLS_HELD // len(data.items)):
        rows = np.unique(np.concatenate([lineups[place].rows for place in places]))
        people = data.people(data.users[rows].tolist())
        batch = max(1, _CELLS_AT_ONCE // len(data.items))
        scored: list[tuple[np.ndarray, np.ndarray]] = []
        for first in range(0, len(rows), batch):
            progress.report((places.start + len(places) * first / len(rows) / 2) / len(lineups), "")
            with progress.listening(None):
                scored += zip(*model.score(people[first : first + batch]), strict=True)
        for place in places[share]:
            progress.report((places.stop + place) / 2 / len(lineups), "")
            own = np.searchsorted(rows, lineups[place].rows)
            rated = np.zeros(len(data.items), dtype=bool)
            rated[lineups[place].rated] = True
            scores = Scores(*map(np.array, zip(*(scored[at] for at in own), strict=True)))
            yield place, Ballot(model, [people[at] for at in own], scores, {"rated": rated})


def _pools(lineups: Sequence[Lineup], most: int) -> Iterator[range]:
    """Runs of groups with at most `most` people between them, or of one larger group."""
    start, people = 0, set[str]()
    for place, lineup in enumerate(lineups):
        people.update(lineup.members)
        if len(people) > most and place > start:
            yield range(start, place)
            start, people = place, set(lineup.members)
    yield range(start, len(lineups))


def _lists(plan: Plan, ballot: Ballot) -> Lists:
    lists = []
    for _, method, parameters in plan.strategies:
        options = {"threshold": plan.threshold, **parameters}
        if "nested" in method.traits:
            longest = aggregate(ballot.scores, method.key, max(plan.ks), **options)
            lists += [longest[:k] for k in plan.ks]
        else:
            lists += [aggregate(ballot.scores, method.key, k, **options) for k in plan.ks]
    items = np.full((len(lists), min(max(plan.ks), len(ballot.data.items))), NOTHING)
    for row, columns in zip(items, lists, strict=True):
        row[: len(columns)] = ballot.candidates[columns]
    alone = np.full((len(ballot.people), items.shape[1]), NOTHING)
    own = ballot.candidates[favourites(ballot.scores, items.shape[1])]
    alone[:, : own.shape[1]] = own
    alone = np.tile(alone, (len(items), 1, 1))
    return Lists(items, satisfaction(ballot, items), ballot.coverage, alone)


def satisfaction(ballot: Ballot, lists: np.ndarray) -> np.ndarray:
    """Lists × members, by this ballot's scores."""
    columns = (np.searchsorted(ballot.candidates, items[items != NOTHING]) for items in lists)
    return np.array([metrics.top_k_share(ballot.scores, listed) for listed in columns])
