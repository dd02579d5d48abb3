"""How a group's scores are written, and the notes that go with its list."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

import numpy as np
from rapidfuzz import fuzz, process

from engine.text.grammar import counted, listed

MERGED_PROFILE = "Merged profile"

_ROUNDING = 1e-9
_NEAR_SPELLING = 60
"""The likeness, out of 100, from which a name is offered as what was meant: difflib's default."""


class Barred(StrEnum):
    """Why an item is no candidate."""

    UNLISTED = "unlisted"
    RATED = "rated"
    CHOSEN = "chosen"
    GENRE = "genre"
    YEAR = "year"
    EXCLUDED = "excluded"
    EARLIER = "earlier"
    UNSCORED = "unscored"

    @property
    def phrase(self) -> str:
        """The words that complete "it is …"."""
        return {
            Barred.UNLISTED: "outside the shortlist",
            Barred.RATED: "already rated by a member",
            Barred.CHOSEN: "among the group's past choices",
            Barred.GENRE: "outside the chosen genres",
            Barred.YEAR: "outside the chosen years",
            Barred.EXCLUDED: "vetoed",
            Barred.EARLIER: "taken by an earlier round",
            Barred.UNSCORED: "without a score for some member",
        }[self]


def percentages(satisfied: np.ndarray, threshold: float = 0.5) -> np.ndarray:
    """Whole percentages to show. A dissatisfied member's is never rounded up to the threshold.

    >>> percentages(np.array([0.498, 0.5, 0.456])).tolist()
    [49, 50, 46]
    """
    edge = threshold - _ROUNDING
    most = np.where(satisfied < edge, np.ceil(100 * edge) - 1, 100)
    return np.minimum(np.round(100 * satisfied), most).astype(int)


def score_text(score: float, in_ratings: bool) -> str:
    """A score as every table shows it: a rating to one decimal, or a whole number out of 100.

    >>> score_text(4.24, in_ratings=True), score_text(0.617, in_ratings=False)
    ('4.2', '62')
    """
    return f"{score:z.1f}" if in_ratings else f"{100 * score:z.0f}"


def score_in_words(score: float, in_ratings: bool) -> str:
    """A score as a sentence gives it."""
    figure = score_text(score, in_ratings)
    return figure if in_ratings else f"{figure} out of 100"


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to follow a refusal, with its leading space, if a known name is spelt alike."""
    near = process.extractOne(
        typed, sorted(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=_NEAR_SPELLING
    )
    return f" Did you mean {near[0]!r}?" if near else ""


def nothing_left(noun: str, reasons: Sequence[Barred]) -> str:
    """Why a group has no candidates."""
    causes = " or ".join(reason.phrase for reason in reasons)
    return f"Nothing is left to recommend: every {noun} is {causes}."


def disliked(title: str, ratings: Sequence[float], highest: float) -> str:
    """A warning that all who rated a listed item rated it low."""
    given = f"{max(ratings):g}" if min(ratings) == max(ratings) else f"at most {max(ratings):g}"
    who = {1: "The one person", 2: "Both people"}.get(len(ratings), f"All {len(ratings):,} people")
    return f"Beware: {who.lower()} who rated {title} gave it {given} out of {highest:g}."


def lists_everything(length: int, asked: int) -> str:
    """That there was nothing to choose, and so perhaps too few to fill the list."""
    short = f"The list has {length}, not {asked}: there are no more candidates. "
    return (
        f"{short if length < asked else ''}It leaves nothing out, so satisfaction with the whole "
        "of it does not tell whether anyone likes it."
    )


def as_given(answers: bool) -> str:
    """Where the scores come from, when they are the members' own."""
    own = "answers" if answers else "ratings"
    return f"The scores go by the members' own {own}. Only the gaps are predicted."


def little_known(names: Sequence[str]) -> str:
    """Whose scores not to trust."""
    return f"Little is known about {listed(names)}, so their scores say little of their own taste."


def counted_from(zero: float) -> str:
    """How satisfaction treats a scale that runs below zero."""
    return f"Satisfaction counts each score from the bottom of the scale, which is {zero:g}."


def merged_profile(kept: str) -> str:
    """What the merged profile is."""
    return f"The merged profile is one person, with the members' {kept} ratings."


def ignores_weights(strategy: str) -> str:
    """That the weights had no effect."""
    return f"{strategy} treats every member alike, so it ignores the weights."


def worst_off_proof(reached: float, ceiling: float) -> str:
    """What follows a strategy's name, in the proof that no list is much fairer."""
    most = np.ceil(1000 * ceiling - 1e-6) / 1000  # rounded up, so that it stays a ceiling
    return f"gives its worst-off member {reached:.1%}, and no list can give more than {most:.1%}"


def unhappy_proof(reached: int, floor: int) -> str:
    """What follows a strategy's name, in the proof that no list dissatisfies many fewer."""
    left = f"leaves {counted(reached, 'member') if reached else 'nobody'} dissatisfied"
    if not floor:
        return left
    return f"{left}, and no list can leave {'fewer' if floor == reached else f'fewer than {floor}'}"
