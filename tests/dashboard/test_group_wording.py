"""What the Group page says of its figures."""

from dataclasses import replace

import pandas as pd

import engine
from dashboard.views.group.results import headline


def test_the_headline_never_rounds_an_unhappy_member_up_to_the_threshold(films_match):
    result = engine.recommend(films_match, ["15"], k=2)
    reference = result.reference * 0
    reference[0, result.columns] = 1, 0.196  # a mean of 59.8%
    assert "is 59% satisfied" in headline(replace(result, reference=reference))[0]


def test_a_predictor_with_gaps_shows_its_coverage(visit, classroom):
    members = ["u1", "u2"]
    scores = engine.fit(classroom, "pearson-cf").score(classroom.people(members))
    rated = classroom.ratings.query("user in @members")["item"]
    covered = 1 - pd.DataFrame(scores.fallback, columns=classroom.items).drop(columns=rated).values
    app = visit(data="classroom", predictor="pearson-cf", members=members)
    assert any(f"coverage is {covered.mean() * 100:.0f}\\%" in note.value for note in app.caption)
    assert not any("coverage" in note.value for note in visit(data="classroom").caption)
