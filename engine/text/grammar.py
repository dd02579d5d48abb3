"""Small pieces of English for computed sentences."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 3) -> str:
    """Names in running text, with a count in place of too many.

    >>> listed(["Ann", "Bo"]), listed(list("ABCDE"))
    ('Ann and Bo', 'A, B and 3 others')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "member"), counted(1200, "film"), counted(2, "community", "communities")
    ('1 member', '1,200 films', '2 communities')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
