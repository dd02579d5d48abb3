"""All of the dashboard's caching: bounded, shared by visitors, keyed by function and arguments.

Arguments must be hashable. A data set hashes by its fingerprint, a person by their ratings and a
model by identity, so a result can only be reached by someone who holds what it was made from.
Results are shared, so never change one. Visitors who ask at once wait for one computation.
"""

from collections.abc import Callable
from threading import Condition
from typing import Any, ParamSpec, TypeVar

import cachetools
from cachetools import LRUCache

from engine.cache import size_of

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BUDGET = 3 * 2**30
_FEWEST, _MOST = 6, 24
"""However large the results, enough for one view stay; however small, no more than the most."""


def cached(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a module-level function whose result is small and quick to make."""
    return _light(function, *args, **kwargs)


class _LargeResults(LRUCache[Any, Any]):
    """A small result's key holds what it was made from, so it must leave when that does."""

    def popitem(self) -> tuple[Any, Any]:
        key, large = super().popitem()
        gone = {id(large)}
        with _small_lock:
            while made := [call for call in _small if not gone.isdisjoint(map(id, call))]:
                gone = {id(_small.pop(call)) for call in made} - {id(None)}
        return key, large


def _weight(large: object) -> int:
    return min(max(size_of(large), _BUDGET // _MOST), _BUDGET // _FEWEST)


# A view takes about a dozen small results, and a class of thirty must not evict one another's.
_small, _small_lock = LRUCache[Any, Any](512), Condition()


@cachetools.cached(_small, condition=_small_lock)
def _light(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return function(*args, **kwargs)


large_results = _LargeResults(_BUDGET, getsizeof=_weight)
