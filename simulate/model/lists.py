"""Players' own decks: the lists that seats bring, from a game, a sheet, a file or Python."""

import copy
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulate.decks import MAX_CARDS, Column, Deck, Schema, read_counts, read_grids
from simulate.decks.cards import named
from simulate.decks.schema import copies
from simulate.errors import InputError, suggest, unknown
from simulate.values import Between, checked, plain

ListSource = str | os.PathLike[str] | Mapping[str, int] | Sequence[str]
"""A file, the copies of each card by name, or a name for each copy."""
Lists = str | Sequence[str | os.PathLike[str]] | Mapping[str, ListSource]
"""Lists by name, or files, or names that are looked up. A game may also name one column."""
Brings = Sequence[str | Sequence[str] | None]
"""For each seat: its list, those that it is dealt one of, or None for any that is in play."""
Counts = dict[str, int]

IN_EVERY_LIST = ("neutral", "all", "any")
IN_NO_LIST = ("", "none", "token")


def sources_of(lists: Lists) -> dict[str, Any]:
    """Each list by name. A file goes by its stem, and a bare name has the source None."""
    if isinstance(lists, Mapping):
        return {str(name): source for name, source in lists.items()}
    sources: dict[str, Any] = {}
    for given in [lists] if isinstance(lists, str | os.PathLike) else lists:
        if not isinstance(given, str | os.PathLike):
            raise InputError(
                "Give each list as a file, or by name, as in {'mine': {'Knight': 3, 'Archer': 2}}."
            )
        path = Path(given)
        name, source = (path.stem, given) if path.suffix or path.is_file() else (str(given), None)
        if sources.setdefault(name, source) != source:
            raise InputError(f"Two lists would both be called {name!r}: rename one of the files.")
    return sources


def with_list_columns(schema: Schema, lists: Lists | None) -> Schema:
    """A game's columns, and those that say which lists a card is in."""
    taken = {column.name for column in schema.all_columns}
    if isinstance(lists, str):
        added = [Column(lists, str, None, meaning="The lists that hold the card", sorts=True)]
        added *= lists not in taken
        own = (replace(one, sorts=one.name == lists) for one in schema.columns)
        schema = replace(schema, columns=tuple(own))
    else:
        names = sources_of(lists or ())
        added = [
            Column(name, int, None, 0, MAX_CARDS, meaning="Copies in this list") for name in names
        ]
        if clashes := [name for name in names if name.casefold() in taken]:
            raise InputError(f"The list {clashes[0]!r} has the name of a card's column: rename it.")
    return replace(schema, columns=(*schema.columns, *added))


def filled_in(deck: Deck, lists: Lists | None, own: Deck, folder: Path, file: Any) -> Deck:
    """The deck with each of the game's lists in its column, wherever that list is kept.

    `own` is the game's deck, for what a user's leaves out, and `file` is where `deck` came from.
    """
    rows = [dict(row) for row in deck.rows]
    if isinstance(lists, str):
        if not any(row.get(lists) for row in rows):
            cells = {row["name"]: row.get(lists) for row in own.rows}
            rows = [row | {lists: cells.get(row["name"])} for row in rows]
        return replace(deck, rows=tuple(rows))
    for name, source in sources_of(lists or ()).items():
        if any(row.get(name) is not None for row in rows):
            counts = _in_column(deck, name)
        elif source is not None:
            counts = read_list(name, folder / source if _is_file(source) else source, deck)
        elif sheet := named(name, _sheets_of(file)):
            counts = read_list(name, file, deck, sheet)
        elif deck is not own:
            counts = read_list(name, _in_column(own, name), deck)
        else:
            raise InputError(f"{deck.origin} has no column or sheet for the list {name!r}.")
        rows = [row | {name: counts.get(str(row["name"]), 0)} for row in rows]
    return replace(deck, rows=tuple(rows))


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _sheets_of(file: Any) -> list[str]:
    return [grid.name or "" for grid in read_grids(file)] if _is_file(file) else []


def _in_column(deck: Deck, name: str) -> Counts:
    rows: Any = deck.rows
    return {row["name"]: row[name] for row in rows if row.get(name)}


def lists_in(deck: Deck, lists: Lists, schema: Schema) -> dict[str, Counts]:
    """The game's own lists, from a deck that is filled in."""
    if not isinstance(lists, str):
        return {name: _in_column(deck, name) for name in sources_of(lists)}
    default = next(plain(one.default) for one in schema.all_columns if one.name == lists)
    cells = [
        {word.strip().casefold() for word in str(row.get(lists) or default or "").split(",")}
        for row in deck.rows
    ]
    names = dict.fromkeys(word for words in cells for word in sorted(words))
    found = {
        name: {
            str(row["name"]): copies(row)
            for row, words in zip(deck.rows, cells, strict=True)
            if words & {name, *IN_EVERY_LIST}
        }
        for name in names
        if name not in IN_EVERY_LIST + IN_NO_LIST
    }
    if not found:
        raise InputError(f"{deck.origin} needs a column {lists!r} that names each card's list.")
    return found


def read_list(name: str, source: Any, deck: Deck, sheet: str | None = None) -> Counts:
    """The copies of each card in one list, by the names that the deck gives them."""
    if isinstance(source, Mapping):
        entries = list(source.items())
    elif isinstance(source, Sequence) and not _is_file(source):
        entries = [(card, 1) for card in source]
    else:
        entries = [
            (row["name"], row["count"]) for row in read_counts(source, deck, sheet=sheet).rows
        ]
    dealt = dict.fromkeys(str(row["name"]) for row in deck.rows)
    spare = [str(row["name"]) for row in deck.spare]
    counts = Counter[str]()
    for number, (given, count) in enumerate(entries, 1):
        card = str(given) if given in dealt else named(str(given), [*dealt, *spare])
        if card is None:
            raise InputError(
                f"The list {name!r}, row {number} ({given!r}): the game has no such card."
                f"{suggest(str(given), dealt)}"
            )
        counts[card] += checked(f"In {name!r}, the count of {card}", count, int, Between(0))
        if card in spare and counts[card]:
            raise InputError(f"The list {name!r} holds {card!r}, whose count in the deck is 0.")
    return dict(+counts)


class ExactLists(dict[str, Counts]):
    """Lists that hold just these copies, whatever `--set` says of a card's count."""


class OwnDecks:
    """Every list that a variant knows, and those that each seat may be dealt.

    Of the lists that a user gives, one new one joins the game's own. Any others replace them.
    """

    def __init__(
        self,
        own: Mapping[str, Counts],
        deck: Deck,
        seats: int,
        given: Lists | None,
        brings: Brings | None,
        recounted: Mapping[str, int],
    ) -> None:
        lists, chosen = dict(own), []
        recounted = {} if isinstance(given, ExactLists) else recounted
        for name, source in sources_of(given or ()).items():
            chosen.append(_known(name, own) if source is None else named(name, own) or name)
            if source is not None:
                lists[chosen[-1]] = read_list(name, source, deck)
        is_added = len(chosen) == 1 and lists[chosen[0]] is not own.get(chosen[0])
        in_play = list(lists) if is_added or not chosen else chosen
        if not in_play:
            raise InputError("This game has no lists of its own: give each seat's with --list.")
        self._seats, self._usual = seats, in_play
        cards = [str(row["name"]) for row in deck.rows]
        self.counts: dict[str, list[int]] = {
            name: [counts.get(card, 0) and recounted.get(card, counts[card]) for card in cards]
            for name, counts in lists.items()
        }
        """Each list's copies of each card. The game's own lists come first."""
        self.choices = self._choices(brings)
        """For each seat, the lists that it is dealt one of."""
        for name, row in self.counts.items():
            if not 0 < sum(row) <= MAX_CARDS:
                raise InputError(
                    f"The list {name!r} has {sum(row):,} cards, and needs 1 to {MAX_CARDS:,}."
                )

    def bringing(self, brings: Brings | None) -> "OwnDecks":
        """The same lists, dealt in another way."""
        other = copy.copy(self)
        other.choices = self._choices(brings)
        return other

    def _choices(self, brings: Brings | None) -> list[list[str]]:
        seats = self._seats
        if brings is not None and (isinstance(brings, str) or len(brings) != seats):
            raise InputError(f"Say which list each of the {seats} seats brings, or say it of none.")
        given = [[one] if isinstance(one, str) else one for one in brings or [None] * seats]
        return [[_known(name, self.counts) for name in names or self._usual] for names in given]

    @property
    def in_play(self) -> dict[int, str]:
        """The lists that some seat may bring, by their numbers."""
        dealt = {name for names in self.choices for name in names}
        return {number: name for number, name in enumerate(self.counts) if name in dealt}


def _known(word: str, lists: Mapping[str, object]) -> str:
    if (name := named(word, lists)) is None:
        raise unknown("list", word, lists)
    return name
