"""`cards`: how strong is each card?"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, Plan, Players, make_plan
from evenhand.storage.manifest import Study
from evenhand.storage.saving import Folder, check_folder
from evenhand.studies.cards.judging import judge_cards, other_skill
from evenhand.studies.cards.result import Cards
from reports.stats.cards.strength import Strengths
from reports.stats.estimates import MARGIN
from simulate.decks import DeckSource
from simulate.errors import InputError
from simulate.values import Between, checked

SECOND_SKILL_GAMES = 50_000


def cards(
    game: GameName,
    players: Players = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
    rotate: bool = True,
    experiments: bool = False,
    group: bool = True,
    margin: float = MARGIN,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Cards:
    """Measure what drawing each card does to a seat's chance of winning.

    `experiments` also tries a copy more, a copy fewer, and a seat barred from the card. A card is
    strong or weak only if it is beyond `margin`. Where a game groups its cards, as by suit,
    `group=False` gives each card alone.
    """
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate)
    if not plan.variant.rows:
        raise InputError(f"{plan.game.name} has no cards, so there are none to weigh.")
    margin = checked("margin", margin, float, Between(0, 0.5))
    experiments = checked("experiments", experiments, bool, Between())
    group = checked("group", group, bool, Between())
    given = None if games is None else plan.deals(games)
    asked = {"games": given and given * plan.match.rotations, "experiments": experiments}
    with Runner(jobs, progress, scheduler) as runner:
        if out is not None:
            check_folder(out, Study("cards", plan.setting, asked | {"group": group}), force)
        deals = given or runner.usual_deals(plan)
        found = judge_cards(
            runner,
            plan,
            deals,
            margin=margin,
            experiments=experiments,
            trial_deals=given,
            group=group,
        )
    setting = plan.setting_for(
        "cards",
        # Left to itself, the study gives an experiment fewer games than the main batch.
        games=found.games if found.trial_games in (0, found.games) else None,
        experiments=experiments,
        no_group=not group,
        margin=margin != MARGIN and margin,
    )
    second = partial(_at_other_skill, plan, found, margin, group, jobs, scheduler, progress)
    result = Cards(setting, found, second, plan.notes + runner.notices, asked | {"group": group})
    if out is not None:
        result.save(out, force)
    return result


def _at_other_skill(
    plan: Plan,
    first: Strengths,
    margin: float,
    group: bool,
    jobs: int | None,
    scheduler: object,
    progress: bool | None,
) -> Strengths | None:
    other = other_skill(plan)
    if other is None:
        return None
    if getattr(scheduler, "status", "running") != "running":
        scheduler = None  # This is played only once it is wanted, and the client has since closed.
    with Runner(jobs, progress, scheduler) as runner:
        runner.progress.label = "Playing at another level of skill"
        deals = min(first.games, runner.usual_deals(other, SECOND_SKILL_GAMES))
        return judge_cards(runner, other, deals, margin=margin, group=group, measure=first.measure)
