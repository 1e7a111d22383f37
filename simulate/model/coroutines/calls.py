"""Every `async def` that `play` reaches, with the type of each local that outlasts an `await`."""

import ast
import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from types import FunctionType
from typing import Any

from simulate.model.coroutines.blocks import Block, Cutter, Jump, Wait
from simulate.model.coroutines.flow import Flow
from simulate.model.coroutines.inference import CHOICES, Findings
from simulate.model.coroutines.liveness import Liveness, unset_use
from simulate.model.coroutines.syntax import read_in
from simulate.model.coroutines.values import (
    WHOLE,
    Constant,
    Locals,
    Value,
    constant,
    either,
    merged,
    secrets_of,
)
from simulate.model.moves import Move
from simulate.model.table import Table
from simulate.records.declare import Seats
from simulate.records.shapes import Items, Struct

SEATS: Any = Seats


@dataclass
class Site:
    """What an `await` turned out to be."""

    names: Locals
    arguments: dict[str, Any]
    """Expressions by the names of the parameters, or a Constant for a default."""
    choice: str = ""
    callee: "Coroutine | None" = None
    seats: dict[str, str] = field(default_factory=dict)
    """The callee's name for each seat that it is given."""
    chooser: str | None = None


class Coroutine(Flow):
    """An `async def`, cut into blocks. `at` has the locals at the start of each that is reached."""

    def __init__(self, function: FunctionType, calls: "Calls") -> None:
        super().__init__(calls.findings.source(function), calls.findings)
        cutter = Cutter(self.source, calls.labels)
        self._calls, self.blocks = calls, cutter.blocks
        self.needs = Liveness(self.blocks, cutter.locals).needs
        self.values = {}  # Its own, as the function may be read again with other arguments.
        self.at: dict[Block, Locals] = {}
        self.sites: dict[Wait, Site] = {}
        self.result: Value | None = None
        self.choosers: set[str | None] = set()
        """The seats that may be asked before it returns, by its own names for them."""
        self.callers: dict[Coroutine, None] = {}
        self.parameters = inspect.signature(function).parameters
        for name in sorted(self.needs[self.blocks[0]].difference(self.parameters)):
            raise self.source.refusal(
                unset_use(self.blocks, name),
                f"`{name}` may be read before it has a value. Give it one earlier.",
            )

    def needed_at(self, wait: Wait) -> frozenset[str]:
        """The locals that are kept while it waits. A choice's options are listed from them."""
        site = self.sites[wait]
        options = [node for name, node in site.arguments.items() if name not in ("self", "seat")]
        listed = (read_in(node) for node in options if site.choice and isinstance(node, ast.AST))
        return self.needs[wait.to].union(*(names & site.names.keys() for names in listed))

    def enter(self, block: Block, names: Locals) -> None:
        kept = self.needs[block] | {block.answer}
        found = merged(self.at.get(block), {k: v for k, v in names.items() if k in kept})
        if found is not None and found != self.at.get(block):
            self.at[block] = found
            self._calls.due[self, block] = None

    def read(self, block: Block) -> None:
        before = (self.result, set(self.reveals), set(self.choosers))
        self.run(block.body, dict(self.at[block]))
        if self.returned:
            found = either(*self.returned, *filter(None, [self.result]))
            self.result, self.returned = self.annotated(found, self.source.tree.returns), []
        if before != (self.result, self.reveals, self.choosers):
            waiting = ((caller, one) for caller in self.callers for one in caller.at)
            self._calls.due |= dict.fromkeys(waiting)

    def step(self, node: Any, names: Locals) -> Locals | None:
        if isinstance(node, Jump):
            self.enter(node.to, names)
        elif isinstance(node, Wait):
            if answer := self._wait(node, names):
                self.enter(node.to, names | {node.to.answer: answer})
        else:
            return super().step(node, names)
        return None

    def _wait(self, wait: Wait, names: Locals) -> Value | None:
        call = wait.call
        function, given = self.callee(call, names)
        if not inspect.iscoroutinefunction(function):
            raise self.source.refusal(
                call,
                "Only a choice, or a function that is an `async def`, can follow `await`. "
                f"`{ast.unparse(call.func)}` is not known to be one.",
            )
        try:
            named = {str(one.arg): one.value for one in call.keywords}
            bound = inspect.signature(function).bind(*given, **named)
        except TypeError as error:
            raise self.source.refusal(call, f"`{ast.unparse(call.func)}`: {error}.") from None
        bound.apply_defaults()
        arguments = {
            name: one if isinstance(one, ast.AST) else Constant(one)
            for name, one in bound.arguments.items()
        }
        site = self.sites[wait] = Site(dict(names), arguments)
        if function.__name__ in CHOICES and function is getattr(Table, function.__name__):
            site.choice = function.__name__
            return self._choice(site, names, call)
        return self._call_of(function, site, names)

    def _choice(self, site: Site, names: Locals, call: ast.Call) -> Value:
        arguments, move = site.arguments, self.findings.shape(Move)
        if site.choice == "choose_at_once":
            match arguments["options"]:
                case ast.Lambda(ast.arguments([], [only]), body):
                    self.value(body, names | {only.arg: Value(WHOLE)})
                case _:
                    cause = "Write the options in place, as in `lambda seat: Kind.PASS`."
                    raise self.source.refusal(call, cause)
            self.choosers.add(None)
            return Value(self.findings.shape(SEATS[Move]))
        site.chooser = self.value(arguments["seat"], names).seat or ast.unparse(arguments["seat"])
        self.choosers.add(site.chooser)
        if site.choice == "pick":
            for name in ("kind", "or_else"):
                if isinstance(arguments[name], ast.AST):
                    self.value(arguments[name], names)
            return Value(WHOLE, self.item(self.value(arguments["cards"], names)).secrets)
        arguments["options"] = ast.Tuple(list(arguments["options"].value), ast.Load())
        options = [self.value(one, names) for one in arguments["options"].elts]
        options = [one if one.kind is move else self.item(one) for one in options]
        # Where only some options name a hidden card, the rules will tell them apart by kind.
        is_secret = all(one.known for one in options)
        return Value(move, secrets_of(options) if is_secret else frozenset())

    def _call_of(self, function: Any, site: Site, names: Locals) -> Value | None:
        given = {
            name: constant(one.value) if isinstance(one, Constant) else self.value(one, names)
            for name, one in site.arguments.items()
        }
        for name, value in reversed(given.items()):
            node = site.arguments[name]
            if seat := value.seat or (isinstance(node, ast.AST) and ast.unparse(node)):
                site.seats[seat] = name
        callee = site.callee = self._calls.coroutine(function, given)
        callee.callers[self] = None
        for one in ast.walk(callee.source.tree.args):
            if isinstance(one, ast.arg):
                given[one.arg] = callee.annotated(given[one.arg], one.annotation)
        callee.enter(callee.blocks[0], {k: v.reseated(site.seats.get) for k, v in given.items()})
        ours = {theirs: seat for seat, theirs in site.seats.items()}
        self.choosers |= {ours.get(seat or "") for seat in callee.choosers}
        self.reveal(set(callee.reveals), names)
        return callee.result and callee.result.reseated(ours.get)

    def leaks(self) -> Iterator[Exception]:
        """A refusal for each secret that a seat other than its owner could read in a local."""
        for wait, site in self.sites.items():
            asked, shown = {site.chooser}, set()
            if callee := site.callee:
                ours = {theirs: seat for seat, theirs in site.seats.items()}
                asked, shown = {ours.get(seat or "") for seat in callee.choosers}, callee.reveals
            for name in sorted(self.needed_at(wait)):
                for field_, owner in site.names.get(name, Value()).revealed(shown).known:
                    if asked - {owner or ""}:
                        yield self.source.refusal(
                            wait,
                            f"{self.what(name)} keeps a secret from `{field_}` over this `await`, "
                            "where a seat that may not know it could read it. Keep a card in a "
                            "Hand, and a number in a field marked Seen.BY_OWNER, or use "
                            "`choose_at_once`. If all have seen it, annotate it as "
                            "`Annotated[int, Seen.BY_ALL]`.",
                        )

    def what(self, local: str) -> str:
        return f"`{local}`" if local in self.source.locals else "A part of this line"


class Calls:
    """Reads `play`, and all that it awaits, until nothing more is learnt."""

    def __init__(self, play: FunctionType, findings: Findings, state: Any, rules: Any) -> None:
        self.findings, self.labels = findings, count(1)
        self.due: dict[tuple[Coroutine, Block], None] = {}
        self._found: dict[object, Coroutine] = {}
        self.play = self.coroutine(play, {})
        if len(self.play.parameters) != 2:
            cause = "`play` must take the state and the rules."
            raise self.play.source.refusal(self.play.source.tree, cause)
        given = dict(zip(self.play.parameters, (Value(state), Value(rules)), strict=True))
        self._read(given)
        if any(any(one.leaks()) for one in self.coroutines):
            # The first reading met some calls before it knew which cards they reveal.
            for one in self.coroutines:
                one.at, one.result = {}, None
            self._read(given)
            for one in self.coroutines:
                for leak in one.leaks():
                    raise leak

    @property
    def coroutines(self) -> list[Coroutine]:
        return list(self._found.values())

    def coroutine(self, function: FunctionType, given: Locals) -> Coroutine:
        """There is one for each sort of record, function or text that a function is given."""
        kinds = (one.kind for one in given.values())
        key = (function, *(isinstance(kind, Constant | Struct | Items) and kind for kind in kinds))
        if key not in self._found:
            self._found[key] = Coroutine(function, self)
        return self._found[key]

    def _read(self, given: Locals) -> None:
        self.play.enter(self.play.blocks[0], given)
        while self.due:
            coroutine, block = key = next(iter(self.due))
            del self.due[key]
            coroutine.read(block)

    def may_return_to(self, caller: Coroutine, callee: Coroutine) -> bool:
        """Whether the callee can lead to another call of the caller."""
        reached = [callee]
        for one in reached:
            callees = (site.callee for site in one.sites.values() if site.callee)
            reached += [new for new in dict.fromkeys(callees) if new not in reached]
        return caller in reached
