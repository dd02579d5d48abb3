"""A group's list with all that is shown of it. The page, the report and the CSV read only this."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard.components.text import shortened
from engine._lazy import lazy_property
from engine.data import Dataset, Person
from engine.groups import Recommendation, Vote
from engine.text import groups_votes
from engine.text.groups import lists_everything, score_text


class Member(NamedTuple):
    """`seat` sets their colour. `identity` says who is behind the name, such as 'User 15'."""

    person: Person
    seat: int
    identity: str = ""
    taste: str = ""
    little_known: bool = False

    @property
    def name(self) -> str:
        """What to call them."""
        return shortened(self.person.name, 40)


@dataclass(frozen=True, eq=False)
class Listing:
    """`result` is a vote where members answered about titles that the data lacks."""

    result: Recommendation | Vote
    data: Dataset
    members: tuple[Member, ...]

    @property
    def items(self) -> list[str]:
        """The list, as item ids and typed titles."""
        return self.result.items

    @lazy_property
    def titles(self) -> list[str]:
        """The list as it is written on a page."""
        return [title_of(self.data, item) for item in self.items]

    @lazy_property
    def scores(self) -> np.ndarray:
        """Members × the list."""
        return self.result.scores.to_numpy()

    @lazy_property
    def means(self) -> np.ndarray:
        """Each listed item's mean score, by the weights if there are any. Average ranks by it."""
        return np.average(self.scores, axis=0, weights=self.result.rule.weights)

    @lazy_property
    def ranks(self) -> np.ndarray:
        """Members × the list: each item's place in the member's own ranking of the candidates."""
        return np.asarray(self.result.ranks)

    @lazy_property
    def given(self) -> np.ndarray:
        """Members × the list: which scores come from the member's own rating or answer."""
        return np.asarray(self.result.given)

    @property
    def as_given(self) -> bool:
        """Whether members' own ratings are the rule here, and predictions the exception."""
        return self.result.as_given

    @property
    def in_ratings(self) -> bool:
        """Whether scores are on the data's rating scale. If not, they are shares from 0 to 1."""
        return isinstance(self.result, Vote) or self.result.ballot.model.predicts_ratings

    @lazy_property
    def fallback(self) -> np.ndarray:
        """Members × the list: the predictions that are only a general estimate."""
        if isinstance(self.result, Vote):
            return np.zeros_like(self.given)
        return self.result.ballot.fallback[:, self.result.columns] & ~self.given

    @property
    def candidates(self) -> int:
        """How many items there were to choose from."""
        return self.result.reference.shape[1]

    @property
    def judged(self) -> Recommendation | Vote:
        """What satisfaction is about: the list, or its top pick if the list is only a ranking."""
        return self.result.top_pick if self.result.is_a_ranking else self.result

    @property
    def notes(self) -> list[str]:
        """The result's own notes, less the one about a satisfaction that is not on show."""
        if isinstance(self.result, Vote):  # its own notes would name items by their ids
            unrated = [title_of(self.data, option) for option in self.result.unrated]
            return [groups_votes.unrated(unrated)] if unrated else []
        moot = lists_everything(len(self.items), self.result.rule.k)
        return [note for note in self.result.notes if note != moot]

    @property
    def judges_one_pick(self) -> bool:
        """Whether satisfaction is about the top pick alone."""
        return len(self.judged.items) == 1

    def number(self, score: float) -> str:
        """A score, or a sum of scores, as it is written everywhere: '4.2', or '62' out of 100."""
        return score_text(score, self.in_ratings)

    def shade(self, score: float) -> float:
        """From 0 to 1, for a table's cell. Listed ratings differ mostly near the top."""
        if not self.in_ratings:
            return score
        return ((score - self.data.scale.low) / self.data.scale.span) ** 2

    def table(self) -> pd.DataFrame:
        """The list for a spreadsheet, in the page's units but with two more decimals."""
        unit, decimals = (1, 3) if self.in_ratings else (100, 2)
        headings = [
            f"{member.person.name} ({member.identity})" if member.identity else member.person.name
            for member in self.members
        ]
        numbers = np.round(unit * np.c_[self.means, self.scores.T].astype(float), decimals)
        about = {
            "rank": range(1, len(self.items) + 1),
            "item": [item if item in self.data.items else "" for item in self.items],
            "title": [_whole_title(self.data, item) for item in self.items],
        }
        scores = pd.DataFrame(numbers, columns=["mean", *headings])
        return pd.concat([pd.DataFrame(about), scores], axis=1)


def title_of(data: Dataset, option: str) -> str:
    """An item's title, or a typed one, cut to a length that fits a page."""
    return shortened(_whole_title(data, option))


def _whole_title(data: Dataset, option: str) -> str:
    return data.labels[data.items.get_loc(option)] if option in data.items else option
