"""Which of a game's columns a heading stands for, and which row of a sheet holds the headings."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from simulate.decks.cells import is_number, key, tidy
from simulate.decks.grid import UNDER, CellGrid
from simulate.decks.schema import COUNT, DECK, NAME, Schema
from simulate.decks.sizes import Sized, sized

SEARCHED_ROWS = 200
_SEARCHED_COLUMNS = 1000

# Other headings for a column, the surest first.
_SYNONYMS = {
    "name": ("", "title nom nombre nome naam titel titre titulo"),
    "count": (
        "qty quantity copies cardcount duplication duplicates cardqty cardquantity numberofcopies "
        "numcopies noofcopies ofcopies numberofcards numcards noofcards ofcards copiesindeck "
        "qtyindeck numberindeck howmany anzahl menge quantite cantidad quantita quantidade aantal",
        "# n no num number amount amt frequency freq indeck cnt",
    ),
    # No field can be called `from`.
    "start": ("from", "origin"),
    "end": ("to", "destination"),
    "origin": ("from",),
    "destination": ("to",),
}
_OF_A_DECK = {
    "name": ("cardnames nameofcard", "cardtitle kartenname", "card karte carte carta", "cards"),
    "deck": ("deckname",),
}
SURE, DOUBTFUL_COUNT = 0, 2
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")

Headings = dict[str, tuple[str, int]]


class Match(NamedTuple):
    """A heading that could be some column. A lower rank is surer."""

    rank: int
    place: int
    size: Sized | None = None


def headings_of(schema: Schema) -> Headings:
    """Each heading's column, and its rank. A game's own names win over any synonym."""
    names, noun = [column.name for column in schema.all_columns], key(schema.noun)
    table = {
        word: (name, rank)
        for synonyms in (_SYNONYMS, _OF_A_DECK if schema.is_deck else {})
        for name, ranks in synonyms.items()
        if name in names
        for rank, words in enumerate(ranks, 1)
        for word in words.split()
    }
    if not schema.is_deck:
        table |= {noun: (NAME.name, 3), key(schema.table): (NAME.name, 4)}
    table |= _of_amounts(schema)
    declared = schema.headed
    for column in declared:
        own = key(column.name)
        table |= {own + "s": (column.name, 1), noun + own: (column.name, 1)}
    table |= {key(column.name): (column.name, SURE) for column in declared}
    return table | {key(one.heading): (one.name, SURE) for one in declared if one.heading}


def _of_amounts(schema: Schema) -> Headings:
    """`Wood cost` is `cost_wood`. So is `Wood`, if no other amounts have wood."""
    table: Headings = {}
    kinds = [amounts.kind for amounts in schema.amounts]
    for amounts in schema.amounts:
        for name, member in amounts.kind.__members__.items():
            part = amounts.part(member)
            for word in (key(name), key(name) + "s"):
                for whole in filter(None, map(key, (amounts.name, amounts.heading))):
                    forms = (word + whole, whole + word, f"{whole}s{word}", f"{whole}in{word}")
                    table |= dict.fromkeys(forms, (part, 1))
                if kinds.count(amounts.kind) == 1:
                    table[word] = (part, 2)
    return table


def _column_of(title: str, headings: Headings) -> tuple[str, int] | None:
    # "Count (v2)" is the count only if nothing is called just that. So for "Cost › Wood" and wood.
    for doubt, text in enumerate((title, _ASIDE.sub("", title), title.rpartition(UNDER)[2])):
        if (word := key(text)) in headings:
            name, rank = headings[word]
            return name, max(rank, doubt)
    return None


def matches(row: Sequence[str], headings: Headings) -> dict[str, list[Match]]:
    """The headings in the row that could be each column, the surest first."""
    found: dict[str, list[Match]] = {}
    for place, cell in enumerate(row[:_SEARCHED_COLUMNS]):
        if not 0 < len(cell) < 100:
            continue
        size = None if key(cell) in headings else sized(cell)
        # A table size by itself heads the copies at that size.
        if column := _column_of((size.rest or COUNT.name) if size else cell, headings):
            found.setdefault(column[0], []).append(Match(column[1], place, size))
    return {name: sorted(places, key=lambda one: one[:2]) for name, places in found.items()}


def best_row(rows: Sequence[Sequence[str]], schema: Schema) -> tuple[int, set[str]]:
    """The first row that heads the most columns, and those columns.

    A row without the name must head two, so that no card's own words are taken for a header,
    unless it is the first row and the game has only that column.
    """
    headings, own = headings_of(schema), {column.name for column in schema.columns}
    best: tuple[int, set[str]] = (0, set())
    for index, row in enumerate(rows[:SEARCHED_ROWS]):
        found = set(matches(row, headings))
        may_stand_alone = NAME.name in found or (not index and len(own) == 1 and found == own)
        if len(found) > max(len(best[1]), not may_stand_alone):
            best = (index, found)
    return best


def with_one_header(grid: CellGrid, schema: Schema) -> CellGrid:
    """The sheet with any second row of headings joined to the first: `Cost › Wood`."""
    headings = headings_of(schema)

    def headed(row: Sequence[str]) -> int:
        return sum(map(len, matches(row, headings).values()))

    index, found = best_row(grid.rows, schema)
    tops = (index, index - 1) if found else range(min(5, len(grid.rows)))
    for top in (top for top in tops if 0 <= top < len(grid.rows) - 1):
        upper, lower = ([tidy(cell) for cell in grid.rows[at]] for at in (top, top + 1))
        joined = _joined(upper, lower, headings)
        parts = set(matches(joined, headings)) - set(matches(upper, headings))
        # A row of a table could have such words too, but it would have a name, or numbers.
        is_heading = _may_be_lower_headings(upper, lower, joined, headings)
        if is_heading and headed(joined) > max(headed(lower), headed(upper) - bool(parts), 1):
            rows = (*grid.rows[:top], (), joined, *grid.rows[top + 2 :])
            note = f"Rows {top + 1} and {top + 2} were read together as the header."
            return with_one_header(replace(grid, rows=rows, notes=(*grid.notes, note)), schema)
    return grid


def _may_be_lower_headings(
    upper: list[str], lower: list[str], joined: Sequence[str], headings: Headings
) -> bool:
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    named = [one.place for one in matches(upper, headings).get(NAME.name, ())[:1]]
    has_name = any(pairs[place][1] not in ("", upper[place]) for place in named)
    has_number = any(
        is_number(below) and not sized(title)
        for (_, below), title in zip(pairs, joined, strict=True)
    )
    spans = any(below and (not above or upper.count(above) > 1) for above, below in pairs)
    return spans and not (has_name or has_number)


def _joined(upper: list[str], lower: list[str], headings: Headings) -> tuple[str, ...]:
    """An upper heading reaches to the right, over the lower ones that have none of their own."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    titles, over = [], ""
    for place, (above, below) in enumerate(pairs):
        over = above or (over if below else "")
        both = f"{over}{UNDER}{below}" if over and below not in ("", over) else over or below
        next_above, next_below = pairs[place + 1] if place + 1 < len(pairs) else ("", "")
        is_alone = above and upper.count(above) == 1 and (next_above or not next_below)
        # Under a heading of its own, a word is only a remark, such as a unit.
        is_remark = is_alone and not matches([both], headings) and _column_of(above, headings)
        titles.append(above if is_remark else both)
    return tuple(titles)


def needs(schema: Schema) -> str:
    """A sentence that says which columns a sheet has."""
    declared = [one for one in schema.headed if one is not DECK and not getattr(one, "part_of", 0)]
    needed = ", ".join(column.name for column in declared if column.required)
    optional = ", ".join(column.name for column in declared if not column.required)
    return f"The columns are: {needed}" + (
        f", and where a {schema.noun} needs it, {optional}." if optional else "."
    )
