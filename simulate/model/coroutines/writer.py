"""Writing a coroutine as plain functions, which keep its locals in the state between blocks.

Its `step` runs the block with a given label, and returns the label of the next, or WAITING. Only
the locals that are still needed are kept, and all other fields of its frame are zero.
"""

import ast
from collections.abc import Iterable, Mapping
from typing import Any

from simulate.model.coroutines.blocks import Block, Jump, Wait
from simulate.model.coroutines.calls import Calls, Coroutine, Site
from simulate.model.coroutines.frames import PAUSED, SEATS, STACK_BYTES, Cell, Frame, Unkeepable
from simulate.model.coroutines.options import Body, Options, naming_in
from simulate.model.coroutines.syntax import define, expression, read_in, set_in, statements
from simulate.model.coroutines.values import Constant, Locals, Value
from simulate.model.moves import NO_MOVE, Move
from simulate.model.piles import NO_CARD
from simulate.records import raw
from simulate.records.declare import Seats
from simulate.records.shapes import Items, Number

WAITING = 0
RESULT = "_result"
MOST_STEPS, STEPS_A_TURN = 50_000, 100
STACK_MARGIN = 128  # Room for a frame of the engine's, so that the error has an author's line.
ENDLESS = "this loop has gone on too long without a choice: do effects keep triggering each other?"
TOO_DEEP = "these calls are nested too deeply: do effects keep triggering each other?"
TOOLS = ("offset_in", "place_at", "copy_record", "clear_bytes")


class Writer:
    def __init__(self, coroutine: Coroutine, name: str, calls: Calls, state: Any, rules: Any):
        self.coroutine, self.name, self.frame = coroutine, name, Frame(state, rules)
        self._calls, self._source, self._state = calls, coroutine.source, state
        self.scope = self._source.scope | {f"_{tool}": getattr(raw, tool) for tool in TOOLS}
        self._name_for = naming_in(self.scope)
        self._options = Options(self._source, calls.findings, coroutine.values, self._name_for)
        self._is_authors = not self._source.file.startswith("<evenhand")
        self._wait_before = {wait.to: wait for wait in coroutine.sites}
        self.blocks = [block for block in coroutine.blocks if block in coroutine.at]
        self.choices = {wait: site for wait, site in coroutine.sites.items() if site.choice}
        self.revealed = {
            wait: f"choices_{wait.to.label}"
            for wait, site in self.choices.items()
            if site.choice == "choose_at_once"
        }
        self.recursive = [
            wait
            for wait, site in coroutine.sites.items()
            if site.callee and calls.may_return_to(coroutine, site.callee)
        ]
        for block in [*self.blocks, *self._wait_before]:
            self._cells(self._kept(block), block.place)
        self._cells({RESULT: coroutine.result} if coroutine.result else {}, self._source.tree)
        self.record = self.frame.record()

    def _kept(self, block: Block) -> Locals:
        """The locals that the frame holds at the start of a block."""
        coroutine = self.coroutine
        if wait := self._wait_before.get(block):
            names, needed = coroutine.sites[wait].names, coroutine.needed_at(wait)
            names = names | coroutine.at.get(block, {})
        else:
            names, needed = coroutine.at[block], coroutine.needs[block]
        return {name: names.get(name, Value()) for name in sorted(needed)}

    def _cells(self, names: Mapping[str, Value], at: ast.AST) -> dict[str, list[Cell]]:
        cells = {}
        for name, value in names.items():
            try:
                cells[name] = self.frame.cells(name, value.kind, name)
            except Unkeepable:
                what = "What it returns" if name == RESULT else self.coroutine.what(name)
                raise self._source.refusal(
                    at,
                    f"{what} cannot be kept while play waits. A local that outlasts an `await` "
                    "must always be one kind of thing: a number, an enum, a move, a part of the "
                    "state or rules, or a tuple of these. Put a list in the state, use NO_CARD or "
                    "NOBODY for None, or say what it is, as in `coins: int = ...`.",
                ) from None
        return cells

    def function(self, name: str, arguments: str, bodies: Mapping[int, Body]) -> Any:
        """A function that runs the body whose number is `_label`."""
        at = self._source.tree
        text = f"def {name}(_state, _rules, _label, {arguments}):\n _paused = _state.{PAUSED}"
        (tree,) = statements(f"{text}\n _frame = _paused.{self.name}", at)
        *others, (_, last) = bodies.items()
        for label, body in others:
            tree.body += statements(f"if _label == {label}: BODY", at, BODY=body)
        tree.body += last
        return define(tree, self.scope, self._source.file)

    def step(self, writers: Mapping[Coroutine, "Writer"]) -> Any:
        self._writers = writers
        bodies = {block.label: self._block(block) for block in self.blocks}
        return self.function(self._source.tree.name, "_move, _steps", bodies)

    def listing(self, waits: Iterable[Wait], *, must_have: bool) -> Any:
        """A function that adds to `_moves` the options that `_seat` has at one of these choices."""
        bodies = {
            wait.to.label: self._listed(wait, self.choices[wait], must_have) for wait in waits
        }
        return self.function(f"{self._source.tree.name}_options", "_moves, _seat", bodies)

    def _listed(self, wait: Wait, site: Site, must_have: bool) -> Body:
        given = site.arguments
        if site.choice == "pick":
            body = self._options.cards(given["cards"], given["kind"])
            body += self._options.moves(given["or_else"]) if _is_given(site, "or_else") else []
        elif site.choice == "choose":
            body = self._options.moves(given["options"])
        else:
            body = statements(f"{given['options'].args.args[0].arg} = _seat", wait)
            body += self._options.moves(given["options"].body)
        end = "if not _moves: raise RuntimeError('this choice has no options')\n" * must_have
        return [*self._recall(wait.to, body), *body, *statements(f"{end}return", wait)]

    def _recall(self, block: Block, body: Body) -> Body:
        """Read back those of a block's locals that some statements use."""
        used = {name for node in body for name in read_in(node)}
        lines = [
            f"{name} = {self.frame.recalled(name, value.kind, '_frame', self._name_for)}"
            for name, value in self._kept(block).items()
            if name in used
        ]
        return statements("\n".join(lines), block.place)

    def _block(self, block: Block) -> Body:
        self._from = self._kept(block)
        self._changed = {name for node in block.body for name in set_in(node)} | {block.answer}
        body = self._written(block.body)
        first = []
        if wait := self._wait_before.get(block):
            first = self._resumed(wait, self.coroutine.sites[wait])
        elif isinstance(block.place, ast.While) and self._is_authors:
            limit = f"{MOST_STEPS} + {STEPS_A_TURN} * _state.turns"
            first = statements(f"if _steps > {limit}: raise RuntimeError({ENDLESS!r})", block.place)
        return [*first, *self._recall(block, body), *body]

    def _written(self, body: Body) -> Body:
        """Statements with each way out of the block made into a `return`."""
        written: Body = []
        for node in body:
            if isinstance(node, Jump):
                return written + self._go(node.to, node, f"return {node.to.label}")
            if isinstance(node, Wait):
                return written + self._wait(node)
            if isinstance(node, ast.Return):
                return written + self._return(node)
            if isinstance(node, ast.AnnAssign):
                text = "TO = VALUE" if node.value else "pass"
                (node,) = statements(text, node, TO=node.target, VALUE=node.value)
            parts = [node, *getattr(node, "cases", ()), *getattr(node, "handlers", ())]
            for part in parts if not isinstance(node, ast.FunctionDef) else ():
                for name in {"body", "orelse", "finalbody"} & set(part._fields):
                    setattr(part, name, self._written(getattr(part, name)))
            written.append(node)
        return written

    def _keep(self, names: Locals, at: ast.AST) -> list[str]:
        """The lines that take the frame from the block's locals to these."""
        before, after = self._cells(self._from, at), self._cells(names, at)
        kept = {cell.field for cells in after.values() for cell in cells}
        lines = [
            f"_frame.{cell.field} = {cell.value}"
            for name, cells in after.items()
            for cell in cells
            if name in self._changed or cells != before.get(name)
        ]
        spent = [cell.field for cells in before.values() for cell in cells]
        return [*(f"_frame.{field} = 0" for field in spent if field not in kept), *lines]

    def _go(self, to: Block, at: ast.AST, then: str) -> Body:
        if to not in self.coroutine.at and to not in self._wait_before:
            return statements(f"return {WAITING}", at)  # No path leads here.
        return statements("\n".join([*self._keep(self._kept(to), at), then]), at)

    def _forget_choices(self, names: Locals, at: ast.AST) -> Body:
        """What all chose at once is not left for later players to read."""
        shape = self._calls.findings.shape(SEATS[Move])
        if any(value.kind is shape for value in names.values()):
            return []
        size = shape.size - 8  # All but its length.
        lines = [f"_clear_bytes(_paused.{field}, 8, {size})" for field in self.revealed.values()]
        return statements("\n".join(lines), at)

    def _wait(self, wait: Wait) -> Body:
        site = self.coroutine.sites.get(wait)
        if site is None:
            return statements(f"return {WAITING}", wait)
        body = statements(f"if _state.over: return {WAITING}", wait)
        body += self._forget_choices(self._kept(wait.to), wait)
        if site.callee:
            return body + self._call(wait, site, self._writers[site.callee])
        label, seat = wait.to.label, self._seat(site.arguments.get("seat"), wait)
        body += self._go(wait.to, wait, "_paused._turn_seat = _state.to_move")
        if site.choice == "choose_at_once":
            return body + statements(f"_paused._choice = 0; return {label}", wait)
        ask = f"_state.to_move = SEAT; _paused._choice = {label}; return {WAITING}"
        if not _may_be_skipped(site):
            return body + statements(ask, wait, SEAT=seat)
        body += self._options.if_any(site.arguments["cards"], statements(ask, wait, SEAT=seat))
        return body + statements(f"_paused._choice = 0; return {label}", wait)

    def _seat(self, seat: ast.expr | None, at: ast.AST) -> ast.expr:
        """The number of a seat that may be given as its record."""
        kind = self._options.kind_of(seat) if seat else None
        if seat is None or kind is None or isinstance(kind, Number):
            return seat or expression("0", at)
        for name, shape, *_ in self._state.members:
            if isinstance(shape, Items) and shape.cls is Seats and shape.item is kind:
                return expression(f"_offset_in(_state.{name}[0], X) // {kind.size}", at, X=seat)
        raise self._source.refusal(at, "A choice is made by a seat's number, or by its record.")

    def _call(self, wait: Wait, site: Site, callee: "Writer") -> Body:
        first, body, lines = callee.coroutine.blocks[0], [], []
        wanted = callee._kept(first)
        for name, node in site.arguments.items():
            if isinstance(node, Constant):
                node = expression(self._name_for(node.value), wait)
            kind = wanted[name].kind if name in wanted else Constant(None)
            cells = callee.frame.cells(name, kind, f"_for_{name}")
            if cells or not isinstance(node, ast.Name):
                body += statements(f"_for_{name} = VALUE", wait, VALUE=node)
            lines += [f"_paused.{callee.name}.{field} = {value}" for field, value in cells]
        if wait in self.recursive:
            size, room = self._frame_size, STACK_BYTES - STACK_MARGIN * self._is_authors
            lines[:0] = [
                f"if _paused._used + {size} > {room}: raise RecursionError({TOO_DEEP!r})",
                f"_copy_record(_frame, {self._stack_top}); _paused._used += {size}",
                f"_clear_bytes(_frame, 0, {self._shape.size})",
            ]
        lines += [f"_paused.{callee.name}._back = {wait.to.label}", f"return {first.label}"]
        return body + self._go(wait.to, wait, "\n".join(lines))

    @property
    def _shape(self) -> Any:
        return self._calls.findings.shape(self.record)

    @property
    def _frame_size(self) -> int:
        return int(-(-self._shape.size // 8) * 8)

    @property
    def _stack_top(self) -> str:
        return f"_place_at(_paused._stack, _paused._used, {self._name_for(self._shape)})"

    def _resumed(self, wait: Wait, site: Site) -> Body:
        """What gives the value of an `await`."""
        answer, lines = wait.to.answer, []
        if site.callee and site.callee.result:
            callee, kind = self._writers[site.callee], site.callee.result.kind
            frame = f"_paused.{callee.name}"
            lines = [f"{answer} = {callee.frame.recalled(RESULT, kind, frame, self._name_for)}"]
            lines += [f"{frame}.{field} = 0" for field, _ in callee.frame.cells(RESULT, kind, "")]
            if wait in self.recursive:
                lines += [
                    f"_paused._used -= {self._frame_size}; _copy_record({self._stack_top}, _frame)",
                    f"_clear_bytes({self._stack_top}, 0, {self._shape.size})",
                ]
            return statements("\n".join(lines), wait)
        if site.choice == "choose_at_once":
            field, size = self.revealed[wait], self._calls.findings.shape(SEATS[Move]).size
            lines = [
                "_first = 0",
                "if _paused._choice:",
                "  _paused._sealed[_state.to_move] = _move; _first = _state.to_move + 1",
                "  _paused._lottery.chosen += 1; _state.to_move = _paused._turn_seat",
                "for _seat in range(_first, _state.seat_count):",
                "  _paused._lottery.count = 0",
                f"  {self._name_for(self.listing([wait], must_have=False))}"
                f"(_state, _rules, _label, _paused._lottery, _seat)",
                "  if _paused._lottery.count:",
                f"    _state.to_move = _seat; _paused._choice = _label; return {WAITING}",
                f"  _paused._sealed[_seat] = {self._name_for(NO_MOVE)}",
                "_paused._lottery.chosen = 0",
                f"_copy_record(_paused._sealed, _paused.{field}); {answer} = _paused.{field}",
                f"_clear_bytes(_paused._sealed, 8, {size - 8})",
            ]
        elif _may_be_skipped(site):
            lines = [f"{answer} = _move.card if _paused._choice else {NO_CARD}"]
        else:
            lines = [f"{answer} = _move{'.card' * (site.choice == 'pick')}"]
        return statements("\n".join([*lines, "_state.to_move = _paused._turn_seat"]), wait)

    def _return(self, node: ast.Return) -> Body:
        result = self.coroutine.result or Value(Constant(None))
        names = {RESULT: result}
        body = statements(f"{RESULT} = VALUE", node, VALUE=node.value) if node.value else []
        self._changed.add(RESULT)
        lines = [*self._keep(names, node), "_next = _frame._back; _frame._back = 0"]
        if self.coroutine is self._calls.play:
            cause = "`play` has ended, but the game has not: call `state.finish` first"
            lines.append(f"if not (_next or _state.over): raise RuntimeError({cause!r})")
        body += self._forget_choices(names, node)
        return body + statements("\n".join([*lines, "return _next"]), node)


def _is_given(site: Site, argument: str) -> bool:
    node = site.arguments.get(argument)
    return isinstance(node, ast.AST) and getattr(node, "value", True) not in (None, False)


def _may_be_skipped(site: Site) -> bool:
    """Whether nobody is asked when there is no card to pick."""
    return _is_given(site, "or_else") or _is_given(site, "if_any")
