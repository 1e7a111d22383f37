"""Following the locals' values through the statements of a function.

A condition on a secret is told to the table by what it does there. If all that it does is to set
locals, then those are secrets too.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from simulate.model.coroutines.blocks import Jump, Wait
from simulate.model.coroutines.callees import Callees, found_in
from simulate.model.coroutines.findings import Findings, Summary, place_of
from simulate.model.coroutines.liveness import always_matches
from simulate.model.coroutines.narrowing import compared, given
from simulate.model.coroutines.shapes import each_variant, field_of, filled, item_of, part_of
from simulate.model.coroutines.syntax import Source, has, loaded, set_in, walk
from simulate.model.coroutines.values import (
    CHOICE,
    DICE,
    NEVER,
    NONE,
    NOTHING,
    Locals,
    Secret,
    Value,
    either,
    indirect,
    limited,
    many,
    merged,
)
from simulate.model.moves import Move


class Flow(Callees):
    def __init__(self, source: Source, findings: Findings, tree: Any) -> None:
        super().__init__(source, findings)
        self.returned = self.yielded = NOTHING
        self._tree = tree
        self._loops: list[tuple[ast.stmt, list[Locals], list[Locals]]] = []
        self._heads: dict[ast.stmt, Locals] = {}

    def summary(self, source: Source, tree: Any, given: Locals) -> Summary:
        summaries = self.findings.summaries
        if tree in self.findings.reading:
            given = {k: v.changed(lambda one: one._replace(literal=None)) for k, v in given.items()}
        if (key := (tree, *given.items())) in summaries:
            summaries[key].is_recursive |= not summaries[key].is_done
            return summaries[key]
        summary = summaries[key] = Summary()
        self.findings.reading.append(tree)
        while not summary.is_done:
            known, flow = len(summaries), Flow(source, self.findings, tree)
            result = limited(either(summary.result, flow._result(dict(given))))
            flow.effects.changes |= summary.effects.changes
            is_same = (result, flow.effects.changes) == (summary.result, summary.effects.changes)
            summary.is_done = is_same or not summary.is_recursive
            summary.result, summary.effects = result, flow.effects
            for later in list(summaries)[known:] if not summary.is_done else ():
                del summaries[later]  # They took its result for less than it is.
        self.findings.reading.pop()
        return summary

    def _result(self, names: Locals) -> Value:
        tree = self._tree
        if isinstance(tree, ast.Lambda):
            return self.value(tree.body, names)
        if self.run(tree.body, names) is not None:
            self.returned = either(self.returned, NONE)
        if self.effects.acts:
            self.findings.public.add(place_of(self.source, tree))
        if has(tree.body, ast.Yield, ast.YieldFrom):
            return many(Iterator, self.yielded, is_live=True)
        return self.annotated(self.returned, tree.returns)

    def run(self, body: Sequence[Any], names: Locals | None) -> Locals | None:
        """The locals after some statements, or None if their end is never reached."""
        for node in body:
            if names is not None:
                names = self.step(node, names)
        return names

    def step(self, node: Any, names: Locals) -> Locals | None:
        match node:
            case ast.Assign(targets, value):
                self._store(targets, value, found := self.value(value, names), names)
                for stored in targets if not found.known else ():
                    self._hide(stored, value, names)
            case ast.AnnAssign(target, annotation, value) if value:
                found = self.annotated(self.value(value, names), annotation)
                self._store([target], value, found, names)
            case ast.AugAssign(target, _, value):
                before = self.value(vars(node).setdefault("before", loaded(target)), names)
                found = self.operated(node, before, self.value(value, names), names)
                self._store([target], value, self.made(found, node, names), names)
            case ast.If() | ast.Match() | ast.While() | ast.For():
                return self._compound(node, names)
            case ast.Break() | ast.Continue():
                _, breaks, continues = self._loops[-1]
                (breaks if isinstance(node, ast.Break) else continues).append(names)
                return None
            case ast.Return(value):
                found = self.value(value, names) if value else NONE
                self.returned = either(self.returned, found.tainted(self.condition))
                return None
            case ast.Raise():
                return None
            case ast.Expr(ast.Yield(value)):
                self.yielded = either(self.yielded, self.value(value, names) if value else NONE)
            case ast.Expr(ast.YieldFrom(value)):
                self.yielded = either(self.yielded, item_of(self.value(value, names)))
            case ast.Expr(value):
                self.value(value, names)
            case ast.Assert(test):
                self.value(test, names)
                return given(test, True, names)
            case ast.Delete(targets):
                for deleted in targets:
                    self.assign(deleted, NOTHING, names)
            case ast.FunctionDef(name, decorator_list=[]):
                names[name] = self.closure(node, names)
            case ast.Try(body, handlers, orelse, last):
                inside = self.run(body, dict(names))
                names = (merged(names, inside) or {}) | {str(one.name): Value() for one in handlers}
                ends = [self.run(handler.body, dict(names)) for handler in handlers]
                return self.run(last, merged(self.run(orelse, inside), *ends))
            case ast.With(items, body):
                self.wrote(is_public=True)
                return self.run(body, names | {n: Value() for one in items for n in set_in(one)})
            case ast.AnnAssign():
                pass
            case _:
                names |= dict.fromkeys(set_in(node), Value())
        return names

    def _store(self, targets: list[Any], code: ast.expr, value: Value, names: Locals) -> None:
        acts = self.effects.acts
        for target in targets:
            self.assign(target, value, names)
        if self.effects.acts > acts:
            self.tell(code, value, names)

    def _hide(self, target: ast.expr, code: ast.expr, names: Locals) -> None:
        """A die or a move's number that decides a hidden field was not meant to be seen."""
        if isinstance(target, ast.Subscript | ast.Attribute) and found_in(target.value).is_place:
            hidden = indirect(self.value(loaded(target), dict(names)).known)
            for node in walk([code, target]) if hidden else ():
                match node:
                    case ast.Name(name) if name in names and names[name].source == DICE:
                        names[name] = names[name].tainted(hidden)
            for node in walk(code) if hidden else ():
                match node:
                    case ast.Name(name) if name in names and names[name].source == CHOICE:
                        names[name] = names[name].tainted(hidden)
                    case ast.Attribute(ast.Name(name), field) if name in names:
                        move = names[name]
                        if getattr(move.kind, "cls", None) is Move:
                            parts = zip(Move._fields, move.inner, strict=True)
                            names[name] = move.with_inner(
                                [
                                    v.tainted(hidden)
                                    if k == field and v.source and not v.answers
                                    else v
                                    for k, v in parts
                                ]
                            )

    def annotated(self, value: Value, annotation: ast.expr | None) -> Value:
        """An annotation gives the type where it is not known, and can say that all may see it."""
        if annotation is None:
            return value
        if "BY_ALL" in (text := ast.unparse(annotation)):
            value = value.told()
        elif mark := re.search(r"BY_(OWNER|OTHERS|NOBODY)", text):
            value = value if value.is_place else value.tainted(frozenset([Secret(mark[0], None)]))
        return filled(value, self.findings.declared(self.source.evaluate(annotation)))

    def _compound(self, node: Any, names: Locals) -> Locals | None:
        acts, condition = self.effects.acts, self.condition
        if isinstance(node, ast.If):
            self._test(node, node.test, names)
            yes, no = (given(node.test, truth, names) for truth in (True, False))
            after = merged(self.run(node.body, yes), self.run(node.orelse, no))
        else:
            after = (self._match if isinstance(node, ast.Match) else self._loop)(node, names)
        if self.effects.acts > acts:
            self.findings.public.add(place_of(self.source, node))
        if self.condition != condition and not _exits(node):
            self.condition = condition
        return after

    def _test(self, statement: ast.stmt, test: ast.expr, names: Locals) -> Value:
        value = self.value(test, names)
        secrets = value.secrets if isinstance(statement, ast.For) or value.inner else value.known
        if secrets and self.is_public(statement):
            self.tell(test, value, names)
        elif secrets:
            self.condition |= indirect(secrets)
        return value

    def is_public(self, node: ast.stmt) -> bool:
        """Whether all can see which way a statement went: by what it does, or by what it skips."""
        places: list[ast.AST] = [node]
        if has(node, Jump, Wait):
            return True
        if exits := _exits(node):
            outer = [loop for loop, _, _ in self._loops if loop is not node]
            places.append(self._tree if ast.Return in exits or not outer else outer[-1])
        public = self.findings.public
        return any(
            isinstance(one, ast.AsyncFunctionDef) or place_of(self.source, one) in public
            for one in places
        )

    def _match(self, node: ast.Match, names: Locals) -> Locals | None:
        subject, ends = self._test(node, node.subject, names), list[Locals | None]()
        rest: Locals | None = names
        for case in node.cases:
            inside = None if rest is None else dict(rest)
            if inside is not None and isinstance(case.pattern, ast.MatchValue):
                value = self.value(case.pattern.value, inside)
                rest = rest if case.guard else compared(node.subject, value, False, inside)
                inside = compared(node.subject, value, True, inside)
            if inside is not None:
                self._capture(case.pattern, subject, inside)
                if case.guard:
                    self._test(node, case.guard, inside)
                    rest = merged(rest, inside)
                    inside = given(case.guard, True, inside)
            ends.append(self.run(case.body, inside))
            rest = None if always_matches(case) else rest
        return merged(rest, *ends)

    def _capture(self, pattern: Any, value: Value, names: Locals) -> None:
        def bind(name: str | None, found: Value) -> None:
            if name:
                self.assign(ast.Name(name), self.made(found, pattern, names), names)

        match pattern:
            case ast.MatchAs(inner, name):
                self._capture(inner, value, names)
                bind(name, value)
            case ast.MatchOr(patterns):
                ways = [dict(names) for _ in patterns]
                for inner, way in zip(patterns, ways, strict=True):
                    self._capture(inner, value, way)
                names |= merged(*ways) or {}
            case ast.MatchSequence(patterns):
                shift = 0
                for at, inner in enumerate(patterns):
                    if isinstance(inner, ast.MatchStar):
                        shift = len(patterns)
                        bind(inner.name, many(list, item_of(value)))
                    else:
                        self._capture(inner, part_of(value, at - shift), names)
            case ast.MatchClass(_, patterns, fields, named):
                for at, inner in enumerate(patterns):
                    self._capture(inner, part_of(value, at) if value.inner else value, names)
                for name, inner in zip(fields, named, strict=True):
                    self._capture(inner, _field(value, name), names)
            case ast.MatchMapping():
                names |= dict.fromkeys(set_in(pattern), Value())

    def _loop(self, node: ast.While | ast.For, names: Locals) -> Locals | None:
        breaks, continues = list[Locals](), list[Locals]()
        self._loops.append((node, breaks, continues))
        if isinstance(node, ast.For):  # Under a name, so that it is seen to grow.
            names[items := f"_items{len(self._loops)}_"] = self._test(node, node.iter, names)
            self.in_order(names[items], node)
        # Starting from what was learnt last time keeps nested loops from multiplying the work.
        head: Any = merged(names, self._heads.get(node))
        before = None
        while (head, self.condition) != before:
            before, done = (head, self.condition), dict(head)
            inside: Locals | None = dict(head)
            if isinstance(node, ast.For):
                item = item_of(head[items])
                self.assign(node.target, item, inside)  # type: ignore[arg-type]
                inside = None if item.kind is NEVER else inside
            else:
                self._test(node, node.test, done)
                inside = given(node.test, True, done)
            head = merged(head, self.run(node.body, inside), *continues)
        self._heads[node] = head
        self._loops.pop()
        is_endless = isinstance(node, ast.While) and getattr(node.test, "value", None) is True
        after = merged(None if is_endless else self.run(node.orelse, done), *breaks)
        return after and {
            name: one for name, one in after.items() if name != f"_items{len(self._loops) + 1}_"
        }


def _field(record: Value, name: str) -> Value:
    return each_variant(record, lambda one: field_of(one, name) or Value())


def _exits(node: ast.stmt) -> list[type]:
    """The sorts of statement by which play may leave this one before its end."""
    is_loop = isinstance(node, ast.While | ast.For)
    sorts = (ast.Return,) if is_loop else (ast.Return, ast.Break, ast.Continue)
    return [sort for sort in sorts if has(node, sort)]
