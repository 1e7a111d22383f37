"""The rules of examples/jewels.py."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_file

EXAMPLES = Path(__file__).parents[2] / "examples"
jewels = load_file(EXAMPLES / "jewels.py")
Kind, Gem = jewels.Kind, jewels.Gem
PEARL, SAPPHIRE, EMERALD, RUBY, ONYX = Gem


@pytest.fixture
def table():
    return Tabletop(jewels.GAME)


def reserve(table, name):
    """Put a card in the first player's reserve."""
    table.put(table.state.players[0].reserved, name)
    return table.state.players[0]


@pytest.mark.parametrize(("seats", "gems"), [(2, 4), (3, 5), (4, 7)])
def test_the_table_is_laid_for_its_size(seats, gems):
    state = Tabletop(jewels.GAME, seats).state
    assert (state.bank, state.gold) == (dict.fromkeys(Gem, gems), 5)
    assert ([len(row) for row in state.rows], len(set(state.patrons))) == ([4, 4, 4], seats + 1)


def test_two_of_a_colour_need_four_in_the_bank(table):
    assert len(table.moves(Kind.TAKE)) == 10 + 5
    table.play(Kind.TAKE, gems=[PEARL, RUBY, ONYX])
    pairs = [move.gems for move in table.moves(Kind.TAKE) if len(move.gems) == 2]
    assert pairs == [[SAPPHIRE, SAPPHIRE], [EMERALD, EMERALD]]
    assert table.state.players[0].gems == {PEARL: 1, SAPPHIRE: 0, EMERALD: 0, RUBY: 1, ONYX: 1}


def test_with_two_colours_left_a_player_takes_one_of_each(table):
    table.state.bank = {PEARL: 1, SAPPHIRE: 0, EMERALD: 0, RUBY: 3, ONYX: 0}
    assert [move.gems for move in table.moves(Kind.TAKE)] == [[PEARL, RUBY]]


def test_discounts_are_used_first_then_gems_and_then_gold(table):
    me = reserve(table, "Pearl Brooch")  # It costs five sapphires.
    me.discounts[SAPPHIRE], me.gems[SAPPHIRE], me.gold = 2, 2, 0
    assert not table.moves(Kind.BUY, "Pearl Brooch")
    me.gold = 2
    table.play(Kind.BUY, "Pearl Brooch")
    assert (me.gems[SAPPHIRE], me.gold, me.discounts[PEARL], me.points) == (0, 1, 1, 2)
    assert (table.state.bank[SAPPHIRE], table.state.gold) == (6, 6)


def test_a_card_reserved_from_a_deck_is_secret_and_one_from_a_row_is_not(table):
    shown = table.names(table.state.rows[1])[0]
    table.play(Kind.RESERVE, shown)
    table.play(Kind.RESERVE_UNSEEN, row=2)
    assert table.names(table.view(1).players[0].reserved) == [shown]
    assert table.names(table.view(0).players[1].reserved) == ["?"]
    assert ([player.gold for player in table.state.players], len(table.state.rows[1])) == (
        [1, 1],
        4,
    )


def test_a_fourth_card_cannot_be_reserved(table):
    table.put(table.state.players[0].reserved, "Ruby Orb", "Onyx Orb", "Pearl Orb")
    assert {move.kind for move in table.moves()} == {Kind.TAKE}


def test_gems_over_ten_go_back(table):
    me = table.state.players[0]
    me.gems[PEARL], me.gold = 8, 1
    table.play(Kind.TAKE, gems=[PEARL, RUBY, ONYX])
    table.play(Kind.RETURN, gem=RUBY)
    table.play(Kind.RETURN_GOLD)
    assert (me.held, table.state.bank[RUBY], table.state.to_move) == (10, 4, 1)


def test_one_patron_comes_in_a_turn(table):
    me = table.state.players[0]
    me.discounts = dict.fromkeys(Gem, 4)
    table.play(Kind.RESERVE_UNSEEN, row=0)
    table.play(Kind.WELCOME, patron=table.state.patrons[1])
    assert (me.points, len(table.state.patrons), table.state.to_move) == (3, 2, 1)


@pytest.mark.parametrize(("cards", "wins"), [(0, [0, 1]), (1, [0.5, 0.5]), (2, [1, 0])])
def test_the_round_is_finished_and_a_tie_goes_to_fewer_cards(table, cards, wins):
    first, second = table.state.players
    first.card_points = second.card_points = 15
    table.put(first.bought, "Ruby Orb")
    table.put(second.bought, *["Onyx Orb", "Pearl Orb"][:cards])
    table.play(Kind.RESERVE_UNSEEN, row=0)
    assert not table.state.over
    table.play(Kind.RESERVE_UNSEEN, row=0)
    assert table.wins == wins


def test_the_club_player_beats_random_play():
    players = [f"{EXAMPLES / 'jewels_club.py'}:club", "random"]
    run = eh.run(jewels.GAME, players, games=2, seed=1, interpreted=True)
    assert run.seats.groupby("player", observed=True)["win"].sum()["random"] == 0
