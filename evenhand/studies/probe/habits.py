"""Trying habits against honest play on the same deals, for `probe` and for the review."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np

from evenhand.execution.cost import fitting_games, game_seconds
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, naming_players
from evenhand.plans.plan import Plan
from evenhand.studies.choices.counting import count_offers
from reports.stats.estimates import Floats, Ratio
from reports.stats.probes import HabitSums, Probing, Trial
from simulate.model.strategy import Bot
from simulate.play.options import options_of
from strategies.habits import MANNERS, in_habit, kinds_of

Habits = Sequence[tuple[str, tuple[str, ...]]]
"""Each is "always" or "never", and moves as they are typed: `buy`, or `buy:Witch`."""
USUAL_GAMES = 10_000
USUAL_SECONDS = 4.0  # Of one core, for all the habits of kinds together.
WATCHED_DEALS = 12  # To see which options are on offer.
MOST_PAIRED = 14  # Kinds of move. The number of pairs grows with its square.
HABITS_A_TASK = 8  # Each task plays the honest games again.


def habit_count(plan: Plan, pairs: bool = True) -> int:
    kinds = len(kinds_of(plan.game))
    return len(MANNERS) * kinds + pairs * math.comb(min(kinds, MOST_PAIRED), 2)


def usual_games(
    runner: Runner, plan: Plan, pairs: bool = True, seconds: float = USUAL_SECONDS
) -> int:
    """For each habit: fewer if there are many habits, long or costly games, or a slow strategy."""
    # A habit that stalls plays on to the last turn allowed, so honest games are no guide.
    each = {
        (manner, kind): fmean(game_seconds(runner, one) for one in _pilots(plan, manner, kind))
        for kind in kinds_of(plan.game)
        for manner in MANNERS
    }
    always = [cost for (manner, _), cost in each.items() if manner == "always"]
    paired = [max(pair) for pair in combinations(sorted(always)[-MOST_PAIRED:], 2)] * pairs
    return fitting_games(USUAL_GAMES, seconds, 2 * sum([*each.values(), *paired]))


def _pilots(plan: Plan, manner: str, kind: str) -> tuple[Plan, Plan]:
    bot = in_habit(plan.game, plan.entrants[0], manner, (kind,))
    return in_one_seat(plan, bot), replace(plan, entrants=(bot,))


def card_moves(runner: Runner, plan: Plan) -> list[str]:
    """The options that name something and that honest players could choose: `buy:Witch`.

    Those on offer in the most games come first. A kind that names only one such thing is left
    out, as the kind's own habit is the same.
    """
    if not (options := [one for one in options_of(plan.variant) if one.slot]):
        return []
    counts = count_offers(runner, plan, range(WATCHED_DEALS), [[one] for one in options])[0]
    offered = {options[place]: own.offered.y for place, own in counts.items() if own.offered.y}
    of_kind = Counter(option.kind for option in offered)
    commonest = sorted(offered, key=lambda option: -offered[option])
    return [option.typed(plan.variant) for option in commonest if of_kind[option.kind] > 1]


def try_habits(
    runner: Runner, plan: Plan, games: int, pairs: bool = True, cards: Sequence[str] = ()
) -> Probing:
    """Play about so many games for each habit in one seat, and as many with it in every seat.

    Each kind of move is tried, and each of `cards`, which `card_moves` gives.
    """
    kinds, deals = list(kinds_of(plan.game)), -(-games // seats_taken(plan))
    games, count = deals * seats_taken(plan), habit_count(plan, pairs) + len(MANNERS) * len(cards)
    runner.progress.expect(2 * games * count + deals * (count // HABITS_A_TASK + 1))
    habits = [(manner, (move,)) for move in [*kinds, *cards] for manner in MANNERS]
    trials, unfinished = try_these(runner, plan, habits, deals)
    if pairs and len(kinds) > 1:
        singles = [one for one in trials if one.manner == "always" and one.kinds[0] in kinds]
        promising = {trial.kinds[0] for trial in sorted(singles, key=_promise)[-MOST_PAIRED:]}
        paired = combinations([kind for kind in kinds if kind in promising], 2)
        trials += try_these(runner, plan, [("always", pair) for pair in paired], deals)[0]
    best = max(trials, key=lambda trial: trial.gain.value)
    return Probing(
        plan.entrants[0].name, games, unfinished, trials, check_against_search(plan, best)
    )


def check_against_search(plan: Plan, trial: Trial) -> str:
    """The tournament of honest play, this habit and `search`."""
    entrants = list(dict.fromkeys([plan.entrants[0].name, trial.player, "search"]))
    seats = None if plan.variant.seats == plan.game.usual_seats else plan.variant.seats
    return plan.command("tournament", player=entrants, seats=seats, no_rotate=False)


def _promise(trial: Trial) -> float:
    return trial.gain.value + trial.unfinished.value + trial.unfinished_all.value


def in_one_seat(plan: Plan, bot: Bot) -> Plan:
    """The plan with this bot in its first seat, whence it rotates."""
    return replace(plan, entrants=(bot, *plan.match.bots[1:]))


def seats_taken(plan: Plan) -> int:
    """The seats that a habit takes in turn on each deal."""
    return in_one_seat(plan, replace(plan.entrants[0], name="")).match.rotations


def try_these(
    runner: Runner, plan: Plan, habits: Habits, deals: int, *, in_every_seat: bool = True
) -> tuple[list[Trial], Ratio]:
    """The habits' trials, and the unfinished games of honest play."""
    bots = [in_habit(plan.game, plan.entrants[0], *habit) for habit in habits]
    plans, games = [in_one_seat(plan, bot) for bot in bots], deals * seats_taken(plan)
    groups = list(
        runner.sums(
            Task([plan, *plans[first : first + HABITS_A_TASK]], range(deals), _against_honest_play)
            for first in range(0, len(plans), HABITS_A_TASK)
        )
    )
    sums = [one for _, group in groups for one in group]
    stalls = [Ratio()] * len(bots)
    if in_every_seat:
        everyone = (replace(plan, entrants=(bot,)) for bot in bots)
        stalls = list(runner.sums(Task([one], range(games), _unfinished) for one in everyone))
    in_score = plan.setting.for_score
    trials = [
        Trial(*habit, bot.name, lone.command("run", games=games), *own, stalled, in_score)
        for habit, bot, lone, own, stalled in zip(habits, bots, plans, sums, stalls, strict=True)
    ]
    return trials, groups[0][0]


def _against_honest_play(honest: Batch, *habits: Batch) -> tuple[Ratio, tuple[HabitSums, ...]]:
    seats = [lineup.index(0) for lineup in habits[0].plan.match.lineups]
    setting, rotations = honest.setting, range(len(seats))

    def sums(habit: Batch) -> HabitSums:
        wins, usual = _by_seat(habit)[:, rotations, seats], _by_seat(honest)[:, 0, seats]
        if not setting.for_score:
            return HabitSums.of(wins, usual, setting.unfinished_win)
        gains = (
            _by_seat(habit, "score")[:, rotations, seats] - _by_seat(honest, "score")[:, 0, seats]
        )
        return HabitSums.of(wins, usual, setting.unfinished_win, setting.sign * gains)

    return _unfinished(honest), tuple(map(sums, habits))


def _unfinished(batch: Batch) -> Ratio:
    return Ratio.of(np.isnan(_by_seat(batch)[:, 0, 0]))


def _by_seat(batch: Batch, column: str = "win") -> Floats:
    """By deal, rotation and seat."""
    with naming_players(batch.plan):
        return batch.columns.arrays[column].reshape(len(batch.deals), -1, batch.setting.seats)
