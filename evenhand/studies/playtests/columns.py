"""The columns that a game's log may have, how each is read, and which a heading stands for."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from evenhand.plans.plan import Plan
from evenhand.studies.playtests.plays import read_number, read_score
from reports.stats.playtests.figures import own
from simulate.decks import Column
from simulate.decks.cells import check_filled, is_nothing, is_number, key, quoted, read_cell, tidy
from simulate.decks.sizes import MOST_SEATS
from simulate.errors import unknown

RULE = "rule."
DRAWS = frozenset(("draw", "drawn", "tie", "tied", "shared"))
_WON = DRAWS | {"w", "win", "wins", "won", "winner", "victory"}
_LOST = frozenset(("l", "loss", "lose", "lost", "loser", "defeat"))
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SEAT = re.compile(r"(?:seat|player|p)? ?#?(\d\d?)(?:\.0*|st|nd|rd|th)?", re.IGNORECASE)
_MINUTES = re.compile(r"(?<=\d) ?(m|mins?|minutes?)\.?$", re.IGNORECASE)
_BETWEEN_RULES = re.compile(r"[;\n]|,(?=[^,=]*=)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_OTHER_UNIT = re.compile(r"\b(h|hrs?|hours?|s|secs?|seconds?|rounds?|turns?)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*?)(seat|player|p|)(\d\d?)(\D*)")


class Field(NamedTuple):
    name: str
    """Its key in a play or a seat."""
    heading: str
    read: Callable[[str], Any]
    """From a cell that is not empty. A ValueError says what is wrong with it."""
    of_seat: bool = False
    synonyms: str = ""
    meaning: str = ""
    """For the template, which has only the columns that have one."""


def read_mark(cell: str) -> Any:
    return read_cell(Column("mark", bool), cell)


def read_win(cell: str) -> bool:
    """Any share of a win counts."""
    if key(cell) in _WON | _LOST:
        return key(cell) in _WON
    if is_number(cell) and 0 <= (share := float(cell.replace(",", "."))) <= 1:
        return share > 0
    return bool(read_mark(cell))


def read_seat(cell: str) -> int:
    if key(cell) in _ORDINALS:
        return _ORDINALS.index(key(cell)) + 1
    if not (found := _SEAT.fullmatch(cell)):
        raise ValueError(f"{quoted(cell)} is not a place in order, such as 1 or 2.")
    return int(found[1])


def _read_id(cell: str) -> str:
    return re.sub(r"(?<=\d)\.0$", "", cell.casefold())


def _read_minutes(cell: str) -> Any:
    if ":" in cell:
        raise ValueError(f"{quoted(cell)} could be hours or minutes. Write it in minutes.")
    column = Column("minutes", float, low=0, high=10**6)
    return read_cell(column, _MINUTES.sub("", cell)) or None


def _read_score(cell: str) -> Any:
    if re.fullmatch(r"\d[\d ]*-[\d -]+", cell):  # More likely two players' scores than a sum.
        raise ValueError(f"{quoted(cell)} is not one score. Give each seat a row or a column.")
    return read_score(cell)


def _read_rules(cell: str) -> tuple[tuple[str, str], ...]:
    changes = [part.rpartition("=") for part in _BETWEEN_RULES.split(cell) if part.strip()]
    if not all(name.strip() for name, _, _ in changes):
        raise ValueError(f"{quoted(cell)} is not of the form NAME=VALUE; NAME=VALUE.")
    return tuple((name.strip(), value.strip()) for name, _, value in changes)


def _one_of(what: str, values: Sequence[str]) -> Callable[[str], int]:
    places = {key(value): place for place, value in enumerate(values)}

    def read(cell: str) -> int:
        if cell not in values and key(cell) not in places:
            raise unknown(what, cell, values)
        return values.index(cell) if cell in values else places[key(cell)]

    return read


def fields_of(plan: Plan) -> list[Field]:
    """In the template's order."""
    setting = plan.setting
    ends = setting.ends[:-1]
    return [
        Field(
            "play",
            "play",
            _read_id,
            synonyms="playid playno playnumber playtest gameid gameno gamenumber match matchid",
            meaning="The play's number, the same in each of its rows",
        ),
        Field(
            "seat",
            "seat",
            read_seat,
            True,
            "turnorder order seatorder startposition seatno seatnumber",
            "1 for the first player, 2 for the second, and so on" * (plan.game.seats != 1),
        ),
        Field("player", "player", str, True, "name playername tester", "Who it was"),
        Field(
            "new",
            "new",
            read_mark,
            True,
            "newplayer isnew firstplay firsttime firstgame beginner newcomer",
            "yes if they were new to the game",
        ),
        *(
            Field(own(name), name, _one_of(name, values), True, "", f"One of: {', '.join(values)}")
            for name, values in ((label["name"], label["values"]) for label in setting.labels)
        ),
        Field(
            "score",
            "score",
            _read_score,
            True,
            f"{key(setting.score_name)} points pts vp vps victorypoints finalscore total "
            "totalscore teamscore",
            f"Their {setting.score_name} at the end" * bool(plan.game.score),
        ),
        Field(
            "win",
            "win",
            read_win,
            True,
            "won iswinner victory",
            "yes for each winner, and no for the others" * setting.has_winners,
        ),
        *(
            Field(own(name), name, read_number, True, "", meaning or name)
            for name, meaning in setting.seat_metrics.items()
        ),
        Field(
            "turns",
            "turns",
            partial(read_cell, Column("turns", int, low=0, high=10**9)),
            synonyms="totalturns turncount numberofturns",
            meaning="The turns of all players together",
        ),
        Field(
            "minutes",
            "minutes",
            _read_minutes,
            synonyms="mins duration durationmin durationminutes playtime",
            meaning="How long it took, without teaching",
        ),
        Field(
            "end",
            "end",
            _one_of("ending", setting.ends),
            synonyms="ending endedby",
            meaning=f"One of: {', '.join(ends)}" * (len(ends) > 1),
        ),
        *(
            Field(own(name), name, read_number, False, "", meaning or name)
            for name, meaning in setting.metrics.items()
        ),
        Field(
            "rules",
            "rules",
            _read_rules,
            synonyms="changes rulechanges",
            meaning="Rules that differed, as NAME=VALUE; NAME=VALUE" * bool(setting.rules),
        ),
        Field("winner", "winner", str, synonyms="winners result outcome winningseat winnerseat"),
        Field("rank", "rank", read_seat, True, "place placing"),
        Field("first", "first player", str, synonyms="first startplayer startingplayer wentfirst"),
        Field(
            "seats",
            "seats",
            partial(read_cell, Column("seats", int, low=1, high=MOST_SEATS)),
            synonyms="players playercount numplayers numberofplayers noofplayers tablesize",
        ),
        Field("game", "game", str, synonyms="gamename title"),
        Field("date", "date", _read_id, synonyms="day"),
        Field("session", "session", _read_id),
        Field("incomplete", "incomplete", read_mark, synonyms="unfinished abandoned"),
        Field("complete", "complete", read_mark, synonyms="completed finished"),
        *(Field(RULE + name, name, str) for name in setting.rules),
    ]


def read_value(field: Field, cell: str) -> Any:
    """None for a cell that is empty, or says as much."""
    text = tidy(cell.replace("\n", ";") if field.name == "rules" else cell)
    if not text or (is_nothing(text) and not field.name.startswith(own(""))):
        return None
    check_filled(text)
    try:
        return field.read(text)
    except ValueError:
        if is_nothing(text):  # Only now, since a label may have a value called "none".
            return None
        raise


class Heading(NamedTuple):
    field: Field
    number: int | None = None
    """The seat that it is for, in a sheet with a row for each play: `Score 2`, `P2 score`."""
    is_synonym: bool = False


class Headings:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.known = {
            word: Heading(one, None, True) for one in fields for word in one.synonyms.split()
        }
        # Where names clash, the game's labels and metrics win, and its rules lose.
        for one in sorted(fields, key=_claim):
            self.known[key(one.heading)] = Heading(one)

    def of(self, title: str) -> Heading | None:
        if not 0 < len(title) < 100:
            return None
        # "Duration (hours)" is not the minutes.
        plain = _ASIDE.sub(lambda aside: aside[0] * bool(_OTHER_UNIT.search(aside[0])), title)
        for word in (key(title), key(plain)):
            if found := self.known.get(word) or self._numbered(word):
                return found
        return None

    def _numbered(self, word: str) -> Heading | None:
        if not (parts := _NUMBERED.fullmatch(word)):
            return None
        before, whose, number, after = parts.groups()
        for rest in (before + after, before + whose + after, "player" * (not before + after)):
            found = self.known.get("win" if rest == "winner" else rest)
            if found and found.field.of_seat and rest != "seat" and (before or whose or after):
                return found._replace(number=int(number))
        return None


def _claim(field: Field) -> int:
    return -1 if field.name.startswith(RULE) else int(field.name.startswith(own("")))
