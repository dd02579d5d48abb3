"""A data set and its reading in words, for the Data page and `tastemates inspect` alike."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from engine import InputError
from engine.data import Dataset
from engine.data.profile import Profile
from engine.io.options import CHOICES, NO_COLUMN, ROLES
from engine.predictors.sparse_cf import check_size
from engine.text.grammar import counted, listed
from engine.text.nouns import words

if TYPE_CHECKING:
    from engine.io.reader import Reading

ROLE_LABELS = {role: role.capitalize() for role in ROLES}
_ENOUGH_EACH = 5  # entries, so that a split of a fifth hides at least one
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "|": "bars"}


def entries(data: Dataset) -> str:
    """What the filled cells of the table are called."""
    return {"ratings": "ratings", "plays": "entries", "picks": "picks"}[data.kind]


def size(data: Dataset) -> str:
    """'100,004 ratings of 9,066 films by 671 people'. Those with no entry are not counted."""
    one = f"{words(data).records[:-1]} count" if data.kind == "plays" else entries(data)[:-1]
    filled = counted(data.observed.nnz, f"generated {one}" if data.generated else one)
    items = counted(int((data.item_counts > 0).sum()), data.noun)
    return (
        f"{filled} of {items} by {counted(int((data.user_counts > 0).sum()), 'person', 'people')}"
    )


def without_entries(data: Dataset) -> str:
    """A sentence on the people and items that have no entry, or "" if there are none."""
    users, items = int((data.user_counts == 0).sum()), int((data.item_counts == 0).sum())
    parts = [counted(users, "more person", "more people")] if users else []
    parts += [counted(items, f"more {data.noun}")] if items else []
    if not parts:
        return ""
    return f"It also holds {' and '.join(parts)} with no {words(data).records} yet."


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
    sentence = f"{size(data)} {'leaves' if found.entries == 1 else 'leave'} the table {empty}"
    if 3 * found.head > found.items:
        return f"{sentence}.", empty
    head = counted(found.head, data.noun)
    verb = "holds" if found.head == 1 else "hold"
    return f"{sentence}, and just {head} {verb} half of the {entries(data)}.", empty, head


def unsupported(data: Dataset, found: Profile) -> dict[str, str]:
    """Each feature that this data cannot support, with the reason."""
    times = pd.Series(data.times, dtype="datetime64[ms]").dropna()
    details, noun = data.details, data.noun
    has_titles = (details["title"] != "").any()
    has_genres, has_years = details["genres"].map(len).any(), details["year"].notna().any()
    why_static = "All its entries have one time" if len(times) else "It has no times"
    checks = {
        "Forming groups": (len(data.users) < 2, "It has one person. Add guests to make a group."),
        "Learning who is alike": (
            data.item_counts.max() < 2,
            f"No two people share any {noun}, so there is no shared taste to learn from.",
        ),
        "Change over time": (
            not len(times) or times.min() == times.max(),
            f"{why_static}, so the Timeline shows one static network.",
        ),
        "Titles": (
            not has_titles and data.items.str.fullmatch(r"[\dA-Z_-]*\d[\dA-Z_-]*").all(),
            f"Its {noun}s have only ids, so guests cannot search or import by title.",
        ),
        "Genre filters": (
            not has_genres,
            f"It has no genres or tags, so tastes are described by favourite {noun}s.",
        ),
        "Year filters": (not has_years, f"It has no year for any {noun}."),
        "Similarity from details": (
            not (has_titles or has_genres or has_years),
            f"It has no {noun} details, so the sparsity paper's method uses co-rating alone.",
        ),
        "Accuracy against real ratings": (
            data.kind != "ratings",
            f"It has {'counts' if data.kind == 'plays' else 'only picks'} and no ratings. "
            "Measures of ranking still hold.",
        ),
        "Reliable held-out tests": (
            found.median_per_user < _ENOUGH_EACH,
            f"Most people have fewer than {_ENOUGH_EACH} entries, which leaves few to hide.",
        ),
    }
    try:
        check_size(data)
    except InputError as refusal:
        checks["The sparsity paper's method"] = True, str(refusal)
    return {feature: why for feature, (lacks, why) in checks.items() if lacks}


def some_entries(data: Dataset, count: int) -> pd.DataFrame:
    """A few entries from across the data, as recorded and as people read them."""
    observed = data.observed
    cells = np.unique(np.linspace(0, observed.nnz - 1, count).astype(int))
    users = data.users[np.searchsorted(observed.indptr, cells, side="right") - 1]
    table = {
        "Person": [data.handle(user) for user in users],
        data.noun.capitalize(): data.labels[observed.indices[cells]],
    }
    if data.kind != "picks":
        heading = "Rating" if data.kind == "ratings" else "Count"
        table[heading] = [f"{value:.7g}" for value in observed.data[cells]]
    if data.times is not None:
        times = pd.Series(data.times[cells]).dt.strftime("%d %b %Y %H:%M:%S")
        table["Time"] = times.fillna("").str.removesuffix(" 00:00:00").tolist()
    return pd.DataFrame(table)


def how_read(reading: "Reading") -> dict[str, str]:
    """What was decided about the file, by aspect."""
    plan, table, data = reading.plan, reading.plan.table, reading.data
    parts = [table.name, table.encoding]
    if table.separator:
        parts.append(f"separated by {_SEPARATORS.get(table.separator, table.separator)}")
    facts = {"Table": ", ".join(filter(None, parts)), "Layout": CHOICES["layout"][plan.layout]}
    for role, label in ROLE_LABELS.items():
        if columns := plan.columns(role):
            facts[label] = listed(columns, most=8)
    facts["Values"] = CHOICES["kind"][data.kind]
    if data.kind == "ratings":
        facts["Values"] += f" from {data.scale}"
    if reading.time_form:
        facts["Dates"] = reading.time_form
    return facts


def options(reading: "Reading") -> dict[str, Any]:
    """The keywords of `load`, with what was worked out for those that were not given."""
    plan = reading.plan
    single = {"user": ["person"], "item": ["item"], "time": ["time"], "rating": ["rating", "count"]}
    columns = {option: plan.columns(*roles) for option, roles in single.items()}
    found = {option: own[0] if len(own) == 1 else NO_COLUMN for option, own in columns.items()}
    return vars(plan.options) | found | {"layout": plan.layout, "roles": plan.roles}
