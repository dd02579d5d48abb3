import random
from time import sleep

import pandas as pd
import pytest
from markupsafe import escape

from dashboard.session import current
from engine import load
from engine.evaluation import over_time
from engine.network import DETECTORS, OPTIONS
from engine.text.timeline import date_range, excess
from tests.support.planted import MARKUP, QUERY

TABS = ["story", "group", "quality", "export"]


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


def finished(app):
    """The page once all that runs behind it has ended."""
    while app.get("progress"):
        sleep(0.1)
        app.run()
    assert not app.exception
    return app


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def query(app, key):
    value = app.query_params.get(key)
    return value[0] if isinstance(value, list) else value


@pytest.fixture
def on(visit, monkeypatch):
    """Visits the page with a data set in place of the samples."""

    def on_(data, **query):
        monkeypatch.setattr(current, "dataset", lambda: data)
        return finished(visit("timeline", **query))

    return on_


def test_the_headline_is_the_planted_merge_and_leads_to_it(on, story):
    (merge,) = story.events
    app = on(story.data, **QUERY)
    assert f"strongest change came <b><bdi>{date_range(merge.start, merge.end)}" in html(app)
    assert "Play to see the 1 change that held up" in html(app)
    assert escape(merge.sentence) in html(app)
    press(app, "Show me")
    wanted = {"snapshot": merge.step, "beside": merge.step - 1, "community": merge.community}
    assert {key: int(query(app, key)) for key in wanted} == wanted


def test_where_nothing_changed_the_headline_says_so(on, story):
    early = story.data.subset(story.data.times < story[3].end.to_datetime64())
    app = on(early, **QUERY)
    assert "3 clear communities. <b><bdi>No merge, split" in html(app)
    assert "Show me" not in [button.label for button in app.button]


def test_an_item_shows_its_links_evidence_and_titles_as_text(on, story):
    shown = html(on(story.data, **QUERY, snapshot=1, item="2"))
    for item, link in story[1].evidence("2").iterrows():
        label = escape(story.data.labels_of([item])[item])
        assert f"{label}</bdi></button></td><td>{excess(link['people'], link['expected'])}" in shown
    assert escape(MARKUP) in shown
    assert "<img" not in shown


def test_a_community_shows_its_items_or_where_they_went(on, story):
    (gone,) = story[0].sizes.keys() - story[-1].sizes.keys()
    app = on(story.data, **QUERY, snapshot=0, community=gone)
    assert all(f'"item:{item}"' in html(app) for item in story[0].members(gone))
    assert len(app.get("plotly_chart")) == 1
    later = html(on(story.data, **QUERY, snapshot=999, community=gone))
    heir = story.names[story[-1].communities[story[0].members(gone)[0]]]
    assert "Where its 8 items went" in later
    assert f"{escape(heir)}</bdi></button></td><td>8</td>" in later


def test_a_community_takes_a_name_of_the_visitors_own_unless_another_has_it(on, story):
    (merge,) = story.events
    app = on(story.data, **QUERY, community=merge.community)
    app.text_input[0].set_value(story.names[merge.others[0]]).run()
    assert "already called" in app.toast[0].value
    app.text_input[0].set_value("<b>Mine</b>").run()
    assert "merges into “&lt;b&gt;Mine&lt;/b&gt;”" in html(app)
    assert "Mine" not in html(on(story.data, **QUERY))
    app.text_input[0].set_value("").run()
    assert escape(merge.sentence) in html(app)


def test_the_detectors_stand_side_by_side(on, story):
    app = on(story.data, **QUERY, timeline_tab="quality")
    assert all(f"{method.label}</span>" in html(app) for method in DETECTORS.values())
    for key in story.options.detector, "labelrank":
        usual = story.redetected(key).table()[["agreement", "modularity", "baseline"]].median()
        row = html(app).partition(f">{DETECTORS[key].label}</span>")[2].partition("</tr>")[0]
        assert "</td><td>".join(f"{value:.2f}" for value in usual) in row
    assert len(app.get("plotly_chart")) == 4


def test_the_groups_lists_are_the_engines_and_another_length_refits_nothing(on, story, monkeypatch):
    members = ["u0-0", "u1-1"]
    link = QUERY | {"members": members, "snapshot": 3, "timeline_tab": "group", "marks": "group"}
    then = over_time.group_over_time(story, members, k=3)[3]
    shown = html(on(story.data, **link, k=3))
    for rank, item in enumerate(then.recommended, 1):
        assert f'"item:{item}"' in shown.partition(f"<td>{rank}</td>")[2].partition("</td>")[0]
    monkeypatch.setattr(over_time, "fit_for_few", lambda *_: pytest.fail("refitted"))
    assert "<td>5</td>" in html(on(story.data, **link, k=5))


def test_the_papers_rule_is_one_choice_away_and_its_minimum_has_a_fixed_range(on, story):
    app = on(story.data, stride=100, timeline_tab="export")
    assert [slider.key for slider in app.slider] == ["set_links"]
    app.radio(key="set_rule").set_value("paper").run()
    top = app.slider(key="set_minimum").max
    app.slider(key="set_minimum").set_value(int(top)).run()
    assert (app.slider(key="set_minimum").max, int(query(app, "minimum"))) == (top, top)
    assert press(app, "Let the data choose").radio(key="set_rule").value == "taste"


def test_a_link_that_implies_the_papers_rule_keeps_it_when_that_option_moves(on, story):
    app = on(story.data, stride=100, links=0, timeline_tab="export")
    assert app.slider(key="set_links").set_value(3).run().radio(key="set_rule").value == "paper"


@pytest.mark.parametrize("seed", range(4))
def test_any_setting_of_the_controls_gives_a_page(on, story, seed):
    pick = random.Random(seed).choice
    link = {"window": pick([7, 30.4375, 182.625]), "stride": pick([60.875, 121.75])}
    link |= {"links": pick([1, 20]), "detector": pick(list(DETECTORS)), "timeline_tab": pick(TABS)}
    if seed % 2:
        link |= {name: pick(OPTIONS[name].choices) for name in ("same_time", "same_rating")}
        link |= {"minimum": pick([1, 20]), "links": pick([0, 20])}
    assert 'class="finding"' in html(on(story.data, **link))


def test_data_without_times_has_one_snapshot_and_says_why(visit):
    app = visit("timeline", data="classroom", size=2)
    assert any("has no times" in caption.value for caption in app.caption)
    assert not app.select_slider
    assert "too thin for a story" in html(app)


def test_too_short_a_step_is_refused_with_a_way_out(on, story):
    app = on(story.data, stride=0.001)
    assert "longer step" in app.info[0].value
    assert "Step" in [slider.label for slider in app.select_slider]
    assert "Reset the controls" in [button.label for button in app.button]


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    "rows",
    [
        {"user": ["a"], "item": ["x"]},
        {
            "user": list("aabbc"),
            "item": list("xyxyz"),
            "time": [f"{2000 + y}-01-01" for y in (0, 0, 9, 9, 20)],
        },
    ],
)
def test_scant_data_and_stale_links_still_give_a_finding(on, rows, tab):
    stale = {"snapshot": 99, "community": 99, "item": "x", "marks": "group"}
    assert 'class="finding"' in html(on(load(pd.DataFrame(rows)), timeline_tab=tab, **stale))
