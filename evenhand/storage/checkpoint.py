"""Finished work, kept in the saved folder as a study goes, so that it can go on from there.

The file's lines are only ever appended. Each has a checksum, so a line that a kill or a full disk
tore is ignored, and its games are played again.
"""

import json
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from evenhand.storage.loading import result_class
from evenhand.storage.manifest import Request
from evenhand.storage.saving import WAY_OUT, check_folder, explained, free_place
from evenhand.storage.values import strict
from evenhand.version import build
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from reports.text.wording import listed
from simulate.errors import InputError

CHECKPOINT = Path("checkpoint", "ledger.jsonl")
FORMAT_VERSION = 2
SYNC_SECONDS = 5.0
GO_ON = "The work done so far is kept: run the same command again to go on."
# The key of a person's moves. They outlast a release, since each is checked as it is made again.
MOVES = "moves"
_STUDY, _FINISHED, _FILES = "study", "finished", "files"


class Checkpoint:
    """JSON values by key, of which the last stands. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None = None, force: bool = False) -> None:
        """Read what the folder holds. Nothing is taken from it, or written, before `claim`."""
        self._folder, self._force = folder, force
        self._entries: dict[str, Any] = {}
        self._length = 0  # Of the whole lines in the file. At 0, it is begun afresh.
        self._finished = False
        self._synced = time.monotonic()
        if folder is not None and (folder / CHECKPOINT).exists():
            self._entries, self._length, self._finished = _read(folder / CHECKPOINT)
        self._earlier = _request_in(self._entries.get(_STUDY))

    @property
    def keeps(self) -> bool:
        return self._folder is not None

    def chosen_seed(self, study: str, game: str) -> int | None:
        """The seed that was chosen for an earlier run of this study here, if it may go on."""
        was = self._earlier
        if was is None or (was.name, was.setting.game) != (study, game):
            return None
        may_go_on = was.setting.seed_chosen and not (self._finished and self._force)
        return was.setting.seed if may_go_on else None

    def claim(self, request: Request, say: Callable[[str], object]) -> None:
        """Take up the folder's earlier work if it is this study's, and never destroy any other."""
        self._request, folder, earlier = request, self._folder, self._earlier
        if folder is None:
            return
        files = result_class(request.name)._files(request.setting)
        sets_aside = check_folder(folder, request, self._force, files)
        path = folder / CHECKPOINT
        if path.parent.is_file():
            raise InputError(f"Cannot save in {folder}: {path.parent} is a file, not a folder.")
        if earlier is None and path.exists() and not self._force:
            raise InputError(f"{path} is not a checkpoint that this evenhand can read. {WAY_OUT}")
        if earlier is None or not self._can_go_on(folder, earlier, say):
            self._forget()
        if sets_aside:
            say(
                f"The game, the options or evenhand have changed since {folder} was saved. "
                f"The earlier results will be kept in {free_place(folder)}."
            )

    def _forget(self) -> None:
        self._entries, self._length, self._finished = {}, 0, False

    def _can_go_on(self, folder: Path, earlier: Request, say: Callable[[str], object]) -> bool:
        request, seed = self._request, earlier.setting.seed
        differences = request.differences(earlier)
        if not differences and (request.setting.seed != seed or (self._finished and self._force)):
            return False
        if not differences and self._entries[_STUDY].get("package_build") != build():
            return self._take_over(folder, seed, say)
        if not differences and earlier.setting.digest == request.setting.digest:
            say(f"Going on from the work saved in {folder}, with seed {seed}.")
            return True
        if not (self._finished or self._force):
            raise InputError(
                f"{folder} holds an unfinished {earlier.name} of {earlier.setting.game}, which "
                f"differs in its {listed(differences or ['code or data'])}, so the two cannot be "
                f"mixed. {WAY_OUT}"
            )
        return False

    def _take_over(self, folder: Path, seed: int, say: Callable[[str], object]) -> bool:
        """Set aside what another evenhand left unfinished. Only a person's moves can go on."""
        moves, kept = self.get(MOVES), ""
        if not self._finished:
            with explained(folder):
                (place := free_place(folder)).mkdir()
                (folder / CHECKPOINT.parent).rename(place / CHECKPOINT.parent)
            kept = f" Its unfinished work is kept in {place}."
        self._forget()
        if moves:
            self.put(MOVES, moves)
            self._entries[MOVES] = moves
        what = "the game goes on from its moves" if moves else "all is played again"
        say(f"Another release of evenhand saved {folder}, so {what}, with seed {seed}.{kept}")
        return bool(moves)

    def get(self, key: str) -> Any:
        """What an earlier run left under this key, or None."""
        return self._entries.get(key)

    def put(self, key: str, value: Any) -> int:
        """Returns the bytes that it took."""
        if self._folder is None:
            return 0
        line = _line(key, value)
        with self._writing(self._folder) as path, path.open("r+b") as file:
            file.truncate(self._length)
            file.seek(self._length)
            file.write(line)
            file.flush()
            if time.monotonic() - self._synced > SYNC_SECONDS:
                os.fsync(file.fileno())
                self._synced = time.monotonic()
        self._length += len(line)
        self._finished = key == _FINISHED
        return len(line)

    def get_bytes(self, key: str) -> bytes | None:
        """What an earlier run gave to `put_bytes`, or None if that is missing or damaged."""
        if self._folder is not None and (checksum := self.get(key)) is not None:
            with suppress(OSError):
                content = _file_for(self._folder, key).read_bytes()
                return content if zlib.crc32(content) == checksum else None
        return None

    def put_bytes(self, key: str, content: bytes) -> None:
        """Keep something large, such as arrays, in a file of its own, in place of the last."""
        if self._folder is not None:
            with self._writing(self._folder):
                _write_whole(_file_for(self._folder, key), content, sync=False)
            self.put(key, zlib.crc32(content))

    def close(self, keep: bool) -> None:
        """Once the study has ended: delete the work, or mark it as free to be replaced."""
        if self._folder is None or not self._length:
            return
        path = self._folder / CHECKPOINT
        with suppress(InputError, OSError):  # The result is safe, and this is only tidying.
            if not self._finished:
                self.put(_FINISHED, True)
            shutil.rmtree(path.with_name(_FILES), ignore_errors=True)
            if not keep:
                path.unlink()
                path.parent.rmdir()

    @contextmanager
    def _writing(self, folder: Path) -> Iterator[Path]:
        """The file, begun with a line that says which study it is of."""
        try:
            if not self._length:
                header = dict(vars(self._request), format_version=FORMAT_VERSION)
                header |= {"setting": dump(self._request.setting), "package_build": build()}
                _write_whole(folder / CHECKPOINT, line := _line(_STUDY, strict(header)))
                self._length = len(line)
            yield folder / CHECKPOINT
        except OSError as error:
            cause = f"Cannot save in {folder}: {error.strerror or error}."
            raise InputError(f"{cause} {GO_ON}" if self._length else cause) from error


def _file_for(folder: Path, key: str) -> Path:
    return (folder / CHECKPOINT).with_name(_FILES) / f"{zlib.crc32(key.encode()):08x}"


def _write_whole(path: Path, content: bytes, sync: bool = True) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    try:
        with draft.open("wb") as file:
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _line(key: str, value: Any) -> bytes:
    text = json.dumps([key, value], separators=(",", ":")).encode()
    return b"[%d,%s]\n" % (zlib.crc32(text), text)


def _read(path: Path) -> tuple[dict[str, Any], int, bool]:
    """The sound entries, the length of the whole lines, and whether the study came to its end."""
    entries, length, key = {}, 0, None
    try:
        with path.open("rb") as file:
            for line in (line for line in file if line.endswith(b"\n")):
                length += len(line)
                checksum, _, text = line[1:-2].partition(b",")
                if checksum == b"%d" % zlib.crc32(text):
                    with suppress(TypeError, ValueError):
                        key, entries[key] = json.loads(text)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    return entries, length, key == _FINISHED


def _request_in(header: Any) -> Request | None:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        if header["format_version"] <= FORMAT_VERSION:
            return Request(header["name"], restore(Setting, header["setting"]), header["options"])
    return None
