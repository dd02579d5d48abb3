from html import escape

import pandas as pd
import pytest

from dashboard.session import current
from engine import load
from engine.evaluation import over_time
from engine.network import DETECTORS, neighbours
from tests.support.planted import MARKUP, QUERY

TABS = ["story", "group", "quality", "export"]


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def on(visit, monkeypatch):
    """Visits the page with a data set in place of the samples."""

    def on_(data, **query):
        monkeypatch.setattr(current, "dataset", lambda: data)
        return visit("timeline", **query)

    return on_


def test_the_story_has_the_events_of_the_step(on, story):
    (merge,) = (event for event in story.events if event.kind == "merge")
    shown = html(on(story.data, **QUERY, snapshot=merge.step))
    assert shown.count(escape(merge.sentence)) == 2  # in this step, and among the largest


def test_an_item_shows_its_neighbours_and_its_title_as_text(on, story):
    shown = html(on(story.data, **QUERY, snapshot=1, item="2"))
    for near in neighbours(story.data, story[1], 2).itertuples():
        assert (
            f"{escape(near.label)}</td><td>{near.distance}</td><td>{near.correlation:.2f}" in shown
        )
    assert escape(MARKUP) in shown
    assert "<img" not in shown


def test_a_community_shows_its_items_or_when_it_lived(on, story):
    (gone,) = story[0].sizes.keys() - story[-1].sizes.keys()
    app = on(story.data, **QUERY, snapshot=0, community=gone, timeline_tab="export")
    assert all(
        f"<td>{label}</td>" in html(app) for label in story.data.labels[story[0].members(gone)]
    )
    assert len(app.get("plotly_chart")) == 1
    later = on(story.data, **QUERY, snapshot=999, community=gone)
    assert any("not in this snapshot" in caption.value for caption in later.caption)


def test_the_detectors_stand_side_by_side(on, story):
    app = on(story.data, **QUERY, timeline_tab="quality")
    assert all(escape(method.label) in html(app) for method in DETECTORS.methods())
    assert f"(shown above)</td><td>{story.table()['modularity'].median():.2f}<" in html(app)
    assert len(app.get("plotly_chart")) == 4


def test_the_groups_lists_are_the_engines_and_another_length_refits_nothing(on, story, monkeypatch):
    members = ["u0-0", "u1-1"]
    query = QUERY | {"members": members, "snapshot": 3, "timeline_tab": "group", "marks": "group"}
    moment = over_time.group_over_time(story, members, k=3)[3]
    shown = html(on(story.data, **query, k=3))
    for rank, label in enumerate(story.data.labels[moment.recommended], 1):
        assert f"<td>{rank}</td><td>{escape(label)}" in shown
    monkeypatch.setattr(over_time, "fit", lambda *_: pytest.fail("refitted"))
    assert "<td>5</td>" in html(on(story.data, **query, k=5))


def test_a_control_rebuilds_the_network_and_the_data_can_choose_again(on, story):
    app = on(story.data, item="2", timeline_tab="export")
    derived = app.slider(key="set_minimum").value
    app.slider(key="set_minimum").set_value(derived + 1).run()
    assert app.query_params["minimum"] in (str(derived + 1), [str(derived + 1)])
    next(button for button in app.button if button.label == "Let the data choose").click().run()
    assert app.slider(key="set_minimum").value == derived


def test_data_without_times_has_one_snapshot_and_says_why(visit):
    app = visit("timeline", data="classroom", size=2)
    assert any("has no times" in caption.value for caption in app.caption)
    assert not app.select_slider
    assert "satisfaction with its list is" in html(app)


def test_too_short_a_step_is_refused_with_a_way_out(on, story):
    app = on(story.data, stride=0.001)
    assert "longer step" in app.info[0].value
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
