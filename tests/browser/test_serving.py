"""A public server behind a real nginx, both on loopback, with a plug-in whose fit never ends."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from dashboard.launch import PUBLIC_WORKSPACE_MB
from engine.workspace import Workspace, download
from tests.support.browser import DASHBOARD, ROOT, free_port, listening, serving, wait_until

PLUGIN = """
import time
from pathlib import Path

import engine


@engine.PREDICTORS.register("endless", label="Endless", summary="Never finishes.")
def endless(data):
    running = Path(__file__).with_name("running")
    running.touch()
    with Path(__file__).with_name("starts").open("a") as starts:
        starts.write(".")
    try:
        while True:
            for _ in range(2000):  # more reports than Python has frames for recursion
                engine.progress.report(0.4, "Thinking")
            time.sleep(0.1)
    finally:
        running.unlink()
"""


@contextmanager
def nginx(folder, port, location):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not program:
        pytest.skip("needs nginx")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; {location} }}
        }}"""
    )
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            wait_until(lambda: listening(port))
            yield
        finally:
            proxy.kill()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("public")


@pytest.fixture(scope="module")
def public(browser, home, folder):
    """Its address. The proxy is set up in the manual's very words."""
    manual = (ROOT / "docs/guide/serving.md").read_text("utf-8")
    (location,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    (folder / "endless.py").write_text(PLUGIN)
    port = free_port()
    url = f"http://127.0.0.1:{port}/tastemates"
    command = [*DASHBOARD, "classroom", f"--public-url={url}", f"--plugin={folder / 'endless.py'}"]
    with (
        serving(command) as server,
        nginx(folder, port, location.replace("http://127.0.0.1:8501", server.url)),
    ):
        yield url


def test_pages_uploads_and_links_work_under_a_sub_path(open_page, public):
    _, elsewhere = Workspace.create()
    elsewhere.add_guest("classroom", "Wilhelmina")
    page = open_page(f"{public}/data?data_tab=workspace")
    file = {"name": "mine.zip", "mimeType": "application/zip", "buffer": download(elsewhere)}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("download it")

    page.goto(f"{public}/data?data_tab=workspace")
    expect(page.get_by_test_id("stMain")).to_contain_text(f"of {PUBLIC_WORKSPACE_MB} MB")
    page.get_by_role("button", name="link with its key").click()
    expect(page.get_by_test_id("stCode")).to_contain_text(f"{public}/?")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download workspace").click()
    assert started.value.path().read_bytes().startswith(b"PK")


def test_a_long_wait_outlives_a_reload_and_can_be_stopped(open_page, public, folder):
    page = open_page(public)
    page.goto(f"{public}/?predictor=endless")
    expect(page.get_by_text("Thinking · 40%")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Stop", exact=False).last.click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    wait_until(lambda: not (folder / "running").exists())
    assert (folder / "starts").read_text() == "."
    page.get_by_role("button", name="Run").last.click()
    expect(page.get_by_text("Thinking · 40%")).to_be_visible()
