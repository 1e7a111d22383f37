"""Packing a plan for another process or machine, with the user's own code inside."""

import linecache
import marshal
import pickle
import sys
from functools import cache, cached_property, lru_cache
from io import BytesIO
from threading import Lock
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from evenhand.version import build
from simulate.errors import InputError, is_engine_file
from simulate.loading import OURS

_lock = Lock()
_CACHED = type(lru_cache(print))


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: object) -> Any:
        # Its own way drops the names of files, which errors and the compiler need.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        # A user's caches and locks cannot go as they are, so they start afresh on the other side.
        if isinstance(thing, _CACHED) and isinstance(function := thing.__wrapped__, FunctionType):
            if _is_users(function.__module__, function.__code__.co_filename):
                return _cached, (function, thing.cache_parameters())
        elif isinstance(thing, type(_lock)):
            return Lock, ()
        elif isinstance(thing, cached_property):
            return cached_property, (thing.func,), {"attrname": thing.attrname}
        return super().reducer_override(thing)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


@cache  # It is asked of every module for every plan.
def _is_users(module: str, file: str) -> bool:
    return module.partition(".")[0] not in OURS and not is_engine_file(file)


def _users_modules() -> list[Any]:
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and file.endswith(".py")
        and getattr(module, "__name__", None) == name
        and _is_users(name, file)
    ]


def pack(thing: object) -> bytes:
    """Users' modules go by value, as the other side has no such files."""
    with _lock:
        theirs = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in _users_modules() if module.__name__ not in theirs]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            _Packer(packed := BytesIO()).dump(thing)
        except Exception as error:
            raise InputError(
                f"The game or a strategy cannot be sent to a worker: {error}."
            ) from error
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    body = packed.getvalue()
    # The compiler reads source, and errors quote it.
    files = {module.__file__ for module in modules} | set(linecache.cache)
    sources = {
        file: linecache.getlines(file)
        for file in sorted(files)
        if file.encode(errors="replace") in body and not is_engine_file(file)
    }
    return pickle.dumps((build(), sys.version_info[:2], sources, body))


@lru_cache(maxsize=8)
def unpack(packed: bytes) -> Any:
    version, python, sources, body = pickle.loads(packed)
    if (version, python) != (build(), sys.version_info[:2]):
        raise InputError(
            f"A worker has evenhand {build()} on Python {sys.version_info[:2]}, but "
            f"this study needs {version} on {python}. Install the same on every machine."
        )
    for file, lines in sources.items():
        linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
    return pickle.loads(body)
