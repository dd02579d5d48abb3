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
STARS_MEANING = "★ is their likely rating. The place also counts how likely they are to try it."
GUESS_MARK, FALLBACK_MARK, OWN_MARK = "~", "†", "✓"

_WRITTEN_AS_100 = 0.995
"""Anything from here up would be written as 100, or 100%."""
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
    said = [_standing(listing, ranks)]
    if item in tied:
        rivals = [title_of(listing.data, other) for other in tied if other != item]
        said += [" It ties with ", h.bdi[listed(rivals, 2)], "."]
    return said


def _standing(listing: Listing, ranks: np.ndarray) -> h.Node:
    favourites, size = listing.result.favourites, len(ranks)
    keen = int(np.count_nonzero(ranks <= favourites))
    if size == 1:
        return [f"It is number {ranks[0]:,} for ", names(listing, [0]), "."]
    if ranks.max() == 1:
        return "It is everyone's first choice."
    if keen == size:
        return f"Everyone has it in their own top {ranks.max()}."
    some = f"{keen or 'none'} of the {size} members"
    if favourites == 1:
        said = f"It is the first choice of {some}."
    else:
        said = f"{some.capitalize()} {_verb('have', keen or 1)} it in their own top {favourites}."
    lowest = np.flatnonzero(ranks == ranks.max())
    if listing.judges_one_pick or len(lowest) == size:  # for one pick, the bars say who loses
        return said
    return [f"{said} ", names(listing, lowest), f" {_verb('rank', len(lowest))} it lowest."]


def _verb(plural: str, subjects: int) -> str:
    """A verb in the form that agrees with so many subjects."""
    irregular = {"do": "does", "are": "is", "have": "has"}
    return irregular.get(plural, f"{plural}s") if subjects == 1 else plural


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
        return _cost(listing)
    served = listing.judged.served
    something = f"{one_of_their_top(listing.judged.favourites)} on this list. "
    if served.all() or not served.any():
        who = "Everyone" if served.all() else "Nobody"
        return [f"{who} finds {something}", _cost(listing)]
    finders, left_out = int(served.sum()), np.flatnonzero(~served).tolist()
    found = f"{finders} of the {len(served)} members {_verb('find', finders)} {something}"
    without = [names(listing, left_out), f" {_verb('do', len(left_out))} not"]
    if giving_up_most(listing) == left_out:
        return [found, h.b(".point")[without, f", and {_verb('give', len(left_out))} up most."]]
    return [found, h.b[without], ". ", _cost(listing)]


def _alone(listing: Listing) -> h.Node:
    points = listing.judged.points[0]
    return ["With ", names(listing, [0]), f" as the only member, satisfaction is {points}%."]


def _cost(listing: Listing) -> h.Node:
    judged, worst = listing.judged, giving_up_most(listing)
    for_what = " for the top pick" if listing.judges_one_pick else ""
    if not worst and judged.points[0] == 100:
        return f"Nobody gives up anything{for_what}."
    if not worst:
        return f"Everyone gives up the same{for_what}."
    who = h.b[names(listing, worst), f" {_verb('give', len(worst))} up most"]
    if judged.unhappy[worst].all():
        return h.span(".point")[who, f"{for_what}, and {_verb('are', len(worst))} dissatisfied."]
    return h.span(".point")[who, f"{for_what}."]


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
    if listing.judged.measure == "share":
        return f"Their own best {length}"
    return f"{length} × their best"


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
    is_share = not (listing.in_ratings or listing.as_given)
    if is_share and (listing.scores[listing.ranks == 1] < _WRITTEN_AS_100).any():
        said.append(
            "A member's No. 1 scores under 100 where what they would pick alone is not on offer, "
            "as when another member has rated it."
        )
    if listing.fallback.any():
        said.append(
            f"{FALLBACK_MARK} marks a general estimate: the predictor had nothing to go on."
        )
    if (covered := result.ballot.coverage.mean()) < _WRITTEN_AS_100 and not listing.as_given:
        said.append(
            f"The predictor's coverage is {percent(covered)}: its other scores for these members "
            "are general estimates."
        )
    if result is listing.judged and (proof := guarantee(result)):
        said.append(proof)
    return [*said, *result.ballot.model.notes]
