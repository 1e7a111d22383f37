"""`explore`: sliders in a notebook, with figures that follow them."""

from evenhand.interactive.explore.start import explore

__all__ = ["explore"]
