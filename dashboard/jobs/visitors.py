"""What one open page is waiting for.

A visitor wants the jobs that the latest run of their page asked for, and those that they asked to
carry on. They want none once their connection has closed.
"""

from collections.abc import Hashable
from concurrent import futures
from itertools import count
from threading import Lock
from time import monotonic
from typing import Any, Generic, TypeVar

from cachetools import LRUCache, cached

from dashboard.cache import MISSING, Call
from dashboard.jobs.scheduling import Allowance, Scheduler, StoppedError, Task
from dashboard.launch import PUBLIC_WORK_PERIOD, PUBLIC_WORK_SECONDS, launch
from engine.errors import InputError

Result = TypeVar("Result")


@cached(LRUCache(10_000), lock=Lock())
def _allowance(device: str) -> Allowance:
    """One for a browser, so that neither a reload nor a second tab gets a new one."""
    return Allowance(PUBLIC_WORK_SECONDS, PUBLIC_WORK_PERIOD)


class Job(Generic[Result]):
    """A visitor's handle on heavy work: waiting, under way, `stopped` or `done`."""

    def __init__(self, call: Call, visitor: "Visitor") -> None:
        self.stopped = False
        """Whether this visitor gave it up. A Stop lasts until `resume`, or a page without it."""
        self._call, self._visitor, self._scheduler = call, visitor, visitor.scheduler
        self._task: Task[Result] | None = None
        self._result: Any = MISSING
        self._carries_on = False
        self._was_missed = False

    @property
    def done(self) -> bool:
        """Whether `result` will return, or raise the job's own error, without waiting."""
        is_over = self._is_over()
        self._was_missed |= not is_over
        return is_over

    @property
    def came_too_late(self) -> bool:
        """Whether it has ended since this run of the page was told that it was not `done`."""
        return self._was_missed and self._is_over()

    @property
    def progress(self) -> tuple[float, str]:
        """How far it is, from 0 to 1, and what it is doing."""
        return self._task.progress if self._task else (float(self.done), "")

    @property
    def place(self) -> int:
        """1 for the next to start, and 0 once it has started."""
        return self._scheduler.place(self._task) if self._task else 0

    def wait(self, seconds: float) -> bool:
        """Wait at most this long, and tell whether it is `done`."""
        if task := self._task:
            futures.wait([task.future], seconds)
        return self.done

    def result(self) -> Result:
        """The result, or the error that the work raised. Ask only once it is `done`."""
        if self._task:
            return self._task.future.result()
        if self._result is MISSING:
            raise StoppedError
        return self._result

    def carry_on(self) -> "Job[Result]":
        """Keep it going while the visitor looks at other things, until they close the page."""
        self._carries_on = True
        return self

    def stop(self) -> None:
        """End it, unless another visitor wants it too."""
        if not self.done:
            self._leave(at_once=True)

    def resume(self) -> None:
        """Let the page's next run start it again, after a stop or an error."""
        self.stopped = False
        if self.done:
            self._task = None

    def _is_over(self) -> bool:
        return self._result is not MISSING or (self._task is not None and self._task.future.done())

    def _ensure_started(self, ticket: float | None) -> None:
        if self.stopped or self._is_over():
            return
        self._result = self._scheduler.memory.get(self._call.key)
        if self._result is MISSING:
            payer = self._visitor.allowance
            self._task = self._scheduler.join(self._call, self._visitor, ticket=ticket, payer=payer)

    def _leave(self, *, at_once: bool) -> None:
        self.stopped = True
        if task := self._task:
            self._task = None
            self._scheduler.leave(task, self._visitor, at_once=at_once)


class Visitor:
    """The jobs of one connection."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.allowance: Allowance | None = None
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._asked: set[Hashable] = set()
        self._ticket: float | None = None
        self._numbers = count()

    def begin_page(self, device: str) -> None:
        """A run of the page has begun, in the browser that goes by this name."""
        self.allowance = _allowance(device) if launch().public_url else None
        self._asked, self._ticket = set(), None
        self._numbers = count()
        for job in list(self._jobs.values()):
            job._was_missed = False

    def next_number(self) -> int:
        """Tells apart the Stop buttons of one run of the page."""
        return next(self._numbers)

    def ask(self, call: Call, *, blocking: bool) -> Job[Any]:
        """The job for this call, started unless it is done, under way or stopped."""
        job = self._jobs.setdefault(call.key, Job(call, self))
        self._asked.add(call.key)
        if blocking:
            self.drop_stale()  # so that the work for a setting that has changed gives way now
            self._ticket = self._ticket or monotonic()
        try:
            job._ensure_started(self._ticket if blocking else None)
        except InputError:
            self.forget(call)
            raise
        return job

    def forget(self, call: Call) -> None:
        """Let go of a finished job, so that only the cache keeps its result in memory."""
        self._jobs.pop(call.key, None)

    def drop_stale(self) -> None:
        """Give up the jobs that this run of the page has not asked for."""
        for key, job in list(self._jobs.items()):
            if key not in self._asked and not (job._carries_on and job._task and not job.done):
                self._jobs.pop(key, None)
                job._leave(at_once=False)

    def resume(self) -> None:
        """Undo every Stop."""
        for job in list(self._jobs.values()):
            if job.stopped:
                job.resume()

    def leave(self) -> None:
        """Give up every job. A reload comes back in time to find its own still running."""
        while self._jobs:
            self._jobs.popitem()[1]._leave(at_once=False)
