"""Reading an author's function as a syntax tree, and making functions from rewritten trees.

The names that written code adds have the form `_state_`, so that they meet none of the author's.
"""

import ast
import builtins
import copy
import linecache
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import definition_of
from simulate.errors import InputError

Definition = ast.FunctionDef | ast.AsyncFunctionDef
Body = list[Any]
Namer = Callable[[object], str]
COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
# An author may have a variable called `max` or `list`.
BUILT_INS = {f"_{one.__name__}_": one for one in (len, list, range, tuple, isinstance, bool, set)}


class Source:
    """A function's definition, and what its global and enclosing names stood for when read."""

    def __init__(self, function: FunctionType) -> None:
        code = function.__code__
        self.function, self.file = function, code.co_filename
        found = definition_of(function)
        found = as_definition(found) if isinstance(found, ast.Lambda) else found
        if found is None:
            raise InputError(
                f"The source of `{code.co_name}` cannot be read from {self.file}. Rules with "
                "`await` must be in a file or a notebook's cell, and be run again after an edit."
            )
        self.tree: Definition = found
        self.scope = function.__globals__ | BUILT_INS
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                self.scope[name] = cell.cell_contents
        self.locals = frozenset(own_names(found))
        self.name_for = naming_in(self.scope)

    @property
    def is_outdated(self) -> bool:
        live, used = self.function.__globals__, read_in(self.tree)
        used -= set(self.function.__code__.co_freevars)
        return any(live.get(name) is not self.scope.get(name) for name in used)

    def knows(self, name: str) -> bool:
        return name in self.scope or hasattr(builtins, name)

    def outer(self, name: str) -> Any:
        """What a name that is not local stands for, or None."""
        return self.scope.get(name, getattr(builtins, name, None))

    def evaluate(self, annotation: ast.expr | None) -> Any:
        """The value of an annotation, or Any if there is none that can be worked out."""
        with suppress(Exception):
            found = eval(ast.unparse(annotation), self.scope) if annotation else Any
            return eval(found, self.scope) if isinstance(found, str) else found
        return Any

    def code_for(self, value: object, at: ast.AST) -> ast.expr:
        is_literal = value is None or type(value) in (bool, int)
        return expression(repr(value) if is_literal else self.name_for(value), at)

    def refusal(self, node: ast.AST, cause: str) -> InputError:
        line = getattr(node, "lineno", self.tree.lineno)
        code = linecache.getline(self.file, line).strip()
        return InputError(f"{self.file}, line {line}: {cause}\n    {code}")


def as_definition(function: ast.Lambda) -> ast.FunctionDef:
    line: ast.FunctionDef = statements("def function(): return X", function, X=function.body)[0]
    line.args = function.args
    return line


def naming_in(scope: dict[str, Any]) -> Namer:
    """What gives a value a name in a scope."""
    names: dict[int, str] = {}

    def name_for(value: object) -> str:
        name = names.setdefault(id(value), f"_given{len(names)}_")
        scope[name] = value
        return name

    return name_for


def statements(text: str, at: ast.AST, **parts: Any) -> Body:
    """Code on the line of `at`. A name in `parts` stands for an expression, or statements."""
    tree, line = ast.parse(text), getattr(at, "lineno", 1)
    place = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [
                one
                for part in map(filled, node)
                for one in (part if isinstance(part, list) else [part])
            ]
        if not isinstance(node, ast.AST) or not node._fields + node._attributes:
            return node
        if isinstance(node, ast.Name) and node.id in parts:
            return parts[node.id]
        fields = vars(node)
        for name in node._fields:
            fields[name] = filled(fields[name])
        if isinstance(node, ast.Expr) and isinstance(node.value, list):
            return node.value or ast.Pass(**place)
        fields |= place
        return node

    return list(filled(tree.body))


def expression(text: str, at: ast.AST, **parts: ast.expr) -> ast.expr:
    found: ast.expr = statements(text, at, **parts)[0].value
    return found


def duplicate(node: Any, *, with_notes: bool = True) -> Any:
    """A copy of some code, by default with what has been noted on it. `deepcopy` is far slower."""
    if isinstance(node, list):
        return [duplicate(one, with_notes=with_notes) for one in node]
    if not isinstance(node, ast.AST):
        return node
    twin = type(node).__new__(type(node))
    for name, part in vars(node).items():
        if name in node._fields:
            vars(twin)[name] = duplicate(part, with_notes=with_notes)
        elif with_notes or name in node._attributes:
            vars(twin)[name] = part
    return twin


def loaded(target: ast.expr) -> ast.expr:
    """The target of an assignment as an expression."""
    target = copy.copy(target)
    vars(target).update(ctx=ast.Load())
    return target


def children(node: ast.AST) -> list[Any]:
    """As `ast.iter_child_nodes`, but twice as quick, and without operators and contexts."""
    found, fields = [], vars(node)
    for name in node._fields:
        if type(part := fields.get(name)) is list:
            found += [one for one in part if isinstance(one, ast.AST)]
        elif name not in ("ctx", "op") and isinstance(part, ast.AST):
            found.append(part)
    return found


def walk(nodes: ast.AST | Iterable[ast.AST]) -> Iterator[Any]:
    """All the nodes of some code, but for those inside the functions that it defines."""
    waiting = [nodes] if isinstance(nodes, ast.AST) else list(nodes)
    for node in waiting:
        yield node
        if not isinstance(node, FUNCTIONS):
            waiting += children(node)


def has(nodes: ast.AST | Iterable[ast.AST], *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in walk(nodes))


def bodies_of(node: Any) -> list[Body]:
    """The lists of statements within a statement."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return []
    parts = [node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())]
    names = ("body", "orelse", "finalbody")
    return [getattr(part, name) for part in parts for name in names if name in part._fields]


def parameters_of(function: Any) -> list[ast.arg]:
    given = function.args
    names = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [name for name in names if name]


def own_names(function: Any) -> set[str]:
    """The local variables of a function."""
    body = function.body if isinstance(function.body, list) else [function.body]
    outer = (one.names for one in walk(body) if isinstance(one, ast.Global | ast.Nonlocal))
    names = {one.arg for one in parameters_of(function)}.union(*map(set_in, body))
    return names.difference(*outer)


def read_in(node: Any) -> set[str]:
    """The names that an expression or a statement reads from the function around it."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    names = set[str]().union(*map(read_in, children(node)))
    if isinstance(node, FUNCTIONS):
        return names - own_names(node) | read_in(node.args)
    if isinstance(node, COMPREHENSIONS):
        return names - bound_in(node) | read_in(node.generators[0].iter)
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        names.add(node.target.id)
    return names


def bound_in(comprehension: Any) -> set[str]:
    return {name for loop in comprehension.generators for name in set_in(loop.target)}


def set_in(node: ast.AST) -> set[str]:
    """The names of the function around it that a node may assign."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Lambda():
            return set()
        case ast.alias(name, other):
            return {other or name.partition(".")[0]}
        case ast.comprehension(_, items, tests):
            return {name for part in [items, *tests] for name in set_in(part)}
    names = set[str]().union(*map(set_in, children(node)))
    if isinstance(node, ast.pattern | ast.ExceptHandler):
        names |= {getattr(node, field, None) or "" for field in ("name", "rest")} - {""}
    return names


def renamed(node: Any, names: Mapping[str, str]) -> Any:
    """A copy of some code, with other names for some variables."""
    node = duplicate(node)
    for part in ast.walk(node):
        is_binder = isinstance(part, ast.pattern | ast.FunctionDef)
        field = {ast.Name: "id", ast.arg: "arg"}.get(type(part), "name" * is_binder)
        if (name := getattr(part, field, "")) in names:
            setattr(part, field, names[name])
    return node


def as_loops(node: Any, first: ast.expr, mark: str, action: Callable[[Any], Body]) -> Body:
    """A comprehension as statements. `first` stands for what its first loop goes over.

    Its own variables get the `mark`, as they would otherwise become the function's. `action` is
    given the comprehension with those names.
    """
    node = renamed(node, {name: f"_{name}_{mark}_" for name in bound_in(node)})
    node.generators[0].iter = first
    body = action(node)
    for loop in reversed(node.generators):
        for test in reversed(loop.ifs):
            body = statements("if TEST: BODY", test, TEST=test, BODY=body)
        parts = {"TO": loop.target, "ITEMS": loop.iter, "BODY": body}
        body = statements("for TO in ITEMS: BODY", loop.iter, **parts)
    return body


def define(tree: Definition, scope: dict[str, Any], file: str) -> FunctionType:
    """The function of a tree. Its errors name the lines of `file`, which the tree came from."""
    tree = duplicate(tree, with_notes=False)
    module = ast.fix_missing_locations(ast.Module([tree], []))
    made: dict[str, FunctionType] = {}
    exec(compile(module, file, "exec", dont_inherit=True), scope, made)
    function = made[tree.name]
    vars(function)["__tree__"] = tree  # For the compiler, which cannot find this in the file.
    return function
