"""One game, move by move, in the game's own words."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.execution.tables import tables_of
from evenhand.plans.plan import Plan
from simulate.errors import EndlessLoop, InputError, PlayError, located
from simulate.model.game import Game
from simulate.model.moves import Move
from simulate.model.naming import move_words
from simulate.model.strategy import IllegalMove
from simulate.model.variant import Variant
from simulate.play.columns import Columns
from simulate.play.program import Watcher, with_advisers
from simulate.play.watchdog import watching
from simulate.records.typed import use_rows_of
from simulate.values import plain
from strategies.learning.player import Adviser


@dataclass(frozen=True)
class Transcript:
    """Plain data, as JSON holds it."""

    index: int
    players: list[str]
    """By seat."""
    opening: str | None
    """The table before the first move."""
    moves: list[dict[str, Any]]
    """`{seat, text, turn, kind, progress, picture}`. The last two are of the table after it,
    as is `chance`, each seat's chance of winning, where a learned player takes part."""
    turns: int
    end: str
    win: list[float | None]
    score: list[float]


def in_words(variant: Variant, before: Any, move: Move, after: Any) -> str:
    describe = variant.game.describe
    if describe is None:
        return move_words(variant, move)
    use_rows_of(variant.rules)
    return str(describe(before, variant.rules, move, *[after] * _takes_after(describe)))


@lru_cache(maxsize=16)
def _takes_after(describe: Any) -> bool:
    return len(inspect.signature(describe).parameters) > 3


@contextmanager
def blaming_rules(game: Game, seed: int, index: int, made: int) -> Iterator[None]:
    """For a game that is played a move at a time, outside the batch loop."""
    try:
        with watching(game):
            yield
    except (InputError, PlayError):
        raise
    except (Exception, EndlessLoop) as error:
        what = str(error) if isinstance(error, IllegalMove) else located(error)
        raise PlayError(
            f"{what}\nThis was in {game.name}, with seed {seed}, in the game of index {index}, "
            f"at move {made + 1}."
        ) from error


class Chances:
    """Each seat's chance of winning, as a learned player in the seat to move would judge it."""

    def __init__(self, adviser: Adviser, variant: Variant) -> None:
        self.adviser, self._view = adviser, variant.new_state()

    def at(self, referee: Any, state: Any) -> list[float]:
        if state.over:
            wins = [referee.win(state, seat) for seat in range(referee.seats)]
            return [win if win == win else 1 / len(wins) for win in wins]
        referee.show(state, state.to_move, self._view)
        return self.adviser.win_chances(self._view)


def chances_for(plan: Plan) -> Chances | None:
    """If a plan that is ready to play has a learned player that plays to win."""
    known: Any = [bot.knowledge for bot in with_advisers(plan.entrants) if bot.knowledge]
    if not known or known[0].for_score:
        return None
    return Chances(Adviser(known[0], plan.variant), plan.variant)


class MoveWriter:
    """A move is written down once the table after it is known."""

    def __init__(self, variant: Variant, chances: Chances | None = None) -> None:
        self._variant, self._chances, self._before = variant, chances, variant.new_state()
        self._move: Move | None = None
        self.opening: str | None = None
        self.moves: list[dict[str, Any]] = []

    def note(self, referee: Any, state: Any, next_move: Move | None) -> None:
        variant, move = self._variant, self._move
        game, seats = variant.game, range(variant.seats)
        picture = str(game.picture(state, variant.rules)) if game.picture else None
        if move is None:
            self.opening = picture
        else:
            progress = [referee.progress(state, seat) for seat in seats] if game.progress else None
            entry = {
                "seat": self._before.to_move,
                "text": in_words(variant, self._before, move, state),
                "turn": self._before.turns,
                "kind": plain(game.kinds(move.kind)),
                "progress": progress,
                "picture": picture,
            }
            chance = {"chance": self._chances.at(referee, state)} if self._chances else {}
            self.moves.append(entry | chance)
        self._move = next_move
        referee.copy(state, self._before)

    def before_move(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        self.note(referee, state, moves[job.chosen])

    def after_game(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        self.note(referee, state, None)


def transcribe(runner: Runner, plan: Plan, index: int) -> Transcript:
    """Play the game of this index again, alone."""
    writer = MoveWriter(plan.variant, chances_for(runner.ready(plan)))
    worker = runner.worker(plan, Watcher(writer.before_move, writer.after_game, compiles=False))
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
