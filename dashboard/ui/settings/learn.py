"""The settings of the Learn page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearnSettings:
    """Field names are keys in links, so they are unique across pages and never change."""
