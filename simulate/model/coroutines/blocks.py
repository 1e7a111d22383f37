"""Cutting an `async def` into blocks, each of which runs from its start without waiting.

A block starts at the top of the function, after an `await`, or where paths that wait meet again.
Statements with no `await` in them stay as they were written.
"""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from simulate.model.coroutines.syntax import (
    COMPREHENSIONS,
    Source,
    expression,
    has,
    statements,
    stored,
)

WAITS = (ast.Await, ast.AsyncFor, ast.AsyncWith)
LOOPS = "a range, a pile, a list of the state, a tuple, or `enumerate` or `reversed` of one"


@dataclass(eq=False)
class Block:
    label: int
    place: ast.AST
    body: list[Any] = field(default_factory=list)
    answer: str = ""
    """The local that gets the value of the `await` before this block."""

    def __deepcopy__(self, memo: object) -> "Block":
        return self  # A copy of a jump leads to the same place.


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


class Cutter:
    def __init__(self, source: Source, labels: Iterator[int]) -> None:
        self.source, self._labels, self._temporaries = source, labels, count(1)
        self.blocks: list[Block] = []
        self.locals = set(source.locals)
        tree = copy.deepcopy(source.tree)
        self._out = self._block(tree).body
        self._cut([*tree.body, ast.copy_location(ast.Return(None), tree)], None)

    def _block(self, place: ast.AST) -> Block:
        self.blocks.append(Block(next(self._labels), place))
        return self.blocks[-1]

    def _jump(self, to: Block) -> None:
        self._out.append(_jump(to))

    def _write(self, text: str, at: ast.AST, **parts: Any) -> None:
        self._out += statements(text, at, **parts)

    def _temporary(self) -> str:
        self.locals.add(name := f"_t{next(self._temporaries)}")
        return name

    def _kept(self, value: ast.expr) -> ast.expr:
        """A value that is worked out now, and used after an `await`."""
        root = value
        while isinstance(root, ast.Attribute | ast.UnaryOp):
            root = root.value if isinstance(root, ast.Attribute) else root.operand
        is_global = isinstance(root, ast.Name) and root.id not in self.locals
        if isinstance(root, ast.Constant) or is_global:
            return value
        self._write(f"{(name := self._temporary())} = VALUE", value, VALUE=value)
        return expression(name, value)

    def _cut(self, body: list[ast.stmt], loop: Loop | None) -> None:
        for node in body:
            if not has(node, *WAITS):
                self._out.append(_Exits(loop).visit(node) if loop else node)
                continue
            match node:
                case ast.If(ast.BoolOp() | ast.UnaryOp(ast.Not()) as test) if has(test, *WAITS):
                    self._cut([_one_test_at_a_time(node)], loop)
                case ast.If():
                    node.test = self._hoist(node.test)
                    self._branch(node, [node.body, node.orelse], loop)
                case ast.Match():
                    node.subject = self._hoist(node.subject)
                    self._branch(node, [case.body for case in node.cases], loop)
                case ast.While():
                    self._repeat(node, node.test, [], loop)
                case ast.For():
                    self._repeat(node, *self._counting(node), loop)
                case ast.AugAssign(target, operator, value) if not has(target, *WAITS):
                    before = copy.copy(target := self._pinned(target))
                    vars(before).update(ctx=ast.Load())
                    total = ast.BinOp(self._kept(before), operator, self._hoist(value))
                    self._write("TO = TOTAL", node, TO=target, TOTAL=total)
                case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.Return() if not has(
                    getattr(node, "targets", []), *WAITS
                ):
                    node.value = self._hoist(node.value)  # type: ignore[arg-type]
                    self._out.append(node)
                case _:
                    raise self._misplaced(node)

    def _misplaced(self, node: ast.AST) -> Exception:
        cause = "`await` cannot be used here. Give it a line of its own, in plain loops and `if`s."
        return self.source.refusal(node, cause)

    def _pinned(self, target: Any) -> Any:
        """The target of `+=`, whose record and index are worked out once."""
        for part in {"value", "slice"} & set(target._fields):
            setattr(target, part, self._kept(getattr(target, part)))
        return target

    def _branch(self, node: ast.stmt, bodies: list[list[ast.stmt]], loop: Loop | None) -> None:
        if has(_guards(node), *WAITS):
            raise self._misplaced(node)
        self._out.append(node)
        if not has([one for body in bodies for one in body], *WAITS):
            if loop:
                _Exits(loop).visit(node)
            for body in bodies:
                body += [ast.copy_location(ast.Pass(), node)] * (not body)
            return
        after = self._block(node)
        self._jump(after)
        for body in bodies:
            written, self._out = body[:], body
            body.clear()
            self._cut(written, loop)
            self._jump(after)
        self._out = after.body

    def _repeat(
        self, node: ast.While | ast.For, test: ast.expr, step: list[ast.stmt], outer: Loop | None
    ) -> None:
        loop = Loop(self._block(node), self._block(node))
        self._jump(loop.again)
        self._out = loop.again.body
        otherwise = self._block(node) if node.orelse else loop.done
        body = [*step, *node.body, _jump(loop.again)]
        if not (isinstance(test, ast.Constant) and test.value):
            body = [ast.copy_location(ast.If(test, body, [_jump(otherwise)]), node)]
        self._cut(body, loop)
        if node.orelse:
            self._out = otherwise.body
            self._cut([*node.orelse, _jump(loop.done)], outer)
        self._out = loop.done.body

    def _counting(self, node: ast.For) -> tuple[ast.expr, list[ast.stmt]]:
        """Start a `for` as a counter. Gives its test, and what takes its next item."""
        index = self._temporary()
        test, item, stride = self._walk(self._hoist(node.iter), index)
        parts = {"TO": stored(node.target), "ITEM": item, "STRIDE": stride}
        return test, statements(f"TO = ITEM; {index} += STRIDE", node, **parts)

    def _walk(self, items: ast.expr, index: str) -> tuple[ast.expr, ast.expr, ast.expr]:
        def code(text: str, **parts: ast.expr) -> ast.expr:
            return expression(text.replace("INDEX", index), items, **parts)

        first, one = code("0"), code("1")
        match items:
            case ast.Call(ast.Name("range"), [*given], []):
                first, stop, stride = [first, *given, one] if len(given) == 1 else [*given, one][:3]
                self._write(f"{index} = FIRST", items, FIRST=first)
                stop, stride = self._kept(stop), self._kept(stride)
                either_way = "INDEX < STOP if STRIDE > 0 else INDEX > STOP"
                going = "INDEX < STOP" if len(given) < 3 else either_way
                return code(going, STOP=stop, STRIDE=stride), code("INDEX"), stride
            case ast.Call(ast.Name("enumerate"), [inner, *given], named):
                test, item, stride = self._walk(inner, index)
                offset = self._kept([*given, *(word.value for word in named), first][0])
                start = self._kept(code("INDEX")) if has(inner, ast.Call, ast.Slice) else first
                number = "(INDEX - START) // STRIDE + OFFSET, ITEM"
                return (
                    test,
                    code(number, START=start, STRIDE=stride, OFFSET=offset, ITEM=item),
                    stride,
                )
            case ast.Call(ast.Name("reversed"), [inner], []):
                inner = self._kept(inner)
                self._write(f"{index} = len(ITEMS) - 1", items, ITEMS=inner)
                test = code("0 <= INDEX < len(ITEMS)", ITEMS=inner)
                return test, code("ITEMS[INDEX]", ITEMS=inner), code("-1")
            case ast.Subscript(inner, ast.Slice(lower, upper, None)):
                inner, first = self._kept(inner), lower or first
                ends = "min(max(END + len(ITEMS) * (END < 0), 0), len(ITEMS))"
                self._write(f"{index} = {ends}", items, END=first, ITEMS=inner)
                stop = self._kept(code(ends, END=upper or code("len(X)", X=inner), ITEMS=inner))
                return code("INDEX < STOP", STOP=stop), code("ITEMS[INDEX]", ITEMS=inner), one
            case ast.List(parts):
                items = ast.copy_location(ast.Tuple(parts, ast.Load()), items)
            case ast.Call() | ast.GeneratorExp() | ast.ListComp():
                cause = f"A loop with an `await` in it must go over {LOOPS}."
                raise self.source.refusal(items, cause)
        items = self._kept(items)
        self._write(f"{index} = 0", items)
        return code("INDEX < len(ITEMS)", ITEMS=items), code("ITEMS[INDEX]", ITEMS=items), one

    def _hoist(self, node: ast.expr) -> ast.expr:
        """Write an expression's `await`s as statements, in Python's order, and give the rest."""
        if not has(node, *WAITS):
            return node
        match node:
            case ast.Await(ast.Call() as call):
                self._hoist(call)
                after = self._block(node)
                after.answer = self._temporary()
                wait = ast.copy_location(Wait(call), node)
                wait.to = after
                self._out.append(wait)
                self._out = after.body
                return expression(after.answer, node)
            case ast.IfExp(test, yes, no):
                text = f"if TEST: {(name := self._temporary())} = YES\nelse: {name} = NO"
                self._cut(statements(text, node, TEST=test, YES=yes, NO=no), None)
                return expression(name, node)
            case ast.BoolOp(operator, [first, *others]):
                rest = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
                name, unless = self._temporary(), "not" * isinstance(operator, ast.Or)
                text = f"{name} = FIRST\nif {unless} {name}: {name} = REST"
                self._cut(statements(text, node, FIRST=first, REST=rest), None)
                return expression(name, node)
        is_chain = isinstance(node, ast.Compare) and has(node.comparators[1:], *WAITS)
        if is_chain or isinstance(node, (*COMPREHENSIONS, ast.Lambda, ast.Await, ast.Dict)):
            raise self._misplaced(node)
        parts = list(_operands(node))
        last = max(at for at, (part, _) in enumerate(parts) if has(part, *WAITS))
        for at, (part, put) in enumerate(parts[: last + 1]):
            part = self._hoist(part)
            put(part if at == last or isinstance(part, ast.Name) else self._kept(part))
        return node


def _one_test_at_a_time(node: Any) -> ast.If:
    """`if a and b` as nested `if`s, so that what `b` assigns is known to be there in the body."""
    test, yes, no = node.test, node.body, node.orelse
    if isinstance(test, ast.UnaryOp):
        return ast.copy_location(ast.If(test.operand, no, yes), node)
    first, *others = test.values
    rest = others[0] if len(others) == 1 else ast.BoolOp(test.op, others)
    inner: list[ast.stmt] = [ast.copy_location(ast.If(rest, yes, no), node)]
    if isinstance(test.op, ast.And):
        return ast.copy_location(ast.If(first, inner, copy.deepcopy(no)), node)
    return ast.copy_location(ast.If(first, copy.deepcopy(yes), inner), node)


def _guards(node: ast.stmt) -> list[ast.expr]:
    return [case.guard for case in getattr(node, "cases", ()) if case.guard]


def _operands(node: ast.AST) -> Iterator[tuple[ast.expr, Any]]:
    """What is worked out before a node is, in order, and how to replace each."""
    for name, value in ast.iter_fields(node):
        for at, part in enumerate(value if isinstance(value, list) else [value]):
            # A method cannot be kept, but the record that it belongs to can.
            if isinstance(part, ast.keyword | ast.Slice | ast.Starred) or (
                name == "func" and isinstance(part, ast.Attribute)
            ):
                yield from _operands(part)
            elif isinstance(part, ast.expr) and isinstance(value, list):
                yield part, lambda new, value=value, at=at: value.__setitem__(at, new)
            elif isinstance(part, ast.expr):
                yield part, lambda new, name=name: setattr(node, name, new)


def _jump(to: Block) -> Jump:
    jump = ast.copy_location(Jump(), to.place)
    jump.to = to
    return jump


class _Exits(ast.NodeTransformer):
    """Makes jumps of the `break`s and `continue`s of a loop that was cut."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop

    def visit_Break(self, node: ast.Break) -> Jump:
        return _jump(self._loop.done)

    def visit_Continue(self, node: ast.Continue) -> Jump:
        return _jump(self._loop.again)

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        node.orelse = [self.visit(one) for one in node.orelse]
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        return self.visit_For(node)
