"""Is the game fair? A verdict on the seats, given only when the evidence supports one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from reports.stats.estimates import ALPHA, MARGIN, Estimate
from reports.stats.figures import dealt_teams
from reports.stats.tally import Tally

Verdict = Literal["fair", "unfair", "undecided"]

# A win rate exactly on the margin would need endless games. Plan as if it were this far off.
_LEAST_GAP = 1e-4
# Any nearer, and a win rate that is given to a tenth of a point reads as the margin itself.
_ON_MARGIN = 5e-4
# Intervals shrink a little more slowly than the square root of the games.
_HEADROOM = 1.1


@dataclass(frozen=True)
class Side:
    """A side's result at the corrected level: two bounds, equal unless games stall."""

    seats: tuple[int, ...]
    """Empty for a team that is dealt."""
    worst: Estimate
    best: Estimate
    even: float
    holder: str
    """How its figures' names begin: `seat0`, or `team_crew`."""

    @property
    def is_above(self) -> bool:
        """Whether its result is higher than an even one, which for a low score is worse."""
        return self.worst.value > self.even

    @property
    def distance(self) -> float:
        """The least that it may be from an even result. It is negative if it may be even."""
        return max(self.worst.low - self.even, self.even - self.best.high)


@dataclass(frozen=True)
class Fairness:
    verdict: Verdict
    margin: float
    even: float
    """For a seat."""
    sides: tuple[Side, ...]
    on_bounds: bool
    """Whether unfinished games were so common that it was judged on their going either way."""
    games_needed: int | None
    """Further games to settle an undecided verdict. None if settled, or if no number would do."""
    on_margin: bool = False
    """Whether a result is so near the margin that `games_needed` means little."""
    teams: tuple[Side, ...] = ()
    """Those that are dealt. The verdict is on them as well as on the seats."""
    sign: int = 1

    @property
    def furthest(self) -> Side:
        """The side most surely away from an even result; of two that mirror, the one ahead."""
        return self.furthest_of((*self.sides, *self.teams))

    def furthest_of(self, sides: Sequence[Side]) -> Side:
        return max(sides, key=lambda side: side.distance + 1e-9 * self.is_ahead(side))

    def is_ahead(self, side: Side) -> bool:
        return side.is_above == (self.sign > 0)

    def to_dict(self) -> dict[str, Any]:
        def bounds(side: Side) -> dict[str, float]:
            return {"low": side.worst.low, "high": side.best.high}

        found = {
            "margin": self.margin,
            "even_share": self.even,
            "on_bounds": self.on_bounds,
            "games_needed": self.games_needed,
            "sides": [{"seats": list(side.seats), **bounds(side)} for side in self.sides],
        }
        teams = [{"team": one.holder, "even_share": one.even, **bounds(one)} for one in self.teams]
        return found | ({"teams": teams} if teams else {})


def judge(tally: Tally, margin: float = MARGIN) -> Fairness | None:
    """The verdict on the seats, and on any teams that are dealt. None for a co-operative game."""
    setting = tally.setting
    if setting.cooperative:
        return None
    dealt = [team for team in dealt_teams(setting) if tally.result(team).known]
    alpha = ALPHA / (len(setting.teams) + len(dealt))
    seats = [_side(tally, team, f"seat{team[0]}", alpha) for team in setting.teams]
    teams = [_side(tally, (), team, alpha) for team in dealt]
    sides = seats + teams

    verdict: Verdict = "undecided"
    needed, on_margin = None, False
    scale = margin / MARGIN if setting.for_score and margin else 1
    if tally.undeclared_teams:
        pass  # The wins are split as if they were ties, so they cannot be judged.
    elif all(s.even - margin <= s.worst.low and s.best.high <= s.even + margin for s in sides):
        verdict = "fair"
    elif any(s.worst.low > s.even + margin or s.best.high < s.even - margin for s in sides):
        verdict = "unfair"
    elif growth := _growth(sides, margin, _LEAST_GAP * scale):
        needed = _rounded_up(tally.games * (max(growth, 1) * _HEADROOM - 1))
        on_margin = growth != _growth(sides, margin, _ON_MARGIN * scale)
    on_bounds = tally.stalls and not setting.for_score
    return Fairness(
        verdict,
        margin,
        seats[0].even,
        tuple(seats),
        on_bounds,
        needed,
        on_margin,
        tuple(teams),
        setting.sign,
    )


def _side(tally: Tally, seats: tuple[int, ...], holder: str, alpha: float) -> Side:
    setting, even = tally.setting, tally.even(holder)
    if setting.has_even_share:
        return Side(seats, *tally.span(f"{holder}_win", alpha), even, holder)
    # The even result is measured in the same games, so the interval is that of the difference.
    edge = tally.over_even(holder, alpha).scaled(setting.sign)
    stalled = tally.unfinished.value * (tally.stalls and not setting.for_score)
    worst, best = (
        edge.scaled(1 - stalled).shifted(even + stalled * (win - even)) for win in (0, 1)
    )
    return Side(seats, worst, best, even, holder)


def _growth(sides: list[Side], margin: float, least_gap: float) -> float | None:
    """How many times the games would give a verdict, if the results stayed as they are."""

    def to_clear(rate: Estimate, line: float) -> float:
        reach = rate.value - rate.low if rate.value > line else rate.high - rate.value
        return (reach / max(abs(rate.value - line), least_gap)) ** 2

    if not all(side.worst.reach >= 0 for side in sides):
        return None
    lines = [(side, side.even - margin, side.even + margin) for side in sides]
    outside = [to_clear(s.worst, ceiling) for s, _, ceiling in lines if s.worst.value > ceiling]
    outside += [to_clear(s.best, floor) for s, floor, _ in lines if s.best.value < floor]
    if outside:
        return min(outside)
    if all(floor <= s.worst.value and s.best.value <= ceiling for s, floor, ceiling in lines):
        return max(max(to_clear(s.worst, low), to_clear(s.best, high)) for s, low, high in lines)
    return None


def _rounded_up(games: float) -> int:
    """To two significant figures."""
    step: int = 10 ** max(len(str(int(games))) - 2, 0)
    return math.ceil(games / step) * step
