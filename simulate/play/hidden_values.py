"""Imagining the roles, dice and other numbers that a view hides.

Secrets that depend on each other are a group. A group is filled from a sample table on which it
agrees with all that the seat sees of it. The sample is a new run of the game's own set-up or, for
secrets that change in play, a row noted in random games. `value_survey` makes these tables.
"""

from collections.abc import MutableSequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from simulate.model.streams import Stream
from simulate.model.table import Table
from simulate.play.views import Views
from simulate.records.declare import Array, Int8, Ref, Shared
from simulate.records.raw import never_inline, place_at
from simulate.records.shapes import shape_of

BYTES = shape_of(Annotated[Array[Int8], 1 << 30])


class Member(NamedTuple):
    """A field of a group. A public one is only there for the sample to agree with."""

    offset: int
    size: int
    seen_by: int
    seen_if: int  # Its bit in `Table._also_seen`, or 0.
    field: int  # The same for each seat's copy, if items can be swapped between them.
    item_size: int


class Group(NamedTuple):
    first: int  # Its members are those from here to `stop`.
    stop: int
    tries: int
    first_bucket: int  # With no buckets, it is sampled by set-up.
    stop_bucket: int


class Bucket(NamedTuple):
    """The rows that were noted while up to two numbers of the table had these values."""

    offset: int
    size: int  # 0 matches any table.
    value: int
    second_offset: int
    second_size: int
    second_value: int
    start: int  # In `_noted_rows`.
    rows: int
    width: int


class HiddenValues(Views):
    """The part of the referee that imagines secrets other than cards."""

    _sample: Ref[Any]
    _members: Shared[Member]
    _groups: Shared[Group]  # Those sampled by set-up come first, as buckets may go by them.
    _buckets: Shared[Bucket]
    _noted_rows: Shared[Int8]

    if TYPE_CHECKING:

        def deal(self, state: Table, key: int, has_views: bool = True) -> None: ...

    def _changes_in_play(self, offset: int) -> bool:
        """Whether the secret at an offset is imagined from random games, and not from set-up."""
        return any(
            member.offset == offset
            for group in self._groups
            for member in self._members[group.first : group.stop]
            if group.stop_bucket
        )

    def _imagine_values(self, view: Table, world: Table, rng: Stream) -> None:
        never_inline()
        sample, is_dealt = self._sample, False
        for group in self._groups:
            members = self._members[group.first : group.stop]
            if _sees_all(view, members):
                continue
            agrees, tries = False, 0
            while not agrees and tries < group.tries:
                if group.stop_bucket:
                    self._load_row(group, world, rng)
                elif tries or not is_dealt:  # Groups are independent, so one set-up serves many.
                    self.deal(sample, rng.bits(), False)
                    is_dealt = True
                agrees, tries = _agrees(view, sample, members), tries + 1
            if not agrees:
                _swap_into_place(view, sample, members, rng)
            for member in members:
                if not _sees(view, member):
                    source, target = _bytes_of(sample), _bytes_of(world)
                    for at in range(member.offset, member.offset + member.size):
                        target[at] = source[at]

    def _load_row(self, group: Group, world: Table, rng: Stream) -> None:
        """Write one of the rows of the first bucket that fits the table onto the sample."""
        for bucket in self._buckets[group.first_bucket : group.stop_bucket]:
            if (
                _number_at(world, bucket.offset, bucket.size) == bucket.value
                and _number_at(world, bucket.second_offset, bucket.second_size)
                == bucket.second_value
            ):
                target, at = (
                    _bytes_of(self._sample),
                    bucket.start + bucket.width * rng.below(bucket.rows),
                )
                for member in self._members[group.first : group.stop]:
                    for byte in range(member.size):
                        target[member.offset + byte] = self._noted_rows[at + byte]
                    at += member.size
                return


def _bytes_of(table: Table) -> MutableSequence[int]:
    found: MutableSequence[int] = place_at(table, 0, BYTES)
    return found


def _number_at(table: Table, offset: int, size: int) -> int:
    """A whole number of so many bytes, read as signed."""
    data, number = _bytes_of(table), 0
    for at in range(offset + size - 1, offset - 1, -1):
        number = data[at] if at == offset + size - 1 else number * 256 + data[at] % 256
    return number


def _sees(view: Table, member: Member) -> bool:
    return member.seen_by & view._viewer != 0 or member.seen_if & view._also_seen != 0


def _sees_all(view: Table, members: Array[Member]) -> bool:
    return all(_sees(view, member) for member in members)


def _agrees(view: Table, sample: Table, members: Array[Member]) -> bool:
    seen, sampled = _bytes_of(view), _bytes_of(sample)
    for member in members:
        if _sees(view, member):
            for at in range(member.offset, member.offset + member.size):
                if seen[at] != sampled[at]:
                    return False
    return True


def _swap_into_place(view: Table, sample: Table, members: Array[Member], rng: Stream) -> None:
    """Make a sample agree with the view by exchanging items between the copies of a field.

    That is exact for things dealt from one bag, where waiting for a match would take too long.
    """
    data = _bytes_of(sample)
    for member in members:
        size = member.item_size
        for at in range(member.offset, member.offset + member.size * _sees(view, member), size):
            wanted, found, partner = _number_at(view, at, size), 0, at
            for other in members:
                for there in range(other.offset, other.offset + other.size, other.item_size):
                    # Items that the seat sees, and that come earlier, are in place already.
                    is_free = other.field == member.field and (
                        there >= at or not _sees(view, other)
                    )
                    if is_free and _number_at(sample, there, size) == wanted:
                        found += 1
                        partner = there if rng.below(found) == 0 else partner
            for byte in range(size):
                data[at + byte], data[partner + byte] = data[partner + byte], data[at + byte]
