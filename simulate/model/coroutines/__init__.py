"""Rules in straight lines: from an `async def` to `set_up`, `list_moves` and `apply`.

Each `async def` is cut into blocks at its `await`s, and the locals that a later block needs become
fields of the state. So a paused game is plain bytes like any other, and what runs is plain Python
on the author's own lines, which the compiler and the interpreter both take.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any, NamedTuple

from simulate.model.coroutines.calls import Calls
from simulate.model.coroutines.frames import PAUSED, paused_record
from simulate.model.coroutines.inference import Findings
from simulate.model.coroutines.syntax import define
from simulate.model.coroutines.writer import WAITING, Writer
from simulate.model.moves import NO_MOVE, Move
from simulate.records.raw import clear_bytes

FILE = "<evenhand play>"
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

def _hide_locals(state, seat):
    if seat != state.to_move:
        clear_bytes(state.{paused}, 0, {frames_size})
"""
_GUESSING = """
def _guess_sealed(state, rules, rng):
    label, lottery = state.{paused}._choice + 0, state.{paused}._lottery
    lottery.chosen = 0
    for seat in range(state.to_move if label in {labels} else 0):
        lottery.rng.restart(rng.bits(), 0)
        lottery.count, lottery.move = 0, NO_MOVE
{listings}
        state.{paused}._sealed[seat] = lottery.move
        lottery.chosen += lottery.count > 0

def _is_sealed(state):
    return state.{paused}._choice + 0 in {labels}

def _sealed_so_far(state):
    return state.{paused}._lottery.chosen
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


def derive(
    play: Any,
    set_up: Callable[..., object] | None,
    shape: Callable[[Any], Any],
    records: tuple[type, type],
    methods: dict[str, FunctionType],
) -> Derived:
    """`records` are the state and the rules, and `methods` those that the state will be given."""
    findings, (state, rules) = Findings(shape, methods), map(shape, records)
    calls = Calls(play, findings, state, rules)
    writers: dict[Any, Writer] = {}
    for coroutine in calls.coroutines:
        name = coroutine.source.tree.name.strip("_")
        while name in (writer.name for writer in writers.values()):
            name += "_"
        writers[coroutine] = Writer(coroutine, name, calls, state, rules)
    each = list(writers.values())
    paused = paused_record(
        {writer.name: writer.record for writer in each},
        {f"{one.name}_{wait.to.label}": wait.to.label for one in each for wait in one.choices},
        [field for writer in each for field in writer.revealed.values()],
        any(writer.recursive for writer in each),
    )
    scope = {"Move": Move, "clear_bytes": clear_bytes, "before": set_up or _nothing}
    scope["ANY_KIND"] = next(iter(shape(Move).members[0].shape.enum), 0)
    scope = scope | {"__name__": __name__, "NO_MOVE": NO_MOVE}

    def calling(line: str, depth: int, functions: Mapping[Writer, Any]) -> str:
        names = {f"function_{len(scope) + at}": one for at, one in enumerate(functions.values())}
        scope.update(names)
        firsts = [writer.blocks[0].label for writer in functions]
        return "\n".join(_dispatch([line.format(name) for name in names], firsts, depth))

    listings = {one: one.listing(one.choices, must_have=True) for one in each if one.choices}
    guesses = {one: one.listing(one.revealed, must_have=False) for one in each if one.revealed}
    steps = {writer: writer.step(writers) for writer in each}
    ends = [f.offset + f.shape.size for f in shape(paused).members if f.name == each[-1].name]
    text = _TEMPLATE.format(
        waiting=WAITING,
        paused=PAUSED,
        first=each[0].blocks[0].label,
        steps=calling("label = {}(state, rules, label, move, steps)", 2, steps),
        listings=calling("{}(state, rules, label, moves, state.to_move)", 1, listings),
        frames_size=ends[0],
    )
    if guesses:
        text += _GUESSING.format(
            paused=PAUSED,
            labels=tuple(wait.to.label for writer in each for wait in writer.revealed),
            listings=calling("{}(state, rules, label, lottery, seat)", 2, guesses),
        )
    made = {tree.name: define(tree, scope, FILE) for tree in ast.parse(text).body}  # type: ignore[attr-defined, arg-type]
    scope.update(made)
    members: dict[str, Any] = {name: one for name, one in made.items() if name.startswith("_")}
    if guesses:
        members |= {name: property(made[name]) for name in ("_is_sealed", "_sealed_so_far")}
        members["HAS_SEALED"] = True
    members["__annotations__"] = {PAUSED: paused}

    def is_outdated() -> bool:
        return any(source.is_outdated for source in findings.sources.values())

    return Derived(made["set_up"], made["list_moves"], made["apply"], members, is_outdated)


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
