"""Writes random games with `await`, for `fuzzing_awaits`. The same seed gives the same game."""

import re
import textwrap
from random import Random

PREAMBLE = '''
import itertools
import math
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

import evenhand as eh

Kind = IntEnum("Kind", "SAY TAKE PASS")
Gem = IntEnum("Gem", "RUBY JADE ONYX")
End = IntEnum("End", "DONE")
GEMS, PRIMES, WORTH = tuple(Gem), (2, 3, 5), {Gem.RUBY: 3, Gem.JADE: 1, Gem.ONYX: 7}
DECK = [{"name": name, "count": 3} for name in "ABCD"]


class Spot(NamedTuple):
    row: int
    column: int


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]


class Seat(eh.Record):
    coins: int
    shown: eh.Pile

    def gain(self, coins):
        self.coins = (self.coins + coins) % 7
        return self.coins


class State(eh.Table):
    deck: eh.DrawPile
    market: eh.Pile
    seats: eh.Seats[Seat]
    counts: eh.Seats[int]
    trace: int


def note(state, number):
    """Every number noted, and their order, shows in the state."""
    state.trace = (state.trace * 31 + int(number * 4) + 1) % 1_000_003
    return number


def push(items, item):
    if len(items) < 9:
        items.append(item)
    return len(items)


def bids(most):
    for amount in range(most % 3 + 1):
        yield eh.Move(Kind.SAY, amount=amount)
    yield Kind.PASS


def poorer(state, limit=4):
    for seat in range(state.seat_count):
        if state.seats[seat].coins < limit:
            yield seat
    yield 0


async def say(state, most, seat=0):
    return (await state.choose(seat, (eh.Move(Kind.SAY, amount=n) for n in range(most)))).amount


async def same(state, value, *, asks=True):
    if asks:
        await say(state, 2, 1)
    return value


async def each(state, *seats):
    total = 0
    for seat in seats:
        total = 2 * total + await say(state, 2, seat)
    return total


async def fill(state, items):
    push(items, await say(state, 3))
    return push(items, await say(state, 2))


async def take(state, seat, or_else=None, if_any=False):
    if not state.market and or_else is None and not if_any:
        return 0
    card = await state.pick(seat, Kind.TAKE, state.market, or_else, if_any=if_any)
    if card != eh.NO_CARD:
        state.move_card(state.market, card, state.seats[0].shown)
    return card % 5


async def sealed(state, most):
    return await state.choose_at_once(lambda seat: bids(most + seat) if seat != most else None)
'''
# Each sort of local: its names, how it starts, and what notes it.
LOCALS = {
    "int": ("a b max move_amount _seat", "1", "note(state, $)"),
    "float": ("share", "0.5", "note(state, $)"),
    "bool": ("flag", "True", "note(state, $)"),
    "gem": ("gem", "Gem.JADE", "note(state, $.value)"),
    "move": ("move other", "eh.Move(Kind.PASS)", "note(state, $.kind + $.amount + $.target)"),
    "maybe": ("best", "None", "note(state, -1 if $ is None else $)"),
    "pair": ("pair", "(1, 2)", "note(state, $[0] - 3 * $[1])"),
    "spot": ("spot", "Spot(0, 1)", "note(state, $.row - 3 * $.column)"),
    "seat": ("me rival", "state.seats[1]", "note(state, $.gain(1))"),
    "list": ("xs ys", "[1, 0]", "note(state, sum(n * x for n, x in enumerate($, 1)))"),
    "rows": ("rows", "[[1] for _ in range(2)]", "note(state, sum(len(r) + 3 * sum(r) for r in $))"),
    "dict": ("gems", "{Gem.JADE: 1}", "note(state, sum(n * k + $[k] for n, k in enumerate($)))"),
    "counter": ("tally", "Counter([Gem.RUBY])", "note(state, $[Gem.RUBY] + 5 * $[Gem.ONYX])"),
    "set": ("seen", "{Gem.ONYX}", "note(state, len($) + 4 * (Gem.RUBY in $))"),
    "bids": ("first second", "await sealed(state, 0)", "note(state, $[0].amount + 3 * $[2].kind)"),
}
# `<sort>` is an expression of a sort, `[sort]` one with no `await`, and `$sort` a local of it.
PLAIN = {
    "int": """0 | 1 | 2 | state.to_move | state.next_seat | $seat.coins | len(state.market)
        | $move.amount | $pair[1] | $spot.row | len($list) | $counter[$gem] | $bids[1].amount
        | $dict.get($gem, 0) | state.counts[1] | WORTH[$gem] | ($maybe or 0)""",
    "float": "0.25 | 1.5",
    "bool": "True | False | ($maybe is None) | ($gem in $set) | ($move.kind == Kind.PASS)",
    "gem": "Gem.RUBY | Gem.ONYX",
    "move": "eh.Move(Kind.SAY, amount=2)",
    "maybe": "None",
    "pair": "(0, 3)",
    "spot": "Spot(2, 2)",
    "seat": "state.seats[0] | state.seats[state.to_move]",
    "list": "[2] | list(state.market) | state.market[:] | $list.copy() | sorted($list)",
    "rows": "[[0], [1, 2]]",
    "dict": "{Gem.ONYX: 2, Gem.RUBY: 0} | $dict.copy()",
    "counter": "Counter([Gem.ONYX, Gem.ONYX])",
    "set": "{Gem.RUBY, Gem.JADE}",
    "bids": "$bids",
}
COMPOUND = {
    "int": """(<int> + <int>) % 9 | (<int> - <int>) % 5 | note(state, <int>) | <seat>.gain(<int>)
        | (<int> if <bool> else <int>) | (<int> or <int>) | (<int> and <int>)
        | state.chance.below(3)
        | math.gcd(<int>, 6) | min(<int>, <int>) | int(<float>) % 4 | push($list, <int>)
        | ($int := <int>) | <pair>[0] | <move>.amount | sum(<list>) % 6 | divmod(<int>, 2)[1]
        | state.draw(state.deck, state.market) % 5 | (<bool> + 0) | inner(<int>)""",
    "float": "(<int> / 4) | (<float> + <int>) % 8 | min((x / 2 for x in $list), default=1.0)",
    "bool": """(<int> < <int>) | (not <bool>) | (<bool> and <bool>) | (<bool> or <bool>)
        | (<int> <= <int> < <int>) | any(x > 1 for x in <list>) | (<int> in <list>)""",
    "gem": "GEMS[<int> % 3] | Gem(<int> % 3 + 1) | (<gem> if <bool> else <gem>)",
    "move": "eh.Move(Kind.SAY, target=<int>, amount=<int>) | eh.Move(amount=<int>, kind=Kind.TAKE)",
    "maybe": "<int> | (<int> if <bool> else None) | next((x for x in $list if x > 1), None)",
    "pair": "(<int>, <int>) | divmod(<int>, 2) | (*<pair>, 1)[1:]",
    "spot": "Spot(<int>, <int>) | Spot(column=<int>, row=<int>)",
    "seat": "state.seats[<int> % 3] | (<seat> if <bool> else <seat>)",
    "list": """[<int>, <int>] | [x + [int] for x in <list>] | (<list> + [<int>])[-4:]
        | [<int>] * 2 | [*<pair>, <int>] | sorted(<list>, reverse=True) | list(range(<int> % 4))""",
    "rows": "[[<int>], <list> + [1]] | [[n] for n in range(2)]",
    "dict": "{<gem>: <int>, Gem.JADE: <int>} | {g: [int] for g in GEMS}",
    "counter": "Counter([<gem>, <gem>]) | Counter(GEMS[x % 3] for x in <list>)",
    "set": "{<gem>, <gem>} | {GEMS[x % 3] for x in <list>} | $set.union({<gem>})",
}
WAITING = {
    "int": """await say(state, 3) | await say(state, seat=<int> % 3, most=<int> % 3 + 1)
        | await each(state, 0, <int> % 3) | await each(state, *(1, 2)) | await fill(state, $list)
        | await take(state, <seat>) | await take(state, 1, Kind.PASS)
        | await take(state, 2, if_any=True)
        | await state.pick(<int> % 3, Kind.TAKE, (x % 4 for x in $list if x), Kind.PASS) % 5
        | await state.pick(cards=[state.chance.below(4), 1], kind=Kind.TAKE, seat=<int> % 3)
        | await HELPER(state, depth - 1, <int>, <float>)
        | await HELPER(state, share=<float>, depth=depth - 1, a=<int>)""",
    "move": """await state.choose(<seat>, <options>, Kind.PASS)
        | await state.choose(state.next_seat, Kind.SAY, <options>, <options>)
        | (await state.choose_at_once(lambda a: (eh.Move(Kind.SAY, amount=a), [options])))[1]""",
    "list": "[await say(state, 2, n) for n in range(<int> % 3)] | [x for x in $list[:3] if <bool>]",
    "dict": "{g: await say(state, 2) for g in GEMS[1:]}",
    "bids": "await sealed(state, <int> % 4) | await state.choose_at_once(lambda seat: bids([int]))",
}
OPTIONS = """Kind.TAKE | None | bids(<int>) | (Kind.TAKE if <bool> else None) | <move>
    | (eh.Move(Kind.SAY, amount=a) for a in range([int] % 3))
    | [eh.Move(Kind.SAY, target=x, amount=state.to_move) for x in $list]
    | (eh.Move(Kind.TAKE, card) for card in state.market if card != [int])
    | (eh.Move(Kind.SAY, amount=n) for n in range(state.seats[state.next_seat].coins % 3))"""
LINES = """$int += <int> | $int %= 7 | $int, $int = <pair> | $int, *$list = [<int>, <int>, 2]
    | state.counts[<int> % 3] = <int> | state.counts[<int> % 3] += <int> | $seat.coins = <int> % 7
    | push($list, <int>) | $list = $list[-4:]; $list.append(<int>)
        | $list = $list[:3]; $list += [<int>]
    | $list.sort() | $list.clear() | $list = [] | $rows[<int> % 2].append(<int>)
        | $dict[<gem>] = <int>
    | $counter[<gem>] += <int> | $set.add(<gem>) | $set.discard(<gem>) | $dict.pop(<gem>, 0)
    | $bids, $bids = $bids, $bids | $move, $move = $move, <move> | state.begin_turn(<int> % 3)
    | state.draw(state.deck, state.market) | await say(state, 2) | assert <int> >= -99
    | offers = [eh.Move(Kind.SAY, amount=x) for x in $list]; $move = await state.choose(1, offers
        or Kind.PASS)"""
LOOPS = """$int in range(<int> % 3) | $int in reversed(range(<int> % 4))
        | $int in range(4, <int> % 3, -2)
    | $int in PRIMES[:2] | $gem in Gem | $seat in state.seats[1:] | $seat in reversed(state.seats)
    | $int, $seat in enumerate(state.seats, <int>) | $int in state.market[:3] | $int in $list[:3]
    | $int in sorted(<list>)[:3] | $int, $gem in zip(state.counts, GEMS) | $int in [<int>, 2]
    | $pair in itertools.combinations(range(3), 2)
        | $int, $gem in itertools.product((0, 1), GEMS[:1])
    | $int in poorer(state) | $int in (s.coins for s in state.seats if s.coins != [int])
    | $int, $int in enumerate(poorer(state, limit=<int>)) | $gem, $int in $dict.copy().items()
    | $gem in sorted($set) | $move in $bids | $int in state.counts[1:]
        | $int, $gem in zip($list, Gem)
    | $int, $int in zip(range(3), itertools.count(<int>))
        | $int, $int in zip(PRIMES, state.counts, strict=True)"""


def _alternatives(text):
    return [" ".join(one.split()) for one in text.split("|")]


class Author:
    def __init__(self, seed, attempt):
        self.rng, self.seed = Random(f"{seed} {attempt}"), seed
        self.used = {}
        # Most games are small, as loading them is most of the work.
        self.helpers, self.depth = (2, 2) if seed % 8 == 0 else (1, 1)

    def one_of(self, text):
        return self.rng.choice(_alternatives(text))

    def local(self, sort):
        names = LOCALS[sort][0].split()
        name = self.rng.choice(names[: 2 + self.seed % 4])
        self.used[name] = sort
        return name

    def expression(self, sort, depth, may_wait):
        if sort == "options":
            return self.filled(self.one_of(OPTIONS), depth - 1, may_wait)
        luck = self.rng.random()
        if depth > 0 and may_wait and luck < 0.25:
            is_passed = sort not in WAITING or luck < 0.04
            text = (
                f"await same(state, <{sort}>, asks=[bool])"
                if is_passed
                else self.one_of(WAITING[sort])
            )
            return f"({self.filled(text, depth - 1, may_wait)})"
        if depth > 0 and luck < 0.6 and sort in COMPOUND:
            return self.filled(self.one_of(COMPOUND[sort]), depth - 1, may_wait)
        is_shared = sort in ("list", "rows", "dict", "counter", "set") and self.seed % 10
        if self.rng.random() < 0.5 and not is_shared:
            return self.local(sort)
        return self.filled(self.one_of(PLAIN[sort]), 0, False)

    def filled(self, text, depth, may_wait=True):
        def replace(found):
            mark, sort = found[0][0], found[0].strip("$<>[]")
            if mark == "$":
                return self.local(sort)
            return self.expression(sort, depth * (mark == "<"), may_wait and mark == "<")

        sorts = "|".join([*LOCALS, "options"])
        text = text.replace("HELPER", f"helper_{self.seed}_{self.rng.randrange(self.helpers)}")
        return re.sub(rf"\$({sorts})\b|<({sorts})>|\[({sorts})\]", replace, text)

    def block(self, depth, in_loop):
        lines = [
            self.statement(depth, in_loop) for _ in range(self.rng.randint(1, 2) + (depth == 2))
        ]
        return textwrap.indent("\n".join(lines), "    ")

    def statement(self, depth, in_loop):
        def head(text, is_loop=False):
            return f"{self.filled(text, 2)}:\n{self.block(depth - 1, in_loop or is_loop)}"

        def perhaps(text, chance):
            return f"\n{head(text)}" if self.rng.random() < chance else ""

        luck, sort = self.rng.random() * (1 if depth else 0.62), self.rng.choice([*LOCALS, "int"])
        if luck < 0.25:
            return self.filled(f"${sort} = <{sort}>", 2)
        if luck < 0.45:
            return self.filled(self.one_of(LINES), 2)
        if luck < 0.56:
            return LOCALS[sort][2].replace("$", self.local(sort))
        if luck < 0.62:
            exits = ["return <int>", "state.finish(End.DONE)", *["break", "continue"] * 3 * in_loop]
            return self.filled(f"if <int> == 2: {self.rng.choice(exits)}", 1)
        if luck < 0.75:
            return head("if <bool>") + perhaps("elif <bool>", 0.4) + perhaps("else", 0.5)
        if luck < 0.9:
            return head(f"for {self.one_of(LOOPS)}", True) + perhaps("else", 0.2)
        if luck < 0.95:
            text = f"n{depth} = 0\nwhile (n{depth} := n{depth} + 1) < 3 and <bool>"
            return head(text, True) + perhaps("else", 0.3)
        cases = [head("case (0, $int)"), head("case ($int, 1 | 2) if [bool]"), head("case _")]
        cases = textwrap.indent("\n".join(cases[: self.rng.randint(2, 3)]), "    ")
        return f"{self.filled('match <pair>', 2)}:\n{cases}"

    def function(self, head, first, last, depth):
        self.used = {"b": "int"}
        body = self.block(depth, False)
        starts = [first, "def inner(x): return (x + b) % 5"]
        for name, sort in self.used.items():
            # Now and then a local may have no value at first.
            doubt = "if a: " * (self.rng.random() < 0.05)
            starts += [f"{doubt}{name} = {LOCALS[sort][1]}"] * (name not in ("a", "share"))
        ends = [LOCALS[sort][2].replace("$", name) for name, sort in self.used.items()]
        ends = [line for line in ends if self.rng.random() < 0.7]
        start, end = (textwrap.indent("\n".join(some), "    ") for some in (starts, [*ends, last]))
        return f"async def {head}:\n{start}\n{body}\n{end}\n"


def random_game(seed, attempt=0):
    """Source that follows the PREAMBLE, and defines `play_SEED`."""
    author = Author(seed, attempt)
    stop = "if depth < 0: return a"
    helpers = [
        author.function(
            f"helper_{seed}_{number}(state, depth, a, share)",
            stop,
            "return a",
            author.depth - number,
        )
        for number in range(author.helpers)
    ]
    play = f"""
async def play_{seed}(state, rules):
    state.begin_turn(1)
    state.draw(state.deck, state.market)
    note(state, await helper_{seed}_0(state, 1, 2, 0.5))
    state.finish(End.DONE)
"""
    source = "\n".join([*helpers, play])
    try:
        compile(source, "<game>", "exec")
    except SyntaxError:  # Python allows no `:=` in what a comprehension goes over.
        return random_game(seed, attempt + 1)
    return source
