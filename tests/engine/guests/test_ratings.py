import numpy as np
import pandas as pd

import engine
from engine.data.dataset import Dataset
from engine.groups import cohesiveness
from engine.guests import edited, known_ratings, telling_items


def build(rows, **known):
    return Dataset.build(pd.DataFrame(rows, columns=["user", "item", "rating"]), **known)


def test_a_users_ratings_as_a_guest_give_nearly_their_list(films, films_match):
    for user in films.users[:8]:
        person = films.person(user)
        guest = films.guest(
            "Guest", dict(zip(films.items[person.item_positions], person.ratings, strict=True))
        )
        own, theirs = (set(engine.recommend(films_match, [p]).items) for p in (person, guest))
        assert len(own & theirs) >= 8


def test_guests_who_answer_the_same_questions_oppositely_are_not_alike(films):
    asked = telling_items(films)[:10]
    keen, same, opposite = (
        films.guest(name, dict(zip(asked, stars * 5, strict=True)))
        for name, stars in {"a": [5, 1], "b": [4, 2], "c": [1, 5]}.items()
    )
    assert cohesiveness(films, [keen, opposite]) < 0.2 < 0.8 < cohesiveness(films, [keen, same])


def test_an_edit_changes_adds_and_removes(films):
    person = films.person("1")
    changed, removed = films.items[person.item_positions[:2]]
    added = films.items[np.setdiff1d(np.arange(20), person.item_positions)[0]]
    after = edited(films, person, {changed: 1.0, removed: None, added: 2.5})
    expected = dict(zip(films.items[person.item_positions], person.ratings, strict=True))
    expected |= {changed: 1.0, added: 2.5}
    del expected[removed]
    assert dict(zip(films.items[after.item_positions], after.ratings, strict=True)) == expected
    assert (np.diff(after.item_positions) > 0).all()
    assert (after.row, len(after.times)) == (person.row, len(after.item_positions))
    assert films.person("1") == person != after


def test_an_edited_rating_gets_a_play_count_to_match():
    data = build([("a", "w", 1), ("a", "x", 5), ("a", "y", 90), ("b", "z", 2)], kind="plays")
    assert edited(data, data.person("a"), {"z": 5, "x": 1}).plays.tolist() == [1, 1, 90, 90]


def test_answers_outlive_a_change_of_data():
    data = build([("a", "x", 1), ("a", "y", 5)])
    assert known_ratings(data, {"x": 9, "y": None, "gone": 3}) == {"x": 5}
