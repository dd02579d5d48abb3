"""Running tasks on a Dask cluster.

This talks to Dask itself: joblib's Dask backend waits for ever once Dask gives up on a task.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from engine.errors import InputError

CONNECT_SECONDS = 10.0


class Cluster:
    """A connection to a scheduler that has workers."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self.threads: int = sum(client.nthreads().values())

    def map(self, tasks: Iterable[Callable[[], Any]]) -> Iterator[Any]:
        """The results in order. A task carries its inputs, so any worker can run it again."""
        from distributed import KilledWorker

        sent: deque[Any] = deque()
        try:
            for task in tasks:
                sent.append(self._client.submit(task, pure=False))
                if len(sent) > 2 * self.threads:
                    yield sent.popleft().result()
            while sent:
                yield sent.popleft().result()
        except KilledWorker as error:
            raise InputError(
                "A part of the experiment ended every worker that tried it. They may lack memory."
            ) from error
        except CancelledError as error:
            raise InputError("The connection to the Dask scheduler was lost.") from error


@contextmanager
def connected(scheduler: str) -> Iterator[Cluster]:
    """The cluster at this address, or a refusal that says what it lacks."""
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: install tastemates[cluster].") from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler!r}.") from error
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}):
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {scheduler} has no workers.") from None
        found = client.run(find_spec, "engine", on_error="ignore").values()
        if not all([client.run_on_scheduler(find_spec, "engine"), *found]):
            raise InputError("Install Tastemates on the Dask scheduler and on every worker.")
        yield Cluster(client)
