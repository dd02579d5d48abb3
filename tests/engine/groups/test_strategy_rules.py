"""Each rule against its definition in plain loops. grouprec is the reference for the others."""

from fractions import Fraction
from itertools import combinations
from math import prod

import numpy as np
import pytest

from engine import STRATEGIES, InputError, aggregate
from engine.groups import top
from engine.groups.strategies import base, voting

THRESHOLD = Fraction(1, 2)


def sign(number):
    return (number > 0) - (number < 0)


def total(r, w, i):
    return sum(weight * row[i] for weight, row in zip(w, r, strict=True))


def shares(r, i):
    return [Fraction(row[i], max(row)) for row in r]


def without_misery(r, w, i):
    return min(*shares(r, i), THRESHOLD), total(r, w, i)


def approval(r, w, i):
    return total([[share >= THRESHOLD] for share in shares(r, i)], w, 0), total(r, w, i)


def borda(r, w, i):
    return total([[sum(sign(row[i] - other) for other in row)] for row in r], w, 0)


def copeland(r, w, i):
    return sum(sign(total([[sign(row[i] - row[j])] for row in r], w, 0)) for j in range(len(r[0])))


def consensus(r, w, i):
    gaps = [abs(one[i] - other[i]) for one, other in combinations(r, 2)]
    liking = Fraction(total(r, w, i), sum(w))
    return 4 * liking - Fraction(sum(gaps), len(gaps)), liking


VALUE = {
    "average": total,
    "least-misery": lambda r, w, i: min(row[i] for row in r),
    "most-pleasure": lambda r, w, i: max(row[i] for row in r),
    "multiplicative": lambda r, w, i: prod(row[i] ** v for v, row in zip(w, r, strict=True)),
    "average-without-misery": without_misery,
    "approval": approval,
    "borda": borda,
    "copeland": copeland,
    "consensus": consensus,
    "most-respected": lambda r, w, i: r[w.index(max(w))][i],
}


def cases(highest):
    """Whole-number scores, so that the references are exact, with equal and unequal weights."""
    rng = np.random.default_rng(highest)
    for size in 2, 3, 4, 5, 6, 7:
        for weights in [1] * size, rng.integers(1, 4, size).tolist():
            yield rng.integers(1, highest + 1, (size, 24)).tolist(), weights


@pytest.mark.parametrize("highest", [5, 1000], ids=["ties", "smooth"])
@pytest.mark.parametrize("key", VALUE)
def test_rules_that_give_each_item_a_value(key, highest, monkeypatch):
    monkeypatch.setattr(voting, "_DUELS_AT_ONCE", 40)  # so that Copeland eliminates early
    for r, w in cases(highest):
        expected = sorted(range(24), key=lambda i: VALUE[key](r, w, i), reverse=True)
        assert aggregate(r, key, 6, weights=w).tolist() == expected[:6]


@pytest.mark.parametrize("highest", [5, 1000], ids=["ties", "smooth"])
def test_plurality_votes_again_after_each_winner(highest):
    for r, w in cases(highest):
        left, expected = list(range(24)), []
        for _ in range(8):
            ballots = [[score == max(row[j] for j in left) for score in row] for row in r]
            expected.append(max(left, key=lambda i: (total(ballots, w, i), total(r, w, i))))
            left.remove(expected[-1])
        assert aggregate(r, "plurality", 8, weights=w).tolist() == expected


@pytest.mark.parametrize("chance", [0.3, 1])
def test_everyone_adds_whatever_most_raises_the_expected_number_served(chance):
    def served(r, w, listed):
        missed = [prod(1 - chance * row[i] / max(row) for i in listed) for row in r]
        return sum(weight * (1 - miss) for weight, miss in zip(w, missed, strict=True))

    for r, w in cases(1000):
        expected = []
        for _ in range(2 if chance == 1 else 6):  # once all are sure to be served, nothing adds
            left = [i for i in range(24) if i not in expected]
            expected.append(max(left, key=lambda i: served(r, w, [*expected, i])))
        assert (
            aggregate(r, "everyone", len(expected), weights=w, chance=chance).tolist() == expected
        )


def test_turns_are_shared_by_weight():
    scores = [[9, 8, 7, 6, 0, 0, 0, 0], [0, 0, 0, 0, 6, 7, 8, 9]]
    assert aggregate(scores, "take-turns", 6, weights=[2, 1]).tolist() == [0, 7, 1, 2, 6, 3]


def test_xpo_is_its_definition_on_all_items_despite_its_shortlist():
    for seed, size in enumerate([2, 3, 5]):
        r = np.random.default_rng(seed).random((size, 300))
        r = r[sorted(range(size), key=lambda member: r[member].tobytes())]
        beaten_by = [(r > r[:, [i]]).all(axis=0).sum() for i in range(300)]
        kept = [i for i in range(300) if beaten_by[i] <= sorted(beaten_by)[4]]
        counts = dict.fromkeys(kept, 0)
        for w in np.random.default_rng(0).dirichlet(np.ones(size), 200):
            for place in np.argsort(-w @ r[:, kept])[:5]:
                counts[kept[place]] += 1
        expected = sorted(kept, key=lambda i: (-counts[i], -r[:, i].sum()))[:5]
        assert aggregate(r, "xpo", 5).tolist() == expected


def test_masthoffs_example():
    """The three viewers and ten programmes with which she introduces the rules."""
    scores = [
        [10, 4, 3, 6, 10, 9, 6, 8, 10, 8],
        [1, 9, 8, 9, 7, 9, 6, 9, 3, 8],
        [10, 5, 2, 7, 9, 8, 5, 6, 7, 6],
    ]

    def order(key):
        return "".join("ABCDEFGHIJ"[column] for column in aggregate(scores, key, 10))

    assert order("average") == "EFHDJAIBGC"
    assert order("multiplicative") == "FEHJDIBGAC"
    assert order("least-misery") == "FEDHJGBICA"
    assert order("copeland")[:4] == "EAFI"


@pytest.mark.parametrize("key", ["ep-fuzz-da", "greedy-lm", "greedy-variance", "ltp"])
def test_pruning_a_large_catalogue_changes_nothing(key, monkeypatch):
    scores = np.random.default_rng(0).random((6, 2000)) ** 8
    expected = aggregate(scores, key, 12, earlier=[[0, 1]]).tolist()
    monkeypatch.setattr(base, "_FEW_CELLS", 0)
    assert aggregate(scores, key, 12, earlier=[[0, 1]]).tolist() == expected


@pytest.fixture
def register(monkeypatch):
    """Adds a strategy for one test."""
    monkeypatch.setattr(STRATEGIES, "_methods", dict(STRATEGIES._methods))
    return STRATEGIES.register("mine", label="Mine", summary="A test.")


def test_a_users_strategy_is_handed_clean_scores_and_what_it_asks_for(register):
    @register
    def mine(scores, k, *, weights):
        return top(np.median(scores * weights[:, None], axis=0), k)

    scores = [[1, np.nan, 5, 2], [1, 9, 4, 3], [9, 9, 1, 3]]
    assert aggregate(scores, "mine", 9).tolist() == [2, 3, 0, 1]


def test_a_plain_function_is_a_strategy_without_being_registered():
    def least_liked(scores, k):
        return top(-scores.sum(axis=0), k)

    assert aggregate([[3, 1, 2], [3, 1, 2]], least_liked, 2).tolist() == [1, 2]
    assert "least_liked" not in STRATEGIES


@pytest.mark.parametrize("answer", [[0, 0], [0, 7], [-1, 0], [0.5, 1.0], [], None, [[0, 1]]])
def test_a_users_strategy_that_breaks_the_contract_is_named(register, answer):
    register(lambda scores, k: answer)
    with pytest.raises(InputError, match="mine must return column positions"):
        aggregate([[1, 2, 3]], "mine", 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"strategy": "best"}, "Choose from: average"),
        ({"measure": "eq13"}, "share or paper"),
        ({"threshold": 60}, "threshold must be"),
        ({"weights": [1]}, "each of the 2 members"),
        ({"weights": [0, 0]}, "above zero"),
        ({"weights": [1, -1]}, "zero or more"),
        ({"weights": [1, np.nan]}, "zero or more"),
        ({"earlier": [[2]]}, "columns from 0 to 1"),
        ({"earlier": [["a"]]}, "columns from 0 to 1"),
        ({"scores": [1, 2]}, "members × items"),
        ({"scores": [[1, 2], [3]]}, "array of numbers"),
        ({"scores": [["a", "b"]]}, "array of numbers"),
    ],
)
def test_bad_input_is_refused_by_name(options, cause):
    with pytest.raises(InputError, match=cause):
        aggregate(**{"scores": [[1, 2], [3, 4]], **options})
