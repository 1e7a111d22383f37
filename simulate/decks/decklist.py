"""Reads a plain deck list: a count and a name on each line, and no header."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from simulate.decks.cards import Cards, read_row
from simulate.decks.cells import SIDEBOARD, key, means_total, section, tidy
from simulate.decks.grid import CellGrid, as_text, lines
from simulate.decks.schema import Deck, Doubt, Schema

_COUNT = r"(?P<count>-?\d+(?:[.,]\d+)?)"
_BARE = re.compile(r"(?P<name>.+)")
# These say plainly which part is the count.
_MARKED = (
    re.compile(rf"{_COUNT} ?[x×*] (?P<name>.+)", re.IGNORECASE),
    re.compile(rf"[x×]?{_COUNT} (?P<name>.+)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+) \(?[x×*] ?{_COUNT}\)?", re.IGNORECASE),
)
# These are believed only when the rest is a card's name. "Add 1 5" could be a card in itself.
_UNMARKED = (
    re.compile(rf"{_COUNT} (?P<name>.+)"),  # For a name that starts "X ".
    re.compile(rf"{_COUNT}[x×] ?(?P<name>.+)", re.IGNORECASE),
    re.compile(rf"{_COUNT} ?[,;|] ?(?P<name>.+)"),
    re.compile(rf"(?P<name>.+?) ?(?:[,;:=|]| [-–]) ?{_COUNT}"),
    re.compile(rf"(?P<name>.+?) ?[(\[]{_COUNT}[)\]]"),
    re.compile(rf"(?P<name>.+) {_COUNT}[x×]", re.IGNORECASE),
)
_BULLET = re.compile(r"[-*•] ")
_REMARK = re.compile(r" (#|//).*")
_HEADING = re.compile(r"[^\d,;|]*(\bv[\d.]+|[(\[:] ?\d+( cards)?[)\]]?)?", re.IGNORECASE)
_IN_SIDEBOARD = re.compile(
    rf"\W*({SIDEBOARD}) ?[:;] ?\S.*|sb .+|.+ ([(\[]|(#|//) ?)({SIDEBOARD})[)\]]?", re.IGNORECASE
)
# A set's code, then perhaps a collector's number and a mark for foil: "(BAS) 11 *F*".
_PRINTING = re.compile(r" [(\[](?=\d*[A-Z])[A-Z\d]{2,6}(:\w+)?[)\]]( \S*\d\S*)?( \*\w\*)?$", re.I)
_LONGEST_LINE = 500


class _Entry(NamedTuple):
    copies: str
    name: str
    style: re.Pattern[str]


def read_list(grid: CellGrid, schema: Schema, known: Deck | None, title: int | None) -> Deck | None:
    """The deck that these lines list, or None if they are not a list. Line `title` is no card."""
    cards = Cards(schema, grid.origin, known, unit="row" if grid.text is None else "line")
    source = map("\t".join, grid.rows) if grid.text is None else lines(grid.text)
    # Two cells of a sheet are as plainly apart as two sides of a semicolon.
    texts = {
        number: text[:_LONGEST_LINE]
        for number, line in enumerate(source, 1)
        if (text := tidy(re.sub(r"\t+", ";", line.strip()))).strip(",;")
    }
    entries = {number: _own(text, cards) for number, text in texts.items()}
    styles = {entry.style for entry in entries.values() if entry}
    found = sum(
        bool(entries[number] or _marked(text) or _in_sideboard(text, None))
        for number, text in texts.items()
    )
    if styles <= {_BARE} and 2 * found <= len(texts) - bool(title):
        return None
    cards.notes += [*grid.notes, "There is no header, so this was read as a list of cards."]
    if schema.columns and known:
        columns = ", ".join(column.name for column in schema.columns)
        cards.notes.append(f"Took from the game's own card of each name: {columns}.")
    first = min((number for number in texts if entries[number]), default=0)
    dealt: dict[int, str] = {}
    for number, text in texts.items():
        entry = entries[number]
        names_a_card = entry or _own(text.partition(":")[2].strip(), cards)
        if not names_a_card and (part := section(text)):
            cards.sideboard = number if part == "sideboard" else 0
            cards.skip("headings and remarks", number, text)
        elif cards.sideboard or _in_sideboard(text, entry):
            cards.skip("the sideboard", number, text)
        elif not entry and (number == title or text.startswith(("#", "//")) or _is_total(text)):
            cards.skip("headings and remarks", number, text)
        elif entry := entry or _marked(text):
            _add(cards, number, entry.copies, entry.name)
            dealt[number] = entry.name
        elif _is_heading(text, styles, cards) or (number < first and _is_sentence(text, cards)):
            cards.skip("headings and remarks", number, text)
        else:
            cards.unknown_card(number, text)
    if any(_PRINTING.search(texts[at].partition(name)[2]) for at, name in dealt.items()):
        cards.notes.append("Ignored the set codes and collector's numbers after the names.")
    # Some programs mark a sideboard by nothing but an empty line.
    starts = [number for number in dealt if number - 1 not in dealt]
    if 1 < len(starts) < len(dealt) and starts[-1] - 1 not in texts and not cards.sideboard:
        cards.notes.append(
            Doubt(
                f"The last block, from {cards.unit} {starts[-1]}, could be a sideboard, but was "
                "dealt. If it is one, put the heading 'Sideboard' above it."
            )
        )
    return cards.deck()


def _in_sideboard(text: str, entry: _Entry | None) -> bool:
    """Whether the line is marked as in "SB: 2 Worm", by words that are not its card's name."""
    return bool(_IN_SIDEBOARD.fullmatch(text.replace(entry.name, "card") if entry else text))


def _spellings(text: str) -> Iterator[str]:
    yield text
    if _BULLET.match(text):
        yield (text := text[2:])
    yield _REMARK.sub("", text).rstrip(",; ")


def _own(text: str, cards: Cards) -> _Entry | None:
    """The entry, if the line gives one of the game's own cards."""
    spellings = list(_spellings(text))
    for spelling in dict.fromkeys([*spellings, _PRINTING.sub("", spellings[-1])]):
        for style in (_BARE, *_MARKED, *_UNMARKED):
            if match := style.fullmatch(spelling):
                for name in (match["name"], match["name"].strip('"')):
                    if cards.own_card(name):
                        return _Entry(match.groupdict().get("count", "1"), name, style)
    return None


def _marked(text: str) -> _Entry | None:
    """The entry, if the line plainly gives a count of some card, and is not a table's row."""
    *_, bare = _spellings(text)
    match = next(filter(None, (style.fullmatch(bare) for style in _MARKED)), None)
    if match is None or len(re.findall("[,;|]", bare)) > 1:
        return None
    return _Entry(match["count"], match["name"], match.re)


def _is_total(text: str) -> bool:
    words = re.sub(r"\d", "", text)
    return means_total(words) or key(words) == "cards"


def _is_heading(text: str, styles: set[re.Pattern[str]], cards: Cards) -> bool:
    """Whether the line is neither written as this list writes cards, nor nearly a card's name."""
    if text.endswith(":") or not any(map(str.isalnum, text)):
        return True
    like_a_card = any(style.fullmatch(text) for style in styles)
    words = text.rstrip(",;")
    return (
        bool(_HEADING.fullmatch(words))
        and not like_a_card
        and not get_close_matches(words, cards.known, cutoff=0.8)
    )


def _is_sentence(text: str, cards: Cards) -> bool:
    words = re.findall(r"[^\W\d]+", text)
    long = len(words) > (3 if text.endswith((".", "!", "?")) else 5)
    return long and not get_close_matches(text, cards.known, cutoff=0.7)


def _add(cards: Cards, number: int, count: str, name: str) -> None:
    own = cards.own_card(name)
    columns = cards.schema.columns
    needs_cells = columns and (cards.known or any(column.required for column in columns))
    if own is None and (needs_cells or cards.schema.closed):
        cards.unknown_card(number, name)
        return
    cells = {column: as_text(value) for column, value in (own or {"name": name}).items()}
    row, faults = read_row(cards.schema, cells | {"count": count})
    for column, cause in faults:
        cards.fault(number, name, column, cause)
    if not faults:
        cards.add(number, row)
