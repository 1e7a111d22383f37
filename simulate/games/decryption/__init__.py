"""Decryption: rival hackers each keep a secret rule for a row of cards.

On a turn a player guesses at a rival's row, discards, or plays a key generator, which makes a
rival add to their own row. A row scores for its owner, most for wrong guesses and picked-up
discards, and a row that stays short earns a bonus. The highest total after three hands wins.
"""

from simulate import Game

from .deduction import guess
from .play import apply, deal, list_moves
from .rules import MOST_SEATS, Rules, check, deck, prepare
from .state import End, Kind, State, progress, score
from .words import describe, picture

GAME = Game(
    name="decryption",
    title="Decryption",
    credit="The card game Decryption, by its makers. The deck and the secret rules are stand-ins.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, MOST_SEATS + 1),
    default_seats=4,
    deck=deck,
    deck_source="invented",
    check=check,
    prepare=prepare,
    set_up=deal,
    list_moves=list_moves,
    move_cost=2,
    apply=apply,
    score=score,
    score_name="points",
    progress=progress,
    guess=guess,
    describe=describe,
    picture=picture,
    seconds_per_turn=20,
    assumptions=(
        ("interpreted", "The last card of a row is the last that fitted: a wrong one is skipped."),
        ("interpreted", "Seat 0 starts the first hand, and the start moves left with each hand."),
        ("interpreted", "Any card may be discarded, whatever its holder believes of it."),
        ("interpreted", "A seat may leave a discard that fits its row, and cannot take its own."),
        ("interpreted", "Nobody may take the discard that a key generator forces."),
        ("interpreted", "A key generator scores nothing, but counts against the bonus."),
        ("interpreted", "Seats that tie for the highest total share the win."),
        ("invented", "Two to six seats can play."),
        ("invented", "The deck has one code card for each of 3 colours, 3 shapes and each number."),
        (
            "invented",
            "Secret rules come from a fixed family that all players know, with at most one clause "
            "each on colour, shape and number.",
        ),
    ),
)
