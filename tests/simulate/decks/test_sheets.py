import pytest
from sample_deck import CSV, EVERY_KIND, HEADER, OWN, ROWS, SCHEMA

from simulate.decks import Column, Schema, decode, read_counts, read_deck, read_grids
from simulate.errors import InputError

BODY = CSV.removeprefix(HEADER)
LIST = "5 Café 1\n2 Mr. Fox\n4 Nap\n"
ROW_PER_COPY = "Café 1,gain,1\n" * 5 + "Mr. Fox,steal,3\n" * 2 + "Nap,skip_turn,\n" * 4

# Each way of saving the deck, and what the designer is told of it.
SAME = {
    "plain": (CSV, None),
    "old Mac line ends": (CSV.replace("\n", "\r"), None),
    "tabs in a .csv": (CSV.replace(",", "\t"), None),
    "UTF-16": (CSV.encode("utf-16"), None),
    "UTF-16 unmarked": (CSV.encode("utf-16-le"), None),
    "UTF-16 big-endian": (CSV.encode("utf-16-be"), None),
    "Windows": (CSV.encode("cp1252"), "Windows-1252"),
    "decomposed accents": (CSV.replace("é", "e\u0301"), None),
    "stray spaces": (CSV.replace(",", " ,\xa0").replace("Mr. ", "Mr.  "), None),
    "padded quotes": (CSV.replace("Nap,", ' "Nap" ,'), None),
    "other case": (CSV.replace("skip_turn", "Skip Turn").replace("count", "COUNT"), None),
    "dash for nothing": (CSV.replace("turn,", "turn,–"), None),
    "short last row": (CSV.replace("turn,", "turn"), None),
    "times sign": (CSV.replace(",5,", ",5x,").replace(",2,", ",×2,"), None),
    "decimal commas": (
        "\ufeffMy game;;\n;;\n" + CSV.replace(",", ";").replace(";5;", ";5,0;"),
        "row 1 ('My game')",
    ),
    "lines saved as cells": ("".join(f'"{x}"\n' for x in CSV.splitlines()), "split at ','"),
    "remark": (CSV + "# so, then, that, is, all\n", "row 5 ('# so')"),
    "sep line": ("sep=;\n" + CSV.replace(",", ";"), "row 1"),
    "title like a heading": ("Cards\n" + CSV, "row 1"),
    "Markdown": (
        "".join(f"| {x.replace(',', ' | ')} |\n" for x in [HEADER[:-1], "---,---,---,---"])
        + "".join(f"| {x.replace(',', ' | ')} |\n" for x in BODY.splitlines()),
        "row 2",
    ),
    "total": (CSV + "Total,11,,4\n", "totals: row 5"),
    "wrong total": (CSV + "TOTAL:,12,,\n", "come to 11"),
    "bare sum": (CSV + ",11,,\n", "totals: row 5"),
    "subtotals": (CSV.replace("Mr.", "Food total,5,,\nMr.") + "Tricks total,6\n", "row 6"),
    "sections": (CSV.replace("Mr.", "\nTricks,,,\nMr."), "row 4 ('Tricks')"),
    "section named as its card": (CSV.replace("Nap,", "Nap\nNap,"), "row 4 ('Nap')"),
    "header again": (CSV.replace("Nap", "Rest,count,effect,amount\nNap"), "repeated headers"),
    "template rows": (CSV + ",0,,\n", "row 5"),
    "unused card": (CSV + "Idea,0,gain,9\n", "count of 0"),
    "unfinished card": (CSV + "Idea,0,???,\n", "unfinished"),
    "split rows": (CSV.replace("Nap,4", "Nap,1") + "Nap,3,skip_turn,\n", "Added up"),
    "row per copy": ("Name,Effect,Amount,,\n" + ROW_PER_COPY, "each row is one copy"),
    "row per numbered copy": (
        "#,name,effect,amount\n"
        + "".join(f"{n},{x}\n" for n, x in enumerate(ROW_PER_COPY.splitlines(), 1)),
        "Ignored column A ('#')",
    ),
    "other order, other columns": (
        'Art,Effect,Card Name,Copies,Amount (coins)\n"a,\nb",gain,Café 1,5,1\n'
        ",steal,Mr. Fox,2,3\n,skip_turn,Nap,4\n",
        "Ignored column A ('Art')",
    ),
    "names and counts": ("Qty,Card\n5,café 1\n2,Mr. Fox\n4,NAP\n", "game's own card"),
    "names alone": ("name\n" + "Café 1\n" * 5 + "Mr. Fox\n" * 2 + "Nap\n" * 4, "game's own card"),
    "list": ("# Mine\n5 Café 1\n2x Mr. Fox\n\nRest (4)\n- 4 x Nap // dull\n11 cards", "line 5"),
    "list, counts last": ("Cards\nCafé 1 x5\nMr. Fox (2)\nNap: 4\n", "list"),
    "list, two cells": ("Café 1,5\nMr. Fox,2\nNap,4\n", "list"),
    "list, sideboard": ("5 Café 1\n2 Mr. Fox\n4 Nap\nSideboard\n1 Nap\n", "sideboard"),
    **{
        heading: (f"Main deck (11 cards)\n{LIST}\n{heading}\n1 Nap\n", "the sideboard: line 7")
        for heading in (
            *("Sideboard (1 card)", "SIDEBOARD: 1", "// Side deck", "!side", "[SB]", "Side-board"),
            *("Maybeboard", "Sideboard against thieves", "1 card sideboard"),
        )
    },
    **{
        line: (f"{line}\n{LIST}", "the sideboard: line 1")
        for line in ("SB: 1 Nap", "SB 1 Dragon", "Sideboard: Nap", "1 Nap (SB)", "1 Nap # side")
    },
    "list, sideboard first": ("Side Deck:\n1 Nap\n\nDeck\n" + LIST, "the sideboard: line 2"),
    "sideboard section": (CSV + "Sideboard,1,,\nNap,1,skip_turn,\n", "the sideboard: row 6"),
    "sideboard section first": (
        f"{HEADER}Side deck\nNap,1,skip_turn,\nMain\n{BODY}",
        "the sideboard: row 3",
    ),
    "sideboard column": (
        "board,count,name\nmain,5,Café 1\nside,1,Nap\nmain,2,Mr. Fox\nmain,4,Nap\n",
        "the sideboard: row 3",
    ),
    "list, set codes": ("5 Café 1 (B21) 7\n2 Mr. Fox [BAS]\n4 Nap (bas) 9a *F*\n", "set codes"),
    "list, prose above": ("We played this on Friday, and liked it.\n\n" + LIST, "line 1 ('We"),
    "empty cell and its default": (CSV.replace("Nap,4", "Nap,3") + "Nap,1,skip_turn,0\n", "Added"),
    **{
        title: (CSV.replace("count", title), repr(title))
        for title in ("Qty", "Quantity", "Copies", "card-count", "Duplication", "#", "No.")
    },
    "@count": (CSV.replace("count", "@count"), None),
}


@pytest.mark.parametrize("way", SAME)
def test_every_way_of_saving_gives_the_same_deck_and_says_what_it_assumed(read, way):
    content, note = SAME[way]
    deck = read(content)
    assert [list(row.items()) for row in deck.rows] == [list(row.items()) for row in ROWS]
    assert note in " ".join(deck.notes) if note else not deck.notes


REFUSED = {
    "blank count": (CSV.replace(",2,", ",,"), "row 3 ('Mr. Fox'), column 'count'"),
    "card with no cells": (CSV.replace("Nap,4,skip_turn", "Nap,,"), "row 4 ('Nap')"),
    "typo": (CSV.replace("steal", "stael"), "'stael' is unknown. Did you mean 'steal'?"),
    "typo in a card named Sum": (CSV + "Sum,1,stael,1\n", "Did you mean 'steal'?"),
    "two meanings": (CSV + "Mr. Fox,1,steal,4\n", "column 'amount': rows 3 and 5"),
    "no header": (BODY, "no header row. Add a first row that names the columns."),
    "no name column": ("thing,count,deck\nNap,1,a\n", "no column 'name'"),
    "no effect column": ("name,count,amount\nNap,1,1\n", "no column 'effect'"),
    "misspelt optional column": (CSV.replace("amount", "amuont"), "D ('amuont') looks like it"),
    "count in another tongue": (CSV.replace("count", "Stück"), "B ('Stück') looks like it"),
    "effects under another heading": ("name,count,does\nNap,1,steal\n", "C ('does') looks like"),
    "two counts": ("name,qty,copies\nNap,1,2\n", "could both be the count"),
    "two tables side by side": ("name,count,,name,count\nNap,1,,Mr. Fox,1\n", "could both be"),
    "counts or numbers": ("no,name\n2,Nap\n2,Nap\n", "count the cards or number them"),
    "numbering that restarts": ("No.,name\n1,Nap\n2,Mr. Fox\n1,Café 1\n", "A ('No.') could count"),
    "counts that only rise": ("#,name\n2,Nap\n4,Mr. Fox\n6,Café 1\n", "A ('#') could count"),
    "unheaded counts": (",name,effect\n3,A,steal\n5,B,steal\n2,A,steal\n", "A looks like it"),
    "strange counts, one card twice": (
        "name,Stück,effect\n" + "".join(f"{name},2,steal\n" for name in "ABCDEA"),
        "B ('Stück') looks like it",
    ),
    "sideboard with no end": ("Sideboard\n1 Nap\n\n" + LIST, "Put the heading 'Deck' above"),
    "section after a sideboard": (
        CSV + "Sideboard\nNap,1,skip_turn,\nTricks\nZed,1,steal,1\n",
        "row 7 ('Tricks'): is this part of the sideboard",
    ),
    "header sorted down": (BODY + HEADER + "Zed,1,steal,1\n", "above the header"),
    "transposed": ("name,Nap,Mr. Fox\ncount,1,2\neffect,steal,steal\n", "Transpose"),
    "row check": (CSV.replace("gain,1", "gain,"), "row 2 ('Café 1'): a gain card needs"),
    "no name": (CSV.replace("Nap", ""), "row 4, column 'name'"),
    "half a card": (CSV.replace(",5,", ",2.5,"), "not a whole number"),
    "negative count": (CSV.replace(",5,", ",-1,"), "least allowed is 0"),
    "too high": (CSV.replace("gain,1", "gain,5001"), "most allowed is 5000"),
    "thousand or one": (CSV.replace("gain,1", "gain,1.000"), "Write 1000 or 1."),
    "superscript": (CSV.replace("gain,1", "gain,2²"), "not a whole number"),
    "unquoted decimal comma": (CSV.replace("gain,1", "gain,1,5"), "more cells than the header"),
    "another delimiter": (CSV + "Zed;1;steal;1\n", "row 5 ('Zed;1;steal;1'): the whole row"),
    "inch marks": (
        'name,count,effect,size\nA,1,steal,"5\nB,1,steal,6"\n',
        "row 2 ('A'): a stray quotation mark",
    ),
    "open quote": (CSV.replace("Mr.", '"Mr.'), "line 3: a cell opens with a quotation mark"),
    "error": (CSV.replace("steal,3", "steal,#REF!"), "spreadsheet error #REF!"),
    "escape code": (CSV.replace("Nap", "\x1b[2JNap"), r"'\x1b[2JNap' holds a control"),
    "list typo": ("5 Café 1\n2 Mr. Fax\n", "line 2 ('Mr. Fax'), column 'name'"),
    "list, bare typo": ("5 Café 1\nMr. Fax\n", "Did you mean 'Mr. Fox'?"),
    "list, new card": ("Nap (2)\nDragon (3)\n", "line 2"),
    "list, new bare card": ("2 Nap\nMr. Fox\nDragon\n", "line 3"),
    "header alone": (HEADER, "no cards to deal"),
    "empty": ("", "is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "cannot be read"),
    "one card too many": (CSV + "More,4086,steal,1\n", "4,096"),
    "endless rows": (HEADER + "Nap,1,steal,1\n" * 100_001, "too large"),
    "huge file": (b"x" * (9 << 20), "8 MB"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(refusal, fault):
    content, cause = REFUSED[fault]
    message = refusal(content)
    assert "cards.csv" in message
    assert cause in message


def test_all_faults_are_given_at_once_in_the_sheets_order(refusal):
    message = refusal(HEADER + 'A,1,steal,1\nA,1,steal,2\n"B\nb",x,gian,1\nC,,steal,1\n')
    places = [line.split(":")[0].strip() for line in message.splitlines()[1:]]
    assert places == [
        "row 3 ('A'), column 'amount'",
        "row 4 ('B b'), column 'count'",
        "row 4 ('B b'), column 'effect'",
        "row 5 ('C'), column 'count'",
    ]


def test_a_fault_that_every_row_shares_is_said_once(refusal):
    message = refusal(HEADER + "".join(f"Card {n},1,gain,{n} coins\n" for n in range(40)))
    assert message.endswith(
        "every row, such as row 2 ('Card 0'), column 'amount': '0 coins' is not a whole number."
    )


def test_a_fault_in_every_filled_cell_of_a_column_is_said_once(refusal):
    message = refusal(HEADER + "A,1,gain,$1\nB,1,steal,\nC,1,gain,$2\nD,1,gain,$3\n")
    assert message.endswith(
        "3 rows, such as row 2 ('A'), column 'amount': '$1' is not a whole number."
    )


def test_the_same_fault_in_some_rows_is_said_once_and_names_them_all(refusal):
    message = refusal(CSV + "A,1,stael,1\nB,1,stael,1\n")
    assert "row 5 ('A'), row 6 ('B'), column 'effect'" in message
    assert message.count("Did you mean") == 1


def test_a_game_with_no_columns_asks_a_new_card_only_for_its_count(refusal, read):
    game = {"schema": Schema(()), "known": read_deck([{"name": "Ace", "count": 1}], Schema(()))}
    assert refusal("2 Ace\nAce\nJack\n", **game).endswith("needs a count before its name.")
    assert read("2 Ace\nAce\n1 Jack\n", **game).rows[1] == {"name": "Jack", "count": 1}


@pytest.mark.parametrize("text", ["3 nap\nSB: 1 Nap\n", "Card,Qty,Why\nNAP,3,Rest\n"])
def test_a_players_list_gives_counts_of_the_games_own_cards_only(tmp_path, text):
    file = tmp_path / "list.txt"
    file.write_text(text)
    assert read_counts(file, OWN).rows == ({"name": "Nap", "count": 3},)
    file.write_text(text.replace("nap", "napp").replace("NAP", "napp"))
    with pytest.raises(InputError, match=r"no such card\. Did you mean 'Nap'\?$"):
        read_counts(file, OWN)


def test_a_last_block_without_a_heading_is_dealt_with_a_warning(read):
    deck = read(LIST + "\n1 Nap\n")
    assert deck.rows[-1]["count"] == 5
    assert "from line 5, could be a sideboard" in " ".join(deck.notes)
    for clear in (LIST + "\nMore:\n1 Nap\n", LIST.replace("\n", "\n\n")):
        assert "sideboard" not in " ".join(read(clear).notes)


@pytest.mark.parametrize(
    "text",
    [
        "name,count,effect\nA,,steal\nB,,steal\nC,,steal\n",
        "name,effect,art round\nA,steal,2\nB,steal,1\nC,steal,1\n",
        "name,effect,Victory Points\nA,steal,2\nB,steal,1\nC,steal,1\n",
    ],
)
def test_a_sheet_without_counts_has_one_of_each_card(read, text):
    deck = read(text)
    assert [row["count"] for row in deck.rows] == [1, 1, 1]
    assert "each row is one copy" in " ".join(deck.notes)


def test_quotation_marks_and_unicode_forms_do_not_make_another_card(read):
    deck = read(HEADER + "Fox's ﬁb,2,steal,1\nFox’s fib,1,steal,1\n")
    assert [(row["name"], row["count"]) for row in deck.rows] == [("Fox's ﬁb", 3)]
    assert read("3 Fox’s fib\n", known=deck).rows == deck.rows


def test_cards_and_decks_may_have_a_sideboards_words_in_their_names(read):
    deck = read("name,count,effect,deck\nSide deck\nSide,1,steal,Side deck\nDeck,1,steal,Main\n")
    assert [row["name"] for row in deck.rows] == ["Side", "Deck"]
    assert read("Side\nDeck\n1 Side\n", known=deck).rows[0]["count"] == 2


def test_the_largest_deck_is_read(read):
    deck = read(HEADER + "".join(f"Card {n},1,gain,{n}\n" for n in range(4096)))
    assert [row["amount"] for row in deck.rows] == list(range(4096))


def test_a_card_with_count_zero_is_spare(read):
    spare = read(CSV + "Idea,0,gain,9\nNap,0,steal,1\n").spare
    assert spare == ({"name": "Idea", "count": 0, "effect": "gain", "amount": 9},)


def test_a_card_may_be_called_total(read):
    assert read(CSV + "Total,11,gain,4\n").rows[-1]["name"] == "Total"


def test_a_total_that_also_sums_a_column_is_no_card(read):
    ranks = Schema((Column("rank", int),))
    deck = read("name,count,rank\nJ,1,1\nQ,1,2\nTotal,2,3\n", schema=ranks, known=None)
    assert [row["name"] for row in deck.rows] == ["J", "Q"]


def test_the_deck_column_is_kept_only_where_it_is_used(read):
    assert read(CSV.replace("amount", "amount,deck")).rows == ROWS
    deck = read("name,count,deck\nNap,1,Night\nMr. Fox,1,\n")
    assert [row["deck"] for row in deck.rows] == ["Night", None]
    assert "name no deck" in deck.notes[-1]


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("amount", "−3", -3),
        ("amount", "+3", 3),
        ("amount", "12 000", 12_000),
        ("amount", "1,200,000", 1_200_000),
        ("amount", "3.0000000000000004", 3),
        ("chance", "0,125", 0.125),
        ("chance", "1.234,5", 1234.5),
        ("chance", "7 %", 0.07),
        ("rare", "Yes", True),
        ("rare", "FALSE", False),
        ("terms", "'+1 point", "+1 point"),
        ("story", "'Tis", "'Tis"),
        ("story", "None", "None"),
    ],
)
def test_cells_are_read_as_people_type_them(read, column, cell, value):
    row = read(f"name;count;{column}\nA;1;{cell}\n", schema=EVERY_KIND).rows[0]
    assert (row[column], type(row[column])) == (value, type(value))


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("chance", "1.250", "could mean 1250 or 1.25"),
        ("chance", "1e999", "too large"),
        ("rare", "maybe", "neither yes nor no"),
        ("terms", "1 point", "does not start with a sign"),
    ],
)
def test_doubtful_cells_are_refused(refusal, column, cell, cause):
    assert cause in refusal(f"name;count;{column}\nA;1;{cell}\n", schema=EVERY_KIND)


def test_a_missing_file_gets_the_nearest_name(tmp_path):
    (tmp_path / "cards.csv").write_text(CSV, encoding="utf-8")
    with pytest.raises(InputError, match=r"Did you mean 'cards\.csv'"):
        read_deck(tmp_path / "card.csv", SCHEMA, known=OWN)
    with pytest.raises(InputError, match="folder"):
        read_deck(tmp_path, SCHEMA)


def test_raw_grids_split_a_csv_file_but_not_a_word_list(tmp_path):
    for name in ("words.csv", "words.txt"):
        (tmp_path / name).write_text("a;b, c\n\nd;e\n")
    assert read_grids(tmp_path / "words.csv")[0].rows == (("a", "b, c"), (), ("d", "e"))
    assert read_grids(tmp_path / "words.txt")[0].rows == (("a;b, c",), (), ("d;e",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_decode_gives_the_text_back(encoding):
    assert decode("ウイルス\n一つ\n".encode(encoding)) == "ウイルス\n一つ\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["§\n", "Bär\n", "Öl\nBär", "À¿¡ßØ,2\n×2,2\n"])
def test_even_a_few_odd_letters_are_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text
