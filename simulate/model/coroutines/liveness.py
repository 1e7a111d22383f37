"""Which locals each block needs from those before it."""

import ast
from collections.abc import Collection, Sequence
from typing import Any

from simulate.model.coroutines.blocks import Block, Jump, Wait
from simulate.model.coroutines.syntax import read_in, set_in

Names = frozenset[str]
NONE: Names = frozenset()


class Liveness:
    def __init__(self, blocks: Sequence[Block], names: Collection[str]) -> None:
        self.needs = dict.fromkeys(blocks, NONE)
        before = None
        while before != self.needs:
            before = dict(self.needs)
            for block in reversed(blocks):
                found = self._before(block.body, NONE, (NONE, NONE)) - {block.answer}
                self.needs[block] |= found.intersection(names)

    def _before(self, body: Sequence[Any], live: Names, exits: tuple[Names, Names]) -> Names:
        """What is needed before some statements, given that after them, `break` and `continue`."""
        for node in reversed(body):
            live = self._step(node, live, exits)
        return live

    def _step(self, node: Any, live: Names, exits: tuple[Names, Names]) -> Names:
        match node:
            case Jump():
                return self.needs[node.to]
            case Wait():
                return self.needs[node.to] | read_in(node.call)
            case ast.Return() | ast.Raise():
                return frozenset(read_in(node))
            case ast.Break() | ast.Continue():
                return exits[isinstance(node, ast.Continue)]
            case ast.If(test, body, orelse):
                inside = self._before(body, live, exits) | self._before(orelse, live, exits)
                return _through(test, inside)
            case ast.Match(subject, cases):
                for case in cases:
                    inside = self._before(case.body, live, exits) | read_in(
                        case.guard or case.pattern
                    )
                    live |= inside - set_in(case.pattern) | read_in(case.pattern)
                return _through(subject, live)
            case ast.While() | ast.For():
                return self._loop(node, live, exits)
            case ast.AnnAssign(value=None):
                return live
            case ast.Try() | ast.With():
                inner = [one for one in ast.walk(node) if isinstance(one, Jump)]
                return live.union(read_in(node), *(self.needs[one.to] for one in inner))
        return _through(node, live)

    def _loop(self, node: ast.While | ast.For, live: Names, exits: tuple[Names, Names]) -> Names:
        endless = isinstance(node, ast.While) and getattr(node.test, "value", None) is True
        head = done = NONE if endless else self._before(node.orelse, live, exits)
        for _ in range(2):
            inside = self._before(node.body, head, (live, head))
            if isinstance(node, ast.For):
                head = done | _through(node.target, inside)
            else:
                head = _through(node.test, done | inside)
        return _through(node.iter, head) if isinstance(node, ast.For) else head


def unset_use(blocks: Sequence[Block], name: str) -> ast.AST:
    """A place that may read a local before it is set, given that there is one."""
    nodes = [node for block in blocks for line in block.body for node in ast.walk(line)]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    for use in sorted(uses, key=lambda use: use.lineno):
        if isinstance(use.ctx, ast.Load):
            use.id = ""  # The error is raised next, so the tree is of no more use.
            if not Liveness(blocks, [name]).needs[blocks[0]]:
                return use
    return uses[0]


def _through(node: ast.AST, live: Names) -> Names:
    reads = read_in(node)
    # As in `(card := draw()) and card > 3`, where the old value is not read.
    for one in ast.walk(node):
        if isinstance(one, ast.NamedExpr) and (name := one.target.id) not in read_in(one.value):
            uses = (use for use in ast.walk(node) if getattr(use, "id", None) == name)
            if min(uses, key=lambda use: (use.lineno, use.col_offset)) is one.target:  # type: ignore[attr-defined]
                reads.discard(name)
    return live - set_in(node) | reads
