"""What a study has to say, apart from how it is shown: in a terminal, on a page or in Jupyter.

Every string here is plain text, and is shown as typed. Only `Embed.html` is trusted.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from reports.text.wording import Number

if TYPE_CHECKING:
    from reports.charts.common import Chart

Cell = str | int | float | Number | None


@dataclass(frozen=True)
class Note:
    """A caveat that the reader should not miss."""

    text: str


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Picture:
    """Lines of text whose spacing matters, such as a board."""

    text: str


@dataclass(frozen=True)
class Steps:
    """What to do, in order. A terminal leaves them to the findings, which say the same."""

    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class FindingBox:
    severity: str
    """The page has colours for "high", "medium", "low" and "patch"."""
    text: str
    command: str = ""
    title: str = ""
    """The opening words of `text`, if they are to stand out."""
    section: str = ""
    """The title of the section that has the rest of its evidence."""
    advice: str = ""
    sure: str = ""
    symptoms: Sequence[str] = ()
    evidence: str = ""
    """On a page it is one click away, with the command."""
    plot: "Plot | None" = None
    terminal: Literal["whole", "title", "none"] = "whole"

    @property
    def rest(self) -> str:
        return self.text.removeprefix(self.title)


@dataclass(frozen=True)
class DataTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    prose: bool = False
    """Whether the last column holds sentences, which a phone shows under the rest of the row."""
    sortable: bool = False
    """Whether a click on a heading sorts the rows, on a page. A `Number` sorts by its value."""
    page_only: Collection[str] = ()
    """Columns that a terminal has no room for, such as those of the user's sheet."""

    def for_terminal(self) -> "DataTable":
        kept = [place for place, name in enumerate(self.columns) if name not in self.page_only]
        rows = [[row[place] for place in kept] for row in self.rows]
        return replace(self, columns=[self.columns[place] for place in kept], rows=rows)

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers and so aligns to the right."""
        return [
            any(isinstance(row[column], Number | int | float) for row in self.rows)
            for column in range(len(self.columns))
        ]


@dataclass(frozen=True)
class Plot:
    """A picture that is drawn only if it is wanted, so that a terminal never waits for it."""

    name: str
    """The stem of its PNG file: unique in the document, and not a user's text."""
    alt: str
    """What it shows, for those who cannot see it."""
    draw: Callable[[], "Chart"]

    @cached_property
    def png(self) -> bytes:
        return self.draw().png()


@dataclass(frozen=True)
class Embed:
    """An interactive part of a page. Its maker escapes any user's text in `html`."""

    html: str
    text: str
    """What a terminal and paper show instead."""
    height: int = 480
    """Pixels for its frame in a notebook."""


Block = str | Note | Command | Picture | Steps | FindingBox | DataTable | Plot | Embed
"""A string is a paragraph."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    terminal: bool = True
    """False for reference matter, which would bury the answer in a terminal."""
    folded: bool = False
    """Whether a page shows only its title and `summary` until it is clicked."""
    summary: str = ""
    page: bool = True


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    """What was played."""
    headline: str
    """The answer, in a sentence."""
    lead: Sequence[Block] = ()
    sections: Sequence[Section] = field(default_factory=list)
    credit: str = ""

    def blocks(self) -> Iterator[Block]:
        yield from self.lead
        for section in self.sections:
            yield from section.blocks

    @property
    def has_contents(self) -> bool:
        """Whether the page lists its sections, as it does when some are folded away."""
        return any(section.folded for section in self.sections)

    @property
    def needs_script(self) -> bool:
        tables = (block for block in self.blocks() if isinstance(block, DataTable))
        return self.has_contents or any(table.sortable for table in tables)

    def anchor(self, title: str) -> str:
        """The id on the page of the first section with this title, or "" if there is none."""
        titles = [section.title for section in self.sections]
        return f"section-{titles.index(title) + 1}" if title in titles else ""

    def plots(self) -> list[Plot]:
        found = (one.plot if isinstance(one, FindingBox) else one for one in self.blocks())
        return [one for one in found if isinstance(one, Plot)]


def sort_key(cell: Cell) -> str:
    """What a page sorts a cell by. An empty one goes last, whichever way the rows run."""
    value = cell.estimate.value if isinstance(cell, Number) else cell
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def cell_text(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool | str | Number):
        return str(cell)
    return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.6g}"
