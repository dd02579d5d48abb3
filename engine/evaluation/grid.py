"""Many groups, under every chosen method, judged three ways."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from math import ceil, prod

import numpy as np
import pandas as pd

from engine import progress
from engine.data.dataset import Dataset
from engine.errors import InputError, expect
from engine.evaluation import parallel
from engine.evaluation.choices import Choice, Named, choose, choose_predictors, several
from engine.evaluation.group_samples import Lineup, draw
from engine.evaluation.lists import Lists, Plan, ballots, make_lists, satisfaction
from engine.evaluation.ranking import ranking
from engine.evaluation.splits import HeldOut, check_share, holdout, thin
from engine.groups import STRATEGIES, THRESHOLD, metrics
from engine.groups.aggregation import check_options
from engine.methods import Parameter
from engine.predictors import PREDICTORS

GROUPS = Parameter("Groups", "How many groups of each kind are tested.", 1, 100_000, whole=True)
MOST_LISTS = 2_000_000
_WORST = ("ndcg", "recall", "hit_rate", "own_satisfaction", "common_satisfaction")

Columns = dict[str, np.ndarray]
"""Measures, each as lists × members."""


def evaluate(
    data: Dataset,
    predictors: str | Iterable[Named] = "match",
    strategies: str | Iterable[Named] = "average",
    *,
    size: int | Iterable[int] = 5,
    k: int | Iterable[int] = 10,
    cohesion: str | float | Iterable[str | float] = "random",
    kept: float | Iterable[float] = 1.0,
    groups: int = 100,
    common: str | None = None,
    threshold: float = THRESHOLD,
    hidden: float = 0.2,
    min_ratings: int = 1,
    by: str = "group",
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """A row for each predictor, strategy, `size`, `k`, `cohesion`, `kept` share and group.

    A `hidden` share of each user's ratings is put aside first. Groups are drawn from the rest, and
    models fitted on a `kept` share of it. Each list is then judged by the hidden ratings (`ndcg`,
    `recall`, `hit_rate`, `hits`), by the model that made it (`own_…`) and, if a `common` predictor
    is named, by that (`common_…`). `by="member"` gives the rows under each group's means,
    with the length of each `history` and how `mainstream` it is (its items' mean share of users).
    `.attrs["notes"]` holds sentences that qualify the result.
    """
    expect(data, Dataset, "engine.load")
    models, rules = choose_predictors(data, predictors), choose(STRATEGIES, strategies)
    judge = None if common is None else PREDICTORS[common]
    sizes, ks = several(size, "group size"), several(k, "list length")
    cohesions, shares = several(cohesion, "cohesion"), several(kept, "share of the training data")
    GROUPS.check("groups", groups)
    for share in shares:
        check_share(share, whole=True)
    for length in ks:
        check_options(length, threshold)
    if by not in ("group", "member"):
        raise InputError(f"by must be group or member, not {by!r}.")
    count = groups * prod(map(len, (models, rules, sizes, ks, cohesions, shares)))
    if count > MOST_LISTS:
        raise InputError(f"That is {count:,} lists, and the limit is {MOST_LISTS:,} at a time.")

    train, test = holdout(data, hidden, seed)
    progress.report(0, "Forming groups")
    with progress.listening(None):
        lineups, notes = draw(train, groups, sizes, cohesions, seed, min_ratings)
    plan = Plan(lineups, rules, ks, threshold)
    with parallel.running_on(jobs), parallel.step(0, 1.1 if judge else 1):
        made, said = _lists(plan, models, train, shares, seed)

    lengths = np.tile(ks, len(shares) * len(models) * len(rules))
    judged = [_judge(*pair, test, lengths) for pair in zip(lineups, made, strict=True)]
    if judge:
        with parallel.step(10, 11, f"Judging with {judge.label}"):
            for place, ballot in ballots(judge(train), lineups):
                judged[place]["common_satisfaction"] = satisfaction(ballot, made[place].items)
    columns = {name: np.hstack([group[name] for group in judged]) for name in judged[0]}
    for name in "own", "common":
        if (satisfied := columns.get(f"{name}_satisfaction")) is not None:
            columns[f"{name}_dissatisfaction"] = metrics.unhappy(satisfied, threshold) * 1.0

    methods = pd.DataFrame(
        product(shares, [m.name for m in models], [r.name for r in rules], ks),
        columns=["kept", "predictor", "strategy", "k"],
    )[["predictor", "strategy", "k", "kept"]]
    table = _table(methods, lineups, columns, train, by)
    table.attrs["notes"] = list(dict.fromkeys(notes + said))
    return table


def _lists(
    plan: Plan, models: list[Choice], train: Dataset, shares: list[float], seed: int
) -> tuple[list[Lists], list[str]]:
    """Each group's lists from every fit, stacked. Spare workers share out a fit's groups."""
    fits = len(shares) * len(models)
    parts = min(ceil(parallel.workers() / fits), len(plan.lineups))

    def tasks() -> Iterator[parallel.Task[tuple[dict[int, Lists], list[str]]]]:
        for share in shares:
            thinned = thin(train, share, seed)
            for model, part in product(models, range(parts)):
                task = partial(make_lists, plan, model, thinned, slice(part, None, parts))
                yield f"Testing {model.method.label}", task

    results = parallel.run(tasks(), fits * parts)
    stacked = []
    for place in range(len(plan.lineups)):
        found = (r[place] for r, _ in results if place in r)
        items, satisfied, coverage, alone = zip(*found, strict=True)
        coverages = np.repeat(coverage, len(items[0]), axis=0)
        stacked.append(Lists(np.vstack(items), np.vstack(satisfied), coverages, np.vstack(alone)))
    return stacked, [note for _, notes in results for note in notes]


def _judge(lineup: Lineup, lists: Lists, test: HeldOut, lengths: np.ndarray) -> Columns:
    """A hidden like counts if the list could have held it, so not if another member rated it."""
    liked = test.liked
    wanted = np.zeros((lineup.size, liked.shape[1] + 1), dtype=bool)  # the last is for NOTHING
    for own, row in zip(wanted, lineup.rows, strict=True):
        own[liked.indices[liked.indptr[row] : liked.indptr[row + 1]]] = True
    wanted[:, lineup.rated] = False
    found = ranking(wanted[:, lists.items], wanted.sum(axis=1, keepdims=True), lengths)
    held_out = {name: values.T for name, values in found._asdict().items()}
    within = np.arange(lists.alone.shape[2]) < lengths[:, None, None]
    held_out["hits_alone"] = (wanted[np.arange(lineup.size)[:, None], lists.alone] & within).sum(2)
    return held_out | {"own_satisfaction": lists.satisfaction, "coverage": lists.coverage}


def _table(
    methods: pd.DataFrame, lineups: list[Lineup], columns: Columns, train: Dataset, by: str
) -> pd.DataFrame:
    sizes = np.array([lineup.size for lineup in lineups])
    about = pd.DataFrame(
        [row[:4] for row in lineups], columns=["size", "cohesion", "group", "members"]
    )
    if by == "member":
        about = about.explode("members").rename(columns={"members": "member"})
        rows = np.concatenate([lineup.rows for lineup in lineups])
        histories = train.observed[rows]
        fame = train.item_counts[histories.indices] / len(train.users)
        about["history"] = train.user_counts[rows]
        about["mainstream"] = np.add.reduceat(fame, histories.indptr[:-1]) / about["history"]
    else:
        cells = np.array([max(lineup.size * len(lineup.rated), 1) for lineup in lineups])
        about["sparsity"] = 1 - [train.user_counts[lineup.rows].sum() for lineup in lineups] / cells
        columns = _by_group(columns, sizes.cumsum() - sizes)
    values = {name: column.ravel() for name, column in columns.items()}
    return methods.merge(about, how="cross").assign(**values)


def _by_group(columns: Columns, starts: np.ndarray) -> Columns:
    """The mean and the worst-off among the members who can be judged."""
    grouped = {}
    for name, values in columns.items():
        known = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=int)
        total = np.add.reduceat(np.nan_to_num(values), starts, axis=1)
        grouped[name] = total / np.where(known, known, np.nan)
        if name in _WORST:
            grouped[f"worst_{name}"] = np.fmin.reduceat(values, starts, axis=1)
    return grouped
