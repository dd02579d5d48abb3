"""A data set and its reading in words, for the Data page and `tastemates inspect` alike."""

from typing import TYPE_CHECKING

from engine import InputError
from engine.data import Dataset
from engine.data.profile import Profile
from engine.io.options import CHOICES, NO_COLUMN
from engine.predictors.sparse_cf import check_size
from engine.text.grammar import counted
from engine.text.nouns import words

if TYPE_CHECKING:
    from engine.io.reading import Reading

ROLE_LABELS = {"user": "Who", "item": "What", "rating": "Rating or count", "time": "When"}
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "|": "bars"}


def entries(data: Dataset) -> str:
    """What the filled cells of the table are called."""
    return {"ratings": "ratings", "plays": "entries", "picks": "picks"}[data.kind]


def size(data: Dataset) -> str:
    """'100,004 ratings of 9,066 films by 671 users'."""
    one = f"{words(data).records[:-1]} count" if data.kind == "plays" else entries(data)[:-1]
    filled = counted(data.observed.nnz, "generated " * data.generated + one)
    return (
        f"{filled} of {counted(len(data.items), data.noun)} by {counted(len(data.users), 'user')}"
    )


def fine_percent(share: float) -> str:
    """Sparsity lives in the decimals, and only a full or an empty table is 100% or 0%.

    >>> fine_percent(0.98356), fine_percent(0.99993), fine_percent(1 - 1e-9), fine_percent(0)
    ('98.4%', '99.99%', '99.99%', '0%')
    """
    if 0 < share < 1 and not 0.001 < share < 0.999:
        return f"{min(max(share, 0.0001), 0.9999):.2%}"
    return f"{share:.1%}".replace(".0%", "%")


def headline(data: Dataset, found: Profile) -> tuple[str, ...]:
    """The finding, then the phrases in it to pick out."""
    empty = f"{fine_percent(found.sparsity)} empty"
    sentence = f"{size(data)} leave{'s' * (found.entries == 1)} the table {empty}"
    if 3 * found.head > found.items:
        return f"{sentence}.", empty
    head = counted(found.head, data.noun)
    verb = "holds" if found.head == 1 else "hold"
    return f"{sentence}, and just {head} {verb} half of the {entries(data)}.", empty, head


def unsupported(data: Dataset, found: Profile) -> dict[str, str]:
    """The profile's gaps, and what the data is too large for."""
    try:
        check_size(data)
    except InputError as refusal:
        return found.unsupported | {"The sparsity paper's method": str(refusal)}
    return found.unsupported


def how_read(reading: "Reading") -> dict[str, str]:
    """What was decided about the file, by aspect."""
    options, table, data = reading.options, reading.ledger.table, reading.data
    parts = [table.name, table.encoding]
    if table.delimiter:
        parts.append(f"separated by {_DELIMITERS.get(table.delimiter, table.delimiter)}")
    facts = {
        "Table": ", ".join(filter(None, parts)),
        "Layout": CHOICES["layout"][str(options.layout)],
    }
    for role, label in ROLE_LABELS.items():
        if (column := getattr(options, role)) != NO_COLUMN:
            facts[label] = column
    facts["Values"] = CHOICES["kind"][data.kind]
    if data.kind == "ratings":
        facts["Values"] += f" from {data.scale}"
    if reading.time_form:
        facts["Dates"] = reading.time_form
    return facts
