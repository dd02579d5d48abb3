"""The parts of the Compare page."""

from pathlib import Path

STYLE = Path(__file__).with_name("compare.css")
