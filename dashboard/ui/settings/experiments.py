"""The settings of the Experiments page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExperimentsSettings:
    """Field names are keys in links, so they are unique across pages and never change."""
