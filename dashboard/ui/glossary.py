"""Every term in one line. Tooltips, the Learn page and the reference all read from here."""

from typing import NamedTuple


class Term(NamedTuple):
    """Plain words first, the technical name second."""

    label: str
    meaning: str


GLOSSARY = {
    "score": Term("Score", "How much a member is predicted to like an item (its relevance)."),
    "satisfaction": Term(
        "Satisfaction",
        "A member's average score for the list, as a share of the score of their own best option.",
    ),
    "group-satisfaction": Term("Group satisfaction", "The average of the members' satisfaction."),
    "dissatisfaction": Term(
        "Unhappy members",
        "The members whose satisfaction is under the threshold (their share is the "
        "group's dissatisfaction).",
    ),
    "threshold": Term("Threshold", "A member whose satisfaction is under this counts as unhappy."),
    "likeness": Term(
        "Likeness",
        "How alike two people's tastes are, as a rank among all pairs in the data: "
        "90% is more alike than nine pairs in ten.",
    ),
    "cohesiveness": Term(
        "Cohesiveness",
        "How alike the members' tastes are, on average. Strangers come to about 50%.",
    ),
    "k": Term("List length", "How many items the group is offered (top-k)."),
    "predictor": Term("Predictor", "The method that guesses each member's score for each item."),
    "strategy": Term(
        "Strategy", "The rule that turns the members' scores into one list (aggregation)."
    ),
    "combine": Term(
        "Profile aggregation",
        "Merge the members' ratings into one imagined person and recommend to them, "
        "in place of combining each member's scores.",
    ),
    "candidate": Term(
        "Candidate", "An item that may be listed: by default, one that no member has rated."
    ),
    "weight": Term("Weight", "How much a member counts, in strategies that allow it."),
    "veto": Term("Veto", "An item that is ruled out, whatever its scores."),
    "fallback": Term(
        "Fallback", "A score from a simpler rule, used where the predictor had nothing to go on."
    ),
}


def tip(key: str) -> str:
    """A term's tooltip."""
    return GLOSSARY[key].meaning
