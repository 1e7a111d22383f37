"""What every part of the review works with: the plan, the budget and the evidence so far."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Task, ratios
from evenhand.execution.training import learners
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import Plan, bots_for
from evenhand.plans.space import Space
from evenhand.plans.varying import varied
from evenhand.studies.compare import compare_plans
from evenhand.studies.playtests.logs import Logs
from evenhand.studies.report.budget import Budget
from evenhand.studies.sweep import sweep_points
from reports.review.answer import Telling
from reports.review.evidence import Change, CommandLine, Evidence, Part, Repeat, Run, Unplayed
from reports.review.finding import Finding
from reports.review.ranking import findings_of
from reports.stats.estimates import MARGIN
from reports.stats.grid import Grid
from reports.stats.tally import Tally
from reports.text.phrases import assigned
from simulate.errors import InputError, PlayError
from simulate.model.streams import LARGEST_SEED
from simulate.play.options import Option
from simulate.values import plain

FEWEST_IN_A_CELL = 150  # Games.
LEAST_EFFORT = 0.001
UNADAPTED = (
    "The review had no room to adapt its learned players to every change of rules that it tried, "
    "so some were played as they first learned. The command for such a figure does adapt them."
)


class Again(NamedTuple):
    """A topic's findings, to be measured under another plan and written into `repeat`."""

    plan: Plan
    work: float
    findings: Sequence[Finding]
    repeat: Repeat


@dataclass(frozen=True)
class Topic:
    """A row of the table in `topics.py`."""

    name: str
    label: str
    """For the line of progress."""
    share: float
    measure: Callable[["Reviewer", float], None]
    """Is given the work that it may do, and adds to the evidence."""
    telling: Telling | None = None
    again: Callable[["Reviewer", Again], object] | None = None
    """For findings whose gauges need this topic. It returns None if there was no room."""
    applies: Callable[[Plan], object] = lambda plan: True
    """Where it does not, it has no share of the budget, and is only asked to note why."""


@dataclass
class Reviewer:
    """Each measurement starts at the first deal, so that an ordinary command plays it again."""

    runner: Runner
    plan: Plan
    budget: Budget
    evidence: Evidence
    topics: Sequence[Topic]
    picks: bool = False
    """Whether the review is to choose the player."""
    games: int | None = None
    """Of the main run, if the user said."""
    sets_margin: bool = False
    """Whether the spread of the main run's scores gives the margin."""
    logs: Logs | None = None
    buying: dict[str, list[Option]] = field(default_factory=dict)
    """The options that take each card that is bought or drafted."""
    options: dict[str, Option] = field(default_factory=dict)
    """Those that were weighed, by the names of their rows."""
    plans: dict[int, Plan] = field(default_factory=dict)
    """Of each run, by its number."""
    stand_in: str | None = None
    """The strongest player that needs no training, if it is nearly as strong as the main one."""

    def findings(self) -> list[Finding]:
        """From the evidence so far."""
        return findings_of(self.evidence, [one.telling for one in self.topics if one.telling])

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

    def for_sizes(
        self, plan: Plan, sizes: Sequence[int], work: float, cells: int = 1
    ) -> tuple[Plan, list[int]]:
        """A player that is as strong at other table sizes, and the sizes that it can play.

        Nothing is concluded from a player with less training, so the furthest sizes may be left.
        They are also if there is no time to play so many `cells` of a table at each.
        """
        sizes = sorted(sizes, key=lambda size: abs(size - plan.variant.seats))
        sizes = sizes[: max(int(work / (FEWEST_IN_A_CELL * cells * self.budget.price(plan))), 1)]
        plans = {
            size: one for size in sizes if (one := playable(plan.unadapted(), {"seats": size}))
        }
        while not self.budget.can_train(list(plans.values()), work):
            if self.stand_in:
                players = self.with_players(self.stand_in).entrants
                return replace(plan, entrants=players), sorted(sizes)
            plans.popitem()
        return plan, sorted(plans)

    def comparable(self, plan: Plan, changes: Iterable[Mapping[str, Any]], work: float) -> Plan:
        """The plan for comparing these changes: its players adapt to all of them, or to none."""
        plan = plan.for_comparing()
        if not (plan.trainings and learners(plan)):
            return plan
        changed = [one for values in changes if (one := playable(plan, values))]
        if self.budget.can_train(changed, work):
            return plan
        self.runner.notices += [UNADAPTED] * (UNADAPTED not in self.runner.notices)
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

    def figures(self, plan: Plan, games: int) -> Tally:
        """The named figures alone, for a search. The caller has paid for the games."""
        task = Task([plan], range(plan.deals(games)), ratios)
        return Tally(plan.setting, games, self.runner.sum(task))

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

    def note_unplayed(self, part: str, command: str, subject: object = "") -> None:
        self.evidence.unplayed.append(Unplayed(part, command, str(subject)))

    @contextmanager
    def noting_errors(self, part: str, command: str, subject: str) -> Iterator[None]:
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
