"""The settings of a timeline."""

from dataclasses import dataclass, field
from typing import Any

from engine.methods import Parameter
from engine.network.corating import SAME_RATING, SAME_TIME
from engine.network.links import Links
from engine.network.partitions import Partition, partition

_SECOND, _AGE = 1 / 86_400, 1_000_000

RULE = Parameter("Link rule", "What links two items.", choices=("paper",))
OPTIONS = {
    "window": Parameter("Window", "How many days of ratings a snapshot holds (T).", _SECOND, _AGE),
    "step": Parameter("Step", "How many days pass from one snapshot to the next.", _SECOND, _AGE),
    "minimum": Parameter(
        "Minimum interactions",
        "How many people must rate two items together before they are linked (M).",
        1,
        1_000_000,
        whole=True,
    ),
    "same_time": Parameter(
        "Together means",
        "How close in time one person's two ratings must be to count as an interaction.",
        choices=tuple(SAME_TIME),
    ),
    "same_rating": Parameter(
        "Alike means",
        "How close in value one person's two ratings must be to count as an interaction.",
        choices=tuple(SAME_RATING),
    ),
    "links": Parameter(
        "Links kept per item",
        "Each item keeps only this many of its strongest links; 0 keeps them all.",
        0,
        1_000,
        whole=True,
    ),
}


@dataclass(frozen=True)
class Options:
    """Every setting, as given or as derived. A static network has no `window` and no `step`."""

    window: float | None
    step: float | None
    minimum: int
    same_time: str
    same_rating: str
    links: int
    detector: str
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)

    def detect(self, links: Links, before: Partition | None = None) -> Partition:
        """Run the chosen detector."""
        return partition(links, self.detector, before, **self.parameters)
