import json
import os
import socket
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import engine
from dashboard.cli import main
from engine.evaluation import cluster, evaluate_ratings, parallel, running_on
from engine.groups import top


@pytest.fixture(scope="module")
def local_cluster():
    """A real scheduler and two worker processes, on loopback."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as running:
        yield running


@pytest.fixture
def scheduler(local_cluster):
    return local_cluster.scheduler_address


def test_a_strategy_from_a_plug_in_runs_on_several_cores(small, register):
    here = os.getpid()

    @register("median")
    def median(scores, k, *, elsewhere=False):
        assert (os.getpid() != here) == elsewhere
        return top(np.median(scores, axis=0), k)

    serial = engine.evaluate(small, strategies=["median", "average"], groups=7)
    spread = engine.evaluate(
        small, strategies=[("median", {"elsewhere": True}), "average"], groups=7, jobs=2
    )
    assert spread.pop("strategy").unique().tolist() == ["median(elsewhere=True)", "average"]
    assert serial.groupby(serial.pop("strategy"))["own_satisfaction"].mean().nunique() == 2
    pd.testing.assert_frame_equal(spread, serial, check_exact=True)
    pd.testing.assert_frame_equal(
        evaluate_ratings(small, "item-cf", jobs=2), evaluate_ratings(small, "item-cf")
    )


def test_tasks_use_one_thread_and_give_the_others_back():
    def threads():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    parallel.run([("", int)], 1)
    with threadpool_limits(2, "blas"):
        before = threads()
        assert parallel.run([("", threads)], 1) == [{1}]
        assert threads() == before


def test_the_command_gives_the_same_on_a_cluster(scheduler, capsys):
    command = ["experiment", "classroom", "--size", "2", "3", "--groups", "9", "--json", "--fresh"]
    printed = []
    for where in [], ["--scheduler", scheduler]:
        assert main(command + where) == 0
        printed.append(json.loads(capsys.readouterr().out))
    assert printed[0] == printed[1]
    with running_on(scheduler=scheduler):
        assert os.getpid() not in parallel.run([("", os.getpid)] * 4, 4)


def test_a_worker_killed_in_mid_task_changes_nothing(scheduler, small, register, tmp_path):
    here, death = os.getpid(), tmp_path / "death"

    @register("fatal")
    def fatal(scores, k):
        if os.getpid() != here:
            try:
                death.touch(exist_ok=False)
            except FileExistsError:
                pass
            else:
                os._exit(1)
        return top(scores.min(axis=0), k)

    run = partial(engine.evaluate, small, ["match", "popular"], ["average", "fatal"], groups=9)
    with running_on(scheduler=scheduler):
        spread = run()
    assert death.exists()
    pd.testing.assert_frame_equal(spread, run(), check_exact=True)


def test_a_task_that_dask_gives_up_on_is_refused_not_awaited(local_cluster, scheduler, monkeypatch):
    monkeypatch.setattr(local_cluster.scheduler, "allowed_failures", 0)
    with running_on(scheduler=scheduler), pytest.raises(engine.InputError, match="every worker"):
        parallel.run([("", partial(os._exit, 1))], 1)


def test_a_cluster_that_loses_its_last_worker_says_so(local_cluster, scheduler, monkeypatch):
    """It leaves the shared cluster empty, so it is the last test to use that."""
    with running_on(scheduler=scheduler), pytest.raises(engine.InputError, match="last worker"):
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
        local_cluster.scale(0)
        parallel.run([("", partial(time.sleep, 60))], 1)


def test_a_scheduler_that_cannot_be_had_says_why(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(engine.InputError, match="No Dask sched"), running_on(scheduler=address):
            pass
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(engine.InputError, match="needs Dask"), running_on(scheduler=address):
            pass
