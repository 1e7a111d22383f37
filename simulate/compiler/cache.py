"""Compiled code on disk. A missing, damaged or read-only cache costs time and nothing else."""

import hashlib
import json
import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

# The folders of the cache, and the most files in each.
PROGRAMS, FUNCTIONS = "compiled", "functions"
MOST_FILES = {PROGRAMS: 1000, FUNCTIONS: 10_000}


class ObjectCode(NamedTuple):
    """Machine code, and the outside symbols that it calls."""

    code: bytes
    needs: list[str]
    lasting: bool = True  # False if it holds addresses of this process.


class FunctionText(NamedTuple):
    """One function before it is optimised."""

    text: str
    returns: str
    callees: list[str]  # Their keys.


def cache_folder() -> Path:
    """This user's cache, which may not exist yet."""
    return Path(os.environ.get("EVENHAND_CACHE") or user_cache_path("evenhand"))


def _check(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()


def fetch(key: str) -> ObjectCode | None:
    if (body := _read(PROGRAMS, key)) is None:
        return None
    needs, _, code = body.partition(b"\n")
    return ObjectCode(code, json.loads(needs))


def store(key: str, built: ObjectCode) -> None:
    _write(PROGRAMS, {key: json.dumps(built.needs).encode() + b"\n" + built.code})


def fetch_refusal(key: str) -> list[str] | None:
    """Why this code did not compile last time: our words, and Numba's."""
    body = _read(PROGRAMS, key)
    return json.loads(body) if body else None


def store_refusal(key: str, reason: str, cause: str) -> None:
    _write(PROGRAMS, {key: json.dumps([reason, cause]).encode()})


def is_repeat(key: str) -> bool:
    """Whether this has been asked of the key before."""
    if not (was_asked := _read(FUNCTIONS, key) is not None):
        _write(FUNCTIONS, {key: b""})
    return was_asked


def fetch_function(key: str) -> FunctionText | None:
    body = _read(FUNCTIONS, key)
    return FunctionText(*json.loads(zlib.decompress(body))) if body else None


def store_functions(functions: dict[str, FunctionText]) -> None:
    bodies = {key: zlib.compress(json.dumps(one).encode(), 1) for key, one in functions.items()}
    _write(FUNCTIONS, bodies)


def _read(name: str, key: str) -> bytes | None:
    path = cache_folder() / name / key
    try:
        check, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if check != _check(key, body):
        return None
    with suppress(OSError):
        os.utime(path)
    return body


def _write(name: str, bodies: dict[str, bytes]) -> None:
    folder = cache_folder() / name
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Renamed into place, so two first runs at once need no lock.
        with tempfile.TemporaryDirectory(dir=folder.parent) as drafts:
            for key, body in bodies.items():
                draft = Path(drafts, key)
                draft.write_bytes(_check(key, body) + b"\n" + body)
                draft.replace(folder / key)
        if len(files := list(os.scandir(folder))) > MOST_FILES[name]:
            # A tenth goes at once, so that the files are seldom all looked at.
            for old in sorted(files, key=os.path.getmtime)[: -MOST_FILES[name] * 9 // 10]:
                Path(old).unlink()
