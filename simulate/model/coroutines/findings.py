"""What the readers of one game's functions share, and what they learn of a plain function."""

import ast
import dis
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import codes_in
from simulate.errors import InputError
from simulate.model.coroutines.loops import position
from simulate.model.coroutines.shapes import declared
from simulate.model.coroutines.syntax import Source
from simulate.model.coroutines.values import NOTHING, Value
from simulate.records.shapes import HEAD, Items, Number, Struct

MOST_STEPS = 2_000_000  # Expressions read, which is about a minute's work.
WRITERS = {"resize", "copy_record", "copy_bytes", "clear_record", "clear_bytes"}


@dataclass
class Effects:
    """What some code does, besides giving a value."""

    writes: int = 0
    """Changes to the state."""
    acts: int = 0
    """Those of them that the whole table can see."""
    reveals: set[str] = field(default_factory=set)
    """The piles from which it puts cards in the open."""
    changes: dict[tuple[frozenset[int], Value], None] = field(default_factory=dict)
    """The identities of each list, set or dict that it changes, and what it adds."""


@dataclass
class Summary:
    result: Value = NOTHING
    effects: Effects = field(default_factory=Effects)
    is_done: bool = False
    is_recursive: bool = False


@dataclass
class Findings:
    shape: Callable[[Any], Any]
    records: tuple[Any, Any]
    """The shapes of the state and the rules."""
    methods: dict[str, FunctionType]
    """Those that the engine will add to the state."""
    sources: dict[FunctionType, Source] = field(default_factory=dict)
    summaries: dict[Any, Summary] = field(default_factory=dict)
    reading: list[ast.AST] = field(default_factory=list)
    """The plain functions that are being read, each within the last."""
    public: set[object] = field(default_factory=set)
    """The places of the statements and functions that do something that all can see."""
    contents: dict[int, Value] = field(default_factory=dict)
    """By identity, all that is ever put in a list, set or dict."""
    refusals: dict[str, InputError] = field(default_factory=dict)
    _identities: dict[object, int] = field(default_factory=dict)
    _steps: int = 0

    def source(self, function: FunctionType) -> Source:
        if function not in self.sources:
            self.sources[function] = Source(function)
        return self.sources[function]

    def declared(self, hint: Any, variables: Mapping[Any, Value] = {}) -> Value:
        return declared(hint, self.shape, variables)

    @cached_property
    def piles(self) -> dict[str, list[int]]:
        """Where the state's piles lie, by the names of their fields."""
        found: dict[str, list[int]] = {}
        waiting = [("", 0, self.records[0])]
        for name, offset, shape in waiting:
            if Value(shape).is_pile:
                found.setdefault(name, []).append(offset)
            elif isinstance(shape, Struct):
                waiting += [(one.name, offset + one.offset, one.shape) for one in shape.members]
            elif isinstance(shape, Items) and not isinstance(shape.item, Number):
                first, size = offset + HEAD * shape.grows, shape.item.size
                waiting += [(name, first + at * size, shape.item) for at in range(shape.limit)]
        return found

    def identity(self, *maker: object) -> int:
        return self._identities.setdefault(maker, 2 * len(self._identities))

    def refuse(self, source: Source, node: ast.AST, cause: str) -> None:
        """Note a mistake, and read on, so that all are told at once."""
        refusal = source.refusal(node, cause)
        self.refusals[str(refusal)] = refusal

    def count_step(self, source: Source, node: ast.AST) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            cause = "The types of the locals cannot be worked out here. Split this function up."
            raise source.refusal(node, cause)


def place_of(source: Source, node: ast.AST) -> object:
    return source.file, type(node), position(node)


@cache
def may_write(function: FunctionType, cls: type) -> bool:
    """Whether a method of the engine's may change its record, itself or by its other methods."""
    reached = [function]
    for one in reached:
        for code in codes_in(one.__code__):
            steps = {step.opname for step in dis.get_instructions(code)}
            if steps & {"STORE_ATTR", "STORE_SUBSCR"} or WRITERS.intersection(code.co_names):
                return True
            others = (getattr(cls, name, None) for name in code.co_names)
            reached += {m for m in others if isinstance(m, FunctionType)}.difference(reached)
    return False
