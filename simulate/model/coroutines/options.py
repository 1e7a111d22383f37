"""A choice's options, as the author wrote them, made into code that adds each to the moves."""

import ast
import copy
import inspect
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from simulate.model.coroutines.inference import Findings, position
from simulate.model.coroutines.syntax import Source, define, expression, set_in, statements, stored
from simulate.model.coroutines.values import Constant, Value
from simulate.model.moves import Move, Moves
from simulate.model.piles import Pile
from simulate.records.shapes import Number, Struct

Namer = Callable[[object], str]
Body = list[ast.stmt]
Action = Callable[["Options", ast.expr, bool], Body]
"""What takes the place of a `yield` of one thing (True) or a `yield from` (False)."""


def add_card_once(moves: Moves, kind: int, card: int) -> None:
    for move in moves:
        if move.card == card:
            return
    moves.add(kind, card)


class Options:
    """The code adds to `_moves`. `name_for` puts a value in its scope, and gives its name."""

    def __init__(
        self, source: Source, findings: Findings, values: Mapping[object, Value], name_for: Namer
    ) -> None:
        self._source, self._findings, self._values = source, findings, values
        self._name_for, self._serials = name_for, count()

    def kind_of(self, node: ast.AST) -> Any:
        return self._values.get(position(self._source, node), Value()).kind

    def moves(self, node: ast.expr) -> Body:
        """From kinds, moves, None, conditions, comprehensions, generators and tuples of these."""
        match node:
            case ast.Constant(None):
                return []
            case ast.Starred(inner):
                return self.moves(inner)
            case ast.Tuple(parts) | ast.List(parts):
                return [line for part in parts for line in self.moves(part)]
            case ast.IfExp(test, yes, no):
                branches = {"YES": self.moves(yes), "NO": self.moves(no)}
                return statements("if TEST: YES\nelse: NO", node, TEST=test, **branches)
            case ast.GeneratorExp() | ast.ListComp():
                return self._loops(node, self.moves)
            case ast.Call() if self._function(node) is Move:
                return [_call("_moves.add", node, [])]
            case ast.Call() if generator := self._generator(node):
                lister = self._lister(generator, lambda its, one, _: its.moves(one), "_moves")
                return [_call(self._name_for(lister), node, [expression("_moves", node)])]
        kind = self.kind_of(node)
        if isinstance(kind, Number):
            return statements("_moves.add(KIND)", node, KIND=node)
        add = "_moves.add(_one.kind, _one.card, _one.target, _one.amount)"
        if isinstance(kind, Struct) and kind.cls is Move:
            return statements(f"_one = MOVE; {add}", node, MOVE=node)
        if isinstance(kind, Constant) and isinstance(kind.value, type | tuple | list):
            kinds = self._name_for(tuple(kind.value))  # type: ignore[arg-type]
            return statements(f"for _kind in {kinds}: _moves.add(_kind)", node)
        return statements(f"for _one in MOVES: {add}", node, MOVES=node)

    def cards(self, node: ast.expr, kind: ast.expr, *, differ: bool = False) -> Body:
        """A move of this kind for each different card. `differ` says that none comes twice."""
        if generator := self._generator(node):
            loops = [
                one for one in ast.walk(self._findings.source(generator).tree) if _is_loop(one)
            ]
            name = self._name_for(self._lister(generator, _card_adder(loops), "_moves", "_kind"))
            return [_call(name, node, [expression("_moves", node), kind])]
        if isinstance(node, ast.GeneratorExp | ast.ListComp) and len(node.generators) == 1:
            loop = copy.copy(node.generators[0])
            loop.iter = self._distinct(loop.iter)
            node = ast.copy_location(ast.GeneratorExp(node.elt, [loop]), node)
            differ = differ or _gives_each_once(loop, node.elt)
        elif not isinstance(node, ast.GeneratorExp | ast.ListComp):
            differ = differ or _is_distinct(node := self._distinct(node))
        add = "_moves.add(" if differ else f"{self._name_for(add_card_once)}(_moves, "
        return self._each(node, lambda card: statements(f"{add}KIND, X)", node, KIND=kind, X=card))

    def if_any(self, cards: ast.expr, body: Body) -> Body:
        """Some statements that end in a `return`, run only if there is a card."""
        if generator := self._generator(cards):

            def found(options: Options, node: ast.expr, is_one: bool) -> Body:
                yes = statements("return True", node)
                return yes if is_one else options.if_any(node, yes)

            finder = self._lister(generator, found, end="return False")
            test = _call(self._name_for(finder), cards, []).value
            return statements("if TEST: BODY", cards, TEST=test, BODY=body)
        return self._each(cards, lambda card: body)

    def _generator(self, node: ast.expr) -> Any:
        function = self._function(node)
        return function if inspect.isgeneratorfunction(function) else None

    def _function(self, node: ast.expr) -> Any:
        kind = self.kind_of(node.func) if isinstance(node, ast.Call) else None
        return kind.value if isinstance(kind, Constant) else None

    def _distinct(self, items: ast.expr) -> ast.expr:
        kind = self.kind_of(items)
        is_pile = isinstance(kind, Struct) and issubclass(kind.cls, Pile)
        return expression("PILE.names()", items, PILE=items) if is_pile else items

    def _each(self, node: ast.expr, action: Callable[[ast.expr], Body]) -> Body:
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            return self._loops(node, action)
        if isinstance(node, ast.List):
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
        body = action(expression("_card", node))
        return statements("for _card in CARDS: BODY", node, CARDS=node, BODY=body)

    def _loops(self, node: ast.GeneratorExp | ast.ListComp, action: Callable[[Any], Body]) -> Body:
        """A comprehension's own names are changed, as they would otherwise become locals."""
        serial, node = next(self._serials), copy.deepcopy(node)
        own = {name for loop in node.generators for name in set_in(loop.target)}
        outside = set(ast.walk(node.generators[0].iter))
        for part in ast.walk(node):
            if isinstance(part, ast.Name) and part.id in own and part not in outside:
                part.id = f"_{serial}_{part.id}"
        body = action(node.elt)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = statements("if TEST: BODY", test, TEST=test, BODY=body)
            parts = {"TO": stored(loop.target), "ITEMS": loop.iter, "BODY": body}
            body = statements("for TO in ITEMS: BODY", loop.iter, **parts)
        return body

    def _lister(self, generator: Any, action: Action, *first: str, end: str = "return") -> Any:
        """A generator as a plain function, with `action` for each `yield`. It takes `first` too."""
        source = self._findings.source(generator)
        scope = dict(source.scope)
        options = Options(source, self._findings, self._findings.values, naming_in(scope))

        class Rewriter(ast.NodeTransformer):
            def visit_Return(self, node: ast.Return) -> Any:
                return statements(end, node)

            def visit_Expr(self, node: ast.Expr) -> Any:
                if isinstance(given := node.value, ast.Yield | ast.YieldFrom) and given.value:
                    return action(options, given.value, isinstance(given, ast.Yield)) or ast.Pass()
                return node

        tree = Rewriter().visit(copy.deepcopy(source.tree))
        tree.body += statements(end, tree)
        tree.args.posonlyargs[:0] = map(ast.arg, first)
        tree.returns, tree.decorator_list = None, []
        for argument in ast.walk(tree.args):
            vars(argument).pop("annotation", None)
        return define(tree, scope, source.file)


def _card_adder(loops: list[Any]) -> Action:
    """For a generator with these loops."""

    def add(options: Options, node: ast.expr, is_one: bool) -> Body:
        kind = expression("_kind", node)
        if not is_one:
            return options.cards(node, kind)
        differ = len(loops) == 2 and _gives_each_once(loops[0], node)
        return options.cards(ast.copy_location(ast.List([node]), node), kind, differ=differ)

    return add


def _is_loop(node: ast.AST) -> bool:
    """Or a `yield`, as a second one may repeat the first."""
    return isinstance(node, ast.For | ast.While | ast.Yield | ast.YieldFrom)


def _is_distinct(items: ast.expr) -> bool:
    function = getattr(items, "func", None)
    return getattr(function, "attr", getattr(function, "id", "")) in ("names", "range")


def _gives_each_once(loop: Any, item: ast.expr) -> bool:
    is_for = isinstance(loop, ast.For | ast.comprehension)
    return is_for and _is_distinct(loop.iter) and ast.unparse(loop.target) == ast.unparse(item)


def naming_in(scope: dict[str, Any]) -> Namer:
    """What gives a value a name in a scope."""
    names: dict[int, str] = {}

    def name_for(value: object) -> str:
        name = names.setdefault(id(value), f"_given_{len(names)}")
        scope[name] = value
        return name

    return name_for


def _call(function: str, like: Any, first: list[ast.expr]) -> Any:
    """A statement that calls a function with `first`, and then the arguments of another call."""
    (line,) = statements(f"{function}()", like)
    line.value.args, line.value.keywords = [*first, *like.args], like.keywords
    return line
