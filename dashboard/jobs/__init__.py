"""Heavy work, as pages ask for it: through one bounded queue, with a place, progress and Stop.

`queued` waits for the result, and `started` lets the page go on without it. Both put it in the
memory cache. The function runs on another thread, so it must not call Streamlit or read settings.
"""

from collections.abc import Callable
from threading import current_thread
from typing import Any, ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx  # as Streamlit's threading guide does

from dashboard.cache import MISSING, Call, memory
from dashboard.jobs.scheduling import JOB_THREAD, Limits, Scheduler, StoppedError
from dashboard.jobs.visitors import Job, Visitor
from dashboard.markup import markdown_safe

__all__ = ["Job", "StoppedError", "at_hand", "queued", "show_progress", "started", "visitor"]

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_QUIET_SECONDS = 0.5
"""A shorter wait passes without a progress bar, which would only flicker."""
_BEAT_SECONDS = 0.25
_POLL_SECONDS = 0.5
_POLLS_A_SECOND = 10
"""For all waiting pages together, since each poll takes time from the work that they wait for."""

scheduler = Scheduler(memory, Limits())


def queued(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    """Call a slow module-level function in its turn, and wait for the result.

    A page shows the place in the queue, the progress and a Stop button, after which this raises
    `StoppedError`. A rerun of the page finds the job still running. Inside a job, it is a plain
    cached call.
    """
    call = Call.of(function, args, kwargs)
    if (result := memory.get(call.key)) is not MISSING:
        return result
    if current_thread().name == JOB_THREAD:
        return memory.compute(call, quick=False)
    asker = visitor()
    job = asker.ask(call, blocking=True)
    if not job.stopped and not job.wait(_QUIET_SECONDS) and _on_a_page():
        _wait_in_sight(job)
    while not job.stopped and not job.wait(_BEAT_SECONDS):
        pass
    if job.stopped:
        raise StoppedError
    asker.forget(call)
    return job.result()


def started(
    function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Job[Result]:
    """Start a slow module-level function behind the page, or find it under way or done.

    The job lasts while each run of the page asks for it again, or longer with `Job.carry_on`.
    """
    return visitor().ask(Call.of(function, args, kwargs), blocking=False)


def at_hand(
    function: Callable[Arguments, Any], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> bool:
    """Whether this call's result is in memory, or on its way there. It starts nothing."""
    key = Call.of(function, args, kwargs).key
    return memory.get(key) is not MISSING or key in scheduler


def show_progress(*jobs: Job[Any], label: str = "", quiet: bool = False) -> None:
    """Draw one bar and one Stop button for these jobs, and rerun the page as each one ends.

    Stopped jobs get a Run button, and finished ones nothing. `label` replaces what the work says
    of itself. With `quiet`, nothing is drawn but the page is still rerun.
    """
    running = [job for job in jobs if not job.done and not job.stopped]
    if any(job.came_too_late for job in jobs):
        st.rerun()
    if running:
        follow = st.fragment(_follow, run_every=_poll_seconds())
        if quiet:
            follow(running, len(jobs), None)
            return
        with _progress_box():
            with st.container():
                follow(running, len(jobs), label)
            _button("Stop", "stop", [job.stop for job in running])
    elif (stopped := [job for job in jobs if job.stopped]) and not quiet:
        with _progress_box():
            st.markdown("Stopped before the end.", width="stretch")
            _button("Run", "play_arrow", [job.resume for job in stopped])


def visitor() -> Visitor:
    """Whoever is asking. A download or the start-up, which has no page, is a visitor of its own."""
    if not _on_a_page():
        return Visitor(scheduler)
    _end_if_outdated()  # a page that has just been closed must not come back as a new visitor
    return _page_visitor()


@st.cache_resource(scope="session", on_release=Visitor.leave, show_spinner=False)
def _page_visitor() -> Visitor:
    """Streamlit releases it as soon as the connection closes."""
    return Visitor(scheduler)


def _on_a_page() -> bool:
    return get_script_run_ctx(suppress_warning=True) is not None


def _end_if_outdated() -> None:
    """Streamlit ends a run that was replaced or closed only when that run next calls it."""
    st.session_state.get("_any")


def _wait_in_sight(job: Job[Any]) -> None:
    space = st.empty()
    with space, _progress_box():
        bar = st.empty()
        _button("Stop", "stop", [job.stop])
    shown = None
    while not job.done and not job.stopped:
        if (status := _status([job], 1, "")) != shown:
            bar.progress(*status)
            shown = status
        _end_if_outdated()
        job.wait(_POLL_SECONDS if job.place else _BEAT_SECONDS)
    space.empty()


def _poll_seconds() -> float:
    return max(_POLL_SECONDS, len(scheduler.waiting_visitors()) / _POLLS_A_SECOND)


def _follow(running: list[Job[Any]], total: int, label: str | None) -> None:
    if any(job.done or job.stopped for job in running):
        st.rerun()
    if label is not None:
        st.progress(*_status(running, total, label))


def _status(running: list[Job[Any]], total: int, label: str) -> tuple[float, str]:
    fraction = (total - len(running) + sum(job.progress[0] for job in running)) / total
    first = min(running, key=lambda job: job.place)
    if (place := first.place) == 1:
        return fraction, "The server is busy. You are next in the queue."
    if place:
        return fraction, f"The server is busy. You are number {place} in the queue."
    return fraction, markdown_safe(f"{label or first.progress[1]} · {fraction:.0%}")


def _progress_box() -> DeltaGenerator:
    return st.container(border=True, horizontal=True, vertical_alignment="center")


def _button(label: str, icon: str, actions: list[Callable[[], None]]) -> None:
    def act() -> None:
        for action in actions:
            action()

    key = f"job_{icon}_{visitor().next_number()}"
    st.button(label, icon=f":material/{icon}:", key=key, on_click=act)
