"""A game with its table size, rules and deck settled and checked, and its table laid."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from simulate.decks import Deck, DeckSource, Schema, change_cells, read_deck
from simulate.decks.schema import copies
from simulate.errors import InputError, PlayError, located
from simulate.model.cards import fields_of
from simulate.model.game import Game
from simulate.model.measures import Metric
from simulate.model.piles import Pile
from simulate.model.rules import settle
from simulate.model.table import LOG_LENGTH, LOG_WIDTH
from simulate.records.live import new, set_fields, write
from simulate.records.raw import LANES, record_at
from simulate.records.shapes import Number, interned
from simulate.values import Between, checked

DEFAULT_MAX_TURNS = 10_000


class Variant:
    """`changes` holds rules by name, and cells of the deck as "Card.column"."""

    def __init__(
        self,
        game: Game,
        seats: int | None = None,
        changes: Mapping[str, object] | None = None,
        deck: DeckSource | None = None,
        sheet: str | None = None,
    ) -> None:
        self.game = game
        self.seats = table_size(game, seats)
        cells = {name: value for name, value in (changes or {}).items() if "." in name}
        rules = {name: value for name, value in (changes or {}).items() if name not in cells}
        self.values = settle(game.declared_rules, rules, self.seats)
        self._fields: dict[str, Any] = {}
        self.rules = new(game.shape(game.rules))
        self._fill(seats=self.seats, **self.values)
        self.deck = self._read_deck(deck, sheet, cells)
        self.rows = self.deck.rows if self.deck else ()
        if game.schema:
            self._fill(cards=[fields_of(row, game.schema) for row in self.rows])
        self._ask(game.check)
        self._fill(**self._ask(game.prepare) or {})
        self.sides: tuple[int, ...] = self._sides()
        self.layout = game.layout(self.seats)
        self.card_count = sum(copies(row) for row in self.rows)
        self.decks, self.deck_of = self._sort_into_decks()
        # Any pile has room for every card in the game.
        self.room = max(self.card_count, sum(len(stock) for stock in self.stocks))

    def _fill(self, /, **fields: object) -> None:
        self._fields |= fields
        set_fields(self.rules, **fields)

    def __getstate__(self) -> dict[str, Any]:
        """Another machine gets the rules as they were settled here, and so needs no files."""
        return {
            name: value for name, value in vars(self).items() if name not in ("rules", "layout")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.rules = new(self.game.shape(self.game.rules), **self._fields)
        self.layout = self.game.layout(self.seats)

    def _ask(self, hook: Callable[[Any], Any] | None) -> Any:
        """What one of the game's functions makes of the rules."""
        try:
            return hook(self.rules) if hook else None
        except InputError:
            raise
        except ValueError as refusal:
            raise InputError(
                f"These rules cannot make a game: {str(refusal).rstrip('.')}."
            ) from None
        except Exception as error:
            raise PlayError(located(error)) from error

    def _read_deck(
        self, yours: DeckSource | None, sheet: str | None, cells: Mapping[str, object]
    ) -> Deck | None:
        game = self.game
        if game.schema is None:
            if yours is not None or cells:
                raise InputError(f"{game.name} has no cards, so it has no deck to change.")
            return None
        deck = self._own_deck(game.schema)
        if yours is not None:
            if callable(game.deck):
                raise InputError(
                    f"The cards of {game.name} follow from its rules, not from a sheet."
                )
            deck = read_deck(yours, game.schema, known=deck, sheet=sheet)
        return change_cells(deck, game.schema, cells) if cells else deck

    def _own_deck(self, schema: Schema) -> Deck:
        source: Any = self.game.deck
        if isinstance(source, str | Path):
            source = self.game.folder / source
        return read_deck(self._ask(source) if callable(source) else source, schema)

    def _sides(self) -> tuple[int, ...]:
        sides = list(self._ask(self.game.sides) or range(self.seats))
        if len(sides) != self.seats:
            raise InputError(f"The game gives sides for {len(sides)} seats, but has {self.seats}.")
        return tuple(list(dict.fromkeys(sides)).index(side) for side in sides)

    def _sort_into_decks(self) -> tuple[list[str], list[int]]:
        """The decks that draw piles ask for, and each card's. One without a name takes the rest."""
        asked = [pile.deck.casefold() for pile in self.layout.piles if pile.deck is not None]
        decks = list(dict.fromkeys(asked)) or [""]
        deck_of = []
        for row in self.rows:
            wanted = str(row.get("deck") or "").casefold()
            if wanted not in decks and "" not in decks:
                raise InputError(
                    f"The card {row['name']!r} needs one of these in its deck column: "
                    f"{', '.join(decks)}."
                )
            deck_of.append(decks.index(wanted if wanted in decks else ""))
        return decks, deck_of

    @cached_property
    def stocks(self) -> list[list[int]]:
        """The cards that each pile starts with, before it is shuffled."""
        cards = [card for card, row in enumerate(self.rows) for _ in range(copies(row))]
        return [
            [card for card in cards if self.decks[self.deck_of[card]] == pile.deck.casefold()]
            if pile.deck is not None
            else []
            for pile in self.layout.piles
        ]

    @property
    def spare_at(self) -> int:
        """Where a state's block has room to count and sort the unseen cards."""
        return self.layout.shape.size + 4 * self.room * len(self.layout.piles)

    def new_state(self, *, logged: bool = False) -> Any:
        """An empty table. After it in its block come the piles' slots, spare room and the log."""
        log_at = self.spare_at + 4 * max(
            len(self.rows) + self.room, LANES
        )  # `hide_cards` overruns.
        extra = log_at - self.layout.shape.size + logged * 4 * LOG_WIDTH * LOG_LENGTH
        state = new(
            self.layout.shape,
            extra,
            seat_count=self.seats,
            _turn_limit=self.values.get("max_turns", DEFAULT_MAX_TURNS),
            _log_at=log_at * logged,
        )
        for offset in self.layout.seat_lists:
            write(interned(Number, "q", None), state._block, state._at + offset, self.seats)
        for place in self.layout.places:
            if isinstance(place.default, Metric) and place.default.missing is not None:
                write(place.shape, state._block, state._at + place.offset, place.default.missing)
        for number, (place, pile) in enumerate(
            zip(self.layout.piles, self.piles(state), strict=True)
        ):
            storage = self.layout.shape.size + 4 * self.room * number - place.offset
            set_fields(
                pile, _storage=storage, _room=self.room, _number=number, _seen_by=place.seen_by
            )
        return state

    def piles(self, state: Any) -> list[Pile]:
        """A state's piles, in the order of `layout.piles`."""
        like = new(self.game.shape(Pile))
        return [record_at(state, place.offset, like) for place in self.layout.piles]


def table_size(game: Game, seats: int | None) -> int:
    sizes = game.table_sizes
    size: int = game.usual_seats if seats is None else checked("seats", seats, int, Between())
    if size not in sizes:
        takes = (
            f"{sizes[0]} to {sizes[-1]}"
            if len(sizes) > 1 and sizes.step == 1
            else " or ".join(map(str, sizes))
        )
        raise InputError(f"{game.name} takes {takes} seats, not {size}.")
    return size
