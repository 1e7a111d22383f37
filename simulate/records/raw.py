"""The few operations that are written twice: here for Python, and in `compiler.operations`.

Only the engine calls them, and offsets are its own. Everything else is written once, on top.
"""

import ctypes
from collections.abc import Iterable, Mapping, MutableSequence, Sequence
from typing import Any, TypeVar, cast

T = TypeVar("T")
WORD = 1 << 64
LANES = 16
LINE = 64  # The bytes in a line of the processor's cache.
TEXT_SEED, TEXT_FACTOR = 0x4BF29CE484222325, 0x100000001B3
MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
APART: set[Any] = set()


def shorts_at(record: Any, offset: int, length: int) -> MutableSequence[int]:
    """Unsigned 16-bit numbers, so many bytes on from the start of a record."""
    block = record._block
    first = (record._at - block.start + offset) // 2
    cells: MutableSequence[int] = block.shorts[first : first + length]
    return cells


def longs_at(record: Any, offset: int, length: int) -> MutableSequence[int]:
    """Signed 32-bit numbers, so many bytes on from the start of a record."""
    cells: MutableSequence[int] = record._block.cells(record._at + offset, length, "i")
    return cells


def int_at(record: Any, offset: int) -> int:
    return ctypes.c_int64.from_address(record._at + offset).value


def bool_at(record: Any, offset: int) -> bool:
    return ctypes.c_bool.from_address(record._at + offset).value


def float_at(record: Any, offset: int) -> float:
    return ctypes.c_double.from_address(record._at + offset).value


def record_at(record: Any, offset: int, like: T) -> T:
    """The record of the same class as `like`, so many bytes on from the start of another."""
    return cast("T", record._block.part(cast("Any", like)._shape, record._at + offset))


def copy_record(source: Any, to: Any) -> None:
    ctypes.memmove(to._at, source._at, source._shape.size)


def copy_bytes(source: Any, to: Any, size: int) -> None:
    ctypes.memmove(to._at, source._at, size)


def copy_run(source: Any, to: Any, offset: int, size: int) -> None:
    """Copy the bytes that lie so far on from one record, to as far on from another."""
    ctypes.memmove(to._at + offset, source._at + offset, size)


def copy_lines(source: Any, to: Any, offset: int, size: int) -> None:
    """As `copy_run`, but rounded up to whole lines, which is quicker for a short run."""
    copy_run(source, to, offset, -(-size // LINE) * LINE)


def clear_bytes(record: Any, offset: int, size: int) -> None:
    ctypes.memset(record._at + offset, 0, size)


def resize(items: Any, size: int) -> None:
    """Set the length of a List, leaving its items as they are."""
    items._resize(size)


def detached(value: T) -> T:
    """A value that shares no memory with any field, so that it can be stored over one."""
    held: Any = value
    if hasattr(held, "_detached"):
        held = held._detached()
    elif isinstance(held, Mapping):
        held = held.copy()  # type: ignore[attr-defined]
        for key, item in held.items():
            held[key] = detached(item)
    elif type(held) is tuple:
        held = tuple(map(detached, held))
    elif isinstance(held, Iterable) and not isinstance(held, tuple | set | frozenset | str):
        held = [detached(item) for item in held]
    return cast("T", held)


def thawed(record: T) -> T:
    """A frozen dict or set as one that may be changed."""
    frozen: Any = record
    return cast("T", frozen._block.part(frozen._shape.thawed, frozen._at))


def reset_item(items: Any, place: int) -> None:
    """Make an item as it started: zero, empty, or a record of defaults."""
    items._reset(place)


def distinct(numbers: Iterable[int]) -> Iterable[int]:
    """Each number once, in the order first met. Only for looping over."""
    return dict.fromkeys(numbers)


def hide_cards(
    cards: Sequence[int],
    viewers: Sequence[int],
    faces: MutableSequence[int],
    shown_viewers: MutableSequence[int],
    viewer: int,
    back: int,
) -> None:
    """Copy slots to `faces`, with `back` for each card that lacks the bit `viewer`.

    Compiled, it reads and puts back up to `LANES` slots past the end of each of the four.
    """
    for slot, (card, seen) in enumerate(zip(cards, viewers, strict=True)):
        faces[slot], shown_viewers[slot] = card if seen & viewer else back, seen


def first_slot(cards: Sequence[int], card: int) -> int:
    """The lowest slot that holds this card, or else one past the last.

    Compiled, it reads up to `LANES` slots past the end.
    """
    return next((slot for slot, other in enumerate(cards) if other == card), len(cards))


def close_gap(cells: MutableSequence[int], slot: int) -> None:
    """Move each number above a slot down by one. The slot must be among them.

    Compiled, it reads and puts back up to `LANES` slots past the end.
    """
    cells[slot : len(cells) - 1] = cells[slot + 1 :]


def list_copies(counts: Sequence[int], cards: MutableSequence[int]) -> int:
    """Start `cards` with each card as often as it is counted, and return how many that is.

    Compiled, it may write up to 8 more, and it reads up to 3 past the end of `counts`.
    """
    copies = [card for card, count in enumerate(counts) for _ in range(count)]
    for slot, card in enumerate(copies):
        cards[slot] = card
    return len(copies)


def whole(choice: T) -> T:
    """Compiles only for a whole number, where returning 1.5 would be cut down to 1 unasked."""
    return choice


def never_inline() -> None:
    """Keep the function that calls this out of its own callers, so that they stay small."""


def seldom_called() -> None:
    """As `never_inline`, and its callers are laid out for the way that does not call it."""


def compiled_apart(function: T) -> T:
    """Compile this function once for all games, and not until a game first calls it.

    It takes whole numbers, and records that are the same in every game. It returns a whole number
    or nothing. Its annotations say which.
    """
    APART.add(function)
    return function


def is_raised(flag: Any) -> bool:
    """Read a record's first byte afresh, as another thread may have set it."""
    return ctypes.c_bool.from_address(flag._at).value


def wrapping(start: int, steps: int, stride: int) -> int:
    """`start + steps * stride`, wrapped to a signed 64-bit number."""
    return (start + steps * stride + WORD // 2) % WORD - WORD // 2


def scramble(number: int) -> int:
    """The SplitMix64 finaliser: 64 well-mixed bits from any 64."""
    number %= WORD
    for shift, factor in MIXERS:
        number = (number ^ number >> shift) * factor % WORD
    return wrapping(number, 0, 0)


def scaled(bits: int, bound: int) -> int:
    """64 random bits as a number below `bound`. No outcome is off by more than 2**-64."""
    return bits % WORD * bound >> 64


def clear_record(record: Any) -> None:
    ctypes.memset(record._at, 0, record._shape.size)


def offset_in(root: Any, part: Any) -> int:
    """How many bytes on from one record or sequence another starts."""
    return int(part._at - root._at)


def place_at(root: Any, offset: int, shape: Any) -> Any:
    """The record or sequence of this shape, so many bytes on from the start of another."""
    return root._block.part(shape, root._at + offset)


def text_key(text: str) -> int:
    """A hash of some text. Compiled, that of a literal costs nothing."""
    key = TEXT_SEED
    for letter in text:
        key = wrapping(0, key ^ ord(letter), TEXT_FACTOR)
    return key


def fail(explain: Any, *values: Any) -> None:
    """Raise the error that `explain(*values)` makes. Only Python calls it, so it may use text."""
    raise explain(*values)
