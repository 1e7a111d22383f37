"""Small games with `await`, written out and at random, play as Python's own coroutines do."""

import textwrap
from collections import Counter

import pytest
from fuzzing_awaits import compared, compiled, defined, game_of, preamble, verdicts

from simulate.model.coroutines.findings import Findings

HELPERS = """
async def settle(state, bids):
    await say(state, 2)
    return bids[0].amount + bids[1].amount

async def minus(state, first, second, *, is_on=True, is_off=False):
    await say(state, 2)
    return first - second + 10 * is_on + 100 * is_off

def kinds(state):
    return (Kind.SAY, Kind.TAKE) if state.to_move else (Kind.PASS,)

def kind_list(state):
    return [kind for kind in Kind if kind != state.to_move]

async def visit(state, seat=None):
    await say(state, 2)
    return seat.gain(1) if seat is not None else 9

async def gather(state, found, depth):
    found.append(await say(state, 3))
    if depth:
        await gather(state, found, depth - 1)
    return found

async def deep(state, depth):
    own = depth % 3
    return own + await deep(state, depth - 1) if depth else await say(state, 2)
"""
# These also compile, together in one game.
COMPILING = {
    "sealed bids in a helper": "note(state, await settle(state, await sealed(state, 2)))",
    "two sealed results": """
        first, second = await sealed(state, 2), await sealed(state, 1)
        first, second = second, first
        await say(state, 2)
        note(state, first[0].amount - 3 * second[0].amount + first[1].kind)""",
    "options before the seat is asked": """
        await state.choose(
            state.next_seat, (eh.Move(Kind.SAY, amount=state.next_seat + n) for n in range(2))
        )""",
    "dice in options": "note(state, (await state.choose(0, bids(state.chance.roll(6)))).amount)",
    "a copy of a pile": """
        for card in state.market[:]:
            note(state, card + await take(state, 0))
            state.draw(state.deck, state.market)""",
    "names that look alike": """
        bid = await state.choose(0, bids(2))
        bid_amount, _state, len = bid.amount + 10, 3, 4
        for _ in PRIMES[:1]:
            await say(state, 2)
        note(state, bid_amount - bid.amount + _state + len)""",
    "keywords and defaults": """
        note(state, await minus(state, second=note(state, 1), first=await say(state, 3)))
        note(state, await minus(state, second=note(state, 2), first=note(state, 3)))""",
    "shadowing": """
        seat = 2
        await state.choose_at_once(
            lambda seat: (eh.Move(Kind.SAY, amount=seat) for seat in range(seat + 1))
        )
        note(state, seat)""",
    "starred arguments": "note(state, await each(state, 0, 1) + await each(state))",
    "an int and a float": "note(state, PRIMES[await same(state, 1)] + await same(state, 0.5))",
    "or_else is passed": "note(state, await take(state, 0) + await take(state, 1, Kind.PASS))",
    "None is passed": "note(state, await visit(state) + await visit(state, state.seats[1]))",
    "backwards": """
        for number in reversed(range(1, 6, 2)):
            note(state, number + await say(state, 2))""",
    "set in every case": """
        match await say(state, 2):
            case 0: worth = 3
            case 1: worth = math.gcd(4, 6)
        await say(state, 2)
        note(state, PRIMES[worth - 1])""",
    "lists and None": """
        picks, best, rows = [], None, [[] for _ in range(2)]
        for seat in range(3):
            picks.append((seat, said := await say(state, 3, seat)))
            rows[seat % 2].append(await say(state, 2))
            if best is None or said > best:
                best = said
        note(state, best + picks[1][1] + len(rows[0]) + rows[1][0])""",
    "a list that helpers fill": """
        found = [7]
        await gather(state, found, 2)
        note(state, len(found) + found[-1])""",
    "loops over the library": """
        for gem in Gem:
            note(state, gem + await say(state, 2))
        for coins, prime in zip(sorted([await say(state, 3), 1]), PRIMES):
            note(state, coins * prime + await say(state, 2))""",
    "a generator that sees changes": """
        for seat in poorer(state, 2):
            state.seats[(seat + 1) % 3].gain(await say(state, 4))""",
    "a list of moves": """
        offers = [eh.Move(Kind.TAKE, card) for card in state.market]
        note(state, (await state.choose(1, offers or Kind.PASS)).kind)""",
    "an inner function": """
        def worth(number):
            return number * rate
        rate = await say(state, 3)
        note(state, worth(await say(state, 3)))""",
    "helpers that return kinds": """
        await state.choose(0, kinds(state))
        await state.choose(1, kind_list(state), [Kind.SAY, eh.Move(Kind.TAKE, 1)])""",
    "dicts, sets and counters": """
        bank, seen, tally = dict.fromkeys(Gem, 2), set(), Counter()
        for first, second in itertools.combinations(Gem, 2):
            gem = (first, second)[await say(state, 2)]
            bank[gem] -= 1
            seen.add(gem)
            tally[gem] += 1
        for gem, left in bank.items():
            bank[Gem.ONYX] += await say(state, 2)
            note(state, left + (gem in seen) + tally.most_common(1)[0][1])""",
    "deep calls": "note(state, await deep(state, 80))",
}
OTHERS = {
    "starred targets": """
        first, *middle, last = 1, 2.5, 3, True
        await say(state, 2)
        note(state, PRIMES[first] + middle[0] + PRIMES[middle[1] - 1] + last)""",
    "captures": """
        match (await state.choose(0, bids(2)), 0.5):
            case (eh.Move(Kind.SAY, amount=amount), share):
                await say(state, 2)
                note(state, PRIMES[amount] + share)
            case (move, *rest):
                await say(state, 2)
                note(state, move.kind + rest[0])""",
    "an infinite default": """
        best = max((card for card in state.market), default=-math.inf)
        await say(state, 2)
        state.counts[0] = best""",
    "several types under one name": """
        mode = "buy" if await say(state, 2) else state.seats[1] if await say(state, 2) else (1, 2)
        await say(state, 2)
        note(state, 1 if mode == "buy" else 2 if mode == (1, 2) else mode.gain(3))""",
    "a list that grows in its loop": """
        queue = [1]
        for size in queue:
            if size < 3:
                queue.append(size + 1 + await say(state, 2))
        note(state, sum(queue))""",
    "a walrus that may not run": """
        old = 1
        await say(state, 2)
        note(state, (state.to_move and (old := 5)) + old)""",
    "methods and lambdas as values": """
        offers = {seat: await say(state, 4, seat) for seat in range(3)}
        winner = max(offers, key=offers.get)
        move = (await state.choose(winner, bids(2)))._replace(target=offers[winner])
        note(state, (await same(state, lambda number: number / 2))(move.target))""",
    "the end": """
        state.finish(End.DONE)
        await fill(state, [note(state, 1)])
        note(state, 2)""",
}
START = "state.begin_turn(0)\nstate.draw(state.deck, state.market)"


def game(*bodies):
    lines = [HELPERS]
    for number, body in enumerate(bodies):
        body = textwrap.indent(textwrap.dedent(body), "    ")
        lines.append(f"async def part_{number}(state):\n{body}")
    parts = "".join(f"\nawait part_{number}(state)" for number in range(len(bodies)))
    play = textwrap.indent(f"{START}{parts}\nstate.finish(End.DONE)", "    ")
    source = "\n".join([*lines, f"async def play(state, rules):\n{play}\n"])
    scope = defined(source, preamble(), f"<game {hash(source)}>")
    return game_of(scope["play"], scope)


@pytest.mark.parametrize("name", COMPILING | OTHERS)
def test_it_plays_as_python_would(name):
    assert compared(game((COMPILING | OTHERS)[name]), deals=8) == "same"


def test_the_same_games_are_played_compiled():
    assert compiled(game(*COMPILING.values())) == "compiled"


def test_random_games_play_as_python_would():
    found = Counter(verdict for _, verdict in verdicts(range(25)))
    assert found["same"] >= 20
    assert not [verdict for verdict in found if verdict.startswith("WRONG")]


@pytest.mark.parametrize(
    "test", ["n == {} and await say(state, 2)", "await say(state, 2) or n == {}"]
)
def test_the_work_of_loading_is_in_step_with_a_chain_of_branches(test, monkeypatch):
    steps = Counter()
    for size in (20, 80):
        monkeypatch.setattr(Findings, "count_step", lambda *_, size=size: steps.update([size]))
        chain = "".join(f"\nelif {test.format(k)}: note(state, {k})" for k in range(size))
        assert compared(game(f"n = state.chance.below({size})\nif n < 0: pass{chain}")) == "same"
    assert steps[80] < 5 * steps[20]


def test_a_type_that_grows_without_end_is_refused():
    with pytest.raises(ValueError, match="`nest` cannot be kept"):
        game("nest = 1\nwhile await say(state, 2): nest = (nest, [nest])\nlen([nest])")
