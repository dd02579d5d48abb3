"""Whether a predictor tells people apart at all."""

import numpy as np


def mean_correlation(values: np.ndarray) -> float:
    """Measure how alike a predictor makes the members' scores.

    Parameters
    ----------
    values : numpy.ndarray
        Members × items.

    Returns
    -------
    float
        The mean of Pearson's correlation over pairs of members. Near 1, everyone gets the same
        ranking. One member alone gives 0, having nobody to be like.

    Examples
    --------
    >>> round(mean_correlation(np.array([[1, 2, 3], [2, 4, 6]])), 6)
    1.0
    """
    members, items = values.shape
    if members < 2 or items < 2:
        return 0.0
    centred = values - values.mean(axis=1, keepdims=True, dtype=float)
    products = centred @ centred.T
    flat = np.ptp(values, axis=1) == 0
    lengths = np.where(flat, np.inf, np.sqrt(products.diagonal()))
    correlations = products / np.outer(lengths, lengths) + np.outer(flat, flat)
    return float(correlations[np.triu_indices(members, 1)].mean())
