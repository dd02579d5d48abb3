"""What every predictor is: fitted once, then asked about any rating history."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_property
from engine._sparse import batches, from_arrays
from engine.data.dataset import Dataset, Group, as_list
from engine.data.person import Person, as_standing_group
from engine.errors import InputError, expect
from engine.methods import Registry

FEW_RATINGS = 10
"""Under this many ratings, little is known of a person. From five, the default model's list finds
about as many hidden likes as one made from none, and from ten clearly more."""


class Scores(NamedTuple):
    """What `Model.score` gives.

    Attributes
    ----------
    values : numpy.ndarray
        Finite scores, people × items in the order of `Dataset.items`.
    fallback : numpy.ndarray
        True where the method had nothing to go on, and the score is a general estimate.
    """

    values: np.ndarray
    fallback: np.ndarray


@dataclass(frozen=True)
class Contributions:
    """One score split into parts that add up to it. Each part may be negative.

    Attributes
    ----------
    score : float
    ratings : dict of str to float
        By item id, what each of the person's own ratings adds.
    choices : dict of str to float
        By item id, what each of their group's past choices adds.
    other_groups : dict of str to float
        By item id, what each choice of other groups with the same members adds.
    """

    score: float
    ratings: dict[str, float]
    choices: dict[str, float] = field(default_factory=dict)
    other_groups: dict[str, float] = field(default_factory=dict)

    @property
    def baseline(self) -> float:
        """The rest of the score: what the item has for anyone, such as its popularity."""
        parts = self.ratings, self.choices, self.other_groups
        return self.score - sum(sum(part.values()) for part in parts)

    def __repr__(self) -> str:
        parts = {name: getattr(self, name) for name in ("ratings", "choices", "other_groups")}
        sums = [f"{name} {sum(part.values()):.3f}" for name, part in parts.items() if part]
        sums.append(f"baseline {self.baseline:.3f}")
        return f"<Contributions: {self.score:.3f} = {' + '.join(sums)}>"


class Model(ABC):
    """A fitted predictor, as `fit` gives. It never changes after fitting, so threads can share it.

    To write a predictor, subclass this, fit in `__init__`, implement `score`, and register the
    class in `PREDICTORS`.

    Parameters
    ----------
    data : Dataset
        What the model learns from.

    Attributes
    ----------
    data : Dataset
    predicts_ratings : bool
        Whether scores are on the data's rating scale. Otherwise they run from 0 to 1.
    notes : list of str
        Plain sentences that a page should show, such as that a shortlist was used.

    Examples
    --------
    >>> import engine
    >>> class Constant(Model):
    ...     def score(self, people):
    ...         values = np.full((len(people), len(self.data.items)), 3.0)
    ...         return Scores(values, fallback=np.zeros(values.shape, dtype=bool))
    >>> Constant(engine.load("classroom"))
    <Constant model of classroom: scores 1 to 5>
    """

    predicts_ratings: bool = True

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.notes: list[str] = []

    @abstractmethod
    def score(self, people: Sequence[Person]) -> Scores:
        """Score every item for each person, as bare arrays. `predict` labels them.

        Parameters
        ----------
        people : sequence of Person

        Returns
        -------
        Scores
            People × items. A person's row does not depend on who else is asked about.

        Examples
        --------
        >>> import engine
        >>> data = engine.load("classroom")
        >>> values, fallback = engine.fit(data).score([data.guest("New", {})])
        >>> float(values.max()), bool(fallback.all())
        (1.0, True)
        """

    def predict(self, group: Group) -> pd.DataFrame:
        """Score every item for each member of a group.

        Parameters
        ----------
        group : iterable of user ids or Person

        Returns
        -------
        pandas.DataFrame
            Members × items, labelled by id.

        Raises
        ------
        InputError
            If a member is unknown, or was made from other data.

        Examples
        --------
        >>> import engine
        >>> engine.fit(engine.load("classroom")).predict(["u1", "u2"]).shape
        (2, 15)
        """
        people = self.data.people(group)
        members = [person.id for person in people]
        return pd.DataFrame(self.score(people).values, index=members, columns=self.data.items)

    def as_scores(self, ratings: np.ndarray) -> np.ndarray:
        """Put ratings on the scale of this model's scores, in the same way for everyone.

        Parameters
        ----------
        ratings : numpy.ndarray
            On the data's rating scale.

        Returns
        -------
        numpy.ndarray
            The ratings themselves if the model predicts ratings. Otherwise 0 for the lowest
            rating, 1 for the highest, and in proportion between.

        Examples
        --------
        >>> import engine
        >>> engine.fit(engine.load("classroom")).as_scores(np.array([1, 4, 5])).tolist()
        [0.0, 0.75, 1.0]
        """
        return ratings if self.predicts_ratings else unit_ratings(self.data, ratings)

    def little_known(self, group: Group) -> np.ndarray:
        """Say who has too few ratings for their scores to be trusted.

        Parameters
        ----------
        group : iterable of user ids or Person

        Returns
        -------
        numpy.ndarray of bool
            For each member: whether they have rated fewer than ten items, and also fewer than
            half as many as the data's median user. The second test spares small sheets, where
            four ratings may be nearly all that there is to know.

        Examples
        --------
        >>> import engine
        >>> data = engine.load("classroom")
        >>> engine.fit(data).little_known(["u1", data.guest("New", {})]).tolist()
        [False, True]
        """
        counts = np.array([len(person.ratings) for person in self.data.people(group)])
        return counts < self._enough_ratings

    @lazy_property
    def _enough_ratings(self) -> float:
        counts = self.data.user_counts[self.data.user_counts > 0]
        return min(FEW_RATINGS, float(np.median(counts)) / 2) if len(counts) else FEW_RATINGS

    def contributions(self, person: Person | str, item: str) -> Contributions | None:
        """Split one score into what each rating and each past choice adds to it.

        Parameters
        ----------
        person : Person or user id
        item : str
            An item id.

        Returns
        -------
        Contributions or None
            None if the predictor cannot trace a score to single ratings.

        Raises
        ------
        InputError
            If the person or the item is unknown, or the item is given as a number, which could
            be either an id or a position.

        Examples
        --------
        >>> import engine
        >>> data = engine.load("films")
        >>> ana = data.guest("Ana", {"1214": 5, "1200": 5, "1": 2})  # Alien, Aliens, Toy Story
        >>> parts = engine.fit(data).contributions(ana, "1240").ratings  # The Terminator
        >>> data.labels_of([max(parts, key=parts.get)])
        {'1200': 'Aliens (1986)'}
        """
        if not isinstance(item, str):
            raise InputError(f"Give the {self.data.noun}'s id as text, not {item!r}.")
        (member,) = self.data.people([person])
        return self._contributions(member, int(self.data.positions([item])[0]))

    def _contributions(self, person: Person, position: int) -> Contributions | None:
        terms = self._rating_terms(person, position)
        if terms is None:
            return None
        score = float(self.score([person]).values[0, position])
        return Contributions(score, by_id(self.data, person.item_positions, terms))

    def _rating_terms(self, person: Person, position: int) -> np.ndarray | None:
        """What each of the person's ratings adds to an item's score, if the method can say."""
        return None

    def score_pairs(self, user_positions: np.ndarray, item_positions: np.ndarray) -> Scores:
        """Score single cells, as a test on hidden ratings needs.

        Parameters
        ----------
        user_positions, item_positions : numpy.ndarray
            Positions in `Dataset.users` and `Dataset.items`, one of each for every pair.

        Returns
        -------
        Scores
            One value for each pair, the same as `score` gives for that cell.

        Examples
        --------
        >>> import engine
        >>> model = engine.fit(engine.load("classroom"), "stars")
        >>> model.score_pairs(np.array([0, 0, 3]), np.array([1, 2, 2])).values.shape
        (3,)
        """
        count = len(user_positions)
        values, fallback = np.empty(count), np.empty(count, dtype=bool)
        order = np.argsort(user_positions, kind="stable")
        rows, starts = np.unique(user_positions[order], return_index=True)
        edges = np.r_[starts, count]
        for part in batches(np.full(len(rows), len(self.data.items))):
            people = self.data.people(self.data.users[rows[part]])
            pairs = order[edges[part.start] : edges[part.stop]]
            places = np.searchsorted(rows[part], user_positions[pairs])
            values[pairs], fallback[pairs] = self._score_cells(
                people, places, item_positions[pairs]
            )
        return Scores(values, fallback)

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        """One score for each `people[rows[n]]` and `items[n]`, where `rows` ascend.

        Override this where a few cells cost less than whole rows.
        """
        values, fallback = self.score(people)
        return Scores(values[rows, items], fallback[rows, items])

    def __repr__(self) -> str:
        scale = self.data.scale if self.predicts_ratings else "0 to 1"
        return f"<{type(self).__name__} model of {self.data.name}: scores {scale}>"


PREDICTORS: Registry[Model] = Registry("predictor")


def fit(data: Dataset, predictor: str = "match", **parameters: Any) -> Model:
    """Fit a predictor to a data set.

    The model scores rating histories, so guests and edited ratings need no new fit.

    Parameters
    ----------
    data : Dataset
    predictor : str
        A key of `PREDICTORS`. "match" makes the best lists, and "stars" predicts ratings best.
        "als" is matrix factorisation and "popular" a baseline. The others are the papers'.
    **parameters
        The predictor's own, which `help(PREDICTORS[predictor])` lists.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the predictor or a parameter is unknown, or a value is out of range.

    Examples
    --------
    >>> import engine
    >>> engine.fit(engine.load("classroom"), "stars", factors=4)
    <Stars model of classroom: scores 1 to 5>
    """
    expect(data, Dataset, "engine.load")
    return PREDICTORS[predictor](data, **parameters)


def fit_for_few(data: Dataset, predictor: str = "match", **parameters: Any) -> Model:
    """`fit`, for a model that will score a few people once and then be dropped.

    A predictor that can put off its work until it is asked does so. It then fits in a small part
    of the time, and scores each person far more slowly.
    """
    if "solver" in PREDICTORS[predictor].arguments:
        parameters = {"solver": "iterative", **parameters}
    return fit(data, predictor, **parameters)


def with_choices(data: Dataset, group: Group, items: Iterable[str | int]) -> list[Person]:
    """Tell the default model what a group has chosen together, such as its recorded picks.

    `Dataset.group` does this for the data's own groups. No new fit is needed.

    Parameters
    ----------
    data : Dataset
    group : iterable of user ids or Person
    items : iterable of item ids
        They are added to any choices that the members already carry. Even with none, the members
        are then scored as a group, for which the choices of the data's groups count.

    Returns
    -------
    list of Person
        The members, ready for `engine.recommend`.

    Raises
    ------
    InputError
        If a member or an item is unknown.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> [member.choice_positions for member in with_choices(data, ["u1", "u2"], data.items[:2])]
    [(0, 1), (0, 1)]
    """
    people, positions = data.people(group), data.positions(as_list(items))
    if not len(positions) and not data.choices:
        return people
    return as_standing_group(people, positions)


def own_items_stay_open(data: Dataset, person: Person) -> bool:
    """Whether what a member has picked or played alone is still open to their group.

    It is where the data records groups' choices, since real groups do go where a member has been.
    """
    return person.choice_positions is not None and data.kind != "ratings" and bool(data.choices)


def stack(people: Sequence[Person], n_items: int) -> sparse.csr_array:
    """People × items, holding their ratings."""
    indptr = np.array([0, *accumulate(len(person.ratings) for person in people)], dtype=np.int32)
    ratings = np.concatenate([person.ratings for person in people], dtype=np.float32)
    items = np.concatenate([p.item_positions for p in people], dtype=np.int32, casting="unsafe")
    return from_arrays(ratings, items, indptr, n_items)


def mean_rating(data: Dataset) -> float:
    """The mean of all ratings, or the middle of the scale if there are none."""
    ratings = data.matrix.data
    return float(ratings.mean(dtype=float)) if len(ratings) else sum(data.scale) / 2


def unit_ratings(data: Dataset, ratings: np.ndarray) -> np.ndarray:
    """Ratings from 0 to 1. On a scale of one value, that value is the top."""
    scale = data.scale
    return 1 - (scale.high - ratings) / scale.span


def by_id(data: Dataset, positions: np.ndarray, values: np.ndarray) -> dict[str, float]:
    """Values keyed by the ids of the items at these positions."""
    return dict(zip(data.items[positions].tolist(), values.tolist(), strict=True))
