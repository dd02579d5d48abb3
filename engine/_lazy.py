"""Values that belong to an immutable object, and are computed on first use."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

__all__ = ["lazy_attribute", "lazy_property"]

Owner = TypeVar("Owner")
Value = TypeVar("Value")

if TYPE_CHECKING:
    from functools import cached_property as lazy_property
else:

    class lazy_property:
        """`functools.cached_property` as it is from Python 3.12 on.

        Python 3.11's holds one lock for all instances of a class, so one visitor's slow result
        would hold up everyone else's. Here two threads may both compute a value, which is harmless.
        """

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return value


def lazy_attribute(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Like `lazy_property`, for a function in a higher layer than the class of its argument.

    The value is kept on the argument, so it goes when that does.
    """
    name = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def attribute(owner: Owner) -> Value:
        if name not in vars(owner):
            vars(owner)[name] = compute(owner)
        return vars(owner)[name]

    return attribute
