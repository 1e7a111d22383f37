"""`search`: information-set Monte Carlo tree search, for any game.

The first move is chosen by successive halving. In each round every move that is left is played
out on the same deals of the unseen cards, so that luck cancels, and the worse half is dropped.
Later moves come from a tree that all the deals share.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from simulate import Moves, Record, Referee, Strategy, Stream, Table
from simulate.errors import InputError, unknown
from simulate.model.strategy import Bot, Parameter
from simulate.play.players import Player
from simulate.values import checked
from strategies.search import guided
from strategies.search.halving import NO_ADVICE, Candidates
from strategies.search.playout import ADVISING, USUAL_HORIZON, Follow, Horizon, Playout, Playouts

SAMPLES = 8  # Playouts that only learn the scale of the game's progress.
TREE_DEPTH = 4  # Likewise a guess, for a search that follows `learned`.
LONG_PLAYOUT = 100  # In moves. For guessing the cost, a game is taken to be over by then.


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
    playouts: Playouts = 200,
    follow: Follow = Follow.RANDOM,
    horizon: Horizon = 0,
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
        # Nothing is then to be gained, and a lead in progress could only mislead.
        if playout.is_sure_win(referee, adviser, moves[advice], rng):
            return advice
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
    if bot.adviser and bot.setting("follow") == Follow.LEARNED:
        moves = min(TREE_DEPTH + (bot.setting("horizon") or guided.USUAL_HORIZON), LONG_PLAYOUT)
        return float(bot.setting("playouts") * moves * (1 + bot.adviser.cost))
    moves = min(bot.setting("horizon") or USUAL_HORIZON, LONG_PLAYOUT)
    return float(bot.setting("playouts") * moves * (1 + (bot.adviser.cost if bot.adviser else 0)))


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
    function = guided.search if follow == Follow.LEARNED else search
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
