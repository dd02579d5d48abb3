"""Sentences for the result of a vote."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.text.grammar import counted, listed
from engine.text.groups_reasons import as_sentence

MISSING_VOTE = "A missing vote counts as the middle of the scale: neither for nor against."
COST_OF_A_TIE = "Who gives up most depends on which of the tied options is taken."
UNOPPOSED = "No other option was left to stand against it."

_RULES_NAMED = 3


class Duel(NamedTuple):
    """The winner and the runner-up, and pairs of figures for them in that order."""

    winner: str
    runner_up: str
    means: tuple[float, float]
    lowest: tuple[float, float]
    preferred: tuple[int, int]
    """How many people gave it a higher vote than the other."""


def headline(winner: str, tied: Sequence[str], everything: int) -> str:
    """Who won, or who tied. `everything` is the number of options that stood."""
    if not tied:
        return f"{winner} wins."
    if len(tied) == everything > 2:
        return f"All {everything} options tie."
    return f"{listed(tied, 4)} tie."


def reason(
    duel: Duel,
    tally: tuple[str, float, float] | None,
    rule: str,
    summary: str,
    tied: bool,
    weighted: bool,
) -> str:
    """Why the winner is ahead of the runner-up, or level with it.

    `tally` names the figure that the rule goes by, if it has one, and gives it for the two.
    Where no figure speaks for the winner, the `summary` of the rule must.
    """
    rival = duel.runner_up
    its = "its weighted" if weighted else "its"
    if tied and tally:
        each = f"The {tally[0]} is {_apart(tally[1], tally[1])[0]} for each"
        return f"{each}, so the rule cannot choose between them."
    if tied:
        return f"{rule} cannot choose between them."
    if tally and tally[1] > tally[2]:
        ours, theirs = _apart(*tally[1:])
        return f"{its.capitalize()} {tally[0]} is {ours}, against {theirs} for {rival}."
    facts = []
    if duel.means[0] > duel.means[1]:
        facts.append("{} average vote is {} against {}".format(its, *_apart(*duel.means)))
    if duel.lowest[0] > duel.lowest[1]:
        facts.append("its lowest vote is {} against {}".format(*_apart(*duel.lowest)))
    if duel.preferred[0] > duel.preferred[1]:
        facts.append("people prefer it by {} to {}".format(*duel.preferred))
    return f"{rule} puts it ahead of {rival}. {as_sentence(listed(facts)) if facts else summary}"


def cost_in_votes(
    names: Sequence[str], winner: str, first_choices: Sequence[str], given: float, best: float
) -> str:
    """Who gave up most, where they all voted alike. They may share no first choice."""
    wanted = listed(first_choices) if first_choices else "their first choice"
    return f"{_give_up_most(names)}: they gave {given:g} to {winner}, and {best:g} to {wanted}."


def cost_as_a_share(names: Sequence[str], winner: str, points: int) -> str:
    """Who gave up most, where their votes differ or some are missing."""
    return f"{_give_up_most(names)}: their vote for {winner} counts as {points}% of their highest."


def cost_of_a_list(names: Sequence[str], points: int) -> str:
    """Who gave up most, where several options were chosen."""
    return f"{_give_up_most(names)}: they get {points}% of what their own list would give them."


def _give_up_most(names: Sequence[str]) -> str:
    return f"{listed(names, 4)} {'gives' if len(names) == 1 else 'give'} up most"


def level_cost(points: int, people: int) -> str:
    """That no one person gave up most."""
    if points == 100:
        return "Nobody gives anything up: no option that could have won got a higher vote."
    who = "Everyone gives up the same, and gets" if people > 1 else "The one voter gets"
    return f"{who} {points}% of what their own choice would give."


def otherwise(rules: Mapping[str, Sequence[str]]) -> list[str]:
    """Which rules would have picked each other option."""
    if not rules:
        return ["Under no other rule would another option win outright."]
    sentences = []
    for option, labels in rules.items():
        if len(labels) > _RULES_NAMED:
            labels = [*labels[:_RULES_NAMED], counted(len(labels) - _RULES_NAMED, "more rule")]
        sentences.append(f"{option} would win under {listed(labels, len(labels))}.")
    return sentences


def vetoes(vetoed: Mapping[str, Sequence[str]], stood: Sequence[str]) -> str:
    """What was vetoed."""
    if any(option in vetoed for option in stood):
        return "Every option was vetoed by someone, so those with the fewest vetoes stood."
    return f"Ruled out by a veto: {listed(list(vetoed), 5)}."


def gaps(count: int, low: float, high: float) -> str:
    """How many votes were missing, and what they counted as."""
    verb = "counts" if count == 1 else "count"
    middle = f"{(low + high) / 2:g}, the middle of the scale from {low:g} to {high:g}"
    return f"{counted(count, 'missing vote')} {verb} as {middle}."


def absent(names: Sequence[str]) -> str:
    """Who gave no vote."""
    return f"{listed(names)} gave no vote, and {'is' if len(names) == 1 else 'are'} left out."


def unrated(options: Sequence[str]) -> str:
    """Which options got no vote."""
    return f"{listed(options)} got no vote, and {'is' if len(options) == 1 else 'are'} left out."


def _apart(first: float, second: float) -> tuple[str, str]:
    """Two figures with as few decimals as tell them apart, and none if both are whole.

    >>> _apart(3.667, 3.333), _apart(3.52, 3.54), _apart(4, 1)
    (('3.7', '3.3'), ('3.52', '3.54'), ('4', '1'))
    """
    if first % 1 == 0 and second % 1 == 0:
        return f"{first:,.0f}", f"{second:,.0f}"
    for decimals in range(1, 7):
        if first == second or round(first, decimals) != round(second, decimals):
            break
    return f"{first:,.{decimals}f}", f"{second:,.{decimals}f}"
