"""The one memory cache: shared by all visitors, bounded in bytes and keyed by content.

A key is the function and what its arguments hold. A data set stands for its fingerprint, and an
earlier result, such as a model, for the call that made it. So a result can be reached only by
someone who holds what it was made from. Results are shared, so never change one.
"""

import pickle
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock, RLock
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from dashboard.launch import launch
from engine.data import Dataset

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MISSING: Any = object()

_QUICK_SHARE = 1 / 16
"""Quick results cost little to make again, so they may fill only this share of the budget."""
_ROOM_FOR = 4
"""However large results are, this many fit: the data, a model and what one view adds to them."""
_ENTRY_BYTES = 1000
"""About what the cache's own record of a result takes."""
_OBJECT_OVERHEAD = 4
"""Lists, strings and numbers take about this many times their pickled size in memory."""


def cached(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a quick module-level function, unless its result is at hand. Slow ones are `queued`."""
    return memory.compute(Call.of(function, args, kwargs), quick=True)


class Call(NamedTuple):
    """A function with its arguments, and the key of its result."""

    key: Hashable
    run: Callable[[], Any]

    @classmethod
    def of(
        cls, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]
    ) -> "Call":
        """Arguments must be hashable, or be lists or dicts of what is."""
        key = function, _content(args), _content(sorted(kwargs.items()))
        return cls(key, lambda: function(*args, **kwargs))


# The key of each living result that has no content of its own to compare.
_origins: WeakKeyDictionary[object, Hashable] = WeakKeyDictionary()


def _content(value: Any) -> Hashable:
    if isinstance(value, tuple | list):
        return tuple(map(_content, value))
    if isinstance(value, dict):
        return dict, _content(list(value.items()))
    if isinstance(value, Dataset):
        return Dataset, value.fingerprint
    return _origins.get(value, value) if _known_by_identity(value) else value


def _known_by_identity(value: object) -> bool:
    return type(value).__hash__ is object.__hash__ and hasattr(value, "__weakref__")


@dataclass(eq=False)
class _Entry:
    """`holds` are the entries whose results this one refers to, and `holders` the reverse."""

    key: Hashable
    value: Any
    quick: bool
    size: int = 0
    attributes: int = -1
    holds: set["_Entry"] = field(default_factory=set)
    holders: set["_Entry"] = field(default_factory=set)

    def with_holders(self) -> set["_Entry"]:
        """All that must go for this result to leave memory."""
        found, new = set[_Entry](), {self}
        while new:
            found |= new
            new = {holder for entry in new for holder in entry.holders} - found
        return found


class _Turn:
    """One result's lock. It lasts only while someone is computing or awaiting that result."""

    def __init__(self) -> None:
        self.lock = Lock()


class MemoryCache:
    """Results, of which the least recently used go first once they take over `budget` bytes.

    With a result go those that refer to it, since they would keep it in memory uncounted.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._by_identity: dict[int, _Entry] = {}
        self._bytes = {True: 0, False: 0}  # of the quick results, and of the others
        self._turns: WeakValueDictionary[Hashable, _Turn] = WeakValueDictionary()
        self._lock = RLock()  # for the bookkeeping alone, never held while computing

    @property
    def size(self) -> int:
        """The bytes that count against the budget."""
        return sum(self._bytes.values())

    def get(self, key: Hashable) -> Any:
        """The result with this key, or `MISSING`."""
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return MISSING
            self._entries.move_to_end(key)
        if entry.attributes != _attribute_count(entry.value):  # a lazy attribute has been filled in
            self._weigh(entry)
        return entry.value

    def compute(self, call: Call, *, quick: bool) -> Any:
        """The call's result. Those who ask for it at once wait for one computation."""
        if (value := self.get(call.key)) is not MISSING:
            return value
        with self._lock:
            turn = self._turns.setdefault(call.key, _Turn())
        with turn.lock:
            if (value := self.get(call.key)) is MISSING:
                value = call.run()
                self._add(_Entry(call.key, value, quick))
        return value

    def exempt(self, value: object) -> None:
        """Keep something for the life of the process, and never count it in a result's size."""
        self._by_identity[id(value)] = _Entry(None, value, quick=False)

    def _add(self, entry: _Entry) -> None:
        with self._lock:
            self._entries[entry.key] = entry
            self._by_identity.setdefault(id(entry.value), entry)
            if _known_by_identity(entry.value):
                _origins.setdefault(entry.value, entry.key)
        self._weigh(entry)

    def _weigh(self, entry: _Entry) -> None:
        entry.attributes = _attribute_count(entry.value)
        scale = _Scale(self._by_identity, entry)
        size = _ENTRY_BYTES + scale.weigh((entry.key, entry.value))
        size = min(size, self._limit(entry.quick) // _ROOM_FOR)
        with self._lock:
            if self._entries.get(entry.key) is not entry:
                return
            for held in scale.shared:
                entry.holds.add(held)
                held.holders.add(entry)
            self._bytes[entry.quick] += size - entry.size
            entry.size = size
            while self._bytes[entry.quick] > self._limit(entry.quick) and self._evict(but=entry):
                pass

    def _limit(self, quick: bool) -> int:
        return int(self.budget * (_QUICK_SHARE if quick else 1 - _QUICK_SHARE))

    def _evict(self, but: _Entry) -> bool:
        """Drop the least recently used result of the same kind, if this one can do without it."""
        same_kind = (entry for entry in self._entries.values() if entry.quick == but.quick)
        families = map(_Entry.with_holders, same_kind)
        going = next((family for family in families if but not in family), set())
        for entry in going:
            del self._entries[entry.key]
            if self._by_identity.get(id(entry.value)) is entry:
                del self._by_identity[id(entry.value)]
            self._bytes[entry.quick] -= entry.size
            for held in entry.holds:
                held.holders.discard(entry)
        return bool(going)


def _attribute_count(value: object) -> int:
    return len(getattr(value, "__dict__", ()))


class _Tally:
    """A file that only counts what is written to it."""

    def __init__(self) -> None:
        self.written = self.arrays = 0

    def write(self, chunk: Any) -> None:
        self.written += memoryview(chunk).nbytes

    def add_array(self, array: pickle.PickleBuffer) -> None:
        self.arrays += memoryview(array).nbytes


class _Scale(pickle.Pickler):
    """Weighs a result by pickling it to nowhere, leaving out the other results that it shares."""

    def __init__(self, known: Mapping[int, _Entry], own: _Entry) -> None:
        self._tally, self._known, self._own = _Tally(), known, own
        self.shared: set[_Entry] = set()
        super().__init__(self._tally, 5, buffer_callback=self._tally.add_array)

    def weigh(self, value: object) -> int:
        with suppress(Exception):  # a part that cannot be pickled ends the count early
            self.dump(value)
        return self._tally.arrays + _OBJECT_OVERHEAD * self._tally.written

    def reducer_override(self, part: Any) -> Any:
        other = self._known.get(id(part))
        if other is not None and other is not self._own:
            self.shared.add(other)
            return tuple, ()
        # Code takes no room of its own, and a plug-in's cannot be pickled by name.
        is_code = isinstance(part, FunctionType | ModuleType | type) and part is not tuple
        return (tuple, ()) if is_code else NotImplemented


memory = MemoryCache(launch().memory_mb * 2**20)
