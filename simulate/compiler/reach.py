"""What a function reaches, and a hash of it all, so that no compiled code is ever stale.

The hash is taken from the live objects rather than from files, so it holds for notebooks, and
for constants that were worked out at import.
"""

import ctypes
import dis
import hashlib
import inspect
import linecache
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from itertools import starmap
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from simulate.errors import InputError, is_engine_file
from simulate.records.contents import starting_bytes
from simulate.records.declare import Array, Record
from simulate.records.shapes import (
    Items,
    Keyed,
    Number,
    Pointer,
    RowNumber,
    Shape,
    Struct,
    cells_of,
    shape_of,
)

LIBRARIES = sys.stdlib_module_names | {"numba", "numpy", "scipy"}
Chain = tuple[str, ...]
# What `_parts` describes by itself.
_TOLD_IN_FULL = (
    *(tuple, list, dict, set, frozenset, int, float, str, CodeType, FunctionType, ModuleType),
    *(Shape, Enum, np.ndarray, np.generic),
)
_PLAIN = {str, bytes, int, bool, type(None)}


def is_ours(thing: object) -> bool:
    """Whether this is a function or module to compile, rather than a library's own."""
    if isinstance(thing, FunctionType):
        return not _is_library(thing.__globals__)
    return isinstance(thing, ModuleType) and not _is_library(vars(thing))


def _is_library(scope: dict[str, Any]) -> bool:
    # The name alone will not do: a game's helper may be called `sched.py`.
    is_named = str(scope.get("__name__")).partition(".")[0] in LIBRARIES
    return is_named and is_engine_file(scope.get("__file__") or "<frozen>")


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that code mentions, its inner functions included."""
    inner = [
        name for part in code.co_consts if isinstance(part, CodeType) for name in names_in(part)
    ]
    return list(dict.fromkeys([*code.co_names, *inner]))


def reached_by(function: FunctionType) -> dict[str, object]:
    """The globals and closed-over variables that a function uses, with modules cut to their use.

    An attribute reaches nothing by its name alone: `rules.cards` is not `evenhand.cards`.
    """
    code, scope = function.__code__, function.__globals__
    uses = uses_of(code)
    found = {name: scope[name] for name in names_in(code) if name in scope and name in uses}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            found[name] = cell.cell_contents
    for name, thing in found.items():
        if isinstance(thing, ModuleType):
            found[name] = _used_part(thing, uses.get(name, [()]))
    return found


@lru_cache(maxsize=4096)
def uses_of(code: CodeType) -> dict[str, list[Chain]]:
    """Each outer name that code loads, and the chain of attributes that follows it each time."""
    uses = defaultdict[str, list[Chain]](list)
    chains: list[Chain] | None = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF"):
            chains = uses[step.argval]
            chains.append(())
        elif chains and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chains[-1] += (step.argval,)
        elif step.opname != "EXTENDED_ARG":
            chains = None
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            for name, more in uses_of(inner).items():
                uses[name] += more
    return dict(uses)


def _used_part(thing: object, chains: list[Chain]) -> object:
    # A module that is handed on whole may be asked for anything.
    if not (isinstance(thing, ModuleType) and is_ours(thing)) or () in chains:
        return thing
    part = ModuleType("part")
    for name in dict.fromkeys(chain[0] for chain in chains):
        with suppress(AttributeError):
            rest = [chain[1:] for chain in chains if chain[0] == name]
            setattr(part, name, _used_part(getattr(thing, name), rest))
    return part


def fingerprint(*things: object, only_used: bool = False, placed: bool = False) -> str:
    """A hash of functions, shapes and constants, and of everything that they reach.

    With `only_used`, a member of a class counts only if some code that is reached names it, which
    is enough for compiled code. If `placed`, the names and the text of the files count too.
    """
    walk = _Walk(things, only_used)
    for function in walk.functions if placed else ():
        file = function.__code__.co_filename
        walk.words.append(ascii([file, *linecache.getlines(file)]))
    return hashlib.sha256("\n".join(walk.words).encode()).hexdigest()


def functions_reached(*things: object) -> list[FunctionType]:
    """Our functions that these things may call."""
    return _Walk(things, only_used=True).functions


class _Member(NamedTuple):
    """Something that a class or a module holds, which counts once its name is used."""

    name: str
    value: object


class _Walk:
    """Visits all that some things reach, in a fixed order, and describes it in words."""

    def __init__(self, things: object, only_used: bool) -> None:
        self.words: list[str] = []
        self.functions: list[FunctionType] = []
        self._only_used = only_used
        self._seen: dict[int, tuple[int, object]] = {}
        self._names: set[str] = set()
        self._unused = defaultdict[str, list[object]](list)
        self._waiting = [things]
        while self._waiting:
            if type(thing := self._waiting.pop()) in _PLAIN:
                self.words.append(ascii(thing))
            elif id(thing) in self._seen:
                self.words.append(f"again {self._seen[id(thing)][0]}")
            else:
                self._visit(thing)

    def _visit(self, thing: object) -> None:
        held = [] if self._only_used else _held_by(thing)
        if held or isinstance(thing, (FunctionType, ModuleType, type, Shape, list, dict)):
            self._seen[id(thing)] = len(self._seen), thing
        owner = len(self._seen)
        if isinstance(thing, FunctionType) and is_ours(thing):
            self.functions.append(thing)
            self._names.update(names := names_in(thing.__code__))
            for name in names:
                self._waiting += self._unused.pop(name, ())
        for part in [*_parts(thing), *held]:
            if type(part) in _PLAIN:
                self.words.append(ascii(part))
            elif type(part) is not _Member:
                self.words.append("*")
                self._waiting.append(part)
            elif part.name in self._names or (isinstance(thing, type) and not self._only_used):
                self._waiting += (part.value, f"{part.name} of {owner}")
            else:
                self._unused[part.name] += (part.value, f"{part.name} of {owner}")


def _parts(thing: Any) -> Iterator[object]:
    yield type(thing).__name__
    if isinstance(thing, FunctionType) and is_ours(thing):
        code, reached = thing.__code__, reached_by(thing)
        yield from (_hash_of(code, id(code)), thing.__defaults__, thing.__kwdefaults__)
        yield from (" ".join(reached), *reached.values())
    elif isinstance(thing, CodeType):
        yield from (thing.co_code, thing.co_exceptiontable, thing.co_consts)
        yield repr((thing.co_names, thing.co_varnames, thing.co_freevars, thing.co_argcount))
        yield repr((thing.co_kwonlyargcount, thing.co_flags & 0b101100))  # `*`, `**` and `yield`.
    elif isinstance(thing, ModuleType):
        yield from (
            starmap(_Member, list(vars(thing).items())) if is_ours(thing) else [thing.__name__]
        )
    elif isinstance(thing, type):
        yield from _class_parts(thing)
    elif isinstance(thing, Shape):
        yield from _shape_parts(thing)
    elif isinstance(thing, Enum):
        yield from (type(thing), thing.name)
    elif isinstance(thing, dict):
        yield list(thing.items())
    elif isinstance(thing, tuple | list):
        yield repr((getattr(thing, "_fields", ()), len(thing)))
        yield from [type(thing)] if hasattr(thing, "_fields") else []  # For its methods.
        yield from thing
    elif isinstance(thing, set | frozenset):
        # The order of anything but numbers changes with each process.
        is_ordered = all(map(_is_numbers, thing))
        yield (sys.getsizeof(thing), *thing) if is_ordered else repr(sorted(map(repr, thing)))
    elif isinstance(thing, Record) and (shape := thing._shape).is_copyable:
        yield from (shape, ctypes.string_at(thing._at, shape.size))
    elif is_dataclass(thing) and _is_authors(type(thing)):
        yield from (type(thing), [getattr(thing, field.name, None) for field in fields(thing)])
    elif isinstance(thing, np.ndarray | np.generic):
        yield repr((thing.dtype, thing.shape))
        yield thing.tolist() if thing.dtype.hasobject else hashlib.sha256(thing.tobytes()).digest()
    elif isinstance(thing, int | float | complex | range | str | bytes | slice):
        yield repr(thing)
    elif isinstance(thing, property | staticmethod):
        yield thing.fget if isinstance(thing, property) else thing.__func__
    elif is_ours(getattr(thing, "py_func", None)):
        yield thing.py_func
    else:
        module = str(getattr(thing, "__module__", ""))
        # A game's file runs as a module that is named for its path, which must not count.
        is_named_for_path = module.startswith("_evenhand_file_")
        yield f"{'' if is_named_for_path else module}.{getattr(thing, '__name__', '')}"


@lru_cache(maxsize=4096)
def _hash_of(code: CodeType, identity: int) -> str:
    """Code never changes. Equal code may still loop over a set in another order."""
    return fingerprint(code)


def _is_numbers(thing: object) -> bool:
    if isinstance(thing, tuple | frozenset):
        return all(map(_is_numbers, thing))
    return isinstance(thing, int | float)


def _held_by(thing: Any) -> list[object]:
    """What only Python can reach: an object's attributes, and a class's special methods."""
    if isinstance(thing, type):
        members = vars(thing).items() if _is_authors(thing) else ()
        constants = () if issubclass(thing, Record) else inspect.get_annotations(thing)
        return [
            (name, member)
            for name, member in members
            if name in constants or isinstance(member, FunctionType | property)
        ]
    if thing is None or isinstance(thing, _TOLD_IN_FULL):
        return []
    if isinstance(thing, MethodType):
        return [thing.__self__, thing.__func__]
    if isinstance(thing, MappingProxyType):
        return [dict(thing)]
    kind = type(thing)
    with suppress(Exception):  # Locks, open files and their like hold no rules.
        if hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        if hasattr(kind, "__array__"):
            return [np.asarray(thing), *(getattr(thing, "axes", ()) if thing.ndim > 1 else ())]
        # What moves on with each use would never give the same hash twice.
        moves_on = isinstance(thing, random.Random | Iterator)
        is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
        if not moves_on and (is_standard or is_dataclass(kind) or _is_authors(kind)):
            parts = thing.__reduce_ex__(4)
            return [list(part) if isinstance(part, Iterator) else part for part in parts]
    return []


def _is_authors(cls: type) -> bool:
    home = sys.modules.get(cls.__module__)
    file = getattr(home, "__file__", None)
    return _is_our_class(cls) and not (file and is_engine_file(file))


def _class_parts(cls: type) -> Iterator[object]:
    yield cls.__name__
    if issubclass(cls, Enum):
        yield repr([(name, member.value) for name, member in cls.__members__.items()])
        yield issubclass(cls, int)
        yield from getattr(cls, "_compiled_parts", list)()
    elif issubclass(cls, tuple):
        yield (getattr(cls, "_fields", ()), getattr(cls, "_field_defaults", None))
    if not issubclass(cls, Enum) and (issubclass(cls, Record | Array) or _is_our_class(cls)):
        hints = inspect.get_annotations(cls)
        for name, member in vars(cls).items():
            if name.startswith("__") and name.endswith("__"):
                # Only Python calls these, so it matters only that they are there.
                yield from [name] * isinstance(member, FunctionType)
            elif name not in hints or "ClassVar" in str(hints[name]):  # A field's default is data.
                yield _Member(name, member)
        yield cls.__bases__
    if issubclass(cls, Record) and all(
        base is Record or _is_authors(base) for base in cls.__mro__[:-1]
    ):
        # Compiled code that makes such a record holds its layout and its defaults.
        with suppress(InputError):
            if (shape := shape_of(cls)).is_copyable:
                yield from (shape, starting_bytes(shape))


def _is_our_class(cls: type) -> bool:
    home = sys.modules.get(cls.__module__)
    return home is None or is_ours(home)


def _shape_parts(shape: Shape) -> Iterator[object]:
    if isinstance(shape, RowNumber):
        yield cells_of(shape.table)  # type: ignore[arg-type]
    elif isinstance(shape, Number):
        yield from (shape.code, shape.enum, getattr(shape, "functions", 0))
    elif isinstance(shape, Pointer):
        yield shape.target
    elif isinstance(shape, Items):
        yield from (shape.cls, shape.item, shape.limit, shape.frozen)
    elif isinstance(shape, Struct):
        yield from (shape.cls, " ".join(shape.fields), shape.frozen)
        yield from (field.shape for field in shape.members)
        yield from [shape.key] if isinstance(shape, Keyed) else []
