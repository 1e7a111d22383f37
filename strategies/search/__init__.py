"""`search`: information-set Monte Carlo tree search, for any game.

The first move is chosen by successive halving. In each round every move that is left is played
out on the same deals of the unseen cards, so that luck cancels, and the worse half is dropped.
Later moves come from a tree that all the deals share.
"""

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
from strategies.search.halving import NO_ADVICE, Candidates
from strategies.search.playout import ADVISING, USUAL_HORIZON, Playout

SAMPLES = 8  # Playouts that only learn the scale of the game's progress.
LONG_PLAYOUT = 100  # In moves. For guessing the cost, a game is taken to be over by then.


class Follow(IntEnum):
    RANDOM = auto()
    GREEDY = auto()


class Workspace(Record):
    candidates: Candidates
    playout: Playout


def search(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    workspace: Workspace,
    adviser: Player,
    playouts: Annotated[int, Between(1, 10**8)] = 200,
    follow: Follow = Follow.RANDOM,
    horizon: Annotated[int, Between(0, 10**6)] = 0,
) -> int:
    """Plays each move out many times, on fresh deals of what it cannot see."""
    if len(moves) == 1:
        return 0
    playout, candidates = workspace.playout, workspace.candidates
    referee.copy(view, referee.kept_view)
    referee.deal_afresh(view, referee.trial, rng)
    playout.judge.begin(referee, referee.trial, min(SAMPLES, 1 + playouts // SAMPLES))
    playout.begin(playouts, horizon, adviser)
    advice = NO_ADVICE
    if not adviser.plain:
        adviser.sit_down(rng.bits(), ADVISING)
        advice = referee.ask(adviser, referee.trial, moves)
    left = playouts - playout.judge.wanted
    candidates.draw(len(moves), max(2, left // 2), advice, rng)
    while candidates.size > 1:
        # The first round may be of samples, which try any move and count for none.
        is_sample = playout.judge.is_learning
        contenders, deals = 1, playout.judge.wanted
        if not is_sample:
            contenders, deals = (
                candidates.size,
                max(1, left // (candidates.rounds_left() * candidates.size)),
            )
            left -= deals * contenders
        for _ in range(deals):
            deal, standard = rng.bits(), 0.0
            for rank in range(contenders):
                first = moves[rng.below(len(moves)) if is_sample else candidates.place(rank)]
                result = playout.play(referee, adviser, first, deal)
                standard = result if rank < candidates.advised else standard
                candidates.note(rank, result - standard)
        if not is_sample:
            candidates.halve()
    return candidates.place(0)


def cost(bot: Bot) -> float:
    moves = min(bot.setting("horizon") or USUAL_HORIZON, LONG_PLAYOUT)
    return float(bot.setting("playouts") * moves * (1 + (bot.adviser.cost if bot.adviser else 0)))


@dataclass(frozen=True, eq=False)
class Search(Strategy):
    defaults: Mapping[str, Any] = field(default_factory=dict)
    greedy: Strategy | None = None
    """That of the game that it is to play."""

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


def beside(strategy: Strategy, greedy: Strategy | None) -> Strategy:
    """A strategy as it is in a game with this `greedy`. Only a search cares."""
    return replace(strategy, greedy=greedy) if isinstance(strategy, Search) else strategy


def advised(bot: Bot) -> Bot:
    """A search gets `greedy` as its adviser only if it follows it, as it has to be compiled."""
    if not isinstance(bot.strategy, Search):
        return bot
    if bot.setting("follow") == Follow.RANDOM:
        return replace(bot, adviser=None)
    if bot.strategy.greedy is None or isinstance(bot.strategy.greedy, Search):
        raise InputError(
            "search cannot follow greedy, as this game has none. Give the game a `progress` "
            "function or a strategy called greedy, or use follow=random."
        )
    return replace(bot, adviser=Bot("greedy", bot.strategy.greedy))
