"""Charts as plain descriptions, and the one drawing of them that pages and files share."""

from engine.figures.charts import PALETTE
from engine.figures.pictures import Picture

__all__ = ["PALETTE", "Picture"]
