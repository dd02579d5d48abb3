"""The score that is shown is the one that is ranked, measured, explained and exported."""

import numpy as np
import pytest

import engine
from engine.data.generate import generate_ratings
from engine.groups import explain, form_groups, next_step
from engine.text.groups import score_in_words


@pytest.fixture(scope="module")
def data():
    return generate_ratings(2_000, 80, 150)


def cases(data, count):
    """Groups of many sizes, each with options of its own."""
    rng = np.random.default_rng(0)
    for seed in range(count):
        size = int(rng.integers(1, 7))
        options = {
            "k": int(rng.integers(1, 8)),
            "weights": rng.integers(1, 4, size) if seed % 3 == 0 else np.ones(size),
            "include_rated": seed % 4 == 0,
            "measure": "paper" if seed % 5 == 0 else "share",
        }
        yield form_groups(data, 1, size, seed=seed)[0], options


@pytest.mark.parametrize("predictor", list(engine.PREDICTORS))
def test_a_class_with_the_table_of_scores_can_redo_everything_by_hand(data, predictor):
    model = engine.fit(data, predictor)
    for group, options in cases(data, 12):
        result, k = engine.recommend(model, group, **options), options["k"]
        everything = engine.recommend(model, group, **options | {"k": len(data.items)}).scores
        scores, table = result.scores, result.table()

        unrated = ~result.given.to_numpy()
        predicted = model.predict(group)[result.items].to_numpy()
        assert scores.to_numpy()[unrated] == pytest.approx(predicted[unrated])
        assert (table[result.names].to_numpy() == scores.to_numpy().T).all()

        means = np.average(everything, axis=0, weights=options["weights"])
        assert table["mean"].tolist() == pytest.approx(sorted(means, reverse=True)[:k])

        best = np.sort(everything, axis=1)[:, ::-1]
        possible = best[:, :k].sum(axis=1) if options["measure"] == "share" else k * best[:, 0]
        assert result.got == pytest.approx(scores.sum(axis=1))
        assert result.possible == pytest.approx(possible)
        assert result.satisfied * possible == pytest.approx(result.got)
        assert (result.unhappy == (result.points < 100 * result.threshold)).all()

        ranks = everything.rank(axis=1, method="min", ascending=False)[result.items]
        assert (result.ranks == ranks).all(axis=None)
        assert (result.served == (ranks.min(axis=1) <= result.favourites)).all()

        last = result.items[-1]
        why = explain(result, last)
        assert why.rank == k
        assert score_in_words(table["mean"].iloc[-1], model.predicts_ratings) in str(why)
        for voice in why.voices:
            assert voice.score == scores.at[voice.person.id, last]
            assert voice.rank == ranks.at[voice.person.id, last]


def test_a_suggested_step_does_what_its_label_says(films, films_match):
    labels = []
    for group, options in cases(films, 60):
        before = engine.recommend(films_match, group, **options)
        if (step := next_step(before)) is None:
            continue
        after = engine.recommend(films_match, group, step.strategy, **options)
        assert after.items == step.result.items != before.items
        assert after.unhappy.sum() <= before.unhappy.sum()
        assert after.worst_off >= before.worst_off
        assert (after.served >= before.served).all()
        named = [row for row, name in enumerate(before.names) if f"{name} " in f"{step.label} "]
        if step.label == "Find something for everyone":
            assert after.served.all() and not before.served.all()
        elif step.label.startswith("Find"):
            assert named and after.served[named].all() and not before.served[named].any()
        else:
            assert named and (after.points[named] > before.points[named]).all()
        assert next_step(after) is None
        labels.append(step.label.split()[0])
    assert set(labels) == {"Find", "Give"}
