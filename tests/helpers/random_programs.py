"""Random rule functions, written in the Python that docs/compiling.md says is compiled."""

import random

# What every program is given. `say` is how it shows a value.
PREAMBLE = """
import math
from enum import IntEnum
from typing import Annotated, NamedTuple

import evenhand as eh

Suit = IntEnum("Suit", "CUPS COINS WANDS")
PRICES, WEIGHTS = [3, 1, 4], (0.5, 2, -1.25)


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
# with the Variable `v` in scope. Ints stay small, as compiled ones have 64 bits.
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
        (lambda v: {V})({I}); (w := {I}) * w; round({I})""",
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
        math.isnan({F}); math.isfinite({F})""",
    "O": """half(s.n); half(s.small)
        half({I}); ({I} if {B} else None); ({O} and {I}); ({O} or {O})""",
    "E": """Suit.CUPS; Suit.WANDS; s.suit; s.bid.suit
        ({E} if {B} else {E}); max({E}, {E})""",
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
        list({V} for v in {S}); [v + u for v in {S} for u in (0, 1)]""",
    "S": """s.code; s.guess; s.queue; s.row
        {L}; {P}; s.code[1:]; s.guess[:{I} % 4]; s.queue; s.row""",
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
"""
# Most programs start with these, and the rest may read them unassigned.
START = {"i0": "1", "i1": "s.n", "f0": "0", "l0": "[2, 1]"}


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
            for part in self.luck.choice(forms).replace(" | ", " ¦ ").split("|"):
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
    return "\n".join([f"def program_{seed}(s):", *start, *body, *end, ""])
