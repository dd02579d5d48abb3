"""Whether the satisfaction that a model claims for members is what hidden ratings bear out."""

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.evaluation.intervals import ratio_of


def said_against_true(members: pd.DataFrame, bands: int = 5) -> pd.DataFrame:
    """Compare the satisfaction that members were said to have with what hidden ratings show.

    Members are sorted by their said satisfaction and cut into equal bands. A band's true
    satisfaction is the hidden likes on its members' group lists, divided by the hidden likes on
    their own best lists of the same candidates.

    Parameters
    ----------
    members : pandas.DataFrame
        As `evaluate(..., by="member")` gives, for one predictor and strategy.
    bands : int

    Returns
    -------
    pandas.DataFrame
        A row for each band, lowest first: said, true, the low and high ends of true's 95%
        interval, and the number of members.

    Raises
    ------
    InputError
        If the rows are not members, or too few have a hidden like.

    Examples
    --------
    >>> import engine
    >>> members = engine.evaluate(engine.load("classroom"), size=2, k=3, by="member")
    >>> said_against_true(members, bands=2)["said"].is_monotonic_increasing
    True
    """
    if "member" not in members:
        raise InputError('This needs a row for each member: use evaluate(..., by="member").')
    judged = members.dropna(subset="hits").sort_values("own_satisfaction", kind="stable")
    if not 1 <= bands <= len(judged):
        raise InputError(f"{len(judged)} members have a hidden like: too few for {bands} bands.")
    rows = []
    for _, band in judged.groupby(np.arange(len(judged)) * bands // len(judged)):
        true = ratio_of(band, band["hits"].to_numpy(), band["hits_alone"].to_numpy())
        rows.append((band["own_satisfaction"].mean(), true.mean, true.low, true.high, len(band)))
    return pd.DataFrame(rows, columns=["said", "true", "low", "high", "members"])
