"""Cutting an `async def` into blocks. Statements with no `await` stay as they were written."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from simulate.model.coroutines.blocks import Block, Jump, Loop, jump, waits
from simulate.model.coroutines.hoisting import Hoister, rest_of
from simulate.model.coroutines.loops import Walker
from simulate.model.coroutines.syntax import (
    Body,
    Source,
    bodies_of,
    duplicate,
    has,
    parameters_of,
    set_in,
    statements,
    walk,
)

EXITS = (ast.Return, ast.Break, ast.Continue)


class Cutter(Hoister):
    def __init__(self, source: Source, labels: Iterator[int], learnt: Mapping[object, Any]) -> None:
        super().__init__(source, labels)
        self._walker = Walker(self, learnt)
        tree = duplicate(source.tree)
        self._refuse_unsupported(tree)
        self.inner_functions = _take_inner_functions(tree)
        """Those that are defined once. They are defined again wherever they are needed."""
        self.out = self.block(tree).body
        self.cut([*tree.body, ast.copy_location(ast.Return(None), tree)], None)
        self._shorten_jumps()

    def _refuse_unsupported(self, tree: Any) -> None:
        for node in (one for line in tree.body for one in ast.walk(line)):
            match node:
                case ast.Global() | ast.Nonlocal():
                    cause = "An `async def` can set only its own locals. Use a field of the state."
                case ast.AsyncFunctionDef():
                    cause = "An `async def` cannot be defined within another. Move it out."
                case ast.Delete(targets) if any(isinstance(one, ast.Name) for one in targets):
                    cause = "A local of an `async def` cannot be deleted. Leave this line out."
                case ast.With() | ast.Try(finalbody=[_, *_]) if has(node, *EXITS):
                    cause = "An `async def` cannot jump out of `with` or `finally`. Use a helper."
                case _:
                    continue
            raise self.source.refusal(node, cause)

    def cut(self, body: Body, loop: Loop | None) -> None:
        for node in body:
            if not waits(node):
                self.out.append(_Exits(loop).visit(node) if loop else node)
                continue
            match node:
                case ast.If(ast.BoolOp() | ast.UnaryOp(ast.Not()) as test) if waits(test):
                    self._one_test_at_a_time(node, loop)
                case ast.If():
                    node.test = self.hoist(node.test)
                    self._branch(node, loop)
                case ast.Match(_, cases) if not waits([one.guard for one in cases if one.guard]):
                    node.subject = self.hoist(node.subject)
                    self._branch(node, loop)
                case ast.While() | ast.For():
                    self._repeat(node, loop)
                case ast.AugAssign():
                    self.update(node)
                case ast.Assert(test):
                    check = "if not TEST: raise AssertionError"
                    self.cut(statements(check, node, TEST=test), loop)
                case ast.Expr(ast.Yield(value)) if self._walker.yields:
                    self._walker.yields[-1](value or ast.copy_location(ast.Constant(None), node))
                case ast.Expr(ast.YieldFrom(items)) if self._walker.yields:
                    text = "for {0} in ITEMS: yield {0}".format(self.temporary())
                    self.cut(statements(text, node, ITEMS=items), loop)
                case ast.Assign(targets, value) if waits(targets):
                    if any(isinstance(one, ast.Tuple | ast.List) for one in targets):
                        raise self.misplaced(node)
                    value = self.kept(self.hoist(value))
                    for target in targets:
                        self.assign(target, value)
                case ast.Expr() | ast.Assign() | ast.Return() | ast.AnnAssign(ast.Name()):
                    node.value = self.hoist(node.value)
                    self.out.append(node)
                case ast.AnnAssign(target, _, value) if value:
                    self.cut(statements("TO = VALUE", node, TO=target, VALUE=value), loop)
                case _:
                    raise self.misplaced(node)

    def _branch(self, node: ast.stmt, loop: Loop | None) -> None:
        bodies = bodies_of(node)
        self.out.append(node)
        if not waits([line for body in bodies for line in body]):
            if loop:
                _Exits(loop).visit(node)
            bodies[0] += [ast.copy_location(ast.Pass(), node)] * (not bodies[0])
            return
        after = self.block(node)
        self.out.append(jump(after))
        for body in bodies:
            written, self.out = body[:], body
            body.clear()
            self.cut(written, loop)
            self.out.append(jump(after))
        self.out = after.body

    def _one_test_at_a_time(self, node: Any, loop: Loop | None) -> None:
        """`if a and b` as nested `if`s. The branch that both lead to is written only once."""
        test, yes, no = node.test, node.body, node.orelse

        def nested(test: ast.expr, yes: Body, no: Body) -> Body:
            return [ast.copy_location(ast.If(test, yes, no), node)]

        if isinstance(test, ast.UnaryOp):
            self.cut(nested(test.operand, no, yes), loop)
            return
        first, *others = test.values
        is_and, rest = isinstance(test.op, ast.And), rest_of(test, others)
        twice = no if is_and else yes
        shared = None if all(isinstance(line, Jump) for line in twice) else self.block(node)
        one, other = ([jump(shared)] if shared else duplicate(twice) for _ in range(2))
        if is_and:
            self.cut(nested(first, nested(rest, yes, one), other), loop)
        else:
            self.cut(nested(first, one, nested(rest, other, no)), loop)
        if shared:
            after = self.block(node)
            self.out.append(jump(after))
            self.out = shared.body
            self.cut([*twice, jump(after)], loop)
            self.out = after.body

    def _repeat(self, node: ast.While | ast.For, outer: Loop | None) -> None:
        if isinstance(node, ast.For):
            # A generator's own names cannot be set by the loop that takes its items.
            take = getattr(node.iter, "started", None) or self._walker.start(
                self.hoist(node.iter), self.locals if has(node, ast.Yield) else set_in(node)
            )
        loop = Loop(self.block(node), self.block(node))
        loop.again.is_loop_head = True
        self.out.append(jump(loop.again))
        self.out = loop.again.body
        otherwise = self.block(node) if node.orelse else loop.done
        body = [*node.body, jump(loop.again)]
        if isinstance(node, ast.For):
            body[:0] = statements("TO = ITEM", node, TO=node.target, ITEM=take(otherwise))
        elif not (isinstance(node.test, ast.Constant) and node.test.value):
            body = [ast.copy_location(ast.If(node.test, body, [jump(otherwise)]), node)]
        self.cut(body, loop)
        if node.orelse:
            self.out = otherwise.body
            self.cut([*node.orelse, jump(loop.done)], outer)
        self.out = loop.done.body

    def _shorten_jumps(self) -> None:
        """A jump to a block that only jumps goes straight on."""

        def onward(block: Block) -> Block | None:
            is_empty = block.body and isinstance(block.body[0], Jump) and not block.is_loop_head
            return block.body[0].to if is_empty else None

        for node in walk([line for block in self.blocks for line in block.body]):
            while isinstance(node, Jump) and (to := onward(node.to)):
                node.to = to


def _take_inner_functions(tree: Any) -> dict[str, ast.stmt]:
    """Take out each `def`, or lambda with a name, that does not depend on when it is defined."""
    lines = [node for node in walk(tree.body) if isinstance(node, ast.stmt)]
    stores = Counter(one.arg for one in parameters_of(tree))
    stores.update(
        one.id
        for one in walk(tree.body)
        if isinstance(getattr(one, "ctx", 0), ast.Store) and isinstance(one, ast.Name)
    )
    stores.update(line.name for line in lines if isinstance(line, ast.FunctionDef))
    found: dict[str, ast.stmt] = {}
    for body in [tree.body, *(body for line in lines for body in bodies_of(line))]:
        for at, line in enumerate(body):
            match line:
                case ast.FunctionDef(name, given, _, []) | ast.Assign(
                    [ast.Name(name)], ast.Lambda(given)
                ):
                    if stores[name] == 1 and not (given.defaults or any(given.kw_defaults)):
                        found[name], body[at] = line, ast.copy_location(ast.Pass(), line)
    return found


class _Exits(ast.NodeTransformer):
    """Makes jumps of the `break`s and `continue`s of a loop that was cut."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop

    def visit_Break(self, node: ast.Break) -> Jump:
        return jump(self._loop.done)

    def visit_Continue(self, node: ast.Continue) -> Jump:
        return jump(self._loop.again)

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        node.orelse = [self.visit(one) for one in node.orelse]
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        return self.visit_For(node)
