"""A model made of scores that were computed elsewhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from engine._sparse import look_up
from engine.data.dataset import Dataset, Group
from engine.data.person import Person
from engine.errors import InputError, expect
from engine.predictors.model import Model, Scores, stack
from engine.text.grammar import counted

_COLUMNS = ["user", "item", "score"]


class ScoreTable(Model):
    """Scores from any other system, as a model that every strategy and measure accepts.

    Scores that all lie from 0 to 1 are used as given. So are scores that all lie on the data's
    rating scale, which are taken as predicted ratings. Any others are moved onto 0 to 1 by one
    linear map for the whole table, which keeps every order. `notes` says which of these happened.

    An item that a person rated goes by their rating. An item that the table does not list for them
    gets the lowest score. A guest, or a user whom the table lacks, gets each item's mean score.
    Those two kinds are marked as fallbacks.

    Parameters
    ----------
    data : Dataset
    scores : pandas.DataFrame
        Either the columns user, item and score, or users × items labelled by id, as
        `Model.predict` gives. NaN is no score, and higher is better. Scores for users or items
        that the data lacks are left out, and counted in `notes`.
    name : str
        What to call the scores.

    Attributes
    ----------
    name : str
    split : str
        The value of the column `split`, by which scores name the exported split that they were
        trained on. It is empty if there is no such column.
    given : scipy.sparse.csr_array
        Users × items: the scores that were kept, as they were given.

    Raises
    ------
    InputError
        If a score is not a finite number, a pair has two scores, or no score fits the data.

    Examples
    --------
    >>> from engine import load
    >>> data = load("classroom")
    >>> item = data.items[-1]
    >>> model = ScoreTable(data, pd.DataFrame({"user": ["u1"], "item": [item], "score": [0.5]}))
    >>> float(model.predict(["u1"]).at["u1", item])
    0.5
    """

    def __init__(self, data: Dataset, scores: pd.DataFrame, name: str = "Your scores") -> None:
        expect(data, Dataset, "engine.load")
        super().__init__(data)
        self.name = name
        self.given = self._matched(*_cells(data, scores))
        self.split = "" if "split" in data.items else _split_of(scores)
        lowest, highest = float(self.given.data.min()), float(self.given.data.max())
        low, high = data.scale
        on_unit_scale = lowest >= 0 and highest <= 1
        on_rating_scale = data.kind == "ratings" and low <= lowest and highest <= high
        self.predicts_ratings = on_rating_scale and not on_unit_scale
        self._table = self.given
        if self.predicts_ratings:
            self.notes.append(f"The scores lie within {data.scale}, and are read as ratings.")
        elif not on_unit_scale:
            self._table = self.given.copy()
            self._table.data = 1 - (highest - self.given.data) / (highest - lowest or 1)
            self.notes.append(
                f"The scores run from {lowest:.4g} to {highest:.4g}, and are moved onto 0 to 1."
            )
        self._lowest = low if self.predicts_ratings else 0.0
        self._listed = np.diff(self.given.indptr) > 0
        gains = np.bincount(self.given.indices, self._table.data - self._lowest, len(data.items))
        self._item_means = self._lowest + gains / self._listed.sum()

    def _matched(
        self, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
    ) -> sparse.csr_array:
        """Users × items, from the cells whose user and item the data has."""
        data, known = self.data, (rows >= 0) & (columns >= 0)
        if not known.any():
            raise InputError(f"No score is for both a user and a known {data.noun} of {data.name}.")
        if not known.all():
            self.notes.append(
                f"Left out: {counted(int((~known).sum()), 'score')} for users or {data.noun}s "
                f"that {data.name} does not have."
            )
        cells = values[known], (rows[known], columns[known])
        table = sparse.csr_array(cells, shape=data.observed.shape)
        if table.nnz < known.sum():
            raise InputError(f"The same user and {data.noun} have more than one score.")
        return table

    def score(self, people: Sequence[Person]) -> Scores:
        values = np.full((len(people), len(self.data.items)), self._lowest)
        fallback = np.ones(values.shape, dtype=bool)
        for place, person in enumerate(people):
            if person.row is None or not self._listed[person.row]:
                values[place] = self._item_means
                continue
            own = slice(*self.given.indptr[person.row : person.row + 2])
            values[place, self.given.indices[own]] = self._table.data[own]
            fallback[place, self.given.indices[own]] = False
        rated = stack(people, len(self.data.items)).tocoo()
        values[rated.coords], fallback[rated.coords] = self.as_scores(rated.data), False
        return Scores(values, fallback)

    def _score_cells(self, people: Sequence[Person], rows: np.ndarray, items: np.ndarray) -> Scores:
        users = np.array([person.row for person in people])
        values = np.where(self._listed[users[rows]], self._lowest, self._item_means[items])
        given, is_given = look_up(self._table[users], rows, items)
        ratings, is_rated = look_up(stack(people, len(self.data.items)), rows, items)
        values[is_given] = given[is_given]
        values[is_rated] = self.as_scores(ratings[is_rated])
        return Scores(values, ~is_given & ~is_rated)

    def little_known(self, group: Group) -> np.ndarray:
        """For each member, whether the table has no score for them."""
        people = self.data.people(group)
        return np.array([p.row is None or not self._listed[p.row] for p in people])

    def __repr__(self) -> str:
        return f"<ScoreTable {self.name}: {self.given.nnz:,} scores for {self.data.name}>"


def _cells(data: Dataset, scores: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each score's user position, item position and value. An unknown id has position -1."""
    if not isinstance(scores, pd.DataFrame):
        raise InputError(
            "Scores must be a DataFrame: either the columns user, item and score, or users × "
            f"items labelled by id. This is a {type(scores).__name__}."
        )
    scores = scores.drop(columns=[] if "split" in data.items else "split", errors="ignore")
    is_long = set(_COLUMNS) <= set(scores.columns)
    try:
        values = (scores["score"] if is_long else scores).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise InputError(
            "Scores must be numbers: either in the columns user, item and score, or as users × "
            "items labelled by id."
        ) from None
    if np.isinf(values).any():
        raise InputError("Scores must be finite. Leave a cell empty to give it no score.")
    present = ~np.isnan(values)
    if is_long:
        rows = _positions(data.users, scores["user"])[present]
        columns = _positions(data.items, scores["item"])[present]
    else:
        down, across = np.nonzero(present)
        rows = _positions(data.users, scores.index)[down]
        columns = _positions(data.items, scores.columns)[across]
    return rows, columns, values[present]


def _split_of(scores: pd.DataFrame) -> str:
    splits = scores["split"].dropna().unique() if "split" in scores else []
    if len(splits) > 1:
        raise InputError(f"These scores are of {len(splits)} different splits. Give one at a time.")
    return str(splits[0]) if len(splits) else ""


def _positions(known: pd.Index, ids: pd.Series | pd.Index) -> np.ndarray:
    codes, distinct = pd.factorize(ids, use_na_sentinel=False)
    return known.get_indexer(pd.Index(distinct).astype("str")).astype(np.int32)[codes]
