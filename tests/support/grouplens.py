"""A local stand-in for GroupLens's file server, as a pytest plugin."""

import io
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest


@pytest.fixture
def grouplens(monkeypatch, tmp_path):
    """Answers with `status` and `body`, which falls `missing` bytes short, and logs `requests`."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("ml-1m/ratings.dat", "1::7::4::978300760\n2::9::3::978300761\n")
        archive.writestr("ml-1m/movies.dat", "7::Heat (1995)::Crime\n9::Up (2009)::Comedy\n")
    site = SimpleNamespace(status=200, body=packed.getvalue(), missing=0, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            self.send_response(site.status)
            self.send_header("Content-Length", str(len(site.body) + site.missing))
            self.end_headers()
            self.wfile.write(site.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("TASTEMATES_MOVIELENS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TASTEMATES_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        server.shutdown()
