"""What a list from predictions and the result of a vote have in common: how it serves everyone."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine._lazy import lazy_property
from engine.data.dataset import Scale
from engine.errors import InputError
from engine.groups import metrics
from engine.groups.aggregation import Round, Rule, lowest
from engine.text.groups import percentages

_FAVOURITES, _FAVOURITE_SHARE = 10, 0.25
"""A member's favourites are their top ten candidates, or their top quarter if that is fewer."""


def highest_dislike(scale: Scale) -> float:
    """The highest rating that says "no": a quarter of the way up the scale, so 2 on 1 to 5."""
    return scale.high - 0.75 * scale.span


@dataclass(frozen=True, eq=False, repr=False)
class Outcome(ABC):
    """A group's list, and how well it serves each member.

    Arrays run in the order of `members`. Tables are labelled by member id and item id.
    """

    rule: Rule
    columns: np.ndarray
    """The list, as positions among the candidates."""
    reference: np.ndarray
    """Members × candidates, never negative: the scores by which the list is judged."""

    @property
    @abstractmethod
    def members(self) -> list[str]:
        """The members' ids."""

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """What to call the members."""

    @property
    @abstractmethod
    def as_given(self) -> bool:
        """Whether the scores are the members' own ratings or votes, but for any gaps."""

    @abstractmethod
    def _ids(self, columns: np.ndarray) -> list[str]:
        """The ids of the candidates in these columns."""

    @abstractmethod
    def _column(self, item: str) -> int | None:
        """The column of an item, if it is a candidate."""

    @abstractmethod
    def _tied_columns(self) -> list[int]:
        """The top pick's column, and then any that are level with it."""

    @property
    def strategy(self) -> str:
        """The key of the strategy that made the list."""
        return self.rule.strategy.key

    @property
    def label(self) -> str:
        """What to call the way in which the list was made."""
        return self.rule.strategy.label

    @property
    def measure(self) -> str:
        """The key of the definition of satisfaction: "share" or "paper"."""
        return self.rule.measure.key

    @property
    def threshold(self) -> float:
        """The satisfaction under which a member is dissatisfied."""
        return self.rule.threshold

    @lazy_property
    def items(self) -> list[str]:
        """The list as item ids, best first."""
        return self._ids(self.columns)

    @lazy_property
    def tied(self) -> list[str]:
        """The top pick and the items that the strategy puts level with it; empty if none is."""
        level = self._tied_columns()
        return self._ids(np.array(level)) if len(level) > 1 else []

    @property
    def got(self) -> np.ndarray:
        """The sum of each member's scores over the list."""
        return self.reference[:, self.columns].sum(axis=1)

    @lazy_property
    def possible(self) -> np.ndarray:
        """The sum that `got` is divided by: by default, that of each member's own best list."""
        return self.rule.measure.possible(self.reference, len(self.columns))

    @lazy_property
    def satisfied(self) -> np.ndarray:
        """Each member's satisfaction, from 0 to 1, as a bare array."""
        return np.minimum(metrics.share(self.got, self.possible), 1)

    @lazy_property
    def satisfaction(self) -> pd.Series:
        """Each member's satisfaction, by id. It says what they give up, not what they dislike."""
        return pd.Series(self.satisfied, index=self.members, name="satisfaction")

    @property
    def points(self) -> np.ndarray:
        """Each member's satisfaction as the whole percentage that every page shows."""
        return percentages(self.satisfied, self.threshold)

    @property
    def group_satisfaction(self) -> float:
        """The mean satisfaction of the members (Eq. 12 of the sparsity paper)."""
        return float(self.satisfied.mean())

    @property
    def worst_off(self) -> float:
        """The lowest satisfaction of any member."""
        return float(self.satisfied.min())

    @property
    def gives_up_most(self) -> list[str]:
        """The ids of the members with the lowest satisfaction; nobody if all are level."""
        return [self.members[row] for row in lowest(self.satisfied)]

    @property
    def unhappy(self) -> np.ndarray:
        """Which members are under the threshold."""
        return metrics.unhappy(self.satisfied, self.threshold)

    @property
    def dissatisfaction(self) -> float:
        """The share of members under the threshold (Eq. 14 of the sparsity paper)."""
        return metrics.dissatisfaction(self.satisfied, self.threshold)

    @property
    def lists_everything(self) -> bool:
        """Whether the list holds every candidate, so that satisfaction tells nothing."""
        return len(self.columns) == self.reference.shape[1]

    @property
    def is_a_ranking(self) -> bool:
        """Whether the list is too long to be a choice: all the candidates, or most of those rated.

        Such a list is near everyone's own best, and reads as a success however bad it is. Judge
        its `top_pick` instead.
        """
        most = self.as_given and 2 * len(self.columns) > self.reference.shape[1]
        return self.lists_everything or most

    @lazy_property
    def top_pick(self) -> Self:
        """The same result, cut to its first item."""
        return replace(self, rule=replace(self.rule, k=1), columns=self.columns[:1])

    @lazy_property
    def ranks(self) -> pd.DataFrame:
        """Members × the list: each item's place in the member's own ranking of the candidates.

        Their favourite is 1, and items that they score alike share the best of their places.
        """
        ascending = np.sort(self.reference, axis=1)
        no_better = [
            np.searchsorted(row, listed, side="right")
            for row, listed in zip(ascending, self.reference[:, self.columns], strict=True)
        ]
        places = 1 + ascending.shape[1] - np.array(no_better)
        return pd.DataFrame(places, index=self.members, columns=self.items)

    @property
    def favourites(self) -> int:
        """How many of a member's best candidates count as theirs: ten, or a quarter if fewer."""
        return int(np.clip(_FAVOURITE_SHARE * self.reference.shape[1], 1, _FAVOURITES))

    @lazy_property
    def served(self) -> np.ndarray:
        """Which members find something: the list has one of their own top `favourites`."""
        bar = metrics.own_top(self.reference, self.favourites)[:, -1]
        return self.reference[:, self.columns].max(axis=1) >= bar

    def as_round(self, item: str | int | None = None) -> Round:
        """The record of this round, to pass as `earlier` next time.

        Parameters
        ----------
        item : str, optional
            The one candidate that the group took. By default it took the whole list.

        Returns
        -------
        Round

        Raises
        ------
        InputError
            If the item is not a candidate.
        """
        columns = self.columns
        if item is not None:
            if (column := self._column(str(item))) is None:
                raise InputError(f"{str(item)!r} was not among the candidates.")
            columns = np.array([column])
        satisfied = metrics.satisfaction(self.reference, columns, self.rule.measure).tolist()
        return Round(tuple(self._ids(columns)), dict(zip(self.members, satisfied, strict=True)))

    def member_metrics(self) -> pd.DataFrame:
        """A row for each member: satisfaction and its two sums, and the other measures."""
        measures = {
            "satisfaction": self.satisfied,
            "got": self.got,
            "possible": self.possible,
            "unhappy": self.unhappy,
            "served": self.served,
            "top_k_share": metrics.satisfaction(self.reference, self.columns, metrics.SHARE),
            "ndcg": metrics.ndcg(self.reference, self.columns),
        }
        return pd.DataFrame(measures, index=self.members)

    def metrics(self) -> dict[str, float]:
        """The measures of the group as a whole, by name."""
        summary = metrics.summarise(self.reference, self.columns, self.threshold, self.rule.measure)
        return summary | {"served": float(self.served.mean())}
