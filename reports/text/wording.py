"""Numbers and names as people read them."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reports.stats.estimates import Estimate

Unit = Literal["share", "points", "number", "change"]
"""53.6%, +3.6 (a difference of shares), 31.2, or +1.4 (a difference of numbers)."""

MISSING = "–"
_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


@dataclass(frozen=True)
class Number:
    """An estimate in words, with as many decimals as its interval deserves.

    `str()` gives "53.6% (53.3 to 53.9)".
    """

    estimate: Estimate
    unit: Unit = "number"
    decimals: int | None = None

    @property
    def value(self) -> str:
        if not self.estimate.known:
            return MISSING
        return self._digits(self.estimate.value) + ("%" if self.unit == "share" else "")

    @property
    def interval(self) -> str:
        if not math.isfinite(self.estimate.reach) or not self.estimate.reach:
            return ""
        return f"{self._digits(self.estimate.low)} to {self._digits(self.estimate.high)}"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value

    def _digits(self, value: float) -> str:
        scale = 100 if self.unit in ("share", "points") else 1
        reach, decimals = self.estimate.reach * scale, self.decimals
        if decimals is None and 0 < reach < math.inf:
            decimals = min(max(-math.floor(math.log10(reach)), 1), 2 if scale == 100 else 6)
        elif decimals is None:
            decimals = 1 if scale == 100 else 0 if float(value).is_integer() else 2
        sign = "+" if self.unit in ("points", "change") and value else ""
        return f"{value * scale:{sign}z,.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    """A share as 50% or 33.3%, never rounded to none or to all."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    if 0.9995 <= share < 1:
        return "over 99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def points(difference: float) -> str:
    """The size of a difference of shares: "3.6 points"."""
    size = abs(difference) * 100
    digits = f"{size:.1f}".removesuffix(".0") if size >= 0.1 else f"{size:.1g}"
    return f"{digits} point" if digits == "1" else f"{digits} points"


def roughly(number: float) -> int:
    """To one significant figure, for a number of games that is only a guess."""
    return int(float(f"{number:.1g}"))


def count(number: float, thing: str) -> str:
    """A number of things: "1 game", "20,000 games"."""
    digits = f"{number:,.0f}"
    return f"{digits} {thing}" if digits == "1" else f"{digits} {thing}s"


def duration(seconds: float) -> str:
    return count(seconds, "second") if seconds < 90 else count(seconds / 60, "minute")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    """A name from a game's code as words: "first_rule" is "first rule"."""
    return name.replace("_", " ")


def listed(words: Iterable[str]) -> str:
    """Words as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def visible(text: str) -> str:
    """The text on one line, with whatever could steer a terminal or a font spelt out."""

    def shown(character: str) -> str:
        if character in "\t\n\r":
            return " "
        if unicodedata.category(character) in ("Cc", "Cs") or character in _REORDERING:
            return character.encode("unicode_escape").decode()
        return character

    return text if text.isprintable() else "".join(map(shown, text))
