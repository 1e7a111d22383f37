"""LLVM code that reads and writes a value of any shape, with the checks that Python makes."""

import operator
from hashlib import sha256
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler.containers.dicts import new_like
from simulate.compiler.operations.kinds import (
    ListType,
    RecordType,
    RowType,
    TupleType,
    certainly,
    is_narrow,
    is_real,
    is_whole,
    type_of,
)
from simulate.records.components import wrong_table
from simulate.records.live import NOT_ASSIGNABLE, is_assignable
from simulate.records.raw import detached
from simulate.records.shapes import (
    Call,
    Items,
    Keyed,
    Maybe,
    Number,
    PerRow,
    Pointer,
    RowNumber,
    Shape,
    Struct,
    interned,
)

I64 = ir.IntType(64)
WIDE: Number = interned(Number, "q", None)
F64 = ir.DoubleType()
LONGEST = 2**31 - 1  # No list or pile in a record is this long.


class Memory:
    """Loads, stores and conversions for the function that is being built."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def beyond(self, pointer: Any, offset: Any) -> Any:
        offset = I64(offset) if isinstance(offset, int) else offset
        return self.builder.gep(pointer, [offset], inbounds=True)

    def refuse(self, condition: Any, error: type[Exception] = ArithmeticError) -> None:
        """Raise if the condition holds. Python finds the words, when it plays the game again."""
        with self.builder.if_then(condition, likely=False):
            self.context.call_conv.return_user_exc(self.builder, error, ())

    def apply(self, key: Any, kinds: tuple[Any, ...], *values: Any) -> Any:
        """Emit another operation."""
        kinds = tuple(map(types.unliteral, kinds))
        if (found := self.context.operation(key, kinds)) is None:
            name = getattr(key, "__name__", key)
            raise TypingError(f"no operation {name}({', '.join(map(str, kinds))})")
        return found.emit(self, *values)

    def call(self, function: Any, kinds: tuple[Any, ...], *values: Any) -> Any:
        """Emit a call of a plain function."""
        return self.context.call(function, tuple(map(types.unliteral, kinds))).emit(self, *values)

    def empty(self, kind: Any) -> Any:
        """A new container with nothing in it."""
        return self.apply(new_like, (kind,), None)

    def kept(self, kind: Any, value: Any) -> Any:
        """A value, with one more reference to any list in it."""
        self.context.nrt.incref(self.builder, kind, value)
        return value

    def widened(self, value: Any, given: Any, wanted: Any) -> Any:
        """A value in a type that also holds others, which must keep it exactly."""
        if types.unliteral(given) == types.int64:
            if certainly(wanted) == types.float64:
                self.exact(given, value)
            elif is_narrow(certainly(wanted)):
                self.fitting(certainly(wanted), value)
        return self.cast(value, given, wanted)

    def constant_bytes(self, contents: bytes) -> Any:
        """The address of some bytes within the machine code."""
        module, name = self.builder.module, f"constant.{sha256(contents).hexdigest()[:16]}"
        if name not in module.globals:
            cgutils.global_constant(module, name, cgutils.make_bytearray(contents)).align = 8
        return self.builder.bitcast(module.globals[name], cgutils.voidptr_t)

    def cast(self, value: Any, given: Any, wanted: Any) -> Any:
        return self.context.cast(self.builder, value, given, wanted)

    def constant(self, kind: Any, value: Any) -> Any:
        return self.context.get_constant_generic(self.builder, kind, value)

    def certain(self, kind: Any, value: Any) -> tuple[Any, Any]:
        """A type and a value that are not None."""
        is_optional = isinstance(kind, types.Optional)
        return (kind.type, self.cast(value, kind, kind.type)) if is_optional else (kind, value)

    def whole(self, kind: Any, value: Any) -> Any:
        """An int, bool or enum member as a 64-bit number."""
        kind, value = self.certain(kind, value)
        if not is_whole(kind):
            raise TypingError(f"a {kind} cannot be stored where a whole number belongs")
        return self.cast(value, kind, types.int64)

    def real(self, kind: Any, value: Any) -> Any:
        """Any number as a float."""
        kind, value = self.certain(kind, value)
        if is_real(kind) or kind == types.float32:
            return self.cast(value, kind, types.float64)
        raise TypingError(f"a {kind} cannot be stored where a number belongs")

    def exact(self, kind: Any, value: Any) -> Any:
        """A number as a float, where Python would not round a whole one."""
        if types.unliteral(kind) == types.int64:
            shifted = self.builder.add(value, I64(2**53))
            self.refuse(self.builder.icmp_unsigned(">", shifted, I64(2**54)))
        return self.real(kind, value)

    def fitting(self, kind: Any, wide: Any) -> Any:
        """A 64-bit number as one of a narrower type, which must hold it."""
        narrow = self.cast(wide, types.int64, kind)
        if kind != types.int64:
            self.refuse(self.builder.icmp_signed("!=", self.cast(narrow, kind, types.int64), wide))
        return narrow

    def call_c(self, name: str, *floats: Any) -> Any:
        """Call a function of floats, from LLVM or from the C library that Python uses."""
        prototype = ir.FunctionType(F64, [F64] * len(floats))
        function = cgutils.get_or_insert_function(self.builder.module, prototype, name)
        if not name.startswith("llvm."):
            # LLVM's own forms, such as x * x for pow(x, 2), can differ in the last digit.
            for attribute in ("nobuiltin", "nounwind", "readnone"):
                function.attributes.add(attribute)
        return self.builder.call(function, floats)

    def span(self, first: Any, length: Any) -> Any:
        return cgutils.make_anonymous_struct(self.builder, [first, length])

    def known_length(self, loaded: Any) -> Any:
        """Tell LLVM that what was just loaded is a length, which spares it many a check."""
        load = loaded if isinstance(loaded, ir.LoadInstr) else loaded.operands[0]
        bounds = [load.type(0), load.type(LONGEST)]
        load.set_metadata("range", self.builder.module.add_metadata(bounds))
        return loaded

    def _mark(self, access: Any, name: str) -> None:
        # Fields of different names never overlap, and knowing so lets LLVM keep them in registers.
        note = self.builder.module.add_metadata
        kind = note([name, note(["evenhand"]), I64(0)])
        access.set_metadata("tbaa", note([kind, kind, I64(0)]))

    def _fetch(self, pointer: Any, kind: Any, name: str, frozen: bool) -> Any:
        value = self.builder.load(self.builder.bitcast(pointer, kind.as_pointer()))
        self._mark(value, name)
        if frozen:
            value.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return value

    def load(self, shape: Shape, pointer: Any, name: str, frozen: bool) -> Any:
        if isinstance(shape, Number):
            return self._widen(
                shape, self._fetch(pointer, _stored(shape), name + shape.code, frozen)
            )
        if isinstance(shape, PerRow):
            # It may lead to another block, which an `inbounds` step must not.
            return self.builder.gep(pointer, [self._fetch(pointer, I64, "link", frozen)])
        if isinstance(shape, Pointer | Call):
            return self._fetch(pointer, cgutils.voidptr_t, "link", True)
        if isinstance(shape, Maybe):
            held = self.context.make_helper(self.builder, type_of(shape))
            held.valid, held.data = (
                self.load(field.shape, self.beyond(pointer, field.offset), field.name, frozen)
                for field in shape.members
            )
            return held._getvalue()
        if isinstance(shape, Items) and shape.is_value:
            return self.apply(tuple, (ListType(shape),), pointer)
        if isinstance(shape, Struct) and shape.is_tuple:
            values = [
                self.load(field.shape, self.beyond(pointer, field.offset), field.name, frozen)
                for field in shape.members
            ]
            return self.context.make_tuple(self.builder, type_of(shape), values)
        if isinstance(shape, Items) and shape.shared:
            first = self._fetch(pointer, cgutils.voidptr_t, "link", True)
            return self.span(first, self._fetch(self.beyond(pointer, 8), I64, "link", True))
        if isinstance(shape, Items) and not shape.grows:
            return self.span(pointer, I64(shape.limit))
        return pointer

    def _widen(self, shape: Number, value: Any) -> Any:
        if shape.code == "?":
            return self.builder.icmp_unsigned("!=", value, value.type(0))
        if shape.code in "fd":
            return self.builder.fpext(value, ir.DoubleType())
        return (self.builder.zext if shape.code.isupper() else self.builder.sext)(value, I64)

    def store(self, shape: Shape, pointer: Any, name: str, kind: Any, value: Any) -> None:
        if isinstance(shape, Number):
            value = self._narrow(shape, kind, value)
            place = self.builder.bitcast(pointer, value.type.as_pointer())
            self._mark(self.builder.store(value, place), name + shape.code)
        elif isinstance(shape, Maybe):
            self._store_maybe(shape, pointer, kind, value)
        elif isinstance(shape, Struct) and shape.is_tuple:
            self._store_tuple(shape, pointer, *self.certain(kind, value))
        elif not is_assignable(shape):
            raise TypingError(NOT_ASSIGNABLE)
        elif isinstance(shape, Items | Keyed | PerRow):
            self._store_contents(shape, pointer, *self.certain(kind, value))
        else:
            kind, value = self.certain(kind, value)
            if not (isinstance(kind, RecordType) and kind.cls is type_of(shape).cls):
                raise TypingError(f"a {kind} cannot be stored where a {type_of(shape)} belongs")
            cgutils.raw_memmove(self.builder, pointer, value, I64(shape.size), 1)

    def _store_maybe(self, shape: Maybe, pointer: Any, kind: Any, value: Any) -> None:
        cgutils.memset(self.builder, pointer, I64(shape.size), 0)
        if kind != types.none:
            flag, held = shape.members
            with self.builder.if_then(self.apply(operator.is_not, (kind, types.none), value, None)):
                self.store(flag.shape, pointer, flag.name, types.boolean, cgutils.true_bit)
                self.store(held.shape, self.beyond(pointer, held.offset), held.name, kind, value)

    def _store_tuple(self, shape: Struct, pointer: Any, kind: Any, value: Any) -> None:
        count = len(shape.members)
        if isinstance(kind, TupleType):
            length, few, _ = cgutils.unpack_tuple(self.builder, value)
            self.refuse(self.builder.icmp_signed("!=", length, I64(count)), ValueError)
            kind, value = kind.inner[1], few
        elif not (isinstance(kind, types.BaseTuple) and len(kind) == count):
            raise TypingError(f"a {kind} cannot be stored where a tuple of {count} belongs")
        parts = zip(list(kind)[:count], cgutils.unpack_tuple(self.builder, value), strict=False)
        for field, part in zip(shape.members, parts, strict=True):
            self.store(field.shape, self.beyond(pointer, field.offset), field.name, *part)

    def _store_contents(self, shape: Shape, pointer: Any, kind: Any, value: Any) -> None:
        own = ListType(shape) if isinstance(shape, Items) and shape.is_value else type_of(shape)
        place = pointer if shape.is_value else self.load(shape, pointer, "", False)
        # `items += more` assigns the field to itself.
        is_same = kind == own and isinstance(own, RecordType | ListType)
        differs = self.builder.icmp_unsigned("!=", place, value) if is_same else cgutils.true_bit
        with self.builder.if_then(differs):
            self.call(_assign, (own, kind), place, value)

    def _narrow(self, shape: Number, kind: Any, value: Any) -> Any:
        builder = self.builder
        if shape.code == "?":
            return builder.zext(self.apply(bool, (kind,), value), _stored(shape))
        if shape.code in "fd":
            return builder.fptrunc(self.real(kind, value), _stored(shape))
        if isinstance(shape, RowNumber) and isinstance(row := certainly(kind), RowType):  # noqa: SIM102
            if row.table is not shape.table:
                raise TypingError(wrong_table(shape.table, row.table))
        wide = self.whole(kind, value)
        narrow = builder.trunc(wide, _stored(shape))
        if shape.size < 8:
            self.refuse(builder.icmp_signed("!=", self._widen(shape, narrow), wide), OverflowError)
        return narrow


def _assign(place: Any, value: Any) -> None:
    place._assign(detached(value))


def _stored(shape: Number) -> Any:
    return {"f": ir.FloatType(), "d": ir.DoubleType()}.get(shape.code, ir.IntType(8 * shape.size))


def check_unfrozen(kind: Any) -> None:
    if kind.frozen:
        raise TypingError("rules and cards cannot be changed during play")
