"""Hashes of all that decides a game, by which saved work and learned players are found again.

Both are taken from what the engine really uses, so a new kind of rule, table or mark is covered
as soon as it has an effect. A comment, or the wording of a report, changes neither.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from simulate.compiler.reach import fingerprint
from simulate.model.game import Game
from simulate.model.strategy import Bot, Strategy
from simulate.model.variant import Variant
from simulate.play.driver import play_games
from simulate.play.program import loop_shapes, with_advisers
from simulate.play.setup import new_referee
from simulate.records.contents import hash_of_contents
from simulate.records.live import set_fields

# The arguments of a Game that `code_digest` leaves out. Every other one counts.
WORDING = {"title", "credit", "assumptions", "describe", "picture", "score_name", "deck_source"}
COUNTED_AS_DATA = {"deck", "lists", "prepare", "check"}
COUNTED_IF_PLAYING = {"strategies"}
_data_digests: WeakKeyDictionary[Variant, str] = WeakKeyDictionary()


def code_digest(game: Game, bots: Sequence[Bot]) -> str:
    """Hash the code that the game and these bots reach, and what the game declares."""
    return (_code_digest if bots else _code_digest.__wrapped__)(game, tuple(bots))


# Each study makes its own bots, so what a notebook has redefined since the last is not missed.
@lru_cache(maxsize=16)
def _code_digest(game: Game, bots: tuple[Bot, ...]) -> str:
    left_out = WORDING | COUNTED_AS_DATA | COUNTED_IF_PLAYING
    declared = {name: one for name, one in game._as_written().items() if name not in left_out}
    marks = [
        (place.path, place.marks, _without_wording(place.default))
        for place in game.layout(game.usual_seats).places
    ]
    settled = list(with_advisers([bot for bot in bots if not bot.pick]))
    playing = [bot.strategy for bot in settled]
    if any(bot.pick for bot in bots):  # Any of the game's own may be picked.
        playing += [one if isinstance(one, Strategy) else Strategy(one) for one in game.strategies]
    strategies = [(strategy.function, strategy.code) for strategy in playing]
    attributes = [getattr(function, "__dict__", None) for function, _ in strategies]
    learned = [bot.knowledge.digest for bot in settled if bot.knowledge]
    parts = (play_games, loop_shapes(game), declared, marks, strategies, attributes, learned)
    return fingerprint(*parts)[:16]


def _without_wording(declared: object) -> object:
    return replace(declared, meaning="") if hasattr(declared, "meaning") else declared  # type: ignore[type-var]


def data_digest(variant: Variant) -> str:
    """Hash the bytes that play starts from: the rules, the cards, the laid table and its secrets.

    Which seat brings which list is left out, since one learned player serves for them all.
    """
    if variant not in _data_digests:
        referee = new_referee(variant, imagines=False)
        set_fields(referee, _choices=(), _choice_starts=())
        _data_digests[variant] = hash_of_contents(referee)[:16]
    return _data_digests[variant]
