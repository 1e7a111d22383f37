"""Deck against deck with the seats balanced, each against the field, and the equilibrium mix."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reports.stats.cards.luck import jackknife_error
from reports.stats.claims import discoveries, is_beyond
from reports.stats.estimates import ALPHA, Estimate, Floats, around, wilson
from reports.stats.ratings import equilibrium


class Matchup(NamedTuple):
    entrant: str
    rival: str
    win: Estimate
    """Where the goal is a score: how much better it is than the average at the table."""
    games: int
    uneven: bool
    """Whether it is surely beyond the margin from even, allowing for the number of matchups."""
    balanced: bool
    """Whether the entrant met the rival from every seat."""


class Entrant(NamedTuple):
    name: str
    win: Estimate
    """In all its games but mirror matches, with each seat counting alike."""
    mix: Estimate
    """Its share of the mix of decks that no deck beats."""


@dataclass(frozen=True)
class MatchupGrid:
    label: str
    field: Sequence[Entrant]
    """The best first."""
    matches: Sequence[Matchup]
    """Each pair that met, both ways round."""
    sides: int
    games: int
    dealt: bool
    """Whether chance paired the decks, in `games` in all. If not, each pair played that many."""
    unfinished: float
    margin: float
    players: str
    average: float | None = None
    """The even result, where that is not an equal share of the wins."""

    @property
    def even(self) -> float:
        return 1 / self.sides if self.average is None else self.average

    @property
    def uneven(self) -> list[Matchup]:
        """Those that surely favour the entrant by more than the margin, the widest first."""
        found = [one for one in self.matches if one.uneven and one.win.value > self.even]
        return sorted(found, key=lambda one: -one.win.value)


def standings(
    names: Sequence[str],
    wins: Floats,
    games: Floats,
    margin: float,
    average: float | None = None,
    in_score: bool = False,
) -> tuple[list[Entrant], list[Matchup]]:
    """From sums by block of deals, entrant, rival and the entrant's side.

    An entrant's own place among its rivals has its games against them all.
    """
    blocks, even = len(wins), 1 / wins.shape[3] if average is None else average
    estimate = _score if in_score else _share
    played = games.sum(axis=0) * ~np.eye(len(names), dtype=np.bool_)[..., None]
    # The whole first, and then without each block.
    won, had = (np.concatenate([[part.sum(0)], part.sum(0) - part]) for part in (wins, games))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # Some never met.
        rates = np.where(had > 0, won / had, won[0] / had[0])
        grids = np.nanmean(np.where(had[0] > 0, rates, np.nan), axis=3)
    means = np.diagonal(grids, axis1=1, axis2=2)
    errors, met = jackknife_error(grids[1:]), np.argwhere(played.any(axis=2)).tolist()

    def win(pair: Sequence[int], alpha: float = ALPHA) -> Estimate:
        return estimate(grids[0, *pair], errors[*pair], played[*pair].max(), blocks, alpha)

    uneven = discoveries(met, lambda pair, alpha: is_beyond(win(pair, alpha), margin, even))
    matches = [
        Matchup(
            names[pair[0]],
            names[pair[1]],
            win(pair),
            int(played[*pair].sum()),
            is_uneven,
            bool(played[*pair].all()),
        )
        for pair, is_uneven in zip(met, uneven, strict=True)
    ]
    present = np.flatnonzero(played.any(axis=(1, 2)))
    mixes = _mixes(grids[:, present][:, :, present]) if met else []
    mean_errors = jackknife_error(means[1:])
    field = [
        Entrant(
            names[one], estimate(means[0, one], mean_errors[one], played[one].max(), blocks), mix
        )
        for one, mix in zip(present.tolist(), mixes, strict=True)
    ]
    return sorted(field, key=lambda entrant: -entrant.win.value), matches


def _score(value: float, error: float, deals: float, blocks: int, alpha: float = ALPHA) -> Estimate:
    return around(round(float(value), 12), round(float(error), 12), blocks, alpha)


def _share(value: float, error: float, deals: float, blocks: int, alpha: float = ALPHA) -> Estimate:
    """Inside 0 to 1. However alike the deals were, a few could be of a kind not yet seen."""
    value, unseen = round(float(value), 12), wilson(0, float(deals), alpha).high
    usual = (
        around(value, round(float(error), 12), blocks, alpha)
        if blocks > 1
        else Estimate(value, 0, 1)
    )
    low, high = min(usual.low, value * (1 - unseen)), max(usual.high, value + (1 - value) * unseen)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def _mixes(grids: Floats) -> list[Estimate]:
    edges = np.nan_to_num(grids - grids.transpose(0, 2, 1)).round(12)
    shares = equilibrium(edges[0], central=True)
    # Leaving out a block moves the grid by a known part of what other deals would have.
    swings = (edges[1:] - edges[1:].mean(axis=0)) * np.sqrt(len(edges) - 2)
    others = [equilibrium(edges[0] + swing) for swing in swings]
    lows, highs = np.quantile(others, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    return [
        Estimate(share, min(low, share), max(high, share))
        for share, low, high in np.column_stack([shares, lows, highs]).round(9).tolist()
    ]
