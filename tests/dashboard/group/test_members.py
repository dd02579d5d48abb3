"""Who is in the group: drawn, chosen, guests, a sheet's people and the data's own groups."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.session.names import MADE_UP
from engine.data import Dataset, Scale
from engine.groups import cohesiveness
from engine.workspace import Workspace


def sliders(page):
    return {slider.label: slider.value for slider in page.app.slider}


def test_made_up_names_are_for_the_screen_with_the_id_at_hand(group_page, films_match, untested):
    page = group_page(["share"], members=["15", "73"])
    first, second = page.doc.names
    assert not first.startswith("User")
    assert f'title="{first} · User 15 · ' in page.doc.html
    assert f"{second} (User 73)" in page.csv()
    assert engine.recommend(films_match, ["15", "73"]).names == ["User 15", "User 73"]


def test_two_users_never_share_a_made_up_name(group_page, films):
    namesakes = films.users[[0, len(MADE_UP)]].tolist()
    assert len(set(group_page(members=namesakes).doc.names)) == 2


def test_clearing_the_members_leaves_an_empty_group_to_fill(group_page):
    page = group_page(["picker"]).set("multiselect", "members", [])
    assert "The group is empty" in page.notes
    assert page.app.multiselect(key="set_members").value == []
    assert len(page.set("multiselect", "members", ["15"]).doc.names) == 1


def test_the_slider_stands_at_a_chosen_groups_own_cohesiveness(group_page, films):
    group = engine.form_group(films, 3, "similar")
    page = group_page(members=group)
    assert sliders(page)["Cohesiveness"] == round(cohesiveness(films, group), 2) > 0.8
    page.set("slider", "cohesion", 0.2)
    assert (page.linked("members"), len(page.doc.names)) == ([], 3)


def test_every_size_can_be_drawn_from_the_example(group_page):
    page = group_page(["picker"])
    for size in 5, 2:
        assert len(page.set("slider", "size", size).doc.names) == size


def test_a_guest_counts_once_they_have_rated_and_ends_the_drawing_of_strangers(group_page):
    key, workspace = Workspace.create()
    guest = workspace.add_guest("films", "Noor")
    page = group_page(["picker"], workspace=key, members=["15", "73", guest])
    assert "Noor" not in page.doc.names
    assert "Noor is left out" in page.notes and "cannot be found" not in page.notes
    assert "Another group" not in page.buttons
    assert set(sliders(page)) == {"List length"}

    workspace.rate(guest, {"1": 5})
    assert page.run().doc.names[-1] == "Noor"
    assert "Little is known about Noor" in page.notes


def test_a_guest_and_a_member_of_one_name_can_both_be_chosen(group_page, upload, club):
    workspace, link = upload(club)
    guest = workspace.add_guest(link["data"], "P1")
    workspace.rate(guest, {"i0": 5})
    page = group_page(["picker"], **link, members=[guest])
    options = page.app.multiselect(key="set_members").options
    assert len(set(options)) == len(club.users) + 1
    assert page.set("multiselect", "members", [guest, "P1"]).doc.names == ["P1 (guest)", "P1"]


@pytest.fixture(scope="module")
def sheet():
    ratings = {
        "Ines": {"Ash": 5, "Birch": 4, "Cedar": 2},
        "Remy": {"Ash": 3, "Birch": 5, "Cedar": 4, "Tallow": 1},
        "Mira": {"Birch": 4, "Cedar": 3, "Tallow": 1},
    }
    rows = [(user, *rating) for user, own in ratings.items() for rating in own.items()]
    return Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating"]), scale=Scale(1, 5))


def test_a_sheet_opens_on_everyones_own_ratings_with_the_gaps_marked(group_page, upload, sheet):
    page = group_page(**upload(sheet)[1])
    cells = pd.DataFrame([row[:-1] for row in page.doc.cells], page.doc.titles, page.doc.names)
    assert page.doc.text("title") == "Birch"
    assert cells.loc["Birch"].to_dict() == {"Ines": "4.0", "Mira": "4.0", "Remy": "5.0"}
    gaps = cells.stack().str.startswith("~")
    assert set(gaps.index[gaps]) == {("Ash", "Mira"), ("Tallow", "Ines")}
    assert page.doc.bars.loc["Ines", ["points", "got", "possible"]].tolist() == [80, 4, 5]
    assert "Cohesiveness" not in sliders(page)


def test_what_every_rater_disliked_is_never_a_success(group_page, upload, sheet):
    doc = group_page(**upload(sheet)[1], members="Ines", rated=0).doc
    assert doc.text("title") == "Tallow"
    assert doc.text("beware") == "Beware: both people who rated it gave it 1 out of 5."
    assert "100%" not in doc.text()


@pytest.fixture(scope="module")
def households(club):
    groups = {str(n): [f"P{3 * n + camp}" for camp in range(3)] for n in range(20)}
    choices = {group: [f"i{80 + int(group) % 2}", f"i{82 + int(group) % 2}"] for group in groups}
    return replace(club, groups=groups, choices=choices | {"7": ["i81"]})


def test_data_with_groups_opens_on_one_and_offers_the_others(group_page, upload, households):
    page = group_page(["picker"], **upload(households)[1])
    opening = page.app.selectbox(key="set_group").value
    assert page.doc.names == list(households.groups[opening])
    assert "Cohesiveness" not in sliders(page)
    assert page.press("Another group").linked("group") not in ([], [opening])

    page.set("selectbox", "group", "7")
    result = engine.recommend(engine.fit(households), households.group("7"))
    assert page.doc.titles == list(households.labels_of(result.items).values())
    assert page.doc.text("context").startswith("Group 7, ")
    assert "drawn from the data" in page.press("Draw a group of strangers instead").doc.text()


def test_other_data_opens_on_its_own_group_after_strangers_were_drawn(group_page, upload, sheet):
    _, link = upload(sheet)
    page = group_page(workspace=link["workspace"]).press("Another group")
    assert "All 3 people on the sheet" in page.set("selectbox", "data", link["data"]).doc.text()


def test_a_groups_past_choices_are_given_as_the_reason(group_page, upload, households):
    page = group_page(**upload(households)[1], group="7", why="i83", rated=1)
    assert "group chose" in page.doc.text("reasons")


def test_a_recorded_pick_feeds_the_model(group_page, upload, club):
    group = ["P0", "P3"]
    page = group_page(**upload(club)[1], members=group)
    model = engine.fit(club)
    (pick,) = engine.recommend(model, group, k=1).items
    page.press("We picked this").set("selectbox", "strategy", "average")
    taught = engine.recommend(model, engine.predictors.with_choices(club, group, [pick]))
    untaught = engine.recommend(model, group, exclude=[pick])
    assert not taught.scores.equals(untaught.scores)
    np.testing.assert_allclose(page.doc.numbers[:, :-1].T, 100 * taught.scores, atol=0.51)


def test_an_uploaded_score_file_is_a_predictor(group_page, upload, club, untested):
    workspace, link = upload(club)
    scores = pd.DataFrame(
        [(user, item, int(item[1:])) for user in club.users for item in club.items],
        columns=["user", "item", "score"],
    )
    key = workspace.keep_scores(link["data"], "production.csv", scores)
    page = group_page(["scoring", "share"], **link, members=["P0", "P1"], k=3)
    page.set("selectbox", "predictor", key)
    rated = set(club.ratings.query("user in ['P0', 'P1']")["item"])
    best = [item for item in club.items[::-1] if item not in rated][:3]
    assert page.doc.titles == page.report().titles == list(club.labels_of(best).values())
    assert "Predictor: production.csv" in page.buttons
