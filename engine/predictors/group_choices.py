"""What groups chose before, as evidence for what a group will choose next.

A member's score is a weighted sum of the sources in `Weights`. How far each can be trusted differs
from one data set to the next, so the weights are learnt from the data's own choices: one choice of
each group is hidden, and the weights are those that make the hidden choices most likely.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine._sparse import (
    CELLS_AT_ONCE,
    batches,
    dense_product,
    flat_positions,
    repeat_rows,
    with_data,
)
from engine.data.dataset import Dataset
from engine.data.person import Person, as_standing_group
from engine.predictors.model import own_items_stay_open
from engine.progress import report

FEWEST_GROUPS = 30
"""From fewer groups than this, seven weights cannot be learnt and the defaults stand."""

_MOST_TRIAL_CELLS = 4 * CELLS_AT_ONCE
"""Weights are learnt from as many groups as give this many members × items, to bound the time."""
_FOLDS = 5
_STEPS = 100


class Weights(NamedTuple):
    """The sources of a score, and their weights where the data has too few choices to learn from.

    Those defaults are set by hand, so that a pick nudges a list and the members' tastes still lead.
    """

    own_taste: float = 1.0
    """The member's score from their own ratings."""
    similar: float = 0.25
    """The score of someone who liked exactly what the group chose."""
    chosen_together: float = 0.25
    """What other groups chose along with the group's choices."""
    two_steps_on: float = 0.0
    """What groups chose along with those in turn."""
    other_groups: float = 0.25
    """What groups that share its members chose."""
    other_groups_step_on: float = 0.0
    """What groups chose along with that."""
    popular: float = 0.0
    """What groups choose most."""


TasteScores = Callable[[Sequence[Person], sparse.csr_array], list[np.ndarray]]
"""From people, and a people × items table of their choices, to the first two sources."""


class ChoiceGraph:
    """Which items groups choose together, and what each user's groups have chosen."""

    def __init__(self, choices: sparse.csr_array, membership: sparse.csr_array) -> None:
        together = (choices.T @ choices).tocsr()
        together -= sparse.diags_array(together.diagonal())
        # One more than the count, so that a pair seen once is not taken for a certainty.
        totals = repeat_rows(together, together.sum(axis=1) + 1)
        self.steps = with_data(together, together.data / totals)
        self.popularity = choices.sum(axis=0) / np.float32(max(choices.nnz, 1))
        self._by_user = _as_shares((membership.T @ choices).tocsr())

    def elsewhere(self, people: Sequence[Person], chosen: sparse.csr_array) -> sparse.csr_array:
        """People × items: what their group's members chose in other groups, as shares of 1.

        Each member has an equal say. A user's groups include this one, so its choices are left out.
        """
        theirs = _as_rows([p.member_rows for p in people], self._by_user.shape[0]) @ self._by_user
        return _as_shares(theirs - theirs.multiply(chosen))

    def sources(
        self, people: Sequence[Person], chosen: sparse.csr_array, taste_scores: TasteScores
    ) -> list[np.ndarray]:
        """Each source of `Weights`, as people × items. A past choice has only their own taste."""
        own, similar = taste_scores(people, chosen)
        one_step, elsewhere = _as_shares(chosen) @ self.steps, self.elsewhere(people, chosen)
        from_choices = [
            similar,
            one_step.toarray(),
            dense_product(one_step, self.steps),
            elsewhere.toarray(),
            dense_product(elsewhere, self.steps),
            np.tile(self.popularity, (len(people), 1)),
        ]
        for source in from_choices:
            source.put(flat_positions(chosen), 0)
        return [own, *from_choices]


class GroupChoices:
    """Blends a member's own scores with what their group, and groups like it, have chosen."""

    def __init__(self, data: Dataset, taste_scores: TasteScores) -> None:
        self._data = data
        groups = [key for key, items in data.choices.items() if items and data.groups.get(key)]
        chosen = [data.positions(data.choices[key]) for key in groups]
        find_row = data.users.get_loc
        members = [[find_row(user) for user in data.groups[key]] for key in groups]
        self._choices = _as_rows(chosen, len(data.items))
        self._membership = _as_rows(members, len(data.users))
        self._graph = ChoiceGraph(self._choices, self._membership)
        self.is_chosen = self._graph.popularity > 0
        learnt = (
            self._learn(taste_scores) if len(groups) >= FEWEST_GROUPS else [Weights(), Weights()]
        )
        self.without_past, self.with_past = learnt

    @property
    def follows_choices(self) -> bool:
        """Whether past choices far outweigh members' own tastes, for a group that has a past."""
        return self.with_past.own_taste < sum(self.with_past) / 10

    def weights(self, person: Person) -> Weights:
        """The weights that apply to a member."""
        return self.with_past if person.choice_positions else self.without_past

    def blend(
        self, people: Sequence[Person], taste_scores: TasteScores
    ) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sum as a share of each person's top item, and that top as a column.

        The top is among the items that are open to them, and that their group has not chosen.
        """
        chosen = self._chosen(people)
        sources = self._graph.sources(people, chosen, taste_scores)
        weights = np.array([self.weights(person) for person in people], dtype=np.float32)
        total = np.einsum("ps,spi->pi", weights, sources)
        is_open = chosen.toarray() == 0
        for row, person in zip(is_open, people, strict=True):
            if not own_items_stay_open(self._data, person):
                row[person.item_positions] = False
        top = np.max(total, axis=1, keepdims=True, where=is_open, initial=0)
        top = np.where(top > 0, top, weights[:, :1])
        return np.minimum(total, top) / top, top

    def terms(self, person: Person, position: int) -> tuple[np.ndarray, sparse.csr_array]:
        """What the choice graph adds to the weighted sum for one item, by the choice it is owed to.

        The first is for each of the group's own choices. The second is one row over all items, for
        the choices of groups that share its members.
        """
        weights, steps, chosen = self.weights(person), self._graph.steps, self._chosen([person])
        one_step = steps[:, [position]].toarray()[:, 0]
        by_choice = weights.chosen_together * one_step + weights.two_steps_on * (steps @ one_step)
        elsewhere = self._graph.elsewhere([person], chosen)
        elsewhere.data *= (
            weights.other_groups * (elsewhere.indices == position)
            + weights.other_groups_step_on * one_step[elsewhere.indices]
        )
        elsewhere.eliminate_zeros()
        return by_choice[list(person.choice_positions or ())] / max(chosen.nnz, 1), elsewhere

    def _chosen(self, people: Sequence[Person]) -> sparse.csr_array:
        return _as_rows([p.choice_positions or () for p in people], len(self._data.items))

    def _learn(self, taste_scores: TasteScores) -> list[Weights]:
        """The weights for a group with no past, and for one with a past.

        A fold of the groups at a time leaves the graph, and one choice of each is to be foreseen:
        first from nothing but its members, and then from its other choices too.
        """
        random, choices = np.random.default_rng(0), self._choices
        groups = random.permutation(choices.shape[0])
        cells = np.diff(self._membership.indptr) * choices.shape[1]
        affordable = np.searchsorted(cells[groups].cumsum(), _MOST_TRIAL_CELLS)
        hidden = random.integers(choices.indptr[:-1], choices.indptr[1:])
        earlier = choices.copy()
        earlier.data[hidden] = 0
        earlier.eliminate_zeros()
        trials = []
        for number, fold in enumerate(
            np.array_split(groups[: max(FEWEST_GROUPS, affordable)], _FOLDS)
        ):
            report(number / _FOLDS, "Learning from what groups chose")
            others = np.setdiff1d(groups, fold)
            graph = ChoiceGraph(choices[others], self._membership[others])
            for part in batches(cells[fold]):
                tried = fold[part]
                trials.append(
                    self._trials(
                        graph, taste_scores, tried, earlier[tried], choices.indices[hidden[tried]]
                    )
                )
        without_past, with_past = np.concatenate(trials, axis=2)
        # A group that has chosen only once has no past when that choice is hidden.
        has_past = np.diff(earlier.indptr)[groups[: with_past.shape[1]]] > 0
        return [_fitted(both, choices.shape[1]) for both in (without_past, with_past[:, has_past])]

    def _trials(
        self,
        graph: ChoiceGraph,
        taste_scores: TasteScores,
        groups: np.ndarray,
        earlier: sparse.csr_array,
        hidden: np.ndarray,
    ) -> np.ndarray:
        """The members' mean of each source, as an array of 2 × 2 × groups × sources.

        The first axis is without and with the group's `earlier` choices. The second is the source
        at the `hidden` choice, and its sum over all items.
        """
        membership = self._membership[groups]
        people = []
        for rows in np.split(membership.indices, membership.indptr[1:-1]):
            people += as_standing_group(self._data.people(self._data.users[rows]), rows[:0])
        group_of = repeat_rows(membership, np.arange(len(groups)))
        by_member = []
        for chosen in self._chosen(people), earlier[group_of]:
            sources = graph.sources(people, chosen, taste_scores)
            at_choice = [source[np.arange(len(people)), hidden[group_of]] for source in sources]
            by_member.append([at_choice, [source.sum(axis=1) for source in sources]])
        sums = np.add.reduceat(np.array(by_member), membership.indptr[:-1], axis=-1)
        return (sums / np.diff(membership.indptr)).swapaxes(-1, -2)


def _fitted(trials: np.ndarray, n_items: int) -> Weights:
    """One more trial is shared evenly among the sources, so that each can at least break a tie."""
    at_choice, in_all = trials
    if len(at_choice) < FEWEST_GROUPS:
        return Weights()
    weights = most_likely_weights(at_choice, in_all, n_items)
    weights += 1 / in_all.size / np.maximum(in_all.mean(axis=0), 1)
    return Weights(*weights.tolist())


def most_likely_weights(at_choice: np.ndarray, in_all: np.ndarray, n_items: int) -> np.ndarray:
    """The weights w, adding up to 1, that maximise Σ log(at_choice · w / in_all · w).

    Both tables are trials × sources. A further source that favours no item takes the blame for the
    choices that nothing foresaw, and is then left out. Each step multiplies a weight by the ratio
    of the two halves of its gradient, so that no weight turns negative.
    """
    at_choice = np.column_stack([at_choice, np.full(len(at_choice), 1 / n_items)])
    in_all = np.column_stack([in_all, np.ones(len(in_all))])
    weights = np.ones(in_all.shape[1])
    for _ in range(_STEPS):
        gain = (1 / (at_choice @ weights)) @ at_choice
        cost = (1 / (in_all @ weights)) @ in_all
        weights *= gain / np.maximum(cost, 1e-12)
        weights /= weights.sum()
    return weights[:-1] / max(weights[:-1].sum(), 1e-12)


def _as_rows(rows: Sequence[Sequence[int] | np.ndarray], width: int) -> sparse.csr_array:
    """A table with 1 at each of a row's positions, however often it is named."""
    distinct = [np.unique(row) for row in rows]
    indptr = np.cumsum([0, *map(len, distinct)], dtype=np.int32)
    positions = np.concatenate([[], *distinct]).astype(np.int32)
    cells = np.ones(len(positions), np.float32), positions, indptr
    return sparse.csr_array(cells, shape=(len(rows), width))


def _as_shares(table: sparse.csr_array) -> sparse.csr_array:
    return with_data(table, table.data / repeat_rows(table, table.sum(axis=1)))
