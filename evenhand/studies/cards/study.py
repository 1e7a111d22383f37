"""`cards`: how strong is each card, what should it cost, and which cards combine?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from evenhand.execution.cost import game_seconds
from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.plans.prices import prices_named
from evenhand.storage.saving import Folder
from evenhand.studies.cards.measuring import measure_cards, other_skill
from evenhand.studies.cards.questions import Questions, cards_named, need_cards
from evenhand.studies.cards.result import Cards
from evenhand.studies.choices.arrays import grouping
from reports.stats.cards.strength import Strengths
from simulate.decks import DeckSource, Sheets
from simulate.model.lists import Lists
from simulate.model.sheets import DECK
from simulate.values import Between, checked

OTHER_SKILL_GAMES, FEWEST_OTHER_GAMES = 50_000, 50
OTHER_SKILL_SHARE = 0.25  # Of the main batch's work, when only a saved page wants it.


def cards(
    game: GameName,
    players: Players = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    experiments: bool = False,
    group: bool = True,
    by: str | None = None,
    price: str | None = None,
    pairs: bool = False,
    only: str | Sequence[str] | None = None,
    margin: float | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Cards:
    """Measure what drawing or buying each card does to a seat's chance of winning, or its score.

    `by` gives the values for each value of a label, such as a deck. `price` names a column, in
    which each card's break-even value is sought. `pairs` seeks cards that combine. `experiments`
    tries a copy more, a copy fewer, and a seat barred from the card. `only` keeps those three to
    some cards. Where a game groups its cards, as by suit, `group=False` gives each card alone.
    """
    with Study("cards", locals()) as study:
        plan = study.plan
        need_cards(plan, "weigh")
        questions = Questions(
            group=checked("group", group, bool, Between()),
            by=grouping(plan, by).name,
            experiments=checked("experiments", experiments, bool, Between()),
            price=None if price is None else prices_named(plan, price, [DECK])[0],
            pairs=checked("pairs", pairs, bool, Between()),
            only=cards_named(plan, only),
            trial_deals=study.games and plan.deals(study.games),
        )
        more: dict[str, Any] = {
            "by": questions.by,
            "price": questions.price and questions.price.name,
        }
        more |= {"pairs": questions.pairs, "only": list(questions.only)}
        asked = {
            "games": study.games,
            "experiments": questions.experiments,
            "group": questions.group,
        }
        runner = study.start(asked | {name: value for name, value in more.items() if value})
        questions = questions._replace(margin=study.margin)
        found = measure_cards(runner, plan, study.deals(), questions)
        other = None if out is None else _at_other_skill(runner, plan, found, questions, True)
        # Left to itself, the study gives an experiment fewer games than the main batch.
        is_uneven = study.games is None and (found.trial_games or price or pairs)
        setting = study.setting(
            games=None if is_uneven and found.trial_games != found.games else found.games,
            experiments=questions.experiments,
            no_group=not questions.group,
            **more,
        )
        later = partial(_later, plan, found, questions, jobs, progress, interpreted)
        return study.finish(Cards(setting, found, other, study.notes, study.asked, later))


def _at_other_skill(
    runner: Runner, plan: Plan, first: Strengths, questions: Questions, is_brief: bool = False
) -> Strengths | None:
    other = other_skill(plan)
    if other is None:
        return None
    share = 1.0
    if is_brief:
        share = OTHER_SKILL_SHARE * min(game_seconds(runner, plan) / game_seconds(runner, other), 1)
        if share * first.games < FEWEST_OTHER_GAMES:
            return None
    runner.progress.label = f"Playing again with {other.entrants[0].name}"
    deals = min(int(share * first.games), runner.usual_deals(other, OTHER_SKILL_GAMES))
    trial_deals = min(max(int(share * first.trial_games), 1), deals)
    alike = Questions(questions.margin, questions.groups_cards, measure=first.measure)
    return measure_cards(runner, other, deals, alike._replace(trial_deals=trial_deals))


def _later(
    plan: Plan,
    first: Strengths,
    questions: Questions,
    jobs: int | None,
    progress: bool | None,
    interpreted: bool,
) -> Strengths | None:
    with Runner(jobs, progress, interpreted=interpreted) as runner:
        return _at_other_skill(runner, plan, first, questions)
