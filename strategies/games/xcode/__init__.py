"""A team for X-Code.

Every seat values the table by one measure: how near each symbol is to being gathered in one hand.
So a swap that is worth offering is worth accepting, and cards travel to whoever collects them.
"""

import math
from typing import Annotated

from simulate import HIDDEN, Array, Between, Move, Moves, Record, Strategy, Stream
from simulate.games.xcode.cards import (
    CODES,
    JOKER,
    NAMES,
    TIME,
    answers,
    arrow_of,
    symbol_of,
)
from simulate.games.xcode.play import can_draw
from simulate.games.xcode.state import (
    DISCARDED,
    LONGEST,
    Kind,
    Rules,
    State,
    Talk,
    TimeSet,
)
from strategies.games.xcode.endgame import sits_out, strands
from strategies.games.xcode.gathering import (
    NEVER,
    Team,
    cheapest_discards,
    discarding,
    guards_time_set,
    has_time_set,
    holds,
    is_time_set_in_hand,
    losing,
    passing,
    survey,
    swapping,
)
from strategies.search import tuned_search

# Gains and losses are in sets. These weights too were fitted by play.
SAVE_JOKER = 0.56  # A joker that adds this much to a time set is kept for it.
SWAP_BEFORE_DRAW = 0.78  # The least gain for which a swap is made in place of a draw,
SWAP_BEFORE_DISCARD = 0.23  # or in place of discarding useless cards.
DISCARD_WEIGHS = 0.65  # How much the loss from discarding useful cards lowers that.
SHOWING = 0.21  # The gain from showing the team a card, once little is left to solve.
SHOWING_TIME = 0.22  # Likewise for time cards, as a share of their worth.
PATIENT_TURNS = 60.0  # After this many with no set laid, swaps count double.
FREE_TO_DISCARD = 0.35  # A hand with no room accepts this loss at once.
PATIENCE = 0.16  # A loss this much greater makes a stuck seat e times less likely to discard.
SWAP_BEFORE_WAIT = 0.01
ROUNDS_BETWEEN_OFFERS = 6.6
DRAWS_A_SWAP = 1.6  # The time that a swap took when the weights were fitted.
RISKY_OVERDRAW = 0.25
TRIFLE = 1e-6
SURE = 1000.0


class Memory(Record):
    again_at: Annotated[Array[float], NAMES]  # The turn until which a card is not offered again.
    laid: int
    laid_at: int  # The turn on which the seat saw that many cards laid.


def may_disturb(view: State, rules: Rules, team: Team, other: int) -> bool:
    """Not a seat that may have to turn the hourglass, nor one that offers keep from moving."""
    free_by, slowest = view.seats[other].free_by, LONGEST * rules.pace
    may_turn = team.time_set > 0 and has_time_set(rules, team, other, team.unseen[other])
    if may_turn and free_by + slowest * rules.swap_seconds > view.runs_out_at:
        return False
    every_move = rules.draw_seconds + rules.discard_seconds + rules.swap_seconds + rules.lay_seconds
    return free_by <= max(1.0, view.seconds) + slowest * every_move


def weigh_answers(view: State, rules: Rules, team: Team, card: int) -> None:
    """Once for all the offers that go the same way as this card."""
    other, known = view.pointed_at(view.to_move, card), team.neighbours[arrow_of(card)]
    known.is_weighed, known.is_free = True, may_disturb(view, rules, team, other)
    best = second = 0.0 if team.unseen[other] else NEVER
    best_symbol = -1
    for reply in view.seats[other].hand:
        if known.is_free & (reply < HIDDEN) & answers(reply, card):
            gain = passing(view, rules, team, other, reply)
            second = second if symbol_of(reply) == best_symbol else max(second, min(best, gain))
            best, best_symbol = max(best, gain), symbol_of(reply) if gain > best else best_symbol
    known.best, known.second, known.best_symbol = best, second, best_symbol


def offering(view: State, rules: Rules, team: Team, card: int) -> float:
    """The gain from an offer, given the best answer that the neighbour is known to have."""
    known = team.neighbours[arrow_of(card)]
    if not known.is_weighed:
        weigh_answers(view, rules, team, card)
    if not known.is_free:
        return NEVER
    answer = known.second if known.best_symbol == symbol_of(card) else known.best
    gain = passing(view, rules, team, view.to_move, card) + answer
    gain = gain if gain > TRIFLE else 0.0
    return max(gain, showing(view, rules, team, card))


def squared(share: float) -> float:
    return share * share  # Much quicker than a power.


def showing(view: State, rules: Rules, team: Team, card: int) -> float:
    """The gain from letting those who cannot hear know of a card, whatever the answer."""
    seat, symbol = view.to_move, symbol_of(card)
    hand = view.seats[seat].hand
    for slot in range(len(hand)):
        if hand[slot] == card and view.is_public(hand, slot):
            return 0.0
    if symbol != TIME:
        lateness = squared(view.symbols_solved / CODES)
        gathering = (holds(team, seat, symbol) - 1) / rules.set_size
        return 0.0 if view.is_solved(symbol) else SHOWING * max(lateness, gathering)
    if is_time_set_in_hand(rules, team):
        return 0.0
    return SHOWING_TIME * team.time_set * squared(holds(team, seat, TIME) / rules.set_size)


def should_lay(view: State, rules: Rules, team: Team, move: Move) -> bool:
    """Jokers are spent one to a set, and not if they are making a time set."""
    to_solve = CODES - view.symbols_solved
    if strands(view, 0, rules.set_size):
        return False
    if not move.amount:
        return True
    if losing(view, rules, team, JOKER, move.amount) > SAVE_JOKER:
        return False
    is_stuck = not (has_room(view, rules, team) and len(view.deck) > 0)
    return move.amount == 1 or is_stuck or to_solve <= move.amount


def should_turn(view: State, rules: Rules, flip_at: float) -> bool:
    """At the last moment at which the seat is sure to be free, unless that would lose sand."""
    gains = rules.time_set == TimeSet.RESET or view.sand < rules.timer / 2
    last_chance = view.sand <= LONGEST * rules.pace * rules.wait_seconds or not rules.wait_seconds
    return view.sand <= flip_at or (gains and last_chance)


def duration(rules: Rules, kind: int) -> float:
    match kind:
        case Kind.DRAW:
            return rules.draw_seconds
        case Kind.DISCARD:
            return rules.discard_seconds
        case Kind.OFFER:
            return rules.swap_seconds
    return rules.lay_seconds


def has_room(view: State, rules: Rules, team: Team) -> bool:
    """The last place is left empty if an overdraw is likely, or would cost the hourglass."""
    at_stake = rules.overdraw > 0 and guards_time_set(rules, team, view.to_move)
    can_spare = rules.hand_limit > max(rules.set_size, DISCARDED)
    spare = can_spare and (at_stake or rules.overdraw >= RISKY_OVERDRAW)
    return len(view.seats[view.to_move].hand) < rules.hand_limit - spare and can_draw(view)


def ease_of_swaps(rules: Rules) -> float:
    """1 at the usual durations, and more if swaps are quick beside drawing and discarding."""
    drawing = rules.draw_seconds + rules.discard_seconds / DISCARDED
    return min(4.0, max(0.1, DRAWS_A_SWAP * drawing / max(rules.swap_seconds, 1e-9)))


def emptying(view: State, kind: int) -> float:
    """A seat that sits out draws only what it needs to discard its last cards."""
    size = len(view.seats[view.to_move].hand)
    return SWAP_BEFORE_DISCARD if kind == Kind.DISCARD or 0 < size < DISCARDED else NEVER


def acting(view: State, rules: Rules, team: Team, move: Move, rng: Stream) -> float:
    """A move's worth, on a scale where waiting is 0."""
    match move.kind:
        case Kind.LAY:
            return SURE - move.amount if should_lay(view, rules, team, move) else NEVER
        case Kind.OFFER:
            gain = offering(view, rules, team, move.card)
            gain = gain * team.ease * team.impatience - SWAP_BEFORE_WAIT
            return min(gain, SURE / 2) if gain > 0 else NEVER
    if move.kind == Kind.DRAW and strands(view, 1, 0):
        return NEVER
    if sits_out(view, rules, team):
        return emptying(view, move.kind)
    if move.kind == Kind.DRAW:
        return SWAP_BEFORE_DRAW if has_room(view, rules, team) else NEVER
    # Useless cards are kept while there is room, as discards come round again.
    if has_room(view, rules, team):
        return NEVER
    loss = cheapest_discards(view, rules, team)
    if rng.random() > math.exp(min(0.0, (FREE_TO_DISCARD - loss) / PATIENCE)):
        return NEVER
    return max(TRIFLE, SWAP_BEFORE_DISCARD - DISCARD_WEIGHS * loss)


def value(view: State, rules: Rules, team: Team, move: Move, flip_at: float, rng: Stream) -> float:
    seat = view.to_move
    match move.kind:
        case Kind.PICK:
            return -discarding(view, rules, team, move.card)
        case Kind.ACCEPT:
            return swapping(view, rules, team, seat, move.card, view.offered)
        case Kind.REFUSE:
            return -passing(view, rules, team, view.offered_by, view.offered) - TRIFLE
        case Kind.WAIT:
            # A wait that takes no time would let nobody else move.
            return 0.0 if rules.wait_seconds else 2 * NEVER
        case Kind.LAY_TIME:
            return 2 * SURE if should_turn(view, rules, flip_at) else 3 * NEVER
    if move.kind == Kind.LAY and view.symbols_solved == CODES - 1:
        return 3 * SURE
    may_miss = LONGEST * rules.pace * duration(rules, move.kind) >= view.sand
    if may_miss and has_time_set(rules, team, seat, 0):
        return NEVER
    return acting(view, rules, team, move, rng)


def greedy(
    view: State,
    moves: Moves,
    rng: Stream,
    rules: Rules,
    memory: Memory,
    workspace: Team,
    flip_at: Annotated[float, Between(0, 1e12)] = 0.0,
) -> int:
    """Passes cards to their collectors, drops dead ones, and turns the hourglass late."""
    survey(view, rules, workspace)
    if memory.laid != len(view.laid):
        memory.laid, memory.laid_at = len(view.laid), view.turns
    workspace.impatience = 1 + squared((view.turns - memory.laid_at) / PATIENT_TURNS)
    workspace.ease = ease_of_swaps(rules)
    for neighbour in workspace.neighbours:
        neighbour.is_weighed = False
    choice, best = 0, -math.inf
    for index, move in enumerate(moves):
        if move.kind == Kind.OFFER and view.turns < memory.again_at[move.card]:
            continue
        score = value(view, rules, workspace, move, flip_at, rng) + 1e-9 * rng.random()
        if score > best:
            choice, best = index, score
    # A neighbour who knows other hands may refuse what looks good from here.
    if moves[choice].kind == Kind.OFFER and rules.talk != Talk.ALL:
        memory.again_at[moves[choice].card] = view.turns + ROUNDS_BETWEEN_OFFERS * rules.seats
    return choice


STRATEGIES = (Strategy(greedy, cost=17), tuned_search(follow="greedy", playouts=30, horizon=60))
