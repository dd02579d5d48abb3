import numpy as np
import pandas as pd
import pytest

import engine
from engine.groups.forming import form_groups
from engine.groups.tastes import cohesiveness, likeness, taste_map, taste_summary, tastes


def mean_cohesiveness(data, cohesion, size=5):
    return np.mean([cohesiveness(data, g) for g in form_groups(data, 20, size, cohesion)])


def test_presets_spread_over_the_scale(films):
    assert mean_cohesiveness(films, "similar") > 0.9
    assert mean_cohesiveness(films, "random") == pytest.approx(0.5, abs=0.1)
    assert mean_cohesiveness(films, "dissimilar") < 0.15


@pytest.mark.parametrize("target", [0.25, 0.5, 0.8])
def test_a_number_is_the_cohesiveness_achieved(films, target):
    assert mean_cohesiveness(films, target) == pytest.approx(target, abs=0.05)


def test_the_outsider_comes_last_and_is_unlike_the_rest(films):
    pairs = np.mean([likeness(films, g) for g in form_groups(films, 10, 5, "outlier")], axis=0)
    assert np.nanmin(pairs[:4, :4]) > 0.85
    assert np.nanmax(pairs[4]) < 0.15


@pytest.mark.parametrize("cohesion", ["similar", "random", "dissimilar", "outlier", 0, 1])
@pytest.mark.parametrize("size", [1, 2, 15])
def test_groups_have_distinct_members_and_repeat_for_a_seed(classroom, cohesion, size):
    group = engine.form_group(classroom, size, cohesion, seed=3)
    assert len(set(group)) == size
    assert group == engine.form_group(classroom, size, cohesion, seed=3)


def test_seeds_give_different_groups(films):
    assert len({frozenset(engine.form_group(films, 5, "similar", s)) for s in range(20)}) >= 19


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 16}, "more users than the 15"),
        ({"size": 0}, "group size"),
        ({"size": 2.5}, "group size"),
        ({"seed": -1}, "seed"),
        ({"cohesion": "friendly"}, "'friendly'"),
        ({"cohesion": 1.5}, "0 to 1"),
        ({"cohesion": float("nan")}, "0 to 1"),
        ({"min_ratings": 7}, "at least 7 ratings"),
    ],
)
def test_refusals_name_the_cause(classroom, options, cause):
    with pytest.raises(engine.InputError, match=cause):
        engine.form_group(classroom, **options)


def test_likeness_is_the_literal_percentile_of_the_cosine(classroom):
    vectors = tastes(classroom).vectors
    upper = np.triu_indices(15, 1)
    cosines = (vectors @ vectors.T)[upper]
    alike = likeness(classroom, classroom.users).to_numpy()[upper]
    below = (cosines[:, None] > cosines + 1e-5).mean(axis=1)
    up_to = (cosines[:, None] >= cosines - 1e-5).mean(axis=1)
    assert ((below - 0.02 <= alike) & (alike <= up_to + 0.02)).all()


def test_a_guest_with_a_users_ratings_sits_where_the_user_does(films):
    user = films.person("15")
    twin = films.guest(
        "Twin", dict(zip(films.items[user.item_positions], user.ratings, strict=True))
    )
    users, placed = taste_map(films, [twin])
    assert placed[0] == pytest.approx(users.loc["15"].to_numpy(), abs=1e-4)
    assert cohesiveness(films, [user, twin]) == pytest.approx(1)


def test_nobody_is_compared_without_ratings(films):
    nobody = films.guest("New", {})
    assert cohesiveness(films, ["15", nobody]) is None
    assert taste_summary(films, nobody) == "no ratings yet"


def test_a_taste_is_summed_up_by_what_sets_it_apart(films, classroom):
    horror = films.items[["Horror" in genres for genres in films.details["genres"]]][:30]
    assert taste_summary(films, films.guest("Fan", dict.fromkeys(horror, 5))).startswith("horror")
    assert taste_summary(classroom, classroom.person("u2")).startswith("likes ")


def test_one_user_and_one_item():
    data = engine.load(pd.DataFrame({"user": ["a"], "item": ["x"], "rating": [3]}))
    assert engine.form_group(data, 1, "similar") == ["a"]
    assert taste_map(data, data.people(["a"]))[1].shape == (1, 2)
