"""How a group fares as something changes: list length, likeness, fairness asked for, or rounds."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine import progress
from engine.errors import InputError
from engine.groups.aggregation import AnyStrategy, Rounds
from engine.groups.ballots import Ballot
from engine.groups.forming import form_groups
from engine.groups.metrics import TOLERANCE, Measure, satisfaction, unhappy
from engine.groups.recommendation import Recommendation, decide, recommend
from engine.groups.tastes import cohesiveness
from engine.methods import Trait
from engine.predictors import Model

# The next three trade smoothness for speed: each curve takes about a tenth of a second.
COHESION_LEVELS = 0.0, 0.3, 0.5, 0.7, 1.0
GROUPS_A_LEVEL = 8
_FRONTIER_STEPS = 8


class Curve(NamedTuple):
    """What `by_k` gives.

    Attributes
    ----------
    ks : numpy.ndarray
        The list lengths.
    members : numpy.ndarray
        Lengths × members of satisfaction.
    satisfaction, worst_off, dissatisfaction : numpy.ndarray
        The group's figures at each length.
    """

    ks: np.ndarray
    members: np.ndarray
    satisfaction: np.ndarray
    worst_off: np.ndarray
    dissatisfaction: np.ndarray


def by_k(ballot: Ballot, strategy: AnyStrategy, ks: Iterable[int], **options: Any) -> Curve:
    """Measure satisfaction at each of several list lengths.

    Parameters
    ----------
    ballot : Ballot
    strategy : str or callable
    ks : iterable of int
        The lengths. Any above the number of candidates is cut to that.
    **options
        Passed to `decide`.

    Returns
    -------
    Curve

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> scored = engine.groups.ballot(engine.fit(data), data.users[:3])
    >>> by_k(scored, "average", [1, 2, 3]).members.shape
    (3, 3)
    """
    lengths = np.array(list(ks))
    longest = decide(ballot, strategy, lengths.max(), **options)
    lengths = np.unique(np.clip(lengths, 1, len(longest.columns)))
    if Trait.NESTED in longest.rule.strategy.traits or longest.combine == "profiles":
        lists = [longest.columns[:k] for k in lengths]
    else:
        lists = [decide(ballot, strategy, k, **options).columns for k in lengths[:-1]]
        lists.append(longest.columns)
    members = np.array([satisfaction(longest.reference, own, longest.measure) for own in lists])
    under = unhappy(members, longest.threshold).mean(axis=1)
    return Curve(lengths, members, members.mean(axis=1), members.min(axis=1), under)


def by_cohesion(
    model: Model, size: int, strategy: AnyStrategy, k: int | None, **options: Any
) -> pd.DataFrame:
    """Measure satisfaction in groups drawn to be less and more alike.

    Parameters
    ----------
    model : Model
    size : int
        The size of the groups.
    strategy, k, **options
        Passed to `recommend`. A group that has no candidates is left out.

    Returns
    -------
    pandas.DataFrame
        The mean cohesiveness, satisfaction and dissatisfaction of the groups at each level.

    Examples
    --------
    >>> import engine
    >>> list(by_cohesion(engine.fit(engine.load("classroom")), 2, "average", 2))
    ['cohesiveness', 'satisfaction', 'dissatisfaction']
    """
    rows = []
    for done, level in enumerate(COHESION_LEVELS):
        progress.report(done / len(COHESION_LEVELS), "Trying other groups")
        for group in form_groups(model.data, GROUPS_A_LEVEL, size, level):
            with suppress(InputError):
                result = recommend(model, group, strategy, k, **options)
                alike = cohesiveness(model.data, group)
                rows.append((level, alike, result.group_satisfaction, result.dissatisfaction))
    columns = ["level", "cohesiveness", "satisfaction", "dissatisfaction"]
    means = pd.DataFrame(rows, columns=columns, dtype=float).groupby("level").mean()
    return means.sort_values("cohesiveness")


def frontier(
    ballot: Ballot,
    k: int | None = None,
    *,
    measure: str | Measure = "share",
    threshold: float | None = None,
    earlier: Rounds = (),
    known: Iterable[Recommendation] = (),
) -> list[Recommendation]:
    """Find the best trade-offs between the mean satisfaction and the worst-off member's.

    Each is what `fairest` gives as its parameter `enough` rises, so any of them can be made again
    from its `strategy` and its `rule.parameters`.

    Parameters
    ----------
    ballot : Ballot
    k, measure, threshold, earlier
        As in `recommend`.
    known : iterable of Recommendation, optional
        Lists made from the same ballot with the same options. They compete too, so that none of
        them lies beyond the frontier.

    Returns
    -------
    list of Recommendation
        The lists that none found beats on both counts, from the highest mean to the fairest.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> points = frontier(engine.groups.ballot(engine.fit(data), data.users[:3]), k=2)
    >>> points[0].worst_off <= points[-1].worst_off
    True
    """
    fairest = decide(ballot, "fairest", k, measure=measure, threshold=threshold, earlier=earlier)
    best_mean = fairest.under("fairest", enough=0.0)
    steps = np.linspace(best_mean.worst_off, fairest.worst_off, _FRONTIER_STEPS + 2)[1:-1]
    lists = [result for result in known if len(result.columns) == len(fairest.columns)]
    lists += [fairest, best_mean]
    for enough in np.unique(steps.round(3)).tolist():
        if enough > lists[-1].worst_off:  # or else the last list is the answer to this step too
            lists.append(fairest.under("fairest", enough=enough))

    def merit(result: Recommendation) -> tuple[float, float]:
        return round(result.group_satisfaction, 12), round(result.worst_off, 12)

    kept: list[Recommendation] = []
    for result in sorted(lists, key=merit, reverse=True):
        if not kept or result.worst_off > kept[-1].worst_off + TOLERANCE:
            kept.append(result)
    return kept


class RoundsResult(NamedTuple):
    """What `play_rounds` gives.

    Attributes
    ----------
    picks : list of list of str
        The item ids picked in each round.
    satisfaction : numpy.ndarray
        Rounds × members, each round against what was still to be had in it.
    """

    picks: list[list[str]]
    satisfaction: np.ndarray

    @property
    def cumulative(self) -> np.ndarray:
        """Rounds × members: mean satisfaction over the rounds so far."""
        return self.satisfaction.cumsum(axis=0) / np.arange(1, len(self.picks) + 1)[:, None]


def play_rounds(
    ballot: Ballot,
    strategy: AnyStrategy,
    rounds: int = 10,
    k: int = 1,
    *,
    earlier: Rounds = (),
    **options: Any,
) -> RoundsResult:
    """Let the same group meet again and again, and never pick an item twice.

    Parameters
    ----------
    ballot : Ballot
    strategy : str or callable
    rounds : int
        How often they meet. They stop sooner if the candidates run out.
    k : int
        How many items they pick each time.
    earlier : iterable, optional
        Rounds that came before these, as in `recommend`.
    **options
        Passed to `decide`.

    Returns
    -------
    RoundsResult

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> scored = engine.groups.ballot(engine.fit(data), data.users[:2])
    >>> play_rounds(scored, "siaa", rounds=3).cumulative.shape
    (3, 2)
    """
    first = decide(ballot, strategy, k, earlier=earlier, **options)
    rule, scores = first.ranking()
    reference, left = first.reference, first.ballot.candidate_positions
    picks, satisfied = [], []
    for played in range(rounds):
        if not len(left):
            break
        progress.report(played / rounds, "Playing the rounds")
        columns = rule.choose(scores)
        picks.append(ballot.data.items[left[columns]].tolist())
        satisfied.append(satisfaction(reference, columns, first.measure))
        rule = rule.after(scores, columns)
        scores, reference = np.delete(scores, columns, 1), np.delete(reference, columns, 1)
        left = np.delete(left, columns)
    return RoundsResult(picks, np.reshape(satisfied, (-1, len(ballot.people))))
