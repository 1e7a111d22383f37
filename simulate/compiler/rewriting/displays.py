"""Forms that Numba lacks, rewritten as calls: comprehensions of dicts and sets, stars, `map`.

The engine's own functions also have each `isinstance` of a parameter settled.
"""

import ast
import dis
import itertools
import operator
from collections.abc import Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

from simulate.compiler.containers.combinations import chain_of_all, product_of_all, zip_of_all
from simulate.compiler.definitions import codes_in, definition_of, redefined

# Python's operations that need the rewriting, or the names that may.
OPERATIONS = {"UNPACK_EX", "LIST_EXTEND", "SET_UPDATE", "SET_ADD", "MAP_ADD", "DICT_UPDATE"}
OPERATIONS |= {"CALL_FUNCTION_EX", "GET_YIELD_FROM_ITER"}
NAMES = {"map", "filter", "fromkeys", "isinstance", "from_iterable", "itemgetter", "attrgetter"}


def updated(container: Any, more: Any) -> Any:
    container.update(more)
    return container


def at_least(items: Any, count: int) -> Any:
    """What a starred target is unpacked from."""
    if isinstance(items, tuple):
        if len(items) < count:
            raise ValueError("there are too few items to unpack")
        return items
    return at_least(tuple(items), count)


def of_one_length(*items: Any) -> Any:
    """The two to four arguments of a strict `zip`."""
    if not len(items[0]) == len(items[1]) == len(items[-2]) == len(items[-1]):
        raise ValueError("they are of different lengths")
    return items


def from_keys(keys: Any, value: Any) -> Any:
    """Stands in compiled code for `dict.fromkeys`."""


HELPERS: dict[str, Any] = {"_updated": updated, "_at_least": at_least, "_from_keys": from_keys}
HELPERS |= {"_zip_of_all": zip_of_all, "_product_of_all": product_of_all}
HELPERS |= {"_of_one_length": of_one_length, "_chain_of_all": chain_of_all}
HELPERS |= {"_dict": dict, "_set": set, "_list": list, "_tuple": tuple}


def without_displays(function: FunctionType, classes: Sequence[type | None]) -> FunctionType:
    """A function that does the same, or this one if it has no need or no source.

    `classes` are those of its arguments, where they are known.
    """
    codes = list(codes_in(function.__code__))
    used = {dis.opname[byte] for code in codes for byte in code.co_code[::2]}
    names = {name for code in codes for name in code.co_names}
    takes_keywords = names & {"zip", "enumerate", "sum"} and used & {"KW_NAMES", "CALL_KW"}
    is_needed = used & OPERATIONS or NAMES & names or takes_keywords
    if not is_needed or (definition := definition_of(function)) is None:
        return function
    own = {name for code in codes for name in code.co_varnames + code.co_cellvars}
    known = dict(zip(function.__code__.co_varnames, classes, strict=False))
    before = ast.dump(definition)
    _Rewriter(function, own | {*function.__code__.co_freevars}, known, definition).visit(definition)
    if ast.dump(definition) == before:
        return function
    return redefined(function, definition, function.__globals__ | HELPERS)


def without_statement(function: FunctionType, line: int | None) -> FunctionType | None:
    """A function less the statement on a line, so that the errors of the rest can be found."""
    if not line or not (definition := definition_of(function)):
        return None
    blocks = [
        block
        for node in ast.walk(definition)
        for block in (getattr(node, "body", None), getattr(node, "orelse", None))
        if isinstance(block, list)
    ]
    found = [
        (block, place)
        for block in blocks
        for place, one in enumerate(block)
        if one.lineno <= line <= one.end_lineno
    ]
    if not found:
        return None
    block, place = found[-1]
    rest = getattr(block[place], "body", None) or [ast.copy_location(ast.Pass(), block[place])]
    block[place : place + 1] = rest
    with suppress(SyntaxError):
        return redefined(function, definition, function.__globals__)
    return None


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _runs(items: list[ast.expr]) -> list[Any]:
    """Each starred expression, and between them lists of the plain ones."""
    groups = itertools.groupby(items, lambda item: isinstance(item, ast.Starred))
    return [
        run
        for is_starred, group in groups
        for run in ([one.value for one in group] if is_starred else [list(group)])
    ]


def _has_star(node: ast.AST) -> bool:
    return any(isinstance(one, ast.Starred) for one in getattr(node, "elts", ()))


class _Rewriter(ast.NodeTransformer):
    def __init__(
        self, function: FunctionType, own: set[str], known: dict[str, Any], tree: ast.AST
    ) -> None:
        self.scope, self.own, self.known = function.__globals__, own, known
        names = [one for one in ast.walk(tree) if isinstance(one, ast.Name)]
        self.read = {one.id for one in names if isinstance(one.ctx, ast.Load)}

    def visit(self, node: Any) -> Any:
        new = super().visit(node)
        for part in new if isinstance(new, list) else [new]:
            if part is not node:
                ast.fix_missing_locations(ast.copy_location(part, node))
        return new

    def _meaning(self, node: ast.expr) -> Any:
        """What a name at the top of the file, or an attribute of one, stands for."""
        if any(isinstance(one, ast.Name) and one.id in self.own for one in ast.walk(node)):
            return None
        if any(isinstance(one, ast.Call) for one in ast.walk(node)):
            return None
        try:
            return eval(ast.unparse(node), self.scope)
        except Exception:
            return None

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        self.generic_visit(node)
        pair = ast.Tuple([node.key, node.value], ast.Load())
        return _call("_dict", ast.ListComp(pair, node.generators))

    def visit_SetComp(self, node: ast.SetComp) -> ast.AST:
        self.generic_visit(node)
        return _call("_set", ast.ListComp(node.elt, node.generators))

    def visit_List(self, node: Any) -> ast.AST:
        self.generic_visit(node)
        if not (_has_star(node) and isinstance(node.ctx, ast.Load)):
            return node  # type: ignore[no-any-return]
        name = "_list" if isinstance(node, ast.List) else "_tuple"
        whole, *parts = (
            type(node)(run, ast.Load()) if isinstance(run, list) else _call(name, run)
            for run in _runs(node.elts)
        )
        for part in parts:
            whole = ast.BinOp(whole, ast.Add(), part)
        return whole

    visit_Tuple = visit_List

    def visit_Set(self, node: ast.Set) -> ast.AST:
        self.generic_visit(node)
        first, *runs = _runs(node.elts)
        whole: ast.expr = ast.Set(first) if isinstance(first, list) else _call("_set", first)
        for run in runs:
            whole = _call(
                "_updated", whole, ast.List(run, ast.Load()) if isinstance(run, list) else run
            )
        return whole

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        if None not in node.keys:
            return node
        whole: ast.expr = ast.Dict([], [])
        for key, value in zip(node.keys, node.values, strict=True):
            whole = _call("_updated", whole, ast.Dict([key], [value]) if key else value)
        return whole

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        meant, each = self._meaning(node.func), ast.Name("_each", ast.Load())
        match node.keywords:
            case [ast.keyword("start", start)] if meant in (enumerate, sum):
                node.args, node.keywords = [*node.args, start], []
            case [ast.keyword("strict", ast.Constant(False))] if meant is zip:
                node.keywords = []
            case [ast.keyword("strict", _)] if meant is zip and 2 <= len(node.args) <= 4:
                alike = ast.Starred(_call("_of_one_length", *node.args), ast.Load())
                return ast.Call(node.func, [alike], [])
        match node.args:
            case [ast.Name(name), classes] if meant is isinstance and self.known.get(name):
                return ast.Constant(issubclass(self.known[name], self._meaning(classes)))
            case [ast.Starred(items)] if meant in (zip, itertools.product):
                name = "_zip_of_all" if meant is zip else "_product_of_all"
                return ast.Call(ast.Name(name, ast.Load()), [items], node.keywords)
            case [function, items] if meant in (map, filter):
                is_none = isinstance(function, ast.Constant)
                result = each if is_none else ast.Call(function, [each], [])
                tests = [result] * (meant is filter)
                loop = ast.comprehension(ast.Name("_each", ast.Store()), items, tests, 0)  # type: ignore[arg-type]
                return ast.GeneratorExp(each if tests else result, [loop])
            case [ast.Constant(int() | str() as key)] if meant in (
                operator.itemgetter,
                operator.attrgetter,
            ):
                part = f"[{key!r}]" if meant is operator.itemgetter else f".{key}"
                return _parsed(f"lambda _each: _each{part}")
            case [items] if meant == itertools.chain.from_iterable:
                return _call("_chain_of_all", items)
            case [ast.Starred(items)] if meant is itertools.chain:
                return _call("_chain_of_all", _call("_list", items))
            case [keys, *value] if meant == dict.fromkeys:
                return _call("_from_keys", keys, *(value or [ast.Constant(None)]))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        name = f"_item_{node.lineno}"
        body: list[ast.stmt] = [ast.Expr(ast.Yield(ast.Name(name, ast.Load())))]
        return self.visit(  # type: ignore[no-any-return]
            ast.copy_location(
                ast.For(ast.Name(name, ast.Store()), node.value.value, body, []), node
            )
        )

    def visit_For(self, node: ast.For) -> ast.AST:
        if _has_star(node.target):
            name = f"_row_{node.lineno}"
            unpacking = ast.Assign([node.target], ast.Name(name, ast.Load()))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(unpacking, node)))
            node.target = ast.copy_location(ast.Name(name, ast.Store()), node)
        self.generic_visit(node)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        if len(node.targets) != 1 or not _has_star(node.targets[0]):
            return node
        targets, name = node.targets[0].elts, f"_items_{node.lineno}"
        source = _call("_at_least", node.value, ast.Constant(len(targets) - 1))
        steps, has_passed = [ast.Assign([ast.Name(name, ast.Store())], source)], False
        for place, target in enumerate(targets):
            index = place - len(targets) * has_passed
            if not isinstance(target, ast.Starred):
                steps.append(ast.Assign([target], _parsed(f"{name}[{index}]")))
                continue
            has_passed, stop = True, place + 1 - len(targets) or ""
            if getattr(target.value, "id", None) in (None, *self.read):
                steps.append(ast.Assign([target.value], _parsed(f"_list({name}[{place}:{stop}])")))
        return steps


def _parsed(source: str) -> ast.expr:
    """An expression that takes its place in the file from the node that it is put in."""
    tree = ast.parse(source, mode="eval").body
    for node in ast.walk(tree):
        for name in node._attributes:
            delattr(node, name)
    return tree
