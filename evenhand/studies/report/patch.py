"""A patch for what was found, confirmed on fresh deals by a player who learns it from nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.report.cards import deck_label, like, weigh
from evenhand.studies.report.players import SECOND_TRAINING, learned_player
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from evenhand.studies.tune.study import find_patch
from reports.review.evidence import Evidence, Part, Patch, Reason
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.players import weaker
from reports.review.findings.ranking import findings_of
from reports.review.findings.seats import is_uneven
from reports.stats.aims import Tuning
from reports.stats.cards.strength import CardRow
from simulate.errors import InputError
from simulate.values import plain

MOST_REPRICED, MOST_TUNED = 3, 2
SEARCHES = 2  # The players adapt between them.
REACH = "+-2"
GAMES_A_VALUE = 5000  # What a search needs for each price or rule that it may change.
NEW_SEED, FRESH_DEALS = 3, 2
Changes = dict[str, tuple[Any, Any]]


def play_patch(reviewer: Reviewer, work: float) -> None:
    """Mend the seats and the worst prices, and then search for what leaves the labels even."""
    evidence, plan = reviewer.evidence, reviewer.alike
    findings = findings_of(evidence)
    prices = _new_prices(plan, evidence, findings)
    changes = _seat_remedy(plan, findings) | prices
    changes = {name: pair for name, pair in changes.items() if playable(plan, {name: pair[1]})}
    labels = {
        one.subjects["label"]: None
        for one in findings
        if one.kind in (Kind.LABEL_GAP, Kind.MATCHUP) and not one.subjects.get("chosen")
    }
    if prices and (label := deck_label(plan)):  # New prices can upset decks that were even.
        labels[label] = None
    searches: list[str] = []
    with reviewer.noting_errors(Part.PATCH, plan.command("check"), ""):
        for _ in range(SEARCHES * bool(labels)):
            each = 0.65 * work / SEARCHES
            tuning = _tuned(reviewer, _patched(plan, changes), list(labels), prices, each)
            if not (tuning and tuning.patch) or tuning.dropped:
                break
            searches.append(tuning.setting.command)
            for name, (old, new) in tuning.patch.items():
                changes[name] = (changes.get(name, [old])[0], new)
        if changes := {name: pair for name, pair in changes.items() if pair[0] != pair[1]}:
            _confirm(reviewer, changes, searches, work * (0.35 if labels else 1))
        elif not any(one.part is Part.PATCH for one in evidence.unplayed):
            evidence.skipped[Part.PATCH] = Reason.NOTHING_TO_PATCH


def _patched(plan: Plan, changes: Changes) -> Plan:
    return plan.changed({name: to for name, (_, to) in changes.items()})


def _seat_remedy(plan: Plan, findings: list[Finding]) -> Changes:
    return {
        rule: (plain(plan.variant.values[rule]), value)
        for one in findings
        if one.kind is Kind.REMEDY and not one.subjects["seats"]
        for rule, value in one.subjects["change"].items()
    }


def _new_prices(plan: Plan, evidence: Evidence, findings: list[Finding]) -> Changes:
    if evidence.prices is None:
        return {}
    priced = evidence.prices.strengths
    rows = {row.name: row for row in priced.mispriced}
    pairs = [{*one.cards} for one in findings if one.kind is Kind.PAIR]
    names: list[str] = []
    for one in (one for one in findings if one.kind.topic == "cards" and one.severity != "low"):
        name = one.cards[0]
        # Each price was found with the other as it is, so to change both of a pair overshoots.
        if name in rows and not any({name, other} in pairs for other in names):
            names.append(name)
    return {
        plan.card_cell(name, str(priced.price)): (
            rows[name].price,
            _new_price(rows[name], priced.price_step),
        )
        for name in names[:MOST_REPRICED]
    }


def _new_price(row: CardRow, step: float) -> float:
    """A bought card breaks even where seats stop taking it, so it stops short of that."""
    today = row.price or 0
    change = row.mispricing if row.bought else row["break_even"].value - today
    price = round(today + round(change / step) * step, 9)
    return int(price) if float(price).is_integer() else price


def _tuned(
    reviewer: Reviewer, plan: Plan, labels: list[str], settled: Changes, work: float
) -> Tuning | None:
    """Its players adapt to the plan, but not to each change. The one who confirms it does."""
    budget, cards = reviewer.budget, reviewer.evidence.cards
    rules = plan.game.declared_rules.items()
    if cards and cards.price_column:
        rows = [row for row in cards.strengths.rows if row.worth.known and not row.group]
        rows.sort(key=lambda row: -abs(row.worth.value))
        names = [name for name, rule in rules if rule.kind is int and rule.compensates]
        names += [plan.card_cell(row.name, cards.price_column) for row in rows]
    else:
        names = [name for name, rule in rules if rule.kind is int]
    names = [name for name in names if name not in settled]
    setting, main = plan.setting, reviewer.evidence.main.tally
    even = main.result().value if setting.cooperative and setting.for_score else main.even()
    aim = {f"{label}_*_{setting.result}": round(even, 9) for label in labels}
    can_be_evened = any(rule.compensates for _, rule in rules)
    if not setting.cooperative and (can_be_evened or not is_uneven(main, reviewer.evidence.margin)):
        aim |= {"seat*_win": even} if setting.has_even_share else {"*_over_even": 0}
    price = budget.price(reviewer.alike)
    each = min(GAMES_A_VALUE, 4 * budget.most_games)
    games = min(max(work - budget.training([plan]), 0) / price, 8 * each * len(names))
    if not (names := names[: int(games / each)]):
        aims = [f"{name}={value:.4g}" for name, value in aim.items()]
        if cards and cards.price_column:
            vary = f"*.{cards.price_column}={REACH}"
            command = plan.command("tune", vary=vary, aim=aims, max_changes=MOST_TUNED)
            reviewer.note_unplayed(Part.PATCH, command)
        return None
    budget.pay_for_training([plan])
    with suppress(InputError):  # The label has no figures, or no value may change.
        tuning = find_patch(
            reviewer.runner,
            reviewer.runner.ready(plan),
            dict.fromkeys(names, REACH),
            aim,
            max_changes=MOST_TUNED,
            budget=games,
            margin=reviewer.evidence.margin,
        )
        budget.spent += tuning.total_games * price
        return tuning
    return None


def _confirm(reviewer: Reviewer, changes: Changes, searches: list[str], work: float) -> None:
    evidence = reviewer.evidence
    learned = evidence.players and evidence.players.learned
    is_new = bool(learned) and learned not in weaker(evidence)
    name = learned_player(reviewer, NEW_SEED, SECOND_TRAINING) if is_new else evidence.player
    plan = on_fresh_deals(_patched(reviewer.with_players(name), changes), FRESH_DEALS)
    plan = replace(plan, original=None)  # As if the user had asked for it, so nothing is adapted.
    reviewer.budget.pay_for_training([plan])
    cards = evidence.cards.strengths if evidence.cards and any("." in n for n in changes) else None
    if run := reviewer.run(Part.PATCH, plan, work * (0.35 if cards else 1)):
        after = cards and weigh(reviewer, plan, 0.65 * work, like(cards), cards)
        evidence.patch = Patch(changes, run.number, is_new, after, searches)
