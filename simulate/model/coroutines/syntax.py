"""Reading an author's function as a syntax tree, and making functions from rewritten trees."""

import ast
import builtins
import copy
import linecache
from collections.abc import Iterable
from contextlib import suppress
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import definition_of
from simulate.errors import InputError

Definition = ast.FunctionDef | ast.AsyncFunctionDef
COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


class Source:
    """A function's definition, and what its global and enclosing names stood for when read."""

    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        self.function, self.file = function, code.co_filename
        found = definition_of(function)
        if not isinstance(found, Definition):
            raise InputError(
                f"The source of `{code.co_name}` cannot be read from {self.file}. Rules with "
                "`await` must be in a file or a notebook's cell, and be run again after an edit."
            )
        self.tree: Definition = found
        self.scope = dict(function.__globals__)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                self.scope[name] = cell.cell_contents
        self.locals = frozenset(code.co_varnames + code.co_cellvars)

    @property
    def is_outdated(self) -> bool:
        live, used = self.function.__globals__, read_in(self.tree) - self.locals
        used -= set(self.function.__code__.co_freevars)
        return any(live.get(name) is not self.scope.get(name) for name in used)

    def outer(self, name: str) -> Any:
        """What a name that is not local stands for, or None."""
        return self.scope.get(name, getattr(builtins, name, None))

    def evaluate(self, annotation: ast.expr | None) -> Any:
        """The value of an annotation, or None if there is none that can be worked out."""
        with suppress(Exception):
            found = eval(ast.unparse(annotation), self.scope) if annotation else None
            return eval(found, self.scope) if isinstance(found, str) else found
        return None

    def refusal(self, node: ast.AST, cause: str) -> InputError:
        line = getattr(node, "lineno", self.tree.lineno)
        code = linecache.getline(self.file, line).strip()
        return InputError(f"{self.file}, line {line}: {cause}\n    {code}")


def statements(text: str, at: ast.AST, **parts: Any) -> list[Any]:
    """Code on the line of `at`. A name in `parts` stands for an expression, or statements."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

        def visit_Expr(self, node: ast.Expr) -> Any:
            self.generic_visit(node)
            return (node.value or ast.Pass()) if isinstance(node.value, list) else node

    tree = ast.parse(text)
    line = getattr(at, "lineno", 1)
    for node in ast.walk(tree):
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return list(Filler().visit(tree).body)


def expression(text: str, at: ast.AST, **parts: ast.expr) -> ast.expr:
    found: ast.expr = statements(text, at, **parts)[0].value
    return found


def stored(target: ast.expr) -> ast.expr:
    """An expression as the target of an assignment."""
    target = copy.copy(target)
    vars(target).update(ctx=ast.Store())
    return target


def has(nodes: ast.AST | Iterable[ast.AST], *kinds: type) -> bool:
    roots = [nodes] if isinstance(nodes, ast.AST) else nodes
    return any(isinstance(node, kinds) for root in roots for node in ast.walk(root))


def read_in(node: ast.AST) -> set[str]:
    """The names that an expression or a statement reads from the function around it."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = {name for child in ast.iter_child_nodes(node) for name in read_in(child)}
    if isinstance(node, ast.Lambda | ast.FunctionDef):
        return names - {one.arg for one in node.args.args}
    if isinstance(node, COMPREHENSIONS):
        own = {name for loop in node.generators for name in set_in(loop.target)}
        return names - own - set_in(node) | read_in(node.generators[0].iter)
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        names.add(node.target.id)
    return names


def set_in(node: ast.AST) -> set[str]:
    """The names of the function around it that a node may assign."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
            return {name}
        case ast.comprehension(_, items, tests):
            return {name for part in [items, *tests] for name in set_in(part)}
    names = {name for child in ast.iter_child_nodes(node) for name in set_in(child)}
    return names | ({node.name} if isinstance(node, ast.MatchAs) and node.name else set())


def define(tree: Definition, scope: dict[str, Any], file: str) -> FunctionType:
    """The function of a tree. Its errors name the lines of `file`, which the tree came from."""
    module = ast.fix_missing_locations(ast.Module([tree], []))
    made: dict[str, FunctionType] = {}
    exec(compile(module, file, "exec", dont_inherit=True), scope, made)
    function = made[tree.name]
    vars(function)["__tree__"] = tree  # For the compiler, which cannot find this in the file.
    return function
