"""Which strategies a game has, and the bot that a user's words for one stand for."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from simulate.errors import InputError, unknown
from simulate.loading import load_file
from simulate.model.game import Game
from simulate.model.strategy import FAILINGS, Bot, Parameter, Pick, Strategy
from simulate.values import Between, checked
from strategies.best import BEST
from strategies.habits import with_habit
from strategies.learning import LEARNED
from strategies.learning.player import LearnedPlayer
from strategies.learning.saving import read_player
from strategies.look_ahead import LOOK_AHEAD
from strategies.planner import PLANNER
from strategies.search import SEARCH, Search, advised, beside, following

RANDOM = Strategy(None, "random", cost=1, summary="Picks evenly among the moves.")


@runtime_checkable
class LearnResult(Protocol):
    _player: LearnedPlayer
    _player_name: str


Entrant = str | PathLike[str] | Strategy | Bot | LearnResult | Callable[..., Any]


def strategies_of(game: Game) -> dict[str, Strategy]:
    """Those that need no training. A game's own replace general ones of the same name."""
    return {name: _in_game(game, strategy) for name, strategy in _named(game).items()}


def _named(game: Game) -> dict[str, Strategy]:
    general = [RANDOM, *([LOOK_AHEAD, PLANNER] if game.progress else []), SEARCH]
    found = map(_as_strategy, [*general, *_built_in(game), *game.strategies])
    return {strategy.name: strategy for strategy in found}


def _in_game(game: Game, strategy: Strategy) -> Strategy:
    """A search is told whom it can follow."""
    if not isinstance(strategy, Search):
        return strategy
    greedy = _named(game).get("greedy")
    advisers = {"learned": LEARNED} | ({"greedy": greedy} if greedy else {})
    # One that only Python can ask would slow a search a hundredfold.
    has_own_greedy = any(
        one.name == "greedy" and not (one.batch or one.is_object or isinstance(one, Search))
        for one in map(_as_strategy, game.strategies)
    )
    return beside(strategy, advisers, has_own_greedy=has_own_greedy)


def all_strategies(game: Game) -> dict[str, Strategy]:
    """With `learned` and `best`, which have to be trained first."""
    known = strategies_of(game)
    return known | {one.name: known.get(one.name, one) for one in (LEARNED, BEST)}


def own_strategies(game: Game) -> dict[str, Strategy]:
    """Those that were written for this game, its `greedy` first. A tuned search is not one."""
    own = map(_as_strategy, [*_built_in(game), *game.strategies])
    named = {one.name: one for one in own if one.name != "search" and not isinstance(one, Search)}
    return dict(sorted(named.items(), key=lambda item: item[0] != "greedy"))


def default_strategy(game: Game) -> str:
    """For studies that give figures."""
    return _preferred(game) or "best"


def quick_strategy(game: Game) -> str:
    """One that needs no training: for a rival at the table, a replay or a check."""
    if "greedy" in own_strategies(game):
        return _preferred(game) or "greedy"
    return _preferred(game) or ("planner" if game.progress else "random")


def _preferred(game: Game) -> str:
    """The first strategy in EVENHAND_PLAYER that the game has, or else ""."""
    typed = os.environ.get("EVENHAND_PLAYER", "").split()
    known = all_strategies(game) if typed else {}
    found = [name for name in typed if name.partition(":")[0] in known]
    if typed and not found:
        cause = unknown(f"{game.name} strategy", typed[0].partition(":")[0], known)
        raise InputError(f"EVENHAND_PLAYER cannot be used. {cause}")
    return found[0] if found else ""


def _built_in(game: Game) -> list[Any]:
    package, _, rest = game.state.__module__.partition(".games.")
    module = f"strategies.games.{rest.partition('.')[0]}"
    return (
        list(import_module(module).STRATEGIES)
        if package == "simulate" and find_spec(module)
        else []
    )


def _as_strategy(strategy: Strategy | Callable[..., Any]) -> Strategy:
    return strategy if isinstance(strategy, Strategy) else Strategy(strategy)


def bot_for(game: Game, entrant: Entrant) -> Bot:
    """From `greedy`, `hold:at=25`, `bots.py:cautious`, `bots.py:cautious:at=3` or a function."""
    if isinstance(entrant, Bot):
        return entrant
    if isinstance(entrant, LearnResult):
        return _learned_bot(game, entrant._player, entrant._player_name)
    if isinstance(entrant, PathLike):
        entrant = fspath(entrant)
    if not isinstance(entrant, str):
        if not (isinstance(entrant, Strategy) or callable(entrant)):
            raise InputError(f"A player is a strategy's name or a function, not {entrant!r}.")
        strategy = _in_game(game, _as_strategy(entrant))
        return tuned(Bot(strategy.name, strategy), {})
    typed = entrant.strip()
    if in_file := re.fullmatch(r"(.+?\.py)(?::([^:,]*)(?:[:,](.*))?)?", typed):
        strategy, settings = _from_file(in_file[1], in_file[2]), in_file[3] or ""
        strategy = _in_game(game, strategy)
    else:
        name, _, settings = typed.partition(":")
        if name not in (known := all_strategies(game)):
            return _saved(game, typed, known)
        strategy = known[name]
    bot = Bot(typed, strategy, pick=Pick() if strategy is BEST else None)
    return tuned(*with_habit(game, bot, _settings(settings, typed)))


def _saved(game: Game, typed: str, known: Mapping[str, Strategy]) -> Bot:
    """The player in a folder that `learn` saved, perhaps with settings after its path."""
    with_settings = None if os.path.exists(typed) else re.fullmatch(r"(.+?):(\w+ *=.*)", typed)  # noqa: PTH110 (never raises)
    text, settings = with_settings.groups() if with_settings else (typed, "")
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
    if not (re.search(r"[/\\]", text) or (text and os.path.exists(path))):  # noqa: PTH110
        raise unknown(f"{game.name} strategy", typed.partition(":")[0], known)
    bot = _learned_bot(game, read_player(path), typed)
    return tuned(*with_habit(game, bot, _settings(settings, typed)))


def _learned_bot(game: Game, player: LearnedPlayer, name: str) -> Bot:
    if player.misfit(game):
        raise player.refusal(game, None, name)
    return player.bot(game, name)


def _from_file(file: str, name: str | None) -> Strategy:
    module = load_file(file)
    offered = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, Strategy)
        or (callable(value) and getattr(value, "__module__", "") == module.__name__)
    }
    if not name:
        raise InputError(
            f"Name a strategy in the file, as in {file}:{next(iter(offered), 'cautious')}."
        )
    found = getattr(module, name, None)
    if not (isinstance(found, Strategy) or callable(found)):
        raise unknown(f"{file} strategy", name, offered)
    return _as_strategy(found)


def _settings(text: str, typed: str) -> dict[str, str]:
    settings = {}
    # A comma and a space with no "=" to follow are part of a card's name.
    for part in filter(str.strip, re.split(r",(?! [^,=]+(?:,|$))", text)):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals or name in settings:
            raise InputError(
                f"In {typed!r}, give each parameter once, as name=value: not {part!r}."
            )
        settings[name] = value
    return settings


def _may_name_a_card(parameter: Parameter, value: object) -> bool:
    """Words for a whole number with no bounds are looked up once the deck is known."""
    is_words = isinstance(value, str) and any(map(str.isalpha, value))
    return is_words and parameter.kind is int and parameter.bounds == Between()


def tuned(bot: Bot, changes: Mapping[str, object]) -> Bot:
    """The bot with some of its parameters set. Its name stays as it is."""
    bot = following(bot, changes.get("follow"))
    parameters, settings, failings = bot.strategy.parameters, dict(bot.settings), dict[str, Any]()
    for name, value in changes.items():
        what = f"The parameter {name} of {bot.strategy.name}"
        if name in parameters and bot.knowledge:
            raise InputError(f"{bot.name} is trained already, so its {name} cannot be set.")
        if name in parameters and _may_name_a_card(parameters[name], value):
            settings[name] = value
        elif name in parameters:
            settings[name] = checked(what, value, parameters[name].kind, parameters[name].bounds)
        elif name in FAILINGS:
            failings[name] = checked(what, value, float, Between(0, 1))
        else:
            raise unknown(f"{bot.strategy.name} parameter", name, [*parameters, *FAILINGS])
    if bot.pick and settings != bot.settings and bot.pick.bot:
        raise InputError(f"{bot.name} is picked once in a study, so only its skill can be varied.")
    return advised(replace(bot, settings=settings, **failings))
