"""Group recommendations and temporal item communities."""

from engine.errors import InputError

__all__ = ["InputError"]
