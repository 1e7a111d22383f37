"""Reads this game's plays in an export of BG Stats (JSON) or of BoardGameGeek (XML).

Nobody edits such a file, so a play with a fault is named in the result and the rest are used.
"""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple
from xml.parsers import expat

from evenhand.studies.playtests.columns import read_seat
from evenhand.studies.playtests.plays import (
    INCOMPLETE,
    Play,
    Reading,
    Seat,
    read_score,
    start_with,
)
from reports.stats.playtests.figures import own
from reports.text.playtests import some_of
from reports.text.wording import count
from simulate.decks.cells import is_ticked, key, tidy
from simulate.errors import InputError

_NOT_FOR_STATISTICS = "it is marked as not to be counted in statistics"
_BETWEEN_ROLES = re.compile(r"[/／,]")


class _Entry(NamedTuple):
    """What both formats say of one player, as they wrote it."""

    player: Any
    score: Any
    win: Any
    new: Any
    order: Any
    starts: Any
    roles: tuple[Any, ...]


class _Export:
    def __init__(self, origin: str, reading: Reading) -> None:
        self.origin, self.reading, self.plays = origin, reading, list[Play]()
        self._setting = reading.plan.setting
        self._score = cache(partial(read_score, decimal_comma=True))
        self._labels = cache(self._labels_in)
        self._doubts: dict[str, list[str]] = {}

    def add(self, play: Play, minutes: Any, entries: list[_Entry]) -> None:
        self.plays.append(play)
        play.facts["minutes"] = self._amount(play, "length", minutes)
        play.seats = [self._seat(play, entry) for entry in entries]
        if not (self._setting.cooperative or any(seat["win"] for seat in play.seats)):
            for seat in play.seats:  # The winner was not entered.
                seat["win"] = None
        order = [place for entry in entries if (place := _place(str(entry.order))) is not None]
        if len(set(order)) == len(entries):
            for seat, place in zip(play.seats, order, strict=True):
                seat["seat"] = sum(other < place for other in order)
        first = [place for place, entry in enumerate(entries) if _is_set(entry.starts)]
        if len(first) == 1:
            start_with(play.seats, play.seats[first[0]])

    def _seat(self, play: Play, entry: _Entry) -> Seat:
        seat = {
            "player": tidy(str(entry.player or "")) or None,
            "score": self._number(play, "score", entry.score),
            "win": _is_set(entry.win),
            "new": _is_set(entry.new),
        }
        if self._setting.labels and (roles := "/".join(map(str, filter(None, entry.roles)))):
            if not (labels := self._labels(roles)):
                self._doubt(play, "a role or colour is none of the game's labels")
            seat |= labels
        return seat

    def _labels_in(self, roles: str) -> dict[str, int]:
        words = {key(roles), *map(key, _BETWEEN_ROLES.split(roles))}
        return {
            own(label["name"]): place
            for label in self._setting.labels
            for place, value in enumerate(label["values"])
            if key(value) in words
        }

    def _number(self, play: Play, what: str, typed: Any) -> Any:
        try:
            return None if typed is None else self._score(str(typed))
        except ValueError:
            # The text is not repeated, as it may hold a name.
            self._doubt(play, f"a {what} is not a plain number or a sum")
            return None

    def _amount(self, play: Play, what: str, typed: Any) -> Any:
        """Both formats write 0 for what was not entered."""
        return max(self._number(play, what, typed) or 0, 0) or None

    def add_rounds(self, play: Play, rounds: Any) -> None:
        if "rounds" in self._setting.metrics:
            play.facts[own("rounds")] = self._amount(play, "number of rounds", rounds)

    def _doubt(self, play: Play, cause: str) -> None:
        if not play.unusable:
            self._doubts.setdefault(cause, []).append(play.where)

    def finish(self, titles: Iterable[str]) -> list[Play]:
        if not self.plays:
            raise self.reading.other_games(self.origin, titles)
        for cause, places in self._doubts.items():
            plays = list(dict.fromkeys(places))
            self.reading.note(
                f"In {count(len(plays), 'play')}, {cause}, and was not used: {some_of(plays)}."
            )
        return self.plays


def _is_set(flag: Any) -> bool:
    return flag is True or (bool(flag) and is_ticked(str(flag).strip()))


@cache
def _place(text: str) -> int | None:
    with suppress(ValueError):
        return read_seat(text.strip())
    return None


def _where(origin: str, number: object, date: object) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", str(date))
    return f"{origin}, play {number}" + (f" of {day[0]}" if day else "")


def read_bg_stats(text: str, origin: str, reading: Reading) -> list[Play] | None:
    """None if the text is JSON of another kind."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not valid JSON: {error}.") from None
    if not {"games", "plays"} <= data.keys():
        return None
    export = _Export(origin, reading)
    try:
        games = {str(game["id"]): game for game in data["games"]}
        players = {str(one["id"]): one.get("name") for one in data.get("players") or ()}
        logged = list(data["plays"])
    except (KeyError, TypeError, AttributeError):
        raise InputError(
            f"{origin} is not a whole BG Stats export: it needs lists of 'games', 'players' and "
            "'plays', and an 'id' for each game and player."
        ) from None
    ours = {
        number
        for number, game in games.items()
        if reading.is_this_game(game.get("name"), game.get("bggName"), game.get("bggId"))
    }
    titles = []
    for number, one in enumerate(logged, 1):
        if not isinstance(one, dict) or (game := str(one.get("gameRefId"))) not in games:
            cause = "its 'gameRefId' is none of the file's games"
            export.plays.append(Play(_where(origin, number, ""), unusable=cause))
        elif game in ours:
            _add_bg_stats(export, Play(_where(origin, number, one.get("playDate"))), one, players)
        else:
            titles.append(str(games[game].get("name")))
    return export.finish(titles)


def _add_bg_stats(
    export: _Export, play: Play, logged: Mapping[str, Any], players: Mapping[str, Any]
) -> None:
    on_bgg = logged.get("bggId")
    play.identity = f"bgg {on_bgg}" if on_bgg else str(logged.get("uuid") or "")
    if _is_set(logged.get("incomplete")):
        play.unusable = INCOMPLETE
    elif _is_set(logged.get("ignored")):
        play.unusable = _NOT_FOR_STATISTICS
    scores = logged.get("playerScores") or []
    if not (isinstance(scores, list) and all(isinstance(one, dict) for one in scores)):
        play.unusable, scores = "its 'playerScores' is not a list of players", []
    entries = [
        _Entry(
            players.get(str(one.get("playerRefId"))),
            one.get("score"),
            one.get("winner"),
            one.get("newPlayer"),
            one.get("startPosition") or one.get("seatOrder"),
            one.get("startPlayer"),
            (one.get("role"), one.get("teamRole")),
        )
        for one in scores
    ]
    export.add(play, logged.get("durationMin"), entries)
    export.add_rounds(play, logged.get("rounds"))


def read_bgg(text: str, origin: str, reading: Reading) -> list[Play]:
    """The file may declare no entities, so it cannot grow as it is read, or name other files."""
    export, titles = _Export(origin, reading), list[str]()
    parts: dict[str, list[dict[str, str]]] = {}
    is_ours = cache(reading.is_this_game)

    def refuse_doctype(*_: object) -> None:
        raise InputError(f"{origin} has a DOCTYPE, which BoardGameGeek's plays never have.")

    def check_root(tag: str, _: object) -> None:
        if tag != "plays":
            raise InputError(
                f"{origin} is not BoardGameGeek's plays: it starts with <{tag}>, not <plays>."
            )
        parser.StartElementHandler = start

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "play":
            parts.clear()
        parts.setdefault(tag, []).append(attributes)

    def end(tag: str) -> None:
        if tag != "play" or tag not in parts:
            return
        logged, item = parts["play"][0], parts.get("item", [{}])[0]
        number = logged.get("id", "")
        play = Play(_where(origin, number or len(titles) + 1, logged.get("date")))
        titles.append(item.get("name", ""))
        if not (item.get("name") or item.get("objectid")):
            play.unusable = "it names no game"
            export.plays.append(play)
        elif is_ours(item.get("name"), item.get("objectid")):
            play.identity = f"bgg {number}" if number else ""
            _add_bgg(export, play, logged, parts.get("player", []))

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = check_root, end
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"{origin} is not valid XML: {error}.") from None
    return export.finish(titles)


def _add_bgg(
    export: _Export, play: Play, logged: Mapping[str, str], players: list[dict[str, str]]
) -> None:
    if _is_set(logged.get("incomplete")):
        play.unusable = INCOMPLETE
    elif _is_set(logged.get("nowinstats")):
        play.unusable = _NOT_FOR_STATISTICS
    entries = [
        _Entry(
            one.get("name") or one.get("username"),
            one.get("score"),
            one.get("win"),
            one.get("new"),
            one.get("startposition"),
            one.get("startposition") == "1" and not all(map(_has_position, players)),
            (one.get("color"),),
        )
        for one in players
    ]
    export.add(play, logged.get("length"), entries)


def _has_position(player: Mapping[str, str]) -> bool:
    return bool(player.get("startposition"))
