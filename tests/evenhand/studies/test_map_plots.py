"""Drawing maps, and the board game that `new` writes."""

import numpy as np
import pandas as pd
import pytest

import evenhand as eh
from reports.charts.board import Drawing, Shading, board_chart


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return eh.new(tmp_path_factory.mktemp("new") / "my game", like="board").to_dict()["file"]


def texts_of(figure):
    return {text.get_text(): tuple(text.xy) for text in figure.axes[0].texts}


def test_a_new_board_game_plays_from_its_own_sheets(game, tmp_path):
    assert eh.deck(game).tables.keys() == {"towns", "roads"}
    told = eh.replay(game, "random", seed=1, interpreted=True).to_dict()
    assert any(move["text"].startswith("travel ") and "-" in move["text"] for move in told["moves"])


def test_new_replaces_no_sheet_and_then_writes_nothing(tmp_path):
    (tmp_path / "mine_roads.csv").write_text("my own roads")
    with pytest.raises(eh.InputError, match=r"mine_roads\.csv exists already"):
        eh.new(tmp_path / "mine", like="board")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["my own roads"]


def test_the_main_plot_is_the_map_with_each_place_where_its_row_says(game):
    figure = eh.deck(game, rules={"Ash.x": 7}).plot()
    assert figure.get_suptitle() == "Map: 9 places and 15 links"
    assert texts_of(figure)["Ash"] == (7, 9)


def test_deck_saves_the_map_in_a_page_and_as_a_picture(game, tmp_path):
    listing = eh.deck(game, out=tmp_path / "board.html")
    assert "data:image/png" in (tmp_path / "board.html").read_text("utf-8")
    assert listing.save(tmp_path / "board.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(eh.InputError, match="exists already"):
        listing.save(tmp_path / "board.png")


def test_places_and_links_are_coloured_by_a_column_or_by_name(game):
    figure = eh.deck(game).plot_map(places="wage", links=pd.Series({"ash-dale": -2.5}))
    colours = figure.axes[0].collections[0].get_facecolors()
    assert [len(np.unique(part, axis=0)) for part in (colours, *np.split(colours, 3))] == [
        3,
        1,
        1,
        1,
    ]
    assert texts_of(figure)["−2.5"] == (3.25, 7.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"places": "wages"}, "Did you mean 'wage'"),
        ({"links": "start"}, "Choose from: toll"),
        ({"links": {"Ash-Dail": 1}}, "Did you mean 'Ash-Dale'"),
        ({"places": {"Ash": "high"}}, "must be a number"),
        ({"name": "rivers"}, "Unknown map"),
    ],
)
def test_what_cannot_be_drawn_is_named(game, options, message):
    with pytest.raises(eh.InputError, match=message):
        eh.deck(game).plot_map(**options)


def test_without_coordinates_linked_places_lie_nearest():
    ring = [(place, (place + 1) % 8) for place in range(8)]
    found = texts_of(board_chart("", Drawing(list("abcdefgh$"), ring)))
    points = np.array([found[name] for name in "abcdefgh"])
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert [set(row.argsort()[1:3]) for row in apart] == [
        {(n - 1) % 8, (n + 1) % 8} for n in range(8)
    ]


@pytest.mark.parametrize("tile", [None, "square", "hexagon"])
def test_a_map_of_one_place_can_be_drawn(tile):
    drawing = Drawing(["Only"], [], [(0, 0)] if tile else None, tile)
    assert board_chart("", drawing, Shading({0: 1})).png().startswith(b"\x89PNG")
