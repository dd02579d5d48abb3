"""Studies whose verdicts pool several splits, each of which can be run and shown on its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.grid import evaluate
from engine.evaluation.methods import named_predictors, several
from engine.evaluation.splits import SEED, is_nearly_full
from engine.methods import Parameter
from engine.text.studies import notes

SPLITS: Parameter = Parameter(
    "Splits", "How many random splits are pooled.", 1, 100, default=5, whole=True
)
"""Five, because single splits of 290 real households disagree on whether group lists help."""
_LONGEST_SHARE = 5
"""A list holds at most a fifth of the items. One of nearly all would serve everybody."""


@dataclass(frozen=True, eq=False)
class Part:
    """One split's results, with a row for each member of each group under each method."""

    members: pd.DataFrame


def one_split(
    data: Dataset,
    usual_groups: int,
    *,
    predictors: Any,
    strategies: Any,
    k: Any = 10,
    groups: Any = None,
    size: Any = None,
    cohesion: Any = None,
    **options: Any,
) -> Part:
    """`evaluate` at one setting: on the data's own groups, or else on `usual_groups` drawn ones.

    Members' own hidden ratings are the judge here. A model that learns from groups' choices aims at
    something else, so it is not shown them, unless the caller's own `test` settles what it sees.
    """
    sets_choices_aside = bool(data.choices) and options.get("test") is None
    k = only(k, "list length")
    longest = max(1, len(data.items) // _LONGEST_SHARE)
    shortened = isinstance(k, int) and k > longest
    if groups is None and (not data.groups or size is not None or cohesion is not None):
        groups = usual_groups
    if isinstance(groups, int):
        size = only(5 if size is None else size, "group size")
        size = min(size, largest_group(data)) if isinstance(size, int) else size
        cohesion = only("random" if cohesion is None else cohesion, "cohesion")
    members = evaluate(
        replace(data, choices={}) if sets_choices_aside else data,
        predictors,
        strategies,
        k=longest if shortened else k,
        groups=groups,
        size=size,
        cohesion=cohesion,
        by="member",
        **options,
    )
    if shortened:
        members.attrs["notes"].append(notes.shortened_lists(longest, data))
    if sets_choices_aside:
        members.attrs["notes"].append(notes.choices_set_aside(data))
    return Part(members)


def largest_group(data: Dataset) -> int:
    """The most people that can be drawn for a test of this data."""
    people = int((data.user_counts > 0).sum())
    return max(1, people // 2 if is_nearly_full(data) else people)


def only(values: Any, what: str) -> Any:
    """One value, given alone or in a list."""
    first, *others = several(values, what)
    if others:
        raise InputError(f"This preset tests one {what}. Use custom to compare several.")
    return first


def seeds(seed: int, splits: int) -> list[int]:
    """The seed of each split."""
    SPLITS.check("splits", splits)
    return [(seed + number) % int(SEED.high or 0) for number in range(splits)]


def every_split(run: Any, data: Dataset, splits: int, seed: int, **options: Any) -> list[Part]:
    """`run(data, seed=…, **options)` for each split, or once where the split is settled.

    A given `test` settles it, and so does a model that is already fitted.
    """
    is_fitted = any(each.ready_made for each in named_predictors(data, options["predictors"]))
    each = seeds(seed, 1 if is_fitted or options["test"] is not None else splits)
    parts = []
    for done, own in enumerate(each):
        with parallel.step(done, len(each)):
            parts.append(run(data, seed=own, **options))
    return parts


def pooled(data: Dataset, parts: Sequence[Part]) -> pd.DataFrame:
    """Every part's rows as one table."""
    members = pd.concat([part.members for part in parts], ignore_index=True)
    said = dict.fromkeys(note for part in parts for note in part.members.attrs["notes"])
    members.attrs = parts[0].members.attrs | {"notes": list(said)}
    if members["hit_rate"].isna().all():
        raise InputError(notes.nothing_to_find(data))
    return members
