"""Plague's rules, its levels and its roles."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME, CLUB = str(EXAMPLES / "plague.py"), f"{EXAMPLES / 'plague_club.py'}:club"
BLUE = 0


def make(table, kind):
    table.referee.apply(table.state, next(one for one in table.moves() if one.kind.name == kind))


def clean_table():
    table = Tabletop(GAME)
    for cubes in table.state.cubes:
        cubes.fill(0)
    return table


def blue_cubes(table):
    found = {city.name: table.state.cubes[city][BLUE] for city in table.rules.cities}
    return {name: cubes for name, cubes in found.items() if cubes}


def test_each_part_of_the_deck_has_one_epidemic():
    table = Tabletop(GAME, 3, epidemics=3)
    deck = table.names(table.state.deck)
    assert [deck[start : start + 14].count("Epidemic") for start in (0, 14, 28)] == [1, 1, 1]
    assert len(set(table.view(0).deck)) == 1


def test_an_outbreak_spreads_to_each_neighbour_and_no_city_bursts_twice():
    table = clean_table()
    for name in ("Aldwick", "Brayford"):
        table.state.cubes[table.rules.cities[name]][BLUE] = 3
    table.put(table.state.deck, "Umber pass", "Umber pass")
    table.put(table.state.infections, "Yarrow case", "Aldwick case")
    make(table, "WAIT")
    assert table.state.outbreaks == 2
    spread = {"Aldwick": 3, "Brayford": 3, "Coldmere": 2, "Dunholm": 1, "Gullhaven": 1}
    assert blue_cubes(table) == spread


def test_an_epidemic_fills_the_bottom_city_and_puts_the_discards_back_on_top():
    table = clean_table()
    table.put(table.state.deck, "Umber pass", "Epidemic")
    table.put(table.state.infections, "Farnell case", "Yarrow case", "Umber case")
    table.put(table.state.infected, "Aldwick case")
    make(table, "WAIT")
    assert table.names(table.state.infections) == ["Yarrow case", "Umber case"]
    assert (blue_cubes(table)["Aldwick"], blue_cubes(table)["Farnell"]) == (1, 3)
    assert table.state.outbreaks == 1


def test_the_fourth_cure_wins():
    table = Tabletop(GAME)
    me = table.state.seats[0]
    me.job = table.rules.roles["Volunteer"]
    blues = [f"{city} pass" for city in table.rules.cities if city.colour == BLUE]
    table.put(me.hand, *blues[: table.rules.cure_cards - 1], "Umber pass")
    assert "CURE" not in {move.kind.name for move in table.moves()}
    table.put(me.hand, *blues[: table.rules.cure_cards])
    for colour in (1, 2, 3):
        table.state.is_cured[colour] = True
    make(table, "CURE")
    assert (table.wins, len(me.hand)) == ([1, 1, 1], 0)


@pytest.fixture(scope="module")
def usual():
    return eh.run(GAME, CLUB, games=2000, seed=1, jobs=1)


def test_the_club_player_wins_about_half_of_its_games(usual):
    assert 0.42 < usual.seats.win.mean() < 0.58
    assert not [note for note in usual.to_dict()["notes"] if "compile" in note]


def test_harder_levels_are_harder(usual):
    easy, hard = (
        eh.run(GAME, CLUB, games=300, seed=1, jobs=1, rules={"epidemics": level}).seats.win.mean()
        for level in (4, 6)
    )
    assert easy - 0.08 > usual.seats.win.mean() > hard + 0.08


def test_the_role_with_no_power_is_the_weakest(usual):
    assert usual.seats.groupby("job", observed=True).win.mean().idxmin() == "Volunteer"
