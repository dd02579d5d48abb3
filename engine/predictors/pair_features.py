"""How alike two items are in each of their details, from 0 to 1 (the sparsity paper, §3.1)."""

import numpy as np
import pandas as pd

from engine._sparse import indicators

TEXTS = ("title", "release", "artist")
NUMBERS = ("hotness", "duration", "year")
TOP_TAGS = 3


def pair_features(details: pd.DataFrame, first: np.ndarray, second: np.ndarray) -> pd.DataFrame:
    """A row for each pair of row positions in `details`, and a column for each usable detail.

    Texts are compared by Jaro-Winkler, tags by the overlap of the top three, and numbers by one
    minus their gap as a share of the usual range. A missing text or tag has a likeness of 0, and
    a missing number is taken to be the median.
    """
    from jellyfish import jaro_winkler_similarity

    features = {}
    for name in usable_details(details):
        if name in TEXTS:
            texts = details[name].astype("str").fillna("").str.casefold().to_numpy()
            alike = map(jaro_winkler_similarity, texts[first], texts[second])
            features[name] = np.fromiter(alike, float, len(first))
        elif name in NUMBERS:
            numbers = details[name].astype(float)
            low, middle, high = numbers.quantile([0.01, 0.5, 0.99])
            values = numbers.fillna(middle).to_numpy()
            gaps = np.abs(values[first] - values[second]) / (high - low or 1)
            features[name] = np.maximum(1 - gaps, 0)
        else:
            tags = indicators([genres[:TOP_TAGS] for genres in details[name]])
            sizes = np.maximum(np.diff(tags.indptr), 1)
            shared = tags[first].multiply(tags[second]).sum(axis=1)
            features["tags"] = shared / np.maximum(sizes[first], sizes[second])
    return pd.DataFrame(features)


def usable_details(details: pd.DataFrame) -> list[str]:
    """The columns that can tell two items apart."""
    known = [name for name in (*TEXTS, "genres", *NUMBERS) if name in details]
    return [name for name in known if details[name].nunique() > 1]
