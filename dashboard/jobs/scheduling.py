"""The one queue for heavy work: who goes next, and who must give way.

Jobs run on threads, as their results are large and shared. Python runs one thread at a time, so
jobs that start together all finish late. They therefore start one after another, and overlap only
once one has proved to be long. A job is stopped from inside, at its next `engine.progress.report`.
"""

from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from math import inf
from threading import RLock, Thread, Timer
from time import monotonic, thread_time
from typing import Any, Generic, TypeVar

from dashboard.cache import MISSING, Call, MemoryCache
from engine import progress
from engine.errors import InputError

Result = TypeVar("Result")

JOB_THREAD = "tastemates-job"
_USED_UP = (
    "You have used your share of this public server for now. Try again in a few minutes, choose "
    "lighter settings, or run Tastemates on your own computer."
)


@dataclass(frozen=True)
class Limits:
    """The queue's bounds. They are judgements, checked by `benchmarks/load.py`."""

    running: int = 3
    """Jobs under way at once, which bounds the memory that work takes."""
    running_each: int = 2
    """How many of those one visitor may have behind their page."""
    waiting: int = 500
    jobs_each: int = 16
    head_start: float = 3.0
    """Processor seconds for which a job keeps those behind it from starting. Most take less."""
    longest_head_start: float = 10.0
    """The same by the clock, for a job that reports nothing or waits for the network."""
    handicap: float = 30.0
    """Seconds by which work behind a page queues later than work that a blank page needs."""
    long_after: float = 10.0
    """Processor seconds after which a job must leave the last place to jobs not yet tried."""
    grace: float = 30.0
    """Seconds for which a job that nobody wants runs on, if no other needs the processor."""


@dataclass(eq=False)
class Allowance:
    """Processor seconds that one visitor may spend. What is spent comes back over `period`."""

    seconds: float
    period: float
    _spent: float = 0.0
    _at: float = field(default_factory=monotonic)

    def charge(self, seconds: float) -> None:
        """Count work that has been done."""
        self._spent, self._at = self._spent_now() + seconds, monotonic()

    @property
    def is_used_up(self) -> bool:
        """Whether more work must be refused for now."""
        return self._spent_now() > self.seconds

    def _spent_now(self) -> float:
        regained = (monotonic() - self._at) * self.seconds / self.period
        return max(self._spent - regained, 0)


class StoppedError(InputError):
    """The visitor stopped the work that their page needs."""

    def __init__(self) -> None:
        super().__init__("Stopped. Change a control, or run it again.")


class _GiveWay(BaseException):
    """Ends a job from inside. No `except Exception` on the way out may swallow it."""


class Task(Generic[Result]):
    """One computation, shared by all who asked for it. `ticket` orders the queue."""

    def __init__(self, call: Call, ticket: float) -> None:
        self.call, self.ticket = call, ticket
        self.payers: list[Allowance] = []
        self.future: Future[Result] = Future()
        self.progress = 0.0, "Working"
        self.watchers: set[Hashable] = set()
        self.blocks_a_page = False
        self.has_head_start = False
        self.is_long = False
        self.started: float | None = None
        self.unwanted_until = 0.0

    def pay(self, seconds: float) -> bool:
        """Charge the first who asked for it and has time left. Can it go on?"""
        payer = next((payer for payer in self.payers if not payer.is_used_up), None)
        if payer:
            payer.charge(seconds)
        return bool(payer or not self.payers)


class Scheduler:
    """Runs tasks within `Limits`, and puts their results in the memory cache."""

    def __init__(self, memory: MemoryCache, limits: Limits) -> None:
        self.memory, self.limits = memory, limits
        self._tasks: dict[Hashable, Task[Any]] = {}
        self._lock = RLock()  # for the bookkeeping alone, never held while computing

    def __contains__(self, key: Hashable) -> bool:
        return key in self._tasks

    def join(
        self,
        call: Call,
        watcher: Hashable,
        *,
        ticket: float | None = None,
        payer: Allowance | None = None,
    ) -> Task[Any]:
        """The task for this call, new unless it is under way.

        A page that cannot go on without the result gives a `ticket`: when it first had to wait.
        All that one page needs then keeps one place in the queue.
        """
        with self._lock:
            if (task := self._tasks.get(call.key)) is None:
                self._admit(watcher, payer)
                task = self._tasks[call.key] = Task(call, self._back_of_the_queue())
            task.watchers.add(watcher)
            if payer and payer not in task.payers:
                task.payers.append(payer)
            if ticket is not None:
                task.ticket, task.blocks_a_page = min(task.ticket, ticket), True
            self._dispatch()
            return task

    def leave(self, task: Task[Any], watcher: Hashable, *, at_once: bool = False) -> None:
        """Say that someone no longer wants a result. With the last of them, the task gives way."""
        with self._lock:
            task.watchers.discard(watcher)
            if task.watchers or self._tasks.get(task.call.key) is not task:
                return
            task.unwanted_until = 0 if at_once else monotonic() + self.limits.grace
            if task.started is None:
                del self._tasks[task.call.key]
                task.future.set_exception(StoppedError())
            self._dispatch()

    def place(self, task: Task[Any]) -> int:
        """Its place among the waiting visitors: 1 for the next, and 0 if it is not waiting."""
        if task.started is not None or task.future.done():
            return 0
        return 1 + len(self.waiting_visitors(before=task.ticket) - task.watchers)

    def waiting_visitors(self, before: float = inf) -> set[Hashable]:
        """One watcher for each task that has not started."""
        with self._lock:
            tasks = self._tasks.values()
            ahead = (task for task in tasks if task.started is None and task.ticket < before)
            return {next(iter(task.watchers)) for task in ahead}

    def _back_of_the_queue(self) -> float:
        return monotonic() + self.limits.handicap

    def _admit(self, watcher: Hashable, payer: Allowance | None) -> None:
        if len(self._tasks) >= self.limits.waiting:
            raise InputError("The server has too much to do just now. Try again in a minute.")
        if sum(watcher in task.watchers for task in self._tasks.values()) >= self.limits.jobs_each:
            raise InputError("You have too much work under way. Wait for it, or reload the page.")
        if payer and payer.is_used_up:
            raise InputError(_USED_UP)

    def _waiting(self) -> list[Task[Any]]:
        waiting = (task for task in self._tasks.values() if task.started is None)
        return sorted(waiting, key=lambda task: task.ticket)

    def _running(self) -> list[Task[Any]]:
        return [task for task in self._tasks.values() if task.started is not None]

    def _dispatch(self) -> None:
        with self._lock:
            running = self._running()
            for task in self._waiting():
                if self._may_start(task, running):
                    task.started, task.has_head_start = monotonic(), self.limits.head_start > 0
                    running.append(task)
                    Thread(target=self._run, args=(task,), name=JOB_THREAD, daemon=True).start()

    def _end_head_start(self, task: Task[Any]) -> None:
        task.has_head_start = False
        self._dispatch()

    def _may_start(self, task: Task[Any], running: list[Task[Any]]) -> bool:
        limits = self.limits
        if len(running) >= limits.running - task.is_long:
            return False
        others = [other for other in running if other.watchers]
        if task.blocks_a_page:  # nobody waits for what runs behind their own page
            others = [other for other in others if not other.watchers <= task.watchers]
        elif sum(other.watchers == task.watchers for other in others) >= limits.running_each:
            return False
        return not any(other.has_head_start and other.ticket <= task.ticket for other in others)

    def _run(self, task: Task[Any]) -> None:
        spent = 0.0  # a thread's own clock starts at zero

        def heard(fraction: float, doing: str) -> None:
            nonlocal spent
            task.progress = fraction, doing
            before, spent = spent, thread_time()
            if not task.pay(spent - before):
                raise InputError(_USED_UP)
            if task.has_head_start and spent > self.limits.head_start:
                self._end_head_start(task)
            with self._lock:
                if self._must_give_way(task, spent):
                    raise _GiveWay

        result = MISSING
        failure: BaseException | None = None
        head_start = Timer(self.limits.longest_head_start, self._end_head_start, [task])
        head_start.start()  # a daemon, like the thread that makes it
        try:
            with progress.listening(heard):
                result = self.memory.compute(task.call, quick=False)
        except _GiveWay:
            pass
        except MemoryError:
            failure = InputError("This needs more memory than the server has.")
        except BaseException as error:  # whoever waits for the result raises it
            failure = error
        head_start.cancel()
        task.pay(thread_time() - spent)
        self._finish(task, result, failure)

    def _must_give_way(self, task: Task[Any], spent: float) -> bool:
        if not task.watchers:
            in_demand = any(other.watchers for other in self._tasks.values())
            return in_demand or monotonic() > task.unwanted_until
        if spent < self.limits.long_after:
            return False
        task.is_long, running = True, self._running()
        return (
            len(running) >= self.limits.running
            and task is max(running, key=lambda other: other.started or 0)
            and any(not other.is_long for other in self._waiting())
        )

    def _finish(self, task: Task[Any], result: Any, failure: BaseException | None) -> None:
        with self._lock:
            if result is MISSING and failure is None and task.watchers:
                task.started, task.progress = None, (0.0, "Working")  # it keeps its ticket
            else:
                del self._tasks[task.call.key]
                if result is MISSING:
                    task.future.set_exception(failure or StoppedError())
                else:
                    task.future.set_result(result)
                for other in self._waiting():  # visitors take turns, however many jobs each has
                    if other.watchers <= task.watchers and not other.blocks_a_page:
                        other.ticket = self._back_of_the_queue()
            self._dispatch()
