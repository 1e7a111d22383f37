"""The Python that people write first compiles, and gives Python's answer."""

import textwrap

import pytest
from fuzzing import compare

# Each is the body of a function of the fuzzer's state, and is tried on several deals.
CASES = {
    "a dict field": """
        s.gems[s.suit] = s.gems.get(s.suit, 0) + 2
        say(s, max(s.gems, key=s.gems.get) + sum(s.gems.values()) + s.gems.pop(Suit.CUPS, 9))
        s.owed = {**s.owed, s.n: 1}
        for key, value in s.owed.items():
            s.owed[key] = value + (key in s.gems)
        del s.owed[1]""",
    "a Counter field": """
        cost = Counter([s.suit, Suit.CUPS])
        say(s, cost <= s.bag)
        s.bag -= cost
        s.bag[s.suit] += 2
        say_all(s, (cost - s.bag).elements())
        say(s, s.bag.most_common(1)[0][0] + s.bag.total())""",
    "set fields": """
        s.suits.add(s.suit)
        s.seen |= {s.n, 40}
        s.seen.discard(1)
        say_all(s, set(Suit) - s.suits)
        say(s, (s.suits == set(Suit)) + (ODD >= s.seen))
        s.suits = set()""",
    "a list field": """
        s.dice = sorted([*s.dice, s.n], reverse=True)
        s.dice += [3]
        s.dice.remove(3)
        s.dice.insert(1, 5)
        s.dice.sort(key=lambda die: abs(die - s.n))
        s.chance.shuffle(s.dice)
        say_all(s, [0] + s.dice[1:])
        s.dice[:1] = []""",
    "fields that may be None, and tuples": """
        say(s, s.trump is None or s.trump == s.suit)
        s.trump, s.last = s.suit if s.flag else None, half(s.n)
        s.at, s.path = (s.n, 2), tuple(s.dice) + (1,) * 6
        say(s, s.at[0] + s.path[-1] + (s.path > s.at))""",
    "records": """
        s.crew.append(Worker(tools=[s.n]))
        s.crew = sorted(s.crew, key=lambda worker: -worker.place)
        last = s.crew.pop()
        last.tools.append(1)
        s.crew.insert(0, last)
        s.crew[-1] = hired(s.n)""",
    "a list of lists is assigned": """
        s.grid = []
        s.grid = [[n for n in (half(v) for v in s.code) if n is not None] for _ in range(2)]
        s.grid = [[s.n] * 2 for _ in s.grid]
        s.crew, s.owed = [], {}""",
    "enums": """
        counts = [0] * (len(Suit) + 1)
        for place, suit in enumerate(Suit):
            counts[suit] += place + WORTH[suit]
        say(s, counts[Suit(s.n)] + s.chance.choice(Suit))""",
    "constants": """
        say_all(s, STEPS[s.n % 3] + PRICES)
        say_all(s, STEPS.get(s.n, []))
        say_all(s, RAGGED[s.n % 3])
        say_all(s, ODD - {s.n})
        say(s, ACTIONS[s.suit](s.n) + ((s.n, 1) in {(1, 1), (2, 1)}))""",
    "constant objects": """
        cost, points = PLANS[s.suit]
        say(s, points + cost.get(Suit.CUPS, 0) + HOUSES[s.n % 2].price(s.suit))
        for place, (a, b) in enumerate(zip(s.code, s.guess, strict=True), start=1):
            say(s, place * a - b)""",
    "local dicts": """
        groups, totals = defaultdict(list), {}
        for number in range(s.n * 4):
            groups[number % 3].append(number / 2)
            totals[number * 7 % 23, 1] = totals.get((number, 1), 0) + 0.5
        totals.pop((0, 1), None)
        say_all(s, {key: len(held) for key, held in groups.items()}.values())
        say(s, sum(key[0] * place * n for place, (key, n) in enumerate(totals.items())))""",
    "a search with a set and a deque": """
        waiting, seen = deque([s.n % 3]), set()
        while waiting:
            visit(waiting.popleft(), waiting, seen)
        say_all(s, seen)""",
    "selections": """
        say(s, sum(a * b for a, b in combinations(s.dice, 2)))
        say(s, len(set(combinations_with_replacement(s.queue, s.n % 3))))
        say_all(s, [row[0] - row[-1] for row in permutations(s.code)])
        say_all(s, [x * y for x, y in product(Suit, range(2))])""",
    "generator expressions are passed on": """
        say_all(s, (s.chance.roll(6) + die for die in s.dice))
        for die in filter(None, map(half, s.dice)):
            say(s, die)
        say_all(s, chain.from_iterable(worker.tools for worker in s.crew))
        say(s, math.prod(sum([s.dice[:1], [2]], [])))""",
    "stars": """
        first, *rest = s.n, *s.dice
        say_all(s, [first, *map(abs, rest)])
        say_all(s, [sum(column) for column in zip(*[rest, [1, 2]])])""",
    "lists widen to what is put in": """
        shares, slots, ways = [0] * 3, [None] * 2, [(1,)]
        shares[0] += 1.5
        slots[1] = s.n
        ways.append((2, s.n))
        say(s, sum(shares) + slots[1] + len(ways[1]))
        say(s, Bid(s.suit, 1)._replace(tricks=2) in ways)""",
}
TOO_WIDE = [
    "s.n + 5 + HUGE",
    "-HUGE - 9 - s.n",
    "HUGE * (s.n + 9)",
    "(s.n + 7) ** 50",
    "s.n + 7 << 62",
    "abs(-HUGE - 1 + 0 * s.n)",
    "-(-HUGE - 1 + 0 * s.n)",
    "sum([HUGE, s.n + 5])",
    "int(1e19 + s.x)",
    "Counter({1: HUGE, 2: 5 + s.n}).total()",
    "s.chance.integers(-HUGE, HUGE) * 4",
]
HELPERS = """
from dataclasses import dataclass
@dataclass(frozen=True)
class House:
    name: str
    cost: dict
    def price(self, suit): return self.cost[suit]
HOUSES = [House("Hut", WORTH), House("Hall", {Suit.CUPS: 9, Suit.COINS: 8})]
PLANS = {suit: ({suit: 2}, 3 * suit) for suit in Suit}
HUGE = 2**63 - 1
ACTIONS = {Suit.CUPS: steps, Suit.COINS: lambda number: -number, Suit.WANDS: steps}
def hired(place): return Worker(place)
def visit(place, waiting, seen):
    if place not in seen:
        seen.add(place)
        waiting.extend(STEPS[place % 3])
"""
BODIES = CASES | {number: f"say(s, ({number}) % 1009)" for number in TOO_WIDE}
SOURCES = {
    name: f"def program_{seed}(s):\n" + textwrap.indent(textwrap.dedent(body), "    ") + "\n"
    for seed, (name, body) in enumerate(BODIES.items())
}


@pytest.fixture(scope="module")
def findings():
    return compare(dict(enumerate(SOURCES.values())), is_draft=True, helpers=HELPERS)


@pytest.mark.parametrize("name", BODIES)
def test_it_compiles_and_never_gives_another_answer(name, findings):
    source = SOURCES[name]
    assert dict(findings.refused).get(source) is None
    assert [one for one in findings.wrong if one.startswith(source)] == []
    assert (source in findings.replayed) == (name in TOO_WIDE)
    assert name in TOO_WIDE or source in findings.answered
