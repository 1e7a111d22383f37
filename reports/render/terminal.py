"""A document in the terminal. Text goes in as `Text`, so that Rich never reads it as markup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from typing import NamedTuple

from rich import box
from rich import table as rich_table
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from reports.documents.document import (
    Block,
    Cell,
    Command,
    DataTable,
    Document,
    Embed,
    FindingBox,
    Note,
    Picture,
    Plot,
    cell_text,
)
from reports.text.wording import Number, visible

_GAP = 3  # Between columns.
_SHORT_WORD = 8
_SEVERITIES = {"high": "bold red", "medium": "bold yellow"}
# The signs that documents use, for streams that cannot carry them.
_ASCII = str.maketrans({"−": "-", "–": "-", "·": "|", "±": "+-"})


@dataclass(frozen=True)
class Printout:
    """What Rich prints for a document. Plots and reference sections are left to the page."""

    document: Document

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segment in console.render(Group(*_parts(self.document)), options):
            if options.ascii_only:
                text = segment.text.translate(_ASCII).encode(options.encoding, "replace")
                segment = Segment(text.decode(options.encoding), segment.style)
            yield segment


def plain_text(document: Document, width: int = 100) -> str:
    file = StringIO()
    console = Console(file=file, width=width, color_system=None, force_jupyter=False)
    console.print(Printout(document), crop=False)
    return "\n".join(line.rstrip() for line in file.getvalue().splitlines())


@dataclass(frozen=True)
class _Unbroken:
    """A line that only the terminal wraps, so that it can be copied whole."""

    text: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment(visible(self.text), console.get_style("cyan"))
        yield Segment.line()


def _parts(document: Document) -> Iterator[RenderableType]:
    yield Text.assemble(_text(document.title, "bold"), "  ", _text(document.subtitle, "dim"))
    yield Text()
    yield _text(document.headline, "bold")
    for block in document.lead:
        if isinstance(block, Note | DataTable):
            yield Text()
        yield from _block(block)
    for section in document.sections:
        blocks = [block for block in section.blocks if not isinstance(block, Plot)]
        if section.terminal and blocks:
            yield Text()
            yield _text(section.title, "bold underline")
            for index, block in enumerate(blocks):
                if index and isinstance(block, DataTable):
                    yield Text()
                yield from _block(block)
    shown = [*document.lead, *(one for s in document.sections if s.terminal for one in s.blocks)]
    tables = (block for block in shown if isinstance(block, DataTable))
    if any(isinstance(cell, Number) for table in tables for row in table.rows for cell in row):
        yield Text()
        yield Text("The range beside a figure is its 95% interval.", "dim")


def _block(block: Block) -> Iterator[RenderableType]:
    match block:
        case str():
            yield _text(block)
        case Note():
            yield Text.assemble(("Note: ", "bold yellow"), _text(block.text))
        case Command():
            yield _Unbroken(block.text)
        case Picture():
            yield Text("\n").join(map(_text, block.text.splitlines()))
        case FindingBox(terminal="whole" | "title"):
            style = _SEVERITIES.get(block.severity, "bold")
            line = Text.assemble(_text(f"{block.severity}: ", style), _text(block.title, "bold"))
            if block.terminal == "whole":
                line.append(_text(" ".join([block.rest, *block.symptoms[:2]])))
                for words, look in ((block.advice, "bold"), (block.sure, "dim")):
                    line.append(_text(f" {words}" * bool(words), look))
            yield line
            if block.severity == "patch":
                yield _Unbroken(f"  {block.command}")
        case DataTable():
            if block.caption:
                yield _text(block.caption, "italic")
            yield _Fitted(block.for_terminal())
        case Embed():
            yield _text(block.text)


@dataclass(frozen=True)
class _Fitted:
    """A table that never breaks an interval. Its words wrap, and then intervals get a line each."""

    table: DataTable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for stacked in (False, True):
            columns = _columns(self.table, stacked)
            room = options.max_width - _GAP * (len(columns) - 1)
            if sum(column.least for column in columns) <= room:
                break
        widths = [column.most for column in columns]
        if any(column.has_intervals for column in columns):
            _narrow(widths, columns, room)
        grid = rich_table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style=""
        )
        for column, width, numeric in zip(columns, widths, self.table.numeric, strict=True):
            grid.add_column(
                column.heading,
                justify="right" if numeric else "left",
                overflow="fold",
                max_width=width,
            )
        for row in zip(*(column.cells for column in columns), strict=True):
            grid.add_row(*row)
        yield grid


class _Column(NamedTuple):
    heading: Text
    cells: list[Text]
    has_intervals: bool
    least: int
    """The width that breaks no word and no interval."""
    most: int


def _columns(table: DataTable, stacked: bool) -> list[_Column]:
    columns = []
    for place, name in enumerate(table.columns):
        given = [row[place] for row in table.rows]
        # Intervals are padded to one width, so that the values line up.
        width = max((len(cell.interval) for cell in given if isinstance(cell, Number)), default=0)
        heading, cells = _text(name), [_cell(cell, width, stacked) for cell in given]
        lines = [line for cell in cells for line in cell.plain.splitlines()]
        whole = lines if width else [word for line in lines for word in line.split()]
        least = max(map(cell_len, [*whole, *heading.plain.split()]), default=0)
        most = max(map(cell_len, [*lines, heading.plain]))
        columns.append(_Column(heading, cells, bool(width), least, most))
    return columns


def _narrow(widths: list[int], columns: Sequence[_Column], room: int) -> None:
    """Take from the column with most to spare. If none has any, long words must fold."""
    for _ in range(sum(widths) - room):
        spare = [width - column.least for width, column in zip(widths, columns, strict=True)]
        if max(spare) <= 0:
            spare = [
                0 if column.has_intervals else width - _SHORT_WORD
                for width, column in zip(widths, columns, strict=True)
            ]
        if max(spare) > 0:
            widths[spare.index(max(spare))] -= 1


def _cell(cell: Cell, width: int, stacked: bool) -> Text:
    if isinstance(cell, Number) and width:
        interval = f"({cell.interval})" if cell.interval else ""
        if stacked:
            return Text.assemble(cell.value, "\n" * bool(interval), (interval, "dim"))
        return Text.assemble(cell.value, " ", (interval.rjust(width + 2), "dim"))
    return _text(cell_text(cell))


def _text(text: str, style: str = "") -> Text:
    return Text(visible(text), style)
