"""Other people's groups, tests, functions, models and scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.evaluation import choice_folds, chronological, evaluate, holdout, k_fold, report, study
from engine.groups import top
from engine.predictors import Model, Scores

MEASURED = ["ndcg", "hits", "own_satisfaction"]


@pytest.fixture(scope="module")
def grouped(small):
    groups = {f"g{n}": small.users[3 * n : 3 * n + 2 + n % 2] for n in range(20)}
    return replace(small, groups=groups)


@pytest.fixture(scope="module")
def split(grouped):
    return holdout(grouped, seed=3)


@pytest.fixture(scope="module")
def model(split):
    return engine.fit(split.train, "stars")


@pytest.fixture(scope="module")
def usual(grouped, split):
    return evaluate(grouped, "stars", test=split)


def test_a_data_sets_own_groups_are_tested_unless_others_are_asked_for(grouped, usual):
    assert dict(zip(usual["group"], usual["members"], strict=True)) == dict(grouped.groups)
    assert set(evaluate(grouped, "popular", size=4)["size"]) == {4}
    assert evaluate(grouped, "popular", groups=["g3", "g1"])["group"].tolist() == ["g3", "g1"]


def test_a_member_whom_the_data_lacks_stays_and_is_counted(small):
    runs = evaluate(small, "match", groups=[[small.users[0], "stranger"]], by="member")
    assert runs.set_index("member")["history"]["stranger"] == 0
    assert "1 member" in runs.attrs["notes"][0]


def test_every_form_of_one_test_gives_the_same_runs(grouped, split, usual, tmp_path):
    split.save(tmp_path / "split")
    table = split.test.table()
    as_data = engine.Dataset.build(table, scale=grouped.scale)
    for data, test in [
        (grouped, split.test),
        (grouped, table.sample(frac=1, random_state=0)),
        (grouped, tmp_path / "split/test.csv"),
        (split.train, as_data),
    ]:
        runs = evaluate(data, "stars", groups=data.groups, test=test)
        pd.testing.assert_frame_equal(runs[MEASURED], usual[MEASURED])
        assert split.id in runs["split"].iloc[0]


def test_test_rows_that_do_not_fit_are_counted(grouped, split):
    strange = pd.DataFrame({"user": ["nobody", "1"], "item": ["1", "nothing"], "rating": 5})
    runs = evaluate(grouped, "popular", test=pd.concat([split.test.table(), strange]))
    assert "2 rows" in runs.attrs["notes"][0]


def test_folds_and_dates_are_splits_too(grouped):
    folds = evaluate(grouped, "popular", test=k_fold(grouped, 3), by="member")
    assert folds["split"].nunique() == 3
    by_date = chronological(grouped, 0.3)
    drawn = evaluate(grouped, "popular", groups=5, size=2, test=by_date, by="member")
    assert set(drawn["member"]) <= set(by_date.test.table()["user"])


def test_plain_functions_are_strategies_and_metrics_under_their_own_names(grouped):
    def lowest(scores, k):
        return top(scores.min(axis=0), k, then=scores.sum(axis=0))

    def found(items, liked):
        return {member: len(likes & set(items)) for member, likes in liked.items() if likes}

    runs = evaluate(grouped, {"Mine": "stars"}, [lowest, "least-misery"], metrics=found)
    ours, theirs = (runs[runs["strategy"] == name] for name in ("lowest", "least-misery"))
    assert set(runs["predictor"]) == {"Mine"}
    assert np.allclose(ours["hits"], theirs["hits"], equal_nan=True)
    assert np.allclose(runs["found"], runs["hits"], equal_nan=True)
    assert [p.label for p in report(grouped, runs).charts["found"].points] == [
        "lowest",
        "Least misery",
    ]


def test_a_fitted_model_and_its_scores_match_fitting_inside(grouped, split, model, usual):
    wide = model.predict(grouped.users)
    long = wide.stack().rename_axis(["user", "item"]).reset_index(name="score")
    for given in model, wide, long.assign(split=split.id), lambda train: wide:
        runs = evaluate(grouped, given, test=split)
        pd.testing.assert_frame_equal(runs[MEASURED], usual[MEASURED], atol=1e-5)
    assert "no split column" in evaluate(grouped, wide, test=split).attrs["notes"][0]


def test_whatever_is_known_to_have_seen_the_hidden_ratings_is_refused(grouped, split, model):
    scores = model.predict(grouped.users).stack().rename_axis(["user", "item"])
    scores = scores.reset_index(name="score")
    rated = scores.merge(grouped.ratings, how="left", on=["user", "item"])["rating"]
    for given, options, cause in [
        (engine.fit(grouped, "stars"), {"test": split}, "was fitted on"),
        (model, {}, "was fitted on"),
        (model, {"test": split, "kept": 0.5}, "already fitted"),
        (engine.fit(engine.load("classroom")), {"test": split}, "other users or items"),
        (scores, {}, "Nothing says"),
        (scores.assign(split=split.id), {}, "belongs to"),
        (scores.assign(score=rated.fillna(3)), {"test": split}, "repeats the hidden ratings"),
        (scores[rated.isna()], {"test": split}, "none of the hidden ones"),
    ]:
        with pytest.raises(engine.InputError, match=cause):
            evaluate(grouped, given, **options)


def test_an_exported_split_holds_each_rating_once_and_is_never_written_over(
    grouped, split, tmp_path
):
    split.save(tmp_path / "new")
    train, test = (pd.read_csv(tmp_path / f"new/{n}.csv", dtype=str) for n in ("train", "test"))
    assert len(pd.concat([train, test]).drop_duplicates(["user", "item"])) == grouped.observed.nnz
    assert len(train) + len(test) == grouped.observed.nnz
    assert {*train["split"], *test["split"]} == {split.id} != {holdout(grouped).id}
    with pytest.raises(engine.InputError, match="cannot be written"):
        split.save(tmp_path / "new")


def test_folds_of_choices_hide_each_once_and_never_train_on_it(households):
    folds = list(choice_folds(households))
    hidden = {group: items for _, test in folds for group, items in test.choices.items()}
    assert hidden == dict(households.choices)
    assert all(not train.choices.keys() & test.choices.keys() for train, test in folds)


def test_the_rule_that_groups_follow_is_found_and_chance_is_exact(households):
    outcome = study(households, "choices", strategies=["average", "least-misery", "most-pleasure"])
    rates = outcome.summary.query("known == 'tastes' and measure == 'hit_rate'")
    rates = rates.set_index("strategy")["mean"]
    assert outcome.finding.startswith("These groups choose most like “Least misery”")
    assert rates["least-misery"] > 0.95
    assert rates["chance"] == pytest.approx(1 / 12)


def test_ties_go_at_random_so_that_the_order_of_ids_cannot_win(households):
    class Indifferent(Model):
        predicts_ratings = False

        def score(self, people):
            values = np.ones((len(people), len(self.data.items)))
            return Scores(values, values < 0)

    unrated = households.subset(np.zeros(households.observed.nnz, dtype=bool))
    first = dict.fromkeys(households.groups, households.items[0])
    assert evaluate(unrated, Indifferent, test=first, k=1)["hit_rate"].mean() < 0.3


def test_given_candidates_limit_the_list_and_unknown_choices_count_as_misses(households):
    test = {"h0": ["3"], "h1": ["3", "elsewhere"], "gone": ["3"]}
    among = {"h0": ["4"], "h1": ["4", "unheard of"]}
    runs = evaluate(replace(households, choices={}), "popular", test=test, among=among, k=2)
    assert runs[["candidates", "recall"]].to_numpy().tolist() == [[2, 1], [2, 0.5]]
    notes = " ".join(runs.attrs["notes"])
    assert all(part in notes for part in ("1 hidden choice", "1 item", "choices of 1 group"))


def test_real_travellers_choose_their_average_favourite_far_above_chance(outside_data):
    folder = outside_data("tourism")
    choices = pd.read_csv(folder / "group_choices.csv").query("rank == 1")
    groups = folder / "group_composition.csv"
    data = engine.load(folder / "ratings.csv", groups=groups, choices=choices[["group_id", "item"]])
    runs = evaluate(data, "stars", ["average", "least-misery"], test=data.choices, k=1)
    rates = runs.groupby("strategy")["hit_rate"].mean()
    assert 0.1 < rates["least-misery"] < rates["average"]
    assert 0.32 < rates["average"] < 0.54


def test_a_standing_groups_list_against_choices_is_that_of_recommend(small):
    groups = {f"g{n}": small.users[3 * n : 3 * n + 3] for n in range(20)}
    choices = {name: small.items[n % 4 : n % 4 + 3] for n, name in enumerate(groups)}
    picks = replace(small, kind="picks", groups=groups, choices=choices)
    split, seen = next(choice_folds(picks)), []
    model = engine.fit(split.train)
    runs = evaluate(picks, model, test=split, k=3, metrics={"spy": lambda i, _: seen.append(i)})
    for group, items in zip(runs["group"], seen, strict=True):
        assert (
            items
            == engine.recommend(model, split.train.group(group), k=3, include_rated=True).items
        )
