"""The sparsity paper's predictor: Eq. 8 and 9."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd
from scipy import sparse

from engine._sparse import batches, repeat_rows, with_data
from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.data.plays import plays_to_ratings
from engine.errors import InputError
from engine.methods import Parameter
from engine.predictors.item_similarity import given_similarity, learn_similarity
from engine.predictors.kernels import puk_kernel
from engine.predictors.model import PREDICTORS
from engine.predictors.neighbourhood import Items, Neighbourhood, Neighbours
from engine.progress import report

MOST_CELLS = 100_000_000
"""The filled-in table then takes 400 MB."""


def check_size(data: Dataset) -> None:
    """Refuse a data set whose filled-in table would be too large."""
    n_users, n_items = data.observed.shape
    if n_users * n_items > MOST_CELLS:
        raise InputError(
            f"sparse-cf fills in every user and {data.noun}, and {n_users:,} × {n_items:,} is "
            f"over its limit of {MOST_CELLS:,}. Use stars or match, which run at any size."
        )


@PREDICTORS.register(
    "sparse-cf",
    label="Gap-filling collaborative filtering",
    summary="Lets a similar item stand in for one that a user never rated, so everyone has a say.",
    formula=r"\hat r_{ui} = \bar r_u + \frac{\sum_{v \ne u} \mathrm{sim}(u, v)\,"
    r"(r_{vi'} - \bar r_v)}{\sum_{v \ne u} |\mathrm{sim}(u, v)|}",
    source="Ghazarian, Shabib and Nematbakhsh 2014, Eq. 8 and 9",
    family="The sparsity paper",
)
class SparseCF(Neighbourhood):
    """User-based filtering in which similar items stand in for unrated ones.

    An SVR learns how alike two items are, unless `item_similarity` gives a table of that, labelled
    by item id on both sides. Eq. 8 compares two people over all pairs of their items, and in
    Eq. 9 each user lends their rating of the item most like the target. Play counts become
    ratings by the paper's own ALS (Eq. 4–6).
    """

    def __init__(
        self,
        data: Dataset,
        *,
        neighbours: Neighbours = 0,
        sigma: Annotated[
            float, Parameter("Kernel width σ", "How far one labelled pair reaches.", 0.1, 10)
        ] = 1.0,
        omega: Annotated[
            float, Parameter("Kernel tail ω", "Low is a long tail; high is a bell curve.", 0.1, 10)
        ] = 1.0,
        item_similarity: pd.DataFrame | None = None,
    ) -> None:
        check_size(data)
        n_users, n_items = data.observed.shape
        ratings = data.matrix
        if data.kind != "ratings":
            ratings = plays_to_ratings(data.observed, data.scale)
        super().__init__(data, ratings, neighbours)
        self._ratings = ratings
        if item_similarity is None:
            similarity = learn_similarity(data, partial(puk_kernel, sigma=sigma, omega=omega))
        else:
            similarity = given_similarity(data, item_similarity)
        self.item_similarity, self.notes = similarity

        # Eq. 8 needs one term for each distinct pair of item and rating, not for each rating.
        self._levels, level = np.unique(ratings.data, return_inverse=True)
        keys = ratings.indices.astype(np.int64) * (len(self._levels) + 1) + level
        distinct, pair = np.unique(keys, return_inverse=True)
        self._pair_item, self._pair_level = np.divmod(distinct, len(self._levels) + 1)
        self._pair_rating = self._levels.astype(float)[self._pair_level]
        self._pair_keys = distinct
        cells = np.ones(ratings.nnz), pair, ratings.indptr
        self._gave = sparse.csr_array(cells, shape=(n_users, len(distinct)))

        by_item = self._by_item
        lent = np.append(by_item.data - self._means[by_item.indices], 0).astype(np.float32)
        self._deviations = np.empty((n_items, n_users), dtype=np.float32)
        work = with_data(self.item_similarity, 1) @ data.item_counts + n_users
        for part in batches(work):
            report(0.7 + 0.3 * part.start / n_items, "Filling the gaps")
            self._deviations[part] = lent[self._stand_ins(part)]
        self._heard = work > n_users

    def similarities(self, people: Sequence[Person]) -> np.ndarray:
        """Eq. 8: how close two people's ratings are, over all pairs of their items."""
        found = np.zeros((len(people), len(self.data.users)))
        for own, person in zip(found, map(self._as_learnt, people), strict=True):
            order = np.argsort(person.ratings)
            rows = self.item_similarity[person.item_positions[order]]
            total = self._relatedness(rows)
            agreement = self._gave @ self._agreement(person.ratings[order], rows)
            np.divide(agreement, total, out=own, where=total > 0)
        return found

    def pair_terms(self, person: Person, other: Person) -> tuple[np.ndarray, np.ndarray]:
        """Eq. 8's two factors, the person's items × the other's: closeness and item similarity."""
        person, other = self._as_learnt(person), self._as_learnt(other)
        gaps = np.abs(np.subtract.outer(person.ratings, other.ratings, dtype=float))
        alike = self.item_similarity[person.item_positions][:, other.item_positions].toarray()
        return 1 - gaps / self.data.scale.span, alike

    def _as_learnt(self, person: Person) -> Person:
        """A listener with the ALS ratings of their plays. Any rating given by hand stays."""
        if self.data.kind == "ratings" or person.row is None:
            return person
        own = self.data.person(self.data.users[person.row])
        learnt = self._ratings[[person.row]].data
        _, here, there = np.intersect1d(
            person.item_positions, own.item_positions, return_indices=True
        )
        ratings = person.ratings.copy()
        unedited = ratings[here] == own.ratings[there]
        ratings[here[unedited]] = learnt[there[unedited]]
        return replace(person, ratings=ratings)

    def _own_means(self, people: Sequence[Person]) -> np.ndarray:
        return super()._own_means([self._as_learnt(person) for person in people])

    def _relatedness(self, rows: sparse.csr_array) -> np.ndarray:
        """Eq. 8's denominator for each user, from the similarity rows of the person's items."""
        sizes = np.bincount(rows.indices, np.abs(rows.data), rows.shape[1])
        return self._gave @ sizes[self._pair_item]

    def _split_by_rating(self, person: Person, pulls: np.ndarray) -> np.ndarray:
        rows = self.item_similarity[person.item_positions]
        total = self._relatedness(rows)
        by_pair = (pulls / np.where(total > 0, total, 1)) @ self._gave
        by_item = sparse.csr_array(
            (by_pair, (self._pair_item, self._pair_level)), (rows.shape[1], len(self._levels))
        )
        terms = rows @ by_item
        gaps = np.abs(
            repeat_rows(terms, self._as_learnt(person).ratings) - self._levels[terms.indices]
        )
        terms.data *= 1 - gaps / self.data.scale.span
        return terms.sum(axis=1)

    def _agreement(self, ratings: np.ndarray, rows: sparse.csr_array) -> np.ndarray:
        """Σᵢ (1 − |rᵢ − r| / span)·S_ij for each distinct pair (j, r), from ascending ratings rᵢ.

        The sum splits at r into the part below and the part above, and each part is a difference
        of running sums over the similarities, sorted by j and then by rᵢ.
        """
        by_item = rows.tocsc()
        masses = np.append(0, by_item.data.cumsum(dtype=float))
        moments = np.append(0, (by_item.data * ratings.astype(float)[by_item.indices]).cumsum())
        # An entry lies below a pair if its key is at most the pair's.
        keys = np.repeat(
            np.arange(rows.shape[1]) * (len(self._levels) + 1), np.diff(by_item.indptr)
        )
        keys += np.searchsorted(self._levels, ratings)[by_item.indices]
        first, last = by_item.indptr[self._pair_item], by_item.indptr[self._pair_item + 1]
        split = np.searchsorted(keys, self._pair_keys, "right")
        gaps = self._pair_rating * (2 * masses[split] - masses[first] - masses[last])
        gaps -= 2 * moments[split] - moments[first] - moments[last]
        return masses[last] - masses[first] - gaps / self.data.scale.span

    def _stand_ins(self, items: slice) -> np.ndarray:
        """Items × users: the cell of `_by_item` that holds Eq. 9's i′, or -1 if none is related."""
        by_item, alike = self._by_item, self.item_similarity[items].tocoo()
        own = np.arange(alike.shape[0])
        order = np.lexsort((-alike.col, alike.data))
        targets, sources = np.r_[alike.row[order], own], np.r_[alike.col[order], own + items.start]
        counts = self.data.item_counts[sources]
        offsets = by_item.indptr[sources] - (counts.cumsum() - counts)
        cells = np.repeat(offsets, counts) + np.arange(counts.sum())
        n_users = by_item.shape[1]
        found = np.full(len(own) * n_users, -1)
        # The last write wins: the most similar item, and then the item itself.
        found[np.repeat(targets * n_users, counts) + by_item.indices[cells]] = cells
        return found.reshape(-1, n_users)

    def _shifts(self, weights: np.ndarray, items: Items) -> tuple[np.ndarray, np.ndarray]:
        totals = weights.astype(np.float32) @ self._deviations[items].T
        return totals, np.outer(np.abs(weights).sum(axis=1), self._heard[items])

    def _neighbours_for(self, item: int) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(len(self.data.users)), self._stand_ins(slice(item, item + 1))[0]
