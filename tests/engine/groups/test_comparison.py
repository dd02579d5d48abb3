"""Advice, disagreements and rounds."""

import numpy as np
import pytest

import engine
from engine.groups import (
    Disagreement,
    advise,
    ballot,
    decide,
    find_disagreement,
    form_groups,
    next_step,
    play_rounds,
)


@pytest.mark.parametrize(
    ("scores", "other", "sentence"),
    [
        (
            [[10, 8, 0], [10, 7, 0], [3, 7, 10]],
            "least-misery",
            "For this group, Least misery does better than Average: it leaves nobody dissatisfied "
            "instead of 1 member. Cy rises from 30% to 70%, and Bo falls from 100% to 70%.",
        ),
        (
            [[10, 8, 0], [10, 7, 0], [3, 7, 10]],
            "fairest",
            "For this group, stay with Average. Under Fairest, Cy rises from 30% to 70% and Bo "
            "falls from 100% to 70%, which leaves nobody dissatisfied instead of 1 member. "
            "But its gains are proven on votes, not on predictions.",
        ),
        (
            [[10, 4, 0], [10, 3, 0], [2, 4, 10]],
            "least-misery",
            "For this group, stay with Average. Under Least misery, Cy rises from 20% to 40% and "
            "Bo falls from 100% to 30%, which leaves 3 members dissatisfied instead of 1 member.",
        ),
        (
            [[10, 8, 0], [10, 7, 0], [3, 7, 10]],
            "borda",
            "For this group, stay with Average. The lowest satisfaction is 30%, for Cy, "
            "and no other strategy shown makes the lowest noticeably higher.",
        ),
        (
            [[10, 8], [10, 7]],
            "borda",
            "For this group, stay with Average: it gives every member 100%, "
            "and nothing shown gives them all more.",
        ),
    ],
)
def test_the_advice_says_who_gains_and_who_pays(ballot_of, scores, other, sentence):
    usual, rival = (decide(ballot_of(scores), key, 1) for key in ("average", other))
    advice = advise(usual, [rival])
    assert advice.sentence == sentence
    assert advice.choice is (usual if "stay with" in sentence else rival)


def test_abandoning_one_member_is_never_advised(ballot_of):
    choice = ballot_of([[49, 50, 100, 0, 0], [49, 50, 0, 100, 0], [49, 0, 0, 0, 100]])
    usual, few = (decide(choice, key, 1) for key in ("average", "approval"))
    assert (usual.unhappy.sum(), few.unhappy.sum(), few.worst_off) == (3, 1, 0)
    advice = advise(usual, [few])
    assert advice.choice is usual
    assert "Cy falls from 49% to 0%" in advice.sentence


def test_the_advice_is_the_suggested_step_wherever_there_is_one(films, films_match):
    steps = 0
    for group in form_groups(films, 15, 4):
        usual = engine.recommend(films_match, group)
        others = [usual.under(key) for key in ("take-turns", "everyone", "fairest")]
        advised = advise(usual, others).choice
        assert advised.strategy != "fairest"
        if step := next_step(usual):
            steps += 1
            assert advised.items == step.result.items
    assert steps


def test_an_optimiser_is_advised_on_the_members_own_answers(model):
    answers = {"u1": {"Rambo": 5, "Titanic": 4}, "u5": {"Rambo": 5, "Titanic": 3}}
    answers["u9"] = {"Rambo": 1, "Titanic": 3}
    usual = engine.recommend(model, list(answers), answers=answers)
    assert advise(usual, [usual.under("fairest")]).choice.strategy == "fairest"


def test_a_disagreement_in_words(ballot_of):
    choice = ballot_of([[10, 8, 0], [10, 7, 0], [3, 7, 10]])
    average, borda, fairest = (decide(choice, key, 1) for key in ("average", "borda", "fairest"))
    assert Disagreement(average, fairest).sentence == (
        "Average and Fairest share none of 1 item. "
        "It matters most to Cy, who gets 30% from the first and 70% from the second."
    )
    assert "choose the same item " in Disagreement(average, borda).sentence


def test_the_group_found_divides_the_two_more_than_others_do(films, films_match):
    keys = "average", "least-misery"
    found = find_disagreement(films_match, *keys, size=4, k=5, tries=9)
    assert found.second.items == engine.recommend(films_match, found.group, keys[1], 5).items
    assert found.shared < 5 and len(found.group) == 4
    for group in form_groups(films, 3, 4):
        choice = ballot(films_match, group)
        assert Disagreement(*(decide(choice, key, 5) for key in keys)).swing <= found.swing


def test_strategies_that_never_differ_have_no_disagreement(classroom):
    model = engine.fit(classroom)
    assert find_disagreement(model, "average", "sdaa", size=3, k=2) is None
    assert find_disagreement(model, "average", "fairest", size=15) is None  # no candidates


@pytest.mark.parametrize("key", ["sdaa", "siaa", "ltp"])
def test_memory_makes_it_up_to_the_member_who_is_outvoted(ballot_of, key):
    two, one = [9, 9, 9, 9, 1, 1, 1, 1], [1, 1, 1, 1, 9, 9, 9, 9]
    choice = ballot_of([two, two, one])
    without, remembered = (play_rounds(choice, own, rounds=4) for own in ("average", key))
    assert without.picks == [["A"], ["B"], ["C"], ["D"]]
    assert without.cumulative[-1] == pytest.approx([1, 1, 1 / 9])
    assert remembered.cumulative[-1].min() > 0.3


def test_rounds_carry_on_from_earlier_ones_and_end_with_the_candidates(ballot_of):
    choice = ballot_of([[6, 5, 4, 3, 2, 1], [1, 3, 6, 5, 2, 4]])
    whole = play_rounds(choice, "siaa", rounds=9, k=2)
    rest = play_rounds(choice, "siaa", rounds=9, k=2, earlier=whole.picks[:1])
    assert sorted(np.ravel(whole.picks)) == list("ABCDEF")
    assert rest.picks == whole.picks[1:]
    assert whole.cumulative[1] == pytest.approx(whole.satisfaction[:2].mean(axis=0))
