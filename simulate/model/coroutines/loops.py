"""A `for` loop with an `await` in it, as counters that a state can hold.

Python takes each item only when it is due, and so does this: a generator is written out in place,
and a list is read by index. Only what cannot change meanwhile is copied first.
"""

import ast
import inspect
import itertools
from collections.abc import Callable, Mapping
from enum import Enum, EnumType, auto
from types import FunctionType
from typing import Any

from simulate.model.coroutines.blocks import Block, Builder, jump
from simulate.model.coroutines.syntax import (
    Body,
    Source,
    as_loops,
    expression,
    read_in,
    renamed,
    set_in,
    statements,
)

Next = Callable[[Block], ast.expr]
"""Writes the code that takes an item, or leaves for that block if there is none. Gives the item."""
MOST_NESTED = 8
NOT_YET = "A loop with an `await` in it cannot go over this. Put `list(...)` round it."


class Walk(Enum):
    """How to go over something. That depends on its type, which is known only after cutting."""

    BY_INDEX = auto()
    COPY = auto()
    VIEW = auto()  # A slice that is no copy.
    ENTRIES = auto()  # A dict's `items()` or `values()`.


class Walker:
    """`learnt` has, by position, each Walk or generator that an earlier cut was found to need."""

    def __init__(self, builder: Builder, learnt: Mapping[object, Any]) -> None:
        self._to, self._learnt = builder, learnt
        self.yields: list[Callable[[ast.expr], None]] = []
        """For each generator that is being written out, what writes one of its `yield`s."""
        self._depth = 0

    def start(self, items: Any, assigned: set[str]) -> Next:
        """Write what comes before the loop. `assigned` are the names that the loop may set."""
        match self._function(items), getattr(items, "args", []), getattr(items, "keywords", []):
            case function, [_, *_] as given, [] if function is range:
                return self._range(items, given)
            case function, [inner, *given], named if function is enumerate:
                take, first = self.start(inner, assigned), [*given, *(one.value for one in named)]
                return self._zip(items, [self._count(items, first), take])
            case function, [_, *_] as given, named if function is zip and len(named) <= 1:
                takes = [self.start(one, assigned) for one in given]
                return self._zip(items, takes, self._to.kept(named[0].value) if named else None)
            case function, [inner], [] if function is reversed:
                if self._function(inner) is range:
                    return self._range(items, inner.args, is_reversed=True)
                return self._sequence(inner, assigned, is_reversed=True)
            case itertools.count, given, []:
                return self._count(items, given)
            case itertools.cycle, [inner], []:
                return self._cycle(inner)
        if isinstance(items, ast.GeneratorExp):
            return self._comprehension(items, assigned)
        if isinstance(learnt := self._learnt.get(position(items)), tuple):
            return self._generator(items, *learnt)
        return self._sequence(items, assigned)

    def _function(self, call: Any) -> Any:
        """What a call calls, if that is a global and its arguments can be told apart."""
        if not isinstance(call, ast.Call) or any(isinstance(a, ast.Starred) for a in call.args):
            return None
        return self._global(call.func)

    def _global(self, node: ast.expr) -> Any:
        is_name = all(
            isinstance(one, ast.Name | ast.Attribute | ast.Load) for one in ast.walk(node)
        )
        is_global = is_name and not read_in(node) & self._to.locals
        return self._to.source.evaluate(node) if is_global else None

    def _stepping(
        self, at: ast.AST, index: str, test: str, item: str, step: str, **parts: Any
    ) -> Next:
        def take(done: Block) -> ast.expr:
            if test:
                self._to.write(f"if not ({test}): DONE", at, DONE=[jump(done)], **parts)
            name = self._to.temporary("item")
            self._to.write(f"{name} = {item}; {index} += {step}", at, **parts)
            return expression(name, at)

        return take

    def _count(self, at: ast.expr, given: list[ast.expr]) -> Next:
        first, step = [*given, *(expression(text, at) for text in ("0", "1")[len(given) :])]
        self._to.write(f"{(index := self._to.temporary('n'))} = FIRST + 0", at, FIRST=first)
        return self._stepping(at, index, "", index, "STEP", STEP=self._to.kept(step))

    def _range(self, at: ast.expr, given: list[ast.expr], *, is_reversed: bool = False) -> Next:
        given = given if given[1:] else [expression("0", at), *given]
        index = self._to.temporary()
        first, stop, step = map(self._to.kept, [*given, expression("1", at)][:3])
        parts = {"FIRST": first, "STOP": stop, "STEP": step}
        start, test = "FIRST + 0", f"{index} < STOP"
        if given[2:]:
            self._to.write("if not STEP: raise ValueError('the step of a range is 0')", at, **parts)
            test += f" if STEP > 0 else {index} > STOP"
        if is_reversed:
            start = "FIRST + (STOP - FIRST - (1 if STEP > 0 else -1)) // STEP * STEP"
            test = f"({index} - FIRST) * STEP >= 0"
        self._to.write(f"{index} = {start}", at, **parts)
        return self._stepping(at, index, test, index, "-STEP" if is_reversed else "STEP", **parts)

    def _zip(self, at: ast.expr, takes: list[Next], strict: ast.expr | None = None) -> Next:
        def take(done: Block) -> ast.expr:
            if strict is None:
                items = [one(done) for one in takes]
                return ast.copy_location(ast.Tuple(items, ast.Load()), at)
            # Each is asked once, so their number is counted until all have answered.
            self._to.write(f"{(ended := self._to.temporary())} = 0", at)
            items = []
            for number, one in enumerate(takes):
                short, after = self._to.block(at), self._to.block(at)
                items.append(one(short))
                self._to.out.append(jump(after))
                text = f"if not STRICT: DONE\n{ended} += {number + 1}"
                short.body += statements(text, at, STRICT=strict, DONE=[jump(done)])
                short.body.append(jump(after))
                self._to.out = after.body
            everyone = len(takes) * (len(takes) + 1) // 2
            text = f"if {ended} == {everyone}: DONE\nif {ended}: raise ValueError({UNEVEN!r})"
            self._to.write(text, at, DONE=[jump(done)])
            return ast.copy_location(ast.Tuple(items, ast.Load()), at)

        return take

    def _cycle(self, inner: ast.expr) -> Next:
        items = self._to.kept(expression("_list_(ITEMS)", inner, ITEMS=inner))
        self._to.write(f"{(index := self._to.temporary())} = 0", inner)
        item = f"ITEMS[{index} % _len_(ITEMS)]"
        return self._stepping(inner, index, "_len_(ITEMS)", item, "1", ITEMS=items)

    def _sequence(self, items: Any, assigned: set[str], *, is_reversed: bool = False) -> Next:
        def held(node: ast.expr) -> ast.expr:
            is_steady = isinstance(node, ast.Name) and node.id not in assigned
            return node if is_steady else self._to.kept(node)

        at, key = items, position(items)
        if isinstance(items, ast.List):
            items = ast.copy_location(ast.Tuple(items.elts, ast.Load()), items)
        elif isinstance(fixed := self._global(items), EnumType | dict | set | frozenset):
            items = self._to.source.code_for(tuple(fixed), at)
        is_made = isinstance(items, ast.Call) or isinstance(getattr(items, "slice", 0), ast.Slice)
        walk = self._learnt.get(key, Walk.COPY if is_made else Walk.BY_INDEX)
        index, item = self._to.temporary(), "ITEMS[INDEX]"
        parts = {"FIRST": expression("0", at)}
        if walk is Walk.VIEW:
            whole, ends = held(items.value), (items.slice.lower, items.slice.upper)
            lower, upper = (end and self._to.kept(end) for end in ends)
            parts["ITEMS"] = ast.copy_location(
                ast.Subscript(whole, ast.Slice(lower, upper), ast.Load()), at
            )
        elif walk is Walk.ENTRIES:
            parts["DICT"] = held(items.func.value)
            parts["ITEMS"] = self._to.kept(expression("_list_(DICT)", at, **parts))
            item = f"DICT[{item}]" if items.func.attr == "values" else f"({item}, DICT[{item}])"
        else:
            vars(items)["walked"] = key, walk  # For `calls`, which sees whether that will do.
            copied = expression("_list_(ITEMS)", at, ITEMS=items)
            parts["ITEMS"] = self._to.kept(copied) if walk is Walk.COPY else held(items)
        self._to.write(f"{index} = {'_len_(ITEMS) - 1' if is_reversed else 0}", at, **parts)
        test = f"{'0 <= ' * is_reversed}{index} < _len_(ITEMS)"
        item = item.replace("INDEX", index)
        return self._stepping(at, index, test, item, "-1" if is_reversed else "1", **parts)

    def _comprehension(self, node: ast.GeneratorExp, assigned: set[str]) -> Next:
        """Its first loop starts now, as in Python, and the rest waits until an item is wanted."""
        first = ast.copy_location(ast.Constant(None), node)
        vars(first)["started"] = self.start(node.generators[0].iter, assigned)
        mark = self._to.temporary().strip("_")
        body = as_loops(node, first, mark, lambda one: statements("yield ITEM", node, ITEM=one.elt))
        return self._resumable(node, body, assigned)

    def _generator(self, call: ast.Call, function: FunctionType, is_method: bool) -> Next:
        source, mark = Source(function), self._to.temporary().strip("_")
        names = {name: f"_{name}_{mark}_" for name in source.locals}
        for name in sorted(filter(source.knows, read_in(source.tree))):
            names[name] = self._to.source.name_for(source.outer(name))
        given = [call.func.value] * is_method if isinstance(call.func, ast.Attribute) else []
        given = [self._to.kept(one) for one in given + call.args]
        named = {str(one.arg): self._to.kept(one.value) for one in call.keywords}
        bound = inspect.signature(function).bind(*given, **named)
        bound.apply_defaults()
        self._to.locals |= {names[name] for name in source.locals}
        for name, value in bound.arguments.items():
            code = value if isinstance(value, ast.AST) else self._to.source.code_for(value, call)
            self._to.write(f"{names[name]} = VALUE", call, VALUE=code)
        body = renamed(source.tree, names).body
        for node in (one for line in body for one in ast.walk(line)):
            vars(node)["written_out"] = function
        return self._resumable(call, body, set())

    def _resumable(self, at: ast.expr, body: Body, assigned: set[str]) -> Next:
        """For some statements with `yield`s. A local holds the number of the last that was met."""
        last, item = self._to.temporary(), self._to.temporary()
        self._to.write(f"{last} = 0", at)
        self._to.locals |= set[str]().union(*map(set_in, body))
        depth = self._depth + 1
        if depth > MOST_NESTED:
            raise self._to.source.refusal(at, NOT_YET)

        def take(done: Block) -> ast.expr:
            to, resumes = self._to, list[Block]()
            head, start, got = to.out, to.block(at), to.block(at)

            def write_yield(value: ast.expr) -> None:
                resumes.append(to.block(at))
                to.write(f"{item} = VALUE; {last} = {len(resumes)}", value, VALUE=value)
                to.out.append(jump(got))
                to.out = resumes[-1].body

            self.yields.append(write_yield)
            outer, self._depth, to.out = self._depth, depth, start.body
            to.cut([*(_Returns(done).visit(line) for line in body), jump(done)], None)
            self.yields.pop()
            for number, block in enumerate(resumes, 1):
                head += statements(f"if {last} == {number}: GO", at, GO=[jump(block)])
            head.append(jump(start))
            self._depth, to.out = outer, got.body
            return expression(item, at)

        return take


UNEVEN = "zip() was given sequences of different lengths"


def position(node: Any) -> object:
    """What stays the same of an expression from one cut to the next."""
    return getattr(node, "written_out", None), *(getattr(node, a, 0) for a in ast.expr._attributes)


class _Returns(ast.NodeTransformer):
    """Makes jumps of a generator's `return`s."""

    def __init__(self, done: Block) -> None:
        self._done = done

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return jump(self._done)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node
