"""Results to hand over: a report, a CSV and a link."""

from dashboard.views.report.button import report_button

__all__ = ["report_button"]
