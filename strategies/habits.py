"""Habits in words: `greedy:always=gain+counter`, `greedy:never=hack`, `greedy:always=buy:Witch`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from simulate.errors import InputError, unknown
from simulate.model.game import Game
from simulate.model.kinds import things_of
from simulate.model.strategy import Bot, Habit, OptionHabit
from simulate.model.variant import Variant
from simulate.play.options import Option
from simulate.values import plain

MANNERS = ("always", "never")


def kinds_of(game: Game) -> dict[str, int]:
    """The game's kinds of move, by the names that users type."""
    return {plain(kind): int(kind) for kind in game.kinds}


def _tidy(kind: str) -> str:
    return kind.strip().lower().replace("-", "_")


def _moves_named(game: Game, text: str) -> list[tuple[int, str]]:
    """Each kind of move in the text, with what it names or else ""."""
    known, moves = kinds_of(game), list[tuple[int, str | None]]()
    for part in text.split("+"):
        kind, colon, card = part.partition(":")
        if _tidy(kind) in known:
            moves.append((known[_tidy(kind)], card if colon else None))
        elif moves and moves[-1][1] is not None:  # The plus sign was part of a name.
            moves[-1] = (moves[-1][0], f"{moves[-1][1]}+{part}")
        else:
            thing = "name" if any(map(things_of, game.kinds)) else "card" * bool(game.schema)
            hint = f" A {thing} comes after its kind of move and a colon." * bool(thing)
            raise InputError(f"{unknown(f'{game.name} move', _tidy(kind), known)}{hint}")
    if any(card is not None and not card.strip() for _, card in moves):
        raise InputError(f"In {text!r}, a name must follow the colon.")
    return [(kind, (card or "").strip()) for kind, card in moves]


def _habit(game: Game, name: str, typed: Mapping[str, str]) -> Habit:
    always, never = (_moves_named(game, typed[one]) if one in typed else [] for one in MANNERS)
    for kind, card in always:
        if (kind, card.casefold()) in [(kind, card.casefold()) for kind, card in never]:
            move = plain(game.kinds(kind)) + f":{card}" * bool(card)
            raise InputError(f"In {name!r}, {move} cannot be both always and never.")
    options = [
        OptionHabit(moves is always, kind, card)
        for moves in (always, never)
        for kind, card in moves
        if card
    ]
    liked, avoided = (frozenset(kind for kind, card in one if not card) for one in (always, never))
    return Habit(liked, avoided, options=tuple(options))


def with_habit(game: Game, bot: Bot, settings: Mapping[str, str]) -> tuple[Bot, dict[str, str]]:
    """The bot with the habit that these settings give it, and the settings that are left."""
    left = dict(settings)
    typed = {
        manner: left.pop(manner)
        for manner in MANNERS
        if manner in left and manner not in bot.strategy.parameters
    }
    return replace(bot, habit=_habit(game, bot.name, typed)), left


def in_habit(game: Game, bot: Bot, manner: str, moves: Iterable[str]) -> Bot:
    """A bot with one habit, under the name that would be typed for it."""
    name = name_with(bot.name, manner, text := "+".join(moves))
    return replace(bot, name=name, habit=_habit(game, name, {manner: text}))


def barred_from(variant: Variant, bot: Bot, options: Sequence[Option]) -> Bot:
    """A bot that takes none of these options unless it must, under the name that would be typed."""
    named = [
        OptionHabit(False, one.kind, one.name, ((one.slot, one.number, 1),))
        for one in options
        if one.slot
    ]
    kinds = frozenset(one.kind for one in options if not one.slot)
    name = name_with(bot.name, "never", "+".join(one.typed(variant) for one in options))
    return replace(bot, name=name, habit=Habit(never=kinds, options=tuple(named)))


def name_with(name: str, setting: str, value: object) -> str:
    """A player's name as it would be typed with one more setting."""
    has_settings = ":" in re.sub(r"^.+?\.py:", "", name)
    return f"{name.rstrip(':,')}{',' if has_settings else ':'}{setting}={value}"
