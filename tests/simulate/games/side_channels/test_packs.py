import re

import pytest
import xlsxwriter

from simulate.errors import InputError
from simulate.games.side_channels.packs import Pack, board_language, parse_packs, sure_cards


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return write


def cards(text):
    (pack,) = parse_packs(text)
    return pack.cards


def test_odds_are_capacity_times_multiplier(save):
    save("my-words.txt", "dog\ncat\nowl\nbee\n")
    packs = parse_packs("english*2, my-words.txt * 0.5,times,players:Ann+Ben Lee*3,german*0,")
    assert [(pack.name, pack.odds) for pack in packs] == [
        ("english", 800),
        ("my-words.txt", 2),
        ("times", 48),
        ("players", 6),
    ]
    assert packs[3].cards == ("Ann", "Ben Lee")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("englsh", "Unknown pack 'englsh'. Did you mean 'english'?"),
        ("english,nowhere.txt", "no file nowhere.txt"),
        *[(f"english*{bad}", f"multiplier in the pack 'english*{bad}'") for bad in ("x", "", "-1")],
        *[(f"english*{bad}", "must be a number from 0") for bad in ("nan", "inf", "1e308")],
        ("english*0", "no pack with a multiplier above 0"),
        ("english*1,5", "write a multiplier as *0.5"),
        ("", "no pack"),
        ("english,English*2", "'english' is listed twice"),
        ("players", "needs their names"),
        ("mine.py", "needs a function's name"),
        ("mine.py:planets", "no file mine.py"),
    ],
)
def test_bad_packs_are_refused_by_name(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_packs(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_word_list_is_read_as_people_save_it(save, encoding, newline):
    lines = ["", "Null", " Käse ", "", "NA", "KÄSE", "salt, pepper", "007", "\xa0", '"hi"', "#1"]
    name = save("words.txt", newline.join(lines), encoding)
    assert cards(name) == ("Null", "Käse", "NA", "salt, pepper", "007", '"hi"', "#1")


@pytest.mark.parametrize(
    "text",
    [
        'word\nNull\n"salt, pepper"\nname\n',
        "Null\nsalt, pepper\nname\n",
        "Word\nNull\nsalt, pepper\nname\n",
        "My pack\n\nWord\nNull\nsalt, pepper\nname\n",
        "sep=,\nword\nNull\nsalt, pepper\nname\n",
        "```csv\n# Exported: today\nword\nNull\nsalt, pepper\nname\n```\n",
        "Null;\nsalt, pepper;\n;\nname;\n",
        '1,Null\n2,"salt, pepper"\n3,name\n',
        "My pack;\nNote;Wort\neasy;Null\n;salt, pepper\nhard;name\n",
    ],
)
def test_the_column_of_cards_is_found_in_a_sheet(save, text):
    assert cards(save("words.csv", text)) == ("Null", "salt, pepper", "name")


def test_a_text_file_has_no_heading(save):
    assert cards(save("words.txt", "Word\nCard\n")) == ("Word", "Card")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("words.txt", "\n \n", "words.txt has no words"),
        ("words.csv", "word\n", "no words under its heading"),
        ("words.csv", "word,uses\ndog,2\ncat,3\nTotal,5\n", "row of totals"),
        ("words.csv", "dog,Hund\ncat,Katze\n", "several columns"),
        ("words.txt", "dog\n\nca\x1bt\n", "words.txt, line 3: .* control character"),
        ("words.txt", "dog, " * 100, "line 1: .* longer than 200"),
        ("words.txt", "\n".join(map(str, range(4097))), "4,097 words"),
    ],
    ids=range(7),
)
def test_a_doubtful_word_list_is_refused(save, name, text, message):
    with pytest.raises(InputError, match=message):
        parse_packs(save(name, text))


def test_a_workbook_of_several_sheets_needs_one_named():
    with xlsxwriter.Workbook("words.xlsx") as book:
        book.add_worksheet("Pets").write_column("B2", ["Card", "Null", "", 1984, "dog"])
        book.add_worksheet("Food").write_column("A1", ["egg"])
    assert cards("words.xlsx:Pets*2") == ("Null", "1984", "dog")
    with pytest.raises(InputError, match="several sheets: 'Pets', 'Food'"):
        parse_packs("words.xlsx")


def test_a_function_gives_its_pool_and_states_its_capacity(save):
    save("mine.py", "def planets():\n    return {'Venus', 'Mars', 'Saturn'}\nplanets.capacity = 2")
    assert parse_packs("mine.py:planets*5") == (
        Pack("mine.py:planets", ("Mars", "Saturn", "Venus"), 2, 5.0),
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("planet = list", "no function 'planets'. Did you mean 'planet'"),
        ("def planets(:", "SyntaxError"),
        ("planets = lambda: 1 / 0", "ZeroDivisionError"),
        ("planets = lambda: 'Mars'", "not a list of cards"),
        ("planets = lambda: ['Mars', 4]", "4 is not a string"),
        ("planets = list", "returned no cards"),
        ("pool = ['a', 'b']\nplanets = lambda: [pool.pop()]", "other cards on each call"),
        ("planets = lambda: ['Mars']\nplanets.capacity = 2", "capacity .* from 1 to the 1"),
        ("planets = lambda: ['Mars']\nplanets.capacity = '1'", "not a whole number"),
    ],
)
def test_a_faulty_function_is_refused(save, source, message):
    with pytest.raises(InputError, match=message):
        parse_packs(save("mine.py", source) + ":planets")


def test_shared_words_and_capacities_limit_the_board():
    static = Pack("static", ("a", "b", "c"), 3)
    assert sure_cards([static, Pack("other", ("A", "d"), 2)]) == 4
    assert sure_cards([static, Pack("dynamic", ("x", "y", "z"), 2)]) == 5
    assert sure_cards([static, Pack("dynamic", ("a", "b", "z"), 2)]) == 3


def test_the_language_follows_from_the_packs(save):
    save("de.txt", "Hund\nHotel\nGrünkohl\n")
    save("en.txt", "dog\nHotel\ngift\n")
    expected = {
        "times": "english",
        "times*100,german,players:Ann*1000": "german",
        "english,german*2": "german",
        "english*2,german": "english",
        "de.txt": "german",
        "en.txt": "english",
        "english,de.txt": "english",
    }
    assert {text: board_language(parse_packs(text)) for text in expected} == expected
