import io
import zipfile

import pytest
import xlwt
from sample_deck import CSV, ROWS, TABLE, ods, ods_row, xlsx, zipped


def xls(edit=lambda sheet: None):
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Deck", cell_overwrite_ok=True)
    for row, cells in enumerate(TABLE):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    edit(sheet)
    book.save(data)
    return data.getvalue()


def test_the_old_xls_format_shows_its_errors_and_hidden_rows(read, refusal):
    assert read(xls(), "a.xls").rows == ROWS
    message = refusal(xls(lambda sheet: sheet.row(2).set_cell_error(3, "#DIV/0!")), "a.xls")
    assert "row 3" in message
    assert "spreadsheet error #DIV/0!" in message
    deck = read(xls(lambda sheet: setattr(sheet.row(2), "hidden", True)), "a.xls")
    assert "Hidden rows were read like the others: 3." in deck.doubts[0]


def test_the_one_sheet_with_the_right_columns_is_found(read):
    stock = [["name", "count"], ["Sleeves", 50]]
    deck = read(xlsx(Notes=[["Print it"]], Stock=stock, Blank=TABLE[:1], Deck=TABLE), "a.xlsx")
    assert deck.rows == ROWS
    assert deck.notes == ("Read the sheet 'Deck', and skipped: 'Notes', 'Stock', 'Blank'.",)


def test_several_decks_need_a_choice(read, refusal):
    book = xlsx(Old=TABLE[:2], New=TABLE)
    assert "'Old', 'New'. Pick one with --sheet" in refusal(book)
    assert read(book, sheet="new").rows == ROWS
    assert "Did you mean 'New'?" in refusal(book, sheet="Neww")
    assert "no sheet 'New'" in refusal(CSV, sheet="New")


def test_several_sheets_are_joined_in_the_order_given(read):
    late = [["Card", "Qty"], ["Mr. Fox", 2], ["Nap", 4], ["Café 1", 1]]
    book = xlsx(Late=late, Old=TABLE, Early=[TABLE[0], ["Café 1", 4, "gain", 1]])
    deck = read(book, sheet=["Early", "late", "Early"])
    assert deck.rows == ROWS
    assert "Sheet 'Late': Read column B ('Qty') as the count." in deck.notes


def test_joined_sheets_must_agree_and_hold_cards(refusal):
    book = xlsx(A=TABLE, B=[TABLE[0], ["Nap", 1, "steal"]], C=[])
    assert "sheets 'A' and 'B' give this card two meanings" in refusal(book, sheet=["A", "B"])
    assert "sheet 'C' is empty" in refusal(book, sheet=["A", "C"])


def test_a_sheet_called_sideboard_gives_way(read):
    assert read(xlsx(Sideboard=TABLE[:2], Main=TABLE)).rows == ROWS


def test_formatting_far_from_the_cards_does_not_count(read):
    def format_far_cell(sheet):
        sheet.write_blank("XFD9999", None, sheet.default_url_format)

    assert read(xlsx(format_far_cell)).rows == ROWS


def edited(book, *changes):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def test_strict_xlsx_is_read(read):
    changes = [
        (f"schemas.openxmlformats.org/{part}/2006/", f"purl.oclc.org/ooxml/{part}/")
        for part in ("spreadsheetml", "officeDocument")
    ]
    assert read(edited(xlsx(), *changes)).rows == ROWS


def test_a_workbook_that_understates_its_size_is_read_whole(read):
    assert read(edited(xlsx(), ('ref="A1:D4"', 'ref="A1:B2"'))).rows == ROWS


def test_a_hidden_sheet_gives_way(read):
    assert read(xlsx(lambda sheet: sheet.hide(), New=TABLE, Old=TABLE[:2])).rows == ROWS


def test_hidden_rows_are_read_and_told(read):
    deck = read(xlsx(lambda sheet: sheet.set_row(2, options={"hidden": True})))
    assert deck.rows == ROWS
    assert deck.notes == ("Hidden rows were read like the others: 3.",)


def test_rows_keep_their_numbers_when_the_table_starts_lower(refusal):
    table = [[], [], *([None, *row] for row in TABLE), [None, "Odd", 1, "stael"]]
    assert "sheet 'Deck', row 7 ('Odd')" in refusal(xlsx(Deck=table))


def test_a_merged_cell_holds_for_each_card_beside_it(read):
    table = [*TABLE[:2], ["A", 1, "steal"], ["B", 1, "steal"]]
    deck = read(xlsx(lambda sheet: sheet.merge_range("D3:D4", 7), Deck=table))
    assert [row["amount"] for row in deck.rows] == [1, 7, 7]


def test_a_formula_gives_its_saved_result(read):
    assert read(xlsx(lambda sheet: sheet.write_formula("B2", "=2+3", None, 5))).rows == ROWS


@pytest.mark.parametrize(
    ("result", "cause"),
    [("#REF!", "error #REF!"), ("", "without its result"), (0, "without its result")],
)
def test_a_formula_without_a_result_is_not_an_empty_cell(refusal, result, cause):
    message = refusal(xlsx(lambda sheet: sheet.write_formula("D3", "=1+2", None, result)))
    assert "row 3 ('Mr. Fox'), column 'amount'" in message
    assert cause in message


def test_ods_is_read_despite_its_million_empty_rows(read):
    padding = '<table:table-cell table:number-columns-repeated="16384"/>'
    assert read(ods(ods_row([padding], 'table:number-rows-repeated="1048572"'))).rows == ROWS


def test_a_linked_name_in_ods_is_its_text(read):
    link = '<table:table-cell office:value-type="string"><text:p>Old <text:a>Owl</text:a></text:p>'
    deck = read(ods(ods_row([link + "</table:table-cell>", 1, "steal"])))
    assert deck.rows[-1]["name"] == "Old Owl"


def test_ods_errors_and_merged_cells_are_seen(read, refusal):
    error = (
        '<table:table-cell office:value-type="string" office:string-value="" '
        'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
    )
    assert "error #DIV/0!" in refusal(ods(ods_row(["A", 1, "steal", error])))
    merged = (
        '<table:table-cell office:value-type="float" office:value="7" '
        'table:number-rows-spanned="2"/>'
    )
    deck = read(ods(ods_row(["A", 1, "steal", merged]), ods_row(["B", 1, "steal"])))
    assert deck.rows[-1]["amount"] == 7


@pytest.mark.parametrize(
    "make",
    [
        lambda: xlsx(lambda sheet: sheet.write("XFD1048576", "stray")),
        lambda: edited(xlsx(lambda sheet: sheet.merge_range("F1:F2", "")), ("F2", "XFD1048576")),
        lambda: ods(ods_row(["A", 1], 'table:number-rows-repeated="999999999"')),
        lambda: zipped({"xl/workbook.xml": " " * (33 << 20)}),
        lambda: xls(lambda sheet: sheet.write(65535, 255, "stray")),
    ],
    ids=["far cell", "vast merged cell", "repeated row", "zip bomb", "far cell in XLS"],
)
def test_a_small_file_that_would_fill_memory_is_refused(refusal, make):
    assert "too large" in refusal(make())


def test_other_archives_and_damaged_ones_are_refused(refusal):
    assert "Export it as XLSX or CSV" in refusal(zipped({"Index/Document.iwa": "x"}), "a.numbers")
    assert "damaged" in refusal(xlsx()[:2000], "a.xlsx")
