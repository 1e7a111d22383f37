import pytest
from tabletop import Tabletop, assert_figures_agree, assert_replay_is_as_stored

import evenhand as eh
from simulate.games.kuhn import End as KuhnEnd
from simulate.games.kuhn import Kind as Kuhn
from simulate.games.pig import Kind as Pig

CLASSICS = ["pig", "kuhn", "tic-tac-toe", "connect-four"]


def roll(table, face):
    """Roll the die, having wound its stream on to where it shows this face."""
    chance = table.state.chance
    for purpose in range(1000):
        chance.restart(0, purpose)
        if chance.roll(table.rules.sides) == face:
            chance.restart(0, purpose)
            return table.play(Pig.ROLL)
    raise AssertionError(f"the die never shows {face}")


def test_pig_holding_needs_a_roll_first():
    table = Tabletop("pig")
    assert [move.kind for move in table.moves()] == [Pig.ROLL]
    roll(table, 4)
    assert [move.kind for move in table.moves()] == [Pig.ROLL, Pig.HOLD]


def test_pig_holding_banks_the_turns_total():
    table = Tabletop("pig")
    roll(table, 4), roll(table, 6)
    assert table.state.turns == 1
    table.play(Pig.HOLD)
    assert (list(table.state.points), table.state.to_move, table.state.turns) == ([10, 0], 1, 2)


def test_pig_a_one_loses_the_turns_total_but_not_the_bank():
    table = Tabletop("pig")
    table.state.points[0] = 30
    roll(table, 5), roll(table, 1)
    assert (list(table.state.points), table.state.turn_total, table.state.to_move) == (
        [30, 0],
        0,
        1,
    )


def test_pig_reaching_the_goal_wins_without_holding():
    table = Tabletop("pig", goal=12, sides=8, head_start=3)
    roll(table, 8), roll(table, 4)
    assert (table.wins, list(table.state.points)) == ([1, 0], [12, 3])


def kuhn(first, second, *kinds, **rules):
    table = Tabletop("kuhn", **rules)
    for seat, card in zip(table.state.seats, (first, second), strict=True):
        table.put(seat.hand, card)
    for kind in kinds:
        table.play(kind)
    return table


@pytest.mark.parametrize(
    ("kinds", "end", "won"),
    [
        ([Kuhn.PASS, Kuhn.PASS], KuhnEnd.SHOWDOWN, -2),
        ([Kuhn.BET, Kuhn.CALL], KuhnEnd.SHOWDOWN, -7),
        ([Kuhn.BET, Kuhn.FOLD], KuhnEnd.FOLD, 2),
        ([Kuhn.PASS, Kuhn.BET, Kuhn.CALL], KuhnEnd.SHOWDOWN, -7),
        ([Kuhn.PASS, Kuhn.BET, Kuhn.FOLD], KuhnEnd.FOLD, -2),
    ],
)
def test_kuhn_every_line_of_betting_with_the_lower_card(kinds, end, won):
    table = kuhn("Queen", "King", *kinds, ante=2, bet=5)
    assert [seat.won for seat in table.state.seats] == [won, -won]
    assert (table.state.end, table.state.turns, table.wins[0]) == (end, len(kinds), won > 0)


def test_kuhn_a_bet_must_be_folded_to_or_called():
    assert [move.kind for move in kuhn("Jack", "King", Kuhn.BET).moves()] == [Kuhn.FOLD, Kuhn.CALL]


def test_kuhn_equal_ranks_split_the_pot():
    table = kuhn("King", "King", Kuhn.BET, Kuhn.CALL)
    assert (table.wins, table.state.seats[0].won) == ([0.5, 0.5], 0)


def test_kuhn_a_seat_sees_its_own_card_alone():
    table = kuhn("Jack", "King")
    view = table.view(0)
    piles = (view.seats[0].hand, view.seats[1].hand, view.deck)
    assert [table.names(pile) for pile in piles] == [["Jack"], ["?"], ["?"]]


def board(game, *targets, **rules):
    table = Tabletop(game, **rules)
    for target in targets:
        assert not table.state.over
        table.play(target=target)
    return table


@pytest.mark.parametrize(
    "line", [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
)
def test_tic_tac_toe_each_line_wins(line):
    rival = [cell for cell in range(9) if cell not in line]
    assert board("tic-tac-toe", line[0], rival[0], line[1], rival[1], line[2]).wins == [1, 0]


def test_tic_tac_toe_only_empty_cells_are_moves():
    assert [move.target for move in board("tic-tac-toe", 0, 4, 8).moves()] == [1, 2, 3, 5, 6, 7]


def test_tic_tac_toe_a_full_grid_is_a_draw():
    assert board("tic-tac-toe", 0, 1, 2, 4, 3, 5, 7, 6, 8).wins == [0.5, 0.5]


@pytest.mark.parametrize(
    "columns",
    [
        (1, 2, 1, 2, 1, 2, 1),
        (4, 4, 5, 5, 7, 7, 6),
        (1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4),
        (7, 6, 6, 5, 5, 4, 5, 4, 4, 1, 4),
    ],
    ids=["upright", "level", "rising", "falling"],
)
def test_connect_four_a_line_in_any_direction_wins(columns):
    assert board("connect-four", *columns).wins == [1, 0]


def test_connect_four_a_full_column_is_no_move():
    table = board("connect-four", 2, 2, rows=2, columns=3, connect=3)
    assert [move.target for move in table.moves()] == [1, 3]


def test_connect_four_a_full_grid_is_a_draw():
    assert board("connect-four", 1, 2, 3, rows=1, columns=3, connect=2).wins == [0.5, 0.5]


@pytest.mark.parametrize(
    ("game", "player", "figures"),
    [
        (
            "tic-tac-toe",
            "random",
            {"seat0_win": 737 / 1260 + 4 / 63, "end_draw": 8 / 63, "turns": 3203 / 420},
        ),
        ("kuhn", "random", {"seat0_win": 9 / 16, "seat0_score": 1 / 8, "turns": 9 / 4}),
        ("kuhn", "greedy", {"seat0_score": -1 / 18}),
        ("pig", "hold:at=20", {"seat0_win": 0.534698, "turns": 19.86662}),
        (
            "connect-four",
            "random",
            {
                "seat0_win": (0.55574 + 0.002565 / 2, 0.00011),
                "end_draw": 0.002565,
                "turns": (21.313, 0.002),
            },
        ),
    ],
)
def test_play_agrees_with_the_known_answers(game, player, figures):
    assert_figures_agree(eh.run(game, player, games=300_000, seed=1), **figures)


@pytest.mark.parametrize(
    ("game", "least"), [("pig", 0.8), ("tic-tac-toe", 0.9), ("connect-four", 0.95)]
)
def test_greedy_beats_random(game, least):
    run = eh.run(game, ["greedy", "random"], games=4000, seed=1)
    assert run.to_dict()["players"][0]["win"]["low"] > least


def test_kuhn_greedy_wins_chips_from_random():
    seats = eh.run("kuhn", ["greedy", "random"], games=40_000, seed=1).seats
    assert seats[seats.player == "greedy"].score.mean() > 0.1


@pytest.mark.parametrize("game", CLASSICS)
def test_the_stored_replay(game):
    assert_replay_is_as_stored(game)
