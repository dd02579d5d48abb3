"""The methods that an experiment compares, in a form that can travel to another process."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.baselines import BASELINES
from engine.groups import STRATEGIES
from engine.methods import Method, Registry
from engine.predictors import PREDICTORS, Model, ScoreTable, sparse_cf

Named = Any
"""A method's key, `(key, parameters)` or a function. A predictor may also be a model or scores."""


class NamedMethod(NamedTuple):
    """Holds the method itself, since a worker's registry lacks any from a notebook or a plug-in.

    `name` goes in tables of results, and `label` on charts and in sentences.
    """

    name: str
    label: str
    method: Method[Any]
    parameters: Mapping[str, Any]

    def fit(self, train: Dataset) -> Model:
        """The model that this predictor makes of the training data."""
        made = self.method(train, **self.parameters)
        if isinstance(made, pd.DataFrame):
            return ScoreTable(train, made, self.label)
        if not isinstance(made, Model):
            raise InputError(
                f"{self.name} must return a Model or a table of scores, not {type(made).__name__}."
            )
        return made

    @property
    def ready_made(self) -> Model | None:
        """The model, if it was handed over already fitted."""
        work = self.method.implementation
        return work.model if isinstance(work, _AlreadyFitted) else None


@dataclass(frozen=True)
class _AlreadyFitted:
    model: Model

    def __call__(self, train: Dataset) -> Model:
        return self.model


def named_strategies(named: Named) -> list[NamedMethod]:
    """Look up strategies, and the baselines that stand in for them."""

    def resolve(entry: Any) -> Method[Any]:
        is_baseline = isinstance(entry, str) and entry in BASELINES and entry not in STRATEGIES
        return BASELINES[entry] if is_baseline else STRATEGIES.resolve(entry)

    return _named(named, STRATEGIES, resolve)


def named_predictors(data: Dataset, named: Named) -> list[NamedMethod]:
    """Look up predictors, refusing before any work one that the data is too large for."""

    def resolve(entry: Any) -> Method[Any]:
        if isinstance(entry, pd.DataFrame):
            entry = ScoreTable(data, entry, "scores")
        if not isinstance(entry, Model):
            return PREDICTORS.resolve(entry)
        kinds = (m for m in PREDICTORS.values() if m.implementation is type(entry))
        name = getattr(entry, "name", type(entry).__name__)
        kind = next(kinds, None)
        key, label, source = (kind.key, kind.label, kind.source) if kind else (name, name, "")
        return Method(key, label, "", "", source, "", frozenset(), _AlreadyFitted(entry))

    predictors = _named(named, PREDICTORS, resolve)
    if any(each.method.implementation is sparse_cf.SparseCF for each in predictors):
        sparse_cf.check_size(data)
    return predictors


def _named(
    named: Named, registry: Registry[Any], resolve: Callable[[Any], Method[Any]]
) -> list[NamedMethod]:
    """One with parameters is named like `sparse-cf(neighbours=50)`, unless a mapping names it."""
    entries: list[tuple[str | None, Any]]
    if isinstance(named, Mapping) and named:
        entries = [(str(name), entry) for name, entry in named.items()]
    else:
        alone = isinstance(named, pd.DataFrame | NamedMethod) or _has_parameters(named)
        entries = [(None, entry) for entry in several([named] if alone else named, registry.kind)]
    found: dict[str, NamedMethod] = {}
    for own_name, entry in entries:
        if isinstance(entry, NamedMethod):  # looked up before
            found.setdefault(entry.name, entry)
            continue
        entry, parameters = (entry[0], dict(entry[1])) if _has_parameters(entry) else (entry, {})
        method = resolve(entry)
        method.check(parameters)
        given = ", ".join(f"{name}={_short(value)}" for name, value in parameters.items())
        name = f"{method.key}({given})" if given else method.key
        label = f"{method.label} ({given})" if given else method.label
        if own_name not in (None, name):
            name = label = str(own_name)
        if name in found:  # two lambdas, say, or a difference in a value too long to print
            name, label = (f"{text} #{len(found) + 1}" for text in (name, label))
        found[name] = NamedMethod(name, label, method, parameters)
    return list(found.values())


def _has_parameters(entry: Any) -> bool:
    """Whether this is a method with its parameters, as a mapping or as (name, value) pairs."""
    if not (isinstance(entry, tuple | list) and len(entry) == 2):
        return False
    given = entry[1]
    if isinstance(given, tuple | list):
        return all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in given)
    return isinstance(given, Mapping)


def several(values: Any, what: str) -> list[Any]:
    """One value or many, as a list with no repeats."""
    values = [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
    if not values:
        raise InputError(f"Choose at least one {what}.")
    # Two models or tables may print alike, so only a repeat of the very same one is dropped.
    return list({id(v) if _is_opaque(v) else repr(v): v for v in values}.values())


def _is_opaque(value: object) -> bool:
    return isinstance(value, Model | pd.DataFrame | NamedMethod)


def _short(value: object) -> object:
    return value if np.isscalar(value) or value is None else "…"
