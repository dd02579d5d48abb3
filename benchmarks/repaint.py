"""Every control on Group and Compare, from a key press to the last paint that follows from it.

Each is timed beside the same kind of control on a bare Streamlit page with as many charts. The two
take turns, so that a busy spell slows both. Other benchmarks use the same helpers.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import Row, source
from tests.support.browser import DASHBOARD, LAPTOP, ROOT, Server, chromium, serving, settle

CHARTS = ".js-plotly-plot, table.heat, .lists, figure.columns, ul.bars, canvas >> visible=true"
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
    return _timed(page, control(page, label), key)


def _timed(page: Page, target: Locator, key: str) -> float:
    target.press(key)
    page.wait_for_function("window.painted > window.pressed")
    finish(page)
    return page.evaluate("window.painted - window.pressed") / 1000


def finish(page: Page) -> None:
    """Like `settle`, but also wait for an experiment that runs in the background."""
    settle(page)
    if (bar := page.get_by_test_id("stProgress")).count():
        bar.wait_for(state="detached", timeout=600_000)
        settle(page)


Action = Callable[[Page, int], float]
"""Uses a control for the nth time, and returns the seconds until the page has repainted."""


def _slide(label: str) -> Action:
    return lambda page, _: _timed(page, page.get_by_role("slider", name=label).last, "ArrowRight")


def _push(label: str) -> Action:
    return lambda page, _: press(page, label, "Enter")


def _push_nth(selector: str) -> Action:
    return lambda page, turn: _timed(page, page.locator(selector).nth(turn % 4 + 1), "Enter")


def _choose(label: str, options: int) -> Action:
    """Take each of a menu's first options in turn."""

    def choose(page: Page, turn: int) -> float:
        menu = page.get_by_role("combobox", name=label, exact=True)
        menu.click()
        settle(page)
        page.get_by_role("option").nth((turn + 1) % options).hover()
        return _timed(page, menu, "Enter")

    return choose


class Case(NamedTuple):
    """A control, the fold to open first if it is in one, and its like on the bare page."""

    work: str
    path: str
    action: Action
    bare: Action
    fold: str = ""


_SLIDER, _BUTTON, _MENU = _slide("List length"), _push("Again"), _choose("Strategy", 6)
_SCORING, _FILTERS = "Scoring and weights", "Filters and shortlist"
CASES = [
    Case("Group: list length", "/", _SLIDER, _SLIDER),
    Case("Group: cohesiveness", "/", _slide("Cohesiveness"), _SLIDER),
    Case("Group: strategy", "/", _MENU, _MENU),
    Case("Group: another group", "/", _push("Another group"), _BUTTON),
    Case("Group: a row's reasons", "/", _push_nth(".listing [data-click] button"), _BUTTON),
    Case("Group: veto", "/", _push("Veto"), _BUTTON),
    Case("Group: we picked this", "/", _push("We picked this"), _BUTTON),
    Case("Group: group size", "/", _slide("Group size"), _SLIDER, "Members"),
    Case("Group: years", "/?year_to=1990", _slide("Years"), _SLIDER, _FILTERS),
    Case("Group: a fitted predictor", "/", _choose("Predictor", 3), _MENU, _SCORING),
    Case("Group: threshold", "/", _slide("Threshold"), _SLIDER, _SCORING),
    Case("Compare: list length", "/compare", _SLIDER, _SLIDER),
    Case("Compare: cohesiveness", "/compare", _slide("Cohesiveness"), _SLIDER),
    Case("Compare: strategy", "/compare", _MENU, _MENU),
    Case("Compare: another group", "/compare", _push("Another group"), _BUTTON),
]
_TURNS = 7
_WITHIN = 1.4


def measure(browser: Browser, ours: Server, bare: Server, case: Case) -> tuple[float, float, int]:
    """The median seconds on our page and on the bare one, and how many charts each has."""
    page = watched(browser, ours.url + case.path)
    charts = page.locator(CHARTS).count()
    beside = watched(browser, f"{bare.url}/?charts={charts}")
    if case.fold:
        page.get_by_text(case.fold, exact=True).click()
        settle(page)
    turns = [(case.action(page, turn), case.bare(beside, turn)) for turn in range(_TURNS)]
    page.close()
    beside.close()
    return median(ours for ours, _ in turns), median(theirs for _, theirs in turns), charts


def run() -> Iterator[Row]:
    """On the film sample, and on a larger set if it is at hand."""
    with chromium() as browser, bare_page() as bare:
        for name in "films", "ml-1m-half":
            if not (data := source(name)):
                continue
            with dashboard(data) as server:
                for case in CASES:
                    ours, theirs, charts = measure(browser, server, bare, case)
                    beside = f"bare page, charts: {charts}"
                    yield Row(case.work, name, ours, beside, theirs, 1 / _WITHIN)
