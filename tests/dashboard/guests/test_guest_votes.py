"""The Vote and Join pages without a browser. The ballot itself is tested in one."""

import pytest

from engine.workspace import Poll
from engine.workspace.invitations import invite_voters, open_invitations
from engine.workspace.polls import VETO

ODD = ["<img src=x onerror=alert(1)>", "M*A*S*H ![](http://x.test/a) $x$", "=1+1"]


def cast(poll, **ballots):
    now = poll.latest_round()
    known = {voter.name: voter.id for voter in poll.voters(now)}
    for name, marks in ballots.items():
        voter = known.get(name) or poll.join(name, device=name)
        poll.cast(now, voter, dict(enumerate(marks)), finished=True)


def token_of(poll):
    invite_voters(poll)
    return next(t for t, target in open_invitations(poll.workspace).items() if target == poll)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "no options"),
        ("Thai\nthai", "on the list twice"),
        ("a\n" + "b" * 200, "200 characters"),
    ],
)
def test_bad_options_get_a_message_and_stay_to_be_mended(visit, press, words, typed, message):
    app = visit("vote")
    app.text_area[0].set_value(typed)
    press(app, "Vote on this device")
    assert message in words(app)
    assert app.text_area[0].value == typed


def test_votes_stay_hidden_until_the_reveal_and_the_next_round_remembers(visit, press, words, mine):
    key, workspace = mine
    app = visit("vote", workspace=key)
    app.text_area[0].set_value("Thai, Pizza, Sushi")
    press(app, "Vote on this device")
    (poll,) = Poll.all(workspace).values()
    cast(poll, Ana=[5, 3, 1], Ben=[5, 3, 1], Cy=[1, 2, 5])
    phone = visit("join", invitation=token_of(poll))
    assert "Cy" not in words(phone)
    app = visit("vote", workspace=key)  # with no vote named, the page finds the one under way
    assert "<b>3</b> of 3 have voted" in words(app)
    assert "The winner" not in words(app) + words(phone)

    press(app, "Reveal the result")
    for page in app, phone.run():
        assert "<li><bdi>Thai</bdi></li>" in words(page)
        assert "Cy gives up most" in words(page)
    press(app, "Next round, same people")
    assert app.text_area[0].value == "Pizza\nSushi"
    assert "Give more say to Cy" in app.checkbox[0].label
    press(app, "Start the round")
    cast(poll, Ana=[5, 1], Ben=[5, 1], Cy=[1, 5])
    press(app.run(), "Reveal the result")
    assert "<li><bdi>Sushi</bdi></li>" in words(app)
    assert "Cy had more say" in words(app)


def test_a_tie_is_called_a_tie_and_can_be_voted_on_again(visit, press, words, mine):
    key, workspace = mine
    poll = Poll.create(workspace, ["Tea", "Milk", "Coffee"])
    cast(poll, Ana=[5, 1, 3], Ben=[3, 1, 5])
    app = visit("vote", workspace=key)
    press(app, "Reveal the result")
    assert "It is a tie" in words(app)
    assert "The winner" not in words(app)
    press(app, "Vote again on the tied options")
    assert sorted(app.text_area[0].value.split()) == ["Coffee", "Tea"]


def test_options_and_names_are_text_on_every_screen(visit, press, mine):
    key, workspace = mine
    poll = Poll.create(workspace, ODD, question=ODD[0])
    cast(poll, **{ODD[0]: [5, 4, VETO], ODD[1]: [3, 5, 1]})
    token_of(poll)
    app = visit("vote", workspace=key)
    for step in "Vote on this device", "Reveal the result", "Next round, same people", "New vote":
        markup = " ".join(element.proto.body for element in app.get("html"))
        markdown = [e.value for e in (*app.caption, *app.markdown)]
        markdown += [widget.label for widget in (*app.button, *app.checkbox)]
        assert "<img src=x" not in markup
        assert not any(odd in text for odd in ODD[:2] for text in markdown)
        press(app, step)


def test_a_voter_who_types_their_name_again_is_the_same_voter(visit, press, mine):
    _, workspace = mine
    poll = Poll.create(workspace, ["Tea", "Coffee"])
    cast(poll, Ana=[5, 1])
    poll.pass_on("Ana")
    poll.reveal(poll.latest_round())
    poll.next_round(["Cake", "Pie"])
    phone = visit("join", invitation=token_of(poll))
    phone.text_input(key="guest_name").set_value("ana")
    press(phone, "Start voting")
    assert [(v.name, v.has_device) for v in poll.voters(poll.latest_round())] == [("Ana", True)]


def test_the_hosts_own_address_shows_a_stranger_no_vote(visit, words, mine):
    poll = Poll.create(mine[1], ["Secret plan", "Other"])
    said = words(visit("vote", poll=poll.id))
    assert "ask the host" in said
    assert "Secret plan" not in said


def test_a_list_goes_to_a_vote_and_the_answers_replace_the_predictions(visit, press, words, mine):
    key, workspace = mine
    app = visit(workspace=key, members=["15", "73"], k=3)
    press(app, "Put it to a vote")
    (poll,) = Poll.all(workspace).values()
    now = poll.latest_round()
    first, _, last = now.labels
    cast(poll, **{voter.name: [1, 2, 5] for voter in poll.voters(now)})
    group = visit(workspace=key, members=["15", "73"], k=3)
    assert "replaced the predictions" not in words(group), "not before the reveal"
    press(group, "Put it to a vote")
    assert len(Poll.all(workspace)) == 1, "the same list is not put twice"

    poll.reveal(now)
    group = visit(workspace=key, members=["15", "73"], k=3)
    assert f"changed from <bdi>{first}</bdi> to <bdi>{last}</bdi>" in words(group)
    press(group, "We picked this")
    assert f"The last pick was {last}" in words(group)
    assert "replaced the predictions" not in words(group)
