"""A function that a record can hold, and that Python and compiled code can both call."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

# Compiled code passes addresses, and this leads from them back to the records.
ROOTS: WeakValueDictionary[int, Any] = WeakValueDictionary()
# What a routine gives as its status, unless all is well.
FAILED, OVERDUE = 1, 2
_Handed = ctypes.c_int64 * 3


class NativeFault(Exception):
    """Compiled code raised. It cannot say where, so the game is played again in Python."""


class NativeOverdue(NativeFault):
    """A loop or a recursion in compiled code went on for too long."""


@cache
def _prototype(arity: int) -> Any:
    # Numba's convention: a status, then places for the result and for what every function
    # is handed: the depth of recursion, the tables in play, and the records in no field.
    pointer = ctypes.c_void_p
    return ctypes.CFUNCTYPE(ctypes.c_int32, pointer, pointer, *[pointer] * arity)


@dataclass(frozen=True)
class Routine:
    """Takes whole records, and returns an int. An unset routine is false."""

    call: Callable[..., int]
    address: int = 0
    keeps: object = None

    def __call__(self, *records: Any) -> int:
        return self.call(*records)

    @classmethod
    def native(cls, address: int, arity: int, keeps: object) -> "Routine":
        """Compiled code at an address. The GIL is released while it runs."""
        function = _prototype(arity)(address)

        def call(*records: Any) -> int:
            result, handed = ctypes.c_int64(), _Handed()
            addresses = [record._at for record in records]
            if status := function(ctypes.byref(result), handed, *addresses):
                raise NativeOverdue if status == OVERDUE else NativeFault
            return result.value

        return cls(call, address, keeps)

    @classmethod
    def python(
        cls, function: Callable[..., int | None], arity: int, faults: list[BaseException]
    ) -> "Routine":
        """A Python function. What it raises under compiled code is put in `faults`."""

        def call(*records: Any) -> int:
            return function(*records) or 0

        def callback(result: int, depth: int, *addresses: int) -> int:
            try:
                answer = call(*[ROOTS[address] for address in addresses])
            except BaseException as fault:
                faults.append(fault)
                return FAILED
            ctypes.c_int64.from_address(result).value = answer
            return 0

        thunk = _prototype(arity)(callback)
        return cls(call, ctypes.cast(thunk, ctypes.c_void_p).value or 0, thunk)
