"""`tastemates network`: the item communities of each snapshot, and what happened to them."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from dashboard.commands import Output, add_parameters, choices
from dashboard.sources import open_source
from engine.cache import stored
from engine.data import Dataset
from engine.errors import InputError
from engine.network import (
    DEFAULT_DETECTOR,
    DETECTORS,
    OPTIONS,
    Event,
    Timeline,
    corating,
    taste,
    timeline,
)
from engine.network.resampling import verdict_in_words
from engine.text.grammar import counted
from engine.text.timeline import date_range

_COMMUNITIES, _TITLES, _EVENTS = 10, 3, 10
_DEFAULTS = {
    "rule": "taste, unless one of the paper's options is given",
    "links": f"{taste.LINKS}, or {corating.LINKS} under the paper's rule",
}


def add_arguments(parser: ArgumentParser) -> None:
    """The options that mirror the Timeline page's controls."""
    add = parser.add_argument
    for name, option in OPTIONS.items():
        flag, about = (
            f"--{name.replace('_', '-')}",
            f"{option.summary} (default: {_DEFAULTS.get(name, 'from the data')})",
        )
        if option.choices:
            add(flag, choices=option.choices, help=about)
        else:
            kind, metavar = (int, "N") if option.whole else (float, "DAYS")
            add(flag, type=kind, metavar=metavar, help=about)
    add("--static", action="store_true", help="one snapshot of everything, whatever the times")
    add("--detector", default=DEFAULT_DETECTOR, help=choices(DETECTORS))
    add_parameters(parser, "--detect", "detector")
    add("--snapshot", type=int, metavar="N", help="whose communities to list (default: the last)")


def run(args: Namespace) -> Output:
    """Build the timeline, and lay out its measures, one snapshot's communities and the events."""
    DETECTORS[args.detector].check(dict(args.detect))
    options = {name: getattr(args, name) for name in [*OPTIONS, "static", "detector"]}
    found = stored(_checked, open_source(args.data), **options, **dict(args.detect))
    number = len(found) if args.snapshot is None else args.snapshot
    if not 1 <= number <= len(found):
        raise InputError(f"--snapshot must be from 1 to {len(found)}, not {number}.")
    table = found.table()
    shown = table.drop(columns=["start", "end"]).set_axis(range(1, len(found) + 1))
    shares = dict.fromkeys(["largest", "coverage", "stability"], "{:.0%}".format)
    largest = sorted(found.events, key=lambda event: -event.size)[:_EVENTS]
    events = [f"  {e.sentence} ({date_range(e.start, e.end)})" for e in sorted(largest)]
    text = [
        _settings(found),
        verdict_in_words(found, found.reliability.verdict) if found.names else "",
        shown.to_string(formatters=shares, float_format="{:.2f}".format, na_rep="–"),
        _communities(found, number - 1),
        "\n".join(
            ["The largest changes that recur in halves of the people:", *events] if events else []
        ),
        *found.notes,
    ]
    members = [snapshot.communities for snapshot in found]
    return Output(
        "\n\n".join(filter(None, text)),
        {
            "options": asdict(found.options),
            "verdict": found.reliability.verdict,
            "snapshots": table.assign(memberships=members, firmness=found.reliability.firmness),
            "names": found.names,
            "events": [_as_json(event) for event in found.events],
            "notes": found.notes,
        },
    )


def _checked(data: Dataset, **options: Any) -> Timeline:
    """A timeline that has been resampled, so that the disk cache keeps that too."""
    found = timeline(data, **options)
    _ = found.reliability
    return found


def _as_json(event: Event) -> dict[str, Any]:
    return event._asdict() | {"start": event.start.isoformat(), "end": event.end.isoformat()}


def _settings(found: Timeline) -> str:
    """The options used, as they would be typed."""
    used = [(name.replace("_", "-"), getattr(found.options, name)) for name in OPTIONS]
    flags = [f"--{n} {v if isinstance(v, str) else f'{v:g}'}" for n, v in used if v is not None]
    name = found.data.name + (" (generated)" if found.data.generated else "")
    return f"{name}, {DETECTORS[found.options.detector].label}: {' '.join(flags)}"


def _communities(found: Timeline, step: int) -> str:
    snapshot, firmness, lines = found[step], found.reliability.firmness[step], []
    for community, size in list(snapshot.sizes.items())[:_COMMUNITIES]:
        titles = found.data.labels_of(snapshot.members(community)[:_TITLES]).values()
        facts = f"{counted(size, found.data.noun)}, {firmness[community]:.0%} firm"
        lines += [
            f"  {found.names[community]} ({facts})",
            f"      {'; '.join(titles)}",
        ]
    return "\n".join([f"The largest communities ({snapshot.label}):", *lines] if lines else [])
