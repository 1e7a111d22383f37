"""Finished work, kept in the saved folder as a study goes, so that it can go on from there.

The ledger is a file of lines that are only ever appended. Each has a checksum, so a line that a
kill or a full disk tore is ignored, and its games are played again.
"""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.storage.manifest import Study
from evenhand.storage.result import Result, strict
from evenhand.storage.saving import WAY_OUT, Folder, check_folder, locked
from reports.stats.setting import Setting
from reports.text.wording import listed
from simulate.errors import InputError

LEDGER = Path("checkpoint", "ledger.jsonl")
FORMAT_VERSION = 1
SYNC_SECONDS = 5.0
_STUDY, _FINISHED = "study", "finished"
_GO_ON = "The work done so far is kept: run the same command again to go on."


class Ledger:
    """Values by key, of which the last stands. Without a folder, nothing is kept."""

    def __init__(self, study: Study, folder: Path | None = None, force: bool = False) -> None:
        self._study, self._folder, self._force = study, folder, force
        self._earlier: dict[str, Any] = {}
        self._length = 0  # Of the whole lines in the file. At 0, it is begun afresh.
        self._finished = False
        self._synced = time.monotonic()

    @property
    def seed(self) -> int:
        """The seed to play with: the saved one, if this goes on from earlier work."""
        return self._study.setting.seed

    @property
    def keeps(self) -> bool:
        return self._folder is not None

    def get(self, key: str) -> Any:
        """What an earlier run left under this key, or None."""
        return self._earlier.get(key)

    def put(self, key: str, value: Any) -> None:
        if self._folder is None:
            return
        try:
            self._append(self._folder / LEDGER, _line(key, value))
        except OSError as error:
            cause = f"Cannot save in {self._folder}: {error.strerror or error}."
            raise InputError(f"{cause} {_GO_ON}" if self._length else cause) from error
        self._finished = key == _FINISHED

    def finish(self, result: Result) -> None:
        """Save the result beside the ledger."""
        if self._folder is None:
            return
        try:
            result.save(self._folder, self._force)
        except InputError as error:
            raise InputError(f"{error} {_GO_ON}") from error
        if not self._finished:
            with suppress(InputError):  # The result is safe, and the mark is only a courtesy.
                self.put(_FINISHED, True)

    def _append(self, path: Path, line: bytes) -> None:
        if not self._length:
            self._begin(path)
        with path.open("r+b") as file:
            file.truncate(self._length)
            file.seek(self._length)
            file.write(line)
            file.flush()
            if time.monotonic() - self._synced > SYNC_SECONDS:
                os.fsync(file.fileno())
                self._synced = time.monotonic()
        self._length += len(line)

    def _begin(self, path: Path) -> None:
        study = self._study
        about = {"name": study.name, "setting": study.setting.to_dict(), "options": study.options}
        line = _line(_STUDY, strict({"format_version": FORMAT_VERSION, **about}))
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        try:
            with draft.open("wb") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        self._length = len(line)

    def _take_up(self, folder: Path, say: Callable[[str], object]) -> None:
        """Adopt the folder's earlier work if it is this study's, and never destroy any other."""
        path = folder / LEDGER
        if path.parent.is_file():
            raise InputError(f"Cannot save in {folder}: {path.parent} is a file, not a folder.")
        if not path.exists():
            return
        entries, length, finished = _read(path)
        earlier = _study_in(entries.get(_STUDY))
        if earlier is None:
            if not self._force:
                raise InputError(f"{path} is not a ledger that this evenhand can read. {WAY_OUT}")
            return
        differences = self._study.differences(earlier)
        if not differences and earlier.setting.digest != self._study.setting.digest:
            differences = ["code"]
        if not differences and not (finished and self._force):
            seed = earlier.setting.seed
            self._study = replace(self._study, setting=replace(self._study.setting, seed=seed))
            self._earlier, self._length, self._finished = entries, length, finished
            say(f"Going on from the work saved in {folder}, with seed {seed}.")
        elif not (finished or self._force):
            raise InputError(
                f"{folder} holds an unfinished {earlier.name} of {earlier.setting.game}, which "
                f"differs in its {listed(differences)}, so the two cannot be mixed. {WAY_OUT}"
            )
        elif differences == ["code"]:
            say(f"The code has changed since {folder} was saved, so all is played again.")


@contextmanager
def open_ledger(
    out: Folder | None, study: Study, force: bool, say: Callable[[str], object]
) -> Iterator[Ledger]:
    """The study's ledger. The folder is this run's alone until the block ends."""
    if out is None:
        yield Ledger(study)
        return
    folder = Path(out).expanduser()
    check_folder(folder, study, force)
    with locked(folder, lambda: say(f"Another run is using {folder}. Waiting for it to end.")):
        check_folder(folder, study, force)  # That run may have saved something else.
        ledger = Ledger(study, folder, force)
        ledger._take_up(folder, say)
        yield ledger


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


def _study_in(header: Any) -> Study | None:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        if header["format_version"] == FORMAT_VERSION:
            return Study(header["name"], Setting.from_dict(header["setting"]), header["options"])
    return None
