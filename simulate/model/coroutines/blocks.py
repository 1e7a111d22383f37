"""The blocks that an `async def` is cut into, each of which runs from its start without waiting.

A block starts at the top of the function, after an `await`, or where paths that wait meet again.
"""

import ast
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simulate.model.coroutines.syntax import Body, Source, expression, has, statements

# A `yield` is met where a generator is written out in the loop that goes over it.
WAITS = (ast.Await, ast.AsyncFor, ast.AsyncWith, ast.Yield, ast.YieldFrom)


@dataclass(eq=False)
class Block:
    label: int
    place: Any
    body: Body = field(default_factory=list)
    answer: str = ""
    """The local that gets the value of the `await` before this block."""
    is_loop_head: bool = False


class Jump(ast.stmt):
    to: Block


class Wait(ast.stmt):
    """An `await`. It ends its block, and play goes on at `to`."""

    _fields = ("call",)
    call: ast.Call
    to: Block

    def __init__(self, call: ast.Call | None = None) -> None:
        vars(self).update(call=call)


class Loop(NamedTuple):
    again: Block
    done: Block


def jump(to: Block) -> Jump:
    node: Jump = ast.copy_location(Jump(), to.place)
    node.to = to
    return node


def waits(code: Any) -> bool:
    return has(code, *WAITS)


class Builder(ABC):
    """Adds statements to `out`, which is the body of a block or of a branch within one."""

    def __init__(self, source: Source, labels: Iterator[int]) -> None:
        self.source, self._labels, self._made = source, labels, Counter[str]()
        self.blocks: list[Block] = []
        self.locals = set(source.locals)
        self.out: Body = []

    @abstractmethod
    def cut(self, body: Body, loop: Loop | None) -> None:
        """Add an author's statements. `loop` is where their `break` and `continue` lead."""

    def block(self, place: ast.AST) -> Block:
        self.blocks.append(Block(next(self._labels), place))
        return self.blocks[-1]

    def write(self, text: str, at: ast.AST, **parts: Any) -> None:
        self.out += statements(text, at, **parts)

    def temporary(self, stem: str = "t") -> str:
        self._made[stem] += 1
        self.locals.add(name := f"_{stem}{self._made[stem]}_")
        return name

    def kept(self, value: ast.expr) -> ast.expr:
        """A value that is worked out now, and used after an `await`."""
        root = value
        while isinstance(root, ast.Attribute | ast.UnaryOp):
            root = root.value if isinstance(root, ast.Attribute) else root.operand
        is_global = isinstance(root, ast.Name) and root.id not in self.locals
        if isinstance(root, ast.Constant) or is_global:
            return value
        self.write(f"{(name := self.temporary())} = VALUE", value, VALUE=value)
        return expression(name, value)

    def misplaced(self, node: ast.AST) -> Exception:
        cause = "`await` cannot be used here. Give it a line of its own, in plain loops and `if`s."
        return self.source.refusal(node, cause)
