"""Following the locals' values through the statements of a function."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from simulate.model.coroutines.inference import Expressions, Findings
from simulate.model.coroutines.syntax import Source, set_in
from simulate.model.coroutines.values import Locals, Many, Value, constant, either, merged


class Flow(Expressions):
    def __init__(self, source: Source, findings: Findings) -> None:
        super().__init__(source, findings)
        self.returned: list[Value] = []
        self._exits: list[Locals] = []

    def helper(self, function: FunctionType, given: Locals) -> tuple[Value, set[str]]:
        results, key = self.findings.results, (function, *given.values())
        if key not in results:
            results[key] = Value(), set()  # For a function that calls itself.
            flow = Flow(self.findings.source(function), self.findings)
            # Its own names for seats mean nothing here, and may be the same as ours.
            ours = {value.seat: f"_{at}" for at, value in enumerate(given.values()) if value.seat}
            flow.run(flow.source.tree.body, {k: v.reseated(ours.get) for k, v in given.items()})
            back = {theirs: seat for seat, theirs in ours.items()}
            results[key] = (
                either(*flow.returned or [constant(None)]).reseated(back.get),
                flow.reveals,
            )
        return results[key]

    def run(self, body: Sequence[Any], names: Locals | None) -> Locals | None:
        """The locals after some statements, or None if their end is never reached."""
        for node in body:
            if names is not None:
                names = self.step(node, names)
        return names

    def step(self, node: Any, names: Locals) -> Locals | None:
        match node:
            case ast.Assign(targets, value):
                found = self.value(value, names)
                for target in targets:
                    self.assign(target, found, names)
            case ast.AnnAssign(target, annotation, value) if value:
                self.assign(target, self.annotated(self.value(value, names), annotation), names)
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value), names), names)
            case ast.If(test, body, orelse):
                self.value(test, names)
                yes, no = (_given(test, truth, names) for truth in (True, False))
                return merged(self.run(body, yes), self.run(orelse, no))
            case ast.Match(subject, cases):
                found = self.value(subject, names)
                captured = [dict.fromkeys(set_in(case.pattern), found) for case in cases]
                ends = (
                    self.run(c.body, names | new) for c, new in zip(cases, captured, strict=True)
                )
                return merged(names, *ends)
            case ast.While() | ast.For():
                return self._loop(node, names)
            case ast.Break() | ast.Continue():
                self._exits.append(names)
                return None
            case ast.Return(value):
                self.returned.append(self.value(value, names) if value else constant(None))
                return None
            case ast.Raise():
                return None
            case ast.Expr(ast.Yield(value)) if value:
                self.returned.append(Value(Many(self.value(value, names))))
            case ast.Expr(ast.YieldFrom(value)):
                self.returned.append(Value(Many(self.item(self.value(value, names)))))
            case ast.Expr(value):
                self.value(value, names)
            case _:
                names |= dict.fromkeys(set_in(node), Value())
        return names

    def annotated(self, value: Value, annotation: ast.expr | None) -> Value:
        """An annotation gives the type where it is not known, and can say that all may see it."""
        hint = self.source.evaluate(annotation)
        if annotation and "BY_ALL" in ast.unparse(annotation):
            value = value.revealed({secret.field for secret in value.known})
        return (
            replace(value, kind=self.findings.declared(hint).kind) if value.kind is None else value
        )

    def _loop(self, node: ast.While | ast.For, names: Locals) -> Locals | None:
        outer, self._exits = self._exits, []
        for _ in range(3):  # A value may change its type, and then pass that on.
            inside = dict(names)
            if isinstance(node, ast.For):
                self.assign(node.target, self.item(self.value(node.iter, inside)), inside)
            else:
                self.value(node.test, inside)
                names = dict(inside)
            before, names = names, merged(names, self.run(node.body, inside), *self._exits) or {}
            if names == before:
                break
        self._exits = outer
        return merged(self.run(node.orelse, dict(names)), names)


def _given(test: ast.expr, truth: bool, names: Locals) -> Locals:
    """The locals once a test has come out so. One that equals NO_CARD keeps no secret."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return _given(inner, not truth, names)
        case ast.Compare(
            ast.Name(name) | ast.NamedExpr(ast.Name(name)),
            [operator],
            [ast.Name("NO_CARD") | ast.Attribute(attr="NO_CARD")],
        ) if name in names and isinstance(operator, ast.Eq if truth else ast.NotEq):
            return names | {name: replace(names[name], secrets=frozenset())}
    return dict(names)
