"""From a function's typed blocks to LLVM code, by our operations and approved ones of Numba's."""

import operator
from typing import Any

from llvmlite.ir import MDValue
from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.errors import TypingError

from simulate.compiler import clock, generators, guards
from simulate.compiler.contexts import key_of
from simulate.compiler.inference import DISPLAYS
from simulate.compiler.operations import borrowed, rows
from simulate.compiler.operations.kinds import ChoiceType, MethodType, RoutineType, certainly
from simulate.compiler.operations.lists import new_list
from simulate.compiler.operations.memory import I64, Memory

HARMLESS = {"pair_first", "pair_second", "null", "undef"}


class Lower(lowering.Lower):  # type: ignore[misc]
    GeneratorLower = generators.GeneratorLower

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.memory = Memory(self.context, self.builder)

    def lower_yield(self, wanted: Any, step: Any) -> Any:
        generators.lower_yield(self, step)
        return self.context.get_constant_generic(self.builder, wanted, None)

    def pre_lower(self) -> None:
        super().pre_lower()
        self.all_loops = self.func_ir.variable_lifetime.cfg.loops()
        self.loops = guards.open_loops(
            self.func_ir, self.all_loops, self.fndesc.typemap, self.context.is_trusted
        )
        self.deadlines = {header: cgutils.alloca_once(self.builder, I64) for header in self.loops}
        # A generator comes back into the middle of its loops.
        for header in self.loops if self.generator_info else ():
            self._start_loop(header)
        self.labels = {id(block): label for label, block in self.blocks.items()}

    def _start_loop(self, header: int) -> None:
        self.builder.store(guards.read_clock(self.builder, clock.DEADLINE), self.deadlines[header])

    # Numba would clear every variable after its last use, and note it for a debugger.

    def delvar(self, name: str) -> None:
        if self._is_counted(self.typeof(name)):
            super().delvar(name)

    def incref(self, kind: Any, value: Any) -> None:
        if self._is_counted(kind):
            super().incref(kind, value)

    def decref(self, kind: Any, value: Any) -> None:
        if self._is_counted(kind):
            super().decref(kind, value)

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind), name=name)

    def _is_counted(self, kind: Any) -> bool:
        """Whether a value of this type keeps memory alive, as a list does."""
        return bool(self.context.data_model_manager[kind].contains_nrt_meminfo())

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.Jump | ir.Branch):
            for header in self.loops.keys() & step.get_targets():
                if self.labels[id(self._cur_ir_block)] in self.loops[header]:
                    guards.stop_after(self.builder, self.builder.load(self.deadlines[header]))
                else:
                    self._start_loop(header)
        elif isinstance(step, ir.SetAttr):
            self._own((setattr, step.attr), [step.target, step.value])
            return
        elif isinstance(step, ir.SetItem | ir.StaticSetItem | ir.DelItem):
            index = step.index_var if isinstance(step, ir.StaticSetItem) else step.index
            key, operands = operator.delitem, [step.target, index]
            if not isinstance(step, ir.DelItem):
                key, operands = operator.setitem, [*operands, step.value]  # type: ignore[assignment]
            if self._own(key, operands):
                return
            self._approve(key, operands, self.fndesc.calltypes[step].args)
        super().lower_inst(step)
        if isinstance(step, ir.Branch):
            self._expect_no_error(step)
        if isinstance(step, ir.Jump | ir.Branch):
            label = self.labels[id(self._cur_ir_block)]
            headers = self.all_loops.keys() & step.get_targets()
            if any(label in self.all_loops[header].body for header in headers):
                self._keep_rolled(self.builder.block.terminator)

    def _expect_no_error(self, branch: Any) -> None:
        ends = (self.blocks[label].terminator for label in (branch.truebr, branch.falsebr))
        weights = [1 if isinstance(end, ir.StaticRaise) else 1000 for end in ends]
        if weights[0] != weights[1]:
            self.builder.block.terminator.set_weights(weights)

    def _keep_rolled(self, back_edge: Any) -> None:
        """Games' loops are short, so unrolling one of unknown length only slows the compiler."""
        hint = self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])
        note = MDValue(self.module, [hint], name=str(len(self.module.metadata)))
        note.operands = (note, hint)  # LLVM knows a loop's note by its naming itself first.
        back_edge.set_metadata("llvm.loop", note)

    def lower_assign(self, wanted: Any, step: Any) -> Any:
        """Where paths meet, a variable takes a type that holds the values of both."""
        source = step.value.value if getattr(step.value, "op", "") == "cast" else step.value
        if isinstance(source, ir.Var) and self.typeof(source.name) != wanted:
            return self.memory.kept(wanted, self._as(source, wanted))
        value = super().lower_assign(wanted, step)
        if isinstance(source, ir.Arg) and rows.has_tables(wanted):
            rows.use_tables_of(self.memory, wanted, value)
        return value

    def _as(self, variable: Any, wanted: Any) -> Any:
        return self.memory.widened(self.loadvar(variable.name), self.typeof(variable.name), wanted)

    def _display(self, kind: Any, expr: Any) -> Any:
        """A new list, dict or set, of the type that all its uses need."""
        if isinstance(kind, types.List):
            made = new_list(self.memory, kind, len(expr.items))
            for place, item in enumerate(expr.items):
                made.inititem(I64(place), self._as(item, kind.dtype))
            return made.value
        made = self.memory.empty(kind)
        for entry in expr.items:
            parts = map(self._as, entry if expr.op == "build_map" else [entry], kind.held)
            put = kind.cls.__setitem__ if expr.op == "build_map" else kind.cls.add
            self.memory.call(put, (kind, *kind.held), made, *parts)
        return made

    def lower_expr(self, wanted: Any, expr: Any) -> Any:
        if expr.op == "call":
            found = self._call(expr)
        elif expr.op == "getattr":
            found = self._own((getattr, expr.attr), [expr.value])
            if not found:
                borrowed.approve_attribute(self.typeof(expr.value.name), expr.attr, wanted)
        elif self._is_item_of_tuple(expr):
            kind, items = self.memory.certain(
                self.typeof(expr.value.name), self.loadvar(expr.value.name)
            )
            result = self.context.typing_context.resolve_static_getitem(
                kind, expr.index
            ).return_type
            signature = result(kind, types.literal(expr.index))
            code = self.context.get_function("static_getitem", signature)
            found = result, code(self.builder, (items, expr.index))
        elif expr.op in DISPLAYS:
            return self._display(wanted, expr)
        elif expr.op == "build_tuple":
            kind = types.Tuple([self.typeof(one.name) for one in expr.items])
            items = [self.loadvar(one.name) for one in expr.items]
            found = kind, self.memory.kept(kind, self.context.make_tuple(self.builder, kind, items))
        elif expr.op in HARMLESS | {"cast"}:
            found = None
        else:
            key, operands = self._parts_of(expr)
            if not (found := self._own(key, operands) if expr.op != "exhaust_iter" else None):
                signature = self.fndesc.calltypes.get(expr)
                self._approve(key, operands, signature.args if signature else ())
        if not found:
            return super().lower_expr(wanted, expr)
        return self.memory.widened(found[1], found[0], wanted)

    def _is_item_of_tuple(self, expr: Any) -> bool:
        if expr.op != "static_getitem":
            return False
        kind = certainly(self.typeof(expr.value.name))
        return isinstance(kind, types.BaseTuple) and type(expr.index) in (int, slice)

    def _parts_of(self, expr: Any) -> tuple[Any, list[Any]]:
        match expr.op:
            case "binop" | "inplace_binop":
                self._refuse_numpys_truths(expr)
                return expr.fn, [expr.lhs, expr.rhs]
            case "unary":
                return expr.fn, [expr.value]
            case "getitem":
                return operator.getitem, [expr.value, expr.index]
            case "static_getitem":
                return operator.getitem, [expr.value, expr.index_var]
            case "getiter" | "exhaust_iter":
                return "getiter", [expr.value]
            case "iternext":
                return "iternext", [expr.value]
        raise TypingError(f"no operation {expr.op}()")

    def _refuse_numpys_truths(self, expr: Any) -> None:
        """NumPy's True + True is True, and a comparison of its numbers gives such a True."""
        kinds = {types.unliteral(self.typeof(one.name)) for one in (expr.lhs, expr.rhs)}
        adds = expr.fn in (operator.add, operator.iadd, operator.sub, operator.isub)
        if adds and kinds == {types.boolean}:  # noqa: SIM102
            if any(isinstance(kind, types.Array) for kind in self.fndesc.typemap.values()):
                raise TypingError("NumPy's truths do not add up")

    def _own(self, key: Any, operands: list[Any]) -> tuple[Any, Any] | None:
        """Emit our operation, if there is one. Returns the type and the value of its result."""
        given = [self.typeof(one.name) for one in operands]
        kinds = tuple(map(types.unliteral, given))
        if not (found := self.context.operation(key, kinds)):
            return None
        return self._emit(found, map(self._cast_var, operands, kinds))

    def _emit(self, found: Any, values: Any) -> tuple[Any, Any]:
        value = found.emit(self.memory, *values)
        return found.result, self.context.get_dummy_value() if value is None else value

    def _call(self, expr: Any) -> tuple[Any, Any] | None:
        callee, signature = self.typeof(expr.func.name), self.fndesc.calltypes[expr]
        arguments = [(self.typeof(one.name), self.loadvar(one.name)) for one in expr.args]
        if expr.vararg:
            rest = cgutils.unpack_tuple(self.builder, self.loadvar(expr.vararg.name))
            arguments += zip(self.typeof(expr.vararg.name), rest, strict=True)
        arguments += [(self.typeof(one.name), self.loadvar(one.name)) for _, one in expr.kws]
        kinds = tuple(kind for kind, _ in arguments)
        if found := self.context.typing.call_of(callee, kinds, [name for name, _ in expr.kws]):
            this = [self.loadvar(expr.func.name)] * isinstance(
                callee, MethodType | RoutineType | ChoiceType | types.IntEnumMember
            )
            values = (self.memory.cast(one, kind, types.unliteral(kind)) for kind, one in arguments)
            return self._emit(found, [*this, *values])
        is_method = isinstance(callee, types.BoundFunction)
        operands = [*[expr.func] * is_method, *expr.args, *(value for _, value in expr.kws)]
        taken = (*[signature.recvr] * is_method, *signature.args[: len(expr.args)])
        self._approve(key_of(callee), operands + [expr.vararg] * bool(expr.vararg), taken)
        return None

    def _approve(self, key: Any, operands: list[Any], taken: Any) -> None:
        kinds = [self.typeof(one.name) for one in operands]
        given = tuple(one.this if isinstance(one, types.BoundFunction) else one for one in kinds)
        borrowed.approve(self.context.typing, key, given, tuple(taken))
