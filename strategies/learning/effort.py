"""The work of training, in rough nanoseconds of one core.

It is counted and never timed, so that a seed gives the same player on any machine.
"""

from simulate.model.strategy import Bot
from simulate.play.rule_costs import RuleCosts
from strategies.learning.practice import Round

USUAL_EFFORT = 130e9
# For each of these.
TRIED_MOVE, WATCH, STEP, DECISION, TERM, UPDATED_ROW, GAME = 700, 1.5, 1.2, 2500, 18, 40, 500


def effort_of(
    played: Round, costs: RuleCosts, watches: int, other: Bot | None, slowness: float
) -> float:
    """`watches` are those of one view, and `other` is a rival or a teacher who played too."""
    move = costs.listing + costs.applying + costs.copying
    rules = played.moves * move * (1 + (other.cost if other else 0))
    rules += played.judged * (costs.applying + 2 * costs.measuring + costs.copying / 2)
    judging = played.judged * (TRIED_MOVE + watches * WATCH) + played.steps * STEP
    learning = played.decisions * DECISION + played.terms * TERM + played.rows * UPDATED_ROW
    return rules * slowness + judging + learning + len(played.wins) * GAME
