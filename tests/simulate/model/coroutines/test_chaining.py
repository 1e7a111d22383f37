"""Blocks that run on into later ones go the same way as those that return each label."""

import ast
from itertools import product

from simulate.model.coroutines.chaining import chained

BLOCKS = {
    1: "if a: return 4\nseen.append('past a')\nreturn 2",
    2: "if b:\n if a: return 3\nelse:\n seen.append('not b')\nreturn 5",
    3: "for _ in range(2):\n if c: return 5\nreturn 0",
    4: "if seen.count(4) < 2: return 4\nif b: return 2\nelse: return 3\nraise ValueError",
    5: "if c and seen.count(5) < 2: return 1\nreturn 0",
}


def play(bodies, flags):
    """The blocks that were run, in order, and the calls that it took."""
    (step,) = ast.parse("def step(_label_, seen, a, b, c): pass").body
    for label, body in bodies.items():
        (test,) = ast.parse(f"if _label_ == {label}: seen.append({label})").body
        test.body += body
        step.body.append(test)
    exec(ast.unparse(step), scope := {})
    label, seen, calls = 1, [], 0
    while label != 0:
        label, calls = scope["step"](label, seen, *flags), calls + 1
    return seen, calls


def parsed():
    return {label: ast.parse(text).body for label, text in BLOCKS.items()}


def test_the_same_blocks_run_in_fewer_calls():
    for flags in product((False, True), repeat=3):
        (seen, calls), (expected, most) = play(chained(parsed()), flags), play(parsed(), flags)
        assert seen == expected
        assert calls < most
    assert play(chained(parsed()), (False, True, False)) == ([1, "past a", 2, 5], 1)
