"""A local stand-in for GroupLens's file server, as a pytest plugin."""

import io
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pytest


@pytest.fixture
def grouplens(monkeypatch, tmp_path):
    """Answers with `status` and `body`, which falls `missing` bytes short, and logs `requests`.

    It is first `busy` so many times, has a checksum file if `md5` is set, and holds each answer
    back until `gate` is set.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("ml-1m/ratings.dat", "1::7::4::978300760\n2::9::3::978300761\n")
        archive.writestr("ml-1m/movies.dat", "7::Heat (1995)::Crime\n9::Up (2009)::Comedy\n")
    site = SimpleNamespace(status=200, body=packed.getvalue(), missing=0, requests=[])
    vars(site).update(busy=0, md5=None, gate=Event())
    site.gate.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = site.status, site.body
            if self.path.endswith(".md5"):
                status, body = (200, f"{site.md5}  a.zip".encode()) if site.md5 else (404, b"")
            else:
                site.requests.append(self.path)
                status = 503 if len(site.requests) <= site.busy else status
            site.gate.wait(30)
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + site.missing))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("TASTEMATES_MOVIELENS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        server.shutdown()
