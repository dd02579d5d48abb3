"""Item similarity for the sparsity paper: learnt from the items' details, or given ready-made."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine._sparse import batches, indicators, repeat_rows, top_per_row, with_data
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.predictors.kernels import Kernel, KernelRegressor, puk_kernel
from engine.predictors.pair_features import TOP_TAGS, pair_features, usable_details
from engine.progress import report

PAIR_BUDGET = 200_000
"""About how many pairs the SVR scores, which takes it half a second."""
POOL = 1500
"""Shortlists are drawn from this many of the most rated items."""

_FEWEST_LABELS = 10
"""With fewer labelled pairs than this there is nothing to learn from."""
_WELL_RATED = 400
"""Co-rating is a trustworthy label only among the most rated items, and this many are used."""
_NEAREST = 6
"""A well-rated item and its closest five are the pairs that count as similar."""


class LabelledPairs(NamedTuple):
    """Pairs of items to learn from. `source` is "given" or "co-rating"."""

    features: pd.DataFrame
    target: np.ndarray
    source: str


class Similarity(NamedTuple):
    """Items × items, where an absent cell is unrelated, and how it was arrived at."""

    table: sparse.csr_array
    notes: list[str]


def labelled_pairs(data: Dataset, seed: int = 0, limit: int = 2000) -> LabelledPairs:
    """At most `limit` pairs: half of them similar, and half drawn at random.

    With the data's own similar pairs, a random pair that is not listed counts as 0. Without them,
    the target is the co-rating of well-rated items.
    """
    details = _all_details(data)
    if not usable_details(details):
        raise InputError(f"{data.name} has no {data.noun} details to learn similarity from.")
    random = np.random.default_rng(seed)
    given = _given_pairs(data, details.index)
    if given.nnz >= _FEWEST_LABELS:
        items, known, source = np.arange(len(details)), given, "given"
        similar = sparse.triu(known, 1).coords
    else:
        items = np.sort(data.most_rated(_WELL_RATED))
        vectors = _rating_vectors(data)[items]
        known, source = vectors @ vectors.T, "co-rating"
        similar = sparse.triu(_both_ways(top_per_row(known.toarray(), _NEAREST)), 1).coords
    size = len(items)
    listed = similar[0].astype(np.int64) * size + similar[1]
    listed = random.permutation(np.sort(listed))[: limit // 2]
    low, high = np.sort(random.integers(size, size=(2, len(listed))), axis=0)
    pairs = random.permutation(np.union1d(listed, (low * size + high)[low < high]))
    if len(pairs) < _FEWEST_LABELS:
        raise InputError(f"{data.name} has too few related {data.noun}s to learn similarity from.")
    first, second = np.divmod(pairs, size)
    target = np.clip(known[first, second], 0, 1).astype(float)
    return LabelledPairs(pair_features(details, items[first], items[second]), target, source)


def learn_similarity(data: Dataset, kernel: Kernel = puk_kernel) -> Similarity:
    """An SVR's estimate for each shortlisted pair, or co-rating where nothing can be learnt."""
    n_items = len(data.items)
    length = max(PAIR_BUDGET // n_items, 20)
    try:
        labels = labelled_pairs(data, limit=1000)
    except InputError as reason:
        table = _shortlist(data, _rating_vectors(data), length)
        notes = [f"{reason} Two {data.noun}s count as alike when the same people rated them."]
    else:
        first, second = sparse.triu(_candidates(data, length), 1).coords
        report(0.4, f"Learning which {data.noun}s are alike")
        regressor = KernelRegressor(kernel).fit(labels.features, labels.target)
        features = pair_features(_all_details(data), first, second)
        values = np.clip(regressor.predict(features), 1e-3, 1)
        table = _both_ways(sparse.csr_array((values, (first, second)), shape=(n_items, n_items)))
        notes = []
    if length < n_items:
        notes.append(
            f"Each {data.noun} is compared with a shortlist of about {length} likely neighbours, "
            "and counts as unrelated to the rest."
        )
    return Similarity(table.maximum(sparse.eye_array(n_items, format="csr")), notes)


def given_similarity(data: Dataset, frame: pd.DataFrame) -> Similarity:
    """A ready table, whose rows and columns are labelled by item id."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("item_similarity must be a DataFrame labelled by item id on both sides.")
    frame = frame.rename(index=str, columns=str)
    for labels in frame.index, frame.columns:
        if labels.has_duplicates:
            raise InputError(f"item_similarity lists {labels[labels.duplicated()][0]!r} twice.")
        if len(missing := data.items.difference(labels)):
            raise InputError(f"item_similarity lacks a row or column for {missing[0]!r}.")
    values = frame.loc[data.items, data.items].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not np.isfinite(values).all():
        row, column = data.items[np.argwhere(~np.isfinite(values))[0]]
        raise InputError(f"item_similarity has no number for {row!r} and {column!r}.")
    size = len(values)  # zeros are stored too, since they rank above negative similarities
    cells = np.tile(np.arange(size, dtype=np.int32), size), np.arange(size + 1) * size
    return Similarity(sparse.csr_array((values.ravel(), *cells), shape=values.shape), [])


def _all_details(data: Dataset) -> pd.DataFrame:
    """The rated items' details, then those of items that only the catalogue knows."""
    unrated = data.catalogue.index.astype("str").difference(data.items)
    return replace(data, items=data.items.append(unrated)).details


def _given_pairs(data: Dataset, ids: pd.Index) -> sparse.csr_array:
    """The data's own similarities between these ids."""
    if data.similar_pairs is None:
        return sparse.csr_array((len(ids), len(ids)))
    pairs = data.similar_pairs.groupby(["item", "other"], as_index=False)["similarity"].max()
    first, second = ids.get_indexer(pairs["item"]), ids.get_indexer(pairs["other"])
    usable = (first >= 0) & (second >= 0) & (first != second)
    cells = pairs["similarity"].to_numpy(float)[usable], (first[usable], second[usable])
    return _both_ways(sparse.csr_array(cells, shape=(len(ids), len(ids))))


def _candidates(data: Dataset, length: int) -> sparse.csr_array:
    """Pairs worth the SVR's time: those with raters or tags in common, or by one artist."""
    details, n_items = data.details, len(data.items)
    if length >= n_items:
        return sparse.csr_array(np.ones((n_items, n_items)))
    tags = _unit_rows(indicators([genres[:TOP_TAGS] for genres in details["genres"]]))
    pairs = _shortlist(data, sparse.hstack([_rating_vectors(data), tags / 2], format="csr"), length)
    if "artist" in details:
        artists = pd.factorize(details["artist"])[0]
        order = np.lexsort((-data.item_counts, artists))
        for gap in range(1, min(length, 10)):
            first, second = order[:-gap], order[gap:]
            same = (artists[first] == artists[second]) & (artists[first] >= 0)
            pairs = pairs + sparse.csr_array((same, (first, second)), shape=pairs.shape)
    return _both_ways(pairs)


def _shortlist(data: Dataset, vectors: sparse.csr_array, length: int) -> sparse.csr_array:
    """For each item, its `length` largest dot products with the most rated items."""
    n_items = len(data.items)
    pool = np.sort(data.most_rated(POOL))
    others = vectors[pool].T.tocsr()
    blocks = []
    for part in batches(np.full(n_items, len(pool))):
        report(0.4 * part.start / n_items, f"Finding related {data.noun}s")
        products = vectors[part] @ others
        blocks.append(top_per_row(products.toarray(), length))
    best = sparse.vstack(blocks, format="csr")
    table = sparse.csr_array((best.data, pool[best.indices], best.indptr), (n_items, n_items))
    return _both_ways(table)


def _rating_vectors(data: Dataset) -> sparse.csr_array:
    """Items × users, such that a dot product is the cosine between two items' sets of raters."""
    return _unit_rows(data.observed.T.tocsr())


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_data(matrix, repeat_rows(matrix, np.diff(matrix.indptr)) ** -0.5)


def _both_ways(table: sparse.csr_array) -> sparse.csr_array:
    return table.maximum(table.T).tocsr()
