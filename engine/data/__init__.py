"""Data sets: what they hold, the samples, and larger sets to download or generate."""

import lazy_loader

from engine.data.dataset import Dataset, Group, Kind, Scale
from engine.data.person import Person
from engine.data.samples import SAMPLES

__getattr__, _, _ = lazy_loader.attach(__name__, submodules=["downloads", "generate", "plays"])

__all__ = ["SAMPLES", "Dataset", "Group", "Kind", "Person", "Scale"]
