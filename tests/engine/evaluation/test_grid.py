from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

import engine
from engine import progress
from engine.evaluation import evaluate, evaluate_ratings, holdout, lists, validation
from engine.evaluation.splits import HeldOut, Split
from engine.groups import ballot, top

METHOD = ["predictor", "strategy", "k", "kept"]


def test_every_row_matches_one_recommendation_judged_by_hand(small):
    runs = evaluate(
        small, ["match", "stars"], ["average", "fairest"], k=[3, 8], groups=3, common="popular"
    )
    train, test = holdout(small)
    models = {key: engine.fit(train, key) for key in ("match", "stars", "popular")}
    assert len(runs) == 24
    for run in runs.itertuples():
        arguments = models[run.predictor], run.members, run.strategy, run.k
        result = engine.recommend(*arguments)
        common = engine.recommend(*arguments, judge=models["popular"])
        assert run.own_satisfaction == pytest.approx(result.group_satisfaction, abs=1e-5)
        assert run.worst_own_satisfaction == pytest.approx(result.worst_off, abs=1e-5)
        assert run.own_dissatisfaction == pytest.approx(result.dissatisfaction)
        assert run.common_satisfaction == pytest.approx(common.group_satisfaction)

        candidates = ballot(*arguments[:2]).candidate_positions
        liked = test.liked[small.users.get_indexer(run.members)].toarray()[:, candidates]
        liked = liked[liked.any(axis=1)]
        order = np.zeros(len(candidates))
        order[result.columns] = np.arange(run.k, 0, -1)
        ndcg = [ndcg_score([own], [order], k=run.k) for own in liked]
        hits = liked[:, result.columns].sum(axis=1)
        assert (run.ndcg, run.worst_ndcg) == pytest.approx((np.mean(ndcg), min(ndcg)))
        assert run.recall == pytest.approx((hits / liked.sum(axis=1)).mean())
        alone = [top(row, run.k) for row in result.ballot.scores]
        every = test.liked[small.users.get_indexer(run.members)].toarray()[:, candidates]
        own_hits = [
            likes[own].sum() for likes, own in zip(every, alone, strict=True) if likes.any()
        ]
        assert run.hits_alone == pytest.approx(np.mean(own_hits))
        assert (run.hit_rate, run.worst_hit_rate) == ((hits > 0).mean(), hits.all())
    assert runs["ndcg"].nunique() > 5


def test_all_methods_meet_the_same_groups(small):
    shared = {"size": [2, 4], "cohesion": ["similar", "random"], "groups": 4}
    runs = evaluate(small, ["match", "popular"], ["average", "borda"], kept=[1.0, 0.5], **shared)
    met = runs.groupby(METHOD)["members"].agg(tuple)
    assert len(met) == 8
    assert set(met) == {tuple(evaluate(small, "popular", **shared)["members"])}
    assert (runs["members"].map(len) == runs["size"]).all()
    assert set(evaluate(small, "popular", seed=1, **shared)["members"]) != set(runs["members"])


def test_member_rows_average_to_group_rows(small):
    groups, members = (evaluate(small, groups=5, by=by) for by in ("group", "member"))
    columns = ["ndcg", "own_satisfaction"]
    assert np.allclose(members.groupby("group")[columns].mean(), groups[columns], equal_nan=True)


def test_scoring_in_small_batches_changes_nothing(small, monkeypatch):
    whole = evaluate(small, groups=8)
    monkeypatch.setattr(lists, "_CELLS_HELD", 12 * len(small.items))
    monkeypatch.setattr("engine._sparse.CELLS_AT_ONCE", 5 * len(small.items))
    pd.testing.assert_frame_equal(evaluate(small, groups=8), whole)


@pytest.mark.parametrize("labels", ["given", "co-rating"])
def test_nothing_hidden_reaches_a_model_or_the_groups(small_music, labels):
    """Through ALS, similarity labels or tastes: a world where it never happened gives the same."""
    data = small_music if labels == "given" else replace(small_music, similar_pairs=None)
    seen = ["members", "own_satisfaction", "common_satisfaction", "coverage"]

    def run(data, test=None):
        kinds, predictors = ["similar", "above-half"], ["sparse-cf", "als", "temporal-community"]
        options = {"size": 2, "cohesion": kinds, "groups": 4, "common": "match", "test": test}
        return evaluate(data, predictors, **options)[seen]

    assert data.matrix.nnz  # ratings derived from all the plays are at hand, ready to leak
    honest = run(data)
    kept = np.ones(data.observed.nnz, bool)
    kept[holdout(data).test.cells] = False
    rest = data.observed.copy()
    rest.data[~kept] = 0
    rest.eliminate_zeros()
    blind = replace(data, observed=rest, times=data.times[kept])
    never_happened = run(blind, Split(blind, HeldOut(blind, np.arange(9))))
    pd.testing.assert_frame_equal(never_happened, honest, check_exact=True)
    assert not run(data, Split(data, HeldOut(data, np.arange(9)))).equals(honest)


def test_hidden_ratings_do_not_change_what_is_predicted_for_them(small, monkeypatch):
    predicted, predict = [], validation.predict_hidden

    def spy(model, test):
        predicted.append(predict(model, test))
        return predicted[-1]

    monkeypatch.setattr(validation, "predict_hidden", spy)
    changed, cells = small.observed.copy(), holdout(small).test.cells
    changed.data[cells] = small.observed.data[cells[::-1]]
    other = replace(small, observed=changed)
    errors = [evaluate_ratings(d, "item-cf", "holdout")["rmse"].mean() for d in (small, other)]
    assert np.array_equal(predicted[0].values, predicted[1].values)
    assert errors[0] != errors[1]


def test_folds_count_every_rating_and_cold_items_apart(small):
    runs = evaluate_ratings(small, "item-cf")
    counts = runs.groupby("items")["ratings"].sum()
    cold = sum(
        (train.item_counts[test.item_positions] < 5).sum()
        for train, test in validation.k_fold(small)
    )
    assert (counts["all"], counts["cold"]) == (small.observed.nnz, cold)
    assert cold > 0


def test_the_papers_half_rule_is_obeyed_or_said_to_be_impossible(classroom):
    kinds = ["above-half", "below-half"]
    runs = evaluate(classroom, "popular", size=[3, 10], cohesion=kinds, groups=3)
    train = holdout(classroom).train
    model = engine.fit(train, "sparse-cf")
    for run in runs.itertuples():
        alike = model.similarities(train.people(run.members))[:, train.users.isin(run.members)]
        others = np.not_equal.outer(
            run.members, train.users[train.users.isin(run.members)].tolist()
        )
        assert ((alike[others] > 0.5) == (run.cohesion == "above-half")).all()
    assert runs["cohesion"].nunique() == 2
    assert any("No group of 10" in note and "below 0.5" in note for note in runs.attrs["notes"])


def test_progress_only_rises_and_a_listener_can_stop_the_run(small):
    heard = []
    with progress.listening(lambda fraction, doing: heard.append((fraction, doing))):
        evaluate(small, ["match", "popular"], groups=5, cohesion="similar", common="match")
    fractions, doings = zip(*heard, strict=True)
    assert list(fractions) == sorted(fractions)
    assert fractions[-1] > 0.9
    assert all(doings)

    def stop(fraction, _):
        if fraction > 0.3:
            raise KeyboardInterrupt

    with progress.listening(stop), pytest.raises(KeyboardInterrupt):
        evaluate(small, groups=5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"predictors": []}, "at least one predictor"),
        ({"predictors": [("match", {"nope": 1})]}, "no parameter 'nope'"),
        ({"strategies": [3]}, "Unknown strategy"),
        ({"predictors": lambda train: 3}, "must return a Model"),
        ({"groups": [["1", "2"]], "size": 2}, "for drawn groups"),
        ({"groups": [["nobody"]]}, "No member"),
        ({"groups": ["7"]}, "no group '7'"),
        ({"groups": {}}, "at least one group"),
        ({"test": 3}, "test must be"),
        ({"test": pd.DataFrame({"a": [1]})}, "needs the columns"),
        ({"test": "nowhere.csv"}, "nowhere.csv"),
        ({"truth": "choices"}, "has no choices"),
        ({"truth": "votes"}, "truth must be"),
        ({"metrics": "ndcg"}, "is a function"),
        ({"metrics": {"hits": lambda *_: 1}}, "column of the results already"),
        ({"metrics": {"odd": lambda *_: "x"}}, "must return a number"),
        ({"measure": "joy"}, "measure must be"),
        ({"strategies": "nope"}, "Unknown strategy"),
        ({"groups": 0}, "groups must be"),
        ({"groups": 100_000, "k": range(1, 50)}, "limit"),
        ({"size": 101}, "more users"),
        ({"size": "five"}, "whole number"),
        ({"k": 0}, "k must be"),
        ({"kept": 2}, "between 0 and 1"),
        ({"cohesion": "cosy"}, "Cohesion must be"),
        ({"seed": -1}, "seed must be"),
        ({"jobs": 0}, "jobs must be"),
    ],
)
def test_bad_options_say_why(small, options, cause):
    with pytest.raises(engine.InputError, match=cause):
        evaluate(small, **options)


def test_a_test_that_leaves_nothing_to_learn_from_is_refused(small):
    with pytest.raises(engine.InputError, match="nothing is left to learn from"):
        evaluate(small, test=small)


def test_the_papers_measure_is_that_of_recommend(small):
    (run,) = evaluate(small, "stars", groups=1, measure="paper").itertuples()
    model = engine.fit(holdout(small).train, "stars")
    paper, share = (engine.recommend(model, run.members, measure=m) for m in ("paper", "share"))
    assert run.own_satisfaction == pytest.approx(paper.group_satisfaction)
    assert run.own_satisfaction != pytest.approx(share.group_satisfaction)


def test_baselines_list_what_firms_show_today(small):
    seen = []
    today = ["account-holder", "merged-profile", "bestsellers"]
    runs = evaluate(small, "match", today, groups=1, metrics={"spy": lambda i, _: seen.append(i)})
    train, members = holdout(small).train, runs["members"].iloc[0]
    model = engine.fit(train)
    holder = max(members, key=lambda member: len(train.person(member).ratings))
    only_holder = {member: float(member == holder) for member in members}
    assert seen[0] == engine.recommend(model, members, weights=only_holder).items
    assert seen[1] == engine.recommend(model, members, combine="profiles").items
    assert seen[2] == engine.recommend(engine.fit(train, "popular"), members).items


def test_a_nearly_full_table_hides_the_same_items_from_a_whole_group():
    cells = [(user, item, 1 + (user * item) % 5) for user in range(40) for item in range(30)]
    full = engine.Dataset.build(pd.DataFrame(cells, columns=["user", "item", "rating"]))
    runs = evaluate(full, "popular", groups=20, k=3)
    assert (len(runs), set(runs["candidates"])) == (20, {15})
    assert runs["hit_rate"].notna().any()
