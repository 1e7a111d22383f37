"""How often a player would make each move of a position."""

from dataclasses import replace
from typing import Any

from evenhand.execution.best import pick_players
from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan, bots_for
from simulate.model.moves import Move
from simulate.model.streams import deal_key
from strategies.catalog import Entrant
from strategies.learning import LEARNED


class MoveChances:
    """Asks one player about the same position many times, each with other luck of its own."""

    def __init__(self, plan: Plan, player: Entrant, interpreted: bool = False) -> None:
        plan = replace(plan, entrants=bots_for(plan.game, [player]), seats=plan.variant.seats)
        # Not closed, since that would stop the worker. It holds no threads or files.
        runner = Runner(interpreted=interpreted)
        pick_players(runner, plan, [bot for bot in plan.entrants if bot.actual is bot])
        self._worker = runner.worker(plan)
        self._is_learned = plan.entrants[0].actual.strategy is LEARNED

    def of(self, state: Any, tries: int) -> list[float]:
        referee, moves, player = (
            self._worker.referee,
            self._worker.moves,
            self._worker.job.players[0],
        )
        referee.list_moves(state, moves)
        listed = list(moves)
        totals = dict.fromkeys(listed, 0.0)
        referee.show(state, state.to_move, referee.view)
        for attempt in range(tries):
            player.sit_down(deal_key(0, attempt), 0)
            if len(moves) < len(listed):  # A habit, or a lack of skill, struck some out.
                referee.list_moves(state, moves)
            for move, chance in self._ask(player):
                totals[move] += chance
        return [totals[move] / tries / listed.count(move) for move in listed]

    def _ask(self, player: Any) -> list[tuple[Move, float]]:
        referee, moves = self._worker.referee, self._worker.moves
        if not player.must_think(moves) or len(moves) == 1:
            return [(move, 1 / len(moves)) for move in moves]
        chosen = player.choose(player, referee, referee.view, moves)
        if not self._is_learned:
            return [(moves[chosen], 1.0)]
        options = player.own_workspace.options
        return [(move, options[index].chance) for index, move in enumerate(moves)]
