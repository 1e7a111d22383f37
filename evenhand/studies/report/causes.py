"""What is behind an edge: each suspect is taken away from all seats, to see how much of it goes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import median_low
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import grouping
from evenhand.studies.choices.counting import count_offers
from evenhand.studies.report.budget import WATCHING
from evenhand.studies.report.cells import cells_of
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from reports.review.edges import Edge, label_spread
from reports.review.finding import Finding
from reports.review.topics.causes import Causes, Inquiry, Suspect
from reports.review.topics.choices import Options, called
from reports.review.topics.patch import LENGTH_CHANGE
from reports.stats.cards.strength import CardRow
from reports.text.phrases import rules_text
from simulate.decks.cards import named
from simulate.errors import PlayError
from simulate.model.sheets import DECK
from simulate.model.strategy import Habit
from simulate.play.options import Option, row_options
from simulate.values import plain
from strategies.habits import barred_from

MOST_EDGES, MOST_OF_A_SORT = 3, 4
MOST_COUNTED, MOST_SCREENED, MOST_CONFIRMING = 2000, 8000, 20_000  # Games.
ALIKE = 0.3  # Of an edge. Suspects that leave so nearly as much of it keep their order.
ODD = 2.0  # In the usual misses of a column.

Trial = tuple[Suspect, Plan]
"""With the game that has the suspect taken away."""


def play_causes(reviewer: Reviewer, work: float) -> None:
    findings, inquiries = reviewer.findings(), []
    symptoms = [one for one in findings if isinstance(one.subject, Edge)][:MOST_EDGES]
    for symptom in symptoms if reviewer.alike.entrants[0].habit == Habit() else ():
        command, subject = reviewer.plan.command("report"), f"The cause of “{symptom.title}”"
        with reviewer.noting_errors("causes", command, subject):
            if (inquiry := _inquiry(reviewer, symptom, findings, work / len(symptoms))) is None:
                reviewer.note_unplayed("causes", command, subject)
            elif inquiry.suspects:
                inquiries.append(inquiry)
    reviewer.evidence.keep(Causes(inquiries))


def _inquiry(
    reviewer: Reviewer, symptom: Finding, findings: Sequence[Finding], work: float
) -> Inquiry | None:
    plan, budget, edge, main = (
        reviewer.alike.unadapted(),
        reviewer.budget,
        symptom.subject,
        reviewer.evidence.main.tally,
    )
    inquiry = Inquiry(symptom.key, symptom.title, edge, edge.size(main), [])
    trials = [
        *_own_numbers(plan, edge, inquiry.size.value > 0),
        *_accused(reviewer, plan, edge, findings),
        *_rules(plan, edge),
        *_favourites(reviewer, plan, edge, 0.1 * work),
    ]
    trials = list({one.name: (one, changed) for one, changed in reversed(trials)}.values())[::-1]
    if not trials:
        return inquiry
    if not (games := budget.buy(0.55 * work, [plan], len(trials), budget.capped(MOST_SCREENED))):
        return None

    def tried(suspect: Suspect, changed: Plan, games: int) -> Iterator[Trial]:
        """Nothing, if that only makes another game: one of another length, or uneven elsewhere."""
        with suppress(PlayError):
            tally = reviewer.figures(changed, games)
            was, now = (one.figure("turns").value for one in (main, tally))
            is_worse = (
                edge.label
                and label_spread(tally, edge.label).low > label_spread(main, edge.label).value
            )
            if suspect.is_accused or (abs(now - was) <= LENGTH_CHANGE * was and not is_worse):
                command = str(reviewer.command(changed, "run", games))
                yield replace(suspect, left=edge.size(tally), command=command), changed

    trials = [found for trial in trials for found in tried(*trial, games)]
    trials.sort(
        key=lambda trial: (
            not inquiry.explains(trial[0]),
            not trial[0].is_accused,
            round(abs(trial[0].left.value / inquiry.size.value) / ALIKE),
        )
    )
    # The best was picked for its result, so it is tried again.
    if trials and inquiry.explains(trials[0][0]):
        suspect, changed = trials[0]
        adapted = replace(on_fresh_deals(changed), trainings=None)
        fresh = adapted if budget.can_train([adapted], 0.35 * work) else adapted.unadapted()
        games = budget.buy(0.35 * work, [fresh], most=budget.capped(MOST_CONFIRMING))
        if not (games and (confirmed := list(tried(suspect, fresh, games)))):
            return None
        trials[:1] = confirmed
    return replace(inquiry, suspects=[suspect for suspect, _ in trials])


def _changed(plan: Plan, suspect: Suspect, values: Mapping[str, Any]) -> Iterator[Trial]:
    if values and (changed := playable(plan, values)):
        yield replace(suspect, how=rules_text(values)), changed


def _without(plan: Plan, suspect: Suspect, options: Sequence[Option]) -> Trial:
    bot = barred_from(plan.variant, plan.entrants[0], options)
    how = f"nobody taking {called(suspect.name, suspect.noun)}"
    return replace(suspect, how=how), replace(plan, entrants=(bot,))


def _suspect(plan: Plan, table: str, name: str, *, is_accused: bool = False) -> Suspect:
    return Suspect(
        name, plan.tables.schemas[table].noun if table else "", table, is_accused=is_accused
    )


def _own_numbers(plan: Plan, edge: Edge, is_strong: bool) -> Iterator[Trial]:
    """A faction or a role that is a row of a table, with its unusual numbers made ordinary."""
    for table in plan.tables.rows if edge.value else ():
        if name := named(edge.value, plan.tables.by_name(table)):
            cells = cells_of(plan, table, name, is_strong=is_strong)
            values = {
                one.address: one.ordinary
                for one in cells
                if one.oddness >= ODD and one.ordinary != one.now
            }
            yield from _changed(plan, _suspect(plan, table, name, is_accused=True), values)


def _accused(
    reviewer: Reviewer, plan: Plan, edge: Edge, findings: Sequence[Finding]
) -> Iterator[Trial]:
    """What is too strong or weak in itself. A drawn card must be in the deck that has the edge."""
    cards = reviewer.evidence.cards
    by = cards.strengths.by if cards and cards.strengths.label == edge.label else {}
    for finding in [one for one in findings if isinstance(one.subject, CardRow)]:
        row, is_strong = finding.subject, finding.sort == "strong"
        suspect = _suspect(plan, row.table, row.subject or row.kind, is_accused=True)
        if row.kind:
            yield _without(plan, suspect, [reviewer.options[row.name]])
        elif not by or any(row.name == one.name for one in by.get(edge.value, ())):
            if is_strong:
                plays = [
                    one
                    for one in row_options(plan.variant)
                    if (one.table, one.name) == (DECK, row.name)
                ]
                yield _without(plan, suspect, plays)
            else:
                cells = cells_of(plan, DECK, row.name, is_strong=False)[:1]
                yield from _changed(plan, suspect, {one.address: one.ordinary for one in cells})


def _rules(plan: Plan, edge: Edge) -> Iterator[Trial]:
    """A rule that treats a seat or a value unlike the rest, and any bonus that could go."""
    rules, values, seats = plan.game.declared_rules, plan.variant.values, plan.variant.seats
    numbers = [
        rule
        for rule in rules.values()
        if rule.kind in (int, float) and not (rule.is_by_seat and rule.key >= seats)
    ]
    unequal, bonuses = [], []
    for rule in numbers:
        others = [
            values[one.name] for one in numbers if one.whole == rule.whole and one is not rule
        ]
        is_own = (
            rule.is_by_seat
            if edge.holder
            else rule.is_keyed and named(edge.value, [str(plain(rule.key))])
        )
        if is_own and others:
            unequal.append((rule, median_low(others)))
        elif edge.holder and not (rule.whole or rule.compensates or rule.harder):
            bonuses.append((rule, rule.kind(0)))
    unequal.sort(
        key=lambda pair: (f"seat{pair[0].key}" != edge.holder, -abs(values[pair[0].name] - pair[1]))
    )
    for sort in (unequal, bonuses):
        trials = (
            trial
            for rule, value in sort
            if value != values[rule.name]
            for trial in _changed(
                plan, Suspect(rule.name, "rule", "", ordinary=value), {rule.name: value}
            )
        )
        yield from islice(trials, MOST_OF_A_SORT)


def _favourites(reviewer: Reviewer, plan: Plan, edge: Edge, work: float) -> Iterator[Trial]:
    """The components that are worth most, among those that the value with the edge takes most."""
    found = reviewer.evidence.of(Options)
    rows = [
        row for row in (found.strengths.rows if found else ()) if row.subject and row.worth.low > 0
    ]
    rows = [row for row in rows if not (row.is_staple and row["offered"].value > 0.9)]
    options, weights = (
        [reviewer.options[row.name] for row in rows],
        [row.worth.value for row in rows],
    )
    if rows and edge.label and (games := reviewer.budget.buy(work, [plan], WATCHING, MOST_COUNTED)):
        by = grouping(plan, edge.label)
        counts = count_offers(
            reviewer.runner, plan, range(plan.deals(games)), [[one] for one in options], by
        )
        own = counts.get(1 + list(by.values.values()).index(edge.value), counts[0])
        for at in range(len(rows)):
            taken, usual = (one[at].times.y / one[at].offered.x for one in (own, counts[0]))
            weights[at] *= abs(taken - usual) / (usual or 1)
    for at in sorted(range(len(rows)), key=lambda at: -weights[at])[:MOST_OF_A_SORT]:
        yield _without(plan, _suspect(plan, rows[at].table, rows[at].subject), [options[at]])
