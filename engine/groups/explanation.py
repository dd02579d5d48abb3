"""Why an item is on a group's list, or why it is not: the facts, and the same in sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.groups import metrics
from engine.groups.ballots import Ballot
from engine.groups.recommendation import Recommendation
from engine.groups.strategies import STRATEGIES, top
from engine.text.grammar import counted, listed

Role = Literal["pushed", "content", "compromised"]
_REASONS = 3
_NEARLY_AS_KEEN = 0.9


class Reason(NamedTuple):
    """One of a member's own ratings, and what it adds to an item's score inside the model."""

    item: str
    label: str
    rating: float
    contribution: float


@dataclass(frozen=True)
class Voice:
    """One member's view of an item.

    `share` is the score as a share of their best candidate's, and `rank` its place among the
    candidates for them. `rating` is their own, if they gave one. `because` is None where the
    model cannot trace its scores to single ratings.
    """

    person: Person
    score: float
    share: float
    rank: int
    role: Role
    fallback: bool
    rating: float | None
    because: list[Reason] | None
    sentence: str


@dataclass(frozen=True)
class Explanation:
    """`rank` is the item's place on the list, and `barred` why it was no candidate, if either.

    `voices` run from the keenest member to the least. All text is plain, with no markup.
    """

    item: str
    label: str
    rank: int | None
    barred: list[str]
    voices: list[Voice]
    headline: str
    sentences: list[str]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.sentences, *(v.sentence for v in self.voices)])


def explain(result: Recommendation, item: str | int) -> Explanation:
    """Answers "Why this?" for a listed item and "Why not?" for any other."""
    ballot, data = result.ballot, result.ballot.data
    position = int(data.positions([item])[0])
    label, scores = data.labels[position], ballot.scores_of(np.array([position]))[:, 0]
    voices = _voices(ballot, position, scores, result.threshold)
    barred = [reason for reason, mask in ballot.barred.items() if mask[position]]
    rank = result.items.index(str(item)) + 1 if str(item) in result.items else None
    support = _support(voices)
    if rank:
        headline, sentences = f"{label} is number {rank}: {support}.", [_rule(result)]
    elif barred:
        causes = [_cause(ballot, reason, position, voices) for reason in barred]
        headline = f"{label} was not a candidate: {listed(causes)}."
        sentences = [] if "rated" in barred else [_standing(ballot, scores, "would be")]
    else:
        headline = f"{label} missed the list: {support}."
        sentences = [_standing(ballot, scores, "is"), _swap(result, scores), _rule(result)]
    if all(voice.because is None for voice in voices):
        sentences.append("This predictor cannot trace a score back to a member's own ratings.")
    return Explanation(str(item), label, rank, barred, voices, headline, sentences)


def _voices(ballot: Ballot, position: int, scores: np.ndarray, threshold: float) -> list[Voice]:
    shares = metrics.share(scores, np.maximum(ballot.scores.max(axis=1), scores))
    ranks = (ballot.scores > scores[:, None]).sum(axis=1) + 1
    last = (scores <= ballot.scores.min(axis=1)) & (ranks > 1)
    keen = shares >= max(threshold, _NEARLY_AS_KEEN * shares.max())
    cool = metrics.unhappy(shares, threshold)
    voices, added = [], ballot.contributions(position)
    for row in top(shares, len(shares)):
        person = ballot.people[row]
        own = person.ratings[person.items == position]
        rating = float(own[0]) if len(own) else None
        fallback = bool(ballot.predicted.fallback[row, position])
        because = _reasons(ballot.data, person, added[row])
        if because and (fallback or last[row]):
            because = []
        place = "at the very bottom" if last[row] else f"number {ranks[row]:,}"
        voices.append(
            Voice(
                person=person,
                score=float(ballot.predicted.values[row, position]),
                share=float(shares[row]),
                rank=int(ranks[row]),
                role="compromised" if cool[row] else "pushed" if keen[row] else "content",
                fallback=fallback,
                rating=rating,
                because=because,
                sentence=_view(ballot, person, place, rating, fallback, because),
            )
        )
    return voices


def _reasons(data: Dataset, person: Person, added: np.ndarray | None) -> list[Reason] | None:
    """The person's ratings that add most to the item's score."""
    if added is None:
        return None
    return [
        Reason(
            data.items[person.items[own]],
            data.labels[person.items[own]],
            float(person.ratings[own]),
            float(added[own]),
        )
        for own in np.argsort(-added, kind="stable")[:_REASONS]
        if added[own] > 0
    ]


def _view(
    ballot: Ballot,
    person: Person,
    place: str,
    rating: float | None,
    fallback: bool,
    because: list[Reason] | None,
) -> str:
    stars = ballot.data.kind == "ratings"
    if rating is not None:
        return f"{person.name} " + (f"rated it {rating:g}." if stars else "already knows it.")
    view = f"It is {place} for {person.name}"
    if fallback:
        return f"{view}, by a general estimate: the predictor had too little to go on."
    if not because:
        return f"{view}."
    cited = [f"{r.label}, rated {r.rating:g}" if stars else r.label for r in because]
    return f"{view}. What adds most: {'; '.join(cited)}."


def _support(voices: Sequence[Voice]) -> str:
    """Who wants the item and who does not."""
    pushed = [voice.person.name for voice in voices if voice.role == "pushed"]
    cool = [voice.person.name for voice in reversed(voices) if voice.role == "compromised"]
    if not pushed:
        return f"it is a compromise for everyone, and suits {voices[0].person.name} best"
    if len(pushed) == len(voices) > 1:
        return "everyone is about equally keen on it"
    keen = f"{listed(pushed)} {'wants' if len(pushed) == 1 else 'want'} it most"
    if not cool:
        return f"{keen}, and it is no compromise for anyone"
    return f"{keen}, and it is a compromise for {listed(cool)}"


def _rule(result: Recommendation) -> str:
    if result.combine == "profiles":
        return "The list is the top of one merged profile; these are the members' own scores."
    summary = STRATEGIES[result.strategy].summary
    return f"{result.label}: {summary[:1].lower()}{summary[1:]}"


def _standing(ballot: Ballot, scores: np.ndarray, verb: str) -> str:
    place = (ballot.scores.sum(axis=0) > scores.sum() + metrics.TOLERANCE).sum() + 1
    among = counted(len(ballot.candidates), "candidate")
    return f"By the group's average score it {verb} number {place:,}, against {among}."


def _swap(result: Recommendation, scores: np.ndarray) -> str:
    """What it would do to put the item in last place instead."""
    ballot, last = result.ballot, result.columns[-1]
    best = ballot.scores.max(axis=1)
    change = (scores - ballot.scores[:, last]) / np.where(best > 0, best, 1) / len(result.columns)
    helped, hurt = (change > metrics.TOLERANCE).sum(), (change < -metrics.TOLERANCE).sum()
    swap = f"In place of {ballot.data.labels[result.positions[-1]]}, the last on the list, it would"
    if not helped and not hurt:
        return f"{swap} suit everyone just as well: it lost a tie."
    if not hurt:
        return f"{swap} suit {counted(helped, 'member')} better and nobody worse."
    better = counted(helped, "member") if helped else "nobody"
    loser = ballot.people[change.argmin()].name
    return f"{swap} suit {better} better and {hurt} worse; {loser} would lose most."


def _cause(ballot: Ballot, reason: str, position: int, voices: Sequence[Voice]) -> str:
    details = ballot.data.details.iloc[position]
    raters = [voice.person.name for voice in voices if voice.rating is not None]
    seen = "rated" if ballot.data.kind == "ratings" else "had"
    return {
        "rated": f"{listed(raters)} {'has' if len(raters) == 1 else 'have'} already {seen} it",
        "excluded": "it was vetoed",
        "earlier": "it was picked in an earlier round",
        "unscored": "the predictor has no score for some member",
        "genre": "it is in none of the chosen genres",
        "year": "its year is " + ("unknown" if np.isnan(details["year"]) else "out of range"),
    }[reason]
