"""Which locals each block needs from those before it."""

import ast
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from simulate.model.coroutines.blocks import Block, Jump, Wait
from simulate.model.coroutines.syntax import (
    COMPREHENSIONS,
    Body,
    bodies_of,
    expression,
    has,
    read_in,
    set_in,
    statements,
    walk,
)

Names = frozenset[str]
NONE: Names = frozenset()


class Liveness:
    """`functions` are inner functions. To read the name of one is to read all that it reads."""

    def __init__(
        self, blocks: Sequence[Block], names: Collection[str], functions: Mapping[str, ast.stmt]
    ) -> None:
        self._functions, self._reads = functions, dict[ast.AST, Names]()
        self.needs = dict.fromkeys(blocks, NONE)
        before = None
        while before != self.needs:
            before = dict(self.needs)
            for block in reversed(blocks):
                found = self._before(block.body, NONE, (NONE, NONE)) - {block.answer}
                self.needs[block] |= found.intersection(names).difference(functions)

    def read_in(self, node: ast.AST) -> Names:
        if node not in self._reads:
            names = list(read_in(node))
            for name in names:
                inner = read_in(self._functions[name]) if name in self._functions else ()
                names += set(inner).difference(names)
            self._reads[node] = frozenset(names)
        return self._reads[node]

    def _before(self, body: Body, live: Names, exits: tuple[Names, Names]) -> Names:
        """What is needed before some statements, given that after them, `break` and `continue`."""
        for node in reversed(body):
            live = self._step(node, live, exits)
        return live

    def _step(self, node: Any, live: Names, exits: tuple[Names, Names]) -> Names:
        match node:
            case Jump():
                return self.needs[node.to]
            case Wait():
                return self._through(node.call, self.needs[node.to])
            case ast.Return() | ast.Raise():
                return self._through(node, NONE)
            case ast.Break() | ast.Continue():
                return exits[isinstance(node, ast.Continue)]
            case ast.If(test, body, orelse):
                yes, no = (self._before(branch, live, exits) for branch in (body, orelse))
                return self._test(test, yes, no)
            case ast.Match(subject, cases):
                later = live
                for case in reversed(cases):
                    inside = self._before(case.body, live, exits)
                    inside = self._test(case.guard, inside, later) if case.guard else inside
                    inside = inside - set_in(case.pattern) | self.read_in(case.pattern)
                    later = inside if always_matches(case) else inside | later
                return self._through(subject, later)
            case ast.While(test, body, orelse):
                endless = getattr(test, "value", None) is True
                done = NONE if endless else self._before(orelse, live, exits)
                head = self._test(test, NONE, done)
                return self._test(test, self._before(body, head, (live, head)), done)
            case ast.For(target, items, body, orelse):
                done = self._before(orelse, live, exits)
                inside = self._through(target, self._before(body, done, (live, done)))
                return self._through(items, done | inside)
            case ast.Assign(targets, value):
                for part in reversed([value, *targets]):
                    live = self._through(part, live)
                return live
            case ast.AnnAssign(target, _, value):
                return self._through(value, self._through(target, live)) if value else live
            case ast.Try() | ast.With():
                inner = [self.needs[one.to] for one in walk(node) if isinstance(one, Jump)]
                return live.union(self.read_in(node), *inner, *exits)
            case ast.AugAssign() | ast.Assert():
                return live | self.read_in(node)
        return self._through(node, live)

    def _test(self, test: ast.expr, yes: Names, no: Names) -> Names:
        """What is needed before a test, given what is if it holds and if it does not."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self._test(inner, no, yes)
            case ast.BoolOp(operator, [*others, last]):
                live = self._test(last, yes, no)
                for part in reversed(others):
                    ways = (live, no) if isinstance(operator, ast.And) else (yes, live)
                    live = self._test(part, *ways)
                return live
        return self._through(test, yes | no)

    def _through(self, node: Any, live: Names) -> Names:
        if not has(node, ast.NamedExpr):
            return live - set_in(node) | self.read_in(node)
        match node:
            case ast.NamedExpr(target, value):
                return self._through(value, live - {target.id})
            case ast.BoolOp():
                return self._test(node, live, live)
            case ast.IfExp(test, yes, no):
                return self._test(test, self._through(yes, live), self._through(no, live))
            case ast.Dict() | ast.Compare(_, [_, _, *_]):
                return live | self.read_in(node)
        if isinstance(node, COMPREHENSIONS):
            return live | self.read_in(node)
        for part in reversed(list(ast.iter_child_nodes(node))):
            live = self._through(part, live)
        return live


def always_matches(case: ast.match_case) -> bool:
    return isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard)


def flag_of(name: str) -> str:
    """The local that says whether another has been given a value yet."""
    return f"_has_{name}_"


def add_flags(blocks: Sequence[Block], names: Collection[str]) -> None:
    """Set the flags of some locals that may be read before they have a value."""

    def setting(node: ast.AST) -> Body:
        flags = (f"{flag_of(name)} = True" for name in sorted(set_in(node)) if name in names)
        return statements("\n".join(flags), node)

    class Walruses(ast.NodeTransformer):
        def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
            self.generic_visit(node)
            text = f"(VALUE, {flag_of(node.target.id)} := True)[0]"
            return expression(text, node, VALUE=node) if node.target.id in names else node

        def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
            return node

        def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
            return node

    def flagged(body: Body) -> None:
        lines = []
        for node in body:
            lines.append(node)
            for inner in bodies_of(node):
                flagged(inner)
            if isinstance(node, ast.For):
                node.body[:0] = setting(node.target)
            elif isinstance(node, ast.Match):
                for case in node.cases:
                    case.body[:0] = setting(case.pattern)
            elif isinstance(node, ast.Assign):
                lines += [line for target in node.targets for line in setting(target)]
            elif isinstance(node, ast.AnnAssign):
                lines += setting(node.target) if node.value else []
            elif isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom):
                lines += setting(node)
        body[:] = lines

    for block in blocks:
        flagged(block.body)
        block.body[:] = map(Walruses().visit, block.body)
    first = blocks[0]
    first.body[:0] = statements(
        "\n".join(f"{flag_of(n)} = False" for n in sorted(names)), first.place
    )
