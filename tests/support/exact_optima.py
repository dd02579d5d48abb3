"""The true optima of `fairest` and `fewest-unhappy`, by integer programming. Slow but certain."""

import numpy as np
from scipy.optimize import LinearConstraint, milp


def _gains(scores: np.ndarray, k: int, measure: str) -> np.ndarray:
    """What each item adds to each member's satisfaction with a list of k."""
    best = np.sort(scores, axis=1)[:, ::-1]
    possible = best[:, :k].sum(axis=1) if measure == "share" else k * best[:, 0]
    return scores / possible[:, None]


def best_worst_off(scores: np.ndarray, k: int, measure: str = "share") -> float:
    """The highest satisfaction that one list of k gives to everyone."""
    size, count = scores.shape
    gains = _gains(scores, k, measure)
    floors = LinearConstraint(np.c_[gains, -np.ones(size)], lb=0)
    chosen = _solve(np.r_[np.zeros(count), -1], floors, k, count, whole=count)
    return float((gains @ chosen).min())


def fewest_under(
    scores: np.ndarray, k: int, threshold: float, measure: str = "share"
) -> tuple[int, float]:
    """The fewest members that a list of k leaves under the threshold, and the best mean then."""
    size, count = scores.shape
    gains = _gains(scores, k, measure)
    floors = LinearConstraint(np.c_[gains, threshold * np.eye(size)], lb=threshold)
    costs = np.r_[-gains.mean(axis=0), np.full(size, 2)]
    satisfied = gains @ _solve(costs, floors, k, count, whole=count + size)
    return int((satisfied < threshold - 1e-6).sum()), float(satisfied.mean())


def _solve(
    costs: np.ndarray, floors: LinearConstraint, k: int, count: int, whole: int
) -> np.ndarray:
    """The first `count` variables choose items, and the first `whole` are 0 or 1."""
    places = np.arange(len(costs))
    solution = milp(
        costs,
        constraints=[floors, LinearConstraint(places < count, k, k)],
        integrality=places < whole,
        bounds=(0, 1),
        options={"mip_rel_gap": 1e-7},
    )
    return solution.x[:count].round()
