"""What is said of a list, in sentences that are computed from its numbers."""

from collections.abc import Iterable

import htpy as h
import numpy as np

from dashboard.components.text import counted, listed, percent
from dashboard.views.group.listing import Listing, title_of
from engine.groups import Recommendation, guarantee
from engine.text.groups import Barred, disliked
from engine.text.groups_advice import one_of_their_top
from engine.text.groups_votes import MISSING_VOTE

TAGLINE = (
    "Tastemates predicts what each person in a group would enjoy, makes one list for them all, "
    "and shows who gives up most for it."
)
GUESS_MARK, FALLBACK_MARK, OWN_MARK = "~", "†", "✓"

_FULL_COVERAGE = 0.995
"""Anything from here up would be written as 100%."""
_MOST_NAMED = 3


def names(listing: Listing, rows: Iterable[int]) -> h.Node:
    """Members in running text. Each name is isolated, so one written right to left stays put."""
    each: list[h.Node] = [h.bdi[listing.members[row].name] for row in rows]
    if len(each) > _MOST_NAMED:
        each = [*each[: _MOST_NAMED - 1], f"{len(each) - _MOST_NAMED + 1} others"]
    joints = [", "] * (len(each) - 2) + [" and ", ""]
    return list(zip(each, joints[-len(each) :], strict=True))


def giving_up_most(listing: Listing) -> list[int]:
    """The rows of those with the lowest satisfaction on show. Nobody, if all show the same."""
    points = listing.judged.points
    return np.flatnonzero(points == points.min()).tolist() if np.ptp(points) else []


def place(listing: Listing, column: int) -> str:
    """An item's place on the list, as the card's heading."""
    if listing.items[column] in listing.result.tied:
        return "Joint top pick"
    return f"Number {column + 1} on the list" if column else "Top pick"


def pick_verdict(listing: Listing, column: int) -> h.Node:
    """One item judged as one item: by where it stands in each member's own ranking."""
    noun, ranks = listing.data.noun, listing.ranks[:, column]
    if listing.candidates == 1:
        return f"It is the only {noun} left to choose."
    item, tied = listing.items[column], listing.result.tied
    if item in tied and len(tied) == listing.candidates:
        return f"All {counted(len(tied), noun)} tie, so the order of the list means nothing."
    favourites = listing.result.favourites
    keen, size = int(np.count_nonzero(ranks <= favourites)), len(ranks)
    said: list[h.Node]
    if size == 1:
        said = [f"It is number {ranks[0]:,} for ", names(listing, [0]), "."]
    elif ranks.max() == 1:
        said = ["It is everyone's first choice."]
    elif keen == size or (not keen and favourites > 1):
        said = [f"Everyone has it in their own top {ranks.max():,}."]
    elif favourites == 1:
        said = [f"It is the first choice of {keen or 'none'} of the {size} members."]
    else:
        has = "has" if keen == 1 else "have"
        said = [f"{keen} of the {size} members {has} it in their own top {favourites}."]
    if keen < size and not listing.judges_one_pick:  # otherwise the bars say who loses by it
        lowest = np.flatnonzero(ranks == ranks.max())
        if len(lowest) < size:
            said += [
                " ",
                names(listing, lowest),
                f" {'ranks' if len(lowest) == 1 else 'rank'} it lowest.",
            ]
    if item in tied:
        rivals = [title_of(listing.data, other) for other in tied if other != item]
        said += [" It ties with ", h.bdi[listed(rivals, 2)], "."]
    return said


def warning(listing: Listing, column: int) -> str:
    """That everyone who rated an item rated it low. It can still be the best on offer."""
    result, item, scale = listing.result, listing.items[column], listing.data.scale
    ratings = result.disliked.get(item) if isinstance(result, Recommendation) else None
    return disliked("it", ratings, scale.high) if ratings else ""


def list_verdict(listing: Listing) -> h.Node:
    """A list judged by who finds something in it, and then who gives up most."""
    if listing.candidates == 1:
        return "With nothing else to choose, nobody gives anything up."
    if len(listing.members) == 1:
        return _alone(listing)
    if listing.judges_one_pick:
        return _cost(listing, "the top pick")
    served, size = listing.judged.served, len(listing.members)
    something = one_of_their_top(listing.judged.favourites)
    if served.all():
        found: h.Node = f"Everyone finds {something} on this list. "
    elif not served.any():
        found = f"Nobody finds {something} on this list. "
    else:
        left_out = np.flatnonzero(~served)
        finds = "finds" if served.sum() == 1 else "find"
        does = "does" if len(left_out) == 1 else "do"
        found = [
            f"{served.sum()} of the {size} members {finds} {something} on this list. ",
        ]
        without = [names(listing, left_out), f" {does} not"]
        if giving_up_most(listing) == left_out.tolist():
            gives = "gives" if len(left_out) == 1 else "give"
            return [found, h.b(".point")[without, f", and {gives} up most."]]
        found = [found, h.b[without], ". "]
    return [found, _cost(listing, "")]


def _alone(listing: Listing) -> h.Node:
    points = listing.judged.points[0]
    return ["With ", names(listing, [0]), f" as the only member, satisfaction is {points}%."]


def _cost(listing: Listing, chosen: str) -> h.Node:
    points, ending = listing.judged.points, f" for {chosen}." if chosen else "."
    if worst := giving_up_most(listing):
        gives = "gives" if len(worst) == 1 else "give"
        if listing.judged.unhappy[worst].all():
            ending = f"{ending[:-1]}, and {'is' if len(worst) == 1 else 'are'} dissatisfied."
        return h.span(".point")[h.b[names(listing, worst), f" {gives} up most"], ending]
    if points[0] == 100:
        return f"Nobody gives up anything{ending}"
    return f"Everyone gives up the same{ending}"


def ranking_meaning(listing: Listing) -> str:
    """What the places on the card are places among."""
    result, among = listing.result, counted(listing.candidates, listing.data.noun)
    if isinstance(result, Recommendation) and Barred.RATED in result.ballot.barred:
        among += " new to them all" if len(listing.members) > 1 else " new to them"
    return f"Its place in each member's own ranking of {among}"


def score_meaning(listing: Listing) -> str:
    """What the numbers in the table are."""
    scale = listing.data.scale
    if listing.as_given and listing.in_ratings:
        return f"Each member's own rating, from {scale}."
    if listing.as_given:
        return (
            f"Each member's own answer: 0 is a rating of {scale.low:g}, and 100 of {scale.high:g}."
        )
    if listing.in_ratings:
        return f"Each member's predicted rating, from {scale}."
    return "Each member's predicted interest, where 100 is what they would pick alone."


def possible_meaning(listing: Listing) -> str:
    """What a member's total is divided by."""
    length = len(listing.judged.items)
    if length == 1:
        return "Their own first choice"
    return (
        f"Their own best {length}"
        if listing.judged.measure == "share"
        else f"{length} × their best"
    )


def satisfaction_meaning(listing: Listing) -> str:
    """What the bars are."""
    if listing.judges_one_pick:
        return "What each gets from the top pick, out of what their own first choice would give."
    if listing.judged.measure == "share":
        return "What each gets, out of what their own best list would give."
    return "What each gets, out of what a list full of their very best pick would give."


def dissatisfied_meaning(listing: Listing) -> str:
    """What the dashed line is."""
    chosen = "pick" if listing.judges_one_pick else "list"
    return (
        f"Dissatisfied means under {percent(listing.judged.threshold)}, the line: they give up a "
        f"lot, but may still like the {chosen}."
    )


def small_print(listing: Listing) -> list[str]:
    """All that qualifies the table, with the key to any marks in it."""
    result, said = listing.result, listing.notes
    if listing.as_given and not listing.given.all():
        if isinstance(result, Recommendation):
            said.append(f"{GUESS_MARK} marks a prediction.")
        else:
            said.append(f"{GUESS_MARK} marks a missing vote. {MISSING_VOTE}")
    if not listing.as_given and listing.given.any():
        said.append(f"{OWN_MARK} marks what is already in a member's own history.")
    if not isinstance(result, Recommendation):
        return said
    if listing.fallback.any():
        said.append(
            f"{FALLBACK_MARK} marks a general estimate: the predictor had nothing to go on."
        )
    if (covered := result.ballot.coverage.mean()) < _FULL_COVERAGE and not listing.as_given:
        said.append(
            f"The predictor's coverage is {percent(covered)}: its other scores for these members "
            "are general estimates."
        )
    if result is listing.judged and (proof := guarantee(result)):
        said.append(proof)
    return [*said, *result.ballot.model.notes]
