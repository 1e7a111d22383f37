"""A small game's columns and deck, and ways to save it."""

import io
import zipfile
from enum import IntEnum

import xlsxwriter

from simulate.decks import Column, Deck, Schema


class Effect(IntEnum):
    GAIN = 0
    STEAL = 1
    SKIP_TURN = 2


def needs_amount(row):
    if row["effect"] == "gain" and row["amount"] is None:
        raise ValueError("a gain card needs an amount.")


def signed(text):
    if text[0] not in "+-":
        raise ValueError(f"{text!r} does not start with a sign.")


SCHEMA = Schema(
    (Column("effect", Effect), Column("amount", int, default=0, low=-5, high=5000)), needs_amount
)
EVERY_KIND = Schema(
    (
        Column("effect", Effect, default=Effect.GAIN),
        Column("amount", int, default=0),
        Column("chance", float, default=1.0),
        Column("rare", bool, default=False),
        Column("terms", str, default="", parse=signed),
        Column("story", str, default=""),
    )
)
ROWS = (
    {"name": "Café 1", "count": 5, "effect": "gain", "amount": 1},
    {"name": "Mr. Fox", "count": 2, "effect": "steal", "amount": 3},
    {"name": "Nap", "count": 4, "effect": "skip_turn", "amount": None},
)
OWN = Deck(ROWS)
HEADER = "name,count,effect,amount\n"
CSV = HEADER + "Café 1,5,gain,1\nMr. Fox,2,steal,3\nNap,4,skip_turn,\n"
TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def xlsx(edit=None, **sheets):
    """A workbook of these tables. `edit` gets the last sheet."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, table in (sheets or {"Deck": TABLE}).items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(table):
                sheet.write_row(index, 0, row)
        if edit:
            edit(sheet)
    return data.getvalue()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def ods_row(values, attributes=""):
    """A row of an ODS sheet. A value that starts with "<" is a cell's own XML."""

    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("<"):
            return value
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    return f"<table:table-row {attributes}>{''.join(map(cell, values))}</table:table-row>"


def ods(*more_rows):
    """The sample deck as an ODS file, with these rows after it."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext", "manifest")
    )
    rows = "".join([*map(ods_row, TABLE), *more_rows])
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Deck">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
