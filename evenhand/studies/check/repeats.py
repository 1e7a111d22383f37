"""Checks that a game is the same when played again, and when played in the other mode."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from evenhand.studies.check.blame import Line, Step, changing, parting, start_of, traced
from evenhand.studies.check.facts import contrast, contrast_moves, differing, in_brief
from evenhand.studies.check.trial import RECORDED_MOVES, Breach, Position, Trial
from simulate.play.columns import Columns

ATTEMPTS = 20  # Two throws of a stray die may agree.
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


def _contrast(trial: Trial, one: Position, other: Position, here: str, there: str) -> str:
    if one.table != other.table:
        facts, others = (trial.facts_at(position) for position in (one, other))
        if found := contrast(trial.variant, facts, others, here, there):
            return found
    if one.moves != other.moves or one.chosen == other.chosen:
        return contrast_moves(trial.variant, one.moves, other.moves, here, there)
    first, second = (in_brief(trial.variant, position.move) for position in (one, other))
    return f"the strategy chooses `{first}` {here}, but `{second}` {there}"


def _first_split(
    trial: Trial, ones: Iterable[Position], others: Iterable[Position], here: str, there: str
) -> tuple[str, Position, Position] | None:
    for one, other in zip(ones, others, strict=False):
        if found := _contrast(trial, one, other, here, there):
            return found, one, other
    return None


def _chooser(trial: Trial, position: Position) -> Line | None:
    match = trial.plan.match
    seat = trial.state_at(position).to_move
    return start_of(
        match.bots[match.lineups[position.index % match.rotations][seat]].strategy.function
    )


def seeds_repeat(trial: Trial) -> None:
    """Each game is played again alone, last first, so that nothing can carry over unnoticed."""
    games = [list(positions) for _, positions in groupby(trial.positions, lambda one: one.index)]
    for positions in games[:: -max(1, len(games) // 12)]:
        _play_again(trial, positions)
    worker = trial.worker()
    for batch in reversed(trial.results if trial.is_compiled else trial.results[:3]):
        index = first_difference(batch, trial.batch(worker, batch.first_game, len(batch)))
        if index is not None:
            for _ in range(ATTEMPTS if trial.is_compiled else 1):
                _play_again(trial, trial.record([index], RECORDED_MOVES))
            raise trial.breach(f"The same seed gave another result. {UNSEEDED}", index)


def _play_again(trial: Trial, positions: list[Position]) -> None:
    again = trial.record([positions[0].index], sum(one.weight for one in positions))
    if split := _first_split(trial, positions, again, "the first time", "the second time"):
        found, one, other = split
        what = f"The same seed gave another game: {found}. {UNSEEDED}"
        raise trial.breach(what, one, _unseeded_line(trial, one, other))


def _unseeded_line(trial: Trial, one: Position, other: Position) -> Line | None:
    tables = [trial.facts_at(position) for position in (one, other)]
    if not differing(*tables) and one.moves == other.moves:
        return _chooser(trial, one)

    def run() -> list[Step]:
        state, step = trial.step_to(one)

        def step_and_list() -> None:
            step()
            if not state.over:
                trial.moves_of(state)

        return traced(step_and_list, lambda: hash(bytes(state._block.bytes)))

    first = run()
    lines = (parting(first, run()) for _ in range(ATTEMPTS))
    return next(filter(None, lines), start_of(trial.hook_before(one)))


def modes_agree(trial: Trial) -> None:
    if not trial.is_compiled and not trial.runner.program(trial.plan).loop:
        return
    compiled = (
        trial.positions if trial.is_compiled else trial.record(range(10**9), len(trial.positions))
    )
    if split := _first_split(trial, trial.in_python, compiled, "in Python", "compiled"):
        raise _disagreement(trial, *split)
    # Python is too slow to reach rare moves by itself, so it is also set down just before them.
    for position in trial.sample:
        state, step = trial.step_to(position)
        step()
        if not position.moves and not state.over:
            continue  # The referee cut it off.
        moves = () if state.over else trial.moves_of(state)
        for seat in range(trial.variant.seats * state.over):
            trial.referee.win(state, seat)  # This settles the winners, as the driver does.
        table = bytes(state._block.bytes)
        ours = Position(
            position.index, position.made, table, moves, position.chosen, position.before
        )
        if found := _contrast(trial, ours, position, "in Python", "compiled"):
            raise _disagreement(trial, found, ours, position)
    _same_scores(trial)


def _same_scores(trial: Trial) -> None:
    """`score` is asked only once the game is over, so no position shows it."""
    seats = trial.variant.seats
    scores = np.concatenate([batch.arrays["score"] for batch in trial.results]).reshape(-1, seats)
    for position in trial.in_python:
        if not position.moves and position.index < len(scores):
            state = trial.state_at(position)
            ours = [trial.referee.score(state, seat) for seat in range(seats)]
            if not np.allclose(ours, theirs := scores[position.index], equal_nan=True):
                what = f"The scores are {ours} in Python, but {theirs.tolist()} compiled."
                raise trial.breach(what, position, start_of(trial.game.score))


def _disagreement(trial: Trial, found: str, ours: Position, theirs: Position) -> Breach:
    what = f"Compiled play is not the same as Python's: {found}."
    paths = differing(*(trial.facts_at(position) for position in (ours, theirs)))
    if paths:
        state, step = trial.step_to(ours)
        steps = traced(step, lambda: trial.facts(state)[paths[0]])
        line = next(reversed(changing(steps)), start_of(trial.hook_before(ours)))
    elif ours.moves != theirs.moves:
        line = start_of(trial.game.list_moves)
    else:
        line = _chooser(trial, ours)
    hint = "Compiled whole numbers have 64 bits, and wrap round beyond that."
    return trial.breach(f"{what} {hint}", ours, line)
