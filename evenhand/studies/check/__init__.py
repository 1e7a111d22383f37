"""`check`: does this game obey the engine's contract?"""

from evenhand.studies.check.study import check

__all__ = ["check"]
