"""The two questions that a report's reader asks, answered in sentences."""

from typing import Any

from dashboard.ui.text import counted, listed, percent
from engine import InputError
from engine.evaluation import difference, evaluate
from engine.groups import STRATEGIES, Recommendation, decide

_TEST_GROUPS = 100


def who_loses(result: Recommendation, decision: dict[str, Any]) -> str:
    """Who is worst served, and what the fairest list would change."""
    people = result.ballot.people
    if len(people) == 1:
        return "Nobody: with one member, the list is their own."
    worst = people[result.satisfied.argmin()].name
    unhappy = [person.name for person, under in zip(people, result.unhappy, strict=True) if under]
    sentences = [
        f"{worst} gets the least from the list, with {percent(result.worst_off)} satisfaction.",
        f"Under the threshold of {percent(result.threshold)}: {listed(unhappy, 20) or 'nobody'}.",
    ]
    fairest = decide(result.ballot, "fairest", len(result.items), earlier=decision["earlier"])
    if round(fairest.worst_off, 2) > round(result.worst_off, 2):
        sentences.append(
            f"The strategy “{STRATEGIES['fairest'].label}” would lift the worst-off member to "
            f"{percent(fairest.worst_off)}, and take the group's satisfaction from "
            f"{percent(result.group_satisfaction)} to {percent(fairest.group_satisfaction)}."
        )
    else:
        sentences.append("A search for a fairer list found none that serves the worst-off better.")
    return " ".join(sentences)


def against_bestsellers(result: Recommendation, predictor: str, parameters: dict[str, Any]) -> str:
    """The verdict of hidden ratings, because a model that judges its own list always wins."""
    data, size, k = result.ballot.data, len(result.ballot.people), len(result.items)
    if predictor == "popular":
        return "This list is the bestsellers: its predictor scores by popularity alone."
    try:
        runs = evaluate(
            data,
            [(predictor, parameters), "popular"],
            result.strategy,
            size=size,
            k=k,
            groups=_TEST_GROUPS,
            threshold=result.threshold,
        )
    except InputError as refusal:
        return f"This could not be tested. {refusal}"
    ours, theirs = runs["predictor"].unique()
    gap = difference(runs, "hit_rate", "predictor", ours, theirs)
    if not gap.runs:
        return f"This could not be tested: too few {data.kind} are left once some are hidden."
    rates = runs.groupby("predictor")["hit_rate"].mean()
    verdict = {1: "Yes.", 0: "The test cannot tell them apart.", -1: "No."}[gap.sign]
    interval = f" (95% interval {100 * gap.low:+.0f} to {100 * gap.high:+.0f})"
    return (
        f"{verdict} With a fifth of everyone's {data.kind} hidden, lists made this way held "
        f"something that a member turned out to like for {percent(rates[ours])} of members, "
        f"against {percent(rates[theirs])} for the bestsellers: {100 * gap.mean:+.0f} points"
        f"{interval if gap.low <= gap.high else ''}. That is over "
        f"{counted(gap.runs, 'random group')} of {size} from this data, with no filters or "
        "weights, and not for this group alone."
    )
