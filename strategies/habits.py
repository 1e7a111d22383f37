"""Habits in words: `greedy:always=gain+counter`, `greedy:never=hack`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from simulate.errors import InputError, unknown
from simulate.model.game import Game
from simulate.model.strategy import Bot, Habit
from simulate.values import plain

MANNERS = ("always", "never")


def kinds_of(game: Game) -> dict[str, int]:
    """The game's kinds of move, by the names that users type."""
    return {plain(kind): int(kind) for kind in game.kinds}


def _kinds_named(game: Game, text: str) -> frozenset[int]:
    known = kinds_of(game)
    names = [name.strip().lower().replace("-", "_") for name in text.split("+")]
    for name in names:
        if name not in known:
            raise unknown(f"{game.name} move", name, known)
    return frozenset(known[name] for name in names)


def with_habit(game: Game, bot: Bot, settings: Mapping[str, str]) -> tuple[Bot, dict[str, str]]:
    """The bot with the habit that these settings give it, and the settings that are left."""
    left = dict(settings)
    typed = {
        manner: _kinds_named(game, left.pop(manner))
        for manner in MANNERS
        if manner in left and manner not in bot.strategy.parameters
    }
    habit = Habit(typed.get("always", frozenset()), typed.get("never", frozenset()))
    if both := habit.always & habit.never:
        name = plain(game.kinds(min(both)))
        raise InputError(f"In {bot.name!r}, {name} cannot be both always and never.")
    return replace(bot, habit=habit), left


def in_habit(game: Game, bot: Bot, manner: str, kinds: Iterable[str]) -> Bot:
    """A bot with one habit, under the name that would be typed for it."""
    text = "+".join(kinds)
    has_settings = ":" in re.sub(r"^.+?\.py:", "", bot.name)
    name = f"{bot.name.rstrip(':,')}{',' if has_settings else ':'}{manner}={text}"
    habit = replace(bot.habit, **{manner: _kinds_named(game, text)})  # type: ignore[arg-type]
    return replace(bot, name=name, habit=habit)
