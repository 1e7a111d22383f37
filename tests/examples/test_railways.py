"""The rules of Railways, the example of worker placement on a map."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_file

FILE = Path(__file__).parents[2] / "examples" / "railways.py"
CLUB = f"{FILE.with_name('railways_club.py')}:club"
RAILWAYS = load_file(FILE)
PLACE, ROUTE, STATION, KEEP, PASS = RAILWAYS.Kind


class Railways(Tabletop):
    """Two players, from Alder and from Seaham, as the first is about to place a worker."""

    def __init__(self, **rules):
        super().__init__(RAILWAYS.GAME, 2, **rules)
        for player, home in zip(self.state.players, ("Alder", "Seaham"), strict=True):
            self.referee.apply(self.state, self.moves()[0])
            self.put(player.goals)
            player.home = self.rules.towns[home]
        self.me = self.state.players[0]

    def offers(self, kind, thing):
        return {getattr(move, thing).name for move in self.moves(kind)}

    def own(self, seat, *routes):
        for name in routes:
            self.state.owner[self.rules.routes[name]] = seat

    def play_out(self):
        while not self.state.over:
            self.play(PASS)


def test_a_worker_takes_what_its_space_gives_and_blocks_it_until_the_next_round():
    table = Railways(workers=1)
    table.play(PLACE, space="Sawmill")
    assert (table.me.timber, table.me.coins) == (2, 4)
    assert "Sawmill" not in table.offers(PLACE, "space")
    table.play(PLACE, space="Day labour")
    assert (table.state.round, table.state.to_move) == (2, 1)
    assert "Sawmill" in table.offers(PLACE, "space")


def test_whoever_has_built_the_fewest_points_starts_the_next_round():
    table = Railways(workers=1)
    table.state.players[1].station_points = 1
    table.play(PASS)
    table.play(PASS)
    assert (table.state.round, table.state.to_move) == (2, 0)


def test_a_space_with_more_room_takes_more_workers():
    table = Railways()
    table.play(PLACE, space="Day labour")
    assert "Day labour" in table.offers(PLACE, "space")


def test_a_space_that_costs_more_than_a_player_has_is_closed_to_them():
    assert "Town hall" not in Railways(coins=3).offers(PLACE, "space")
    assert "Town hall" in Railways(coins=4).offers(PLACE, "space")


def test_a_route_must_be_free_and_affordable_and_touch_the_network():
    table = Railways()
    table.me.timber, table.me.iron = 3, 1
    table.own(1, "Alder-Fenby")
    table.play(PLACE, space="Depot")
    assert table.offers(ROUTE, "route") == {"Alder-Moor", "Alder-Oxley"}
    table.play(ROUTE, route="Alder-Moor")
    assert (table.me.timber, table.me.iron, table.me.route_points) == (1, 1, 1)
    assert table.offers(ROUTE, "route") == {"Moor-Oxley"}


def test_a_station_goes_in_a_town_of_the_network_that_has_none():
    table = Railways(coins=4)
    table.own(0, "Alder-Moor", "Moor-Oxley")
    table.state.station[table.rules.towns["Moor"]] = 1
    table.play(PLACE, space="Town hall")
    assert table.offers(STATION, "town") == {"Alder", "Oxley"}
    table.play(STATION, town="Oxley")
    assert (table.me.station_points, table.me.coins) == (5, 0)


def test_one_of_three_goals_is_kept_and_rivals_do_not_see_it():
    table = Railways()
    table.play(PLACE, space="Survey office")
    _, _, last = table.moves(KEEP)
    table.referee.apply(table.state, last)
    assert (list(table.me.goals), len(table.me.drawn)) == ([last.card], 0)
    assert table.names(table.view(1).players[0].goals) == ["?"]


@pytest.mark.parametrize(
    ("second_owner", "station", "is_met"),
    [(0, None, True), (1, None, False), (1, "Oxley", True), (eh.NOBODY, "Oxley", False)],
)
def test_a_goal_needs_a_path_of_own_routes_or_those_at_own_stations(second_owner, station, is_met):
    table = Railways(rounds=1)
    table.put(table.me.goals, "Moor to Kirby")
    table.own(0, "Alder-Moor", "Moor-Oxley")
    table.own(second_owner, "Kirby-Oxley")
    if station:
        table.state.station[table.rules.towns[station]] = 0
    table.play_out()
    points = table.rules.cards[table.card("Moor to Kirby")].points
    assert table.me.goal_points == (points if is_met else -table.rules.penalty)


def test_ports_and_savings_score_at_the_end():
    table = Railways(rounds=1)
    table.own(0, "Alder-Fenby", "Alder-Moor", "Moor-Crag")
    table.me.timber, table.me.iron, table.me.coins = 3, 3, 2
    table.play_out()
    assert (table.me.port_points, table.me.savings_points, table.wins) == (4, 2, [1, 0])


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_homes_differ_and_the_score_is_the_sum_of_its_five_sources(seats):
    found = eh.run(RAILWAYS.GAME, "random", seats=seats, games=3, seed=1, interpreted=True).seats
    assert set(found.groupby("game").home.nunique()) == {seats}
    sources = found.filter(like="_points")
    assert len(sources.columns) == 5
    assert list(sources.sum(axis=1)) == list(found.score)


def test_a_habit_can_bar_one_route_and_the_replay_names_the_rest():
    options = {"seed": 1, "interpreted": True, "seats": 4, "rules": {"rounds": 3}}
    for habit, is_built in (("always", True), ("never", False)):
        told = eh.replay(FILE, f"{CLUB}:{habit}=route:Alder-Moor", **options).to_dict()
        assert ("route Alder-Moor" in [move["text"] for move in told["moves"]]) == is_built


def test_the_club_player_beats_a_random_one():
    found = eh.run(FILE, [CLUB, "random"], seats=2, games=2, seed=1, interpreted=True).seats
    assert set(found[found.player != "random"].win) == {1}
