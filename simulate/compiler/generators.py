"""Generator expressions and `key=` functions, which Numba lacks, rewritten as loops and lists.

`any`, `all`, `sum`, `min`, `max` and `sorted` become a small function with a loop. Other generators
become list comprehensions.
"""

import ast
from types import CodeType, FunctionType
from typing import Any

from simulate.compiler.definitions import code_of, codes_in, definition_of

_BEST = """_item = {{0}}; _key = {{1}}
if not _found: _best = _item; _best_key = _key; _found = True
elif _key {0} _best_key: _best = _item; _best_key = _key"""
_THE_BEST = "if not _found: raise ValueError('there is nothing to choose from')\nreturn _best"
# What comes before the loop, in it, and after it.
LOOPS = {
    "any": ("pass", "if {0}: return True", "return False"),
    "all": ("pass", "if not {0}: return False", "return True"),
    "sum": ("_total = 0", "_total += {0}", "return _total"),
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


def without_generators(function: FunctionType) -> tuple[CodeType, list[CodeType]]:
    """A function's code without generator expressions, and the loops that it now calls."""
    code = function.__code__
    if not any(
        inner.co_name == "<genexpr>" or OPTIONS.keys() & inner.co_names for inner in codes_in(code)
    ):
        return code, []
    if (definition := definition_of(function)) is None:
        return code, []
    variables = {name for inner in codes_in(code) for name in inner.co_varnames + inner.co_cellvars}
    rewriter = _Rewriter(variables, set(function.__globals__) | variables)
    rewriter.visit(definition)
    if not rewriter.changed:
        return code, []
    file = code.co_filename
    return code_of(definition, file, code.co_freevars), [
        code_of(one, file) for one in rewriter.loops
    ]


def _free_in(node: ast.AST) -> set[str]:
    """The names that an expression reads from the scope around it."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Lambda(arguments, body):
            return _free_in(arguments) | _free_in(body) - {one.arg for one in arguments.args}
        case ast.ListComp(element, loops):
            inside = {name for part in [element, *loops] for name in _free_in(part)}
            named = [one.target for one in ast.walk(node) if isinstance(one, ast.NamedExpr)]
            bound = {name for one in [*named, *(x.target for x in loops)] for name in _free_in(one)}
            # The first iterable is read before any loop variable is bound.
            return inside - bound | _free_in(loops[0].iter)
    return {name for part in ast.iter_child_nodes(node) for name in _free_in(part)}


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
    def __init__(self, variables: set[str], taken: set[str]) -> None:
        self.variables = variables
        self.reducers = set(LOOPS) - taken
        self.loops: list[Any] = []
        self.changed = False

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        self.changed = True
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), [items], keywords) if name in self.reducers:
                options = {str(one.arg): one.value for one in keywords}
            case _:
                return node
        if name not in OPTIONS:
            if isinstance(items, ast.ListComp) and not options:
                return self._as_loop(LOOPS[name], items, [items.elt], {}, items)
        elif options.keys() <= {"key", OPTIONS[name]} and (
            options or name == "sorted" or isinstance(items, ast.ListComp)
        ):
            before, step, after = LOOPS[name]
            if "default" in options:
                after = "return _best if _found else _default"
            if name == "sorted":
                options.setdefault("reverse", ast.Constant(False))
            pairs: Any = _with_keys(items, options.pop("key", None))
            return self._as_loop((before, step, after), pairs, pairs.elt.elts, options, node)
        return node

    def _as_loop(
        self,
        lines: tuple[str, str, str],
        items: ast.ListComp,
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
