"""Sheets as the designers of board games keep them."""

import json
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import pytest
from sample_deck import CSV, ROWS, zipped

import evenhand as eh
from simulate.decks import change_cells, read_deck
from simulate.model.card_text import NO_LANGUAGE
from simulate.model.cards import schema_of
from simulate.model.columns import fields_of
from simulate.model.lists import with_list_columns

Resource = IntEnum("Resource", "WOOD STONE IRON_ORE")
Suit = IntEnum("Suit", "HEARTS CLUBS")
Crop = IntEnum("Crop", "WHEAT WOOL")


def schema(seats=2, **columns):
    """Each column is a type, or a type and a default."""
    hints = {name: one[0] if type(one) is tuple else one for name, one in columns.items()}
    defaults = {name: one[1] for name, one in columns.items() if type(one) is tuple}
    card = type("Card", (eh.GameCard,), {"__annotations__": hints} | defaults)
    return replace(schema_of(card, NO_LANGUAGE, {}), seats=seats)


@pytest.fixture
def cells(read):
    """Some fields of each card of a game's own sheet, by the card's name."""

    def cells(text, columns, *wanted, name="cards.csv"):
        deck = read(text, name, columns, None)
        rows = [fields_of(row, columns, {}) for row in deck.rows + deck.spare]
        return {row["name"]: [row[one] for one in wanted] for row in rows}

    return cells


COST = schema(cost=dict[Resource, int])
POINTS = schema(points=int)


@pytest.mark.parametrize(
    ("text", "columns", "counts"),
    [
        ("From,To,Points\nAsh,Elm,5\nAsh,Oak,8\nTotal,,13\n", POINTS, {"Ash-Elm": 1, "Ash-Oak": 1}),
        ("Town 1,Town 2,Points\nAsh,Elm,5\nAsh,Elm,6\n", POINTS, {"Ash-Elm 5": 1, "Ash-Elm 6": 1}),
        ("To,Points,From\n-,(vp),\nElm,5,Ash\n", POINTS, {"Ash-Elm": 1}),
        ("Building,Points\nHut,1\nMill,1\n", POINTS, {"Hut": 1, "Mill": 1}),
        ("Points\n1\n2\n1\n", POINTS, {"points 1": 2, "points 2": 1}),
        (
            "Suit,Rank,Qty\nHearts,7,2\nHEARTS,8,1\nClubs,7,1\nclubs,9,1\n",
            schema(suit=Suit, rank=int),
            {"hearts 7": 2, "hearts 8": 1, "clubs 7": 1, "clubs 9": 1},
        ),
        ("Wood,Stone\n2,\n1,3\n", COST, {"wood 2": 1, "wood 1 stone 3": 1}),
    ],
)
def test_rows_with_no_name_are_named_from_their_cells(read, text, columns, counts):
    deck = read(text, schema=columns, known=None)
    assert {row["name"]: row["count"] for row in deck.rows} == counts
    assert not deck.doubts


@pytest.mark.parametrize("heading", ["Total", "Stone needed", "Prestige"])
def test_a_column_that_only_looks_like_the_count_is_not_one(read, heading):
    text = f"Name,Wood,Stone,{heading}\nHut,2,1,3\nWall,1,4,5\nMill,3,0,3\n"
    deck = read(text, schema=schema(wood=int, stone=int), known=None)
    assert [row["count"] for row in deck.rows] == [1, 1, 1]
    assert not deck.doubts


def test_numbers_under_an_unknown_heading_are_asked_about_or_doubted(read, refusal):
    body = "Hut,2,4\nWall,1,2\nMill,3,2\n"
    assert "looks like it" in refusal("Name,Points,In the box\n" + body, schema=POINTS)
    assert "looks like it" in refusal("Name,Sztuk,Points\n" + body, schema=POINTS)
    assert "('Masons')" in read("Name,Points,Masons\n" + body, schema=POINTS).doubts[0]


@pytest.mark.parametrize(
    "header",
    [
        "Name,Cost,,VP\n,Wood,Stone,\n",
        ",Cost,,\nName,Wood,Stone,VP\n",
        "Name,Cost,Cost,VP\nName,Wood,Stone,VP\n",
        "My village\n\nName,Cost,,VP\n,Wood,Stone,(at the end)\n",
    ],
)
def test_a_second_row_of_headings_is_read(cells, header):
    text = header + "Hut,2,1,1\nWall,,3,2\n"
    flat = schema(wood=(int, 0), stone=(int, 0), vp=(int, 0))
    assert cells(text, flat, "wood", "stone", "vp") == {"Hut": [2, 1, 1], "Wall": [0, 3, 2]}
    whole = cells(text, schema(cost=dict[Resource, int], vp=int), "cost")
    assert list(whole["Hut"][0].values()) == [2, 1, 0]


def test_upper_headings_tell_two_sets_of_amounts_apart(cells, refusal):
    both = schema(cost=dict[Resource, int], gain=dict[Resource, int])
    found = cells("Name,Cost,,Gain,\n,Wood,Stone,Wood,Stone\nHut,1,2,3,4\n", both, "cost", "gain")
    assert [list(one.values()) for one in found["Hut"]] == [[1, 2, 0], [3, 4, 0]]
    assert "looks like it" in refusal("Name,Wood,Gain\nHut,1,S\n", schema=both)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,2 players,3 players,4 players,Points\nHut,1,2,3,5\n", [[1, 5], [2, 5], [3, 5]]),
        ("Name,Qty (2p),Qty (3-4p),Points\nHut,1,2,5\n", [[1, 5], [2, 5], [2, 5]]),
        ("Name,Points,Points 4+ players\nHut,5,7\n", [[1, 5], [1, 5], [1, 7]]),
        ("Name,Points,Points 2p\nHut,5,\nMill,1,2\n", [[1, 5]] * 3),
        ("Name,Points,Players,,\n,,2,3,4\nHut,5,1,2,3\n", [[1, 5], [2, 5], [3, 5]]),
        ("Name,Points,Players\nHut,5,\nHut,5,3+\nHut,5,2-3\n", [[2, 5], [3, 5], [2, 5]]),
        ("Name,Qty,Points,2p,3p,4p\nHut,2,5,,x,yes\nMill,1,1,x,x,-\n", [[0, 5], [2, 5], [2, 5]]),
        ("Name,Points,Solo,Player\nHut,5,no,4\n", [[1, 5]] * 3),
        ("Name,Points,Min. players\nHut,5,2\nHut,5,4\n", [[1, 5], [1, 5], [2, 5]]),
    ],
)
def test_counts_and_values_follow_the_table_size(cells, text, expected):
    sizes = [replace(POINTS, seats=seats) for seats in (2, 3, 4)]
    assert [cells(text, one, "count", "points")["Hut"] for one in sizes] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,2p,3p,Points\nHut,1,2,5\n", "none is for 4"),
        (
            "Name,3+ players,4+ players,Points\nHut,1,2,5\n",
            "could both be the count at a table of 4",
        ),
        ("Name,Count,4 players,Points\nHut,3,1,5\n", "could both be the count"),
        ("Name,Players,Points\nHut,3,5\n", "with 3 players or more, or only with 3?"),
    ],
)
def test_a_table_size_that_could_mean_two_things_is_asked_about(refusal, text, cause):
    assert cause in refusal(text, schema=replace(POINTS, seats=4))


@pytest.mark.parametrize(
    "cell",
    ["2W 1S", "2w1s", "WWS", "W2 S1", "2 wood + stone", "wood: 2; stone: 1", "Wood x2, 1 Stones",
     "{W}{W}{S}", "2x wood and stone", "wood wood stone 0 iron ore"],
)  # fmt: skip
def test_a_cost_in_one_cell_needs_no_parser(cells, cell):
    found = cells(f'Name,Cost\nHut,"{cell}"\nField,\nWell,free\n', COST, "cost")
    assert [list(one.values()) for (one,) in found.values()] == [[2, 1, 0], [0] * 3, [0] * 3]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("2Q", "'Q' is unknown"), ("3", "does not say of what"), ("W/S", "'/' has no meaning"),
     ("2WS", "each letter"), ("1.5 wood", "not a whole number"), ("#REF!", "spreadsheet error")],
)  # fmt: skip
def test_a_cost_that_is_unclear_is_refused(refusal, cell, cause):
    assert cause in refusal(f"Name,Cost\nHut,{cell}\n", schema=COST)


def test_a_fault_in_many_costs_is_said_once(refusal):
    message = refusal("Name,Cost\nA,W\nB,1Q\nC,2Q\nD,3Q\n", schema=COST)
    assert "3 rows, such as row 3 ('B'), column 'cost'" in message


def test_a_letter_that_two_resources_share_is_asked_about(refusal):
    assert "could be wheat or wool" in refusal(
        "Name,Cost\nHut,2W\n", schema=schema(cost=dict[Crop, int])
    )


@pytest.mark.parametrize(
    ("change", "cost"),
    [
        ({"Hut.cost.wood": 5}, [5, 1, 0]),
        ({"Hut.stone": 0}, [2, 0, 0]),
        ({"Hut.cost": "I"}, [0, 0, 1]),
    ],
)
def test_set_reaches_each_part_of_a_cost(change, cost):
    deck = change_cells(read_deck([{"name": "Hut", "cost": "2W 1S"}], COST), COST, change)
    assert list(fields_of(deck.rows[0], COST, {})["cost"].values()) == cost


BY_NAME = {row["name"]: {key: row[key] for key in list(row)[1:]} for row in ROWS}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(ROWS)),
        ("a.txt", json.dumps({"version": 2, "deck": {"cards": ROWS}}, indent=2)),
        ("a.json", json.dumps(BY_NAME)),
        (
            "a.json",
            json.dumps(
                {"main": {n: r["count"] for n, r in BY_NAME.items()}, "sideboard": {"Nap": 1}}
            ),
        ),
        ("a.jsonl", "\n".join(map(json.dumps, ROWS))),
        ("a.yml", "Base set:\n" + "".join(f"  - {json.dumps(row)}\n" for row in ROWS)),
        ("a.toml", "".join(f'[[cards]]\nname = "{r["name"]}"\nQty = {r["count"]}\n' for r in ROWS)),
    ],
)
def test_lists_of_entries_are_read(read, name, text):
    assert read(text, name).rows == ROWS


def test_yaml_keeps_its_words_and_nests_a_cost(cells):
    text = "- &a {name: No, cost: {wood: 010}}\n- {<<: *a, name: 1.10}\n- {name: Off, cost: {}}\n"
    found = cells(text, COST, "cost", name="a.yaml")
    assert {name: one[Resource.WOOD] for name, (one,) in found.items()} == {
        "No": 10,
        "1.10": 10,
        "Off": 0,
    }


def test_one_list_may_give_a_cost_in_several_ways(cells):
    entries = [
        {"name": "A", "cost": {"wood": 2}},
        {"name": "B", "cost": ["wood", "wood"]},
        {"name": "C", "cost": "2W"},
    ]
    found = cells(json.dumps(entries), COST, "cost", name="a.json")
    assert [one[Resource.WOOD] for (one,) in found.values()] == [2, 2, 2]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[{"name": "Nap",}]', "not valid JSON: Expecting property name"),
        ("a.json", '{"Nap": 1, "Nap": 2}', "'Nap' is given twice"),
        ("a.yml", "Nap: 1\nNap: 2\n", "'Nap' is given twice"),
        ("a.yml", "- name: Nap\n count: 2\n", "line 2"),
        ("a.yml", "just words", "holds no list of entries"),
        (
            "a.json",
            '[{"name": "Nap", "count": 1}, {"name": "Nap", "count": -1}]',
            "entry 2 ('Nap')",
        ),
        ("a.json", '[{"name": "Nap", "count": [[1]]}]', "nothing deeper"),
        ("a.json", '{"ObjectStates": []}', "Tabletop Simulator"),
        ("a.cod", '<?xml version="1.0"?>\n<cockatrice_deck version="1">', "a Cockatrice file"),
        ("a.o8d", '<?xml version="1.0"?><deck game="a">', "an OCTGN deck"),
        ("a.xml", "<cards>\n<card>Nap</card></cards>", "an XML file"),
        ("a.xls", "<html><table>", "an HTML page"),
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        ("a.docx", zipped({"word/document.xml": ""}), "a Word document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_broken_entries_and_foreign_formats_are_refused_by_name(refusal, name, content, cause):
    assert cause in refusal(content, name)


def test_a_stray_word_is_asked_about(read, refusal):
    plain, text = schema(clan=str), "Name,Clan\nA,marsh\nB,marsh\nC,{}\nD,Age 1\nE,Age 1\nF,Age 2\n"
    lists = with_list_columns(plain, "clan")
    assert "row 4 ('C'), column 'clan': is 'marsh.' meant" in refusal(
        text.format("marsh."), schema=lists
    )
    for columns, word in [(lists, "marhs"), (plain, "marsh.")]:
        (doubt,) = read(text.format(word), schema=columns).doubts
        assert f"is {word!r} meant to be 'marsh'?" in doubt
    assert not read(text.format("Marsh"), schema=lists).doubts


def test_a_lone_name_among_the_cards_is_doubted_but_a_heading_is_not(read):
    assert "only a name" in read(CSV.replace("Nap,", "Zed\nNap,"), known=None).doubts[0]
    assert not read(CSV.replace("Nap,", "\nTricks\nNap,"), known=None).doubts


class Pair(NamedTuple):
    wood: int
    stone: int


def test_an_authors_parse_and_check_never_give_a_traceback(cells, refusal):
    def pair(text):
        return Pair(*({"W": 1, "S": 2}[letter] for letter in text))

    columns = schema(cost=(Pair, eh.column(Pair(0, 0), parse=pair)))
    assert cells("Name,Qty,Cost\nA,1,WS\nB,1,\n", columns, "cost") == {"A": [(1, 2)], "B": [(0, 0)]}
    message = refusal("Name,Cost\nA,WS\nB,WX\n", schema=columns)
    assert "row 3 ('B'), column 'cost'" in message
    assert f"{__file__}, line {pair.__code__.co_firstlineno + 1}: KeyError: 'X'" in message

    class Card(eh.GameCard):
        points: int

        def is_fair(self):
            return 10 / self.points > 1

        def check(self):
            assert self.is_fair()

    message = refusal("Name,Points\nA,1\nB,0\nC,20\n", schema=schema_of(Card, NO_LANGUAGE, {}))
    assert "has 2 faults" in message
    assert "ZeroDivisionError" in message
    assert "assert self.is_fair()" in message
