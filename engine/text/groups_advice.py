"""Sentences that compare one group's lists under different strategies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.text.grammar import counted, listed


class Standing(NamedTuple):
    """A strategy's name, each member's satisfaction in whole points, and how many are unhappy."""

    label: str
    points: list[int]
    unhappy: int


def switch(names: Sequence[str], usual: Standing, better: Standing) -> str:
    """The advice to change strategy."""
    advice = f"For this group, {better.label} does better than {usual.label}"
    if better.unhappy < usual.unhappy:
        advice += f": it leaves {_unhappy(usual, better)}"
    moves = _moves(names, usual, better)
    return f"{advice}. {', and '.join(moves)}." if moves else f"{advice}."


def stay(names: Sequence[str], usual: Standing, rival: Standing | None, unproven: bool) -> str:
    """The advice to keep a strategy, with the price of the most tempting rival.

    The rival is `unproven` if its gains are known only from votes, and these are predictions.
    """
    advice = f"For this group, stay with {usual.label}"
    if rival is not None and (moves := _moves(names, usual, rival)):
        advice += f". Under {rival.label}, {' and '.join(moves)}"
        if rival.unhappy != usual.unhappy:
            advice += f", which leaves {_unhappy(usual, rival)}"
        caveat = " But its gains are proven on votes, not on predictions." if unproven else ""
        return f"{advice}.{caveat}"
    least = min(usual.points)
    if least == max(usual.points):
        return f"{advice}: it gives every member {least}%, and nothing shown gives them all more."
    last = [name for name, points in zip(names, usual.points, strict=True) if points == least]
    return (
        f"{advice}. The lowest satisfaction is {least}%, for {listed(last)}, "
        "and no other strategy shown makes the lowest noticeably higher."
    )


def find_something(names: Sequence[str] | None) -> str:
    """The label of a step after which these members, or all, have a favourite on the list."""
    return f"Find something for {'everyone' if names is None else listed(names, 2)}"


def give_more(name: str) -> str:
    """The label of a step that lifts the worst-off member."""
    return f"Give {name} more"


def step(
    names: Sequence[str], before: Standing, after: Standing, served: Sequence[str], favourites: int
) -> str:
    """What a suggested step would change."""
    effects = _moves(names, before, after)
    if served:
        verb = "gets" if len(served) == 1 else "get"
        effects.insert(0, f"{listed(served)} {verb} {one_of_their_top(favourites)}")
    return f"With {after.label}, {'; '.join(effects)}."


def one_of_their_top(favourites: int) -> str:
    """What it means to find something on a list."""
    return "their first choice" if favourites == 1 else f"one of their own top {favourites}"


def proof(strategy: str, claim: str) -> str:
    """A proof of how near a list is to the best."""
    return f"By these scores, {strategy} {claim}."


def disagreement(
    names: Sequence[str], first: Standing, second: Standing, shared: int, length: int, noun: str
) -> str:
    """How far apart two lists are, and who cares most."""
    both = f"{first.label} and {second.label}"
    if shared == length:
        return f"{both} choose the same {noun if length == 1 else noun + 's'} for this group."
    overlap = f"{both} share {shared or 'none'} of {counted(length, noun)}."
    member = int(np.abs(np.subtract(first.points, second.points)).argmax())
    if first.points[member] == second.points[member]:
        return f"{overlap} It makes no difference to anyone's satisfaction."
    return (
        f"{overlap} It matters most to {names[member]}, who gets {first.points[member]}% from "
        f"the first and {second.points[member]}% from the second."
    )


def _moves(names: Sequence[str], before: Standing, after: Standing) -> list[str]:
    """Who gains, the worst-off coming first if they do, and who loses most."""
    change = np.subtract(after.points, before.points)
    worst = int(np.argmin(before.points))
    gainer, payer = worst if change[worst] > 0 else int(change.argmax()), int(change.argmin())
    moves = []
    for member, verb, moved in (
        (gainer, "rises", change[gainer] > 0),
        (payer, "falls", change[payer] < 0),
    ):
        if moved:
            was, now = before.points[member], after.points[member]
            moves.append(f"{names[member]} {verb} from {was}% to {now}%")
    return moves


def _unhappy(before: Standing, after: Standing) -> str:
    left = counted(after.unhappy, "member") if after.unhappy else "nobody"
    was = counted(before.unhappy, "member") if before.unhappy else "none"
    return f"{left} dissatisfied instead of {was}"
