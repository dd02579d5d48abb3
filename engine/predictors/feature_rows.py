"""Item details as imagined users, so that a model of who rates what also learns what is alike."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine._sparse import indicators, repeat_rows, with_data
from engine.data.dataset import Dataset

# How much each kind of detail weighs beside the ratings. The first two were searched for held-out
# nDCG on the film sample and MovieLens 100K, and the artist's on play counts.
_GENRE_WEIGHT, _ERA_WEIGHT, _ARTIST_WEIGHT = 0.42, 0.22, 0.5
_ERA_YEARS = 5
_MOST_LABELS = 300
"""Of each kind. It bounds the cost of the fit where every item has its own tags or artist."""


def feature_rows(data: Dataset) -> sparse.csr_array:
    """Labels × items: for each genre, era and artist, someone who chose all of its items.

    Their weight on an item grows with its number of ratings, so that details keep the same share
    of the evidence in a data set of any size.
    """
    details = data.details
    years = details["year"].to_numpy()
    kinds = [(_GENRE_WEIGHT, indicators(details["genres"].tolist()))]
    # Two staggered sets of eras, so that neighbouring years always share one.
    for shift in 0, _ERA_YEARS // 2:
        kinds.append((_ERA_WEIGHT, _one_hot((years + shift) // _ERA_YEARS)))
    if "artist" in details:
        kinds.append((_ARTIST_WEIGHT, _one_hot(details["artist"].to_numpy())))
    rows = sparse.vstack([weight * _rows(data, labels) for weight, labels in kinds], format="csr")
    rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows, np.int32)
    return rows


def _one_hot(labels: np.ndarray) -> sparse.csr_array:
    codes, names = pd.factorize(labels)
    known = np.flatnonzero(codes >= 0)
    cells = np.ones(len(known), np.float32), (known, codes[known])
    return sparse.csr_array(cells, shape=(len(labels), len(names)))


def _rows(data: Dataset, labels: sparse.csr_array) -> sparse.csr_array:
    """The most rated labels of items × labels, as weighted rows."""
    ratings_per_label = data.item_counts / np.maximum(np.diff(labels.indptr), 1)
    rows = with_data(labels, repeat_rows(labels, np.sqrt(ratings_per_label))).T.tocsr()
    return rows[np.argsort(-(data.item_counts @ labels), kind="stable")[:_MOST_LABELS]]
