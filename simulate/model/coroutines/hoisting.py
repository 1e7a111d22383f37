"""Taking the `await`s out of an expression, so that all its parts still run in Python's order."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

from simulate.model.coroutines.blocks import Builder, Wait, waits
from simulate.model.coroutines.syntax import (
    Body,
    as_loops,
    expression,
    loaded,
    set_in,
    statements,
)

# How each comprehension starts, and how it adds an item.
BUILDING = {
    ast.ListComp: ("[]", "{0}.append(ITEM)"),
    ast.SetComp: ("_set_()", "{0}.add(ITEM)"),
    ast.DictComp: ("{}", "{1} = KEY; {0}[{1}] = ITEM"),
}


class Hoister(Builder):
    def hoist(self, node: Any) -> Any:
        """Write an expression's `await`s as statements, and give what is left of it."""
        if not waits(node):
            return node
        match node:
            case ast.Await(ast.Call() as call):
                self.hoist(call)
                after = self.block(node)
                after.answer = self.temporary()
                wait = ast.copy_location(Wait(call), node)
                wait.to = after
                self.out.append(wait)
                self.out = after.body
                return expression(after.answer, node)
            case ast.IfExp(test, yes, no):
                text = "if TEST: {0} = YES\nelse: {0} = NO"
                return self._by_statements(text, node, TEST=test, YES=yes, NO=no)
            case ast.BoolOp(operator, [first, *others]):
                text = (
                    "{0} = FIRST\nif" + " not" * isinstance(operator, ast.Or) + " {0}: {0} = REST"
                )
                return self._by_statements(text, node, FIRST=first, REST=rest_of(node, others))
            case ast.Compare(_, [_, _, *_]):
                return self.hoist(self._unchained(node))
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._built(node)
            case ast.GeneratorExp(item, [first, *others]):
                if waits([item, *first.ifs, *others]):
                    cause = "A generator cannot `await`. Put [ ] round it to make it a list."
                    raise self.source.refusal(node, cause)
                first.iter = self.hoist(first.iter)
                return node
            case ast.Await() | ast.Yield() | ast.YieldFrom():
                raise self.misplaced(node)
        parts, assigned = list(_operands(node)), set_in(node)
        last = max(at for at, (part, _, _) in enumerate(parts) if waits(part))
        for at, (part, put, is_receiver) in enumerate(parts[: last + 1]):
            part = self.hoist(part)
            put(part if at == last else self.pinned(part, assigned, is_receiver=is_receiver))
        return node

    def pinned(self, node: Any, assigned: set[str], *, is_receiver: bool = False) -> Any:
        """An operand whose value an `await` after it must not change.

        The `rows[n]` of `rows[n].append(await ...)` is looked up again, as a copy would not do.
        """
        if isinstance(node, ast.Name) and node.id not in assigned:
            return node
        root = node
        while isinstance(root, ast.Subscript) and not isinstance(root.slice, ast.Slice):
            root = root.value
        if is_receiver and root is not node and isinstance(root, ast.Name):
            node.value = self.pinned(node.value, assigned, is_receiver=True)
            node.slice = self.pinned(node.slice, assigned)
            return node
        return self.kept(node)

    def assign(self, target: Any, value: ast.expr) -> None:
        """An assignment whose target may wait, after its value has been worked out."""
        self.write("TO = VALUE", target, TO=self.hoist(target), VALUE=value)

    def update(self, node: ast.AugAssign) -> None:
        """`+=` and the like, whose record and index are worked out once."""
        target, assigned = self.hoist(node.target), set_in(node.value)
        if isinstance(target, ast.Name) and target.id not in assigned:
            node.value = self.hoist(node.value)
            self.out.append(node)
            return
        for part, put, is_receiver in list(_operands(target)):
            put(self.pinned(part, assigned, is_receiver=is_receiver))
        self.write(f"{(total := self.temporary())} = BEFORE", node, BEFORE=loaded(target))
        node.target, node.value = ast.Name(total, ast.Store()), self.hoist(node.value)
        self.out.append(node)
        self.write(f"TO = {total}", node, TO=target)

    def _by_statements(self, text: str, node: ast.expr, **parts: Any) -> ast.expr:
        name = self.temporary()
        self.cut(statements(text.format(name), node, **parts), None)
        return expression(name, node)

    def _unchained(self, node: ast.Compare) -> ast.expr:
        """`a < b < c` as `a < (middle := b) and middle < c`."""
        name, (middle, *others) = self.temporary(), node.comparators
        named = expression(f"({name} := VALUE)", node, VALUE=middle)
        first = ast.Compare(node.left, node.ops[:1], [named])
        rest = ast.Compare(expression(name, node), node.ops[1:], others)
        parts = {"FIRST": ast.copy_location(first, node), "REST": ast.copy_location(rest, node)}
        return expression("FIRST and REST", node, **parts)

    def _built(self, node: Any) -> ast.expr:
        if any(loop.is_async for loop in node.generators):
            raise self.misplaced(node)
        name, key, (start, add) = self.temporary(), self.temporary(), BUILDING[type(node)]

        def action(inner: Any) -> Body:
            item = inner.value if isinstance(inner, ast.DictComp) else inner.elt
            return statements(add.format(name, key), node, KEY=getattr(inner, "key", 0), ITEM=item)

        (loop,) = as_loops(node, node.generators[0].iter, name.strip("_"), action)
        self.locals |= set_in(loop)
        self.cut([*statements(f"{name} = {start}", node), loop], None)
        return expression(name, node)


def rest_of(node: ast.BoolOp, others: list[ast.expr]) -> ast.expr:
    return ast.copy_location(ast.BoolOp(node.op, others), others[0]) if others[1:] else others[0]


def _operands(node: Any) -> Iterator[tuple[ast.expr, Any, bool]]:
    """A node's operands in order, each with how to replace it, and whether it may be changed."""
    places: list[tuple[Any, Any]] = []
    if isinstance(node, ast.Dict):
        places = [(half, at) for at in range(len(node.keys)) for half in (node.keys, node.values)]
    else:
        for name, value in ast.iter_fields(node):
            is_list = isinstance(value, list)
            places += [(value, at) for at in range(len(value))] if is_list else [(vars(node), name)]
    for holder, key in places:
        part = holder[key]
        # A method cannot be kept, but the record that it belongs to can.
        is_method = key == "func" and isinstance(part, ast.Attribute)
        if isinstance(part, ast.keyword | ast.Slice | ast.Starred) or is_method:
            yield from _operands(part)
        elif isinstance(part, ast.expr) and not isinstance(getattr(part, "ctx", 0), ast.Store):
            is_receiver = key == "value" and isinstance(node, ast.Attribute | ast.Subscript)
            yield part, partial(holder.__setitem__, key), is_receiver
