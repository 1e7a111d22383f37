"""Is the game fair? A verdict on the seats, given only when the evidence supports one."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from reports.stats.estimates import ALPHA, MARGIN, Estimate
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
    """A side's win rate at the corrected level: two bounds, equal unless games stall."""

    seats: tuple[int, ...]
    worst: Estimate
    best: Estimate


@dataclass(frozen=True)
class Fairness:
    verdict: Verdict
    margin: float
    even: float
    sides: tuple[Side, ...]
    on_bounds: bool
    """Whether unfinished games were so common that it was judged on their going either way."""
    games_needed: int | None
    """Further games to settle an undecided verdict. None if settled, or if no number would do."""
    on_margin: bool = False
    """Whether a win rate is so near the margin that `games_needed` means little."""

    @property
    def furthest(self) -> Side:
        """The side most surely away from an even share; of two that mirror, the one ahead."""

        def distance(side: Side) -> float:
            return max(side.worst.low - self.even + 1e-9, self.even - side.best.high)

        return max(self.sides, key=distance)

    def to_dict(self) -> dict[str, Any]:
        return {
            "margin": self.margin,
            "even_share": self.even,
            "on_bounds": self.on_bounds,
            "games_needed": self.games_needed,
            "sides": [
                {"seats": list(side.seats), "low": side.worst.low, "high": side.best.high}
                for side in self.sides
            ],
        }


def judge(tally: Tally, margin: float = MARGIN) -> Fairness | None:
    """The verdict on the seats, or None for a co-operative game."""
    if tally.setting.cooperative:
        return None
    teams = tally.setting.teams
    even, alpha = 1 / len(teams), ALPHA / len(teams)
    sides = [Side(team, *tally.span(f"seat{team[0]}_win", alpha)) for team in teams]

    floor, ceiling = even - margin, even + margin
    verdict: Verdict = "undecided"
    needed, on_margin = None, False
    if all(floor <= side.worst.low and side.best.high <= ceiling for side in sides):
        verdict = "fair"
    elif any(side.worst.low > ceiling or side.best.high < floor for side in sides):
        verdict = "unfair"
    elif growth := _growth(sides, floor, ceiling, _LEAST_GAP):
        needed = _rounded_up(tally.games * (max(growth, 1) * _HEADROOM - 1))
        on_margin = growth != _growth(sides, floor, ceiling, _ON_MARGIN)
    return Fairness(verdict, margin, even, tuple(sides), tally.stalls, needed, on_margin)


def _growth(sides: list[Side], floor: float, ceiling: float, least_gap: float) -> float | None:
    """How many times the games would give a verdict, if the win rates stayed as they are."""

    def to_clear(rate: Estimate, line: float) -> float:
        reach = rate.value - rate.low if rate.value > line else rate.high - rate.value
        return (reach / max(abs(rate.value - line), least_gap)) ** 2

    outside = [to_clear(side.worst, ceiling) for side in sides if side.worst.value > ceiling]
    outside += [to_clear(side.best, floor) for side in sides if side.best.value < floor]
    if outside:
        return min(outside)
    if all(floor <= side.worst.value and side.best.value <= ceiling for side in sides):
        return max(max(to_clear(s.worst, floor), to_clear(s.best, ceiling)) for s in sides)
    return None


def _rounded_up(games: float) -> int:
    """To two significant figures."""
    step: int = 10 ** max(len(str(int(games))) - 2, 0)
    return math.ceil(games / step) * step
