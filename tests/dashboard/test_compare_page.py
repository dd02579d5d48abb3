import io
import re
from html import escape

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.views.compare import measures, naming
from engine import groups

TABS = ["members", "trade-off", "rounds", "measures"]


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def finding(app):
    return re.sub("<.*?>", "", re.search('class="finding".*?>(.*?)</p>', html(app))[1])


@pytest.fixture(scope="module")
def choice(films, films_match):
    return groups.ballot(films_match, engine.form_group(films, 3, "dissimilar"))


GROUP = {"size": 3, "preset": "dissimilar", "k": 4}


def test_the_page_shows_the_engines_advice_grid_and_lists(visit, choice, films):
    keys = ["average", "borda", "fairest"]
    app = visit("compare", compared=keys, **GROUP)
    results = [groups.decide(choice, key, 4) for key in keys]
    assert finding(app) == groups.advise(results[0], results[1:]).sentence
    rows = re.findall('<tr><th scope="row">.*?</tr>', html(app))
    lists = re.findall("<ol>.*?</ol>", html(app))
    for result, row, listed in zip(results, rows, lists, strict=True):
        shown = [int(points) for points in re.findall(r">(\d+)%", row)]
        assert shown[2:] == pytest.approx(100 * result.satisfied, abs=1)
        assert row.count("▼") == result.unhappy.sum()
        titles = [escape(label) for label in films.labels[result.positions]]
        assert re.findall("<span>(.*?)</span>", listed) == titles


def test_the_slider_walks_the_frontier_to_the_fairest_list(visit, choice):
    app = visit("compare", compare_tab="trade-off", **GROUP)
    slider = app.slider(key="set_frontier_point")
    assert "No list has a higher mean" in html(slider.set_value(1).run())
    app.slider(key="set_frontier_point").set_value(int(slider.max)).run()
    worst = int(re.search(r"worst-off (\d+)%", html(app))[1])
    assert worst == pytest.approx(100 * groups.decide(choice, "fairest", 4).worst_off, abs=1)
    assert float(np.ravel(app.query_params["floor"])[0]) == pytest.approx(worst / 100, abs=0.01)


def test_rounds_are_the_engines_with_and_without_memory(visit, choice):
    app = visit("compare", compare_tab="rounds", rounds=4, round_strategy="sdaa", **GROUP)
    shown = re.search(r"After 4 rounds.*?<b>(\d+)%.*?<b>(\d+)%", html(app)).groups()
    ends = [groups.play_rounds(choice, key, 4).cumulative[-1].min() for key in ("average", "sdaa")]
    assert [int(points) / 100 for points in shown] == pytest.approx(ends, abs=0.01)


def test_every_strategy_at_once_for_twenty_members(visit):
    shown = html(visit("compare", compare_all=1, size=20, rated=1, weights=[2] + [1] * 19))
    assert shown.count("<ol>") == len(list(engine.STRATEGIES)) + 1
    assert "Merged profile" in shown


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "query",
    [
        {"members": ["15"], "k": 1, "threshold": 0, "compared": ["merged-profile"], "floor": 1},
        {"compared": ["gone"], "round_strategy": "borda", "rivals": ["x"], "threshold": 1},
        {"data": "classroom", "members": ["u1", "u5", "u9"], "k": 50, "compare_all": 1},
    ],
)
def test_extremes_and_stale_links_still_give_advice(visit, query, tab):
    assert re.match("Use|Stay with", finding(visit("compare", compare_tab=tab, **query)))


def test_strategies_that_always_agree_keep_the_group_and_say_so(visit):
    app = visit("compare", data="classroom", size=2, rivals=["average", "sdaa"])
    before = html(app)
    app.session_state["rival_menu"] = True
    next(b for b in app.run().button if b.label.startswith("Find a group")).click().run()
    assert "agreed on every group" in app.toast[0].value
    assert html(app) == before


def test_the_download_has_a_row_for_each_strategy_and_member(choice):
    results = {key: groups.decide(choice, key, 4) for key in ("average", "fairest")}
    table = pd.read_csv(io.BytesIO(measures.spreadsheet(results)))
    fairest = table[table["strategy"] == "Fairest"]
    assert len(table) == 6
    assert fairest["satisfaction"].tolist() == pytest.approx(results["fairest"].satisfied, abs=1e-4)
    assert (fairest["group_worst_off"] == fairest["satisfaction"].min()).all()


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_crowded_names_stay_apart_and_inside_the_chart(level):
    labels = ["name"] * 24
    pixels = naming.height(labels)
    names = naming.names(labels, [(0, level)] * 24, [1] * 24, ["red"] * 24, (0, 1), pixels)
    heights = pd.Series([name["ay"] for name in names]).sort_values()
    assert heights.between(0, 1 + 1e-9).all()
    assert heights.diff().min() * pixels > 18
