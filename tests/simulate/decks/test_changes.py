import pytest
from sample_deck import CSV, OWN, ROWS, SCHEMA

from simulate.decks import change_cells
from simulate.errors import InputError


def test_one_cell_changes_and_the_original_does_not():
    deck = change_cells(OWN, SCHEMA, {"mr. fox.Count": "7"})
    assert deck.rows == (ROWS[0], ROWS[1] | {"count": 7}, ROWS[2])
    assert OWN.rows[1]["count"] == 2


def test_a_count_of_zero_keeps_its_row():
    deck = change_cells(OWN, SCHEMA, {"Café 1.count": 0})
    assert [row["count"] for row in deck.rows] == [0, 2, 4]


@pytest.mark.parametrize("count", [0, 3])
def test_a_spare_card_joins_after_the_others(read, count):
    deck = change_cells(
        read(CSV.replace("Nap", "Idea,0,gain,9\nNap")), SCHEMA, {"Idea.count": count}
    )
    assert deck.rows == (*ROWS, {"name": "Idea", "count": count, "effect": "gain", "amount": 9})
    assert not deck.spare


def test_changes_to_one_card_are_checked_together():
    deck = change_cells(OWN, SCHEMA, {"Nap.effect": "GAIN", "Nap.amount": 2})
    assert deck.rows[2] == {"name": "Nap", "count": 4, "effect": "gain", "amount": 2}


def test_letter_case_decides_between_names_that_need_it(read):
    deck = read(CSV + "NAP,1,steal,1\n")
    assert change_cells(deck, SCHEMA, {"NAP.count": 9}).rows[3]["count"] == 9
    with pytest.raises(InputError, match="Unknown card 'nap'"):
        change_cells(deck, SCHEMA, {"nap.count": 9})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"Mr. Fax.count": 1}, "Did you mean 'Mr. Fox'"),
        ({"Nap.cuont": 1}, "Did you mean 'count'"),
        ({"Nap": 1}, "a dot and a column"),
        ({"Nap.count": "many"}, "'Nap.count': 'many' is not a whole number"),
        ({"Nap.effect": "gain"}, "needs an amount"),
        ({"Nap.name": "Mr. Fox"}, "name of another"),
        ({"Nap.count": 4096}, "4,103 cards"),
        ({f"{row['name']}.count": 0 for row in ROWS}, "no cards"),
    ],
)
def test_a_bad_change_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        change_cells(OWN, SCHEMA, changes)
