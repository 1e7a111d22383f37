"""Paired experiments on a card: a copy more, a copy fewer, and a seat barred from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, added
from evenhand.plans.plan import Plan
from evenhand.studies.cards.barring import Barring, bar, differences, loss_of, options_for
from evenhand.studies.cards.variants import lists_of, with_lists
from evenhand.studies.choices.arrays import Grouping, effect_of
from reports.stats.cards.strength import Effect, Outcome, Subject
from reports.stats.estimates import Paired
from reports.stats.figures import Parts, by_deal
from reports.text.wording import count
from simulate.decks.schema import copies
from simulate.errors import InputError, PlayError
from simulate.watchers.card_uses import Uses

COPIES = {"one_more": 1, "one_fewer": -1}
AWARDED = "No seat can be barred from a card that is mostly won by moves that do not name it."
UNNAMED = "No move plays it by name, so there is nothing to bar."


@dataclass
class Tested:
    """What experiments found of one card or group."""

    effects: dict[str, Effect] = field(default_factory=dict)
    """Changed less unchanged, by the figures' names in the table."""
    reasons: dict[str, str] = field(default_factory=dict)
    loss: Effect = field(default_factory=Effect)
    """What a seat lost by not buying the card, or by its being a blank, if that did stop it."""

    def fail(self, kind: str, reason: str) -> None:
        self.effects[kind], self.reasons[kind] = Effect(), reason


class _Change(NamedTuple):
    figures: dict[str, Paired]
    changed_games: int
    faults: list[str]


def _figure(kind: str, figure: str) -> str:
    return kind if figure == "win" else f"{kind}_{figure}"


def _no_change(games: int) -> str:
    return f"It changed nothing in any of {count(games, 'game')}."


def try_copies(
    runner: Runner, plan: Plan, deals: range, tested: Mapping[Subject, Tested], measure: Outcome
) -> None:
    """A group's cards take turns, each on a part of the deals."""
    plan = plan.for_comparing()
    arms: dict[range, list[tuple[Subject, str, Plan]]] = {}
    sums: dict[tuple[Subject, str], _Change] = {}
    for subject, kind in ((subject, kind) for subject in tested for kind in COPIES):
        parts = len(subject.cards)
        edges = pairwise(len(deals) * part // parts for part in range(parts + 1))
        for card, (start, stop) in zip(subject.cards, edges, strict=True):
            arm = _with_copies(plan, card, COPIES[kind])
            try:
                arm.match  # noqa: B018
            except (InputError, PlayError) as refusal:
                sums[subject, kind] = _Change({}, 0, [str(refusal)])
            else:
                if start < stop:
                    arms.setdefault(deals[start:stop], []).append((subject, kind, arm))
    summarise = partial(_changes, figures=list(dict.fromkeys(["win", measure])))
    tasks = [Task([plan, *(arm for *_, arm in own)], part, summarise) for part, own in arms.items()]
    for own, changes in zip(arms.values(), runner.sums(tasks), strict=True):
        for number, (subject, kind, _) in enumerate(own):
            sums[subject, kind] = added(sums.get((subject, kind)), changes[number])
    for subject, kind in ((subject, kind) for subject in tested for kind in COPIES):
        change, found = sums[subject, kind], tested[subject]
        if change.faults:
            found.fail(kind, change.faults[0].splitlines()[0])
        elif not change.changed_games:
            found.fail(kind, _no_change(len(deals) * plan.match.rotations))
        else:
            for figure, one in change.figures.items():
                found.effects[_figure(kind, figure)] = effect_of(one)


def _with_copies(plan: Plan, card: int, change: int) -> Plan:
    """Where seats bring their own decks, only seat 0's changes, if it holds the card."""
    variant, row = plan.variant, plan.variant.rows[card]
    if not variant.own_decks:
        return plan.changed({plan.card_cell(str(row["name"]), "count"): copies(row) + change})
    lists, (own, *others), name = lists_of(plan), variant.own_decks.choices, str(row["name"])
    changed = {
        f"{one} (changed)": {
            card: held + change * (card == name) for card, held in lists[one].items()
        }
        for one in own
    }
    return with_lists(plan, lists | changed, [list(changed), *others])


def _changes(base: Batch, *arms: Batch, figures: Sequence[str]) -> dict[int, _Change]:
    def parts(batch: Batch, figure: str) -> Parts:
        values = batch.columns.arrays[figure]
        own = values if figure == "turns" else values[:: batch.setting.seats]
        return by_deal(
            batch.setting.sign * own if figure == "score" else own, batch.setting.rotations
        )

    before, found = {figure: parts(base, figure) for figure in (*figures, "turns")}, {}
    for number, arm in enumerate(arms):
        try:
            pairs = {figure: Paired.of(own, parts(arm, figure)) for figure, own in before.items()}
            found[number] = _Change(pairs, int(differences(base, arm).sum()), [])
        except PlayError as fault:
            found[number] = _Change({}, 0, [str(fault)])
    return found


def try_barring(
    runner: Runner,
    plan: Plan,
    deals: range,
    tested: Mapping[int, Mapping[Subject, Tested]],
    subjects: Mapping[Subject, bool],
    uses: Uses,
    measure: Outcome,
    by: Grouping,
) -> None:
    """`subjects` says whether each is bought. `tested` is by group."""
    arms = {}
    for subject, bought in subjects.items():
        options = [options_for(uses, card, bought) for card in subject.cards]
        is_awarded = bought and any(map(uses.is_awarded, subject.cards))
        if is_awarded or not all(options):
            for group in tested.values():
                group[subject].fail("barred", AWARDED if is_awarded else UNNAMED)
        else:
            arms[subject] = options
    if not arms:
        return
    figures = list(dict.fromkeys(["win", measure]))
    found = bar(runner, plan, deals, list(arms.values()), figures, by)
    for subject, barrings in zip(arms, found, strict=True):
        for number in barrings.keys() & tested.keys():
            _enter(tested[number][subject], barrings[number], subjects[subject], measure)
    # A card that can be spent unplayed is no blank while it is merely barred from being played.
    if spent := [one for one in arms if not subjects[one] and any(map(uses.is_spent, one.cards))]:
        found = bar(runner, plan, deals, [arms[one] for one in spent], figures, by, as_blanks=True)
        for subject, barrings in zip(spent, found, strict=True):
            for number in barrings.keys() & tested.keys():
                if not math.isnan((own := tested[number][subject]).loss.value):
                    own.loss = loss_of(barrings[number].changes[measure])


def _enter(found: Tested, barring: Barring, bought: bool, measure: Outcome) -> None:
    # A card whose play changes no game at all is the plainest blank, but has no figure.
    if 2 * barring.still_chosen < barring.chosen or bought:
        found.loss = loss_of(barring.on_offer[measure])
    if not barring.changed_games:
        found.fail("barred", _no_change(int(barring.changes["win"].x)))
        return
    for figure, sums in (barring.on_offer if bought else barring.changes).items():
        found.effects[_figure("barred", figure)] = effect_of(sums)
