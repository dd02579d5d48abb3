"""Comparing strategies on one group: which to use, and where two of them part ways."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine import progress
from engine.errors import InputError
from engine.groups.ballots import ballot
from engine.groups.forming import form_groups
from engine.groups.recommendation import Recommendation, decide
from engine.groups.wording import counted
from engine.predictors.model import Model

_NOTICEABLE = 0.01
_KINDS = ("random", "dissimilar", "outlier")


class Advice(NamedTuple):
    """The list to use, and why in one plain sentence."""

    choice: Recommendation
    sentence: str


def advise(usual: Recommendation, others: Sequence[Recommendation]) -> Advice:
    """Whether to leave the `usual` strategy for one of the `others`, who gains and who pays.

    A list that leaves its worst-off member noticeably worse off than the usual one is never
    advised. Of the rest, the fewest unhappy members wins, and then the highest sum of the mean and
    the worst-off member's satisfaction. The usual list keeps anything that is nearly a draw.
    """

    def merit(result: Recommendation) -> tuple[float, float]:
        head_start = _NOTICEABLE if result is usual else 0
        return -result.dissatisfaction, result.group_satisfaction + result.worst_off + head_start

    safe = [other for other in others if other.worst_off >= usual.worst_off - _NOTICEABLE]
    best = max([usual, *safe], key=merit)
    if best is not usual:
        gain, cost = _transfer(usual, best)
        fewer = f"leaves {_unhappy(usual, best)}, " if _newly_unhappy(usual, best) else ""
        price = f"costs {cost}" if cost else "costs nobody anything"
        return Advice(
            best, f"Use {best.label}: next to {usual.label}, it {fewer}lifts {gain} and {price}."
        )
    fairer = max(others, key=lambda other: other.worst_off, default=usual)
    if fairer.worst_off < usual.worst_off + _NOTICEABLE:
        last = usual.ballot.people[usual.satisfied.argmin()].name
        return Advice(
            usual,
            f"Stay with {usual.label}: nothing shown does noticeably more for {last}, "
            f"who is the worst off at {usual.worst_off:.0%}.",
        )
    gain, cost = _transfer(usual, fairer)
    prices = [f"cost {cost}"] if cost else []
    if _newly_unhappy(usual, fairer) > 0:
        prices.append(f"leave {_unhappy(usual, fairer)}")
    price = " and ".join(prices) or "lower the mean"
    return Advice(usual, f"Stay with {usual.label}: {fairer.label} would lift {gain}, but {price}.")


def _newly_unhappy(before: Recommendation, after: Recommendation) -> int:
    return int(after.unhappy.sum()) - int(before.unhappy.sum())


def _unhappy(before: Recommendation, after: Recommendation) -> str:
    left = counted(int(after.unhappy.sum()), "member") if after.unhappy.any() else "nobody"
    return f"{left} unhappy instead of {before.unhappy.sum()}"


def _transfer(before: Recommendation, after: Recommendation) -> tuple[str, str]:
    """Who gains most, of those who were short if any were; and who loses most, if anyone does."""
    names = [person.name for person in before.ballot.people]
    change = after.satisfied - before.satisfied
    points = np.round(100 * after.satisfied).astype(int) - np.round(100 * before.satisfied).astype(
        int
    )
    short = (before.unhappy & ~after.unhappy) | (before.satisfied == before.worst_off)
    gainer, payer = np.argmax(change + (short & (points > 0))), points.argmin()
    size = counted(points[gainer], "point") if points[gainer] else "a little"
    cost = (
        f"{names[payer]} the most ({counted(-points[payer], 'point')})" if points[payer] < 0 else ""
    )
    return f"{names[gainer]} by {size}", cost


def guarantee(result: Recommendation) -> str | None:
    """An optimised list's `gap` as a sentence."""
    if result.gap is None:
        return None
    if result.strategy == "fairest":
        ceiling = np.ceil(1000 * (result.worst_off + result.gap) - 1e-6) / 1000
        return (
            f"{result.label} gives its worst-off member {result.worst_off:.1%}, "
            f"and no list can give more than {ceiling:.1%}."
        )
    count = int(result.unhappy.sum())
    floor = count - round(result.gap * len(result.satisfied))
    limit = "fewer" if floor == count else f"fewer than {floor}"
    left = f"{result.label} leaves {counted(count, 'member')} unhappy"
    return f"{left}, and no list can leave {limit}." if floor else f"{left}."


class Disagreement(NamedTuple):
    """A group's ids, and its list under each of two strategies."""

    group: list[str]
    first: Recommendation
    second: Recommendation

    @property
    def shared(self) -> int:
        """How many items are on both lists."""
        return len(np.intersect1d(self.first.columns, self.second.columns))

    @property
    def swing(self) -> float:
        """The largest change in any member's satisfaction between the two."""
        return float(np.abs(self.first.satisfied - self.second.satisfied).max())


def find_disagreement(
    model: Model,
    first: str,
    second: str,
    size: int = 5,
    k: int = 10,
    *,
    seed: int = 0,
    tries: int = 24,
    filters: Mapping[str, Any] | None = None,
    **options: Any,
) -> Disagreement | None:
    """Of `tries` drawn groups, the one where the choice of strategy matters most to a member.

    None if the two strategies list the same items for all of them. `filters` go to `ballot` and
    the other options to `decide`.
    """
    each = -(-tries // len(_KINDS))
    groups = [g for kind in _KINDS for g in form_groups(model.data, each, size, kind, seed)]
    widest = None
    for tried, group in enumerate(groups):
        progress.report(tried / len(groups), "Trying groups")
        try:
            choice = ballot(model, group, **filters or {})
        except InputError:  # between them, these members have rated all that the filters allow
            continue
        found = Disagreement(group, *(decide(choice, key, k, **options) for key in (first, second)))
        if found.shared < len(found.first.columns) and (not widest or found.swing > widest.swing):
            widest = found
    return widest
