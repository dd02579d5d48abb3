"""No link ends in a raw error, or in work that cannot be stopped.

Seeded visitors work the real controls of a real server, favouring their extremes. An error on a
page fails in the protocol client, with the link. TASTEMATES_TEST_SEEDS asks for more visitors.
"""

import dataclasses
import os
import random
from math import isfinite
from time import sleep
from typing import get_args, get_origin
from urllib.parse import urlencode

import psutil
import pytest

from dashboard.frame import PAGES
from dashboard.session.settings import Settings
from tests.support.browser import ROOT, free_port, serving, wait_until
from tests.support.protocol import connection

SEEDS = range(int(os.environ.get("TASTEMATES_TEST_SEEDS", "1")))
STEPS = 8
PATIENCE_SECONDS = 1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


@pytest.fixture(scope="module")
def server(folder):
    """Whichever button is pressed, it cannot reach the real MovieLens."""
    nowhere = f"http://127.0.0.1:{free_port()}"
    with serving(
        cwd=folder, PYTHONPATH=str(ROOT), TASTEMATES_HOME="home", TASTEMATES_MOVIELENS_URL=nowhere
    ) as running:
        yield running


def test_started_in_any_folder_it_has_its_theme_and_keeps_a_relative_home_there(server, folder):
    with connection(server.url) as visitor:
        visitor.open()
    assert visitor.messages[0].new_session.custom_theme.light.primary_color
    assert list((folder / "home/cache/results").iterdir())


def an_end_or_between(rng, low, high, step):
    return min(high, rng.choice([low, high, low + step * rng.randint(0, int((high - low) / step))]))


def some(rng, options):
    return {"data": rng.sample(options, rng.choice([0, 1, min(len(options), 3)]))}


def moves(rng, messages):
    """A new value for each control on the page, by its id."""
    found, tab_bars = {}, {}
    for message in messages:
        block, path = message.delta.add_block, tuple(message.metadata.delta_path)
        if block.tab_container.id:
            tab_bars[path] = block.tab_container.id, []
        if block.HasField("tab") and path[:-1] in tab_bars:
            tab_bars[path[:-1]][1].append(block.tab.label)
        for fold in block.expandable, block.popover:
            found[fold.id] = {"bool_value": True}
        if kind := message.delta.new_element.WhichOneof("type"):
            widget = getattr(message.delta.new_element, kind)
            if not getattr(widget, "disabled", True) and (value := new_value(rng, kind, widget)):
                found[widget.id] = value
    found |= {bar: {"string_value": rng.choice(labels)} for bar, labels in tab_bars.values()}
    return [(widget_id, value) for widget_id, value in found.items() if widget_id]


def new_value(rng, kind, widget):
    options = [getattr(option, "content", option) for option in getattr(widget, "options", ())]
    match kind:
        case "slider" if options:
            return {"string_array_value": {"data": [rng.choice(options)] * len(widget.default)}}
        case "slider":
            ends = [
                an_end_or_between(rng, widget.min, widget.max, widget.step) for _ in widget.default
            ]
            return {"double_array_value": {"data": sorted(ends)}}
        case "number_input":
            return {"double_value": rng.choice([widget.min, widget.max])}
        case "checkbox":
            return {"bool_value": not (widget.value if widget.set_value else widget.default)}
        case "selectbox" | "radio" if options:
            return {"string_value": rng.choice(options)}
        case "multiselect" if options:
            return {"string_array_value": some(rng, options)}
        case "button_group" if options:
            return {"string_array_value": {"data": [rng.choice(options)]}}
        case "button":
            return {"trigger_value": True}
    return None


def any_value(rng, field):
    """What a link may hold for a setting, whether or not a control offers it."""
    kind, limits = (get_args(field.type) or [field.type])[0], field.metadata
    if kind is str:
        values = [*(limits["choices"] or ["1", "15", "nonsense", ""])]
    else:
        ends = [limits["low"], limits["high"], 0, 1] if kind is not bool else [0, 1]
        values = [int(end) if isfinite(end) else 10**6 for end in ends]
    return rng.choices(values, k=rng.randint(1, 3) if get_origin(field.type) is tuple else 1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("page", PAGES)
def test_working_the_controls(server, page, seed):
    rng, path = random.Random(f"{page} {seed}"), page.replace("group", "")
    with connection(server.url) as visitor:
        visitor.patience = PATIENCE_SECONDS
        visitor.open(path, "data=classroom" if seed % 2 else "")
        for _ in range(STEPS):
            widget_id, value = rng.choice(moves(rng, visitor.messages))
            visitor.change(widget_id, **value)
        link = visitor.query
    with connection(server.url) as visitor:
        visitor.patience = PATIENCE_SECONDS
        visitor.open(path, link)
        assert b"could not be read" not in visitor.sent


@pytest.mark.parametrize("seed", SEEDS)
def test_any_settings_on_every_page(server, seed):
    rng = random.Random(seed)
    with connection(server.url) as visitor:
        visitor.patience = PATIENCE_SECONDS
        for page in [*PAGES, "join"]:
            fields = rng.sample(dataclasses.fields(Settings), 20)
            query = {field.name: any_value(rng, field) for field in fields}
            query["data"] = rng.choice(["classroom", "films"])
            visitor.open(page.replace("group", ""), urlencode(query, doseq=True))
            assert "data" in visitor.pages


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("experiments", "study=bestsellers&groups=1000&size=2"),
        ("experiments", "study=bestsellers&strategy=copeland&groups=1000&size=20&k=1"),
        ("timeline", "stride=20&window=3200&links=70&minimum=1"),
    ],
)
def test_the_heaviest_links_leave_no_work_behind(server, page, query):
    with connection(server.url) as visitor:
        visitor.patience = PATIENCE_SECONDS
        visitor.open(page, query)
        if visitor.polling and b"Stop" in visitor.sent:
            visitor.push("Stop")
        wait_until(lambda: is_idle(psutil.Process(server.pid)), seconds=120)


def is_idle(process):
    before = sum(process.cpu_times()[:2])
    sleep(0.3)
    return sum(process.cpu_times()[:2]) - before < 0.015
