"""A worker's part of a group experiment: fit and make lists. It is never told what is hidden."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine import progress
from engine._sparse import batches
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.evaluation.baselines import Baseline
from engine.evaluation.group_samples import TrialGroup
from engine.evaluation.methods import NamedMethod
from engine.evaluation.parallel import at, step
from engine.groups import metrics, top
from engine.groups.aggregation import Rule
from engine.groups.strategies.base import favourites
from engine.methods import Trait
from engine.predictors import Model

NOTHING = -1
"""Fills the places of a list that is shorter than the longest."""
_CELLS_HELD = 36_000_000
"""Scores kept at once, about 200 MB, so that a person in several groups is scored only once."""


@dataclass(frozen=True)
class Plan:
    """What every model is asked for. With a `tie_seed`, ties go at random and not to the first."""

    groups: list[TrialGroup]
    strategies: list[NamedMethod]
    ks: list[int]
    measure: str
    threshold: float
    tie_seed: tuple[int, int] | None = None


class Lists(NamedTuple):
    """One group's lists from one model, as item positions.

    `items` and `satisfaction` have a row for each strategy at each length. `alone` has each
    member's own list of the same candidates, and `coverage` a value for each member.
    """

    items: np.ndarray
    satisfaction: np.ndarray
    alone: np.ndarray
    coverage: np.ndarray


class _Scored(NamedTuple):
    """One group's scores for its candidates: the members', and each personal baseline's."""

    candidates: np.ndarray
    members: np.ndarray
    baselines: dict[str, np.ndarray]
    coverage: np.ndarray


def make_lists(
    plan: Plan, predictor: NamedMethod, train: Dataset, share: slice
) -> tuple[dict[int, Lists], list[str]]:
    """The lists of a `share` of the groups, by each group's place in the plan, and any notes."""
    with step(0, 2):
        model = predictor.fit(train)
    for_all = {
        name: method(train)
        for name, _, method, _ in plan.strategies
        if isinstance(method, Baseline) and not method.personal
    }
    width = len(train.items)
    with step(1, 2):
        made = {
            place: _lists(plan, scored, for_all, width)
            for place, scored in _score(plan, model, train, share)
        }
    return made, model.notes


def judged_by(
    plan: Plan, model: Model, train: Dataset, lists: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """For each group, lists × members: their satisfaction by another model's scores."""
    satisfied = []
    for place, scored in _score(plan, model, train):
        columns = np.empty(len(train.items), dtype=int)
        columns[scored.candidates] = np.arange(len(scored.candidates))
        listed = [columns[items[items != NOTHING]] for items in lists[place]]
        best = favourites(scored.members, max(plan.ks))
        satisfied.append(_satisfaction(scored.members, listed, best, plan.measure))
    return satisfied


def _score(
    plan: Plan, model: Model, train: Dataset, share: slice = slice(None)
) -> Iterator[tuple[int, _Scored]]:
    """Each group's scores.

    People are scored in the same batches whatever the share, so that not even rounding can make
    a parallel run differ from a serial one.
    """
    width, total = len(train.items), len(plan.groups)
    personal = {
        name: method
        for name, _, method, _ in plan.strategies
        if isinstance(method, Baseline) and method.personal
    }
    for places, casts in _pools(plan.groups, train, list(personal.values())):
        people = list(dict.fromkeys(person for cast in casts for person in cast))
        rows: dict[Person, tuple[np.ndarray, np.ndarray]] = {}
        for part in batches(np.full(len(people), width)):
            with at((places.start + len(places) * part.start / len(people) / 2) / total):
                rows |= zip(people[part], _rows(model, people[part]), strict=True)
        for place, cast in list(zip(places, casts, strict=True))[share]:
            progress.report((places.stop + place) / 2 / total, "")
            group = plan.groups[place]
            candidates = group.candidates(width)
            if plan.tie_seed is not None:
                np.random.default_rng([*plan.tie_seed, place]).shuffle(candidates)
            values = np.array([rows[person][0].take(candidates) for person in cast], dtype=float)
            guessed = [np.count_nonzero(rows[p][1].take(candidates)) for p in cast[: group.size]]
            baselines = dict(zip(personal, values[group.size :], strict=True))
            coverage = 1 - np.array(guessed) / len(candidates)
            yield place, _Scored(candidates, values[: group.size], baselines, coverage)


def _rows(model: Model, people: Sequence[Person]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each person's scores as a ballot has them: never negative, with rated items by rating."""
    values, fallback = model.score(people)
    lowest = min(model.data.scale.low, 0) if model.predicts_ratings else 0
    values = np.fmax(values - lowest, 0)
    if model.data.kind == "ratings":  # a play or a bare pick is no verdict on the item
        for row, person in zip(values, people, strict=True):
            row[person.item_positions] = model.as_scores(person.ratings) - lowest
    return zip(values, fallback, strict=True)


def _pools(
    groups: Sequence[TrialGroup], train: Dataset, baselines: Sequence[Baseline]
) -> Iterator[tuple[range, list[list[Person]]]]:
    """Runs of groups whose scores fit in memory, each group as its members and baselines."""
    most = _CELLS_HELD // len(train.items)
    known: dict[str, Person] = {}
    start, casts, people = 0, list[list[Person]](), set[Person]()
    for place, group in enumerate(groups):
        if group.is_own(train):
            by_id = {person.id: person for person in train.group(group.id)}
        else:
            for member, row in zip(group.members, group.rows, strict=True):
                if member not in known:
                    known[member] = train.person(member) if row >= 0 else train.guest(member, {})
            by_id = known
        members = [by_id[member] for member in group.members]
        cast = members + [baseline(members) for baseline in baselines]
        people.update(cast)
        if len(people) > most and casts:
            yield range(start, place), casts
            start, casts, people = place, [], set(cast)
        casts.append(cast)
    yield range(start, len(groups)), casts


def _lists(plan: Plan, scored: _Scored, for_all: dict[str, np.ndarray], item_count: int) -> Lists:
    longest = max(plan.ks)
    listed: list[np.ndarray] = []

    def choose(strategy: NamedMethod, k: int) -> np.ndarray:
        members, options = range(len(scored.members)), (plan.measure, plan.threshold)
        rule = Rule.checked(strategy.method, k, members, None, *options, dict(strategy.parameters))
        return rule.choose(scored.members)

    for strategy in plan.strategies:
        name, method = strategy.name, strategy.method
        if isinstance(method, Baseline):
            row = scored.baselines[name] if method.personal else for_all[name][scored.candidates]
            whole = top(row, longest)
        elif Trait.NESTED in method.traits:
            whole = choose(strategy, longest)
        else:
            listed += [choose(strategy, k) for k in plan.ks]
            continue
        listed += [whole[:k] for k in plan.ks]
    best = favourites(scored.members, longest)

    def padded(lists: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        items = np.full((len(lists), min(longest, item_count)), NOTHING, dtype=np.int32)
        for row, columns in zip(items, lists, strict=True):
            row[: len(columns)] = scored.candidates[columns]
        return items

    satisfied = _satisfaction(scored.members, listed, best, plan.measure)
    return Lists(padded(listed), satisfied, padded(best), scored.coverage)


def _satisfaction(
    scores: np.ndarray, listed: Sequence[np.ndarray], best: np.ndarray, measure: str
) -> np.ndarray:
    """Lists × members. Only the listed columns and each member's `best` can matter."""
    kept = np.unique(np.concatenate([best.ravel(), *listed]))
    few = scores[:, kept]
    return np.array([metrics.satisfaction(few, np.searchsorted(kept, c), measure) for c in listed])
