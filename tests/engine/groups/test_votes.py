"""`engine.vote`: people's own votes, with no data set and no model."""

import numpy as np
import pandas as pd
import pytest

from engine import STRATEGIES, InputError, aggregate, vote
from engine.groups import Round, metrics

NO = np.nan
DINNER = pd.DataFrame(
    [[5, 3, 2], [5, 3, 1], [1, 4, 5]], ["Ann", "Bo", "Cy"], ["Pizza", "Sushi", "Tacos"]
)


def test_the_result_is_a_winner_a_runner_up_a_reason_a_cost_and_the_other_rules():
    result = vote(DINNER)
    assert (result.items, result.runner_up, result.tied) == (["Pizza"], "Sushi", [])
    assert result.scores.equals(DINNER[["Pizza"]].astype(float))
    assert result.satisfaction.to_dict() == {"Ann": 1, "Bo": 1, "Cy": 0.2}
    assert str(result).splitlines()[:3] == [
        "Pizza wins.",
        "Its average vote is 3.7, against 3.3 for Sushi.",
        "Cy gives up most: they gave 1 to Pizza, and 5 to Tacos.",
    ]
    assert result.otherwise[0].startswith("Sushi would win under Least misery")
    for key, option in result.alternatives.items():
        assert vote(DINNER, key).winner == option != "Pizza"


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("least-misery", "Its lowest vote is 3, against 1 for Pizza."),
        ("borda", "Its Borda score is 4, against 3 for Sushi."),
        ("approval", "Its number of approvals is 3, against 2 for Pizza."),
        ("plurality", "Its number of first choices is 2, against 0 for Sushi."),
        ("fairest", "Fairest puts it ahead of Pizza. Its lowest vote is 3 against 1"),
    ],
)
def test_the_reason_quotes_the_figure_that_the_rule_goes_by(key, reason):
    assert vote(DINNER, key).reason.startswith(reason)


@pytest.mark.parametrize("key", list(STRATEGIES))
def test_it_is_the_same_strategies_and_measures_and_ties_are_the_real_ones(key):
    """An option ties for first if it wins once it is listed first."""
    rng = np.random.default_rng(0)
    for case in range(12):
        votes = rng.integers(1, 4, (int(rng.integers(1, 6)), 5)).astype(float)
        k, measure = 1 + case % 3, "paper" if case % 2 else "share"
        result, columns = (
            vote(votes, key, k, measure=measure),
            aggregate(votes, key, k, measure=measure),
        )
        assert result.items == list(map(str, columns))
        assert (result.satisfied == metrics.satisfaction(votes, columns, measure)).all()
        if k == 1:
            winners = [str(i) for i in range(5) if aggregate(np.roll(votes, -i, 1), key, 1)[0] == 0]
            assert sorted(result.tied or result.items) == winners


def test_a_tie_is_called_a_tie_for_first_place_for_second_and_for_all():
    first = vote({"Ann": {"A": 5, "B": 3, "C": 1}, "Bo": {"A": 3, "B": 5, "C": 1}})
    assert (first.tied, first.headline, first.runner_up) == (["A", "B"], "A and B tie.", "B")
    assert "Bo" not in first.cost and "depends on" in first.cost
    assert vote([[5, 3, 2], [5, 2, 3]]).runners_up == ["1", "2"]
    level = vote(np.full((200, 50), 3))
    assert (level.headline, level.gives_up_most) == ("All 50 options tie.", [])
    assert level.otherwise == ["Under no other rule would another option win outright."]


def test_a_missing_vote_counts_as_the_middle_of_the_scale():
    votes = pd.DataFrame([[5, NO], [NO, 4], [NO, 4]], columns=["A", "B"])
    result = vote(votes, k=2)
    assert result.scores.equals(votes.fillna(3).set_axis(result.members))
    assert result.given.to_numpy().tolist() == votes.notna().to_numpy().tolist()
    assert "3 missing votes count as 3, the middle of the scale from 1 to 5." in result.notes
    assert vote(votes, scale=(0, 10)).means.to_dict() == pytest.approx({"A": 5, "B": 13 / 3})


def test_ticks_and_blanks_are_an_approval_vote_once_the_scale_says_so():
    ticks = [[NO, 1, NO], [1, 1, NO], [NO, 1, 1]]
    assert vote(ticks, scale=(0, 1)).winner == "1"
    with pytest.raises(InputError, match="a tick or the lowest vote"):
        vote(ticks)


def test_someone_who_gave_no_vote_and_an_option_that_got_none_are_left_out():
    result = vote(DINNER.reindex(index=["Di", *DINNER.index], columns=["Stew", *DINNER]), k=9)
    assert (result.absent, result.unrated) == (["Di"], ["Stew"])
    assert result.scores.equals(vote(DINNER, k=9).scores)


def test_a_veto_rules_an_option_out_unless_all_are_vetoed():
    result = vote(DINNER, vetoes={"Cy": "Pizza"})
    assert (result.winner, result.vetoed) == ("Sushi", {"Pizza": ["Cy"]})
    written = DINNER.astype(object)
    written.loc["Cy", "Pizza"] = "Veto"
    assert str(vote(written)) == str(result)
    stubborn = vote(DINNER, vetoes={"Ann": ["Sushi", "Tacos"], "Bo": "Sushi", "Cy": "Pizza"})
    assert stubborn.means.index.tolist() == ["Pizza", "Tacos"]
    assert "Every option was vetoed" in " ".join(stubborn.notes)


def test_a_winner_that_nobody_likes_is_no_success():
    result = vote({"Ann": {"Drab": 1, "Dull": 1}, "Bo": {"Drab": 2, "Dull": 1}})
    assert result.notes[0] == "Beware: both people who rated Drab gave it at most 2 out of 5."


def test_the_next_round_makes_it_up_to_whoever_lost_even_among_other_options():
    record = vote(DINNER).as_round()
    assert record.losers == ["Cy"]
    films = pd.DataFrame([[5, 3], [5, 3], [2, 5], [4, 3]], [*DINNER.index, "Di"], ["Up", "Heat"])
    assert vote(films, earlier=[record]).winner == "Up"
    assert vote(films, "sdaa", earlier=[record]).winner == "Heat"
    assert "Pizza" not in vote(DINNER, k=3, earlier=[record]).items
    assert "Pizza" in vote(DINNER, k=3, earlier=[Round((), record.satisfaction)]).items


def test_votes_below_zero_are_shown_as_given():
    result = vote([[-2, 1], [2, 0]], "least-misery", scale=(-2, 2))
    assert (result.winner, result.scores["1"].tolist()) == ("1", [1, 0])
    assert result.satisfied.tolist() == [1, 0.5]
    assert result.reason == "Its lowest vote is 0, against -2 for 0."


@pytest.mark.parametrize(
    ("votes", "options", "cause"),
    [
        ([1, 2], {}, "people × options"),
        ([[1, 2], [3]], {}, "people × options"),
        ("votes.csv", {}, "people × options"),
        ({}, {}, "Nobody has voted"),
        ([[NO, NO]], {}, "Nobody has voted"),
        ([[1, "yes"]], {}, "'yes', which is no number"),
        ([[1, np.inf]], {}, "no number"),
        (pd.DataFrame([[1, 2]], columns=["A", "A"]), {}, "option 'A' is there twice"),
        (pd.DataFrame([[1], [2]], index=[1, "1"]), {}, "person '1' is there twice"),
        (DINNER, {"scale": (1, 4)}, "Ann's vote for 'Pizza' is 5; votes here run from 1 to 4"),
        (DINNER, {"scale": 5}, "lowest and the highest"),
        (DINNER, {"vetoes": ["Pizza"]}, "who vetoes what"),
        (DINNER, {"vetoes": {"Ann": ["piza"]}}, "no option 'piza'.* Did you mean 'Pizza'"),
        (DINNER, {"vetoes": {"Zed": ["Pizza"]}}, "no person 'Zed'"),
        (DINNER, {"earlier": [["Stew"]]}, "no option 'Stew'"),
        (DINNER, {"earlier": [list(DINNER)]}, "none is left"),
        (DINNER, {"k": 0}, "k must be"),
    ],
)
def test_refusals_name_their_cause(votes, options, cause):
    with pytest.raises(InputError, match=cause):
        vote(votes, **options)


def test_the_average_finds_real_groups_choices_far_more_often_than_chance(outside_data):
    """79 groups chose one of ten destinations. Chance is 10%, and a tie earns its share."""
    folder = outside_data("tourism")
    ratings = pd.read_csv(folder / "ratings.csv").pivot(
        index="user", columns="item", values="rating"
    )
    members = pd.read_csv(folder / "group_composition.csv").groupby("group_id")["user"]
    choices = pd.read_csv(folder / "group_choices.csv").query("rank == 1")
    hits = []
    for group, chosen in zip(choices["group_id"], choices["item"], strict=True):
        result = vote(ratings.reindex(members.get_group(group)))
        winners = result.tied or result.items
        hits.append((chosen in winners) / len(winners))
    assert np.mean(hits) > 0.3
