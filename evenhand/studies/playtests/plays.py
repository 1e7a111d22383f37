"""One logged play, in the form that every reader gives, and what the readers share."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from evenhand.plans.plan import Plan
from simulate.decks import Column
from simulate.decks.cells import key, listed, read_cell, tidy
from simulate.errors import InputError, suggest

INCOMPLETE = "it is marked as incomplete"
LARGEST_NUMBER = 10**12
_NUMBER = Column("number", float, low=-LARGEST_NUMBER, high=LARGEST_NUMBER)
_POINTS = re.compile(r"(?<=\d) ?(points?|pts?|vps?)\.?$", re.IGNORECASE)
_TERM = re.compile(r"[+-]?\d{1,12}(?:\.\d\d?)?")
_SUM = re.compile(rf"{_TERM.pattern}(?:(?=[+-]){_TERM.pattern})+")

Seat = dict[str, Any]
"""Any of `seat` (from 0), `player`, `new`, `score`, `win`, and the game's labels and metrics."""


@dataclass(slots=True)
class Play:
    """What is not known is absent or None. A label or an ending is its place among the game's."""

    where: str
    """Its file, and its row or number. It never holds a tester's name."""
    seats: list[Seat] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    """Any of `turns`, `minutes`, `end` and the game's metrics."""
    rules: tuple[tuple[str, Any], ...] = ()
    rivals: tuple[str, ...] = ()
    """If bots took part, the strategy in each seat, with "" for the person."""
    unusable: str = ""
    """Why it has to be left out."""
    identity: str = ""
    """The same in every file that has this play."""


@dataclass
class Reading:
    """What the readers are told, and what they have to say."""

    plan: Plan
    logged_as: str | None = None
    notes: dict[str, None] = field(default_factory=dict)

    def note(self, text: str) -> None:
        """Say it once."""
        self.notes[text] = None

    def is_this_game(self, *names: object) -> bool:
        game = self.plan.game
        wanted = [self.logged_as] if self.logged_as else [game.name, game.title]
        return any(key(str(name)) == key(one) for name in names if name for one in wanted if one)

    def other_games(self, origin: str, titles: Iterable[str]) -> InputError:
        """The refusal of a file whose plays, of these games, do not include this one."""
        wanted = self.logged_as or self.plan.setting.title
        held = [title for title, _ in Counter(titles).most_common()]
        if not held:
            return InputError(f"{origin} holds no plays.")
        return InputError(
            f"{origin} has no plays of {wanted!r}.{suggest(wanted, held)} Say what the game is "
            f"called there with --logged-as. It has plays of: {listed(held)}."
        )


def read_number(cell: str) -> Any:
    """None if the cell is empty. A ValueError says what is wrong with it."""
    return read_cell(_NUMBER, cell)


def read_score(cell: str, *, decimal_comma: bool = False) -> Any:
    """A number, `42 VP`, or a sum such as `30+14-2`, which scoring apps keep as it was typed."""
    text = _POINTS.sub("", tidy(cell))
    if _SUM.fullmatch(terms := text.replace(" ", "")):
        return sum(map(float, _TERM.findall(terms)))
    return read_cell(_NUMBER, text, decimal_comma=decimal_comma)


def start_with(seats: list[Seat], first: Seat) -> None:
    """Number the seats from the one that went first. The rest follow if their order is known."""
    start = first.get("seat")
    for seat in seats:
        if start is not None and seat.get("seat") is not None:
            seat["seat"] = (seat["seat"] - start) % len(seats)
        else:
            seat["seat"] = 0 if seat is first else 1 if len(seats) == 2 else None
