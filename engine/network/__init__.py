"""The item network: its snapshots, their communities, and how those change."""

from engine.network.building import timeline
from engine.network.detectors import DEFAULT_DETECTOR, DETECTORS
from engine.network.events import Event
from engine.network.options import OPTIONS, Options
from engine.network.partitions import detect_communities
from engine.network.resampling import Reliability
from engine.network.snapshot import Snapshot
from engine.network.timelines import Timeline

__all__ = [
    "DEFAULT_DETECTOR",
    "DETECTORS",
    "OPTIONS",
    "Event",
    "Options",
    "Reliability",
    "Snapshot",
    "Timeline",
    "detect_communities",
    "timeline",
]
