"""The settings of the Learn page."""

from dataclasses import dataclass

from dashboard.session.settings.fields import setting


@dataclass(frozen=True)
class LearnSettings:
    """`part` is the step within the lesson, and each `edit` is one change to it: "name:value".

    `table` is a teacher's own, as CSV. `answers` are the edits that `student` made to their tasks.
    """

    lesson: str = setting("")
    part: int = setting(1, low=1, high=9)
    edit: tuple[str, ...] = setting(())
    table: str = setting("")
    student: str = setting("")
    answers: tuple[str, ...] = setting(())
