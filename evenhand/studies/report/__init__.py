"""`report`: the whole balance review."""

from evenhand.studies.report.study import report

__all__ = ["report"]
