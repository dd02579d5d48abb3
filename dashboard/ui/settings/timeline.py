"""The settings of the Timeline page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TimelineSettings:
    """Field names are keys in links, so they are unique across pages and never change."""
