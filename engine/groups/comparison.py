"""Comparing strategies on one group: which to use, what to try next, and where two part ways."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine import progress
from engine.errors import InputError
from engine.groups.ballots import ballot
from engine.groups.forming import form_groups
from engine.groups.recommendation import Recommendation, decide
from engine.predictors import Model
from engine.text import groups_advice as text

_NOTICEABLE = 0.01
"""Satisfaction is shown in whole percentages, so a smaller difference is called a draw."""
_WORTH_A_STEP = 3
"""The percentage points that the worst-off must gain for a step to be offered. A judgement."""
_SUGGESTED = "everyone"
"""The one fairer strategy whose gain shows in hidden ratings."""
_KINDS = ("random", "dissimilar", "outlier")


class Advice(NamedTuple):
    """What `advise` gives.

    Attributes
    ----------
    choice : Recommendation
        The list to use.
    sentence : str
        Why, with who gains and who pays.
    """

    choice: Recommendation
    sentence: str


class Step(NamedTuple):
    """What `next_step` gives.

    Attributes
    ----------
    label : str
        What the step achieves for this group, to go on a button.
    strategy : str
        The key of the strategy to change to.
    result : Recommendation
        The list that it makes.
    sentence : str
        Who would gain, and who would pay.
    """

    label: str
    strategy: str
    result: Recommendation
    sentence: str


def advise(usual: Recommendation, others: Sequence[Recommendation]) -> Advice:
    """Say whether one group should leave its strategy for another, who gains and who pays.

    The strategy that `next_step` suggests is advised wherever it would be suggested. Otherwise
    the fewest dissatisfied members wins, and then the highest sum of the mean and the worst-off
    member's satisfaction. The usual list keeps anything near a draw. Two kinds of list are never
    advised: one that leaves its worst-off member noticeably worse off, and one made from
    predictions by a strategy whose gains are proven only on votes.

    Parameters
    ----------
    usual : Recommendation
        The list under the strategy in use.
    others : sequence of Recommendation
        The same group's lists under other strategies.

    Returns
    -------
    Advice

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> usual = engine.recommend(engine.fit(data), data.users[:1], k=2)
    >>> advise(usual, [usual.under("fairest")]).choice is usual
    True
    """

    def merit(result: Recommendation) -> tuple[float, float]:
        head_start = _NOTICEABLE if result is usual else 0
        return -result.dissatisfaction, result.group_satisfaction + result.worst_off + head_start

    suggested = [other for other in others if _is_the_step(other) and _step(usual, other)]
    safe = [
        other
        for other in others
        if other.worst_off >= usual.worst_off - _NOTICEABLE and not other.unproven
    ]
    best = max(suggested or [usual, *safe], key=merit)
    if best is not usual:
        return Advice(best, text.switch(usual.names, _standing(usual), _standing(best)))
    # Staying is best explained by the price of the most tempting alternative.
    tempting = max(others, key=lambda other: other.worst_off, default=usual)
    if tempting.worst_off < usual.worst_off + _NOTICEABLE:
        tempting = min([usual, *others], key=lambda other: other.dissatisfaction)
    rival = None if tempting is usual else _standing(tempting)
    return Advice(usual, text.stay(usual.names, _standing(usual), rival, tempting.unproven))


def next_step(result: Recommendation) -> Step | None:
    """Suggest the strategy `everyone`, if it would help this group.

    It helps if it leaves no more members dissatisfied, takes nobody's only favourite away, does
    not lower the worst-off member's satisfaction, and either gives a favourite to someone who had
    none or lifts the worst-off by three points. The label promises only what then happens.

    Parameters
    ----------
    result : Recommendation
        The list on show.

    Returns
    -------
    Step or None

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> next_step(engine.recommend(engine.fit(data), data.users[:1], k=2)) is None
    True
    """
    return _step(result, result.under(_SUGGESTED))


def _is_the_step(result: Recommendation) -> bool:
    return result.strategy == _SUGGESTED and result.combine == "predictions"


def _step(result: Recommendation, after: Recommendation) -> Step | None:
    harms = (
        after.unhappy.sum() > result.unhappy.sum()
        or (result.served & ~after.served).any()
        or after.worst_off < result.worst_off
    )
    if harms:
        return None
    names, worst = result.names, int(result.satisfied.argmin())
    if newly := [names[row] for row in np.flatnonzero(after.served & ~result.served)]:
        label = text.find_something(None if after.served.all() else newly)
    elif after.points.min() >= result.points[worst] + _WORTH_A_STEP:
        label = text.give_more(names[worst])
    else:
        return None
    sentence = text.step(names, _standing(result), _standing(after), newly, result.favourites)
    return Step(label, after.strategy, after, sentence)


def guarantee(result: Recommendation) -> str | None:
    """Say how near an optimised list is to the best of all lists.

    Parameters
    ----------
    result : Recommendation

    Returns
    -------
    str or None
        Its `gap` as a sentence, or None if its strategy has no proof.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> guarantee(engine.recommend(engine.fit(data), data.users[:1], "fewest-unhappy", k=2))
    'By these scores, Fewest unhappy leaves nobody dissatisfied.'
    """
    return None if result.proof is None else text.proof(result.label, result.proof.sentence)


def _standing(result: Recommendation) -> text.Standing:
    return text.Standing(result.label, result.points.tolist(), int(result.unhappy.sum()))


class Disagreement(NamedTuple):
    """One group's list under each of two strategies."""

    first: Recommendation
    second: Recommendation

    @property
    def group(self) -> list[str]:
        """The members' ids."""
        return self.first.members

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
        return text.disagreement(
            first.names,
            _standing(first),
            _standing(second),
            shared=self.shared,
            length=len(first.columns),
            noun=first.ballot.data.noun,
        )


def find_disagreement(
    model: Model,
    first: str,
    second: str,
    size: int = 5,
    k: int | None = None,
    *,
    seed: int = 0,
    tries: int = 24,
    filters: Mapping[str, Any] | None = None,
    **options: Any,
) -> Disagreement | None:
    """Draw groups, and find the one where the choice between two strategies matters most.

    Parameters
    ----------
    model : Model
    first, second : str
        Keys of `STRATEGIES`.
    size, k : int
        The size of the groups, and the length of their lists.
    seed, tries : int
        Which groups are drawn, and how many.
    filters : mapping, optional
        Passed to `ballot`.
    **options
        Passed to `decide`.

    Returns
    -------
    Disagreement or None
        None if the two strategies list the same items for every group.

    Examples
    --------
    >>> import engine
    >>> find_disagreement(engine.fit(engine.load("classroom")), "borda", "borda", 2) is None
    True
    """
    each = int(np.ceil(tries / len(_KINDS)))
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
            scored = ballot(model, group, **filters or {})
        except InputError:  # between them, these members have rated all that the filters allow
            continue
        found = Disagreement(*(decide(scored, key, k, **options) for key in (first, second)))
        if found.shared < len(found.first.columns) and (not widest or found.swing > widest.swing):
            widest = found
    return widest
