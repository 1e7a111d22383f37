"""Table sizes as sheets write them: a heading such as `Points (3-4 players)`, or a cell `4+`."""

import re
from functools import lru_cache
from typing import NamedTuple

from simulate.decks.cells import is_nothing, is_ticked, key

MOST_SEATS = 20
TICKS = "ticks"
"""The limit of a column that is for the table size in play, and ticks the rows to use."""
_PLAYERS = r"(?:players?|seats?|spieler|joueurs?|jugadores|pl|p)"
_SPAN = r"(?<![\d.])(?P<low>\d\d?)(?: ?(?:[-–/&]|to|or) ?(?P<high>\d\d?)|(?P<more> ?\+))?"
_IN_HEADING = [
    re.compile(rf"(?:\b(?:for|at|with|in) )?{form}", re.IGNORECASE)
    for form in (
        rf"{_SPAN}[ _-]?{_PLAYERS}(?![^\W_])(?P<plus>\+)?(?: games?)?",
        rf"\b(?:players?|seats?)[ :›_]+{_SPAN}$",
        r"\b(?P<solo>solo)\b",
    )
]
_IN_CELL = re.compile(rf"{_SPAN}(?: ?{_PLAYERS})?(?P<plus>\+)?(?P<only> only)?", re.IGNORECASE)
_WHO = r"(?:(?:no|number|num)?(?:of)?(?:players?|seats?)(?:count)?)"
_LIMIT = re.compile(rf"(min|max)?(?:imum)?{_WHO}(min|max)?(?:imum)?")
_EVERY = range(1, MOST_SEATS + 1)


class Sized(NamedTuple):
    rest: str
    """The heading without its table size."""
    seats: range

    @property
    def is_open(self) -> bool:
        return self.seats.stop > MOST_SEATS


def _span(found: re.Match[str]) -> range:
    if "solo" in found.groupdict():
        return range(1, 2)
    is_open = found["more"] or found.groupdict().get("plus")
    last = MOST_SEATS if is_open else int(found["high"] or found["low"])
    return range(int(found["low"]), last + 1)


@lru_cache(maxsize=4096)
def sized(heading: str) -> Sized | None:
    """The table sizes that a heading is for, if it names any."""
    for form in _IN_HEADING:
        if found := form.search(heading):
            rest = heading[: found.start()] + heading[found.end() :]
            return Sized(rest.strip(" ()[]:,-_›@"), _span(found))
    return None


def limit_in(heading: str) -> str | None:
    """For a heading such as `Players` or `Min players`: "", "min" or "max"."""
    # "Player" by itself more likely says whose the row is.
    found = _LIMIT.fullmatch(key(heading)) if key(heading) not in ("player", "seat") else None
    return (found[1] or found[2] or "") if found else None


def seats_in(cell: str, limit: str) -> set[int]:
    """The table sizes at which a row is used. ValueError says why the cell does not tell."""
    if limit == TICKS:
        return set(_EVERY) if is_ticked(cell) else set()
    if not cell or is_nothing(cell) or key(cell) in ("all", "any"):
        return set(_EVERY)
    parts = [_IN_CELL.fullmatch(part.strip()) for part in re.split("[,;]", cell)]
    if not all(parts):
        raise ValueError(f"{cell!r} is no table size. Write 3+, 2-4, 2 only, or leave it empty.")
    seats = {size for part in parts if part for size in _span(part)}
    if limit:
        return set(_EVERY[min(seats) - 1 :] if limit == "min" else _EVERY[: max(seats)])
    if cell.isdigit():
        raise ValueError(
            f"is it used with {cell} players or more, or only with {cell}? Write {cell}+ or "
            f"{cell} only, or head the column 'min players'. If it is neither, rename the column."
        )
    return seats
