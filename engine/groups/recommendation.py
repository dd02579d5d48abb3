"""From a ballot to a list."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine._lazy import lazy_attribute, lazy_property
from engine.data.dataset import Dataset, Group
from engine.errors import InputError, expect
from engine.groups import metrics
from engine.groups.aggregation import AnyStrategy, Round, Rounds, Rule, Weights, as_rounds, recall
from engine.groups.ballots import Answers, Ballot, merge_profiles
from engine.groups.ballots import ballot as make_ballot
from engine.groups.metrics import TOLERANCE, Measure
from engine.groups.outcomes import Outcome, highest_dislike
from engine.groups.strategies.base import Proof
from engine.predictors import Model
from engine.text import groups as text
from engine.text.grammar import counted
from engine.text.groups import Barred

_USUAL_LENGTH, _SHORT_LENGTH = 10, 3


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation(Outcome):
    """A group's list, and how well it serves each member. `recommend` and `decide` make one.

    Attributes
    ----------
    items : list of str
        The list, best first.
    scores : pandas.DataFrame
        Members × the list: the scores that were ranked.
    satisfaction : pandas.Series
        Each member's `got` divided by their `possible`, by id.
    ballot : Ballot
        The candidates that were left, and their scores.
    notes : list of str
        Sentences that should be shown with the list, such as why it is short.
    """

    ballot: Ballot
    earlier: tuple[Round, ...] = ()
    merged: np.ndarray | None = None
    """The merged profile's score for each candidate, if the list was made from one."""

    @property
    def members(self) -> list[str]:
        """The members' ids."""
        return self.ballot.members

    @property
    def names(self) -> list[str]:
        """What to call the members."""
        return self.ballot.names

    @property
    def as_given(self) -> bool:
        """Whether the scores are the members' own ratings or answers, but for any gaps."""
        return self.ballot.as_given

    @property
    def combine(self) -> str:
        """What was combined: the members' "predictions", or their "profiles"."""
        return "predictions" if self.merged is None else "profiles"

    @property
    def label(self) -> str:
        """What to call the way in which the list was made."""
        return self.rule.strategy.label if self.merged is None else text.MERGED_PROFILE

    @property
    def positions(self) -> np.ndarray:
        """The list as positions in the data set's items."""
        return self.ballot.candidate_positions[self.columns]

    @lazy_property
    def scores(self) -> pd.DataFrame:
        """Members × the list: the one score that is ranked, shown, explained and exported."""
        values = self.ballot.scores[:, self.columns] + self.ballot.zero
        return pd.DataFrame(values, index=self.members, columns=self.items)

    @lazy_property
    def given(self) -> pd.DataFrame:
        """Members × the list: which scores go by a member's own rating, and are no prediction."""
        ratings = self.ballot.ratings_at_positions(self.positions)
        return pd.DataFrame(~np.isnan(ratings), index=self.members, columns=self.items)

    @property
    def best_served(self) -> list[str]:
        """The ids of those with the highest satisfaction, but for any of whom little is known.

        Nobody, if all are level.
        """
        best = (self.satisfied >= self.satisfied.max() - TOLERANCE) & ~self.ballot.little_known
        return [self.members[row] for row in np.flatnonzero(best)] if self.gives_up_most else []

    @property
    def unproven(self) -> bool:
        """Whether the list comes from predictions, by a strategy that is proven only on votes."""
        return bool(self.rule.strategy.caveat) and self.merged is None and not self.as_given

    @lazy_property
    def disliked(self) -> dict[str, list[float]]:
        """The listed items that everyone who rated them rated low, with those ratings.

        Those are the members' ratings if they gave any, and otherwise all the data's.
        """
        data, found = self.ballot.data, {}
        if data.kind != "ratings" and self.ballot.answers is None:
            return {}
        own = self.ballot.ratings_at_positions(self.positions).T
        for item, position, ratings in zip(self.items, self.positions, own, strict=True):
            ratings = ratings[~np.isnan(ratings)]
            if not len(ratings) and data.kind == "ratings" and not _has_a_fan(data)[position]:
                ratings = data.matrix.data[data.matrix.indices == position]
            if len(ratings) and ratings.max() <= highest_dislike(data.scale):
                found[item] = ratings.tolist()
        return found

    @lazy_property
    def notes(self) -> list[str]:
        """Sentences that should be shown with the list, the warnings first."""
        ballot, data, strategy = self.ballot, self.ballot.data, self.rule.strategy
        titles = data.labels_of(self.disliked)
        notes = [
            text.disliked(titles[item], ratings, data.scale.high)
            for item, ratings in self.disliked.items()
        ]
        if self.lists_everything:
            notes.append(text.lists_everything(len(self.columns), self.rule.k))
        if ballot.as_given:
            notes.append(text.as_given(answers=ballot.answers is not None))
        if ballot.little_known.any():
            names = [ballot.names[row] for row in np.flatnonzero(ballot.little_known)]
            notes.append(text.little_known(names))
        if ballot.zero:
            notes.append(text.counted_from(ballot.zero))
        if self.merged is not None:
            return [*notes, text.merged_profile(strategy.merge)]
        if self.rule.weighted and "weights" not in strategy.arguments:
            notes.append(text.ignores_weights(strategy.label))
        if self.unproven:
            notes.append(f"{strategy.label} {strategy.caveat}")
        return notes

    @lazy_property
    def proof(self) -> Proof | None:
        """How near the list is to the best of all lists, if its strategy can prove that."""
        bound, rule = self.rule.strategy.bound, self.rule
        if bound is None or self.merged is not None:
            return None
        return bound(self.ballot.scores, self.columns, rule.measure, rule.threshold)

    @property
    def gap(self) -> float | None:
        """How much better any list of these candidates could be at most, by the ballot's scores.

        For `fairest` it is in the worst-off member's satisfaction, and for `fewest-unhappy` in the
        share of members who are dissatisfied. Other strategies optimise neither, and have None.
        """
        return None if self.proof is None else self.proof.gap

    def under(self, strategy: AnyStrategy, **parameters: Any) -> "Recommendation":
        """The list that another strategy makes for the same members, with the same options.

        Parameters
        ----------
        strategy : str or callable
            A key of `STRATEGIES`, or a function.
        **parameters
            That strategy's own.

        Returns
        -------
        Recommendation
        """
        rule = self.rule
        result = decide(
            self.ballot,
            strategy,
            rule.k,
            measure=rule.measure,
            threshold=rule.threshold,
            weights=rule.weights,
            earlier=self.earlier,
            **parameters,
        )
        return replace(result, reference=self.reference)  # which may be a judge's

    def table(self) -> pd.DataFrame:
        """A row for each listed item, by rank: its id, title, mean score and members' scores.

        The mean is weighted by the members' say.
        """
        scores = self.scores.to_numpy()
        about = {
            "item": self.items,
            "title": self.ballot.data.labels[self.positions],
            "mean": np.average(scores, axis=0, weights=self.rule.weights),
        }
        table = pd.concat([pd.DataFrame(about), pd.DataFrame(scores.T, columns=self.names)], axis=1)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank"))

    def metrics(self) -> dict[str, float]:
        """The measures of the group and of the list, by name."""
        return super().metrics() | {
            "diversity": metrics.diversity(self.ballot.data, self.positions),
            "novelty": metrics.novelty(self.ballot.data, self.positions),
        }

    def ranking(self) -> tuple[Rule, np.ndarray]:
        """The rule and the rows of scores from which `Rule.choose` gives this list."""
        if self.merged is None:
            return self.rule, self.ballot.scores
        return _one_person(self.rule.k), self.merged[None]

    def _ids(self, columns: np.ndarray) -> list[str]:
        return _item_ids(self.ballot.data)[self.ballot.candidate_positions[columns]].tolist()

    def _column(self, item: str) -> int | None:
        (position,) = self.ballot.data.positions([item])
        found = np.flatnonzero(self.ballot.candidate_positions == position)
        return int(found[0]) if len(found) else None

    def _tied_columns(self) -> list[int]:
        rule, scores = self.ranking()
        return rule.tied_with(scores, int(self.columns[0]))

    def __repr__(self) -> str:
        length = counted(len(self.columns), self.ballot.data.noun)
        return (
            f"<Recommendation by {self.label}: {length}, "
            f"satisfaction {self.group_satisfaction:.2f}, worst-off {self.worst_off:.2f}>"
        )


def usual_length(ballot: Ballot) -> int:
    """Give the length that a list has when none is asked for.

    Parameters
    ----------
    ballot : Ballot

    Returns
    -------
    int
        Ten. Where members choose by their own ratings it is at most three, and at most half of
        the candidates, since a list of everything decides nothing.

    Examples
    --------
    >>> import engine
    >>> usual_length(engine.groups.ballot(engine.fit(engine.load("classroom")), ["u1"]))
    10
    """
    if not ballot.as_given:
        return _USUAL_LENGTH
    return int(np.clip(len(ballot.candidate_positions) // 2, 1, _SHORT_LENGTH))


def decide(
    ballot: Ballot,
    strategy: AnyStrategy = "average",
    k: int | None = None,
    *,
    measure: str | Measure = "share",
    threshold: float | None = None,
    weights: Weights = None,
    combine: str = "predictions",
    earlier: Rounds = (),
    judge: Model | None = None,
    **parameters: Any,
) -> Recommendation:
    """Choose a list from a ballot: the second half of `recommend`.

    Parameters
    ----------
    ballot : Ballot
        As `ballot` gives.
    strategy, k, measure, threshold, weights, combine, earlier, judge, **parameters
        As in `recommend`.

    Returns
    -------
    Recommendation
        Items picked in earlier rounds have left its own `ballot`.

    Raises
    ------
    InputError
        If an option is unknown or out of range, or earlier rounds took every candidate.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> scored = engine.groups.ballot(engine.fit(data), data.users[:3])
    >>> plain, fair = (decide(scored, key, k=2) for key in ("average", "fairest"))
    >>> fair.worst_off >= plain.worst_off
    True
    """
    expect(ballot, Ballot, "engine.groups.ballot")
    if combine not in ("predictions", "profiles"):
        raise InputError(f"combine must be predictions or profiles, not {combine!r}.")
    k = usual_length(ballot) if k is None else k
    rule = Rule.checked(strategy, k, ballot.members, weights, measure, threshold, parameters)
    if rounds := as_rounds(earlier):
        ballot, rule = _after(rounds, ballot, rule)
    merged = None
    if combine == "profiles":
        person = merge_profiles(ballot.people, rule.weights, rule.strategy.merge)
        merged = ballot.model.score([person]).values[0, ballot.candidate_positions].astype(float)
        columns = _one_person(k).choose(merged[None])
    else:
        columns = rule.choose(ballot.scores)
    reference = ballot.scores if judge is None else _judged(ballot, judge)
    return Recommendation(rule, columns, reference, ballot, rounds, merged)


def recommend(
    model: Model,
    group: Group,
    strategy: AnyStrategy = "average",
    k: int | None = None,
    *,
    among: Iterable[str | int] | None = None,
    genres: Iterable[str] = (),
    years: tuple[float, float] | None = None,
    include_rated: bool | None = None,
    exclude: Iterable[str | int] = (),
    answers: Answers | None = None,
    measure: str | Measure = "share",
    threshold: float | None = None,
    weights: Weights = None,
    combine: str = "predictions",
    earlier: Rounds = (),
    judge: Model | None = None,
    **parameters: Any,
) -> Recommendation:
    """Make one list for a group, and measure how much each member gives up for it.

    Parameters
    ----------
    model : Model
        As `engine.fit` gives.
    group : iterable
        User ids, `Person`s or a mix of both.
    strategy : str or callable
        A key of `STRATEGIES`, or a function from members × items scores and k to column positions.
    k : int, optional
        The length of the list. By default it is ten, or at most three where the members choose
        by their own ratings or answers.
    among : iterable of str, optional
        Only these items are candidates, even if a member has rated them.
    genres : iterable of str, optional
        Only items in any of these genres.
    years : (first, last), optional
        Only items from these years.
    include_rated : bool, optional
        Whether an item that a member has rated, or the group has chosen before, can be listed.
        By default it cannot, but for the cases that `ballot` lists, such as a small sheet.
    exclude : iterable of str, optional
        Items that are vetoed.
    answers : DataFrame, optional
        Members × items: ratings that they gave when asked, with NaN for no answer. They replace
        the predictions. Unless `among` is given, these items are the candidates.
    measure : {"share", "paper"}
        Satisfaction is a member's total score over the list, divided by that of their own best
        list of the same length, or with "paper" by their best candidate's in every place.
    threshold : float, optional
        A member under this satisfaction is dissatisfied. By default 0.5, or 0.6 with "paper".
    weights : mapping or sequence, optional
        The members' say, by id (1 where not given) or in order.
    combine : {"predictions", "profiles"}
        With "profiles" the members' ratings are merged into one person, whose top k is the list.
    earlier : iterable, optional
        Past rounds, oldest first: each a `Round`, or the ids of what was picked.
    judge : Model, optional
        Measure satisfaction by this model's scores instead.
    **parameters
        The strategy's own; see ``help(engine.STRATEGIES[key])``.

    Returns
    -------
    Recommendation
        With `items`, `scores`, `satisfaction`, `table()` and `metrics()`.

    Raises
    ------
    InputError
        If a member, item, genre or option is unknown or out of range, or no candidate is left.

    References
    ----------
    Ghazarian, Shabib and Nematbakhsh, "Improving Sparsity Problem in Group Recommendation",
    Eq. 10–14.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> model = engine.fit(data)
    >>> result = recommend(model, data.users[:3], strategy="everyone", k=2)
    >>> result.scores.shape
    (3, 2)
    >>> recommend(model, data.users[:1], k=2).group_satisfaction  # alone, nothing is given up
    1.0
    """
    scored = make_ballot(
        model,
        group,
        among=among,
        genres=genres,
        years=years,
        include_rated=include_rated,
        exclude=exclude,
        answers=answers,
    )
    return decide(
        scored,
        strategy,
        k,
        measure=measure,
        threshold=threshold,
        weights=weights,
        combine=combine,
        earlier=earlier,
        judge=judge,
        **parameters,
    )


@lazy_attribute
def _item_ids(data: Dataset) -> np.ndarray:
    """Taking ten ids from pandas' index of strings would cost as much as choosing them."""
    return data.items.to_numpy(dtype=object)


@lazy_attribute
def _has_a_fan(data: Dataset) -> np.ndarray:
    """For each item, whether anyone's rating of it is more than a dislike."""
    ratings = data.matrix
    above = ratings.indices[ratings.data > highest_dislike(data.scale)]
    return np.bincount(above, minlength=len(data.items)) > 0


def _one_person(k: int) -> Rule:
    """The rule that takes the top k of a single row of scores."""
    return Rule.checked("average", k, ["group"], None, "share", None, {})


def _after(rounds: tuple[Round, ...], ballot: Ballot, rule: Rule) -> tuple[Ballot, Rule]:
    """The ballot without what those rounds took, and the rule with what they gave each member."""
    picks = [np.unique(ballot.data.positions(past.items)) for past in rounds]
    ballot = ballot.without_positions(np.concatenate(picks), Barred.EARLIER)
    if not rule.remembers:
        return ballot, rule
    ever = np.flatnonzero(np.bincount(np.concatenate([ballot.candidate_positions, *picks])))
    columns = [np.searchsorted(ever, positions) for positions in picks]
    past = recall(ballot.scores_at_positions(ever), ballot.members, rounds, columns)
    return ballot, replace(rule, past=past)


def _judged(ballot: Ballot, judge: Model) -> np.ndarray:
    expect(judge, Model, "engine.fit")
    if not judge.data.items.equals(ballot.data.items):
        raise InputError("The judge must be fitted on the same items as the model.")
    return Ballot(judge, ballot.people, judge.score(ballot.people), ballot.barred).scores
