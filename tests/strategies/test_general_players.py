"""What every general player must do: follow the goal, keep sealed choices even, and plan."""

from enum import IntEnum, auto

import numpy as np
import pytest

import evenhand as eh


class Kind(IntEnum):
    STEP = auto()
    TAKE = auto()
    ROLL = auto()


class End(IntEnum):
    DONE = auto()


class State(eh.Table):
    points: eh.Seats[int]
    place: int
    pot: int
    took: int = eh.metric("The last amount taken")


def points(state, rules, seat):
    return state.points[seat]


def game_of(play, **parts):
    parts = {"seats": 1, "score": points, "progress": points} | parts
    return eh.Game(name=play.__name__, state=State, kinds=Kind, ends=End, play=play, **parts)


def run(game, players, games, **options):
    return eh.run(game, players, games=games, seed=1, interpreted=True, progress=False, **options)


async def far_prize(state, rules):
    """Each of four actions takes a point or a step. Three steps on, an action takes ten."""
    state.begin_turn(0)
    for _ in range(4):
        move = await state.choose(0, Kind.STEP, Kind.TAKE)
        if move.kind == Kind.STEP:
            state.place += 1
        else:
            state.points[0] += 10 if state.place == 3 else 1
    state.finish(End.DONE)


def test_planner_finds_the_line_that_greedy_is_too_short_sighted_for():
    assert set(run(game_of(far_prize), "greedy", 3).seats.score) == {4}
    assert set(run(game_of(far_prize), "planner", 3).seats.score) == {10}


async def gamble(state, rules):
    """Take 5, or roll a die and then take what it shows, or 1."""
    state.begin_turn(0)
    if (await state.choose(0, Kind.TAKE, Kind.ROLL)).kind == Kind.TAKE:
        state.points[0] = rules.sure
    else:
        state.pot = state.chance.roll(6)
        move = await state.choose(0, Kind.TAKE, Kind.STEP)
        state.points[0] = state.pot if move.kind == Kind.TAKE else 1
        state.took = 1
    state.finish(End.DONE)


class Sure(eh.GameRules):
    sure: int = eh.stated(5, "What is had without rolling", 0, 9)


@pytest.mark.parametrize(("sure", "rolls"), [(5, 0), (2, 1)])
def test_planner_weighs_a_roll_by_its_mean_and_not_by_one_imagined_die(sure, rolls):
    games = run(game_of(gamble, rules=Sure), "planner", 12, rules={"sure": sure}).games
    assert set(games.took) == {rolls}


async def dithering(state, rules):
    state.begin_turn(0)
    while (await state.choose(0, Kind.STEP, Kind.TAKE)).kind == Kind.STEP:
        state.place = 1 - state.place
    state.finish(End.DONE)


def test_planner_ends_a_turn_that_could_go_round_in_circles():
    assert set(run(game_of(dithering), "planner", 3).games.end) == {"done"}


async def strokes(state, rules):
    for turn in range(2 * rules.seats):
        seat = turn % rules.seats
        state.begin_turn(seat)
        move = await state.choose(seat, (eh.Move(Kind.TAKE, amount=n) for n in range(1, 4)))
        state.points[seat] += move.amount
    state.finish(End.DONE, eh.LOWEST_SCORE)


@pytest.mark.parametrize("goal", [eh.Goal.WIN, eh.Goal.LOW_SCORE])
@pytest.mark.parametrize("player", ["search:playouts=60", "learned:games=200"])
def test_a_player_seeks_a_low_score_where_that_is_the_goal(player, goal):
    game = game_of(strokes, seats=2, progress=None, goal=goal)
    seats = run(game, [player, "random"], 6).seats
    assert seats.score[seats.player == player].mean() < 2.6  # Random play has 4.


ODDS = ((5, 4, 10), (6, 5, 4), (0, 6, 5))  # In tenths, that the row beats the column.


async def fencing(state, rules):
    state.begin_turn(0)
    moves = await state.choose_at_once(lambda seat: (Kind.STEP, Kind.TAKE, Kind.ROLL))
    state.place, state.took = moves[0].kind, moves[1].kind
    state.points[0] = ODDS[state.place - 1][state.took - 1]
    state.points[1] = 10 - state.points[0]
    state.finish(End.DONE, 0 if state.chance.below(10) < state.points[0] else 1)


@pytest.mark.parametrize("player", ["greedy", "planner", "search:playouts=30"])
def test_the_seat_that_is_asked_first_in_a_sealed_choice_plays_as_the_other_does(player):
    game = eh.start(game_of(fencing, seats=2), seed=1, interpreted=True)
    first = game.chances(player, tries=60)
    game.apply(0)
    assert game.chances(player, tries=60) == pytest.approx(first, abs=0.25)
    assert sum(first) == pytest.approx(1)


async def menu(state, rules):
    state.begin_turn(0)
    move = await state.choose(0, (eh.Move(Kind.TAKE, amount=n) for n in range(6)))
    state.points[0] = state.took = move.amount
    state.finish(End.DONE)


def most(view, moves, rng):
    return len(moves) - 1


def test_an_unskilled_player_overlooks_moves_as_often_as_it_says():
    game = eh.start(game_of(menu, strategies=[most]), seed=1, interpreted=True)
    # It takes the move with so many better ones if it notices that move and none of those.
    exact = [0.5**better * (1 / 6 + 0.5 * (5 - better) / 6) for better in range(5, -1, -1)]
    assert game.chances("most:skill=0.5", tries=2000) == pytest.approx(exact, abs=0.03)
    assert game.chances("most:skill=0") == pytest.approx([1 / 6] * 6)
    assert game.chances("most:skill=1") == [0, 0, 0, 0, 0, 1]


def test_an_unskilled_learned_player_errs_often_by_a_little_and_seldom_by_much():
    game = eh.start(game_of(menu), seed=1, interpreted=True)
    by_skill = [game.chances(f"learned:games=200,skill={skill}", 1) for skill in (0.2, 0.5, 1)]
    for chances in by_skill[:2]:
        assert chances == sorted(chances)
    means = [np.dot(chances, range(6)) for chances in by_skill]
    assert 2.5 < means[0] < means[1] < means[2] == pytest.approx(5, abs=0.05)


def test_skill_is_refused_outside_0_to_1():
    with pytest.raises(eh.InputError, match="skill"):
        run(game_of(menu), "greedy:skill=2", 1)
