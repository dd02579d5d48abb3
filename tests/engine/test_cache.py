import importlib
import shutil
import sqlite3

import numpy as np
import pytest

from engine import InputError, cache
from engine.predictors import fit

SOURCE = """
calls = []

def work(*args, **options):
    calls.append(args)
    return {"args": args, "options": options, "padding": b"." * 40_000}
"""


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path))
    return tmp_path / "cache" / "results"


@pytest.fixture
def job(results, tmp_path, monkeypatch):
    """A module on disk whose one function counts its calls."""
    (tmp_path / "job.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    cache._code_digest.cache_clear()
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
    assert not any(b"Toy Story" in f.read_bytes() for f in results.rglob("*") if f.is_file())


def test_changed_code_is_run_again(job, tmp_path):
    cache.stored(job.work)
    (tmp_path / "job.py").write_text(SOURCE + "# edited\n")
    cache._code_digest.cache_clear()
    cache.stored(job.work)
    assert len(job.calls) == 2


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.val", lambda content: content.replace(b"....", b".!..", 1)),
        ("*.val", lambda content: content[:100]),
        ("cache.db", lambda content: b"not a database" * 100),
    ],
    ids=["one byte", "cut short", "the index"],
)
def test_damage_is_never_read_and_heals(job, results, files, damage):
    expected = cache.stored(job.work)
    (file,) = results.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert [cache.stored(job.work), cache.stored(job.work)] == [expected, expected]
    assert len(job.calls) == 2


def test_one_calls_result_is_never_given_for_another(job, results):
    for number in 1, 2:
        cache.stored(job.work, number)
    first, second = results.rglob("*.val")
    swapped = second.read_bytes(), first.read_bytes()
    first.write_bytes(swapped[0])
    second.write_bytes(swapped[1])
    assert [cache.stored(job.work, number)["args"] for number in (1, 2)] == [(1,), (2,)]


def test_it_stays_within_its_limit(job, results, monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 300_000)
    for number in range(10):
        cache.stored(job.work, number)
    assert sum(file.stat().st_size for file in results.rglob("*.val")) <= 300_000


def test_forgetting_one_data_set_keeps_the_others(job, classroom):
    other = classroom.subset(classroom.rows > 0)
    for _ in range(2):
        cache.stored(job.work, classroom)
        cache.stored(job.work, other)
        cache.forget(classroom.fingerprint)
    assert job.calls == [(classroom,), (other,), (classroom,)]


def test_what_cannot_be_stored_is_still_computed(job, results):
    with sqlite3.connect(":memory:") as unpicklable:
        assert cache.stored(job.work, unpicklable)["args"] == (unpicklable,)
    assert cache.stored(lambda: 7) == 7
    results.parent.mkdir(exist_ok=True)
    shutil.rmtree(results, ignore_errors=True)
    results.write_text("a file where the folder should be")
    assert cache.stored(job.work, 1)["args"] == (1,)


def test_a_refusal_reaches_the_caller(results, classroom):
    with pytest.raises(InputError, match="Unknown predictor"):
        cache.stored(fit, classroom, "nothing")
