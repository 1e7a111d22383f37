"""Five Dice against the known figures of solitaire Yahtzee. The benchmark solves it whole."""

import pytest
from tabletop import Tabletop

import evenhand as eh
from benchmarks.five_dice import FILE, best_mean
from simulate.loading import load_file

game = load_file(FILE)
Box, Kind = game.Box, game.Kind


def rolled(dice, **written):
    table = Tabletop(FILE)
    for name, points in written.items():
        table.state.filled[Box[name.upper()]] = True
        table.state.written[Box[name.upper()]] = points
    for place, die in enumerate(dice):
        table.state.dice[place] = die
    return table


def open_boxes(table):
    return {move.box.name.lower() for move in table.moves(Kind.FILL)}


def score_after_filling(table, box):
    table.referee.apply(table.state, Kind.FILL(box))
    return table.referee.score(table.state, 0)


def test_the_best_play_with_no_bonus_averages_the_known_amount():
    assert best_mean(bonus=0) == pytest.approx(254.59 - 16.8, abs=0.05)


@pytest.mark.parametrize(
    ("box", "mean"), [(Box.CHANCE, 70 / 3), (Box.YAHTZEE, 50 * 0.046029), (Box.ONES, 5 * 91 / 216)]
)
def test_a_last_box_is_worth_what_is_known(box, mean):
    assert best_mean([box]) == pytest.approx(mean, abs=1e-3)


def test_any_of_the_dice_may_be_kept_for_two_more_rolls():
    table = rolled([2, 2, 3, 5, 5])
    assert len(table.moves(Kind.KEEP)) == 3 * 2 * 3 - 1
    for _ in range(2):
        table.referee.apply(table.state, Kind.KEEP((5, 5)))
        assert list(table.state.dice).count(5) >= 2
    assert not table.moves(Kind.KEEP)


@pytest.mark.parametrize(("before", "bonus"), [(44, 0), (45, 35)])
def test_63_in_the_upper_boxes_earns_the_bonus(before, bonus):
    table = rolled([1, 2, 6, 6, 6])
    table.state.upper_total = before
    assert score_after_filling(table, Box.SIXES) == 18 + bonus


def test_a_joker_goes_in_its_own_box_and_else_in_a_lower_one():
    assert open_boxes(rolled([4] * 5, yahtzee=50)) == {"fours"}
    lower = {box.name.lower() for box in Box if box > Box.SIXES}
    assert open_boxes(rolled([4] * 5, yahtzee=50, fours=0)) == lower - {"yahtzee"}
    assert "ones" in open_boxes(rolled([4] * 5, fours=0, **dict.fromkeys(lower, 0)))


@pytest.mark.parametrize(("first", "total"), [(50, 50 + 40 + 100), (0, 40)])
def test_another_yahtzee_earns_100_only_if_the_first_scored(first, total):
    table = rolled([4] * 5, yahtzee=first, fours=0)
    assert score_after_filling(table, Box.LARGE_STRAIGHT) == total


def test_the_club_player_plays_for_a_high_score_and_is_decent():
    club = f"{FILE.with_name('five_dice_club.py')}:club"
    run = eh.run(FILE, club, games=15, seed=1, interpreted=True)
    assert run.to_dict()["goal"] == "high_score"
    assert run.seats["score"].mean() > 200
