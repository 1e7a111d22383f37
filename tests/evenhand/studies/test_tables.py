"""Every study reaches the cells of every table, and says what is doubtful in a sheet."""

import pytest
from harbour import PLACES, ROUTES, harbour, with_tables
from sample_deck import xlsx

import evenhand as eh

QUICK = {"seed": 1, "jobs": 1, "interpreted": True}


def points(game, **options):
    return eh.run(game, "random", games=2, **QUICK, **options).games.points[0]


@pytest.mark.parametrize(
    ("rules", "total"),
    [
        ({"alder-moor.Points": 1}, 16),
        ({"routes.Alder-Moor.points": 1, "Alder.port": "yes"}, 17),
        ({"Alder-Moor.end": "seaham"}, 19),
        ({"Moor.port": True, "Moor.points": 50}, 19),  # The place has a port, and the card points.
        ({"Seaham-Alder.name": "Coast", "Coast.points": 0}, 9),
    ],
)
def test_set_reaches_a_cell_of_any_table(tmp_path, rules, total):
    assert points(harbour(tmp_path), rules=rules) == total


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"Moor.name": "Fen"}, "Which is meant: 'places.Moor.name' or 'cards.Moor.name'"),
        ({"Aldr-Moor.points": 1}, "Did you mean 'Alder-Moor'"),
        ({"routes.Alder.points": 1}, "Unknown route 'Alder'"),
        ({"Alder-Moor.pionts": 1}, "Unknown column 'pionts'"),
        ({"Alder-Moor.points": -1}, "too low"),
        ({"Alder-Moor.end": "Alder"}, "starts and ends at Alder"),
        ({"routes": 3}, "give it a file"),
    ],
)
def test_a_change_that_is_wrong_or_unclear_is_refused(tmp_path, rules, cause):
    with pytest.raises(eh.InputError, match=cause):
        eh.deck(harbour(tmp_path), rules=rules)


def test_a_pattern_varies_a_table_or_the_parts_of_a_cost(tmp_path):
    game = harbour(tmp_path)
    table = eh.sweep(game, "random", vary={"routes.A*.cost": "+-1"}, games=2, **QUICK).table
    assert list(table.columns[:2]) == ["Alder-Moor.cost_wood", "Alder-Moor.cost_stone"]
    assert len(table) == 9
    assert list(table.wood) == list(table["Alder-Moor.cost_wood"])


def test_tune_finds_the_one_cell_that_meets_the_aim(tmp_path):
    aims = {"points": 20, "needs": 5}
    found = eh.tune(
        harbour(tmp_path), "random", vary={"routes.*.points": "+-2"}, aim=aims, games=8, **QUICK
    )
    assert found.best["changes"] == {"Alder-Moor.points": {"from": 3, "to": 5}}


def test_another_file_for_a_table_is_compared_saved_and_in_the_command(tmp_path):
    game, other = harbour(tmp_path), tmp_path / "short.csv"
    other.write_text("\n".join(ROUTES.splitlines()[:2]))
    found = eh.compare(game, "random", changes={"routes": str(other)}, games=4, **QUICK)
    assert found.table.set_index("figure").difference["points"] == 3 - 18
    eh.run(game, "random", rules={"routes": other}, games=2, out=tmp_path / "out", **QUICK)
    saved = eh.load(tmp_path / "out")
    assert f"--set routes={other}" in saved.to_dict()["command"]
    assert [row["name"] for row in saved._setting.tables["routes"]] == ["Alder-Moor"]


def test_the_tables_that_deck_gives_are_played_again_after_an_edit(tmp_path):
    game, book = harbour(tmp_path), tmp_path / "all.xlsx"
    listing = eh.deck(game, rules={"Seaham-Alder.points": 2, "Anchor.points": 4}, out=book)
    assert list(listing.tables) == ["cards", "places", "routes"]
    assert eh.deck(game, book).to_dict()["tables"] == listing.to_dict()["tables"]
    played = eh.run(game, "random", deck=book, games=2, **QUICK).games
    assert (played.points[0], played.rewards[0]) == (11, 4)
    assert points(game, rules={"routes": listing.tables["routes"].assign(points=1)}) == 4
    with pytest.raises(eh.InputError, match="pick one with --table"):
        listing.save(tmp_path / "all.csv")
    (tmp_path / "mine").mkdir()
    eh.deck(game, book, table="Routes", out=tmp_path / "mine" / "routes.csv")
    assert points(game, deck=tmp_path / "mine" / "routes.csv") == 11


def test_a_copy_of_the_games_workbook_replaces_its_tables_whatever_its_sheets_are_called(tmp_path):
    places, header = [["Name", "Near"], ["Alder"], ["Moor"]], ["From", "To", "Points", "Wood"]
    for name, worth in (("own.xlsx", 4), ("copy.xlsx", 6)):
        routes = [header, ["Moor", "Alder", worth, 1]]
        (tmp_path / name).write_bytes(xlsx(Places=places, Links=routes))
    own = eh.sheet(tmp_path / "own.xlsx")
    game = with_tables(harbour(tmp_path), places=own, routes=own)
    assert (points(game), points(game, deck=tmp_path / "copy.xlsx")) == (4, 6)


def test_a_doubt_about_the_games_own_sheet_is_said_by_every_study(tmp_path):
    quiet = eh.run(harbour(tmp_path), "random", games=2, **QUICK)
    assert "places.csv" not in str(quiet)
    game = harbour(tmp_path, places=PLACES.replace("Port", "Harbour"))
    for result in (
        eh.run(game, "random", games=2, **QUICK),
        eh.replay(game, "random", **QUICK),
        eh.sweep(game, "random", vary={"Alder-Moor.points": [1, 2]}, games=2, **QUICK),
    ):
        assert " ".join(str(result).split()).count("Ignored column B ('Harbour')") == 1
        assert any("places.csv: Ignored" in note for note in result.to_dict()["notes"])
