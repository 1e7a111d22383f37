"""Reads the plays in a sheet that has a row for each seat of each play, or a row for each play."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from evenhand.studies.playtests.cells import NEEDS, Cells, header_row
from evenhand.studies.playtests.columns import (
    DRAWS,
    RULE,
    Heading,
    Headings,
    fields_of,
    read_seat,
    read_win,
)
from evenhand.studies.playtests.plays import INCOMPLETE, Play, Reading, Seat, start_with
from reports.stats.playtests.figures import own
from reports.text.wording import count, listed
from simulate.decks import CellGrid
from simulate.decks.cells import key, quoted
from simulate.errors import InputError

_BETWEEN_WINNERS = re.compile(r"[,;/&+]| and ")


def read_sheets(grids: Sequence[CellGrid], origin: str, reading: Reading) -> list[Play]:
    """Of a workbook, the sheets that have the most of a log's columns."""
    headings = Headings(fields_of(reading.plan))
    fits = [(header_row(grid.rows, headings)[1], not grid.hidden) for grid in grids]
    if not fits or not max(fits)[0]:
        is_empty = not any(any(row) for grid in grids for row in grid.rows)
        raise InputError(f"{origin} {'is empty' if is_empty else 'has no header row'}. {NEEDS}")
    best = [grid for grid, fit in zip(grids, fits, strict=True) if fit == max(fits)]
    if len(grids) > 1:
        read = listed([repr(grid.name) for grid in best])
        reading.note(f"{origin}: of its {len(grids)} sheets, read {read}.")
    for note in (f"{grid.origin}: {note}" for grid in best for note in grid.notes):
        reading.note(note)
    plays = [play for grid in best for play in _Sheet(grid, reading).plays()]
    if not plays:
        raise InputError(f"{origin} has no plays under its header.")
    return plays


class _Sheet:
    def __init__(self, grid: CellGrid, reading: Reading) -> None:
        self.reading, self.setting = reading, reading.plan.setting
        self.cells = cells = Cells(grid, reading)
        self.has_testers_columns = self._find_scores()
        if not {name for name, _ in cells.places} & {"score", "win", "winner", "rank"}:
            raise InputError(f"{cells.origin} has no column of scores or of winners. {NEEDS}")
        self.facts: dict[str, list[Any]] = {}
        self.of_seats: dict[int | None, dict[str, list[Any]]] = {}
        """By the number in their headings, if they have one."""
        self._keep_this_game()
        for (name, number), (place, heading) in cells.places.items():
            columns = self.of_seats.setdefault(number, {}) if heading.field.of_seat else self.facts
            columns[name] = cells.read(place, heading.field)
        self.numbers = sorted(number for number in self.of_seats if number is not None)
        self.plain = self.of_seats.pop(None, {})
        cells.note_unknown_columns()
        cells.refuse_faults()

    def _find_scores(self) -> bool:
        """Scores may stand under `Player 1`, or under the names that the `winner` column has."""
        cells, places = self.cells, self.cells.places
        if any(name == "score" for name, _ in places):
            return False
        score = cells.field("score")
        for name, number in list(places):
            if (
                name == "player"
                and number is not None
                and cells.is_numeric(places[name, number][0])
            ):
                places["score", number] = (places.pop((name, number))[0], Heading(score, number))
        if ("winner", None) not in places or any(name in ("score", "player") for name, _ in places):
            return False
        unknown = cells.unknown_columns().items()
        self.testers = {place: title for place, title in unknown if cells.is_numeric(place)}
        winners = set(map(key, cells.texts(places["winner", None][0])))
        if winners.isdisjoint(map(key, filter(None, self.testers.values()))):
            return False
        places |= {("score", place): (place, Heading(score, place)) for place in self.testers}
        return True

    def _keep_this_game(self) -> None:
        """A column `game` holds either titles or the numbers of the plays."""
        cells, places = self.cells, self.cells.places
        if ("game", None) in places:
            place, _ = places.pop(("game", None))
            titles = _carried_down([text.strip() or None for text in cells.texts(place)])
            ours = {title for title in set(titles) if self.reading.is_this_game(title)}
            if ours:
                if others := sum(title not in ours for title in titles):
                    cells.note(f"skipped {count(others, 'row')} of other games.")
                cells.keep([title in ours for title in titles])
            elif ("play", None) not in places and not self.reading.logged_as:
                places["play", None] = (place, Heading(cells.field("play")))
            elif any(titles) and not cells.is_numeric(place):
                raise self.reading.other_games(cells.origin, filter(None, titles))

    def plays(self) -> list[Play]:
        groups = self._groups()
        self.is_by_seat = not self.numbers and (
            "seat" in self.plain or any(len(rows) > 1 for rows in groups)
        )
        self._settle_wins(groups)
        self._settle_blanks()
        self.first_seat = self._first_seat()
        if not (self.is_by_seat or self.numbers):
            self._settle_whole_tables()
        plays = []
        for rows in groups:
            try:
                plays.append(self._play(rows))
            except ValueError as error:
                self.cells.fault(rows[0], str(error))
        self.cells.refuse_faults()
        return plays

    def _groups(self) -> list[list[int]]:
        """The rows of each play. Its number may be written only once, and start again each day."""
        names = [name for name in ("date", "session", "play") if name in self.facts]
        marks = [_carried_down(self.facts.pop(name)) for name in names]
        has_ids = "play" in names or "session" in names
        is_solo = self.reading.plan.game.table_sizes == range(1, 2)
        if "seat" in self.plain and not (has_ids or is_solo or self.numbers):
            raise InputError(f"{self.cells.origin} has no column 'play'. {NEEDS}")
        is_per_play = "session" in names and "play" not in names and not self.plain
        if self.numbers or is_solo or is_per_play or not has_ids:
            return [[row] for row in range(len(self.cells.numbers))]
        groups: dict[object, list[int]] = {}
        for row, mark in enumerate(zip(*marks, strict=True)):
            groups.setdefault(mark, []).append(row)
            if mark[-1] is None:
                self.cells.fault(row, "it does not say which play it is of.")
        return list(groups.values())

    def _settle_wins(self, groups: list[list[int]]) -> None:
        """A column `winner` says either yes or no of each row, or who won."""
        for columns in (self.plain, *self.of_seats.values()):
            if ranks := columns.pop("rank", None):
                columns.setdefault("win", [rank and rank == 1 for rank in ranks])
        texts = self.facts.get("winner")
        if texts is None or not (self.is_by_seat or self.setting.cooperative):
            return
        filled = set(filter(None, texts))
        marks = {}
        for text in filled:
            with suppress(ValueError):
                marks[text] = read_win(text)
        is_same_in_a_play = all(len({texts[row] for row in rows} - {None}) < 2 for rows in groups)
        has_both = len(filled) > 1 and all(text[0].isdigit() for text in filled)
        names_winners = is_same_in_a_play and (has_both or marks.keys() != filled)
        if self.setting.cooperative or not names_winners:
            place, _ = self.cells.places["winner", None]
            self.plain.setdefault("win", self.cells.read(place, self.cells.field("win")))
            del self.facts["winner"]
            self.cells.refuse_faults()

    def _settle_blanks(self) -> None:
        """Where only the yeses are written, an empty cell is a no."""
        news = [one for one in (self.plain, *self.of_seats.values()) if "new" in one]
        if any(mark is not None for columns in news for mark in columns["new"]):
            for columns in news:
                columns["new"] = list(map(bool, columns["new"]))
        wins = self.plain.get("win", [])
        if self.setting.cooperative and set(wins) == {True, None}:
            self.plain["win"] = list(map(bool, wins))
            self.cells.note("no play is marked as lost, so those not marked as won count as lost.")

    def _first_seat(self) -> int:
        """Whether the sheet counts seats from 0 or from 1."""
        if self.numbers or "seat" in self.plain:
            return int(0 not in (self.numbers or self.plain["seat"]))
        named = set()
        for text in filter(None, {*self.facts.get("winner", ()), *self.facts.get("first", ())}):
            with suppress(ValueError):
                named.add(read_seat(text))
        if named and not named & {0, self.setting.seats}:
            self.cells.note("seat 1 was taken to be the first player.")
        return int(0 not in named)

    def _settle_whole_tables(self) -> None:
        """Each row is a play, and has no cells for single seats."""
        plan = self.reading.plan
        if not self.setting.cooperative:
            if "winner" not in self.facts:
                raise InputError(f"{self.cells.origin} has only one row for each play. {NEEDS}")
            if unused := [self.cells.places[name, None][1].field.heading for name in self.plain]:
                self.cells.note(f"ignored {listed(unused)}, as a row does not say whose that is.")
            self.plain = {}
        if "seats" not in self.facts and plan.seats is None and len(plan.game.table_sizes) > 1:
            self.cells.note(
                f"it does not say how many played, so {self.setting.seats} is assumed. "
                "Add a column 'seats', or give --seats."
            )

    def _play(self, rows: list[int]) -> Play:
        facts = {name: self._shared(name, column, rows) for name, column in self.facts.items()}
        play = Play(f"{self.cells.origin}, row {self.cells.numbers[rows[0]]}", facts=facts)
        is_cut_off = facts.get("end") == len(self.setting.ends) - 1
        if facts.get("incomplete") or facts.get("complete") is False or is_cut_off:
            play.unusable = INCOMPLETE
            return play
        seats = play.seats = self._seats(rows, facts.get("seats"))
        if facts.get("seats") not in (None, len(seats)):
            raise ValueError(f"the play has {facts['seats']} players, but {len(seats)} are listed.")
        if self.is_by_seat and "seat" in self.plain:
            self._check_order(seats)
        if winner := facts.get("winner"):
            self._mark_winners(seats, winner)
        if first := facts.get("first"):
            start_with(seats, self._named(seats, first)[0])
        if not self.setting.cooperative and all(seat.get("win") is False for seat in seats):
            self._mark_winners(seats, "draw")
        changed = [
            (name, value) for name, value in facts.items() if name.startswith(RULE) and value
        ]
        play.rules = (
            *((name.removeprefix(RULE), value) for name, value in changed),
            *(facts.get("rules") or ()),
        )
        return play

    def _shared(self, name: str, column: list[Any], rows: list[int]) -> Any:
        """What holds for a whole play may stand in any or all of its rows."""
        values = {column[row] for row in rows}
        values.discard(None)
        if len(values) > 1:
            numbers = listed([str(self.cells.numbers[row]) for row in rows[:8]])
            heading = self.cells.places[name, None][1].field.heading
            raise ValueError(f"rows {numbers} are one play, but differ in {heading!r}.")
        return values.pop() if values else None

    def _seats(self, rows: list[int], size: int | None) -> list[Seat]:
        seats = [{name: column[row] for name, column in self.plain.items()} for row in rows]
        if self.is_by_seat:
            return seats
        if not self.numbers:
            return [seats[0] | {"seat": seat} for seat in range(size or self.setting.seats)]
        numbered = {
            number: {name: column[rows[0]] for name, column in columns.items()}
            for number, columns in self.of_seats.items()
            if number is not None
        }
        present = [number for number in self.numbers if _is_there(numbered[number])]
        if self.has_testers_columns:
            return [numbered[number] | {"player": self.testers[number]} for number in present]
        last = max(present, default=0) - self.first_seat
        size = max(last + 1, size or min(self.reading.plan.game.table_sizes))
        shared = seats[0] if self.setting.cooperative else {"new": seats[0].get("new")}
        return [
            shared | {"seat": seat} | numbered.get(seat + self.first_seat, {})
            for seat in range(size)
        ]

    def _check_order(self, seats: list[Seat]) -> None:
        given = [seat["seat"] for seat in seats if seat["seat"] is not None]
        if len(set(given)) < len(given) or max(given, default=0) >= len(seats) + self.first_seat:
            raise ValueError(
                f"this play has {count(len(seats), 'row')}, for the seats "
                f"{listed([*map(str, given)])}. Give it one row for each seat, from "
                f"{self.first_seat} up."
            )
        for seat in seats:
            seat["seat"] = None if seat["seat"] is None else seat["seat"] - self.first_seat

    def _mark_winners(self, seats: list[Seat], text: str) -> None:
        if key(text) in DRAWS or key(text) == "nobody":
            winners = seats
        elif (
            self.is_by_seat or self.numbers or text[0].isdigit() or any(self._matches(seats, text))
        ):
            winners = self._named(seats, text)
        else:
            self.cells.note("a winner's name says nothing without the names in each seat.")
            return
        for seat in seats:
            seat["win"] = any(seat is winner for winner in winners)

    def _named(self, seats: list[Seat], text: str) -> list[Seat]:
        """The seats that a cell names: by player, label or number, and one or several."""
        found = []
        for part in [text] if any(self._matches(seats, text)) else _BETWEEN_WINNERS.split(text):
            name = part.strip()
            if not (matches := next(filter(None, self._matches(seats, name)), None)):
                raise ValueError(f"{quoted(name)} is no player or seat of this play.")
            if matches[1:] and not self._is_side(name):
                raise ValueError(f"{quoted(name)} could be more than one seat of this play.")
            found += matches
        return found

    def _matches(self, seats: list[Seat], name: str) -> Iterator[list[Seat]]:
        yield [seat for seat in seats if seat.get("player") and key(seat["player"]) == key(name)]
        for label in self.setting.labels:
            places = [at for at, value in enumerate(label["values"]) if key(value) == key(name)]
            yield [seat for seat in seats if seat.get(own(label["name"])) in places]
        with suppress(ValueError):
            number = read_seat(name) - self.first_seat
            yield [seat for seat in seats if seat.get("seat") == number]

    def _is_side(self, name: str) -> bool:
        sides = (label["values"] for label in self.setting.labels if label.get("side"))
        return key(name) in map(key, next(sides, ()))


def _carried_down(values: list[Any]) -> list[Any]:
    return list(accumulate(values, lambda above, value: above if value is None else value))


def _is_there(seat: Seat) -> bool:
    """An empty seat may still have an unticked box."""
    return any(value is not None and value is not False for value in seat.values())
