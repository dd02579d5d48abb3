import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.errors import InputError
from engine.workspace import Poll, Workspace, download, reopen
from engine.workspace.invitations import admit, end_invitation, invite_voters, open_invitations
from engine.workspace.options import Option, checked_options
from engine.workspace.polls import VETO

FOOD = ["Thai", "Pizza", "Sushi"]


@pytest.fixture
def poll(workspace):
    return Poll.create(workspace, FOOD, "Where?")


def hold(poll, **ballots):
    """Everyone votes on a device of their own, and the host reveals the result."""
    now = poll.latest_round()
    for name, marks in ballots.items():
        poll.cast(now, poll.join(name, device=name), dict(enumerate(marks)), finished=True)
    poll.reveal(now)
    return poll.result(now)


def test_a_poll_is_counted_as_the_engine_counts_the_same_table(poll):
    stars = np.random.default_rng(0).integers(1, 6, (7, 3)).astype(float)
    stars[[0, 3], [1, 2]] = np.nan
    table = pd.DataFrame(stars, list("abcdefg"), FOOD)
    ballots = {
        name: [None if np.isnan(s) else int(s) for s in row] for name, row in table.iterrows()
    }
    assert str(hold(poll, **ballots)) == str(engine.vote(table))


def test_a_veto_rules_out_the_favourite(poll):
    result = hold(poll, Ana=[5, 2, 1], Ben=[5, 2, 1], Cy=[VETO, 2, 1])
    assert (result.winner, result.vetoed) == ("Pizza", {"Thai": ["Cy"]})


def test_nothing_comes_out_before_the_reveal_and_nothing_goes_in_after(poll):
    now = poll.latest_round()
    with pytest.raises(InputError, match="Nobody has voted"):
        poll.reveal(now)
    ana = poll.join("Ana", "phone")
    poll.cast(now, ana, {0: 5, 1: 1})
    for peek in poll.result, poll.revealed_marks:
        with pytest.raises(InputError, match="hidden until"):
            peek(now._replace(revealed=True))
    poll.reveal(now)
    for change in lambda: poll.cast(now, ana, {0: 1}), lambda: poll.remove_voter(ana):
        with pytest.raises(InputError, match="no longer change"):
            change()
    assert poll.marks(now, ana) == {0: 5, 1: 1}


def test_a_device_cannot_take_over_a_voter_who_has_started(poll):
    now = poll.latest_round()
    ana = poll.join("Ana", "host")
    with pytest.raises(InputError, match="another device"):
        poll.take_turn(ana, "phone")
    poll.cast(now, ana, {0: 5})
    poll.pass_on("host")
    assert poll.voter_on("host", now) is None
    with pytest.raises(InputError, match="already started"):
        poll.take_turn(ana, "host", as_host=True)


def test_a_device_is_one_voter_and_names_are_told_apart(poll):
    names = "Sam", "sam", "", "Again"
    ids = [poll.join(name, device) for name, device in zip(names, "abca", strict=True)]
    assert [voter.name for voter in poll.voters(poll.latest_round())] == ["Sam", "sam 2", "Voter 3"]
    assert ids[0] == ids[3]


@pytest.mark.parametrize("marks", [{3: 1}, {-1: 1}, {0: 6}, {0: 0}, {0: 2.5}, {0: "yes"}])
def test_a_mark_off_the_ballot_is_refused_with_the_rest_of_its_message(poll, marks):
    now, ana = poll.latest_round(), poll.join("Ana", "phone")
    with pytest.raises(InputError, match="1 to 5 stars"):
        poll.cast(now, ana, {1: 3} | marks)
    assert poll.marks(now, ana) == {}


def test_a_voter_of_one_poll_cannot_vote_in_another(poll, workspace):
    other = Poll.create(workspace, FOOD)
    with pytest.raises(InputError, match="removed"):
        other.cast(other.latest_round(), poll.join("Ana", "phone"), {0: 5})


def test_the_next_round_makes_up_for_the_last_and_a_tie_owes_nobody(poll):
    ballots = {"Ana": [5, 3, 1], "Ben": [5, 3, 1], "Cy": [1, 2, 5]}
    assert hold(poll, **ballots).gives_up_most == ["Cy"]
    poll.next_round(["Tea", "Coffee"])
    with pytest.raises(InputError, match="still open"):
        poll.next_round(FOOD)
    assert hold(poll, Ana=[5, 1], Ben=[1, 5]).tied == ["Tea", "Coffee"]
    poll.next_round(FOOD, strategy="sdaa")
    assert hold(poll, **ballots, Newcomer=[5, 3, 1]).winner == "Sushi"
    first, _, third = poll.rounds()
    assert (poll.result(first).winner, third.place) == ("Thai", 3)


def test_a_removed_voter_is_not_counted_and_earlier_rounds_stand(poll):
    before = str(hold(poll, Ana=[5, 1, 1], Ben=[4, 5, 1]))
    poll.next_round(FOOD)
    first, second = poll.rounds()
    for name in "Ben", "Prankster":
        poll.cast(second, poll.join(name, name), {0: VETO})
        poll.remove_voter(poll.voter_on(name, second).id)
    assert [(voter.name, voter.answered) for voter in poll.voters(second)] == [
        ("Ana", 0),
        ("Ben", 0),
    ]
    assert str(poll.result(first)) == before


def test_the_last_place_goes_to_exactly_one_of_those_who_rush_for_it(poll, monkeypatch):
    monkeypatch.setattr("engine.workspace.polls.MOST_VOTERS", 5)
    with ThreadPoolExecutor(8) as pool:
        tries = [pool.submit(poll.join, "Sam", str(device)) for device in range(8)]
    assert sum("is full" in str(attempt.exception()) for attempt in tries) == 3
    assert len({voter.name for voter in poll.voters(poll.latest_round())}) == 5


def test_a_list_goes_to_its_members_alone_and_can_be_set_aside(workspace):
    options = [Option("Heat (1995)", "6"), Option("Heat (1995)", "7"), "Barbie"]
    poll = Poll.create(workspace, options, data="films", members={"1": "Ana", "2": "Ben"})
    assert poll.latest_round().labels == ["Heat (1995)", "Heat (1995) 2", "Barbie"]
    with pytest.raises(InputError, match="members of one group"):
        poll.join("Stranger", "phone")
    assert Poll.put_to(workspace, "films", ["2", "1", "3"]) == poll
    assert (
        Poll.put_to(workspace, "films", ["3", "4"]) is Poll.put_to(workspace, "music", "12") is None
    )
    poll.set_aside()
    assert Poll.put_to(workspace, "films", ["1", "2"]) is None


def test_an_invitation_lasts_until_it_is_ended_or_another_vote_follows_the_result(poll, workspace):
    invite_voters(poll)
    (token,) = open_invitations(workspace)
    second = Poll.create(workspace, FOOD)
    assert admit(token) == poll, "it is still under way"
    hold(poll, Ana=[5, 1, 1])
    assert admit(token) == poll, "phones need it to see the result"
    invite_voters(second)
    Poll.create(workspace, FOOD)
    assert list(open_invitations(workspace).values()) == [second]
    end_invitation(workspace, second.id)
    assert open_invitations(workspace) == {}


def test_a_download_keeps_every_round_and_no_invitation(poll):
    result = hold(poll, Ana=[5, VETO, 1], Ben=[2, 5, None])
    poll.next_round(["Tea", "Coffee"], "And then?", "sdaa")
    poll.cast(poll.latest_round(), poll.join("Ana", "Ana"), {1: 4})
    invite_voters(poll)
    _, workspace = reopen(download(poll.workspace))
    (copy,) = Poll.all(workspace).values()
    first, second = copy.rounds()
    assert (copy.rounds(), copy.earlier()) == (poll.rounds(), poll.earlier())
    assert str(copy.result(first)) == str(result)
    assert copy.marks(second, copy.voter_on("Ana", second).id) == {1: 4}
    assert open_invitations(workspace) == {}


def test_a_deleted_poll_leaves_no_trace(poll, workspace):
    hold(poll, Wilhelmina=[5, 1, 1])
    poll.delete()
    assert not any(word in workspace.path.read_bytes() for word in (b"Wilhelmina", b"Sushi"))
    with pytest.raises(InputError, match="deleted"):
        poll.latest_round()


def test_every_vote_that_was_acknowledged_survives_a_kill():
    key, workspace = Workspace.create()
    poll = Poll.create(workspace, FOOD)
    code = f"""
from engine.workspace import Poll, Workspace
poll = Poll(Workspace.open({key!r}), {poll.id!r})
for number in range(200):
    poll.cast(poll.latest_round(), poll.join("", str(number)), {{0: 1 + number % 5, 2: 3}})
    print(number, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as voting:
        acknowledged = [int(voting.stdout.readline()) for _ in range(20)]
        voting.kill()
    now = poll.latest_round()
    for number in acknowledged:
        assert poll.marks(now, poll.voter_on(str(number), now).id) == {0: 1 + number % 5, 2: 3}
    assert {voter.answered for voter in poll.voters(now)} <= {0, 2}, "no ballot is half saved"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no options"),
        (["Thai", " ", "\u200b"], "only one option"),
        (["Thai", "Pizza", " thai"], "“thai” is on the list twice"),
        (["Caf\u00e9", "Cafe\u0301"], "twice"),
        (["Thai", "x" * 121], "has 121 characters"),
        (map(str, range(51)), "at most 50"),
    ],
)
def test_bad_options_are_refused_in_words_and_leave_no_poll(workspace, options, message):
    with pytest.raises(InputError, match=message):
        Poll.create(workspace, options)
    assert workspace.select("SELECT * FROM polls") == []


@given(st.lists(st.text(max_size=130), min_size=2, max_size=8))
def test_a_data_sets_titles_always_make_distinct_options(titles):
    options = checked_options(Option(title, f"id{n}") for n, title in enumerate(titles))
    assert len({option.label.casefold() for option in options if option.label}) == len(titles)
