"""Reading data sets from files and tables, and writing tables that spreadsheets can open."""

from engine.io.export import safe_csv
from engine.io.loading import load

__all__ = ["load", "safe_csv"]
