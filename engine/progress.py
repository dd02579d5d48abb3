"""Long jobs report how far they are; a page or a terminal may listen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

__all__ = ["listening", "report"]

Listener = Callable[[float, str], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float, doing: str) -> None:
    """Say how far the current job is.

    This is also where a job can be stopped, since a listener may raise. Call it several times a
    second in any long loop, a plug-in's included. With nobody listening it does nothing.

    Parameters
    ----------
    fraction : float
        The share that is done, from 0 to 1.
    doing : str
        What is being done, in a few words for the screen.

    Examples
    --------
    >>> report(0.5, "Counting pairs")
    """
    if listener := _listener.get():
        listener(min(max(fraction, 0.0), 1.0), doing)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to a listener, for the length of a `with` block.

    Parameters
    ----------
    listener : callable or None
        Called with the arguments of each `report`. None silences the jobs nested in a larger one.

    Examples
    --------
    >>> with listening(print):
    ...     report(0.5, "Counting pairs")
    0.5 Counting pairs
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
