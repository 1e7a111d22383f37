"""`cards`: how strong is each card?"""

from evenhand.studies.cards.study import cards

__all__ = ["cards"]
