"""Against a local stand-in for GroupLens."""

import hashlib
import socket
from dataclasses import replace

import pytest
import requests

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
    [
        ({"status": 404}, "error 404"),
        ({"body": b"<html>"}, "not a zip"),
        ({"missing": 9}, "broke"),
        ({"md5": "0" * 32}, "checksum"),
    ],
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


def test_grouplens_own_zip_must_have_the_published_checksum(grouplens, monkeypatch):
    monkeypatch.setattr(downloads, "GROUPLENS", ONE_MILLION.url.rpartition("/")[0])
    with pytest.raises(engine.InputError, match="checksum"):
        ONE_MILLION.fetch()
    assert replace(ONE_MILLION, md5=hashlib.md5(grouplens.body).hexdigest()).fetch().exists()


def test_a_damaged_zip_is_never_kept_and_an_old_one_is_replaced(grouplens):
    whole, damaged = grouplens.body, grouplens.body.replace(b"Heat", b"Meat")
    grouplens.body = damaged
    with pytest.raises(engine.InputError, match="damaged"):
        ONE_MILLION.fetch()
    ONE_MILLION.path.write_bytes(damaged)
    grouplens.body = whole
    assert ONE_MILLION.fetch().read_bytes() == whole


def test_a_busy_server_is_tried_again(grouplens):
    grouplens.busy = 1
    assert ONE_MILLION.fetch().exists()


def test_a_bad_certificate_is_not_called_offline(grouplens, monkeypatch):
    def expired(*_, **__):
        raise requests.exceptions.SSLError

    monkeypatch.setattr(requests.Session, "send", expired)
    with pytest.raises(engine.InputError, match=r"certificate.*TASTEMATES_MOVIELENS_URL"):
        ONE_MILLION.fetch()
