"""A timeline with its places and colours: all that is the same for every visitor."""

from dataclasses import dataclass
from typing import Any

from dashboard.views.timeline.colours import SMALL, community_colours
from dashboard.views.timeline.layout import Layout, layout
from engine import network
from engine.data import Dataset


@dataclass(frozen=True, eq=False)
class Drawing:
    """`colours` leaves out the small communities, which share a grey."""

    timeline: network.Timeline
    layout: Layout
    colours: dict[int, str]

    @classmethod
    def of(cls, timeline: network.Timeline) -> "Drawing":
        """Lay out and colour a timeline."""
        placed = layout(timeline)
        return cls(timeline, placed, community_colours(timeline, placed))

    def colour(self, community: int) -> str:
        """A community's colour, wherever it shows."""
        return self.colours.get(community, SMALL)


def draw(data: Dataset, **options: Any) -> Drawing:
    """Build a timeline and draw it. The names are found now, so that the disk cache keeps them."""
    timeline = network.timeline(data, **options)
    _ = timeline.names
    return Drawing.of(timeline)
