"""A change for each flaw, all confirmed on fresh deals by a player who learns them from nothing."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.choices.barring import arms_of
from evenhand.studies.report.cells import Cell
from evenhand.studies.report.flaws import Flaw, Measured, edge_flaw, flaws_of
from evenhand.studies.report.players import learned_player
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from reports.review.edges import Edge, edge_of
from reports.review.evidence import Edit, Part, Patch, Reason
from reports.review.finding import Finding
from reports.review.topics.patch import MOST_LEFT, earns_its_place, is_proposed
from reports.review.topics.players import weaker
from reports.review.topics.seats import remedy_changes
from reports.stats.estimates import Estimate

MOST_FLAWS, MOST_CELLS = 3, 3
TRIES = 7  # That a flaw's search is expected to take.
MOST_SEARCHED, MOST_CONFIRMING = 5000, 15_000  # Games.
NEAR_ENOUGH = 0.2  # Of a flaw.
PLAINLY_ODD = 8  # So far out of line, a number is a better guide than a few games.
NEW_SEED, FRESH_DEALS = 3, 2


def play_patch(reviewer: Reviewer, work: float) -> None:
    evidence, plan, findings = reviewer.evidence, reviewer.alike.unadapted(), reviewer.findings()
    flaws = [flaw for flaw in flaws_of(reviewer, findings) if flaw.cells][:MOST_FLAWS]
    edits: list[tuple[Flaw, Edit]] = []
    with reviewer.noting_errors(Part.PATCH, plan.command("check"), ""):
        for flaw in flaws:
            edit = _search(
                reviewer,
                _patched(plan, edits),
                flaw.guide or flaw,
                bool(edits),
                0.3 * work / len(flaws),
            )
            edits += [(flaw, replace(edit, before=flaw.before))] if edit else []
        remedy = _seat_remedy(reviewer, findings)
        if edits:
            _confirm(reviewer, edits + [pair for pair, _ in remedy], 0.7 * work)
        for (flaw, edit), run in remedy:
            if not (evidence.patch and is_proposed(evidence, evidence.patch)):
                # Adapted players have tried it on fresh deals already.
                after = edge_of(evidence.runs[run].tally, evidence.margin)[1]
                tried = evidence.patch.edits + evidence.patch.rejected if evidence.patch else []
                rejected = [one for one in tried if one.finding != flaw.key]
                evidence.patch = Patch(
                    edit.changes, run, False, [replace(edit, after=after)], rejected
                )
    if evidence.patch is None and not any(one.part == Part.PATCH for one in evidence.unplayed):
        evidence.skipped[Part.PATCH] = Reason.NOTHING_TO_PATCH


def _patched(plan: Plan, edits: Sequence[tuple[Flaw, Edit]]) -> Plan:
    return plan.changed({name: to for _, edit in edits for name, (_, to) in edit.changes.items()})


def _seat_remedy(
    reviewer: Reviewer, findings: Sequence[Finding]
) -> list[tuple[tuple[Flaw, Edit], int]]:
    """If the main run has one: it, and the number of the run that confirmed it."""
    evidence = reviewer.evidence
    edge = next(
        (one for one in findings if one.topic == "seats" and isinstance(one.subject, Edge)), None
    )
    for remedy in evidence.remedies if edge else ():
        changes, is_main = remedy_changes(evidence, remedy), remedy.uneven == evidence.main.number
        if (
            edge
            and changes
            and is_main
            and edge.about == (remedy.rule,)
            and remedy.confirmed is not None
        ):

            def furthest(plan: Plan, games: int) -> Measured:
                return Measured(edge_of(reviewer.figures(plan, games), evidence.margin)[1])

            flaw = edge_flaw(reviewer, edge.key, remedy.rule, edge.subject, ())._replace(
                measure=furthest
            )
            name, (old, new) = next(iter(changes.items()))
            return [
                (
                    (flaw, Edit(flaw.key, name, name, old, new, changes, flaw.before)),
                    remedy.confirmed,
                )
            ]
    return []


def _search(
    reviewer: Reviewer, plan: Plan, flaw: Flaw, is_patched: bool, work: float
) -> Edit | None:
    """One cell's value that leaves least of the flaw. The players do not adapt to each try."""
    budget = reviewer.budget
    games = min(
        budget.games(work, TRIES * flaw.work * budget.price(plan)), budget.capped(MOST_SEARCHED)
    )
    if not games:
        reviewer.note_unplayed(Part.PATCH, plan.command("report"))
        return None

    @cache
    def measured(*change: tuple[str, Any]) -> Estimate:
        """The share of the flaw that is left: below 0 if the change goes too far."""
        if changed := playable(plan, dict(change)):
            budget.spent += games * flaw.work * budget.price(plan)
            size, is_dropped = flaw.measure(changed, games)
            if size.known and not is_dropped:
                return size.scaled(1 / flaw.before.value)
        return Estimate(-math.inf, -math.inf, -math.inf)

    def left(*change: tuple[str, Any]) -> float:
        return measured(*change).value

    if is_patched and abs(left()) <= MOST_LEFT:  # The changes so far have mended it too.
        return None
    best: list[tuple[float, Cell, Any]] = []
    for cell in flaw.cells[:MOST_CELLS]:
        if cell.ordinary != cell.now:  # It needs no more to speak for it than that it may be right.
            share = measured((cell.address, cell.ordinary))
            # Players who have not adapted go on taking an option, which then seems to cost them.
            is_too_far = (
                share.value < -1
                if flaw.bars
                else share.high < -NEAR_ENOUGH or share.value < -MOST_LEFT
            )
            is_slip = cell.oddness >= PLAINLY_ODD and flaw.bars and share.low < MOST_LEFT
            if is_slip or (share.low < NEAR_ENOUGH and share.value <= MOST_LEFT and not is_too_far):
                best = [(0, cell, cell.ordinary)]
                break
        value = _best_value(cell, lambda value, address=cell.address: left((address, value)))  # type: ignore[misc]
        best.append((abs(left((cell.address, value))), cell, value))
        if best[-1][0] <= 1.5 * NEAR_ENOUGH:
            break
    miss, cell, value = min(best, key=lambda found: found[0])
    changes = {cell.address: (cell.now, value)}
    return (
        Edit(flaw.key, flaw.name, cell.column, cell.now, value, changes, flaw.before)
        if miss <= 1.3 * MOST_LEFT
        else None
    )


def _best_value(cell: Cell, left: Callable[[Any], float]) -> Any:
    """The one at which the flaw changes sign."""
    if left(cell.values[-1]) > NEAR_ENOUGH:
        return cell.values[-1]
    first = bisect_left(cell.values, True, key=lambda value: left(value) <= NEAR_ENOUGH / 2)
    nearest = cell.values[max(first - 1, 0) : first + 1]
    # The larger change may leave an option that nobody wants, so the smaller has the benefit.
    return min(nearest, key=lambda value: max(abs(left(value)), NEAR_ENOUGH))


def _confirm(reviewer: Reviewer, edits: list[tuple[Flaw, Edit]], work: float) -> None:
    """A patch that fails is tried once more, without the changes that did not earn a place."""
    evidence, budget = reviewer.evidence, reviewer.budget
    learned = evidence.players and evidence.players.learned
    is_new = bool(learned) and learned not in weaker(evidence)
    base = reviewer.with_players(learned_player(reviewer, NEW_SEED) if is_new else evidence.player)
    base = on_fresh_deals(base, FRESH_DEALS)
    base = replace(base, original=replace(_patched(base, edits), original=None))  # What it learns.
    rejected: list[Edit] = []
    for share in (0.6, 0.3):
        plan = _patched(base, edits)
        budget.pay_for_training([plan])  # Worth it even at the cost of later topics.
        each = share * work / (1 + len(edits))
        if (run := reviewer.run(Part.PATCH, plan, each)) is None:
            return
        edits = [(flaw, _measured(reviewer, plan, flaw, edit, each)) for flaw, edit in edits]
        changes = {name: pair for _, edit in edits for name, pair in edit.changes.items()}
        evidence.patch = Patch(
            changes, run.number, is_new, [edit for _, edit in edits], [*rejected]
        )
        kept = [(flaw, edit) for flaw, edit in edits if earns_its_place(edit)]
        kept = kept[:-1] if len(kept) == len(edits) else kept  # Then it harmed another figure.
        if is_proposed(evidence, evidence.patch) or not kept:
            return
        rejected, edits = [edit for flaw, edit in edits if (flaw, edit) not in kept], kept


def _measured(reviewer: Reviewer, plan: Plan, flaw: Flaw, edit: Edit, work: float) -> Edit:
    budget = reviewer.budget
    if flaw.bars and budget.can_train(arms := arms_of(plan, [flaw.bars]), work):
        work -= budget.pay_for_training(arms)
    elif flaw.bars:  # It has learned the patched game, where going without costs little.
        plan = reviewer.runner.ready(plan)
    if not (games := budget.buy(work, [plan], flaw.work, budget.capped(MOST_CONFIRMING))):
        return edit
    after, is_dropped = flaw.measure(plan, games)
    return replace(edit, after=after, is_dropped=is_dropped)
