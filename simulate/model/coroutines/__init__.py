"""Rules in straight lines: from an `async def` to `set_up`, `list_moves` and `apply`.

Each `async def` is cut into blocks at its `await`s, and the locals that a later block needs become
fields of the state. So a paused game is plain bytes like any other, and what runs is plain Python
on the author's own lines, which the compiler and the interpreter both take.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum
from types import FunctionType
from typing import Annotated, Any, NamedTuple

from simulate.errors import InputError
from simulate.model.coroutines.asking import WAITING
from simulate.model.coroutines.calls import Calls, Lessons
from simulate.model.coroutines.findings import Findings
from simulate.model.coroutines.frames import PAUSED, SEATS
from simulate.model.coroutines.hiding import Hider
from simulate.model.coroutines.leaks import find_leaks
from simulate.model.coroutines.paused import ChosenCard, Lottery, Offered
from simulate.model.coroutines.syntax import define, naming_in
from simulate.model.coroutines.writer import Writer
from simulate.model.moves import Move
from simulate.records.declare import Array, Int16, Int32, Record, Seen
from simulate.records.raw import clear_bytes, offset_in, place_at

FILE = "<evenhand play>"
ARRAY: Any = Array
LEAST_STACK, MOST_STACK, CALLS_DEEP = 2048, 1 << 17, 100
DEEPEST_READING = 20_000  # A long chain of `elif`s is a deep tree.
_TEMPLATE = """
def play_on(state, rules, label, move):
    steps = 0
    while label != {waiting}:
{steps}
        steps += 1

def set_up(state, rules):
    before(state, rules)
    play_on(state, rules, {first}, Move(ANY_KIND, 0, 0, 0))

def apply(state, rules, move):
    play_on(state, rules, state.{paused}._choice + 0, move)

def list_moves(state, rules, moves):
    label = state.{paused}._choice + 0
{listings}
"""


class Derived(NamedTuple):
    set_up: Callable[..., None]
    list_moves: Callable[..., None]
    apply: Callable[..., None]
    members: dict[str, Any]
    """The fields and methods that the state needs."""
    is_outdated: Callable[[], bool]
    """Whether a notebook has since given another meaning to a name that the rules use."""


def _nothing(state: object, rules: object) -> None:
    pass


@contextmanager
def _deep_recursion() -> Iterator[None]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, DEEPEST_READING))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


@_deep_recursion()
def derive(
    play: Any,
    set_up: Callable[..., object] | None,
    shape: Callable[[Any], Any],
    records: tuple[type, type],
    methods: dict[str, FunctionType],
) -> Derived:
    """`records` are the state and the rules, and `methods` those that the state will be given."""
    findings = Findings(shape, (shape(records[0]), shape(records[1])), methods)
    writers = _writers(play, findings)
    paused, stack_bytes = _paused_record(writers)
    scope: dict[str, Any] = {one.__name__: one for one in (Move, clear_bytes, offset_in, place_at)}
    scope |= {"before": set_up or _nothing, "__name__": __name__}
    scope["ANY_KIND"] = next(iter(shape(Move).members[0].shape.enum), 0)
    name_for, by_coroutine = naming_in(scope), {one.coroutine: one for one in writers}

    def calling(line: str, depth: int, functions: Mapping[Writer, Any]) -> str:
        lines = [line.format(name_for(function), one.name) for one, function in functions.items()]
        return "\n".join(_dispatch(lines, [one.blocks[0].label for one in functions], depth))

    askers = {one: one.asker for one in writers if one.asker.choices}
    listings = {one: asker.listing(asker.choices, must_have=True) for one, asker in askers.items()}
    hider = Hider(writers, name_for, shape)
    steps = {one: one.step(by_coroutine, stack_bytes) for one in writers}
    text = _TEMPLATE.format(
        waiting=WAITING,
        paused=PAUSED,
        first=writers[0].blocks[0].label,
        steps=calling("label = {}(state, rules, label, move, steps)", 2, steps),
        listings=calling(
            f"{{}}(state, rules, label, moves, state.to_move, state.{PAUSED}.{{}})", 1, listings
        ),
    )
    fields = shape(paused).members
    ends = [
        (one.name.startswith("_spare"), one.offset, one.offset + one.shape.size)
        for one in fields
        if Seen.BY_NOBODY not in one.marks
    ]
    last = max(end for _, _, end in ends)
    text += hider.methods((min([last, *(start for is_spare, start, _ in ends if is_spare)]), last))
    made = {tree.name: define(tree, scope, FILE) for tree in ast.parse(text).body}  # type: ignore[attr-defined, arg-type]
    scope.update(made)
    members: dict[str, Any] = {name: one for name, one in made.items() if name.startswith("_")}
    if "_is_sealed" in members:
        names = ("_is_sealed", "_is_secret_choice", "_sealed_so_far")
        members |= {name: property(made[name]) for name in names}
        members["HAS_SEALED"] = True
    members["__annotations__"] = {PAUSED: paused}

    def is_outdated() -> bool:
        return any(source.is_outdated for source in findings.sources.values())

    return Derived(made["set_up"], made["list_moves"], made["apply"], members, is_outdated)


def _writers(play: FunctionType, findings: Findings) -> list[Writer]:
    """Read the rules, and refuse at once all that is wrong with them."""
    lessons: dict[object, Lessons] = {}
    is_last = False
    while True:
        calls = Calls(play, findings, lessons)
        hidden = find_leaks(calls)
        if not calls.has_learnt:
            if is_last or not findings.refusals:
                break
            # This reading met some code before it knew what that shows to the table.
            is_last = True
        findings.refusals.clear()
        findings.summaries.clear()
    writers: list[Writer] = []
    for coroutine in calls.coroutines:
        name = coroutine.source.tree.name.strip("_") or "unnamed"
        while name in (writer.name for writer in writers):
            name += "_"
        writers.append(Writer(coroutine, name, calls, hidden))
    if findings.refusals:
        raise InputError("\n".join(findings.refusals))
    return writers


def _paused_record(writers: Sequence[Writer]) -> tuple[type[Record], int]:
    """All that the engine keeps of a game that waits, and the size of its stack."""
    labels = {
        f"{one.name}_{wait.to.label}": wait.to.label
        for one in writers
        for wait in one.asker.choices
    }
    hints: dict[str, Any] = {
        "_choice": IntEnum("Choice", {"NONE": 0} | labels),
        "_turn_seat": Int16,
    }
    hints |= {one.name: one.record for one in writers}
    for one, wait in ((each, wait) for each in writers for wait in each.asker.hidden):
        if wait in one.asker.sealed:
            hints[f"_asked_{wait.to.label}"] = one.record
        else:
            hints[f"_chosen_{wait.to.label}"] = ChosenCard
    if any(site.is_listed for one in writers for site in one.asker.choices.values()):
        hints["_offered"] = Offered
    stack_bytes = 0
    if recursive := [one for one in writers if one.recursive]:
        # Card text calls itself only a few deep, and a bigger state is slower to copy.
        depth = CALLS_DEEP if all(one.is_authors for one in recursive) else CALLS_DEEP // 10
        wanted = depth * max(one.frame_size for one in recursive)
        stack_bytes = max(LEAST_STACK, min(wanted, MOST_STACK), wanted // depth * 8)
        hints |= {"_used": Int32, "_stack": Annotated[ARRAY[int], stack_bytes // 8]}
    if any(one.asker.sealed for one in writers):
        spares = ["_spare", *(spare for one in writers for spare in one.frame.spares)]
        hints |= dict.fromkeys(spares, SEATS[Move])
        hints["_sealed"] = Annotated[SEATS[Move], Seen.BY_NOBODY]
        hints["_lottery"] = Annotated[Lottery, Seen.BY_NOBODY]
    return type("Paused", (Record,), {"__annotations__": hints}), stack_bytes


def _dispatch(lines: Sequence[str], firsts: Sequence[int], depth: int) -> list[str]:
    """Nested `if`s that run the line whose labels, from its first on, hold `label`."""
    indent, half = "    " * depth, len(lines) // 2
    if not half:
        return [indent + line for line in lines]
    return [
        f"{indent}if label < {firsts[half]}:",
        *_dispatch(lines[:half], firsts[:half], depth + 1),
        f"{indent}else:",
        *_dispatch(lines[half:], firsts[half:], depth + 1),
    ]
