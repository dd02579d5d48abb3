"""The settings of the Data page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataSettings:
    """Field names are keys in links, so they are unique across pages and never change."""
