"""Experiments under way. Visitors who ask for the same one share it, and it ends with the last."""

from concurrent.futures import CancelledError, Future, wait
from threading import Lock, Thread
from time import monotonic
from typing import Any, NamedTuple

from dashboard.jobs import queued
from dashboard.views.experiments.worker import study_apart
from engine import progress
from engine.cache import stored
from engine.data import Dataset
from engine.evaluation.studies import Outcome

PATIENCE_SECONDS = 300
"""A visitor who has not looked for this long has left."""


class Request(NamedTuple):
    """All that an experiment's result depends on."""

    data: Dataset
    preset: str
    options: tuple[tuple[str, Any], ...]


class Job:
    """One run. Its `future` fails with `CancelledError` if everyone stopped waiting for it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.future: Future[Outcome] = Future()
        self.reached = 0.0, "Starting"
        self._seen: dict[object, float] = {}

    def watch(self, visitor: object, seconds: float = 0) -> bool:
        """Say that the visitor is still waiting, wait a moment, and tell whether it is over."""
        with _lock:
            self._seen[visitor] = monotonic()
        return bool(wait([self.future], seconds).done)

    def leave(self, visitor: object) -> None:
        """Say that the visitor no longer wants the result."""
        with _lock:
            self._seen.pop(visitor, None)

    def _run(self) -> None:
        data, preset, options = self.request
        try:
            with progress.listening(self._heard):
                self.future.set_result(queued(stored, study_apart, data, preset, **dict(options)))
        except Exception as error:
            self.future.set_exception(error)
        with _lock:
            if _running.get(self.request) is self:
                del _running[self.request]

    def _heard(self, fraction: float, doing: str) -> None:
        self.reached = max(fraction, self.reached[0]), doing
        with _lock:
            if all(monotonic() - seen > PATIENCE_SECONDS for seen in self._seen.values()):
                del _running[self.request]
                raise CancelledError


_running: dict[Request, Job] = {}
_lock = Lock()


def join(request: Request, visitor: object) -> Job:
    """The job for this request, started unless it is already under way."""
    with _lock:
        if (job := _running.get(request)) is None:
            job = _running[request] = Job(request)
            Thread(target=job._run, daemon=True).start()
        job._seen[visitor] = monotonic()
        return job
