"""Typed values to JSON and back, through pydantic, which is only imported when one is saved.

A dataclass or named tuple needs no code of its own. Annotate a float that may be NaN as `Real`,
and an array as `Floats` or `Ints`. Give a new field a default, so that older folders still open.
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


def dump(value: Any, setting: Any = None, *, kind: Any = None) -> Any:
    """The value as strict JSON holds it. Give `kind` where it is a list or a dict of records.

    Each `Setting` inside it is written as its differences from `setting`.
    """
    adapter = _adapter(cast(Any, kind or type(value)))
    return json.loads(adapter.dump_json(value, context=setting, warnings=False, fallback=_plain))


def restore(kind: type[T], data: Any, setting: Any = None) -> T:
    """What `dump` wrote, given the same `setting`. Damaged data raises ValueError or TypeError."""
    value: T = _adapter(cast(Any, kind)).validate_python(data, context=setting)
    return value


@dataclass(frozen=True)
class SavedAs:
    """A saved form of one's own, for `Annotated` or to decorate a class.

    Both functions are given the value and the setting.
    """

    read: Callable[[Any, Any], Any]
    write: Callable[[Any, Any], Any]

    def __call__(self, kind: type[T]) -> type[T]:
        return _with_schema(kind, self.__get_pydantic_core_schema__)

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.with_info_plain_validator_function(
            lambda data, info: self.read(data, info.context),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda value, info: self.write(value, info.context), info_arg=True
            ),
        )


def upgraded(upgrade: Callable[[Any], Any]) -> Callable[[type[T]], type[T]]:
    """Decorate a class whose saved form has changed: `upgrade` gives any form as today's."""

    def schema(source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_before_validator_function(upgrade, handler(source))

    return partial(_with_schema, schema=schema)


def real(saved: float | None) -> float:
    """JSON has null for what is not a number."""
    return math.nan if saved is None else float(saved)


def _array(dtype: type) -> SavedAs:
    return SavedAs(lambda data, _: np.array(data, dtype), lambda array, _: array.tolist())


Real = Annotated[float, SavedAs(lambda data, _: real(data), lambda value, _: float(value))]
Floats = Annotated[NDArray[np.float64], _array(np.float64)]
Ints = Annotated[NDArray[np.int64], _array(np.int64)]


def _with_schema(kind: type[T], schema: Callable[[Any, Any], Any]) -> type[T]:
    setattr(kind, "__get_pydantic_core_schema__", staticmethod(schema))  # noqa: B010
    return kind


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else list(value)


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
