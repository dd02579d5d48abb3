"""The lessons, in the order that they are taught. Their models and measures are the engine's."""

from dashboard.views.learn.lessons import (
    cold,
    communities,
    deciding,
    gaps,
    over_time,
    plays,
    popularity,
    ranking,
    score,
    sparsity,
    trust,
    unhappy,
)

_SYLLABUS = (
    *(deciding, unhappy),  # choosing, from ratings that are given
    *(score, sparsity, gaps, cold, popularity, plays),  # predicting
    *(ranking, trust),  # judging
    *(communities, over_time),  # the item network
)
LESSONS = {module.LESSON.key: module.LESSON for module in _SYLLABUS}
