"""Remakes the README's screenshots: `python -m benchmarks.screenshots`."""

from benchmarks.repaint import dashboard, finish
from tests.support.browser import LAPTOP, ROOT, chromium

VIEWS = {
    "group": "/",
    "vote": "/vote",
    "experiments": "/experiments",
    "learn": "/learn?lesson=unhappy",
}

if __name__ == "__main__":
    with dashboard() as server, chromium() as browser:
        for name, path in VIEWS.items():
            with browser.new_page(viewport=LAPTOP) as page:
                page.goto(server.url + path)
                finish(page)
                page.wait_for_timeout(1_500)  # charts and fonts arrive after the script has ended
                page.screenshot(path=ROOT / f"docs/images/{name}.png")
