"""The lessons, in the order that they are taught. Each calls the engine for all of its maths."""

from dashboard.views.learn.lessons import (
    communities,
    deciding,
    gaps,
    over_time,
    plays,
    sparsity,
    trust,
    unhappy,
)

LESSONS = {
    module.LESSON.key: module.LESSON
    for module in (sparsity, plays, gaps, deciding, unhappy, trust, communities, over_time)
}
