"""What each lesson says is true of its example, and its numbers are the engine's."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import engine
from dashboard.views.learn.examples import CAMPS, GENRES, SPARSE, dataset, genre_similarity
from dashboard.views.learn.inputs import Inputs
from dashboard.views.learn.lessons import LESSONS, deciding, plays, unhappy

STEPS = {step.title: step for lesson in LESSONS.values() for step in lesson.steps}


def facts(title, edits=()):
    return STEPS[title].draw(Inputs(dict(edits))).facts


def change(title):
    return facts(title), facts(title, STEPS[title].question.change)


def test_steps_have_titles_of_their_own():
    assert len(STEPS) == sum(len(lesson.steps) for lesson in LESSONS.values())


def test_pearson_has_something_to_compare_and_then_nothing():
    before, after = change("By hand")
    expected = SPARSE.cells.T.corr(min_periods=2)["Ann"].drop("Ann")
    assert before["correlations"].to_dict() == pytest.approx(expected.to_dict(), nan_ok=True)
    assert before["correlations"].notna().any()
    assert after["correlations"].isna().all()


def test_pairs_run_out_faster_than_ratings():
    whole = facts("At random")["pairs"]
    for kept in 0.25, 0.5, 0.75:
        assert facts("At random", {"kept": kept})["pairs"] < kept * whole


def test_confidence_follows_alpha():
    counts = plays.PLAYS.cells.loc["Ann"].fillna(0)
    for alpha in 0, 7.5:
        found = facts("Confidence", {"alpha": alpha})["confidence"]
        assert list(found) == pytest.approx(list(1 + alpha * np.log1p(counts)))


def test_the_most_played_song_is_top_only_while_plays_are_trusted():
    before, after = change("Factors")
    assert (
        before["stars"].idxmax() == after["stars"].idxmin() == plays.PLAYS.cells.loc["Ann"].idxmax()
    )


@pytest.mark.parametrize("cell", ["Eva.Alien", "Ann.Coco", "Cho.Jaws", "Dev.Up"])
def test_a_filled_gap_is_the_engines_prediction(cell):
    data, (who, film) = dataset(SPARSE.cells), cell.split(".")
    filled = engine.fit(data, "sparse-cf", item_similarity=genre_similarity(GENRES))
    found = facts("A guess", {"cell": cell})
    assert found["filled"] == filled.predict([who]).at[who, film]
    assert found["plain"] == engine.fit(data, "pearson-cf").predict([who]).at[who, film]


def test_dune_stands_in_for_alien_and_amelie_is_like_dune():
    alike = genre_similarity(GENRES)
    assert alike.loc["Alien", SPARSE.cells.loc["Cho"].notna()].idxmax() == "Dune"
    assert alike.at["Amélie", "Dune"] > 0
    assert facts("A guess")["plain"] == pytest.approx(SPARSE.cells.loc["Eva"].mean())


def test_songs_of_one_album_are_more_alike_than_strangers_and_the_kernel_matters():
    album, other = (facts("Alike songs", {"pair": p})["similarity"] for p in ("release", "other"))
    assert album > other + 0.3
    narrow, usual = (facts("Alike songs", {"sigma": sigma})["similarity"] for sigma in (0.2, 1))
    assert abs(narrow - usual) > 0.02


def test_strategies_disagree_and_one_rating_flips_the_winner():
    before, after = change("Rules")
    assert len(STEPS["Rules"].question.change) == 1
    assert before["average"] == deciding.RATINGS.cells.mean().idxmax() != after["average"]
    assert before["least-misery"] == deciding.RATINGS.cells.min().idxmax() == after["least-misery"]
    assert len({before[key] for key in ("average", "least-misery", "most-pleasure")}) == 3


def test_a_lie_pays_under_most_strategies():
    honest, lying = change("Lying")
    assert honest["gain"] == 0 < lying["gain"]
    truth, others = (
        deciding.TRUTH.cells.loc["Cho"].to_numpy(),
        deciding.TRUTH.cells.drop("Cho").sum(),
    )
    winners = (np.array(list(product(range(1, 6), repeat=4))) + others.to_numpy()).argmax(axis=1)
    pays = truth[winners] > truth[(others + truth).argmax()]
    shares, tried = deciding.paying_lies(deciding.TRUTH.cells.to_numpy().tolist())
    assert (shares["average"], tried) == (pays.mean(), len(pays))
    assert sum(share > 0 for share in shares.values()) > len(shares) / 2


def test_a_list_of_everything_costs_nobody_anything():
    before, after = change("Satisfaction")
    assert before["by_member"]["Cho"] < 0.5 < before["satisfaction"]
    assert after["by_member"].tolist() == [1, 1, 1]


def test_least_misery_moves_the_loss_and_fairness_has_a_price():
    (average, cautious), fairest = change("Least misery"), change("Fairness")[1]
    scores = unhappy.SCORES.cells
    assert not set(cautious["films"]) & set(scores.loc["Ann"].nlargest(2).index)
    assert fairest["satisfaction"] < average["satisfaction"]
    assert set(fairest["films"]) - set(average["films"]) == {scores.loc["Cho"].idxmax()}
    own_best = scores.apply(lambda row: row.nlargest(2).sum(), axis=1)
    best = max((scores[list(two)].sum(axis=1) / own_best).min() for two in combinations(scores, 2))
    assert fairest["worst_off"] == pytest.approx(best)


def test_a_top_pick_scores_full_marks_and_a_rated_film_goes_by_its_rating():
    before, after = change("Scores")
    assert before["unrated"].idxmax() == "Dune"
    assert before["unrated"].max() == after["unrated"].max() == 1
    assert after["scores"][["Alien", "Dune", "Up"]].tolist() == [1, 0.75, 0.25]


def test_a_newcomer_gets_advice_from_a_second_rating_on():
    assert change("A new person")[1]["personal"] == "None"
    assert facts("A new person", {"Zoe.Alien": 5, "Zoe.Up": 1})["personal"] == "All"
    assert CAMPS.cells.loc[change("A new item")[1]["best"], ["Up", "Coco"]].tolist() == [5, 5]


def test_personal_lists_reach_more_films_and_still_lean_to_the_famous():
    results = facts("Real lists")["results"]
    assert results.at["match", "distinct"] > results.at["popular", "distinct"]
    assert results.at["popular", "head"] > results.at["match", "head"] > 0.1


def test_a_flat_model_is_perfect_by_its_own_scores_and_exposed_by_hidden_ones():
    before, after = change("A lazy model")
    assert before["own"] < after["own"] == 1
    assert after["hidden"] < before["hidden"]


def test_hidden_ratings_never_reach_the_model():
    assert (
        facts("A lazy model", {"Ann.Dune": 1, "Ben.Grease": 5})["own"]
        == facts("A lazy model")["own"]
    )


@pytest.mark.parametrize("k", ["5", "10", "20"])
def test_real_models_swap_places_between_the_judges(k):
    own, hidden = (
        facts("Real models", {"k": k, "judge": judge})["order"]
        for judge in ("own_satisfaction", "hit_rate")
    )
    assert own[0] == "popular" != hidden[0]


def test_links_are_equal_ratings_by_one_person(classroom):
    sittings = classroom.ratings.groupby(["user", "rating"])["item"]
    pairs = pd.Series([frozenset(p) for _, films in sittings for p in combinations(films, 2)])
    once, twice = change("Links")
    assert once["pairs"] == set(pairs)
    assert twice["pairs"] == set(pairs[pairs.duplicated()])


def blocks(groups):
    return set(map(frozenset, nx.utils.groups(groups).values()))


def test_the_operators_end_in_the_engines_communities():
    graph = nx.Graph(map(tuple, facts("Links")["pairs"]))
    found = blocks(engine.detect_communities(graph, "labelrank", inflation=2))
    assert blocks(change("Labels")[1]["leaders"]) == found == blocks(facts("Modularity")["groups"])


@pytest.mark.parametrize("inflation", [2, 4])
def test_one_round_by_hand(inflation):
    graph = nx.Graph(map(tuple, facts("Links")["pairs"]))
    start = nx.to_pandas_adjacency(graph, sorted(graph)) + np.eye(len(graph))
    start = start.div(start.sum(axis=1), axis=0)
    heard = start.loc["Titanic"] @ start
    inflated = heard**inflation / (heard**inflation).sum()
    kept = inflated.where(inflated >= 0.1, 0)
    for at, expected in enumerate([start.loc["Titanic"], heard, inflated, kept, kept]):
        shares = facts("Labels", {"at": at, "inflation": inflation})["shares"]
        assert shares.to_dict() == pytest.approx(expected.to_dict())


def test_modularity_is_networkxs_and_any_move_lowers_it():
    graph, found = nx.Graph(map(tuple, facts("Links")["pairs"])), facts("Modularity")
    for film, to in product(graph, "AD"):
        moved = facts("Modularity", {f"move.{film}": to})
        expected = nx.community.modularity(graph, blocks(moved["groups"]))
        assert moved["modularity"] == pytest.approx(expected)
        assert moved["groups"] == found["groups"] or moved["modularity"] < found["modularity"]
    assert change("Modularity")[1]["modularity"] == 0


def test_shuffled_links_keep_their_degrees_and_score_well_above_zero():
    real = facts("Chance")
    for shuffle in 1, 2, 20:
        fake = facts("Chance", {"shuffle": shuffle})
        one, two = (nx.Graph(map(tuple, found["pairs"])) for found in (real, fake))
        assert dict(one.degree) == dict(two.degree)
        assert 0.15 < fake["modularity"] < real["modularity"] - 0.1


def test_one_rating_makes_a_link_moves_a_film_and_changes_the_pick():
    before, after = change("A new rating")
    assert len(STEPS["A new rating"].question.change) == 1
    assert before["pairs"] < after["pairs"]
    assert (before["mates"], after["mates"]) == (["Alien", "Dune"], ["Up", "Coco", "Shrek"])
    assert before["groups"] | {"Wall-E": before["groups"]["Up"]} == after["groups"]
    assert (before["pick"], after["pick"]) == ("Wall-E", "Amélie")
    assert after["scores"]["Wall-E"] <= 2  # Zoe's best rating of a cartoon


def test_an_old_link_expires_and_the_future_is_unknown():
    before, after = change("Time passes")
    assert before["pairs"] - after["pairs"] == {frozenset({"Dune", "Wall-E"})}
    assert set(after["weights"]["Wall-E"]) == {"Dune"} and after["scores"]["Wall-E"] >= 4
    assert facts("Time passes", {"Eva.Wall-E": 3})["scores"].equals(before["scores"])
