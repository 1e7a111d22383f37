"""Names for rows that have none, from their cells: `Alder-Moor`, `Alder-Moor red`, `hearts 7`."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from simulate.decks.cells import MAX_NAME, is_number, is_remarks, key

_ENDS = {("from", "to"), ("start", "end"), ("origin", "destination"), ("a", "b")}
_MOST_LETTERS, _MOST_WORDS = 40, 4
_MOST_PAIRED = 20


class Cells(NamedTuple):
    """One column of the rows to name."""

    title: str
    texts: list[str]
    is_read: bool
    """Whether the game has it. Rows that differ only in other columns are the same."""
    table: str = ""
    """The table whose rows it names."""

    @property
    def is_words(self) -> bool:
        return not is_remarks(self.title) and all(
            len(text) <= _MOST_LETTERS and text.count(" ") < _MOST_WORDS and not is_number(text)
            for text in self.texts
        )


def names_for(columns: Sequence[Cells], noun: str, *, apart: bool) -> list[str]:
    """A name for each row. Rows that say the same share one, unless they must be kept `apart`."""
    first = _leading([one for one in columns if one.is_words and all(one.texts)])
    size = len(columns[0].texts)
    names = ["-".join(one.texts[row] for one in first) for row in range(size)]
    rest = sorted((one for one in columns if one.is_read and one not in first), key=_order)
    numbers = sum(not one.is_words for one in rest)
    for column in rest:
        seen: dict[str, set[str]] = {}
        for name, text in zip(names, column.texts, strict=True):
            seen.setdefault(name, set()).add(text)
        is_plain = column.is_words or (numbers == 1 and first)
        for row, text in enumerate(column.texts):
            is_needed = len(seen[names[row]]) > 1 or not (first or column.is_words)
            if is_needed and (text if is_plain else text not in ("", "0")):
                words = text if is_plain else f"{column.title} {text}"
                names[row] = f"{names[row]} {' '.join(words.split())[:_MOST_LETTERS]}".strip()
    names = [name[: MAX_NAME - 10].strip() or noun for name in names]
    said = [row if apart else tuple(one.texts[row] for one in rest) for row in range(size)]
    return _numbered(names, said)


def _order(column: Cells) -> bool:
    return not column.is_words


def _leading(words: list[Cells]) -> list[Cells]:
    """The two ends of a link, or else the one column that is most like a name."""
    for one, other in combinations(words, 2):
        if one.table and one.table == other.table:
            return [one, other]
    for one, other in permutations(words[:_MOST_PAIRED], 2):
        titles = key(one.title), key(other.title)
        is_numbered = titles[0][:-1] == titles[1][:-1] and titles[0][-1:] + titles[1][-1:] in (
            "12",
            "ab",
        )
        if titles in _ENDS or is_numbered:
            return [one, other]
    unique = (one for one in words if not one.is_read and len(set(one.texts)) == len(one.texts))
    return [*unique, *(one for one in words if one.is_read), *words][:1]


def _numbered(names: list[str], said: Sequence[object]) -> list[str]:
    """The second row to want a name gets `(2)` after it, unless it says the same as the first."""
    wanted, given = Counter[str](), dict[object, str]()
    for name, cells in zip(names, said, strict=True):
        if (name, cells) not in given:
            wanted[name] += 1
            given[name, cells] = f"{name} ({wanted[name]})" if wanted[name] > 1 else name
    return [given[pair] for pair in zip(names, said, strict=True)]
