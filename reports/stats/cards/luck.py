"""Draw values: results regressed on the luck of the draw, from sums that do not grow with games."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from reports.stats.estimates import Estimate, Floats, TrainingLuck, around, wilson

BLOCKS = 100
MOST_JOINT_NAMES = 256
ROWS_A_NAME = 10  # With fewer, a joint fit has too little left over to judge its errors by.
RIDGE = 1e-9

# On matrices this small, threads gain nothing, and on a busy machine they cost a hundredfold.
_BLAS = ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    """Do linear algebra inside this, so that it is quick and its sums never vary."""
    limit: AbstractContextManager[Any] = _BLAS.limit(limits=1, user_api="blas")
    return limit


def fits_jointly(names: int, rows: float, groups: int = 1) -> bool:
    """Whether so many names are fitted together, in each of so many groups of the rows."""
    return names * names * groups <= MOST_JOINT_NAMES**2 and rows >= ROWS_A_NAME * names * groups


class OwnDecks(NamedTuple):
    """What cards are compared with when seats draw them from decks of their own."""

    cards: NDArray[np.bool_]
    """Which are mostly drawn so."""
    company: Floats
    """The sums of `company_of`."""


def company_of(decks: Floats, joint: bool) -> Floats:
    """From a deck's counts in each row: for each card, the summed shares of the decks it is in.

    Without `joint`, only each card's own share, and then its copies.
    """
    shares = decks / np.maximum(decks.sum(axis=1, keepdims=True), 1)
    if joint:
        with one_thread():
            return np.asarray(np.matmul(decks.T, shares, dtype=np.float64))
    return np.stack([np.einsum("rk,rk->k", decks, shares), decks.sum(axis=0)])


@dataclass(frozen=True)
class Fit:
    """Each card's value for each outcome: from all deals, and with each block left out."""

    values: Floats
    """By card and outcome. NaN for a card that was too seldom drawn."""
    replicates: Floats
    """By block, card and outcome."""
    rough_errors: Floats
    """What the errors would be if the cards explained nothing."""
    averages: Floats | None
    """For each card, every card's weight in the average that it is compared with, if joint."""
    trainings: int = 0
    """Of the players, if several each played a run of the blocks."""


class LuckSums:
    """For each block of deals, the sums of products that the regression needs.

    A row is one side in one game. Its cell says which intercept it gets.
    """

    def __init__(
        self, blocks: int, names: int, cells: int, outcomes: int, joint: bool, sides: int = 1
    ) -> None:
        self.joint, self._cells, self._sides = bool(joint), cells, sides
        known = cells + outcomes
        square = (blocks, names, names) if self.joint else (blocks, names)
        self._own_own, self._own_known = np.zeros(square), np.zeros((blocks, names, known))
        # "All" is the luck of every side together, from which the rivals' follows.
        has_rivals = self.joint and sides > 1
        self._all_all = np.zeros(square if has_rivals else (blocks, 0))
        self._all_known = np.zeros((blocks, names, known) if has_rivals else (blocks, 0))
        self._known_known = np.zeros((blocks, known, known))

    def add(self, block: int, luck: Floats, cells: NDArray[np.intp], outcomes: Floats) -> None:
        """Add whole deals: each array is by game and side, and `cells` by rotation and side."""
        with one_thread():
            self._add(block, luck, cells, outcomes)

    def _add(self, block: int, luck: Floats, cells: NDArray[np.intp], outcomes: Floats) -> None:
        games, _, names = luck.shape
        known = np.empty((games, self._sides, self._cells + outcomes.shape[2]))
        by_deal = known.reshape(-1, *cells.shape, known.shape[2])
        by_deal[..., : self._cells] = np.eye(self._cells)[cells]
        known[..., self._cells :] = outcomes
        own, facts = luck.reshape(-1, names), known.reshape(-1, known.shape[2])
        self._own_known[block] += own.T @ facts
        self._known_known[block] += facts.T @ facts
        if not self.joint:
            self._own_own[block] += np.einsum("rk,rk->k", own, own)
            return
        self._own_own[block] += own.T @ own
        if self._sides > 1:
            together = np.einsum("gsk->gk", luck)
            self._all_all[block] += together.T @ together
            self._all_known[block] += together.T @ np.einsum("gsk->gk", known)

    def of_block(self, block: int) -> tuple[Floats, ...]:
        return tuple(part[block] for part in self._parts())

    def take_in(self, block: int, sums: Sequence[Floats]) -> None:
        """Add sums that were made apart."""
        for ours, theirs in zip(self._parts(), sums, strict=True):
            ours[block] += theirs

    def _parts(self) -> list[Floats]:
        return [self._own_own, self._own_known, self._known_known, self._all_all, self._all_known]

    def _totals(self) -> list[Floats]:
        return [part.sum(axis=0) for part in self._parts()]

    def _without_each_block(self, totals: list[Floats]) -> Iterator[list[Floats]]:
        pairs = list(zip(self._parts(), totals, strict=True))
        for block in range(len(self._known_known)):
            yield [total - part[block] for part, total in pairs]

    def fit(
        self,
        drawn: NDArray[np.bool_],
        copies: Floats,
        decks: NDArray[np.intp],
        own: OwnDecks | None = None,
    ) -> Fit:
        """The values of the `drawn` cards, centred on the average card of their deck."""
        totals = self._totals()
        spread = np.diagonal(totals[0]) if self.joint else totals[0]
        drawn = drawn & (spread > 1e-9)  # A card that was certain to come brings no luck.
        is_own = np.zeros_like(drawn) if own is None else own.cards & own.company.any(axis=0)
        weights = copies * (drawn & ~is_own)
        shares = weights / np.maximum(np.bincount(decks, weights), 1)[decks]
        own_shares, averages = shares, None
        if self.joint:
            averages = (decks[:, None] == decks) * shares
            if own is not None:
                company = own.company[is_own] * drawn
                averages[is_own] = company / np.maximum(company.sum(axis=1, keepdims=True), 1e-9)
            own_shares = np.diagonal(averages)
        elif own is not None:
            own_shares = np.where(is_own, own.company[0] / np.maximum(own.company[1], 1), shares)

        def values(sums: list[Floats]) -> Floats:
            if averages is not None:
                slopes = self._solved(*sums)[0][: len(drawn)]
                means = averages @ slopes
            else:
                # Alone, a card's slope is already against the pile that it was drawn from.
                slopes = self._alone(sums, own_shares)
                means = np.zeros((decks.max() + 1, slopes.shape[1]))
                np.add.at(means, decks, slopes * shares[:, None])
                means = means[decks] * ~is_own[:, None]
            return np.where(drawn[:, None], slopes - means, np.nan)

        with one_thread():
            whole = values(totals)
            replicates = list(map(values, self._without_each_block(totals)))
        rough = np.sqrt(self._variances(totals[2]) / np.maximum(spread, 1e-9)[:, None])
        return Fit(whole, np.stack(replicates), rough * (1 - own_shares[:, None]), averages)

    def explained(self) -> Estimate:
        """The share of the variance in wins that all sides' draws account for."""
        totals, blocks = self._totals(), len(self._known_known)
        if not self.joint or blocks < 2:
            return Estimate()

        def share(sums: list[Floats]) -> float:
            slopes, right = self._solved(*sums)
            rows = np.trace(sums[2][: self._cells, : self._cells])
            return float(slopes[:, 0] @ right[:, 0] / (self._variances(sums[2])[0] * rows))

        with one_thread():
            whole = share(totals)
            others = np.array(list(map(share, self._without_each_block(totals))))
        # Many slopes fit some noise too. The jackknife takes that bias out.
        value = round(blocks * whole - (blocks - 1) * float(others.mean()), 8)
        found = around(value, round(float(jackknife_error(others)), 8), blocks)
        return Estimate(*(min(max(end, 0.0), 1.0) for end in vars(found).values()))

    def _variances(self, known: Floats) -> Floats:
        """Of each outcome. However alike the games were, a few could be of a kind not yet seen."""
        cells, rows = self._cells, np.trace(known[: self._cells, : self._cells])
        within = known[cells:, cells:] - known[cells:, :cells] @ self._means(known)
        variances: Floats = np.diagonal(within) / rows
        return np.where(variances > 1e-12, variances, wilson(0, rows / self._sides).high)

    def _means(self, known: Floats) -> Floats:
        """By cell and outcome."""
        rows = np.maximum(np.diagonal(known)[: self._cells], 1)
        means: Floats = known[: self._cells, self._cells :] / rows[:, None]
        return means

    def _without_intercepts(self, crossed: Floats, known: Floats) -> tuple[Floats, Floats]:
        """What the intercepts take from the products of lucks, and what they leave of outcomes'."""
        in_cells = crossed[:, : self._cells]
        taken = in_cells / np.sqrt(np.maximum(np.diagonal(known)[: self._cells], 1))
        return taken, crossed[:, self._cells :] - in_cells @ self._means(known)

    def _solved(
        self, own: Floats, own_known: Floats, known: Floats, all_all: Floats, all_known: Floats
    ) -> tuple[Floats, Floats]:
        """The slopes on a side's own luck and then its rivals', and the sums that they solve."""
        square, crossed = own, own_known
        if self._sides > 1:
            between = all_all - own
            square = np.block([[own, between], [between, (self._sides - 2) * all_all + own]])
            crossed = np.vstack([own_known, all_known - own_known])
        taken, right = self._without_intercepts(crossed, known)
        # The lucks of a draw sum to zero, so each deck's slopes are fixed only up to a constant,
        # which centring removes. A trace of ridge picks one, as dropping a name would, and also
        # copes with a game that splits a deck into several piles.
        ridge = RIDGE * max(float(np.diagonal(square).max()), 1) * np.eye(len(square))
        return np.asarray(np.linalg.solve(square - taken @ taken.T + ridge, right), float), right

    def _alone(self, sums: list[Floats], shares: Floats) -> Floats:
        own, own_known, known = sums[:3]
        taken, right = self._without_intercepts(own_known, known)
        spread = own - np.einsum("kc,kc->k", taken, taken)
        # Alone, a card is compared with the others, not with an average that includes itself.
        slopes: Floats = right * ((1 - shares) / np.where(spread > 1e-9, spread, np.inf))[:, None]
        return slopes


def training_luck(replicates: Floats, trainings: int) -> TrainingLuck:
    """From estimates that each leave out one block, where each training played a run of blocks."""
    if (trainings := min(trainings, len(replicates))) < 2:
        return TrainingLuck()
    # Leaving a block out moves the estimate by this part of the block's own distance from it.
    own = [run.mean() * (len(replicates) - 1) for run in np.array_split(replicates, trainings)]
    return TrainingLuck(round(float(np.std(own, ddof=1)) / trainings**0.5, 10), trainings)


def jackknife_error(replicates: Floats) -> Floats:
    """The standard error, from estimates that each leave out one block."""
    errors: Floats = np.sqrt((len(replicates) - 1) * replicates.var(axis=0))
    return errors
