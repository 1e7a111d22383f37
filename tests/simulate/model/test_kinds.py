"""Moves that name things: making them, reading them, their words, and habits about them."""

import pickle
from collections import Counter
from dataclasses import replace
from enum import IntEnum, auto
from itertools import combinations
from typing import Annotated

import cloudpickle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand as eh
from simulate.compiler.reach import fingerprint
from simulate.model.kinds import things_of
from simulate.model.naming import find_named, move_words, named_by, option_name
from simulate.model.packing import copies_in
from simulate.model.variant import Variant

Gem = IntEnum("Gem", "RUBY JADE OPAL", start=0)
Fudge = IntEnum("Fudge", "MINUS BLANK PLUS", start=-1)
End = IntEnum("End", "DONE")


class Card(eh.GameCard):
    points: int


class Kind(eh.Kinds):
    PASS = eh.names()
    TAKE = eh.names(gems=list[Gem])
    KEEP = eh.names(dice=list[int])
    GIVE = eh.names(seat=eh.SeatNumber, gem=Gem)
    BUY = eh.names(gem=Gem, prize=Card, amount=int)
    TRADE = eh.names(seat=eh.SeatNumber, gems=list[Gem], rolls=list[Fudge])
    SHIFT = eh.names(seat=eh.SeatNumber, gem=Gem, steps=int, twice=bool)
    REST = auto()


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Player(eh.Record):
    points: int
    rubies: int = eh.metric("rubies taken")
    gifts: int = eh.metric("gems given")


class State(eh.Table):
    players: eh.Seats[Player]
    dice: Annotated[eh.Array[int], 4]
    favourite: Gem
    leader: eh.SeatNumber = eh.NOBODY


def trades(state):
    yield Kind.TRADE(state.next_seat, (Gem.OPAL, Gem.RUBY), rolls=[Fudge.PLUS, Fudge.MINUS])
    yield Kind.SHIFT(eh.NOBODY, Gem.JADE, twice=True, steps=-3)


def worth(state, rules, move):
    if move.kind == Kind.TAKE:
        return sum(gem + 1 for gem in move.gems)
    if move.kind == Kind.KEEP:
        return sum(move.dice) - 10
    if move.kind == Kind.BUY:
        return rules.cards[move.prize].points * move.amount + move.gem
    if move.kind == Kind.TRADE:
        return move.seat + move.gems[1] * move.rolls[1] - move.rolls[0]
    return move.steps * move.twice + move.seat if move.kind == Kind.SHIFT else 0


async def play(state, rules):
    for turn in range(6):
        state.begin_turn(turn % state.seat_count)
        me = state.players[state.to_move]
        for die in range(4):
            state.dice[die] = state.chance.roll(3)
        move = await state.choose(
            me,
            Kind.TAKE.any_of((Gem.RUBY, Gem.JADE, Gem.OPAL, Gem.RUBY), 2, 2),
            Kind.TAKE([Gem.JADE, Gem.RUBY]),
            Kind.KEEP.any_of(state.dice, 3),
            Kind.KEEP(()),
            (Kind.BUY(Gem.JADE, card, amount=2) for card in range(len(rules.cards))),
            trades(state),
        )
        gift = await state.choose(me, Kind.PASS, Kind.GIVE(state.next_seat, Gem.OPAL))
        me.points += worth(state, rules, move)
        me.rubies += move.gems.count(Gem.RUBY) if move.kind == Kind.TAKE else 0
        if gift.kind == Kind.GIVE:
            me.gifts += 1
            state.favourite, state.leader = gift.gem, gift.seat
    state.finish(End.DONE, eh.HIGHEST_SCORE)


def score(state, rules, seat):
    return state.players[seat].points


def fond_of_rubies(view, moves, rng):
    for index, move in enumerate(moves):
        if move.kind == Kind.TAKE and move.gems == [Gem.RUBY, Gem.RUBY]:
            return index
    return 0


GAME = eh.Game(
    name="gems",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    score=score,
    deck=[{"name": "Ring", "points": 1}, {"name": "Crown: gold", "points": 2}],
    strategies=[fond_of_rubies],
)
WORDS = {
    Kind.PASS(): "pass",
    Kind.TAKE([Gem.OPAL, Gem.RUBY, Gem.RUBY]): "take ruby, ruby, opal",
    Kind.KEEP((6, 1)): "keep dice 1, 6",
    Kind.KEEP(()): "keep no dice",
    Kind.GIVE(0, Gem.RUBY): "give seat 0 ruby",
    Kind.BUY(Gem.JADE, 1, 0): "buy jade Crown: gold amount 0",
    Kind.TRADE(1, [Gem.JADE], [Fudge.MINUS]): "trade seat 1 jade minus",
    Kind.SHIFT(eh.NOBODY, Gem.OPAL, -3, True): "shift nobody opal steps -3 twice",
}


def test_single_things_lie_in_the_documented_fields():
    assert list(Kind) == list(range(8))
    assert Kind.GIVE(1, Gem.OPAL) == eh.Move(Kind.GIVE, target=1, amount=2)
    assert Kind.BUY(amount=-7, gem=Gem.JADE, prize=1) == eh.Move(Kind.BUY, 1, 1, -7)
    assert Kind.GIVE(1, Gem.OPAL).gem is Gem.OPAL


@given(
    st.lists(st.integers(0, 6), max_size=55)
    | st.lists(st.integers(0, 63), max_size=9)
    | st.lists(st.integers(0, 511), max_size=6)
)
def test_a_list_is_read_back_sorted_and_its_order_makes_no_difference(dice):
    move, (thing,) = Kind.KEEP(dice), things_of(Kind.KEEP)
    assert move.dice == sorted(dice)
    assert move == Kind.KEEP(dice[::-1])
    assert all(0 <= field < 2**31 for field in move)
    assert all(copies_in(move, thing.slot, die) == dice.count(die) for die in [0, 3, 600, *dice])


@given(st.lists(st.integers(0, 4), max_size=7), st.integers(0, 8), st.integers(0, 8))
def test_any_of_gives_each_different_combination_once(dice, fewest, most):
    expected = {one for n in range(fewest, most + 1) for one in combinations(sorted(dice), n)}
    assert Counter(tuple(m.dice) for m in Kind.KEEP.any_of(dice, fewest, most)) == Counter(expected)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Kind.GIVE(1), TypeError, r"written Kind.GIVE\(seat, gem\)"),
        (lambda: Kind.GIVE(1, Gem.RUBY, 2), TypeError, "written Kind.GIVE"),
        (lambda: Kind.GIVE(Gem.RUBY, 1), TypeError, "`seat` of Kind.GIVE is one seat's number"),
        (lambda: Kind.TAKE(Gem.RUBY), TypeError, "a list or a tuple, not a Gem"),
        (lambda: Kind.TAKE(Counter([Gem.RUBY])), TypeError, "not a Counter"),
        (lambda: Kind.KEEP([500] * 7), OverflowError, "two choices"),
        (lambda: Kind.KEEP([-1]), ValueError, "below 0"),
        (lambda: Kind.SHIFT(0, Gem.RUBY, 10**6, True), OverflowError, "large numbers"),
        (lambda: Kind.GIVE.any_of([1]), TypeError, "names one list"),
        (lambda: eh.Move(Kind.GIVE, 1).seat, ValueError, r"by calling Kind.GIVE\(seat, gem\)"),
        (lambda: Kind.PASS().dice, AttributeError, "only a move of the kind KEEP"),
        (lambda: Kind.PASS().gemz, AttributeError, "Did you mean 'gem'"),
        (lambda: eh.names(gems=set[Gem]), eh.InputError, r"list\[Gem\]"),
        (lambda: eh.names(count=int), eh.InputError, "another name"),
        (lambda: eh.names(target=Gem), eh.InputError, "another name"),
        (lambda: eh.names(amount=int, target=int, gem=Gem), eh.InputError, "no room"),
        (lambda: eh.Kinds("K", {"A": Gem}), eh.InputError, "Write each kind"),
        (
            lambda: eh.Kinds("K", {"A": eh.names(it=Gem), "B": eh.names(it=int)}),
            eh.InputError,
            "different types",
        ),
    ],
)
def test_a_mistake_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


@pytest.mark.parametrize(("move", "words"), WORDS.items())
def test_a_move_is_told_by_what_it_names(move, words):
    assert move_words(Variant(GAME), move) == words


@pytest.mark.parametrize("move", [Kind.GIVE(0, Gem.RUBY), *list(WORDS)[1:3], *list(WORDS)[6:]])
def test_a_habit_takes_the_name_of_any_option(move):
    variant = Variant(GAME)
    parts = named_by(variant, move)
    assert find_named(variant, move.kind, option_name(variant, move)) == Counter(
        (part.thing.slot, number) for part in parts for number in part.numbers
    )


def test_moves_that_name_the_same_things_are_one_move():
    taken = [move.gems for move in eh.start(GAME, seed=1).moves if move.kind == Kind.TAKE]
    assert sorted(taken) == [[0, 0], [0, 1], [0, 2], [1, 2]]


def test_compiled_play_is_the_same_as_interpreted(capsys):
    players = ["fond_of_rubies", "random:never=take:ruby:jade+keep:3+buy:Crown: gold"]
    runs = [eh.run(GAME, players, games=40, seed=1, jobs=1, interpreted=on) for on in (False, True)]
    assert "as Python" not in capsys.readouterr().err
    assert runs[0].seats.equals(runs[1].seats)
    assert set(runs[0].seats.query("player == 'fond_of_rubies'").rubies) == {6}


@pytest.mark.parametrize(
    ("habit", "column", "values"),
    [
        ("always=take:ruby:ruby", "rubies", {6}),
        ("always=take:Jade:ruby", "rubies", {3}),
        ("never=take:ruby", "rubies", {0}),
        ("always=buy:Crown: gold", "score", {15}),
        ("always=give:opal", "gifts", {3}),
        ("always=give:seat 1:opal+pass", "gifts", {0, 3}),
    ],
)
def test_a_habit_names_what_a_move_names(habit, column, values):
    run = eh.run(GAME, f"random:{habit}", games=6, seed=1, interpreted=True)
    assert set(run.seats[column]) == values


def test_a_habit_that_names_nothing_known_is_refused():
    with pytest.raises(eh.InputError, match="Did you mean 'ruby'"):
        eh.run(GAME, "random:never=take:rubi")


def test_a_replay_needs_no_describe():
    replay = eh.replay(GAME, "fond_of_rubies", seed=1, interpreted=True)
    assert "take ruby, ruby" in str(replay)


def test_kinds_reach_another_process_whole():
    class Local(eh.Kinds):
        PASS = eh.names()
        KEEP = eh.names(dice=list[int])

    data = cloudpickle.dumps(Local)
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    copy = pickle.loads(data)
    assert copy is not Local
    assert copy.KEEP([2, 1]).dice == [1, 2]


def test_a_change_to_what_a_kind_names_is_compiled_again():
    one, other = (eh.Kinds("K", {"A": eh.names(**{a: int, b: int})}) for a, b in ("xy", "yx"))
    assert fingerprint(one, only_used=True) != fingerprint(other, only_used=True)


def test_a_probe_tries_a_habit_for_each_thing_that_is_named():
    habits = set(
        eh.probe(GAME, "random", games=2, seed=1, interpreted=True, pairs=False).table.habit
    )
    assert {"always take:ruby", "never buy:Ring"} <= habits


async def bare_kind(state, rules):
    await state.choose(0, Kind.PASS, Kind.GIVE)


async def picked_gems(state, rules):
    await state.pick(0, Kind.TAKE, [Gem.RUBY])


@pytest.mark.parametrize(
    ("rules", "message"),
    [(bare_kind, r"as in Kind.GIVE\(seat, gem\)"), (picked_gems, r"each Kind.TAKE\(gems\)")],
)
def test_a_move_that_would_name_the_wrong_things_is_refused(rules, message):
    with pytest.raises(eh.InputError, match=message):
        replace(GAME, play=rules)
