import re
from functools import wraps

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.dataset import Dataset
from engine.evaluation import difference, evaluate_ratings, holdout, study
from engine.evaluation.intervals import Estimate
from engine.evaluation.studies import STUDIES
from engine.evaluation.studies.verdicts import verdict
from engine.predictors import PREDICTORS, Model, Scores
from engine.text.studies.papers import crossover

UP, DOWN, UNSURE, TIE = (Estimate(m, m - w, m + w, 9) for m, w in [(2, 1), (-2, 1), (1, 2), (0, 0)])


def purchases(cliques):
    """Shoppers in cliques that each buy from a shelf of their own."""
    random = np.random.default_rng(0)
    width = 120 // cliques
    rows = [
        (user, user % cliques * width + item)
        for user in range(160)
        for item in random.choice(width, 10, replace=False)
    ]
    return Dataset.build(
        pd.DataFrame(rows, columns=["user", "item"]).assign(rating=1), kind="picks"
    )


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ([UP, UP, DOWN], "holds"),
        ([DOWN, DOWN, UNSURE], "fails"),
        ([UP, DOWN, UNSURE], "mixed"),
        ([UP, UNSURE, UNSURE], "unclear"),
        ([UP, TIE, TIE], "holds"),
        ([TIE, TIE], "tied"),
        ([], "unclear"),
    ],
)
def test_verdicts(gaps, expected):
    assert verdict(gaps) == expected


def test_the_pooled_difference_settles_noise_but_not_disagreement():
    assert verdict([DOWN, UNSURE, UNSURE], pooled=DOWN) == "fails"
    assert verdict([UP, DOWN, UNSURE], pooled=UP) == "mixed"


def test_purchases_beat_bestsellers_only_where_tastes_exist():
    options = {"size": 2, "cohesion": "similar", "groups": 80}
    tastes = study(purchases(8), **options)
    assert tastes.finding.startswith("Better than bestsellers")
    assert "really picked" in tastes.finding
    assert (tastes.tables["members"]["low"] > 0).any()
    assert study(purchases(1), **options).finding.startswith("Too close to call")


def test_those_whom_a_method_fails_are_named(small, monkeypatch):
    monkeypatch.setattr(PREDICTORS, "_methods", dict(PREDICTORS._methods))

    @PREDICTORS.register("contrary", label="Contrary", summary="The least popular first.")
    class Contrary(Model):
        def score(self, people):
            values = np.tile(1 / (1 + self.data.item_counts), (len(people), 1))
            return Scores(values, values < 0)

    outcome = study(small, predictors=["contrary"], size=[2], groups=100)
    assert outcome.finding.startswith("Worse than bestsellers")
    assert "worse off than with bestsellers" in outcome.remarks["members"]
    for kind in outcome.tables["members"].itertuples():
        assert (kind.kind.lower() in outcome.remarks["members"]) == (kind.high < 0)


def test_a_typical_group_is_the_one_nearest_its_points_mean(small):
    outcome = study(small, "custom", size=[2, 3], groups=9)
    point = outcome.summary.query("measure == 'own_satisfaction'").iloc[1].to_dict()
    assert (point["predictor"], point["strategy"], point["size"]) == ("match", "average", 3)
    behind = outcome.runs.query("predictor == 'match' and strategy == 'average' and size == 3")
    assert point["mean"] == pytest.approx(behind["own_satisfaction"].mean())
    nearest = (behind["own_satisfaction"] - point["mean"]).abs().idxmin()
    assert outcome.typical(point)["members"] == behind.at[nearest, "members"]
    assert "cannot say which is best" in outcome.remarks["own_satisfaction"]


@pytest.fixture(scope="module")
def figures(small):
    return study(small, "figures-2-4", groups=2)


def test_the_table_of_sparsity_counts_empty_cells(small, figures):
    outcome = figures
    rated = holdout(small).train.ratings
    groups = outcome.runs.query("size == 5 and cohesion == 'random'")["members"].unique()
    tables = [
        rated[rated["user"].isin(group)].pivot(index="user", columns="item", values="rating")
        for group in groups
    ]
    row = outcome.tables["sparsity"].query("size == 5 and cohesion == 'Random'").iloc[0]
    assert row["sparsity"] == pytest.approx(np.mean([t.isna().mean(axis=None) for t in tables]))
    assert {claim.where for claim in outcome.claims} == {"Figure 2", "Figure 3", "Figure 4"}


def test_regressors_learn_planted_similarity(small_music):
    outcome = study(small_music, "figure-1")
    assert outcome.summary.set_index("regressor")["mean"].idxmax() == "Always the median"
    assert outcome.claims[1].verdict == "holds"
    assert "generated" in outcome.notes[-1]


def test_the_crossover_on_movielens(outside_data):
    data, pair = engine.load(outside_data("ml-100k")), ["sparse-cf", "pearson-cf"]
    runs = evaluate_ratings(data, pair, "holdout", kept=[1.0, 0.1]).query("items == 'all'")
    signs = {k: difference(r, "rmse", "predictor", *pair).sign for k, r in runs.groupby("kept")}
    assert signs == {1.0: 1, 0.1: -1}
    assert "cross" in crossover(signs)
    assert "cross" not in crossover({1.0: -1, 0.1: 1})


@pytest.mark.parametrize("preset", ["figures-2-4", "sparsity"])
def test_data_too_large_for_the_papers_method_is_refused_before_any_work(
    small, preset, monkeypatch
):
    monkeypatch.setattr("engine.predictors.sparse_cf.MOST_CELLS", 10)
    monkeypatch.setattr(Dataset, "subset", lambda *_: pytest.fail("the data was split"))
    with pytest.raises(engine.InputError, match="limit"):
        study(small, preset)


@pytest.mark.parametrize("preset", list(STUDIES))
@pytest.mark.parametrize(("users", "items"), [(1, 1), (1, 12), (12, 1), (4, 4)])
def test_tiny_data_is_refused_or_gives_charts_and_sentences_with_no_holes(preset, users, items):
    cells = [(u, i, 1 + (u * i + u + i) % 5) for u in range(users) for i in range(items)]
    data = Dataset.build(pd.DataFrame(cells, columns=["user", "item", "rating"]))
    cheap = {"groups": 2} if "groups" in STUDIES[preset].arguments else {}
    cheap |= {"protocol": "holdout"} if preset == "table-4" else {}
    cheap |= {"splits": 1} if "splits" in STUDIES[preset].arguments else {}
    try:
        outcome = study(data, preset, **cheap)
    except engine.InputError:
        return
    said = [outcome.finding, outcome.latex(), *(claim.evidence for claim in outcome.claims)]
    said += [outcome.figure(name).svg for name in list(outcome.charts)[:4]]
    said += [outcome.slide().svg] if preset == "brief" else []
    assert not re.search(r"\b(nan|inf)\b", " ".join(said))


def test_table_4_as_printed_has_no_limit_on_hops_and_cites_its_paper(small, monkeypatch):
    limits = []
    for key in "static-community", "temporal-community":
        kind = PREDICTORS[key].implementation

        def spy(self, data, init=kind.__init__, **options):
            limits.append(options.get("trust_limit"))
            init(self, data, **options)

        monkeypatch.setattr(kind, "__init__", wraps(kind.__init__)(spy))
    outcome = study(small, "table-4", protocol="holdout", literal=True)
    assert set(limits) == {0}
    assert "angadi2018" in outcome.bibtex()
    assert outcome.charts["rmse"].points[2].printed == outcome.tables["printed"]["rmse"][2]


def test_the_papers_figures_use_its_own_satisfaction(small, figures):
    run = figures.runs.query("predictor == 'pearson-cf'").iloc[0]
    model = engine.fit(holdout(small).train, "pearson-cf")
    result = engine.recommend(model, run["members"], run["strategy"], run["k"], measure="paper")
    assert run["own_satisfaction"] == pytest.approx(result.group_satisfaction)
