"""Choosing a move: try each on a fresh deal, judge where it leads, and ask the policy.

This is the part of `learned` that is compiled for each game.
"""

import math

from simulate import Move, Moves, Referee, Stream, Table
from strategies.learning.network import Judgement, Mind, keep_aim_changes
from strategies.trials import is_same_turn, luck_key, try_move

WHOLE_VIEW = 3  # The work of a decision, in views that are judged by their changes.
MOST_FOLLOW_UPS, MOST_OPTIONS = 2, 24  # Choices that complete a tried move, and moves in each.
VALUE_SCALE = 32.0  # An untrained player's inverse temperature, on the critic's values.


def choose(referee: Referee, mind: Mind, view: Table, moves: Moves, rng: Stream) -> int:
    mind.seat, mind.luck = view.to_move, rng.random()
    if mind.network.tries_moves or mind.lead_scale.factor:
        referee.deal_afresh(view, referee.dealt, rng)
        mind.standings.measure(referee, referee.dealt, False)
        note_leads(referee, mind, referee.dealt)
    _look(referee, mind, view, moves)
    listed = mind.shortlist(mind, view, moves)
    # Where others choose in secret too, a move would only be judged against random ones.
    mind.has_tried = mind.network.tries_moves and listed > 1 and not referee.dealt._is_sealed
    if mind.has_tried:
        _note_gains(referee, mind, view, moves)
    return mind.decide(mind, view, moves)


def judge_view(referee: Referee, mind: Mind, world: Table, seat: int) -> Judgement:
    """Judge a seat's view of any position. This overwrites `referee.view`."""
    mind.seat = seat
    mind.standings.measure(referee, world, False)
    note_leads(referee, mind, world)
    if world.over:
        note_rewards(referee, mind, world, mind.decisions[0].before)
    else:
        referee.show(world, seat, referee.view)
        _look(referee, mind, referee.view, referee.options)
    return mind.decisions[0].before


def judge_move(referee: Referee, mind: Mind, view: Table, world: Table) -> Judgement:
    """Judge the position after a move from `view`, which `mind.standings` has measured."""
    note_leads(referee, mind, world)
    if world.over:
        note_rewards(referee, mind, world, mind.decision.after)
    else:
        referee.show(world, mind.seat, referee.shown)
        referee.work.judged += 1
        mind.judge(mind, view, referee.shown)
    return mind.decision.after


def note_rewards(referee: Referee, mind: Mind, world: Table, judgement: Judgement) -> None:
    """Of a game that is over. Everyone loses one that is cut off, so nobody learns to stall."""
    judgement.is_final = True
    for place in range(referee.seats):
        seat = (mind.seat + place) % referee.seats
        win = referee.win(world, seat)
        if mind.network.for_score:
            reward = mind.score_scale.of(referee.merit(world, seat))
            reward = min(reward, -1.0) if math.isnan(win) else reward
        else:
            reward = -1.0 if math.isnan(win) else 2 * win - 1
            reward += mind.shaping * (math.tanh(3 * mind.leads[place]) - reward)
        judgement.values[place] = reward


def _look(referee: Referee, mind: Mind, view: Table, moves: Moves) -> None:
    mind.numbers.inputs.clear()
    if view.to_move == mind.seat:
        referee._inputs(view, referee.rules, mind.numbers.inputs)
    referee.work.judged += WHOLE_VIEW
    mind.look(mind, view, moves)


def note_leads(referee: Referee, mind: Mind, world: Table) -> None:
    for place in range(referee.table_size()):
        lead = mind.standings.lead(referee, world, (mind.seat + place) % referee.table_size())
        mind.leads[place] = mind.lead_scale.of(lead)


def _note_gains(referee: Referee, mind: Mind, view: Table, moves: Moves) -> None:
    world, all_gains = referee.world, mind.gains[0 : len(moves)]
    before = mind.standings.lead(referee, referee.dealt, mind.seat)
    largest, best = 0.0, -math.inf
    for index, gains in enumerate(all_gains):
        if not gains.is_tried:
            gains.value = -math.inf
            continue
        referee.copy(referee.dealt, world)
        try_move(referee, world, moves[index])
        if mind.network.has_critic and is_same_turn(view, world):
            _complete(referee, mind, view, moves[index])
        gains.progress = mind.standings.worth(referee, world, mind.seat) - before
        gains.value, gains.first_change, gains.stop_change = 0.0, 0, 0
        if world.over:
            mind.standings.measure(referee, world, False)
        if mind.network.has_critic:
            gains.value = VALUE_SCALE * judge_move(referee, mind, view, world).values[0]
            keep_aim_changes(mind, gains)
        largest, best = max(largest, abs(gains.progress)), max(best, gains.value)
    # The policy can trust the critic more within a kind of move than between kinds, as with dice.
    for move in moves:
        mind.best_of_kind[move.kind] = -math.inf
    for index, move in enumerate(moves):
        mind.best_of_kind[move.kind] = max(mind.best_of_kind[move.kind], all_gains[index].value)
    for index, gains in enumerate(all_gains):
        if gains.is_tried:
            gains.progress /= largest or 1.0
            gains.value = _shortfall(mind.best_of_kind[moves[index].kind] - gains.value)
            gains.kind_value = _shortfall(best - mind.best_of_kind[moves[index].kind])


def _complete(referee: Referee, mind: Mind, view: Table, move: Move) -> None:
    """Make the choices that a tried move opens, such as what to build, as the critic likes best.

    It stops at any luck, and where the seat could make another move of the same kind.
    """
    world, options, line = referee.world, referee.options, [move]
    luck = luck_key(referee, referee.dealt, mind.seat)
    while len(line) <= MOST_FOLLOW_UPS and is_same_turn(view, world):
        if world._is_sealed or luck_key(referee, world, mind.seat) != luck:
            return
        referee.list_moves(world, options)
        if len(options) > MOST_OPTIONS or any(option.kind == move.kind for option in options):
            return
        choice, best = 0, -math.inf
        for index in range(len(options) * (len(options) > 1)):
            referee.work.tried += 1
            referee.apply(world, options[index])
            mind.standings.measure(referee, world, False)
            if (value := judge_move(referee, mind, view, world).values[0]) > best:
                choice, best = index, value
            referee.copy(referee.dealt, world)
            for earlier in line:
                referee.apply(world, earlier)
        line.append(options[choice])
        referee.apply(world, options[choice])


def _shortfall(gap: float) -> float:
    """From 0 down to -2. Were it unbounded, one unlucky imagined deal could outweigh all else."""
    return -gap / (1 + gap / 2)
