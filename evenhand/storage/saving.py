"""Saved folders: written whole or not at all, and never over others' work."""

import hashlib
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.storage.manifest import (
    MANIFEST,
    Manifest,
    Request,
    fingerprint,
    read_manifest,
)
from reports.text.wording import listed
from simulate.errors import InputError

Folder = str | os.PathLike[str]
REPORT, SUMMARY = "report.html", "summary.csv"
EARLIER = "earlier"
_STAGING = ".evenhand-saving"
WAY_OUT = "Choose another folder, or overwrite with --force (force=True in Python)."


def check_folder(
    folder: Folder, request: Request, force: bool = False, files: Iterable[str] = ()
) -> bool:
    """Refuse, before anything is played, a folder that the result could not be saved in.

    Returns whether it holds results that saving will set aside.
    """
    path = Path(folder).expanduser()
    with explained(path):
        _check(path, request, files, force)
        return not force and _holds_other_results(path, request)


def free_place(folder: Path, stem: str = EARLIER) -> Path:
    """The first of `stem-1`, `stem-2` and so on that the folder does not have."""
    return next(path for n in count(1) if not os.path.lexists(path := folder / f"{stem}-{n}"))


def save(
    folder: Folder,
    request: Request,
    state: dict[str, Any],
    write: Callable[[Path], None],
    force: bool,
) -> Path:
    """Save the files that `write` makes in the folder that it is given, and their manifest."""
    path = Path(folder).expanduser()
    with explained(path), locked(path):
        _check(path, request, [], force)
        with _staging(path) as staging:
            write(staging)
            files = {file.name: fingerprint(file) for file in sorted(staging.iterdir())}
            (staging / MANIFEST).write_text(Manifest(request, state, files).text(), "utf-8")
            outdated = _check(path, request, files, force)
            with _uninterrupted():
                if not force and _holds_other_results(path, request):
                    _set_aside(staging, path, [MANIFEST, *outdated])
                _move_in(staging, path, [MANIFEST, *files], outdated)
    return path / REPORT


def _holds_other_results(folder: Path, request: Request) -> bool:
    """Whether its results came from other code, data or options, and so must be kept."""
    if not (folder / MANIFEST).exists():
        return False
    was = read_manifest(folder).request
    return was.setting.digest != request.setting.digest or bool(request.differences(was))


def _set_aside(staging: Path, folder: Path, names: list[str]) -> None:
    """Copy the earlier results to a subfolder, which appears whole or not at all."""
    (copy := staging / "aside").mkdir()
    for name in names:
        shutil.copy2(folder / name, copy)
    copy.rename(free_place(folder))


def _move_in(staging: Path, folder: Path, names: list[str], outdated: list[str]) -> None:
    """Put the new files in place of the old. If one will not go, keep both sets whole."""
    backup, moved, name = staging / "earlier", [], MANIFEST
    backup.mkdir()
    try:
        for name in {*names, *outdated} & {file.name for file in folder.iterdir()}:
            shutil.copy2(folder / name, backup, follow_symlinks=False)
        # In this order, whatever a kill leaves is still known to be ours.
        for name in outdated:
            (folder / name).unlink()
        for name in names:
            (staging / name).replace(folder / name)
            moved.append(name)
    except OSError as error:
        spare = free_place(folder, "new-results")
        staging.rename(spare)
        for new in moved:
            shutil.move(folder / new, spare)
        for old in (spare / backup.name).iterdir():
            if not os.path.lexists(folder / old.name):
                shutil.copy2(old, folder, follow_symlinks=False)
        shutil.rmtree(spare / backup.name)
        raise InputError(
            f"Cannot replace {folder / name}: {error.strerror or error}. If another program has it "
            f"open, close it there. The earlier results are as they were, and the new ones are in "
            f"{spare}."
        ) from error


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


def _check(folder: Path, request: Request, names: Iterable[str], force: bool) -> list[str]:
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
    is_free = force or (earlier and request.follows(earlier.request))
    if earlier and not is_free and (differences := request.differences(earlier.request)):
        was = earlier.request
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
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot save in {folder}: {error.strerror or error}.") from error
