"""The same group meets again and again, and nothing is picked twice."""

from typing import Any, NamedTuple

import numpy as np

from engine import progress
from engine.groups.ballots import Ballot
from engine.groups.recommendation import Rounds, decide


class Season(NamedTuple):
    """The item ids picked in each round, and rounds × members of satisfaction with that round.

    Satisfaction is measured against each member's best item that was still to be had.
    """

    picks: list[list[str]]
    satisfaction: np.ndarray

    @property
    def cumulative(self) -> np.ndarray:
        """Rounds × members: mean satisfaction over the rounds so far."""
        return self.satisfaction.cumsum(axis=0) / np.arange(1, len(self.picks) + 1)[:, None]


def play_rounds(
    ballot: Ballot,
    strategy: str,
    rounds: int = 10,
    k: int = 1,
    *,
    earlier: Rounds = (),
    **options: Any,
) -> Season:
    """Pick k items a round after any `earlier` ones, until the candidates run out.

    The other options are `decide`'s.
    """
    history = list(earlier)
    picks: list[list[str]] = []
    satisfied = []
    for played in range(rounds):
        progress.report(played / rounds, "Playing the rounds")
        result = decide(ballot, strategy, k, earlier=[*history, *picks], **options)
        picks.append(result.items)
        satisfied.append(result.satisfied)
        if len(result.columns) == len(result.ballot.candidates):
            break
    return Season(picks, np.reshape(satisfied, (-1, len(ballot.people))))
