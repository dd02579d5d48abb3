"""Running tasks on a Dask cluster.

This talks to Dask itself: joblib's Dask backend waits for ever once Dask gives up on a task.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import engine
from engine.errors import InputError

CONNECT_SECONDS = 10.0
_CHECK_SECONDS = 1.0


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
                    yield self._result(sent.popleft())
            while sent:
                yield self._result(sent.popleft())
        except KilledWorker as error:
            raise InputError(
                "A part of the experiment ended every worker that tried it. They may lack memory."
            ) from error
        except CancelledError as error:
            raise InputError("The connection to the Dask scheduler was lost.") from error

    def _result(self, future: Any) -> Any:
        """Dask keeps a task waiting for ever for a worker, so this gives up once none is left."""
        while not future.done():
            try:
                return future.result(timeout=_CHECK_SECONDS)
            except TimeoutError:
                _await_worker(self._client, "The Dask cluster has lost its last worker.")
        return future.result()


def _await_worker(client: Any, refusal: str) -> None:
    """A worker that is starting, or being restarted, has a little while to arrive."""
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        raise InputError(refusal) from None
    except OSError as error:
        raise InputError("The connection to the Dask scheduler was lost.") from error


def _engine_version() -> str:
    """A digest of this process's engine, which a worker is sent by name and runs on its own."""
    digest = hashlib.sha256()
    for file in sorted(Path(engine.__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(file.read_text("utf-8").encode())
    return digest.hexdigest()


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
        _await_worker(client, f"The Dask scheduler at {scheduler} has no workers.")
        found = client.run(find_spec, "engine", on_error="ignore").values()
        if not all([client.run_on_scheduler(find_spec, "engine"), *found]):
            raise InputError("Install Tastemates on the Dask scheduler and on every worker.")
        if set(client.run(_engine_version, on_error="return").values()) != {_engine_version()}:
            raise InputError("A Dask worker has another version of Tastemates. Install this one.")
        yield Cluster(client)
