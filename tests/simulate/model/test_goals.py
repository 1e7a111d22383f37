"""What a player seeks, who is on whose side, and the one definition of a seat's result."""

from dataclasses import replace

import pytest
from goal_games import GOLF, MOLES, STROKE_PLAY, Agent, End, Kind, Team
from tabletop import Tabletop

import evenhand as eh
from simulate.model.variant import Variant


class Dice(eh.Table):
    total: eh.Seats[int]


def total(state, rules, seat):
    return state.total[seat]


def game_that_ends(ending, seats=1):
    """Each seat adds a die to its choice of 1 or 2, and then `ending` finishes the game."""

    async def play(state, rules):
        for seat in range(rules.seats):
            state.begin_turn(seat)
            move = await state.choose(seat, Kind.CAREFUL, Kind.WILD)
            state.total[seat] = move.kind + state.chance.roll(6)
        ending(state)

    return eh.Game(
        name="dice", state=Dice, kinds=Kind, ends=End, seats=seats, play=play, score=total
    )


def always_won(state):
    state.finish(End.DONE, 0)


def never_won(state):
    state.finish(End.DONE)


def won_by_the_mover(state):
    seat = state.to_move
    state.finish(End.DONE, winner=seat)


def lowest(state):
    state.finish(End.DONE, winner=eh.LOWEST_SCORE)


def seldom_lost(state):
    state.finish(End.DONE, winner=0 if state.total[0] > -100 else eh.NOBODY)


def lost_by_a_helper(state):
    state.finish(End.DONE, winner=seat_that_won(state))


def seat_that_won(state):
    return 0 if state.total[0] > 3 else -1


def shared_by_the_lowest(state):
    state.finish(End.DONE)
    for seat, own in enumerate(state.total):
        if own == min(state.total):
            state.share_win(seat)


def shared_by_the_highest(state):
    state.finish(End.DONE)
    for seat, own in enumerate(state.total):
        if own == max(state.total):
            state.share_win(seat)


@pytest.mark.parametrize(
    ("ending", "goal"),
    [
        (always_won, "high_score"),
        (never_won, "high_score"),
        (won_by_the_mover, "high_score"),
        (lowest, "low_score"),
        (seldom_lost, "win"),
        (lost_by_a_helper, "win"),
    ],
)
def test_a_solitaire_is_played_for_its_score_unless_it_can_be_both_won_and_lost(ending, goal):
    game = game_that_ends(ending)
    assert Variant(game).goal == goal
    assert Variant(replace(game, score=None)).goal == "win"
    assert Variant(replace(game, goal=eh.Goal.WIN)).goal == "win"


def played_out(game, seats, seed=1):
    table = Tabletop(game, seats, seed=seed)
    while not table.state.over:
        table.referee.apply(table.state, table.moves()[0])
    return table


def test_the_result_is_the_win_or_the_score_and_more_is_better():
    match, strokes = played_out(GOLF, 3), played_out(STROKE_PLAY, 3)
    scores = [seat.strokes for seat in match.state.seats]
    winners = [score == min(scores) for score in scores]
    assert not all(winners)
    assert match.wins == [won / sum(winners) for won in winners]
    assert [match.referee.result(match.state, seat) for seat in range(3)] == match.wins
    for table, measure in ((match, match.referee.merit), (strokes, strokes.referee.result)):
        assert [measure(table.state, seat) for seat in range(3)] == [-one for one in scores]


@pytest.mark.parametrize(
    ("ending", "is_lower"), [(shared_by_the_lowest, True), (shared_by_the_highest, False)]
)
def test_players_are_told_which_way_the_score_runs_where_the_rules_pick_winners(ending, is_lower):
    told = set()

    def listener(view, moves, rng, referee):
        told.add(referee.lower_is_better)
        return 0

    eh.run(game_that_ends(ending, 3), listener, games=2, seed=1, interpreted=True)
    assert told == {is_lower}


def test_a_side_is_the_seats_with_one_label_as_they_stand():
    table = Tabletop(MOLES, 4)
    for seat, team in zip(table.state.seats, (Team.CREW, Team.MOLE) * 2, strict=True):
        seat.team = team
    assert [table.referee.side(table.state, seat) for seat in range(4)] == [0b0101, 0b1010] * 2
    table.state.seats[0].team = Team.MOLE
    table.state.finish(End.DONE, winner=1)
    assert table.wins == [1, 1, 0, 1]


@pytest.mark.parametrize(("moles", "wins"), [(1, [0.5] * 4), (0, [0] * 4)])
def test_with_no_winner_two_sides_draw_and_a_single_side_loses(moles, wins):
    table = Tabletop(MOLES, 4)
    for number, seat in enumerate(table.state.seats):
        seat.team = Team.MOLE if number < moles else Team.CREW
    table.state.finish(End.DONE)
    assert table.wins == wins


class DoubleAgent(Agent):
    cover: Team = eh.label(chosen=False, side=True)


class TwoSides(eh.Table):
    seats: eh.Seats[DoubleAgent]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"goal": "most"}, "eh.Goal.HIGH_SCORE"),
        ({"goal": eh.Goal.LOW_SCORE}, "needs `score`"),
        ({"sides": lambda rules: [0, 1, 0, 1]}, "has `sides`, and the label `team`"),
        ({"state": TwoSides}, "`team` and `cover` both"),
    ],
)
def test_a_goal_or_sides_that_make_no_sense_are_refused(changes, cause):
    with pytest.raises(eh.InputError, match=cause):
        Variant(replace(MOLES, **changes))
