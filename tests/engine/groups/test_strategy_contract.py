"""What every strategy promises, whoever wrote it."""

import numpy as np
import pytest

from engine import STRATEGIES, InputError, aggregate
from engine.groups import ballot, decide, form_group

BUILT_IN = list(STRATEGIES)
every = pytest.mark.parametrize("key", BUILT_IN)


def having(promise):
    keys = [k for k in BUILT_IN if promise in {*STRATEGIES[k].traits, *STRATEGIES[k].arguments}]
    return pytest.mark.parametrize("key", keys)


def tables(count=8):
    """Smooth scores and heavily tied ones, of many shapes, each with a k that fits."""
    rng = np.random.default_rng(0)
    for case in range(count):
        shape = rng.integers(2, 8), rng.integers(4, 40)
        scores = rng.random(shape) if case % 2 else rng.integers(0, 4, shape).astype(float)
        yield scores, int(rng.integers(2, min(shape[1], 8) + 1))


def listed(*args, **options):
    return aggregate(*args, **options).tolist()


@every
def test_it_describes_itself(key):
    method = STRATEGIES[key]
    assert all([method.label, method.formula, method.source, method.family != "Other"])
    assert method.summary.endswith(".") and len(method.summary) <= 130
    assert method.formula.count("{") == method.formula.count("}")


@every
def test_k_different_columns_the_same_each_time_and_the_scores_untouched(key):
    for scores, k in tables():
        before, chosen = scores.copy(), listed(scores, key, k)
        assert len(set(chosen)) == len(chosen) == k
        assert set(chosen) <= set(range(scores.shape[1]))
        assert listed(np.asfortranarray(scores), key, k) == chosen
        assert (scores == before).all()


@every
def test_k_above_the_candidates_lists_each_once_and_none_lists_none(key):
    for scores, _ in tables(4):
        assert sorted(listed(scores, key, 99)) == list(range(scores.shape[1]))
    assert listed([[2], [3]], key, 5) == [0]
    assert listed(np.empty((3, 0)), key, 5) == []


@every
@pytest.mark.parametrize("missing", [np.nan, np.inf, None])
def test_a_missing_score_is_never_ranked_first(key, missing):
    scores = [[missing, missing, 1, 2], [9, missing, 1, 2], [9, missing, 1, 2]]
    assert listed(scores, key, 4) == [3, 2, 0]
    assert listed([[missing] * 2] * 2, key, 2) == []


@every
@pytest.mark.parametrize("value", [0, 3.5])
def test_complete_ties_go_to_the_first_columns(key, value):
    assert listed(np.full((3, 400), value), key, 4) == [0, 1, 2, 3]


@every
@pytest.mark.parametrize("members", [1, 4])
def test_one_member_or_several_who_agree_get_their_own_list(key, members):
    own = np.random.default_rng(1).permutation(60)
    assert listed([own] * members, key, 25) == np.argsort(-own)[:25].tolist()


@every
def test_an_item_that_everyone_puts_first_is_first(key):
    for scores, k in tables(4):
        scores[:, 2] = scores.max() + 1
        assert listed(scores, key, k)[0] == 2


@every
def test_the_unit_and_a_negative_origin_change_nothing(key):
    scores = np.random.default_rng(2).integers(0, 1000, (4, 30)).astype(float)
    scores[0, 0] = 0
    expected = listed(scores, key, 5)
    assert listed(scores * 2.0**-10, key, 5) == listed(scores - 500, key, 5) == expected


@every
def test_earlier_rounds_are_not_repeated_even_to_the_last_item(key):
    scores, rounds = next(tables())[0][:, :11], []
    for _ in range(5):
        rounds.append(listed(scores, key, 3, earlier=rounds))
    assert sorted(item for items in rounds for item in items) == list(range(11))


@every
def test_parameters_work_at_their_limits_and_are_refused_past_them(key):
    scores, k = next(tables())
    for threshold in 0, 1:
        assert len(listed(scores, key, k, threshold=threshold)) == k
    for name, parameter in STRATEGIES[key].parameters.items():
        for value in parameter.low, parameter.high:
            assert len(listed(scores, key, k, **{name: value})) == k
        with pytest.raises(InputError, match=name):
            aggregate(scores, key, k, **{name: parameter.high + 1})
    with pytest.raises(InputError, match="no parameter 'nonsense'"):
        aggregate(scores, key, k, nonsense=1)


@having("anonymous")
def test_the_order_of_the_members_does_not_matter(key):
    rng = np.random.default_rng(3)
    for scores, k in tables():
        order, weights = rng.permutation(len(scores)), rng.integers(1, 3, len(scores))
        assert listed(scores[order], key, k, weights=weights[order], earlier=[[0]]) == listed(
            scores, key, k, weights=weights, earlier=[[0]]
        )


@having("nested")
def test_a_shorter_list_starts_a_longer_one(key):
    for scores, k in tables():
        assert listed(scores, key, 99)[:k] == listed(scores, key, k)


@having("weights")
def test_all_the_weight_on_one_member_gives_them_their_favourite(key):
    scores = [[1, 2, 9, 3], [9, 8, 1, 7], [8, 9, 1, 7]]
    assert listed(scores, key, 1, weights=[1, 0, 0], threshold=0.1) == [2]
    assert listed(scores, key, 1, weights=[0, 0, 1], threshold=0.1) == [1]
    assert listed(scores, key, 4, weights=[7, 7, 7]) == listed(scores, key, 4)


@pytest.fixture(scope="module")
def narrowed(films, films_match):
    group = form_group(films, 4, "dissimilar")
    vetoed = decide(ballot(films_match, group, genres=["Comedy"])).items[:3]
    choice = ballot(films_match, group, genres=["Comedy"], years=(1990, 1999), exclude=vetoed)
    rated = {item for person in choice.people for item in films.items[person.item_positions]}
    return choice, {*vetoed, *rated}


@every
def test_only_candidates_are_listed(key, narrowed, films):
    choice, barred = narrowed
    picked = decide(choice, k=2).items
    result = decide(choice, key, 20, earlier=[picked])
    details = films.details.loc[result.items]
    assert len(result.items) == 20
    assert not set(result.items) & {*barred, *picked}
    assert details["year"].between(1990, 1999).all()
    assert all("Comedy" in genres for genres in details["genres"])
