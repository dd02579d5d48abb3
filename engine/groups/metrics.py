"""How well a list serves each member, the group, and curiosity.

`reference` is members × candidates and never negative; `columns` is the list, best first. The
reference need not come from the model that made the list.
"""

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset

THRESHOLD = 0.6
TOLERANCE = 1e-9


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and 1 where there was nothing to be had."""
    return np.divide(part, whole, out=np.ones(np.broadcast(part, whole).shape), where=whole > 0)


def relative(reference: np.ndarray) -> np.ndarray:
    """Each score as a share of that member's best."""
    return share(reference, reference.max(axis=1, keepdims=True))


def own_top(reference: np.ndarray, k: int) -> np.ndarray:
    """Each member's own k best scores, best first."""
    return np.sort(np.partition(reference, -k, axis=1)[:, -k:], axis=1)[:, ::-1]


def satisfaction(reference: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each member's mean score over the list, divided by their best score (Eq. 12).

    The group's satisfaction (Eq. 13) is the mean of these.

    >>> satisfaction(np.array([[4.0, 2.0, 1.0], [1.0, 3.0, 5.0]]), np.array([0, 1])).tolist()
    [0.75, 0.4]
    """
    return share(reference[:, columns].mean(axis=1), reference.max(axis=1))


def unhappy(satisfied: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """Who is under the threshold. Rounding error never puts anyone there."""
    return satisfied < threshold - TOLERANCE


def dissatisfaction(satisfied: np.ndarray, threshold: float = THRESHOLD) -> float:
    """The share of members under the threshold (Eq. 14).

    >>> dissatisfaction(np.array([0.75, 0.4]))
    0.5
    """
    return float(unhappy(satisfied, threshold).mean())


def percentages(satisfied: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """Whole percentages to show. An unhappy member's is never rounded up to the threshold.

    >>> percentages(np.array([0.598, 0.6, 0.456])).tolist()
    [59, 60, 46]
    """
    most = np.where(unhappy(satisfied, threshold), np.ceil(100 * (threshold - TOLERANCE)) - 1, 100)
    return np.minimum(np.round(100 * satisfied), most).astype(int)


def top_k_share(reference: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each member's total over the list, divided by the total of their own list of that length."""
    return share(reference[:, columns].sum(axis=1), own_top(reference, len(columns)).sum(axis=1))


def ndcg(reference: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Like `top_k_share`, with place p counting 1 / log₂(p + 1), so that order matters."""
    discount = 1 / np.log2(np.arange(len(columns)) + 2)
    return share(reference[:, columns] @ discount, own_top(reference, len(columns)) @ discount)


def jain(satisfied: np.ndarray) -> float:
    """Jain's index, (Σs)² / (n·Σs²): 1 when all are equal, 1/n when one member has everything.

    >>> jain(np.array([1.0, 0.0]))
    0.5
    """
    return float(share(satisfied.sum() ** 2, len(satisfied) * (satisfied**2).sum()))


def summarise(
    reference: np.ndarray, columns: np.ndarray, threshold: float = THRESHOLD
) -> dict[str, float]:
    """Every measure of the group as a whole."""
    satisfied = satisfaction(reference, columns)
    return {
        "satisfaction": float(satisfied.mean()),
        "dissatisfaction": dissatisfaction(satisfied, threshold),
        "worst_off": float(satisfied.min()),
        "spread": float(np.ptp(satisfied)),
        "jain": jain(satisfied),
        "top_k_share": float(top_k_share(reference, columns).mean()),
        "ndcg": float(ndcg(reference, columns).mean()),
    }


def diversity(data: Dataset, positions: np.ndarray) -> float:
    """One minus the mean cosine between two listed items: by genres, or else by who rated them."""
    if len(positions) < 2:
        return 0.0
    if "genres" in data.catalogue:
        genres = [set(own) for own in data.details["genres"].to_numpy()[positions]]
        common = np.array([[len(one & other) for other in genres] for one in genres], dtype=float)
    else:
        raters = sparse.csc_array(data.observed[:, positions])
        raters.data[:] = 1
        common = (raters.T @ raters).toarray().astype(float)
    sizes = np.sqrt(np.maximum(common.diagonal(), 1))
    cosines = common / np.outer(sizes, sizes)
    return max(0.0, float(1 - cosines[np.triu_indices(len(positions), 1)].mean()))


def novelty(data: Dataset, positions: np.ndarray) -> float:
    """The mean of −log₂(share of users who rated the item): 1 more is half as well known."""
    return float(np.log2(len(data.users) / np.maximum(data.item_counts[positions], 1)).mean())
