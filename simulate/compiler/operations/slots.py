"""The compiled twins of the primitives in `records.raw` that work on many cards at once.

Piles are short, so LLVM's own vector loops would spend their time on the slots left over.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.primitives import twin
from simulate.records import raw

SHORT = ir.IntType(16)


def _spread(builder: Any, number: Any, row: Any) -> Any:
    first = builder.insert_element(row(ir.Undefined), builder.trunc(number, SHORT), I64(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), row.count)(None))


def _at(memory: Memory, span: Any, slot: Any, kind: Any) -> Any:
    builder = memory.builder
    place = memory.beyond(builder.extract_value(span, 0), builder.add(slot, slot))
    return builder.bitcast(place, kind.as_pointer())


def _lanes_below(builder: Any, stop: Any, row: Any) -> Any:
    return builder.icmp_unsigned("<", row(list(range(row.count))), _spread(builder, stop, row))


@twin(raw.hide_cards, types.none)
def hide_cards(memory: Memory, kinds: Any, *values: Any) -> None:
    builder, (*spans, viewer, back) = memory.builder, values
    size, row = builder.extract_value(spans[0], 1), ir.VectorType(SHORT, raw.LANES)
    with cgutils.for_range_slice(builder, I64(0), size, I64(raw.LANES)) as (slot, _):
        cards, viewers, faces, shown_viewers = (_at(memory, span, slot, row) for span in spans)
        used = _lanes_below(builder, builder.sub(size, slot), row)
        seen = builder.load(viewers, align=2)
        bits = builder.and_(seen, _spread(builder, viewer, row))
        is_seen = builder.icmp_unsigned("!=", bits, row(None))
        shown = builder.select(is_seen, builder.load(cards, align=2), _spread(builder, back, row))
        for place, new in ((faces, shown), (shown_viewers, seen)):
            builder.store(builder.select(used, new, builder.load(place, align=2)), place, align=2)


@twin(raw.first_slot, types.int64)
def first_slot(memory: Memory, kinds: Any, cards: Any, card: Any) -> Any:
    builder, row = memory.builder, ir.VectorType(SHORT, raw.LANES)
    size = builder.extract_value(cards, 1)
    found = cgutils.alloca_once_value(builder, size)
    stop = builder.select(builder.icmp_unsigned("<=", card, I64(0xFFFF)), size, I64(0))
    with cgutils.for_range_slice(builder, I64(0), stop, I64(raw.LANES)) as (slot, _):
        some = builder.load(_at(memory, cards, slot, row), align=2)
        matches = builder.icmp_unsigned("==", some, _spread(builder, card, row))
        bits = builder.zext(builder.bitcast(matches, ir.IntType(raw.LANES)), I64)
        first = builder.add(slot, builder.cttz(bits, cgutils.false_bit))
        is_found = builder.icmp_signed("<", first, builder.load(found))
        is_found = builder.and_(is_found, cgutils.is_not_null(builder, bits))
        builder.store(builder.select(is_found, first, builder.load(found)), found)
    return builder.load(found)


@twin(raw.close_gap, types.none)
def close_gap(memory: Memory, kinds: Any, cells: Any, gap: Any) -> None:
    builder, row = memory.builder, ir.VectorType(SHORT, raw.LANES)
    size = builder.extract_value(cells, 1)
    last = builder.sub(size, I64(1))
    with cgutils.for_range_slice(builder, gap, size, I64(raw.LANES)) as (slot, _):
        place, above = (_at(memory, cells, at, row) for at in (slot, builder.add(slot, I64(1))))
        moving = _lanes_below(builder, builder.sub(last, slot), row)
        new = builder.select(moving, builder.load(above, align=2), builder.load(place, align=2))
        builder.store(new, place, align=2)


@twin(raw.list_copies, types.int64)
def list_copies(memory: Memory, kinds: Any, counts: Any, cards: Any) -> Any:
    builder, four, row = memory.builder, ir.VectorType(SHORT, 4), ir.VectorType(SHORT, 8)
    names, room = (builder.extract_value(span, 1) for span in (counts, cards))
    listed = cgutils.alloca_once_value(builder, I64(0))
    with cgutils.for_range_slice(builder, I64(0), names, I64(four.count)) as (first, _):
        some = builder.load(_at(memory, counts, first, four), align=2)
        some = builder.select(
            _lanes_below(builder, builder.sub(names, first), four), some, four(None)
        )
        word = builder.bitcast(some, I64)
        with builder.if_then(cgutils.is_not_null(builder, word)):
            for lane in range(four.count):
                copies = builder.and_(builder.lshr(word, I64(16 * lane)), I64(0xFFFF))
                start = builder.load(listed)
                builder.store(stop := builder.add(start, copies), listed)
                memory.refuse(builder.icmp_signed(">", stop, room), IndexError)
                # Writing a few too many spares the processor a guess at each count.
                run = _spread(builder, builder.add(first, I64(lane)), row)
                builder.store(run, _at(memory, cards, start, row), align=2)
                later = builder.add(start, I64(row.count))
                with cgutils.for_range_slice(builder, later, stop, I64(row.count)) as (slot, _):
                    builder.store(run, _at(memory, cards, slot, row), align=2)
    return builder.load(listed)
