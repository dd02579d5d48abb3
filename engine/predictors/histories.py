"""Former names, kept until their last users have moved."""

from engine._sparse import batches, row_means
from engine._sparse import repeat_rows as spread
from engine._sparse import top_per_row as strongest
from engine._sparse import with_data as refill
from engine.predictors.model import mean_rating, stack

__all__ = ["batches", "mean_rating", "refill", "row_means", "spread", "stack", "strongest"]
