"""Combinations: what having two cards does to a result, beyond what each does alone.

Chance decides who has which card, so each pair is a two-by-two experiment. A card's luck is
positive where a side got it and negative where it did not, and their product measures the synergy.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from reports.stats.cards.luck import jackknife_error, one_thread
from reports.stats.claims import discoveries
from reports.stats.estimates import Estimate, Floats, around, clipped

RIDGE = 1e-6
FEWEST_ROWS = 30
EXPLAINS = 4  # In standard errors. A synergy this clear is allowed for in judging the next.
# Even cards that only add up show a trace of synergy, as each draw changes what is left to draw.
TRACE = 0.15  # Of the two cards' own effects.
UPSETS = 0.01  # If the top score loses less often than this, the score decides the game.
Places = tuple[int, int]


@dataclass(frozen=True)
class Pair:
    cards: tuple[str, str]
    synergy: Estimate
    """The result with both, less those with each alone, plus that with neither."""
    confirmed: bool = False
    wins: tuple[Estimate, ...] = ()
    """With neither card, the first alone, the second alone, and both."""
    bought: bool = False
    games: int = 0
    reason: str = ""
    """Why a clear synergy was not confirmed."""

    def as_json(self) -> dict[str, Any]:
        cells = ("win_neither", "win_first", "win_second", "win_both")
        return (
            {"cards": self.cards, "synergy": self.synergy, "confirmed": self.confirmed}
            | dict(zip(cells, self.wins, strict=True))
            | {"games": self.games, "reason": self.reason or None}
        )


class Screen(NamedTuple):
    """Sums of the powers 0, 1 and 2 of every two cards' lucks, where both could be had."""

    powers: Floats
    with_wins: Floats
    totals: Floats
    """The rows, and the sums of their wins and squared wins."""

    @classmethod
    def of(cls, luck: Floats, wins: Floats) -> "Screen":
        """From a row for each side and game. Single precision will do for a ranking."""
        rows, names = luck.shape
        terms = np.empty((3, names, rows), np.float32)
        terms[1] = luck.T
        np.square(terms[1], out=terms[2])
        np.greater(terms[2], 1e-12, out=terms[0])
        every, low = terms.reshape(-1, rows), terms[:2].reshape(-1, rows)
        with one_thread():
            products = every @ every.T, (low * wins.astype(np.float32)) @ low.T
        totals = np.array([rows, wins.sum(), np.square(wins).sum()])
        return cls(products[0].astype(np.float64), products[1].astype(np.float64), totals)

    def ranking(self, in_score: bool = False) -> list[tuple[Places, float]]:
        """The pairs by how far their synergy stands out, each with that in standard errors."""
        names = len(self.powers) // 3
        powers = self.powers.reshape(3, names, 3, names)
        with_wins = self.with_wins.reshape(2, names, 2, names)
        first, second = np.nonzero(np.triu(powers[0, :, 0] >= FEWEST_ROWS, 1))
        # The terms are 1, a, b and ab.
        of_a, of_b = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])
        a, b = first[:, None, None], second[:, None, None]
        square = powers[of_a[:, None] + of_a, a, of_b[:, None] + of_b, b]
        inverse = np.linalg.inv(square + RIDGE * square[:, :1, :1] * np.eye(4))
        slopes = np.einsum("pij,pj->ip", inverse, with_wins[of_a, a[:, 0], of_b, b[:, 0]])
        rows, wins, squares = self.totals
        errors = np.sqrt(max(squares / rows - (wins / rows) ** 2, 1e-9) * abs(inverse[:, 3, 3]))
        # Win rates level off, so away from 50% cards that add up in the odds seem to interact.
        usual = np.clip(slopes[0], 0.05, 0.95)
        curved = slopes[1] * slopes[2] * (1 - 2 * usual) / (usual * (1 - usual)) * (not in_score)
        sizes = ((slopes[3] - np.maximum(curved, 0)) / errors).round(3)
        # One card that only limits the harm of another makes no combination.
        sizes = np.where(slopes[1:3].min(axis=0) + slopes[3] > 0, sizes, np.minimum(sizes, 0))
        return [
            ((int(first[pair]), int(second[pair])), float(sizes[pair]))
            for pair in np.argsort(-sizes, kind="stable")
        ]


class Confirmation(NamedTuple):
    """Sums for a few pairs in one block of deals."""

    products: Floats
    """Of 1, lucks, the pairs' presences, squared lucks, the pairs' products, win and lead."""
    levels: Floats
    """By card: the sum and the number of its negative lucks, and of its positive ones."""
    cells: Floats
    """By pair: the rows with neither card, the first alone, the second alone, and both."""
    upsets: Floats
    """The rows whose result went against the score, and all the rows."""

    @classmethod
    def of(
        cls, luck: Floats, pairs: Sequence[Places], wins: Floats, leads: Floats, upsets: Floats
    ) -> "Confirmation":
        """From a row for each side and game. `leads` is the score less the rivals' mean."""
        first, second = (luck[:, places] for places in zip(*pairs, strict=True))
        products = first * second
        parts = [np.ones(len(luck)), luck, products != 0, luck * luck, products, wins, leads]
        terms = np.column_stack(parts)
        levels = [[(luck * is_so).sum(0), is_so.sum(0)] for is_so in (luck < -1e-9, luck > 1e-9)]
        cells = [
            np.sum((a * first > 1e-9) & (b * second > 1e-9), axis=0)
            for b in (-1, 1)
            for a in (-1, 1)
        ]
        with one_thread():
            square = terms.T @ terms
        return cls(
            square,
            np.array(levels),
            np.array(cells, float).T,
            np.array([upsets.sum(), len(luck)], float),
        )


class Measured(NamedTuple):
    """One pair's figures, each with its standard error."""

    values: Floats
    """The four win rates; the synergy; what is left of it in log odds and in score."""
    errors: Floats
    blocks: int
    by_score: bool
    in_score: bool = False
    """Whether the goal is a score, which then takes the place of the win rates."""

    def estimate(self, place: int, alpha: float = 0.05) -> Estimate:
        return around(float(self.values[place]), float(self.errors[place]), self.blocks, alpha)


_NEITHER, _FIRST, _SECOND, _BOTH, _WIN, _LOG_ODDS, _SCORE = range(7)
_SYNERGY = (1, -1, -1, 1)


def measure_pairs(
    blocks: Sequence[Confirmation], pairs: Sequence[Places], in_score: bool = False
) -> list[Measured]:
    """Each pair in turn. A real synergy would lend a little to others, so it stays in the fit."""
    total = Confirmation(*(np.sum(parts, axis=0) for parts in zip(*blocks, strict=True)))
    squares = np.stack([total.products, *(total.products - block.products for block in blocks)])
    cards = total.levels.shape[2]
    levels = total.levels[:, 0] / np.maximum(total.levels[:, 1], 1)
    presence, squared = 1 + cards, 1 + cards + len(pairs)
    kept, found = list(range(squared)), []
    for place, (first, second) in enumerate(pairs):
        # Without the squares, a card whose second copy is useless would combine with any other.
        own = [1 + first, 1 + second, squared + first, squared + second, squared + cards + place]
        terms = list(dict.fromkeys([*kept, *own]))
        square = squares[:, terms][:, :, terms] + RIDGE * np.eye(len(terms))
        with one_thread():
            slopes = np.linalg.solve(square, squares[:, terms, -2:])
        a, b = levels[[0, 1, 0, 1], first], levels[[0, 0, 1, 1], second]
        often = total.cells[place]
        at_cells = np.array([a, b, a * a, b * b, a * b])
        cells, leads = np.einsum("jto,tc->ojc", slopes[:, list(map(terms.index, own))], at_cells)
        wins, rows = squares[:, presence + place, [-2, 0]].T
        cells += (wins / np.maximum(rows, 1) - cells @ often / max(often.sum(), 1))[:, None]
        shares = np.clip(cells, 0.01, 0.99)
        beyond = [_beyond_trace(part) for part in (np.log(shares / (1 - shares)), leads)]
        values = np.column_stack(
            [cells if in_score else np.clip(cells, 0, 1), cells @ _SYNERGY, *beyond]
        )
        errors = np.maximum(jackknife_error(values[1:]), 1 / total.upsets[1])
        if often.min() < FEWEST_ROWS:
            values[0] = np.nan
        by_score = total.upsets[0] < UPSETS * total.upsets[1]
        found.append(
            Measured(values[0].round(10), errors.round(10), len(blocks), by_score, in_score)
        )
        kept = terms if abs(values[0, _WIN]) > EXPLAINS * errors[_WIN] else kept
    return found


def _beyond_trace(cells: Floats) -> Floats:
    own_effects = abs(cells @ [-1, 1, -1, 1]) / 2 + abs(cells @ [-1, -1, 1, 1]) / 2
    left: Floats = cells @ _SYNERGY - TRACE * own_effects
    return left


def judged(
    named: Sequence[tuple[Pair, Measured]], margin: float, staples: Container[str] = ()
) -> list[Pair]:
    """The pairs with their figures, the strongest first, under false-discovery control."""
    known = [(pair, one) for pair, one in named if np.isfinite(one.values[_WIN])]
    measured = [one for _, one in known]
    clear = discoveries(measured, lambda one, alpha: one.estimate(_WIN, alpha).low > margin)
    pairs = []
    for (pair, one), is_clear in zip(known, clear, strict=True):
        reason = _doubt(one, [name in staples for name in pair.cards]) if is_clear else ""
        cells = map(one.estimate, range(_BOTH + 1))
        wins = tuple(cells if one.in_score else map(clipped, cells))
        pair = replace(pair, synergy=one.estimate(_WIN), wins=wins, reason=reason)
        pairs.append(replace(pair, confirmed=is_clear and not reason))
    return sorted(pairs, key=lambda pair: -pair.synergy.value)


def _doubt(one: Measured, are_staples: Sequence[bool]) -> str:
    """How a synergy in win rate can be no combination."""
    if one.values[_BOTH] <= max(one.values[:_BOTH]):
        return "A seat does no better with both than with one or neither."
    alone = one.values[[_FIRST, _SECOND]] - one.values[_NEITHER]
    if (alone[list(are_staples)] > TRACE * one.values[_WIN]).any():
        return "One is a card that seats cannot do without anyway, and so helps any other."
    if one.by_score and not one.estimate(_SCORE).low > 0:
        return "The two only add up in the score, which decides the game."
    if not one.by_score and not one.estimate(_LOG_ODDS).low > 0:
        return "The two only add up in the odds of winning."
    return ""
