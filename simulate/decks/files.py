"""Opens a file of any kind that holds sheets. Its content decides the kind, not its name."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Final

from simulate.decks.cards import chosen_sheets
from simulate.decks.entries import format_of, read_entries
from simulate.decks.foreign import refuse_foreign_bytes, refuse_foreign_text
from simulate.decks.grid import USUAL_LIMITS, CellGrid, Fit, Limits, regularity, split
from simulate.decks.schema import Deck, Doubt
from simulate.errors import InputError, suggest

MAX_WORKBOOK_BYTES: Final = 64 << 20
MOST_WAYS: Final = 32  # Of reading one file. A workbook has one for each of its tables.

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_USUAL_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}

Sheets = str | Sequence[str] | None
"""The name of one of a workbook's sheets, or of several."""


class Snapshot:
    """Files as they were when first read, so that an edit during a study changes none of it."""

    def __init__(self) -> None:
        self.files: dict[Path, bytes] = {}
        self.tables: dict[str, list[tuple[object, Deck]]] = {}
        """For each file, the last few ways in which it was read, and what each gave."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Snapshot, ()  # Another machine is sent the rows, and needs no files.

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _snapshot.set(self)
        try:
            yield
        finally:
            _snapshot.reset(token)


_snapshot = ContextVar[Snapshot | None]("snapshot", default=None)


def read_once(path: str, how: object, read: Callable[[], Deck]) -> Deck:
    """What `read` gives, unless the snapshot in use has read this file in the same way."""
    tables = (_snapshot.get() or Snapshot()).tables
    earlier = tables.get(path, [])
    if (table := next((table for way, table in earlier if way == how), None)) is None:
        tables[path] = [(how, table := read()), *earlier[: MOST_WAYS - 1]]
    return table


def sheet_names(sheet: Sheets) -> list[str]:
    return [sheet] if isinstance(sheet, str) else list(sheet or ())


def read_bytes(path: str | os.PathLike[str], limits: Limits = USUAL_LIMITS) -> bytes:
    """The whole of a file, or a refusal that says why it cannot be had."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    known = (_snapshot.get() or Snapshot()).files
    if file not in known:
        known[file] = _read(file, os.fspath(path), limits)
    return known[file]


def read_grids(
    path: str | os.PathLike[str],
    *,
    sheet: Sheets = None,
    fit: Fit | None = None,
    limits: Limits = USUAL_LIMITS,
) -> list[CellGrid]:
    """The raw cells of each sheet in a file, or only of the sheets named.

    Each list in a JSON, YAML or TOML file is a sheet. Any other text file is one, and `fit`
    chooses its delimiter. Without that, a .csv or .tsv file is
    split in the most regular way, and any other has one cell a line.
    """
    file, origin = Path(path), os.fspath(path)
    data, names = read_bytes(path, limits), sheet_names(sheet)
    if data.startswith(_WORKBOOK_MARKS):
        from simulate.decks.workbook import read_workbook

        return list(read_workbook(data, origin, tuple(names)))
    refuse_foreign_bytes(data, origin)
    text, encoding = _decode(data, origin)
    refuse_foreign_text(text, origin)
    if form := format_of(text, file.suffix.lower()):
        grids = read_entries(text, form, origin)
        lists = {grid.name: grid for grid in grids}
        grids = [lists[name] for name in chosen_sheets([*lists], names, origin)] if names else grids
    elif names:
        raise InputError(f"{origin} is a text file, so it has no sheet {names[0]!r} to pick.")
    else:
        usual = _USUAL_DELIMITERS.get(file.suffix.lower(), "")
        fit = fit or (regularity if usual else lambda _: 0)
        grids = [split(text, origin, usual=usual, fit=fit, limits=limits)]
    if encoding == "cp1252":
        note = "The file is not UTF-8, and was read as Windows-1252: check any accented names."
        grids = [replace(grid, notes=(Doubt(note),)) for grid in grids]
    return grids


def decode(data: bytes, origin: str = "The file") -> str:
    """The text in these bytes, which are UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return _decode(data, origin)[0]


def _decode(data: bytes, origin: str) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # A short list is too little to judge by, so few encodings are allowed, no mix of symbols is
    # too odd, and valid UTF-8 wins. Only the wide encodings have zero bytes.
    allowed = ["utf_32", "utf_16_le", "utf_16_be"] if 0 in data else ["utf_8", "cp1252"]
    matches = from_bytes(
        data, cp_isolation=["utf_16", *allowed], threshold=100, preemptive_behaviour=False
    )
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise InputError(
            f"{origin} cannot be read as a workbook, or as text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as CSV UTF-8."
        )
    # DOS programs end a file with Ctrl-Z.
    return str(match).lstrip("\ufeff").rstrip("\x1a"), match.encoding


def _read(file: Path, origin: str, limits: Limits) -> bytes:
    try:
        if file.is_dir():
            raise IsADirectoryError(0, "it is a folder, and a file is needed")
        with file.open("rb") as stream:
            start = stream.read(4)
            workbook = start in _WORKBOOK_MARKS
            limit = MAX_WORKBOOK_BYTES if workbook else limits.text_bytes
            size = os.fstat(stream.fileno()).st_size  # 0 for a pipe.
            data = start + stream.read(limit if size <= limit else 0)
    except FileNotFoundError:
        if "://" in origin:
            raise InputError(f"{origin} is an address. Download it as XLSX or CSV.") from None
        nearby = [other.name for other in file.parent.glob("*")]
        raise InputError(f"There is no file {origin}.{suggest(file.name, nearby)}") from None
    except OSError as error:
        raise InputError(f"Cannot read {origin}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"Cannot read {origin!r}: {error}.") from None
    if max(size, len(data)) > limit:
        kind = "workbook" if workbook else "text file"
        raise InputError(f"{origin} is too large: a {kind} may have {limit >> 20} MB.")
    return data
