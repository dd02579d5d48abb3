"""A step of the Timeline's player against pyvis drawing the same snapshot, in Chromium.

Each time runs until the pixels can be read back from the canvas. The player's transition is off,
so a step ends on the finished picture. pyvis gets fixed positions and straight links, no physics,
and its scripts inline; neither its Python side nor any trip to a server is counted.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page
from pyvis.network import Network

from benchmarks.harness import Row, source
from benchmarks.repaint import dashboard
from tests.support.browser import LAPTOP, chromium, settle

_STEPS = 5
CHECKED = "() => globalThis.tastematesTimeline?.view?.checks"
"""True once the resampling behind the page has ended."""

_STEP = """async ({ player }, step) => {
    const frame = () => new Promise(requestAnimationFrame);
    player.go(step - 1);
    await frame();
    await new Promise((resolve) => setTimeout(resolve, 400));
    const started = performance.now();
    player.parts.next.click();
    await frame();
    player.painter.context.getImageData(0, 0, 1, 1);
    return (performance.now() - started) / 1000;
}"""
_SHOWN = """({ player: { scene, frame, camera } }) => JSON.stringify({
    frame: { ...frame, slot: 0, cachedPairs: 0, cachedChange: 0 }, labels: scene.labels,
    colours: scene.colours, small: scene.small, spacing: scene.spacing,
    width: camera.width, height: camera.height,
})"""
# With physics off, vis-network has drawn by the time that its constructor or setData returns.
_DRAWN = """<script>
    const drawn = () => {
        document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
        return performance.now() / 1000;
    };
    const loaded = drawn();
</script></body>"""
_SWAP = """() => {
    const data = { nodes: nodes.get(), edges: edges.get() };
    const started = performance.now() / 1000;
    network.setData(data);
    return drawn() - started;
}"""


def run() -> Iterator[Row]:
    """Medians over five snapshots spread through each history."""
    with chromium() as browser:
        for name in "films", "ml-1m-half":
            if found := source(name):
                steps, shown = zip(*_played(browser, found), strict=True)
                with browser.new_page(viewport=LAPTOP, offline=True) as page:
                    loads, swaps = zip(*(_redrawn(page, scene) for scene in shown), strict=True)
                items = median(len(scene["frame"]["items"]) for scene in shown)
                work, note = "A step of the player", f"a median of {items:,.0f} items drawn"
                ours = median(steps)
                yield Row(work, name, ours, "stock pyvis page", median(loads), 5, note=note)
                yield Row(work, name, ours, "new data in a loaded pyvis page", median(swaps))


def _played(browser: Browser, data: str) -> list[tuple[float, dict[str, Any]]]:
    """The seconds that each step took, and what it showed."""
    with (
        dashboard(data) as server,
        browser.new_page(viewport=LAPTOP, reduced_motion="reduce") as page,
    ):
        page.goto(f"{server.url}/timeline")
        page.wait_for_function(CHECKED, timeout=120_000)
        settle(page)
        player = page.locator(".player")
        last = player.evaluate("({ player }) => player.scene.last")
        steps = [max(last * part // _STEPS, 1) for part in range(1, _STEPS + 1)]
        return [(player.evaluate(_STEP, s), json.loads(player.evaluate(_SHOWN))) for s in steps]


def _redrawn(page: Page, shown: dict[str, Any]) -> tuple[float, float]:
    """The seconds to load pyvis's own page, and to hand that page the snapshot again."""
    frame = shown["frame"]
    network = Network(f"{shown['height']}px", f"{shown['width']}px", cdn_resources="in_line")
    columns = (frame[key] for key in ("items", "x", "y", "size", "community"))
    for slot, (item, x, y, size, community) in enumerate(zip(*columns, strict=True)):
        colour = shown["colours"].get(str(community), shown["small"])
        label, radius = shown["labels"][item], shown["spacing"] * size / 100
        network.add_node(slot, label, color=colour, x=x, y=y, size=radius)
    ends = frame["links"]
    network.edges = [{"from": a, "to": b} for a, b in zip(ends[::2], ends[1::2], strict=True)]
    network.toggle_physics(False)
    network.options.edges.smooth.enabled = False
    # The stock page asks a CDN for Bootstrap, which the drawing does not need.
    html = re.sub(r'\b(?:href|src)="https://cdn[^"]*"', "", network.generate_html())
    with TemporaryDirectory() as folder:
        file = Path(folder) / "network.html"
        file.write_text(html.replace("</body>", _DRAWN), encoding="utf-8")
        page.goto(file.as_uri())
        loaded = page.evaluate("loaded")
        page.wait_for_timeout(400)
        return loaded, page.evaluate(_SWAP)
