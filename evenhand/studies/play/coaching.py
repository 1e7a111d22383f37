"""What a learned player makes of a person's moves, once the game is over."""

from statistics import fmean
from typing import Any

from evenhand.execution.transcript import Chances
from evenhand.studies.play.sight import Sight
from evenhand.studies.play.sitting import Sitting
from simulate.model.moves import Move
from simulate.model.streams import Stream
from simulate.records.live import new

DEALS = 12
LEAST_COST = 0.01
MOST_NAMED = 3


def costly_moves(sitting: Sitting, chances: Chances) -> list[dict[str, Any]]:
    """The moves that lost most of the chance of winning, against the learned player's choice.

    Both are tried on the same fresh deals of what the person could not see, so luck does not count.
    """
    sight, referee, found = Sight(sitting.plan.variant, sitting.seat), sitting.worker.referee, []
    for number, (before, move, is_yours) in enumerate(sitting.made, 1):
        if not is_yours:
            continue
        view = sight.view_of(before)
        referee.list_moves(before, sitting.worker.moves)
        moves = list(sitting.worker.moves)
        liking = chances.adviser.move_chances(view, moves)
        better = moves[liking.index(max(liking))]
        if better != move:
            cost = _worth(sitting, chances, view, better) - _worth(sitting, chances, view, move)
            if cost >= LEAST_COST:
                found.append((cost, number, view, better))
    named = []
    for cost, number, view, better in sorted(found, key=lambda one: -one[0])[:MOST_NAMED]:
        sight.look_at(view)
        named.append({"move": number, "cost": cost, "better": sight.option(better)})
    return named


def _worth(sitting: Sitting, chances: Chances, view: Any, move: Move) -> float:
    referee, results = sitting.worker.referee, []
    rng = new(sitting.plan.game.shape(Stream))
    for _ in range(DEALS):
        referee.deal_afresh(view, referee.world, rng)
        referee.apply(referee.world, move)
        results.append(chances.at(referee, referee.world)[sitting.seat])
    return fmean(results)
