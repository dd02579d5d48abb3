"""Why an item is on a group's list, or why it is not."""

from dataclasses import dataclass
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.data.dataset import Dataset
from engine.data.person import Person
from engine.errors import expect
from engine.groups import metrics
from engine.groups.recommendation import Recommendation, decide
from engine.groups.strategies.base import top
from engine.predictors.model import Contributions
from engine.text import groups_reasons as text
from engine.text.groups import Barred, score_in_words
from engine.text.groups_reasons import Role, Source

_REASONS = 3
"""How many of a member's ratings are cited."""


class Reason(NamedTuple):
    """An item that a member rated or a group chose, and what it adds to another item's score."""

    item: str
    label: str
    rating: float | None
    contribution: float


@dataclass(frozen=True)
class Voice:
    """One member's view of an item.

    Attributes
    ----------
    person : Person
    score : float
        Their score for it, as in `Recommendation.scores`.
    share, rank
        That score as a share of their best candidate's, and its place among the candidates.
    role : Role
        "pushed" if it is among their favourites, "compromised" if `share` is under the threshold,
        and otherwise "content".
    fallback : bool
        Whether the score is a general estimate.
    rating : float or None
        Their own rating or answer, if they gave one.
    source : Source
        What adds most to the score: their own "ratings", this group's past "choices", or those of
        "other_groups" with some of the same members.
    because : list of Reason or None
        The items of that source that add most; None if the model cannot trace its scores.
    sentence : str
        The same in words.
    """

    person: Person
    score: float
    share: float
    rank: int
    role: Role
    fallback: bool
    rating: float | None
    source: Source
    because: list[Reason] | None
    sentence: str


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why an item is on a list or is not. All its text is plain, and printing it gives the whole.

    Attributes
    ----------
    item, label : str
        The item's id and title.
    rank : int or None
        Its place on the list.
    barred : list of Barred
        Why it was no candidate, if it was none.
    voices : list of Voice
        Each member's view, from the one who ranks it highest down.
    headline : str
        The main reason.
    sentences : list of str
        What else bears on it.
    """

    item: str
    label: str
    rank: int | None
    barred: list[Barred]
    voices: list[Voice]
    headline: str
    sentences: list[str]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.sentences, *(v.sentence for v in self.voices)])

    def __repr__(self) -> str:
        return f"<Explanation: {self.headline}>"


def explain(result: Recommendation, item: str | int) -> Explanation:
    """Answer "Why this?" for a listed item, and "Why not?" for any other.

    The weights or a tie are given as the reason only where making the list again, with equal
    weights or with the tie broken the other way, changes the answer.

    Parameters
    ----------
    result : Recommendation
    item : str
        The id of any item in the data.

    Returns
    -------
    Explanation

    Raises
    ------
    InputError
        If the data has no such item.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> result = engine.recommend(engine.fit(data), data.users[:3], k=2)
    >>> why = explain(result, result.items[0])
    >>> why.rank, len(why.voices)
    (1, 3)
    """
    expect(result, Recommendation, "engine.recommend")
    ballot, data, item = result.ballot, result.ballot.data, str(item)
    position = int(data.positions([item])[0])
    label, scores = data.labels[position], ballot.scores_at_positions(np.array([position]))[:, 0]
    voices = _voices(result, position, scores)
    barred = [Barred(reason) for reason, mask in ballot.barred.items() if mask[position]]
    rank = result.items.index(item) + 1 if item in result.items else None
    if barred:
        raters = [voice.person.name for voice in voices if voice.rating is not None]
        undated = bool(np.isnan(data.details["year"].iloc[position]))
        headline = text.no_candidate(label, barred, raters, data.kind == "ratings", undated)
        sentences = [] if Barred.RATED in barred else [_standing(result, scores, candidate=False)]
    else:
        headline, sentences = _for_a_candidate(result, position, rank, scores, voices)
    if all(voice.because is None and voice.rating is None for voice in voices):
        sentences.append(text.UNTRACEABLE)
    return Explanation(item, label, rank, barred, voices, headline, sentences)


def _for_a_candidate(
    result: Recommendation, position: int, rank: int | None, scores: np.ndarray, voices: list[Voice]
) -> tuple[str, list[str]]:
    """The headline and the other sentences. What decided the matter comes first."""
    ballot, strategy = result.ballot, result.rule.strategy
    label = ballot.data.labels[position]
    column = int(np.searchsorted(ballot.candidate_positions, position))
    opinions = [text.Opinion(voice.person.name, voice.role, voice.rank) for voice in voices]
    support = text.support(opinions, result.favourites)
    deciders = []
    rank_if_equal = _rank_unweighted(result, position) if result.rule.weighted else rank
    if bool(rank_if_equal) != bool(rank):
        weights = dict(zip(result.names, result.rule.weights.tolist(), strict=True))
        deciders.append(text.weights_decide(weights, rank_if_equal))
    if rivals := _rivals_in_a_tie(result, column):
        titles = ballot.data.labels[ballot.candidate_positions[rivals]].tolist()
        deciders.append(text.tie(titles))
    if not rank and not deciders and _place_by_mean(result, scores) <= len(result.columns):
        deciders.append(text.strategy_decides(result.label))
    causes = [support, *deciders] if rank else [*deciders, support]
    if rank and (past := _past_choices(voices)):
        causes.insert(0, text.choices_decide(past))
    sentences = [text.as_sentence(cause) for cause in causes[1:]]
    sentences.append(_standing(result, scores, candidate=True))
    if not rank:
        last = result.columns[-1]
        changes = dict(zip(result.names, (scores - ballot.scores[:, last]).tolist(), strict=True))
        sentences.append(text.swap(ballot.data.labels[result.positions[-1]], changes))
    merged = result.combine == "profiles"
    sentences.append(text.MERGED_RULE if merged else text.rule(strategy.label, strategy.summary))
    return text.verdict(label, rank, causes[0]), sentences


def _past_choices(voices: list[Voice]) -> list[str]:
    """The group's past choices that count most, if most members' scores rest on them."""
    cited = [voice.because or [] for voice in voices if voice.source is Source.CHOICES]
    if 2 * len(cited) <= len(voices):
        return []
    totals: dict[str, float] = {}
    for reason in chain.from_iterable(cited):
        totals[reason.label] = totals.get(reason.label, 0) + reason.contribution
    return nlargest(_REASONS, totals, key=totals.__getitem__)


def _rank_unweighted(result: Recommendation, position: int) -> int | None:
    """The item's place on the list if every member had the same say."""
    rule = result.rule
    equal = decide(
        result.ballot,
        rule.strategy,
        rule.k,
        measure=rule.measure,
        threshold=rule.threshold,
        combine=result.combine,
        earlier=result.earlier,
        **rule.parameters,
    )
    listed = equal.positions.tolist()
    return listed.index(position) + 1 if position in listed else None


def _rivals_in_a_tie(result: Recommendation, column: int) -> list[int]:
    """The columns that change places with this one when its ties are broken the other way."""
    rule, scores = result.ranking()
    ours, others = result.columns.tolist(), np.delete(np.arange(scores.shape[1]), column)
    if column not in ours:
        favoured = rule.choose_in_order(scores, np.r_[column, others]).tolist()
        return [other for other in ours if other not in favoured] if column in favoured else []
    place = ours.index(column)
    instead = int(rule.choose_in_order(scores, np.r_[others, column])[place])
    if instead != column:
        return [instead]
    earlier = int(rule.choose_in_order(scores, np.r_[column, others])[place])
    return [earlier] if earlier != column else []


def _place_by_mean(result: Recommendation, scores: np.ndarray) -> int:
    weights = result.rule.weights
    return 1 + int((weights @ result.ballot.scores > weights @ scores + metrics.TOLERANCE).sum())


def _standing(result: Recommendation, scores: np.ndarray, candidate: bool) -> str:
    ballot = result.ballot
    mean = np.average(scores, weights=result.rule.weights) + ballot.zero
    return text.standing(
        score_in_words(float(mean), ballot.model.predicts_ratings),
        _place_by_mean(result, scores),
        len(ballot.candidate_positions),
        weighted=result.rule.weighted,
        candidate=candidate,
    )


def _voices(result: Recommendation, position: int, scores: np.ndarray) -> list[Voice]:
    ballot, data = result.ballot, result.ballot.data
    shares = metrics.share(scores, np.maximum(ballot.scores.max(axis=1), scores))
    ranks = (ballot.scores > scores[:, None]).sum(axis=1) + 1
    last = (scores <= ballot.scores.min(axis=1)) & (ranks > 1)
    ratings = ballot.ratings_at_positions(np.array([position]))[:, 0]
    voices = []
    for row in top(-ranks, len(ranks), then=shares):
        person, score = ballot.people[row], float(scores[row] + ballot.zero)
        rating = None if np.isnan(ratings[row]) else float(ratings[row])
        answered = ballot.answers is not None and not np.isnan(ballot.answers[row, position])
        fallback = bool(ballot.predicted.fallback[row, position])
        parts = ballot.model.contributions(person, data.items[position])
        source, because = _reasons(data, parts, person)
        if because and (fallback or last[row] or rating is not None):
            source, because = Source.RATINGS, []
        role = Role.CONTENT
        if metrics.unhappy(shares[row], result.threshold):
            role = Role.COMPROMISED
        elif ranks[row] <= result.favourites:
            role = Role.PUSHED
        sentence = text.view(
            person.name,
            score_in_words(score, ballot.model.predicts_ratings),
            None if last[row] else int(ranks[row]),
            rating=rating,
            in_stars=answered or data.kind == "ratings",
            fallback=fallback,
            little_known=bool(ballot.little_known[row]),
            source=source,
            because=[(reason.label, reason.rating) for reason in because or ()],
        )
        share, rank = float(shares[row]), int(ranks[row])
        facts = score, share, rank, role, fallback, rating, source, because
        voices.append(Voice(person, *facts, sentence))
    return voices


def _reasons(
    data: Dataset, parts: Contributions | None, person: Person
) -> tuple[Source, list[Reason] | None]:
    """The source that adds most to a score, and its items that add most."""
    if parts is None:
        return Source.RATINGS, None
    sources = {
        Source.RATINGS: parts.ratings,
        Source.CHOICES: parts.choices,
        Source.OTHER_GROUPS: parts.other_groups,
    }
    source = max(sources, key=lambda source: max(sum(sources[source].values()), 0))
    added, reasons = sources[source], []
    for item in nlargest(_REASONS, added, key=added.__getitem__):
        (position,) = data.positions([item])
        own = person.ratings[person.item_positions == position]
        rating = float(own[0]) if source is Source.RATINGS else None
        if added[item] > 0:
            reasons.append(Reason(item, data.labels[position], rating, added[item]))
    return source, reasons
