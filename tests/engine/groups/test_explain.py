import numpy as np
import pytest

import engine
from engine.groups import decide, explain
from engine.predictors import with_choices
from engine.predictors.model import Contributions

SCORES = [[10, 1, 0], [7, 0, 10], [3, 10, 0]]


@pytest.fixture(scope="module")
def result(films, films_match):
    return engine.recommend(films_match, engine.form_group(films, 3, "dissimilar"), k=3)


def test_why_this_names_who_wants_it_and_who_compromises(ballot_of):
    why = explain(decide(ballot_of(SCORES), k=1), "A")
    assert [(voice.person.name, voice.role, voice.rank) for voice in why.voices] == [
        ("Ann", "pushed", 1),
        ("Bo", "content", 2),
        ("Cy", "compromised", 2),
    ]
    assert why.headline == (
        "A is number 1: it is the first choice of Ann, and it is a compromise for Cy."
    )


def test_why_not_says_what_a_swap_would_do(ballot_of):
    why = explain(decide(ballot_of(SCORES), k=1), "B")
    assert why.rank is None
    assert why.sentences[0] == "Its average score is 3.7, which is number 2 of 3 candidates."
    assert why.sentences[1].endswith("suit 1 member better and 2 worse; Ann would lose most.")


def test_the_weights_are_the_reason_only_when_they_changed_the_answer(ballot_of):
    weighted = decide(ballot_of(SCORES), k=1, weights=[0, 1, 5])
    assert explain(weighted, "A").headline == (
        "A missed the list: the weights are the reason. Cy has most say, and Ann none; "
        "with equal say it would be number 1."
    )
    assert "weighted average score is 3.7, which is number 2" in str(explain(weighted, "A"))
    assert "with equal say it would miss the list" in str(explain(weighted, "B"))
    assert "weights" not in str(explain(weighted, "C"))


def test_the_strategy_is_the_reason_when_the_best_average_is_passed_over(ballot_of):
    why = explain(decide(ballot_of([[10, 5], [10, 5], [1, 5]]), "least-misery", 1), "A")
    assert why.headline.endswith("but Least misery does not go by the average alone.")


@pytest.mark.parametrize("key", ["average", "borda", "least-misery", "fairest", "copeland"])
def test_a_tie_is_called_a_tie_on_both_sides(ballot_of, key):
    result = decide(ballot_of([[5, 3, 1], [3, 5, 1]]), key, 1)
    assert result.tied == ["A", "B"]
    assert "It ties with B" in str(explain(result, "A"))
    assert explain(result, "B").headline.startswith("B missed the list: it ties with A")
    assert " tie" not in str(explain(result, "C"))


def test_the_reasons_are_the_models_largest_contributions(result, films, films_match):
    voice = explain(result, result.items[0]).voices[0]
    added = films_match.contributions(voice.person, result.items[0]).ratings
    largest = sorted(added, key=added.get, reverse=True)[:3]
    own = dict(zip(films.items[voice.person.item_positions], voice.person.ratings, strict=True))
    assert [reason.item for reason in voice.because] == largest
    assert [(r.rating, r.contribution) for r in voice.because] == [
        (own[i], added[i]) for i in largest
    ]
    assert voice.because[0].label in voice.sentence


def test_past_choices_are_the_reason_when_the_scores_rest_on_them(classroom, given_model, model):
    class Remembering(given_model):
        def contributions(self, person, item):
            return Contributions(
                1, {classroom.items[person.item_positions[0]]: 0.2}, {"Rambo": 0.7}
            )

    group = with_choices(classroom, ["u1", "u5"], ["Rambo"])
    result = engine.recommend(Remembering(classroom, model.predict(group)), group, k=1)
    why = explain(result, result.items[0])
    assert why.headline.endswith("it goes with what this group chose before, above all Rambo.")
    assert all(voice.sentence.endswith("this group chose before: Rambo.") for voice in why.voices)
    assert why.voices[0].source == "choices"


def test_an_item_that_was_no_candidate_says_why(result, films, films_match):
    member, first = result.ballot.people[0], result.items[0]
    seen = explain(result, films.items[member.item_positions[0]])
    assert seen.barred == ["rated"] and member.name in seen.headline
    for options, cause in [
        ({"exclude": [first]}, "it is vetoed"),
        ({"earlier": [[first]]}, "earlier round"),
        ({"genres": ["Documentary"]}, "outside the chosen genres"),
        ({"years": (1900, 1920)}, "outside the chosen years"),
        ({"among": result.items[1:]}, "outside the shortlist"),
    ]:
        why = explain(engine.recommend(films_match, result.ballot.people, **options), first)
        assert cause in why.headline
        assert "would be number 1 " in why.sentences[0]
    with pytest.raises(engine.InputError, match="no film"):
        explain(result, "no such")


@pytest.mark.parametrize("predictor", list(engine.PREDICTORS))
def test_every_predictor_explains_every_item_even_with_an_empty_guest(classroom, predictor):
    group = ["u1", "u9", classroom.guest("New", {})]
    result = engine.recommend(engine.fit(classroom, predictor), group, k=2)
    for item in classroom.items:
        why = explain(result, item)
        assert why.headline.startswith(item)
        assert all(0 <= voice.share <= 1 and np.isfinite(voice.score) for voice in why.voices)
        assert (why.rank is not None) == (item in result.items)
