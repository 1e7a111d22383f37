"""Random rule functions, written in the Python that docs/compiling.md says is compiled."""

import random

# What every program is given. `say` is how it shows a value.
PREAMBLE = """
import copy
import math
from collections import Counter, defaultdict, deque
from itertools import chain, combinations, combinations_with_replacement, pairwise
from itertools import permutations, product
from enum import IntEnum
from typing import Annotated, NamedTuple

import evenhand as eh

Suit = IntEnum("Suit", "CUPS COINS WANDS")
PRICES, WEIGHTS = [3, 1, 4], (0.5, 2, -1.25)
WORTH, STEPS = {Suit.WANDS: 4, Suit.CUPS: 1, Suit.COINS: 2}, {0: [1, 2], 1: [], 2: [0, 1, 9]}
ODD, RAGGED = {1, 3, 9, 17, -5}, ((1,), (), (2, 0, 1))


class Bid(NamedTuple):
    suit: Suit
    tricks: eh.Int8


class Seat(eh.Record):
    coins: int
    hand: eh.Pile

    @property
    def is_rich(self):
        return self.coins > 2

    def pay(self, coins=1):
        self.coins -= coins
        return self.coins


class Worker(eh.Record):
    place: int = 2
    tools: Annotated[list[int], 4]


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]


class State(eh.Table):
    case: int
    n: int
    small: eh.Int8
    x: float
    flag: bool
    suit: Suit
    bid: Bid
    code: Annotated[eh.Array[int], 3]
    guess: Annotated[eh.Array[eh.Int16], 3]
    queue: Annotated[eh.List[int], 12]
    seats: eh.Seats[Seat]
    deck: eh.DrawPile
    row: eh.Pile
    dice: Annotated[list[int], 40]
    gems: dict[Suit, int] = dict.fromkeys(Suit, 1)
    owed: Annotated[dict[int, int], 40]
    bag: Counter[Suit]
    suits: set[Suit]
    seen: Annotated[set[int], 40]
    trump: Suit | None
    last: int | None
    at: tuple[int, int]
    path: tuple[int, ...]
    grid: Annotated[list[list[int]], 3, 4]
    crew: Annotated[list[Worker], 8]
    said: Annotated[eh.List[float], 400]


def say(s, value):
    s.said.append(value)


def set_up(s, rules):
    luck = s.chance
    s.n, s.small, s.x = luck.integers(-4, 9), luck.integers(-3, 4), luck.integers(-9, 30) / 8
    s.flag, s.suit = luck.below(2), luck.roll(3)
    s.bid = Bid(luck.roll(3), luck.below(3))
    for place in range(3):
        s.code[place], s.guess[place] = luck.below(2), luck.below(2)
    for _ in range(luck.below(5)):
        s.queue.append(luck.below(4))
    for pile in (s.row, s.seats[0].hand, s.seats[1].hand):
        for _ in range(luck.below(5)):
            s.draw(s.deck, pile)
    for seat in s.seats:
        seat.coins = luck.below(6)
    s.dice = [luck.integers(-1, 20) for _ in range(luck.below(6))]
    s.gems = {suit: luck.below(4) for suit in luck.sample(Suit, luck.roll(3))}
    s.owed = {luck.below(4): luck.below(3) for _ in range(luck.below(4))}
    s.bag = Counter([luck.choice(Suit) for _ in range(luck.below(5))])
    s.suits, s.seen = set(luck.sample(Suit, luck.below(3))), set(s.queue)
    s.trump, s.last = luck.choice([None, Suit.COINS]), half(luck.below(6))
    s.crew = [Worker(luck.below(4), [luck.below(3)]) for _ in range(luck.below(4))]


def say_all(s, values):
    for value in values:
        say(s, value)


def half(number):
    if number % 2 == 0:
        return number // 2


def is_high(number):
    if number > 2:
        return True


def scaled(number, by=2, plus=None):
    if plus is None:
        plus = 1
    return number * by + plus


def richest(s):
    for seat in s.seats:
        if seat.is_rich:
            return seat
    return None


def steps(number):
    return 0 if number <= 0 else 1 + steps(number - 2)


def evens(numbers):
    for number in numbers:
        if number % 2 == 0:
            yield number


GAME = eh.Game(
    name="fuzz", state=State, rules=Rules, kinds=Suit, ends=Suit, set_up=set_up,
    list_moves=set_up, apply=set_up, deck=[{"name": name, "count": 4} for name in "ABCD"],
)
"""

# Forms for each type of expression, the simplest on the first line. A capital in braces is an
# expression: Int, Float, Bool, Optional int, Enum, Tuple, Record, Pile, List, Sequence, or an int
# with the Variable `v` in scope; or a Dict, a Counter, a set (Z), or a tuple of any length (A).
EXPRESSIONS = {
    "I": """0; 1; 2; 3; -1; -3; 7; s.n; s.small; s.bid.tricks; s.chance.below(4); len(s.row)
        ({I} + {I}); ({I} - {I}); ({I} * {I}); ({I} // {I}); ({I} % {I}); ({I} // 4); ({I} % 3)
        -{I}; ~({I} + 0); abs({I}); ({I} & {I}); ({I} | {I}); ({I} ^ {I}); ({I} >> {I})
        ({I} << {I} % 5); ({I}) ** 2; 2 ** ({I} % 4); divmod({I}, {I})[1]; min({I}, {I})
        max({I}, {B}, {I}); ({I} if {B} else {I}); ({I} or {I}); ({I} and {B}); ({B} + {B}); -{B}
        int({F}) % 99; round({F}) % 99; math.floor({F}) % 99; math.ceil({F}) % 99; int({B})
        ({O} or {I}); ({O} + 1); ({E} + 0); {E}.value; int({E}); {T}[0]; {T}[{I} % 2]; {T}[{B}]
        {R}.coins; {R}.pay(); {R}.pay(coins={I}); richest(s).coins; len({S}); {S}[{I} % 3]
        {S}[{I}]; {S}.count({I}); {S}.index({I}); sum({S}); max({S}); min({S}, default={I})
        sum({V} for v in {S}); sum([{V} for v in {S} if v]); max({S}, key=lambda v: {V})
        min(({V} for v in {S}), default=-1); next(({V} for v in {S} if v > 1), {I}); {P}.top
        PRICES[{I}]; scaled({I}); scaled({I}, plus={O}); steps({I} % 9); sum(evens({S}))
        math.gcd({I}, {I}); len(range({I}, {I}, {I})); sum({P}.names()); len(set({L}))
        (lambda v: {V})({I}); (w := {I}) * w; round({I})
        {D}[{I} % 4]; {D}.get({I}, {I}); {D}.pop({I} % 4, 7); {D}.setdefault({I} % 5, {I} % 9)
        len({D}); sum({D}.values()); max({D}, key=lambda v: {V}); {C}[{I} % 4]; {C}.total()
        len({Z}); min({Z}); {A}[{I}]; {A}.count({I}); len({A}); WORTH[{E}]; s.gems[{E}]; s.at[{B}]
        s.chance.choice({S}); s.crew[{I} % 2].place; len(Suit); {I} * 3037000500 * 3037000499 % 97
        ({I} + 9) ** 19 % 97; ({I} << 61) % 97; (9223372036854775805 + {I}) % 97""",
    "F": """0.5; -1.25; 0.1; 2.0; 0.0; s.x; s.chance.random()
        ({F} + {F}); ({F} - {I}); ({I} * {F}); ({F} / {F}); ({I} / {I}); ({F} // {F}); ({F} % {I})
        ({I} % {F}); -{F}; abs({F}); ({F}) ** 2; ({F}) ** ({I} % 5 - 2); abs({F}) ** 0.5
        2 ** -({I} % 9); float({I}); float({B}); round({F}, {I} % 4); min({F}, {I}); max({F}, {F})
        ({F} if {B} else {I}); math.sqrt({F}); math.log({I}); math.log({F}, 2); math.exp({F})
        math.tanh({F}); math.asin({F}); math.atan2({I}, {I}); math.pow({F}, {F}); math.inf
        sum({V} / 10 for v in {S}); sum([{F}, {F}, {F}]); WEIGHTS[{I} % 3]; sum(WEIGHTS)
        scaled({F}, {I}); divmod({F}, {F})[0]; max([{F}, {I}]); ({F} or {I})""",
    "B": """True; False; s.flag; (s.n > 2); (s.chance.below(2) == 0)
        ({I} < {I}); ({I} == {I}); ({I} <= {I} < {I}); ({F} >= {I}); ({F} != {F}); ({I} == {F})
        (not {I}); (not {F}); (not {S}); (not {O}); bool({O}); bool({E}); bool(is_high({I}))
        ({B} and {B}); ({B} or {B}); ({B} ^ {B}); ({B} & {B}); ({B} == {I}); ({O} is None)
        ({O} == {I}); ({O} != {O}); (is_high({I}) is True); ({E} is {E}); ({E} == {I})
        ({E} < {E}); ({E} in (Suit.CUPS, Suit.WANDS)); ({I} in {S}); ({F} not in {S})
        ({O} in {S}); ({I} in PRICES); ({I} in {{1, 2, 5}}); ({I} in range({I}, {I}, 2))
        ({S} == {S}); ({S} != {S}); ({S} < {S}); ({S} >= {S}); ({T} == {T}); ({T} < {T})
        (s.bid == Bid({E}, {I})); (s.bid == {T}); ({R} is {R}); ({R} != {R}); {R}.is_rich
        bool(richest(s)); (richest(s) is {R}); ({P} is {P}); any({S}); all({V} for v in {S})
        any([s.chance.below(2) for v in {S}]); any(s.chance.below(2) for v in {S})
        math.isnan({F}); math.isfinite({F})
        ({I} in {D}); ({D} == {D}); ({C} <= {C}); ({C} != {C}); ({O} in {Z}); ({Z} <= {Z})
        ({Z} == {Z}); {Z}.isdisjoint({S}); (not {Z}); (not {D}); ({A} < {A}); ({A} == {T})
        ({E} in s.suits); (s.trump == {E}); (s.trump is None); ({T} in set(pairwise({S})))""",
    "O": """half(s.n); half(s.small); s.last
        {D}.get({I}); half({I}); ({I} if {B} else None); ({O} and {I}); ({O} or {O})""",
    "E": """Suit.CUPS; Suit.WANDS; s.suit; s.bid.suit
        ({E} if {B} else {E}); max({E}, {E}); Suit({I} % 4); (s.trump or {E})
        s.chance.choice(Suit)""",
    "T": """(1, 2); (s.n, s.small)
        ({I}, {I}); ({I}, {B}); divmod({I}, 3); max({T}, {T}); ({T} if {B} else {T})""",
    "R": """s.seats[0]; s.seats[1]
        s.seats[{I} % 2]; s.seats[{B}]; (richest(s) or {R}); max(s.seats, key=lambda r: r.coins)""",
    "P": """s.row; s.seats[0].hand
        {R}.hand; ({P} if {B} else {P})""",
    "L": """[1, 0, 1]; [s.n, 2]; list(s.queue)
        [{I}, {I}]; [{I}] * ({I} % 4); ({L} + {L}); list({S}); {S}[:]; {L}[{I}:]; {L}[::-1]
        s.queue[{I}:{I}]; {P}[:{I}]; [{V} for v in {S}]; [v for v in {S} if {V}]; sorted({S})
        sorted({S}, key=lambda v: {V}, reverse={B}); list(reversed({S})); list(range({I} % 5))
        list({V} for v in {S}); [v + u for v in {S} for u in (0, 1)]
        list({D}); list({D}.values()); [k * v for k, v in {D}.items()]; list({C}.elements())
        [k for k, _ in {C}.most_common({I} % 3)]; list({Z}); list({Z}); list({A}); [*{S}, {I}, *{Z}]
        [a - b for a, b in combinations({S}, 2)]; [sum(r) for r in combinations({S}, {I} % 3)]
        [r[0] for r in permutations({S}[:][:3])]; [a * b for a, b in product({S}, Suit)]
        [max(r) for r in combinations_with_replacement({S}, 2)]; list(chain({S}, {Z}))
        s.chance.sample({S}, {I} % 3); (s.dice + {L}); list(map(lambda v: {V}, {S}))""",
    "D": """s.owed; s.owed; {{1: 2, 0: s.n}}
        {{v: {V} for v in {S}}}; {{{I}: {I}, {I}: 1}}; dict({D}); ({D} | {D}); {{**{D}, 2: {I}}}
        dict(enumerate({S})); dict.fromkeys({S}, {I}); {{v * 5: v for v in range({I} % 30)}}""",
    "C": """s.bag; Counter(s.dice); Counter(s.queue)
        Counter({S}); Counter({D}); ({C} + {C}); ({C} - {C}); ({C} & {C}); ({C} | {C}); (+{C})""",
    "Z": """s.seen; ODD; {{1, 8, 16}}; set(s.dice)
        set({S}); set({D}); {{{I}, {I}, 8}}; {{{V} for v in {S}}}; ({Z} | {Z}); ({Z} & {Z})
        ({Z} - {Z}); {Z}.union({S}); {Z}.intersection({S}); {Z}.difference({S}); {Z}.copy()
        {{*{S}, {I}}}; set(range({I} % 9, 90, 8)); {{v * 16 - 3 for v in {S}}}""",
    "A": """s.path; tuple(s.dice)
        tuple({S}); ({A} + {T}); {A}[{I}:]; RAGGED[{I} % 3]; (*{A}, {I}); ({A} if {B} else {T})""",
    "S": """s.code; s.guess; s.queue; s.row
        {L}; {P}; s.code[1:]; s.guess[:{I} % 4]; s.queue; s.row; s.dice; s.dice""",
}
# Each statement is lines, with | between. `{a}` names a variable, which `{A}` is for later reading,
# and `>` starts a block of further statements. A loop that its block could keep going must `say`
# something each time round, so that it ends when `said` is full.
STATEMENTS = """
    say(s, {I}); say(s, {I}); say(s, {F}); say(s, {F}); say(s, {B}); say(s, {B})
    {i} = {I} % 50; {i} = {I} % 50; {f} = {F}; {b} = {B}; {o} = {O}; {l} = {L}; {r} = {R}
    {t} = {T}; {i}, {i} = {T}; i0, i1 = i1, i0 + i1; i0 += {I} % 9; i1 //= {I}; f0 *= {F}; f0 = {I}
    s.n = {I} % 50; s.small += {I}; s.x = {F}; s.flag = {O}; s.suit = {E}; s.bid = Bid({E}, {I})
    s.code[{I}] = {I} % 9; s.guess[{I} % 3] += 1; {R}.coins -= {B}; s.code.fill({B})
    s.queue.append({I} % 9); say(s, s.queue.pop()); say(s, s.queue.pop({I})); s.queue.clear()
    if len(l0) < 9:| l0.append({I} % 9)
    l0[{I}] = {B}; l0[0] += 1; say(s, l0.pop({I})); l0.sort()
    l0.remove({I}); l0.reverse(); l0[0] = {F}; del l0[{I}]; if len(l0) < 9:| l0.extend({L})
    if len(l0) < 9:| l0.insert({I}, 4); if len(l0) < 9:| l0.append({F})
    if {i} := {R}.pay():|>; if ({o} := {O}) is not None:|>; {i} = i0 + (i0 := {I} % 9)
    s.draw(s.deck, {P}); s.move_slot({P}, {I}, s.deck); s.shuffle({P}); assert {B}, f"{{s.n}}"
    if {B}:|>; if {B}:|>|else:|>; if {O}:|>|elif {S}:|>; if {B}:| return; if {B}:| {i} = 5
    for {i} in range({I} % 4):|>; for {i} in {S}:|>; for {i} in {S}:|>; for {r} in s.seats:|>
    for {i} in reversed({S}):|>; for {i}, {i} in enumerate({S}):|>; for {i} in {P}.names():|>
    for {i}, {i} in zip({S}, {S}):|>; for {i} in evens({S}):|>; for {i} in {T}:|>
    for {i} in {S}:| if {B}:|  break|>|else:|>
    for {i} in range({I} % 9, -2, -2):| if {B}:|  continue|>
    for {i} in s.queue:| if {B}:|  s.queue.pop(0)|>
    for {i} in s.row:| s.move_slot(s.row, 0, s.deck)|>
    while s.chance.below(3):|>; while s.queue and {B}:| say(s, s.queue.pop())|>
    match {E}:| case Suit.CUPS:|  say(s, {I})| case Suit.COINS | Suit.WANDS if {B}:|  {i} = 1
    def inner(v):| return {V}|say(s, inner({I}))
    {d} = dict({D}); d0[{I} % 20] = {I} % 9; del d0[{I} % 3]; d0.update({D}); say_all(s, {L})
    {z} = set({Z}); z0.add({I}); z0.discard({I}); z0 -= {Z}; z0 &= {Z}; z0 |= {Z}; say(s, z0.pop())
    s.owed = dict({D}); s.owed[{I} % 9] = {I} % 9; del s.owed[{I}]; s.gems[{E}] += 1; s.gems.clear()
    s.bag[{E}] -= 1; s.bag += Counter([{E}]); s.seen = set({Z}); s.seen -= {Z}; s.suits.add({E})
    s.dice = {L}; s.dice += {L}; s.dice.sort(reverse={B}); s.dice.remove({I}); del s.dice[{I}:]
    s.dice.insert({I}, 4); s.chance.shuffle(s.dice); s.chance.shuffle(l0); l0[{I}:{I}] = {S}
    s.last = {O}; s.trump = {E} if {B} else None; s.at = {T}; s.path = {A}; {i}, *{l} = {S}
    s.crew.append(Worker({I} % 9)); s.crew.reverse(); say(s, s.crew.pop({I}).place)
    s.crew = [w for w in s.crew if w.place != {I}]; s.crew[0].tools.append({I} % 9)
    for {i} in {Z}:|>; for {i}, {i} in {D}.items():|>; for {i} in Suit:|>
"""
# Most programs start with these, and the rest may read them unassigned.
START = {"i0": "1", "i1": "s.n", "f0": "0", "l0": "[2, 1]", "d0": "{1: 2}", "z0": "{0, 8}"}


def _forms(text):
    return [form.strip() for line in text.splitlines() for form in line.split(";") if form.strip()]


class _Writer(dict):
    """Fills the braces of a form, for `str.format_map`."""

    def __init__(self, seed):
        self.luck, self.depth, self.names = random.Random(seed), 0, []

    def __missing__(self, kind):
        if kind.islower():
            self.assigned.append(name := f"{kind}{self.luck.randrange(3)}")
            return name
        if kind == "V":
            self.names += ["v"] * 6
            written = self["I"]
            del self.names[-6:]
            return written
        simple, _, rest = EXPRESSIONS[kind].partition("\n")
        known = [name for name in self.names if name[0] == kind.lower() or name + kind == "vI"]
        is_leaf = self.luck.random() < (0.15, 0.7, 0.9, 1)[self.depth]
        forms = _forms(simple) + 3 * known if is_leaf else _forms(rest)
        self.depth += 1
        written = self.luck.choice(forms).format_map(self)
        self.depth -= 1
        is_bare = kind in "IF" and " " in written and not is_leaf
        return f"({written})" if is_bare or (kind == "L" and " * " in written) else written

    def block(self, count, indent):
        lines = []
        for _ in range(count):
            forms = [one for one in _forms(STATEMENTS) if ">" not in one.split("|") or indent < 3]
            for part in (
                self.luck.choice(forms).replace(" | ", " ¦ ").replace(" |= ", " ¦= ").split("|")
            ):
                if part == ">":
                    lines += self.block(self.luck.randint(1, 2), indent + 1)
                    continue
                self.assigned, deeper = [], len(part) - len(part.lstrip())
                text = part.strip().replace("¦", "|").format_map(self)
                lines.append("    " * (indent + deeper) + text)
                self.names += self.assigned
        return lines


def random_program(seed):
    """The source of `program_SEED(s)`, which takes a State."""
    writer = _Writer(seed)
    writer.names += START
    body = writer.block(writer.luck.randint(1, 2), 1)
    used = [name for name in dict.fromkeys(writer.names) if any(name in line for line in body)]
    start = [f"    {name} = {START[name]}" for name in used if name in START]
    shown = [f"sum({name})" if name[0] == "l" else name for name in used if name[0] in "ifbl"]
    end = [f"    say(s, {value})" for value in shown]
    end += [f"    say_all(s, {name})" for name in used if name[0] in "dz"]
    return "\n".join([f"def program_{seed}(s):", *start, *body, *end, ""])
