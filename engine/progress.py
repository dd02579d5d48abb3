"""Long jobs report how far they are; a page or a terminal may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float, doing: str) -> None:
    """Say that the current job is `fraction` (0 to 1) done. A listener may raise to stop it."""
    if listener := _listener.get():
        listener(min(max(fraction, 0.0), 1.0), doing)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`. None silences the jobs nested in a larger one."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
