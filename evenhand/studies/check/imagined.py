"""The check that fresh deals hold nothing that real games never do."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from evenhand.plans.plan import bots_for
from evenhand.studies.check.facts import card_name, general
from evenhand.studies.check.played import PlayedGames, Position
from evenhand.studies.check.secrets import fresh_deal
from evenhand.studies.check.tracing import start_of
from reports.text.wording import count
from simulate.model.knowledge.pools import BOX
from simulate.play.program import Watcher

GAMES, MOVES = 120, 150_000
REAL_POSITIONS, IMAGINED_POSITIONS = 12, 2  # Of each game.
# If real and imagined deals are alike, the odds are under 1 in 10 million that something given
# is imagined in this many games, and is real in none.
GAMES_AS_PROOF = 22
MOST_NAMES_FOR_PAIRS = 30


class Holding(NamedTuple):
    """A card, or two together, in a pile."""

    path: str
    cards: tuple[int, ...]


def imagined_deals_are_possible(given: PlayedGames) -> None:
    """Random players are used, as a better one may never do what the rules allow."""
    if not given.variant.memory.hidden:
        return
    played = PlayedGames(given.runner, replace(given.plan, entrants=bots_for(given.game, "random")))
    played.watch(lambda: _compare(played, MOVES if played.is_compiled else MOVES // 50))


def _compare(played: PlayedGames, moves: int) -> None:
    real, imagined, examples = set[Holding](), Counter[Holding](), dict[Holding, Position]()
    state, games = played.variant.new_state(), 0
    for choices in _sample_games(played, moves):
        games += 1
        found = set[Holding]()
        for number, position in enumerate(choices):
            real.update(_holdings(played, played.state_at(position, state)))
            if number < IMAGINED_POSITIONS:
                for holding in _holdings(played, fresh_deal(played, state)):
                    found.add(holding)
                    examples.setdefault(holding, position)
        imagined.update(found)
    proven = [one for one in examples if imagined[one] >= GAMES_AS_PROOF and one not in real]
    if proven:
        holding = min(proven, key=lambda one: (len(one.cards), -imagined[one]))
        _fail(played, holding, examples[holding], f"{imagined[holding]} of {count(games, 'game')}")


def _sample_games(played: PlayedGames, moves: int) -> list[list[Position]]:
    """A few choices from each game, each as likely as any other, in a random order."""
    games: list[list[Position]] = []

    def note(job: Any, referee: Any, state: Any, listed: Any, notes: Any) -> None:
        kept = games[-1]
        if (place := played.rng.randrange(job.made + 1)) < REAL_POSITIONS:
            position = Position(job.first_game, job.made, bytes(state._block.bytes))
            kept[place : place + (len(kept) == REAL_POSITIONS)] = [position]

    worker = played.worker(watcher=Watcher(note, compiles=False))
    while len(games) < GAMES and moves > 0:
        games.append([])
        moves -= played.batch(worker, len(games) - 1, 1).moves
    return games


def _holdings(played: PlayedGames, state: Any) -> Iterator[Holding]:
    for place, pile in zip(played.variant.layout.piles, played.variant.piles(state), strict=True):
        if pile._place and pile:
            cards = sorted(set(pile))
            yield from (Holding(place.path, (card,)) for card in cards)
            # Pairs show up a deck that is one of several, picked by lot from the box.
            if _is_from_box(state, pile) and len(cards) <= MOST_NAMES_FOR_PAIRS:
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
