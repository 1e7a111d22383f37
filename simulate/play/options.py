"""A game's options: each kind of move, with one thing that it names.

A kind that declares nothing is watched in some random play, to see whether its moves are told
apart by their card, their target or their amount. Such numbers get their names from `describe`.
"""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from simulate.errors import EndlessLoop
from simulate.model.kinds import NamesSeat, Thing, things_of
from simulate.model.moves import Move
from simulate.model.naming import PLAIN_THINGS, names_of
from simulate.model.packing import Slot, numbers_in
from simulate.model.piles import NO_CARD, NamesCard
from simulate.model.sheets import DECK
from simulate.model.streams import deal_key
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee
from simulate.play.watchdog import watching
from simulate.records.raw import scaled, scramble
from simulate.values import plain

MOST_WATCHED, MOST_IN_A_GAME, MOST_LISTED = 900, 300, 30_000  # Moves.
FEWEST_NUMBERS, MOST_NUMBERS = 64, 1024  # That are told apart in one field of a kind of move.
DESCRIBED_STATES = 4
CARD, *NUMBERS = PLAIN_THINGS


class Option(NamedTuple):
    kind: int
    name: str = ""
    """Of what it names, as a habit takes that. Empty for a kind that names nothing."""
    slot: Slot | None = None
    number: int = 0
    table: str = ""
    """The table that it names a row of, if any. The deck is "cards"."""

    def typed(self, variant: Variant) -> str:
        """As a habit takes it: `route:Alder-Moor`."""
        return str(plain(variant.game.kinds(self.kind))) + f":{self.name}" * bool(self.name)


def row_options(variant: Variant, kinds: Sequence[int] | None = None) -> list[Option]:
    """Those that name a card or a component. No game is played to find them."""
    return [
        option
        for kind in map(variant.game.kinds, variant.game.kinds if kinds is None else kinds)
        for option in _named(variant, kind, things_of(kind) or [CARD])
        if option.table
    ]


@lru_cache(maxsize=8)
def options_of(variant: Variant) -> list[Option]:
    """All that the game may offer, and some that it never will."""
    found: list[Option] = []
    for kind in variant.game.kinds:
        declared = [one for one in things_of(kind) if one.of not in (NamesSeat, bool)]
        if any(one.of is not int for one in declared):
            found += _named(variant, kind, declared)
        elif not declared and hasattr(kind, "_read"):
            found.append(Option(int(kind)))
        else:
            found += _by_watching(variant, kind, declared)
    return found


def _named(variant: Variant, kind: int, things: Sequence[Thing]) -> Iterator[Option]:
    tables: dict[type, str] = {one.cls: field for field, one in variant.game.tables.items()}
    sorts = Counter(thing.of for thing in things)
    for thing in (one for one in things if one.of not in (NamesSeat, bool)):
        table = DECK if thing.of is NamesCard else tables.get(thing.of, "")
        # Two things of one sort, such as where from and where to, need their names.
        lead = f"{thing.name.replace('_', ' ')} " * (sorts[thing.of] > 1)
        for number, name in names_of(variant, thing.of).items():
            yield Option(int(kind), lead + name, thing.slot, number, table)


def _by_watching(variant: Variant, kind: int, declared: Sequence[Thing]) -> list[Option]:
    moves, states = _watched(variant).get(int(kind), (set(), []))
    if not declared and (not moves or any(move.card != NO_CARD for move in moves)):
        return [*_named(variant, kind, [CARD]), Option(int(kind))]
    for thing in declared or NUMBERS:
        seen = {int(number) for move in moves for number in numbers_in(move, thing.slot)}
        if len(seen) > 1 and max(seen) - min(seen) < MOST_NUMBERS:
            # Better play may reach numbers that random play did not.
            low = min(*seen, 0) if 0 < min(seen) < FEWEST_NUMBERS else min(seen)
            numbers = range(
                low, low + min(max(2 * (max(seen) - low), FEWEST_NUMBERS), MOST_NUMBERS)
            )
            names = {} if declared else _described(variant, min(moves), thing, numbers, states)
            return [
                Option(int(kind), names.get(one) or f"{thing.name} {one}", thing.slot, one)
                for one in numbers
            ]
    return [Option(int(kind))]


@lru_cache(maxsize=8)
def _watched(variant: Variant) -> dict[int, tuple[set[Move], list[Any]]]:
    """For each kind, the moves that random play was offered, and a few of the states then."""
    referee, moves = new_referee(variant, imagines=False), new_moves(variant.game)
    found = defaultdict[int, tuple[set[Move], list[Any]]](lambda: (set(), []))
    state, made, listed = variant.new_state(), 0, 0
    # A fault in the rules is left for play to report.
    with suppress(Exception, EndlessLoop), watching(variant.game):
        for deal in range(MOST_WATCHED):
            referee.deal(state, deal_key(0, deal))
            stop = min(made + MOST_IN_A_GAME, MOST_WATCHED)
            while made < stop and listed < MOST_LISTED and not state.over:
                referee.list_moves(state, moves)
                made, listed = made + 1, listed + len(moves)
                for move in moves:
                    offered, states = found[int(move.kind)]
                    offered.add(Move(*move))
                    if len(states) < DESCRIBED_STATES and made not in [at for at, _ in states]:
                        referee.copy(state, kept := variant.new_state())
                        states.append((made, kept))
                referee.apply(state, moves[scaled(scramble(made), len(moves))])
            if made >= MOST_WATCHED or listed >= MOST_LISTED:
                break
    return {kind: (seen, [state for _, state in kept]) for kind, (seen, kept) in found.items()}


def _described(
    variant: Variant, like: Move, thing: Thing, numbers: range, states: Sequence[Any]
) -> dict[int, str]:
    """For each number, the words of its description that are the same in every state."""
    describe, words = variant.game.describe, {}
    for number in numbers if describe else ():
        assert describe
        move, texts = like._replace(**{thing.name: number}), []
        for state in states:
            with suppress(Exception):  # The game may have nothing by that number.
                after = [state] * (len(inspect.signature(describe).parameters) > 3)
                texts.append(str(describe(state, variant.rules, move, *after)).split())
        if texts:
            words[number] = [word for word in texts[0] if all(word in text for text in texts)]
    return _telling_apart(words) if len(words) > 1 else {}


def _shared(texts: Sequence[list[str]]) -> int:
    """How many words they all begin with."""
    return len(list(takewhile(lambda words: len({*words}) == 1, zip(*texts, strict=False))))


def _telling_apart(words: Mapping[int, list[str]]) -> dict[int, str]:
    """Each text without what all the others say too. Those that are then alike are left out."""
    before = _shared(list(words.values()))
    after = _shared([own[before:][::-1] for own in words.values()])
    rests = {number: own[before : len(own) - after] for number, own in words.items()}
    if before and all(own and own[0].strip(",.:;").isdigit() for own in rests.values()):
        rests = {number: [words[number][before - 1], *own] for number, own in rests.items()}
    names = {number: " ".join(own).strip(',.:;"“”') for number, own in rests.items()}
    short = {
        number: re.split(r"[,:;(]| (?:for|and|with) ", name)[0].strip()
        for number, name in names.items()
    }
    names = short if len({*short.values()}) == len({*names.values()}) else names
    copies = Counter(name.casefold() for name in names.values())
    return {number: name for number, name in names.items() if copies[name.casefold()] == 1}
