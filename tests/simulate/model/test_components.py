"""Tables of components: declaring them, reading them, and using their rows in play."""

import pickle

import cloudpickle
import pytest
from harbour import PLACES, ROUTES, End, Kind, Place, Resource, Route, harbour, play, with_tables
from sample_deck import xlsx

import evenhand as eh
from simulate.model.variant import Variant
from simulate.play.digests import data_digest
from simulate.play.setup import new_referee

SUMS = ["points", "wood", "rewards", "needs", "near", "at_moor", "left", "boats"]
LONGER = ROUTES + "Moor,Alder,1,4 wood,,\n"


def sums(game, **options):
    result = eh.run(game, "random", games=8, seed=1, jobs=1, **options)
    assert not [note for note in result.to_dict()["notes"] if "compile" in note]
    return result.games[SUMS].drop_duplicates().to_numpy().tolist(), result


def refusal(game, **changes):
    with pytest.raises(eh.InputError) as caught:
        Variant(game, changes=changes)
    return str(caught.value)


def test_rows_play_alike_compiled_and_interpreted_and_a_longer_sheet_compiles_nothing(
    tmp_path, monkeypatch
):
    game = harbour(tmp_path)
    (found, compiled), (also, interpreted) = sums(game), sums(game, interpreted=True)
    assert found == also == [[18, 2, 7, 3, 1, 2, 17 + 14 + 9, 6]]
    assert compiled.seats.equals(interpreted.seats)
    monkeypatch.setattr("simulate.compiler.link.build", None)
    (tmp_path / "routes.csv").write_text(LONGER)
    assert sums(game)[0] == [[19, 6, 7, 3, 1, 3, 18 + 15 + 10 + 1, 8]]
    assert sums(game, rules={"Alder-Moor.cost.wood": 5})[0][0][:2] == [19, 9]


def test_a_row_has_its_cells_and_reads_as_its_name(tmp_path):
    rules = Variant(harbour(tmp_path)).rules
    first, second, _ = rules.routes
    assert f"{first} {second.needs!r} {first.start.near}" == "Alder-Moor Alder-Moor [Moor, Seaham]"
    assert first.needs is None
    assert first.end is second.start is rules.places["Moor"] is rules.cards[0].city
    assert dict(first.cost) == {Resource.WOOD: 2, Resource.STONE: 1}
    assert first == 0 and first and first != rules.places[0]
    with pytest.raises(LookupError, match="Did you mean 'Moor'"):
        rules.places["More"]
    with pytest.raises(TypeError, match=r"Each\[Route, int\]"):
        first.points = 1


def test_state_for_each_row_is_copied_and_kept_from_other_seats(tmp_path):
    variant = Variant(harbour(tmp_path, routes=LONGER))
    state, view, referee = variant.new_state(), variant.new_state(), new_referee(variant)
    assert list(state.owner) == [eh.NOBODY] * 4
    assert state.last is None
    moor, route = variant.rules.places["Moor"], variant.rules.routes[3]
    state.owner[route], state.seats[0].visits[moor], state.seats[1].visits[moor] = 1, 5, 6
    referee.show(state, 1, view)
    assert view.owner[route] == 1
    assert [list(seat.visits) for seat in view.seats] == [[0, 0, 0], [0, 6, 0]]
    with pytest.raises(TypeError, match="a Route belongs here, not a Place"):
        state.owner[moor]
    with pytest.raises(TypeError, match="a Place belongs here, not a Route"):
        state.seats[0].home = route


def test_a_game_with_no_cards_starts_each_deal_afresh():
    class Space(eh.Component):
        pays: int

    class Rules(eh.GameRules):
        spaces: eh.Components[Space] = eh.sheet(
            [{"name": "Well", "pays": 2}, {"name": "Side", "pays": 3}]
        )
        double: eh.Each[Space, int]

    class State(eh.Table):
        coins: eh.Each[Space, int] = 1
        total: int = eh.metric("Coins")

    async def play(state, rules):
        for space in rules.spaces:
            await state.choose(0, Kind.BUILD)
            state.coins[space] += rules.double[space]
        state.total = sum(state.coins)
        state.finish(End.DONE, winner=0)

    def prepare(rules):
        return {"double": {space: 2 * space.pays for space in rules.spaces}}

    game = eh.Game(
        name="wells", state=State, rules=Rules, kinds=Kind, ends=End, play=play, prepare=prepare
    )
    assert set(eh.run(game, "random", games=6, jobs=1, interpreted=True).games.total) == {12}


def test_another_machine_needs_no_files_and_the_digest_follows_every_cell(tmp_path):
    game = harbour(tmp_path)
    variant, changed = Variant(game), Variant(game, changes={"Moor.near": "Alder"})
    (tmp_path / "routes.csv").unlink()
    sent = pickle.loads(cloudpickle.dumps(variant))
    assert sent.rules.routes["Moor-Seaham"].needs.start.name == "Alder"
    assert data_digest(sent) == data_digest(variant) != data_digest(changed)


def test_tables_come_from_one_workbook_or_from_each_other(tmp_path):
    book = tmp_path / "board.xlsx"
    places = [["Name", "Near"], ["Alder", ""], ["Moor", "Alder"]]
    routes = [["From", "To", "Points", "Wood"], ["Moor", "Alder", 4, 1]]
    book.write_bytes(xlsx(Notes=[["Print it"]], Links=routes, Places=places))
    game = with_tables(harbour(tmp_path), places=eh.sheet(book), routes=eh.sheet(book, "Links"))
    assert [(r.name, r.points) for r in Variant(game).rules.routes] == [("Moor-Alder", 4)]

    def linked(rules):
        pairs = [(place, other) for place in rules.places for other in place.near]
        return [{"start": a, "end": b, "points": 1, "cost": {Resource.STONE: 2}} for a, b in pairs]

    made = Variant(with_tables(game, routes=eh.sheet(linked)), changes={"Alder.near": "Moor"})
    assert made.names(Route) == ["Alder-Moor", "Moor-Alder"]
    assert made.rules.routes[0].cost[Resource.STONE] == 2


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        (
            {"routes": ROUTES + "Alder,Mooor,1,,,\n"},
            "routes.csv, row 5, column 'end': Unknown place 'Mooor'. Did you mean 'Moor'?",
        ),
        (
            {"places": PLACES + "alder,,\n"},
            "row 5 ('alder'), column 'name': row 2 has this name too",
        ),
        (
            {"places": PLACES + "Fen,,Alder; Bog\n"},
            "row 5 ('Fen'), column 'near': Unknown place 'Bog'",
        ),
        ({"routes": ROUTES.replace("Anchor", "Ancor")}, "row 3, column 'reward': Unknown card"),
        (
            {"routes": ROUTES + "Moor,Moor,1,,,\n"},
            "row 5 ('Moor-Moor'): it starts and ends at Moor.",
        ),
        ({"routes": "From,To,Points\nAlder,Moor,1\n"}, "the header has no column 'cost'"),
        ({"routes": ROUTES.splitlines()[0]}, "routes.csv has no routes."),
        ({"places": PLACES.replace("Moor", "Fen").replace("moor", "")}, "Unknown place 'Moor'"),
    ],
)
def test_a_fault_in_a_table_is_refused_with_its_row(tmp_path, sheets, cause):
    assert cause in refusal(harbour(tmp_path, **sheets))


def test_a_missing_table_is_named(tmp_path):
    game = harbour(tmp_path)
    (tmp_path / "routes.csv").unlink()
    assert "The table `routes`: There is no file" in refusal(game)
    (tmp_path / "board.xlsx").write_bytes(xlsx(Places=[["Name", "Near"], ["Moor", ""]]))
    book = eh.sheet(tmp_path / "board.xlsx")
    assert "has no sheet for the routes" in refusal(with_tables(game, places=book, routes=book))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"routes": Route}, "Route.start cannot be read: it names a Place, but the rules have no"),
        ({"north": Place, "south": Place}, "`north` and `south` are both of Place"),
        ({"cards": Place}, "`cards` is the deck"),
        ({"places": int}, "subclass of Component"),
    ],
)
def test_tables_that_are_wrongly_declared_are_refused(fields, cause):
    hints = {name: eh.Components[row] for name, row in fields.items()}
    body = {"__annotations__": hints} | dict.fromkeys(fields, eh.sheet("x.csv"))
    rules = type("Rules", (eh.GameRules,), body)
    with pytest.raises(eh.InputError, match=cause):
        eh.Game(name="x", state=eh.Table, rules=rules, kinds=Kind, ends=End, play=play)
