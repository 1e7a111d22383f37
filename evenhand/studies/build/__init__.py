"""`build`: what is the best deck?"""

from evenhand.studies.build.study import build

__all__ = ["build"]
