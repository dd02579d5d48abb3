"""Data sets: reading files, the samples, and play counts as ratings."""

from engine.data.dataset import Dataset, Group, Kind, Scale
from engine.data.export import safe_csv
from engine.data.loading import load
from engine.data.person import Person
from engine.data.samples import SAMPLES

__all__ = ["SAMPLES", "Dataset", "Group", "Kind", "Person", "Scale", "load", "safe_csv"]
