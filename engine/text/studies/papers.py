"""The two papers' claims, and what is found when they are put to the test."""

from collections.abc import Mapping, Sequence

from engine.data.dataset import Dataset
from engine.text.grammar import counted, listed
from engine.text.nouns import words
from engine.text.studies.terms import GROUP_MEASURES, Interval, Measure, by_sign, value_label

UNMEASURED = "There is nothing here to measure it on."
SPARSITY_PAPER = "Ghazarian, Shabib and Nematbakhsh"
TEMPORAL_PAPER = "Angadi, Gorripati and Suresh Varma"

CLAIMS = {
    "kernel-best": "The Pearson VII kernel has the lowest error.",
    "kernel-useful": "Implied: it beats always guessing the same similarity.",
    "higher": "In most cases gap filling satisfies groups more than plain collaborative filtering.",
    "hidden": "Our own test: gap filling also leads when lists are judged by hidden data.",
    "level": "Satisfaction stays level (within {points:.0f} points) as similar groups grow.",
    "any-length": "Gap filling leads whatever the length of the list.",
    "longer": "Satisfaction is lower for a list of {longest} than for one of {shortest}.",
    "average": "Average leaves fewer members dissatisfied than least misery.",
    "unlike": "Gap filling leaves fewer dissatisfied in dissimilar and random groups.",
    "random": "Gap filling's lead is larger in random groups than in similar ones.",
    "sparse": "On sparse data ({kept:.0%} kept), gap filling predicts ratings better than plain "
    "collaborative filtering.",
    "dense": "Gap filling is still better where plain collaborative filtering has all the data.",
    "mean": "Implied: on sparse data, gap filling beats guessing each person's mean rating.",
    "static": "Static communities have a lower error than item-based collaborative filtering.",
    "temporal": "Temporal communities have a lower error than static ones.",
    "precise": "Temporal communities are more precise than item-based collaborative filtering.",
    "recall": "Temporal communities also have the higher recall.",
    "cold": "Temporal communities help with new items (under {cold} ratings).",
}


def evidence(by: Measure, first: float, second: float, gap: Interval, other: str = "") -> str:
    """Two means and their difference."""
    whose = f" for {other}" if other else ""
    return f"{by.label} is {by.written(first)}, against {by.written(second)}{whose}: {by.gap(gap)}."


def tally(gaps: Sequence[Interval]) -> str:
    """How several comparisons fell."""
    signs = [gap.sign for gap in gaps]
    fell = {
        "clearly higher": signs.count(1),
        "clearly lower": signs.count(-1),
        "equal": sum(gap.tied for gap in gaps),
        "too close to call": sum(not (gap.sign or gap.tied) for gap in gaps),
    }
    parts = [f"{how} in {count}" for how, count in fell.items() if count]
    return f"Of {counted(len(gaps), 'setting')} tested, it is {listed(parts, len(fell))}."


def estimated(data: Dataset) -> str:
    """What a finding on rating errors must add where the data has no real ratings."""
    if data.kind == "ratings":
        return ""
    return f" The ratings here are only estimated from {words(data).records}."


# Figure 1

SIMILARITY_ERROR = Measure(
    "Mean error (MAE)", "The average miss, on similarities from 0 to 1.", better=-1
)
HIDDEN_PAIRS = "Judged on hidden pairs of items. Lower is better."


def pairs_basis(data: Dataset, pairs: int, folds: int, given: bool) -> str:
    """What the regressors were tested on."""
    origin = "came with the data" if given else "come from who rated both items"
    return f"{pairs:,} pairs of {data.noun}s in {folds} folds. Their similarities {origin}."


def kernels(
    data: Dataset, error: float, lead: Interval, rival: str, rival_error: float, constant: float
) -> str:
    """The finding of Figure 1. `lead` is the paper's error less the rival's."""
    standing = by_sign(lead, "is beaten by", "beats", "cannot be told apart from")
    return (
        f"Guessing how alike two {data.noun}s are, from 0 to 1, the paper's kernel misses by "
        f"{error:.3f} on average. It {standing} the best of the other methods ({rival}, "
        f"{rival_error:.3f}). Always guessing the same similarity misses by {constant:.3f}."
    )


# Figures 2 to 4

_ANSWERS = {
    "holds": "yes",
    "fails": "no",
    "mixed": "only in some settings",
    "tied": "they are equal",
    "unclear": "it is too close to call",
}


def too_large(data: Dataset, limit: int) -> str:
    """Why the paper's method cannot run."""
    return (
        f"The paper's method fills in a rating for every person and {data.noun}, and "
        f"{len(data.users):,} × {len(data.items):,} is over its limit of {limit:,}. "
        "Run this experiment on smaller data, such as the films sample."
    )


def gap_filling(
    data: Dataset, own: str, hidden: str, satisfaction: Sequence[float], ndcg: Sequence[float]
) -> str:
    """The verdicts by both judges. Figures are for gap filling, plain CF and then bestsellers."""
    ours, plain, popular = map(GROUP_MEASURES["ndcg"].written, ndcg)
    return (
        "Does the paper's gap filling serve groups better than plain collaborative filtering? "
        f"When each model marks its own lists, {_ANSWERS[own]}: satisfaction is "
        f"{satisfaction[0]:.0%} against {satisfaction[1]:.0%}. Judged by hidden "
        f"{words(data).records}, {_ANSWERS[hidden]}: ranking quality (nDCG, 0 to 1) is {ours} "
        f"against {plain}, where bestsellers score {popular}."
    )


def held_still(settings: Mapping[str, object]) -> str:
    """The settings that do not vary in one chart."""
    kind = value_label("cohesion", settings["cohesion"]) if "cohesion" in settings else ""
    groups = f"Groups: {kind.lower()}" if kind else "Groups"
    if "size" in settings:
        groups += f"{',' if kind else ''} of {settings['size']}"
    return f"{groups}. Lists of {settings['k']}." if "k" in settings else f"{groups}."


def half_rule_gaps(kind: str, sizes: Sequence[int]) -> str:
    """Sizes at which the paper's rule finds no group."""
    return f" The paper's 0.5 rule finds no {kind} groups of {listed([*map(str, sizes)])}."


def anyone_drawn(data: Dataset, least: int) -> str:
    """Too few people meet the paper's minimum."""
    return f"Too few people have the paper's {least} {words(data).records}, so anyone may be drawn."


def growth(change: Interval) -> str:
    """Satisfaction in the largest groups beside the smallest."""
    difference = GROUP_MEASURES["own_satisfaction"].gap(change)
    return f"From the smallest groups to the largest, {difference}."


def leads(random: float, similar: float) -> str:
    """Gap filling's lead in two kinds of group."""
    return (
        f"In the largest groups, its lead in satisfaction is {random * 100:z.1f} percentage points "
        f"for random ones and {similar * 100:z.1f} for similar ones."
    ).replace("-", "−")


def sparsity_table(data: Dataset) -> str:
    """What the table of sparsity holds."""
    return (
        f"In a table of members × the {data.noun}s that any of them knows, sparsity is the share "
        "of empty cells and density the rest. The paper's own values are beside them."
    )


# The premise


def crossover(signs: Mapping[float, int]) -> str:
    """By share of the data kept: -1 where the paper's method has the lower error, 1 plain CF."""
    ours, plain = "the paper's gap filling", "plain collaborative filtering"
    wins, losses = ([kept for kept in signs if signs[kept] == sign] for sign in (-1, 1))
    if wins and losses and max(wins) < min(losses):
        return (
            f"The lines cross: {plain} predicts ratings better with {min(losses):.0%} of the "
            f"training data, and {ours} once only {max(wins):.0%} is left."
        )
    if not wins and not losses:
        return (
            f"However much data is kept, there is no clear difference between {ours} and {plain}."
        )
    count = f"{ours} predicts clearly better at {len(wins)} of the {len(signs)} amounts tested"
    if not wins:
        return (
            f"Thinning the data never puts {ours} ahead: {plain} predicts clearly better at "
            f"{len(losses)} of the {len(signs)} amounts tested."
        )
    if not losses:
        return f"Plain collaborative filtering is never ahead as the data thins: {count}."
    return (
        f"Thinning the data does not turn the order in the paper's favour: {count}, "
        f"and {plain} at {len(losses)}."
    )


# Table 4

PROTOCOLS = {
    "10-fold": "10 random folds",
    "chronological": "The latest tenth",
    "holdout": "One random fifth",
}
ROLES = {
    "item-cf": "item-based",
    "static-community": "static",
    "temporal-community": "temporal",
    "stars": "ours",
}
PRINTED_VALUES = (
    "The paper's own figures, for MovieLens 100K. Its formula for precision does not give "
    "its table's values, so the usual precision and recall are measured here."
)
DIAMONDS = "Diamonds are the paper's figures for MovieLens 100K."


def communities(gap: Interval, errors: Mapping[str, float]) -> str:
    """The finding of Table 4. `gap` is temporal's error less item-based CF's."""
    effect = by_sign(gap, "less accurately than", "more accurately than", "about as accurately as")
    return (
        f"Temporal communities predict ratings {effect} plain item-based collaborative filtering. "
        f"Their typical miss (RMSE) is {errors['temporal-community']:.3f}, against "
        f"{errors['item-cf']:.3f} with no communities and {errors['static-community']:.3f} with "
        f"static ones. Our own predictor's is {errors['stars']:.3f}."
    )


def equation(literal: bool) -> str:
    """Which form of Eq. 1 was run."""
    return "Eq. 1 is as printed." if literal else "Eq. 1 has our changes, such as centred ratings."


def cold_items(data: Dataset, cold: int) -> str:
    """Which items count as new."""
    return f"Only the {data.noun}s with under {cold} ratings to learn from."
