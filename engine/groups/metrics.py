"""How well a list serves each member, the group, and curiosity.

`reference` is members × candidates and never negative; `columns` is the list, best first. The
reference need not come from the model that made the list.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.errors import InputError

TOLERANCE = 1e-9
"""Differences smaller than this are rounding error."""


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and 1 where there was nothing to be had."""
    return np.divide(part, whole, out=np.ones(np.broadcast(part, whole).shape), where=whole > 0)


def relative(reference: np.ndarray) -> np.ndarray:
    """Each score as a share of that member's best."""
    return share(reference, reference.max(axis=1, keepdims=True))


def own_top(reference: np.ndarray, k: int) -> np.ndarray:
    """Each member's own k best scores, best first."""
    if k == 1:  # the same, and far quicker
        return reference.max(axis=1, keepdims=True)
    return np.sort(np.partition(reference, -k, axis=1)[:, -k:], axis=1)[:, ::-1]


def _own_best_list(reference: np.ndarray, k: int) -> np.ndarray:
    return own_top(reference, k).sum(axis=1)


def _best_item_every_time(reference: np.ndarray, k: int) -> np.ndarray:
    return k * reference.max(axis=1)


@dataclass(frozen=True, repr=False)
class Measure:
    """A definition of satisfaction: a member's total over the list, divided by a possible total.

    Attributes
    ----------
    key, label, summary : str
        Its name in code and on the screen, and what it means in one sentence.
    threshold : float
        The satisfaction under which a member is dissatisfied, unless another is given.
    possible : callable
        From members × candidates scores and a list length to each member's possible total.

    Examples
    --------
    >>> MEASURES["share"].threshold, MEASURES["paper"].threshold
    (0.5, 0.6)
    """

    key: str
    label: str
    summary: str
    threshold: float
    possible: Callable[[np.ndarray, int], np.ndarray]

    def worth(self, reference: np.ndarray, k: int) -> np.ndarray:
        """The scores, scaled so that a member's mean over any list of k is their satisfaction."""
        return share(reference, self.possible(reference, k)[:, None] / k)

    def __repr__(self) -> str:
        return f"<{self.key}: {self.label}>"


SHARE = Measure(
    "share",
    "Share of their own best list",
    "What a member gets from the list, as a share of what their own best list would give them.",
    0.5,
    _own_best_list,
)
PAPER = Measure(
    "paper",
    "The sparsity paper's Eq. 13",
    "A member's mean score over the list, as a share of their single best candidate's score.",
    0.6,
    _best_item_every_time,
)
MEASURES = MappingProxyType({measure.key: measure for measure in (SHARE, PAPER)})
"""The definitions of satisfaction, by key."""

THRESHOLD = SHARE.threshold
"""The default measure's threshold: a member under it gives up more than they get."""


def as_measure(measure: str | Measure) -> Measure:
    """The measure with this key."""
    if isinstance(measure, Measure):
        return measure
    if not isinstance(measure, str) or measure not in MEASURES:
        raise InputError(f"measure must be {' or '.join(MEASURES)}, not {measure!r}.")
    return MEASURES[measure]


def satisfaction(
    reference: np.ndarray, columns: np.ndarray, measure: str | Measure = "share"
) -> np.ndarray:
    """Each member's total over the list, divided by the total that the measure deems possible.

    By default that is the total of their own best list of the same length. With "paper" it is
    their best candidate in every place (Eq. 13). The group's satisfaction is the mean (Eq. 12).

    >>> scores = np.array([[4.0, 2.0, 1.0], [1.0, 3.0, 5.0]])
    >>> satisfaction(scores, np.array([0, 1])).tolist()
    [1.0, 0.5]
    >>> satisfaction(scores, np.array([0, 1]), "paper").tolist()
    [0.75, 0.4]
    """
    possible = as_measure(measure).possible(reference, len(columns))
    return np.minimum(share(reference[:, columns].sum(axis=1), possible), 1)


def unhappy(satisfied: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    """Who is under the threshold. Rounding error never puts anyone there."""
    return satisfied < threshold - TOLERANCE


def dissatisfaction(satisfied: np.ndarray, threshold: float = THRESHOLD) -> float:
    """The share of members under the threshold (Eq. 14).

    >>> dissatisfaction(np.array([0.75, 0.4]))
    0.5
    """
    return float(unhappy(satisfied, threshold).mean())


def ndcg(reference: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The default satisfaction with place p counting 1 / log₂(p + 1), so that order matters."""
    discount = 1 / np.log2(np.arange(len(columns)) + 2)
    return share(reference[:, columns] @ discount, own_top(reference, len(columns)) @ discount)


def jain(satisfied: np.ndarray) -> float:
    """Jain's index, (Σs)² / (n·Σs²): 1 when all are equal, 1/n when one member has everything.

    >>> jain(np.array([1.0, 0.0]))
    0.5
    """
    return float(share(satisfied.sum() ** 2, len(satisfied) * (satisfied**2).sum()))


def summarise(
    reference: np.ndarray,
    columns: np.ndarray,
    threshold: float | None = None,
    measure: str | Measure = "share",
) -> dict[str, float]:
    """Every measure of the group as a whole."""
    satisfied = satisfaction(reference, columns, measure)
    if threshold is None:
        threshold = as_measure(measure).threshold
    return {
        "satisfaction": float(satisfied.mean()),
        "dissatisfaction": dissatisfaction(satisfied, threshold),
        "worst_off": float(satisfied.min()),
        "spread": float(np.ptp(satisfied)),
        "jain": jain(satisfied),
        "top_k_share": float(satisfaction(reference, columns, SHARE).mean()),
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
