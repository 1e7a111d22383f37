"""From a plan to each option's figures and flag: count, screen them all, and confirm the best."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from evenhand.execution.cost import game_seconds
from evenhand.execution.drawing import drawing_of
from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan, bots_for
from evenhand.studies.choices.arrays import effect_of
from evenhand.studies.choices.barring import Lot, bar_each, screen
from evenhand.studies.choices.counting import count_offers, likes_of
from reports.stats.cards.likes import beside_likes
from reports.stats.cards.strength import CardRow, Effect, Flag, Strengths, ranked
from reports.stats.estimates import Estimate
from reports.text.phrases import players_text
from reports.text.wording import spaced
from simulate.play.options import Option
from simulate.values import plain
from simulate.watchers.options import Order
from strategies.catalog import quick_strategy

MOST_SCREENED = 200
SELDOM_TAKEN = 0.03  # Of the seats that are offered it.
BARS_A_SIDE, FORCINGS_A_SIDE = 1.5, 1.0  # That bite, in a game of the screen.
MOST_CHANCE = 1 / 3  # With more, a side would often have nothing left.
SLOWEST_SCREENER = 0.01  # Seconds a game.


class Weighing:
    """The options of one plan, which has one player."""

    def __init__(
        self, runner: Runner, plan: Plan, options: Sequence[Option], deals: int, margin: float
    ) -> None:
        """Count them. Those that are never offered are dropped."""
        self._runner, self._plan, self._margin, self._deals = runner, plan, margin, deals
        runner.progress.label = "Counting choices"
        counts = count_offers(runner, plan, range(deals), [[one] for one in options])[0]
        offered = {options[place]: own for place, own in counts.items() if own.offered.y}
        self.options, self._next_deal, self._screener = list(offered), deals, ""
        copies, kinds = Counter(one.name for one in offered), plan.game.kinds
        self.rows: dict[Option, CardRow] = {}
        for option, own in offered.items():
            kind = plain(kinds(option.kind))
            # A row of a table goes by its own name, and anything else needs its kind.
            is_told = option.table or option.name.lower().startswith(spaced(kind))
            is_plain = is_told and copies[option.name] == 1
            name = option.name if is_plain else f"{spaced(kind)} {option.name}".strip()
            row = CardRow(name, 0, own.figures(), bought=True, kind=kind)
            self.rows[option] = replace(row, subject=option.name, table=option.table)
        self._confirmed: dict[Option, Effect] = {}
        self._trial_games = 0
        self.left_out = 0
        """The options that were past the limit of the screen."""

    def _fresh(self, deals: int) -> range:
        self._next_deal += deals
        return range(self._next_deal - deals, self._next_deal)

    def screen(
        self, plan: Plan, barring: int, forcing: int, among: Collection[Option] = ()
    ) -> None:
        """Play so many deals with the options that seats take barred, and the others forced."""
        self._runner.progress.label, self._screener = "Screening", plan.entrants[0].name
        rows = {one: row for one, row in self.rows.items() if not among or one in among}
        likeliest = sorted(rows, key=lambda one: -_promise(rows[one]))
        taken = [one for one in likeliest if rows[one]["taken"].value >= SELDOM_TAKEN]
        shunned = [one for one in rows if one not in {*taken} and one.slot]
        shunned.sort(key=lambda one: -rows[one]["offered"].value)
        self.left_out = sum(max(len(part) - MOST_SCREENED, 0) for part in (taken, shunned))
        taken, shunned = taken[:MOST_SCREENED], shunned[:MOST_SCREENED]

        # An option that is seldom offered is in the lots more often, as it seldom gets in the way.
        each = BARS_A_SIDE / (sum(rows[one]["taken"].value for one in taken) or 1)
        chances = [min(each / rows[one]["offered"].value, MOST_CHANCE) for one in taken]
        lots = [Lot(1 - chance, Order.FREE, Order.BARRED) for chance in chances]
        worths = screen(self._runner, plan, self._fresh(barring), taken, lots)
        for option, worth in zip(taken, worths, strict=True):
            self.rows[option] = replace(rows[option], worth=worth.estimate())
        each = FORCINGS_A_SIDE / max(len(shunned), 1)
        chances = [min(each / rows[one]["offered"].value, MOST_CHANCE) for one in shunned]
        lots = [Lot(chance, Order.FORCED, Order.FREE) for chance in chances]
        gains = screen(self._runner, plan, self._fresh(forcing), shunned, lots)
        for option, gain in zip(shunned, gains, strict=True):
            figures = {**rows[option].figures, "forced": gain.estimate()}
            self.rows[option] = replace(rows[option], figures=figures)

    def candidates(self, *, only_suspects: bool = False) -> list[Option]:
        """Those that may be too strong, and then the others that seem to be worth something."""
        rows = dict(zip(self.options, self._judged(), strict=True))

        def excess(option: Option) -> float:
            row = rows[option]
            return row.worth.value - row.worth.reach / 2 - row.usual

        suspects = [one for one in rows if excess(one) > self._margin]
        others = [one for one in rows if rows[one].worth.high > self._margin and not only_suspects]
        others.sort(key=lambda one: -rows[one].worth.value)
        return list(dict.fromkeys([*sorted(suspects, key=excess, reverse=True), *others]))

    def confirm(self, plan: Plan, options: Sequence[Option], games: int) -> None:
        """On fresh deals, since they were picked for their results."""
        if options:
            self._runner.progress.label = "Confirming"
            deals = self._fresh(-(-games // len(plan.setting.teams)))
            self._trial_games = len(deals) * len(plan.setting.teams)
            for one, sums in zip(
                options, bar_each(self._runner, plan, deals, options), strict=True
            ):
                self._confirmed[one] = worth = effect_of(sums.loss)
                self.rows[one] = replace(self.rows[one], worth=worth.estimate(), confirmed=True)

    def _judged(self) -> list[CardRow]:
        worths = [self._confirmed.get(option, Effect()) for option in self.options]
        likes = likes_of(self._plan, self.options)
        return beside_likes(list(self.rows.values()), likes, worths, self._margin)

    def strengths(self) -> Strengths:
        plan, tables = self._plan, {one.cls: name for name, one in self._plan.game.tables.items()}
        rows = [replace(row, flag=_flag(row, self._margin)) for row in self._judged()]
        boards = [
            drawing_of(board, [tables[table] for table in board.cls.TABLES])
            for board in plan.variant.boards.values()
        ]
        return Strengths(
            sorted(ranked(rows), key=lambda row: not row.too_strong),
            self._deals * plan.match.rotations,
            players_text(plan.setting),
            plan.setting.result,
            self._margin,
            Estimate(),
            0.0,
            False,
            self._trial_games,
            noun="option",
            boards=[one for one in boards if {*one.tables} & {row.table for row in rows}],
            screener=self._screener,
        )


def _promise(row: CardRow) -> float:
    sureness = np.fmax(row["at_first_chance"].value, row["preferred"].value)
    return float((row["taken"].value + sureness) * row["offered"].value ** 0.25)


def _flag(row: CardRow, margin: float) -> Flag | None:
    if row.too_strong:
        return "strong"
    if row["taken"].high < 2 * SELDOM_TAKEN and row["taken"].value < SELDOM_TAKEN and row.subject:
        return "never worth it" if row["forced"].high < margin else "never taken"
    return None


def screening_plan(runner: Runner, plan: Plan) -> Plan:
    """With the plan's player if that is quick, or else the one that it follows, or a quick one."""
    own = plan.entrants[0].actual
    if game_seconds(runner, plan) <= SLOWEST_SCREENER and not own.adviser:
        return plan
    (quick,) = bots_for(plan.game, quick_strategy(plan.game))
    plans = [replace(plan, entrants=(own.adviser or quick,), seats=plan.variant.seats), plan]
    return min(plans, key=lambda one: game_seconds(runner, one))
