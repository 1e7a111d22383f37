"""A map or a grid as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Drawing:
    """Places and links go by their positions in these lists."""

    names: Sequence[str]
    links: Sequence[tuple[int, int]]
    points: Sequence[tuple[float, float]] | None = None
    """Without them, linked places are laid out near each other."""
    tile: str | None = None
    """For a grid, "square" or "hexagon"."""
    link_names: Sequence[str] = ()
    tables: Sequence[str] = ()
    """That of the places, and that of the links if they have one."""
