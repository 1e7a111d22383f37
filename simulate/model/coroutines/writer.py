"""Writing a coroutine as a plain function, which keeps its locals in the state between blocks.

Its `step` runs on from the block with a given label, and returns the label to go on at, or WAITING.
Only the locals that are still needed are kept, and all other fields of its frame are zero.
"""

import ast
from collections.abc import Collection, Mapping
from typing import Any

from simulate.model.coroutines.asking import WAITING, Asker
from simulate.model.coroutines.blocks import Block, Jump, Wait
from simulate.model.coroutines.callees import callee_of, found_in
from simulate.model.coroutines.calls import RESULT, Calls, Coroutine, Site
from simulate.model.coroutines.chaining import chained
from simulate.model.coroutines.frames import PAUSED, Frame, Unkeepable
from simulate.model.coroutines.liveness import flag_of
from simulate.model.coroutines.stores import Lines, Store, indented
from simulate.model.coroutines.syntax import (
    Body,
    bodies_of,
    define,
    duplicate,
    expression,
    set_in,
    statements,
)
from simulate.model.coroutines.values import MUTABLE, NEVER, Locals, is_none
from simulate.records import raw

MOST_STEPS, STEPS_A_TURN = 50_000, 100
STACK_MARGIN = 128  # Room for a frame of the engine's, so that the error has an author's line.
ENDLESS = "this loop has gone on too long without a choice: do effects keep triggering each other?"
TOO_DEEP = "these calls are nested too deeply: do effects keep triggering each other?"
UNFINISHED = "`play` has ended, but the game has not: call `state.finish` first"
TOOLS = ("offset_in", "place_at", "copy_record", "clear_bytes")


class Writer:
    def __init__(
        self, coroutine: Coroutine, name: str, calls: Calls, hidden: Collection[int]
    ) -> None:
        self.coroutine, self.name, self.frame = coroutine, name, Frame(coroutine, name, hidden)
        self._calls, self.source = calls, coroutine.source
        self.source.scope |= {f"_{tool}_": getattr(raw, tool) for tool in TOOLS}
        self.is_authors = not self.source.file.startswith("<evenhand")
        self._wait_before = {wait.to: wait for wait in coroutine.sites}
        self.blocks = [block for block in coroutine.blocks if block in coroutine.at]
        self.recursive = [
            w for w, site in coroutine.sites.items() if calls.is_recursive(coroutine, site)
        ]
        self._refused: set[str] = set()
        kept = {wait.to: site.kept for wait, site in coroutine.sites.items()}
        self._kept = kept | {
            block: coroutine.at[block] for block in self.blocks if block not in kept
        }
        self._stores = {
            block: self._plan(names, block.place) for block, names in self._kept.items()
        }
        self.outputs = self._plan(coroutine.outputs or {}, self.source.tree)
        self.record = self.frame.record()
        self.asker = Asker(self, hidden)

    def _plan(self, names: Locals, at: ast.AST) -> dict[str, Store]:
        stores = {}
        for name, value in names.items():
            try:
                stores[name] = self.frame.store(name, value)
            except Unkeepable as advice:
                if name not in self._refused:
                    cause = (
                        f"{self.coroutine.what(name)} cannot be kept while play waits: it {advice}."
                    )
                    self._calls.findings.refuse(self.source, at, cause)
                self._refused.add(name)
        return stores

    @property
    def frame_size(self) -> int:
        return int(-(-self._calls.findings.shape(self.record).size // 8) * 8)

    def function(
        self, name: str, arguments: str, bodies: Mapping[int, Body], first: str = ""
    ) -> Any:
        """A function that runs the body whose number is `_label_`."""
        at, inner = self.source.tree, self.coroutine.inner_functions
        text = f"def {name}(_state_, _rules_, _label_, {arguments}):\n _paused_ = _state_.{PAUSED}"
        (tree,) = statements(f"{text}\n {first}", at)
        lines = [line for body in bodies.values() for line in body]
        used = self._read_in(lines if inner or self.coroutine.doubtful else [])
        tree.body += [duplicate(line) for name, line in inner.items() if name in used]
        *others, (_, last) = bodies.items()
        for label, body in others:
            tree.body += statements(f"if _label_ == {label}: BODY", at, BODY=body)
        tree.body += last
        # A local that this function never sets must not be taken for a global.
        doubtful = sorted(used & self.coroutine.doubtful)
        tree.body += statements("\n".join(f"{name} = 0" for name in doubtful), at)
        return define(tree, self.source.scope, self.source.file)

    def _read_in(self, body: Body) -> frozenset[str]:
        return frozenset[str]().union(*map(self.coroutine.liveness.read_in, body))

    def step(self, writers: Mapping[Coroutine, "Writer"], stack_bytes: int) -> Any:
        self._writers, self._room = writers, stack_bytes - STACK_MARGIN * self.is_authors
        bodies = {block.label: self._block(block) for block in self.blocks}
        # In these, a local's value from one block could be mistaken for its value in the next.
        if not (self.coroutine.doubtful or self.coroutine.inner_functions):
            bodies = chained(bodies)
        first = f"_frame_ = _paused_.{self.name}"
        return self.function(self.source.tree.name, "_move_, _steps_", bodies, first)

    def recall(self, block: Block, body: Body) -> Body:
        """Read back those of a block's locals that some statements use."""
        used, doubtful, lines = self._read_in(body), self.coroutine.doubtful, list[str]()
        used |= {flag_of(name) for name in used & doubtful}
        stores = self._stores[block]
        for name in sorted(used & stores.keys(), key=lambda name: (name in doubtful, name)):
            test = f"if {flag_of(name)}: " * (name in doubtful)
            lines.append(f"{test}{name} = {stores[name].read('_frame_', '', self.source.name_for)}")
        return statements("\n".join(lines), block.place)

    def _block(self, block: Block) -> Body:
        coroutine, wait = self.coroutine, self._wait_before.get(block)
        site = coroutine.sites[wait] if wait else Site()
        self._from = self._stores[block]
        self._changed = set[str]().union(*map(set_in, block.body), site.taken_back, [block.answer])
        self._changed |= {
            name
            for name, value in self._kept[block].items()
            if coroutine.changed[block] & {identity // 2 for identity in value.identities}
        }
        simplifier = _Simplifier(self.frame, coroutine.doubtful)
        body = self._written([simplifier.visit(line) for line in block.body])
        first: Body = []
        if wait:
            first = self._returned(wait, site) if site.callee else self.asker.answered(wait, site)
        elif block.is_loop_head and isinstance(block.place, ast.While) and self.is_authors:
            limit = f"{MOST_STEPS} + {STEPS_A_TURN} * _state_.turns"
            first = statements(
                f"if _steps_ > {limit}: raise RuntimeError({ENDLESS!r})", block.place
            )
        return [*first, *self.recall(block, body), *body]

    def _written(self, body: Body) -> Body:
        """Statements with each way out of the block made into a `return`."""
        written: Body = []
        for node in body:
            if isinstance(node, Jump | Wait | ast.Return):
                return written + self._exit(node)
            if isinstance(node, ast.AnnAssign):
                text = "TO = VALUE" if node.value else "pass"
                (node,) = statements(text, node, TO=node.target, VALUE=node.value)
            for inner in bodies_of(node):
                inner[:] = self._written(inner)
            written.append(node)
        return written

    def _exit(self, node: Any) -> Body:
        coroutine = self.coroutine
        if node not in coroutine.exits and node not in coroutine.sites:  # No path leads here.
            call = statements("VALUE", node, VALUE=node.value) if getattr(node, "value", 0) else []
            return call + statements("raise UnboundLocalError('a local here has no value')", node)
        if isinstance(node, Jump):
            lines = self._keep(self._stores[node.to], coroutine.exits[node])
            return statements("\n".join([*lines, f"return {node.to.label}"]), node)
        if isinstance(node, ast.Return):
            return self._return(node)
        site = coroutine.sites[node]
        keeping = statements("\n".join(self._keep(self._stores[node.to], site.names)), node)
        if site.callee:
            return self._call(node, site, keeping, self._writers[site.callee])
        return self.asker.asking(node, site, keeping)

    def _keep(self, stores: Mapping[str, Store], names: Locals) -> Lines:
        """The lines that take the frame from the block's locals to these."""
        same = {
            n
            for n, store in stores.items()
            if n not in self._changed and self._from.get(n) == store
        }
        safe = {
            cell
            for name, store in stores.items()
            if name in same or (store.is_simple and name not in self.coroutine.doubtful)
            for cell in store.cells()
        }
        spent = dict.fromkeys(cell for store in self._from.values() for cell in store.cells())
        lines = [cell.clear("_frame_") for cell in spent if cell not in safe]
        for name, store in stores.items():
            if name not in same and name in names and names[name].kind is not NEVER:
                writing = store.write("_frame_", name, names[name], self.source.name_for)
                is_doubtful = name in self.coroutine.doubtful and writing
                lines += [f"if {flag_of(name)}:", *indented(writing)] if is_doubtful else writing
        return lines

    def _call(self, wait: Wait, site: Site, keeping: Body, callee: "Writer") -> Body:
        call, first, frame = wait.call, callee.coroutine.blocks[0], f"_paused_.{callee.name}"
        lines: Lines = []
        for name, store in callee._stores[first].items():
            code = site.arguments.get(name)
            if isinstance(code, tuple):
                code = f"({', '.join([*code, ''])})"
            elif code is None:
                code = ast.unparse(self.source.code_for(site.defaults[name], wait))
            if writing := store.write(
                frame, f"_for_{name}_", site.given[name], self.source.name_for
            ):
                lines += [f"_for_{name}_ = {code}", *writing]
        if wait in self.recursive:
            lines[:0] = [
                f"if _paused_._used > {self._room - self.frame_size}:",
                f" raise RecursionError({TOO_DEEP!r})",
                f"_copy_record_(_frame_, {self._stack_top}); _paused_._used += {self.frame_size}",
                f"_clear_bytes_(_frame_, 0, {self._shape.size})",
            ]
        lines += [f"{frame}._back = {wait.to.label}", f"return {first.label}"]
        passing, arguments = statements("\n".join(lines), wait), list[Any]()
        used = self._read_in(passing)
        for at, node in enumerate(site.written):
            node = node.value if isinstance(node, ast.Starred) else node
            if f"_argument{at}_" in used or not isinstance(node, ast.Name | ast.Constant):
                arguments += statements(f"_argument{at}_ = VALUE", call, VALUE=node)
        stop = statements(f"if _state_.over: return {WAITING}", wait)
        return (arguments + stop if site.has_effects else stop + arguments) + keeping + passing

    @property
    def _shape(self) -> Any:
        return self._calls.findings.shape(self.record)

    @property
    def _stack_top(self) -> str:
        return f"_place_at_(_paused_._stack, _paused_._used, {self.source.name_for(self._shape)})"

    def _returned(self, wait: Wait, site: Site) -> Body:
        """Take what a callee has left in its frame."""
        assert site.callee
        callee = self._writers[site.callee]
        frame, lines = f"_paused_.{callee.name}", list[str]()
        for local, name in {wait.to.answer: RESULT, **site.taken_back}.items():
            lines.append(f"{local} = {callee.outputs[name].read(frame, '', self.source.name_for)}")
        lines += [
            f"{flag_of(name)} = True" for name in site.taken_back if name in self.coroutine.doubtful
        ]
        lines += [cell.clear(frame) for store in callee.outputs.values() for cell in store.cells()]
        if wait in self.recursive:
            lines += [
                f"_paused_._used -= {self.frame_size}; _copy_record_({self._stack_top}, _frame_)",
                f"_clear_bytes_({self._stack_top}, 0, {self._shape.size})",
            ]
        return statements("\n".join(lines), wait)

    def _return(self, node: ast.Return) -> Body:
        body = statements(f"{RESULT} = VALUE", node, VALUE=node.value or expression("None", node))
        self._changed.add(RESULT)
        lines = self._keep(self.outputs, self.coroutine.exits[node])
        lines.append("_next_ = _frame_._back; _frame_._back = 0")
        if self.coroutine is self._calls.play:
            lines.append(f"if not (_next_ or _state_.over): raise RuntimeError({UNFINISHED!r})")
        return body + statements("\n".join([*lines, "return _next_"]), node)


class _Simplifier(ast.NodeTransformer):
    """Says what the compiler could not work out, now that it sees only one block at a time."""

    def __init__(self, frame: Frame, doubtful: Collection[str]) -> None:
        self._frame, self._doubtful = frame, doubtful

    def visit_Compare(self, node: ast.Compare) -> Any:
        """What follows `if rival is not None` does not compile where `rival` is always None."""
        match node:
            case ast.Compare(
                ast.Name() as name, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]
            ):
                # A local that may have no value must still be read, so that it raises.
                if is_none(found_in(name)) and name.id not in self._doubtful:
                    return expression(str(isinstance(test, ast.Is)), node)
        return self.generic_visit(node)

    def visit_List(self, node: Any) -> Any:
        """An empty list gets its type from what a later block puts in it."""
        value = found_in(node)
        is_empty = not any(getattr(node, name, 0) for name in ("elts", "keys", "args", "keywords"))
        is_new = not isinstance(node, ast.Call) or callee_of(node)[0] in MUTABLE
        if is_empty and is_new and value.is_mutable and (code := self._frame.empty(value)):
            made = expression(code, node)
            vars(made)["found"] = value
            return made
        return self.generic_visit(node)

    visit_Dict = visit_Call = visit_List

    def visit_Wait(self, node: Wait) -> Wait:
        return node
