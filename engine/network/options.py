"""The settings of a timeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.methods import Parameter
from engine.network.corating import SAME_RATING, SAME_TIME, Criterion, link_by_corating
from engine.network.evidence import Linked
from engine.network.links import Links
from engine.network.partitions import Partition, partition
from engine.network.records import Records
from engine.network.taste import link_by_taste
from engine.network.windows import Window

_SECOND, _AGE = 1 / 86_400, 1_000_000

RULES = {"taste": "Liked by the same kind of people", "paper": "Rated together (the paper)"}
PAPER_OPTIONS = "minimum", "same_time", "same_rating"
"""The options that only the paper's rule has."""

OPTIONS = {
    "rule": Parameter(
        "Link rule",
        "What links two items: that the same kind of people like them (taste), or that enough "
        "people rate both alike at the same time (paper).",
        choices=tuple(RULES),
    ),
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
        "Each item keeps only this many of its strongest links. Under the paper's rule, "
        "0 keeps them all.",
        0,
        1_000,
        whole=True,
    ),
}


def implied_rule(given: Mapping[str, Any]) -> str:
    """The rule that some options ask for: the paper's if any of them belongs to it alone."""
    papers = [name for name in PAPER_OPTIONS if given.get(name) is not None]
    if given.get("links") == 0:
        papers.append("links=0")
    if papers and given.get("rule") == "taste":
        raise InputError(f'{papers[0]} belongs to the paper\'s rule. Drop it, or use rule="paper".')
    return given.get("rule") or ("paper" if papers else "taste")


@dataclass(frozen=True)
class Options:
    """Every setting of a timeline, as given or as derived; `timeline` describes them.

    A static network has no `window` and no `step`. Only the paper's rule has a `minimum`, a
    `same_time` and a `same_rating`.
    """

    rule: str
    window: float | None
    step: float | None
    minimum: int | None
    same_time: str | None
    same_rating: str | None
    links: int
    detector: str
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)

    def link(self, records: Records, window: Window, edges: np.ndarray) -> Linked:
        """One window's graph by the chosen rule. `edges` divide the history into periods."""
        if self.minimum is None or self.same_time is None or self.same_rating is None:
            return link_by_taste(records, window, edges, self.links)
        criterion = Criterion(self.same_time, self.same_rating, self.minimum)
        return link_by_corating(records.during(window), criterion, self.links)

    def detect(self, links: Links, before: Partition | None = None) -> Partition:
        """Run the chosen detector."""
        return partition(links, self.detector, before, **self.parameters)
