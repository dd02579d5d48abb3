"""The two questions that a report's reader asks, answered in sentences."""

from typing import NamedTuple

from dashboard.jobs import queued
from engine import InputError
from engine.cache import stored
from engine.groups import Recommendation, next_step

Tuned = tuple[str, tuple[tuple[str, object], ...]]
"""A method's key and its changed parameters."""

_BESTSELLERS = "popular"


class Verdict(NamedTuple):
    """`shares` has a kind of member, then the share of them served by this way and bestsellers."""

    finding: str
    losers: str = ""
    small_print: str = ""
    shares: tuple[tuple[str, float, float], ...] = ()


def better_way(result: Recommendation) -> str:
    """What the suggested next step would change, if there is one."""
    step = next_step(result)
    return f"Another strategy would help this group. {step.sentence}" if step else ""


def against_bestsellers(result: Recommendation, predictor: Tuned, strategy: Tuned) -> Verdict:
    """The verdict of hidden ratings, because a model that judges its own list always wins."""
    from engine.evaluation import study  # the Group page starts without it

    if predictor[0] == _BESTSELLERS:
        return Verdict("This list is the bestsellers: its predictor scores by popularity alone.")
    try:
        outcome = queued(
            stored,
            study,
            result.ballot.data,
            "bestsellers",
            predictors=(predictor,),
            strategies=(strategy,),
            size=(len(result.ballot.people),),
            k=(len(result.items),),
        )
    except InputError as refusal:
        return Verdict(f"This could not be tested. {refusal}")
    ours, theirs = outcome.runs.groupby("predictor", sort=False)["hit_rate"].mean()
    kinds = outcome.tables["members"][["kind", "hit_rate", "bestsellers"]]
    shares = [("All members", ours, theirs), *kinds.itertuples(index=False, name=None)]
    scope = "The groups were drawn at random, with no filters, weights, merging or earlier picks."
    small_print = " ".join([*outcome.notes, scope])
    return Verdict(outcome.finding, outcome.remarks["members"], small_print, tuple(shares))
