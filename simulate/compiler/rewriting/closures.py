"""Inner functions that read local variables and are handed around, which Numba lacks.

The argument `lambda route: owner[route] == seat` becomes `closure(f, (owner, seat))`, where `f` is
a plain function that takes that tuple first.
"""

import ast
import builtins
import copy
import symtable
from collections.abc import Callable
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import code_of, codes_in, definition_of

# These could keep the function until a variable has changed, which a copy would not see.
KEEPERS = {*dir(list), *dir(dict), *dir(set)} - {"sort"}
COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")


def closure(function: Callable[..., Any], captured: tuple[Any, ...]) -> Callable[..., Any]:
    """Stands in compiled code for a function whose first argument is given already."""
    raise NotImplementedError


def without_closures(function: FunctionType) -> FunctionType:
    """A function that does the same, or this one if it has no need or no source."""
    code = function.__code__
    inner = [one for one in codes_in(code) if one is not code and one.co_name not in COMPREHENSIONS]
    may_change = any(one.co_freevars or one.co_name != "<lambda>" for one in inner)
    if not may_change or not (definition := definition_of(function)):
        return function
    captured = {name for one in inner for name in one.co_freevars}
    lifter = _Lifter(definition, captured, set(function.__globals__))
    lifter.generic_visit(definition)
    scope: dict[str, Any] = function.__globals__ | {"_closure": closure}
    for tree in lifter.lifted:
        scope[tree.name] = FunctionType(code_of(tree, code.co_filename), scope)
        scope[tree.name].__tree__ = tree
    _drop_unused(definition, lifter.named)
    new = code_of(definition, code.co_filename, code.co_freevars)
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    made: Any = FunctionType(
        new, scope, None, function.__defaults__, tuple(cells[name] for name in new.co_freevars)
    )
    made.__tree__ = definition
    return made  # type: ignore[no-any-return]


class _Lifter(ast.NodeTransformer):
    def __init__(self, definition: ast.AST, captured: set[str], known: set[str]) -> None:
        self.captured, self.known = captured, known
        self.lifted: list[ast.FunctionDef] = []
        self.named = _inner_defs(definition)
        parts = ast.walk(definition)
        self.inner_names = {part.name for part in parts if isinstance(part, ast.FunctionDef)}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """An inner function's annotations would be worked out each time that it is defined."""
        node.returns = None
        for argument in (one for one in ast.walk(node.args) if isinstance(one, ast.arg)):
            argument.annotation = None
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name(name) if name in self.named:
                node.func, may_keep = self._lifted(node.func), True
            case ast.Name(name):
                may_keep = hasattr(builtins, name) and name not in self.known
            case _:
                may_keep = getattr(node.func, "attr", "") in KEEPERS
        node.args = [one if may_keep else self._lifted(one) for one in node.args]
        for keyword in node.keywords:
            # A `key` that is a lambda is written into its loop later.
            if not may_keep or (keyword.arg == "key" and isinstance(keyword.value, ast.Name)):
                keyword.value = self._lifted(keyword.value)
        return node

    def _lifted(self, node: ast.expr) -> ast.expr:
        inner = self.named.get(node.id) if isinstance(node, ast.Name) else node
        if not isinstance(inner, ast.Lambda | ast.FunctionDef) or not _is_simple(inner):
            return node
        name = f"_inner_{len(self.known)}_{len(self.lifted)}"
        tree: Any = ast.parse(f"def {name}(): pass").body[0]
        tree.args.args = [ast.arg(one.arg) for one in inner.args.args]
        body = inner.body if isinstance(inner.body, list) else [ast.Return(inner.body)]
        tree.body = copy.deepcopy(body)
        free = sorted(_outer_names(tree) & self.captured)
        if not free or self.inner_names & set(free):
            return node
        values = "".join(f"{one}, " for one in free)
        tree.args.args.insert(0, ast.arg("_captured"))
        tree.body[:0] = ast.parse(f"{values} = _captured").body
        replacement = ast.parse(f"_closure({name}, ({values}))", mode="eval").body
        for part in [tree, *ast.walk(tree.args), *ast.walk(tree.body[0]), *ast.walk(replacement)]:
            ast.copy_location(part, node)
        self.lifted.append(ast.fix_missing_locations(tree))
        return replacement


def _bound_in(node: ast.AST) -> list[str]:
    return [
        getattr(part, "id", None) or getattr(part, "arg", None) or getattr(part, "name", "")
        for part in ast.walk(node)
        if isinstance(part, ast.arg | ast.FunctionDef)
        or isinstance(getattr(part, "ctx", None), ast.Store)
    ]


def _inner_defs(definition: ast.AST) -> dict[str, ast.FunctionDef]:
    """Each inner `def` whose name and variables mean the same wherever it is used."""
    scopes = ast.Lambda | ast.FunctionDef | ast.comprehension
    parts = [part for part in ast.walk(definition) if part is not definition]
    shadowed = {name for part in parts if isinstance(part, scopes) for name in _bound_in(part)}
    shadowed -= {part.name for part in parts if isinstance(part, ast.FunctionDef)}
    bound, found = _bound_in(definition), {}

    def uses(name: str, nodes: list[Any]) -> int:
        return sum(getattr(part, "id", "") == name for node in nodes for part in ast.walk(node))

    for lines in (getattr(part, "body", None) for part in ast.walk(definition)):
        for place, one in enumerate(lines if isinstance(lines, list) else ()):
            if (
                isinstance(one, ast.FunctionDef)
                and bound.count(one.name) == 1
                and uses(one.name, lines[place + 1 :]) == uses(one.name, [definition])  # type: ignore[index]
                and _is_simple(one)
                and not _outer_names(one) & shadowed
            ):
                found[one.name] = one
    return found


def _is_simple(function: ast.Lambda | ast.FunctionDef) -> bool:
    """Whether it takes only plain arguments, and changes no variable of the function around it."""
    given = function.args
    is_odd = given.defaults or given.kwonlyargs or given.posonlyargs or given.vararg or given.kwarg
    changes = any(isinstance(part, ast.Nonlocal) for part in ast.walk(function))
    return not (is_odd or changes or getattr(function, "decorator_list", None))


def _outer_names(function: ast.FunctionDef) -> set[str]:
    """The names that a function reads from outside itself."""
    source = ast.unparse(ast.fix_missing_locations(function))
    tables = symtable.symtable(source, "<evenhand closure>", "exec").get_children()
    for table in tables:
        tables += table.get_children()
    return {one.get_name() for table in tables for one in table.get_symbols() if one.is_global()}


def _drop_unused(definition: ast.AST, named: dict[str, ast.FunctionDef]) -> None:
    """Empty each inner `def` that nothing names any more, so that it captures nothing."""
    used = {one.id for one in ast.walk(definition) if isinstance(one, ast.Name)}
    for name in named.keys() - used:
        named[name].body = [ast.copy_location(ast.Pass(), named[name])]
