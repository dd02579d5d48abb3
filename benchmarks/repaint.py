"""Timing a page in Chromium, from a key press to the last paint that follows from it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page

from tests.support.browser import DASHBOARD, LAPTOP, ROOT, Server, serving, settle

CHARTS = ".js-plotly-plot, table.heat, .satisfaction, .lists, ul.bars, canvas >> visible=true"
"""Plotly figures, the network, and the heat maps, bars and linked lists that are drawn in HTML."""

_WATCH = """() => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => {
        window.painted = performance.now();
    }));
    const watcher = new MutationObserver(painted);
    const part = name => document.querySelector(`[data-testid="${name}"]`);
    watcher.observe(part("stMain"), {subtree: true, childList: true, characterData: true});
    watcher.observe(part("stApp"), {attributeFilter: ["data-test-script-state"]});
    addEventListener("keydown", () => { window.pressed = performance.now(); }, true);
}"""


@contextmanager
def dashboard(*data: str) -> Iterator[Server]:
    """The dashboard with empty caches, on its default data unless DATA is given."""
    with TemporaryDirectory() as home, serving([*DASHBOARD, *data], TASTEMATES_HOME=home) as server:
        yield server


@contextmanager
def bare_page() -> Iterator[Server]:
    """The bare page, under the dashboard's own Streamlit settings."""
    command = sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks/bare/app.py")
    with serving([*command, "--server.headless=true"], "--server.port") as server:
        yield server


def watched(browser: Browser, url: str) -> Page:
    """Open a page, ready for `press`."""
    page = browser.new_page(viewport=LAPTOP)
    page.goto(url)
    settle(page)
    page.evaluate(_WATCH)
    return page


def control(page: Page, label: str) -> Locator:
    """The slider, menu or button with this label."""
    found = page.get_by_role("slider", name=label).or_(page.get_by_role("button", name=label))
    return found.or_(page.get_by_role("combobox", name=label, exact=True)).last


def press(page: Page, label: str, key: str) -> float:
    """Press a key on a control, and return the seconds until the page has repainted."""
    control(page, label).press(key)
    page.wait_for_function("window.painted > window.pressed")
    finish(page)
    return page.evaluate("window.painted - window.pressed") / 1000


def finish(page: Page) -> None:
    """Like `settle`, but also wait for an experiment that runs in the background."""
    settle(page)
    if (bar := page.get_by_test_id("stProgress")).count():
        bar.wait_for(state="detached", timeout=600_000)
        settle(page)
