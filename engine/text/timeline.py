"""Sentences about the item network, from plain numbers and names."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from engine.text.grammar import counted, listed


def event(
    kind: str, name: str, others: Sequence[str], sizes: tuple[int, int], gone: int, noun: str
) -> str:
    """What happened to a community.

    `sizes` are its numbers of items before and after, and `gone` of them left the network.

    >>> event("merge", "Folk", ["Jazz"], (10, 18), 0, "song")
    '“Jazz” merges into “Folk”.'
    """
    then, now = sizes
    name, parts = f"“{name}”", listed([f"“{other}”" for other in others], len(others))
    several = len(others) > 1
    if kind == "death" and gone > then / 2:
        return f"{name} fades, as {gone:,} of its {counted(then, noun)} leave the network."
    sentences = {
        "birth": f"{name} appears, with {counted(now, noun)}.",
        "growth": f"{name} grows from {then:,} to {counted(now, noun)}.",
        "shrinking": f"{name} shrinks from {then:,} to {counted(now, noun)}.",
        "merge": f"{parts} {'merge' if several else 'merges'} into {name}.",
        "split": f"{parts} {'split' if several else 'splits'} off from {name}.",
        "death": f"{name}, which had {counted(then, noun)}, dissolves.",
    }
    return sentences[kind]


def audiences(kind: str, names: Sequence[str]) -> str:
    """A merge or split after which the map has as many communities, with their items sorted afresh.

    >>> audiences("merge", ["Folk", "Jazz"])
    '“Folk” and “Jazz” begin to attract the same people.'
    """
    both = listed([f"“{name}”" for name in names], len(names))
    return f"{both} begin to attract {'the same' if kind == 'merge' else 'different'} people."


def date_format(days: float) -> str:
    """The `strftime` format that tells apart moments this many days from each other."""
    if days > 30:
        return "%b %Y"
    return "%d %b %Y" if days >= 1 else "%d %b %H:%M"


def date_range(start: datetime, end: datetime) -> str:
    """A stretch of time that runs up to, but does not include, `end`.

    >>> date_range(datetime(2020, 10, 1), datetime(2021, 4, 1))
    'between Oct 2020 and Mar 2021'
    >>> date_range(datetime(2020, 1, 1), datetime(2021, 1, 1))
    'in 2020'
    """
    form = date_format((end - start) / timedelta(days=2))
    if all(moment == datetime(moment.year, 1, 1) for moment in (start, end)):
        form = "%Y"
    first, last = (m.strftime(form).lstrip("0") for m in (start, end - timedelta(milliseconds=1)))
    return f"in {first}" if first == last else f"between {first} and {last}"


def verdict(kind: str, communities: int, people: int, noun: str, dynamic: bool) -> str:
    """How far the communities can be believed. The numbers are those of the typical snapshot.

    >>> verdict("clear", 7, 900, "song", dynamic=False)
    'The songs form 7 clear communities.'
    """
    about = "about " if dynamic else ""
    if kind == "thin":
        who = "a typical snapshot rests" if dynamic else "the network rests"
        behind = counted(people, "person", "people")
        return f"This data is too thin for a story: {who} on {behind}, so the map may be chance."
    if kind == "noise":
        return (
            f"The {noun}s show no communities that can be told from chance: "
            "two halves of the people group them in unrelated ways."
        )
    if kind == "unchecked":
        return f"The {noun}s fall into {about}{counted(communities, 'cluster')}."
    found = counted(communities, f"{kind} community", f"{kind} communities")
    return f"The {noun}s form {about}{found}."


def excess(people: float, expected: float) -> str:
    """The people behind a link, against chance.

    >>> excess(41, 23.2), excess(3, 3.4)
    ('41 people, 18 more than expected', '3 people, as expected')
    """
    more, behind = round(people - expected), counted(round(people), "person", "people")
    if not more:
        return f"{behind}, as expected"
    return f"{behind}, {abs(more):,} {'more' if more > 0 else 'fewer'} than expected"


def static_note(has_times: bool, records: str) -> str:
    """Why there is only one snapshot."""
    why = "has too few distinct times" if has_times else "has no times"
    return f"This data {why}, so there is one snapshot, of all its {records}."


def left_out_note(count: int, records: str) -> str:
    """How many records are in no window."""
    return f"In no window, for a missing or stray time: {count:,} of the {records}."


def no_links_note(rule: str, noun: str) -> str:
    """Why nothing is linked, and what to do about it."""
    if rule == "taste":
        return f"No two {noun}s are liked by the same people more often than chance would have it."
    return (
        f"No two {noun}s were chosen together often enough to be linked. "
        "Lower the minimum, or loosen what counts as together."
    )


def shortlist_note(most: int, noun: str) -> str:
    """That not every item is considered."""
    return f"Each snapshot considers only its {most:,} most popular {noun}s."


def sample_note(share: float) -> str:
    """That not every user is counted."""
    return f"Links are counted on a sample of the users, at least {share:.0%} of them."
