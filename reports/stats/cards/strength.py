"""Each card's or option's figures and flag, from the sums of a batch of games."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from reports.stats.boards import Drawing
from reports.stats.cards.luck import Fit, jackknife_error, training_luck
from reports.stats.cards.pairs import Pair
from reports.stats.cards.prices import PricePoint
from reports.stats.claims import corrected_alpha, is_beyond
from reports.stats.estimates import ALPHA, Estimate, Floats, TrainingLuck, around
from reports.stats.saved import Real

Outcome = Literal["win", "score", "seconds"]
Flag = Literal[
    "strong",
    "weak",
    "dead",
    "no better than a blank",
    "never taken",
    "never worth it",
    "seldom offered",
]
DEAD_BELOW = 0.1
SELDOM_BELOW = 0.1
NEVER_BELOW = 0.01
STAPLE_TAKEN, STAPLE_WORTH = 0.9, 0.15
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
    training: TrainingLuck = TrainingLuck()

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        return self.training.widened(around(self.value, self.error, self.units, alpha), alpha)


@dataclass(frozen=True)
class CardRow:
    """All that is known of one card, one group of cards, or one option."""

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
    """Why a figure that was asked for has no value."""
    scores_owned: bool = False
    """Whether it was seen to count in the score of a seat that merely owns it."""
    kind: str = ""
    """For an option, its kind of move. `name` then has that too, where two would be alike."""
    subject: str = ""
    """What an option names, in the table `table` if it is a row."""
    table: str = ""
    confirmed: bool = False
    """Whether an option was barred by itself, from the main player, who adapted to that."""
    usual: Real = math.nan
    """What its like are worth, if seats choose it over them. Otherwise it cannot be too strong."""
    too_strong: bool = False
    price: float | None = None
    """Today's, in the column that was asked about."""
    curve: Sequence[PricePoint] = ()
    """Its value at each price that was tried."""
    price_may_be_right: bool = False
    """Whether today's price is in doubt once the number of cards priced is allowed for."""

    @property
    def flags(self) -> list[Flag]:
        """Its flag. A card can be seldom offered whatever else it is."""
        found = (self.flag, "seldom offered" if is_seldom(self["offered"]) else None)
        return [flag for flag in dict.fromkeys(found) if flag]  # type: ignore[misc]

    @property
    def is_staple(self) -> bool:
        """Whether nearly every seat buys it, and does far worse without it."""
        return self["taken"].value > STAPLE_TAKEN and self.worth.value > STAPLE_WORTH

    @property
    def typed(self) -> str:
        """An option, as a habit takes it."""
        return self.kind + f":{self.subject}" * bool(self.subject)

    @property
    def mispricing(self) -> float:
        """From today's price to the nearest end of the break-even price's interval."""
        even = self["break_even"]
        if self.price is None or not even.known:
            return 0.0
        return min(max(self.price, even.low), even.high) - self.price

    def __getitem__(self, figure: str) -> Estimate:
        return self.figures.get(figure, Estimate())

    def labels(self, extras: Sequence[str]) -> dict[str, Any]:
        if self.kind:
            return {
                "kind": self.kind,
                "name": self.subject or self.kind,
                "confirmed": self.confirmed,
            }
        return {name: getattr(self, name) for name in ("name", "count", *extras)}


@dataclass(frozen=True)
class Strengths:
    """The cards or the options of a game under one set of players, the strongest first."""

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
    unfinished: Real
    joint: bool
    """Whether the names were fitted together."""
    trial_games: int
    """In each arm of an experiment."""
    label: str | None = None
    by: Mapping[str, Sequence[CardRow]] = field(default_factory=dict)
    """For each value of the label, the cards of the seats that have it."""
    price: str | None = None
    """The column whose break-even values were sought."""
    price_step: float = 1
    pairs: Sequence[Pair] | None = None
    """Those that were put to the test, the strongest first. None if none were sought."""
    screened: int = 0
    """The cards among which pairs were sought."""
    noun: str = "card"
    boards: Sequence[Drawing] = ()
    """The maps that the options lie on."""
    screener: str = ""
    """Who gave the values that are not confirmed."""

    @property
    def figures(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row.figures))

    def flagged(self, flag: Flag) -> list[CardRow]:
        rows = [row for row in self.rows if flag in row.flags]
        return rows if flag == "strong" else rows[::-1]

    def has(self, figure: str) -> bool:
        return any(row[figure].known for row in self.rows)

    @property
    def extras(self) -> list[str]:
        """Which of these tell any rows apart."""
        names = ("deck", "group", "bought", "too_strong")
        return [name for name in names if any(getattr(row, name) for row in self.rows)]

    @property
    def mispriced(self) -> list[CardRow]:
        """The cards whose prices are surely out by over half a step, the furthest first."""
        rows = [row for row in self.rows if not row.price_may_be_right]
        rows = [row for row in rows if abs(row.mispricing) > self.price_step / 2]
        return sorted(rows, key=lambda row: -abs(row.mispricing))

    def records(self, rows: Sequence[CardRow]) -> list[dict[str, Any]]:
        """The rows as the JSON has them, all with the same keys."""
        figures, extras = self.figures, self.extras
        return [
            row.labels(extras)
            | ({"price": row.price} if self.price else {})
            | {name: row[name] for name in figures}
            | {"value": row.worth, "flag": row.flag, "flags": row.flags}
            for row in rows
        ]

    def as_json(self, rows: Sequence[CardRow]) -> list[dict[str, Any]]:
        """A card's figure that is unknown is null. An option always has its three parts."""
        return [
            {
                key: None if isinstance(cell, Estimate) and not (cell.known or row.kind) else cell
                for key, cell in record.items()
            }
            | ({"reasons": row.reasons} if self.trial_games or self.price else {})
            | ({"curve": [point._asdict() for point in row.curve]} if self.price else {})
            for row, record in zip(rows, self.records(rows), strict=True)
        ]

    def table(self, rows: Sequence[CardRow] | None = None) -> pd.DataFrame:
        records = self.records(self.rows if rows is None else rows)
        table = pd.DataFrame(
            {
                key: part
                for name, cell in record.items()
                for key, part in (
                    cell.columns(name) if isinstance(cell, Estimate) else {name: cell}
                ).items()
            }
            for record in records
        )
        return table.assign(
            flag=pd.Series([record["flag"] for record in records], dtype=object),
            flags=[", ".join(record["flags"]) for record in records],
        )


def draw_values(fit: Fit, cards: Sequence[int], copies: Floats, draws: Floats) -> list[Effect]:
    """For each outcome, the value of a copy picked at random from among these cards."""
    cards = [card for card in cards if not math.isnan(fit.values[card, 0])]
    if not cards:
        return [Effect()] * fit.values.shape[1]
    weights = copies[cards] / copies[cards].sum()
    replicates = np.einsum("k,bko->bo", weights, fit.replicates[:, cards])
    errors = jackknife_error(replicates)
    rough = np.sqrt(weights**2 @ fit.rough_errors[cards] ** 2)
    doubtful = (errors < 1e-9) | (draws[cards].sum() < FEW_DRAWS)
    errors = np.where(doubtful, np.maximum(errors, rough), errors)
    # Rounding drops the last digits, in which linear algebra differs from machine to machine.
    return [
        Effect(
            round(float(value), 10) + 0.0,
            round(float(error), 10),
            len(replicates),
            training_luck(own, fit.trainings),
        )
        for value, error, own in zip(weights @ fit.values[cards], errors, replicates.T, strict=True)
    ]


def is_seldom(offered: Estimate) -> bool:
    return offered.high < SELDOM_BELOW


def is_never(taken: Estimate) -> bool:
    """Players that choose by chance take every card once in a while, so never is under 1%."""
    return taken.value < NEVER_BELOW and taken.high < SELDOM_BELOW


def flagged(
    rows: Sequence[CardRow],
    worths: Sequence[Effect],
    barred_costs: Sequence[Effect],
    margin: float,
) -> list[CardRow]:
    """The rows with their worths and flags, from intervals that allow for the number of cards.

    `barred_costs` is what a seat that could play a drawn card lost by being barred from it.
    """
    worth_alpha = corrected_alpha(
        [worth for worth in worths if not math.isnan(worth.value)],
        lambda worth, alpha: is_beyond(worth.estimate(alpha), margin),
    )
    cost_alpha = corrected_alpha(
        [
            cost
            for row, cost in zip(rows, barred_costs, strict=True)
            if not (row.bought or math.isnan(cost.value))
        ],
        lambda cost, alpha: cost.estimate(alpha).high < margin,
    )
    return [
        replace(
            row,
            worth=worth.estimate(),
            flag=_flag(row, worth.estimate(worth_alpha), cost.estimate(cost_alpha), margin),
        )
        for row, worth, cost in zip(rows, worths, barred_costs, strict=True)
    ]


def _flag(row: CardRow, worth: Estimate, barred_cost: Estimate, margin: float) -> Flag | None:
    if worth.low > margin:
        return "strong"
    if is_never(row["taken"]):
        return "never taken"
    is_for_owning = row.bought or row.scores_owned or row["draw_score"].low > 0
    if row["play_rate"].high < DEAD_BELOW and not is_for_owning:
        return "dead"
    is_idle = barred_cost.high < margin and row["play_rate"].known and not worth.low > 0
    if is_idle and not is_for_owning:
        return "no better than a blank"
    if worth.high < -margin:
        return "weak"
    return "seldom offered" if is_seldom(row["offered"]) else None


def ranked(rows: Sequence[CardRow]) -> list[CardRow]:
    return sorted(rows, key=lambda row: -row.worth.value if row.worth.known else math.inf)
