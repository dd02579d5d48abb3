"""Which of our strategies are which of grouprec's, and a record of its lists for the tests.

`python -m tests.support.grouprec_parity` writes the record again. It needs the `peers` extra.
"""

import json
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

RECORD = Path(__file__).parent.parent / "engine/groups/grouprec_lists.json"
SHAPES = [(1, 30, 5), (2, 25, 1), (3, 60, 10), (5, 400, 10), (10, 900, 15), (20, 3000, 10)]
"""Members, items and k. The last is large enough for the greedy strategies to prune."""


class Pair(NamedTuple):
    """Our key, grouprec's name and options, and how the two are run."""

    ours: str
    theirs: str
    options: dict[str, Any] = {}  # noqa: RUF012
    weighted: bool = False
    rounds: int = 1


PAIRS = {
    f"{pair.theirs} weighted" if pair.weighted else pair.theirs: pair
    for pair in [
        Pair("average", "AVG"),
        Pair("average", "ADD"),
        Pair("average", "wAVG", weighted=True),
        Pair("least-misery", "LMS"),
        Pair("most-pleasure", "MPL"),
        Pair("multiplicative", "MUL"),
        Pair("average-without-misery", "AVGNM", {"threshold": 0.6}),
        Pair("borda", "BDC"),
        Pair("take-turns", "FAI"),
        Pair("gfar", "GFAR"),
        Pair("ep-fuzz-da", "EPFuzzDA"),
        Pair("ep-fuzz-da", "EPFuzzDA", weighted=True),
        Pair("ep-fuzz-da", "RLProp"),
        Pair("greedy-lm", "GreedyLM"),
        Pair("greedy-variance", "PAR"),
        Pair("sp-greedy", "SPGreedy"),
        Pair("sdaa", "SDAA", rounds=4),
        Pair("siaa", "SIAA", rounds=4),
        Pair("ltp", "LTP", {"avoid_repeats": False}, rounds=4),
        Pair("ltp", "LTP", {"avoid_repeats": False}, weighted=True, rounds=4),
    ]
}


def case(pair: Pair, members: int, items: int) -> tuple[np.ndarray, np.ndarray | None]:
    """Tie-free scores and any weights, from a generator that Python promises never to change."""
    draw = Random(members).random
    scores = np.reshape([draw() for _ in range(members * items)], (members, items))
    if "threshold" in pair.options:  # theirs is a score, and ours a share of the member's best
        scores /= scores.max(axis=1, keepdims=True)
    weights = np.arange(1.0, members + 1)
    return scores, weights / weights.sum() if pair.weighted else None


def their_lists(pair: Pair, members: int, items: int, k: int) -> list[list[int]]:
    """grouprec's list in each round. It is shown only the items that are still candidates."""
    from grouprec import aggregators

    scores, weights = case(pair, members, items)
    options = pair.options | ({"member_weights": weights} if pair.weighted else {})
    aggregator, left, lists = aggregators.get(pair.theirs, **options), np.arange(items), []
    for _ in range(pair.rounds):
        chosen = aggregator.aggregate(scores[:, left], k)
        lists.append(left[chosen].tolist())
        left = np.delete(left, chosen)
    return lists


def record() -> str:
    """JSON with a line for each pair: its lists by shape and round."""
    lines = [
        f"{json.dumps(name)}: {json.dumps([their_lists(pair, *shape) for shape in SHAPES])}"
        for name, pair in PAIRS.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    RECORD.write_text(record())
