"""The records and entry points of a game's players."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from simulate.errors import InputError
from simulate.model.game import Game
from simulate.model.moves import Moves
from simulate.model.strategy import Bot, Habit, Strategy
from simulate.model.variant import Variant
from simulate.play.players import Player
from simulate.play.setup import REF, bit_mask, referee_shape
from simulate.records.declare import Record
from simulate.records.live import new, set_fields
from simulate.records.raw import whole
from simulate.records.routine import Routine


def _record_for(strategy: Strategy, name: str) -> Any:
    hint = strategy.annotations[name]
    if not (isinstance(hint, type) and issubclass(hint, Record)):
        raise InputError(f"The `{name}` of {strategy.name} must be annotated with a Record.")
    return hint


@lru_cache(maxsize=256)
def player_shape(game: Game, strategy: Strategy) -> Any:
    """The record of a strategy's player: the engine's fields, then `own_` and each argument."""
    fields: dict[str, Any] = {name: one.kind for name, one in strategy.parameters.items()}
    for name in {"memory", "workspace"} & set(strategy.extras):
        fields[name] = REF[_record_for(strategy, name)]
    if "adviser" in strategy.extras:
        fields["adviser"] = REF[Player]
    own = {f"own_{name}": fields[name] for name in sorted(fields)}
    return game.shape(type("Player", (Player,), {"__annotations__": own}))


def entry_shapes(game: Game, strategy: Strategy) -> tuple[Any, ...]:
    return (
        player_shape(game, strategy),
        referee_shape(game),
        game.shape(game.state),
        game.shape(Moves),
    )


@lru_cache(maxsize=256)
def entry_point(game: Game, strategy: Strategy) -> Callable[..., int]:
    """A function of (player, referee, view, moves) that gives a strategy what it asks for."""
    own = player_shape(game, strategy).fields
    given = {name: f"player.own_{name}" for name in strategy.extras if f"own_{name}" in own}
    given |= {"rules": "referee.rules", "referee": "referee", "_player": "player"}
    extras = "".join(f", {name}={given[name]}" for name in strategy.extras if name in given)
    call = f"whole(strategy(view, moves, player.rng{extras}))"
    source = f"def choose(player, referee, view, moves): return {call}"
    scope: dict[str, Any] = {"strategy": strategy.function, "whole": whole, "__name__": __name__}
    exec(compile(source, "<evenhand entry>", "exec"), scope)
    return scope["choose"]  # type: ignore[no-any-return]


def new_player(variant: Variant, bot: Bot, routine_for: Callable[[Bot], Routine | None]) -> Any:
    """A player for one seat and role. `routine_for` says how a bot is asked for its choice."""
    game, strategy, habit = variant.game, bot.strategy, bot.habit
    own = {name: one.default for name, one in strategy.parameters.items()} | dict(bot.settings)
    for name in {"memory", "workspace"} & set(strategy.extras):
        own[name] = new(game.shape(_record_for(strategy, name)))
        own[name]._block.rows = variant.components
    if bot.knowledge:
        own["workspace"] = bot.knowledge.workspace(variant, bot.skill)
    if "adviser" in strategy.extras:
        adviser = bot.adviser or Bot("random", Strategy(None))
        adviser = replace(adviser, skill=bot.skill) if adviser.knowledge else adviser
        own["adviser"] = new_player(variant, adviser, routine_for)
    # A player that has learned knows what each error costs, and errs by that.
    is_learned = bool(bot.knowledge or (bot.adviser and bot.adviser.knowledge))
    player = new(
        player_shape(game, strategy),
        plain=strategy.function is None and habit == Habit(),
        choose=routine_for(bot) if strategy.function else None,
        pauses=strategy.batch is not None,
        mistakes=bot.mistakes if bot.skill else 1.0,
        skill=bot.skill,
        overlooks=bool(strategy.function) and 0 < bot.skill < 1 and not is_learned,
        _workspace=own.get("workspace"),
        has_habit=habit != Habit(),
        always=bit_mask(habit.always),
        never=bit_mask(habit.never),
        likings=[(one.kind, one.wanted, one.always) for one in habit.options],
        **{f"own_{name}": value for name, value in own.items()},
    )
    if "memory" in own:
        shape = own["memory"]._shape
        set_fields(player, _memory=own["memory"], _blank_memory=new(shape), memory_size=shape.size)
    return player
