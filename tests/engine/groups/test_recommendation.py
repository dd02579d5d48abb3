import numpy as np
import pandas as pd
import pytest

import engine
from engine import STRATEGIES, InputError, recommend
from engine.groups import ballot, by_k, decide, explain, profiles

GROUP = ["u1", "u5", "u9"]


@pytest.fixture(scope="module")
def model(classroom):
    return engine.fit(classroom, "match")


def test_the_worked_example(classroom, worked_example, given_model):
    relevance = pd.read_csv(worked_example / "expected_relevance.csv", index_col=0)
    result = recommend(given_model(classroom, relevance), GROUP, "average", k=2)
    assert result.items == ["Rambo", "American Beauty"]
    expected = {"u1": 0.98124, "u5": 0.98687, "u9": 0.98490}
    assert result.satisfaction.to_dict() == pytest.approx(expected, abs=5e-6)
    assert result.group_satisfaction == pytest.approx(np.mean([*expected.values()]), abs=5e-6)
    assert result.dissatisfaction == 0
    table = result.table()
    assert table.loc[1, ["item", "u9"]].tolist() == ["Rambo", relevance.at["u9", "Rambo"]]


def test_k_above_the_candidates_is_a_shorter_list_that_says_so(model):
    result = recommend(model, GROUP, k=10)
    assert sorted(result.items) == ["American Beauty", "Rambo", "Toy Story"]
    assert result.notes == ["The list has 3, not 10: there are no more candidates."]


@pytest.mark.parametrize(
    ("group", "options", "cause"),
    [
        ([f"u{n}" for n in range(1, 16)], {}, "already rated by a member. Include rated"),
        (GROUP, {"exclude": ["Rambo", "Toy Story", "American Beauty"]}, "vetoed"),
        (GROUP, {"earlier": [["Rambo", "Toy Story"], "American Beauty"]}, "earlier round"),
        (GROUP, {"genres": ["No such"]}, "has the genre 'No such'"),
        (GROUP, {"years": (1800, 1801)}, "is outside the chosen years. Allow more"),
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


def test_a_group_of_one_gets_their_own_best_unrated_items(model, classroom):
    unrated = model.predict(["u5"]).iloc[0].drop(classroom.items[classroom.person("u5").items])
    result = recommend(model, ["u5"], "fairest", k=1)
    assert (result.items, result.worst_off) == ([unrated.idxmax()], 1)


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
    assert "no score for some member" in explain(result, "Rambo").headline


def test_weights_go_by_id_and_a_rule_without_them_says_so(ballot_of):
    choice = ballot_of([[5, 1], [1, 4]])
    assert decide(choice, k=1).items == ["A"]
    assert decide(choice, k=1, weights={"Bo": 2}).items == ["B"]
    assert "ignores the weights" in decide(choice, "fairest", 1, weights=[1, 2]).notes[0]


def test_a_judge_measures_the_list_without_choosing_it(model, classroom):
    judge = engine.fit(classroom, "popular")
    own, judged = (recommend(model, GROUP, k=2, judge=who) for who in (None, judge))
    scores = judge.predict(GROUP)[["Toy Story", "Rambo", "American Beauty"]]
    assert judged.items == own.items
    assert judged.satisfied == pytest.approx(scores[own.items].mean(axis=1) / scores.max(axis=1))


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
    merged = profiles.merge(people, np.array(weights), strategy)
    assert (merged.items == both.items).all() and (merged.ratings == both.ratings).all()
    result = recommend(model, people, strategy, 4, combine="profiles", weights=weights)
    assert result.items == recommend(model, [both], k=4).items
    assert list(result.satisfaction.index) == ["Ann", "Bo"]


@pytest.mark.parametrize("key", ["average", "fairest"])
def test_the_curve_is_each_lengths_own_result(model, key):
    choice = ballot(model, ["u7", "u9", "u12"])
    curve = by_k(choice, key, [1, 3, 50])
    assert curve.ks.tolist() == [1, 3, len(choice.candidates)]
    expected = [decide(choice, key, k).satisfied for k in curve.ks]
    assert curve.members == pytest.approx(np.array(expected))
