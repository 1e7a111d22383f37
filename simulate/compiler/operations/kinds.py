"""The Numba types of records and sequences. Each is a bare pointer, so passing one is free."""

from dataclasses import dataclass
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

from simulate.compiler.containers.dicts import ItemsOf, KeysOf, ValuesOf
from simulate.compiler.containers.sequences import AnyTuple
from simulate.records.declare import Array, Slots
from simulate.records.dicts import Keys
from simulate.records.shapes import (
    Call,
    Items,
    Maybe,
    Number,
    Pointer,
    RowNumber,
    Shape,
    Struct,
    interned,
)

SHORT: Number = interned(Number, "H", None)
ROOM = 8  # The items that a tuple of any length holds without a list.
MOST_NAMES = 512  # Different cards in a pile, for a compiled loop over `names()`.
NAMES_ROOM = MOST_NAMES + 65  # The first 64 cards are not counted against that.


class Keyed(types.Type):  # type: ignore[misc]
    """A type that is told apart from others by its parts, whatever its name."""

    def __init__(self, name: str, *parts: object) -> None:
        self.parts = parts
        super().__init__(name)

    @property
    def key(self) -> tuple[object, ...]:
        return self.parts


class RowType(types.Integer):  # type: ignore[misc]
    """A row of a table: a whole number with its class's columns and methods."""

    def __init__(self, table: type) -> None:
        self.table = table
        super().__init__(table.__name__, bitwidth=64, signed=True)

    @property
    def key(self) -> object:
        return self.table

    def cast_python_value(self, value: Any) -> int:
        return int(value)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        as_number = context.can_convert(types.int64, other)
        return as_number and max(as_number, Conversion.safe)


class Placed(Keyed):
    """Something that lies in a block, with the methods of its declared class."""

    cls: type
    frozen: bool
    mutable = True


class RecordType(Placed):
    def __init__(self, shape: Struct) -> None:
        self.shape, self.cls, self.frozen = shape, shape.cls, shape.frozen
        super().__init__(f"{shape.cls.__name__}#", shape)


class KeysType(RecordType, types.IterableType):  # type: ignore[misc]
    """A field or a constant that is a dict or a set."""

    @property
    def item_type(self) -> Any:
        shape: Any = self.shape
        return type_of(getattr(shape, "key", None) or shape.fields["_keys"].shape.item)

    @property
    def iterator_type(self) -> Any:
        return WalkType(self)


class EnumClassType(types.IntEnumClass, types.IterableType):  # type: ignore[misc]
    @property
    def members(self) -> Any:
        return types.UniTuple(self.member_type, len(self.instance_class))

    @property
    def iterator_type(self) -> Any:
        return self.members.iterator_type


class SequenceType(Placed, types.IterableType):  # type: ignore[misc]
    item: Shape
    wraps = True  # Whether a negative index counts from the end.

    @property
    def iterator_type(self) -> Any:
        return CursorType(self, 1)


class SlotsType(RecordType, SequenceType):
    item = SHORT


class ListType(SequenceType):
    def __init__(self, shape: Items) -> None:
        self.shape, self.cls, self.item, self.frozen = shape, shape.cls, shape.item, shape.frozen
        super().__init__(f"{shape.cls.__name__}#", shape)


class SpanType(SequenceType):
    """A pointer and a length: an Array, a Shared or a slice."""

    cls = Array
    wraps = False

    def __init__(self, item: Shape, frozen: bool) -> None:
        self.item, self.frozen = item, frozen
        super().__init__("Array#", item, frozen)


class Iterator(Keyed, types.IteratorType):  # type: ignore[misc]
    item: Shape

    @property
    def yield_type(self) -> Any:
        return type_of(self.item)


class CursorType(Iterator):
    """A place in a sequence, which may grow or shrink meanwhile. It moves by `step`."""

    def __init__(self, items: SequenceType, step: int) -> None:
        self.items, self.item, self.step = items, items.item, step
        super().__init__("Cursor#", items, step)


class DistinctType(Keyed, types.IterableType):  # type: ignore[misc]
    """The different numbers in a pile. A loop over them first copies them."""

    def __init__(self) -> None:
        super().__init__("names()")

    @property
    def iterator_type(self) -> Any:
        return CopyCursorType()


class CopyCursorType(Iterator):
    item = SHORT

    def __init__(self) -> None:
        super().__init__("Cursor#")


class Callee(Keyed, types.Callable):  # type: ignore[misc]
    """Something that can be called. The typing context resolves the call."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        raise TypingError(f"{self} cannot be called from here")

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> type:
        return type(self)


class FunctionKind(Callee):
    """A plain function, or a built-in that only we compile. It is known when compiling."""

    def __init__(self, function: Any) -> None:
        self.function = function
        super().__init__(f"function {function.__name__}", function)


class MethodType(Callee):
    """A function with its first argument, which is all that is held."""

    def __init__(self, function: Any, this: Any) -> None:
        self.function, self.this = function, this
        super().__init__(f"method {function.__name__}", function, this)

    def unify(self, context: Any, other: Any) -> Any:
        is_same = isinstance(other, MethodType) and other.function is self.function
        this = is_same and context.unify_pairs(self.this, other.this)
        return MethodType(self.function, this) if this else None


class RoutineType(Callee):
    def __init__(self) -> None:
        super().__init__("Routine")


@dataclass(eq=False)
class FunctionNumber(Number):
    """In a constant, a function as its place among some."""

    functions: tuple[Any, ...]


class Local(Keyed, types.IterableType):  # type: ignore[misc]
    """A container with the methods of `cls`. Its value is an `inner`, which they call `_items`."""

    inner: Any
    mutable = True

    def __init__(self, cls: type, *held: Any) -> None:
        self.cls, self.held = cls, held
        super().__init__(f"{cls.__name__}[{', '.join(map(str, held))}]", cls, held)

    @property
    def item_type(self) -> Any:
        """That of what a loop gives."""
        return self.held[0]

    @property
    def iterator_type(self) -> Any:
        return WalkType(self)


class DictType(Local):
    @property
    def inner(self) -> Any:
        return types.List(types.Tuple((*self.held, types.int64, types.int64)))


class SetType(Local):
    @property
    def inner(self) -> Any:
        return types.List(types.Tuple((types.int64, *self.held)))


class DequeType(Local):
    @property
    def inner(self) -> Any:
        return types.List(self.held[0])


class ViewType(Local):
    @property
    def inner(self) -> Any:
        return self.held[0]

    @property
    def item_type(self) -> Any:
        key, value = entry_of(self.inner)
        return {KeysOf: key, ValuesOf: value, ItemsOf: types.Tuple((key, value))}[self.cls]  # type: ignore[index]


class TupleType(Local):
    """A tuple of any length: that length, room for a few items, and a list if there are more."""

    mutable = False

    @property
    def inner(self) -> Any:
        item = self.held[0]
        return types.Tuple((types.int64, types.UniTuple(item, ROOM), types.List(item)))


def any_tuple(item: Any) -> TupleType:
    return TupleType(AnyTuple, types.unliteral(item))


class WalkType(Keyed, types.IteratorType):  # type: ignore[misc]
    """A loop over a class that has `_after`, `_key_at` and `_stamp`."""

    def __init__(self, source: Any) -> None:
        self.source = source
        super().__init__(f"Walk[{source}]", source)

    @property
    def yield_type(self) -> Any:
        return self.source.item_type


class OwnedGenerator(Keyed, types.IteratorType):  # type: ignore[misc]
    """A generator that holds lists, so is counted as they are. `symbol` names its function."""

    def __init__(self, symbol: str, item: Any) -> None:
        self.symbol, self.item = symbol, item
        super().__init__(f"generator {symbol}", symbol, item)

    @property
    def yield_type(self) -> Any:
        return self.item


class ChoiceType(Callee):
    """One of some plain functions, held as its place among them."""

    def __init__(self, functions: tuple[Any, ...]) -> None:
        self.functions = functions
        super().__init__(f"one of {' '.join(one.__name__ for one in functions)}", functions)


for _kind in (DictType, SetType, DequeType, ViewType, TupleType):
    register_model(_kind)(lambda manager, kind: manager[kind.inner])
register_model(OwnedGenerator)(lambda manager, kind: manager[types.MemInfoPointer(types.voidptr)])
register_model(ChoiceType)(lambda manager, kind: manager[types.int64])


@register_model(WalkType)
class WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        place = types.EphemeralPointer(types.int64)
        members = [("source", kind.source), ("place", place), ("stamp", types.int64)]
        super().__init__(manager, kind, members)


def entry_of(mapping: Any) -> tuple[Any, Any]:
    """The types of a dict's keys and values."""
    if isinstance(mapping, KeysType):
        return mapping.item_type, type_of(mapping.shape.item)
    return mapping.held  # type: ignore[no-any-return]


def certainly(kind: Any) -> Any:
    """The type of a value that is not None."""
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def is_whole(kind: Any) -> bool:
    whole = types.Integer | types.Boolean | types.IntEnumMember
    return isinstance(kind, whole) and kind != types.uint64


def is_real(kind: Any) -> bool:
    return is_whole(kind) or kind == types.float64


def is_narrow(kind: Any) -> bool:
    """Whether this is a whole number of under 64 bits, which only a NumPy array can give."""
    return isinstance(kind, types.Integer) and kind.bitwidth < 64


def is_list(kind: Any) -> bool:
    """Whether it compares and loops as a list does."""
    return isinstance(kind, SequenceType | types.List)


def common(*kinds: Any) -> Any:
    """The type that holds any of these numbers, or None."""
    different = set(map(types.unliteral, kinds))
    narrow = list(filter(is_narrow, different))
    if len(different) == 1:
        return different.pop()
    if not all(map(is_real, different)) or len(narrow) > 1:
        return None
    # NumPy's narrow numbers stay narrow in sums with Python's, so they do here.
    return types.float64 if types.float64 in different else narrow[0] if narrow else types.int64


def type_of(shape: Shape) -> Any:
    """The type of what is read from a field of this shape. Narrow numbers are read wide."""
    if isinstance(shape, RowNumber):
        return RowType(shape.table)
    if isinstance(shape, FunctionNumber):
        return ChoiceType(shape.functions)
    if isinstance(shape, Number):
        if shape.enum:
            return types.IntEnumMember(shape.enum, types.int64)
        return {"?": types.boolean, "f": types.float64, "d": types.float64}.get(
            shape.code, types.int64
        )
    if isinstance(shape, Maybe):
        return types.Optional(type_of(shape.item))
    if isinstance(shape, Struct):
        if shape.is_tuple:
            return types.BaseTuple.from_types([type_of(f.shape) for f in shape.members], shape.cls)
        if issubclass(shape.cls, Keys):
            return KeysType(shape)
        return SlotsType(shape) if issubclass(shape.cls, Slots) else RecordType(shape)
    if isinstance(shape, Items):
        if shape.is_value:
            return any_tuple(type_of(shape.item))
        return ListType(shape) if shape.grows else SpanType(shape.item, shape.frozen)
    if isinstance(shape, Pointer):
        return type_of(shape.target)
    if isinstance(shape, Call):
        return RoutineType()
    raise TypingError("only Python can read `text`")


@register_model(RecordType)
@register_model(KeysType)
@register_model(SlotsType)
@register_model(ListType)
@register_model(RoutineType)
class PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.voidptr_t)


@register_model(SpanType)
@register_model(DistinctType)
class SpanModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", types.voidptr), ("length", types.int64)])


_PLACE = ("place", types.EphemeralPointer(types.int64))


@register_model(CursorType)
class CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items", kind.items), _PLACE])


@register_model(CopyCursorType)
class CopyCursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        copy = ("copy", types.EphemeralArray(types.uint16, NAMES_ROOM))
        super().__init__(manager, kind, [copy, ("length", types.int64), _PLACE])


register_model(RowType)(models.IntegerModel)
register_model(EnumClassType)(models.OpaqueModel)
register_model(FunctionKind)(models.OpaqueModel)
register_model(MethodType)(lambda manager, kind: manager[kind.this])
lower_constant(FunctionKind)(lambda context, *_: context.get_dummy_value())
