"""The samples, the generators, and play counts as ratings."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import engine
from engine.data import plays
from engine.data.generate import MERGE, SPLIT, generate_music, generate_ratings


def test_films_is_the_set_that_the_temporal_paper_prints(films):
    assert (films.observed.nnz, *films.observed.shape, films.scale) == (
        100_004,
        671,
        9066,
        (0.5, 5),
    )
    assert (films.details["title"] == "").sum() == 5
    assert pd.DatetimeIndex(films.times).year[
        [films.times.argmin(), films.times.argmax()]
    ].tolist() == [1995, 2016]
    assert films.labels[films.positions(["2571"])[0]] == "The Matrix (1999)"


def test_classroom_is_fifteen_by_fifteen(classroom):
    assert (classroom.observed.shape, classroom.scale, classroom.times) == ((15, 15), (1, 5), None)


def test_music_has_the_sparsity_papers_columns(music):
    assert (music.generated, music.kind) == (True, "plays")
    columns = ["title", "release", "artist", "year", "duration", "hotness"]
    assert music.details[columns].notna().all(axis=None)
    assert set(music.details["genres"].map(len)) == {3}
    assert music.similar_pairs["similarity"].between(0, 1).all()
    assert music.observed.data.max() > 50 * np.median(music.observed.data)


def test_music_follows_its_seed():
    first, again, other = (generate_music(seed, 40, 20).data for seed in (1, 1, 2))
    assert first == again != other


def test_scenes_split_and_merge_in_the_plays_themselves(music):
    table = music.ratings.assign(scene=lambda t: (t["item"].astype(int) - 1) // 100)

    def together(rows, first, second):
        sessions = pd.crosstab([rows["user"], rows["time"].dt.floor("D")], rows["scene"])
        return sessions[first].corr(sessions[second])

    early, late = table[table["time"] < SPLIT][::8], table[table["time"] >= MERGE][::8]
    assert together(early, 2, 3) > together(late, 2, 3) + 0.1
    assert together(late, 0, 1) > together(early, 0, 1) + 0.1


def test_generated_ratings_are_long_tailed_with_one_binge():
    data = generate_ratings(110_000, 1000, 20_000)
    assert (data.observed.nnz, data.observed.shape) == (110_000, (1000, 20_000))
    assert data.observed.has_canonical_format
    binge = data.person("1").times
    assert (len(binge), len(np.unique(binge.astype("datetime64[D]")))) == (10_000, 1)
    assert np.sort(data.item_counts)[-2000:].sum() > 0.6 * 110_000
    with pytest.raises(engine.InputError):
        generate_ratings(100, 2, 10)


def test_folding_in_solves_the_papers_least_squares():
    counts = np.random.default_rng(0).poisson(0.7, (12, 9)).astype(np.float32)
    fitted = plays.fit_factors(
        sparse.csr_array(counts), factors=3, regularization=0.5, iterations=60
    )
    items = fitted.items.astype(float)
    for user, row in enumerate(counts):
        confidence = np.diag(1 + plays.ALPHA * np.log1p(row))
        literal = np.linalg.solve(
            items.T @ confidence @ items + 0.5 * np.eye(3), items.T @ confidence @ (row > 0)
        )
        assert fitted.fold_in(row.nonzero()[0], row[row > 0]) == pytest.approx(literal, abs=1e-5)
        assert fitted.users[user] == pytest.approx(literal, abs=0.02)


def by_als(data):
    return data.ratings.assign(rating=plays.plays_to_ratings(data.observed, data.scale).data)


def test_the_papers_ratings_favour_a_listeners_own_scene_and_repeats(music):
    table = by_als(music).assign(scene=lambda t: (t["item"].astype(int) - 1) // 100)
    is_stray = table.groupby(["user", "scene"])["plays"].transform("size") == 1
    assert table["rating"].between(1, 5).all()
    assert table["rating"][is_stray].mean() < table["rating"][~is_stray].mean() - 1
    assert table["rating"].corr(np.log(table["plays"])) > 0.2


def test_a_small_shops_ratings_are_more_than_popularity():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"user": rng.integers(0, 60, 600), "item": rng.zipf(1.3, 600) % 25})
    ratings = by_als(engine.load(table)).pivot(index="user", columns="item", values="rating")
    first, second = ratings.count().nlargest(3).index[1:]
    assert set(np.sign(ratings[first] - ratings[second]).dropna()) == {-1, 1}


def test_a_subset_derives_its_ratings_without_the_hidden_counts():
    table = generate_music(0, 40, 20).data.ratings.drop(columns="rating")
    keep = np.arange(len(table)) % 5 > 0
    louder = table.assign(plays=table["plays"].where(keep, 1000))
    first, second = (engine.load(t).subset(keep).matrix.data for t in (table, louder))
    assert first.tolist() == second.tolist()
