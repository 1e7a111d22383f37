"""Paired experiments on a card: a copy more, a copy fewer, and a seat barred from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import BLOCK, Runner
from evenhand.plans.plan import Plan, bots_for
from reports.stats.cards.strength import Effect, Subject
from reports.stats.estimates import Paired, wilson
from reports.stats.figures import Parts, by_deal
from simulate.decks.schema import copies
from simulate.errors import InputError, PlayError
from simulate.model.strategy import Habit
from simulate.play.columns import Columns
from simulate.watchers.card_uses import Uses

WATCHED_DEALS = 30
COPIES = {"one_more": 1, "one_fewer": -1}


@dataclass
class Experiment:
    """One change to one card or group. It ends with sums, or with the reason why it has none."""

    subject: Subject
    kind: str
    """`one_more`, `one_fewer` or `barred`."""
    bought: bool = False
    sums: dict[str, Paired] = field(default_factory=dict)
    reason: str = ""

    def effects(self) -> dict[str, Effect]:
        """Changed less base, by the figures' names in the table."""
        names = {"win": self.kind, "score": f"{self.kind}_score", "turns": f"{self.kind}_turns"}
        found = {}
        for figure, sums in ({} if self.reason else self.sums).items():
            # Arms that never differed may yet do so, in a share of deals too small to have seen.
            error = sums.error or wilson(0, sums.deals).high / 2
            found[names[figure]] = Effect(sums.value, error, sums.deals)
        return found


class Stint(NamedTuple):
    """The deals on which an experiment tries one card, and the player whose results count."""

    card: int
    player: int
    deals: range


def watch_uses(runner: Runner, plan: Plan) -> Uses:
    """Random players are watched too, as they make the moves that good ones avoid."""
    uses = Uses(plan.variant)
    for first, each in enumerate((plan, seated(plan, "random"))):
        runner.progress.expect(WATCHED_DEALS * each.match.rotations)
        runner.columns(each, WATCHED_DEALS, first * WATCHED_DEALS, uses.watcher)
    return uses


def seated(plan: Plan, player: str) -> Plan:
    """The same deals with this strategy in every seat."""
    return replace(_pinned(plan), entrants=bots_for(plan.game, player), seats=plan.variant.seats)


def _pinned(plan: Plan) -> Plan:
    """The plan with the deck that was read, in place of a sheet that may since have changed."""
    if plan.deck is None:
        return plan
    rules = {name: value for name, value in plan.changes.items() if "." not in name}
    return replace(plan, deck=plan.variant.deck, sheet=None, changes=rules)


def carry_out(
    runner: Runner,
    plan: Plan,
    experiments: Sequence[Experiment],
    uses: Uses,
    deals: range,
    figures: Sequence[str] = ("win",),
) -> None:
    """Play each experiment on these deals, against one batch of the unchanged game."""
    rotations, plan = plan.match.rotations, _pinned(plan)
    runner.progress.expect((len(experiments) + 1) * len(deals) * rotations, "Experimenting")
    step = max(1, BLOCK // rotations)
    for start in range(0, len(deals), step):
        block = deals[start : start + step]
        base = runner.columns(plan, len(block), block[0])
        for experiment in experiments:
            for card, player, own in _stints(experiment, plan.variant.seats, deals):
                these = range(max(own.start, block.start), min(own.stop, block.stop))
                if these and not experiment.reason:
                    _play(runner, plan, experiment, uses, Stint(card, player, these), base, figures)


def _stints(experiment: Experiment, seats: int, deals: range) -> Iterator[Stint]:
    """A group's cards take turns, as do the seats that are barred."""
    cards = experiment.subject.cards
    parts = len(cards) * (seats if experiment.kind == "barred" else 1)
    edges = [len(deals) * part // parts for part in range(parts + 1)]
    for part, (start, stop) in enumerate(pairwise(edges)):
        player, place = divmod(part, len(cards))
        yield Stint(cards[place], player, deals[start:stop])


def _play(
    runner: Runner,
    plan: Plan,
    experiment: Experiment,
    uses: Uses,
    stint: Stint,
    base: Columns,
    figures: Sequence[str],
) -> None:
    barring = experiment.kind == "barred"
    try:
        arm = _arm(plan, experiment, uses, stint)
        changed = runner.columns(arm, len(stint.deals), stint.deals[0])
    except (InputError, PlayError) as refusal:
        if barring and isinstance(refusal, PlayError):
            raise  # The game is unchanged, so the fault is not the experiment's.
        experiment.reason = str(refusal).splitlines()[0]
        return
    first = stint.deals[0] - base.first_game // plan.match.rotations
    for figure in (*figures, *["turns"] * (not barring)):
        player = stint.player if barring else None
        before = _parts(plan, base, slice(first, first + len(stint.deals)), figure, player)
        sums = Paired.of(before, _parts(plan, changed, slice(None), figure, player))
        experiment.sums[figure] = (
            sums + experiment.sums[figure] if figure in experiment.sums else sums
        )


def _arm(plan: Plan, experiment: Experiment, uses: Uses, stint: Stint) -> Plan:
    if experiment.kind in COPIES:
        row = plan.variant.rows[stint.card]
        count = copies(row) + COPIES[experiment.kind]
        return plan.changed({f"{row['name']}.count": count})
    if experiment.bought and uses.is_awarded(stint.card):
        raise InputError("It is mostly won by moves that do not name it, so it cannot be barred.")
    kinds = uses.kinds_to_bar(stint.card, experiment.bought)
    if not kinds:
        raise InputError("No move plays it by name, so there is nothing to bar.")
    bots = list(plan.match.bots)
    bots[stint.player] = replace(bots[stint.player], habit=Habit(card=stint.card, card_kinds=kinds))
    return replace(plan, entrants=tuple(bots))


def _parts(plan: Plan, columns: Columns, deals: slice, figure: str, player: int | None) -> Parts:
    """A figure in each deal: seat 0's, or that of a barred player wherever it sits."""
    match, setting = plan.match, plan.setting
    if figure == "turns":
        turns = columns.arrays["turns"].reshape(-1, match.rotations)[deals]
        return by_deal(turns, match.rotations)
    seats = [0 if player is None else lineup.index(player) for lineup in match.lineups]
    table = columns.arrays[figure].reshape(-1, match.rotations, setting.seats)
    values = table[deals][:, np.arange(match.rotations), seats]
    if player is not None and figure == "win":
        # Being barred may stall a game, so leaving those out would select on the outcome.
        values = np.where(np.isnan(values), 1 / max(len(setting.teams), 2), values)
    return by_deal(values, match.rotations)
