"""Chromium against the real server. Any error on a page or outside request fails the test."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, chromium, chromium_path, serving, settle

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs Chromium on PATH, or its path in TASTEMATES_CHROMIUM")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, home):
    with serving() as running:
        yield running.url


@pytest.fixture
def open_page(browser, server):
    """Opens a path, or a whole URL, as a new visitor and waits for the page to settle."""
    pages, faults = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"outside request: {request.url}")

    def open_(path="/", phone=False, dark=False):
        page = browser.new_page(
            viewport=PHONE if phone else LAPTOP, color_scheme="dark" if dark else "light"
        )
        pages.append(page)
        page.on("request", watch)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(server + path if path.startswith("/") else path)
        settle(page)
        return page

    yield open_
    faults += [page.url for page in pages if page.get_by_test_id("stException").count()]
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def click_point():
    """Plotly takes a click only on a point whose tooltip it shows, and with the pointer at rest."""

    def click(point):
        page = point.page
        point.scroll_into_view_if_needed()
        for _ in range(100):
            page.mouse.move(0, 0)
            point.hover(force=True)
            page.wait_for_timeout(300)
            if page.locator(".hovertext").count():
                break
        tooltip = page.locator(".hovertext").text_content()
        page.mouse.down()
        page.mouse.up()
        return tooltip

    return click
