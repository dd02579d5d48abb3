"""A sequence of snapshots, and the story that they tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from engine import progress
from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.network import naming, tracking
from engine.network.corating import Interactions
from engine.network.detectors import DETECTORS
from engine.network.layout import Layout, layout
from engine.network.links import OUTSIDE
from engine.network.options import Options
from engine.network.snapshot import Snapshot
from engine.network.windows import Window


@dataclass(frozen=True, eq=False, repr=False)
class Timeline(Sequence[Snapshot]):
    """The snapshots in order of time. Names, events and positions are worked out on first use."""

    data: Dataset
    snapshots: tuple[Snapshot, ...]
    options: Options
    ranges: dict[str, tuple[float, float]]
    """Sensible bounds for `minimum` and `links`, and for `window` and `step` unless static."""
    notes: list[str]
    """Plain sentences to show: why it is static or empty, and any shortlist or sample."""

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
        """What to call each community."""
        return naming.names(self.data, self.snapshots)

    @lazy_property
    def flows(self) -> pd.DataFrame:
        """Items moving between communities: step, source, target, items. -1 is outside."""
        return tracking.flows(self.snapshots)

    @lazy_property
    def events(self) -> list[tracking.Event]:
        """Births, growth, shrinking, merges, splits and deaths, in order of time."""
        return tracking.events(self.snapshots, self.flows, self.names, self.data.noun)

    @lazy_property
    def _layout(self) -> Layout:
        return layout(self.snapshots)

    @property
    def positions(self) -> list[np.ndarray]:
        """For each snapshot, nodes × 2 places on a canvas of 1600 × 900."""
        return self._layout.positions

    @property
    def discs(self) -> list[dict[int, tuple[float, float, float]]]:
        """For each snapshot, the x, y and radius of each community."""
        return self._layout.discs

    def redetected(self, detector: str, **parameters: Any) -> "Timeline":
        """The same links, with another detector's communities."""
        DETECTORS[detector].check(parameters)
        options = replace(self.options, detector=detector, parameters=parameters)
        counted = [
            (Window(s.start, s.end, s.label), Interactions(s.links, s.popularity, s.rated))
            for s in self
        ]
        return replace(self, snapshots=follow(self.data, counted, options), options=options)

    def history(self, item: int) -> list[int | None]:
        """An item position's community in each snapshot; None where it has no link."""
        nodes = [(snapshot, snapshot.node(item)) for snapshot in self]
        return [None if node is None else int(s.community[node]) for s, node in nodes]

    def table(self) -> pd.DataFrame:
        """One row of measures for each snapshot; NaN where a measure has no value."""
        rows = [
            {
                "label": snapshot.label,
                "start": snapshot.start,
                "end": snapshot.end,
                "items": len(snapshot.items),
                "links": len(snapshot.edges),
                "communities": len(snapshot.sizes),
                "largest": snapshot.largest,
                "modularity": snapshot.modularity,
                "baseline": snapshot.baseline,
                "coverage": snapshot.coverage,
                "stability": snapshot.stability,
            }
            for snapshot in self
        ]
        optional = dict.fromkeys(["modularity", "baseline", "stability"], float)
        return pd.DataFrame(rows).astype(optional)

    def __repr__(self) -> str:
        return f"<Timeline of {self.data.name}: {len(self)} snapshots>"


def follow(
    data: Dataset, counted: list[tuple[Window, Interactions]], options: Options, done: float = 0
) -> tuple[Snapshot, ...]:
    """Find each window's communities in turn, under ids that last. Progress starts at `done`."""
    snapshots: list[Snapshot] = []
    partition, unused = None, 0
    for window, (links, popularity, rated, *_) in counted:
        progress.report(done + (1 - done) * len(snapshots) / len(counted), "Finding communities")
        partition = options.detect(links, partition)
        before, sizes = np.full(len(links.items), OUTSIDE), np.empty(0, dtype=int)
        if snapshots:
            before = snapshots[-1].community_of(links.items)
            sizes = np.bincount(snapshots[-1].community)
        community = tracking.carry_ids(before, partition.labels, sizes, unused)[partition.labels]
        unused = max(unused, community.max(initial=-1) + 1)
        stayed = (before == community)[before != OUTSIDE]
        snapshots.append(
            Snapshot(
                *window,
                links=links,
                community=community,
                distributions=partition.distributions,
                popularity=popularity,
                rated=rated,
                stability=float(stayed.mean()) if len(stayed) else None,
                ids=data.items,
                options=options,
            )
        )
    return tuple(snapshots)
