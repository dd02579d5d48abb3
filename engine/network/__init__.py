"""The item network: co-rating snapshots, their communities, and how those change."""

from engine.network.building import timeline
from engine.network.corating import SAME_RATING, SAME_TIME
from engine.network.correlation import community_correlations, neighbours
from engine.network.detectors import DEFAULT_DETECTOR, DETECTORS
from engine.network.layout import CANVAS
from engine.network.links import OUTSIDE
from engine.network.options import OPTIONS, Options
from engine.network.partitions import detect_communities
from engine.network.snapshot import Snapshot
from engine.network.timelines import Timeline
from engine.network.tracking import Event
from engine.network.windows import ROUND_DAYS

__all__ = [
    "CANVAS",
    "DEFAULT_DETECTOR",
    "DETECTORS",
    "OPTIONS",
    "OUTSIDE",
    "ROUND_DAYS",
    "SAME_RATING",
    "SAME_TIME",
    "Event",
    "Options",
    "Snapshot",
    "Timeline",
    "community_correlations",
    "detect_communities",
    "neighbours",
    "timeline",
]
