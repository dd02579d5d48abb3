"""People who are in no data set: what to ask them, and how to read what they bring."""

from engine.guests.elicitation import Questionnaire, telling_items
from engine.guests.histories import MOST_EXPORT_BYTES, History, ImportedRow, read_history
from engine.guests.ratings import STARS, convert, edited, known_ratings
from engine.guests.title_matching import Match, Titles

__all__ = [
    "MOST_EXPORT_BYTES",
    "STARS",
    "History",
    "ImportedRow",
    "Match",
    "Questionnaire",
    "Titles",
    "convert",
    "edited",
    "known_ratings",
    "read_history",
    "telling_items",
]
