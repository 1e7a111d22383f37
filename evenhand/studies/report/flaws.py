"""The findings that a change could mend, each with a way to measure what is left of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from evenhand.plans.plan import Plan
from evenhand.studies.cards.measuring import measure_cards
from evenhand.studies.cards.questions import Questions
from evenhand.studies.choices.arrays import effect_of
from evenhand.studies.choices.counting import likes_of
from evenhand.studies.report.budget import WATCHING
from evenhand.studies.report.cards import RECORDING
from evenhand.studies.report.cells import Cell, cells_of
from evenhand.studies.report.choices import barred
from evenhand.studies.report.reviewer import Reviewer
from reports.review.edges import Edge
from reports.review.finding import Finding, less
from reports.review.topics.causes import Explained
from reports.review.topics.choices import Options
from reports.stats.cards.likes import beside_likes
from reports.stats.cards.strength import CardRow, Effect
from reports.stats.estimates import Estimate
from simulate.model.sheets import DECK
from simulate.play.options import Option
from simulate.values import plain

LEFT_IN_PLAY = 0.1  # Of those who took it before.


class Measured(NamedTuple):
    size: Estimate
    is_dropped: bool = False


class Flaw(NamedTuple):
    key: str
    name: str
    """Of what is to be changed."""
    before: Estimate
    cells: Sequence[Cell]
    measure: Callable[[Plan, int], Measured]
    """From a plan and a number of games."""
    work: float = 1
    """Of each of those games, in ordinary ones."""
    bars: Sequence[Option] = ()
    guide: Any = None
    """A flaw to seek the change by, so that one card does not make up for a whole deck."""


def flaws_of(reviewer: Reviewer, findings: Sequence[Finding]) -> Iterator[Flaw]:
    for finding in [one for one in findings if one.severity != "low"]:
        if isinstance(finding.subject, Explained):
            yield _cause(reviewer, finding, finding.subject)
        elif isinstance(finding.subject, CardRow) and finding.subject.table:
            yield _row(reviewer, finding, finding.subject)
        elif isinstance(finding.subject, Edge) and finding.subject.label:
            yield from _deck(reviewer, finding, finding.subject)


def edge_flaw(reviewer: Reviewer, key: str, name: str, edge: Edge, cells: Sequence[Cell]) -> Flaw:
    def measure(plan: Plan, games: int) -> Measured:
        return Measured(edge.size(reviewer.figures(plan, games)))

    return Flaw(key, name, edge.size(reviewer.evidence.main.tally), cells, measure)


def _cause(reviewer: Reviewer, finding: Finding, subject: Explained) -> Flaw:
    """What is too strong in itself is mended as that, since an edge may be only part of it."""
    plan, cause, cells = reviewer.alike, subject.cause, []
    if isinstance(subject.row, CardRow) and subject.row.kind and subject.row.table:
        return _row(reviewer, finding, subject.row)
    if cause.table:
        cells = cells_of(plan, cause.table, cause.name, is_strong=subject.is_strong)
    elif cause.ordinary is not None:
        cells = [
            Cell(
                cause.name,
                cause.name,
                plain(plan.variant.values[cause.name]),
                cause.ordinary,
                [cause.ordinary],
                0,
            )
        ]
    flaw = edge_flaw(reviewer, finding.key, cause.name, subject.edge, cells)
    is_drawn = isinstance(subject.row, CardRow) and subject.row.table
    return (
        flaw._replace(guide=_both(flaw, _row(reviewer, finding, subject.row))) if is_drawn else flaw
    )


def _both(edge: Flaw, card: Flaw) -> Flaw:
    """The mean of what is left of the two, as a share."""

    def measure(plan: Plan, games: int) -> Measured:
        gap, own = edge.measure(plan, games), card.measure(plan, games)
        halves = gap.size.scaled(0.5 / edge.before.value), own.size.scaled(-0.5 / card.before.value)
        return Measured(less(*halves), own.is_dropped)

    return card._replace(before=Estimate(1, 1, 1), measure=measure, work=edge.work + card.work)


def _deck(reviewer: Reviewer, finding: Finding, edge: Edge) -> Iterator[Flaw]:
    """A deck with no single card at fault may yet be evened by its best card, or its worst."""
    cards, is_strong = reviewer.evidence.cards, edge.size(reviewer.evidence.main.tally).value > 0
    rows = (
        cards.strengths.by.get(edge.value, ())
        if cards and cards.strengths.label == edge.label
        else ()
    )
    rows = [row for row in rows if row.worth.known and not row.group]
    for row in rows[:1] if is_strong else rows[-1:]:
        cells = cells_of(reviewer.alike, DECK, row.name, is_strong=is_strong)
        yield edge_flaw(reviewer, finding.key, row.name, edge, cells)


def _row(reviewer: Reviewer, finding: Finding, row: CardRow) -> Flaw:
    cells = cells_of(reviewer.alike, row.table, row.subject, is_strong=row.worth.value > 0)
    if row.kind:
        bars = [reviewer.options[row.name]]

        def over_its_like(plan: Plan, games: int) -> Measured:
            (sums,) = barred(reviewer, reviewer.at_even_odds(plan), bars, games)
            worth = (
                effect_of(sums.loss).estimate()
                if sums.loss.base.x and sums.loss.changed.x
                else Estimate(0, 0, 0)
            )
            is_taken = sums.taken.value >= LEFT_IN_PLAY * row["taken"].value
            usual = max(row.usual, _usual_at_its_price(reviewer, plan, row))
            # Anything between nothing and what its like are worth is as good.
            return Measured(less(worth, min(max(worth.value, 0), usual)), not is_taken)

        return Flaw(
            finding.key,
            row.subject,
            less(row.worth, row.usual),
            cells,
            over_its_like,
            2 * WATCHING,
            bars,
        )

    def draw_value(plan: Plan, games: int) -> Measured:
        assert reviewer.evidence.cards
        plan, deals = reviewer.at_even_odds(plan), plan.deals(games)
        questions = Questions(
            group=False,
            bought=False,
            measure=reviewer.evidence.cards.strengths.measure,
            trial_deals=-(-deals // 8),
        )
        (own,) = (
            one
            for one in measure_cards(reviewer.runner, plan, deals, questions).rows
            if one.name == row.name
        )
        return Measured(own.worth, own["play_rate"].value < LEFT_IN_PLAY * row["play_rate"].value)

    return Flaw(finding.key, row.name, row.worth, cells, draw_value, RECORDING)


def _usual_at_its_price(reviewer: Reviewer, plan: Plan, row: CardRow) -> float:
    """What its like are worth under this plan, in which a new price may have given it others."""
    found = reviewer.evidence.of(Options)
    rows = list(found.strengths.rows) if found else [row]
    likes = likes_of(plan, [reviewer.options[one.name] for one in rows])
    judged = beside_likes(rows, likes, [Effect()] * len(rows), 0)
    return float(np.nan_to_num(next(one.usual for one in judged if one.name == row.name)))
