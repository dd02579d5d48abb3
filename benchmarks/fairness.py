"""Whom the strategies serve: on hidden ratings, on true ratings, and beside the exact optimum."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, data_sets, source
from engine import groups
from engine.data import Dataset
from engine.evaluation import holdout
from engine.groups import THRESHOLD, Ballot, aggregate, decide, metrics
from engine.predictors import Model
from tests.support.exact_optima import best_worst_off, fewest_under

K, SIZE = 10, 5
OURS = ["average", "everyone", "fairest", "fewest-unhappy"]
SPLITS, GROUPS_A_SPLIT = 3, 500
SMALL_CASES, SMALL_CANDIDATES = 20, 60
ROUND_GROUPS = 100
REVEALED, HIDDEN, JOKES_LISTED, SHORTLIST = 20, 40, 5, 10
"""Of Jester's 100 jokes: what each member tells the model, and what is hidden from all."""


def _row(work: str, data: str, ours: float, beside: str, theirs: float, **more: Any) -> Row:
    return Row(work, data, ours, beside, theirs, unit="", **{"lower_is_better": False, **more})


def _difference(ours: pd.Series, theirs: pd.Series) -> str:
    """The mean difference, in points, with its range over the splits."""
    by_split = 100 * (ours - theirs).groupby(level="split").mean()
    return f"{by_split.mean():+.1f} points ({by_split.min():+.1f} to {by_split.max():+.1f})"


def ballots(model: Model, count: int, size: int = SIZE, seed: int = 0) -> Iterator[Ballot]:
    """Of random groups."""
    drawn = groups.form_groups(model.data, count, size, seed=seed)
    return (groups.ballot(model, group) for group in drawn)


def lists(scores: np.ndarray) -> dict[str, np.ndarray]:
    """Our lists and those of every grouprec aggregator. One that comes short is filled by mean."""
    from grouprec import aggregators

    made = {key: aggregate(scores, key, K) for key in OURS}
    for name in aggregators.available():
        theirs = aggregators.get(name).aggregate(scores, K)
        made[name] = pd.unique(np.r_[theirs, made["average"]])[:K]
    return made


def on_hidden_ratings(name: str, data: Dataset) -> Iterator[Row]:
    """A fifth of the ratings is hidden. A member is served by one hidden like on the list."""
    rows = {}
    for split in range(SPLITS):
        train, test = holdout(data, 0.2, seed=split)
        liked = test.liked.astype(bool).toarray()
        for group, scored in enumerate(ballots(engine.fit(train), GROUPS_A_SPLIT, seed=split)):
            hidden = liked[train.users.get_indexer(scored.members)][:, scored.candidate_positions]
            hidden = hidden[hidden.any(axis=1)]  # no list could serve the others
            for key, columns in lists(scored.scores).items():
                own = metrics.satisfaction(scored.scores, columns)
                rows[split, group, key] = {
                    "served": hidden[:, columns].any(axis=1).mean() if len(hidden) else np.nan,
                    "hits": hidden[:, columns].sum(),
                    "worst-off": own.min(),
                    "dissatisfied": metrics.dissatisfaction(own),
                }
    table = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows), dtype=float)
    table = table.rename_axis(["split", "group", "strategy"]).unstack()

    served, work = table["served"], "members served on hidden ratings"
    usual, peer = served["average"], served.drop(columns=OURS).mean().idxmax()
    for key in OURS[1:]:
        hits = table["hits"][key].mean() / table["hits"]["average"].mean()
        note = f"{_difference(served[key], usual)}; {hits:.0%} of its hits"
        target = 1 + 0.02 / usual.mean() if key == "everyone" else None
        ours, theirs = served[key].mean(), usual.mean()
        yield _row(f"{key}: {work}", name, ours, "average", theirs, target=target, note=note)
    ours, theirs = served["everyone"].mean(), served[peer].mean()
    note = _difference(served["everyone"], served[peer])
    yield _row(f"everyone: {work}", name, ours, f"grouprec {peer}", theirs, target=1, note=note)

    for key, aim, lower in (
        ("fairest", "worst-off", False),
        ("fewest-unhappy", "dissatisfied", True),
    ):
        means = table[aim].mean()
        peer = means.drop(OURS).sort_values(ascending=lower).index[0]
        note = f"average {means['average']:.3f}; everyone {means['everyone']:.3f}"
        more = {"lower_is_better": lower, "note": note}
        work = f"{key}: {aim}, by the model's own scores"
        yield _row(work, name, means[key], f"grouprec {peer}", means[peer], **more)


def jester_lists(truth: pd.DataFrame, data: Dataset, fold: int) -> Iterator[dict[str, Any]]:
    """Each way's list for groups who are new to the model, judged by their true ratings."""
    rng = np.random.default_rng(fold)
    tested = np.arange(len(truth)) % 5 == fold
    train = data.subset(~tested[data.rows])
    match, stars = engine.fit(train, "match"), engine.fit(train, "stars")
    people = rng.permutation(truth.index[tested])
    for start in range(0, len(people) - SIZE + 1, SIZE):
        true = truth.loc[people[start : start + SIZE]]
        jokes = rng.permutation(truth.columns)
        hidden, others = jokes[:HIDDEN].tolist(), jokes[HIDDEN:]
        guests = [
            train.guest(user, own[rng.choice(others, REVEALED, replace=False)])
            for user, own in true.iterrows()
        ]
        usual = engine.recommend(match, guests, k=JOKES_LISTED, among=hidden)
        shortlist = engine.recommend(match, guests, k=SHORTLIST, among=hidden).items
        made: dict[str, Any] = {f"match, {key}": usual.under(key) for key in OURS}
        made["stars, average"] = engine.recommend(stars, guests, k=JOKES_LISTED, among=hidden)
        for key in "average", "fairest", "fewest-unhappy":
            votes = true[shortlist]
            made[f"vote, {key}"] = engine.vote(votes, key, JOKES_LISTED, scale=data.scale)
        chosen = {way: result.items for way, result in made.items()}
        chosen["random"] = hidden[:JOKES_LISTED]
        reference = true[hidden].to_numpy() - data.scale.low
        for way, items in chosen.items():
            judged = metrics.summarise(reference, pd.Index(hidden).get_indexer(items), 0.6)
            said = made[way].worst_off if way in made else np.nan
            yield {"way": way, "said": said, **judged}


def on_true_ratings(path: str) -> Iterator[Row]:
    """Jester's people rated every joke, so the true worth of any list to them is known."""
    data = engine.load(path)
    truth = data.ratings.pivot(index="user", columns="item", values="rating").loc[data.users]
    table = pd.DataFrame([row for fold in range(5) for row in jester_lists(truth, data, fold)])
    means = table.groupby("way", sort=False).mean()
    usual = means.loc["match, average", "worst_off"]
    for way, own in means.iterrows():
        note = (
            f"said {own['said']:.3f}; true mean {own['satisfaction']:.3f}; "
            f"truly under 0.6: {own['dissatisfaction']:.1%}; {len(table) // len(means)} groups"
        )
        work = f"{way}: the worst-off member's true satisfaction"
        yield _row(work, "jester", own["worst_off"], "match, average", usual, note=note)


def beside_optimum(model: Model, size: int) -> Iterator[Row]:
    """Beside `milp` on the best candidates by mean, and beside the proven ceiling on all."""
    rows = []
    for whole in ballots(model, SMALL_CASES, size):
        small = groups.ballot(model, whole.people, among=decide(whole, k=SMALL_CANDIDATES).items)
        fair, few = (decide(small, key, K) for key in ("fairest", "fewest-unhappy"))
        all_fair, all_few = (decide(whole, key, K) for key in ("fairest", "fewest-unhappy"))
        under, mean = fewest_under(small.scores, K, THRESHOLD)
        points = groups.frontier(small, K)
        middle, happy = points[len(points) // 2], 1 - all_few.dissatisfaction
        best_mean = fewest_under(small.scores, K, middle.worst_off - 1e-7)[1]
        ceiling = all_fair.worst_off + (all_fair.gap or 0)
        rows.append(
            {
                ("fairest: worst-off", "milp"): (fair.worst_off, best_worst_off(small.scores, K)),
                ("fewest-unhappy: happy", "milp"): (1 - few.dissatisfaction, 1 - under / size),
                ("fewest-unhappy: mean", "milp"): (few.group_satisfaction, mean),
                ("frontier's middle: mean", "milp"): (middle.group_satisfaction, best_mean),
                ("fairest: worst-off", "ceiling"): (all_fair.worst_off, ceiling),
                ("fewest-unhappy: happy", "ceiling"): (happy, happy + (all_few.gap or 0)),
            }
        )
    for name, beside in rows[0]:
        ours, best = np.mean([row[name, beside] for row in rows], axis=0)
        target, note = 0.99 if beside == "milp" else None, f"{ours / best:.2%}"
        work = f"{name}, groups of {size}"
        yield _row(work, "films", ours, beside, best, target=target, note=note)


def over_rounds(model: Model) -> Iterator[Row]:
    """The worst-off member of five after ten rounds of one item, with memory and without."""
    keys = "average", "sdaa", "siaa", "ltp"
    ends = np.array(
        [
            [groups.play_rounds(scored, key).cumulative[-1] for key in keys]
            for scored in ballots(model, ROUND_GROUPS)
        ]
    )
    worst, means = ends.min(axis=2).mean(axis=0), ends.mean(axis=(0, 2))
    for key, ours, mean in zip(keys[1:], worst[1:], means[1:], strict=True):
        work, note = f"{key}: worst-off after ten rounds", f"mean {mean:.3f} against {means[0]:.3f}"
        yield _row(work, "films", ours, "average", worst[0], note=note)


def run() -> Iterator[Row]:
    """Quality only; `benchmarks.strategies` has the timings."""
    for name, data in data_sets("films", "ml-100k", "ml-1m-half"):
        yield from on_hidden_ratings(name, data)
    if jester := source("jester/ratings.csv"):
        yield from on_true_ratings(jester)
    model = engine.fit(engine.load("films"))
    for size in 5, 10:
        yield from beside_optimum(model, size)
    yield from over_rounds(model)
