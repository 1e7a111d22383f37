"""`play`: what is it like to play?"""

from evenhand.studies.play.study import play

__all__ = ["play"]
