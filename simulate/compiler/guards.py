"""Compiled code that stops a loop which does not end, and recursion which goes too deep."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simulate.compiler import clock
from simulate.compiler.operations.memory import I64, Memory
from simulate.records.routine import OVERDUE

# Python allows 1,000 frames, and a round of recursion may take several.
DEEPEST = 200
DEPTH_BITS = 16


class _FreshLoad(ir.LoadInstr):  # type: ignore[misc]
    """A load that is made each time, as another thread writes the value."""

    def descr(self, buffer: list[str]) -> None:
        super().descr(buffer)
        buffer[-1] = buffer[-1].replace("load", "load volatile", 1)


def read_clock(builder: Any, name: str) -> Any:
    """`clock.NOW`, or `clock.DEADLINE` for a loop that starts now."""
    cell = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, I64, name)
    load = _FreshLoad(builder.block, cell)
    builder._insert(load)
    return load


def stop_after(builder: Any, deadline: Any) -> None:
    is_late = builder.icmp_signed(">", read_clock(builder, clock.NOW), deadline)
    with builder.if_then(is_late, likely=False):
        builder.ret(ir.IntType(32)(OVERDUE))


def open_loops(body: Any, loops: Any, kinds: Any, is_trusted: bool) -> dict[int, set[int]]:
    """The blocks of each loop that may never end, by the label of its first."""

    def is_open(header: int) -> bool:
        steps = list(body.blocks[header].find_exprs("iternext"))
        if not steps:
            return not is_trusted
        # A generator may be within an `enumerate` or a `zip`, whose name then has its name.
        return any("generator" in str(kinds[step.value.name]) for step in steps)

    return {header: loop.body for header, loop in loops.items() if is_open(header)}


@contextmanager
def one_deeper(memory: Memory) -> Iterator[None]:
    """Around a recursive call. Every function is handed one slot, which starts at zero.

    During recursion it holds the depth, and above that the deadline of the outermost call.
    """
    builder = memory.builder
    slot = builder.bitcast(builder.function.args[1], I64.as_pointer())
    before = builder.load(slot)
    fresh = builder.shl(read_clock(builder, clock.DEADLINE), I64(DEPTH_BITS))
    held = builder.select(cgutils.is_null(builder, before), fresh, before)
    depth = builder.and_(held, I64((1 << DEPTH_BITS) - 1))
    memory.refuse(builder.icmp_unsigned(">=", depth, I64(DEEPEST)), RecursionError)
    stop_after(builder, builder.lshr(held, I64(DEPTH_BITS)))
    builder.store(builder.add(held, I64(1)), slot)
    yield
    builder.store(before, slot)
