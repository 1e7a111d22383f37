"""Maps and grids, against NetworkX."""

import random
from enum import IntEnum
from itertools import pairwise, product

import networkx as nx
import pytest

import evenhand as eh
from simulate.model.variant import Variant

End = IntEnum("End", "DONE")


class Town(eh.Component):
    neighbours: "list[Town]"


class Road(eh.Component):
    start: Town
    end: Town
    miles: int = 1
    open: bool = True


class Cell(eh.Component):
    row: int
    column: int


class Kind(eh.Kinds):
    WALK = eh.names(town=Town)
    CLOSE = eh.names(roads=list[Road])


def random_tables(seed, towns=9, roads=11):
    """Some roads are parallel, some lead back to their own town, and some towns are cut off."""
    rng, names = random.Random(seed), [f"T{n}" for n in range(towns)]
    return (
        [{"name": name, "neighbours": rng.choice([*names, ""])} for name in names],
        [
            {"name": f"R{n}", "miles": rng.randrange(6), "open": rng.random() < 0.7}
            | dict(zip(("start", "end"), rng.choices(names, k=2), strict=True))
            for n in range(roads)
        ],
    )


class Rules(eh.GameRules):
    seed: int = 0
    shape: str = ""
    towns: eh.Components[Town] = eh.sheet(lambda rules: random_tables(rules.seed)[0])
    roads: eh.Components[Road] = eh.sheet(lambda rules: random_tables(rules.seed)[1])
    cells: eh.Components[Cell] = eh.sheet(
        lambda rules: eh.grid_cells(5, shape=rules.shape) if rules.shape else eh.grid_cells(4, 5)
    )
    map: eh.Map[Town, Road]
    footpaths: eh.Map[Town]
    squares: eh.SquareGrid[Cell]
    kings: eh.DiagonalGrid[Cell]
    hexes: eh.HexGrid[Cell]


class State(eh.Table):
    at: Town
    closed: eh.Each[Road, bool]
    digest: int = eh.metric("all that the maps answered")

    def note(self, number):
        self.digest = (31 * self.digest + number) % 1_000_003


async def play(state, rules):
    for _ in range(4):
        state.begin_turn(0)
        move = await state.choose(
            0,
            (Kind.WALK(town) for town in rules.map.neighbours(state.at)),
            Kind.CLOSE.any_of(rules.map.links(state.at), 0, 2),
        )
        await state.choose(0, Kind.CLOSE(()))
        if move.kind == Kind.WALK:
            state.at = move.town
        else:
            for road in move.roads:
                state.closed[road] = True
                state.note(road.miles)
        for town in rules.towns:
            state.note(rules.map.joined(state.at, town, lambda road: not state.closed[road]))
        survey(state, rules)
    state.finish(End.DONE)


def survey(state, rules):
    def is_open(road):
        return road.open and not state.closed[road]

    for town in rules.map.reached(state.at, is_open):
        state.note(rules.map.distance(state.at, town) + rules.footpaths.joined(state.at, town))
        state.note(rules.map.distance(state.at, town, is_open, lambda road: road.miles))
        for road in rules.map.path(state.at, town, length=lambda road: road.miles):
            state.note(road.miles)
    cell = rules.hexes.at(state.turns, state.at - 1)
    if cell is not None:
        state.note(sum(other.row for other in rules.hexes.neighbours(cell)))
        state.note(rules.kings.distance(cell, rules.cells[0], lambda other: other.column != 2))


def game(rules=Rules):
    return eh.Game(name="maps", state=State, rules=rules, kinds=Kind, ends=End, seats=1, play=play)


GAME = game()


def rules_with(**changes):
    return Variant(GAME, changes=changes).rules


def graph_of(rules, only_open=False):
    graph = nx.MultiGraph()
    graph.add_nodes_from(rules.towns)
    roads = [road for road in rules.roads if road.open or not only_open]
    graph.add_edges_from((road.start, road.end, road, {"miles": road.miles}) for road in roads)
    return graph


def assert_agrees(board, graph):
    for start in graph:
        assert list(board.neighbours(start)) == sorted(set(graph[start]) - {start})
        steps = nx.shortest_path_length(graph, start)
        for end in graph:
            assert board.distance(start, end) == steps.get(end, eh.NO_PATH)
            assert board.joined(start, end) == (end in steps)


@pytest.mark.parametrize("seed", range(12))
def test_a_map_agrees_with_networkx(seed):
    rules = rules_with(seed=seed)
    whole, only_open = graph_of(rules), graph_of(rules, only_open=True)
    assert_agrees(rules.map, whole)
    is_open, miles = (lambda road: road.open), (lambda road: road.miles)
    for start, end in product(rules.towns, repeat=2):
        assert set(rules.map.links(start)) == {road for *_, road in whole.edges(start, keys=True)}
        steps = nx.shortest_path_length(only_open, start)
        far = nx.shortest_path_length(only_open, start, weight="miles")
        assert sorted(rules.map.reached(start, is_open)) == sorted(steps)
        assert rules.map.joined(start, end, is_open) == (end in steps)
        assert rules.map.distance(start, end, is_open) == steps.get(end, eh.NO_PATH)
        assert rules.map.distance(start, end, is_open, miles) == far.get(end, eh.NO_PATH)
        here, path = start, rules.map.path(start, end, is_open, miles)
        for road in path:
            assert road.open
            here = {road.start: road.end, road.end: road.start}[here]
        assert (here, sum(map(miles, path))) == ((end, far[end]) if end in far else (start, 0))


@pytest.mark.parametrize("seed", range(4))
def test_either_town_may_list_a_link(seed):
    rules = rules_with(seed=seed)
    assert_agrees(rules.footpaths, nx.Graph({town: list(town.neighbours) for town in rules.towns}))


def test_a_change_to_a_link_changes_the_map():
    before = rules_with()
    start, end = next(
        pair for pair in product(before.towns, repeat=2) if before.map.distance(*pair) > 1
    )
    after = rules_with(**{"R0.start": start.name, "R0.end": end.name})
    assert after.map.distance(start, end) == 1
    assert_agrees(after.map, graph_of(after))


def test_square_grids_agree_with_networkx():
    rules = rules_with()
    cells = {(cell.row, cell.column): cell for cell in rules.cells}
    kings = nx.strong_product(nx.path_graph(4), nx.path_graph(5))
    assert_agrees(rules.squares, nx.relabel_nodes(nx.grid_2d_graph(4, 5), cells))
    assert_agrees(rules.kings, nx.relabel_nodes(kings, cells))
    for row, column in product(range(-2, 7), repeat=2):
        assert rules.squares.at(row, column) is cells.get((row, column))
    assert rules.squares.at(1, 2).name == "c2"


def test_a_grid_is_walked_round_a_wall():
    rules = rules_with()
    start, end = rules.cells["a1"], rules.cells["e1"]
    path = rules.squares.path(start, end, lambda cell: cell.column != 2 or cell.row == 3)
    assert (len(path), path[-1]) == (10, end)
    assert all(rules.squares.distance(*step) == 1 for step in pairwise([start, *path]))
    assert not rules.squares.joined(start, end, lambda cell: cell.column != 2)


@pytest.mark.parametrize(
    ("shape", "cells", "links"), [("rectangle", 25, 56), ("rhombus", 25, 56), ("hexagon", 19, 42)]
)
def test_hexagons_are_as_far_apart_as_cube_coordinates_say(shape, cells, links):
    rules = rules_with(shape=shape)
    assert len(rules.cells) == cells
    assert sum(len(rules.hexes.neighbours(cell)) for cell in rules.cells) == 2 * links
    for one, other in product(rules.cells, repeat=2):
        down = one.row - other.row
        along = one.column - one.row // 2 - other.column + other.row // 2
        assert rules.hexes.distance(one, other) == max(map(abs, (down, along, down + along)))


def test_compiled_code_gives_the_same_answers(capsys):
    for seed in (0, 1):
        options = {"games": 15, "seed": 1, "jobs": 1, "rules": {"seed": seed}}
        compiled, python = (
            eh.run(GAME, "random", interpreted=on, **options) for on in (False, True)
        )
        assert compiled.games.equals(python.games)
        assert compiled.games.digest.nunique() > 5
    assert "as Python" not in capsys.readouterr().err


def test_a_length_below_zero_is_an_error():
    rules = rules_with()
    with pytest.raises(ValueError, match="0 or more"):
        rules.squares.distance(rules.cells[0], rules.cells[1], length=lambda cell: -1)


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (eh.Map[Town, Cell], "a Cell needs two columns"),
        (eh.Map[Cell], r"neighbours: list\[Cell\]"),
        (eh.HexGrid[Town], "needs `row: int`"),
        (eh.Map[type("Tile", (eh.Component,), {})], "no such table"),
        (eh.Map, "Say which table"),
    ],
)
def test_a_map_that_cannot_be_made_says_why(hint, message):
    with pytest.raises(eh.InputError, match=message):
        Variant(game(type("Rules", (Rules,), {"__annotations__": {"other": hint}})))


def test_two_cells_on_one_spot_are_refused():
    with pytest.raises(eh.InputError, match="'a1' and 'b1' are both at row 0, column 0"):
        rules_with(**{"b1.column": 0})
