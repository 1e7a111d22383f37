"""Whether a patch only works because the players stop taking a card that it changes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.plans.space import Space, at_point
from reports.stats.aims import UnusedCard
from reports.stats.estimates import Floats
from simulate.decks.schema import copies
from simulate.watchers.card_takes import TAKES_WATCHER, Take, TakeCounts

MOST_DEALS, FEWEST_DEALS = 500, 100
LEAST_SHARE = 0.1
"""A card that is taken less often than this, of what it was, has dropped out of play."""
FEWEST_TAKES = 25
"""Of so many, none at all would not be left by luck."""
_USES = [Take.GAINED, Take.PLAYED, Take.NAMED]


class UsageCheck:
    """Counts how often cards are taken at a point, and in the game as it was given."""

    def __init__(self, runner: Runner, space: Space, deals: int) -> None:
        self._runner, self._space = runner, space
        self._deals = min(max(deals, FEWEST_DEALS), MOST_DEALS)
        self._cards = {axis.name: card for axis in space.axes if (card := axis.variable.card)}
        self._counts: dict[Plan, dict[str, Floats]] = {}

    def dropped(self, plan: Plan, changes: Mapping[str, Any]) -> Iterator[UnusedCard]:
        """The changed cards that were taken, and that now all but never are."""
        for card, before, after in self._compared(plan, changes, list(changes)):
            for use in _USES:
                if (
                    before[use] * self._deals >= FEWEST_TAKES
                    and after[use] < LEAST_SHARE * before[use]
                ):
                    yield UnusedCard(card, changes, float(before[use]), float(after[use]))
                    break

    def never_taken(self, plan: Plan, changes: Mapping[str, Any]) -> Iterator[UnusedCard]:
        """The changed cards that moves name but nobody takes. With no change, all varied ones."""
        for card, before, after in self._compared(plan, changes, list(changes or self._cards)):
            if (before + after)[Take.OFFERED] and not (before + after)[_USES].any():
                yield UnusedCard(card, changes, 0, 0)

    def _compared(
        self, plan: Plan, changes: Mapping[str, Any], names: list[str]
    ) -> Iterator[tuple[str, Floats, Floats]]:
        """Each named cell's card, with its counts in a game, before and after."""
        cards = dict.fromkeys(self._cards[name] for name in names if name in self._cards)
        if cards:
            with at_point(changes):
                before, after = self._counted(self._space.typical), self._counted(plan)
            for card in (card for card in cards if card in before and card in after):
                # Fewer copies are taken less often, and that is no fault.
                fewer = _share_left(self._space.typical, plan, card)
                yield card, before[card] * fewer, after[card]

    def _counted(self, plan: Plan) -> dict[str, Floats]:
        if plan not in self._counts:
            task = Task(
                [plan], range(self._deals), takes, watcher=TAKES_WATCHER, recorder=_recorder
            )
            games = self._deals * plan.match.rotations
            self._counts[plan] = {card: n / games for card, n in self._runner.sum(task).items()}
        return self._counts[plan]


def takes(batch: Batch) -> dict[str, Floats]:
    """By each card's name, and by `Take`."""
    rows = zip(batch.plan.variant.rows, batch.recorder.counts, strict=True)
    return {str(row["name"]): np.array(counts, np.float64) for row, counts in rows}


def _recorder(plan: Plan, deals: range) -> TakeCounts:
    return TakeCounts(plan.variant)


def _share_left(before: Plan, after: Plan, card: str) -> float:
    """Of a card's copies: those in the seats' lists, or if it is in none, those in the deck."""

    def counted(plan: Plan) -> tuple[int, int]:
        rows, lists = plan.variant.rows, plan.variant.lists.values()
        number = [row["name"] for row in rows].index(card)
        return sum(counts[number] for counts in lists), copies(rows[number])

    pairs = zip(counted(before), counted(after), strict=True)
    return next((min(now / was, 1) for was, now in pairs if was), 0)
