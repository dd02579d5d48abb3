"""The Pearson VII kernel, and the regressors that the sparsity paper's Figure 1 compares."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from engine._sparse import batches

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]

_CELLS_IN_CACHE = 100_000
"""Kernel values are worked out in blocks this small, which stay in the processor's cache."""


def puk(distance: np.ndarray, sigma: float = 1.0, omega: float = 1.0) -> np.ndarray:
    """The Pearson VII universal kernel: 1 / (1 + (2·distance·√(2^(1/ω) − 1) / σ)²)^ω.

    σ is the peak's width at half its height. ω = 1 gives a Lorentzian, and a large ω a Gaussian.

    >>> puk(np.array([0, 0.5, 1]))
    array([1. , 0.5, 0.2])
    """
    return _puk_of_squares(np.square(distance), sigma, omega)


def puk_kernel(a: np.ndarray, b: np.ndarray, sigma: float = 1.0, omega: float = 1.0) -> np.ndarray:
    """`puk` between every row of `a` and every row of `b`."""
    # ‖a‖² − 2·a·b + ‖b‖² as a single product, which takes a third of the time of SciPy's or
    # scikit-learn's distances. This is most of a fit.
    left = np.column_stack([-2 * a, (a * a).sum(axis=1), np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), (b * b).sum(axis=1)])
    return _puk_of_squares(left @ right.T, sigma, omega)


def rbf_kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """exp(−distance²)."""
    return _pairwise().rbf_kernel(a, b, gamma=1)


def polynomial_kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(a·b + 1)²."""
    return _pairwise().polynomial_kernel(a, b, degree=2, gamma=1, coef0=1)


def normalised_polynomial_kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The polynomial kernel, scaled so that every row's value with itself is 1."""
    return polynomial_kernel(a, b) / np.outer((a * a).sum(axis=1) + 1, (b * b).sum(axis=1) + 1)


class KernelRegressor:
    """scikit-learn's SVR on any kernel, predicting in blocks so that memory stays flat."""

    def __init__(self, kernel: Kernel = puk_kernel) -> None:
        self.kernel = kernel

    def fit(self, features: Any, target: np.ndarray) -> "KernelRegressor":
        """Learn from rows of features. Errors under 0.01 cost nothing."""
        from sklearn.svm import SVR

        rows = np.asarray(features, dtype=float)
        solved = SVR(kernel="precomputed", epsilon=0.01).fit(self.kernel(rows, rows), target)
        self._support = rows[solved.support_]
        self._weights = solved.dual_coef_[0]
        self._intercept = float(solved.intercept_[0])
        return self

    def predict(self, features: Any) -> np.ndarray:
        """One value for each row."""
        rows = np.asarray(features, dtype=float)
        values = np.full(len(rows), self._intercept)
        if len(self._support):  # there are none where every target is the same
            for part in batches(np.full(len(rows), len(self._support)), _CELLS_IN_CACHE):
                values[part] += self.kernel(rows[part], self._support) @ self._weights
        return values


def _plain(module: str, name: str, **options: Any) -> Callable[[], Any]:
    return lambda: getattr(import_module(f"sklearn.{module}"), name)(**options)


REGRESSORS: dict[str, tuple[str, Callable[[], Any]]] = {
    "puk": ("SVR, Pearson VII kernel", KernelRegressor),
    "rbf": ("SVR, RBF kernel", lambda: KernelRegressor(rbf_kernel)),
    "polynomial": ("SVR, polynomial kernel", lambda: KernelRegressor(polynomial_kernel)),
    "normalised-polynomial": (
        "SVR, normalised polynomial kernel",
        lambda: KernelRegressor(normalised_polynomial_kernel),
    ),
    "linear": ("Linear regression", _plain("linear_model", "LinearRegression")),
    "tree": (
        "Regression tree",
        _plain("tree", "DecisionTreeRegressor", min_samples_leaf=20, random_state=0),
    ),
    "neighbours": ("Nearest neighbours", _plain("neighbors", "KNeighborsRegressor")),
    "constant": ("Always the median", _plain("dummy", "DummyRegressor", strategy="median")),
}
"""Key → label, and a maker of something with `fit(features, target)` and `predict(features)`."""


def _pairwise() -> Any:
    """scikit-learn's kernels, which are too slow to import before they are needed."""
    return import_module("sklearn.metrics.pairwise")


def _puk_of_squares(squares: np.ndarray, sigma: float, omega: float) -> np.ndarray:
    base = squares * (4 * (2 ** (1 / omega) - 1) / sigma**2)
    base += 1
    return 1 / base if omega == 1 else base**-omega
