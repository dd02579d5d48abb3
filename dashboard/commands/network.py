"""`tastemates network`: the item communities of each snapshot, and what happened to them."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from dashboard.commands import Output, add_parameters, choices
from dashboard.sources import open_source
from engine.cache import stored
from engine.errors import InputError
from engine.network import DEFAULT_DETECTOR, DETECTORS, OPTIONS, Snapshot, Timeline, timeline
from engine.text.grammar import counted

_COMMUNITIES, _TITLES, _EVENTS = 10, 3, 10


def add_arguments(parser: ArgumentParser) -> None:
    """The options that mirror the Timeline page's controls."""
    add = parser.add_argument
    for name, option in OPTIONS.items():
        flag, about = f"--{name.replace('_', '-')}", f"{option.summary} (default: from the data)"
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
    found = stored(timeline, open_source(args.data), **options, **dict(args.detect))
    number = len(found) if args.snapshot is None else args.snapshot
    if not 1 <= number <= len(found):
        raise InputError(f"--snapshot must be from 1 to {len(found)}, not {number}.")
    table = found.table()
    shown = table.drop(columns=["start", "end"]).set_axis(range(1, len(found) + 1))
    shares = dict.fromkeys(["largest", "coverage", "stability"], "{:.0%}".format)
    largest = sorted(found.events, key=lambda event: -event.size)[:_EVENTS]
    events = [f"  {found[e.step].label}: {e.sentence}" for e in sorted(largest)]
    text = [
        _settings(found),
        shown.to_string(formatters=shares, float_format="{:.2f}".format, na_rep="–"),
        _communities(found, found[number - 1]),
        "\n".join(["The largest changes:", *events] if events else []),
        *found.notes,
    ]
    members = [snapshot.communities for snapshot in found]
    return Output(
        "\n\n".join(filter(None, text)),
        {
            "options": asdict(found.options),
            "snapshots": table.assign(memberships=members),
            "names": found.names,
            "events": [event._asdict() for event in found.events],
            "notes": found.notes,
        },
    )


def _settings(found: Timeline) -> str:
    """The options used, as they would be typed."""
    used = [(name.replace("_", "-"), getattr(found.options, name)) for name in OPTIONS]
    flags = [f"--{n} {v if isinstance(v, str) else f'{v:g}'}" for n, v in used if v is not None]
    name = found.data.name + (" (generated)" if found.data.generated else "")
    return f"{name}, {DETECTORS[found.options.detector].label}: {' '.join(flags)}"


def _communities(found: Timeline, snapshot: Snapshot) -> str:
    lines = []
    for community, size in list(snapshot.sizes.items())[:_COMMUNITIES]:
        titles = found.data.labels[snapshot.members(community)[:_TITLES]]
        lines += [
            f"  {found.names[community]} ({counted(size, found.data.noun)})",
            f"      {'; '.join(titles)}",
        ]
    return "\n".join([f"The largest communities ({snapshot.label}):", *lines] if lines else [])
