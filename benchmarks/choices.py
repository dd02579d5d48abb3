"""Whether the default model foresees what Mafengwo's 995 real travel groups chose next.

The split and the hundred negatives for each choice are those of Wu et al. (2023). Ties go at
random, since low item ids are the chosen ones.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, source, timed
from engine.data import Dataset
from engine.groups import ballot
from engine.predictors import Model

K = 10
_N_ITEMS = 1513


def run() -> Iterator[Row]:
    """Items are ranked by the members' average score."""
    if not (found := source("mafengwo")):
        return
    folder = Path(found)
    data = _training_data(folder)
    tests = pd.read_csv(folder / "group_negatives.csv", dtype=str).set_index("group")
    model = engine.fit(data)
    plain = replace(data, choices={})
    seconds, without = timed(lambda: engine.fit(data), 1), timed(lambda: engine.fit(plain), 1)
    yield Row("Fit, with groups' choices", "mafengwo", seconds, "without them", without)
    runs = {
        "as shipped": _ranks(model, tests),
        "own past hidden": _ranks_without_a_past(data, tests),
        "no choices at all": _ranks(engine.fit(plain), tests),
    }
    for how, ranks in runs.items():
        for among, target in ("the given negatives", 0.80), ("all items", 0.63):
            gains = np.where(ranks[among] < K, 1 / np.log2(ranks[among] + 2), 0)
            note = f"95% interval ±{1.96 * gains.std(ddof=1) / len(gains) ** 0.5:.3f}"
            work, least = f"NDCG@10 among {among}, {how}", 1 if how == "as shipped" else None
            yield Row(work, "mafengwo", gains.mean(), "the aim", target, least, "", False, note)


def _training_data(folder: Path) -> Dataset:
    """With every item held, also those that only the test names."""
    data = engine.load(
        folder / "user_train.csv", groups=folder / "members.csv", choices=folder / "group_train.csv"
    )
    known = {"kind": "picks", "groups": data.groups, "choices": data.choices}
    return Dataset.build(data.ratings, "mafengwo", items=range(_N_ITEMS), **known)


def _ranks(model: Model, tests: pd.DataFrame) -> pd.DataFrame:
    """For each group, how many items came before its choice. Those not offered come last."""
    data, random, ranks = model.data, np.random.default_rng(0), []
    for group, (item, negatives) in tests.iterrows():
        offered = ballot(model, data.group(str(group)))
        scores = np.full(len(data.items), -1.0)
        scores[offered.candidate_positions] = offered.scores.mean(axis=0)
        places = np.lexsort((random.random(len(scores)), -scores)).argsort()
        place = places[data.items.get_loc(item)]
        ranks.append([(places[data.positions(negatives.split())] < place).sum(), place])
    return pd.DataFrame(ranks, columns=["the given negatives", "all items"])


def _ranks_without_a_past(data: Dataset, tests: pd.DataFrame, folds: int = 5) -> pd.DataFrame:
    """A fifth of the groups at a time lose all of their choices before the fit."""
    parts = []
    for fold in range(folds):
        tested = tests.iloc[fold::folds]
        others = {key: items for key, items in data.choices.items() if key not in tested.index}
        parts.append(_ranks(engine.fit(replace(data, choices=others)), tested))
    return pd.concat(parts)
