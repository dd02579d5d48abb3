"""`tastemates inspect`: how a data set is read, and what is in it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard import data_summary
from dashboard.commands import Output, new_file, write_new
from dashboard.sources import read_options
from engine import InputError
from engine.data import SAMPLES, Dataset
from engine.data.profile import Profile, profile
from engine.io import safe_csv
from engine.io.loading import load_with
from engine.io.reader import Reading, read

_SHOWN_ROWS = 5


def add_arguments(parser: ArgumentParser) -> None:
    """Reading is corrected with --read, which every command has."""
    about = "write every row that was dropped or merged, with its reason, to a new CSV file"
    parser.add_argument("--dropped", type=new_file, metavar="FILE", help=about)


def run(args: Namespace) -> Output:
    """Read the data afresh, and lay out the reading and the profile."""
    reading = None if args.data in SAMPLES else read(args.data, **read_options())
    data = reading.data if reading else load_with(args.data, read_options())
    if args.dropped:
        _write_dropped(reading, args.dropped)
    found, first = profile(data), data_summary.some_entries(data, _SHOWN_ROWS)
    gaps = data_summary.unsupported(data, found)
    headline = data_summary.headline(data, found)[0]
    text = [
        f"{data.name}: {headline} {data_summary.without_entries(data)}".strip(),
        _aligned((data_summary.how_read(reading) if reading else {}) | _measures(data, found)),
        "\n".join(data.notes),
        first.to_string(index=False),
        f"Cannot support:\n{_aligned(gaps)}" if gaps else "",
    ]
    printed: dict[str, Any] = {
        "name": data.name,
        "kind": data.kind,
        "scale": data.scale,
        "generated": data.generated,
        "ratings": found.entries,
        "users": len(data.users),
        "items": len(data.items),
        "users_with_entries": found.users,
        "items_with_entries": found.items,
        "groups": len(data.groups),
        "choices": sum(map(len, data.choices.values())),
        "sparsity": found.sparsity,
        "median_per_user": found.median_per_user,
        "median_per_item": found.median_per_item,
        "items_with_half": found.head,
        "distribution": found.distribution.to_dict(),
        "period": found.period or None,
        "activity": {start.isoformat(): count for start, count in found.activity.items()},
        "unsupported": gaps,
        "notes": data.notes,
        "first_rows": first,
        "options": data_summary.options(reading) if reading else {},
        "rows_changed": reading.ledger.summary() if reading else [],
    }
    return Output("\n\n".join(filter(None, text)), printed)


def _measures(data: Dataset, found: Profile) -> dict[str, str]:
    shares = found.distribution / found.distribution.sum()
    spread = "Picks a person" if data.kind == "picks" else "Distribution"
    measures = {
        spread: ", ".join(f"{band}: {share:.0%}" for band, share in shares.items()),
        "Median": f"{found.median_per_user:g} per person, "
        f"{found.median_per_item:g} per {data.noun}",
    }
    if data.times is not None and found.period:
        times = pd.Series(data.times)
        measures["Times"] = f"{times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}"
    return measures


def _aligned(facts: dict[str, str]) -> str:
    width = max(map(len, facts), default=0)
    return "\n".join(f"{name:{width}}  {fact}" for name, fact in facts.items())


def _write_dropped(reading: Reading | None, path: Path) -> None:
    if reading is None:
        raise InputError("A sample has no dropped rows to write.")
    write_new(path, safe_csv(reading.ledger.rows()))
