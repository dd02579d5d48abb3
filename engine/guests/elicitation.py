"""Which items to ask a newcomer about, and which of a guest's ratings were such answers."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np

from engine._sparse import indicators
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import InputError

ASKABLE = 300
"""Questions are about this many most rated items, since few people know the others."""

_MOST_USERS = 5_000
"""An even sample of this many users is enough to tell how the askable items go together."""
_UNASKABLE_RATINGS = 3, 8
"""A guest with few ratings outside the askable items answered questions, and perhaps searched for
some favourites. One with many brought a history. Between these counts, the reading shifts."""

# These were searched for held-out nDCG after ten answers, on the film sample and MovieLens 100K.
_LEAST_WARMTH = 0.1
"""Knowing an item and giving it the lowest rating, beside 1 for the highest and 0 for unknown."""
_NOISE = 1.0
"""How far an answer is discounted as chance, in units of the average item's variance."""
_RARITY_POWER = 0.6
"""How far an item that few people know is preferred, since its rating says more."""

_VARIETY_POWERS = np.array([[0.2], [0.35]])
"""How fast a genre, and a decade, loses worth as it comes up. Set by reading the questions."""


class Questionnaire:
    """Chooses what to ask a newcomer next, from what they have answered so far.

    A good question is about an item that they probably know and like, that not everyone knows,
    and that is unlike those they have rated. Genres and decades that have come up count for less.

    Parameters
    ----------
    data : Dataset

    Examples
    --------
    >>> import engine
    >>> data = engine.load("films")
    >>> questions = Questionnaire(data)
    >>> first, second = questions.next_items({}, count=2)
    >>> following = questions.next_items({first: 5, second: None}, count=3)
    >>> len(following), first in following, second in following
    (3, False, False)
    """

    def __init__(self, data: Dataset) -> None:
        self._data = data
        askable = data.most_rated(ASKABLE)
        self._items: list[str] = data.items[askable].tolist()
        self._places = {item: place for place, item in enumerate(self._items)}

        users = np.flatnonzero(data.user_counts)
        sample = data.matrix[users[:: len(users) // _MOST_USERS + 1]][:, askable].tocoo()
        n_users = max(sample.shape[0], 1)
        warmth = np.zeros((n_users, len(askable)))
        warmth[sample.coords] = self._warmth(sample.data)
        self._exposure = _exposure(data, askable)
        raters = np.bincount(sample.col, minlength=len(askable))
        self._known_by = (raters + 1) / (n_users + 1) / self._exposure
        self._usual_warmth = warmth.mean(axis=0)
        warmth -= self._usual_warmth
        self._covariance = warmth.T @ warmth / n_users
        self._noise = _NOISE * self._covariance.diagonal().mean() + 1e-9
        self._overlap = _overlap(self._covariance, self._noise)

        details = data.details.iloc[askable]
        decades = [() if np.isnan(year) else (str(year // 10),) for year in details["year"]]
        self._kinship = [_shared_labels(labels) for labels in (details["genres"].tolist(), decades)]

    def next_items(
        self, answers: Mapping[str, float | None], count: int = 1, skip: Iterable[str] = ()
    ) -> list[str]:
        """The items to ask about next, best first.

        Parameters
        ----------
        answers : mapping
            By item id, a rating on the data's scale, or None for an item that they do not know.
            Answers about items that are never asked about have no effect.
        count : int
            How many to give. They differ from one another, so they can be shown together.
        skip : iterable of item ids
            Items that are on show already, or are to be left out for another reason.

        Returns
        -------
        list of str
            Item ids. There are fewer than `count` once the well-known items run out.

        Raises
        ------
        InputError
            If an answer is neither None nor a rating on the data's scale.
        """
        answered = {self._places[item]: r for item, r in answers.items() if item in self._places}
        expected = self._expected_warmth(answered) / self._exposure
        worth = expected / self._known_by**_RARITY_POWER
        is_open = np.ones(len(worth), dtype=bool)
        covered = np.zeros(len(worth))
        kin_asked = np.ones((len(self._kinship), len(worth)))

        def mark_asked(place: int, chance_rated: float) -> None:
            is_open[place] = False
            np.maximum(covered, chance_rated * self._overlap[place], out=covered)
            for counts, kinship in zip(kin_asked, self._kinship, strict=True):
                counts += chance_rated * kinship[place]

        for place, rating in answered.items():
            mark_asked(place, rating is not None)
        for item in set(skip) & self._places.keys() - answers.keys():
            mark_asked(self._places[item], 1)
        chosen = []
        for _ in range(min(count, is_open.sum())):
            fresh = worth * (1 - covered) / (kin_asked**_VARIETY_POWERS).prod(axis=0)
            place = int(np.where(is_open, fresh, -1).argmax())
            chosen.append(self._items[place])
            mark_asked(place, 1)
        return chosen

    def _expected_warmth(self, answered: Mapping[int, float | None]) -> np.ndarray:
        """The best linear guess at each item's answer, given the answers so far."""
        low, high = self._data.scale
        for place, rating in answered.items():
            if rating is not None and not (isinstance(rating, Real) and low <= rating <= high):
                raise InputError(
                    f"The answer for {self._items[place]!r} is {rating!r}; "
                    f"ratings here run from {self._data.scale}."
                )
        places = list(answered)
        given = np.nan_to_num(self._warmth(np.array(list(answered.values()), dtype=float)))
        among = self._covariance[np.ix_(places, places)] + self._noise * np.eye(len(places))
        surprise = np.linalg.solve(among, given - self._usual_warmth[places])
        return np.maximum(self._usual_warmth + surprise @ self._covariance[places], 1e-3)

    def _warmth(self, ratings: np.ndarray) -> np.ndarray:
        scale = self._data.scale
        return _LEAST_WARMTH + (1 - _LEAST_WARMTH) * (1 - (scale.high - ratings) / scale.span) ** 2

    def __repr__(self) -> str:
        return f"<Questionnaire on {self._data.name}: {len(self._items)} {self._data.noun}s>"


def telling_items(data: Dataset) -> list[str]:
    """The best-known items, in the order in which to ask about them when no answer is known.

    `Questionnaire` also follows the answers.

    Parameters
    ----------
    data : Dataset

    Returns
    -------
    list of str
        Up to 300 item ids.

    Examples
    --------
    >>> import engine
    >>> len(telling_items(engine.load("classroom")))
    15
    """
    return Questionnaire(data).next_items({}, ASKABLE)


def is_askable(data: Dataset) -> np.ndarray:
    """For each item, whether a newcomer may be asked about it."""
    askable = np.zeros(len(data.items), dtype=bool)
    askable[data.most_rated(ASKABLE)] = True
    return askable


def asked_shares(person: Person, askable: np.ndarray) -> np.ndarray | None:
    """For each rating, 1 if it answers a question and 0 if the person chose the item themselves.

    None stands for all zeros, as for every user of the data. `askable` is from `is_askable`.
    """
    if person.row is not None:
        return None
    was_askable = askable[person.item_positions]
    n_askable = np.count_nonzero(was_askable)
    few, many = _UNASKABLE_RATINGS
    share = (many - (len(was_askable) - n_askable)) / (many - few)
    return min(share, 1) * was_askable if share > 0 and n_askable else None


def _exposure(data: Dataset, items: np.ndarray) -> np.ndarray:
    """The share of users who were still rating when each item got its first rating.

    A newcomer may know a recent item that most users left too early to rate.
    """
    if data.times is None or np.isnat(data.times).any() or not len(data.times):
        return np.ones(len(items))
    times = data.times.view(np.int64)
    arrived = np.full(len(data.items), times.max())
    np.minimum.at(arrived, data.observed.indices, times)
    left = np.sort(np.maximum.reduceat(times, data.observed.indptr[:-1][data.user_counts > 0]))
    return np.where(data.item_counts[items], 1 - left.searchsorted(arrived[items]) / len(left), 1)


def _overlap(covariance: np.ndarray, noise: float) -> np.ndarray:
    """Items × items, from 0 to 1: how far two items point to the same items, or each other."""
    precision = np.linalg.inv(covariance + noise * np.eye(len(covariance)))
    weights = np.eye(len(covariance)) - precision / precision.diagonal()
    np.fill_diagonal(weights, weights.max(axis=1))
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
    return np.clip(weights @ weights.T, 0, 0.99)


def _shared_labels(labels: Sequence[tuple[str, ...]]) -> np.ndarray:
    """Items × items: the share of the second's labels that the first has too."""
    table = indicators(labels)
    return (table @ table.T).toarray() / np.maximum(np.diff(table.indptr), 1)
