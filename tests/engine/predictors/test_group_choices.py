from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.data import Dataset
from engine.predictors import fit, with_choices
from engine.predictors.group_choices import most_likely_weights

TOURS = [[str(item) for item in range(first, 30, 10)] for first in range(10)]
"""Three items each, across both camps, which nothing in the ratings ties together."""


@pytest.fixture(scope="module")
def touring(two_camps):
    """Sixty overlapping pairs, each of which chose a whole tour; then three groups to ask about."""
    groups = {str(g): (g, g + 10) for g in range(60)}
    choices = {str(g): TOURS[g % 10] for g in range(60)}
    groups |= {"halfway": (110, 119), "new": (3, 13), "overlapping": (6, 8)}
    choices |= {"halfway": TOURS[5][:2], "overlapping": ["1", "11"]}
    data = replace(two_camps, groups=groups, choices=choices)
    on_a_tour = np.isin(data.observed.indices % 10, [3, 5]) & np.isin(data.rows, [3, 13, 110, 119])
    return fit(data.subset(~on_a_tour))


def test_a_group_is_offered_what_goes_with_its_past_choices(touring):
    group = touring.data.group("halfway")
    assert engine.recommend(touring, group, k=1).items == [TOURS[5][2]]
    parts = touring.contributions(group[0], TOURS[5][2])
    assert list(parts.choices) == TOURS[5][:2]
    assert sum(parts.choices.values()) > parts.score / 2
    assert "past choices" in touring.notes[-1]


def test_a_group_with_no_past_learns_from_groups_that_share_its_members(touring):
    group = touring.data.group("new")
    assert set(engine.recommend(touring, group, k=3).items) == set(TOURS[3])
    parts = touring.contributions(group[1], "3")
    assert sum(parts.other_groups.values()) > parts.score / 2


def test_choices_leave_a_person_on_their_own_alone(touring):
    plain = fit(replace(touring.data, choices={}))
    assert touring.predict(["0"]).equals(plain.predict(["0"]))


def test_contributions_account_for_the_whole_score(touring, two_camps):
    """Only popularity is left over, which is slight here."""
    picked = with_choices(two_camps, ["3"], ["0", "16"])
    for model, (person, *_) in (
        (touring, touring.data.group("overlapping")),
        (fit(two_camps), picked),
    ):
        for item, score in model.predict([person]).iloc[0].items():
            parts = model.contributions(person, item)
            assert parts.score == pytest.approx(score, abs=1e-6)
            assert abs(parts.baseline) < 0.03


def test_a_recorded_pick_nudges_towards_its_like_and_tastes_still_lead(films, films_match):
    group, pick, sequel = ["1", "2"], "5349", "8636"  # Spider-Man, Spider-Man 2
    before, after = map(films_match.predict, (group, with_choices(films, group, [pick])))
    assert (after[sequel] > before[sequel] + 0.05).all()
    for member in group:
        unrated = films.items.delete(films.person(member).item_positions)
        assert after.loc[member, unrated].max() == 1
        assert before.at[member, after.loc[member, unrated].idxmax()] > 0.7


def test_where_groups_follow_their_members_the_members_lead(two_camps):
    scores, groups = fit(two_camps).predict(two_camps.users), {}
    for g in range(40):
        groups[str(g)] = [str(g), str(g + 40)]
    seen = {
        g: np.concatenate([p.item_positions for p in two_camps.people(m)])
        for g, m in groups.items()
    }
    choices = {
        g: [scores.loc[m].mean().drop(two_camps.items[seen[g]]).idxmax()] for g, m in groups.items()
    }
    model = fit(replace(two_camps, groups=groups, choices=choices))
    parts = model.contributions(model.data.group("0")[0], choices["0"][0])
    assert sum(parts.ratings.values()) > parts.score / 2


def test_the_weights_of_a_known_mixture_are_recovered():
    random = np.random.default_rng(0)
    sources = random.dirichlet(np.full(40, 0.1), size=(3000, 3))
    chosen = [random.choice(40, p=mix) for mix in np.array([0.7, 0.3, 0]) @ sources]
    at_choice = sources[np.arange(3000), :, chosen]
    found = most_likely_weights(at_choice, sources.sum(axis=2), 40)
    np.testing.assert_allclose(found, [0.7, 0.3, 0], atol=0.03)


def test_a_members_own_pick_stays_open_and_does_not_outrank_what_groups_choose(touring):
    data = touring.data
    table = data.ratings.assign(rating=1)
    table.loc[len(table)] = table.iloc[0].to_dict() | {"user": "110", "item": TOURS[5][2]}
    picks = Dataset.build(table, kind="picks", groups=data.groups, choices=data.choices)
    scores = fit(picks).predict(picks.group("halfway")).loc["110"]
    assert scores[TOURS[5][2]] == 1
    assert scores.drop(TOURS[5][2]).max() < 0.5
