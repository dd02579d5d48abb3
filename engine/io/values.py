"""What a column of numbers means: ratings on which scale, counts, or only picks."""

import numpy as np
import pandas as pd

from engine.data.dataset import Kind, Scale
from engine.io.options import CHOICES, Question
from engine.io.vocabulary import fit

# Narrowest first.
USUAL_SCALES = [
    Scale(float(low), float(high))
    for low, high in [
        *[(0, 1), (-1, 1), (1, 5), (-2, 2), (0.5, 5), (0, 5), (1, 10), (0, 10), (-5, 5)],
        *[(0, 20), (-10, 10), (0, 100), (-100, 100)],
    ]
]


def choose_kind(values: np.ndarray, name: str, hashed_ids: bool = False) -> Kind:
    """By the column's name if it has a telling one, and else by the shape of its values.

    Counts are whole, positive, mostly small and long-tailed. `hashed_ids` are a sign of play logs.
    """
    if fit(name, "count"):
        return "plays"
    low, high = values.min(), values.max()
    if low == high == 1:
        return "picks"
    if fit(name, "rating") or low < 0:
        return "ratings"
    sample = values[:: 1 + len(values) // 100_000]
    typical, whole = np.median(sample), not (sample % 1).any()
    is_skewed = (high > 10 and typical <= high / 5) or (hashed_ids and typical < 3)
    if whole and (high > 100 or (is_skewed and low > 0)):
        return "plays"
    mostly_once = typical == low == 1 and len(sample) > 10
    if (high <= 10 and not mostly_once) or (whole and typical >= high / 3):
        return "ratings"
    raise Question(
        f"Are the numbers in the column {name!r} ({low:g} to {high:g}) ratings or counts?",
        "kind",
        {label: key for key, label in CHOICES["kind"].items()},
    )


def choose_scale(values: np.ndarray, name: str) -> Scale:
    """The narrowest usual scale that holds every rating. A few far strays make it a question.

    So does a code that exports write for "not rated", such as -1 or 99, apart from the others.
    """
    counts = pd.Series(values).value_counts(sort=False)
    levels = counts.index.to_numpy(float).round(6)
    held = {
        scale: counts[(levels >= scale.low) & (levels <= scale.high)].sum() / len(values)
        for scale in USUAL_SCALES
    }
    full = next((s for s in held if held[s] == 1), Scale(float(levels.min()), float(levels.max())))
    core = next((s for s in held if held[s] >= 0.9 and s.high >= 5), full)
    code = _unrated_code(levels)
    is_marked = code is not None
    if is_marked:
        core = choose_scale(values[values != code], name)
    if is_marked or full.span > 2.4 * core.span:
        strays = levels[(levels < core.low) | (levels > core.high)]
        raise Question(
            f"The ratings in {name!r} run from {core}, but there is "
            f"also {strays[np.abs(strays).argmax()]:g}. Which is the scale?",
            "scale",
            {
                f"{core}, dropping the others": core,
                str(full): full,
            },
        )
    return full


def _unrated_code(levels: np.ndarray) -> float | None:
    """-1 or -99 where nothing else is negative, or 99 or 999 where nothing else is over 10."""
    below, above = levels[levels < 0].tolist(), levels[levels > 10].tolist()
    if below in ([-1], [-9], [-99], [-999]) and levels.max() >= 4 and len(levels) > 2:
        return below[0]
    return above[0] if above in ([99], [999]) and len(levels) > 2 else None
