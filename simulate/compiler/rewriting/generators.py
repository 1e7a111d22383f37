"""Generator expressions and `key=` functions, which Numba lacks, rewritten as loops and lists.

`any`, `all`, `sum`, `min`, `max`, `sorted` and `next` become a small function with a loop. A
generator that is used up at once in another way becomes a list comprehension, and one that is
looped over, passed on or returned becomes a generator function.
"""

import ast
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import code_of, codes_in, definition_of, redefined

_BEST = """_item = {{0}}; _key = {{1}}
if not _found: _best = _item; _best_key = _key; _found = True
elif _key {0} _best_key: _best = _item; _best_key = _key"""
_THE_BEST = "if not _found: raise ValueError('there is nothing to choose from')\nreturn _best"
# What comes before the loop, in it, and after it.
LOOPS = {
    "any": ("pass", "if {0}: return True", "return False"),
    "all": ("pass", "if not {0}: return False", "return True"),
    "sum": (
        "_total = 0; _lost = 0.0",
        "_total, _lost = _add_to_sum(_total, _lost, {0})",
        "return _end_sum(_total, _lost)",
    ),
    "next": ("pass", "return {0}", "raise StopIteration"),
    "min": ("_found = False", _BEST.format("<"), _THE_BEST),
    "max": ("_found = False", _BEST.format(">"), _THE_BEST),
    "sorted": (
        "_items = []; _keys = []",
        "_item = {0}; _items.append(_item); _keys.append({1})",
        "return _in_order(_items, _keys, _reverse)",
    ),
}
# Those that take a `key`, and what else each takes.
OPTIONS = {"min": "default", "max": "default", "sorted": "reverse"}
# Built-ins, and then methods and other functions, that read all of their first argument at once.
USING_UP = {"list", "tuple", "set", "frozenset", "dict", "sum", "min", "max", "sorted"}
READING_ALL = {"extend", "update", "subtract", "union", "intersection", "difference", "issubset"}
READING_ALL |= {"Counter", "deque", "combinations", "combinations_with_replacement", "permutations"}
READING_ALL |= {
    "_list",
    "_tuple",
    "_set",
    "_at_least",
    "_from_keys",
    "_zip_of_all",
    "_product_of_all",
}


def add_to_sum(total: float, lost: float, item: float) -> tuple[float, float]:
    """Stands in compiled code for a step of `sum`, and what its rounding has lost so far."""
    raise NotImplementedError


def end_sum(total: float, lost: float) -> float:
    """Stands in compiled code for the last step of `sum`."""
    raise NotImplementedError


def in_order(items: list[Any], keys: list[Any], reverse: bool) -> list[Any]:
    """Ties keep their order, as in Python. Numba's sort is not stable, and is slow to compile."""
    for last in range(1, len(items)):
        item, key, at = items[last], keys[last], last
        if key != key or keys[0] != keys[0]:
            raise ArithmeticError("where NaN comes depends on the way of sorting")
        while at > 0 and (keys[at - 1] < key if reverse else key < keys[at - 1]):
            items[at], keys[at] = items[at - 1], keys[at - 1]
            at -= 1
        items[at], keys[at] = item, key
    return items


HELPERS = {"_add_to_sum": add_to_sum, "_end_sum": end_sum, "_in_order": in_order}


def without_generators(function: FunctionType) -> FunctionType:
    """A function that does the same with loops, or this one if it has no need or no source."""
    code = function.__code__
    codes = list(codes_in(code))
    if not any(one.co_name == "<genexpr>" or OPTIONS.keys() & one.co_names for one in codes):
        return function
    if (definition := definition_of(function)) is None:
        return function
    variables = {name for one in codes for name in one.co_varnames + one.co_cellvars}
    variables |= set(code.co_freevars)
    rewriter = _Rewriter(definition, variables, set(function.__globals__) | variables)
    rewriter.visit(definition)
    if not rewriter.changed:
        return function
    scope = function.__globals__ | HELPERS
    for loop in rewriter.loops:
        scope[loop.name] = FunctionType(code_of(loop, code.co_filename), scope)
    return redefined(function, definition, scope)


def _free_in(node: ast.AST) -> set[str]:
    """The names that an expression reads from the scope around it."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Lambda(arguments, body):
            return _free_in(arguments) | _free_in(body) - {one.arg for one in arguments.args}
        case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
            inside = {name for part in [element, *loops] for name in _free_in(part)}
            bound = {name for loop in loops for name in _free_in(loop.target)} | _named_in(node)
            # The first iterable is read before any loop variable is bound.
            return inside - bound | _free_in(loops[0].iter)
    return {name for part in ast.iter_child_nodes(node) for name in _free_in(part)}


def _named_in(node: ast.AST) -> set[str]:
    return {one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr)}


def _as_list(items: ast.expr) -> ast.expr:
    if not isinstance(items, ast.GeneratorExp):
        return items
    return ast.copy_location(ast.ListComp(items.elt, items.generators), items)


def _with_keys(items: ast.expr, key: ast.expr | None) -> ast.ListComp:
    """A comprehension of each item and what it is compared by."""
    name, worth = "_each", key and ast.Call(key, [ast.Name("_each", ast.Load())], [])
    match items, key:
        case _, ast.Lambda(ast.arguments([], [only]), body):
            name, worth = only.arg, body
        case ast.ListComp(element, loops), None:
            return ast.ListComp(ast.Tuple([element, ast.Name("_item", ast.Load())]), loops)
    item = ast.Name(name, ast.Load())
    return ast.ListComp(ast.Tuple([item, worth or item]), [ast.comprehension(item, items, [], 0)])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, definition: ast.AST, variables: set[str], taken: set[str]) -> None:
        self.definition, self.variables, self.taken = definition, variables, taken
        self.loops: list[Any] = []
        self.changed = False

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        if all(isinstance(target, ast.Tuple) for target in node.targets):
            node.value = self._used_up(node.value)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        names = (one for line in node.body for one in ast.walk(line) if isinstance(one, ast.Name))
        stored = {one.id for one in names if isinstance(one.ctx, ast.Store)}
        if not _free_in(node.iter) & (stored | _free_in(node.target)):
            node.iter = self._as_function(node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._as_function(node.iter)
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        node.value = node.value and self._as_function(node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if (new := self._of_built_in(node)) is node and getattr(node.func, "attr", "") != "append":
            node.args = list(map(self._as_function, node.args))
        return new

    def _as_function(self, items: Any) -> Any:
        """The variables that it reads are passed by value, so must not change while it lasts."""
        if not isinstance(items, ast.GeneratorExp) or _named_in(items):
            return items
        first, items.generators[0].iter = items.generators[0].iter, ast.Name("_first", ast.Load())
        return self._as_loop(
            ("pass", "yield {0}", "pass"), items, [items.elt], {"first": first}, items
        )

    def _of_built_in(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [items, *_]) if (
                name in READING_ALL
            ):
                node.args[0] = self._used_up(items)
                return node
            case ast.Call(ast.Name(name), [items, *others], keywords) if name not in self.taken:
                options = {str(one.arg): one.value for one in keywords}
            case _:
                return node
        if name in ("min", "max") and others and "key" in options:
            items, others = ast.Tuple(node.args, ast.Load()), []
        if name in LOOPS and self._keeps_to_itself(node):
            if name == "next" and len(others) == 1:
                options["default"] = others.pop()
            if not others and (loop := self._reduced(name, items, options, node)):
                return loop
        if name in USING_UP:
            node.args[0] = self._used_up(items)
        return node

    def _used_up(self, items: ast.expr) -> ast.expr:
        self.changed |= isinstance(items, ast.GeneratorExp)
        return _as_list(items)

    def _keeps_to_itself(self, call: ast.Call) -> bool:
        """Whether nothing outside the call uses a variable that `:=` sets within it."""

        def uses(node: ast.AST) -> int:
            return sum(isinstance(one, ast.Name) and one.id in named for one in ast.walk(node))

        named = _named_in(call)
        return not named or uses(call) == uses(self.definition)

    def _reduced(
        self, name: str, items: ast.expr, options: dict[str, ast.expr], call: ast.Call
    ) -> ast.AST | None:
        before, step, after = LOOPS[name]
        if "default" in options:
            after = "return _default" if name == "next" else "return _best if _found else _default"
        if name not in OPTIONS:
            # A list is made whole before `any` looks at it, and making it may roll dice.
            if isinstance(items, ast.GeneratorExp) and (name == "next" or not options):
                return self._as_loop((before, step, after), items, [items.elt], options, items)
            return None
        items = _as_list(items)
        if options.keys() <= {"key", OPTIONS[name]} and (
            options or name == "sorted" or isinstance(items, ast.ListComp)
        ):
            if name == "sorted":
                options.setdefault("reverse", ast.Constant(False))
            pairs: Any = _with_keys(items, options.pop("key", None))
            return self._as_loop((before, step, after), pairs, pairs.elt.elts, options, call)
        return None

    def _as_loop(
        self,
        lines: tuple[str, str, str],
        items: ast.ListComp | ast.GeneratorExp,
        values: list[ast.expr],
        options: dict[str, ast.expr],
        place: ast.expr,
    ) -> ast.AST:
        name, free = f"_loop_{len(self.loops)}", sorted(_free_in(items) & self.variables)
        heads = []
        for loop in items.generators:
            heads.append(f"for {ast.unparse(loop.target)} in ({ast.unparse(loop.iter)}):")
            heads += [f"if ({ast.unparse(test)}):" for test in loop.ifs]
        before, step, after = lines
        steps = step.format(*(f"({ast.unparse(value)})" for value in values)).splitlines()
        body = [
            before,
            *(" " * depth + line for depth, line in enumerate(heads)),
            *(" " * len(heads) + line for line in steps),
            *after.splitlines(),
        ]
        parameters = ", ".join([*free, *(f"_{option}" for option in options)])
        definition = ast.parse("\n ".join([f"def {name}({parameters}):", *body])).body[0]
        arguments = ", ".join([*free, *(f"({ast.unparse(one)})" for one in options.values())])
        replacement = ast.parse(f"{name}({arguments})", mode="eval").body
        for node in [*ast.walk(definition), *ast.walk(replacement)]:
            ast.copy_location(node, place)
        self.loops.append(definition)
        self.changed = True
        return replacement
