"""Dominion: each card does what it says, and the bots match a separate implementation's figures."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_game

FILE = Path(__file__).parents[2] / "examples" / "dominion.py"
GAME = load_game(FILE)
Kind = GAME.kinds
CARDS = eh.deck(GAME).table["name"].tolist()
EVERY_CARD = {f"{name}.count": 10 for name in CARDS[7:]}


class Turn(Tabletop):
    """Seat 0's turn with this hand, as it picks its action. Its deck has the last card on top."""

    def __init__(self, *hand, deck=("Gold",) * 8, rival=("Copper",) * 5):
        super().__init__(GAME, **EVERY_CARD)
        self.me, self.rival = self.state.seats
        self.put(self.rival.hand, "Village")
        self.play(Kind.DONE)
        self.put(self.me.hand, "Village")
        self.play(Kind.DONE)
        self.play(Kind.DONE)
        for pile, cards in [(self.me.hand, hand), (self.me.deck, deck), (self.rival.hand, rival)]:
            self.put(pile, *cards)
        self.put(self.me.discards)
        self.put(self.rival.discards)
        self.play(Kind.PLAY, hand[0])

    def gains(self):
        return {self.rules.cards[move.card].name for move in self.moves(Kind.GAIN)}


def test_the_sheet_has_the_26_kingdom_cards_and_ten_are_in_play():
    counts = eh.deck(GAME).table["count"].tolist()[7:]
    assert (len(counts), sum(count > 0 for count in counts)) == (26, 10)


@pytest.mark.parametrize(
    ("card", "actions", "buys", "coins"),
    [
        ("Village", 2, 1, 3),
        ("Smithy", 0, 1, 9),
        ("Laboratory", 1, 1, 6),
        ("Market", 1, 2, 4),
        ("Festival", 2, 2, 2),
        ("Moat", 0, 1, 6),
        ("Council Room", 0, 2, 12),
        ("Poacher", 1, 1, 4),
        ("Library", 0, 1, 21),
    ],
)
def test_a_plain_card_gives_its_cards_actions_buys_and_coins(card, actions, buys, coins):
    state = Turn(card).state
    assert (state.actions, state.buys, state.coins) == (actions, buys, coins)


def test_cellar_draws_as_many_as_were_discarded():
    turn = Turn("Cellar", "Estate", "Estate", "Copper")
    turn.play(Kind.DISCARD, "Estate")
    turn.play(Kind.DISCARD, "Estate")
    turn.play(Kind.DONE)
    assert turn.state.coins == 7


def test_chapel_trashes_at_most_four():
    turn = Turn("Chapel", *["Copper"] * 5)
    for _ in range(4):
        turn.play(Kind.TRASH, "Copper")
    assert (len(turn.state.trash), turn.state.coins) == (4, 1)


def test_throne_room_on_throne_room_plays_two_cards_twice_each():
    turn = Turn("Throne Room", "Throne Room", "Festival", "Militia", rival=["Copper"] * 3)
    for card in ("Throne Room", "Festival", "Militia"):
        turn.play(Kind.PLAY, card)
    assert (turn.state.coins, turn.state.buys) == (8, 3)


def test_militia_makes_the_rival_discard_to_three_in_my_turn():
    turn = Turn("Militia")
    for _ in range(2):
        assert turn.state.to_move == 1
        turn.play(Kind.DISCARD)
    assert (turn.state.to_move, len(turn.rival.hand), turn.state.coins) == (0, 3, 2)


@pytest.mark.parametrize(("held", "curses"), [("Copper", ["Curse"]), ("Moat", [])])
def test_witch_curses_unless_the_rival_holds_a_moat(held, curses):
    turn = Turn("Witch", rival=[held])
    assert turn.names(turn.rival.discards) == curses


def test_merchant_pays_for_the_first_silver_alone():
    assert Turn("Merchant", "Silver", deck=["Silver"]).state.coins == 5
    assert Turn("Merchant", "Copper", deck=["Copper"]).state.coins == 2


def test_vassal_may_play_the_action_that_it_discards():
    turn = Turn("Vassal", deck=["Festival"])
    turn.play(Kind.PLAY, "Festival")
    assert turn.state.coins == 4


def test_workshop_remodel_and_mine_gain_within_their_limits():
    assert "Smithy" in (gains := Turn("Workshop").gains()) and "Witch" not in gains
    turn = Turn("Remodel", "Gold")
    turn.play(Kind.TRASH, "Gold")
    assert "Province" in turn.gains()
    turn = Turn("Mine", "Copper")
    turn.play(Kind.TRASH, "Copper")
    assert turn.gains() == {"Copper", "Silver"}
    turn.play(Kind.GAIN, "Silver")
    assert turn.state.coins == 2


def test_artisan_gains_to_the_hand_and_puts_a_card_back():
    turn = Turn("Artisan", "Estate")
    turn.play(Kind.GAIN, "Silver")
    turn.play(Kind.PUT_ON_DECK, "Estate")
    assert (turn.state.coins, turn.names(turn.me.deck)[-1]) == (2, "Estate")


def test_moneylender_trashes_a_copper_for_three():
    turn = Turn("Moneylender", "Copper", "Copper")
    turn.play(Kind.TRASH)
    assert turn.state.coins == 4


def test_bureaucrat_puts_a_silver_and_a_rivals_victory_card_on_their_decks():
    turn = Turn("Bureaucrat", rival=["Copper", "Duchy"])
    turn.play(Kind.PUT_ON_DECK, "Duchy")
    assert [turn.names(seat.deck)[-1] for seat in turn.state.seats] == ["Silver", "Duchy"]


def test_bandit_trashes_a_treasure_other_than_copper():
    turn = Turn("Village", "Bandit", deck=["Estate"])
    turn.put(turn.rival.deck, "Copper", "Silver")
    turn.play(Kind.PLAY, "Bandit")
    turn.play(Kind.TRASH)
    piles = (turn.state.trash, turn.rival.discards, turn.me.discards)
    assert list(map(turn.names, piles)) == [["Silver"], ["Copper"], ["Gold"]]


def test_sentry_and_harbinger_arrange_the_deck():
    turn = Turn("Sentry", "Harbinger", deck=["Estate", "Gold", "Curse", "Copper"])
    turn.play(Kind.TRASH, "Curse")
    turn.play(Kind.DISCARD, "Gold")
    turn.play(Kind.PLAY, "Harbinger")
    turn.play(Kind.PUT_ON_DECK, "Gold")
    assert (turn.names(turn.me.deck), turn.names(turn.state.trash)) == (["Gold"], ["Curse"])


def test_library_may_set_an_action_aside():
    turn = Turn("Library", deck=[*["Copper"] * 7, "Smithy"])
    turn.play(Kind.SET_ASIDE)
    assert (turn.state.coins, turn.names(turn.me.discards)) == (7, ["Smithy"])


def test_gardens_scores_for_each_ten_cards():
    turn = Turn("Workshop")
    before = turn.referee.score(turn.state, 0)
    turn.play(Kind.GAIN, "Gardens")
    assert turn.referee.score(turn.state, 0) == before + 1


def test_big_money_against_itself_gives_the_known_results():
    seats = eh.run(GAME, "big_money", games=20_000, seed=1).to_dict()["seats"]
    found = [seats[0]["outright"], seats[0]["shared"], seats[1]["outright"]]
    assert [one["value"] for one in found] == pytest.approx([0.242, 0.333, 0.425], abs=0.012)


@pytest.mark.parametrize(
    ("players", "known"),
    [
        (["tuned", "big_money"], 0.821),
        (["smithy", "big_money"], 0.943),
        (["smithy", "tuned"], 0.752),
        (["witch", "big_money"], 0.988),
        (["witch", "tuned"], 0.948),
        (["witch", "smithy"], 0.850),
    ],
)
def test_the_bots_match_the_known_figures(players, known):
    told = eh.run(GAME, players, games=10_000, seed=1).to_dict()
    assert told["players"][0]["win"]["value"] == pytest.approx(known, abs=0.012)
    assert not [note for note in told["notes"] if "compile" in note]


def test_every_card_keeps_the_contract():
    told = eh.check(GAME, "random", seats=3, rules=EVERY_CARD, games=6, seed=1).to_dict()
    assert told["passed"], told
