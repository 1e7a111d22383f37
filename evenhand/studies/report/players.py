"""Who plays: the strongest player that is fast enough, a second one, and the ladder of skill."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from evenhand.execution.best import fixed_players, is_general, strongest
from evenhand.execution.training import learners
from evenhand.plans.plan import Plan
from evenhand.studies.report.budget import MOST_GAMES, USUAL_TRAINING
from evenhand.studies.report.reviewer import Reviewer, learned_name, on_fresh_deals
from reports.review.evidence import Part, Players
from reports.review.topics.players import is_strong, leads
from reports.stats.estimates import Estimate
from simulate.model.strategy import Bot
from strategies.catalog import quick_strategy, strategies_of
from strategies.learning.lessons import Lesson
from strategies.learning.player import LearnedPlayer

TRAINING_SHARE = 0.165  # Of the review's work, for each player that it trains.
FULL_EFFORT_GAMES = 5000  # With fewer games in a measurement, training is cut in step.
GAMES_IN_A_REVIEW, MEASUREMENTS = 80_000, 40  # A player must leave room for so many of either.
SEARCHING_SHARE = 0.04
SLOWER = 4
SECOND_SEED, PICKING_SEED = 2, 3
PLAYOUTS = (4, 16, 64, 256, 1024)
FEWEST_FOR_A_RUNG = 300  # Games. They show an edge of six points.
ENOUGH_TO_JUDGE = 1500  # Games. A weaker search is better than one that is too slow to say much.


def choose_players(reviewer: Reviewer, work: float) -> None:
    """Set each candidate against the best so far. Without `picks`, the user's player stays."""
    evidence, given, picks = reviewer.evidence, reviewer.plan.match.names[0], reviewer.picks
    reviewer.budget.take_as_trained([reviewer.plan])  # The user's own choice is not charged.
    learned = _trained(reviewer, SECOND_SEED * bool(learners(reviewer.plan)))
    others = [quick_strategy(reviewer.plan.game), *_fixed_players(reviewer) * picks, learned]
    names = list(dict.fromkeys([given, *filter(None, others)]))
    contest = _Contest(reviewer, work / max(len(names) - 1, 1), learned, picks)
    best = strongest(contest, names)
    if picks:
        reviewer.plan = reviewer.with_players(best)
        evidence.setting = replace(reviewer.plan.setting, command=evidence.setting.command)

    behind = leads(evidence, best)
    second = max(behind, key=lambda name: behind[name].value, default=None)
    if learners(reviewer.plan) and second and is_strong(evidence, second):
        reviewer.stand_in = None if learners(reviewer.with_players(second)) else second
    elif learners(reviewer.plan):
        second = learned if learned != best else learned_player(reviewer, SECOND_SEED)
    second = second or ("random" if best != "random" else None)
    (bot,) = reviewer.runner.ready(reviewer.with_players(learned or "random")).entrants
    player = bot.knowledge if isinstance(bot.knowledge, LearnedPlayer) else None
    if player:
        reviewer.budget.adapting_share = Lesson().adapting(player).games / max(player.games, 1)
    training = (player.games, player.still_improving) if player else ()
    evidence.players = Players(picks, second, _is_general(reviewer, best), learned, *training)


def learned_player(reviewer: Reviewer, seed: int) -> str:
    """One that trains for a share of the work, and for less in a review of few games."""
    budget = reviewer.budget
    return learned_name(
        min(TRAINING_SHARE * budget.work / USUAL_TRAINING, budget.most_games / FULL_EFFORT_GAMES),
        seed,
    )


def _trained(reviewer: Reviewer, seed: int) -> str | None:
    """Train a player, unless the game runs as Python, in which it would learn next to nothing."""
    name = learned_player(reviewer, seed)
    if "learned" in strategies_of(reviewer.plan.game):
        return None  # The game has a strategy of its own by that name.
    if not reviewer.runner.program(plan := reviewer.with_players(name)).is_compiled:
        return None
    reviewer.budget.pay_for_training([plan])
    return name


def _fixed_players(reviewer: Reviewer) -> list[str]:
    """Those that need no training, with the strongest search that is fast enough."""
    fast = searches_within(reviewer, _slowest(reviewer))
    return [*fixed_players(reviewer.plan.game), *fast[len(searches(reviewer)) > 1 :][-1:]]


def _slowest(reviewer: Reviewer) -> float:
    """The dearest game that a whole review can rest on. A few times the usual one always is."""
    budget = reviewer.budget
    most = budget.work / min(GAMES_IN_A_REVIEW, MEASUREMENTS * budget.most_games)
    return max(most, SLOWER * budget.price(reviewer.alike))


def _is_general(reviewer: Reviewer, name: str) -> bool:
    return is_general(reviewer.with_players(name).entrants[0])


@dataclass
class _Contest:
    """Plays the matches that pick the player within the review's budget, and keeps them."""

    reviewer: Reviewer
    work: float
    """Of each match."""
    learned: str | None
    picks: bool

    def is_fast(self, name: str) -> bool:
        price = self.reviewer.budget.price(self.reviewer.with_players(name))
        # A learned player is the only one that can find what the game's own bots miss.
        return self.picks and price <= _slowest(self.reviewer) * (
            SLOWER if name == self.learned else 1
        )

    def ready(self, name: str) -> Bot:
        return self.reviewer.runner.ready(self.reviewer.with_players(name)).entrants[0]

    def lead(self, name: str, best: str) -> Estimate | None:
        reviewer = self.reviewer
        matches = [[name, best]]
        if reviewer.plan.setting.cooperative:
            played = {run.setting.players[0] for run in reviewer.evidence.runs_for(Part.PLAYERS)}
            matches = [[team] for team in (best, name) if team not in played]
        with reviewer.noting_errors(Part.PLAYERS, reviewer.with_players(name).command("run"), name):
            for match in matches:
                # Deals of their own, so that no figure gains from the luck that picked its player.
                plan = on_fresh_deals(reviewer.with_players(*match), PICKING_SEED)
                reviewer.run(Part.PLAYERS, plan, self.work / len(matches))
        return leads(reviewer.evidence, best).get(name)


def searches(reviewer: Reviewer) -> list[str]:
    """From the weakest up, each with four times the playouts of the last."""
    playouts = strategies_of(reviewer.plan.game)["search"].parameters.get("playouts")
    if playouts is None:
        return ["search"]
    low, high = playouts.bounds.low or 0, playouts.bounds.high or math.inf
    return [f"search:playouts={one}" for one in PLAYOUTS if low <= one <= high] or ["search"]


def searches_within(reviewer: Reviewer, price: float) -> list[str]:
    """Those whose games cost no more. None is tried that is sure to, as one game takes long."""
    found: list[str] = []
    for name in searches(reviewer):
        own = reviewer.budget.price(reviewer.with_players(name))
        found += [name] * (own <= price)
        if 3 * own > price:
            break
    return found


def _most_searching(reviewer: Reviewer) -> float:
    """A search can use any time that is left over, and says little more for it."""
    budget = reviewer.budget
    return SEARCHING_SHARE * budget.work * math.sqrt(min(budget.most_games / MOST_GAMES, 1))


def play_skills(reviewer: Reviewer, work: float) -> None:
    """The same game with each other level of skill in every seat."""
    plan, budget, players = reviewer.plan, reviewer.budget, reviewer.evidence.players
    second = players.second if players else None
    names = dict.fromkeys(["random", quick_strategy(plan.game), plan.match.names[0], second])
    others = [name for name in names if name and [name] != plan.match.names]
    before = budget.spent
    for name in [name for name in others if not budget.training([reviewer.with_players(name)])]:
        share = 0.5 if name == second else 0.25 / len(others)
        if budget.affords(share * work, reviewer.with_players(name), FEWEST_FOR_A_RUNG):
            reviewer.run(Part.SKILL, reviewer.with_players(name), share * work)
    if plan.setting.cooperative:
        return  # The ladder has whole teams of search.
    work = min(work - (budget.spent - before), _most_searching(reviewer))
    # The weakest search plays too badly to stand for an expert.
    for name in searches_within(reviewer, work / ENOUGH_TO_JUDGE)[len(searches(reviewer)) > 1 :][
        -1:
    ]:
        if name not in names:
            reviewer.run(Part.SKILL, reviewer.with_players(name), work)


def play_ladder(reviewer: Reviewer, work: float) -> None:
    """As high as the work reaches. In a co-operative game each player is a whole team."""
    budget, work = reviewer.budget, min(work, _most_searching(reviewer))
    names = searches_within(reviewer, work / FEWEST_FOR_A_RUNG / 2)
    rungs = _rungs(reviewer, names or searches(reviewer)[:1])
    prices = [budget.price(plan) for plan in rungs]
    # The dearest go, until every rung that is left can be played.
    while len(prices) > 1 and not budget.games(_share(work, prices, max(prices)), max(prices)):
        dearest = prices.index(max(prices))
        del prices[dearest], rungs[dearest]
    for plan, price in zip(rungs, prices, strict=True):
        reviewer.run(Part.LADDER, plan, _share(work, prices, price))


def _share(work: float, prices: list[float], price: float) -> float:
    """Work in step with the root of the price gives the narrowest intervals on average."""
    return float(work * price**0.5 / sum(one**0.5 for one in prices))


def _rungs(reviewer: Reviewer, names: list[str]) -> list[Plan]:
    if reviewer.plan.setting.cooperative:
        return [reviewer.with_players(name) for name in names]
    honest = reviewer.plan.match.names[0]
    steps = [(high, low) for low, high in pairwise(names)]
    pairs = dict.fromkeys([(honest, "random"), *steps, (names[-1], honest)])
    return [reviewer.with_players(*pair) for pair in pairs if pair[0] != pair[1]]
