"""The methods that an experiment compares, in a form that can travel to another process."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.methods import Method, Registry
from engine.predictors import PREDICTORS, sparse_cf

Named = str | tuple[str, Mapping[str, Any] | Iterable[tuple[str, Any]]]
"""A method's key, or its key and parameters: `("sparse-cf", {"neighbours": 50})`."""


class Choice(NamedTuple):
    """Holds the method itself, since a worker's registry lacks any defined in a notebook."""

    name: str
    method: Method[Any]
    parameters: Mapping[str, Any]


def choose(registry: Registry[Any], named: str | Iterable[Named]) -> list[Choice]:
    """Look the methods up. One with parameters is named like `sparse-cf(neighbours=50)`."""
    choices: dict[str, Choice] = {}
    for entry in several(named, registry.kind):
        try:
            key, parameters = (entry, {}) if isinstance(entry, str) else (entry[0], dict(entry[1]))
        except (TypeError, ValueError, LookupError):
            raise InputError(
                f"Name a {registry.kind} by its key, or as (key, parameters), not as {entry!r}. "
                "Register one of your own first."
            ) from None
        registry[key].check(parameters)
        given = ", ".join(f"{name}={_short(value)}" for name, value in parameters.items())
        name = f"{key}({given})" if given else key
        if name in choices:  # they differ only in a table or another value too long to print
            name += f" #{len(choices) + 1}"
        choices[name] = Choice(name, registry[key], parameters)
    return list(choices.values())


def choose_predictors(data: Dataset, named: str | Iterable[Named]) -> list[Choice]:
    """`choose`, refusing before any work is done a predictor that the data is too large for."""
    choices = choose(PREDICTORS, named)
    if any(choice.method.implementation is sparse_cf.SparseCF for choice in choices):
        sparse_cf.check_size(data)
    return choices


def several(values: Any, what: str) -> list[Any]:
    """One value or many, as a list with no repeats."""
    values = [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
    if not values:
        raise InputError(f"Choose at least one {what}.")
    return list({repr(value): value for value in values}.values())


def _short(value: object) -> object:
    return value if np.isscalar(value) or value is None else "…"
