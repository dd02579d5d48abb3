"""Proofs of how far an optimised list can be from the best of all lists.

Under any weights on the members, the worst-off member gets no more than the weighted mean, and
no list has a higher weighted mean than the top k by those weights. So any weights give a true
ceiling over all candidates. A linear programme is used only to find weights that make it tight.
Lists of one item are simply all tried.
"""

import numpy as np

from engine.groups.metrics import Measure, own_top, satisfaction, unhappy
from engine.groups.strategies.base import Proof, favourites, top
from engine.text import groups as text

# Both cap the work. A bound that is cut short is looser, and still true.
_REFINEMENTS = 6
"""The most linear programmes for one ceiling, each on more items than the last."""
_CONFLICTS = 25
"""The most sets of members who cannot all be satisfied that are looked for."""


def prove_worst_off(
    scores: np.ndarray, columns: np.ndarray, measure: Measure, threshold: float
) -> Proof:
    """The most that any list could add to the worst-off member's satisfaction."""
    k = len(columns)
    shares = measure.worth(scores, k)
    reached = float(satisfaction(scores, columns, measure).min())
    ceiling = shares.min(axis=0).max() if k == 1 else worst_off_ceiling(shares, k)[0]
    ceiling = max(float(ceiling), reached)
    return Proof(ceiling - reached, text.worst_off_proof(reached, ceiling))


def prove_unhappy(
    scores: np.ndarray, columns: np.ndarray, measure: Measure, threshold: float
) -> Proof:
    """The most that any list could take from the share of members who are dissatisfied."""
    k = len(columns)
    shares = measure.worth(scores, k)
    reached = int(unhappy(satisfaction(scores, columns, measure), threshold).sum())
    if k == 1:
        floor = int(unhappy(shares, threshold).sum(axis=0).min())
    else:
        floor = unhappy_floor(shares, k, threshold, reached)
    return Proof((reached - floor) / len(scores), text.unhappy_proof(reached, floor))


def worst_off_ceiling(shares: np.ndarray, k: int) -> tuple[float, np.ndarray]:
    """A satisfaction that no list of k exceeds for everyone, and the weights that prove it."""
    from scipy.optimize import linprog

    size = len(shares)
    pool = np.union1d(favourites(shares, min(k, 5)), top(shares.sum(axis=0), k + 60))
    proofs = []
    for _ in range(_REFINEMENTS):
        relaxed = linprog(
            np.r_[np.zeros(len(pool)), -1],
            A_ub=np.c_[-shares[:, pool] / k, np.ones(size)],
            b_ub=np.zeros(size),
            A_eq=[np.r_[np.ones(len(pool)), 0]],
            b_eq=[k],
            bounds=[(0, 1)] * len(pool) + [(None, None)],
        )
        weights = np.abs(relaxed.ineqlin.marginals)
        weights /= weights.sum()
        worth = weights @ shares
        proofs.append((float(worth[top(worth, k)].mean()), weights))
        if proofs[-1][0] <= 1e-7 - relaxed.fun:
            break
        pool = np.union1d(pool, top(worth, k + 20))
    return min(proofs, key=lambda proof: proof[0])


def unhappy_floor(shares: np.ndarray, k: int, threshold: float, reached: int) -> int:
    """A number of members that every list of k leaves under the threshold, up to `reached`.

    Members whose joint ceiling is under the threshold are in conflict: one of them must be unhappy.
    The floor is the fewest members who between them settle all the conflicts found.
    """
    from scipy.optimize import LinearConstraint, milp

    ones = np.ones(len(shares))
    left_out = unhappy(own_top(shares, k).mean(axis=1), threshold)
    conflicts = list(np.diag(ones)[left_out])
    for _ in range(_CONFLICTS):
        if left_out.sum() >= reached:
            break
        ceiling, weights = worst_off_ceiling(shares[~left_out], k)
        if not unhappy(np.array(ceiling), threshold):
            break
        conflicts.append(np.zeros(len(shares)))
        conflicts[-1][~left_out] = weights > 0
        settled = LinearConstraint(np.array(conflicts), lb=1)
        left_out = milp(ones, constraints=settled, integrality=ones, bounds=(0, 1)).x > 0.5
    return int(left_out.sum())
