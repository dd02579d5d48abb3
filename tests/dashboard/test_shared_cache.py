import weakref
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import numpy as np
import pytest

from dashboard.cache import cached
from dashboard.components import charts
from dashboard.jobs import queued


@pytest.mark.parametrize("cache", [queued, cached])
def test_thirty_visitors_at_once_share_one_computation(cache):
    calls = []

    def slow(name):
        calls.append(name)
        sleep(0.05)
        return [name]

    with ThreadPoolExecutor(30) as pool:
        results = list(pool.map(lambda name: cache(slow, name), "ab" * 15))
    assert sorted(calls) == ["a", "b"]
    assert results == [["a"], ["b"]] * 15


def test_a_visitor_who_leaves_in_mid_computation_does_not_fail_the_others():
    outcomes = [KeyboardInterrupt(), "done"]

    def slow():
        sleep(0.05)
        if isinstance(outcome := outcomes.pop(0), BaseException):
            raise outcome
        return outcome

    with ThreadPoolExecutor(2) as pool:
        visits = [pool.submit(queued, slow) for _ in range(2)]
    assert [visit.result() for visit in visits if not visit.exception()] == ["done"]


def test_drawing_never_changes_a_trace_that_visitors_share():
    class Shared(dict):
        def pop(self, *_):
            pytest.fail("Another visitor could now draw it without its type.")

    assert charts.figure([Shared(type="bar", y=[1])]).data[0].type == "bar"


def test_small_results_do_not_keep_an_evicted_large_one_alive():
    class Made:
        def __init__(self, source):
            self.source = source

    large = queued(Made, "first")
    cached(Made, cached(Made, large))
    unrelated, alive = cached(Made, "other"), weakref.ref(large)
    del large
    for number in range(24):
        queued(Made, number)
    assert alive() is None
    assert cached(Made, "other") is unrelated


def test_fewer_results_stay_in_memory_when_they_are_large():
    def untouched(_number):
        return np.empty(2**29, np.uint8)

    alive = [weakref.ref(queued(untouched, number)) for number in range(8)]
    assert [result() is not None for result in alive] == [False] * 2 + [True] * 6
    for number in range(24):
        queued(str, number)
