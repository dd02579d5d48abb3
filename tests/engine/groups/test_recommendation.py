import numpy as np
import pandas as pd
import pytest

import engine
from engine import STRATEGIES, InputError, recommend
from engine.groups import Round, ballot, by_k, decide, explain, is_sheet
from engine.groups.ballots import merge_profiles
from engine.predictors import with_choices

GROUP = ["u1", "u5", "u9"]


def test_the_worked_example(classroom, worked_example, given_model):
    relevance = pd.read_csv(worked_example / "expected_relevance.csv", index_col=0)
    result = recommend(given_model(classroom, relevance), GROUP, "average", k=2, measure="paper")
    assert result.items == ["Rambo", "American Beauty"]
    expected = {"u1": 0.98124, "u5": 0.98687, "u9": 0.98490}
    assert result.satisfaction.to_dict() == pytest.approx(expected, abs=5e-6)
    assert result.group_satisfaction == pytest.approx(np.mean([*expected.values()]), abs=5e-6)
    assert (result.dissatisfaction, result.threshold) == (0, 0.6)
    table = result.table()
    assert table.loc[1, ["item", "u9"]].tolist() == ["Rambo", relevance.at["u9", "Rambo"]]


def test_k_above_the_candidates_is_a_shorter_list_that_says_so(model):
    result = recommend(model, GROUP, k=10)
    assert sorted(result.items) == ["American Beauty", "Rambo", "Toy Story"]
    assert result.notes[-1].startswith("The list has 3, not 10: there are no more candidates.")
    assert result.is_a_ranking and result.top_pick.items == result.items[:1]


@pytest.mark.parametrize(
    ("group", "options", "cause"),
    [
        ([f"u{n}" for n in range(1, 16)], {}, "already rated by a member. Include rated"),
        (GROUP, {"exclude": ["Rambo", "Toy Story", "American Beauty"]}, "vetoed"),
        (GROUP, {"earlier": [["Rambo", "Toy Story"], "American Beauty"]}, "earlier round"),
        (GROUP, {"genres": ["No such"]}, "has the genre 'No such'"),
        (GROUP, {"years": (1800, 1801)}, "is outside the chosen years. Allow more"),
        (GROUP, {"among": []}, "outside the shortlist"),
        (GROUP, {"among": ["Nothing"]}, "no .* 'Nothing'"),
        (GROUP, {"answers": {"u2": {"Rambo": 3}}}, "'u2' has an answer but is not in the group"),
        (GROUP, {"answers": {"u1": {"Rambo": 9}}}, "ratings here run from 1 to 5"),
        (GROUP, {"answers": [1, 2]}, "a number for each member and item"),
        (GROUP, {"years": 1999}, "first and a last year"),
        (GROUP, {"exclude": ["Nothing"]}, "no .* 'Nothing'"),
        (GROUP, {"weights": {"u2": 3}}, "'u2' has a weight but is not in the group"),
        (GROUP, {"combine": "both"}, "predictions or profiles"),
        (GROUP, {"k": -1, "combine": "profiles"}, "k must be"),
        (GROUP, {"stratgy": "borda", "combine": "profiles"}, "no parameter 'stratgy'"),
        (["u1", "nobody"], {}, "no user 'nobody'"),
        (["u1", "u5", "u1"], {}, "'u1' is in the group more than once"),
        ([], {}, "at least one member"),
    ],
)
def test_refusals_name_their_cause(model, group, options, cause):
    with pytest.raises(InputError, match=cause):
        recommend(model, group, **options)


@pytest.mark.parametrize("strategy", ["average", "fairest", "everyone"])
def test_alone_everyone_gets_their_own_best_unrated_items_and_100_percent(
    model, classroom, strategy
):
    rated = classroom.items[classroom.person("u5").item_positions]
    unrated = model.predict(["u5"]).iloc[0].drop(rated)
    result = recommend(model, ["u5"], strategy, k=3)
    assert result.items == unrated.nlargest(3).index.tolist()
    assert (result.points.tolist(), result.gives_up_most, result.best_served) == ([100], [], [])


def test_the_order_of_the_rows_changes_no_list(classroom):
    tables = classroom.ratings, classroom.ratings.sample(frac=1, random_state=1)
    first, second = (ballot(engine.fit(engine.load(t)), ["u7", "u9", "u12"]) for t in tables)
    for key in STRATEGIES:
        assert decide(first, key, 5).items == decide(second, key, 5).items


def test_a_scale_below_zero_still_gives_satisfaction_from_0_to_1(ballot_of):
    result = decide(ballot_of([[-10, 10, 0], [10, -10, 5]]), k=1)
    assert (result.items, result.satisfied.tolist()) == (["C"], [0.5, 0.75])


def test_a_predictors_missing_score_makes_the_item_no_candidate(classroom, given_model):
    table = pd.DataFrame(3.0, index=GROUP, columns=classroom.items)
    table["Rambo"] = [np.nan, 5, 5]
    result = recommend(given_model(classroom, table), GROUP, "most-pleasure", k=3)
    assert result.items == ["American Beauty", "Toy Story"]
    assert "without a score for some member" in explain(result, "Rambo").headline


def test_weights_go_by_id_and_a_rule_without_them_says_so(ballot_of):
    choice = ballot_of([[5, 1], [1, 4]])
    assert decide(choice, k=1).items == ["A"]
    assert decide(choice, k=1, weights={"Bo": 2}).items == ["B"]
    assert "ignores the weights" in decide(choice, "least-misery", 1, weights=[1, 2]).notes[0]


def test_a_judge_measures_the_list_without_choosing_it(model, classroom):
    judge = engine.fit(classroom, "popular")
    own, judged = (recommend(model, GROUP, k=2, judge=who) for who in (None, judge))
    scores = judge.predict(GROUP)[["Toy Story", "Rambo", "American Beauty"]]
    assert judged.items == own.items
    best_two = scores.sum(axis=1) - scores.min(axis=1)
    assert judged.satisfied == pytest.approx(scores[own.items].sum(axis=1) / best_two)


@pytest.mark.parametrize(
    ("strategy", "weights", "shared"),
    [("average", [3, 1], 2), ("least-misery", [1, 1], 1), ("most-pleasure", [1, 1], 5)],
)
def test_a_merged_profile_is_a_guest_with_everyones_ratings(
    model, classroom, strategy, weights, shared
):
    people = [
        classroom.guest("Ann", {"Rambo": 1, "Titanic": 5}),
        classroom.guest("Bo", {"Rambo": 5, "Jumanji": 4}),
    ]
    both = classroom.guest("Both", {"Rambo": shared, "Titanic": 5, "Jumanji": 4})
    merged = merge_profiles(people, np.array(weights), STRATEGIES[strategy].merge)
    assert (merged.item_positions == both.item_positions).all()
    assert (merged.ratings == both.ratings).all()
    result = recommend(model, people, strategy, 4, combine="profiles", weights=weights)
    assert result.items == recommend(model, [both], k=4).items
    assert list(result.satisfaction.index) == ["Ann", "Bo"]


@pytest.mark.parametrize("key", ["average", "fairest"])
def test_the_curve_is_each_lengths_own_result(model, key):
    choice = ballot(model, ["u7", "u9", "u12"])
    curve = by_k(choice, key, [1, 3, 50])
    assert curve.ks.tolist() == [1, 3, len(choice.candidate_positions)]
    expected = [decide(choice, key, k).satisfied for k in curve.ks]
    assert curve.members == pytest.approx(np.array(expected))


def test_the_optimisers_say_that_they_are_proven_on_votes_unless_they_have_votes(model):
    answers = {member: {"Rambo": 3, "Toy Story": 4} for member in GROUP}
    for key in "fairest", "fewest-unhappy":
        assert "on votes, not on predictions" in STRATEGIES[key].summary
        assert "not on predictions" in " ".join(recommend(model, GROUP, key, 2).notes)
        assert "predictions" not in " ".join(recommend(model, GROUP, key, answers=answers).notes)


def test_a_shortlist_keeps_what_a_member_has_rated_and_goes_by_that_rating(model, classroom):
    ann = classroom.guest("Ann", {"Titanic": 5, "Jumanji": 1})
    among = ["Titanic", "Jumanji", "Rambo"]
    result = recommend(model, [ann], among=among)
    assert sorted(result.items) == sorted(among)
    assert result.scores.loc["Ann", ["Titanic", "Jumanji"]].tolist() == [1, 0]
    assert result.given.loc["Ann", among].tolist() == [True, True, False]
    assert recommend(model, [ann], among=among, include_rated=False).items == ["Rambo"]


@pytest.mark.parametrize(("predictor", "scores"), [("match", [0, 1]), ("stars", [1, 5])])
def test_answers_replace_predictions_and_leave_the_gaps(classroom, predictor, scores):
    model = engine.fit(classroom, predictor)
    first, second = recommend(model, GROUP, k=2).items
    answers = pd.DataFrame({first: [1, 1, 1], second: [5, 5, np.nan]}, index=GROUP)
    result = recommend(model, GROUP, k=2, answers=answers)
    assert result.items == [second, first]
    assert result.scores.loc["u1", [first, second]].tolist() == scores
    assert result.scores.at["u9", second] == model.predict(GROUP).at["u9", second]
    assert result.given.to_numpy().tolist() == answers[result.items].notna().to_numpy().tolist()
    assert result.disliked == {first: [1, 1, 1]}
    triples = answers.stack().dropna().reset_index().itertuples(index=False)
    assert recommend(model, GROUP, k=2, answers=triples).scores.equals(result.scores)


def test_what_a_group_has_chosen_is_not_offered_again(model, classroom):
    first = recommend(model, GROUP, k=1).items[0]
    result = recommend(model, with_choices(classroom, GROUP, [first]))
    assert first not in result.items
    assert "among the group's past choices" in explain(result, first).headline


def test_a_place_that_one_member_has_visited_stays_open_to_a_standing_group():
    picks = pd.DataFrame({"user": list("aabbc"), "item": list("xyxzw"), "rating": 1.0})
    known = {"kind": "picks", "groups": {"g": ["a", "b"]}, "choices": {"g": ["z"]}}
    data = engine.Dataset.build(picks, **known)
    model = engine.fit(data)
    assert sorted(recommend(model, data.group("g")).items) == ["w", "x", "y"]
    assert recommend(model, data.group("g"), include_rated=False).items == ["w"]
    assert ballot(model, ["a", "b"]).candidates == ["w"]


def test_someone_with_no_history_stays_in_the_group_and_is_never_best_served(films, films_match):
    result = recommend(films_match, ["15", "73", films.guest("New", {})], weights={"New": 50})
    assert result.satisfaction.idxmax() == "New"
    assert result.best_served == []
    assert any(note.startswith("Little is known about New") for note in result.notes)


@pytest.mark.parametrize("key", ["sdaa", "siaa"])
def test_a_recorded_round_owes_the_same_person_when_a_newcomer_joins(ballot_of, key):
    """Di would have hated A, but was not there."""
    three = [[9, 5, 1, 1], [9, 5, 1, 1], [1, 1, 9, 1]]
    record = decide(ballot_of(three), k=1).as_round()
    assert (record.items, record.losers) == (("A",), ["Cy"])
    four = ballot_of([*three, [0, 1, 1, 9]])
    assert decide(four, key, 1, earlier=[record]).items == ["C"]
    assert decide(four, key, 1, earlier=[["A"]]).items == ["D"]


def test_a_round_is_a_value_and_refuses_a_satisfaction_out_of_range():
    assert len({Round(["A"], {"Ann": 1, "Bo": 0.5}), Round(("A",), {"Bo": 0.5, "Ann": 1})}) == 1
    assert Round("A", {"Ann": 0.5, "Bo": 0.5}).losers == []
    with pytest.raises(InputError, match="from 0 to 1"):
        Round(["A"], {"Ann": 50})


def test_a_small_nearly_full_sheet_goes_by_its_ratings_with_the_gaps_marked(sheet, classroom):
    assert is_sheet(sheet) and not is_sheet(classroom)
    result = recommend(engine.fit(sheet), sheet.users)
    assert result.items == ["Gem", "Good"]
    assert result.scores["Good"].drop("Bo").tolist() == [4, 3, 4, 2]
    assert result.given["Good"].to_dict() == {user: user != "Bo" for user in sheet.users}
    assert 1 < result.scores.at["Bo", "Good"] < 5


@pytest.mark.parametrize("options", [{"k": 10}, {"include_rated": False}, {"among": ["Drab"]}])
def test_a_film_that_every_rater_gave_one_star_comes_with_a_warning(sheet, options):
    model = engine.fit(sheet)
    assert "Drab" not in recommend(model, ["Di", "Ed"]).items
    result = recommend(model, ["Di", "Ed"], **options)
    assert result.items[-1] == "Drab"
    assert result.is_a_ranking
    assert "Beware: all 3 people who rated Drab gave it 1 out of 5." in result.notes
