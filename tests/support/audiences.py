"""Generated ratings whose communities are known, with or without a planted merge or split."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data import Dataset
from engine.data.dataset import Scale

START, DAYS = pd.Timestamp("2020-01-01"), 4 * 365


class Shape(NamedTuple):
    """`loyalty` is the share of a person's ratings that go to their own community.

    They rate over `active` days. Popularity falls with an item's rank to the power `skew`.
    """

    users: int
    sizes: tuple[int, ...]
    ratings: int
    loyalty: float
    active: int
    skew: float


SHAPES = {
    "bursts": Shape(1_000, (40,) * 5, 25, 0.8, active=1, skew=0.3),
    "regulars": Shape(400, (60,) * 4, 60, 0.75, active=DAYS, skew=0.5),
    "uneven": Shape(1_500, (70, 30, 100, 50, 20, 20), 20, 0.7, active=200, skew=0.8),
    "faint": Shape(800, (50,) * 4, 30, 0.5, active=30, skew=0.5),
}


def audiences(shape: Shape, seed: int, change: str = "") -> tuple[Dataset, pd.Timestamp]:
    """Four years of ratings, and the date at which the first two communities `change`.

    With "merge" they are one audience from that date on, and with "split" until then.
    """
    rng = np.random.default_rng(seed)
    sizes, turn = np.array(shape.sizes), rng.uniform(0.4, 0.65) * DAYS
    user = np.repeat(np.arange(shape.users), rng.poisson(shape.ratings, shape.users))
    joined = rng.uniform(0, DAYS - shape.active, shape.users)
    day = joined[user] + rng.uniform(0, shape.active, len(user))
    home = rng.choice(len(sizes), shape.users, p=sizes / sizes.sum())[user]
    as_one = {"merge": day >= turn, "split": day < turn, "": False}[change]
    home = np.where(as_one & (home < 2), rng.random(len(user)) < sizes[1] / sizes[:2].sum(), home)
    loyal = rng.random(len(user)) < shape.loyalty
    chosen = np.where(loyal, home, rng.choice(len(sizes), len(user), p=sizes / sizes.sum()))
    rank = (sizes[chosen] * rng.random(len(user)) ** (1 + 2 * shape.skew)).astype(int)
    table = {
        "user": user,
        "item": (sizes.cumsum() - sizes)[chosen] + rank,
        "rating": np.clip(np.round(rng.normal(3.2 + 0.8 * loyal, 0.9)), 1, 5),
        "time": START + pd.to_timedelta(day.round(), "D"),
    }
    ratings = pd.DataFrame(table).drop_duplicates(["user", "item"])
    data = Dataset.build(ratings, "generated audiences", scale=Scale(1, 5), generated=True)
    return data, START + pd.Timedelta(days=turn)
