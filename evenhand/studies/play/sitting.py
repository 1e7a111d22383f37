"""One game in which a person has a seat, and bots have the rest."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from evenhand.execution.runner import Runner
from evenhand.execution.transcript import blaming_rules
from evenhand.plans.plan import Plan
from simulate.errors import InputError
from simulate.model.moves import Move
from simulate.model.streams import FIRST_SEAT, deal_key
from simulate.play.driver import begin_game, player_to_move
from simulate.play.program import Program
from simulate.play.worker import Worker

COSTLY = 100  # A bot whose move costs so many random ones is compiled from the start,
SLOW_SECONDS = 1.5  # and any other once it has kept the person waiting this long.


class Made(NamedTuple):
    before: Any
    """The whole state."""
    move: Move
    is_yours: bool


class Sitting:
    """The person makes the moves of `seat`, or only those of its `role`."""

    def __init__(self, runner: Runner, plan: Plan, seat: int, role: int | None) -> None:
        self.plan, self.seat, self.role, self._runner = runner.ready(plan), seat, role, runner
        rivals = [bot for at, bot in enumerate(plan.match.bots) if at != seat or role is not None]
        self._is_compiled = any(bot.cost * plan.game.move_cost >= COSTLY for bot in rivals)
        self.made: list[Made] = []
        self.go_through([])

    def _blaming(self) -> Any:
        return blaming_rules(self.plan.game, self.plan.seed, 0, len(self.made))

    def _new_worker(self, *, is_compiled: bool) -> Worker:
        if is_compiled:
            return self._runner.worker(self.plan)
        return Worker(
            self.plan.match, Program(self.plan.game, self.plan.entrants, interpreted=True)
        )

    @property
    def state(self) -> Any:
        return self.worker.state

    @property
    def is_your_move(self) -> bool:
        return bool(self.state.to_move == self.seat and self.role in (None, self.state.role))

    def moves(self) -> list[Move]:
        with self._blaming():
            self.worker.referee.list_moves(self.state, self.worker.moves)
        return list(self.worker.moves)

    def go_through(self, moves: Sequence[Move]) -> None:
        """Start again, and make these moves. Bots are asked anew, so that they remember them."""
        self.worker, self.made = self._new_worker(is_compiled=self._is_compiled), []
        with self._blaming():
            self._players = begin_game(self.worker.job, self.worker.referee, self.state)
        for move in moves:
            if self.state.over or move not in self.moves():
                raise InputError(
                    f"Move {len(self.made) + 1} of the saved game is not allowed by these rules. "
                    "Start afresh with --force."
                )
            if not self.is_your_move:
                self._ask(
                    self.worker, player_to_move(self.worker.referee, self.state, self._players)
                )
            self.make(move)

    def make(self, move: Move) -> None:
        before, referee = self.plan.variant.new_state(), self.worker.referee
        before._block.bytes[:] = self.state._block.bytes
        made = Made(before, move, self.is_your_move)
        with self._blaming():
            referee.apply(self.state, move)
            referee.keep_watch(self.state, len(self.made) + 1)
        self.made.append(made)
        self.worker.job.made += 1

    def let_bot_move(self) -> None:
        began = time.monotonic()
        self.make(
            self._ask(self.worker, player_to_move(self.worker.referee, self.state, self._players))
        )
        if not self._is_compiled and time.monotonic() - began > SLOW_SECONDS:
            self._is_compiled = True
            self.go_through([one.move for one in self.made])

    def _ask(self, worker: Worker, player: Any) -> Move:
        with self._blaming():
            worker.referee.list_moves(self.state, worker.moves)
            move: Move = worker.moves[worker.referee.ask(player, self.state, worker.moves)]
            return move

    def hint(self) -> Move:
        """What the bot given the person's seat would do. No bot in the game is disturbed."""
        bot, game = self.plan.match.bots[self.seat], self.plan.game
        is_costly = bot.cost * game.move_cost >= COSTLY
        worker = self._new_worker(is_compiled=self._is_compiled or is_costly)
        player = worker.job.players[self.seat * game.roles + self.state.role]
        player.sit_down(deal_key(self.plan.seed, 1 + len(self.made)), FIRST_SEAT)
        return self._ask(worker, player)

    def undo(self) -> bool:
        """Go back to before the person's last move, if there is one."""
        yours = [at for at, one in enumerate(self.made) if one.is_yours]
        if yours:
            self.go_through([one.move for one in self.made[: yours[-1]]])
        return bool(yours)
