"""The duel, and the starters that are like it and like Dominion."""

from pathlib import Path

import pytest
from quick_check import shorten_check
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_game

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME = load_game(EXAMPLES / "duel.py")
Kind = GAME.kinds


class Duel(Tabletop):
    def __init__(self):
        super().__init__(GAME, brings=["grave", "ember"])
        self.first, self.second = self.state.seats

    def cast(self, *cards):
        seat = self.state.seats[self.state.to_move]
        for card in cards:
            seat.mana = 9
            self.put(seat.hand, card)
            self.play(Kind.PLAY, card)

    def row(self, seat):
        return [(self.rules.cards[one.card].name, one.attack, one.health) for one in seat.minions]


def test_each_seat_brings_its_factions_cards_and_the_neutral_ones():
    duel = Duel()
    factions = {row["name"]: row["faction"] for row in duel.variant.rows}
    held = [{factions[name] for name in duel.names(seat.library)} for seat in duel.state.seats]
    assert held == [{"grave", "neutral"}, {"ember", "neutral"}]


def test_a_spell_is_aimed_and_a_death_fires_its_own_text_and_its_allies():
    duel = Duel()
    duel.cast("Bone Digger", "Crypt Keeper")
    duel.play(Kind.END_TURN)
    duel.cast("Spark")
    duel.play(Kind.AIM, target=1)
    assert duel.row(duel.first) == [("Crypt Keeper", 3, 3), ("Skeleton", 1, 1)]


def test_one_death_may_cause_the_next_and_guards_are_attacked_first():
    duel = Duel()
    duel.cast("Hill Giant", "Plague Rat")
    duel.play(Kind.END_TURN)
    duel.cast("Powder Keg")
    duel.play(Kind.END_TURN)
    assert {move.target for move in duel.moves(Kind.ATTACK)} == {1}
    duel.play(Kind.ATTACK, "Hill Giant")
    assert (duel.row(duel.first), duel.second.life) == ([("Hill Giant", 6, 5)], 18)


def test_the_duel_compiles_and_keeps_the_contract(monkeypatch):
    shorten_check(monkeypatch)
    told = eh.check(GAME, seed=1).to_dict()
    assert told["passed"], told
    assert not [note for note in told["notes"] if "compile" in note]


@pytest.mark.parametrize("like", ["deck-builder", "duel", "co-op"])
def test_a_starter_of_each_kind_compiles_and_keeps_the_contract(like, tmp_path, monkeypatch):
    shorten_check(monkeypatch)
    file = eh.new(tmp_path / "mine", like=like).to_dict()["file"]
    told = eh.check(file, "random", seats=2, games=20, seed=1).to_dict()
    assert (told["passed"], eh.rules(file).to_dict()["game"]) == (True, "mine"), told
    assert not [note for note in told["notes"] if "compile" in note]


def test_an_unknown_kind_of_starter_is_refused(tmp_path):
    with pytest.raises(eh.InputError, match="Did you mean 'duel'"):
        eh.new(tmp_path / "mine", like="dual")


def test_the_plain_starter_plays_the_same_games_in_either_form(tmp_path):
    files = (eh.new(tmp_path / "ferry").to_dict()["file"], EXAMPLES / "ferry_by_moves.py")
    straight, by_moves = (eh.run(file, "random", seats=3, games=300, seed=1) for file in files)
    assert straight.games.equals(by_moves.games)
    assert straight.seats.equals(by_moves.seats)
