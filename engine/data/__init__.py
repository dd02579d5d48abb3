"""Data sets: what they hold, the samples, and play counts as ratings."""

from engine.data.dataset import Dataset, Group, Kind, Scale
from engine.data.person import Person
from engine.data.samples import SAMPLES

__all__ = ["SAMPLES", "Dataset", "Group", "Kind", "Person", "Scale"]
