"""A function's syntax tree, and the function that a changed tree makes."""

import __future__

import ast
import copy
import linecache
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# A notebook carries this flag on from one cell to the next.
_FUTURE = __future__.annotations.compiler_flag


def definition_of(function: FunctionType) -> Definition | None:
    """A copy of the tree that a function was compiled from, if that can be had.

    A function that was made from a tree, and not from its file, keeps the tree as `__tree__`.
    """
    code = function.__code__
    # `functools.wraps` hands the attribute on to a wrapper, which has other code.
    if (tree := vars(function).get("__tree__")) and tree is not getattr(
        vars(function).get("__wrapped__"), "__tree__", None
    ):
        return copy.deepcopy(tree)  # type: ignore[no-any-return]
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    # The file may have been edited since it was imported, so the bytecode must match.
    # IPython compiles each statement alone, and bytecode depends on the imports compiled with it.
    for one_by_one in (False, True):
        nodes, codes = _parsed(source, code.co_filename, code.co_flags & _FUTURE, one_by_one)
        if code in codes:
            break
    else:
        return None
    found = [
        node
        for node in nodes
        if _first_line(node) == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(found) > 1:
        # Lambdas on one line. They are listed outermost first.
        found = [node for node in found if _holds(node, code)][-1:]
    return copy.deepcopy(found[0]) if found else None


def loops_at(code: CodeType, line: int, scope: dict[str, Any]) -> list[ast.For | ast.While]:
    """The loops of some code that a line of its file lies in, the outermost first."""
    source = "".join(linecache.getlines(code.co_filename, scope))
    return [
        loop
        for loop in _loops(source)
        if code.co_firstlineno <= loop.lineno <= line <= (loop.end_lineno or line)
    ]


@lru_cache(maxsize=32)
def _loops(source: str) -> list[ast.For | ast.While]:
    with suppress(SyntaxError):
        return [one for one in ast.walk(ast.parse(source)) if isinstance(one, ast.For | ast.While)]
    return []


def code_of(definition: Definition, file: str, free: Sequence[str] = ()) -> CodeType:
    """The code of a definition that takes the variables `free` from a function around it."""
    outer = ast.parse(f"def outer({', '.join(free)}): pass")
    assert isinstance(outer.body[0], ast.FunctionDef)
    if isinstance(definition, ast.Lambda):
        outer.body[0].body = [ast.Expr(definition)]
    else:
        # Its own name stays a global, as a recursive call expects.
        own = [] if definition.name in free else [ast.Global([definition.name])]
        outer.body[0].body = [*own, definition]
    module = compile(ast.fix_missing_locations(outer), file, "exec", dont_inherit=True)
    # Any before the last are lambdas in its defaults and decorators.
    return inner_codes(inner_codes(module)[0])[-1]


def redefined(
    function: FunctionType, definition: Definition, scope: dict[str, Any]
) -> FunctionType:
    """The function that a changed tree makes, with the same defaults and closed-over variables."""
    code = function.__code__
    new = code_of(definition, code.co_filename, code.co_freevars)
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    closure = tuple(cells[name] for name in new.co_freevars)
    made = FunctionType(new, scope, None, function.__defaults__, closure)
    vars(made)["__tree__"] = definition
    return made


def inner_codes(code: CodeType) -> list[CodeType]:
    return [part for part in code.co_consts if isinstance(part, CodeType)]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of every function and comprehension within it."""
    yield code
    for part in inner_codes(code):
        yield from codes_in(part)


@lru_cache(maxsize=32)
def _parsed(
    source: str, file: str, flags: int, one_by_one: bool
) -> tuple[list[Definition], list[CodeType]]:
    try:
        tree = ast.parse(source)
        modules = [ast.Module([one], []) for one in tree.body] if one_by_one else [tree]
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        codes = [
            code
            for module in modules
            for code in codes_in(compile(module, file, "exec", flags, dont_inherit=True))
        ]
    except SyntaxError:
        return [], []
    return [node for node in ast.walk(tree) if isinstance(node, Definition)], codes


def _first_line(node: Definition) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _holds(node: Definition, code: CodeType) -> bool:
    """Whether the body of a lambda spans the code's instructions."""
    body = node.body
    if isinstance(body, list):
        return False
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    # An instruction that returns is given the span of the whole lambda.
    whole = ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset))
    spans = {
        ((line, column), (last, stop)) for line, last, column, stop in code.co_positions() if stop
    } - {whole}
    return bool(spans) and all(start <= first and last <= end for first, last in spans)
