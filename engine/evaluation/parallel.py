"""Running the tasks of an experiment in this process, on local cores or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from engine import progress
from engine.errors import InputError

Result = TypeVar("Result")
Task = tuple[str, Callable[[], Result]]
"""What to tell the user while it runs, and the work."""

CONNECT_SECONDS = 10.0


def run(tasks: Iterable[Task[Result]], count: int) -> list[Result]:
    """The results of `count` tasks in order, on whatever `joblib.parallel_config` has chosen.

    A task carries its own inputs. Dask would store large separate arguments on one worker only,
    and could not run the task again if that worker died.
    """
    results = []
    if workers() == 1:
        for done, (doing, task) in enumerate(tasks):
            with step(done, count, doing):
                results.append(task())
        return results
    import joblib

    progress.report(0, "Starting the workers")
    pool = joblib.Parallel(return_as="generator", batch_size=1, pre_dispatch="2*n_jobs")
    for result in pool(joblib.delayed(task)() for _, task in tasks):
        results.append(result)
        progress.report(len(results) / count, f"Finished {len(results)} of {count} parts")
    return results


def workers() -> int:
    """How many tasks can run at once."""
    if "joblib" not in sys.modules:  # it is slow to import, and nobody can have configured it
        return 1
    import joblib

    return joblib.effective_n_jobs(None)


@contextmanager
def step(done: int, count: int, doing: str) -> Iterator[None]:
    """Count the progress of the enclosed work as one of `count` equal steps of the current job."""
    outer = copy_context()
    reached = 0.0

    def forward(fraction: float, _: str) -> None:
        nonlocal reached
        reached = max(reached, fraction)
        outer.run(progress.report, (done + reached) / count, doing)

    forward(0, doing)
    with progress.listening(forward):
        yield


@contextmanager
def running_on(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Run the enclosed experiments on `jobs` local cores (-1 for all), or on a Dask scheduler.

    With neither, any `joblib.parallel_config` around this stays in force.
    """
    if jobs is None and scheduler is None:
        yield
        return
    import joblib

    if scheduler is not None:
        with _client(scheduler) as client, joblib.parallel_config("dask", client=client, n_jobs=-1):
            yield
    elif isinstance(jobs, int) and (jobs >= 1 or jobs == -1):
        with joblib.parallel_config(n_jobs=jobs):
            yield
    else:
        raise InputError(f"The number of jobs must be 1 or more, or -1 for all, not {jobs!r}.")


@contextmanager
def _client(scheduler: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: install tastemates[cluster].") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler!r}.") from error
    with client:
        # Given a single thread, joblib would quietly do all the work in this process.
        if sum(client.nthreads().values()) < 2:
            try:
                client.wait_for_workers(2, timeout=CONNECT_SECONDS)
            except TimeoutError:
                raise InputError(f"The cluster at {scheduler} needs two worker threads.") from None
        yield client
