"""Sentences that explain why an item is on a group's list, or why it is not.

A *cause* is a clause with no capital and no full stop: it follows a `verdict`, or stands alone
through `as_sentence`.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.text.grammar import counted, listed
from engine.text.groups import Barred

UNTRACEABLE = "This predictor cannot trace a score back to a member's own ratings."
MERGED_RULE = "The list is the top of one merged profile; these are the members' own scores."

_ROUNDING = 1e-9


class Role(StrEnum):
    """What an item is to one member."""

    PUSHED = "pushed"
    CONTENT = "content"
    COMPROMISED = "compromised"

    @property
    def label(self) -> str:
        """Its name on the screen."""
        return {
            Role.PUSHED: "One of their favourites",
            Role.CONTENT: "A fair choice",
            Role.COMPROMISED: "A compromise",
        }[self]


class Source(StrEnum):
    """What a score mostly rests on."""

    RATINGS = "ratings"
    CHOICES = "choices"
    OTHER_GROUPS = "other_groups"


class Opinion(NamedTuple):
    """A member's name, what an item is to them, and its place in their own ranking."""

    name: str
    role: Role
    rank: int


def verdict(title: str, rank: int | None, cause: str) -> str:
    """The headline for a candidate."""
    return f"{title} is number {rank}: {cause}." if rank else f"{title} missed the list: {cause}."


def as_sentence(cause: str) -> str:
    """A cause on its own."""
    return f"{cause[0].upper()}{cause[1:]}."


def support(opinions: Sequence[Opinion], favourites: int) -> str:
    """Who wants an item and who does not. The opinions run from the highest rank down."""
    keen = [opinion.name for opinion in opinions if opinion.role is Role.PUSHED]
    cool = [opinion.name for opinion in reversed(opinions) if opinion.role is Role.COMPROMISED]
    whom = "everyone" if len(keen) == len(opinions) > 1 else listed(keen)
    if not keen:
        best = opinions[0].rank
        nearest = listed([opinion.name for opinion in opinions if opinion.rank == best])
        cause = f"its highest place in anyone's own ranking is number {best:,}, for {nearest}"
    elif favourites == 1:
        cause = f"it is the first choice of {whom}"
    else:
        cause = f"it is in the top {favourites} for {whom}"
    if not cool:
        return cause
    whom = "everyone" if len(cool) == len(opinions) > 1 else listed(cool)
    return f"{cause}, and it is a compromise for {whom}"


def weights_decide(weights: Mapping[str, float], rank_if_equal: int | None) -> str:
    """That an item is listed, or is not, only because some members have more say."""
    most = [name for name, weight in weights.items() if weight == max(weights.values())]
    say = f"{listed(most)} {'has' if len(most) == 1 else 'have'} most say"
    if silent := [name for name, weight in weights.items() if not weight]:
        say += f", and {listed(silent)} none"
    otherwise = f"be number {rank_if_equal}" if rank_if_equal else "miss the list"
    return f"the weights are the reason. {say}; with equal say it would {otherwise}"


def choices_decide(chosen: Sequence[str]) -> str:
    """That an item is listed mostly for the sake of the group's past choices."""
    return f"it goes with what this group chose before, above all {listed(chosen)}"


def tie(rivals: Sequence[str]) -> str:
    """That the order of the catalogue settled an item's place."""
    return f"it ties with {listed(rivals)}, and a tie goes to whichever comes first in the data"


def strategy_decides(strategy: str) -> str:
    """That a high average was not what the strategy looked for."""
    return f"its average score is high enough, but {strategy} does not go by the average alone"


def standing(mean: str, place: int, candidates: int, weighted: bool, candidate: bool) -> str:
    """Where an item stands by the group's average score."""
    average = "weighted average" if weighted else "average"
    where = f"is number {place:,} of" if candidate else f"would be number {place:,} beside the"
    return f"Its {average} score is {mean}, which {where} {counted(candidates, 'candidate')}."


def swap(last: str, changes: Mapping[str, float]) -> str:
    """What it would do to each member's scores to list an item in place of the last one."""
    helped = sum(change > _ROUNDING for change in changes.values())
    hurt = sum(change < -_ROUNDING for change in changes.values())
    start = f"In place of {last}, the last on the list, it would suit"
    if not helped and not hurt:
        return f"{start} everyone just as well."
    if not hurt:
        return f"{start} {counted(helped, 'member')} better and nobody worse."
    least = min(changes.values())
    losers = [name for name, change in changes.items() if change <= least + _ROUNDING]
    better = counted(helped, "member") if helped else "nobody"
    return f"{start} {better} better and {hurt} worse; {listed(losers)} would lose most."


def rule(strategy: str, summary: str) -> str:
    """What the strategy does."""
    return f"{strategy}: {summary[:1].lower()}{summary[1:]}" if summary else f"{strategy} chose."


def no_candidate(
    title: str, reasons: Sequence[Barred], raters: Sequence[str], in_stars: bool, undated: bool
) -> str:
    """The headline for an item that was ruled out before anything was ranked."""
    causes = {reason: f"it is {reason.phrase}" for reason in reasons}
    if Barred.RATED in causes:
        has = "has" if len(raters) == 1 else "have"
        causes[Barred.RATED] = f"{listed(raters)} {has} already {'rated' if in_stars else 'had'} it"
    if Barred.YEAR in causes and undated:
        causes[Barred.YEAR] = "its year is unknown"
    return f"{title} was not a candidate: {listed(list(causes.values()), len(causes))}."


def view(
    name: str,
    score: str,
    rank: int | None,
    *,
    rating: float | None,
    in_stars: bool,
    fallback: bool,
    little_known: bool,
    source: Source,
    because: Sequence[tuple[str, float | None]],
) -> str:
    """One member's view of an item. A `rank` of None is the very bottom of their ranking."""
    if rating is not None:
        return f"{name} rated it {rating:g}." if in_stars else f"{name} already knows it."
    place = "at the very bottom" if rank is None else f"number {rank:,}"
    sentence = f"It is {place} for {name}, with a score of {score}."
    if fallback:
        return f"{sentence} That is a general estimate: the predictor had too little to go on."
    if little_known:
        sentence += " Little is known about them."
    if not because:
        return sentence
    lead = {
        Source.RATINGS: "What adds most",
        Source.CHOICES: "What adds most is what this group chose before",
        Source.OTHER_GROUPS: "What adds most is what groups with some of the same members chose",
    }[source]
    cited = [
        f"{title}, rated {own:g}" if in_stars and own is not None else title
        for title, own in because
    ]
    return f"{sentence} {lead}: {'; '.join(cited)}."
