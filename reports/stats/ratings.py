"""From the matches of a tournament to ratings, cycles and the equilibrium mix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from reports.stats.claims import discoveries, is_beyond
from reports.stats.estimates import ALPHA, Estimate, Floats, Ratio, around
from reports.stats.setting import Setting

ELO = 400 / math.log(10)
GROUPS = 100
RESAMPLES = 200


@dataclass(frozen=True, eq=False)
class Showing:
    """How one side fared, summed over deals. Showings add up."""

    win: Ratio
    unfinished: Ratio
    score: Ratio
    groups: Floats
    """Wins in fixed groups of deals, an unfinished game counting as an even share.

    Where the goal is a score, they are its merits instead.
    All matches share their deals, and the groups keep what they have in common.
    """

    @classmethod
    def of(
        cls,
        wins: Floats,
        scores: Floats,
        even: float,
        first_deal: int = 0,
        merits: Floats | None = None,
    ) -> Self:
        """From a row for each deal and a column for each seating. An unfinished win is NaN.

        Where the goal is a score, `merits` is how much better than even it was, or for a lone team
        the score itself, signed so that more is better.
        """
        deals, seatings = wins.shape
        finished, scored = ~np.isnan(wins), ~np.isnan(scores)
        group = (first_deal + np.arange(deals)) % GROUPS
        merits = np.where(finished, wins, even) if merits is None else merits
        return cls(
            Ratio.of(np.nansum(wins, 1), finished.sum(1)),
            Ratio.of(seatings - finished.sum(1), seatings),
            Ratio.of(np.nansum(scores, 1), scored.sum(1)),
            np.bincount(group, merits.mean(1), GROUPS).astype(np.float64),
        )

    def __add__(self, other: "Showing") -> "Showing":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Showing(*(own + theirs for own, theirs in pairs))


class Standing(NamedTuple):
    player: int
    rating: Estimate


@dataclass(frozen=True, eq=False)
class League:
    """A tournament's records, and what follows from them. Players go by their place in `names`."""

    names: Sequence[str]
    sides: int
    records: dict[tuple[int, int], Showing]
    """Of one side of a player against a table of a rival. A lone team is its own rival."""
    for_score: bool = False
    has_even_share: bool = True

    @classmethod
    def of(
        cls, setting: Setting, names: Sequence[str], records: dict[tuple[int, int], Showing]
    ) -> Self:
        return cls(names, len(setting.teams), records, setting.for_score, setting.has_even_share)

    def result(self, player: int, rival: int) -> Estimate:
        """A player's win rate against a rival, or its mean score if that is the goal."""
        record = self.records[player, rival]
        return record.score.mean() if self.for_score else record.win.share()

    @cached_property
    def even(self) -> float:
        """The result of a player that is as good as its rivals."""
        if self.has_even_share:
            return 1 / self.sides
        if self.for_score:
            return float(np.mean([record.score.value for record in self.records.values()]))
        return float((self._wins.mean() * self.deals + 0.5) / (self.deals + 1))

    @property
    def cooperative(self) -> bool:
        return self.sides == 1

    @property
    def deals(self) -> int:
        return next(iter(self.records.values())).unfinished.deals

    @property
    def games(self) -> int:
        """In each match."""
        return self.deals * self.sides

    @property
    def matches_played(self) -> int:
        """With two sides, one match gives both players' records."""
        return len(self.records) // (2 if self.sides == 2 else 1)

    @cached_property
    def standings(self) -> list[Standing]:
        """Best first. A team's rating is its result, and its score breaks a tie of win rates."""
        players = range(len(self.names))
        if self.cooperative and self.for_score:
            ratings = [self.result(player, player) for player in players]
            merit = [self._wins[[self._rows[player, player]]] for player in players]
        elif self.cooperative:
            teams = [self.records[player, player] for player in players]
            # A team that does not finish has not won, or stalling would pay.
            wins = [team.win.filled(0, self.deals, 1) for team in teams]
            ratings = [win.share() for win in wins]
            merit = [np.nan_to_num((wins[one].value, teams[one].score.value)) for one in players]
        else:
            (strengths, spread), scale = (
                (self._score_fit, 1) if self.for_score else (self._fit, ELO)
            )
            errors = np.sqrt(np.diag(spread))
            ratings = [
                around(float(strengths[player]), float(errors[player]), self._groups).scaled(scale)
                for player in players
            ]
            merit = [strengths[[player]].round(9) for player in players]
        order = sorted(players, key=lambda player: tuple(-merit[player]))
        return [Standing(player, ratings[player]) for player in order]

    def edge(self, player: int, rival: int, alpha: float = ALPHA) -> Estimate:
        """How much better a player did against a rival than the rival did against it."""
        return around(*self._edge(player, rival), self._groups, alpha)

    @cached_property
    def beats(self) -> frozenset[tuple[int, int]]:
        """Each (winner, loser) that stands after false-discovery control over all pairs."""
        pairs = list(combinations(range(len(self.names)), 2))
        found = discoveries(pairs, lambda pair, alpha: is_beyond(self.edge(*pair, alpha), 0))
        return frozenset(
            pair if self.edge(*pair).value > 0 else (pair[1], pair[0])
            for pair, stands in zip(pairs, found, strict=True)
            if stands
        )

    @cached_property
    def cycles(self) -> list[tuple[int, ...]]:
        """Rings in which each beats the next: the shortest through each win, the clearest first."""
        from scipy.sparse.csgraph import shortest_path

        graph = np.zeros((len(self.names),) * 2)
        for pair in self.beats:
            graph[pair] = 1
        steps, previous = shortest_path(graph, unweighted=True, return_predecessors=True)
        rank = {standing.player: place for place, standing in enumerate(self.standings)}
        rings = set()
        for winner, loser in self.beats:
            if np.isfinite(steps[loser, winner]):
                ring = [winner]
                while ring[0] != loser:
                    ring.insert(0, int(previous[loser, ring[0]]))
                start = ring.index(min(ring, key=rank.__getitem__))
                rings.add((*ring[start:], *ring[:start]))

        def weakest_link(ring: tuple[int, ...]) -> float:
            return min(self._edge(ring[place - 1], one)[0] for place, one in enumerate(ring))

        return sorted(rings, key=lambda ring: (len(ring), -weakest_link(ring), ring))

    @cached_property
    def mix(self) -> list[Estimate]:
        """Each player's share of the mix that no player beats. Empty for a co-operative game."""
        if self.cooperative:
            return []
        shares = equilibrium(self._edges(self._wins), central=True)
        if self._groups < 2:
            return [Estimate(float(share), 0.0, 1.0) for share in shares]
        # Tables that these deals could as well have given. The seed is fixed, so the result is.
        rng = np.random.default_rng(0)
        swings = rng.standard_normal((RESAMPLES, self._noise.shape[1])) @ self._noise.T
        mixes = [equilibrium(self._edges(self._wins + swing)) for swing in swings]
        lows, highs = np.quantile(mixes, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
        return [
            Estimate(share, min(low, share), max(high, share))
            for share, low, high in np.column_stack([shares, lows, highs]).tolist()
        ]

    @property
    def _groups(self) -> int:
        return min(GROUPS, self.deals)

    @cached_property
    def _rows(self) -> dict[tuple[int, int], int]:
        return {pair: row for row, pair in enumerate(self.records)}

    @cached_property
    def _wins(self) -> Floats:
        return np.array([record.groups.sum() / self.deals for record in self.records.values()])

    @cached_property
    def _noise(self) -> Floats:
        """A row for each record. The product of two rows is the covariance of their win rates."""
        groups = self._groups
        sums = np.array([record.groups[:groups] for record in self.records.values()])
        sizes = (self.deals - np.arange(groups) + GROUPS - 1) // GROUPS
        seen = (sums - np.outer(self._wins, sizes)) * math.sqrt(groups / max(1, groups - 1))
        # However alike the deals were, the next could differ, so no interval has zero width.
        unseen = np.eye(len(sums)) * (0.75 if self.sides == 2 else 0.55)
        if self.for_score:
            errors = [record.score.error for record in self.records.values()]
            unseen *= 2 * np.nan_to_num(max(errors)) * math.sqrt(self.deals)
        return np.hstack([seen, unseen]) / self.deals

    def _edge(self, player: int, rival: int) -> tuple[float, float]:
        pairs = [(player, rival), (rival, player)]
        own, theirs = (
            self._rows[(one, one) if self.cooperative else (one, two)] for one, two in pairs
        )
        error = np.linalg.norm(self._noise[own] - self._noise[theirs])
        return float(self._wins[own] - self._wins[theirs]), float(error)

    def _edges(self, wins: Floats) -> Floats:
        table = np.zeros((len(self.names),) * 2)
        table[tuple(np.array(list(self.records)).T)] = wins
        return table - table.T

    @cached_property
    def _design(self) -> Floats:
        """A row for each record: 1 for its player, and -1 for its rival."""
        players = np.eye(len(self.names))
        return np.array([players[player] - players[rival] for player, rival in self.records])

    @cached_property
    def _score_fit(self) -> tuple[Floats, Floats]:
        """Strengths in score by least squares, with a mean of zero, and their covariance."""
        solver = np.linalg.pinv(self._design)
        swings = solver @ self._noise
        return solver @ self._wins, swings @ swings.T

    @cached_property
    def _fit(self) -> tuple[Floats, Floats]:
        """Bradley-Terry strengths in log odds, with a mean of zero, and their covariance."""
        from scipy.optimize import root
        from scipy.special import expit

        design = self._design
        # Half a deal each way keeps the rating of an unbeaten player finite.
        wins = (self._wins * self.deals + self.even) / (self.deals + 1)
        outnumbered = math.log(1 / self.even - 1)

        def slope_and_curvature(strengths: Floats) -> tuple[Floats, Floats]:
            expected = expit(design @ strengths - outnumbered)
            curvature = design.T @ (design * (expected * (1 - expected))[:, None])
            # The ratings' common level is free. Adding their sum pins their mean at zero.
            return design.T @ (expected - wins) + strengths.sum(), curvature + 1

        fit = root(slope_and_curvature, np.zeros(len(self.names)), method="lm", jac=True, tol=1e-14)
        strengths = fit.x
        swings = np.linalg.solve(slope_and_curvature(strengths)[1], design.T) @ self._noise
        return strengths, swings @ swings.T


def equilibrium(edges: Floats, *, central: bool = False) -> Floats:
    """A mix of rows that no column has an edge over. `central` averages them if there are many."""
    from scipy.optimize import linprog

    players = np.eye(len(edges))
    if (is_best := (edges + players > 1e-12).all(1)).any():
        return np.asarray(is_best, np.float64)
    scaled = edges / max(np.abs(edges).max(), 1e-9)
    mixes: list[Any] = [
        linprog(-favoured, scaled, np.zeros(len(edges)), np.ones((1, len(edges))), [1]).x
        for favoured in (players if central else players[:1])
    ]
    # A player with no place in any mix has no say, or an arbitrary mix would count twice.
    voting = [mix for player, mix in enumerate(mixes) if mix[player] > 1e-9 or not central]
    return np.asarray(np.clip(np.mean(voting, axis=0), 0, 1) + 0.0, np.float64)
