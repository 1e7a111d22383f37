"""`search:follow=learned`: tree search with the network's hints and its judgement of positions.

A node is a view, so each seat chooses by what it can see, and dice lead to different nodes.
"""

import math
from typing import Annotated

from simulate import List, Moves, Record, Referee, Stream, Table
from simulate.model.streams import APART, STEP
from simulate.play.players import Player
from simulate.records.raw import record_at, scramble, wrapping
from strategies.learning import Effort, Games, Seed
from strategies.learning.network import Mind
from strategies.search.halving import NO_ADVICE
from strategies.search.playout import ADVISING, DEEPEST, Follow, Horizon, Playouts, Step
from strategies.search.tree import FREE, NO_NODE, Tree, move_key
from strategies.search.worth import HASTE, BySeat

CURIOSITY = 1.5  # The weight of a hint, beside a move's mean chance of winning.
HINT_SHARPNESS = 0.5  # Below 1, so that moves which the network dislikes are still looked at.
EVEN_SHARE = 0.7  # Of the hints, spread evenly for the same reason.
ADVICE_SHARE = 0.1  # Of the first move's hints, for the move that the network would have made.
USUAL_HORIZON = 4  # A few moves more show up a threat that the network cannot see.
CONVINCING = 0.03  # The chance of winning by which a move must beat the network's own.
LONGEST_LINE = 1000


class Guide(Record):
    tree: Tree
    path: Annotated[List[Step], DEEPEST]
    worth: BySeat
    root: int
    a_mind: Mind  # Only for its type.


def search(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    workspace: Guide,
    adviser: Player,
    playouts: Playouts = 200,
    follow: Follow = Follow.LEARNED,
    horizon: Horizon = 0,
    games: Games = 0,
    seed: Seed = 0,
    effort: Effort = 1.0,
) -> int:
    """Looks ahead along the lines that `learned` likes, and takes its word on where they end."""
    if len(moves) == 1:
        return 0
    mind, tree = record_at(adviser._workspace, 0, workspace.a_mind), workspace.tree
    referee.copy(view, referee.kept_view)
    tree.clear(2 * playouts)
    adviser.sit_down(rng.bits(), ADVISING)
    advice = adviser.choose(adviser, referee, view, moves)
    workspace.root, sharpness = view_key(mind), mind.sharpness
    mind.sharpness = HINT_SHARPNESS
    for _ in range(playouts):
        referee.deal_afresh(referee.kept_view, referee.trial, rng)
        play_out(workspace, referee, adviser, mind, moves, advice, horizon or USUAL_HORIZON)
    mind.sharpness = sharpness
    return verdict(tree, workspace.root, moves, advice)


def verdict(tree: Tree, root: int, moves: Moves, advice: int) -> int:
    """The move that was tried most, if it did clearly better than the advice."""
    best, most, best_mean, advised_mean = advice, 0, 0.0, math.inf
    for index, move in enumerate(moves):
        node = tree.nodes[tree.slot_of(move_key(root, move))]
        if node.key != FREE and node.visits:
            if index == advice:
                advised_mean = node.total / node.visits
            if node.visits > most:
                best, most, best_mean = index, node.visits, node.total / node.visits
    return best if best_mean > advised_mean + CONVINCING else advice


def view_key(mind: Mind) -> int:
    """What the network last made of a view tells it from others."""
    decision = mind.decisions[0]
    first, second = int(decision.heads[0] * 2.0**40), int(decision.heads[1] * 2.0**40)
    return scramble(wrapping(wrapping(first, second, STEP), decision.seat, APART))


def play_out(
    guide: Guide,
    referee: Referee,
    adviser: Player,
    mind: Mind,
    first_moves: Moves,
    advice: int,
    horizon: int,
) -> None:
    """Go down the tree to a view that is new, play `horizon` moves more, and note the worth."""
    world, tree, made = referee.trial, guide.tree, 0
    guide.path.clear()
    in_tree, left = True, horizon
    while not world.over:
        moves = referee.trial_options if made else first_moves
        if made:
            referee.list_moves(world, moves)
        index = 0
        if len(moves) > 1:
            index = referee.ask(adviser, world, moves)
            key = view_key(mind) if made else guide.root
            in_tree = in_tree and len(guide.path) < DEEPEST and was_met(tree, key, made == 0)
            if in_tree:
                index = select(tree, key, moves, mind, NO_ADVICE if made else advice)
                slot = tree.reach(move_key(key, moves[index]))
                if slot != NO_NODE:
                    guide.path.append(Step(slot, world.to_move))
            elif left == 0:
                break
            else:
                left -= 1
        referee.apply(world, moves[index])
        made += 1
        if made > horizon + LONGEST_LINE:
            break
    appraise(guide, referee, mind, made)
    for step in guide.path:
        tree.nodes[step.slot].visits += 1
        tree.nodes[step.slot].total += guide.worth[step.seat]


def was_met(tree: Tree, key: int, is_root: bool) -> bool:
    """Count a visit to a view. False on the first."""
    slot = tree.reach(key | 1 << 62)
    if slot == NO_NODE:
        return False
    tree.nodes[slot].visits += 1
    return is_root or tree.nodes[slot].visits > 1


def select(tree: Tree, key: int, moves: Moves, mind: Mind, advice: int) -> int:
    """The move with the best sum of its mean worth and its hint, which fades with use (PUCT)."""
    visits = tree.nodes[tree.slot_of(key | 1 << 62)].visits
    untried = chance(mind, 0)
    choice, best = 0, -math.inf
    for index, move in enumerate(moves):
        hint = (1 - EVEN_SHARE) * mind.options[index].chance + EVEN_SHARE / len(moves)
        if advice != NO_ADVICE:
            hint += ADVICE_SHARE * ((index == advice) - hint)
        node = tree.nodes[tree.slot_of(move_key(key, move))]
        tries = 0 if node.key == FREE else node.visits
        bound = node.total / tries if tries else untried
        bound += CURIOSITY * hint * math.sqrt(visits) / (1 + tries)
        if index == advice and not tries:
            return index
        if bound > best:
            choice, best = index, bound
    return choice


def chance(mind: Mind, seats_on: int) -> float:
    """Of winning, for the seat so many places on from the one that the network last looked for."""
    return (1 + math.tanh(mind.decisions[0].heads[1 + seats_on])) / 2


def appraise(guide: Guide, referee: Referee, mind: Mind, made: int) -> None:
    world, seats = referee.trial, referee.seats
    for seat in range(seats):
        if world.over:
            win = referee.win(world, seat)
            worth = 0.0 if math.isnan(win) else win
        else:
            worth = chance(mind, (seat + seats - mind.decisions[0].seat) % seats)
        guide.worth[seat] = 0.5 + (worth - 0.5) / (1 + HASTE * made)
