"""Getting this visitor a result: at once if it is quick or cached, or else with a progress bar."""

from concurrent.futures import CancelledError
from dataclasses import dataclass

import streamlit as st

from dashboard.jobs import queued
from dashboard.markup import markdown_safe
from dashboard.views.experiments.jobs import Job, Request, join
from engine.cache import stored
from engine.evaluation.studies import Outcome, study

LARGE = 2_000_000
"""On more ratings than this, an experiment takes minutes and gigabytes, so it waits to be run."""
_SMALL, _FEW_PLACES = 300_000, 20_000
_CACHE_SECONDS = 0.4


@dataclass(eq=False)
class _Visitor:
    """The one experiment that a visitor is looking at. It has no `job` while it is `paused`."""

    request: Request | None = None
    job: Job | None = None
    paused: str = ""

    def pause(self, reason: str) -> None:
        if self.job:
            self.job.leave(self)
        self.job, self.paused = None, reason


def outcome(request: Request) -> Outcome | None:
    """The result, or None after drawing how far it is or why it is not running."""
    visitor = st.session_state.setdefault("_experiment", _Visitor())
    if request != visitor.request:
        large = request.data.observed.nnz > LARGE
        visitor.pause("On data this large, an experiment can take several minutes." * large)
        visitor.request = request
    if _is_quick(request):
        return queued(stored, study, request.data, request.preset, **dict(request.options))
    if visitor.paused:
        st.info(visitor.paused, icon=":material/pause_circle:")
        st.button(
            "Run", type="primary", icon=":material/play_arrow:", on_click=visitor.pause, args=("",)
        )
        return None
    patience = 0 if visitor.job else _CACHE_SECONDS
    job = visitor.job = visitor.job or join(request, visitor)
    if not job.watch(visitor, patience):
        with st.container(border=True):
            _progress(job, visitor)
            stopped = "Stopped. Change a control, or run it again."
            st.button("Stop", icon=":material/stop:", on_click=visitor.pause, args=(stopped,))
            st.caption("It carries on for a few minutes if you leave, and the result is kept.")
        return None
    if job.future.exception():
        visitor.job = None
        if isinstance(job.future.exception(), CancelledError):
            return outcome(request)
    return job.future.result()


@st.fragment(run_every=0.5)
def _progress(job: Job, visitor: _Visitor) -> None:
    if job is visitor.job and job.watch(visitor):
        st.rerun()
    fraction, doing = job.reached
    st.progress(fraction, markdown_safe(f"{doing} · {fraction:.0%}"))


def _is_quick(request: Request) -> bool:
    """Whether it would be over by the time that another process had started."""
    options = dict(request.options)
    return (
        request.preset == "bestsellers"
        and options["predictors"][0][0] in ("match", "popular")
        and request.data.observed.nnz <= _SMALL
        and options["groups"] * options["size"][0] * options["k"][0] <= _FEW_PLACES
    )
