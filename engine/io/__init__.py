"""Reading data sets from files and tables, and writing tables that spreadsheets can open."""

from engine.io.export import safe_csv
from engine.io.loading import load, read_scores, read_votes
from engine.io.options import Question

__all__ = ["Question", "load", "read_scores", "read_votes", "safe_csv"]
