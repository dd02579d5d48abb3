"""One thread for matrix algebra, for jobs that may overlap in one process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

_lock, _limit, _holders = Lock(), ExitStack(), list[object]()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last job to finish is the one to lift it."""
    import scipy.linalg  # noqa: F401  (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    with _lock:
        if not _holders:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()
