"""Checks of plain play: moves exist, games end, cards are conserved, results add up."""

import math
from collections import Counter

import numpy as np

from evenhand.execution.transcript import in_words
from evenhand.studies.check.blame import Line, changing, start_of, traced
from evenhand.studies.check.facts import card_name, census, in_brief
from evenhand.studies.check.trial import Position, Trial
from reports.text.wording import count, percent
from simulate.model.table import UNFINISHED, Table
from simulate.model.variant import DEFAULT_MAX_TURNS

FEWEST_GAMES_TO_MISS_A_SEAT = 5


def legal_moves(trial: Trial) -> None:
    kinds, movers, state = set(trial.game.kinds), set(), trial.variant.new_state()
    for position in trial.positions:
        if strays := [move for move in position.moves if move.kind not in kinds]:
            what = f"The move `{in_brief(trial.variant, strays[0])}` is not one of the `kinds`."
            raise trial.breach(what, position, start_of(trial.game.list_moves))
        if position.moves:
            movers.add(trial.state_at(position, state).to_move)
    idle = set(range(trial.variant.seats)) - movers
    finished = sum(not position.moves for position in trial.positions)
    # Changed rules may well end a game before everyone has moved.
    as_designed = not trial.plan.changes and trial.plan.deck is None
    if idle and as_designed and finished >= FEWEST_GAMES_TO_MISS_A_SEAT:
        raise trial.breach(
            f"Seat {min(idle)} of {trial.variant.seats} had no move in {count(finished, 'game')}. "
            "Does the game assume a table size? `state.next_seat` goes round any table.",
            0,
            start_of(trial.game.apply),
        )


def _column(trial: Trial, name: str) -> np.ndarray:
    return np.concatenate([batch.arrays[name] for batch in trial.results], axis=-1)


def games_end(trial: Trial) -> None:
    """A game with a rule `max_turns` admits that some games stall. Most must still end."""
    cut_off, turns = np.flatnonzero(_column(trial, "end") == UNFINISHED), _column(trial, "turns")
    limit = trial.variant.values.get("max_turns", DEFAULT_MAX_TURNS)
    line = start_of(trial.game.apply)
    for index in cut_off[turns[cut_off] < limit]:
        raise trial.breach(
            f"Turn {turns[index]:,} went on for thousands of moves, and the game was cut off. "
            "Every turn must lead to `state.begin_turn` or `state.finish`.",
            int(index),
            line,
        )
    if not len(cut_off):
        return
    players = ", ".join(trial.plan.match.names)
    what = f"{len(cut_off):,} of {count(len(turns), 'game')} were cut off after {limit:,} turns"
    if "max_turns" not in trial.variant.values:
        raise trial.breach(
            f"{what}. See that play always reaches `state.finish`, or admit that it can stall "
            "with a rule `max_turns`.",
            int(cut_off[0]),
            line,
        )
    if len(cut_off) == len(turns) and trial.is_strongest:
        raise trial.breach(f"{what}, so none reached `state.finish`.", 0, line)
    if 20 * len(cut_off) > len(turns):
        share = percent(len(cut_off) / len(turns))
        trial.warn(
            f"With {trial.variant.seats} seats of {players}, {share} of games reach max_turns."
        )


def cards_conserved(trial: Trial) -> None:
    variant, state = trial.variant, trial.variant.new_state()
    every_game = Counter(card for stock in variant.stocks for card in stock)
    every_game += Counter(dict(enumerate(variant.box)))
    lists = [Counter(dict(enumerate(counts))) for counts in variant.lists.values()]
    for position in trial.positions if variant.layout.piles else ():
        found = census(variant, trial.state_at(position, state))
        brought = (lists[Table.list_of(state, seat)] for seat in range(variant.seats) if lists)
        if found != (expected := sum(brought, every_game)):
            card = next(iter((found - expected) or (expected - found)))
            raise trial.breach(
                f"The piles and the box hold {found[card]} of {card_name(variant, card)}, and "
                f"should hold {expected[card]}. Move cards only with the state's methods.",
                position,
                _line_that_changes_cards(trial, position),
            )


def _line_that_changes_cards(trial: Trial, position: Position) -> Line | None:
    state, step = trial.step_to(position)
    lines = changing(traced(step, lambda: census(trial.variant, state)))
    return lines[-1] if lines else start_of(trial.hook_before(position))


def results_add_up(trial: Trial) -> None:
    game, seats, sides = trial.game, trial.variant.seats, trial.variant.sides
    ends = _column(trial, "end")
    for index in np.flatnonzero(~np.isin(ends, [UNFINISHED, *game.ends])):
        what = f"The game finished with the end {ends[index]}, which is not one of its `ends`."
        raise trial.breach(what, int(index), start_of(game.apply))
    finished = ends != UNFINISHED
    scores = _column(trial, "score").reshape(-1, seats)
    for index in np.flatnonzero(finished & ~np.isfinite(scores).all(axis=1)):
        what = f"The scores are {scores[index].tolist()}, and must be finite numbers."
        raise trial.breach(what, int(index), start_of(game.score))
    wins = _column(trial, "win").reshape(-1, seats)
    total = wins[:, [sides.index(side) for side in set(sides)]].sum(axis=1)
    right = np.isclose(total, 1) | ((total == 0) & (len(set(sides)) == 1))
    for index in np.flatnonzero(finished & ~right):
        raise trial.breach(
            f"The wins are {wins[index].tolist()}, which do not sum to 1 over the sides. Is a "
            "winner not at the table, or is HIGHEST_SCORE used with no `score`?",
            int(index),
            start_of(game.apply),
        )
    for label, values in zip(
        trial.variant.layout.labels.values(), _column(trial, "labels"), strict=True
    ):
        if not np.isin(values, list(label.values)).any():
            what = f"The label `{label.name}` is never set to a member of its enum."
            raise trial.breach(what, 0, start_of(game.set_up))
    for position in trial.sample if game.progress else ():
        state = trial.state_at(position)
        if not all(math.isfinite(trial.referee.progress(state, seat)) for seat in range(seats)):
            raise trial.breach(
                "`progress` is not a finite number.", position, start_of(game.progress)
            )


def describe_works(trial: Trial) -> None:
    game = trial.game
    for position in trial.sample:
        after = trial.state_at(position)
        if game.picture and not isinstance(game.picture(after, trial.rules), str):
            raise trial.breach("`picture` must return text.", position, start_of(game.picture))
        if bytes(after._block.bytes) != position.table:
            raise trial.breach("`picture` changes the state.", position, start_of(game.picture))
        if game.describe and (earlier := position.before):
            before = trial.state_at(earlier)
            if in_words(trial.variant, before, earlier.move, after).strip() in ("", "None"):
                what = f"`describe` has no words for `{in_brief(trial.variant, earlier.move)}`."
                raise trial.breach(what, position, start_of(game.describe))
            if (before._block.bytes, after._block.bytes) != (earlier.table, position.table):
                what = "`describe` changes the state, so a replay would not be the game played."
                raise trial.breach(what, position, start_of(game.describe))
