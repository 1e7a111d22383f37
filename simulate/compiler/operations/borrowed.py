"""The rest of Numba that a function may use: the parts that are known to do as Python does.

Anything that is neither here nor one of our own operations does not compile, and runs as Python.
"""

import operator as op
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import TypingError

from simulate.compiler.operations.kinds import certainly, is_whole

OF_LISTS: set[Any] = {op.getitem, op.imul}
OF_ANYTHING = {"getiter", "iternext", enumerate, zip, slice, len, iter, next}
EACH_ITEM = {op.add, op.sub, op.mul, op.truediv, op.neg, abs, op.iadd, op.isub, op.imul}
EACH_ITEM |= {op.eq, op.ne, op.lt, op.le, op.gt, op.ge, op.and_, op.or_}
# NumPy adds floats in pairs, and has its own `exp` and `log`, so those are left out.
OF_WHOLE_ARRAYS = {"sum", "cumsum", "prod", "dot"}
OF_ARRAYS = {"zeros", "ones", "empty", "full", "zeros_like", "ones_like", "array", "arange"}
OF_ARRAYS |= {"copy", "fill", "min", "max", "amin", "amax", "argmin", "argmax", "any", "all"}
OF_ARRAYS |= {"abs", "absolute", "sqrt", "minimum", "maximum", "where", "count_nonzero"}
ATTRIBUTES = {
    types.Array: ("shape", "size", "ndim"),
    types.RangeType: ("start", "stop", "step"),
}
WIDE = (types.int64, types.float64, types.boolean)


def approve_attribute(kind: Any, name: str, result: Any) -> None:
    kind = certainly(kind)
    is_named = isinstance(kind, types.BaseNamedTuple | types.EnumClass | types.Module)
    is_listed = name in ATTRIBUTES.get(type(kind), ())
    if not (is_named or is_listed or isinstance(result, types.BoundFunction)):
        raise TypingError(f"Unknown attribute '{name}' of type {kind}")


def approve(context: Any, key: Any, given: tuple[Any, ...], taken: tuple[Any, ...]) -> None:
    """Refuse a use of Numba's own, unless it is listed and takes each value as it is given."""
    given = tuple(map(certainly, given))
    name = _name_of(key)
    if not _is_listed(key, name, given):
        raise TypingError(f"no operation {name}({', '.join(map(str, given))})")
    if isinstance(given[0] if given else None, types.Array):
        taken = (*taken[:2], given[0].dtype) if key is op.setitem else given
    for kind, wanted in zip(given, taken, strict=False):
        if not _holds(context, wanted, kind):
            raise TypingError(f"{kind} would be cut down to {wanted}")


def _holds(context: Any, wanted: Any, kind: Any) -> bool:
    wanted = certainly(wanted)
    if not isinstance(kind, types.Number | types.Boolean | types.EnumMember | types.BaseTuple):
        return True
    joined = context.unify_pairs(kind, wanted)
    return bool(joined == wanted) and (kind == wanted or getattr(wanted, "bitwidth", 64) == 64)


def _name_of(key: Any) -> str:
    """The last word of an operator, a function or a method."""
    key = key[-1] if isinstance(key, tuple) else key
    return str(getattr(key, "__name__", key)).rpartition(".")[2]


def _is_listed(key: Any, name: str, given: tuple[Any, ...]) -> bool:
    if is_unseeded(key) or key in OF_ANYTHING:
        return True
    arrays = [kind for kind in given if isinstance(kind, types.Array)]
    if vars(np).get(name) is key or (arrays and given[0] is arrays[0]):
        return _is_listed_of_numpy(key, name, given)
    if arrays:
        return key in EACH_ITEM and _is_listed_of_numpy(key, name, given)
    return key in OF_LISTS and isinstance(given[0], types.List)


def _is_listed_of_numpy(key: Any, name: str, given: tuple[Any, ...]) -> bool:
    if key in (op.getitem, op.setitem):
        # Numba checks no bounds when the index is itself an array.
        indices = given[1] if isinstance(given[1], types.BaseTuple) else [given[1]]
        return all(
            isinstance(one, types.SliceType) or (is_whole(one) and one != types.boolean)
            for one in indices
        )
    cells = [kind.dtype if isinstance(kind, types.Array) else kind for kind in given]
    numbers = [kind for kind in cells if isinstance(kind, types.Number | types.Boolean)]
    if name in OF_WHOLE_ARRAYS:
        return all(kind in (types.int64, types.boolean) for kind in cells)
    is_wide = all(kind in WIDE for kind in numbers)
    if key in EACH_ITEM and types.boolean in numbers:
        return key in (op.and_, op.or_, op.eq, op.ne) and is_wide
    return (key in EACH_ITEM or name in OF_ARRAYS) and is_wide


def is_unseeded(key: Any) -> bool:
    """Whether this draws from `random` or `np.random`, of which a notice warns."""
    if isinstance(key, str):
        return key.startswith(("random.", "np.random."))
    owner = type(getattr(key, "__self__", None)).__module__
    return owner == "random" or owner.startswith("numpy.random")
