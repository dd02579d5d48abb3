"""Running the tasks of an experiment in this process, on local cores or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import TypeVar

from engine import progress
from engine.errors import InputError
from engine.evaluation.cluster import Cluster, connected
from engine.threads import one_blas_thread

Result = TypeVar("Result")
Task = tuple[str, Callable[[], Result]]
"""What to tell the user while it runs, and the work."""

_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def run(tasks: Iterable[Task[Result]], count: int) -> list[Result]:
    """The results of `count` tasks in order, wherever `running_on` has chosen."""
    results = []
    cluster = _cluster.get()
    if not cluster and workers() == 1:
        for done, (doing, task) in enumerate(tasks):
            with step(done, count, doing):
                results.append(_on_one_thread(task))
        return results
    progress.report(0, "Starting the workers")
    spread = cluster.map if cluster else _on_local_cores
    for result in spread(partial(_on_one_thread, task) for _, task in tasks):
        results.append(result)
        progress.report(len(results) / count, f"Finished {len(results)} of {count} parts")
    return results


def workers() -> int:
    """How many tasks can run at once."""
    if cluster := _cluster.get():
        return max(cluster.threads, 1)
    if "joblib" not in sys.modules:  # it is slow to import, and nobody can have configured it
        return 1
    import joblib

    return joblib.effective_n_jobs(None)


@contextmanager
def step(done: int, count: float, doing: str = "") -> Iterator[None]:
    """Count the progress of the enclosed work as one of `count` equal steps of the current job.

    `doing` replaces what the enclosed work says of itself.
    """
    outer = copy_context()
    reached = 0.0

    def forward(fraction: float, inner: str) -> None:
        nonlocal reached
        reached = max(reached, fraction)
        outer.run(progress.report, (done + reached) / count, doing or inner)

    if doing:
        forward(0, doing)
    with progress.listening(forward):
        yield


@contextmanager
def at(fraction: float, doing: str = "") -> Iterator[None]:
    """Hold the progress still during the enclosed work. Its own reports can still stop it."""
    outer = copy_context()
    progress.report(fraction, doing)
    with progress.listening(lambda *_: outer.run(progress.report, fraction, doing)):
        yield


@contextmanager
def running_on(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Spread the experiments in a `with` block over local cores, or over a Dask cluster.

    With neither option, any `running_on` or `joblib.parallel_config` around this stays in force.
    Results equal a serial run's to the last bit.

    Parameters
    ----------
    jobs : int, optional
        Local processes; -1 for all cores.
    scheduler : str, optional
        The address of a Dask scheduler. It and its workers need this version of Tastemates.

    Yields
    ------
    None
        Any connection to a scheduler closes when the block ends.

    Raises
    ------
    InputError
        If the scheduler does not answer, or has no workers or loses them all.

    Examples
    --------
    >>> import engine
    >>> with running_on(jobs=1):
    ...     len(engine.evaluate(engine.load("classroom"), size=2, groups=3))
    3
    """
    with ExitStack() as stack:
        if scheduler is not None:
            stack.callback(_cluster.reset, _cluster.set(stack.enter_context(connected(scheduler))))
        elif jobs is not None:
            if not (isinstance(jobs, int) and (jobs >= 1 or jobs == -1)):
                raise InputError(f"jobs must be 1 or more, or -1 for all cores, not {jobs!r}.")
            import joblib

            stack.callback(_cluster.reset, _cluster.set(None))
            most = max(joblib.cpu_count(), 2)
            stack.enter_context(joblib.parallel_config(n_jobs=min(jobs, most)))
        yield


def _on_local_cores(tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    import joblib

    pool = joblib.Parallel(return_as="generator", batch_size=1, pre_dispatch="2*n_jobs")
    try:
        yield from pool(joblib.delayed(task)() for task in tasks)
    except BrokenExecutor as error:
        raise InputError("A worker died, perhaps for lack of memory. Use fewer jobs.") from error


def _on_one_thread(task: Callable[[], Result]) -> Result:
    """Matrix products round differently on more threads, and a result must not depend on that."""
    with one_blas_thread():
        return task()
