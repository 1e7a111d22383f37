"""What every part of the review works with: the plan, the budget and the evidence so far."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.execution.training import learners
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import TRAININGS, Plan, bots_for
from evenhand.plans.space import Space
from evenhand.plans.varying import varied
from evenhand.studies.compare import compare_plans
from evenhand.studies.report.budget import MOST_TRAINING, USUAL_TRAINING, Budget
from evenhand.studies.sweep import sweep_points
from reports.review.evidence import Change, CommandLine, Evidence, Part, Run, Unplayed
from reports.stats.estimates import MARGIN
from reports.stats.grid import Grid
from reports.stats.tally import Tally
from reports.text.phrases import assigned
from simulate.errors import InputError, PlayError
from simulate.model.streams import LARGEST_SEED
from simulate.values import plain

LEAST_EFFORT = 0.001
UNADAPTED = (
    "The review had no room to adapt its learned players to every change of rules that it tried, "
    "so some were played as they first learned. The command for such a figure does adapt them."
)


@dataclass
class Reviewer:
    """Each measurement starts at the first deal, so that an ordinary command plays it again."""

    runner: Runner
    plan: Plan
    budget: Budget
    evidence: Evidence
    plans: dict[int, Plan] = field(default_factory=dict)
    """Of each run, by its number."""
    stand_in: str | None = None
    """The strongest player that needs no training, unless that is a general one."""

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

    def affordable(self, plan: Plan, work: float, sizes: int = 0, variants: int = 0) -> Plan:
        """The plan, with another player if its own cannot be trained for half of the work.

        It is to be played at so many other table sizes, and under so many other rules.
        """
        if not (bots := learners(plan)):
            return plan
        lessons = sizes + variants * TRAININGS * self.budget.adapting_share
        seed = bots[0].setting("seed")
        usual = USUAL_TRAINING * bots[0].setting("effort")
        if self.budget.training([plan]) + lessons * usual <= work / 2:
            return plan
        effort = work / 2 / USUAL_TRAINING / (1 + lessons)
        (bot,) = bots_for(plan.game, (not seed and self.stand_in) or learned_name(effort, seed))
        return replace(plan, entrants=(bot,), seats=plan.variant.seats)

    def comparable(self, plan: Plan, changes: Iterable[Mapping[str, Any]], work: float) -> Plan:
        """The plan for comparing these changes: its players adapt to all of them, or to none."""
        plan = plan.for_comparing()
        if not (plan.trainings and learners(plan)):
            return plan
        changed = [one for values in changes if (one := playable(plan, values))]
        if self.budget.training(changed) <= MOST_TRAINING * work:
            return plan
        self.runner.notify([UNADAPTED])
        return plan.unadapted()

    def at_even_odds(self, plan: Plan) -> Plan:
        return plan.changed(self.evidence.difficulty.even_odds)

    def command(self, plan: Plan, study: str, games: int | None, **options: object) -> CommandLine:
        margin = None if self.evidence.margin == MARGIN else self.evidence.margin
        return CommandLine(plan.command(study, **options, margin=margin), games)

    def add_run(self, part: Part, plan: Plan, tally: Tally) -> Run:
        command = self.command(plan, "run", tally.games)
        run = Run(len(self.evidence.runs), part, replace(tally, setting=plan.setting), command)
        self.plans[run.number] = plan
        self.evidence.runs.append(run)
        return run

    def run(self, part: Part, plan: Plan, work: float, subject: object = None) -> Run | None:
        """Play as many games as the work pays for. If that is too few, note it as unplayed."""
        if games := self.budget.buy(work, [plan]):
            return self.add_run(part, plan, self.runner.tally(plan, plan.deals(games)))
        self.note_unplayed(part, plan.command("run"), subject or " against ".join(plan.match.names))
        return None

    def sweep(self, part: Part, plan: Plan, vary: Mapping[str, Any], work: float) -> Grid | None:
        space = Space(plan, axes_for(plan, vary))
        space = Space(self.comparable(plan, map(space.values, space.positions()), work), space.axes)
        plans = [
            one for one in map(space.plan_or_reason, space.positions()) if isinstance(one, Plan)
        ]
        texts = [axis.text for axis in space.axes]
        if not (games := self.budget.buy(work, plans) if plans else 0):
            self.note_unplayed(part, plan.command("sweep", vary=texts), next(iter(vary)))
            return None
        setting = replace(plan.setting, command=str(self.command(plan, "sweep", games, vary=texts)))
        return Grid(setting, sweep_points(self.runner, space, games), self.evidence.margin)

    def compare(
        self, part: Part, plan: Plan, changes: Mapping[str, Any], work: float, subject: object
    ) -> Change | None:
        plan = self.comparable(plan, [{}, changes], work)
        changed, options = varied(plan, changes), {"with": assigned(changes)}
        if not (games := self.budget.buy(work, [plan, changed])):
            self.note_unplayed(part, plan.command("compare", **options), subject)
            return None
        found = compare_plans(self.runner, plan, changed, plan.deals(games), self.evidence.margin)
        values = {name: plain(value) for name, value in changes.items()}
        return Change(values, found, self.command(plan, "compare", games, **options))

    def note_unplayed(self, part: Part, command: str, subject: object = "") -> None:
        self.evidence.unplayed.append(Unplayed(part, command, str(subject)))

    @contextmanager
    def noting_errors(self, part: Part, command: str, subject: str) -> Iterator[None]:
        """A game may fail under a value that the review picked. That must not cost the rest."""
        try:
            yield
        except PlayError as error:
            cause = " ".join(str(error).split())
            self.evidence.unplayed.append(Unplayed(part, command, subject, cause))


def learned_name(effort: float, seed: int = 0) -> str:
    """As a user would type it, with the effort rounded down to one figure."""
    step = 10 ** math.floor(math.log10(effort := min(max(effort, LEAST_EFFORT), 1)))
    effort = math.floor(effort / step + 1e-9) * step
    settings = [f"effort={effort:.1g}"] * (effort < 1) + [f"seed={seed}"] * bool(seed)
    return "learned" + (":" + ",".join(settings) if settings else "")


def playable(plan: Plan, values: Mapping[str, Any]) -> Plan | None:
    try:
        return varied(plan, values)
    except (InputError, PlayError):
        return None


def on_fresh_deals(plan: Plan, step: int = 1) -> Plan:
    """The plan on deals that nothing was picked by: two seeds share none."""
    return replace(plan, seed=(plan.seed + step) % (LARGEST_SEED + 1))
