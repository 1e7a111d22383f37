"""What every study returns: one object that can be read, plotted, turned into JSON and saved."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import pandas as pd

from evenhand.storage.manifest import Request
from evenhand.storage.saving import REPORT, SUMMARY, save
from evenhand.storage.values import strict as strict
from reports.documents.document import Document
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from simulate.errors import unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.console import RenderableType


class Saved(NamedTuple):
    """A result as it comes back from its folder."""

    setting: Setting
    options: dict[str, Any]
    state: dict[str, Any]
    tables: dict[str, Any]
    """By the stems of their files: a DataFrame, or the bytes of an attachment."""


class Shown(ABC):
    """Something that reads well in a terminal and in Jupyter."""

    @abstractmethod
    def _document(self) -> Document:
        """What it has to say. Its first plot is the main one."""

    def plot(self, name: str | None = None) -> "Figure":
        """The main plot, or the one that is saved as `name`.png."""
        plots = {plot.name: plot for plot in self._document().plots()}
        name = next(iter(plots), "") if name is None else name
        if name not in plots:
            raise unknown("plot", name, plots)
        return plots[name].draw()

    def __repr__(self) -> str:
        from reports.render.terminal import plain_text

        return plain_text(self._document())

    def __rich__(self) -> "RenderableType":
        """Print it with `crop=False`, or a command longer than the terminal is cut short."""
        from reports.render.terminal import Printout

        return Printout(self._document())

    def _repr_html_(self) -> str:
        from reports.render.page import fragment

        return fragment(self._document())


class Result(Shown):
    """The result of a study.

    The study `x` has its subclass in `evenhand.studies.x`, where `load` looks for it.
    """

    _study: ClassVar[str]
    """The command that makes it."""

    def __init__(self, setting: Setting, options: Mapping[str, Any]) -> None:
        """`options` is what was asked for beyond the setting, such as `games` or `vary`.

        Results with other options are another study, and do not overwrite each other.
        """
        self._setting = setting
        self._options = dict(options)

    @property
    @abstractmethod
    def table(self) -> pd.DataFrame:
        """The summary. An estimate is three columns: `x`, `x_low` and `x_high`."""

    @abstractmethod
    def _json(self) -> dict[str, Any]:
        """`games` and the study's own JSON keys. It may hold Estimates, NaN and NumPy values."""

    @abstractmethod
    def _state(self) -> dict[str, Any]:
        """What `_restore` needs besides the tables, as JSON."""

    @classmethod
    @abstractmethod
    def _restore(cls, saved: Saved) -> Self:
        """The result that was saved."""

    def _tables(self) -> dict[str, pd.DataFrame]:
        """The tables to save as Parquet, by the stems of their files."""
        return {"table": self.table}

    def _attachments(self) -> dict[str, bytes]:
        """Files of its own, by names that end in .npz. They come back in `Saved.tables`."""
        return {}

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        """Its Parquet and PNG files, as far as is known before play, so a clash is found early."""
        return ["table.parquet"]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        setting = self._setting
        shared = {"game": setting.game, "games": None, "seed": setting.seed, "rules": setting.rules}
        shared |= {"player": setting.player} | ({"doubt": setting.doubt} if setting.doubt else {})
        return dict(strict(shared | self._json() | {"command": setting.command}))

    def save(self, folder: str | PathLike[str], force: bool = False) -> Path:
        """Write the report, plots, tables and manifest, and return the report's path."""
        request = Request(self._study, self._setting, self._options)
        return save(folder, request, self._state(), self._write, force)

    def _write(self, folder: Path) -> None:
        from reports.render.page import page

        for name, table in self._tables().items():
            with (folder / f"{name}.parquet").open("wb") as file:
                table.to_parquet(file, index=False)
        for name, content in self._attachments().items():
            (folder / name).write_bytes(content)
        summary = self.table.map(_inert).rename(columns=_inert).to_csv(index=False)
        # Excel reads UTF-8 only after a byte-order mark, which trips some other readers.
        encoding = "utf-8" if summary.isascii() else "utf-8-sig"
        (folder / SUMMARY).write_bytes(summary.encode(encoding, "replace"))
        document = self._document()
        for plot in document.plots():
            (folder / f"{plot.name}.png").write_bytes(plot.png)
        (folder / REPORT).write_text(page(document), "utf-8")


def _inert(cell: Any) -> Any:
    """The cell, marked as text if a spreadsheet would take it for a formula."""
    live = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if live else cell


def spread(row: Mapping[str, Any]) -> dict[str, Any]:
    """A row of the JSON as a row of a table, where an estimate is three columns."""
    columns: dict[str, Any] = {}
    for name, value in row.items():
        columns |= value.columns(name) if isinstance(value, Estimate) else {name: value}
    return columns
