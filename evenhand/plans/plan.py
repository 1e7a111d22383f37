"""From a user's options to a checked plan. Bad input is refused here, before any compiling."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from evenhand.plans.decoding import decoded
from evenhand.plans.shell import command_line
from reports.stats.setting import Setting
from reports.text.phrases import rule_text
from simulate.decks import DeckSource, Sheets, Snapshot
from simulate.decks.changes import Tables
from simulate.decks.schema import Doubt
from simulate.errors import InputError
from simulate.loading import load_game
from simulate.model.game import Game
from simulate.model.lists import Brings, Lists, sources_of
from simulate.model.rules import as_plain, settle
from simulate.model.sheets import DECK, tables_in
from simulate.model.strategy import Bot
from simulate.model.streams import LARGEST_SEED
from simulate.model.variant import Variant
from simulate.play.digests import code_digest, data_digest
from simulate.play.match import Match
from simulate.values import Between, checked, plain
from strategies.card_names import with_cards_found
from strategies.catalog import Entrant, bot_for, default_strategy, quick_strategy

GameName = str | Path | Game
Players = Entrant | Sequence[Entrant] | None
MOST_GAMES = 10**12
TRAININGS = 5
"""How often players who learn are trained further for a figure that is to be compared."""


@dataclass(frozen=True, eq=False)
class Plan:
    """What is to be played. `dataclasses.replace` gives another plan on the same deals."""

    game: Game
    typed: str
    """The game's name or file."""
    entrants: tuple[Bot, ...]
    """One for all seats, or one for each."""
    seed: int
    seed_chosen: bool = False
    seats: int | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Rules, cells of the tables, and files in place of whole tables."""
    deck: DeckSource | None = None
    sheet: Sheets = None
    rotate: bool = True
    lists: Lists | None = None
    """The decks in play, where seats bring their own."""
    brings: Brings | None = None
    """Which of them each seat brings. By default one at random."""
    original: Plan | None = field(default=None, repr=False)
    """The plan as the user gave it. Every plan that is made from that one keeps it."""
    trainings: range | None = None
    """The further trainings of its learned players, among which a task shares its deals.

    With None they are adapted once, and only to other rules than those given. With an empty range
    they play as they first learned.
    """
    files: Snapshot = field(default_factory=Snapshot, repr=False)
    """The sheets as they were first read. Every plan that is made from this one shares them."""

    @cached_property
    def match(self) -> Match:
        """Raises InputError if the plan cannot be played."""
        given = len(self.entrants)
        seats = given if self.seats is None and given > 1 else self.seats
        try:
            with self.files.in_use():
                variant = Variant(
                    self.game, seats, self.changes, self.deck, self.sheet, self.lists, self.brings
                )
        except InputError as refusal:
            if seats == self.seats or seats in self.game.table_sizes:
                raise
            raise InputError(f"{given} players were given, but {refusal}") from None
        if given not in (1, variant.seats):
            raise InputError(
                f"{given} players were given for {variant.seats} seats. "
                "Give one for all, or one for each."
            )
        bots = tuple(with_cards_found(bot, variant) for bot in self.entrants)
        return Match(variant, bots * (variant.seats // given), self.seed, self.rotate)

    @property
    def variant(self) -> Variant:
        return self.match.variant

    @cached_property
    def tables(self) -> Tables:
        """The deck and the other tables, in which to look for a cell."""
        return tables_in(self.game, self.variant.seats, self.variant.sheets)

    def card_cell(self, card: str, column: str) -> str:
        """How a change gives this cell of the deck, though another table may have the name too."""
        return self.tables.address(DECK, card, column)

    def changed(self, changes: Mapping[str, Any]) -> Plan:
        """The same deals under more changes to the rules or the tables' cells."""
        return replace(self, changes={**self.changes, **changes})

    def bringing(self, brings: Brings) -> Plan:
        """The same deals with these lists for the seats. It is quick, as nothing is read again."""
        plan = replace(self, brings=brings)
        vars(plan)["match"] = replace(self.match, variant=self.variant.bringing(brings))
        return plan

    def for_comparing(self) -> Plan:
        """The plan, with the same further trainings for it and for every plan made from it."""
        return replace(self, trainings=range(TRAININGS)) if self.trainings is None else self

    def unadapted(self) -> Plan:
        """The plan, with players who keep to what they first learned under any rules."""
        return replace(self, trainings=range(0))

    def seeded(self, seed: int) -> Plan:
        """The plan, and the one that it was made from, with another seed."""
        return replace(
            self, seed=seed, original=self.original and replace(self.original, seed=seed)
        )

    def deals(self, games: object) -> int:
        """The whole deals that hold so many games."""
        wanted: int = checked("games", games, int, Between(1, MOST_GAMES))
        return -(-wanted // self.match.rotations)

    @property
    def cost(self) -> float:
        """The time that a move takes on average, in random moves."""
        return sum(bot.cost for bot in self.entrants) / len(self.entrants)

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed in the user's sheets, and is doubtful in the game's own."""
        variant, notes = self.variant, list[str]()
        for name, table in variant.sheets.items():
            where = f"{table.origin}: " * bool(variant.tables)
            notes += (
                [where + note for note in table.notes] if name in variant.yours else table.doubts
            )
        return notes

    @property
    def doubts(self) -> list[str]:
        """Those of the notes that may well point to a slip."""
        doubtful = tuple(
            note
            for one in self.variant.sheets.values()
            for note in one.notes
            if isinstance(note, Doubt)
        )
        return [note for note in self.notes if note.endswith(doubtful)]

    def command(self, study: str, *files: str, **options: object) -> str:
        """The command line for a study of this plan. A list repeats its option."""
        shared = {
            "player": [bot.name for bot in self.entrants],
            "seats": self.seats,
            "set": [f"{name}={self._as_typed(name)}" for name in self.changes],
            "deck": self.deck is not None and _file_or(self.deck, "YOUR-DECK.csv"),
            "sheet": self.sheet,
            "list": [
                name if source is None else _file_or(source, f"{name}.txt")
                for name, source in sources_of(self.lists or ()).items()
            ],
            "no_rotate": not self.rotate,
            "seed": self.seed,
        }
        words = ["evenhand", study, self.typed, *files, *_words(shared | options)]
        return decoded(command_line(words))

    def _as_typed(self, name: str) -> str:
        if name in self.game.tables:
            return _file_or(self.changes[name], f"YOUR-{name.upper()}.csv")
        return rule_text(plain(self.changes[name]))

    def digest(self, players: Sequence[Bot]) -> str:
        """A hash of the game's code and data, and of these players' code."""
        return code_digest(self.game, players) + data_digest(self.variant)

    def setting_for(self, study: str, **options: object) -> Setting:
        """The setting, with the command that makes this study again."""
        return replace(self.setting, command=self.command(study, **options))

    @cached_property
    def setting(self) -> Setting:
        game, variant, layout = self.game, self.variant, self.variant.layout
        deck_source = (
            None if not variant.deck else "yours" if DECK in variant.yours else game.deck_source
        )
        metrics: dict[str, Any] = {place.name: place.default for place in layout.metrics}
        seat_metrics: dict[str, Any] = {
            name: places[0].default for name, places in layout.seat_metrics.items()
        }
        lists = _lists_in_play(variant)
        return Setting(
            game=decoded(self.typed),
            title=game.title or game.name,
            credit=game.credit,
            seats=variant.seats,
            sides=variant.sides,
            players=tuple(bot.name for bot in self.match.bots),
            rotations=self.match.rotations,
            seed=self.seed,
            seed_chosen=self.seed_chosen,
            rules=as_plain(variant.values),
            rule_notes=rule_notes(game, variant.seats),
            assumptions=[{"source": source, "text": text} for source, text in game.assumptions],
            deck=[dict(row) for row in variant.rows] if variant.deck else None,
            tables={name: [*map(dict, one.rows)] for name, one in variant.tables.items()},
            doubts=self.doubts,
            deck_source=deck_source,
            deck_follows_rules=callable(game.deck),
            ends=tuple(map(plain, game.ends)),
            metrics={name: one.meaning for name, one in metrics.items()},
            seat_metrics={name: one.meaning for name, one in seat_metrics.items()},
            optional_metrics=tuple(
                name for name, one in (metrics | seat_metrics).items() if one.missing is not None
            ),
            sources=tuple(name for name, one in (metrics | seat_metrics).items() if one.source),
            labels=[
                {"name": one.name, "meaning": one.meaning, "chosen": one.chosen}
                | {"values": list(one.values.values())}
                | ({"side": True} if one.side else {})
                | ({"lists": lists} if lists and one.name == variant.list_label else {})
                for one in layout.labels.values()
            ],
            series=[
                {"name": one.name, "meaning": one.meaning, "by_seat": one.by_seat}
                for one in layout.series
            ],
            goal=variant.goal.value,
            has_winners=variant.has_winners,
            score_name=game.score_name,
            seconds_per_turn=game.seconds_per_turn,
            clock=game.clock,
            digest=self.digest(self.entrants),
        )


def _file_or(source: object, placeholder: str) -> str:
    """What was given in Python has no file to name in a command."""
    return str(fspath(source)) if isinstance(source, str | PathLike) else placeholder


def _lists_in_play(variant: Variant) -> dict[str, dict[str, int]]:
    cards = [str(row["name"]) for row in variant.rows]
    return {
        name: {card: count for card, count in zip(cards, variant.lists[name], strict=True) if count}
        for name in (variant.own_decks.in_play.values() if variant.own_decks else ())
    }


def _words(options: Mapping[str, object]) -> Iterable[str]:
    for name, given in options.items():
        flag = {"player": "-p", "games": "-n"}.get(name, "--" + name.replace("_", "-"))
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                yield from [flag] if value is True else [flag, str(value)]


def rule_notes(game: Game, seats: int) -> list[dict[str, Any]]:
    defaults = as_plain(settle(game.declared_rules, {}, seats))
    return [
        {"name": name, "default": defaults[name], "source": rule.source, "meaning": rule.meaning}
        for name, rule in game.declared_rules.items()
    ]


def bots_for(game: Game, players: Players, *, quick: bool = False) -> tuple[Bot, ...]:
    """A bot for each player. Different functions that share a name are numbered.

    With none given it is the strongest, or with `quick` one that needs no training.
    """
    entrants = list(players) if isinstance(players, list | tuple) else [players]
    if players is None or not entrants:
        entrants = [quick_strategy(game) if quick else default_strategy(game)]
    bots: dict[object, Bot] = {}
    for entrant in entrants:
        if (key := _identity(entrant)) not in bots:
            bot = bot_for(game, entrant)  # type: ignore[arg-type]
            bot = replace(bot, name=decoded(bot.name))
            taken = bot.name in [other.name for other in bots.values()]
            bots[key] = replace(bot, name=f"{bot.name} ({len(bots) + 1})") if taken else bot
    return tuple(bots[_identity(entrant)] for entrant in entrants)


def _identity(entrant: object) -> object:
    return entrant.strip() if isinstance(entrant, str) else id(entrant)


def make_plan(
    game: GameName,
    players: Players = None,
    seats: int | None = None,
    seed: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    rotate: bool = True,
    *,
    lists: Lists | None = None,
    playable: bool = True,
    quick_player: bool = False,
) -> Plan:
    """A plan from the options that all studies share. With `playable`, it is checked at once."""
    if sheet and deck is None:
        raise InputError("A sheet was named, but no deck to find it in.")
    loaded = load_game(game)
    plan = Plan(
        loaded,
        loaded.name if isinstance(game, Game) or not str(game).endswith(".py") else str(game),
        bots_for(loaded, players, quick=quick_player),
        secrets.randbelow(10**6)
        if seed is None
        else checked("seed", seed, int, Between(0, LARGEST_SEED)),
        seed is None,
        seats,
        dict(rules or {}),
        deck,
        sheet,
        rotate,
        lists or None,
    )
    plan = replace(plan, original=plan)
    if playable:
        plan.match  # noqa: B018
    return plan
