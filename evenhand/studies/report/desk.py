"""What every question of the review works with: the plan, the budget and the evidence so far."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.execution.summing import BlockSummer
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import Plan, bots_for
from evenhand.plans.space import Space
from evenhand.plans.varying import varied
from evenhand.studies.compare import compare_plans
from evenhand.studies.report.budget import Budget
from evenhand.studies.sweep import sweep_points
from reports.review.evidence import Evidence
from reports.stats.comparison import Comparison
from reports.stats.estimates import MARGIN
from reports.stats.grid import Grid
from reports.stats.tally import Tally
from reports.text.phrases import assigned
from simulate.errors import InputError, PlayError
from simulate.model.streams import LARGEST_SEED


class Desk:
    """Each measurement starts at the first deal, so that an ordinary command plays it again."""

    def __init__(
        self, runner: Runner, plan: Plan, budget: Budget, evidence: Evidence, *, away: bool = False
    ) -> None:
        self.runner, self.plan, self.budget, self.evidence = runner, plan, budget, evidence
        self.summer = BlockSummer(runner, away=away)
        self.plans: dict[str, Plan] = {}
        """Of each run, by its key."""

    @property
    def alike(self) -> Plan:
        """The plan with its first player in every seat."""
        if len(self.plan.entrants) == 1:
            return self.plan
        return replace(self.plan, entrants=self.plan.entrants[:1], seats=self.plan.variant.seats)

    def with_players(self, *names: str) -> Plan:
        """One name takes every seat. Of two, the first takes one side, and the sides rotate."""
        own = {bot.name: bot for bot in self.plan.entrants}
        bots = [own.get(name) or bots_for(self.plan.game, name)[0] for name in names]
        if len(bots) == 1:
            return replace(self.alike, entrants=tuple(bots))
        seated = tuple(bots[side > 0] for side in self.plan.variant.sides)
        return replace(self.plan, entrants=seated, rotate=True)

    def command(self, plan: Plan, study: str, games: int | None, **options: object) -> str:
        margin = self.evidence.margin
        return plan.command(study, **options, margin=margin != MARGIN and margin, games=games)

    def keep(self, key: str, plan: Plan, tally: Tally) -> Tally:
        setting = replace(plan.setting, command=self.command(plan, "run", tally.games))
        self.plans[key], self.evidence.runs[key] = plan, replace(tally, setting=setting)
        return self.evidence.runs[key]

    def run(self, key: str, plan: Plan, work: float, what: str) -> Tally | None:
        """Play as many games as the work pays for. If that is too few, note `what` as unplayed."""
        games = self.budget.buy(work, [plan])
        if not games:
            self.leave(what, plan.command("run"))
            return None
        self.runner.progress.expect(plan.deals(games) * plan.match.rotations)
        return self.keep(key, plan, self.runner.tally(plan, plan.deals(games)))

    def sweep(self, plan: Plan, vary: Mapping[str, Any], work: float, what: str) -> Grid | None:
        space = Space(plan, axes_for(plan, vary))
        plans = [one for one in map(space.plan_or_reason, space.places()) if isinstance(one, Plan)]
        texts = [axis.text for axis in space.axes]
        games = self.budget.buy(work, plans) if plans else 0
        if not games:
            self.leave(what, plan.command("sweep", vary=texts))
            return None
        setting = replace(plan.setting, command=self.command(plan, "sweep", games, vary=texts))
        return Grid(setting, sweep_points(self.summer, space, games), self.evidence.margin)

    def compare(
        self, plan: Plan, changes: Mapping[str, Any], work: float, what: str
    ) -> Comparison | None:
        changed, options = varied(plan, changes), {"with": assigned(changes)}
        games = self.budget.buy(work, [plan, changed])
        if not games:
            self.leave(what, plan.command("compare", **options))
            return None
        found = compare_plans(self.summer, plan, changed, plan.deals(games), self.evidence.margin)
        command = self.command(plan, "compare", games, **options)
        return replace(found, base=replace(found.base, command=command))

    def leave(self, what: str, command: str) -> None:
        self.evidence.unplayed.append((f"{what}: the budget had no room.", command))

    @contextmanager
    def venturing(self, what: str, command: str) -> Iterator[None]:
        """A game may fail under a value that the review picked. That must not cost the rest."""
        try:
            yield
        except PlayError as fault:
            cause = " ".join(str(fault).split())
            self.evidence.unplayed.append((f"{what} makes the game fail. {cause}", command))


def playable(plan: Plan, values: Mapping[str, Any]) -> Plan | None:
    try:
        return varied(plan, values)
    except (InputError, PlayError):
        return None


def afresh(plan: Plan) -> Plan:
    """The plan on deals that nothing was picked by: two seeds share none."""
    return replace(plan, seed=(plan.seed + 1) % (LARGEST_SEED + 1))
