"""A sequence of snapshots, and the story that they tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine import progress
from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network import audiences, naming, resampling, tracking
from engine.network.detectors import DETECTORS
from engine.network.events import Event
from engine.network.evidence import Linked
from engine.network.links import OUTSIDE
from engine.network.options import Options
from engine.network.resampling import Reliability
from engine.network.snapshot import Snapshot
from engine.network.windows import Window
from engine.text.grammar import counted


@dataclass(frozen=True, eq=False, repr=False)
class Timeline(Sequence[Snapshot]):
    """The snapshots of the item network in order of time, from `engine.timeline`.

    `reliability`, `events` and `table` resample the users on first use, which takes about five
    times as long as making the timeline did.

    Attributes
    ----------
    data : Dataset
        What it was made from.
    options : Options
        Its settings, as given or as derived from the data.
    notes : list of str
        Sentences to show: why it is static or empty, and any shortlist or sample.

    Examples
    --------
    >>> import engine
    >>> found = engine.timeline(engine.load("classroom"))
    >>> found
    <Timeline of classroom: 1 snapshot>
    >>> found.reliability.verdict
    'thin'
    """

    data: Dataset
    snapshots: tuple[Snapshot, ...]
    options: Options
    notes: list[str]

    def __getitem__(self, step: Any) -> Any:
        return self.snapshots[step]

    def __len__(self) -> int:
        return len(self.snapshots)

    @property
    def static(self) -> bool:
        """Whether the data has no history to show."""
        return self.options.window is None

    @lazy_property
    def names(self) -> dict[int, str]:
        """A distinct name for each community, true of it in every snapshot that has it."""
        return naming.names(self.data, self.snapshots)

    @lazy_property
    def flows(self) -> pd.DataFrame:
        """Items moving between communities: step, source, target, items. -1 is outside."""
        return tracking.flows(self.snapshots)

    @lazy_property
    def reliability(self) -> Reliability:
        """What halves of the users and shuffled ratings say of these communities."""
        return resampling.assess(self.snapshots, self.names, resampling.resample(self.snapshots))

    @property
    def events(self) -> list[Event]:
        """The changes that recur when the users are resampled, in order of time."""
        return self.reliability.events

    def redetected(self, detector: str, **parameters: Any) -> "Timeline":
        """Find the communities of the same links with another detector.

        Parameters
        ----------
        detector : str
            A key of `engine.DETECTORS`.
        **parameters
            The detector's own.

        Returns
        -------
        Timeline

        Raises
        ------
        InputError
            If the detector or a parameter is unknown.
        """
        DETECTORS[detector].check(parameters)
        options = replace(self.options, detector=detector, parameters=parameters)
        windows, found = [s.window for s in self], [s.linked for s in self]
        return replace(self, snapshots=follow(self.data, windows, found, options), options=options)

    def history(self, item: str | int) -> list[int | None]:
        """Follow an item through the snapshots.

        Parameters
        ----------
        item : str
            An item's id.

        Returns
        -------
        list
            Its community in each snapshot, or None where it has no link.

        Raises
        ------
        InputError
            If the data has no such item.
        """
        position = self.data.positions([item])
        homes = [int(snapshot.community_at_positions(position)[0]) for snapshot in self]
        return [None if home == OUTSIDE else home for home in homes]

    def trends(self, before: int = 0, after: int = -1) -> pd.DataFrame:
        """Find the communities that rose or fell in popularity between two snapshots.

        Parameters
        ----------
        before, after : int, default the first and the last
            The snapshots' places in the timeline.

        Returns
        -------
        pandas.DataFrame
            By community, from the greatest rise to the greatest fall: the share of each window's
            ratings, `before` and `after`, that went to the items which it has in either. Only
            changes by a fifth or more in 99% of resamples of the users are listed.

        Raises
        ------
        InputError
            If there is no such snapshot.
        """
        for step in before, after:
            if not -len(self) <= step < len(self):
                raise InputError(
                    f"There is no snapshot {step}: they run from 0 to {len(self) - 1}."
                )
        return audiences.trends(self[before], self[after])

    def table(self) -> pd.DataFrame:
        """Measure each snapshot.

        Returns
        -------
        pandas.DataFrame
            A row for each: its `label`, `start` and `end`; its numbers of `people`, `items`,
            `links` and `communities`; `largest`, `modularity`, `coverage` and `stability` as on
            `Snapshot`; and `baseline` and `agreement` as on `Reliability`. NaN is no value.
        """
        checked = self.reliability
        rows = [
            {
                "label": snapshot.label,
                "start": snapshot.start,
                "end": snapshot.end,
                "people": snapshot.people,
                "items": len(snapshot.community),
                "links": len(snapshot.edges),
                "communities": len(snapshot.sizes),
                "largest": snapshot.largest,
                "modularity": snapshot.modularity,
                "baseline": checked.baseline[step],
                "agreement": checked.agreement[step],
                "coverage": snapshot.coverage,
                "stability": snapshot.stability,
            }
            for step, snapshot in enumerate(self)
        ]
        optional = dict.fromkeys(["modularity", "baseline", "agreement", "stability"], float)
        return pd.DataFrame(rows).astype(optional)

    def __repr__(self) -> str:
        return f"<Timeline of {self.data.name}: {counted(len(self), 'snapshot')}>"


def follow(
    data: Dataset, windows: list[Window], found: list[Linked], options: Options, done: float = 0
) -> tuple[Snapshot, ...]:
    """Find each window's communities in turn, under ids that last. Progress starts at `done`."""
    snapshots: list[Snapshot] = []
    partition, unused, founders = None, 0, np.empty(0, dtype=int)
    for window, linked in zip(windows, found, strict=True):
        progress.report(done + (1 - done) * len(snapshots) / len(windows), "Finding communities")
        items = linked.links.items
        partition = options.detect(linked.links, partition)
        before, sizes = np.full(len(items), OUTSIDE), np.empty(0, dtype=int)
        if snapshots:
            before = snapshots[-1].community_at_positions(items)
            sizes = np.bincount(snapshots[-1].community)
        is_founder = np.isin(items, founders)
        ids = tracking.carry_ids(before, partition.labels, is_founder, sizes, unused)
        community = ids[partition.labels]
        founders = items[(is_founder & (before == community)) | (community >= unused)]
        unused = max(unused, community.max(initial=-1) + 1)
        stayed = (before == community)[before != OUTSIDE]
        stability = float(stayed.mean()) if len(stayed) else None
        snapshots.append(
            Snapshot(data, window, linked, community, partition.distributions, stability, options)
        )
    return tuple(snapshots)
