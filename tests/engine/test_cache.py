import importlib
import os
import shutil
import sqlite3
import time
from types import SimpleNamespace

import numpy as np
import pytest

import engine
from engine import InputError, cache
from engine.methods import ADDED
from engine.predictors import fit

RESULT_BYTES = 40_000
SOURCE = f"""
calls = []

def work(*args, **options):
    calls.append(args)
    return {{"args": args, "options": options, "padding": b"." * {RESULT_BYTES}}}
"""


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path))
    return tmp_path / "cache" / "results"


@pytest.fixture
def restart(monkeypatch):
    """Makes the cache believe that the process has only just begun."""

    def restart_():
        monkeypatch.setattr(engine, "_imported_at", time.time())
        cache._source.cache_clear()
        cache._libraries.cache_clear()

    return restart_


@pytest.fixture
def job(results, tmp_path, monkeypatch, restart):
    """A module on disk whose one function counts its calls."""
    (tmp_path / "job.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    restart()
    return importlib.reload(importlib.import_module("job"))


def test_a_call_is_computed_once_for_each_set_of_arguments(job, classroom):
    first = cache.stored(job.work, classroom, a=1, b=2)
    assert cache.stored(job.work, classroom, b=2, a=1) == first
    assert len(job.calls) == 1
    cache.stored(job.work, classroom, a=1, b=3)
    cache.stored(job.work, classroom.subset(classroom.rows > 0), a=1, b=2)
    assert len(job.calls) == 3


def test_a_stored_model_gets_the_callers_data_back(results, classroom):
    fitted, read = (cache.stored(fit, classroom, "match") for _ in range(2))
    assert read is not fitted
    assert read.data is classroom
    np.testing.assert_array_equal(read.predict(["u1"]), fitted.predict(["u1"]))
    (file,) = results.iterdir()
    assert b"Toy Story" not in file.read_bytes()


def test_changed_code_is_run_again(job, tmp_path, restart):
    cache.stored(job.work)
    (tmp_path / "job.py").write_text(SOURCE + "# edited\n")
    restart()
    cache.stored(job.work)
    assert len(job.calls) == 2


def test_old_codes_result_is_not_filed_under_new_code(job, tmp_path, restart):
    (tmp_path / "job.py").write_text(SOURCE + "# edited while the old code runs\n")
    os.utime(tmp_path / "job.py", (time.time(),) * 2)  # a file system's own clock is coarser
    cache.stored(job.work)
    restart()
    cache.stored(job.work)
    assert len(job.calls) == 2


def test_an_upgrade_of_any_library_is_noticed(job, tmp_path, restart):
    for version in "7.3", "7.4":
        (tmp_path / f"chardet-{version}.dist-info").mkdir()
        restart()
        cache.stored(job.work)
    assert len(job.calls) == 2


@pytest.mark.parametrize("key", ["mine", "average"])
def test_a_method_that_is_registered_again_is_run_again(job, monkeypatch, key):
    monkeypatch.setattr(engine.STRATEGIES, "_methods", dict(engine.STRATEGIES._methods))
    scores = np.array([[0.1, 0.9, 0.5]])
    assert list(cache.stored(engine.aggregate, scores, "average", 1)) == [1]
    try:
        for pick in 2, 0:
            register = engine.STRATEGIES.register(key, label="Mine", summary="Fixed.")
            register(lambda scores, k, pick=pick: [pick])
            assert list(cache.stored(engine.aggregate, scores, key, 1)) == [pick]
            cache.stored(job.work)
        assert len(job.calls) == 1  # what uses no such method is still kept
    finally:
        ADDED.clear()


@pytest.mark.parametrize(
    "damage",
    [lambda content: content.replace(b"....", b".!..", 1), lambda content: content[:100]],
    ids=["one byte", "cut short"],
)
def test_damage_is_never_read_and_heals(job, results, damage):
    expected = cache.stored(job.work)
    (file,) = results.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [cache.stored(job.work), cache.stored(job.work)] == [expected, expected]
    assert len(job.calls) == 2


def test_one_calls_result_is_never_given_for_another(job, results):
    for number in 1, 2:
        cache.stored(job.work, number)
    first, second = results.iterdir()
    swapped = second.read_bytes(), first.read_bytes()
    first.write_bytes(swapped[0])
    second.write_bytes(swapped[1])
    assert [cache.stored(job.work, number)["args"] for number in (1, 2)] == [(1,), (2,)]


def test_only_the_least_recently_used_makes_way(job, results, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 3.5 * RESULT_BYTES)
    for number in 1, 2, 3, 1, 4, 1, 3, 4:
        cache.stored(job.work, number)
        for file in results.iterdir():  # a second passes
            os.utime(file, (file.stat().st_mtime - 1,) * 2)
    assert job.calls == [(1,), (2,), (3,), (4,)]
    assert cache.usage().results == 3


def test_it_leaves_most_of_a_small_disk_to_workspaces(job, monkeypatch):
    disk = 20 * RESULT_BYTES
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(free=disk - cache.usage().size)
    )
    for number in range(20):
        cache.stored(job.work, number)
    assert 0 < cache.usage().size < disk / 2


def test_forgetting_one_data_set_keeps_the_others(job, classroom):
    other = classroom.subset(classroom.rows > 0)
    for _ in range(2):
        cache.stored(job.work, classroom)
        cache.stored(job.work, other)
        cache.stored(job.work, other, classroom)
        cache.forget(classroom.fingerprint)
    assert job.calls[3:] == [(classroom,), (other, classroom)]


def test_work_under_way_at_a_deletion_leaves_nothing(job, classroom):
    job.calls = SimpleNamespace(append=lambda _: cache.forget(classroom.fingerprint))
    cache.stored(job.work, classroom)
    assert cache.usage().results == 0


def test_clearing_also_takes_what_the_last_release_left(job, results):
    cache.stored(job.work)
    (results / "3f" / "a0").mkdir(parents=True)
    for name in "3f/a0/old.val", "cache.db", "cache.db-wal":
        (results / name).write_text("from someone's upload")
    assert cache.clear().results == 1
    assert not list(results.iterdir())


def test_a_cache_that_cannot_be_used_stops_nothing(job, results, classroom):
    with sqlite3.connect(":memory:") as unpicklable:
        assert cache.stored(job.work, unpicklable)["args"] == (unpicklable,)
    assert cache.stored(lambda: 7) == 7
    results.parent.mkdir(exist_ok=True)
    results.write_text("a file where the folder should be")
    assert cache.stored(job.work, 1)["args"] == (1,)
    cache.forget(classroom.fingerprint)


def test_a_refusal_reaches_the_caller(results, classroom):
    with pytest.raises(InputError, match="Unknown predictor"):
        cache.stored(fit, classroom, "nothing")
