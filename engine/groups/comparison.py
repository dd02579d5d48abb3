"""Comparing strategies on one group: which to use, and where two of them part ways."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine import progress
from engine.errors import InputError
from engine.groups.ballots import ballot
from engine.groups.forming import form_groups
from engine.groups.recommendation import Recommendation, decide
from engine.predictors.model import Model
from engine.text.grammar import counted, listed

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
        gainer, gain, payer, cost = _transfer(usual, best)
        price = f"{payer} pays most ({cost})" if payer else "nobody pays"
        effects = [f"{gainer} gains {gain}", price]
        if best.unhappy.sum() < usual.unhappy.sum():
            effects.insert(0, f"it leaves {_unhappy(usual, best)}")
        return Advice(best, f"Use {best.label} rather than {usual.label}: {listed(effects)}.")

    return Advice(usual, f"Stay with {usual.label}: {_why_stay(usual, others)}.")


def _why_stay(usual: Recommendation, others: Sequence[Recommendation]) -> str:
    """The price of the most tempting alternative."""
    fairer = max(others, key=lambda other: other.worst_off, default=usual)
    if fairer.worst_off >= usual.worst_off + _NOTICEABLE:
        gainer, gain, payer, cost = _transfer(usual, fairer)
        prices = [f"take {cost} from {payer}"] if payer else []
        if fairer.unhappy.sum() > usual.unhappy.sum():
            prices.append(f"leave {_unhappy(usual, fairer)}")
        price = listed(prices) or "lower the mean"
        return f"{fairer.label} would lift {gainer} by {gain}, but {price}"
    kinder = min([usual, *others], key=lambda other: (other.dissatisfaction, -other.worst_off))
    if kinder.dissatisfaction < usual.dissatisfaction:
        last = usual.ballot.people[kinder.satisfied.argmin()].name
        price = f"push {last} down to {kinder.points.min()}%"
        return f"{kinder.label} would leave {_unhappy(usual, kinder)}, but {price}"
    last = usual.ballot.people[usual.satisfied.argmin()].name
    worst = f"{last}, who is worst off at {usual.points.min()}%"
    return f"nothing else shown does noticeably more for {worst}"


def _unhappy(before: Recommendation, after: Recommendation) -> str:
    left = counted(int(after.unhappy.sum()), "member") if after.unhappy.any() else "nobody"
    return f"{left} unhappy instead of {before.unhappy.sum() or 'none'}"


def _transfer(before: Recommendation, after: Recommendation) -> tuple[str, str, str, str]:
    """Who gains most and how much, those who were short coming first; who loses most, if anyone."""
    names = before.ballot.names
    points = after.points - before.points
    short = (before.unhappy & ~after.unhappy) | (before.satisfied == before.worst_off)
    gainer = np.argmax(after.satisfied - before.satisfied + (short & (points > 0)))
    gain = counted(points[gainer], "point") if points[gainer] > 0 else "a little"
    payer = names[points.argmin()] if points.min() < 0 else ""
    return names[gainer], gain, payer, counted(-points.min(), "point")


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
    """One group's list under each of two strategies."""

    first: Recommendation
    second: Recommendation

    @property
    def group(self) -> list[str]:
        """The members' ids."""
        return self.first.ballot.members

    @property
    def shared(self) -> int:
        """How many items are on both lists."""
        return len(np.intersect1d(self.first.columns, self.second.columns))

    @property
    def swing(self) -> float:
        """The largest change in any member's satisfaction between the two."""
        return float(np.abs(self.first.satisfied - self.second.satisfied).max())

    @property
    def sentence(self) -> str:
        """How far apart the lists are, and who cares most."""
        first, second = self
        both, noun = f"{first.label} and {second.label}", first.ballot.data.noun
        if self.shared == len(first.columns):
            return f"{both} choose the same {noun}s for this group."
        member = np.abs(first.satisfied - second.satisfied).argmax()
        one, other = (result.points[member] for result in self)
        return (
            f"{both} share {self.shared or 'none'} of {counted(len(first.columns), noun)}. "
            f"It matters most to {first.ballot.people[member].name}, who gets "
            f"{one}% from the first and {other}% from the second."
        )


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
    groups = []
    for kind in _KINDS:
        try:
            groups += form_groups(model.data, each, size, kind, seed)
        except InputError:
            if not groups:  # otherwise, too few users have tastes that can be told apart
                raise
    widest = None
    for tried, group in enumerate(groups):
        progress.report(tried / len(groups), "Trying groups")
        try:
            choice = ballot(model, group, **filters or {})
        except InputError:  # between them, these members have rated all that the filters allow
            continue
        found = Disagreement(*(decide(choice, key, k, **options) for key in (first, second)))
        if found.shared < len(found.first.columns) and (not widest or found.swing > widest.swing):
            widest = found
    return widest
