"""Slow work, and its progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from threading import Condition
from time import monotonic
from typing import Any, ParamSpec, TypeVar

import streamlit as st
from cachetools import cached
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.cache import large_results
from engine import progress

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_QUIET_SECONDS = 0.5


def queued(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a slow function whose result is large, with a progress bar."""
    return _held(function, *args, **kwargs)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the engine's progress reports, once a job has gone on long enough to notice."""
    started, bar = monotonic(), None

    def draw(fraction: float, doing: str) -> None:
        nonlocal bar
        if monotonic() - started > _QUIET_SECONDS:
            bar = (bar or st).progress(fraction, doing)

    with progress.listening(draw):
        try:
            yield
        finally:
            if bar:
                bar.empty()


@cached(large_results, condition=Condition())
def _held(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    on_a_page = get_script_run_ctx(suppress_warning=True)
    with progress_bar() if on_a_page else nullcontext():
        return function(*args, **kwargs)
