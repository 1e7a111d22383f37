"""`learn`: how does a strong player play this?"""

from evenhand.studies.learn.study import learn

__all__ = ["learn"]
