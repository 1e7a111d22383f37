"""A game that is cut at its `await`s does what Python itself does with the same `async def`."""

import random
from enum import IntEnum
from types import SimpleNamespace
from typing import Annotated

import pytest
from tabletop import Tabletop

import evenhand as eh
from evenhand.execution.packing import pack, unpack

Kind = IntEnum("Kind", "SAY STOP")
End = IntEnum("End", "DONE")
PRIMES = (2, 3, 5)


class Seat(eh.Record):
    total: int


class State(eh.Table):
    seats: eh.Seats[Seat]
    log: Annotated[eh.List[float], 400]


async def say(state, below):
    move = await state.choose(0, (eh.Move(Kind.SAY, amount=n) for n in range(below)))
    return move.amount


def noted(state, number):
    state.log.append(number)
    return number


async def loops(state):
    for outer in range(await say(state, 3), 8, 2):
        for inner in range(3, 0, -1):
            if await say(state, 4) == 0:
                break
            if inner == 2:
                continue
            noted(state, 10 * outer + inner)
        else:
            noted(state, -outer)
            continue
        noted(state, 99)
    rounds = 0
    while rounds < 3 and (said := await say(state, 4)) != 0:
        rounds += said
    else:
        noted(state, rounds)


async def sequences(state):
    for place, seat in enumerate(state.seats, 1):
        seat.total += place * await say(state, 5)
    for seat in reversed(state.seats):
        noted(state, seat.total + await say(state, 2))
    for place, seat in enumerate(state.seats[1:]):
        noted(state, place + seat.total * await say(state, 3))
    for prime in PRIMES:
        noted(state, prime + await say(state, prime))
    for seat in [state.seats[2], state.seats[0]]:
        noted(state, seat.total - await say(state, 2))


async def order(state):
    noted(state, noted(state, 1) + await say(state, 3) * noted(state, 2) - await say(state, 3))
    noted(state, await say(state, 2) or await say(state, 2) or 7)
    noted(state, await say(state, 2) and noted(state, 5))
    noted(state, await say(state, 9) if await say(state, 2) else -1)
    state.seats[noted(state, 0)].total += await bump(state)
    noted(state, state.seats[0].total)
    if not (await say(state, 2) or await say(state, 2)):
        noted(state, 11)
    elif await say(state, 2):
        noted(state, 12)


async def bump(state):
    state.seats[0].total += 100
    return await say(state, 5)


async def types(state):
    share, is_even, kind, pair = 0, True, Kind.SAY, (1, 2.5)
    for _ in range(3):
        move = await state.choose(1, Kind.SAY, Kind.STOP if is_even else None)
        share += await say(state, 4) / 4
        is_even, kind, pair = not is_even, move.kind, (pair[0] + 1, pair[1] * 2)
    await say(state, 1)
    noted(state, share + is_even + (kind == Kind.STOP) + pair[0] + pair[1])
    seat = 1
    noted(state, await say(state, 2) + seat)
    seat = state.seats[2]
    noted(state, await say(state, 2) + seat.total)
    match await say(state, 3):
        case 0:
            noted(state, await say(state, 4))
        case other if other > 1:
            noted(state, await say(state, 4) + other)


async def tree(state, depth=3):
    own = await say(state, 3)
    below = 0
    for _ in range(own if depth else 0):
        below += (await branch(state, depth - 1))[1]
    return noted(state, own + 3 * below)


async def branch(state, depth):
    return depth, await tree(state, depth)


async def twice(state, effect, *, times=2):
    for _ in range(times):
        await effect(state)


async def everything(state, rules):
    await loops(state)
    await sequences(state)
    await twice(state, order)
    await twice(state, types, times=1)
    await tree(state)
    state.finish(End.DONE)


GAME = eh.Game(name="all", seats=3, state=State, kinds=Kind, ends=End, play=everything)


def by_python_itself(seed):
    chooser = random.Random(seed)

    async def choose(seat, *options):
        given = [one for part in options for one in ([part] if part in (*Kind, None) else part)]
        moves = [one if isinstance(one, eh.Move) else eh.Move(one) for one in given if one]
        return chooser.choice(moves)

    seats = [SimpleNamespace(total=0) for _ in range(3)]
    state = SimpleNamespace(choose=choose, seats=seats, log=[], finish=lambda end: None)
    with pytest.raises(StopIteration):
        everything(state, None).send(None)
    return state.log


def by_the_engine(game, seed):
    table, chooser = Tabletop(game), random.Random(seed)
    while not table.state.over:
        # Each move is made on a copy, so all that matters must be in the state's bytes.
        table.referee.copy(table.state, copy := table.variant.new_state())
        table.state = copy
        table.referee.apply(table.state, chooser.choice(table.moves()))
    return list(table.state.log)


@pytest.mark.parametrize("seed", range(20))
def test_it_plays_as_python_would(seed):
    assert by_the_engine(GAME, seed) == by_python_itself(seed)


def test_it_compiles_and_plays_the_same_games():
    def score(state, rules, seat):
        return sum(place * number for place, number in enumerate(state.log))

    game = eh.Game(
        name="all", seats=3, state=State, kinds=Kind, ends=End, play=everything, score=score
    )
    fast, slow = (eh.run(game, games=30, seed=1, interpreted=mode) for mode in (False, True))
    assert not [note for note in fast.to_dict()["notes"] if "compile" in note]
    assert fast.seats.score.nunique() > 20
    assert fast.seats.equals(slow.seats)


def test_it_can_be_sent_to_another_process():
    assert by_the_engine(unpack(pack(GAME)), 3) == by_python_itself(3)


def test_a_finished_call_leaves_nothing_of_its_locals():
    table, chooser = Tabletop(GAME), random.Random(1)
    while not table.state.over:
        table.referee.apply(table.state, chooser.choice(table.moves()))
    paused = table.state._paused
    assert not any(paused._stack)
    assert (paused.tree.own, paused.types.share, paused.loops.rounds) == (0, 0, 0)


def test_a_helper_that_a_notebook_redefines_is_used(monkeypatch):
    async def order(state):
        noted(state, 12345)

    assert 12345 not in by_the_engine(GAME, 1)
    monkeypatch.setitem(globals(), "order", order)
    assert by_the_engine(GAME, 1).count(12345) == 2
