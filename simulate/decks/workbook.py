"""Reads a workbook's sheets: XLSX with openpyxl, ODS with odfdo, and the old XLS with xlrd.

Calamine would open all three, but it reads an error as an empty cell.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Final

from simulate.decks.cards import chosen_sheets
from simulate.decks.cells import SPREADSHEET_ERROR, UNCALCULATED, listed
from simulate.decks.grid import CellGrid, as_text, check_size
from simulate.decks.schema import Doubt
from simulate.errors import InputError

MAX_UNPACKED_BYTES: Final = 32 << 20
_MAX_PARTS = 10_000

_OTHER_ARCHIVES = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "Index/": "an Apple Numbers or Pages file",
    "xl/workbook.bin": "a binary workbook (XLSB)",
}
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# openpyxl allocates every cell of these ranges before it can be asked for a size.
_XLSX_RANGE = re.compile(rb"""(?:mergeCell|hyperlink)\s[^<>]*?\bref=["'](\w+:\w+)""")
# Excel's "Strict" XLSX differs in its namespaces, which openpyxl does not know.
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")


@dataclass
class _Sheet:
    """What a library found. Rows and columns are counted from 0."""

    file: str
    name: str
    hidden: bool
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, the last row and the first column of each merged range."""
    hidden_rows: set[int] = field(default_factory=set)
    height: int = 0
    width: int = 0

    @property
    def origin(self) -> str:
        return f"{self.file}, sheet {self.name!r}"

    def put(self, row: int, column: int, value: object) -> None:
        if row >= self.height or column >= self.width:
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            check_size(self.height, self.height * self.width, self.origin)
        self.cells[row, column] = as_text(value)

    def grid(self) -> CellGrid:
        rows = tuple(
            tuple(self.cells.get((row, column), "") for column in range(self.width))
            for row in range(self.height)
        )
        merged = {
            (row, column): self.cells.get((top, column), "")
            for top, bottom, column in self.merged
            for row in range(top + 1, min(bottom + 1, self.height))
        }
        notes = ["This sheet is hidden in the workbook."] if self.hidden else []
        if unseen := [
            str(at + 1) for at, row in enumerate(rows) if at in self.hidden_rows and any(row)
        ]:
            notes.append(Doubt(f"Hidden rows were read like the others: {listed(unseen)}."))
        return CellGrid(
            rows, self.origin, self.name, self.hidden, notes=tuple(notes), merged=merged
        )


@lru_cache(maxsize=8)  # Each table of each point of a sweep asks again.
def read_workbook(data: bytes, origin: str, wanted: tuple[str, ...]) -> tuple[CellGrid, ...]:
    """The sheets that are wanted, in that order, or else all of them."""
    try:
        parts = _unpack(data, origin) if data.startswith(b"PK") else None
        if parts is None:
            sheets = _xls(data, origin, wanted)
        elif "xl/workbook.xml" in parts:
            sheets = _xlsx(parts, origin, wanted)
        elif "content.xml" in parts:
            sheets = _ods(parts, origin, wanted)
        else:
            kinds = (
                what
                for start, what in _OTHER_ARCHIVES.items()
                if any(part.startswith(start) for part in parts)
            )
            what = next((f"{one}, not" for one in kinds), "not")
            raise InputError(
                f"{origin} is {what} an XLSX or ODS workbook. Export it as XLSX or CSV."
            )
        grids, cells = [], 0
        # The warnings are about charts, styles and the like, which are not read.
        with warnings.catch_warnings(action="ignore"):
            for sheet in sheets:
                check_size(0, cells := cells + sheet.height * sheet.width, origin)
                grids.append(sheet.grid())
        return tuple(grids)
    except (InputError, ImportError):
        raise
    # Damage can surface as any error of any library.
    except Exception as error:
        if _ENCRYPTED in data or re.search("password|encrypted", str(error).lower()):
            raise InputError(f"{origin} has a password. Save a copy without one.") from None
        raise InputError(f"{origin} is damaged, or is not a workbook ({error}).") from None


def _unpack(data: bytes, origin: str) -> dict[str, bytes]:
    """The archive's parts by name, within the limit. Pictures and the like are left empty."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [
            entry
            for entry in archive.infolist()
            if entry.filename.lower().endswith((".xml", ".rels", "mimetype"))
        ]
        size = sum(entry.file_size for entry in entries)
        if size > MAX_UNPACKED_BYTES or len(entries) > _MAX_PARTS:
            raise InputError(
                f"{origin} is too large: without its pictures, a workbook may unpack to "
                f"{MAX_UNPACKED_BYTES >> 20} MB. Copy the cards to a new file."
            )
        parts = dict.fromkeys(archive.namelist(), b"")
        parts |= {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise ValueError("it has a password")
    return {name.replace("\\", "/"): part for name, part in parts.items()}


def _pack(parts: dict[str, bytes]) -> io.BytesIO:
    """An archive of these parts, so that a library sees only what has been measured."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, _STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", part))
    return data


def _xlsx(parts: dict[str, bytes], origin: str, wanted: Sequence[str]) -> Iterator[_Sheet]:
    from openpyxl import load_workbook
    from openpyxl.cell import MergedCell
    from openpyxl.worksheet.cell_range import CellRange

    ranges = [
        CellRange(ref.decode()) for part in parts.values() for ref in _XLSX_RANGE.findall(part)
    ]
    check_size(0, sum(each.size["rows"] * each.size["columns"] for each in ranges), origin)
    # openpyxl gives formulas or their results, never both, and a missing result looks empty.
    typed = load_workbook(_pack(parts), read_only=True, keep_links=False)
    results = load_workbook(_pack(parts), data_only=True, keep_links=False)
    recalculates = re.search(rb'fullCalcOnLoad="(1|true)"', parts["xl/workbook.xml"])
    for name in chosen_sheets([page.title for page in results.worksheets], wanted, origin):
        page = results[name]
        sheet, formulas = _Sheet(origin, name, page.sheet_state != "visible"), {}
        # A file's own word on its size is often wrong.
        typed[name].reset_dimensions()
        for source in (cell for row in typed[name].rows for cell in row if cell.value is not None):
            cell, place = page.cell(source.row, source.column), (source.row - 1, source.column - 1)
            value = cell.value
            if source.data_type == "f" and not isinstance(cell, MergedCell):
                formulas[place] = value
                value = UNCALCULATED if value is None and cell.data_type == "n" else value
            if cell.data_type == "e":
                value = _error(value or "")
            sheet.put(*place, value.replace("_x000D_", "\r") if isinstance(value, str) else value)
        # Programs that cannot work out formulas save 0 for every one, and ask for recalculation.
        if recalculates and set(formulas.values()) == {0}:
            sheet.cells |= dict.fromkeys(formulas, UNCALCULATED)
        sheet.merged = [
            (a.min_row - 1, a.max_row - 1, a.min_col - 1) for a in page.merged_cells.ranges
        ]
        sheet.hidden_rows = {
            number - 1 for number, row in page.row_dimensions.items() if row.hidden
        }
        yield sheet


def _ods(parts: dict[str, bytes], origin: str, wanted: Sequence[str]) -> Iterator[_Sheet]:
    from odfdo import Document

    book = Document(_pack(parts))
    # odfdo would give a link's address along with its text.
    for link in book.body.get_elements("descendant::text:a"):
        link.tag = "text:span"
    tables = {table.name: table for table in book.body.get_elements("table:table")}
    for name in chosen_sheets(list(tables), wanted, origin):
        hidden = bool(tables[name].style) and not book.get_table_displayed(name)
        sheet, rows = _Sheet(origin, name, hidden), range(0)
        # Repeats are followed only for filled cells: a sheet ends in a million empty rows.
        for row in tables[name].get_elements("descendant::table:table-row"):
            rows, columns = range(rows.stop, rows.stop + (row.repeated or 1)), range(0)
            for cell in row.get_elements("table:table-cell | table:covered-table-cell"):
                columns = range(columns.stop, columns.stop + (cell.repeated or 1))
                value, shown = cell.value, cell.get_elements("text:p")
                if cell.xpath("@*[local-name() = 'value-type' and . = 'error']"):
                    value = _error(shown[0].inner_text if shown else "")
                # A formula whose result is empty text has no value either, but it has a paragraph.
                elif value is None and cell.formula and not shown:
                    value = UNCALCULATED
                if value is None:
                    continue
                sheet.put(rows[-1], columns[-1], value)
                sheet.cells |= dict.fromkeys(product(rows, columns), as_text(value))
                if (down := int(cell.get_attribute("table:number-rows-spanned") or 1)) > 1:
                    sheet.merged.append((rows[0], rows[0] + down - 1, columns[0]))
                if row.get_attribute("table:visibility") in ("collapse", "filter"):
                    sheet.hidden_rows.update(rows)
        yield sheet


def _error(shown: str) -> str:
    """What an error cell shows, if that is known for an error. Each language has its own."""
    return shown if SPREADSHEET_ERROR.fullmatch(shown) else "#ERROR!"


def _xls(data: bytes, origin: str, wanted: Sequence[str]) -> Iterator[_Sheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    for name in chosen_sheets(book.sheet_names(), wanted, origin):
        page = book.sheet_by_name(name)
        sheet = _Sheet(origin, name, bool(page.visibility))
        for row, cells in enumerate(page.get_rows()):
            for column, cell in enumerate(cells):
                value = cell.value
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    value = _error(xlrd.error_text_from_code.get(value, ""))
                elif cell.ctype == xlrd.XL_CELL_DATE:
                    value = xlrd.xldate_as_datetime(value, book.datemode)
                if value != "":
                    sheet.put(
                        row, column, bool(value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else value
                    )
        sheet.merged = [(top, stop - 1, left) for top, stop, left, _ in page.merged_cells]
        sheet.hidden_rows = {row for row, shown in page.rowinfo_map.items() if shown.hidden}
        yield sheet
