"""From a ballot to a list, and how well that list serves everyone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from engine._lazy import lazy_property
from engine.data.dataset import Group, as_list
from engine.errors import InputError, expect
from engine.groups import bounds, metrics, profiles
from engine.groups.aggregation import aggregate, check_options, member_weights
from engine.groups.ballots import Ballot
from engine.groups.ballots import ballot as make_ballot
from engine.groups.metrics import THRESHOLD
from engine.groups.strategies import STRATEGIES, top
from engine.predictors.model import Model

Weights = Mapping[str, float] | Sequence[float] | np.ndarray | None
Rounds = Iterable[Iterable[str | int]]


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation:
    """A group's list. `columns` index the ballot's candidates, best first.

    `reference` holds the members × candidates scores that it is judged by: the ballot's own,
    unless a judge was given.
    """

    ballot: Ballot
    strategy: str
    columns: np.ndarray
    reference: np.ndarray
    threshold: float = THRESHOLD
    combine: str = "predictions"
    notes: list[str] = field(default_factory=list)
    """Plain sentences that a page should show, such as why the list is short."""

    @property
    def label(self) -> str:
        """What to call the way in which the list was made."""
        if self.combine == "profiles":
            return "Merged profile"
        return STRATEGIES[self.strategy].label

    @property
    def positions(self) -> np.ndarray:
        """The list as positions in the data set's items."""
        return self.ballot.candidates[self.columns]

    @lazy_property
    def items(self) -> list[str]:
        """The list as item ids."""
        return self.ballot.data.items[self.positions].tolist()

    @lazy_property
    def scores(self) -> pd.DataFrame:
        """Members × the list, as the model predicted them."""
        values = self.ballot.predicted.values[:, self.positions]
        return pd.DataFrame(values, index=self.ballot.members, columns=self.items)

    @lazy_property
    def satisfied(self) -> np.ndarray:
        """Each member's satisfaction (Eq. 12), as a bare array."""
        return metrics.satisfaction(self.reference, self.columns)

    @lazy_property
    def satisfaction(self) -> pd.Series:
        """Each member's satisfaction (Eq. 12), by member id."""
        return pd.Series(self.satisfied, index=self.ballot.members, name="satisfaction")

    @property
    def points(self) -> np.ndarray:
        """Each member's satisfaction as the whole percentage that every page shows."""
        return metrics.percentages(self.satisfied, self.threshold)

    @property
    def group_satisfaction(self) -> float:
        """The mean over members (Eq. 13)."""
        return float(self.satisfied.mean())

    @property
    def worst_off(self) -> float:
        """The lowest satisfaction of any member."""
        return float(self.satisfied.min())

    @property
    def unhappy(self) -> np.ndarray:
        """Which members are under the threshold."""
        return metrics.unhappy(self.satisfied, self.threshold)

    @property
    def dissatisfaction(self) -> float:
        """The share of members under the threshold (Eq. 14)."""
        return metrics.dissatisfaction(self.satisfied, self.threshold)

    @lazy_property
    def gap(self) -> float | None:
        """How much better any list of these candidates could be at most, by the ballot's scores.

        For `fairest` it is in the worst-off member's satisfaction, and for `fewest-unhappy` in the
        share of members who are unhappy. Other strategies optimise neither, and have None.
        """
        if self.combine == "profiles":
            return None
        return bounds.gap(self.strategy, self.ballot.scores, self.columns, self.threshold)

    def table(self) -> pd.DataFrame:
        """A row for each listed item, by rank: its id, title, mean score and members' scores."""
        about = {
            "item": self.items,
            "title": self.ballot.data.labels[self.positions],
            "mean": self.scores.mean().to_numpy(),
        }
        by_member = pd.DataFrame(self.scores.to_numpy().T, columns=self.ballot.names)
        table = pd.concat([pd.DataFrame(about), by_member], axis=1)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))

    def member_metrics(self) -> pd.DataFrame:
        """A row for each member."""
        measures = {
            "satisfaction": self.satisfied,
            "unhappy": self.unhappy,
            "top_k_share": metrics.top_k_share(self.reference, self.columns),
            "ndcg": metrics.ndcg(self.reference, self.columns),
        }
        return pd.DataFrame(measures, index=self.ballot.members)

    def metrics(self) -> dict[str, float]:
        """The measures of the group and of the list."""
        return metrics.summarise(self.reference, self.columns, self.threshold) | {
            "diversity": metrics.diversity(self.ballot.data, self.positions),
            "novelty": metrics.novelty(self.ballot.data, self.positions),
        }

    def __repr__(self) -> str:
        return (
            f"<Recommendation by {self.label}: {len(self.columns)} {self.ballot.data.noun}s, "
            f"satisfaction {self.group_satisfaction:.2f}, worst-off {self.worst_off:.2f}>"
        )


def decide(
    ballot: Ballot,
    strategy: str = "average",
    k: int = 10,
    *,
    threshold: float = THRESHOLD,
    weights: Weights = None,
    combine: str = "predictions",
    earlier: Rounds = (),
    judge: Model | None = None,
    **parameters: Any,
) -> Recommendation:
    """Choose k of a ballot's candidates.

    `weights` are by member id (1 where not given) or in member order. `earlier` holds the item ids
    picked in each past round. Those leave the ballot, so read the result's own `ballot`.
    `combine="profiles"` merges the members into one pseudo-user and takes that user's top k.
    """
    expect(ballot, Ballot, "engine.groups.ballot")
    method = STRATEGIES[strategy]
    say = _weights(ballot, weights)
    rounds = [ballot.data.positions(as_list(items)) for items in as_list(earlier)]
    if rounds:
        ballot = ballot.without(np.concatenate(rounds), "earlier")
    notes = []
    options = {"weights": say, "threshold": threshold, **parameters}
    if combine == "profiles":
        check_options(k, threshold)
        method.check(parameters)
        merged = ballot.model.score([profiles.merge(ballot.people, say, strategy)])
        columns = top(merged.values[0, ballot.candidates], k)
        kept = profiles.EXTREMES.get(strategy, "mean")
        notes.append(f"The merged profile is one person, with the members' {kept} ratings.")
    elif combine != "predictions":
        raise InputError(f"combine must be predictions or profiles, not {combine!r}.")
    elif rounds and "past" in method.arguments:
        ever = np.flatnonzero(np.bincount(np.concatenate([ballot.candidates, *rounds])))
        listed = [np.searchsorted(ever, positions) for positions in rounds]
        chosen = aggregate(ballot.scores_of(ever), strategy, k, earlier=listed, **options)
        columns = np.searchsorted(ballot.candidates, ever[chosen])
    else:
        columns = aggregate(ballot.scores, strategy, k, **options)
        if np.ptp(say) and "weights" not in method.arguments:
            notes.append(f"{method.label} treats every member alike, so it ignores the weights.")
    if len(ballot.candidates) < k:
        notes.append(f"The list has {len(columns)}, not {k}: there are no more candidates.")
    reference = ballot.scores if judge is None else _judged(ballot, judge)
    return Recommendation(ballot, strategy, columns, reference, threshold, combine, notes)


def recommend(
    model: Model,
    group: Group,
    strategy: str = "average",
    k: int = 10,
    *,
    genres: Iterable[str] = (),
    years: tuple[float, float] | None = None,
    include_rated: bool = False,
    exclude: Iterable[str | int] = (),
    **options: Any,
) -> Recommendation:
    """A group's list: `ballot`, then `decide`, which takes the other options."""
    choice = make_ballot(
        model, group, genres=genres, years=years, include_rated=include_rated, exclude=exclude
    )
    return decide(choice, strategy, k, **options)


def _weights(ballot: Ballot, weights: Weights) -> np.ndarray:
    if isinstance(weights, Mapping | pd.Series):
        given = {str(member): weight for member, weight in weights.items()}
        if strangers := sorted(given.keys() - set(ballot.members)):
            raise InputError(f"{strangers[0]!r} has a weight but is not in the group.")
        weights = [given.get(member, 1.0) for member in ballot.members]
    return member_weights(weights, len(ballot.people))


def _judged(ballot: Ballot, judge: Model) -> np.ndarray:
    expect(judge, Model, "engine.fit")
    if not judge.data.items.equals(ballot.data.items):
        raise InputError("The judge must be fitted on the same items as the model.")
    return Ballot(judge, ballot.people, judge.score(ballot.people), ballot.barred).scores
