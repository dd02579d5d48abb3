"""The decision brief: four questions that a stakeholder asks, answered on hidden data."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation.intervals import Estimate, mean_of, ratio_of, summarise
from engine.evaluation.methods import Named, NamedMethod, named_predictors, named_strategies
from engine.evaluation.studies import charts, losers, pooling
from engine.evaluation.studies.outcome import STUDIES, Brief, basis_of
from engine.figures.charts import ACCENT, MUTED, WARNING, Bars, Panel, Sheet
from engine.groups import MAIN_STRATEGIES
from engine.predictors import ScoreTable
from engine.text.studies import brief as say
from engine.text.studies.terms import GROUP_MEASURES, quoted

GROUPS = 100
"""Drawn for each split, so that five splits meet 500."""
PLAIN = "average"
"""The strategy with the highest total score, from which fairness is a departure."""
QUICK = PLAIN, "everyone", "least-misery"
"""Enough strategies for a first look, at a small part of the cost of them all."""
MEASURES = {key: GROUP_MEASURES[key] for key in ("hit_rate", "hits", "ndcg", "recall")}


@STUDIES.register(
    "brief",
    label="Decision brief",
    summary="Are group lists worth building, by which strategy, at what cost, and who loses?",
)
def brief(
    data: Dataset,
    *,
    predictors: Named = "match",
    strategies: Named = MAIN_STRATEGIES,
    groups: Any = None,
    size: Any = None,
    cohesion: Any = None,
    k: Any = 10,
    measure: str = "share",
    threshold: float | None = None,
    test: Any = None,
    splits: int = pooling.SPLITS.default,
    against: str = "account-holder",
    by: str | None = None,
    seed: int = 0,
) -> Brief:
    """One predictor at one setting. The first of the `strategies` is the one in use today.

    `splits` random splits are pooled, unless a `test` is given. Losers are found `against`
    "account-holder", "merged-profile" or "bestsellers", and split by history and taste, or `by` a
    column of the data's table of people.
    """
    _check_view(data, against, by)
    options = {"groups": groups, "size": size, "cohesion": cohesion, "k": k, "test": test}
    options |= {"predictors": predictors, "strategies": strategies}
    options |= {"measure": measure, "threshold": threshold}
    return conclude(data, pooling.every_split(run, data, splits, seed, **options), against, by)


def run(
    data: Dataset,
    *,
    predictors: Named = "match",
    strategies: Named = MAIN_STRATEGIES,
    **options: Any,
) -> pooling.Part:
    """One split of the brief."""
    predictor, *others = named_predictors(data, predictors)
    if others:
        raise InputError("This preset tests one predictor. Use custom to compare several.")
    today = list(say.TODAY)
    if isinstance(predictor.ready_made, ScoreTable):  # it has no scores for a merged person
        today.remove("merged-profile")
    rules: list[NamedMethod] = [*named_strategies(strategies), *named_strategies([PLAIN, *today])]
    return pooling.one_split(data, GROUPS, predictors=predictor, strategies=rules, **options)


def conclude(
    data: Dataset,
    parts: Sequence[pooling.Part],
    against: str = "account-holder",
    by: str | None = None,
) -> Brief:
    """The brief, from the splits that have been run so far."""
    _check_view(data, against, by)
    members = pooling.pooled(data, parts)
    labels = members.attrs["labels"]["strategy"]
    lists = dict(iter(members.groupby("strategy", sort=False)))
    rules = [name for name in lists if name not in say.TODAY]
    if against not in lists:
        raise InputError("A table of scores has none for a merged profile, so choose another.")
    summary = summarise(members, ["predictor", "strategy"], list(MEASURES))
    served = {row.strategy: row for row in summary.query("measure == 'hit_rate'").itertuples()}

    # Stay with the strategy in use, unless another clearly serves more members.
    in_use = rules[0]
    switches = {name: _gain(lists[name], lists[in_use]) for name in rules[1:]}
    better = [name for name, gain in switches.items() if gain.sign > 0]
    shipped = max(better, key=lambda name: switches[name].mean, default=in_use)

    leads = {name: _gain(lists[shipped], lists[name]) for name in say.TODAY if name in lists}
    likes = {name: _change_in_likes(lists[shipped], lists[name]) for name in leads}
    first = [
        charts.point(say.GROUP_LIST, served[shipped], say.SERVED, ACCENT, served[shipped].Index)
    ]
    first += [charts.point(labels[n], served[n], say.SERVED, row=served[n].Index) for n in leads]
    by_label = {labels[name]: gain for name, gain in switches.items()}
    rows = {labels[name]: served[name].Index for name in rules}
    fairness, costs = _fairness(data, lists, rules, labels, rows)
    who, kinds = _who_loses(data, lists[shipped], lists[against], against, by)
    drawn = {
        "served": charts.bars(say.SERVED, say.served_subtitle(data), first),
        "strategies": _changes(say.GAIN, quoted(labels[in_use]), by_label, rows),
        "fairness": costs,
        "losers": _changes(say.GAIN, say.TODAY[against], losers.estimates(kinds), ranked=False),
    }
    answers = (
        say.worth_building(data, labels[shipped], leads, likes),
        say.which_strategy(labels[in_use], labels[shipped], by_label),
        fairness,
        who,
    )
    shares = {name: served[name].mean for name in leads}
    finding = say.headline(data, served[shipped].mean, shares, leads)
    members.attrs["notes"] += say.too_easy([row.mean for row in served.values()])
    (predictor,) = members.attrs["labels"]["predictor"].values()
    basis = f"{basis_of(data, members)} {say.predictor_basis(predictor)}"
    panels = [
        Panel(question, *answer, chart)
        for question, answer, chart in zip(say.QUESTIONS, answers, drawn.values(), strict=True)
    ]
    return Brief(
        data=data,
        finding=finding,
        runs=members,
        summary=summary,
        measures=MEASURES,
        charts=drawn,
        basis=basis,
        tables={"members": kinds.rename(columns={"instead": against})},
        remarks={"members": f"{say.beside(say.TODAY[against])}. {say.KINDS_EXPLAINED}"},
        sheet=Sheet(say.title(data), finding, panels, basis, say.legend(data)),
        strategy=shipped,
    )


def _check_view(data: Dataset, against: str, by: str | None) -> None:
    if against not in say.TODAY:
        raise InputError(f"against must be one of {', '.join(say.TODAY)}, not {against!r}.")
    if by is not None and by not in data.people_details:
        known = ", ".join(map(str, data.people_details.columns)) or "none"
        raise InputError(f"The table of people has no column {by!r}. Its columns: {known}.")


def _gain(ours: pd.DataFrame, theirs: pd.DataFrame) -> Estimate:
    """The further share of members whom our list serves."""
    return mean_of(ours, ours["hit_rate"].to_numpy() - theirs["hit_rate"].to_numpy())


def _change_in_likes(ours: pd.DataFrame, theirs: pd.DataFrame) -> Estimate:
    """How many more hidden likes our lists hold in all, as a share of theirs."""
    likes = theirs["hits"].to_numpy()
    return ratio_of(theirs, ours["hits"].to_numpy() - likes, likes)


def _fairness(
    data: Dataset,
    lists: Mapping[str, pd.DataFrame],
    rules: Sequence[str],
    labels: Mapping[str, str],
    rows: Mapping[str, Any],
) -> tuple[say.Answer, Bars]:
    plain = lists[PLAIN]
    rivals = [
        say.Rival(labels[name], _gain(lists[name], plain), _change_in_likes(lists[name], plain))
        for name in rules
        if name != PLAIN
    ]
    changes = {rival.label: rival.likes for rival in rivals}
    chart = _changes(say.CHANGE, quoted(labels[PLAIN]), changes, rows, title=say.likes_title(data))
    fairest = max(rivals, key=lambda rival: rival.served.mean, default=None)
    return say.fairness_cost(data, fairest, labels[PLAIN]), chart


def _who_loses(
    data: Dataset, ours: pd.DataFrame, theirs: pd.DataFrame, against: str, by: str | None
) -> tuple[say.Answer, pd.DataFrame]:
    if by is None:
        kinds = losers.by_role(ours) | losers.by_history_and_taste(ours)
    else:
        kinds = losers.by_column(ours, data.people_details[by])
    table = losers.gains(ours, theirs, kinds)
    lose, gain, _ = losers.served_by_one(ours, theirs)
    return say.who_loses(against, losers.estimates(table), lose, gain), table


def _changes(
    measure: Any,
    reference: str,
    changes: Mapping[str, Any],
    rows: Mapping[str, Any] | None = None,
    ranked: bool = True,
    title: str = "",
) -> Bars:
    """Bars of differences: blue for a clear gain, orange for a clear loss, and otherwise grey."""
    order = sorted(changes, key=lambda label: -changes[label].mean) if ranked else list(changes)
    colours = {1: ACCENT, -1: WARNING, 0: MUTED}
    points = [
        charts.point(
            label, changes[label], measure, colours[changes[label].sign], (rows or {}).get(label)
        )
        for label in order
    ]
    return charts.bars(measure, say.beside(reference), points, title)
