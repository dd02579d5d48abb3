"""Deciding by people's own votes, with no data set and no model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from engine._lazy import lazy_property
from engine.data.dataset import Scale, as_list
from engine.errors import InputError
from engine.groups.aggregation import (
    AnyStrategy,
    Rounds,
    Rule,
    Weights,
    as_rounds,
    lowest,
    member_weights,
    recall,
)
from engine.groups.metrics import Measure
from engine.groups.outcomes import Outcome, highest_dislike
from engine.groups.strategies import STRATEGIES, Strategy
from engine.methods import Trait
from engine.text import groups as group_text
from engine.text import groups_votes as text

_VETO = "veto"


@dataclass(frozen=True, eq=False, repr=False)
class Vote(Outcome):
    """The result of a vote. `vote` makes one, and printing it tells the whole of it.

    Attributes
    ----------
    items : list of str
        The k options chosen, the winner first.
    scores : pandas.DataFrame
        People × those options: the votes as they were counted.
    satisfaction : pandas.Series
        Each person's votes for them, as a share of their votes for their own first k choices.
    tied : list of str
        The options that are level for first place; empty if the winner stands alone.
    votes : pandas.DataFrame
        People × the options that stood, as given, with NaN for no answer.
    scale : Scale
        The lowest and highest vote.
    vetoed : dict
        From each vetoed option to the people who vetoed it.
    absent, unrated : list of str
        The people who gave no vote, and the options that got none. Both are left out.
    """

    votes: pd.DataFrame
    scale: Scale
    vetoed: dict[str, list[str]]
    absent: list[str]
    unrated: list[str]

    @property
    def members(self) -> list[str]:
        """The people who voted."""
        return self.votes.index.tolist()

    @property
    def names(self) -> list[str]:
        """The people who voted."""
        return self.members

    @property
    def as_given(self) -> bool:
        """Votes always count as given."""
        return True

    @property
    def winner(self) -> str:
        """The option that won. In a tie, it is the first of `tied`."""
        return self.items[0]

    @lazy_property
    def runners_up(self) -> list[str]:
        """What the same rule picks if the winner falls through, and anything level with that."""
        if self.tied:
            return self.tied[1:]
        rest = np.delete(np.arange(self.reference.shape[1]), self.columns[0])
        if not len(rest):
            return []
        scores = self.reference.take(rest, axis=1)
        return self._ids(rest[self.rule.tied_with(scores, int(self.rule.choose(scores)[0]))])

    @property
    def runner_up(self) -> str | None:
        """The first of `runners_up`; None if nothing else stood."""
        return self.runners_up[0] if self.runners_up else None

    @lazy_property
    def counted(self) -> pd.DataFrame:
        """People × the options that stood: the votes, with the middle of the scale for any gap."""
        return self.votes.fillna(_middle(self.scale))

    @lazy_property
    def scores(self) -> pd.DataFrame:
        """People × the options chosen: the votes as they were counted."""
        return self.counted[self.items]

    @property
    def given(self) -> pd.DataFrame:
        """People × the options chosen: which votes were given, and are not filled in."""
        return self.votes[self.items].notna()

    @lazy_property
    def means(self) -> pd.Series:
        """Each option's average vote, weighted by people's say, from the highest down."""
        means = np.average(self.counted, axis=0, weights=self.rule.weights).round(12)
        by_option = pd.Series(means, index=self.votes.columns, name="mean")
        return by_option.sort_values(ascending=False, kind="stable")

    @lazy_property
    def alternatives(self) -> dict[str, str]:
        """By key, the rules that would have picked another option outright, and what they pick.

        Rules under which the order of the people matters are left out, as are those that look at
        earlier rounds, if there were none.
        """
        ours, found = set(self._tied_columns()), {}
        for key, strategy in STRATEGIES.items():
            rule = replace(self.rule, strategy=cast(Strategy, strategy), parameters={})
            pointless = rule.remembers and not len(rule.past.satisfaction)
            if key == self.strategy or pointless or Trait.ANONYMOUS not in strategy.traits:
                continue
            theirs = int(rule.choose(self.reference)[0])
            if theirs not in ours and ours.isdisjoint(rule.tied_with(self.reference, theirs)):
                found[key] = self.votes.columns[theirs]
        return found

    @property
    def headline(self) -> str:
        """Who won, or who tied, in a sentence."""
        return text.headline(self.winner, self.tied, everything=self.reference.shape[1])

    @property
    def reason(self) -> str:
        """Why the winner came ahead of the runner-up, or why they are level, in a sentence."""
        if self.runner_up is None:
            return text.UNOPPOSED
        pair = [self.winner, self.runner_up]
        strategy, tally = self.rule.strategy, None
        if strategy.tally is not None:
            figures = strategy.tally.figures(self.reference, self.rule.weights, self.threshold)
            if strategy.tally.on_scale:
                figures = figures + min(self.scale.low, 0)
            ours, theirs = figures[self.votes.columns.get_indexer(pair)].round(9)
            tally = strategy.tally.name, ours, theirs
        first, second = self.counted[pair].to_numpy().T
        return text.reason(
            text.Duel(
                self.winner,
                self.runner_up,
                means=(self.means[self.winner], self.means[self.runner_up]),
                lowest=(first.min(), second.min()),
                preferred=(int((first > second).sum()), int((first < second).sum())),
            ),
            tally,
            rule=strategy.label,
            summary=strategy.summary,
            tied=bool(self.tied),
            weighted=self.rule.weighted and "weights" in strategy.arguments,
        )

    @property
    def cost(self) -> str:
        """Who gave up most, and what they would rather have had, in a sentence."""
        if len(self.items) == 1 and self.counted[self.tied].nunique(axis=1).max() > 1:
            return text.COST_OF_A_TIE
        rows = lowest(self.satisfied)
        if not len(rows):
            return text.level_cost(int(self.points[0]), len(self.members))
        names, points = [self.members[row] for row in rows], int(self.points[rows[0]])
        if len(self.items) > 1:
            return text.cost_of_a_list(names, points)
        theirs = self.counted.iloc[rows]
        pairs = set(zip(theirs[self.winner], theirs.max(axis=1), strict=True))
        if len(pairs) > 1 or self.votes.iloc[rows].isna().to_numpy().any():
            return text.cost_as_a_share(names, self.winner, points)
        first_choices = theirs.columns[theirs.eq(theirs.max(axis=1), axis=0).all()].tolist()
        return text.cost_in_votes(names, self.winner, first_choices, *pairs.pop())

    @property
    def otherwise(self) -> list[str]:
        """For each other option that some rule would have picked, a sentence that says which."""
        rules: dict[str, list[str]] = {}
        # A rule that goes by a simple tally is one that people will have heard of.
        strategies = [cast(Strategy, STRATEGIES[key]) for key in self.alternatives]
        for strategy in sorted(strategies, key=lambda strategy: strategy.tally is None):
            rules.setdefault(self.alternatives[strategy.key], []).append(strategy.label)
        return text.otherwise(rules)

    @lazy_property
    def notes(self) -> list[str]:
        """Sentences that should be shown with the result, the warnings first."""
        notes = []
        for option in self.items:
            if (votes := self.votes[option].dropna()).max() <= highest_dislike(self.scale):
                notes.append(group_text.disliked(option, votes.tolist(), self.scale.high))
        if self.lists_everything and self.rule.k > 1:  # `reason` says so of a lone winner
            notes.append(group_text.lists_everything(len(self.columns), self.rule.k))
        if self.vetoed:
            notes.append(text.vetoes(self.vetoed, stood=self.votes.columns.tolist()))
        if gaps := int(self.votes.isna().to_numpy().sum()):
            notes.append(text.gaps(gaps, *self.scale))
        if self.absent:
            notes.append(text.absent(self.absent))
        if self.unrated:
            notes.append(text.unrated(self.unrated))
        if self.scale.low < 0:
            notes.append(group_text.counted_from(self.scale.low))
        if self.rule.weighted and "weights" not in self.rule.strategy.arguments:
            notes.append(group_text.ignores_weights(self.label))
        return notes

    def _ids(self, columns: np.ndarray) -> list[str]:
        return self.votes.columns[columns].tolist()

    def _column(self, item: str) -> int | None:
        return self.votes.columns.tolist().index(item) if item in self.votes.columns else None

    def _tied_columns(self) -> list[int]:
        return self.rule.tied_with(self.reference, int(self.columns[0]))

    def __str__(self) -> str:
        return "\n".join([self.headline, self.reason, self.cost, *self.otherwise, *self.notes])

    def __repr__(self) -> str:
        return f"<Vote by {self.label}, {len(self.members)} voting: {self.headline}>"


def vote(
    votes: pd.DataFrame | Mapping[Any, Mapping[Any, float]] | ArrayLike,
    strategy: AnyStrategy = "average",
    k: int = 1,
    *,
    scale: tuple[float, float] | None = None,
    vetoes: Mapping[Any, Iterable[Any]] | None = None,
    weights: Weights = None,
    measure: str | Measure = "share",
    threshold: float | None = None,
    earlier: Rounds = (),
    **parameters: Any,
) -> Vote:
    """Choose among a group's own options by their own votes, with no model.

    A missing vote counts as the middle of the scale: neither for the option nor against it.
    Someone who gave no vote at all is left out, and so is an option that got none.

    Parameters
    ----------
    votes : DataFrame, mapping or array-like
        People × options, with NaN for no answer, or ``{person: {option: vote}}``. A higher vote
        is better. The word "veto" is a veto and the lowest vote. People and options are named by
        their labels, as strings.
    strategy : str or callable
        A key of `STRATEGIES`, or a function from scores and k to column positions.
    k : int
        How many options to choose.
    scale : (lowest, highest), optional
        The votes that could be given. By default 1 to 5 if all the votes are within that, and
        otherwise from the lowest vote given to the highest.
    vetoes : mapping, optional
        From a person to the options that they rule out. If every option is vetoed, those with
        the fewest vetoes stand.
    weights : mapping or sequence, optional
        People's say, by name (1 where not given) or in order.
    measure : {"share", "paper"}
        The definition of satisfaction, as in `recommend`. The two agree when k is 1.
    threshold : float, optional
        A person under this satisfaction is dissatisfied; by default the measure's own.
    earlier : iterable, optional
        Past rounds, oldest first: each a `Round`, as `Vote.as_round` gives, or the options that
        were picked. Those do not stand again. The strategy "sdaa" makes it up to whoever lost.
    **parameters
        The strategy's own; see ``help(engine.STRATEGIES[key])``.

    Returns
    -------
    Vote
        With `winner`, `runner_up`, `tied`, `items`, `scores` and `satisfaction`.

    Raises
    ------
    InputError
        If there is no vote, a vote is no number on the scale, or a name is repeated or unknown.

    Examples
    --------
    >>> votes = {
    ...     "Ann": {"Pizza": 5, "Sushi": 3},
    ...     "Bo": {"Pizza": 5, "Sushi": 3},
    ...     "Cy": {"Pizza": 1, "Sushi": 4},
    ... }
    >>> result = vote(votes)
    >>> result.winner, result.gives_up_most, result.alternatives["least-misery"]
    ('Pizza', ['Cy'], 'Sushi')
    >>> result.reason
    'Its average vote is 3.7, against 3.3 for Sushi.'
    """
    table, veto_cells = _vote_table(votes)
    limits = _scale(table, scale)
    table = table.mask(veto_cells, limits.low)
    vetoed = _vetoed(table, veto_cells, {} if vetoes is None else vetoes)
    say = member_weights(weights, table.index.tolist())
    given = table.notna().to_numpy()
    voted, rated = given.any(axis=1), given.any(axis=0)
    absent, unrated = table.index[~voted].tolist(), table.columns[~rated].tolist()
    rounds = as_rounds(earlier)
    for past in rounds:
        if past.satisfaction is None:  # a recorded round may have been about other options
            _known(past.items, table.columns, "option")
    table = table.iloc[voted, rated]
    people = table.index.tolist()
    rule = Rule.checked(strategy, k, people, say[voted], measure, threshold, parameters)

    scores = np.nan_to_num(table.to_numpy(), nan=_middle(limits)) - min(limits.low, 0)
    picks = [np.flatnonzero(table.columns.isin(map(str, past.items))) for past in rounds]
    rule = replace(rule, past=recall(scores, people, rounds, picks))
    against = np.array([len(vetoed.get(option, ())) for option in table.columns], dtype=float)
    for picked in picks:
        against[picked] = np.inf
    if np.isinf(against).all():
        raise InputError("Every option was picked in an earlier round, so none is left.")
    standing = against == against.min()
    scores = np.ascontiguousarray(scores[:, standing])
    columns = rule.choose(scores)
    return Vote(rule, columns, scores, table.iloc[:, standing], limits, vetoed, absent, unrated)


def _middle(scale: Scale) -> float:
    return (scale.low + scale.high) / 2


def _vote_table(votes: Any) -> tuple[pd.DataFrame, np.ndarray]:
    """People × options as floats, labelled by distinct strings, and which cells say "veto"."""
    try:
        if isinstance(votes, Mapping):
            table = pd.DataFrame([dict(own) for own in votes.values()], index=list(votes))
        elif np.ndim(votes) == 2:
            table = pd.DataFrame(votes)
        else:
            raise ValueError
    except (TypeError, ValueError):
        raise InputError("Votes must be a table of people × options.") from None
    people, options = (pd.Index([str(label) for label in axis]) for axis in table.axes)
    for labels, kind in (people, "person"), (options, "option"):
        if labels.has_duplicates:
            raise InputError(f"The {kind} {labels[labels.duplicated()][0]!r} is there twice.")
    cells = table.to_numpy()
    values = pd.to_numeric(cells.ravel(), errors="coerce").astype(float).reshape(cells.shape)
    veto_cells = pd.notna(cells) & ~np.isfinite(values)
    for row, column in np.argwhere(veto_cells):
        if (written := str(cells[row, column])).strip().casefold() != _VETO:
            raise InputError(
                f"{people[row]}'s vote for {options[column]!r} is {written!r}, which is no number."
            )
    if np.isnan(values).all():
        raise InputError("Nobody has voted yet.")
    return pd.DataFrame(values, people, options), veto_cells


def _scale(table: pd.DataFrame, scale: tuple[float, float] | None) -> Scale:
    values = table.to_numpy()
    least, most = float(np.nanmin(values)), float(np.nanmax(values))
    if scale is None:
        if least == most == 1 and table.count().replace(0, np.nan).nunique() > 1:
            raise InputError(
                "Every vote is 1, which could be a tick or the lowest vote, and that changes the "
                "winner. Give the scale: (0, 1) for ticks, or (1, 5)."
            )
        return Scale(1.0, 5.0) if least >= 1 and most <= 5 else Scale(least, most)
    numbers = np.shape(scale) == (2,) and all(isinstance(end, Real) for end in scale)
    if not (numbers and np.isfinite(scale).all() and scale[0] <= scale[1]):
        raise InputError(f"scale must be the lowest and the highest vote, not {scale!r}.")
    limits = Scale(float(scale[0]), float(scale[1]))
    for row, column in np.argwhere((values < limits.low) | (values > limits.high))[:1]:
        raise InputError(
            f"{table.index[row]}'s vote for {table.columns[column]!r} is "
            f"{values[row, column]:g}; votes here run from {limits}."
        )
    return limits


def _vetoed(
    table: pd.DataFrame, veto_cells: np.ndarray, vetoes: Mapping[Any, Iterable[Any]]
) -> dict[str, list[str]]:
    """From each vetoed option to those who vetoed it."""
    if not isinstance(vetoes, Mapping):
        raise InputError("vetoes must say who vetoes what, as {person: [options]}.")
    against = pd.DataFrame(veto_cells.copy(), table.index, table.columns)
    for person, options in zip(_known(vetoes, table.index, "person"), vetoes.values(), strict=True):
        against.loc[person, _known(as_list(options), table.columns, "option")] = True
    return {option: who.index[who].tolist() for option, who in against.items() if who.any()}


def _known(labels: Iterable[Any], among: pd.Index, kind: str) -> list[str]:
    names = [str(label) for label in labels]
    for name in names:
        if name not in among:
            hint = group_text.did_you_mean(name, among)
            raise InputError(f"There is no {kind} {name!r} in this vote.{hint}")
    return names
