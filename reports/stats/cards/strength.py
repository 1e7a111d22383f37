"""Each card's figures and flag, from the sums of a batch of games."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from reports.stats.cards.luck import Fit, jackknife_error
from reports.stats.estimates import (
    ALPHA,
    Estimate,
    Floats,
    Ratio,
    around,
    corrected_alpha,
    critical,
    p_value,
    wilson,
)

Outcome = Literal["win", "score", "seconds"]
Flag = Literal["strong", "weak", "dead"]
DEAD_BELOW = 0.1
FEW_DRAWS = 100  # Below this, a card's own games say too little about its error.


class Subject(NamedTuple):
    """What a row of the table is about: a card, or a group of them."""

    name: str
    copies: int
    cards: tuple[int, ...]
    deck: str | None = None
    group: str | None = None
    """The column that its cards have in common."""


class Effect(NamedTuple):
    """A value, its standard error, and how many units that comes from."""

    value: float = math.nan
    error: float = math.nan
    units: int = 0

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        return around(self.value, self.error, self.units, alpha)


@dataclass(frozen=True)
class CardRow:
    """All that is known of one card or group."""

    name: str
    count: int
    figures: Mapping[str, Estimate]
    worth: Estimate = field(default_factory=Estimate)
    """The headline: its draw value, or what a seat loses by being barred from buying it."""
    flag: Flag | None = None
    deck: str | None = None
    group: str | None = None
    bought: bool = False
    """Whether seats choose it rather than draw it, so that barring it is its headline."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Why an experiment has no result."""

    def __getitem__(self, figure: str) -> Estimate:
        return self.figures.get(figure, Estimate())

    def labels(self, extras: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "count", *extras)}


@dataclass(frozen=True)
class Strengths:
    """The cards of a game under one set of players, the strongest first."""

    rows: Sequence[CardRow]
    games: int
    players: str
    """Who played, in words."""
    measure: Outcome
    """What draw values are changes in."""
    margin: float
    """In the unit of the measure."""
    win: Estimate
    """Of a side, on average."""
    unfinished: float
    joint: bool
    """Whether the names were fitted together."""
    trial_games: int
    """In each arm of an experiment."""

    @property
    def figures(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.figures))

    def flagged(self, flag: Flag) -> list[CardRow]:
        rows = [row for row in self.rows if row.flag == flag]
        return rows if flag == "strong" else rows[::-1]

    def has(self, figure: str) -> bool:
        return any(row[figure].known for row in self.rows)

    @property
    def extras(self) -> list[str]:
        """Which of `deck`, `group` and `bought` tell any rows apart."""
        names = ("deck", "group", "bought")
        return [name for name in names if any(getattr(row, name) for row in self.rows)]

    def table(self) -> pd.DataFrame:
        figures, extras = self.figures, self.extras
        table = pd.DataFrame(
            row.labels(extras)
            | {key: part for name in figures for key, part in row[name].columns(name).items()}
            for row in self.rows
        )
        return table.assign(flag=pd.Series([row.flag for row in self.rows], dtype=object))

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"rows": [vars(row) for row in self.rows]}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        def row(saved: dict[str, Any]) -> CardRow:
            figures = {name: Estimate.from_dict(one) for name, one in saved["figures"].items()}
            worth = Estimate.from_dict(saved["worth"])
            return CardRow(**{**saved, "figures": figures, "worth": worth})

        read = {"rows": list(map(row, data["rows"])), "win": Estimate.from_dict(data["win"])}
        return cls(**{**data, **read})


def draw_values(fit: Fit, cards: Sequence[int], copies: Floats, draws: Floats) -> list[Effect]:
    """For each outcome, the value of a copy picked at random from among these cards."""
    cards = [card for card in cards if not math.isnan(fit.values[card, 0])]
    if not cards:
        return [Effect()] * fit.values.shape[1]
    weights = copies[cards] / copies[cards].sum()
    errors = jackknife_error(np.einsum("k,bko->bo", weights, fit.replicates[:, cards]))
    rough = np.sqrt(weights**2 @ fit.rough_errors[cards] ** 2)
    doubtful = (errors < 1e-9) | (draws[cards].sum() < FEW_DRAWS)
    errors = np.where(doubtful, np.maximum(errors, rough), errors)
    # Rounding drops the last digits, in which linear algebra differs from machine to machine.
    return [
        Effect(round(float(value), 10) + 0.0, round(float(error), 10), len(fit.replicates))
        for value, error in zip(weights @ fit.values[cards], errors, strict=True)
    ]


def share_by_blocks(hits: Floats, trials: Floats, deals: int) -> Estimate:
    """A share from its sums in each block of deals: inside 0 to 1, and never of zero width."""
    ratio = Ratio.of(hits, trials)
    if not ratio.deals:
        return Estimate()
    value, error = min(ratio.value, 1.0), ratio.error
    units = min(ratio.x, deals)
    if 0 < value < 1 and error > 0:
        # As many independent trials as would leave the same doubt.
        widening = critical(ALPHA, ratio.deals - 1) / critical()
        units = value * (1 - value) / (error * widening) ** 2
    found = wilson(value * units, units)
    return Estimate(value, found.low, found.high)


def flags(
    worths: Sequence[Effect], margin: float, play_rates: Sequence[Estimate]
) -> list[Flag | None]:
    """Strong or weak where the corrected interval lies wholly beyond the margin."""

    def at(alpha: float) -> list[Flag | None]:
        pairs = zip(worths, play_rates, strict=True)
        return [_flag(worth.estimate(alpha), margin, play_rate) for worth, play_rate in pairs]

    chances = [p_value(worth.value, worth.error) for worth in worths]
    # The corrected level lies between these two. If they agree, SciPy's slow import is spared.
    loosest, strictest = at(ALPHA), at(ALPHA / len(worths))
    return loosest if loosest == strictest else at(corrected_alpha(chances))


def _flag(worth: Estimate, margin: float, play_rate: Estimate) -> Flag | None:
    if worth.low > margin:
        return "strong"
    if play_rate.high < DEAD_BELOW:
        return "dead"
    return "weak" if worth.high < -margin else None


def ranked(rows: Sequence[CardRow]) -> list[CardRow]:
    return sorted(rows, key=lambda row: -row.worth.value if row.worth.known else math.inf)
