"""No game or strategy hangs a run, or makes it differ from the seed's, in silence."""

import random
from typing import Annotated

import numpy as np
import pytest
from own_games import AT_TOP, IN_APPLY, before, marked_line, write_game

import evenhand as eh
from simulate.loading import load_file, load_game
from simulate.model.strategy import Strategy
from simulate.play.unseeded import unseeded_draws
from simulate.records.live import new
from simulate.records.loops import SKIPS
from simulate.records.shapes import shape_of

# The number of seats chooses the fault, so that one compilation serves for all.
FAULTS = """
def chain(n):
    return 1 if n == 0 else chain(n + 1) % 7
def misbehave(state, rules):
    if rules.seats == 2:
        while state.chance.roll(6) < 7:  # Here.
            state.overloads += 1
    elif rules.seats == 3:
        state.overloads = chain(1)
    elif state.turns == 5:
        state.overloads += int(4 * 2 ** (state.chance.below(3) - 2))
"""


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setenv("EVENHAND_PATIENCE", "0.3")


@pytest.fixture
def faulty(tmp_path):
    return write_game(tmp_path, before(AT_TOP, FAULTS), before(IN_APPLY, "misbehave(state, rules)"))


@pytest.mark.parametrize("interpreted", [False, True])
def test_an_endless_loop_and_runaway_recursion_are_named(faulty, interpreted):
    with pytest.raises(eh.PlayError, match="EndlessLoop") as error:
        eh.run(faulty, "random", seats=2, games=5, seed=1, interpreted=interpreted)
    assert marked_line(faulty) in str(error.value)
    with pytest.raises(eh.PlayError, match=r"RecursionError.*\n.*chain\(n \+ 1\)"):
        eh.run(faulty, "random", seats=3, games=5, seed=1, interpreted=interpreted)


def test_a_game_that_only_python_can_finish_is_played_in_python(faulty, capsys):
    options = {"seats": 4, "games": 30, "seed": 1}
    mixed = eh.run(faulty, "random", **options)
    assert capsys.readouterr().err.count("Some games are played as Python") == 1
    assert mixed.games.equals(eh.run(faulty, "random", interpreted=True, **options).games)


@pytest.mark.parametrize("body", ["pass", "print(end='')"], ids=["compiled", "as Python"])
def test_a_strategy_that_never_chooses_is_named(tmp_path, body):
    loop = f"while rng.below(2) < 2:  # Here.\n  {body}"
    (file := tmp_path / "stuck.py").write_text(f"def bot(view, moves, rng):\n {loop}\n return 0")
    with pytest.raises(eh.PlayError, match="EndlessLoop") as error:
        eh.run("pig", load_file(file).bot, games=5, seed=1)
    assert marked_line(file) in str(error.value)


def test_a_rule_cannot_end_the_process(tmp_path):
    file = write_game(tmp_path, before(IN_APPLY, "raise SystemExit(0)  # Here."))
    with pytest.raises(eh.PlayError, match="SystemExit"):
        eh.run(file, "random", games=1, seed=1, interpreted=True)


DICE = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("bot", "is_unseeded"),
    [
        (lambda view, moves, rng: random.randrange(2), True),
        (lambda view, moves, rng: np.random.randint(2), True),
        (lambda view, moves, rng: DICE.integers(2), True),
        (lambda view, moves, rng: np.random.default_rng().integers(2), True),
        (lambda view, moves, rng: np.random.default_rng(rng.below(99)).integers(2), False),
        (lambda view, moves, rng: int(np.sqrt(rng.random())), False),
    ],
)
def test_luck_from_outside_the_seed_gets_a_notice_with_its_line(bot, is_unseeded):
    notices = unseeded_draws(load_game("pig"), [Strategy(bot)])
    assert [f"line {bot.__code__.co_firstlineno}:" in one for one in notices] == [
        True
    ] * is_unseeded


class Queue(eh.Record):
    items: Annotated[eh.List[int], 9]


@pytest.mark.parametrize(("removed", "visited", "skips"), [(1, [1, 3], 1), (3, [1, 2], 0)])
def test_a_loop_that_skips_an_item_is_noted(removed, visited, skips):
    items, seen = new(shape_of(Queue), items=[1, 2, 3]).items, []
    token = SKIPS.set(noted := [])
    for item in items:
        seen.append(item)
        if item == 1:
            items.pop(items.index(removed))
    SKIPS.reset(token)
    assert (seen, [file for file, _ in noted]) == (visited, [__file__] * skips)
