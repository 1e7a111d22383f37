"""Seeking the best deck: lists are drawn at random, and the draw leans towards what wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reports.stats.cards.luck import one_thread
from reports.stats.cards.strength import Effect
from reports.stats.claims import discoveries, is_beyond
from reports.stats.estimates import Estimate, Floats

Counts = NDArray[np.int64]
Verdict = Literal["wanted", "unwanted"]
STEP = 0.45  # How far a round moves the weights, against noise of about 1 in each draw.
CARD_SPREAD, COPY_SPREAD = 0.03, 0.01
"""The effects on a win rate that are expected of a copy, and of which copy of its card it is."""
GOOD_SHARE, NEARLY_ALL = 0.1, 0.9


class PoolCard(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]
    """In the best list."""
    gain: Estimate
    """The gain in the result from a copy of it in place of an average card of the pool."""
    in_good_lists: float
    verdict: Verdict | None


@dataclass(frozen=True)
class Built:
    """The best list that was found. Its win rates, or its scores, are from fresh deals."""

    cards: Sequence[PoolCard]
    win: Estimate
    against: Mapping[str, Estimate]
    starting: Mapping[str, Estimate]
    """What each list of the field wins in the best list's place, the best first.

    There it meets itself too, as the best list meets it.
    """
    gain: Estimate
    """Over the best of those, on the same deals."""
    size: int
    max_copies: int
    lists_tried: int
    games: int
    final_games: int
    players: str
    field: Mapping[str, Estimate] | None = None
    """Each of those lists' own win rate, which leaves out mirror matches."""

    @property
    def counts(self) -> dict[str, int]:
        return {card.name: card.count for card in self.cards if card.count}


class Round(NamedTuple):
    lists: Counts
    """By list and card."""
    games: Floats
    merits: Floats
    """Each list's mean result."""
    slopes: Floats
    """By card and copy."""


class DeckSearch:
    """Each copy of each card has a weight, and a list takes the best by weight and luck."""

    def __init__(self, cards: int, size: int, max_copies: int, seed: int) -> None:
        self._size, self._rng = size, np.random.default_rng(seed)
        self._weights = np.zeros((cards, max_copies))
        self.rounds: list[Round] = []

    def draw(self, lists: int) -> Counts:
        """A card's copies share some luck, so that cards that need each other do meet."""
        cards, copies = self._weights.shape
        luck = self._rng.normal(size=(lists, cards, 1)) + self._rng.normal(
            size=(lists, cards, copies)
        )
        return self._best_copies(self._weights + 0.7 * luck)

    def _best_copies(self, weights: Floats) -> Counts:
        order = np.argsort(-weights.reshape(len(weights), -1), axis=1, kind="stable")
        cards, copies = self._weights.shape
        return np.array(
            [np.bincount(row // copies, minlength=cards) for row in order[:, : self._size]]
        )

    def _held(self, lists: Counts) -> Floats:
        """By list, whether it has each copy of each card."""
        held = lists[:, :, None] > np.arange(self._weights.shape[1])
        return held.reshape(len(lists), -1).astype(np.float64)

    def learn(self, lists: Counts, games: Floats, merits: Floats) -> None:
        """Fit the results to the copies that each list held, and move the weights along the fit."""
        cards, copies = self._weights.shape
        held, results = (_centred(part, games) for part in (self._held(lists), merits[:, None]))
        prior = np.kron(np.eye(cards), CARD_SPREAD**2 + COPY_SPREAD**2 * np.eye(copies))
        # A result varies by at most 1/4, and the lists differ in ways that no sum of cards shows.
        noise = np.diag(0.25 / np.maximum(games, 1e-9) + COPY_SPREAD**2)
        with one_thread():
            slopes = prior @ held.T @ np.linalg.solve(held @ prior @ held.T + noise, results)
        slopes = slopes.reshape(cards, copies).round(9)
        self._weights += STEP * slopes / max(float(np.sqrt(np.mean(slopes**2))), 1e-9)
        self.rounds.append(Round(lists, games, merits, slopes))

    def _ranked(self) -> Counts:
        """The lists of the later rounds, by how well the fits of those rounds expect them to do."""
        later = self.rounds[len(self.rounds) // 2 :]
        lists = np.concatenate([one.lists for one in later])
        slopes = np.mean([one.slopes for one in later], axis=0).ravel()
        return lists[np.argsort(-(self._held(lists) @ slopes).round(9), kind="stable")]

    def finalists(self, most: int) -> list[tuple[int, ...]]:
        """The likeliest list, those that the fits like most, and those that did best."""
        last = self.rounds[-1]
        by_result = last.lists[np.argsort(-last.merits, kind="stable")[: most // 4]]
        lists = [*self._best_copies(self._weights[None]), *by_result, *self._ranked()]
        return list(dict.fromkeys(tuple(counts.tolist()) for counts in lists))[:most]

    def pool(self, names: Sequence[str], best: Sequence[int], margin: float) -> list[PoolCard]:
        """Cards drift in and out of lists by chance, so a verdict needs a gain past the margin."""
        ranked = self._ranked()
        shares = (ranked[: max(1, int(GOOD_SHARE * len(ranked)))] > 0).mean(axis=0).tolist()
        effects, cards = self._gains(), []
        clear = discoveries(effects, lambda gain, alpha: is_beyond(gain.estimate(alpha), margin))
        for name, count, effect, is_clear, share in zip(
            names, best, effects, clear, shares, strict=True
        ):
            gain = effect.estimate()
            verdict: Verdict | None = None
            if is_clear and gain.value > 0 and count and share >= NEARLY_ALL:
                verdict = "wanted"
            elif is_clear and gain.value < 0 and not count and share <= 1 - NEARLY_ALL:
                verdict = "unwanted"
            cards.append(PoolCard(name, count, gain, share, verdict))
        return sorted(cards, key=lambda card: (-card.count, -np.nan_to_num(card.gain.value)))

    def _gains(self) -> list[Effect]:
        """By least squares within the rounds. As the size is fixed, the gains add up to zero."""
        games = np.concatenate([one.games for one in self.rounds])
        rows = [
            _centred(np.column_stack([one.lists, one.merits]), one.games) for one in self.rounds
        ]
        counts, results = np.split(np.concatenate(rows) * games[:, None] ** 0.5, [-1], axis=1)
        with one_thread():
            solver = np.linalg.pinv(counts, 1e-9)
            gains = solver @ results
            freedom = int(np.count_nonzero(games)) - len(self.rounds) - len(gains)
            squares = (results - counts @ gains) ** 2 * len(games) / max(freedom, 1)
            errors = np.sqrt(solver**2 @ squares)
        found = np.column_stack([gains, errors]).round(9).tolist()
        return [Effect(gain + 0.0, error, freedom) for gain, error in found]


def _centred(rows: NDArray[np.number], games: Floats) -> Floats:
    centred: Floats = rows - np.average(rows, axis=0, weights=games)
    return centred
