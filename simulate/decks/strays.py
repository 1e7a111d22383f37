"""Finds a word in a column of text that is probably another one, mistyped: `marsh.` for `marsh`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

_LONGEST = 30
_MOST_WORDS = 100  # A column with more is not one of a few kinds.


class Stray(NamedTuple):
    word: str
    meant: str
    is_sure: bool
    """Whether they differ only in spaces or punctuation."""


def strays(words: Iterable[str]) -> Iterator[Stray]:
    """Each word that is nearly another, which is commoner or, if as common, plainer."""
    uses = Counter(word for word in words if 0 < len(word) <= _LONGEST)
    ranked = sorted(uses, key=lambda word: (-uses[word], len(word)))
    for place, word in enumerate(ranked if len(ranked) <= _MOST_WORDS else ()):
        others = [other for other in ranked[:place] if other.casefold() != word.casefold()]
        if same := [other for other in others if _bare(other) == _bare(word) != ""]:
            yield Stray(word, same[0], True)
        elif uses[word] == 1 and len(word) > 3:
            usual = [other for other in others if uses[other] > 1 and not _is_series(word, other)]
            for meant in get_close_matches(word, usual, n=1, cutoff=0.8):
                yield Stray(word, meant, False)


def _bare(word: str) -> str:
    """Without the signs round it, or those between its letters."""
    inner = word.casefold().strip(" .,;:!?'\"`*_")
    return re.sub(r"(?<=[^\W\d])[\s.'_-]+(?=[^\W\d])", "", inner)


def _is_series(word: str, other: str) -> bool:
    """Whether they differ as `Age 1` and `Age 2` do, or `Tier II` and `Tier III`."""
    stems = {
        re.sub(r"[\d+-]|\b(?:\w|[ivx]+)\b", "", one.casefold()).strip() for one in (word, other)
    }
    return len(stems) == 1
