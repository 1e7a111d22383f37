"""Whatever the reader is given, it gives a right deck or an InputError."""

import csv
import io
import json
import zipfile
from contextlib import suppress

from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from sample_deck import CSV, EVERY_KIND, OWN, SCHEMA, ods, xlsx, zipped

from simulate.decks import MAX_CARDS, change_cells, read_deck, write_deck
from simulate.errors import InputError

seeded = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

WORDS = ["name", "count", "effect", "amount", "deck", "#", "Total", "Nap", "gain", "steal", "x"]
pieces = st.sampled_from([*WORDS, *"0125,;\t\n\r\"'=+-.( ", "1.000", "1e9"]) | st.characters(
    codec="utf-8"
)
texts = st.lists(pieces, max_size=5).map("".join)
cards = st.fixed_dictionaries(
    {
        "name": texts.filter(str.strip),
        "count": st.integers(1, 9),
        "effect": st.sampled_from([None, "gain", "skip_turn"]),
        "amount": st.none() | st.integers(-(10**9), 10**9),
        "chance": st.none() | st.floats(-1e6, 1e6).map(lambda number: round(number, 6)),
        "rare": st.none() | st.booleans(),
        "terms": st.sampled_from([None, "+1 point; -2 bits", "-1 card"]),
        "story": st.none() | texts,
        "deck": st.sampled_from([None, "Events"]),
    }
)


def assert_sound(deck):
    names = [row["name"] for row in deck.rows]
    assert all(names)
    assert len(set(names)) == len(names)
    assert 0 < sum(row["count"] for row in deck.rows) <= MAX_CARDS
    assert read_deck(json.loads(json.dumps(deck.rows)), SCHEMA).rows == deck.rows


@seeded
@given(st.lists(cards, min_size=1, max_size=4), st.sampled_from([".csv", ".tsv", ".xlsx"]))
def test_any_deck_reads_back_as_written(tmp_path, rows, suffix):
    try:
        deck = read_deck(rows, EVERY_KIND)
    except InputError:
        reject()
    write_deck(deck, EVERY_KIND, tmp_path / f"a{suffix}", force=True)
    assert read_deck(tmp_path / f"a{suffix}", EVERY_KIND).rows == deck.rows


@seeded
@given(
    order=st.permutations(["name", "count", "effect", "amount", "art"]),
    art=st.text(st.sampled_from('ab,;|\t\n" é')),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\r\n", "\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    title=st.sampled_from(["", "My game", "Cards, v2; draft"]),
)
def test_any_mix_of_habits_gives_the_same_deck(
    read, order, art, delimiter, quoting, ending, encoding, title
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerows(
        [[title], order, *([row.get(name, art) for name in order] for row in OWN.rows)]
    )
    assert read(text.getvalue().encode(encoding)).rows == OWN.rows


@seeded
@given(
    st.sampled_from([CSV, "5 Café 1\n2x Mr. Fox\nNap\n", "name,count\nNap,2\n", ""]),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 6), texts), max_size=4),
)
def test_a_mangled_sheet_is_read_soundly_or_refused(read, text, edits):
    for place, length, new in edits:
        text = text[:place] + new + text[place + length :]
    try:
        deck = read(text)
    except InputError as error:
        assert "cards.csv" in str(error)
    else:
        assert_sound(deck)


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"]), st.binary())
def test_any_bytes_are_read_or_refused(read, start, rest):
    with suppress(InputError):
        read(start + rest)


@seeded
@given(st.sampled_from([xlsx, ods]), st.integers(0, 10**6), st.integers(0, 4), texts)
def test_a_damaged_workbook_is_read_or_refused(read, make, place, length, new):
    with zipfile.ZipFile(io.BytesIO(make())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "content.xml" if make is ods else "xl/worksheets/sheet1.xml"
    place %= len(parts[name])
    parts[name] = parts[name][:place] + new.encode() + parts[name][place + length :]
    with suppress(InputError):
        read(zipped(parts))


@seeded
@given(
    st.dictionaries(
        st.sampled_from(["Nap.count", "Nap.name", "Mr. Fox.amount", "nap.effect"]) | texts,
        texts | st.integers() | st.floats() | st.none(),
        max_size=2,
    )
)
def test_any_change_is_made_soundly_or_refused(changes):
    try:
        deck = change_cells(OWN, SCHEMA, changes)
    except InputError:
        return
    assert len(deck.rows) == len(OWN.rows)
    assert_sound(deck)
