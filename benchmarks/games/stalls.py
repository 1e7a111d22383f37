"""Stalls: in each round every player takes a free stall, and earns its takings and a die.

The first player is drawn by lot, so with equal stalls and guilds the game is even by construction.
A move has only a number for its target, and so a stall has its name from `describe` alone.
"""

from enum import IntEnum

import evenhand as eh

Kind = IntEnum("Kind", "TAKE")
End = IntEnum("End", "CLOSED")
Guild = IntEnum("Guild", "BAKERS DYERS SMITHS")


class Rules(eh.GameRules):
    stalls: int = eh.stated(8, "Stalls in the market", 4, 1000)
    rounds: int = eh.stated(3, "Rounds", 1, 20)
    best: int = eh.stated(0, "The stall that has the bonus", 0, 999)
    bonus: int = eh.stated(0, "More takings at that stall", -20, 20)
    bakers_only: bool = eh.stated(False, "Whether only the bakers get that bonus")
    purse: eh.Seats[int] = eh.stated(0, "Coins at the start", 0, 30)


class Player(eh.Record):
    guild: Guild = eh.label(chosen=False)
    takings: int = eh.metric("coins from stalls", source=True)
    luck: int = eh.metric("coins from dice", source=True)


class State(eh.Table):
    players: eh.Seats[Player]
    stall: eh.Seats[int]
    first: int
    made: int


def set_up(state: State, rules: Rules) -> None:
    for seat, player in enumerate(state.players):
        player.guild = Guild(1 + state.chance.below(len(Guild)))
        player.takings, state.stall[seat] = rules.purse[seat], -1
    state.first = state.chance.below(rules.seats)
    state.begin_turn(state.first)


def list_moves(state: State, rules: Rules, moves: eh.Moves) -> None:
    for stall in range(rules.stalls):
        if stall not in state.stall:
            moves.add(Kind.TAKE, target=stall)


def apply(state: State, rules: Rules, move: eh.Move) -> None:
    me = state.players[state.to_move]
    has_bonus = move.target == rules.best and (me.guild == Guild.BAKERS or not rules.bakers_only)
    me.takings += 3 + rules.bonus * has_bonus
    me.luck += 1 + state.chance.below(6)
    state.stall[state.to_move], state.made = move.target, state.made + 1
    if state.made == rules.rounds * rules.seats:
        state.finish(End.CLOSED, eh.HIGHEST_SCORE)
        return
    if state.made % rules.seats == 0:
        for seat in range(rules.seats):
            state.stall[seat] = -1
        state.first = state.chance.below(rules.seats)
    state.begin_turn((state.first + state.made) % rules.seats)


def score(state: State, rules: Rules, seat: int) -> float:
    return state.players[seat].takings + state.players[seat].luck


def describe(state: State, rules: Rules, move: eh.Move) -> str:
    return f"opens up at Stall {move.target + 1}"


def greedy(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Takes the stall with a bonus if it can, and any other at random."""
    is_mine = view.players[view.to_move].guild == Guild.BAKERS or not rules.bakers_only
    for index, move in enumerate(moves):
        if move.target == rules.best and rules.bonus > 0 and is_mine:
            return index
    index = rng.below(len(moves))
    is_bad = moves[index].target == rules.best and rules.bonus < 0
    return (index + 1) % len(moves) if is_bad else index


GAME = eh.Game(
    name="stalls",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, 4),
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    describe=describe,
    strategies=(greedy,),
)
