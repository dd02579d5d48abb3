"""People who are in no data set: what to ask them, and how to read what they bring."""

from engine.guests.elicitation import Questionnaire, telling_items
from engine.guests.histories import History, read_history
from engine.guests.ratings import STARS, convert, edited, known_ratings
from engine.guests.title_matching import Titles

__all__ = [
    "STARS",
    "History",
    "Questionnaire",
    "Titles",
    "convert",
    "edited",
    "known_ratings",
    "read_history",
    "telling_items",
]
