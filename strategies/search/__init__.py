"""`search`: information-set Monte Carlo tree search, for any game.

The first move is chosen by successive halving. In each round every move that is left is played
out on the same deals of the unseen cards, so that luck cancels, and the worse half is dropped.
Later moves come from a tree that all the deals share. An evaluator judges where playouts end.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property
from typing import Annotated, Any

from simulate import Between, Moves, Record, Referee, Strategy, Stream, Table
from simulate.errors import InputError, unknown
from simulate.model.strategy import Bot, Parameter
from simulate.play.players import Player
from simulate.values import checked
from strategies.learning import Effort, Games, Seed
from strategies.search.evaluators import LEARNED_HORIZON, USUAL_HORIZON, Learned, Measured
from strategies.search.halving import NO_ADVICE, Candidates
from strategies.search.playout import ADVISING, Playout

SAMPLES = 8  # Playouts that only learn the scale of the game's progress.
# For guessing the cost: the moves that a playout makes in a tree with a prior, and at most.
TREE_DEPTH, LONG_PLAYOUT = 1, 100
Playouts = Annotated[int, Between(1, 10**8)]
Horizon = Annotated[int, Between(0, 10**6)]


class Follow(IntEnum):
    RANDOM = auto()
    GREEDY = auto()
    LEARNED = auto()


class Workspace(Record):
    candidates: Candidates
    playout: Playout


class MeasuredWorkspace(Workspace):
    evaluator: Measured


class LearnedWorkspace(Workspace):
    evaluator: Learned


def search(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    workspace: MeasuredWorkspace,
    adviser: Player,
    playouts: Playouts = 200,
    follow: Follow = Follow.RANDOM,
    horizon: Horizon = 0,
) -> int:
    """Plays each move out many times, on fresh deals of what it cannot see."""
    return _choose(view, moves, rng, referee, workspace, adviser, playouts, horizon)


def learned_search(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    workspace: LearnedWorkspace,
    adviser: Player,
    playouts: Playouts = 200,
    follow: Follow = Follow.LEARNED,
    horizon: Horizon = 0,
    games: Games = 0,
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> int:
    """The same search with the network as its evaluator, and the parameters of its training."""
    return _choose(view, moves, rng, referee, workspace, adviser, playouts, horizon)


def _choose(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    workspace: MeasuredWorkspace | LearnedWorkspace,
    adviser: Player,
    playouts: int,
    horizon: int,
) -> int:
    if len(moves) == 1:
        return 0
    playout, candidates, evaluator = workspace.playout, workspace.candidates, workspace.evaluator
    referee.copy(view, referee.kept_view)
    referee.deal_afresh(view, referee.trial, rng)
    evaluator.begin(referee, adviser, min(SAMPLES, 1 + playouts // SAMPLES), horizon)
    playout.begin(playouts)
    advice = NO_ADVICE
    if not adviser.plain:
        adviser.sit_down(rng.bits(), ADVISING)
        advice = referee.ask(adviser, referee.trial, moves)
        # The others' sealed choices are imagined at random, and the adviser knows better than that.
        if referee.trial._is_sealed:
            return advice
        # An unskilled player often does not look ahead, which would mend most of its errors.
        if adviser.skill < 1 and rng.random() > adviser.skill**4:
            return advice
        # After a sure win nothing is to be gained, and a lead in progress could only mislead.
        may_mislead = not (evaluator.has_prior() or referee.seeks_score)
        if may_mislead and playout.is_sure_win(referee, adviser, moves[advice], rng):
            return advice
    left = playouts - evaluator.samples_wanted
    if evaluator.has_prior():
        candidates.take_likeliest(
            len(moves), 1 + int(math.sqrt(left / 3)), advice, evaluator, adviser
        )
    else:
        candidates.draw(len(moves), max(2, left // 2), advice, rng)
    while evaluator.wants_samples():
        playout.play(referee, adviser, evaluator, moves[rng.below(len(moves))], rng.bits())
    while candidates.size > 1:
        deals = max(1, left // (candidates.rounds_left() * candidates.size))
        left -= deals * candidates.size
        for _ in range(deals):
            deal, standard = rng.bits(), 0.0
            for rank in range(candidates.size):
                first = moves[candidates.place(rank)]
                result = playout.play(referee, adviser, evaluator, first, deal)
                standard = result if rank < candidates.advised else standard
                candidates.note(rank, result - standard)
        candidates.halve()
    return candidates.place(0)


def cost(bot: Bot) -> float:
    horizon = bot.setting("horizon") or USUAL_HORIZON
    if bot.setting("follow") == Follow.LEARNED:
        horizon = TREE_DEPTH + (bot.setting("horizon") or LEARNED_HORIZON)
    each = 1 + (bot.adviser.cost if bot.adviser else 0)
    return float(bot.setting("playouts") * min(horizon, LONG_PLAYOUT) * each)


@dataclass(frozen=True, eq=False)
class Search(Strategy):
    defaults: Mapping[str, Any] = field(default_factory=dict)
    advisers: Mapping[str, Strategy] = field(default_factory=dict)
    """The `greedy` and `learned` of the game that it is to play."""

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {
            name: one._replace(default=self.defaults.get(name, one.default))
            for name, one in Strategy(self.function).parameters.items()
        }


SEARCH = Search(search, cost=cost)


def tuned_search(**defaults: object) -> Strategy:
    """`search` with other defaults, for a game to list among its strategies."""
    known, settled = SEARCH.parameters, {}
    for name, value in defaults.items():
        if name not in known:
            raise unknown("search parameter", name, known)
        what = f"The parameter {name} of search"
        settled[name] = checked(what, value, known[name].kind, known[name].bounds)
    return replace(SEARCH, defaults=settled)


def beside(strategy: Search, advisers: Mapping[str, Strategy], *, has_own_greedy: bool) -> Strategy:
    """A search as it is in a game with these advisers.

    A `greedy` that the game's author wrote may know what random playouts never find, such as a
    sensible bid, so a search follows it unless told otherwise.
    """
    defaults = {"follow": Follow.GREEDY} if has_own_greedy else {}
    return replace(strategy, advisers=advisers, defaults=defaults | dict(strategy.defaults))


def following(bot: Bot, follow: object = None) -> Bot:
    """A search with the function, and so the parameters, that suit what it is to follow."""
    if not isinstance(strategy := bot.strategy, Search):
        return bot
    what = "The parameter follow of search"
    follow = bot.setting("follow") if follow is None else checked(what, follow, Follow)
    function = learned_search if follow == Follow.LEARNED else search
    if function is strategy.function:
        return bot
    defaults = dict(strategy.defaults)
    if strategy.defaults.get("follow") != Follow.LEARNED:
        defaults.pop("horizon", None)  # It was chosen for playouts that `progress` has to judge.
    strategy = replace(strategy, function=function, defaults=defaults)
    settings = {name: value for name, value in bot.settings.items() if name in strategy.parameters}
    return replace(bot, strategy=strategy, settings=settings | {"follow": follow})


def advised(bot: Bot) -> Bot:
    """A search gets an adviser only if it follows it, as that has to be compiled or trained."""
    if not isinstance(bot.strategy, Search):
        return bot
    if (follow := bot.setting("follow")) == Follow.RANDOM:
        return replace(bot, adviser=None)
    adviser = bot.strategy.advisers.get(name := follow.name.lower())
    if adviser is None or isinstance(adviser, Search):
        raise InputError(
            "search cannot follow greedy, as this game has none. Give the game a `progress` "
            "function or a strategy called greedy, or use follow=random."
        )
    passed_on = adviser.parameters if follow == Follow.LEARNED else ()
    return replace(bot, adviser=Bot(name, adviser, {one: bot.setting(one) for one in passed_on}))
