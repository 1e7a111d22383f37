"""Picking the player that `best` stands for, by seeded matches, and keeping the pick in the cache.

`strongest` is the way of choosing. A study gives it a `Contest`, and so does the review, which
has a budget of its own.
"""

import hashlib
import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Protocol

import numpy as np

from evenhand.execution.cost import game_seconds
from evenhand.execution.runner import Runner
from evenhand.execution.training import as_given, keep, method_digest, read_kept
from evenhand.plans.plan import Plan
from reports.stats.estimates import Estimate, Floats, Ratio
from reports.text.players import cannot_tell
from simulate.compiler.cache import cache_folder
from simulate.model.game import Game
from simulate.model.strategy import Bot
from simulate.model.streams import deal_key
from strategies.catalog import RANDOM, bot_for, own_strategies, strategies_of
from strategies.learning import LEARNED
from strategies.learning.player import LearnedPlayer
from strategies.look_ahead import LOOK_AHEAD
from strategies.planner import PLANNER
from strategies.search import Search

MOST_OWN_PLAYERS = 6
SLOWEST_GAME = 0.04  # In seconds of one core, as counted. That leaves room for 20 games a second.
SLOWEST_PLANNER = 0.08  # It may be slower, as it loses much of its strength when it is narrowed.
MATCH_SECONDS = 8.0
FIRST_GAMES, MOST_GAMES = 100, 6400
PLAYOUTS = (200, 64, 24, 8)
WIDTHS = (18, 12, 6, 3)
CLEAR = 2.0  # Half-widths of the interval, at which a match is ended early.
FAR_BETTER = 0.15  # In win rate, or in two standard deviations of a score.
HOPELESS = 0.01  # Of games won by a team, or finished by anyone.


class Contest(Protocol):
    def is_fast(self, name: str) -> bool:
        """Whether a whole study can rest on this player."""

    def ready(self, name: str) -> Bot:
        """The player, trained if it has to be."""

    def lead(self, name: str, best: str) -> Estimate | None:
        """How much better than `best` it does. None if they cannot be matched."""


def fixed_players(game: Game) -> list[str]:
    """The candidates that need no training and no search: the game's own, then `planner`."""
    names = [*list(own_strategies(game))[:MOST_OWN_PLAYERS], *["planner"] * bool(game.progress)]
    return list(dict.fromkeys(names))


def strongest(contest: Contest, names: Sequence[str]) -> str:
    """Set each candidate against the best so far, which it must surely beat.

    To be ahead is enough against a general player, which nobody wrote for this game. One that has
    to mix its moves only holds its own against players who can be read, so it need only do that.
    """
    best = names[0]
    for name in names[1:]:
        lead = contest.lead(name, best)
        if lead is None or not contest.is_fast(name):
            continue
        is_better = (lead.value if is_general(contest.ready(best)) else lead.low) > 0
        if is_better or (mixes(contest.ready(name)) and lead.high >= 0):
            best = name
    return best


def is_general(bot: Bot) -> bool:
    return bot.strategy in (RANDOM, LOOK_AHEAD, PLANNER)


def mixes(bot: Bot) -> bool:
    """Whether it has learned that a rival could exploit a fixed choice of moves."""
    return isinstance(bot.knowledge, LearnedPlayer) and bot.knowledge.sharpness == 1


@dataclass(frozen=True)
class Picked:
    name: str
    """As `-p` takes it."""
    doubt: str = ""
    """Why no figure that rests on it can be trusted, and what to do, if that is so."""


def pick_players(runner: Runner, plan: Plan, bots: Sequence[Bot]) -> dict[str, Picked]:
    """Pick for each of these bots that is `best`, on the plan's rules as the user gave them."""
    found = {}
    for bot in bots:
        if bot.pick:
            found[bot.name] = _picked(runner, plan, bot.setting("seed"), bot.setting("effort"))
            bot.pick.bot = bot_for(plan.game, found[bot.name].name)
    return found


def _picked(runner: Runner, plan: Plan, seed: int, effort: float) -> Picked:
    plan = replace(
        as_given(plan), seats=plan.variant.seats, entrants=(bot_for(plan.game, "random"),)
    )
    plan = replace(plan, seed=deal_key(seed, -1) % 2**62, rotate=True, trainings=None)
    plan = replace(plan, original=plan)
    players = [bot_for(plan.game, name) for name in strategies_of(plan.game)]
    about = (plan.digest(players), method_digest(), effort, seed, runner._interpreted)
    path = (
        cache_folder() / "learned" / f"{hashlib.sha256(repr(about).encode()).hexdigest()[:32]}.json"
    )
    with suppress(ValueError, TypeError):
        return Picked(**json.loads(read_kept(path)))
    runner.progress.say(
        f"Finding the strongest player of {plan.game.name}. This takes a few minutes, and is only "
        f"needed once. For a quick look, use -p {'planner' if plan.game.progress else 'search'}."
    )
    with runner.progress.lent("Trying players"):
        picked = _Matches(runner, plan, seed, effort).pick()
    keep(path, json.dumps(asdict(picked)).encode())
    return picked


class _Matches:
    """The contest for an ordinary study."""

    def __init__(self, runner: Runner, plan: Plan, seed: int, effort: float) -> None:
        self._runner, self._plan, self._effort = runner, plan, effort
        settings = [f"seed={seed}"] * bool(seed) + [f"effort={effort:g}"] * (effort != 1)
        self._settings = "".join(f",{setting}" for setting in settings)
        self._bots: dict[str, Bot] = {}
        self._seconds: dict[str, float] = {}
        self._spread = 0.0  # Of scores, in the last match.

    def pick(self) -> Picked:
        game, known = self._plan.game, strategies_of(self._plan.game)
        names = [self._narrowed(name) for name in fixed_players(game)] or ["random"]
        # As Python, it would learn next to nothing, and a search would take hours.
        is_compiled = self._runner.program(self._table("random")).is_compiled
        learned = f"learned{self._settings}".replace(",", ":", 1) if is_compiled else None
        best = strongest(self, [*names, *filter(None, [learned])])
        gain = None
        if is_compiled and (search := self._search_on(best, best == learned, known["search"])):
            gain = self.lead(search, best)
            if gain and gain.low > 0 and self.is_fast(search):
                best, gain = search, None
        return Picked(best, self._doubt(best, gain))

    def _narrowed(self, name: str) -> str:
        """The general planner at the greatest width that is quick enough. Any other, as it is."""
        if self._bot(name).strategy is not PLANNER:
            return name
        names = [name, *(f"{name}:width={width}" for width in WIDTHS)]
        return next(filter(self.is_fast, names), names[-1])

    def _search_on(self, best: str, is_learned: bool, search: object) -> str | None:
        """The search that builds on the best player, with as many playouts as are quick enough."""
        if is_learned and isinstance(search, Search):
            if mixes(self.ready(best)):  # A search would take the mixing out of its moves.
                return None
            name = f"search:follow={LEARNED.name}{self._settings},playouts={{}}"
        elif "playouts" in self._bot("search").strategy.parameters:
            follows = isinstance(search, Search) and best == "greedy"
            name = f"search:{'follow=greedy,' * follows}playouts={{}}"
        else:
            return "search"
        each = self._game_seconds(name.format(PLAYOUTS[-1])) / PLAYOUTS[-1]
        fitting = (count for count in PLAYOUTS if count * each <= SLOWEST_GAME)
        return name.format(next(fitting, PLAYOUTS[-1]))

    def _doubt(self, best: str, search_gain: Estimate | None) -> str:
        plan = self._table(best)
        columns = self._runner.columns(plan, self._games(best, best, 400))
        wins, setting = columns.arrays["win"], plan.setting
        has_progress = bool(plan.game.progress)
        if np.mean(~np.isnan(wins)) <= HOPELESS:
            return cannot_tell("hardly ever finishes a game", has_progress)
        if setting.cooperative and not setting.for_score and np.nanmean(wins) <= HOPELESS:
            return cannot_tell("hardly ever wins", has_progress)
        scale = 2 * self._spread if setting.for_score else 1
        if search_gain and search_gain.low > FAR_BETTER * scale:
            return cannot_tell("is far weaker than a search that is too slow to use", has_progress)
        if best == "random" and not self._runner.program(plan).is_compiled:
            return cannot_tell("plays at random, since the game does not compile", has_progress)
        return ""

    def ready(self, name: str) -> Bot:
        return self._runner.ready(self._table(name)).entrants[0]

    def is_fast(self, name: str) -> bool:
        """A game that is slow in itself may always have a player that costs a few times more."""
        slowest = SLOWEST_PLANNER if self._bot(name).strategy is PLANNER else SLOWEST_GAME
        return self._game_seconds(name) <= max(slowest, 10 * self._game_seconds("random"))

    def lead(self, name: str, best: str) -> Estimate | None:
        """Its result at a table of the other, less the other's at a table of it, deal by deal."""
        most, sums = self._games(name, best, MOST_GAMES), None
        is_duel = [len(team) * 2 for team in self._plan.setting.teams] == [
            self._plan.setting.seats
        ] * 2
        deals, stop = 0, min(FIRST_GAMES, most)
        while deals < most:
            ahead, behind = self._results(self._table(name, best), deals, stop - deals)
            if not is_duel:
                behind, _ = self._results(self._table(best, name), deals, stop - deals)
            more = Ratio.of(ahead - behind)
            sums = more if sums is None else sums + more
            deals, stop = stop, min(2 * stop, most)
            if abs((lead := sums.mean()).value) > CLEAR * lead.reach:
                break
        # Between rivals the gap counts twice: once as a gain, and once as the other's loss.
        return lead if self._plan.setting.cooperative else lead.scaled(0.5)

    def _results(self, plan: Plan, first_deal: int, deals: int) -> tuple[Floats, Floats]:
        """Each player's mean result in each deal. An unfinished game is a loss."""
        self._runner.progress.expect_at_least(deals * plan.match.rotations)
        columns = self._runner.columns(plan, deals, first_deal)
        setting = plan.setting
        results = setting.sign * np.nan_to_num(columns.arrays[setting.result])
        self._spread = float(np.std(results))
        is_first = columns.arrays["player"] == 0
        first, others = results[is_first], results[is_first if is_first.all() else ~is_first]
        return first.reshape(deals, -1).mean(axis=1), others.reshape(deals, -1).mean(axis=1)

    def _games(self, name: str, other: str, most: int) -> int:
        """The deals that a match can afford."""
        sides = len(set(self._plan.variant.sides))
        seconds = (self._game_seconds(name) + self._game_seconds(other)) * sides
        return max(20, min(most, math.floor(MATCH_SECONDS * self._effort / seconds)))

    def _game_seconds(self, name: str) -> float:
        if name not in self._seconds:
            self._seconds[name] = game_seconds(self._runner, self._table(name))
        return self._seconds[name]

    def _bot(self, name: str) -> Bot:
        if name not in self._bots:
            self._bots[name] = bot_for(self._plan.game, name)
        return self._bots[name]

    def _table(self, first: str, others: str | None = None) -> Plan:
        """One side of the first, and the rest of the others. A team is all the first."""
        sides = self._plan.variant.sides
        names = [others if side and others else first for side in sides]
        return replace(self._plan, entrants=tuple(map(self._bot, names)), seats=len(sides))
