"""`check` on games broken in each way that it looks for. Most run as Python, to save compiling."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import Annotated

import library_game
import pytest
from own_games import (
    AT_TOP,
    IN_APPLY,
    IN_GAME,
    IN_LIST_MOVES,
    IN_RULES,
    IN_STATE,
    before,
    marked_line,
    write_game,
)
from quick_check import shorten_check
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app


@pytest.fixture
def in_python(monkeypatch):
    monkeypatch.setattr("evenhand.check", partial(eh.check, interpreted=True))
    shorten_check(monkeypatch, 300)
    monkeypatch.setenv("EVENHAND_PATIENCE", "1")


def failures(file, players="random", **options):
    checks = eh.check(file, players, **{"seed": 7, "seats": 3} | options).to_dict()["checks"]
    return {one["name"]: one["detail"] for one in checks if not (one["passed"] or one["blocked"])}


def mark(line):
    return line, f"{line}  # Here."


def hooks(code, *names):
    return before(AT_TOP, code), before(IN_GAME, "".join(f"{name}={name},\n" for name in names))


LIST_MOVES = mark("def list_moves(state: State, rules: Rules, moves: eh.Moves) -> None:")
APPLY = mark("def apply(state: State, rules: Rules, move: eh.Move) -> None:")
BROKEN = {
    "a bug": (
        "no_errors",
        "ZeroDivisionError",
        before(IN_APPLY, "state.overloads += 1 // (state.turns - 9)  # Here."),
    ),
    "a seat with no move": (
        "legal_moves",
        "has no move",
        LIST_MOVES,
        ("moves.add(kind, card)", "moves.add_if(kind != Kind.OVERLOAD, kind, card)"),
    ),
    "two seats assumed": (
        "legal_moves",
        "Seat 2 of 3 had no move",
        APPLY,
        ("state.seats[state.next_seat].hand", "state.seats[1 - state.to_move].hand"),
        ("state.begin_turn(state.next_seat)", "state.begin_turn(1 - state.to_move)"),
    ),
    "no ending": (
        "games_end",
        "cut off after 10,000 turns",
        APPLY,
        before(IN_APPLY, "state.begin_turn(state.next_seat)\nreturn"),
    ),
    "a turn that never ends": (
        "games_end",
        "Turn 1 went on",
        APPLY,
        before(IN_APPLY, "state.to_move = state.next_seat\nreturn"),
    ),
    "an endless loop": (
        "games_end",
        "still running",
        before(IN_APPLY, "while state.turns == 5: len(state.deck)  # Here."),
    ),
    "a card from nowhere": (
        "cards_conserved",
        "the box has no copy of this card left",
        before(IN_APPLY, "if state.turns == 9:\n    state.bring_in(0, state.ferry)  # Here."),
    ),
    "a card that bypasses the box": (
        "cards_conserved",
        "hold 5 of Pearls, and should hold 4",
        before(IN_APPLY, "if state.turns == 9:\n    state._put(0, state.ferry, 7)  # Here."),
    ),
    "no score to compare": (
        "results_add_up",
        "must be finite",
        mark("def score(state: State, rules: Rules, seat: int) -> int:"),
        ("return state.seats[seat].coins", "return float('nan')"),
    ),
    "moves that peek at the deck": (
        "views_leak_nothing",
        "moves betray a secret",
        before(
            IN_LIST_MOVES,
            "if state.deck and state.deck.top == 1:  # Here.\n"
            "    moves.add(Kind.LOAD, state.seats[state.to_move].hand.top, amount=1)",
        ),
    ),
    "a hidden card in a public field": (
        "views_leak_nothing",
        "`coming` is public",
        before(IN_STATE, "coming: int"),
        before(IN_APPLY, "if len(state.deck) > 2:\n    state.coming = state.deck[-2]  # Here."),
    ),
    "a view without the seat's own coins": (
        "views_drop_nothing",
        "coins` is",
        *hooks("def hide(view, rules, seat):  # Here.\n    view.seats[seat].coins = 0", "hide"),
    ),
    "a guess that changes what is public": (
        "fresh_deals_work",
        "could tell a fresh deal from the game: `overloads`",
        *hooks("def guess(state, rules, seat, rng):  # Here.\n    state.overloads += 1", "guess"),
    ),
    "a guess that leaves a secret at 0": (
        "fresh_deals_work",
        "cannot be played on",
        before(AT_TOP, "from typing import Annotated"),
        *hooks("def guess(state, rules, seat, rng):\n    pass", "guess"),
        before(IN_STATE, "toll: Annotated[int, eh.Seen.BY_NOBODY] = 2"),
        before(IN_APPLY, "state.overloads += 1 // state.toll  # Here."),
    ),
    "random.randint": (
        "seeds_repeat",
        "state.chance",
        before(AT_TOP, "import random"),
        before(IN_APPLY, "state.seats[0].coins += random.randint(1, 6)  # Here."),
    ),
    "a rule that is never read": (
        "rules_matter",
        "The rule toll changed no result",
        before(IN_RULES, "toll: int = eh.stated(1, 'Coins to cross', 0, 2)  # Here."),
    ),
    "a rule's value that crashes": (
        "rules_matter",
        "The game fails with toll=0",
        before(IN_RULES, "toll: int = eh.stated(1, 'Coins to cross', 0, 1)"),
        before(IN_APPLY, "state.overloads += 1 // rules.toll  # Here."),
    ),
    "words for only some moves": (
        "describe_works",
        "KeyError",
        (', Kind.OVERLOAD: "overloads"', ""),
        mark('{rules.cards[move.card].name}"'),
    ),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_fault_fails_its_own_check_with_the_line_and_the_seed(fault, tmp_path, in_python):
    name, words, *edits = BROKEN[fault]
    file = write_game(tmp_path, *edits)
    found = failures(file)
    assert list(found) == [name]
    assert words in found[name]
    assert marked_line(file) in found[name]
    assert "seed 7" in found[name]
    assert name == "rules_matter" or re.search(r"index \d+", found[name])


def test_a_rule_that_play_never_gets_to_passes(tmp_path, in_python):
    file = write_game(
        tmp_path,
        before(IN_RULES, "max_turns: int = eh.invented(400, 'Cut-off', 300, 1000)"),
        before(IN_RULES, "bonus: int = eh.stated(1, 'Coins for a thousand overloads', 0, 1)"),
        before(IN_APPLY, "state.seats[0].coins += rules.bonus * (state.overloads > 999)"),
    )
    told = eh.check(file, "random", seed=7, seats=3).to_dict()
    assert told["passed"]
    assert [note[:30] for note in told["notes"]] == ["The rule bonus changed nothing"]


def test_a_strategy_that_is_slipped_the_state_is_caught(tmp_path, in_python):
    cheat = (
        "LAST = []\n"
        "def cheat(view, moves, rng):  # Here.\n"
        "    return sum(LAST[-1].seats[view.next_seat].hand) % len(moves)"
    )
    file = write_game(
        tmp_path,
        before(AT_TOP, cheat),
        before(IN_LIST_MOVES, "LAST[:] = [state]"),
        before(IN_GAME, "strategies=[cheat],"),
    )
    detail = failures(file, "cheat")["views_leak_nothing"]
    assert "The strategy cheat sees a secret" in detail
    assert marked_line(file) in detail


def test_a_strategy_that_remembers_the_last_game_is_caught(tmp_path, in_python):
    asked = []

    def counting(view, moves, rng):
        asked.append(1)
        return len(asked) // 7 % len(moves)

    assert "the strategy chooses" in failures(write_game(tmp_path), counting)["seeds_repeat"]


def test_a_public_sum_of_hidden_cards_passes_with_a_note(tmp_path, in_python):
    total = "state.hint = sum(state.seats[state.next_seat].hand)"
    file = write_game(tmp_path, before(IN_STATE, "hint: int"), before(IN_APPLY, total))
    result = eh.check(file, "random", seed=7, seats=3)
    assert result.passed
    assert "`hint` is public, and is worked out from hidden cards" in result.to_dict()["notes"][0]


@pytest.mark.parametrize(
    ("name", "words", "code"),
    [
        # A 0 that may be a float is compiled as one, and so has a sign.
        (
            "modes_agree",
            "Python's",
            "state.overloads += sign(1, -(0 if move else 0.5)) > 0  # Here.",
        ),
        ("seeds_repeat", "state.chance", "state.overloads += random.randint(1, 6)  # Here."),
    ],
)
def test_what_compiles_but_should_not_is_caught(name, words, code, tmp_path):
    imports = "import random\nfrom math import copysign as sign"
    file = write_game(tmp_path, before(AT_TOP, imports), before(IN_APPLY, code))
    found = failures(file, games=20)
    assert list(found) == [name]
    assert words in found[name]
    assert marked_line(file) in found[name]


def test_the_command_fails_with_status_1_and_its_result_can_be_saved(tmp_path, in_python):
    file = write_game(tmp_path, *BROKEN["a seat with no move"][2:])
    options = ["--seed", "7", "--json", "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(app, ["check", str(file), *options])
    printed = json.loads(done.stdout)
    assert done.exit_code == 1
    assert printed["seats"] == [2, 3, 4]
    assert {one["passed"] for one in printed["checks"]} == {False}
    assert [one["name"] for one in printed["checks"] if not one["blocked"]] == ["legal_moves"]
    assert eh.load(tmp_path / "out").to_dict() == printed


def test_a_table_size_that_the_rules_refuse_is_left_out_with_a_note(tmp_path, in_python):
    told = eh.check(write_game(tmp_path), "random", seed=7, rules={"hand_size": 10}).to_dict()
    assert (told["passed"], told["seats"]) == (True, [2, 3])
    assert "4 seats were not tried" in told["notes"][0]
    with pytest.raises(eh.InputError, match="hand_size 30"):
        eh.check(write_game(tmp_path), rules={"hand_size": 30})


def test_a_game_that_follows_the_order_of_a_set_is_caught(tmp_path, in_python):
    words = 'FARES = [len(word) for word in {"ox", "cat", "wolf", "horse", "badger"}]  # Here.'
    fare = "state.overloads += FARES[state.chance.below(5)]"
    file = write_game(tmp_path, before(AT_TOP, words), before(IN_APPLY, fare))
    found = failures(file)
    assert list(found) == ["seeds_repeat"]
    assert "in a second process: `overloads` is" in found["seeds_repeat"]
    assert marked_line(file) in found["seeds_repeat"]


class Seat(eh.Record):
    library: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hand: eh.Hand
    played: eh.Pile


class State(eh.Table):
    seats: eh.Seats[Seat]


@pytest.mark.parametrize("face_up", [False, True])
def test_fresh_deals_that_mix_decks_picked_by_lot_are_caught(face_up, in_python, monkeypatch):
    def set_up(state, rules):
        for seat in state.seats:
            first = 2 * state.chance.below(2)
            for card in [first, first + 1] * 3:
                state.bring_in(card, seat.library, face_up)
            state.shuffle(seat.library)
        library_game.set_up(state, rules)

    monkeypatch.setattr("evenhand.studies.check.imagined.GAMES", 60)
    deck = [card | {"count": 6} for card in library_game.CARDS[:4]]
    game = replace(library_game.GAME, state=State, set_up=set_up, deck=deck, lists=None)
    found = failures(game, seats=2)
    assert list(found) == ([] if face_up else ["fresh_deals_work"])
    assert face_up or "face_up=True" in found["fresh_deals_work"]


def test_a_loop_that_skips_a_card_passes_with_a_note(tmp_path, in_python):
    loop = (
        "for card in state.ferry:  # Here.\n"
        "    if state.turns % 3 == 0:\n"
        "        state.move_card(state.ferry, card, state.seats[0].cargo)"
    )
    file = write_game(tmp_path, before(IN_APPLY, loop))
    told = eh.check(file, "random", seed=7, seats=3).to_dict()
    assert told["passed"]
    assert any(marked_line(file) in note and "skipped a card" in note for note in told["notes"])
