"""Compilable copies of plain functions. The originals are untouched, and still run in Python."""

import dis
from types import CellType, FunctionType, ModuleType
from typing import Any

from simulate.compiler.everyday import BUILT_INS
from simulate.compiler.generators import without_generators
from simulate.compiler.pipeline import Clone, failures
from simulate.compiler.reach import fingerprint, is_ours, names_in, reached_by
from simulate.records import raw, vectors

_clones: dict[FunctionType, tuple[Clone, str]] = {}


def forget() -> None:
    _clones.clear()


def forget_if_edited() -> None:
    """Start afresh if a notebook has changed anything that a clone was made from."""
    if any(fingerprint(function) != was for function, (_, was) in _clones.items()):
        forget()


def clone(function: Any) -> Any:
    """The function as compiled code calls it, with clones of all that it reaches."""
    if function.__module__ in (raw.__name__, vectors.__name__):
        return function  # It has a compiled twin.
    if function not in _clones:
        _refuse_hidden_memory(function)
        code, loops = without_generators(function)
        scope: dict[str, Any] = {"__name__": __name__}
        cells = {name: CellType() for name in code.co_freevars}
        copy = FunctionType(code, scope, None, function.__defaults__, tuple(cells.values()))
        copy.__kwdefaults__ = function.__kwdefaults__
        # Entered before its globals are filled, as they may lead back to it.
        _clones[function] = Clone(copy), fingerprint(function)
        names = names_in(function.__code__)
        for name, value in (BUILT_INS | reached_by(function)).items():
            scope[name] = _compilable(value, names)
        for name, cell in cells.items():
            cell.cell_contents = scope[name]
        scope.update({loop.co_name: Clone(FunctionType(loop, scope)) for loop in loops})
    return _clones[function][0]


def _refuse_hidden_memory(function: FunctionType) -> None:
    """Numba would make a `nonlocal` variable a local one, and so forget it between calls."""
    for step in dis.get_instructions(function):
        if step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars:
            error = TypeError(f"`{step.argval}` cannot be changed from here: use a memory record")
            failures.append((function, error))
            raise error


def _compilable(value: Any, names: list[str], within: tuple[ModuleType, ...] = ()) -> object:
    if isinstance(value, FunctionType):
        return clone(value) if is_ours(value) else value
    if isinstance(value, ModuleType):
        if not is_ours(value) or value in within:
            return value
        module = ModuleType(value.__name__)
        for name in set(names) & set(vars(value)):
            setattr(module, name, _compilable(getattr(value, name), names, (*within, value)))
        return module
    if type(value) in (list, tuple, range) and len(value) < 1000:
        return tuple(_compilable(item, names) for item in value)
    return value
