"""The shortlist, and what the members' answers change."""

import re

import pytest

from engine.workspace import Poll, Workspace
from engine.workspace.polls import VETO, Option

GROUP = ["15", "73"]


def test_a_shortlist_mixes_known_and_unknown_titles(group_page):
    page = group_page(["filters"], members=GROUP)
    page.set("text_area", "only", "toy story\n\nThe Matrix (1999)\nOppenheimer\ntoy story")
    assert (page.linked("only"), page.linked("typed")) == (["1", "2571"], ["Oppenheimer"])
    assert set(page.doc.titles) == {"Toy Story (1995)", "The Matrix (1999)"}
    assert "“Oppenheimer” is unknown to this data, whose catalogue ends in 2016" in page.notes
    assert len(page.press("Shortlist: only these 3").doc.titles) == 10


def test_a_near_title_is_offered_and_not_assumed(group_page):
    page = group_page(["filters"], members=GROUP).set("text_area", "only", "Toy Storey")
    assert page.linked("only") == []
    assert page.press("Toy Story (1995)").doc.titles == ["Toy Story (1995)"]


def test_a_name_that_several_films_have_is_not_called_unknown(group_page):
    notes = group_page(members=GROUP, only="1", typed="Hamlet").notes
    assert "several films" in notes and "unknown" not in notes


@pytest.mark.parametrize("known", [[], ["1"]])
def test_one_press_puts_the_whole_shortlist_to_the_members(group_page, known):
    key, workspace = Workspace.create()
    page = group_page(workspace=key, members=GROUP, only=known, typed=["Barbie", "1917"])
    page.press("Put it to a vote")
    labels = Poll.put_to(workspace, "films", GROUP).latest_round().labels
    assert labels == ["Toy Story (1995)"] * len(known) + ["Barbie", "“1917”"]  # not item 1917


@pytest.fixture
def voted(group_page, films, untested):
    """The page after the members have given these marks, by option, and they were revealed."""

    def voted_(marks, guests=()):
        key, workspace = Workspace.create()
        group = GROUP + [workspace.add_guest("films", name) for name in guests]
        labels = films.labels_of(option for option in marks if option in films.items)
        options = [Option(labels[o], o) if o in labels else Option(o) for o in marks]
        poll = Poll.create(workspace, options, data="films", members={m: m for m in group})
        asked = poll.latest_round()
        for voter in poll.voters(asked):
            own = [given[group.index(voter.person)] for given in marks.values()]
            poll.cast(asked, voter.id, dict(enumerate(own)))
        poll.reveal(asked)
        return group_page(["share"], workspace=key, members=group)

    return voted_


def test_answers_replace_the_predictions_and_the_page_says_what_changed(group_page, voted, films):
    predicted = group_page(members=GROUP, k=3).doc.titles
    first, second, third = (films.items[list(films.labels).index(title)] for title in predicted)
    page = voted({first: (1, 2), second: (3, None), third: (5, 5)})
    assert page.doc.titles[0] == predicted[2]
    assert page.doc.cells[0] == ["100", "100", "100"]
    assert page.doc.cells[page.doc.titles.index(predicted[1])][1].startswith("~")
    assert f"changed from {predicted[0]} to {predicted[2]}" in page.doc.text("changed")
    assert page.doc.texts("move")[0] == "▲2"
    assert page.report().cells == page.doc.cells
    assert re.search(r"rated .* 1 out of 5, where we predicted \d\.\d", page.doc.text("changed"))
    assert page.press("Back to the predictions").doc.titles[:3] == predicted


def test_a_new_shortlist_is_not_hidden_by_an_earlier_vote(group_page, voted, films):
    key = voted({"1": (1, 2), "2": (3, 4)}).app.session_state["_access"].workspace
    page = group_page(members=GROUP, workspace=key, only=["1", "296"])
    assert set(page.doc.titles) == set(films.labels_of(["1", "296"]).values())
    assert "Put it to a vote" in [button.label for button in page.app.button]


@pytest.mark.parametrize("third", ["3", "Wonka"])
def test_a_veto_in_the_vote_rules_its_option_out(voted, third):
    doc = voted({"1": (5, VETO), "2": (2, 2), third: (1, 1)}).doc
    assert doc.titles[0] == "Jumanji (1995)"
    assert "Ruled out by a veto: Toy Story (1995)" in doc.text("changed")


def test_an_unknown_title_can_win_and_a_guest_counts_by_answering(voted):
    page = voted({"1": (2, None, 1), "Wonka": (5, 4, 5)}, guests=["Noor"])
    assert (page.doc.text("title"), page.doc.names[-1]) == ("Wonka", "Noor")
    assert page.doc.cells[1][1] == "~3.0"
    assert page.doc.text("verdict") == "It is everyone's first choice."
    assert page.report().cells == page.doc.cells
    assert "Noor" not in page.report("Report, no names").html + page.csv("List as CSV, no names")
