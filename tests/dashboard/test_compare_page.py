import io
from html.parser import HTMLParser

import pandas as pd
import pytest

import engine
from dashboard.views.compare import measures, naming
from engine import groups

TABS = ["members", "trade-off", "rounds", "measures"]
GROUP = {"size": 3, "preset": "dissimilar", "k": 4}


class Texts(HTMLParser):
    """The pieces of text within each element of this tag or class."""

    def __init__(self, wanted):
        super().__init__()
        self.wanted, self.found, self.open = wanted, [], []

    def handle_starttag(self, tag, attributes):
        if self.wanted in (tag, *(dict(attributes).get("class") or "").split()):
            self.found.append([])
            self.open = [tag]
        elif self.open and tag == self.open[0]:
            self.open.append(tag)

    def handle_endtag(self, tag):
        if self.open and tag == self.open[0]:
            self.open.pop()

    def handle_data(self, data):
        if self.open:
            self.found[-1].append(data)


def texts(app, wanted):
    parser = Texts(wanted)
    parser.feed(" ".join(element.proto.body for element in app.get("html")))
    return parser.found


def said(app, wanted):
    return "".join(texts(app, wanted)[0])


@pytest.fixture(scope="module")
def scored(films, films_match):
    return groups.ballot(films_match, engine.form_group(films, 3, "dissimilar"))


@pytest.mark.parametrize("measure", groups.MEASURES)
def test_it_starts_from_the_strategy_in_use_and_shows_the_engines_figures(
    visit, scored, films, measure
):
    query = {"strategy": "borda", "compared": ["average", "fairest"], "satisfaction": measure}
    app = visit("compare", **query, **GROUP)
    usual = groups.decide(scored, "borda", 4, measure=measure)
    results = [usual, usual.under("average"), usual.under("fairest")]
    _, *rows = texts(app, "tr")
    assert ["In use" in row for row in rows] == [True, False, False]
    for result, row, listed in zip(results, rows, texts(app, "ol"), strict=True):
        assert row[0] == result.label
        assert ("Advised for this group" in row) == (
            result is groups.advise(usual, results[1:]).choice
        )
        assert row[-6:] == [
            f"{result.group_satisfaction:.0%}",
            f"{result.unhappy.sum()} of 3",
            f"{result.served.sum()} of 3",
            *(f"{points}%" for points in result.points),
        ]
        assert listed == films.labels[result.positions].tolist()
    assert len(texts(app, "under")) == 1 + sum(result.unhappy.sum() for result in results)
    assert said(app, "finding").startswith("For this group")
    assert "this one group" in said(app, "context")


def test_every_point_of_the_frontier_can_become_the_groups_list(visit):
    app = visit("compare", compare_tab="trade-off", size=4, seed=2, k=6)
    points = int(app.slider(key="set_frontier_point").max)
    for number in 1, points // 2 + 1, points:
        app.slider(key="set_frontier_point").set_value(number).run()
        (listed,) = texts(app, "ol")
        app.button(key="adopt_point").click().run()
        link = dict(app.query_params) | {"compare_tab": "members"}
        assert texts(visit("compare", **link), "ol")[0] == listed
        assert texts(app, "ol") == [listed] and app.button(key="adopt_point").disabled


def test_rounds_are_the_engines_with_and_without_memory(visit, scored):
    app = visit("compare", compare_tab="rounds", rounds=4, round_strategy="ltp", **GROUP)
    before, after = (
        groups.play_rounds(scored, key, 4).cumulative[-1] for key in ("average", "ltp")
    )
    shown = [int(text[:-1]) for text in texts(app, "aside")[0] if text.endswith("%")]
    assert shown == pytest.approx([100 * before.min(), 100 * after.min()], abs=1)


def test_every_strategy_at_once_for_twenty_members(visit):
    app = visit("compare", compare_all=1, size=20, rated=1, weights=[2] + [1] * 19)
    assert [row[0] for row in texts(app, "tr")[1:]] == [
        *engine.STRATEGIES.labels().values(),
        "Merged profile",
    ]


def test_a_list_of_everything_is_compared_by_its_top_pick(visit):
    app = visit("compare", data="classroom", members=["u1", "u5", "u9"])
    assert {len(listed) for listed in texts(app, "ol")} == {1}
    assert "only top picks are compared" in said(app, "context")


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "query",
    [
        {"members": ["15"], "k": 1, "threshold": 0, "compared": ["merged-profile"], "floor": 1},
        {"compared": ["gone", "borda"], "round_strategy": "borda", "rivals": ["x"], "threshold": 1},
        {"data": "classroom", "size": 2, "k": 50, "compare_all": 1, "combine": "profiles"},
    ],
)
def test_extremes_and_stale_links_still_give_advice(visit, query, tab):
    assert said(visit("compare", compare_tab=tab, **query), "finding").startswith("For this group")


def test_strategies_that_always_agree_keep_the_group_and_say_so(visit):
    app = visit("compare", data="classroom", size=2, k=2, rivals=["average", "sdaa"])
    before = texts(app, "tr")
    app.session_state["rival_menu"] = True
    next(b for b in app.run().button if b.label.startswith("Find a group")).click().run()
    assert "agreed on every group" in app.toast[0].value
    assert texts(app, "tr") == before


def test_the_download_has_a_row_for_each_strategy_and_member(scored):
    results = {key: groups.decide(scored, key, 4) for key in ("average", "fairest")}
    table = pd.read_csv(io.BytesIO(measures.spreadsheet(results)))
    fairest = table[table["strategy"] == "Fairest"]
    assert len(table) == 6
    assert fairest["satisfaction"].tolist() == pytest.approx(results["fairest"].satisfied, abs=1e-4)
    assert (table["got"] / table["possible"]).tolist() == pytest.approx(
        table["satisfaction"], abs=1e-3
    )
    assert (fairest["group_worst_off"] == fairest["satisfaction"].min()).all()


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_crowded_names_stay_apart_and_inside_the_chart(level):
    labels = ["name"] * 24
    pixels = naming.height(labels)
    names = naming.names(labels, [(0, level)] * 24, [1] * 24, ["red"] * 24, (0, 1), pixels)
    heights = pd.Series([name["ay"] for name in names]).sort_values()
    assert heights.between(0, 1 + 1e-9).all()
    assert heights.diff().min() * pixels > 18
