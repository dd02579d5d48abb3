"""Values that can be shared between visitors and threads, because no caller can change them."""

from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

Key = TypeVar("Key")
Value = TypeVar("Value")

_CHANGEABLE = (np.ndarray, sparse.csr_array, pd.DataFrame, pd.Index)


class FrozenDict(dict[Key, Value]):
    """A dict that refuses changes. Unlike a mapping proxy, it hashes, pickles and goes to JSON."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("This mapping cannot be changed. Change a copy: dict(mapping).")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def protected(value: Any) -> Any:
    """The same content, in a form through which the original cannot be changed.

    Nothing large is copied. An array becomes a read-only view, and a pandas object a shallow
    copy, which pandas separates from the original when it is first written to.
    """
    if not isinstance(value, _CHANGEABLE):
        return value
    if isinstance(value, np.ndarray):
        value.setflags(write=False)
        return value.view()
    if isinstance(value, sparse.csr_array):
        twin = object.__new__(sparse.csr_array)  # the constructor would scan the arrays
        vars(twin).update({name: protected(part) for name, part in vars(value).items()})
        return twin
    return value.copy(deep=False) if isinstance(value, pd.DataFrame) else value.view()


class Immutable:
    """Hands out each attribute `protected`, be it a field, computed later or unpickled."""

    if not TYPE_CHECKING:  # or else the type checker would accept any attribute's name

        def __getattribute__(self, name: str) -> Any:
            return protected(object.__getattribute__(self, name))
