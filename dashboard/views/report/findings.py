"""The two questions that a report's reader asks, answered in sentences."""

from typing import Any, NamedTuple

from dashboard.components.text import listed
from dashboard.jobs import queued
from engine import InputError
from engine.cache import stored
from engine.evaluation.choices import Named
from engine.evaluation.studies import study
from engine.evaluation.studies.bestsellers import BASELINE
from engine.groups import Recommendation, advise, decide

_FAIRER = "fairest", "fewest-unhappy"


class Verdict(NamedTuple):
    """`shares` has a kind of member, then the share of them served by this way and bestsellers."""

    finding: str
    losers: str = ""
    small_print: str = ""
    shares: tuple[tuple[str, float, float], ...] = ()


def who_loses(result: Recommendation, decision: dict[str, Any]) -> str:
    """Who is worst served, and whether a fairer list would be worth its price."""
    names = result.ballot.names
    if len(names) == 1:
        return "Nobody: with one member, the list is their own."
    points = result.points
    unhappy = [name for name, under in zip(names, result.unhappy, strict=True) if under]
    worst = [name for name, own in zip(names, points, strict=True) if own == points.min()]
    options = {name: decision[name] for name in ("threshold", "earlier")}
    fairer = [decide(result.ballot, key, len(result.items), **options) for key in _FAIRER]
    return (
        f"The list does least for {listed(worst)}, with {points.min()}% satisfaction. "
        f"Under the threshold of {result.threshold:.0%}: {listed(unhappy, 20) or 'nobody'}. "
        f"Two fairer ways of deciding were tried. {advise(result, fairer).sentence}"
    )


def against_bestsellers(result: Recommendation, predictor: Named, strategy: Named) -> Verdict:
    """The verdict of hidden ratings, because a model that judges its own list always wins."""
    if predictor[0] == BASELINE:
        return Verdict("This list is the bestsellers: its predictor scores by popularity alone.")
    try:
        outcome = queued(
            stored,
            study,
            result.ballot.data,
            predictors=(predictor,),
            strategies=(strategy,),
            size=(len(result.ballot.people),),
            k=(len(result.items),),
            threshold=result.threshold,
        )
    except InputError as refusal:
        return Verdict(f"This could not be tested. {refusal}")
    ours, theirs = outcome.runs.groupby("predictor", sort=False)["hit_rate"].mean()
    kinds = outcome.tables["members"][["kind", "hit_rate", "bestsellers"]]
    shares = [("All members", ours, theirs), *kinds.itertuples(index=False, name=None)]
    scope = "The groups were drawn at random, with no filters, weights, merging or earlier picks."
    small_print = " ".join([*outcome.notes, scope])
    return Verdict(outcome.finding, outcome.remarks["members"], small_print, tuple(shares))
