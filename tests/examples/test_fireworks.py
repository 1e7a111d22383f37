"""Fireworks against Hanabi's rules, and its club player against the scores of simple bots."""

from pathlib import Path

import pytest
from tabletop import Tabletop

import evenhand as eh

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME, CLUB = str(EXAMPLES / "fireworks.py"), f"{EXAMPLES / 'fireworks_club.py'}:club"


def make(table, words):
    """Make the move that has this kind and these numbers."""
    kind, *numbers = words
    (move,) = [
        move
        for move in table.moves()
        if (move.kind.name, [move.target, move.amount][: len(numbers)]) == (kind, numbers)
    ]
    table.referee.apply(table.state, move)


def test_a_seat_sees_every_hand_but_its_own():
    table = Tabletop(GAME, 3)
    assert len(table.state.deck) == 50 - 15
    shown = [table.names(seat.hand) for seat in table.view(1).seats]
    real = [table.names(seat.hand) for seat in table.state.seats]
    assert shown == [real[0], ["?"] * 5, real[2]]


def test_a_hint_binds_every_slot_and_follows_its_card():
    table = Tabletop(GAME, 2)
    cards, hand = table.rules.cards, table.state.seats[1].hand
    ranks = [cards[card].rank for card in hand]
    make(table, ("HINT_RANK", 1, ranks[2]))
    make(table, ("DISCARD", 0))
    assert table.state.hints == 8
    own = table.view(1).seats[1].hand
    could = [{cards[n].rank for n in range(25) if own.could_be(slot, n)} for slot in range(5)]
    others = {1, 2, 3, 4, 5} - {ranks[2]}
    assert could[:4] == [{rank} if rank == ranks[2] else others for rank in ranks[1:]]
    assert could[4] == {1, 2, 3, 4, 5}


def test_a_card_cannot_be_discarded_while_the_team_has_all_its_tokens():
    assert "DISCARD" not in {move.kind.name for move in Tabletop(GAME).moves()}


@pytest.mark.parametrize(("blast", "score"), [("scores_nothing", 0), ("keeps_score", 1)])
def test_the_third_mistake_ends_the_show(blast, score):
    table = Tabletop(GAME, 2, blast=blast)
    table.put(table.state.seats[0].hand, "Red-1", "Red-3")
    table.put(table.state.seats[1].hand, "Red-1", "Blue-5")
    for _ in range(4):
        assert not table.state.over
        make(table, ("PLAY", 0))
    assert (table.state.over, table.referee.score(table.state, 0)) == (True, score)


def test_everyone_has_one_turn_after_the_last_card_is_drawn():
    table = Tabletop(GAME, 3, fuses=10)
    table.put(table.state.deck, "Red-1")
    for _ in range(1 + 3):
        assert not table.state.over
        make(table, ("PLAY", 0))
    assert table.state.over


@pytest.mark.parametrize("seats", [2, 5])
def test_the_club_player_beats_simple_bots_which_score_17_to_19(seats):
    run = eh.run(GAME, CLUB, seats=seats, games=200, seed=1, jobs=1)
    assert 20 < run.seats.score.mean() < 23
    assert not [note for note in run.to_dict()["notes"] if "compile" in note]
