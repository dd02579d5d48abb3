import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from dashboard.cache import MISSING, Call, MemoryCache

MB = 2**20


class Made:
    """A result of some megabytes that refers to what it was made from."""

    def __init__(self, megabytes, *sources):
        self.array, self.sources = np.zeros(int(megabytes * MB), np.uint8), sources


@pytest.fixture
def memory():
    return MemoryCache(64 * MB)


def ask(memory, function, *args, quick=False):
    return memory.compute(Call.of(function, args, {}), quick=quick)


@pytest.mark.parametrize("quick", [True, False])
def test_what_stays_alive_is_within_the_budget(memory, quick):
    megabytes = 0.5 if quick else 5
    alive = [weakref.ref(ask(memory, Made, megabytes, n, quick=quick)) for n in range(200)]
    kept = [n for n, result in enumerate(alive) if result()]
    assert 2 <= len(kept) <= memory.budget / MB / megabytes
    assert kept == list(range(200 - len(kept), 200))


def test_quick_results_never_push_out_a_slow_one(memory):
    model = weakref.ref(ask(memory, Made, 10))
    for reshuffle in range(300):
        ask(memory, Made, 0.5, model(), reshuffle, quick=True)
    assert ask(memory, Made, 10) is model()


def test_a_small_result_does_not_keep_a_large_one_alive_uncounted(memory):
    model = weakref.ref(ask(memory, Made, 10))
    ask(memory, Made, 0, ask(memory, Made, 0, model(), quick=True), quick=True)
    assert 10 * MB < memory.size < 11 * MB
    for other in range(10):
        ask(memory, Made, 10, other)
    assert model() is None


def test_using_a_result_keeps_it(memory):
    used = ask(memory, Made, 10)
    for other in range(20):
        ask(memory, Made, 10, other)
        assert memory.get(Call.of(Made, (10,), {}).key) is used


def test_an_attribute_that_is_filled_in_later_is_counted(memory):
    ask(memory, Made, 1).later = np.zeros(5 * MB, np.uint8)
    ask(memory, Made, 1)
    assert memory.size > 6 * MB


def test_one_view_of_huge_data_is_not_computed_again_and_again(memory):
    data = ask(memory, Made, 70)
    model = ask(memory, Made, 70, data)
    assert (ask(memory, Made, 70), ask(memory, Made, 70, data)) == (data, model)


def test_equal_content_has_one_key(memory, classroom):
    def key(*args):
        return Call.of(len, args, {}).key

    copy, fewer = (classroom.subset(classroom.rows >= first) for first in (0, 1))
    assert key(copy) == key(classroom) != key(fewer)
    model, made_again = ask(memory, Made, 0), ask(MemoryCache(MB), Made, 0)
    assert model is not made_again
    assert key(model) == key(made_again) != key(ask(memory, Made, 0, "other"))


def test_an_error_is_not_kept(memory):
    with pytest.raises(ValueError, match="invalid literal"):
        ask(memory, int, "x")
    assert memory.get(Call.of(int, ("x",), {}).key) is MISSING


def test_only_those_who_want_the_same_result_wait_for_it(memory):
    began, release, calls = Event(), Event(), []

    def slow():
        calls.append(began.set())
        assert release.wait(60)
        return Made(0)

    with ThreadPoolExecutor() as pool:
        first, second = pool.submit(ask, memory, slow), pool.submit(ask, memory, slow)
        began.wait()
        assert ask(memory, abs, -1) == 1
        release.set()
    assert first.result() is second.result()
    assert len(calls) == 1
