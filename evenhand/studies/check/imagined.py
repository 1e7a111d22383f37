"""The check that fresh deals hold nothing that real games never do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from evenhand.plans.plan import bots_for
from evenhand.studies.check.contradictions import (
    GAMES_AS_PROOF,
    GAMES_TO_SUSPECT,
    SHARES_AS_PROOF,
    Sample,
    Suspect,
    suspects,
)
from evenhand.studies.check.facts import card_name, general
from evenhand.studies.check.played import PlayedGames, Position
from evenhand.studies.check.secrets import fresh_deal
from evenhand.studies.check.tracing import start_of
from reports.text.wording import count, listed
from simulate.model.knowledge.pools import BOX
from simulate.model.scalars import scalars_of
from simulate.play.program import Watcher

GAMES, MOVES = 120, 150_000
POSITIONS, POSITIONS_FOR_PILES = 12, 2  # Of each game.
MORE_ROUNDS = 6  # Of as many games, at most, before a secret is said to contradict a clue.
MOST_DEALS = 400  # In each of those rounds.
MOST_SAID = 6
MOST_NAMES_FOR_PAIRS = 30


class Holding(NamedTuple):
    """A card, or two together, in a pile."""

    path: str
    cards: tuple[int, ...]


def imagined_deals_are_possible(given: PlayedGames) -> None:
    """Random players are used, as a better one may never do what the rules allow."""
    if not (given.variant.memory.hidden or given.variant.layout.hidden_values):
        return
    played = PlayedGames(given.runner, replace(given.plan, entrants=bots_for(given.game, "random")))
    played.watch(lambda: _compare(played, MOVES if played.is_compiled else MOVES // 50))
    given.warnings += played.warnings[:1]


def _compare(played: PlayedGames, moves: int) -> None:
    games, state = _sample_games(played, moves, 0), played.variant.new_state()
    real, imagined, examples = set[Holding](), Counter[Holding](), dict[Holding, Position]()
    worlds = []
    for choices in games:
        found = set[Holding]()
        for number, position in enumerate(choices):
            real.update(_holdings(played, played.state_at(position, state), state))
            world = fresh_deal(played, state)
            worlds.append(bytes(world._block.bytes[: played.variant.memory.slots_end]))
            for holding in _holdings(played, world, state) if number < POSITIONS_FOR_PILES else ():
                found.add(holding)
                examples.setdefault(holding, position)
        imagined.update(found)
    proven = [one for one in examples if imagined[one] >= GAMES_AS_PROOF and one not in real]
    if proven:
        holding = min(proven, key=lambda one: (len(one.cards), -imagined[one]))
        how_often = f"{imagined[holding]} of {count(len(games), 'game')}"
        _fail(played, holding, examples[holding], how_often)
    if worlds:
        _compare_with_clues(played, games, worlds, moves)


def _compare_with_clues(
    played: PlayedGames, games: list[list[Position]], worlds: list[bytes], moves: int
) -> None:
    real = _as_sample(played, games)
    left = suspects(played.variant, real, real._replace(tables=_as_rows(played, worlds)))
    for rounds in range(1, MORE_ROUNDS + 1):
        left = [one for one in left if one.games >= GAMES_TO_SUSPECT * rounds + one.rare]
        if not left:
            return
        real = _as_sample(played, _sample_games(played, moves, rounds * GAMES))
        # Fresh deals are slow in Python, so they are made only where a suspect's clue is seen.
        rows = np.flatnonzero(np.any([one.is_at_stake(real) for one in left], 0))[:MOST_DEALS]
        positions = [real.positions[row] for row in rows]
        dealt = [fresh_deal(played, played.state_at(one)) for one in positions]
        tables = _as_rows(played, [bytes(world._block.bytes) for world in dealt])
        for suspect in left:
            suspect.learn(real, Sample(tables, positions, real.movers[rows]))
        for suspect in left:
            if suspect.games >= SHARES_AS_PROOF + 3 * suspect.rare:
                _report(played, suspect)
                left = [one for one in left if one.secret.place != suspect.secret.place]


def _as_rows(played: PlayedGames, tables: list[bytes]) -> np.ndarray:
    size = played.variant.memory.slots_end
    return np.frombuffer(b"".join(table[:size] for table in tables), np.uint8).reshape(-1, size)


def _as_sample(played: PlayedGames, games: list[list[Position]]) -> Sample:
    positions = [position for choices in games for position in choices]
    tables = _as_rows(played, [position.table for position in positions])
    (to_move,) = next(
        scalars_of(one) for one in played.variant.layout.places if one.path == "to_move"
    )
    return Sample(tables, positions, to_move.read(tables))


def _report(played: PlayedGames, suspect: Suspect) -> None:
    (secret, clue, real, _), game = suspect, played.game
    stray, where = next(iter(suspect.strays.items()))
    value = secret.say(stray)
    values = [secret.say(one) for one in sorted(real)]
    known = values and listed(values[:MOST_SAID] + ["the like"] * (len(values) > MOST_SAID))
    what = (
        f"A fresh deal has {value} for {secret.words}{clue.words and ' while '}{clue.words}, but "
        f"real games {f'only ever have {known}' if known else 'never have that'}"
        f"{' then' * bool(clue.words)}. It was so in {suspect.games:.0f} games, so players would "
        "plan for deals that cannot be. "
    )
    if secret.place in played.variant.layout.piles:
        what += "Where the rules give something away of hidden cards, say so with `state.tell`."
    elif game.guess:
        what += "Mend the `guess`, or leave it out and let the engine imagine the game's own deals."
    else:
        what += (
            "Show the secret with `SeenIf`, or say which tables can be with `Game(possible=...)`."
        )
        if played.referee._changes_in_play(secret.place.offset):
            # The engine only has random games to go by, and the author may not need better.
            played.warn(what)
            return
    raise played.failure(what, where[0], start_of(game.guess or game.play or game.set_up))


def _sample_games(played: PlayedGames, moves: int, first: int) -> list[list[Position]]:
    """A few choices from each game, each as likely as any other, in a random order."""
    games: list[list[Position]] = []

    def note(job: Any, referee: Any, state: Any, options: Any, notes: Any) -> None:
        kept = games[-1]
        if (place := played.rng.randrange(job.made + 1)) < POSITIONS:
            position = Position(job.first_game, job.made, bytes(state._block.bytes))
            kept[place : place + (len(kept) == POSITIONS)] = [position]

    worker = played.worker(watcher=Watcher(note, compiles=False))
    while len(games) < GAMES and moves > 0:
        games.append([])
        moves -= played.batch(worker, first + len(games) - 1, 1).moves
    return games


def _holdings(played: PlayedGames, state: Any, real: Any) -> Iterator[Holding]:
    for place, pile in zip(played.variant.layout.piles, played.variant.piles(state), strict=True):
        if pile._place and pile:
            cards = sorted(set(pile))
            yield from (Holding(place.path, (card,)) for card in cards)
            # Pairs show up a deck that is one of several, picked by lot from the box.
            if _is_from_box(real, pile) and len(cards) <= MOST_NAMES_FOR_PAIRS:
                yield from (Holding(place.path, pair) for pair in combinations(cards, 2))


def _is_from_box(state: Any, pile: Any) -> bool:
    pools = state._pools
    seats = range(state.seat_count)
    return pools._has_box and any(pools.numbers(seat)[pile._place] == BOX for seat in seats)


def _fail(played: PlayedGames, holding: Holding, position: Position, how_often: str) -> None:
    state, paths = played.state_at(position), [one.path for one in played.variant.layout.piles]
    pile = played.variant.piles(state)[paths.index(holding.path)]
    cards = " together with ".join(card_name(played.variant, card) for card in holding.cards)
    advice = f"Say what `{general(holding.path)}` can hold with `Holds(lambda card: ...)`."
    if _is_from_box(state, pile):
        advice += (
            " Or, if everyone knows which cards a seat is given, declare an `OwnDeck`, or use "
            "`bring_in(card, pile, face_up=True)`."
        )
    raise played.failure(
        f"Fresh deals put {cards} in `{holding.path}` in {how_often}, but no real game did, so "
        f"`search` would plan for deals that cannot be. {advice}",
        position,
        start_of(played.game.guess or played.game.play or played.game.set_up),
    )
