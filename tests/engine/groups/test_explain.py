import numpy as np
import pytest

import engine
from engine.groups import decide, explain


@pytest.fixture(scope="module")
def result(films, films_match):
    return engine.recommend(films_match, engine.form_group(films, 3, "dissimilar"), k=3)


def test_why_this_names_who_pushed_and_who_compromised(ballot_of):
    why = explain(decide(ballot_of([[10, 1, 0], [7, 0, 10], [3, 10, 0]]), k=1), "A")
    assert [(v.person.name, v.role, v.rank) for v in why.voices] == [
        ("Ann", "pushed", 1),
        ("Bo", "content", 2),
        ("Cy", "compromised", 2),
    ]
    assert why.headline == "A is number 1: Ann wants it most, and it is a compromise for Cy."
    assert "cannot trace" in why.sentences[-1]


def test_why_not_says_what_a_swap_would_do(ballot_of):
    why = explain(decide(ballot_of([[10, 1, 0], [7, 0, 10], [3, 10, 0]]), k=1), "B")
    assert why.rank is None
    assert "number 2, against 3 candidates" in why.sentences[0]
    assert why.sentences[1].endswith("suit 1 member better and 2 worse; Ann would lose most.")


def test_the_reasons_are_the_models_largest_contributions(result, films, films_match):
    voice = explain(result, result.items[0]).voices[0]
    added = films_match.contributions(voice.person, result.positions[0])
    largest = np.argsort(-added)[:3]
    assert [r.item for r in voice.because] == films.items[voice.person.items[largest]].tolist()
    assert [r.contribution for r in voice.because] == pytest.approx(added[largest])
    assert [r.rating for r in voice.because] == voice.person.ratings[largest].tolist()
    assert voice.because[0].label in voice.sentence


def test_an_item_that_was_no_candidate_says_why(result, films, films_match):
    member, first = result.ballot.people[0], result.items[0]
    seen = explain(result, films.items[member.items[0]])
    assert seen.barred == ["rated"] and member.name in seen.headline
    for options, cause in [
        ({"exclude": [first]}, "it was vetoed"),
        ({"earlier": [[first]]}, "earlier round"),
        ({"genres": ["Documentary"]}, "none of the chosen genres"),
        ({"years": (1900, 1930)}, "year is out of range"),
    ]:
        why = explain(engine.recommend(films_match, result.ballot.people, **options), first)
        assert cause in why.headline
        assert "would be number 1" in why.sentences[0]
    with pytest.raises(engine.InputError, match="no film"):
        explain(result, "no such")


@pytest.mark.parametrize("predictor", list(engine.PREDICTORS))
def test_every_predictor_explains_every_item_even_with_an_empty_guest(classroom, predictor):
    group = ["u1", "u9", classroom.guest("New", {})]
    result = engine.recommend(engine.fit(classroom, predictor), group, k=2)
    for item in classroom.items:
        why = explain(result, item)
        assert why.headline.startswith(item)
        assert all(0 <= voice.share <= 1 for voice in why.voices)
        assert (why.rank is not None) == (item in result.items)
