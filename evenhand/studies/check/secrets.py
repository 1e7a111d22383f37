"""Checks of views: they hold all that a seat can see, nothing else, and enough to play on from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from evenhand.studies.check.facts import (
    Slots,
    authors,
    card_name,
    contrast,
    contrast_moves,
    count_cards,
    differing,
    general,
    is_engines,
    is_local,
)
from evenhand.studies.check.played import PYTHON_MOVES, SHORT_LIST, PlayedGames, Position
from evenhand.studies.check.tracing import Line, changing, first_divergence, start_of, traced
from simulate.errors import located
from simulate.model.coroutines.frames import PAUSED
from simulate.model.knowledge.told import NO_ROW
from simulate.model.moves import NO_MOVE
from simulate.model.piles import HIDDEN
from simulate.model.streams import Stream
from simulate.model.table import Table
from simulate.play.driver import begin_game, player_to_move
from simulate.play.worker import Worker
from simulate.records.live import new
from simulate.records.shapes import hints_of

REAL, TWIN = "in the game", "once only unseen things are changed"
UNSEEN = (HIDDEN, NO_MOVE)  # In a local, what another seat chose in secret.
PLAYOUT_MOVES = 12
CARDS_AS_PROOF = 3


def reshuffled(played: PlayedGames, state: Any, *seats: int) -> Any:
    """The table with unseen cards changed about, between slots that these seats know alike.

    It owes nothing to the referee's views and fresh deals, so that it can test those too.
    """
    variant, twin = played.variant, played.copy_of(state)
    unseen = defaultdict(list)
    for place, pile in zip(variant.layout.piles, variant.piles(twin), strict=True):
        for slot, card in enumerate(pile):
            if not any(pile.is_seen(slot, seat) for seat in seats):
                known = _known_of(twin._pools, pile, slot, seats)
                unseen[variant.deck_of[card], place.holds, known].append((pile._cards(), slot))
    for slots in unseen.values():
        cards = [cells[slot] for cells, slot in slots]
        played.rng.shuffle(cards)
        for (cells, slot), card in zip(slots, cards, strict=True):
            cells[slot] = card
    return twin


def _known_of(knowledge: Any, pile: Any, slot: int, seats: Sequence[int]) -> tuple[int, ...]:
    """A slot's pool and zone for each seat, and the cards that it has been told not to be."""
    row = knowledge._told.find(pile, slot)
    return (
        *(knowledge.numbers(seat)[pile._place] for seat in seats),
        *(knowledge.memory(s).zones(pile)[slot] for s in seats if knowledge._remembering >> s & 1),
        *(() if row == NO_ROW else knowledge._told.row(row)[2:]),
    )


def fresh_deal(played: PlayedGames, state: Any) -> Any:
    """What `search` would imagine from the view of the seat to move."""
    world = played.variant.new_state()
    rng = new(played.game.shape(Stream), _position=played.rng.getrandbits(63))
    played.referee.deal_afresh(played.view_of(state, state.to_move), world, rng)
    return world


def views_leak_nothing(played: PlayedGames) -> None:
    told = defaultdict(list)
    for position, state in played.choices():
        mover, onlooker = state.to_move, played.rng.randrange(played.variant.seats)
        for seat in {mover, onlooker}:
            twin = reshuffled(played, state, seat)
            for stream in (twin.chance, twin._shuffles):
                stream.bits()
            real, other = (played.facts(played.view_of(one, seat)) for one in (state, twin))
            if leak := contrast(played.variant, real, other, REAL, TWIN):
                raise played.failure(f"Seat {seat}'s view shows a secret: {leak}.", position)
            if seat == mover:
                _same_moves(played, position, twin)
        _same_moves(played, position, fresh_deal(played, state))
        for path, copied in _flows(played, position, onlooker):
            told[general(path)].append((position, path, copied))
    _judge_flows(played, told)
    if any(bot.strategy.function for bot in played.plan.entrants):
        _same_choices(played)


def _same_moves(played: PlayedGames, position: Position, twin: Any) -> None:
    moves = played.moves_of(played.copy_of(twin))
    if moves == position.moves:
        return
    if played.moves_of(played.state_at(position)) != position.moves:
        return  # It is the seed or the mode that is at fault, and their checks say so.
    runs = [
        traced(partial(played.moves_of, one), played.moves_listed)
        for one in (played.state_at(position), twin)
    ]
    leak = contrast_moves(played.variant, position.moves, moves, REAL, TWIN)
    raise played.failure(
        f"Seat {twin.to_move}'s moves betray a secret: {leak}.",
        position,
        first_divergence(*runs) or start_of(played.game.play or played.game.list_moves),
    )


def _flows(played: PlayedGames, position: Position, seat: int) -> Iterator[tuple[str, int | None]]:
    """Public fields that a move sets from cards that a seat does not get to see.

    With each comes the card, if the field names it outright.
    """
    state, again = played.state_at(position), played.state_at(position)
    twin = reshuffled(played, state, seat, state.to_move)
    try:
        for one in (state, again, twin):
            played.referee.apply(one, position.move)
    except Exception:
        return  # What is public may rule this order of the cards out.
    if state.over or twin.over or state._block.bytes != again._block.bytes:
        return
    real, other = (played.facts(played.view_of(one, seat)) for one in (state, twin))
    paths = differing(real, other)
    if not paths or any(isinstance(real[path], Slots) for path in paths):
        return
    if {"to_move", f"{PAUSED}._choice"} & set(paths):  # Another choice has other variables.
        paths = [path for path in paths if not is_local(path)]
    piles = zip(played.variant.piles(state), played.variant.piles(twin), strict=True)
    swaps = {pair for one, two in piles for pair in zip(one, two, strict=False)}
    for path in paths:
        if path not in hints_of(Table) and not is_engines(path):
            named = (
                card
                for names in _ways_to_name_cards(played)
                for card, instead in swaps
                if (names[card], names[instead]) == (real[path], other[path])
            )
            yield path, next(named, None)


def _ways_to_name_cards(played: PlayedGames) -> Iterator[list[Any]]:
    """A card's number, and each column that no two cards share a value of."""
    cards = played.rules.cards
    yield list(range(len(cards)))
    for name in hints_of(played.game.card or object):
        values = [getattr(card, name) for card in cards]
        if all(isinstance(value, int) for value in values) and len(set(values)) == len(cards):
            yield values


def _judge_flows(
    played: PlayedGames, told: dict[str, list[tuple[Position, str, int | None]]]
) -> None:
    """Many games announce something of a hidden card. None names it and calls it hidden."""
    for name, cases in told.items():
        cards = {card for _, _, card in cases}
        if None not in cards and len(cards) >= CARDS_AS_PROOF:
            position, path, _ = cases[0]
            raise played.failure(
                f"`{path}` is public, but the next move makes it name a card that is hidden. Mark "
                "it Seen.BY_OWNER or Seen.BY_NOBODY, or reveal the card with `state.show`.",
                position,
                _line_that_sets(played, position, path),
            )
        played.warn(
            f"`{name}` is public, and is worked out from hidden cards. If the rules do not "
            "announce it, mark it Seen.BY_OWNER or Seen.BY_NOBODY."
        )


def _line_that_sets(played: PlayedGames, position: Position, path: str) -> Line | None:
    state = played.state_at(position)
    step = partial(played.referee.apply, state, position.move)
    lines = changing(traced(step, lambda: played.facts(state)[path]))
    return lines[-1] if lines else start_of(played.game.play or played.game.apply)


def _same_choices(played: PlayedGames) -> None:
    """Play on in Python, asking each player about a reshuffled table as well as the real one."""
    worker = played.worker()
    job, referee, state = worker.job, worker.referee, worker.state
    left = played.budget(PYTHON_MOVES // 3)
    while left > 0:
        players = begin_game(job, referee, state)
        while not state.over and left > 0:
            chosen = _choice_either_way(played, worker, player_to_move(referee, state, players))
            referee.apply(state, worker.moves[chosen])
            job.made, left = job.made + 1, left - 1 - len(worker.moves) // SHORT_LIST
        job.row, left = job.row + 1, left - 1


def _choice_either_way(played: PlayedGames, worker: Worker, player: Any) -> int:
    job, state, match = worker.job, worker.state, played.plan.match
    bot = match.bots[match.lineups[job.row % job.rotations][state.to_move]]
    memories = [(block, bytes(block)) for block in _memories(player)]

    def choice(table: Any) -> int:
        for block, was in memories:
            block[:] = was
        worker.referee.list_moves(table, worker.moves)
        return int(worker.referee.ask(player, table, worker.moves))

    if bot.strategy.is_object:
        return choice(state)  # Its memory cannot be wound back.
    twin = reshuffled(played, state, state.to_move)
    imagined, real = choice(twin), choice(state)
    # A strategy that is merely erratic fails another check.
    if imagined != real and all(
        (choice(twin), choice(state)) == (imagined, real) for _ in range(8)
    ):
        raise played.failure(
            f"The strategy {bot.name} sees a secret: in seat {state.to_move} it chooses "
            f"move {real} {REAL}, but move {imagined} {TWIN}.",
            Position(job.row, job.made, b""),
            start_of(bot.strategy.function),
        )
    return real


def _memories(player: Any) -> Iterator[memoryview]:
    """All that a player carries from one choice to the next."""
    yield player._block.bytes
    if player.memory_size:
        yield player._memory._block.bytes
    if adviser := getattr(player, "own_adviser", None):
        yield from _memories(adviser)


def views_drop_nothing(played: PlayedGames) -> None:
    game, places = played.game, {place.path: place for place in played.variant.layout.places}
    for position, state in played.choices():
        whole = played.facts(state)
        for seat in {state.to_move, played.rng.randrange(played.variant.seats)}:
            view = played.facts(played.view_of(state, seat))
            due = {
                path: _as_seen(value, view[path], seat, places[path].seen_by)
                for path, value in whole.items()
                if not is_engines(path)
                and (not is_local(path) or (seat == state.to_move and view[path] not in UNSEEN))
            }
            for path in differing(due, view):
                # `hide` is for secrets that marks cannot describe, and for what only a role sees.
                marked = isinstance(due[path], Slots) or places[path].seen_by == 1 << seat
                if not (game.hide and (game.roles > 1 or (game.guess and not marked))):
                    lost = contrast(
                        played.variant, {path: due[path]}, view, "on the table", "in the view"
                    )
                    raise played.failure(
                        f"Seat {seat}'s view lacks something that it can see: {lost}. `hide` may "
                        "blank only unmarked numbers, which `guess` then fills in.",
                        position,
                        start_of(game.hide),
                    )


def _as_seen(value: Any, in_view: Any, seat: int, seen_by: int) -> Any:
    """A fact as the marks allow a seat to see it. Where they do not, the view is taken as right."""
    if not isinstance(value, Slots):
        return value if seen_by >> seat & 1 else in_view
    if len(value) != len(in_view):
        return value
    return Slots(
        slot if slot[1] >> seat & 1 else shown for slot, shown in zip(value, in_view, strict=True)
    )


def fresh_deals_work(played: PlayedGames) -> None:
    variant, game = played.variant, played.game
    for position, state in played.choices():
        _holds_as_marked(played, position, state)
        world, seat = fresh_deal(played, state), state.to_move
        # A `guess` may move cards through the box, which changes only the engine's own notes.
        view, again = (authors(played.facts(played.view_of(one, seat))) for one in (state, world))
        blamed = start_of(game.guess or game.hide)
        if change := contrast(variant, view, again, "in its view", "in a deal made from that"):
            what = f"Seat {seat} could tell a fresh deal from the game: {change}."
            raise played.failure(what, position, blamed)
        cards = count_cards(variant, world)
        lost = (any(variant.stocks) or not game.guess) and cards != count_cards(variant, state)
        if lost or max(cards, default=0) >= HIDDEN:
            raise played.failure("A fresh deal does not hold the game's cards.", position, blamed)
        _play_on(played, position, world)


def _holds_as_marked(played: PlayedGames, position: Position, state: Any) -> None:
    for place, pile in zip(played.variant.layout.piles, played.variant.piles(state), strict=True):
        for slot, card in enumerate(pile if place.holds else ()):
            known = pile.is_seen(slot, state.to_move)
            if place.holds and not known and not place.holds.test(played.rules.cards[card]):
                raise played.failure(
                    f"`{place.path}` holds {card_name(played.variant, card)} face down, which its "
                    "`Holds` rules out, so `search` would never imagine it there.",
                    position,
                    start_of(place.holds.test),
                )


def _play_on(played: PlayedGames, position: Position, world: Any) -> None:
    try:
        for _ in range(PLAYOUT_MOVES):
            if world.over:
                break
            if not (moves := played.moves_of(world)):
                raise RuntimeError("the game is not over, but the seat to move has no move")
            played.referee.apply(world, played.rng.choice(moves))
    except Exception as error:
        raise played.failure(
            "A fresh deal from a view cannot be played on, so `search` would fail. Does a secret "
            f"need a `guess`, or a pile a `Holds`?\n{located(error)}",
            position,
        ) from None
