"""How a setting is declared, written into a link and read back."""

from collections.abc import Container
from dataclasses import Field, field
from math import inf
from typing import Any, TypeVar, get_args, get_origin

Value = TypeVar("Value")

_LONGEST_LIST = 500


def setting(
    default: Value,
    *,
    low: float = -inf,
    high: float = inf,
    choices: Container[str] | None = None,
    per_data: bool = False,
) -> Value:
    """A field whose name is its key in links. One that is `per_data` resets with the data set.

    Its type is str, int, float or bool, one of those or None, or a tuple of one of those.
    """
    limits = {"low": low, "high": high, "choices": choices, "per_data": per_data}
    return field(default=default, metadata=limits)


def encode(value: Any) -> list[str]:
    """A value as the texts of a repeated query parameter."""
    values = value if isinstance(value, tuple) else [value]
    return [str(int(v) if isinstance(v, bool) else v) for v in values if v is not None] or [""]


def decode(declared: Field[Any], texts: list[str]) -> Any:
    """The reverse of `encode`. Raises ValueError for what the field could never have held."""
    kinds = get_args(declared.type) or (declared.type,)
    if get_origin(declared.type) is tuple:
        if len(texts) > _LONGEST_LIST:
            raise ValueError(texts)
        return tuple(_parse(kinds[0], text, declared) for text in texts if texts != [""])
    if texts[-1] == "" and type(None) in kinds:
        return None
    return _parse(kinds[0], texts[-1], declared)


def _parse(kind: Any, text: str, declared: Field[Any]) -> Any:
    limits = declared.metadata
    if kind is bool:
        return bool(["0", "1"].index(text))
    value = kind(text)
    if kind is str:
        valid = limits["choices"] is None or text in limits["choices"] or text == declared.default
    else:
        valid = limits["low"] <= value <= limits["high"] and abs(value) < 2**53
    if not valid:
        raise ValueError(text)
    return value
