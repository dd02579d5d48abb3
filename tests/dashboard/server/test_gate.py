import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard.gate import Gate
from dashboard.launch import LaunchConfig

PUBLIC = LaunchConfig(public_url="https://films.example/club")
NETWORK = LaunchConfig(host="192.168.1.5")


def through(config, host, origin=None, path="/_stcore/stream"):
    """The request as Streamlit gets it, or None if the gate refuses it."""
    passed = []

    async def app(scope, receive, send):
        passed.append(scope)

    async def send(message):
        pass

    headers = [(b"host", host.encode()), *([(b"origin", origin.encode())] if origin else [])]
    scope = {"type": "websocket", "path": path, "headers": headers}
    # A thread of its own, since Playwright may have a loop running in this one.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, Gate(app, config)(scope, None, send)).result()
    return next(iter(passed), None)


@pytest.mark.parametrize(
    ("config", "host", "origin", "admitted"),
    [
        (LaunchConfig(), "localhost:8501", "http://localhost:8501", True),
        (LaunchConfig(), "[::1]:8501", "http://[::1]:8501", True),
        (LaunchConfig(), "localhost:8501", "http://localhost:3000", False),
        (LaunchConfig(), "localhost:8501", "https://other.example", False),
        (LaunchConfig(), "other.example:8501", "http://other.example:8501", False),
        (LaunchConfig(), "[", None, False),
        (LaunchConfig(), "", None, False),
        (PUBLIC, "films.example", "https://films.example", True),
        (PUBLIC, "127.0.0.1:8501", "https://films.example", True),
        (PUBLIC, "films.example", "https://other.example", False),
        (NETWORK, "192.168.1.5:8501", "http://192.168.1.5:8501", True),
        (NETWORK, "laptop.local:8501", "http://laptop.local:8501", True),
        (NETWORK, "other.example:8501", "http://other.example:8501", False),
        (LaunchConfig(host="0.0.0.0"), "any.example", "http://any.example", True),
        (LaunchConfig(host="0.0.0.0"), "any.example", "http://other.example", False),
    ],
)
def test_who_may_connect(monkeypatch, config, host, origin, admitted):
    monkeypatch.setattr(socket, "gethostname", lambda: "Laptop")
    assert bool(through(config, host, origin)) == admitted


def test_streamlit_is_given_no_origin_to_ask_an_outside_service_about():
    passed = through(PUBLIC, "127.0.0.1:8501", "https://films.example")
    assert [name for name, _ in passed["headers"]] == [b"host"]


@pytest.mark.parametrize("path", ["/club/_stcore/stream", "/_stcore/stream"])
def test_a_proxy_may_keep_or_cut_the_sub_path(path):
    assert through(PUBLIC, "films.example", path=path)["path"] == "/club/_stcore/stream"
