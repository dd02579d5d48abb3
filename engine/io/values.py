"""What numbers mean: ratings on which scale, counts or only picks, and whether 0 is a rating.

The shares and factors here are judgements, not fitted values. Each only chooses between a
proposal, which a note states, and a question.
"""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from engine.data.dataset import Kind, Scale
from engine.io.options import Question

UNRATED_CODES = (-999, -99, 99, 999)
_USUAL_TOPS = (5, 7, 10, 20, 100)


def tally(values: np.ndarray) -> pd.Series:
    """How often each value occurs, from the lowest value up."""
    counts = pd.Series(values).value_counts(sort=False).sort_index()
    return counts.set_axis(counts.index.to_numpy(float).round(6))


def choose_kind(counts: pd.Series, where: str, repeats: bool, is_sheet: bool) -> Kind:
    """For numbers under a name that says nothing. Counts are mostly small, with a long tail.

    `repeats` says that many pairs of user and item come again, as in a log of views. Sheets nearly
    always hold ratings, so one that looks like counts is asked about.
    """
    strays = _strays(counts)
    counts = counts.drop(strays if is_sheet else strays.intersection(UNRATED_CODES))
    low, high = counts.index[0], counts.index[-1]
    typical = counts.index[counts.cumsum().searchsorted(counts.sum() / 2)]
    is_whole, repeats = not (counts.index % 1).any(), repeats and not is_sheet
    if low == high == 1:
        return "plays" if repeats else "picks"
    has_tail = high > 100 or (is_whole and low > 0 and high > 10 and typical <= high / 5)
    looks_counted = is_whole and (repeats or (typical == low == 1 and counts.sum() > 10))
    if low < 0 or (not (has_tail or looks_counted) and (high <= 10 or typical >= high / 3)):
        return "ratings"
    if has_tail and not is_sheet:
        return "plays"
    raise Question(f"Are the numbers in {where} ({low:g} to {high:g}) ratings or counts?", "kind")


def is_zero_unseen(counts: pd.Series, where: str, is_full_sheet: bool) -> bool:
    """Whether 0 stands for no rating. A sheet with no blanks has no other way to say that."""
    share, high = counts[0] / counts.sum(), counts.index[-1]
    if counts.index[0] < 0 or len(counts) == 1:
        return False
    is_commonest = counts[0] == counts.max()
    if is_full_sheet and (high == 1 or (is_commonest and high >= 4 and share >= high / 20)):
        return True
    # Real zeros are about as common as the lowest ratings above them.
    next_lowest = counts[(counts.index > 0) & (counts.index <= high / 4)].sum()
    stands_apart = high >= 4 and share >= 0.2 and counts[0] > max(2, 3 * next_lowest)
    if is_full_sheet or stands_apart:
        raise Question(
            f"{share:.0%} of the numbers in {where} are 0, and the rest run from "
            f"{counts.index[1]:g} to {high:g}. What does a 0 mean?",
            "zero_is_unseen",
            {"Not rated": True, "The lowest rating": False},
        )
    return False


def choose_scale(counts: pd.Series, where: str, locate: Callable[[float], str]) -> Scale:
    """The file's own scale. A few ratings far from the rest make it a question.

    `locate` says where in the file a value first comes.
    """
    full, strays = _own_scale(counts), _strays(counts)
    if len(strays):
        core = _own_scale(counts.drop(strays))
        farthest = strays[np.abs(strays).argmax()]
        raise Question(
            f"The ratings in {where} run from {core}, but {locate(farthest)} has {farthest:g}. "
            "Which is the scale?",
            "scale",
            {f"{core}, dropping the others": core, str(full): full},
        )
    if full.high > 100 or full.low < -100:
        raise Question(
            f"The numbers in {where} run from {full}, which is no usual scale. Is it right?",
            "scale",
            {f"Yes, ratings run from {full}": full},
        )
    return full


def _own_scale(counts: pd.Series) -> Scale:
    """The range of the ratings, in whole numbers.

    Ratings that never come down to 1 show only a part of their scale, and few people use the very
    ends of a long one. Those get the nearest usual scale.
    """
    low, high = float(counts.index[0]), float(math.ceil(counts.index[-1]))
    if low < 0:
        reach = max(high, -math.floor(low))
        return Scale(-reach, reach) if high > 0 else Scale(math.floor(low), 0.0)
    if low > 1 or high > 10:
        high = float(next((top for top in _USUAL_TOPS if top >= high), high))
    if low not in (0.5, 1) or high == 1:
        low = 1.0 if low > 1 and high <= 10 else 0.0
    return Scale(low, max(high, 1.0))


def _strays(counts: pd.Series) -> pd.Index:
    """Slips of the finger, and the codes that exports write for "not rated", such as -1 or 99."""
    levels, total = counts.index, counts.sum()
    if len(levels) < 3:
        return levels[:0]
    negative, large = levels[levels < 0], levels[levels > 10]
    if list(negative) in ([-1], [-9], [-99], [-999]) and levels[-1] >= 4:
        return negative
    if list(large) in ([99], [999]):
        return large
    for top in 5, 7, 10, 100:
        above = counts[levels > top]
        reaches_top = levels[levels <= top].max() > top - 1 if levels[0] <= top else False
        is_rare = above.sum() <= max(1, total / 100) and total >= 8 and reaches_top
        is_far = above.sum() <= max(1, total / 10) and total >= 4 and above.index.min() > 2 * top
        if len(above) and (is_rare or is_far):
            return above.index
    return levels[:0]
