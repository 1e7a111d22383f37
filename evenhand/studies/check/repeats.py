"""Checks that a game is the same when played again, and when played in the other mode."""

import re
from collections.abc import Iterable
from itertools import groupby

import numpy as np

from evenhand.studies.check.facts import contrast, contrast_moves, differing, in_brief
from evenhand.studies.check.played import RECORDED_MOVES, CheckFailed, PlayedGames, Position
from evenhand.studies.check.tracing import Line, Step, changing, first_divergence, start_of, traced
from simulate.play.columns import Columns

ATTEMPTS = 20  # Two throws of a stray die may agree.
ROUNDED = re.compile(r"\b(exp|log\w*|pow|a?(sin|cos|tan)h?|hypot|gamma|erf)\(|\*\* *-?\d*\.")
UNSEEDED = (
    "Take all luck from `state.chance`, or in a strategy from `rng`, and keep nothing outside the "
    "state and a strategy's `memory`."
)


def first_difference(one: Columns, other: Columns) -> int | None:
    """The index of the first game whose rows are not the same."""
    differs = np.zeros(len(one), bool)
    for name, ours in one.arrays.items():
        theirs = other.arrays[name]
        unequal = (ours != theirs) & ((ours == ours) | (theirs == theirs))
        for column in np.atleast_2d(unequal):
            differs |= column.reshape(len(one), -1).any(axis=1)
    return one.first_game + int(differs.argmax()) if differs.any() else None


def _contrast(played: PlayedGames, one: Position, other: Position, here: str, there: str) -> str:
    if one.table != other.table:
        facts, others = (played.facts_at(position) for position in (one, other))
        if found := contrast(played.variant, facts, others, here, there):
            return found
    if one.moves != other.moves or one.chosen == other.chosen:
        return contrast_moves(played.variant, one.moves, other.moves, here, there)
    first, second = (in_brief(played.variant, position.move) for position in (one, other))
    return f"the strategy chooses `{first}` {here}, but `{second}` {there}"


def first_split(
    played: PlayedGames, ones: Iterable[Position], others: Iterable[Position], here: str, there: str
) -> tuple[str, Position, Position] | None:
    for one, other in zip(ones, others, strict=False):
        if found := _contrast(played, one, other, here, there):
            return found, one, other
    return None


def _chooser(played: PlayedGames, position: Position) -> Line | None:
    match = played.plan.match
    seat = played.state_at(position).to_move
    return start_of(
        match.bots[match.lineups[position.index % match.rotations][seat]].strategy.function
    )


def seeds_repeat(played: PlayedGames) -> None:
    """Each game is played again alone, last first, so that nothing can carry over unnoticed."""
    games = [list(positions) for _, positions in groupby(played.positions, lambda one: one.index)]
    for positions in games[:: -max(1, len(games) // 12)]:
        _play_again(played, positions)
    worker = played.worker()
    for batch in reversed(played.results if played.is_compiled else played.results[:3]):
        index = first_difference(batch, played.batch(worker, batch.first_game, len(batch)))
        if index is not None:
            for _ in range(ATTEMPTS if played.is_compiled else 1):
                _play_again(played, played.record([index], RECORDED_MOVES))
            raise played.failure(f"The same seed gave another result. {UNSEEDED}", index)


def _play_again(played: PlayedGames, positions: list[Position]) -> None:
    again = played.record([positions[0].index], sum(one.weight for one in positions))
    if split := first_split(played, positions, again, "the first time", "the second time"):
        found, one, other = split
        what = f"The same seed gave another game: {found}. {UNSEEDED}"
        raise played.failure(what, one, _unseeded_line(played, one, other))


def _unseeded_line(played: PlayedGames, one: Position, other: Position) -> Line | None:
    tables = [played.facts_at(position) for position in (one, other)]
    if not differing(*tables) and one.moves == other.moves:
        return _chooser(played, one)

    def run() -> list[Step]:
        state, step = played.step_to(one)

        def step_and_list() -> None:
            step()
            if not state.over:
                played.moves_of(state)

        return traced(step_and_list, lambda: hash(bytes(state._block.bytes)))

    first = run()
    lines = (first_divergence(first, run()) for _ in range(ATTEMPTS))
    return next(filter(None, lines), start_of(played.hook_before(one)))


def modes_agree(played: PlayedGames) -> None:
    if not played.is_compiled and not played.runner.program(played.plan).loop:
        return
    compiled = (
        played.positions
        if played.is_compiled
        else played.record(range(10**9), len(played.positions))
    )
    if split := first_split(played, played.in_python, compiled, "in Python", "compiled"):
        raise _disagreement(played, *split)
    # Python is too slow to reach rare moves by itself, so it is also set down just before them.
    for position in played.sample:
        state, step = played.step_to(position)
        with played.noting_skips():
            step()
        if not position.moves and not state.over:
            continue  # The referee cut it off.
        moves = () if state.over else played.moves_of(state)
        for seat in range(played.variant.seats * state.over):
            played.referee.win(state, seat)  # This settles the winners, as the driver does.
        table = bytes(state._block.bytes)
        ours = Position(
            position.index, position.made, table, moves, position.chosen, position.before
        )
        if found := _contrast(played, ours, position, "in Python", "compiled"):
            raise _disagreement(played, found, ours, position)
    _same_scores(played)


def _same_scores(played: PlayedGames) -> None:
    """`score` is asked only once the game is over, so no position shows it."""
    seats = played.variant.seats
    scores = np.concatenate([batch.arrays["score"] for batch in played.results]).reshape(-1, seats)
    for position in played.in_python:
        if not position.moves and position.index < len(scores):
            state = played.state_at(position)
            ours = [played.referee.score(state, seat) for seat in range(seats)]
            if not np.allclose(ours, theirs := scores[position.index], equal_nan=True):
                what = f"The scores are {ours} in Python, but {theirs.tolist()} compiled."
                raise played.failure(what, position, start_of(played.game.score))


def _disagreement(played: PlayedGames, found: str, ours: Position, theirs: Position) -> CheckFailed:
    paths = differing(*(played.facts_at(position) for position in (ours, theirs)))
    state, step = played.step_to(ours)
    steps = traced(step, lambda: played.facts(state)[paths[0]] if paths else None)
    if paths:
        line = next(reversed(changing(steps)), start_of(played.hook_before(ours)))
    elif ours.moves != theirs.moves:
        steps = traced(lambda: played.moves_of(state), tuple)
        line = start_of(played.game.play or played.game.list_moves)
    else:
        steps = traced(lambda: played.record([ours.index], ours.made + 2, interpreted=True), tuple)
        line = _chooser(played, ours)
    if any(step.line and ROUNDED.search(step.line.code) for step in steps):
        cause = "Compiled `math` and powers may differ in the last digit, and that may decide it."
    else:
        cause = (
            "This may be a fault in evenhand's compiler. Write the line another way, or play with "
            "--interpreted."
        )
    return played.failure(
        f"Compiled play is not the same as Python's: {found}. {cause}", ours, line
    )
