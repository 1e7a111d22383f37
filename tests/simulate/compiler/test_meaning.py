"""Compiled code gives Python's answer or Python's error, or else leaves the work to Python."""

import textwrap

import pytest
from fuzzing import compare
from random_programs import STATEMENTS, random_program

# Each is the body of a function of the fuzzer's state, and is tried on several deals.
COMPILED = {
    "a card is removed in a loop": """
        for card in s.row:
            say(s, card)
            s.move_card(s.row, card, s.deck)""",
    "a copy of a pile is looped over": """
        for card in s.row[:]:
            s.move_card(s.row, card, s.deck)
        assert not s.row""",
    "a pile changes in a loop over its names": """
        for card in s.row.names():
            s.move_card(s.row, card, s.deck)
            say(s, card)""",
    "a list grows in a loop": """
        for number in s.queue:
            if number > 2:
                s.queue.append(number - 1)
            say(s, number)""",
    "sequences are compared": "say(s, (s.code == s.guess) + 2 * (s.queue < [1, 2]))",
    "a variable may be unassigned": """
        for seat in s.seats:
            if seat.coins > 4:
                victim = seat
        victim.coins -= 1""",
    "a power is below zero": "say(s, 2 ** -s.bid.tricks)",
    "a logarithm has no value": "say(s, int(math.log(s.n)))",
    "a helper falls off its end": "say(s, 1 if is_high(s.n) else 0)",
    "two lambdas share a line": """
        once, tenfold = TWO_LAMBDAS
        say(s, once(s.code) * 100 + tenfold(s.code))""",
    "every die of a list is rolled": "say(s, any([s.chance.roll(6) > 1 for _ in range(3)]))",
    "floats are summed": "say(s, sum([0.1] * 10) + sum(s.x / 7 for _ in range(9)))",
    "a float is rounded": "say(s, round(2.675 + 0 * s.x, 2) + round(s.x, 2))",
    "a float is looked for among ints": "say(s, 2.5 in [2, s.n])",
    "a shift is by a negative number": "say(s, 1 << s.small)",
    "a value is named in a test": """
        if left := s.seats[0].pay():
            say(s, left)""",
    "an unused item is out of range": "unused = s.code[s.n]; say(s, len([v for v in s.queue]))",
    "a message is made": "assert s.n > 0, f'{s.n} is too low'",
    "a helper takes only names": "say(s, only_named(s.n, by=3) + only_named(1, plus=s.n, by=2))",
    "two functions call each other": "say(s, is_even(s.n % 7))",
    "recursion returns a tuple": "say(s, descend(s.n % 4)[1])",
    "tuples are joined with stars": """
        first = s.n, 2
        for number in (*first, 7, *descend(s.n % 4)):
            say(s, number)""",
    "an inner function that reads locals is passed on": """
        def is_over(number):
            return number > least + s.n
        for least in range(3):
            say(s, applied(is_over, 4) + 2 * applied(number=4, function=lambda x: x * least))
        say(s, sum(applied(lambda x: sum(x + k + v for v in s.code), 1) for k in range(2)))""",
    "an inner function is a key, or is called by another": """
        def gap(number: int | Exception) -> int:
            return abs(number - aim)
        def twice(number):
            return 2 * gap(number)
        aim = s.n
        say(s, min(s.code, key=gap) + max(range(3), key=lambda at: twice(s.code[at])))
        aim += 1
        say(s, gap(1) + sum(twice(x) for x in s.code))""",
    "a float goes in a list of ints": "values = [0] * 3; values[0] += 1.5; say(s, sum(values))",
    "a set is looped over": "say(s, list(set([8, 1, s.n]))[0])",
    "a NumPy array is indexed": "say(s, TABLE[s.n] + BYTES[s.n % 2] // 2)",
}
AS_PYTHON = {
    "a kept lambda sees later changes": """
        tests = []
        for k in range(2):
            tests.append(lambda x: x + k)
        say(s, tests[0](1))""",
    "a comprehension hides an inner function's variable": """
        k = s.n
        def add(x):
            return x + k
        say(s, sum([applied(add, 1) for k in range(2)]))""",
    "an error is caught": "try:\n    s.n = 2**s.n\nexcept:\n    s.n = 0",
    "a variable is deleted": "number = 1; del number; say(s, number)",
    "an inner function is given a name": "def add(a, b=1): return a + b\nsay(s, add(1, b=5))",
    "a global list meets a tuple": "say(s, PRICES == (3, 1, 4))",
    "a generator is kept for later": "later = (s.n for _ in range(2)); s.n = 9; say(s, sum(later))",
    "NumPy's truths are added": "say(s, (TABLE[0] > 0) + (TABLE[1] > 0))",
}
PLAYED_AGAIN = {
    "a power may be below zero": "say(s, 2 ** (s.small - 4))",
    "a shift passes 64 bits": "say(s, (1 << s.n + 70) >> 69)",
    "recursion is deep": "say(s, steps(900 + s.n))",
    "a narrow NumPy number overflows": "say(s, BYTES[1] + BYTES[1])",
}
HELPERS = """
import numpy as np
TABLE, BYTES = np.array([1, 2, 3]), np.array([7, 100], np.int8)
TWO_LAMBDAS = (lambda xs: sum(x for x in xs)), (lambda xs: sum(10 * x for x in xs))
def applied(function, number): return function(number)
def only_named(number, *, plus=1, by): return number * by + plus
def is_even(number): return True if number == 0 else is_odd(number - 1)
def is_odd(number): return False if number == 0 else is_even(number - 1)
def descend(depth):
    if depth == 0: return 0, 1
    steps, worth = descend(depth - 1)
    return steps + 1, worth / 2
"""
BODIES = COMPILED | AS_PYTHON | PLAYED_AGAIN
SOURCES = {
    name: f"def program_{seed}(s):\n" + textwrap.indent(textwrap.dedent(body), "    ") + "\n"
    for seed, (name, body) in enumerate(BODIES.items())
}


@pytest.fixture(scope="module")
def findings():
    return compare(dict(enumerate(SOURCES.values())), helpers=HELPERS)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("name", BODIES)
def test_compiled_code_never_gives_another_answer(name, findings):
    source = SOURCES[name]
    assert [one for one in findings.wrong if one.startswith(source)] == []
    assert bool(reason := dict(findings.refused).get(source)) == (name in AS_PYTHON), reason
    assert (source in findings.replayed) == (name in PLAYED_AGAIN)


def test_random_programs_do_the_same_in_both_modes():
    findings = compare({seed: random_program(seed) for seed in range(60)}, is_draft=True)
    assert findings.wrong == []
    assert findings.counts["compiled"] >= 54
    assert findings.counts["same answer"] > max(200, 20 * len(findings.replayed))


def test_a_random_loop_that_refills_its_own_list_ends_alike_in_both_modes():
    loop = "while s.queue and {B}:| say(s, s.queue.pop())|>"
    assert loop in STATEMENTS
    lines = loop.format(B=True).replace(">", " s.queue.append(1)").split("|")
    findings = compare({0: "\n ".join(["def program_0(s):", *lines, ""])}, is_draft=True)
    assert findings.counts["same error"]
    assert not findings.wrong
