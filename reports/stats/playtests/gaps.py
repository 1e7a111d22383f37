"""How far testers are from bots in each figure, and whether luck can explain that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reports.stats.claims import discoveries
from reports.stats.estimates import ALPHA, Estimate, Ratio, around, critical, wilson
from reports.stats.playtests.figures import Sums
from reports.stats.playtests.results import AGREE, CANNOT_TELL, DIFFER, Compared, Figure

SHARE_THAT_MATTERS = 0.1
DEVIATIONS_THAT_MATTER = 0.5
FEWEST_FOR_NORMAL = 5


@dataclass(frozen=True)
class Gap:
    figure: Figure
    plays: int
    people: Estimate
    bots: Estimate = Estimate()  # noqa: RUF009
    error: float = math.nan
    """The standard error of their difference."""
    matters: float = math.nan
    """The difference that the plays must be enough to show, for the two to be said to agree."""

    def excess(self, alpha: float) -> float:
        """The difference, as a multiple of the most that luck explains at this level."""
        # A few plays may have any distribution, and Chebyshev's bound holds for all.
        errors = critical(alpha) if self.plays >= FEWEST_FOR_NORMAL else alpha**-0.5
        return (self.people.value - self.bots.value) / (errors * self.error)


def gaps(people: Sequence[Sums], bots: Sequence[Sums]) -> list[Gap]:
    """For each figure that the people have, from their sums and the bots' at each set-up."""
    found = []
    for figure in dict.fromkeys(figure for sums in people for figure in sums):
        pairs = [
            (logged[figure], played.get(figure, Ratio()))
            for logged, played in zip(people, bots, strict=True)
            if figure in logged
        ]
        if usable := [(logged, played) for logged, played in pairs if played.deals > 1]:
            found.append(_gap(figure, usable))
        else:
            total = sum((logged for logged, _ in pairs), Ratio())
            found.append(Gap(figure, total.deals, _estimate(figure, total)))
    return found


def _estimate(figure: Figure, sums: Ratio) -> Estimate:
    return sums.share() if figure.unit == "share" else sums.mean()


def _gap(figure: Figure, pairs: Sequence[tuple[Ratio, Ratio]]) -> Gap:
    """Each set-up counts as much for the bots as it does for the people."""
    people, beyond = Ratio(), Ratio()
    for logged, played in pairs:
        people, beyond = people + logged, beyond + _less(logged, played.value)
    value = variance = by_luck = thinness = 0.0
    for logged, played in pairs:
        weight = logged.x / people.x
        value += weight * played.value
        variance += (weight * played.error) ** 2
        by_luck += (weight * played.error) ** 2 * played.deals / logged.deals
        thinness += weight**2 / played.deals
    bots = around(value, math.sqrt(variance), math.inf)
    if figure.unit == "share":
        value = min(value, 1.0)
        trials = value * (1 - value) / variance if variance and value < 1 else 1 / thinness
        bots, matters = wilson(value * trials, trials), SHARE_THAT_MATTERS
    else:
        deviation = value if figure.unit == "spread" else math.sqrt(by_luck * people.deals)
        size = max(abs(value), abs(people.value), 1e-9)
        matters = max(DEVIATIONS_THAT_MATTER * deviation, size / 100)
    # Each spread is too small on one side of a skewed figure, so the larger is taken.
    by_plays = max(by_luck, beyond.error**2 if people.deals > 1 else 0)
    # The floor keeps a very long log from finding differences that nobody would notice.
    error = max(math.sqrt(by_plays + variance), matters / 10)
    return Gap(figure, people.deals, _estimate(figure, people), bots, error, matters)


def _less(sums: Ratio, mean: float) -> Ratio:
    """The sums with `mean` taken from every result."""
    squares = sums.yy - 2 * mean * sums.xy + mean * mean * sums.xx
    y, xy = sums.y - mean * sums.x, sums.xy - mean * sums.xx
    return Ratio(sums.deals, y, sums.x, max(squares, 0.0), xy, sums.xx)


def _verdicts(family: Sequence[Gap]) -> list[tuple[str, int | None]]:
    """Each with the plays that would tell, if these cannot."""
    found: list[tuple[str, int | None]] = []
    differing = discoveries(family, lambda gap, alpha: abs(gap.excess(alpha)) > 1)
    for gap, differs in zip(family, differing, strict=True):
        reach = critical() * gap.error
        if gap.figure.unit == "share":
            reach = max(reach, (gap.people.high - gap.people.low) / 2)
        if differs or not gap.bots.known:
            found.append((DIFFER if differs else CANNOT_TELL, None))
        elif reach <= gap.matters and abs(gap.excess(ALPHA)) <= 1:
            found.append((AGREE, None))
        else:
            # A difference that is all but shown needs about as many plays again.
            growth = (reach / gap.matters) ** 2 if reach > gap.matters else 2
            found.append((CANNOT_TELL, _roughly(gap.plays * growth, more_than=gap.plays)))
    return found


def _roughly(plays: float, more_than: int) -> int:
    step = max(10 ** int(math.log10(plays)) // 2, 5)
    return int(max(round(plays / step), more_than // step + 1) * step)


def judged(given: Sequence[Gap], matched: Sequence[Gap]) -> list[Compared]:
    """The figures beside the player that was given, and beside that at the matched skill."""
    found = []
    rows = zip(given, _verdicts(given), matched, _verdicts(matched), strict=True)
    for gap, (verdict, needed), nearest, (matched_verdict, _) in rows:
        people, bots, alike = (
            _shown(gap.figure, one) for one in (gap.people, gap.bots, nearest.bots)
        )
        found.append(
            Compared(gap.figure, gap.plays, people, bots, verdict, needed, alike, matched_verdict)
        )
    return found


def _shown(figure: Figure, estimate: Estimate) -> Estimate:
    """A spread is tested as a variance, and shown as a standard deviation."""
    if figure.unit != "spread" or not estimate.value > 0:
        return estimate
    # On a scale of logarithms, as a variance cannot be below zero.
    value, factor = math.sqrt(estimate.value), math.exp(estimate.reach / estimate.value / 2)
    return Estimate(value, value / factor, value * factor)
