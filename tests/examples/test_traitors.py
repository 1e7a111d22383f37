"""Traitors: who knows what, and how the two teams win."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_file

FILE = Path(__file__).parents[2] / "examples" / "traitors.py"
game = load_file(FILE)
Kind, Team = game.Kind, game.Team


def traitors_in(state):
    return [number for number, seat in enumerate(state.seats) if seat.team == Team.TRAITOR]


def vote_on(table, party, vote):
    table.referee.apply(table.state, Kind.PROPOSE(party))
    for _ in range(table.variant.seats):
        table.play(vote)


@pytest.mark.parametrize(("seats", "traitors"), [(5, 2), (6, 2), (7, 3)])
def test_traitors_know_each_other_and_the_loyal_know_nothing(seats, traitors):
    table = Tabletop(FILE, seats)
    gang = traitors_in(table.state)
    assert len(gang) == traitors
    for seat in range(seats):
        assert traitors_in(table.view(seat)) == (gang if seat in gang else [])


def test_only_the_number_of_sabotages_is_shown():
    views = []
    for deeds in ((Kind.SABOTAGE, Kind.HELP), (Kind.HELP, Kind.SABOTAGE)):
        table = Tabletop(FILE, 5)
        gang = traitors_in(table.state)
        vote_on(table, gang, Kind.APPROVE)
        for deed in deeds:
            table.play(deed)
        assert (table.state.missions[0].sabotages, table.state.failures) == (1, 1)
        views.append([bytes(table.view(seat)._block.bytes) for seat in {0, 1, 2, 3, 4} - {*gang}])
    assert views[0] == views[1]


def test_five_parties_turned_down_win_for_all_the_traitors():
    table = Tabletop(FILE, 5)
    for _ in range(5):
        vote_on(table, (0, 1), Kind.REJECT)
    assert table.wins == [seat.team == Team.TRAITOR for seat in table.state.seats]


@pytest.mark.parametrize("seats", [5, 6, 7])
def test_the_two_teams_win_rates_sum_to_one(seats):
    club = f"{FILE.with_name('traitors_club.py')}:club"
    run = eh.run(FILE, club, seats=seats, games=12, seed=1, interpreted=True)
    figures = run.table.set_index("figure")["value"]
    assert figures["team_loyal_win"] + figures["team_traitor_win"] == pytest.approx(1)
    assert figures["team_loyal_win"] == figures["end_three_successes"]
