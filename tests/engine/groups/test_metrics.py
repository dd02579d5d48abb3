from math import log2

import numpy as np
import pandas as pd
import pytest

from engine import Dataset
from engine.groups import metrics
from engine.text.groups import percentages

SCORES = np.array([[4.0, 2, 1, 3], [1, 3, 5, 0], [0, 0, 0, 0]])
LIST = np.array([1, 0])


def test_each_measure_by_hand():
    """The third member has nothing to gain, so any list satisfies them."""
    second = 1 / log2(3)
    ndcg = [(2 + 4 * second) / (4 + 3 * second), (3 + second) / (5 + 3 * second), 1]
    assert metrics.satisfaction(SCORES, LIST).tolist() == [6 / 7, 4 / 8, 1]
    assert metrics.satisfaction(SCORES, LIST, "paper").tolist() == [0.75, 0.4, 1]
    assert metrics.ndcg(SCORES, LIST) == pytest.approx(ndcg)
    assert metrics.summarise(SCORES, LIST)["dissatisfaction"] == 0
    assert metrics.summarise(SCORES, LIST, measure="paper") == pytest.approx(
        {
            "satisfaction": 2.15 / 3,
            "dissatisfaction": 1 / 3,
            "worst_off": 0.4,
            "spread": 0.6,
            "jain": 2.15**2 / (3 * (0.75**2 + 0.4**2 + 1)),
            "top_k_share": (6 / 7 + 4 / 8 + 1) / 3,
            "ndcg": sum(ndcg) / 3,
        }
    )


@pytest.mark.parametrize("measure", metrics.MEASURES.values())
def test_the_mean_worth_of_a_list_is_its_satisfaction(measure):
    worth = measure.worth(SCORES, len(LIST))[:, LIST].mean(axis=1)
    assert worth == pytest.approx(metrics.satisfaction(SCORES, LIST, measure))


def test_exactly_at_the_threshold_is_not_unhappy():
    satisfied = metrics.satisfaction(np.array([[0.1, 0.7, 1.0]]), np.arange(3), "paper")
    assert not metrics.unhappy(np.r_[satisfied, 0.6 - 1e-15], 0.6).any()
    assert metrics.unhappy(satisfied, 0.6001).all()


@pytest.mark.parametrize("threshold", [0, 0.07, 0.55, 0.6, 0.605, 1])
def test_a_shown_percentage_never_contradicts_the_unhappy_mark(threshold):
    satisfied = np.linspace(0, 1, 2001)
    shown = percentages(satisfied, threshold)
    assert (shown[metrics.unhappy(satisfied, threshold)] / 100 < threshold).all()
    assert np.abs(shown - 100 * satisfied).max() < 1


def test_diversity_and_novelty():
    table = pd.DataFrame({"user": list("aabbcd"), "item": list("xyxzxx"), "rating": 0.0})
    genres = pd.DataFrame({"genres": [("A", "B"), ("A",), ()]}, index=list("xyz"))
    bare, described = Dataset.build(table), Dataset.build(table, catalogue=genres)
    everything = np.arange(3)
    assert metrics.diversity(described, everything) == pytest.approx(1 - 0.5**0.5 / 3)
    assert metrics.diversity(bare, everything) == pytest.approx(1 - (0.5 + 0.5 + 0) / 3)
    assert metrics.diversity(bare, everything[:1]) == 0
    assert metrics.novelty(bare, everything) == pytest.approx((0 + 2 + 2) / 3)
