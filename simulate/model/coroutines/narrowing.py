"""What a test tells of the locals, once it has come out one way or the other."""

import ast
from collections.abc import Collection
from typing import Any

from simulate.model.coroutines.values import NEVER, Locals, Value, is_none, merged, not_none
from simulate.model.piles import NO_CARD


def given(test: ast.expr, truth: bool, names: Locals) -> Locals | None:
    """The locals after a test that has been read. None if it cannot come out so."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return given(inner, not truth, names)
        case ast.BoolOp(operator, parts) if isinstance(operator, ast.And) == truth:
            found: Locals | None = names
            for part in parts:
                found = None if found is None else given(part, truth, found)
            return found
        case ast.BoolOp(_, parts):
            return merged(*(given(part, truth, names) for part in parts))
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)) if truth and name in names:
            return _not_none(name, names)
        case ast.Compare(left, [operator], [right]):
            if isinstance(operator, ast.Eq | ast.Is | ast.In | ast.NotEq | ast.IsNot | ast.NotIn):
                is_equal = isinstance(operator, ast.Eq | ast.Is | ast.In) == truth
                return compared(left, _found(right), is_equal, names)
    return dict(names)


def compared(left: ast.expr, right: Value, is_equal: bool, names: Locals) -> Locals | None:
    """The locals once an expression is known to be a value, or one of its parts, or not to be."""
    match left:
        case ast.Attribute(_, "kind"):
            kinds = [one.literal for one in right.inner or [right]]
            return dict(names) if None in kinds else _of_kinds(kinds, is_equal, names)
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)) if name in names:
            if is_none(right) and not is_equal:
                return _not_none(name, names)
            if right.literal == NO_CARD and is_equal:
                return names | {name: names[name].told()}
    return dict(names)


def _of_kinds(kinds: Collection[int], is_among: bool, names: Locals) -> Locals:
    """A move keeps no secret that only other kinds of move have."""

    def is_gone(secret: Any) -> bool:
        return secret.move_kind is not None and (secret.move_kind in kinds) != is_among

    return {name: value.without(is_gone) for name, value in names.items()}


def _not_none(name: str, names: Locals) -> Locals | None:
    if not any(map(is_none, names[name].variants)):
        return dict(names)
    value = not_none(names[name])
    return None if value.kind is NEVER else names | {name: value}


def _found(node: ast.expr) -> Value:
    found: Value = getattr(node, "found", Value())
    return found
