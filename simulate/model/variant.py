"""A game with its table size, rules and deck settled and checked, and its table laid."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from simulate.decks import Deck, DeckSource, Sheets
from simulate.decks.changes import locate
from simulate.decks.schema import copies
from simulate.errors import InputError, PlayError, located
from simulate.model.game import Game
from simulate.model.goals import Goal, Winner, implied_goal, lowest_wins, may_win_or_lose
from simulate.model.layout import RESERVED, Layout, SeatLabel
from simulate.model.lists import Brings, Lists, OwnDecks, lists_in
from simulate.model.maps.building import Board, boards_of, fields_of
from simulate.model.memory import MOST_ROOM, MemoryMap
from simulate.model.piles import Pile
from simulate.model.rules import as_fields, settle
from simulate.model.sheets import DECK, TableReader, check_rows, fields_in, fill
from simulate.records.components import Rows
from simulate.records.live import new, set_fields
from simulate.values import Between, checked

DEFAULT_MAX_TURNS = 10_000
IN_THE_BOX = "box"  # In the deck column, a card that no draw pile takes.


class Variant:
    """`changes` holds rules by name, cells as "Row.column", and files for tables by their names.

    Where seats bring their own decks, `lists` are those in play, and `brings` fixes each seat's.
    """

    def __init__(
        self,
        game: Game,
        seats: int | None = None,
        changes: Mapping[str, object] | None = None,
        deck: DeckSource | None = None,
        sheet: Sheets = None,
        lists: Lists | None = None,
        brings: Brings | None = None,
    ) -> None:
        self.game = game
        self.seats = table_size(game, seats)
        cells = {name: value for name, value in (changes or {}).items() if "." in name}
        rules = {name: value for name, value in (changes or {}).items() if name not in cells}
        files = {name: rules.pop(name) for name in game.tables if name in rules}
        self.values = settle(game.declared_rules, rules, self.seats)
        self._fields: dict[str, Any] = {}
        self.rules = new(game.shape(game.rules))
        self._fill(seats=self.seats, **as_fields(game.declared_rules, self.values, self.seats))
        reader = TableReader(game, self.rules, self._ask, files, deck, sheet)
        self.sheets = reader.read(cells)
        """Every table as it was read, the deck last and called "cards"."""
        self.yours = set(reader.yours)
        """Those of them that the user gave."""
        self.deck = self.sheets.get(DECK)
        self.rows = self.deck.rows if self.deck else ()
        self._cells = fields_in(game, self.seats, self.sheets)
        fill(game, self.rules, self.sheets, self._cells)
        check_rows(game, self.rules, self.sheets)
        self._fill(**{name: fields_of(name, board) for name, board in self.boards.items()})
        self._ask(game.check)
        self._fill(**self._ask(game.prepare) or {})
        self.sides: tuple[int, ...] = self._sides()
        self.layout = self._new_layout()
        if game.sides and (label := self.layout.side_label):
            raise InputError(
                f"The game has `sides`, and the label `{label.name}` has `side=True`. Keep `sides` "
                "if they are known before the deal, and otherwise the label."
            )
        self.card_count = sum(copies(row) for row in self.rows)
        self.own_decks = self._own_decks(lists, brings, reader.cells.get(DECK, {}))
        self._sort_into_decks()
        # Any pile has room for every card in the game.
        stocked, brought = sum(map(len, self.stocks)), max(map(sum, self.lists.values()), default=0)
        self.room = min(MOST_ROOM, stocked + sum(self.box) + self.seats * brought)
        self._lay_out()

    def bringing(self, brings: Brings | None) -> Variant:
        """The variant with these lists for its seats. It shares all else, so nothing is read."""
        assert self.own_decks
        other = object.__new__(Variant)
        vars(other).update(vars(self), own_decks=(own_decks := self.own_decks.bringing(brings)))
        label = self.layout.labels[self.list_label]._replace(values=own_decks.in_play)
        other.layout = copy.copy(self.layout)
        other.layout.labels = self.layout.labels | {label.name: label}
        return other

    @property
    def tables(self) -> dict[str, Deck]:
        """The tables of components, without the deck."""
        return {name: self.sheets[name] for name in self.game.tables}

    @property
    def components(self) -> Rows:
        """The rows of each table of components, by their class."""
        rows: Rows = self.rules._block.rows
        return rows

    @property
    def boards(self) -> dict[str, Board]:
        """The maps and grids, by their fields of the rules."""
        return boards_of(self.game.rules, self.components)

    def names(self, table: type) -> list[str]:
        return [row.name for row in self.components[table]]

    def _new_layout(self) -> Layout:
        return self.game.layout(self.seats, {table: self.names(table) for table in self.components})

    def _lay_out(self) -> None:
        self.memory = MemoryMap(self.layout, len(self.rows), self.room, self.components)
        if self.own_decks:
            name, layout = self.list_label, self.layout
            if name in (*RESERVED, *layout.labels, *layout.seat_metrics):
                raise InputError(
                    f"The results call each seat's list `{name}`, and have such a column already: "
                    "rename or remove the other."
                )
            offsets = [self.memory.lists_at + 8 * seat for seat in range(self.seats)]
            layout.labels[name] = SeatLabel(name, self.own_decks.in_play, "", False, offsets)

    @cached_property
    def goal(self) -> Goal:
        game = self.game
        if game.goal or self.seats > 1 or not game.score:
            return Goal(game.goal or Goal.WIN)
        return implied_goal(game.winners)

    @property
    def has_winners(self) -> bool:
        """False in a game for score that nobody wins, or that has no rivals and is never lost."""
        if self.goal is Goal.WIN:
            return True
        has_rivals, winners = len(set(self.sides)) > 1, self.game.winners
        return bool(winners - {Winner.NOBODY}) if has_rivals else may_win_or_lose(winners)

    @cached_property
    def lower_is_better(self) -> bool | None:
        """Whether a player wants a low score, for its own sake or because it wins.

        It is None where the rules pick the winners themselves. A `Worker` then finds out.
        """
        if self.goal is not Goal.WIN:
            return self.goal is Goal.LOW_SCORE
        if not self.game.score or lowest_wins(self.game.winners):
            return bool(self.game.score)
        is_open = {Winner.PICKED, Winner.UNKNOWN} & self.game.winners and len(set(self.sides)) > 1
        return None if is_open else False

    @property
    def lists(self) -> dict[str, list[int]]:
        """The copies of each card in each list that seats can bring, if they bring any."""
        return self.own_decks.counts if self.own_decks else {}

    @property
    def list_label(self) -> str:
        """The label under which the results give each seat's list."""
        return self.game.lists if isinstance(self.game.lists, str) else "deck"

    def _fill(self, /, **fields: object) -> None:
        self._fields |= fields
        set_fields(self.rules, **fields)

    def __getstate__(self) -> dict[str, Any]:
        """Another machine gets the rules as they were settled here, and so needs no files."""
        remade = ("rules", "layout", "memory")
        return {name: value for name, value in vars(self).items() if name not in remade}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.rules = new(self.game.shape(self.game.rules))
        fill(self.game, self.rules, self.sheets, self._cells)
        set_fields(self.rules, **self._fields)
        self.layout = self._new_layout()
        self._lay_out()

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

    def _own_decks(
        self, lists: Lists | None, brings: Brings | None, cells: Mapping[str, object]
    ) -> OwnDecks | None:
        game = self.game
        if not self.layout.own_decks:
            if lists or brings or game.lists:
                raise InputError(
                    f"The seats of {game.name} bring no decks of their own, so it takes no lists. "
                    "For that, a seat needs a field such as `library: OwnDeck`."
                )
            return None
        if not (self.deck and game.schema):
            raise InputError("A game with an OwnDeck needs a `deck` that describes the cards.")
        # A change to a card's count holds for every list that the card is in.
        cards = {str(row["name"]): row for row in self.rows}
        counted = [cell for cell in cells if cell.rpartition(".")[2].strip().lower() == "count"]
        changed = [locate(cell, cards, game.schema)[0] for cell in counted]
        own = lists_in(self.deck, game.lists or (), game.schema)
        recounted = {card: copies(cards[card]) for card in changed}
        return OwnDecks(own, self.deck, self.seats, lists, brings, recounted)

    def _sides(self) -> tuple[int, ...]:
        sides = list(self._ask(self.game.sides) or range(self.seats))
        if len(sides) != self.seats:
            raise InputError(f"The game gives sides for {len(sides)} seats, but has {self.seats}.")
        return tuple(list(dict.fromkeys(sides)).index(side) for side in sides)

    def _sort_into_decks(self) -> None:
        """Find each card's deck, the cards that each pile starts with, and those left in the box.

        A pile that names no deck takes the rest. A draw pile takes no card of the game's lists.
        """
        piles, own_decks = self.layout.piles, self.layout.own_decks
        drawn = [pile.deck.casefold() for pile in piles if pile.deck is not None]
        brought = [pile.named_deck.casefold() for pile in own_decks]
        self.decks = decks = list(dict.fromkeys(drawn + brought)) or [""]
        self.deck_of: list[int] = []
        self.box: list[int] = []
        cards = []
        for card, row in enumerate(self.rows):
            wanted = str(row.get("deck") or "").casefold()
            deck = wanted if wanted in decks else ""
            is_listed = any(counts[card] for counts in self.lists.values())
            allowed = brought if is_listed else decks + [""] * (wanted == IN_THE_BOX)
            if deck not in allowed:
                raise InputError(
                    f"The card {row['name']!r} needs one of these in its deck column: "
                    f"{', '.join(name or 'nothing' for name in dict.fromkeys(allowed))}."
                )
            self.deck_of.append(decks.index(deck) if deck in decks else 0)
            is_stocked = deck in drawn and not is_listed
            self.box.append(0 if is_stocked else copies(row))
            cards += [card] * (copies(row) * is_stocked)
        self.stocks: list[list[int]] = [
            [card for card in cards if decks[self.deck_of[card]] == pile.deck.casefold()]
            if pile.deck is not None
            else []
            for pile in piles
        ]

    @property
    def spare_at(self) -> int:
        """The size of a state with all its cards. Spare room follows."""
        return self.memory.spare_at

    def new_state(self, *, logged: bool = False) -> Any:
        """An empty table, with an empty box."""
        return self.memory.new_state(self.values.get("max_turns", DEFAULT_MAX_TURNS), logged)

    def piles(self, state: Any) -> list[Pile]:
        """A state's piles, in the order of `layout.piles`."""
        return self.memory.piles(state)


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
