"""From a plan to each card's figures and flag."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.studies.cards.experiments import COPIES, Experiment, carry_out, seated, watch_uses
from evenhand.studies.cards.recording import Records
from evenhand.studies.cards.subjects import subjects_of
from reports.stats.cards.strength import (
    CardRow,
    Effect,
    Outcome,
    Strengths,
    Subject,
    draw_values,
    flags,
    ranked,
    share_by_blocks,
)
from reports.stats.estimates import MARGIN, Estimate, Ratio
from reports.text.phrases import players_text
from simulate.decks.schema import copies
from simulate.watchers.card_records import WIN_PARTS, Count
from simulate.watchers.card_uses import Uses
from strategies.catalog import strategies_of

RARE = 0.05  # A team that wins or loses less often than this is judged by its score.
MOST_TESTED = 40
USUAL_TRIAL_GAMES = 20_000
TOO_MANY = f"Only the {MOST_TESTED} cards with the highest and lowest draw values were tested."


def judge_cards(
    runner: Runner,
    plan: Plan,
    deals: int,
    *,
    margin: float = MARGIN,
    experiments: bool = False,
    trial_deals: int | None = None,
    group: bool = True,
    measure: Outcome | None = None,
) -> Strengths:
    """Play one batch for the draw values, and `trial_deals` for each arm of an experiment.

    Cards that are bought or drafted get the barring experiment, asked for or not.
    """
    records, subjects = Records(runner, plan, deals), subjects_of(plan.variant, group)
    measure = measure or _measure(plan, records)
    effects = _draw_values(plan, records, subjects, measure)

    bought, uses = _bought(runner, plan, records, subjects)
    drawn = [subject for subject in subjects if subject not in bought]
    tested = bought | set(_extremes(drawn, effects) if experiments else [])
    trials = [
        Experiment(subject, kind, subject in bought)
        for subject in subjects
        if subject in tested
        for kind in [*COPIES] * experiments + ["barred"]
    ]
    each = 0
    if trials:
        # Cards that were picked for their results must prove them on fresh deals.
        first = deals if experiments and len(drawn) > MOST_TESTED else 0
        each = trial_deals or min(deals, runner.usual_deals(plan, USUAL_TRIAL_GAMES))
        figures = list(dict.fromkeys(["win", measure]))
        uses = uses or watch_uses(runner, plan)
        carry_out(runner, plan, trials, uses, range(first, first + each), figures)

    for subject in bought:
        effects[subject] = dict.fromkeys(effects[subject], Effect())
    reasons: dict[Subject, dict[str, str]] = {subject: {} for subject in tested}
    for trial in trials:
        effects[trial.subject] |= {trial.kind: Effect()} | trial.effects()
        if trial.reason:
            reasons[trial.subject][trial.kind] = trial.reason

    untested = dict.fromkeys([*COPIES, "barred"] * experiments, TOO_MANY)
    is_played = _decks_played(plan, records)
    rows = [
        CardRow(
            subject.name,
            subject.copies,
            _figures(records, subject, effects[subject], is_played[subject.cards[0]])
            # Whoever turned a bought card up, or was first dealt it, is not who got it.
            | ({"win_when_drawn": Estimate()} if subject in bought else {}),
            deck=subject.deck,
            group=subject.group,
            bought=subject in bought,
            reasons=reasons.get(subject, untested),
        )
        for subject in subjects
    ]
    scaled = margin * (records.top_score if measure == "score" else 1)
    barred = "barred" if measure == "win" else "barred_score"
    worths = [
        _reversed(effects[one].get(barred, Effect()))
        if one in bought
        else effects[one]["draw_value"]
        for one in subjects
    ]
    found = flags(worths, scaled, [row["play_rate"] for row in rows])
    rows = [
        replace(row, flag=flag, worth=worth.estimate())
        for row, flag, worth in zip(rows, found, worths, strict=True)
    ]
    even = 1 / len(plan.setting.teams)
    return Strengths(
        ranked(rows),
        records.games,
        players_text(plan.setting),
        measure,
        scaled,
        records.wins.share() if plan.setting.cooperative else Estimate(even, even, even),
        1 - records.wins.x / records.games,
        records.luck.joint,
        each * plan.match.rotations,
    )


def other_skill(plan: Plan) -> Plan | None:
    """The same deals at another level of skill: random play, or better play if it was random."""
    if any(bot.strategy.function for bot in plan.entrants):
        player: str | None = "random"
    else:
        player = next(
            (one for one in ("greedy", "search") if one in strategies_of(plan.game)), None
        )
    return seated(plan, player) if player else None


def _bought(
    runner: Runner, plan: Plan, records: Records, subjects: Sequence[Subject]
) -> tuple[set[Subject], Uses | None]:
    """The cards that are bought or drafted, and the moves' uses if those had to be watched."""
    taken, dealt = records.counts[:, :, [Count.TAKEN, Count.DEALT]].sum(axis=0).T
    if not (taken > dealt).any():
        return set(), None
    uses = watch_uses(runner, plan)
    is_bought = np.array(list(map(uses.is_bought, range(len(taken)), taken, dealt)))
    return {subject for subject in subjects if is_bought[list(subject.cards)].mean() > 0.5}, uses


def _measure(plan: Plan, records: Records) -> Outcome:
    one_sided = plan.setting.cooperative and not RARE <= records.wins.value <= 1 - RARE
    return "score" if one_sided and "score" in records.outcomes else "win"


def _draw_values(
    plan: Plan, records: Records, subjects: Sequence[Subject], measure: Outcome
) -> dict[Subject, dict[str, Effect]]:
    variant, draws = plan.variant, records.counts[:, :, Count.LUCKY_DRAWS]
    counts = np.array([copies(row) for row in variant.rows], np.float64)
    fit = records.luck.fit(np.count_nonzero(draws, axis=0) > 1, counts, np.array(variant.deck_of))
    effects, drawn = {}, draws.sum(axis=0)
    for subject in subjects:
        found = draw_values(fit, subject.cards, counts, drawn)
        values = dict(zip(records.outcomes, found, strict=True))
        effects[subject] = {"draw_value": values[measure]}
        if len(values) > 1:
            effects[subject] |= {f"draw_{outcome}": value for outcome, value in values.items()}
    return effects


def _decks_played(plan: Plan, records: Records) -> list[bool]:
    """For each card, whether any of its deck is ever played. If none is, it is not for playing."""
    decks = plan.variant.deck_of
    plays = np.bincount(decks, records.counts[:, :, Count.PLAYS].sum(axis=0))
    return [bool(plays[deck]) for deck in decks]


def _figures(
    records: Records, subject: Subject, effects: dict[str, Effect], is_played: bool
) -> dict[str, Estimate]:
    sums = records.counts[:, list(subject.cards)].sum(axis=1).T.astype(np.float64)

    def share(hits: Count, trials: Count, parts: int = 1) -> Estimate:
        return share_by_blocks(sums[hits] / parts, sums[trials], records.deals)

    held = Ratio.of(sums[Count.TURNS_HELD], sums[Count.STAYS]).mean()
    return {
        "draw_value": effects["draw_value"].estimate(),
        "win_when_drawn": share(Count.WON_DRAWN, Count.SIDES_DREW, WIN_PARTS),
        "win_when_played": share(Count.WON_PLAYED, Count.SIDES_PLAYED, WIN_PARTS),
        "play_rate": share(Count.PLAYS, Count.CHANCES) if is_played else Estimate(),
        "turns_held": replace(held, low=max(held.low, 0.0)),
    } | {name: effect.estimate() for name, effect in effects.items()}


def _extremes(
    subjects: Sequence[Subject], effects: dict[Subject, dict[str, Effect]]
) -> list[Subject]:
    order = sorted(subjects, key=lambda one: np.nan_to_num(effects[one]["draw_value"].value))
    half = MOST_TESTED // 2
    return order if len(order) <= MOST_TESTED else order[:half] + order[-half:]


def _reversed(effect: Effect) -> Effect:
    return effect._replace(value=-effect.value)
