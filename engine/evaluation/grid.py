"""Many groups, under every chosen method, judged three ways."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from math import ceil, prod
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, as_list
from engine.errors import InputError, expect
from engine.evaluation import parallel
from engine.evaluation.given import check_unseen, given_splits
from engine.evaluation.group_samples import (
    Given,
    drawn_groups,
    given_groups,
    real_groups,
    with_candidates,
)
from engine.evaluation.judging import Metric, judge, tabulate
from engine.evaluation.lists import Lists, Plan, judged_by, make_lists
from engine.evaluation.methods import (
    Named,
    NamedMethod,
    named_predictors,
    named_strategies,
    several,
)
from engine.evaluation.splits import (
    Split,
    check_share,
    choice_folds,
    holdout,
    is_nearly_full,
    shared_holdout,
    thin,
)
from engine.groups.aggregation import check_options
from engine.groups.metrics import as_measure, unhappy
from engine.methods import Parameter
from engine.predictors import ScoreTable

GROUPS = Parameter("Groups", "How many groups of each kind are drawn.", 1, 100_000, whole=True)
MOST_LISTS = 2_000_000


def evaluate(
    data: Dataset,
    predictors: Named = "match",
    strategies: Named = "average",
    *,
    groups: int | Mapping[Any, Iterable[Any]] | Iterable[Any] | None = None,
    size: int | Iterable[int] | None = None,
    cohesion: str | float | Iterable[str | float] | None = None,
    min_ratings: int = 1,
    test: Any = None,
    truth: str | None = None,
    hidden: float = 0.2,
    kept: float | Iterable[float] = 1.0,
    k: int | Iterable[int] = 10,
    among: Mapping[Any, Iterable[Any]] | None = None,
    include_rated: bool | None = None,
    metrics: Metric | Iterable[Metric] | Mapping[str, Metric] = (),
    measure: str = "share",
    threshold: float | None = None,
    common: Named | None = None,
    by: str = "group",
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Test predictors and strategies over many groups, on ratings or choices that they never saw.

    Every method meets the same groups and the same hidden data. Each list is judged by what was
    hidden, by the model that made it and, if asked, by one common model.

    Parameters
    ----------
    data : Dataset
    predictors : one or several
        Each is a key of `PREDICTORS`, `(key, parameters)`, a function from the training `Dataset`
        to a `Model` or to a table of scores, a fitted `Model`, or a table of scores. A table has
        the columns user, item and score, or is users × items. A mapping gives each a name.
    strategies : one or several
        Each is a key of `STRATEGIES`, `(key, parameters)`, a function `f(scores, k)`, or a
        baseline: "account-holder", "merged-profile", "bestsellers" or "most-chosen". A mapping
        gives each a name.
    groups : int, mapping or list, optional
        How many groups of each size and cohesion to draw. Or real groups: a mapping from id to
        members, lists of members, or ids of the data's own. The default is all of the data's own
        groups, or 100 drawn ones if it has none or `size` or `cohesion` is given.
    size, cohesion : one or several, optional
        Of drawn groups, as in `form_group`: 5 and "random" by default. "above-half" and
        "below-half" are the sparsity paper's cohesions.
    min_ratings : int
        The fewest training ratings that a drawn member has.
    test : optional
        A `Split` or several, as `holdout`, `chronological`, `k_fold` and `choice_folds` give. Or
        what to hide: a `HeldOut`, a `Dataset`, or a DataFrame or a file with the columns user,
        item and perhaps rating. A table with the columns group and item, or a mapping from group
        id to item ids, holds choices. Whatever it holds is taken out of the training data.
    truth : {"ratings", "choices"}, optional
        What is hidden where there is no `test`: ratings by default. "choices" hides each of the
        groups' choices once, in five folds. Ties then go at random.
    hidden : float
        The share of each user's ratings that is hidden where there is no `test`. On a table that
        is at least half full, half the people have the same half of the items hidden instead.
    kept : one or several floats
        The share of the training ratings that models are fitted on.
    k : one or several ints
        The length of a list.
    among : mapping, optional
        Group id to its only candidates, such as sampled negatives. Its hidden choices are added.
    include_rated : bool, optional
        Whether a list may hold what a member has rated. By default only against choices.
    metrics : one or several functions, or a mapping that names them
        `f(items, liked)` gets a list's item ids, and by member id the set of hidden likes that the
        list could have held. It returns a number, or a number by member id.
    measure, threshold
        How satisfaction is measured, and under which share a member is dissatisfied, as in
        `recommend`.
    common : optional
        A predictor whose scores judge every list.
    by : {"group", "member"}
        What a row stands for.
    seed : int
        Of the split, the drawn groups and any ties.
    jobs : int, optional
        Local processes; -1 for all cores.

    Returns
    -------
    pandas.DataFrame
        A row for each split, predictor, strategy, `k`, `kept` share and group. `ndcg`, `recall`,
        `hit_rate` and `hits` come from what was hidden, and are NaN with no hidden like to find.
        `likes` counts those that a list could have held, and `hits_alone` those on a member's own
        list. `own_…` and `common_…` come from scores. Each is the mean over members, and `worst_…`
        the worst-off member's. A member's row has their `history`, how `mainstream` it is (its
        items' mean share of users), and whether they are the account's `holder`. `data` and `split`
        say what was tested, and `.attrs["notes"]` holds sentences that qualify the result.

    Raises
    ------
    InputError
        If an option makes no sense, there is no group to test, the grid has more than 2 million
        lists, or a ready-made model is known to have seen what is hidden.

    Examples
    --------
    >>> import engine
    >>> from engine.groups import top
    >>> def median(scores, k):
    ...     return top(np.median(scores, axis=0), k)
    >>> data = engine.load("classroom")
    >>> pairs = {"a": ["u1", "u2"], "b": ["u3", "u4"]}
    >>> runs = evaluate(data, "match", ["average", median], groups=pairs, k=3)
    >>> runs[["strategy", "group"]].to_numpy().tolist()
    [['average', 'a'], ['average', 'b'], ['median', 'a'], ['median', 'b']]
    """
    expect(data, Dataset, "engine.load")
    models, rules = named_predictors(data, predictors), named_strategies(strategies)
    judges = [] if common is None else named_predictors(data, common)[:1]
    ks, shares = several(k, "list length"), several(kept, "share of the training data")
    for share in shares:
        check_share(share, whole=True)
    for length in ks:
        check_options(length, threshold)
    usual_threshold = as_measure(measure).threshold
    threshold = usual_threshold if threshold is None else threshold
    if by not in ("group", "member"):
        raise InputError(f"by must be group or member, not {by!r}.")
    named_metrics = _named_metrics(metrics)
    given, count, sizes, cohesions = _who(data, groups, size, cohesion)
    splits, notes = _splits(data, test, truth, hidden, given, seed)
    axes: list[list[Any]] = [splits, models, rules, sizes, ks, cohesions, shares]
    lists = count * prod(map(len, axes))
    if lists > MOST_LISTS:
        raise InputError(f"That is {lists:,} lists, and the limit is {MOST_LISTS:,} at a time.")
    for predictor in models + judges:
        notes += _check_ready_made(predictor, splits, test is not None, shares)

    methods = pd.DataFrame(
        product(shares, [m.name for m in models], [r.name for r in rules], ks),
        columns=["kept", "predictor", "strategy", "k"],
    )[["predictor", "strategy", "k", "kept"]]

    def run(number: int, split: Split) -> pd.DataFrame:
        train, on_choices = split.train, bool(split.test.choices)
        with parallel.at(0, "Forming groups"):
            if given:
                trials, missing = real_groups(train, given)
            else:
                trials, missing = drawn_groups(split, count, sizes, cohesions, seed, min_ratings)
        trials, left_out = with_candidates(trials, split, include_rated, among)
        notes.extend(missing + left_out)
        if not trials:
            return pd.DataFrame()
        plan = Plan(trials, rules, ks, measure, threshold, (seed, number) if on_choices else None)
        with parallel.step(0, 1.1 if judges else 1):
            made, said = _lists(plan, models, train, shares, seed)
        notes.extend(said)
        lengths = np.tile(ks, len(rules))
        judged = [
            judge(trial, fits, split.test, lengths, named_metrics)
            for trial, fits in zip(trials, made, strict=True)
        ]
        columns = {name: np.hstack([group[name] for group in judged]) for name in judged[0]}
        for referee in judges:
            with parallel.step(10, 11, f"Judging with {referee.label}"):
                items = [np.vstack([lists.items for lists in fits]) for fits in made]
                satisfied = judged_by(plan, referee.fit(train), train, items)
            columns["common_satisfaction"] = np.hstack(satisfied)
        for name in "own", "common":
            if (satisfaction := columns.get(f"{name}_satisfaction")) is not None:
                columns[f"{name}_dissatisfaction"] = unhappy(satisfaction, threshold).astype(float)
        table = tabulate(methods, trials, columns, train, by)
        return table.assign(data=data.name, split=f"{split.test.name} ({split.id})")

    tables = []
    with parallel.running_on(jobs):
        for done, split in enumerate(splits):
            with parallel.step(done, len(splits)):
                tables.append(run(done, split))
    notes = list(dict.fromkeys(notes))
    if not (tables := [table for table in tables if len(table)]):
        raise InputError(" ".join(["There is no group to test.", *notes]))
    runs = pd.concat(tables, ignore_index=True)
    runs.attrs = {
        "notes": notes,
        "truth": "choices" if splits[0].test.choices else "ratings",
        "hidden": splits[0].test.description,
        "metrics": list(named_metrics),
        **described(predictor=models, strategy=rules, common=judges),
    }
    return runs


def described(**methods: Sequence[NamedMethod]) -> dict[str, Any]:
    """The `attrs` from which a chart takes its labels, and BibTeX its sources."""
    return {
        "labels": {kind: {m.name: m.label for m in named} for kind, named in methods.items()},
        "sources": [m.method.source for named in methods.values() for m in named],
    }


def usual_split(data: Dataset, given: Given | None, hidden: float = 0.2, seed: int = 0) -> Split:
    """The split of the ratings that `evaluate` makes when it is given none."""
    check_share(hidden)
    if is_nearly_full(data):
        return shared_holdout(data, (given or {}).values(), seed)
    return holdout(data, hidden, seed)


def _who(
    data: Dataset, groups: Any, size: Any, cohesion: Any
) -> tuple[Given | None, int, list[Any], list[Any]]:
    """Any real groups, how many groups there are of each kind, and the sizes and cohesions."""
    describes_a_draw = size is not None or cohesion is not None
    if groups is None:
        groups = data.groups if data.groups and not describes_a_draw else 100
    if isinstance(groups, Number):
        GROUPS.check("groups", groups)
        sizes = several(5 if size is None else size, "group size")
        cohesions = several("random" if cohesion is None else cohesion, "cohesion")
        return None, int(groups), sizes, cohesions  # type: ignore[call-overload]
    if describes_a_draw:
        raise InputError("size and cohesion are for drawn groups, and these groups are given.")
    given = given_groups(data, groups)
    return given, len(given), [None], [None]


def _splits(
    data: Dataset, test: Any, truth: str | None, hidden: float, given: Given | None, seed: int
) -> tuple[list[Split], list[str]]:
    if truth not in (None, "ratings", "choices"):
        raise InputError(f"truth must be ratings or choices, not {truth!r}.")
    notes: list[str] = []
    if test is not None:
        splits, notes = given_splits(data, test)
    elif truth != "choices":
        splits = [usual_split(data, given, hidden, seed)]
    elif data.choices:
        splits = list(choice_folds(data, seed=seed))
    else:
        raise InputError(f"{data.name} has no choices. Load them with engine.load(choices=…).")
    held = {"choices" if split.test.choices else "ratings" for split in splits}
    if len(held | {truth} - {None}) > 1:
        raise InputError("A test hides either ratings or choices, and truth must name the same.")
    if "choices" in held and not given:
        raise InputError("Only real groups have choices, so these cannot be drawn ones.")
    return splits, notes


def _named_metrics(metrics: Any) -> dict[str, Metric]:
    if not isinstance(metrics, Mapping):
        listed = as_list(metrics)
        names = [getattr(metric, "__name__", "metric") for metric in listed]
        if len(set(names)) < len(names):
            raise InputError("Two metrics have one name. Name them in a mapping: {name: function}.")
        metrics = dict(zip(names, listed, strict=True))
    if not all(map(callable, metrics.values())):
        raise InputError("A metric is a function f(items, liked). The usual ones are always given.")
    return {str(name): metric for name, metric in metrics.items()}


def _check_ready_made(
    predictor: NamedMethod, splits: Sequence[Split], test_given: bool, shares: Sequence[float]
) -> list[str]:
    if (model := predictor.ready_made) is None:
        return []
    if list(shares) != [1]:
        raise InputError(f"{predictor.name} is already fitted, so its data cannot be thinned.")
    is_settled = test_given and len({split.id for split in splits}) == 1
    if isinstance(model, ScoreTable) and not (model.split or is_settled):
        raise InputError(
            f"Nothing says which ratings {predictor.name} never saw. Export a split with "
            "holdout(data).save(folder), train on its train.csv, and pass that split as test."
        )
    return [note for split in splits for note in check_unseen(predictor.name, model, split)]


def _lists(
    plan: Plan, models: list[NamedMethod], train: Dataset, shares: list[float], seed: int
) -> tuple[list[list[Lists]], list[str]]:
    """For each group, its lists from every fit. Spare workers share out a fit's groups."""
    fits = len(shares) * len(models)
    parts = min(ceil(parallel.workers() / fits), len(plan.groups))

    def tasks() -> Iterator[parallel.Task[tuple[dict[int, Lists], list[str]]]]:
        for share in shares:
            thinned = thin(train, share, seed)
            for model, part in product(models, range(parts)):
                task = partial(make_lists, plan, model, thinned, slice(part, None, parts))
                yield f"Testing {model.label}", task

    results = parallel.run(tasks(), fits * parts)
    made = [[r[place] for r, _ in results if place in r] for place in range(len(plan.groups))]
    return made, [note for _, notes in results for note in notes]
