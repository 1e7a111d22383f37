"""Every `async def` that `play` reaches, with the type of each local that outlasts an `await`."""

import ast
import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from types import FunctionType
from typing import Any

from simulate.model.choices import Choices
from simulate.model.coroutines import library
from simulate.model.coroutines.answers import SEALED, answer_of
from simulate.model.coroutines.blocks import Block, Jump, Wait
from simulate.model.coroutines.callees import bound, callee_of, found_in, is_authors_generator
from simulate.model.coroutines.cutter import Cutter
from simulate.model.coroutines.findings import Effects, Findings
from simulate.model.coroutines.flow import Flow
from simulate.model.coroutines.liveness import Liveness, add_flags, flag_of
from simulate.model.coroutines.loops import NOT_YET, Walk, position
from simulate.model.coroutines.shapes import as_collection, filled
from simulate.model.coroutines.syntax import expression, parameters_of, read_in, set_in, walk
from simulate.model.coroutines.values import (
    NEVER,
    NEW,
    NONE,
    UNKNOWN,
    WHOLE,
    Closure,
    Locals,
    Many,
    Parts,
    Value,
    bare,
    merged,
    not_none,
    opened,
)
from simulate.records.declare import Array, Seats

RESULT = "_result_"
MOST_VERSIONS = 64  # Of one function, each for other types of argument.


@dataclass
class Site:
    """What an `await` turned out to be."""

    names: Locals = field(default_factory=dict)
    """The locals when it is reached."""
    kept: Locals = field(default_factory=dict)
    """Those that are kept while it waits."""
    has_effects: bool = False
    """Whether working out its arguments changes anything."""

    choice: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    """By parameter, a choice's expressions, or the code for what a callee is given."""
    chooser: str | None = None
    is_listed: bool = False
    """Whether its options are kept as a list of moves. If not, they are worked out when wanted."""
    answer: Value = NONE

    callee: "Coroutine | None" = None
    written: list[ast.expr] = field(default_factory=list)
    """Its arguments in Python's order."""
    defaults: dict[str, Any] = field(default_factory=dict)
    given: Locals = field(default_factory=dict)
    seats: dict[str, str] = field(default_factory=dict)
    """The callee's name for each seat that it is given."""
    taken_back: dict[str, str] = field(default_factory=dict)
    """For each local list that the callee changes, the callee's name for it."""

    @property
    def asked(self) -> set[str | None]:
        """The seats that may be asked meanwhile, as this function writes them."""
        ours = {theirs: seat for seat, theirs in self.seats.items()}
        if self.callee:
            return {ours.get(seat or "") for seat in self.callee.choosers}
        return {self.chooser}


@dataclass
class Lessons:
    """What one reading of a function leaves to the next."""

    walks: dict[object, Any] = field(default_factory=dict)
    reveals: set[str] = field(default_factory=set)


class Coroutine(Flow):
    """An `async def`, cut into blocks. `at` has the locals at the start of each that is reached."""

    def __init__(self, function: FunctionType, calls: "Calls", lessons: Lessons) -> None:
        source = calls.findings.source(function)
        super().__init__(source, calls.findings, source.tree)
        cutter = Cutter(source, calls.labels, lessons.walks)
        self._calls, self._lessons, self.effects.reveals = calls, lessons, lessons.reveals
        self.blocks, self.inner_functions = cutter.blocks, cutter.inner_functions
        self.locals, self.parameters = (
            cutter.locals,
            [one.arg for one in parameters_of(source.tree)],
        )
        self.liveness = Liveness(self.blocks, self.locals, self.inner_functions)
        self.needs = self.liveness.needs
        self.doubtful = self.needs[self.blocks[0]].difference(self.parameters)
        """The locals that some path may reach before they have a value."""
        if self.doubtful:
            add_flags(self.blocks, self.doubtful)
            self.needs[self.blocks[0]] -= self.doubtful
        annotations = {one.arg: one.annotation for one in parameters_of(source.tree)}
        for line in walk(source.tree.body):
            if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name):
                annotations[line.target.id] = line.annotation
        self.hints = {name: source.evaluate(one) for name, one in annotations.items() if one}
        self._hinted = {name: self.findings.declared(hint) for name, hint in self.hints.items()}
        self.at: dict[Block, Locals] = {}
        self.exits: dict[ast.stmt, Locals] = {}
        """The locals at each jump and `return`."""
        self.sites: dict[Wait, Site] = {}
        self.outputs: Locals | None = None
        """What it returns, and the lists that it is given and changes. None if it never returns."""
        self.choosers: set[str | None] = set()
        """The seats that may be asked before it returns, by its own names for them."""
        self.labels: set[int] = set()
        """Of the choices that may be made before it returns."""
        self.acting: set[object] = set()
        """The positions of the statements that do what all can see."""
        self.changed: dict[Block, set[int]] = {block: set() for block in self.blocks}
        self.callers: dict[tuple[Coroutine, Block], None] = {}
        self._given: Locals = {}
        self._gives_back: list[str] = []
        self._block = self.blocks[0]

    def what(self, local: str) -> str:
        if local == RESULT:
            return "What it returns"
        return f"`{local}`" if local in self.source.locals else "A part of this line"

    def variable(self, name: str, names: Locals) -> Value:
        if line := self.inner_functions.get(name):
            return self.closure(line.value if isinstance(line, ast.Assign) else line, names)
        is_unset = name in self.locals and name not in names
        return Value(NEVER) if is_unset else super().variable(name, names)

    def closure(self, node: Any, names: Locals) -> Value:
        others = sorted(read_in(node) & self.inner_functions.keys() - names.keys())
        names = names | dict.fromkeys(others, Value())  # For functions that call each other.
        return super().closure(node, names | {name: self.variable(name, names) for name in others})

    def value(self, node: Any, names: Locals) -> Value:
        found = super().value(node, names)
        if hasattr(node, "walked") and found.kind is not NEVER:
            self._check_walk(node, not_none(node.found))
        return found

    def _check_walk(self, node: Any, items: Value) -> None:
        """See whether a loop was cut in a way that suits what it goes over."""
        (key, used), (function, arguments) = node.walked, callee_of(node)
        cls = getattr(opened(items).kind, "cls", None)
        needed: Any = Walk.COPY
        owner = found_in(getattr(getattr(node, "func", node), "value", None))
        if is_authors_generator(function):
            needed = function, len(arguments) > len(node.args)
        elif items.is_place:
            needed = Walk.BY_INDEX if as_collection(items).kind.cls is list else Walk.COPY
        elif isinstance(node, ast.Subscript) and owner.is_place and cls in (Array, Sequence):
            needed = Walk.VIEW
        elif cls in (list, tuple, Sequence, Seats) or isinstance(items.kind, Parts):
            needed = used
        elif cls is Iterator and isinstance(node, ast.Call) and as_collection(owner).inner[1:]:
            needed = Walk.ENTRIES if node.func.attr in ("items", "values") else Walk.COPY  # type: ignore[attr-defined]
        elif getattr(items.kind, "is_live", False) or cls is Array:
            self.findings.refuse(self.source, node, NOT_YET)
        if needed != used and key not in self._lessons.walks:
            self._lessons.walks[key], self._calls.has_learnt = needed, True

    def grow(self, identities: frozenset[int], after: Value, names: Locals) -> None:
        self.changed[self._block] |= {identity // 2 for identity in identities}
        super().grow(identities, after, names)

    def keeping(self, needed: frozenset[str], names: Locals) -> Locals:
        """The locals as they are when kept. Lists that had two names are then separate."""
        needed |= {flag_of(name) for name in needed & self.doubtful}
        kept = {name: names[name] for name in sorted(needed) if name in names}
        kept |= {
            name: filled(kept[name], self._hinted[name]) for name in kept if name in self._hinted
        }
        uses = _uses(kept.values())
        return {name: _reordered(_split(value, uses)) for name, value in kept.items()}

    def start(self, given: Locals) -> None:
        self._given = merged(self._given, given) or {}
        self._enter(self.blocks[0], self._given)

    def _enter(self, block: Block, names: Locals) -> None:
        found = merged(self.at.get(block), self.keeping(self.needs[block] | {block.answer}, names))
        if found is not None and found != self.at.get(block):
            self.at[block] = found
            self._calls.due[self, block] = None

    def _summary(self) -> object:
        return self.outputs, set(self.effects.reveals), set(self.choosers), set(self.labels)

    def read(self, block: Block) -> None:
        before, self._block, self.condition = self._summary(), block, frozenset()
        self.run(block.body, dict(self.at[block]))
        changed = set[int]().union(*self.changed.values())
        for name, value in self._given.items():
            if name not in self._gives_back and changed & {one // 2 for one in value.identities}:
                self._give_back(name)
        if before != self._summary():
            self._calls.due |= {due: None for due in self.callers if due[1] in due[0].at}

    def _give_back(self, name: str) -> None:
        """The caller has only a copy of a list that it passes, so it gets the changed one back."""
        lines = (one for one in walk(self.source.tree.body) if isinstance(one, ast.stmt))
        for line in lines:
            targets = [*getattr(line, "targets", ()), getattr(line, "target", ast.Pass())]
            if not isinstance(line, ast.AugAssign) and any(name in set_in(one) for one in targets):
                cause = f"`{name}` is a list that it is given and changes. Use a new name here."
                self.findings.refuse(self.source, line, cause)
        self._gives_back.append(name)
        for block in self.blocks:
            self.needs[block] |= {name}
        self._calls.due = {due: None for due in self._calls.due if due[0] is not self}
        self.at, self.outputs = {}, None
        self.start({})

    def step(self, node: Any, names: Locals) -> Locals | None:
        if isinstance(node, Jump):
            self.exits[node] = dict(names)
            self._enter(node.to, names)
        elif isinstance(node, ast.Return):
            found = self.value(node.value, names) if node.value else NONE
            found = self.annotated(found, self.source.tree.returns).tainted(self.condition)
            outputs = {RESULT: found} | {name: names[name] for name in self._gives_back}
            self.exits[node], self.outputs = outputs, merged(self.outputs, outputs)
        elif isinstance(node, Wait):
            self._wait(node, names)
        else:
            acts, after = self.effects.acts, super().step(node, names)
            if self.effects.acts > acts:
                self.acting.add(position(node))
            return after
        return None

    def _wait(self, wait: Wait, names: Locals) -> None:
        call, site = wait.call, Site()
        is_method = isinstance(call.func, ast.Attribute)
        holder = not_none(self.value(call.func.value if is_method else call.func, names))  # type: ignore[attr-defined]
        method = self.method(holder, call.func.attr) if is_method else None  # type: ignore[attr-defined]
        if holder.kind is NEVER:
            return
        function = method or getattr(self.value(call.func, names).kind, "value", None)
        if not inspect.iscoroutinefunction(function) or inspect.ismethod(function):
            raise self.source.refusal(
                call,
                "Only a choice, or a function that is an `async def`, can follow `await`. "
                f"`{ast.unparse(call.func)}` is not known to be always the same one.",
            )
        nodes = [call.func.value] * bool(method) + call.args if is_method else call.args  # type: ignore[attr-defined]
        if any(one.arg is None for one in call.keywords):
            raise self.source.refusal(call, "Give each argument by name, in place of `**`.")
        after: Locals | None
        try:
            if function is vars(Choices).get(function.__name__):
                after = self._choice(wait, site, function, nodes, names)
            else:
                after = self._call(wait, site, function, nodes, names)
        except _Misfit as error:
            raise self.source.refusal(call, f"`{ast.unparse(call.func)}`: {error}.") from None
        if site.choice or site.callee:
            self.sites[wait] = site
            self.choosers |= site.asked
        if after is not None:
            self._enter(wait.to, after)

    def _arguments(
        self, nodes: Sequence[ast.expr], names: Locals
    ) -> tuple[list[Value], bool, bool]:
        """What `spread` gives, and whether working them out changes anything."""
        outer, self.effects = self.effects, Effects(reveals=self.effects.reveals)
        before = frozenset[int]().union(*(value.identities for value in names.values()))
        values, is_exact = self.spread(nodes, names)
        effects, self.effects = self.effects, outer
        has_effects = effects.writes or any(changed & before for changed, _ in effects.changes)
        return values, is_exact, bool(has_effects)

    def _choice(
        self, wait: Wait, site: Site, function: Any, nodes: list[Any], names: Locals
    ) -> Locals:
        call, needed, site.choice = wait.call, self.needs[wait.to], function.__name__
        signature, named = (
            inspect.signature(function),
            {one.arg: one.value for one in call.keywords},
        )
        try:
            given = site.arguments = dict(signature.bind(*nodes, **named).arguments)  # type: ignore[arg-type]
        except TypeError as error:
            raise _Misfit(error) from None
        if any(isinstance(one, ast.Starred) for one in given.values()):
            raise _Misfit("only options can be starred")
        options = [one for one in [*nodes[1:], *named.values()] if one is not given.get("seat")]
        site.written = [*nodes[1:], *named.values()]
        if site.choice == SEALED:
            options = [self._sealed_options(wait, site, names)]
        else:
            (seat,), _, site.has_effects = self._arguments([given["seat"]], names)
            self.tell(given["seat"], seat, names)
            site.chooser = seat.seat or ast.unparse(given["seat"])
            assigned = set[str]().union(*map(set_in, options))
            values, _, has_effects = self._arguments(options, names)
            has_effects |= bool(assigned & needed)
            for value in values:
                self.in_order(value, wait)
            site.has_effects |= has_effects
            used = frozenset[str]().union(*map(self.liveness.read_in, options))
            is_made = any(_is_made(names[name]) for name in used - needed if name in names)
            site.is_listed = has_effects or is_made or (site.has_effects and "seat" in named)
        if not site.is_listed:
            needed = needed.union(*map(self.liveness.read_in, options))
        self.labels.add(wait.to.label)
        names.update(_outdated(names, {wait.to.label}))
        site.names, site.kept = dict(names), self.keeping(needed, names)
        site.answer = self.made(answer_of(site, wait.to.label, self.findings), wait, names)
        return site.kept | {wait.to.answer: site.answer}

    def _sealed_options(self, wait: Wait, site: Site, names: Locals) -> ast.expr:
        """The options of `choose_at_once`, as a lambda of one seat."""
        options = site.arguments["options"]
        if not (isinstance(options, ast.Lambda) and len(parameters_of(options)) == 1):
            if not isinstance(options, ast.Name | ast.Attribute):
                raise _Misfit("write the options in place, as in `lambda seat: Kind.PASS`")
            made = expression("lambda _seat_: OPTIONS(_seat_)", wait, OPTIONS=options)
            options = site.arguments["options"] = vars(wait).setdefault("options", made)
        inner = names | {parameters_of(options)[0].arg: Value(WHOLE)}
        if self._arguments([options.body], inner)[2]:
            raise _Misfit("its options must change nothing and roll no dice. Do that beforehand")
        secret = site.arguments.get("secret")
        if secret and self.value(secret, names).literal is None:
            raise _Misfit("`secret` must be written as True or False")
        return options  # type: ignore[no-any-return]

    def _call(
        self, wait: Wait, site: Site, function: Any, nodes: list[Any], names: Locals
    ) -> Locals | None:
        named = {str(one.arg): one.value for one in wait.call.keywords}
        written, values, codes = [*nodes, *named.values()], list[Value](), list[str]()
        for at, node in enumerate(written):
            found, is_exact, has_effects = self._arguments([node], names)
            site.has_effects |= has_effects
            if not is_exact:
                raise _Misfit("only a tuple of a fixed length can be starred. Pass the list itself")
            is_starred = isinstance(node, ast.Starred)
            values += found
            codes += [f"_argument{at}_{f'[{n}]' * is_starred}" for n in range(len(found))]
        if any(value.kind is NEVER for value in values):
            return None
        if function is self.findings.methods.get("resolve") and nodes[2:]:
            self.tell(nodes[2], values[2], names)  # All see what a card's text does.
            values[2] = values[2].told()
        texts = {f"_argument{at}_": node for at, node in enumerate(written)}
        values = [
            one._replace(seat=one.seat or ast.unparse(texts.get(code, wait.call)))
            for one, code in zip(values, codes, strict=True)
        ]
        first_named = len(values) - len(named)
        try:
            site.given = bound(
                function, values[:first_named], dict(zip(named, values[first_named:], strict=True))
            )
            arguments = inspect.signature(function).bind(
                *codes[:first_named], **dict(zip(named, codes[first_named:], strict=True))
            )
        except TypeError as error:
            raise _Misfit(error) from None
        site.arguments, site.written = dict(arguments.arguments), written
        arguments.apply_defaults()
        site.defaults = arguments.arguments
        site.seats = {one.seat: name for name, one in reversed(site.given.items()) if one.seat}
        callee = site.callee = self._calls.coroutine(function, site.given)
        callee.callers[self, self._block] = None
        originals = callee._take(site)
        self.labels |= callee.labels
        names.update(_outdated(names, callee.labels))
        site.names, needed = dict(names), self.needs[wait.to]
        passed = {
            name: texts.get(code) for name, code in site.arguments.items() if isinstance(code, str)
        }
        site.taken_back = {
            node.id: name
            for name in callee._gives_back
            if isinstance(node := passed.get(name), ast.Name) and node.id in needed
        }
        site.kept = self.keeping(needed.difference(site.taken_back), names)
        after = dict(site.kept)
        for name in callee._gives_back:
            given = _split(site.given[name], _uses([*site.given.values(), *site.kept.values()]))
            for one in (one for one in given.within() if one.is_mutable):
                self.change(one, library.unchanged(one)[0][1], wait, after)
        if callee.outputs is None:
            return None
        self.reveal(set(callee.effects.reveals), after)
        ours = {theirs: seat for seat, theirs in site.seats.items()}
        for local, name in {wait.to.answer: RESULT, **site.taken_back}.items():
            output = _restored(callee.outputs[name].reseated(ours.get), originals)
            after[local] = self.made(output, vars(wait).setdefault(local, ast.Pass()), after)
            if local in self.doubtful:
                after[flag_of(local)] = names[flag_of(local)]
        for local in site.taken_back:
            self.grow(
                names[local].kind.identities if names[local].is_mutable else frozenset(),
                after[local],
                {},
            )
        return after

    def _take(self, site: Site) -> dict[int, Value]:
        """Start a call. Its lists get identities of their own, and those lead back to them."""
        originals: dict[int, Value] = {}
        given = {}
        for parameter in parameters_of(self.source.tree):
            numbers, value = count(), site.given[parameter.arg].reseated(site.seats.get)

            def adopted(
                one: Value, parameter: ast.arg = parameter, numbers: Any = numbers
            ) -> Value:
                if not one.is_mutable:
                    return one
                originals[identity := self.findings.identity(self, parameter, next(numbers))] = one
                return one.but(identities=frozenset([identity]), is_split=False)

            given[parameter.arg] = self.annotated(value.changed(adopted), parameter.annotation)
        self.start(given)
        return originals


class _Misfit(Exception):
    """The arguments of an `await` cannot be used."""


def _restored(value: Value, originals: dict[int, Value]) -> Value:
    """What a callee gives, with the identities that its caller knows."""

    def change(one: Value) -> Value:
        if not one.is_mutable:
            return one
        kinds = [originals[i].kind if i in originals else None for i in one.kind.identities]
        identities = frozenset[int]().union(*(k.identities if k else [NEW] for k in kinds))
        is_split = one.kind.is_split or any(kind and kind.is_split for kind in kinds)
        return one.but(identities=identities, is_split=is_split)

    return value.changed(change)


def _uses(values: Iterable[Value]) -> Counter[int]:
    """How many references some values have to each list, set or dict."""
    parts = (one for whole in values if whole.identities for one in whole.within())
    return Counter(identity for one in parts if one.is_mutable for identity in one.kind.identities)


def _split(value: Value, uses: Counter[int]) -> Value:
    if not value.identities:
        return value

    def change(one: Value) -> Value:
        kind = one.kind
        is_twice = one.is_mutable and (kind.is_shared or any(uses[i] > 1 for i in kind.identities))
        return one.but(is_split=True) if is_twice else one

    return value.changed(change)


def _reordered(value: Value) -> Value:
    """Sets are kept sorted. That is Python's order too, if their items are all from 0 to 7."""

    def change(one: Value) -> Value:
        if not (isinstance(one.kind, Many) and one.kind.cls in (set, frozenset)):
            return one
        members = getattr(one.kind.item.kind, "enum", None) or [-1]
        is_safe = one.kind.item.kind is NEVER or all(0 <= member < 8 for member in members)
        return one if is_safe else one.but(is_reordered=True)

    return value.changed(change) if value.inner else value


def _outdated(names: Locals, labels: set[int]) -> Locals:
    """The locals that are no longer the last answers of some choices, which are asked again."""

    def change(one: Value) -> Value:
        return one._replace(answers=frozenset()) if one.answers & labels else one

    return {name: value.changed(change) for name, value in names.items() if value.is_marked}


def _is_made(value: Value) -> bool:
    """Whether it would be dear to keep, or could not be kept."""
    return any(
        one.kind is UNKNOWN or isinstance(one.kind, Many | Closure) for one in value.within()
    )


class Calls:
    """Reads `play`, and all that it awaits, until nothing more is learnt."""

    def __init__(
        self, play: FunctionType, findings: Findings, lessons: dict[object, Lessons]
    ) -> None:
        self.findings, self.labels, self._lessons = findings, count(1), lessons
        self.due: dict[tuple[Coroutine, Block], None] = {}
        self.has_learnt = False
        """Whether some loop must be cut in another way."""
        self._found: dict[Any, Coroutine] = {}
        self.play = self.coroutine(play, {})
        if len(self.play.parameters) != 2:
            cause = "`play` must take the state and the rules."
            raise self.play.source.refusal(self.play.source.tree, cause)
        self.play.start(dict(zip(self.play.parameters, map(Value, findings.records), strict=True)))
        while self.due:
            # Callees and early blocks first, so that few need to be read again.
            coroutine, block = key = min(
                self.due,
                key=lambda due: (-due[0].blocks[0].label, due[1].place.lineno, due[1].label),
            )
            del self.due[key]
            coroutine.read(block)
        reached = self.reached_from(self.play)
        self.coroutines = [one for one in self._found.values() if one in reached]

    def coroutine(self, function: FunctionType, given: Locals) -> Coroutine:
        """A function has a version for each set of types that it is given."""
        shared = ("when",) * (function is self.findings.methods.get("resolve"))
        key = (function, *(bare(one) for name, one in given.items() if name not in shared))
        if key not in self._found:
            self._found[key] = Coroutine(function, self, self._lessons.setdefault(key, Lessons()))
            if sum(other[0] is function for other in self._found) > MOST_VERSIONS:
                source = self._found[key].source
                cause = (
                    f"It is given over {MOST_VERSIONS} different types or functions. Use an enum."
                )
                raise source.refusal(source.tree, cause)
        return self._found[key]

    def reached_from(self, first: Coroutine) -> list[Coroutine]:
        reached = [first]
        for one in reached:
            callees = (site.callee for site in one.sites.values() if site.callee)
            reached += [new for new in dict.fromkeys(callees) if new not in reached]
        return reached

    def is_recursive(self, caller: Coroutine, site: Site) -> bool:
        """Whether a call can lead to another call of the caller."""
        return site.callee is not None and caller in self.reached_from(site.callee)
