"""`choices`: what is each option worth? `cards` weighs the cards that are bought the same way."""

from evenhand.studies.choices.study import choices

__all__ = ["choices"]
