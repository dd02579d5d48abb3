"""The decision brief's questions and answers, for a reader who has seen nothing else."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from engine.data.dataset import Dataset
from engine.text.grammar import counted, listed
from engine.text.nouns import words
from engine.text.studies.terms import Interval, Measure, cut, quoted

QUESTIONS = (
    "Are group lists worth building?",
    "Which strategy should we ship?",
    "What does fairness cost?",
    "Who loses?",
)
TODAY = {
    "account-holder": "the account holder's own list",
    "merged-profile": "one merged profile",
    "bestsellers": "bestsellers",
}
"""What firms show a group today, as a sentence names it."""
KINDS_OF_MEMBER = {
    "holder": ("Account holders", "The other members"),
    "history": ("Short histories", "Long histories"),
    "mainstream": ("Niche tastes", "Mainstream tastes"),
}
GROUP_LIST = "Group list"
OTHER_VALUES = "other or not known"
PREDICTED_DISSATISFIED = "Predicted to be dissatisfied"

SERVED = Measure("Members served", "", style=".1%")
GAIN = Measure("Extra members served, per 100", "", style="+.1%", unit="", least=-1)
CHANGE = Measure("Change in likes found", "", style="+.1%", least=-1, most=inf)
_SMALL_LOSS = 0.1
"""Two lists hold "about as many" likes only if a loss of this share is ruled out."""


class Answer(NamedTuple):
    """A few words, and the sentences that justify them."""

    short: str
    reason: str


class Rival(NamedTuple):
    """A strategy beside Average: the extra share of members served, and the change in likes."""

    label: str
    served: Interval
    likes: Interval


def title(data: Dataset) -> str:
    """The brief's own name."""
    return f"Decision brief: group recommendations on {cut(data.name)}"


def legend(data: Dataset) -> str:
    """How to read the brief."""
    return (
        f"A member is “served” if the list holds a hidden {data.noun} that they "
        f"{words(data).liked}. The account holder is the member with the longest history. Thin "
        "lines are 95% intervals, and a difference is “clear” if its own interval leaves out zero."
    )


def served_subtitle(data: Dataset) -> str:
    """What the first chart counts."""
    return f"The list holds a hidden {data.noun} that they {words(data).liked}"


def likes_title(data: Dataset) -> str:
    """What the third chart counts."""
    return f"Change in liked {data.noun}s on the list"


def beside(reference: str) -> str:
    """The subtitle of a chart of differences."""
    return f"Compared with {reference}"


def kind_by_column(column: str, value: str) -> str:
    """The people with one value in a column of the table of people."""
    return f"{cut(column, 16)}: {cut(value)}"


def span(lowest: float, highest: float) -> str:
    """A band of a number in the table of people."""
    return f"{lowest:g} to {highest:g}" if lowest < highest else f"{lowest:g}"


def _per_100(gap: Interval) -> str:
    return f"{abs(gap.mean) * 100:.1f}"


def _named(gaps: Mapping[str, Interval], sign: int, joint: str = "and") -> str:
    names = [TODAY[key] for key, gap in gaps.items() if gap.sign == sign]
    return listed(names).replace(" and ", f" {joint} ")


def headline(
    data: Dataset, ours: float, today: Mapping[str, float], gaps: Mapping[str, Interval]
) -> str:
    """The whole brief in a sentence: the group list beside today's ways."""
    signs = {gap.sign for gap in gaps.values()}
    verdict = "Group lists make no clear difference"
    if -1 in signs:
        verdict = f"Group lists do worse than {_named(gaps, -1)}"
    elif signs == {1}:
        verdict = "Group lists are worth building"
    elif 1 in signs:
        verdict = "Group lists beat some simpler lists, but not all"
    ends = (SERVED.written(share) for share in (min(today.values()), max(today.values())))
    return (
        f"{verdict}: they offer {SERVED.written(ours)} of members {_an(data.noun)} that they like, "
        f"against {' to '.join(dict.fromkeys(ends))} for three simpler kinds of list."
    )


def _an(noun: str) -> str:
    return f"an {noun}" if noun[:1].lower() in "aeiou" else f"a {noun}"


def worth_building(
    data: Dataset, strategy: str, gaps: Mapping[str, Interval], likes: Mapping[str, Interval]
) -> Answer:
    """By each of today's ways: the group list's gain in members served, and its change in likes."""
    beaten, better, level = _named(gaps, 1), _named(gaps, -1), _named(gaps, 0, "or")
    ours = f"A list made by {quoted(strategy)}"
    if better:
        return Answer("No", f"{ours} serves clearly fewer members than {better}.")
    if not beaten:
        return Answer("Too close to call", f"{ours} cannot be told apart from {level}.")
    richest = min(likes, key=lambda key: likes[key].mean)
    catch = ""
    if likes[richest].sign < 0:
        fewer = f"{-likes[richest].mean:.0%} fewer liked {data.noun}s"
        catch = f" The catch: all told, it holds {fewer} than {TODAY[richest]}."
    if level:
        wins = f"{ours} serves clearly more members than {beaten}."
        return Answer("Partly", f"{wins} It is not clearly better than {level}.{catch}")
    return Answer("Yes", f"{ours} serves clearly more members than each simpler list below.{catch}")


def which_strategy(in_use: str, shipped: str, gaps: Mapping[str, Interval]) -> Answer:
    """`gaps` are each other strategy's gain over the one in use, by label."""
    worse = [quoted(label) for label, gap in gaps.items() if gap.sign < 0]
    losers = f" Avoid {listed(worse)}." if worse else ""
    if shipped != in_use:
        gain = f"Of every 100 members, it serves {_per_100(gaps[shipped])} more"
        return Answer(shipped, f"{gain} than {quoted(in_use)}, the strategy in use.{losers}")
    return Answer(
        f"Keep {quoted(in_use)}",
        f"No other strategy tested serves clearly more members than this one, in use now.{losers}",
    )


def fairness_cost(data: Dataset, fairest: Rival | None, plain: str) -> Answer:
    """What the strategy that serves most members gives up beside the `plain` one, and gains."""
    if fairest is None:
        return Answer("Not tested", f"No strategy but {quoted(plain)} was in this test.")
    label, served, likes = fairest
    found, change = f"liked {data.noun}s", f"{abs(likes.mean):.1%}"
    short, cost = "Nothing measurable", f"about as many {found}"
    if likes.sign < 0:
        short, cost = f"{change} of the {found}", f"{change} fewer {found}"
    elif likes.sign > 0:
        short, cost = "Nothing", f"{change} more {found}"
    elif not likes.low > -_SMALL_LOSS:
        short, cost = "Too little data to tell", f"a number of {found} that is still uncertain"
    elif likes.low < 0:
        cost += f" (at worst {-likes.low:.1%} fewer)"
    gain = "and do not clearly serve more members"
    if served.sign:
        way = "more" if served.sign > 0 else "fewer"
        gain = f"and serve {_per_100(served)} {way} members in every 100"
    return Answer(
        short,
        f"Of the alternatives to plain {quoted(plain)}, {quoted(label)} serves the most members. "
        f"Its lists hold {cost}, {gain}.",
    )


def who_loses(against: str, gaps: Mapping[str, Interval], lose: float, gain: float) -> Answer:
    """`gaps` are by kind of member. `lose` and `gain` are the shares served by only one list."""
    losers = sorted((kind for kind in gaps if gaps[kind].sign < 0), key=lambda k: gaps[k].mean)
    each = f"Over all members, {lose:.0%} lose by the change and {gain:.0%} gain."
    if not losers:
        level = f"No kind of member below is clearly worse off than with {TODAY[against]}."
        return Answer("No clear losers", f"{level} {each}")
    others = f" Others who lose: {listed(losers[1:])}." if losers[1:] else ""
    return Answer(
        losers[0],
        f"Of every 100 of them, {_per_100(gaps[losers[0]])} fewer are served than with "
        f"{TODAY[against]}.{others} {each}",
    )


def predictor_basis(label: str) -> str:
    """Which model made the scores."""
    return f"Scores by {quoted(label)}."


def pooled(done: int, total: int) -> str:
    """How much of a test has been run."""
    if done < total:
        so_far = f"{done} of {total} tests" if done else "a quick first test"
        return f"Early results, from {so_far} on hidden data. They may change as more arrive."
    if total == 1:
        return "Part of the data was hidden from the model, and the lists were checked against it."
    return f"Pooled over {total} tests, each of which hid another random part of the data."


def too_easy(served: Sequence[float]) -> list[str]:
    """A hint where the test cannot tell lists apart."""
    if min(served) > 0.95:
        return ["Nearly any list this long would do here, so try a shorter one."]
    return []


def against_bestsellers(
    data: Dataset, predictor: str, ours: float, theirs: float, gain: Interval
) -> str:
    """The finding of the `bestsellers` preset."""
    verdicts = {1: "Better than bestsellers", -1: "Worse than bestsellers", 0: "Too close to call"}
    return (
        f"{verdicts[gain.sign]}: with {predictor}, {ours:.0%} of members were offered something "
        f"that they really {words(data).liked}, against {theirs:.0%} with a bestseller list."
    )


def bestsellers_stand_in(popular: str, ours: str) -> str:
    """Bestsellers cannot be tested against themselves."""
    return f"{popular} is the bestseller list, so {ours} is tested against it."


def losers_to_bestsellers(
    lose: float, gain: float, neither: float, worse: Sequence[str], people: int
) -> str:
    """Who is better off with bestsellers."""
    sentence = (
        f"{lose:.0%} of members lose: only the bestsellers had something for them. "
        f"{gain:.0%} gain, and {neither:.0%} find nothing on either list."
    )
    if worse:
        kinds = listed([kind.lower() for kind in worse], len(worse))
        return f"{sentence} Clearly worse off than with bestsellers: {kinds}."
    if people < 10:
        return f"{sentence} With {counted(people, 'member')} tested, little more can be said."
    return f"{sentence} No kind of member is clearly worse off."


KINDS_EXPLAINED = (
    "Short and long histories are the thirds of people with the fewest and most items. Niche and "
    "mainstream tastes are the thirds whose items are least and most widely known."
)
