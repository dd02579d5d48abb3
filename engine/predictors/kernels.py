"""The Pearson VII kernel, and the regressors that the sparsity paper's Figure 1 compares."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]

_ROWS_AT_ONCE = 256


def puk(distance: np.ndarray, sigma: float = 1.0, omega: float = 1.0) -> np.ndarray:
    """The Pearson VII universal kernel: 1 / (1 + (2·distance·√(2^(1/ω) − 1) / σ)²)^ω.

    σ is the peak's width at half its height. ω = 1 gives a Lorentzian, and a large ω a Gaussian.

    >>> puk(np.array([0, 0.5, 1]))
    array([1. , 0.5, 0.2])
    """
    return _puk_of_squares(np.square(distance), sigma, omega)


def puk_kernel(a: np.ndarray, b: np.ndarray, sigma: float = 1.0, omega: float = 1.0) -> np.ndarray:
    """`puk` between every row of `a` and every row of `b`."""
    return _puk_of_squares(_squared_distances(a, b), sigma, omega)


def rbf_kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """exp(−distance²)."""
    return np.exp(-_squared_distances(a, b))


def polynomial_kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(a·b + 1)²."""
    return (a @ b.T + 1) ** 2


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
        self._support = rows[solved.support_].astype(np.float32)
        self._weights = solved.dual_coef_[0].astype(np.float32)
        self._intercept = float(solved.intercept_[0])
        return self

    def predict(self, features: Any) -> np.ndarray:
        """One value for each row."""
        rows = np.asarray(features, dtype=np.float32)
        blocks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        sums = [self.kernel(block, self._support) @ self._weights for block in blocks]
        return np.concatenate(sums) + self._intercept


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


def _squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """‖a‖² − 2·a·b + ‖b‖², as a single product."""
    left = np.column_stack([-2 * a, (a * a).sum(axis=1), np.ones(len(a), a.dtype)])
    right = np.column_stack([b, np.ones(len(b), b.dtype), (b * b).sum(axis=1)])
    return left @ right.T


def _puk_of_squares(squares: np.ndarray, sigma: float, omega: float) -> np.ndarray:
    base = 1 + squares * (4 * (2 ** (1 / omega) - 1) / sigma**2)
    return 1 / base if omega == 1 else base**-omega
