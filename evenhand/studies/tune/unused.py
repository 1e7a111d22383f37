"""Whether a patch only works because the players stop taking something that it changes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.plans.space import Space, at_point
from evenhand.studies.cards.recording import Records
from evenhand.studies.choices.counting import count_offers
from reports.stats.aims import UnusedCard
from reports.stats.estimates import Floats
from simulate.decks.schema import copies
from simulate.model.sheets import DECK
from simulate.play.options import Option, row_options
from simulate.watchers.card_records import Count

MOST_DEALS, FEWEST_DEALS = 500, 100
LEAST_SHARE = 0.1
"""A row that is taken less often than this, of what it was, has dropped out of play."""
FEWEST_TAKES = 25
"""With fewer takes before the change, a fall to none could be chance."""
CHOSEN, GAINED, PLAYED, OFFERED = range(4)
Row = tuple[str, str]
"""A table, and a name in it."""


class UsageCheck:
    """Counts how often rows are taken at a point, and in the game as it was given."""

    def __init__(self, runner: Runner, space: Space, deals: int) -> None:
        self._runner, self._space = runner, space
        self._deals = min(max(deals, FEWEST_DEALS), MOST_DEALS)
        self._rows = {axis.name: cell[:2] for axis in space.axes if (cell := axis.variable.cell)}
        self._counts: dict[Plan, dict[Row, Floats]] = {}

    def dropped(self, plan: Plan, changes: Mapping[str, Any]) -> Iterator[UnusedCard]:
        """The changed rows that were taken, and that now all but never are."""
        for name, before, after in self._compared(plan, changes, list(changes)):
            fallen = (before * self._deals >= FEWEST_TAKES) & (after < LEAST_SHARE * before)
            for use in np.flatnonzero(fallen[:OFFERED])[:1]:
                yield UnusedCard(name, changes, float(before[use]), float(after[use]))

    def never_taken(self, plan: Plan, changes: Mapping[str, Any]) -> Iterator[UnusedCard]:
        """The changed rows that moves name but nobody takes. With no change, all varied ones."""
        for name, before, after in self._compared(plan, changes, list(changes or self._rows)):
            if (before + after)[OFFERED] and not (before + after)[:OFFERED].any():
                yield UnusedCard(name, changes, 0, 0)

    def _compared(
        self, plan: Plan, changes: Mapping[str, Any], cells: list[str]
    ) -> Iterator[tuple[str, Floats, Floats]]:
        """Each cell's row, with its counts in a game, before and after."""
        if rows := dict.fromkeys(self._rows[cell] for cell in cells if cell in self._rows):
            with at_point(changes):
                before, after = self._counted(self._space.typical), self._counted(plan)
            for table, name in (row for row in rows if row in before and row in after):
                # Fewer copies are taken less often, and that is no fault.
                fewer = _share_left(self._space.typical, plan, name) if table == DECK else 1
                yield name, before[table, name] * fewer, after[table, name]

    def _counted(self, plan: Plan) -> dict[Row, Floats]:
        if plan not in self._counts:
            options: dict[Row, list[Option]] = {}
            for one in row_options(plan.variant):
                row = plan.variant.sheets[one.table].rows[one.number]
                options.setdefault((one.table, str(row["name"])), []).append(one)
            options = {row: own for row, own in options.items() if row in self._rows.values()}
            counts = {row: np.zeros(OFFERED + 1) for row in self._rows.values()}
            if options:
                offers = count_offers(self._runner, plan, range(self._deals), [*options.values()])
                for key, own in zip(options, offers[0].values(), strict=True):
                    counts[key][[CHOSEN, OFFERED]] = own.times.y, own.offered.y
            if any(table == DECK for table, _ in counts):
                cards = Records(self._runner, plan, self._deals).counts.sum(axis=0)
                for card, moved in zip(plan.variant.rows, cards, strict=True):
                    own_counts = counts.setdefault((DECK, str(card["name"])), np.zeros(OFFERED + 1))
                    own_counts[[GAINED, PLAYED]] = moved[[Count.TAKEN, Count.PLAYS]]
            games = self._deals * plan.match.rotations
            self._counts[plan] = {row: own / games for row, own in counts.items()}
        return self._counts[plan]


def _share_left(before: Plan, after: Plan, card: str) -> float:
    """Of a card's copies: those in the seats' lists, or if it is in none, those in the deck."""

    def counted(plan: Plan) -> tuple[int, int]:
        rows, lists = plan.variant.rows, plan.variant.lists.values()
        if card not in (names := [row["name"] for row in rows]):  # It has no copies left.
            return 0, 0
        number = names.index(card)
        return sum(counts[number] for counts in lists), copies(rows[number])

    pairs = zip(counted(before), counted(after), strict=True)
    return next((min(now / was, 1) for was, now in pairs if was), 0)
