"""`tune`: which rules give the game that I want?"""

from evenhand.studies.tune.study import tune

__all__ = ["tune"]
