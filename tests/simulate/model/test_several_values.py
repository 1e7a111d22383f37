"""A rule with a value for each seat, or for each member of an enum."""

from enum import IntEnum

import pytest

import evenhand as eh
from simulate.model.variant import Variant

Gem = IntEnum("Gem", "RUBY JADE")


class Rules(eh.GameRules):
    coins: eh.Seats[int] = eh.stated([3, 4, 5], "Coins at the start", 0, 9)
    steps: tuple[int, ...] = (1, 3, 6)
    prices: dict[Gem, int] = eh.stated({Gem.RUBY: 2, Gem.JADE: 1}, "Price", 0, 9)
    purse: int = eh.stated(lambda rules: sum(rules.coins), "Coins in all")


class State(eh.Table):
    coins: eh.Seats[int]


async def play(state, rules):
    state.coins = rules.coins
    await state.choose(0, Gem.RUBY)
    state.finish(Gem.RUBY, eh.HIGHEST_SCORE)


def score(state, rules, seat):
    return state.coins[seat] * rules.prices[Gem.JADE]


GAME = eh.Game(
    name="mine",
    seats=range(2, 4),
    state=State,
    rules=Rules,
    kinds=Gem,
    ends=Gem,
    play=play,
    score=score,
)


def test_each_seat_at_the_table_has_its_default():
    two, three = Variant(GAME, 2).rules, Variant(GAME, 3).rules
    assert (two.coins, two.purse, three.coins, three.purse) == ([3, 4], 7, [3, 4, 5], 12)
    assert (two.steps, two.prices) == ((1, 3, 6), {Gem.RUBY: 2, Gem.JADE: 1})


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        ({"coins[1]": "0"}, [3, 0]),
        ({"coins": "7, 1"}, [7, 1]),
        ({"coins": [7, 1]}, [7, 1]),
        ({"coins": 2}, [2, 2]),
        ({"prices[jade]": 2}, [6, 8]),
    ],
)
def test_a_change_reaches_one_value_or_all(change, scores):
    run = eh.run(GAME, "random", games=1, seed=1, rules=change, interpreted=True)
    assert run.seats["score"].tolist()[:2] == scores


@pytest.mark.parametrize(
    ("change", "words"),
    [({"steps": "1,2"}, "takes 3 values"), ({"coins": "3,10"}, r"coins\[1\] must")],
)
def test_wrong_values_are_refused(change, words):
    with pytest.raises(eh.InputError, match=words):
        Variant(GAME, 2, change)
