"""Group recommendations and temporal item communities.

>>> import engine
>>> data = engine.load("classroom")
>>> group = engine.form_group(data, size=3, cohesion="similar")
>>> result = engine.recommend(engine.fit(data, "match"), group, strategy="average", k=2)
>>> len(result.items), list(result.satisfaction.index) == group
(2, True)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.data import Dataset, Person
    from engine.errors import InputError
    from engine.evaluation import evaluate
    from engine.groups import STRATEGIES, aggregate, form_group, recommend
    from engine.io import load
    from engine.network import DETECTORS, detect_communities, timeline
    from engine.predictors import PREDICTORS, fit

__all__ = [
    "DETECTORS",
    "PREDICTORS",
    "STRATEGIES",
    "Dataset",
    "InputError",
    "Person",
    "aggregate",
    "detect_communities",
    "evaluate",
    "fit",
    "form_group",
    "load",
    "recommend",
    "timeline",
]


def __getattr__(name: str) -> Any:
    """Import a part on first use, so that a command pays only for the parts that it needs."""
    if name in __all__:
        for part in "errors", "data", "io", "predictors", "groups", "network", "evaluation":
            if hasattr(module := import_module(f"engine.{part}"), name):
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module 'engine' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
