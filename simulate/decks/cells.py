"""From the text of one cell to its value, and back to text that no spreadsheet will run."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from functools import cache, lru_cache
from typing import Literal, TypeVar

from simulate.decks.grid import as_text
from simulate.decks.schema import COUNT, MAX_CARDS, NAME, Column, Link
from simulate.errors import located, suggest, unknown

T = TypeVar("T")
R = TypeVar("R")
MAX_NAME = 200
MAX_TEXT = 10_000
_MAX_LISTED = 50
# Past this a workbook's numbers, and JSON's, are no longer exact.
_MAX_WHOLE = 10**15

_TRUE = ("true", "yes", "y", "1", "x", "t", "on", "✓", "✔", "wahr", "vrai", "verdadero", "ja")
_FALSE = ("false", "no", "n", "0", "f", "off", "✗", "falsch", "faux", "falso", "nein")
_REMARKS = (
    "note",
    "text",
    "description",
    "flavo",
    "comment",
    "image",
    "artist",
    "artwork",
    "file",
    "icon",
)
_NOTHING = frozenset(("-", "--", "–", "—", "n/a", "na", "none", "null", "nan", "\\n"))
SPREADSHEET_ERROR = re.compile(
    r"#(N/A|NV|NAME\?|DIV/0!|(REF|VALUE|NUM|NULL|SPILL|CALC|FIELD|ERROR|BEZUG|WERT)!)|Err:5\d\d"
)
UNCALCULATED = "#FORMULA!"
"""Stands for a workbook's formula whose result was not saved."""
NESTED = "#NESTED!"
"""Stands for a value in a list of entries that is too deep to be one cell."""

DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?")

_SPACES = re.compile(r"[ \t\r\n\v\f\x85\xa0\u2028\u2029\u202f]+")
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]")
_STRAIGHT = str.maketrans(dict.fromkeys("‘’‚‛ʼ`´′‹›", "'") | dict.fromkeys("“”„‟″«»", '"'))
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"([,;|/&]|\+(?!\d))")
_TIMES = re.compile(r"[x×] ?(\d+)|(\d+) ?[x×]", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ',.])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_TOTAL = re.compile(
    r"(grand|sub|deck|cards?)?(totals?|totale|sum|summe|gesamt|somme|suma|totaal|合計|итого)"
    r"(of)?(cards?|count|deck)?"
)
SIDEBOARD = "side ?(?:board|deck)?|sb|maybe ?(?:board)?|considering"
# A heading may have a remark's sign before it, and a number of cards or an aside after it.
_SECTION = re.compile(
    rf"\W*(?:(?P<side>{SIDEBOARD})|main ?(?:board|deck)?|deck ?(?:list)?)"
    r"(?:[\W\d]|cards?|total)*(?:\(.*\)\W*)?",
    re.IGNORECASE,
)
_NAMED_SIDEBOARD = re.compile(
    r"\W*((my|our|the|\d+( cards?)?) )?(side ?board|maybe ?board|side deck)\b[^\d]*", re.IGNORECASE
)
# How Excel is made to keep the zeros of 007 in a CSV file.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def tidy(text: str) -> str:
    """The text on one line, without the differences that nobody can see in a sheet."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip())


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """What is left of a heading or a word without its case, accents, spaces and punctuation."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return "".join(filter(str.isalnum, plain)) or plain.strip()


def plain_name(name: str) -> str:
    """The name in one Unicode form and with straight quotation marks, for comparing."""
    return unicodedata.normalize("NFKC", name.translate(_STRAIGHT))


@lru_cache(maxsize=8192)
def folded(name: str) -> str:
    return plain_name(name).casefold()


def named(word: str, names: Iterable[str]) -> str | None:
    """The name that is this word: exactly, or else spelt a little differently if only one is."""
    if word in (names := list(names)):
        return word
    alike = [name for name in names if folded(name) == folded(word)]
    return alike[0] if len(alike) == 1 else None


def is_nothing(text: str) -> bool:
    return text.casefold() in _NOTHING


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def quoted(text: str) -> str:
    """A cell as a message shows it: short, and with control characters spelt out."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(items: Sequence[str]) -> str:
    """The items with commas between, up to as many as anyone would read."""
    more = f", and {len(items) - _MAX_LISTED:,} more" if len(items) > _MAX_LISTED else ""
    return ", ".join(items[:_MAX_LISTED]) + more


def read_cell(column: Column, cell: str, *, decimal_comma: bool = False) -> object:
    """The cell's plain value, or None if it is empty. A ValueError says what is wrong with it.

    `decimal_comma` says that the sheet may come from a place where 1.250 is a thousand and more.
    """
    text = tidy(cell)
    if not text:
        return None
    check_filled(text)
    try:
        if column.item:
            items = items_in(column.item, cell)
            return ("; " if any("," in str(one) for one in items) else ", ").join(
                map(as_text, items)
            ) or None
        if column.link:
            return _row_named(column.link, _text(NAME, cell))
        if column.kind is str:
            return _text(column, cell)
        if column.kind is bool:
            return _truth(text)
        if issubclass(column.kind, Enum):
            return _member(column.kind, text)
        return _number(column, text, decimal_comma)
    except ValueError:
        if is_nothing(text):
            return None
        raise


def check_filled(text: str) -> None:
    """Raise ValueError if the text only stands for a value that could not be had."""
    if text == UNCALCULATED:
        raise ValueError(
            "this formula was saved without its result. Open the file in a spreadsheet, and save."
        )
    if text == NESTED:
        raise ValueError("a cell holds a value or a list of values, and nothing deeper.")
    if SPREADSHEET_ERROR.fullmatch(text):
        raise ValueError(f"the cell holds the spreadsheet error {text}.")


def items_in(item: Column, cell: str) -> list[object]:
    """The values that a cell lists. Signs part them, or else spaces, but a name may have either."""
    found: list[object] = []
    for line in cell.strip().removeprefix("[").removesuffix("]").splitlines():
        pieces = _BETWEEN_ITEMS.split(line)
        while pieces:
            # The longest run of pieces that is one name, as "Washington, D.C." is.
            runs = ("".join(pieces[:size]) for size in (5, 3) if item.link and size <= len(pieces))
            whole = next((run for run in runs if _is_row(item, tidy(run))), pieces[0])
            pieces = pieces[len(_BETWEEN_ITEMS.split(whole)) + 1 :]
            found += _items_of(item, tidy(whole))
    return found


def _is_row(item: Column, text: str) -> bool:
    return bool(item.link and _spelt(item.link.names or ()).get(folded(text)))


def _items_of(item: Column, text: str) -> list[object]:
    try:
        values = [read_cell(item, text if _is_row(item, text) else text.strip("'\""))]
    except ValueError as error:
        words = [word for word in text.split() if word.casefold() != "and"]
        try:
            values = [read_cell(item, word) for word in words]
        except ValueError:
            raise error from None
    return [value for value in values if value is not None]


@lru_cache(maxsize=64)
def _spelt(names: tuple[str, ...]) -> dict[str, list[str]]:
    return by_folded_name(names)


def by_folded_name(names: Iterable[str]) -> dict[str, list[str]]:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(folded(name), []).append(name)
    return alike


def _row_named(link: Link, text: str) -> str:
    """The name as its own table spells it. Any will do until that table has been read."""
    if link.names is None:
        return text
    if (name := named(text, _spelt(link.names).get(folded(text), ()))) is None:
        raise ValueError(str(unknown(link.noun, text, link.names)))
    return name


def call_authors(function: Callable[[T], R], given: T) -> R:
    """Call a game's `parse` or `check`. Whatever it raises is a ValueError that says where."""
    try:
        return function(given)
    except Exception as error:
        if isinstance(error, ValueError) and str(error):
            raise
        raise ValueError(f"the game's own code failed on it. {located(error)}") from error


def as_count(cell: str) -> int | None:
    """The number of copies that the cell gives, if it is one."""
    try:
        count = read_cell(COUNT, cell)
    except ValueError:
        return None
    return count if isinstance(count, int) else None


def _text(column: Column, cell: str) -> str:
    # Line breaks may mean something in a game's own text, but never in a name.
    parts = [cell] if column is NAME else cell.splitlines()
    text = "\n".join(filter(None, map(tidy, parts)))
    limit = MAX_NAME if column is NAME else MAX_TEXT
    if len(text) > limit:
        raise ValueError(f"{quoted(text)} is longer than {limit:,} characters.")
    if _CONTROL.search(text):
        raise ValueError(f"{quoted(text)} holds a control character.")
    if column.parse is not None:
        call_authors(column.parse, text)
    return text


def is_mark(text: str) -> bool:
    """Whether it is a tick, a yes or a no, and not a number."""
    return not text.isdigit() and (text.casefold() in _TRUE + _FALSE or is_nothing(text))


def is_ticked(text: str) -> bool:
    return text.casefold() in _TRUE


def is_remarks(heading: str) -> bool:
    """Whether a column is plainly for the designer's own use, such as notes or pictures."""
    return key(heading).startswith(_REMARKS)


def _truth(text: str) -> bool:
    if text.casefold() not in _TRUE + _FALSE:
        raise ValueError(f"{quoted(text)} is neither yes nor no.")
    return text.casefold() in _TRUE


@cache
def members(kind: type[Enum]) -> dict[str, str]:
    return {key(name): member.name.lower() for name, member in kind.__members__.items()}


def _member(kind: type[Enum], text: str) -> str:
    if member := members(kind).get(key(text)):
        return member
    names = [member.name.lower() for member in kind]
    raise ValueError(
        f"{quoted(text)} is unknown.{suggest(text, names)} Choose from: {', '.join(names)}."
    )


def _number(column: Column, text: str, decimal_comma: bool) -> int | float:
    whole = column.kind is int
    digits = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'")
    if column is COUNT and (times := _TIMES.fullmatch(digits)):
        digits = times[1] or times[2]
    percent = not whole and digits.endswith("%")
    if percent:
        digits = digits[:-1].rstrip()
    if _EITHER_WAY.fullmatch(digits):
        small, large = Decimal(digits.replace(",", ".")), re.sub("[.,]", "", digits)
        if whole or decimal_comma or "," in digits:
            spelt = f"{small}0" if small % 1 else int(small)
            raise ValueError(
                f"{quoted(text)} could mean {large} or {float(small):g}. Write {large} or {spelt}."
            )
    elif grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    # Unicode would flatten 2² to 22, and 1½ to 11⁄2.
    odd = any(unicodedata.category(sign) == "No" for sign in text)
    if odd or not _NUMBER.fullmatch(digits):
        raise ValueError(f"{quoted(text)} is not a {'whole ' * whole}number.{_hint(text)}")
    number = float(Decimal(digits.replace(",", ".")) / (100 if percent else 1))
    if column is COUNT and number > MAX_CARDS:
        raise ValueError(f"{quoted(text)} is too many: a deck may have {MAX_CARDS:,} cards.")
    if not math.isfinite(number) or (whole and abs(number) >= _MAX_WHOLE):
        raise ValueError(f"{quoted(text)} is too large.")
    if whole:
        # A formula such as 0.1 * 30 misses its whole number in the last bit.
        if not math.isclose(number, round(number), rel_tol=1e-15):
            raise ValueError(f"{quoted(text)} is not a whole number.")
        number = round(number)
    if column.low is not None and number < column.low:
        raise ValueError(f"{quoted(text)} is too low: the least allowed is {column.low}.")
    if column.high is not None and number > column.high:
        raise ValueError(f"{quoted(text)} is too high: the most allowed is {column.high}.")
    return number


def _hint(text: str) -> str:
    if text.startswith("="):
        return " Formulas are not worked out: save the file from a spreadsheet."
    if DATE.fullmatch(text):
        return " The spreadsheet may have turned it into a date."
    return ""


def means_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(key(cell)))


def section(heading: str) -> Literal["sideboard", "main"] | None:
    """Which part of a deck list the heading opens, if either."""
    words = heading[:MAX_NAME].replace("-", " ")
    if _NAMED_SIDEBOARD.fullmatch(words):
        return "sideboard"
    match = _SECTION.fullmatch(words)
    return None if match is None else "sideboard" if match["side"] else "main"


def looks_live(text: str) -> bool:
    """Whether a spreadsheet would run it, or `unguard` would change it."""
    return bool(_FORMULA.match(text))


def unguard(cell: str) -> str:
    """The cell without a guarding apostrophe. That of a name such as 'Tis stays."""
    text = tidy(cell)
    if text.startswith("'") and (looks_live(text[1:]) or means_total(text[1:])):
        return cell.replace("'", "", 1)
    wrapped = _TEXT_FORMULA.fullmatch(text)
    return wrapped[1] if wrapped else cell


def guard(text: str, *, needed: bool) -> str:
    """The cell that `unguard` turns into this text, with an apostrophe if that is `needed`."""
    return "'" + text if needed or unguard(text) != text else text
