"""Checks of plain play: moves exist, games end, cards are conserved, results add up."""

import math
from collections import Counter

import numpy as np

from evenhand.execution.transcript import in_words
from evenhand.studies.check.facts import card_name, count_cards, in_brief
from evenhand.studies.check.played import PlayedGames, Position
from evenhand.studies.check.tracing import Line, changing, start_of, traced
from reports.text.wording import count, percent
from simulate.model.table import UNFINISHED, Table
from simulate.model.variant import DEFAULT_MAX_TURNS

FEWEST_GAMES_TO_MISS_A_SEAT = 5


def legal_moves(played: PlayedGames) -> None:
    kinds, movers, state = set(played.game.kinds), set(), played.variant.new_state()
    for position in played.positions:
        if strays := [move for move in position.moves if move.kind not in kinds]:
            what = f"The move `{in_brief(played.variant, strays[0])}` is not one of the `kinds`."
            raise played.failure(
                what, position, start_of(played.game.play or played.game.list_moves)
            )
        if position.moves:
            movers.add(played.state_at(position, state).to_move)
    idle = set(range(played.variant.seats)) - movers
    finished = sum(not position.moves for position in played.positions)
    # Changed rules may well end a game before everyone has moved.
    as_designed = not played.plan.changes and played.plan.deck is None
    if idle and as_designed and finished >= FEWEST_GAMES_TO_MISS_A_SEAT:
        raise played.failure(
            f"Seat {min(idle)} of {played.variant.seats} had no move in {count(finished, 'game')}. "
            "Does the game assume a table size? `state.next_seat` goes round any table.",
            0,
            start_of(played.game.play or played.game.apply),
        )


def _column(played: PlayedGames, name: str) -> np.ndarray:
    return np.concatenate([batch.arrays[name] for batch in played.results], axis=-1)


def games_end(played: PlayedGames) -> None:
    """A game with a rule `max_turns` admits that some games stall. Most must still end."""
    cut_off, turns = np.flatnonzero(_column(played, "end") == UNFINISHED), _column(played, "turns")
    limit = played.variant.values.get("max_turns", DEFAULT_MAX_TURNS)
    line = start_of(played.game.play or played.game.apply)
    for index in cut_off[turns[cut_off] < limit]:
        raise played.failure(
            f"Turn {turns[index]:,} went on for thousands of moves, and the game was cut off. "
            "Every turn must lead to `state.begin_turn` or `state.finish`.",
            int(index),
            line,
        )
    if not len(cut_off):
        return
    players = ", ".join(played.plan.match.names)
    what = f"{len(cut_off):,} of {count(len(turns), 'game')} were cut off after {limit:,} turns"
    if "max_turns" not in played.variant.values:
        raise played.failure(
            f"{what}. See that play always reaches `state.finish`, or admit that it can stall "
            "with a rule `max_turns`.",
            int(cut_off[0]),
            line,
        )
    if len(cut_off) == len(turns) and played.is_strongest:
        raise played.failure(f"{what}, so none reached `state.finish`.", 0, line)
    if 20 * len(cut_off) > len(turns):
        share = percent(len(cut_off) / len(turns))
        played.warn(
            f"With {played.variant.seats} seats of {players}, {share} of games reach max_turns."
        )


def cards_conserved(played: PlayedGames) -> None:
    variant, state = played.variant, played.variant.new_state()
    every_game = Counter(card for stock in variant.stocks for card in stock)
    every_game += Counter(dict(enumerate(variant.box)))
    lists = [Counter(dict(enumerate(counts))) for counts in variant.lists.values()]
    for position in played.positions if variant.layout.piles else ():
        found = count_cards(variant, played.state_at(position, state))
        brought = (lists[Table.list_of(state, seat)] for seat in range(variant.seats) if lists)
        if found != (expected := sum(brought, every_game)):
            card = next(iter((found - expected) or (expected - found)))
            raise played.failure(
                f"The piles and the box hold {found[card]} of {card_name(variant, card)}, and "
                f"should hold {expected[card]}. Move cards only with the state's methods.",
                position,
                _line_that_changes_cards(played, position),
            )


def _line_that_changes_cards(played: PlayedGames, position: Position) -> Line | None:
    state, step = played.step_to(position)
    lines = changing(traced(step, lambda: count_cards(played.variant, state)))
    return lines[-1] if lines else start_of(played.hook_before(position))


def results_add_up(played: PlayedGames) -> None:
    game, seats, sides = played.game, played.variant.seats, played.variant.sides
    ends = _column(played, "end")
    for index in np.flatnonzero(~np.isin(ends, [UNFINISHED, *game.ends])):
        what = f"The game finished with the end {ends[index]}, which is not one of its `ends`."
        raise played.failure(what, int(index), start_of(game.play or game.apply))
    finished = ends != UNFINISHED
    scores = _column(played, "score").reshape(-1, seats)
    for index in np.flatnonzero(finished & ~np.isfinite(scores).all(axis=1)):
        what = f"The scores are {scores[index].tolist()}, and must be finite numbers."
        raise played.failure(what, int(index), start_of(game.score))
    wins = _column(played, "win").reshape(-1, seats)
    side_of, labels = np.broadcast_to(sides, wins.shape), played.variant.layout.labels
    if dealt := played.variant.layout.side_label:
        side_of = _column(played, "labels")[list(labels).index(dealt.name)].reshape(wins.shape)
    members = (side_of[:, :, None] == side_of[:, None, :]).sum(axis=2)
    total = (wins / members).sum(axis=1)
    right = np.isclose(total, 1) | ((total == 0) & (members[:, 0] == seats))
    for index in np.flatnonzero(finished & ~right):
        raise played.failure(
            f"The wins are {wins[index].tolist()}, which do not sum to 1 over the sides. Is a "
            "winner not at the table, or is the win by score, with no `score`?",
            int(index),
            start_of(game.play or game.apply),
        )
    for label, values in zip(
        played.variant.layout.labels.values(), _column(played, "labels"), strict=True
    ):
        if not np.isin(values, list(label.values)).any():
            what = f"The label `{label.name}` is never set to a member of its enum."
            raise played.failure(what, 0, start_of(game.play or game.set_up))
    for position in played.sample if game.progress else ():
        state = played.state_at(position)
        if not all(math.isfinite(played.referee.progress(state, seat)) for seat in range(seats)):
            raise played.failure(
                "`progress` is not a finite number.", position, start_of(game.progress)
            )


def describe_works(played: PlayedGames) -> None:
    game = played.game
    for position in played.sample:
        after = played.state_at(position)
        if game.picture and not isinstance(game.picture(after, played.rules), str):
            raise played.failure("`picture` must return text.", position, start_of(game.picture))
        if bytes(after._block.bytes) != position.table:
            raise played.failure("`picture` changes the state.", position, start_of(game.picture))
        if game.describe and (earlier := position.before):
            before = played.state_at(earlier)
            if in_words(played.variant, before, earlier.move, after).strip() in ("", "None"):
                what = f"`describe` has no words for `{in_brief(played.variant, earlier.move)}`."
                raise played.failure(what, position, start_of(game.describe))
            if (before._block.bytes, after._block.bytes) != (earlier.table, position.table):
                what = "`describe` changes the state, so a replay would not be the game played."
                raise played.failure(what, position, start_of(game.describe))
