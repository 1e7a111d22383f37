"""Knows files of other programs by how they start, so that they are refused by name."""

import re

from simulate.errors import InputError

_AS_LIST = "Export it as plain text, a count and a name on each line."
_AS_SHEET = "Copy its table into a spreadsheet, and save that as XLSX or CSV."
_XML = r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?"
_BINARY = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"SQLite format 3": "an SQLite database",
    b"PAR1": "a Parquet file",
    b"\x1f\x8b": "a gzip archive",
}
_TEXT = (
    (_XML + "<cockatrice_", "a Cockatrice file", _AS_LIST),
    (_XML + r"<deck\s+game=", "an OCTGN deck", _AS_LIST),
    (_XML + r"<Deck\s+xmlns", "a Magic Online deck", _AS_LIST),
    (_XML + r"(<!doctype html|<html|<table|<meta)", "an HTML page", _AS_SHEET),
    (r"\s*(<\?xml|<(\w+)[^<>]*>\s*<\w)", "an XML file", _AS_SHEET),
    (r"\{\\rtf", "a rich text (RTF) file", "Save it as plain text."),
    (r"\s*\[metadata\]", "a Forge deck", _AS_LIST),
    (r"(#created by[^\n]*\n)?#main\r?\n\d{5}", "a YGOPro deck, of card numbers", _AS_LIST),
)


def refuse_foreign_bytes(data: bytes, origin: str) -> None:
    for mark, what in _BINARY.items():
        if data.startswith(mark):
            raise InputError(f"{origin} is {what}, which cannot be read. Give an XLSX or CSV file.")


def refuse_foreign_text(text: str, origin: str) -> None:
    for start, what, advice in _TEXT:
        if re.match(start, text[:2000], re.IGNORECASE | re.DOTALL):
            raise InputError(f"{origin} is {what}, which cannot be read. {advice}")
