"""The default predictor: what a person is likely to choose, and then to like."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from scipy import sparse

from engine._sparse import flat_positions, repeat_rows, with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import InputError
from engine.methods import Parameter
from engine.predictors import ease, sessions
from engine.predictors.feature_rows import feature_rows
from engine.predictors.group_choices import GroupChoices
from engine.predictors.model import PREDICTORS, Contributions, Scores, by_id, unit_ratings
from engine.predictors.ranking_model import Link, RankingModel, interest
from engine.progress import listening

# These were searched for held-out nDCG on the film sample and MovieLens 100K.
_ITEM_DAMPING, _USER_DAMPING = 0.2, 0.25
"""Popular items and heavy users say less about any one pair of items, by these powers."""
_COUNT_SMOOTHING = 5
_SESSION_REGULARIZATION = 80
_SESSION_SHARE = 0.6
"""How large the evidence from sessions is beside that from whole histories, for typical users."""
_PRIOR_RATINGS = 0.5
"""Everyone starts as if they had given this many average ratings."""

_TYPICAL_USERS = 64
"""How many users the size of each kind of evidence is measured on."""


@PREDICTORS.register(
    "match",
    label="Taste match",
    summary="How likely each person is to choose an item and like it.",
    formula=r"e_{uj} = \sum_{i \text{ rated}} w(r_{ui})\,B_{ij}, \quad "
    r"B = \arg\min_{\mathrm{diag}(B) = 0} \lVert X - XB \rVert^2 + \lambda \lVert B \rVert^2",
    source="After Steck 2019 (EASE)",
    family="Ranking",
)
class Match(RankingModel):
    """EASE on signed interest and item details, plus a second EASE on runs of ratings.

    For someone who carries a group's past choices, it also learns from those, and from the choices
    of the data's other groups. `solver="iterative"` is what `fit_for_few` asks for:
    it makes no inverse, and leaves the second EASE out.
    """

    link = Link(scale=0.71, cubic=1.17, damping=0.29)

    def __init__(
        self,
        data: Dataset,
        *,
        regularization: Annotated[
            float, Parameter("Caution", "Higher leans on broad, popular patterns.", 10, 5000)
        ] = 350.0,
        solver: Literal["direct", "iterative"] = "direct",
    ) -> None:
        if solver not in ("direct", "iterative"):
            raise InputError(f"solver must be direct or iterative, not {solver!r}.")
        super().__init__(data)
        interests = interest(unit_ratings(data, data.matrix.data), data.kind)
        self._rarity = _damping(data.item_counts, _ITEM_DAMPING)
        table = sparse.vstack([self._user_rows(interests), feature_rows(data)], format="csr")
        self._ease: ease.ByUser | ease.ByItem | ease.Iterative
        if solver == "direct":
            self._ease = ease.solve(table, regularization)
            self._note_head()
            self._add_sessions(self._ease)
        else:
            self._ease = ease.Iterative(table, regularization)

        likes = np.bincount(data.observed.indices, np.maximum(interests, 0), len(data.items))
        average_rating = sparse.csr_array(likes[None] / max(len(interests), 1), dtype=np.float32)
        self._prior = _PRIOR_RATINGS * np.maximum(self._apply(average_rating)[0], 0)

        self._choices = GroupChoices(data, self._taste_scores)
        if self._choices.follows_choices:
            self.notes.append(
                "In this data, what groups chose before foretells their next choice better than "
                "the members' own histories do. So a group's scores mostly follow past choices, "
                "and say little about how its members differ."
            )

    def _user_rows(self, interests: np.ndarray) -> sparse.csr_array:
        """The users who have rated anything × items, holding damped interests of size about 1."""
        cells = self.data.observed
        values = repeat_rows(cells, _damping(self.data.user_counts, _USER_DAMPING))
        values *= self._rarity[cells.indices]
        values *= interests / np.sqrt(np.square(values).mean() if cells.nnz else 1)
        # An empty row changes no weight, so one is kept where there are no others.
        is_kept = self.data.user_counts >= min(cells.nnz, 1)
        return with_data(cells, values)[is_kept]

    def _note_head(self) -> None:
        data = self.data
        if isinstance(self._ease, ease.ByItem) and len(self._ease.head.items) < len(data.items):
            self.notes.append(
                f"The {len(self._ease.head.items):,} most rated {data.noun}s are modelled in full. "
                f"Each of the rest is scored through its {ease.TAIL_LINKS} closest links to them."
            )

    def _add_sessions(self, solver: ease.ByUser | ease.ByItem) -> None:
        """Add a second EASE, of sessions, scaled to its share of typical users' evidence."""
        data = self.data
        items = np.sort(data.most_rated(sessions.MOST_ITEMS))
        rows = sessions.session_rows(data, items)
        if not rows.nnz:
            return
        table = with_data(rows, rows.data * self._rarity[items][rows.indices])
        with listening(None):  # or else the progress would start again
            block = ease.Block.solve(table, _SESSION_REGULARIZATION, items, len(data.items))
        inputs = self._inputs(self.weights(_cross_section(data, _TYPICAL_USERS)))
        sizes = []
        for evidence in solver.apply(inputs), block.apply(inputs):
            evidence.put(flat_positions(inputs), 0)
            sizes.append(np.linalg.norm(evidence))
        if sizes[1]:
            block.dense *= _SESSION_SHARE * sizes[0] / sizes[1]
            solver.add(block)
        if sessions.stride(data) > 1:
            self.notes.append(
                f"Which {data.noun}s are rated one after another is read from one user in "
                f"{sessions.stride(data)}."
            )

    def evidence(self, people: Sequence[Person], weights: sparse.csr_array) -> np.ndarray:
        evidence = self._apply(weights)
        evidence += self._prior
        return evidence

    def _apply(self, weights: sparse.csr_array) -> np.ndarray:
        """What these people × items weights add up to for each item."""
        return self._ease.apply(self._inputs(weights))

    def _inputs(self, weights: sparse.csr_array) -> sparse.csr_array:
        return with_data(weights, weights.data * self._rarity.take(weights.indices))

    def _evidence_terms(self, person: Person, position: int) -> np.ndarray:
        return self.weights([person]).data * self._item_weights(person.item_positions, position)

    def _item_weights(self, sources: np.ndarray, target: int) -> np.ndarray:
        return self._rarity[sources] * self._ease.weights(sources, target)

    def score(self, people: Sequence[Person]) -> Scores:
        values, fallback = super().score(people)
        rows = [row for row, person in enumerate(people) if person.choice_positions is not None]
        if not rows:
            return Scores(values, fallback)
        members = [people[row] for row in rows]
        blended, _ = self._choices.blend(
            members, lambda _, chosen: [values[rows], self._similar_scores(chosen)]
        )
        for row, member, scores in zip(rows, members, blended, strict=True):
            # A rating says what the person thinks of an item. A bare pick or a play does not say
            # that their group would choose it, so it counts only as far as their own taste does.
            if self.data.kind == "ratings":
                scores[member.item_positions] = values[row, member.item_positions]
            values[row] = scores
            if member.choice_positions:
                fallback[row] &= self._unrated & ~self._choices.is_chosen
        return Scores(values, fallback)

    def _taste_scores(self, people: Sequence[Person], chosen: sparse.csr_array) -> list[np.ndarray]:
        return [super().score(people).values, self._similar_scores(chosen)]

    def _similar_scores(self, chosen: sparse.csr_array) -> np.ndarray:
        return self._shares(self._apply(chosen), flat_positions(chosen))

    def _contributions(self, person: Person, position: int) -> Contributions | None:
        is_rated = self.data.kind == "ratings" and position in person.item_positions
        if person.choice_positions is None or is_rated:
            return super()._contributions(person, position)
        data, weights = self.data, self._choices.weights(person)
        scores, top = self._choices.blend([person], self._taste_scores)
        score, unit = float(scores[0, position]), 1 / float(top[0, 0])
        from_ratings = weights.own_taste * self._rating_terms(person, position)
        ratings = by_id(data, person.item_positions, unit * from_ratings)
        if position in person.choice_positions:
            return Contributions(score, ratings)
        chosen = np.array(person.choice_positions, dtype=np.int32)
        from_choices, from_others = self._choices.terms(person, position)
        from_choices += weights.similar * self._similar_terms(chosen, position)
        return Contributions(
            score,
            ratings,
            choices=by_id(data, chosen, unit * from_choices),
            other_groups=by_id(data, from_others.indices, unit * from_others.data),
        )

    def _similar_terms(self, chosen: np.ndarray, position: int) -> np.ndarray:
        """What each of a group's choices adds to `_similar_scores` for one item."""
        cells = np.ones(len(chosen), np.float32), chosen, [0, len(chosen)]
        evidence = self._apply(sparse.csr_array(cells, shape=(1, len(self.data.items))))
        rate = self._score_per_evidence(evidence, chosen, position)
        return rate * self._item_weights(chosen, position)


def _damping(counts: np.ndarray, power: float) -> np.ndarray:
    """Counts to a negative power, over that of the typical rating's, so in no data set's unit."""
    logarithms = np.log(counts + _COUNT_SMOOTHING)
    typical = np.average(logarithms, weights=counts if counts.any() else None)
    return np.exp(power * (typical - logarithms)).astype(np.float32)


def _cross_section(data: Dataset, count: int) -> list[Person]:
    """A few users with ratings, evenly spaced from the one with the fewest to the most."""
    by_count = np.argsort(data.user_counts, kind="stable")[np.sum(data.user_counts == 0) :]
    places = (np.arange(count) + 0.5) * len(by_count) / count
    return data.people(data.users[by_count[np.unique(places.astype(int))]])
