import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from engine.threads import one_blas_thread


def threads():
    return max(lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas")


def test_jobs_that_overlap_keep_the_limit_until_the_last_ends():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2
