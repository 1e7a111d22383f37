"""What looks on during a game of training, where it may use the real state.

The moves that the player weighed are tried there too. That is a fair sample of what it cannot see,
which an imagined deal is not once rivals' choices give their cards away. The choice is made by
then, so the player only learns from it.
"""

import math

from simulate import Moves, Referee, Table
from simulate.model.streams import deal_key
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.records.declare import Record, Ref
from strategies.learning.gradients import Learner
from strategies.learning.lookahead import choose, judge_move, note_leads, note_rewards
from strategies.learning.network import Judgement


class Notes(Record):
    learner: Ref[Learner]


def try_moves(job: Job, referee: Referee, state: Table, moves: Moves, notes: Notes) -> int:
    learner = notes.learner
    learner.rng.restart(deal_key(job.seed, job.first_game + job.row), -job.made)
    if learner.is_imitating and len(moves) > 1:
        referee.show(state, state.to_move, referee.view)
        choose(referee, learner, referee.view, moves, learner.rng)
        learner.decision.chosen = job.chosen
    if not learner.has_decided:
        return 0
    learner.has_decided = False
    decision, seats = learner.decision, referee.seats
    options = learner.options[decision.first_option : decision.stop_option]
    least = math.inf if learner.is_imitating else min(learner.least_chance, 1 / len(moves))
    decision.sampled = job.chosen if learner.is_imitating else learner.rng.below(len(moves))
    decision.expected.fill(0.0)
    total = 0.0
    # The move that was chosen comes last, and its judgement is kept.
    for count in range(1, len(moves) + 1):
        index = (job.chosen + count) % len(moves)
        option = options[index]
        option.value = math.nan
        option.is_likely = option.chance >= least
        if option.is_likely or index in (job.chosen, decision.sampled):
            values = _after(referee, learner, state, moves, index).values
            option.value = values[0]
            if option.is_likely:
                total += option.chance
                for place in range(seats):
                    decision.expected[place] += option.chance * values[place]
    for place in range(seats):
        mean = decision.expected[place] / total if total else decision.after.values[place]
        decision.expected[place] = mean
    if not decision.after.is_final:
        learner.term_count = decision.after.stop_term
    return 0


def _after(referee: Referee, learner: Learner, state: Table, moves: Moves, index: int) -> Judgement:
    referee.copy(state, referee.world)
    referee.apply(referee.world, moves[index])
    learner.standings.measure(referee, referee.world, False)
    return judge_move(referee, learner, referee.view, referee.world)


def learn_from_game(job: Job, referee: Referee, state: Table, moves: Moves, notes: Notes) -> int:
    learner = notes.learner
    learner.standings.measure(referee, state, False)
    for seat in range(referee.seats):
        lead = learner.standings.lead(referee, state, seat)
        learner.final_leads[job.row * referee.seats + seat] = lead
    learner.seat, learner.is_over = 0, True
    note_leads(referee, learner, state)
    note_rewards(referee, learner, state, learner.ending)
    return learner.learn(learner)


LEARNING = Watcher(try_moves, learn_from_game, Notes)
