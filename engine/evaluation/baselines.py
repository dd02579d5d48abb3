"""What a group is shown where nobody aggregates its members' scores.

An experiment takes these keys wherever it takes a strategy. A personal baseline turns the members
into one person, whose top items the model then lists. Any other scores the items from the data.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.groups.ballots import merge_profiles
from engine.groups.strategies.base import Merge
from engine.methods import Method, Registry


@dataclass(frozen=True, eq=False, repr=False)
class Baseline(Method[Any]):
    """`f(members) -> Person` if it is `personal`, or else `f(data) -> a score for each item`."""

    personal: bool = False


BASELINES: Registry[Any] = Registry("baseline", Baseline)


def holder_position(history_lengths: Sequence[int] | np.ndarray) -> int:
    """Which member stands for the account's holder: the first with the longest history."""
    return int(np.argmax(history_lengths))


@BASELINES.register(
    "account-holder",
    label="Account holder's list",
    summary="Everyone is shown the personal list of the member with the longest history.",
    personal=True,
)
def account_holder(members: Sequence[Person]) -> Person:
    """The member with the longest history."""
    return members[holder_position([len(member.ratings) for member in members])]


@BASELINES.register(
    "merged-profile",
    label="One merged profile",
    summary="The members' histories are merged, as on a shared account, and get one list.",
    personal=True,
)
def merged_profile(members: Sequence[Person]) -> Person:
    """One person with all the members' ratings."""
    return merge_profiles(members, np.ones(len(members)), Merge.MEAN)


@BASELINES.register(
    "bestsellers",
    label="Bestsellers",
    summary="Everyone is shown the items that the most people have rated, played or bought.",
    source="Cremonesi, Koren and Turrin 2010",
)
def bestsellers(data: Dataset) -> np.ndarray:
    """How many people have each item in their history."""
    return data.item_counts


@BASELINES.register(
    "most-chosen",
    label="Most chosen by groups",
    summary="Every group is shown the items that groups have chosen most often.",
)
def most_chosen(data: Dataset) -> np.ndarray:
    """How many groups have chosen each item."""
    chosen = data.items.get_indexer([item for items in data.choices.values() for item in items])
    return np.bincount(chosen, minlength=len(data.items))
