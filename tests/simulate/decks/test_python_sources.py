import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from sample_deck import CSV, OWN, ROWS, SCHEMA, Effect

from simulate.decks import change_cells, read_deck
from simulate.errors import InputError


@pytest.mark.parametrize(
    "shape",
    [
        lambda frame: frame,
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.set_index("name"),
        lambda frame: frame.set_index("name").rename_axis(None),
        lambda frame: frame.astype({"effect": "category", "amount": "float32"}),
        lambda frame: frame[["name", "count"]],
    ],
)
def test_a_dataframe_gives_the_same_plain_rows(shape):
    deck = read_deck(shape(pd.read_csv(io.StringIO(CSV))), SCHEMA, known=OWN)
    assert json.dumps(deck.rows) == json.dumps(ROWS)


def test_a_name_that_pandas_dropped_is_explained():
    with pytest.raises(InputError, match="keep_default_na"):
        read_deck(pd.read_csv(io.StringIO(CSV.replace("Nap", "NA"))), SCHEMA)


def test_saved_rows_come_back_as_they_were_even_with_a_count_of_zero():
    changed = change_cells(OWN, SCHEMA, {"Mr. Fox.count": 0})
    assert read_deck(json.loads(json.dumps(changed.rows)), SCHEMA).rows == changed.rows
    assert read_deck(changed, SCHEMA) == changed


def test_rows_may_hold_the_games_own_enums():
    rows = [{"name": "Nap", "count": 4, "effect": Effect.SKIP_TURN}]
    assert read_deck(rows, SCHEMA).rows == ROWS[2:]


@pytest.mark.parametrize("source", [5, None, ["Nap"], [], [{"count": 1}], {"Nap": 1}])
def test_other_objects_are_refused(source):
    with pytest.raises(InputError):
        read_deck(source, SCHEMA)


def test_reading_a_csv_file_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.csv").write_text("name,count\nA,1\n")
    script = (
        "import sys; from simulate.decks import Schema, read_deck;"
        "read_deck(sys.argv[1], Schema(()));"
        "print({'pandas', 'openpyxl', 'odfdo', 'python_calamine', 'xlsxwriter'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.csv"], text=True)
    assert output.strip() == "set()"
