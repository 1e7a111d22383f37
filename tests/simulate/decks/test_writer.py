import zipfile
from pathlib import Path

import pytest
from sample_deck import CSV, EVERY_KIND, OWN, SCHEMA

from simulate.decks import read_deck, read_grids, write_deck
from simulate.errors import InputError

NAMES = [
    *("None", "NA", "007", "1e3", "TRUE", "Total", "'Total", "name", "# 1", "---"),
    *("=1+1", "'=1+1", '="x"', "+1", "-", "@home", "{=A1}", "'Tis", "http://a.b"),
    *("<b>B</b> & co", "<r>x</r>", "_x0041_", "$5 or $10", "ウイルス", 'A, "b"; c|d'),
]
ODD = read_deck([{"name": name, "count": 1} for name in NAMES], EVERY_KIND)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_odd_names_read_back_unchanged(tmp_path, suffix):
    path = tmp_path / f"new folder/é{suffix}"
    write_deck(ODD, EVERY_KIND, path)
    deck = read_deck(path, EVERY_KIND)
    assert [row["name"] for row in deck.rows] == NAMES
    assert deck.rows == ODD.rows


def test_no_formula_is_live(tmp_path):
    write_deck(ODD, EVERY_KIND, tmp_path / "a.csv")
    cells = [cell for row in read_grids(tmp_path / "a.csv")[0].rows for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    write_deck(ODD, EVERY_KIND, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        xml = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"hyperlink" not in xml


def test_a_written_sheet_looks_like_the_original_and_keeps_spare_cards(tmp_path, read):
    text = CSV + "Idea,0,gain,9\n"
    write_deck(read(text), SCHEMA, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig") == text


def test_a_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("precious")
    with pytest.raises(InputError, match="--force"):
        write_deck(OWN, SCHEMA, path)
    assert path.read_text() == "precious"
    write_deck(OWN, SCHEMA, path, force=True)
    assert read_deck(path, SCHEMA).rows == OWN.rows


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def fill_disk(self, data):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    path = tmp_path / "mine.csv"
    path.write_text("precious")
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(InputError, match="No space left"):
        write_deck(OWN, SCHEMA, path, force=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.tsv or \.xlsx"):
        write_deck(OWN, SCHEMA, tmp_path / "deck.ods")
