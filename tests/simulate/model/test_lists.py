"""Players' own decks: where lists come from, and who is dealt which."""

import pickle
from collections import Counter
from dataclasses import replace

import cloudpickle
import pandas as pd
import pytest
from library_game import BY_COLUMNS, CARDS, GAME
from tabletop import Tabletop

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from simulate.decks import reader
from simulate.model.variant import Variant

FAST, SLOW = {"Ghoul": 4, "Guard": 2}, {"Lich": 3, "Monk": 2, "Guard": 1}
PLAIN = [{name: card[name] for name in ("name", "count", "power")} for card in CARDS]


def lists_of(variant):
    return {
        name: {row["name"]: count for row, count in zip(variant.rows, counts, strict=True) if count}
        for name, counts in variant.lists.items()
    }


def test_a_column_names_each_cards_list_and_neutral_cards_are_in_all():
    assert lists_of(Variant(GAME)) == {
        "grave": {"Ghoul": 3, "Lich": 2, "Guard": 1},
        "sun": {"Monk": 5, "Guard": 1},
    }


def test_columns_files_sheets_and_python_give_the_same_lists(tmp_path):
    (tmp_path / "fast.txt").write_text("4 Ghoul\n2x guard\nSideboard\n1 Lich\n")
    (tmp_path / "slow.csv").write_text("Card,Qty\nLich,3\nMonk,2\nGuard,1\n")
    with pd.ExcelWriter(tmp_path / "cards.xlsx") as book:
        pd.DataFrame(PLAIN).to_excel(book, sheet_name="cards", index=False)
        for name, counts in (("Fast", FAST), ("Slow", SLOW)):
            frame = pd.DataFrame(counts.items(), columns=["name", "count"])
            frame.to_excel(book, sheet_name=name, index=False)
    for game in (
        BY_COLUMNS,
        replace(GAME, deck=PLAIN, lists=[tmp_path / "fast.txt", tmp_path / "slow.csv"]),
        replace(BY_COLUMNS, deck=tmp_path / "cards.xlsx"),
        replace(GAME, deck=PLAIN, lists={"fast": ["Ghoul"] * 4 + ["Guard"] * 2, "slow": SLOW}),
    ):
        assert lists_of(Variant(game)) == {"fast": FAST, "slow": SLOW}
        assert lists_of(Variant(game, deck=PLAIN)) == {"fast": FAST, "slow": SLOW}


def test_a_cell_changes_one_list_and_a_count_changes_every_list_that_has_the_card():
    assert lists_of(Variant(BY_COLUMNS, None, {"Lich.fast": 1}))["fast"] == FAST | {"Lich": 1}
    assert lists_of(Variant(BY_COLUMNS, None, {"guard.count": 0, "Monk.count": 1})) == {
        "fast": {"Ghoul": 4},
        "slow": {"Lich": 3, "Monk": 1},
    }


def test_an_unknown_card_is_refused_with_its_row(tmp_path):
    (tmp_path / "mine.txt").write_text("4 Ghoul\n2 Gaurd\n")
    for lists in ([tmp_path / "mine.txt"], {"mine": {"Ghoul": 4, "Gaurd": 2}}):
        with pytest.raises(eh.InputError, match=r"(line|row) 2 \('Gaurd'\).*'Guard'"):
            Variant(GAME, lists=lists)


@pytest.mark.parametrize(
    ("options", "choices"),
    [
        ({}, [["grave", "sun"]] * 2),
        ({"lists": {"mine": FAST}}, [["grave", "sun", "mine"]] * 2),
        ({"lists": {"mine": FAST, "sun": None}}, [["mine", "sun"]] * 2),
        ({"lists": ["Sun"]}, [["sun"]] * 2),
        ({"lists": {"mine": FAST}, "brings": ["mine", ["sun"]]}, [["mine"], ["sun"]]),
    ],
)
def test_a_plan_says_which_lists_each_seat_may_bring(options, choices):
    assert Variant(GAME, **options).own_decks.choices == choices


def test_lists_are_dealt_evenly_with_mirror_matches_and_are_a_label():
    seats = eh.run(GAME, "random", games=400, seed=1, interpreted=True, jobs=1).seats
    pairings = Counter(seats.groupby("game").faction.apply(tuple))
    assert len(pairings) == 4
    assert all(65 < count < 135 for count in pairings.values())
    assert set(seats.score[seats.faction == "sun"]) == {4, 5}


def test_a_change_to_one_list_leaves_the_other_seats_order():
    tables = [
        Tabletop(BY_COLUMNS, brings=["fast", "slow"], **{"Ghoul.fast": copies}) for copies in (4, 9)
    ]
    assert len({tuple(table.state.seats[1].library) for table in tables}) == 1
    assert [table.state.owned(0, table.card("Ghoul")) for table in tables] == [4, 9]


def test_a_variant_with_lists_can_be_sent_to_another_machine():
    sent = pickle.loads(cloudpickle.dumps(Variant(GAME, lists={"mine": FAST})))
    assert sent.layout.labels["faction"].values == {0: "grave", 1: "sun", 2: "mine"}


def test_seats_given_other_lists_play_as_in_a_variant_that_was_read_afresh():
    plan, runner = make_plan(GAME, "random", seed=1), Runner(1, interpreted=True)
    for brings in (["sun", "grave"], ["sun", "sun"], [None, "grave"]):
        quick, afresh = plan.bringing(brings), replace(plan, brings=brings)
        assert quick.setting == afresh.setting
        assert runner.tables(quick, 8).seats.equals(runner.tables(afresh, 8).seats)
    assert plan.variant.own_decks.choices == [["grave", "sun"]] * 2
    assert len(plan.variant.layout.labels[plan.variant.list_label].values) == 2


def test_a_study_parses_each_file_once_however_many_variants_it_makes(tmp_path, monkeypatch):
    pd.DataFrame(CARDS).to_csv(tmp_path / "cards.csv", index=False)
    (tmp_path / "fast.txt").write_text("4 Ghoul\n2 Guard\n")
    parsed, parse = [], reader._read_file
    monkeypatch.setattr(reader, "_read_file", lambda *a: parsed.append(a[0]) or parse(*a))
    game = replace(GAME, deck=tmp_path / "cards.csv")
    plan = make_plan(game, "random", lists=[tmp_path / "fast.txt"])
    powers = [plan.changed({"Lich.power": power}).variant.rows[1]["power"] for power in (8, 9)]
    assert powers == [8, 9]
    assert plan.changed({}).variant.rows[1]["power"] == CARDS[1]["power"]
    assert len(parsed) == 2
