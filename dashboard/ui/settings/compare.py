"""The settings of the Compare page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CompareSettings:
    """Field names are keys in links, so they are unique across pages and never change."""
