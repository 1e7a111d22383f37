"""A choice's options, as the author wrote them, made into code that adds each to the moves."""

import ast
import copy
from collections.abc import Callable
from itertools import count
from typing import Any

from simulate.model.choices import moves_in
from simulate.model.coroutines.callees import callee_of, found_in, is_authors_generator
from simulate.model.coroutines.findings import Findings
from simulate.model.coroutines.shapes import as_collection, item_of
from simulate.model.coroutines.syntax import (
    Body,
    Source,
    as_loops,
    define,
    duplicate,
    expression,
    set_in,
    statements,
    walk,
)
from simulate.model.coroutines.values import (
    NEVER,
    Constant,
    Many,
    Parts,
    Value,
    is_none,
    not_none,
    opened,
)
from simulate.model.kinds import things_of, written
from simulate.model.moves import Move, Moves
from simulate.model.pieces import Supply
from simulate.model.piles import Pile
from simulate.records.shapes import Number

LOOPS = (ast.GeneratorExp, ast.ListComp)


def add_card_once(moves: Moves, kind: int, card: int) -> None:
    for move in moves:
        if move.card == card:
            return
    moves.add(kind, card)


class Options:
    """The code adds to `_moves_`. With `found`, it runs those statements at the first option."""

    def __init__(
        self,
        source: Source,
        findings: Findings,
        found: Body | None = None,
        within: tuple[object, ...] = (),
        *,
        is_pure: bool = True,
    ) -> None:
        self._source, self._findings, self._found = source, findings, found
        self._within, self._is_pure, self._serials = within, is_pure, count()

    def _adding(self, lines: Body) -> Body:
        return lines if self._found is None else duplicate(self._found)

    def _named(self, at: ast.AST, value: Value) -> Any:
        name: Any = expression(f"_option{next(self._serials)}_", at)
        name.found = value
        return name

    def pinned(self, node: Any, lines: Body) -> Any:
        """Add the lines for what Python works out before a choice starts, and give the rest."""
        node = copy.copy(node)
        if isinstance(node, ast.Tuple | ast.List):
            node.elts = [self.pinned(part, lines) for part in node.elts]
        elif isinstance(node, ast.IfExp):
            node.test, yes, no = self.pinned(node.test, lines), list[Any](), list[Any]()
            node.body, node.orelse = self.pinned(node.body, yes), self.pinned(node.orelse, no)
            lines += statements("if TEST: YES\nelse: NO", node, TEST=node.test, YES=yes, NO=no)
        elif isinstance(node, ast.GeneratorExp):
            node.generators = list(map(copy.copy, node.generators))
            node.generators[0].iter = self._held(node.generators[0].iter, lines)
        elif isinstance(node, ast.Starred):
            items = expression("_list_(ITEMS)", node, ITEMS=node.value)
            vars(items)["found"] = as_collection(found_in(node.value))
            return self._held(items, lines)
        elif is_authors_generator(callee_of(node)[0]) and isinstance(node.func, ast.Name):
            node.args = [self._held(one, lines) for one in node.args]
            node.keywords = [
                ast.keyword(one.arg, self._held(one.value, lines)) for one in node.keywords
            ]
        elif not isinstance(node, ast.Constant):
            return self._held(node, lines)
        return node

    def _held(self, node: Any, lines: Body) -> Any:
        if isinstance(node, ast.Starred):
            return ast.Starred(self._held(node.value, lines), ast.Load())
        name = self._named(node, found_in(node))
        lines += statements(f"{name.id} = VALUE", node, VALUE=node)
        return name

    def moves(self, node: Any) -> Body:
        """From kinds, moves, None, conditions, comprehensions and generators, however nested."""
        match node:
            case ast.Starred(inner):
                return self.moves(inner)
            case ast.Tuple(parts) | ast.List(parts):
                return [line for part in parts for line in self.moves(part)]
            case ast.IfExp(test, yes, no):
                return self._either(test, self.moves(yes), self.moves(no))
            case ast.BoolOp(ast.Or(), [first, second]):
                lines: Body = []
                first = self._held(first, lines)
                return lines + self._either(first, self.moves(first), self.moves(second))
            case ast.GeneratorExp() | ast.ListComp():
                return self._loops(node, self.moves)
            case ast.Call() if callee_of(node)[0] is Move:
                return self._adding([_call("_moves_.add", node, node.args)])
            case ast.Call() if self._can_rewrite(node):
                return self._generated(node, lambda its, one, _: its.moves(one))
        return self._by_type(node, found_in(node))

    def _either(self, test: ast.expr, yes: Body, no: Body) -> Body:
        return statements("if TEST: YES\nelse: NO", test, TEST=test, YES=yes, NO=no)

    def _by_type(self, node: Any, value: Value) -> Body:
        kind, lines = opened(value).kind, list[Any]()
        if is_none(value) or kind is NEVER:
            return (
                [] if isinstance(node, ast.Constant | ast.Name) else statements("X", node, X=node)
            )
        if isinstance(kind, Number):
            if value.literal is not None and things_of(value.literal):
                cause = f"Say what this move names, as in {written(value.literal)}."
                raise self._source.refusal(node, cause)
            return self._adding(statements("_moves_.add(KIND)", node, KIND=node))
        if isinstance(value.kind, Constant) and isinstance(value.kind.value, type):
            node = self._source.code_for(tuple(value.kind.value), node)  # type: ignore[arg-type]
        elif not isinstance(node, ast.Name):
            node = self._held(node, lines)
        if any(map(is_none, value.variants)):
            test = expression("X is not None", node, X=node)
            return lines + self._either(test, self._by_type(node, not_none(value)), [])
        if isinstance(kind, Parts) and kind.cls is Move:
            add = "_moves_.add(X.kind, X.card, X.target, X.amount)"
            return lines + self._adding(statements(add, node, X=node))
        if isinstance(kind, Parts):
            for at, part in enumerate(kind.inner):
                lines += self._by_type(expression(f"X[{at}]", node, X=node), part)
            return lines
        item = item_of(value)
        if not isinstance(as_collection(value).kind, Many):  # Only Python can tell what it is.
            node = expression(f"{self._source.name_for(moves_in)}(X)", node, X=node)
            item = self._findings.declared(Move)
        one = self._named(node, item)
        return lines + statements(
            f"for {one.id} in X: BODY", node, X=node, BODY=self._by_type(one, item)
        )

    def cards(self, node: Any, kind: ast.expr, *, is_alone: bool = True) -> Body:
        """A move of this kind for each different card. `is_alone` if no others are added."""
        if self._can_rewrite(node):
            tree = self._findings.source(callee_of(node)[0]).tree
            parts = [
                one
                for one in walk(tree.body)
                if isinstance(one, ast.For | ast.While | ast.Yield | ast.YieldFrom)
            ]

            def add(its: Options, one: Any, is_item: bool) -> Body:
                if is_item:
                    differ = is_alone and len(parts) == 2 and _gives_each_once(parts[0], one)
                    return its._card(one, expression("_kind_", one), differ=differ)
                return its.cards(
                    one, expression("_kind_", one), is_alone=is_alone and len(parts) == 1
                )

            return self._generated(node, add, kind)
        if isinstance(node, LOOPS):
            node = copy.copy(node)
            loop, *others = node.generators = list(map(copy.copy, node.generators))
            loop.iter = self._distinct(loop.iter) if self._is_pure else loop.iter
            differ = is_alone and not others and _gives_each_once(loop, node.elt)
            return self._loops(node, lambda card: self._card(card, kind, differ=differ))
        if isinstance(node, ast.List):
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
        node, card = self._distinct(node), self._named(node, Value())
        body = self._card(card, kind, differ=is_alone and _is_distinct(node))
        return statements(f"for {card.id} in CARDS: BODY", node, CARDS=node, BODY=body)

    def _card(self, card: ast.expr, kind: ast.expr, *, differ: bool) -> Body:
        add = "_moves_.add(" if differ else f"{self._source.name_for(add_card_once)}(_moves_, "
        return self._adding(statements(f"{add}KIND, CARD)", card, KIND=kind, CARD=card))

    def _distinct(self, items: ast.expr) -> ast.expr:
        return expression("PILE.names()", items, PILE=items) if found_in(items).is_pile else items

    def _loops(self, node: Any, action: Callable[[Any], Body]) -> Body:
        mark = f"option{next(self._serials)}"
        return as_loops(node, node.generators[0].iter, mark, lambda inner: action(inner.elt))

    def _can_rewrite(self, node: ast.expr) -> bool:
        """Whether it calls a generator that can be made a plain function, which is quicker."""
        function, _ = callee_of(node)
        if not is_authors_generator(function) or function in self._within:
            return False
        source = self._findings.sources.get(function)
        nodes = list(walk(source.tree.body)) if source else []
        lines = [one.value for one in nodes if isinstance(one, ast.Expr)]
        yields = [one for one in nodes if isinstance(one, ast.Yield | ast.YieldFrom)]
        return bool(yields) and all(one in lines for one in yields)

    def _generated(
        self, call: Any, action: Callable[["Options", Any, bool], Body], *kind: ast.expr
    ) -> Body:
        """`action` takes the place of each `yield` of one thing (True), or `yield from` (False)."""
        function, arguments = callee_of(call)
        source, is_test = self._findings.source(function), self._found is not None
        found = statements("return True", call) if is_test else None
        options = Options(
            source, self._findings, found, (*self._within, function), is_pure=self._is_pure
        )
        end = "return False" if is_test else "return"

        class Rewriter(ast.NodeTransformer):
            def visit_Return(self, node: ast.Return) -> Any:
                return statements(end, node)

            def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
                return node

            def visit_Expr(self, node: ast.Expr) -> Any:
                if not isinstance(given := node.value, ast.Yield | ast.YieldFrom):
                    return node
                lines = given.value and action(options, given.value, isinstance(given, ast.Yield))
                return lines or ast.copy_location(ast.Pass(), node)

        tree: Any = Rewriter().generic_visit(duplicate(source.tree))
        tree.body += statements(end, tree)
        first = (
            {}
            if is_test
            else dict(
                zip(("_moves_", "_kind_"), (expression("_moves_", call), *kind), strict=False)
            )
        )
        tree.args.posonlyargs[:0] = map(ast.arg, first)
        tree.returns, tree.decorator_list = None, []
        for argument in ast.walk(tree.args):
            vars(argument).pop("annotation", None)
        tree.args.defaults = [source.code_for(one, tree) for one in function.__defaults__ or ()]
        name = self._source.name_for(define(tree, source.scope, source.file))
        line = _call(name, call, [*first.values(), *arguments])
        return self._either(line.value, self._adding([]), []) if is_test else [line]


def _is_distinct(items: ast.expr) -> bool:
    return callee_of(items)[0] in (range, Pile.names, Supply.names)


def _gives_each_once(loop: Any, item: ast.expr) -> bool:
    if not (isinstance(loop, ast.For | ast.comprehension) and _is_distinct(loop.iter)):
        return False
    inside = loop.body if isinstance(loop, ast.For) else loop.ifs
    name = ast.unparse(item)
    return ast.unparse(loop.target) == name and not any(name in set_in(one) for one in inside)


def _call(function: str, like: Any, arguments: list[ast.expr]) -> Any:
    """A statement that calls a function with some arguments, and the keywords of another call."""
    (line,) = statements(f"{function}()", like)
    line.value.args, line.value.keywords = arguments, like.keywords
    return line
