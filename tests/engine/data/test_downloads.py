"""Against a local stand-in for GroupLens."""

import socket

import pytest

import engine
from engine.data import downloads
from engine.data.downloads import DOWNLOADS, downloaded
from engine.progress import listening

pytest_plugins = ["tests.support.grouplens"]
ONE_MILLION = DOWNLOADS["ml-1m"]


def test_a_download_reports_progress_and_is_kept(grouplens):
    shares = []
    with listening(lambda share, _: shares.append(share)):
        path = ONE_MILLION.fetch()
    assert shares[-1] == 1
    assert engine.load(path).labels.tolist() == ["Heat (1995)", "Up (2009)"]
    assert (ONE_MILLION.fetch(), grouplens.requests) == (path, ["/ml-1m.zip"])
    assert list(downloaded()) == ["ml-1m"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"status": 404}, "error 404"), ({"body": b"<html>"}, "not a zip"), ({"missing": 9}, "broke")],
)
def test_a_failed_download_says_why_and_leaves_nothing(grouplens, fault, cause):
    vars(grouplens).update(fault)
    with pytest.raises(engine.InputError, match=cause):
        ONE_MILLION.fetch()
    assert not list(ONE_MILLION.path.parent.iterdir())


def test_an_endless_download_is_stopped(grouplens, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 10)
    with pytest.raises(engine.InputError, match="far larger"):
        ONE_MILLION.fetch()


def test_offline(grouplens, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TASTEMATES_MOVIELENS_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(engine.InputError, match="offline"):
            ONE_MILLION.fetch()
