"""Making the records that the batch loop plays on: a referee, a list of moves and a job."""

import dis
import inspect
import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from simulate.model.aliases import refuse_aliases
from simulate.model.game import Game
from simulate.model.goals import Goal
from simulate.model.kinds import things_of
from simulate.model.knowledge.pools import BOX, MIXED
from simulate.model.knowledge.told import WORD
from simulate.model.layout import Layout, Place
from simulate.model.moves import Moves
from simulate.model.piles import Pile
from simulate.model.table import NOBODY
from simulate.model.variant import Variant
from simulate.play.backs import backs_of, special_cards
from simulate.play.driver import Job, MetricField
from simulate.play.match import Match
from simulate.play.matching import new_matching
from simulate.play.referee import Flag, Referee, Work
from simulate.play.value_survey import value_tables
from simulate.records.declare import Ref
from simulate.records.live import new

REF: Any = Ref
_SURVEYS: WeakKeyDictionary[Variant, dict[str, Any]] = WeakKeyDictionary()


def _nothing_to_hide(view: object, rules: object, seat: int) -> None:
    pass


def _nothing_to_guess(world: object, rules: object, seat: int, rng: object) -> None:
    pass


def _no_inputs(view: object, rules: object, numbers: object) -> None:
    pass


def _always_possible(state: object, rules: object) -> bool:
    return True


def _no_measure(state: object, rules: object, seat: int) -> float:
    return math.nan


def _ignores_seat(measure: object) -> bool:
    """Whether a function of (state, rules, seat) never mentions its third argument."""
    if not inspect.isfunction(measure) or measure.__code__.co_argcount < 3:
        return False
    seat = measure.__code__.co_varnames[2]
    used = (step.argval for step in dis.get_instructions(measure))
    return not any(seat in (name if isinstance(name, tuple) else (name,)) for name in used)


def _series_reader(layout: Layout) -> Callable[..., float]:
    """One function for all of a game's series, as compiled code cannot hold a list of them."""
    scope: dict[str, Any] = {"math": math, "__name__": __name__}
    lines = ["def read_series(state, rules, number, seat):"]
    for number, (_, _, _, source) in enumerate(layout.series):
        if isinstance(source, Place):
            value = "state." + source.path.replace("[0]", "[seat]")
            value = f"len({value})" if source in layout.piles else value
        else:
            scope[f"series_{number}"], value = source, f"series_{number}(state, rules, seat)"
        lines.append(f"    if number == {number}: return float({value})")
    exec(compile("\n".join([*lines, "    return math.nan"]), "<evenhand series>", "exec"), scope)
    return scope["read_series"]  # type: ignore[no-any-return]


def _seen_if_reader(layout: Layout) -> Callable[..., int]:
    """One function for all of a game's `SeenIf` tests, which gives `Table._also_seen`."""
    scope: dict[str, Any] = {"__name__": __name__}
    lines = ["def also_seen(state, seat):", "    seen = 0"]
    for number, (mark, is_owned) in enumerate(layout.seen_ifs):
        scope[f"test_{number}"] = mark.test
        lines += [
            f"    for owner in range({'state.seat_count' if is_owned else 1}):",
            f"        if test_{number}(state, seat, {'owner' if is_owned else NOBODY}):",
            f"            seen |= 1 << {number} * state.seat_count + owner",
        ]
    exec(compile("\n".join([*lines, "    return seen"]), "<evenhand SeenIf>", "exec"), scope)
    return scope["also_seen"]  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def referee_shape(game: Game) -> Any:
    """The referee's record, with this game's functions and types in it."""
    layout = game.layout(game.usual_seats)
    refuse_aliases(game._as_written().values(), [game.shape(game._as_written()["state"])])
    hooks: dict[str, Callable[..., object]] = {
        "_set_up": game.set_up,
        "_list_moves": game.list_moves,
        "_apply": game.apply,
        "_score": game.score or _no_measure,
        "_progress": game.progress or _no_measure,
        "_inputs": game.inputs or _no_inputs,
        "_series": _series_reader(layout),
        "_hide": game.hide or _nothing_to_hide,
        "_guess": game.guess or _nothing_to_guess,
        "_possible": game.possible or _always_possible,
        "_also_seen": _seen_if_reader(layout),
    }
    states = ("view", "world", "kept_view", "trial", "dealt", "shown", "_laid", "_sample")
    fields = {"rules": REF[game.rules]} | dict.fromkeys(states, REF[game.state])
    body = {name: staticmethod(hook) for name, hook in hooks.items()}
    extras = {
        "__annotations__": fields,
        "HAS_SCORE": game.score is not None,
        "HAS_DEALT_SIDES": layout.side_label is not None,
        "HAS_PROGRESS": game.progress is not None,
        "SHARES_PROGRESS": _ignores_seat(game.progress),
        "ONLY_SIZE": game.usual_seats if len(game.table_sizes) == 1 else 0,
        "HAS_MEASURES": any([layout.metrics, layout.seat_metrics, layout.labels, layout.own_decks]),
        "LIST_KINDS": bit_mask(
            kind for kind in game.kinds if any(thing.is_list for thing in things_of(kind))
        ),
        "HAS_HOLDS": any(pile.holds for pile in layout.piles),
        "HAS_HIDDEN_VALUES": bool(layout.hidden_values) and not game.guess,
        "HAS_CONDITIONS": bool(game.possible or layout.seen_ifs),
        "ROLES": game.roles,
        "HAS_CARDS": game.card is not None,
        "HAS_EACH": bool(layout.per_row),
    }
    return game.shape(type("Referee", (Referee,), body | extras))


def new_referee(
    variant: Variant, stop: Flag | None = None, *, logged: bool = False, imagines: bool = True
) -> Any:
    """A referee for one thread. With `logged`, the states that it deals must have a log.

    One that never `imagines` is quicker to make, but no player may be given its views.
    """
    game, layout, sides = variant.game, variant.layout, variant.sides
    stocked = np.bincount(
        [card for stock in variant.stocks for card in stock] or [0], None, len(variant.rows)
    )
    laid = _laid_table(variant, logged)
    return new(
        referee_shape(game),
        rules=variant.rules,
        view=variant.new_state(),
        world=variant.new_state(),
        options=new_moves(game),
        kept_view=variant.new_state(),
        trial=variant.new_state(),
        trial_options=new_moves(game),
        dealt=variant.new_state(),
        work=new(game.shape(Work)),
        shown=variant.new_state(),
        _fields_size=variant.memory.lists_at,
        seats=variant.seats,
        sides=[bit_mask(seat for seat, side in enumerate(sides) if side == own) for own in sides],
        cooperative=len(set(sides)) == 1,
        seeks_score=variant.goal is not Goal.WIN,
        lower_is_better=bool(variant.lower_is_better),
        _side_offsets=layout.side_label.offsets if layout.side_label else [],
        _laid=laid,
        _pile=new(game.shape(Pile)),
        _piles=[pile.offset for pile in layout.piles],
        _stocked=[pile.offset for pile in layout.piles if pile.deck is not None],
        _all_alike=[
            pile.offset
            for pile, stock in zip(layout.piles, variant.stocks, strict=True)
            if len(set(stock)) == 1 < len(variant.decks)
        ],
        _secrets=[
            (place.offset, place.shape.size, place.seen_by, layout.seen_if_bit(place))
            for place in layout.secrets
        ],
        _hidden=[
            (pile.offset, MIXED if pile.owner == NOBODY else pile.owner)
            for pile in variant.memory.hidden
        ],
        _copies=stocked.astype(np.uint16),
        _decks=len(variant.decks) * bool(variant.rows),
        _ruled_out=_ruled_out(variant),
        _matching=new_matching(variant.room, variant.memory.words),
        _room=variant.memory.room,
        _pools_at=layout.shape.fields["_pools"].offset,
        _slots_at=variant.memory.slots_at,
        _spare_at=variant.spare_at,
        _stop=stop or new(game.shape(Flag)),
        **_list_tables(variant),
        **{"_deck_of": np.array(variant.deck_of, int)}
        | (_surveyed(variant, logged) if imagines else {}),
    )


def _ruled_out(variant: Variant) -> np.ndarray:
    """For each hidden pile, a bit for each card that its `Holds` rules out."""
    bits = np.zeros((len(variant.memory.hidden), variant.memory.words * WORD), bool)
    for row, pile in zip(bits, variant.memory.hidden, strict=True):
        if pile.holds:
            row[: len(variant.rows)] = [not pile.holds.test(card) for card in variant.rules.cards]
    return np.packbits(bits, bitorder="little").view("<u2")


def _surveyed(variant: Variant, logged: bool) -> dict[str, Any]:
    """What can only be found out about a game's secrets by dealing it."""
    has_values = bool(variant.layout.hidden_values) and not variant.game.guess
    if variant not in _SURVEYS:
        found: dict[str, Any] = {}
        if has_values:
            found |= value_tables(variant, new_referee(variant, imagines=False))
        if special_cards(variant):
            found["_deck_of"] = np.array(backs_of(variant, new_referee(variant, imagines=False)))
        _SURVEYS[variant] = found
    return _SURVEYS[variant] | ({"_sample": variant.new_state(logged=logged)} if has_values else {})


def _laid_table(variant: Variant, logged: bool) -> Any:
    """The table before set-up: the draw piles in order, and the rest of the cards in the box."""
    laid = variant.new_state(logged=logged)
    pools, piles = laid._pools, variant.piles(laid)
    decks = [pile.deck.casefold() for pile in variant.layout.piles if pile.deck is not None]
    pools._has_box = bool(any(variant.box) or variant.lists or len(set(decks)) < len(decks))
    if pools._has_box:
        np.asarray(pools.counts(pools.add_row()))[:] = variant.box
    for pile, stock in zip(piles, variant.stocks, strict=True):
        pile._size = len(stock)
        np.asarray(pile._cards())[:] = stock
        for seat in range(variant.seats):
            pools.numbers(seat)[pile._place] = BOX if stock and not pools._has_box else pile._place
    pools._newest = pools._places
    return laid


def _list_tables(variant: Variant) -> dict[str, Any]:
    if not variant.own_decks:
        return {}
    names, cards = list(variant.lists), np.arange(len(variant.rows))
    choices = [[names.index(name) for name in own] for own in variant.own_decks.choices]
    listed = [cards.repeat(counts) for counts in variant.lists.values()]
    return {
        "_own_piles": [
            (pile.offset, pile.owner, variant.decks.index(pile.named_deck.casefold()))
            for pile in variant.layout.own_decks
        ],
        "_choices": np.concatenate(choices),
        "_choice_starts": np.cumsum([0, *map(len, choices)]),
        "_listed": np.concatenate(listed),
        "_list_starts": np.cumsum([0, *map(len, listed)]),
    }


def new_moves(game: Game) -> Any:
    return new(game.shape(Moves))


def bit_mask(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def _metric_field(place: Place) -> MetricField:
    missing = place.default.missing
    code = place.shape.code
    return MetricField(
        place.offset, code == "d", code == "?", math.nan if missing is None else missing
    )


def new_job(match: Match, players: Sequence[Sequence[Any]], **fields: object) -> Any:
    """A job with no rows yet. `players` are by bot and role."""
    variant, game = match.variant, match.variant.game
    seated = [index for lineup in match.lineups for index in lineup]
    return new(
        game.shape(Job),
        seed=match.seed,
        rotations=match.rotations,
        roles=game.roles,
        players=[player for index in seated for player in players[index]],
        lineups=[match.names.index(match.bots[index].name) for index in seated],
        metric_fields=[_metric_field(place) for place in variant.layout.metrics],
        seat_metric_fields=[
            _metric_field(place) for row in variant.layout.seat_metrics.values() for place in row
        ],
        label_offsets=[at for label in variant.layout.labels.values() for at in label.offsets],
        **fields,
    )
