"""Remakes the README's animation: `python -m benchmarks.animation`."""

from collections.abc import Iterator
from io import BytesIO

from PIL import Image
from playwright.sync_api import Page

from benchmarks.player import CHECKED
from benchmarks.repaint import dashboard
from tests.support.browser import LAPTOP, ROOT, chromium, settle

_FIRST, _STEPS = 15, 3
_FRAME_MS, _FRAMES_IN_A_MOVE = 110, 7
_COLOURS = 128


def _scenes(page: Page) -> Iterator[tuple[Image.Image, int]]:
    """A few steps, then a close-up of one community: each picture, and how long it stays."""
    player = page.locator(".player")

    def picture(passed: int) -> Image.Image:
        page.clock.run_for(passed)
        return Image.open(BytesIO(player.screenshot())).convert("RGB")

    yield picture(0), 1_600
    moves = ['[data-part="next"]'] * _STEPS + [".legend button"]
    for selector in moves:
        player.locator(selector).first.dispatch_event("click")
        for _ in range(_FRAMES_IN_A_MOVE - 1):
            yield picture(_FRAME_MS + 20), _FRAME_MS
        yield picture(400), 1_600


def main() -> None:
    """Film the real page on a clock that is moved by hand, so that the machine's speed is moot."""
    with dashboard() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.clock.install()
        page.goto(f"{server.url}/timeline?snapshot={_FIRST}")
        page.wait_for_function(CHECKED, timeout=120_000)
        settle(page)
        page.wait_for_timeout(1_500)  # fonts arrive after the script has ended
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
        pictures, durations = zip(*_scenes(page), strict=True)
    width, height = pictures[0].size
    stills = pictures[::_FRAMES_IN_A_MOVE]
    sheet = Image.new("RGB", (width, height * len(stills)))
    for row, still in enumerate(stills):
        sheet.paste(still, (0, row * height))
    palette = sheet.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=4)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    file = ROOT / "docs/images/timeline.gif"
    first.save(file, save_all=True, append_images=rest, duration=durations, loop=0)
    print(f"{file}: {file.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
