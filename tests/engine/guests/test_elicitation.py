from collections import Counter

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.dataset import Dataset
from engine.guests import Questionnaire, telling_items


def build(rows, **known):
    return Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating"]), **known)


@pytest.fixture(scope="module")
def questions(films):
    return Questionnaire(films)


def test_the_first_questions_span_genres_and_decades(films, questions):
    first = films.details.loc[questions.next_items({}, 10)]
    most_rated = films.details.iloc[films.most_rated(10)]
    assert (first["year"] // 10).nunique() >= 2 * (most_rated["year"] // 10).nunique()
    assert first["year"].max() >= 2010
    assert first["genres"].explode().nunique() >= 10


def test_questions_follow_the_answers(films, questions):
    """Some know only the films since 2000, and others only those before 1980."""
    years, asked = films.details["year"], []
    for knows in years >= 2000, years < 1980:
        answers = {}
        for _ in range(25):
            (item,) = questions.next_items(answers)
            answers[item] = 5 if knows[item] else None
        asked.append(years[list(answers)[10:]].median())
    assert asked[0] >= 2000
    assert asked[1] < 1980


def test_a_like_and_a_dislike_lead_to_different_questions(films, questions):
    cartoons = "1", "4306", "6377", "4886"  # Toy Story, Shrek, Finding Nemo, Monsters, Inc.
    is_cartoon = films.details["genres"].map(lambda genres: "Animation" in genres)
    liked, disliked = (
        is_cartoon[questions.next_items(dict.fromkeys(cartoons, stars), 30)].sum()
        for stars in (5, 1)
    )
    assert liked > disliked


def test_a_series_is_asked_about_once():
    rows = [(u, item, 5) for u in range(0, 40, 2) for item in ("saga 1", "saga 2")]
    rows += [(u, "other", 5) for u in range(16)] + [(0, "obscure", 1)]
    assert telling_items(build(rows))[:2] == ["saga 1", "other"]


def test_nothing_is_asked_twice_and_the_questions_run_out(classroom):
    questions, (first, second, *others) = Questionnaire(classroom), classroom.items
    rest = questions.next_items({first: None, "gone": 4}, 99, skip=[second, "gone too"])
    assert sorted(rest) == sorted(others)
    assert questions.next_items(dict.fromkeys(classroom.items, 3)) == []


@pytest.mark.parametrize("answer", [9, "five", np.nan])
def test_an_answer_off_the_scale_is_refused(questions, answer):
    with pytest.raises(engine.InputError, match="ratings here run from"):
        questions.next_items({"1": answer})


@pytest.mark.parametrize("kind", ["ratings", "picks"])
def test_one_rating_or_none_is_enough(kind):
    data = build([("a", "x", 1)], kind=kind)
    assert telling_items(data) == telling_items(data.subset(data.rows < 0)) == ["x"]


@pytest.mark.parametrize("most_rated", [False, True])
def test_what_guests_tap_decides_the_winner(films, films_match, questions, most_rated):
    asked = films.items[films.most_rated(10)] if most_rated else questions.next_items({}, 10)
    winners = Counter()
    for taps in np.random.default_rng(0).integers(1, 6, (60, 4, 10)):
        guests = [films.guest(n, dict(zip(asked, t, strict=True))) for n, t in enumerate(taps)]
        winners.update(engine.recommend(films_match, guests, k=1).items)
    assert len(winners) >= 6
    assert max(winners.values()) < 36


def test_a_middling_answer_beside_high_ones_counts_against(films, films_match):
    star_wars, empire, godfather, sequel = "260", "1196", "858", "1221"
    fans = [films.guest(n, {star_wars: a, godfather: b}) for n, a, b in (("A", 5, 3), ("B", 3, 5))]
    scores = films_match.predict(fans)
    assert scores.at["A", empire] > 0.5 > 0.01 > scores.at["A", sequel]
    assert scores.at["B", sequel] > 0.5 > 0.01 > scores.at["B", empire]
