"""An IntEnum's class in compiled code: `Kind(n)`, `len(Kind)`, and a loop over its members."""

import operator
from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin

from simulate.compiler.operations.kinds import EnumClassType, is_whole
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.registry import Operation, operation


def is_member(memory: Memory, members: Any, number: Any) -> Any:
    builder, numbers = memory.builder, sorted(map(int, members))
    if numbers and numbers[-1] - numbers[0] == len(numbers) - 1:
        return builder.icmp_unsigned("<", builder.sub(number, I64(numbers[0])), I64(len(numbers)))
    tests = (builder.icmp_signed("==", number, I64(one)) for one in numbers)
    return reduce(builder.or_, tests, cgutils.false_bit)


def member_of(kind: EnumClassType, given: Any) -> Operation | None:
    """A call of the class."""

    def emit(memory: Memory, value: Any) -> Any:
        number = memory.whole(given, value)
        memory.refuse(
            memory.builder.not_(is_member(memory, kind.instance_class, number)), ValueError
        )
        return number

    return Operation(kind.member_type, emit) if is_whole(getattr(given, "type", given)) else None


@operation(len)
def length(key: Any, kind: Any) -> Any:
    return isinstance(kind, EnumClassType) and Operation(
        types.int64, lambda *_: I64(len(kind.instance_class))
    )


def _backwards(members: Any) -> Any:
    return reversed(list(members))


@operation(reversed)
def backwards(key: Any, kind: Any) -> Any:
    return isinstance(kind, EnumClassType) and _backwards


@operation(operator.contains)
def membership(key: Any, kind: Any, given: Any) -> Any:
    def emit(memory: Memory, _: Any, number: Any) -> Any:
        return is_member(memory, kind.instance_class, number)

    # For a plain number, the answer depends on the version of Python.
    is_own = isinstance(kind, EnumClassType) and given == kind.member_type
    return is_own and Operation(types.boolean, emit)


@lower_builtin("getiter", EnumClassType)
def start_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    members = context.make_tuple(
        builder, kind.members, [I64(int(one)) for one in kind.instance_class]
    )
    return context.get_function("getiter", kind.iterator_type(kind.members))(builder, [members])
