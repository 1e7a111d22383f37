"""One game, move by move, in the game's own words."""

import inspect
from dataclasses import dataclass
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.execution.tables import tables_of
from evenhand.plans.plan import Plan
from simulate.model.moves import Move
from simulate.model.piles import NO_CARD
from simulate.model.variant import Variant
from simulate.play.columns import Columns
from simulate.play.program import Watcher
from simulate.values import plain


@dataclass(frozen=True)
class Transcript:
    """Plain data, as JSON holds it."""

    index: int
    players: list[str]
    """By seat."""
    opening: str | None
    """The table before the first move."""
    moves: list[dict[str, Any]]
    """`{seat, text, turn, kind, progress, picture}`. The last two are of the table after it."""
    turns: int
    end: str
    win: list[float | None]
    score: list[float]


def in_words(variant: Variant, before: Any, move: Move, after: Any) -> str:
    describe = variant.game.describe
    if describe is None:
        card = [] if move.card == NO_CARD else [str(variant.rows[move.card]["name"])]
        numbers = [
            f"{name} {value}"
            for name, value in zip(move._fields[2:], move[2:], strict=True)
            if value
        ]
        return " ".join([str(plain(move.kind)), *card, *numbers])
    takes_after = len(inspect.signature(describe).parameters) > 3
    return str(describe(before, variant.rules, move, *[after] * takes_after))


class _MoveWriter:
    """A move is written down once the table after it is known."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.before = variant, variant.new_state()
        self.opening: str | None = None
        self.move: Move | None = None
        self.moves: list[dict[str, Any]] = []

    def before_move(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        self.write_down(job, referee, state, moves, notes)
        self.move = moves[job.chosen]
        referee.copy(state, self.before)

    def write_down(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        game, seats = self.variant.game, range(self.variant.seats)
        picture = str(game.picture(state, self.variant.rules)) if game.picture else None
        if self.move is None:
            self.opening = picture
            return
        entry = {
            "seat": self.before.to_move,
            "text": in_words(self.variant, self.before, self.move, state),
            "turn": self.before.turns,
            "kind": plain(self.move.kind),
            "progress": [referee.progress(state, seat) for seat in seats]
            if game.progress
            else None,
            "picture": picture,
        }
        self.moves.append(entry)


def transcribe(runner: Runner, plan: Plan, index: int) -> Transcript:
    """Play the game of this index again, alone."""
    writer = _MoveWriter(plan.variant)
    worker = runner.worker(plan, Watcher(writer.before_move, writer.write_down, compiles=False))
    columns = Columns.empty(plan.variant, index, 1)
    runner.in_background(lambda: worker.play(columns))
    games, seats = tables_of(plan.match, columns)
    return Transcript(
        index,
        list(seats["player"]),
        writer.opening,
        writer.moves,
        int(games["turns"].iloc[0]),
        str(games["end"].iloc[0]),
        [win if win == win else None for win in seats["win"].tolist()],
        seats["score"].tolist(),
    )
