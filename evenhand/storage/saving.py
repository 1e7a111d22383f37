"""Saved folders: written whole or not at all, never over others' work, and read back."""

import hashlib
import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.storage.manifest import MANIFEST, Manifest, Study, damaged, fingerprint, read_manifest
from evenhand.storage.result import Result, Saved
from reports.text.wording import listed
from simulate.errors import InputError

__all__ = ["Study", "check_folder", "load", "locked", "save"]

Folder = str | os.PathLike[str]
REPORT, SUMMARY = "report.html", "summary.csv"
_STAGING = ".evenhand-saving"
WAY_OUT = "Choose another folder, or overwrite with --force (force=True in Python)."


def check_folder(folder: Folder, study: Study, force: bool = False) -> None:
    """Refuse, before anything is played, a folder that the result could not be saved in."""
    path = Path(folder).expanduser()
    with _explained(path):
        _check(path, study, _result_class(study.name)._files(study.setting), force)


def save(result: Result, folder: Folder, force: bool = False) -> Path:
    """Save the result, and return the path of its report."""
    path = Path(folder).expanduser()
    study = Study(result._study, result._setting, result._options)
    with _explained(path), locked(path):
        _check(path, study, [], force)
        with _staging(path) as staging:
            _write(result, staging)
            files = {file.name: fingerprint(file) for file in sorted(staging.iterdir())}
            manifest = Manifest(study, result._state(), files)
            (staging / MANIFEST).write_text(manifest.text(), "utf-8")
            outdated = _check(path, study, files, force)
            # In this order, whatever a kill leaves is still known to be ours.
            with _uninterrupted():
                for name in outdated:
                    (path / name).unlink()
                for name in (MANIFEST, *files):
                    (staging / name).replace(path / name)
    return path / REPORT


def load(folder: Folder) -> Any:
    """The result that was saved in this folder, whichever study made it."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    study = manifest.study
    kind = _result_class(study.name)
    tables = {}
    for name in (name for name in manifest.files if name.endswith(".parquet")):
        file = path / name
        try:
            if fingerprint(file) != manifest.files[name]:
                raise damaged(file, "it is cut short, or has been changed since it was saved")
            with file.open("rb") as stream:
                tables[file.stem] = pd.read_parquet(stream)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror or error}.") from error
    try:
        result = kind._restore(Saved(study.setting, dict(study.options), manifest.state, tables))
        result.to_dict()  # Damage should show now, not in the middle of the user's work.
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(path / MANIFEST) from error
    return result


@contextmanager
def locked(folder: Path, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Keep this machine's other runs out of the folder. A thread may take the lock again."""
    from filelock import FileLock, Timeout

    # Kept elsewhere, so that the folder holds results and nothing else.
    key = hashlib.sha256(os.fsencode(Path.home()) + os.fsencode(folder.resolve())).hexdigest()
    lock = FileLock(Path(tempfile.gettempdir(), f"evenhand-{key[:24]}.lock"), is_singleton=True)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        waiting()
        held = lock.acquire()
    with held:
        yield


def _result_class(study: str) -> type[Result]:
    module = f"evenhand.studies.{study}"
    if re.fullmatch(r"[a-z]+", study) and find_spec(module):
        import_module(module)
        for kind in Result.__subclasses__():
            if vars(kind).get("_study") == study:
                return kind
    raise InputError(f"This evenhand knows no study {study!r}. A newer one may have saved it.")


def _check(folder: Path, study: Study, names: Iterable[str], force: bool) -> list[str]:
    """Refuse if these files may not be written. Returns our own earlier files, which may go."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"Cannot save in {folder}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"Cannot save in {folder}: there is no permission to write in {nearest}.")

    earlier = None
    if os.path.lexists(folder / MANIFEST):
        try:
            earlier = read_manifest(folder)
        except InputError as error:
            if not force:
                message = f"{folder / MANIFEST} is not a manifest that this evenhand can read."
                raise InputError(f"{message} {WAY_OUT}") from error
    if earlier and not force and (differences := study.differences(earlier.study)):
        was = earlier.study
        raise InputError(
            f"{folder} holds another study ({was.name} of {was.setting.game}), which differs in "
            f"its {listed(differences)}. {WAY_OUT}"
        )

    ours = [
        name
        for name, digest in (earlier.files if earlier else {}).items()
        if (folder / name).is_file() and fingerprint(folder / name) == digest
    ]
    for name in dict.fromkeys((MANIFEST, REPORT, SUMMARY, *names)):
        file = folder / name
        if file.is_dir():
            raise InputError(f"Cannot write {file}: a folder has that name.")
        if os.path.lexists(file) and name not in (MANIFEST, *ours) and not force:
            edited = earlier and name in earlier.files
            cause = "has been changed since it was saved" if edited else "is not ours"
            raise InputError(f"{file} {cause}, and would be overwritten. {WAY_OUT}")
    return ours


def _write(result: Result, folder: Path) -> None:
    from reports.render.page import page

    for name, table in result._tables().items():
        with (folder / f"{name}.parquet").open("wb") as file:
            table.to_parquet(file, index=False)
    summary = result.table.map(_inert).rename(columns=_inert).to_csv(index=False)
    # Excel reads UTF-8 only after a byte-order mark, which trips some other readers.
    encoding = "utf-8" if summary.isascii() else "utf-8-sig"
    (folder / SUMMARY).write_bytes(summary.encode(encoding, "replace"))
    document = result._document()
    for plot in document.plots():
        (folder / f"{plot.name}.png").write_bytes(plot.png)
    (folder / REPORT).write_text(page(document), "utf-8")


def _inert(cell: Any) -> Any:
    """The cell, marked as text if a spreadsheet would take it for a formula."""
    live = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if live else cell


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A hidden place to write in. Afterwards it goes, as do folders made for it and left empty."""
    staging = folder / _STAGING
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        shutil.rmtree(staging, ignore_errors=True)  # Left by a run that was killed.
        staging.mkdir(parents=True)
        yield staging
    finally:
        with _uninterrupted():
            shutil.rmtree(staging, ignore_errors=True)
            for path in made:
                with suppress(OSError):
                    path.rmdir()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C until the block is done."""
    main = threading.current_thread() is threading.main_thread()
    if not main or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    held: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot save in {folder}: {error.strerror or error}.") from error
