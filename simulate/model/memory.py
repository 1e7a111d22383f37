"""Where each part of a state's block of memory lies, and the making of an empty table."""

from functools import cached_property
from typing import Any

from simulate.model.knowledge.memory import HEAD_BYTES
from simulate.model.knowledge.told import WORD
from simulate.model.layout import Layout
from simulate.model.measures import Metric
from simulate.model.piles import EVERYONE, Pile
from simulate.model.table import LOG_LENGTH, LOG_WIDTH
from simulate.records.components import Rows
from simulate.records.live import new, set_fields, write, write_defaults
from simulate.records.raw import LANES, LINE, longs_at
from simulate.records.shapes import HEAD, Items, Number, Shape, interned

MOST_ROOM = 0xFFFF
FEW_CARDS = LINE // 2  # With no more in the game, all the slots are copied in one go.


class MemoryMap:
    """What follows the state: items of Each fields, lists, pools, slots, spare room and the log.

    So a bigger deck or table needs no compiling. `room` is the most cards that a pile can hold.
    """

    def __init__(self, layout: Layout, names: int, room: int, rows: Rows) -> None:
        if FEW_CARDS < room < MOST_ROOM - LINE:
            room = _in_whole_lines(2 * room) // 2
        self.layout, self.names, self.room, self.rows = layout, names, room, rows
        self.hidden = [pile for pile in layout.piles if pile.seen_by != EVERYONE]
        places = len(self.hidden) + 1
        self.lists_at = layout.size
        self.pools_at = self.lists_at + 8 * layout.seats * bool(layout.own_decks)
        self.slots_at = _in_whole_lines(self.pools_at + 2 * places * (layout.seats + 2 + names))
        self.slots_end = self.slots_at + 4 * room * len(layout.piles)
        self.words = -(-names // WORD)
        self._memories_at = self.slots_end + 8 * -(-room * (2 + self.words) // 4)
        self._memory_size = (HEAD_BYTES + 8 * -(-room * (4 + len(layout.piles)) // 4)) * bool(room)
        self.spare_at = self._memories_at + layout.seats * self._memory_size
        self._directory_at = self.spare_at + 4 * (room + LANES)  # Two lists of cards.
        self._piles_at = self._directory_at + 8 * len(layout.piles)
        self._log_at = self._piles_at + 8 * -(-len(layout.piles) // 2)

    def piles(self, state: Any) -> list[Pile]:
        """A state's piles, in the order of `layout.piles`."""
        return [state._block.part(one.shape, state._at + one.offset) for one in self.layout.piles]

    def new_state(self, turn_limit: int, logged: bool) -> Any:
        shape, empty = self.layout.shape, self._empty_state._block.bytes
        state = new(shape, self._log_at - shape.size + logged * 4 * LOG_WIDTH * LOG_LENGTH)
        for start, stop in ((0, self.layout.size), (self._directory_at, self._log_at)):
            state._block.bytes[start:stop] = empty[start:stop]
        state._block.rows = self.rows
        state._turn_limit, state._log_at = turn_limit, self._log_at * logged
        return state

    @cached_property
    def _empty_state(self) -> Any:
        layout = self.layout
        state = new(
            layout.shape,
            self._log_at - layout.shape.size,
            seat_count=layout.seats,
            _lists_at=self.lists_at * bool(layout.own_decks),
        )
        self._place_per_row(state)
        for offset in layout.seat_lists:
            write(interned(Number, "q", None), state._block, state._at + offset, layout.seats)
        for place in layout.places:
            if isinstance(place.default, Metric) and place.default.missing is not None:
                write(place.shape, state._block, state._at + place.offset, place.default.missing)
        self._place_piles(state)
        return state

    def _place_per_row(self, state: Any) -> None:
        """Point each Each at its items, and give those their length and their defaults."""
        block, whole = state._block, interned(Number, "q", None)
        for offset, items in self.layout.per_row.items():
            start, count = state._at + items.offset, items.shape.limit
            write(whole, block, state._at + offset, items.offset - HEAD - offset)
            write(whole, block, start - HEAD, count)
            write_defaults(items.shape, block, start)
            if isinstance(items.default, int | float):
                cells = _within(items.shape)
                for at in range(0, items.shape.size * isinstance(cells, Number), cells.size):
                    write(cells, block, start + at, items.default)

    def _place_piles(self, state: Any) -> None:
        layout, pools = self.layout, state._pools._at - state._at
        places = {pile.offset: place for place, pile in enumerate(self.hidden, 1)}
        entries: list[list[int]] = [[] for _ in range(layout.seats)]
        for number, (place, pile) in enumerate(zip(layout.piles, self.piles(state), strict=True)):
            cards_at = self.slots_at + 4 * self.room * number
            set_fields(
                pile,
                _storage=cards_at - place.offset,
                _room=self.room,
                _place=places.get(place.offset, 0),
                _number=number,
                _seen_by=place.seen_by,
                _knowledge_at=pools - place.offset,
                _owner=place.owner,
            )
            longs_at(state, self._piles_at, len(layout.piles))[number] = place.offset - pools
            if place.owner >= 0:
                size_at = place.offset + place.shape.fields["_size"].offset
                entries[place.owner] += [size_at - pools, cards_at - pools]
        directory = longs_at(state, self._directory_at, 2 * len(layout.piles))
        for index, entry in enumerate(entry for own in entries for entry in own):
            directory[index] = entry
        set_fields(
            state._pools,
            _start=self.pools_at - pools,
            _directory=self._directory_at - pools,
            _tracked=(1 << layout.seats) - 1,
            _seats=layout.seats,
            _places=len(self.hidden) + 1,
            _own_piles=len(entries[0]) // 2,
            _names=self.names,
            _piles=len(layout.piles),
            _piles_at=self._piles_at - pools,
            _memories_at=self._memories_at - pools,
            _memory_size=self._memory_size,
        )
        told = state._pools._told
        start = self.slots_end - (told._at - state._at)
        set_fields(told, _start=start, _words=self.words, _names=self.names)


def _in_whole_lines(size: int) -> int:
    return -(-size // LINE) * LINE


def _within(shape: Shape) -> Shape:
    """What an array holds, or an array of arrays."""
    return _within(shape.item) if isinstance(shape, Items) and not shape.grows else shape
