"""Seeded, generated data: the `music` sample with its planted scenes, and ratings at any size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data import invented
from engine.data.dataset import Dataset, Scale
from engine.errors import InputError
from engine.progress import report

__all__ = ["Music", "generate_music", "generate_ratings"]

# The rates and spreads in this module are made up. None is fitted to real data.
DAY, HOUR, MINUTE, SECOND = (np.timedelta64(1, unit) for unit in ("D", "h", "m", "s"))
START = np.datetime64("2019-01-01", "ms")
MUSIC_DAYS = 5 * 365
SPLIT, MERGE = (START + int(share * MUSIC_DAYS) * DAY for share in (0.4, 0.6))
SONGS_A_RELEASE, SONGS_AN_ARTIST = 5, 10
BINGE = 10_000
"""What one user rates in a day, which is the worst case for anything that counts pairs."""


@dataclass(frozen=True, eq=False, repr=False)
class Music:
    """Generated plays and the truth behind them, from `generate_music`.

    Punk and metal (scenes 2 and 3) are one audience until `SPLIT`; folk and electronic (0 and 1)
    become one at `MERGE`. Each listener also drifts from a first favourite scene towards another.

    Attributes
    ----------
    data : Dataset
        The plays, and a catalogue of made-up songs.
    scenes : numpy.ndarray
        Each song's scene, in the order of `data.items`.
    """

    data: Dataset
    scenes: np.ndarray

    def scene_at(self, time: np.datetime64 | pd.Timestamp | str) -> np.ndarray:
        """Give the planted communities at a moment.

        Parameters
        ----------
        time : pandas.Timestamp or str

        Returns
        -------
        numpy.ndarray
            Each song's community, in the order of `data.items`.
        """
        return _audience(self.scenes, pd.Timestamp(time).to_datetime64())

    def __repr__(self) -> str:
        return f"<Music: {len(self.data.users):,} listeners, {len(self.scenes):,} songs>"


def generate_music(seed: int = 0, n_users: int = 1200, songs_a_scene: int = 100) -> Music:
    """Generate five years of listening to eight scenes, of which two split and two merge.

    The defaults give the `music` sample. A session mostly stays within one scene.

    Parameters
    ----------
    seed : int, default 0
    n_users : int, default 1200
    songs_a_scene : int, default 100

    Returns
    -------
    Music
        The data set, and each song's scene.

    Raises
    ------
    InputError
        If there would be no listener or no song.

    Examples
    --------
    >>> generate_music(n_users=300, songs_a_scene=10)
    <Music: 300 listeners, 80 songs>
    """
    if min(n_users, songs_a_scene) < 1:
        raise InputError("Generated music needs at least one listener, and one song a scene.")
    rng = np.random.default_rng(seed)
    songs = _songs(rng, songs_a_scene)
    plays = _listening(rng, n_users, songs["hotness"].to_numpy().reshape(-1, songs_a_scene))
    data = Dataset.build(
        plays,
        "music",
        kind="plays",
        catalogue=songs,
        similar_pairs=_similar_pairs(rng, songs, songs_a_scene),
        noun="song",
        generated=True,
    )
    return Music(data, (data.items.astype(int).to_numpy() - 1) // songs_a_scene)


def _audience(scenes: np.ndarray, times: np.ndarray | np.datetime64) -> np.ndarray:
    """Scenes come in pairs, and a pair that shares an audience goes by its first's number."""
    joined = ((scenes == 1) & (times >= MERGE)) | ((scenes == 3) & (times < SPLIT))
    return np.where(joined, scenes - 1, scenes)


def _songs(rng: np.random.Generator, songs_a_scene: int) -> pd.DataFrame:
    count = len(invented.SCENE_TAGS) * songs_a_scene
    number = np.arange(count)
    scene, artist = number // songs_a_scene, number // SONGS_AN_ARTIST
    release = number // SONGS_A_RELEASE
    n_artists, n_releases = artist[-1] + 1, release[-1] + 1
    bands = invented.phrases(rng, n_artists, invented.ADJECTIVES, invented.CREATURES)
    soloists = invented.phrases(rng, n_artists, invented.FIRST_NAMES, invented.SURNAMES)
    titles = invented.phrases(rng, count + n_releases, invented.ADJECTIVES, invented.PLACES)
    moods = rng.random((n_artists, 4))[artist] + 0.6 * rng.random((count, 4))
    popularity = rng.normal(0, 0.8, n_artists)[artist] + rng.normal(0, 0.6, count)
    debut = rng.integers(1985, 2013, n_artists)
    return pd.DataFrame(
        {
            "title": titles[:count],
            "release": [titles[count + r] for r in release],
            "artist": [f"The {bands[a]}" if a % 3 else soloists[a] for a in artist],
            "year": (debut[artist] + rng.integers(0, 6, n_releases)[release]).astype(float),
            "duration": (rng.uniform(150, 330, n_artists)[artist] + rng.normal(0, 20, count)),
            "hotness": 1 / (1 + np.exp(-popularity)),
            "genres": [
                tuple(invented.SCENE_TAGS[s][t] for t in (0, *mood[:2] + 1))
                for s, mood in zip(scene, moods.argsort(), strict=True)
            ],
        },
        index=pd.Index(number + 1, name="item").astype("str"),
    ).round(3)


def _listening(rng: np.random.Generator, n_users: int, hotness: np.ndarray) -> pd.DataFrame:
    """Plays of scenes × songs. A song that someone returns to keeps one of its sessions' times."""
    n_scenes, songs_a_scene = hotness.shape
    listener = np.repeat(np.arange(n_users), 2 + rng.lognormal(1.6, 0.6, n_users).astype(int))
    day = rng.integers(0, MUSIC_DAYS, len(listener))
    early, late, sideline = rng.integers(0, n_scenes, (3, n_users))
    late = np.where(rng.random(n_users) < 0.5, early, late)
    drifted = rng.random(len(day)) < day / MUSIC_DAYS
    favourite = np.where(drifted, late[listener], early[listener])
    chosen = np.where(rng.random(len(day)) < 0.2, sideline[listener], favourite)
    began = START + day * DAY + rng.integers(8, 21, len(day)) * HOUR

    session = np.repeat(np.arange(len(day)), rng.integers(8, 17, len(day)))
    size = len(session)
    time = began[session] + (np.arange(size) - np.searchsorted(session, session)) * 4 * MINUTE
    scene = chosen[session]
    partner = np.where(scene % 2, scene - 1, scene + 1)
    shares_audience = _audience(scene, time) == _audience(partner, time)
    scene = np.where(shares_audience & (rng.random(size) < 0.5), partner, scene)
    stray = rng.random(size) < 0.1
    scene = np.where(stray, rng.integers(0, n_scenes, size), scene)

    appeal = hotness / (1 - hotness)
    steps = (appeal / appeal.sum(axis=1, keepdims=True)).cumsum()
    song = np.searchsorted(steps, scene + rng.random(size)).clip(max=n_scenes * songs_a_scene - 1)
    repeats = np.ceil(rng.lognormal(np.where(stray, -0.7, 0.4), 1.2))
    plays = pd.DataFrame(
        {"user": listener[session] + 1, "item": song + 1, "rating": repeats, "time": time}
    ).iloc[rng.permutation(size)]
    return plays.groupby(["user", "item"], as_index=False).agg({"rating": "sum", "time": "first"})


def _similar_pairs(
    rng: np.random.Generator, songs: pd.DataFrame, songs_a_scene: int
) -> pd.DataFrame:
    """A few songs like each song: the more that they share, the more alike, give or take."""
    first = np.repeat(np.arange(len(songs)), 6)
    reach = np.tile([SONGS_A_RELEASE, SONGS_AN_ARTIST, *[songs_a_scene] * 4], len(songs))
    second = (first // reach * reach + rng.integers(0, reach)).clip(max=len(songs) - 1)
    first, second = np.unique(np.sort([first, second], axis=0)[:, first != second], axis=1)
    a, b = (songs.iloc[side].reset_index() for side in (first, second))
    shared_tags = [len({*x} & {*y}) for x, y in zip(a["genres"], b["genres"], strict=True)]
    similarity = (
        0.3 * (a["artist"] == b["artist"])
        + 0.15 * (a["release"] == b["release"])
        + 0.04 * np.square(shared_tags)
        + 0.15 * np.exp(-(a["year"] - b["year"]).abs() / 5)
        + rng.normal(0, 0.04, len(a))
    )
    return pd.DataFrame(
        {"item": a["item"], "other": b["item"], "similarity": similarity.clip(0.01, 1).round(3)}
    )


def generate_ratings(n_ratings: int, n_users: int, n_items: int, seed: int = 0) -> Dataset:
    """Generate half-star ratings over ten years, long-tailed in both users and items.

    Everyone favours three genres, and rates the films of one genre in a few sessions. User 1 rates
    10,000 films in one day, or as many as a small data set has room for.

    Parameters
    ----------
    n_ratings, n_users, n_items : int
        Exactly how many of each.
    seed : int, default 0

    Returns
    -------
    Dataset

    Raises
    ------
    InputError
        Unless each user can rate at least one item, and at most half of them.

    Examples
    --------
    >>> generate_ratings(2_000, 50, 200)
    <Dataset generated films: 2,000 ratings, 50 users, 200 films>
    """
    if not 0 < n_users <= n_ratings <= n_users * (n_items // 2):
        raise InputError("Each generated user rates at least one item and at most half of them.")
    rng = np.random.default_rng(seed)
    genres = invented.GENRES.split(",")
    quotas = _quotas(rng, n_ratings, n_users, n_items // 2)
    indptr = np.r_[0, quotas.cumsum()].astype(np.int32)
    by_popularity = rng.permutation(n_items)
    genre = np.argsort(by_popularity) % len(genres)
    quality = rng.normal(0, 0.45, n_items)
    favourites = rng.integers(0, len(genres), (n_users, 3))
    generosity, joined = rng.normal(3.2, 0.4, n_users), rng.integers(0, 9 * 365, n_users)

    items, ratings = np.empty(n_ratings, np.int32), np.empty(n_ratings, np.float32)
    times = np.empty(n_ratings, "datetime64[ms]")
    for users in np.array_split(np.arange(n_users), min(n_users, 1 + n_ratings // 500_000)):
        report(users[0] / n_users, "Generating ratings")
        row, item = np.divmod(
            _choices(rng, quotas[users], favourites[users], by_popularity), n_items
        )
        user, part = users[row], slice(indptr[users[0]], indptr[users[-1] + 1])
        favoured = (favourites[user] == genre[item, None]).any(axis=1)
        stars = generosity[user] + quality[item] + 0.5 * favoured + rng.normal(0, 0.7, len(user))
        session = genre[item] + len(genres) * rng.integers(0, 1 + quotas[user] // 100)
        # 151 shares no factor with 365, so a user's sessions fall on different days of a year.
        day = joined[user] + np.where(user == 0, 0, (session * 151 + user) % 365)
        items[part], ratings[part] = item, (np.round(2 * stars) / 2).clip(0.5, 5)
        times[part] = START + (day - 3650) * DAY + rng.integers(0, 86_400, len(user)) * SECOND

    user_ids, item_ids = (pd.RangeIndex(1, n + 1).astype("str") for n in (n_users, n_items))
    second = (genre + rng.integers(1, len(genres), n_items)) % len(genres)
    catalogue = {
        "title": invented.phrases(rng, n_items, invented.ADJECTIVES, invented.PLACES),
        "year": rng.integers(1950, 2009, n_items).astype(float),
        "genres": [(genres[a], genres[b]) for a, b in zip(genre, second, strict=True)],
    }
    return Dataset(
        "generated films",
        user_ids,
        item_ids,
        sparse.csr_array((ratings, items, indptr), shape=(n_users, n_items)),
        Scale(0.5, 5.0),
        times=times,
        catalogue=pd.DataFrame(catalogue, index=item_ids),
        noun="film",
        generated=True,
    )


def _quotas(rng: np.random.Generator, n_ratings: int, n_users: int, most: int) -> np.ndarray:
    """How many items each user rates."""
    quotas = np.ones(n_users, np.int64)
    quotas[0] = min(BINGE, most, 1 + (n_ratings - n_users) // 10)
    keenness = rng.lognormal(0, 1.2, n_users)
    keenness[0] = 1e-9
    while missing := n_ratings - quotas.sum():
        weights = keenness * (quotas < most)
        quotas = np.minimum(quotas + rng.multinomial(missing, weights / weights.sum()), most)
    return quotas


def _choices(
    rng: np.random.Generator, quotas: np.ndarray, favourites: np.ndarray, by_popularity: np.ndarray
) -> np.ndarray:
    """Sorted user × item cells. Repeats are drawn again from a flatter law until all differ."""
    n_items, n_genres = len(by_popularity), invented.GENRES.count(",") + 1
    cells, head = np.empty(0, np.int64), max(n_items / 150, 10)
    while (missing := quotas - np.bincount(cells // n_items, minlength=len(quotas))).any():
        user = np.repeat(np.arange(len(quotas)), missing)
        # The inverse of the Zipf–Mandelbrot law p(rank) ∝ (rank + head)^-2.
        share = rng.random(len(user)) * n_items / (n_items + head)
        rank = (head * share / (1 - share)).astype(np.int64)
        favoured = rank - rank % n_genres + favourites[user, rng.integers(0, 3, len(user))]
        rank = np.where(rng.random(len(user)) < n_items / (1.5 * n_items + head), favoured, rank)
        cells = np.sort(np.r_[cells, user * n_items + by_popularity[rank % n_items]], kind="stable")
        cells = cells[np.r_[True, cells[1:] != cells[:-1]]]
        head = min(head * 1.5, 100 * n_items)
    return cells
