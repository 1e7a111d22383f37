"""X-Code, a co-operative card game that is played against an hourglass.

Everyone acts at once, drawing, discarding and swapping with neighbours, to lay a set for each of
twelve symbols before the sand runs out. A set of time cards turns the hourglass over.
"""

from simulate import Game

from . import cards, play, words
from .state import MOST_SEATS, End, Kind, Rules, State

GAME = Game(
    name="xcode",
    title="X-Code",
    credit="X-Code is by Kasper Lapp, published by Amigo in 2018. The durations are our guesses.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, MOST_SEATS + 1),
    default_seats=4,
    sides=lambda rules: [0] * rules.seats,
    deck=lambda rules: cards.rows(rules.time_cards, rules.jokers),
    deck_source="interpreted",
    check=play.check,
    set_up=play.set_up,
    list_moves=play.list_moves,
    move_cost=0.7,
    apply=play.apply,
    guess=play.guess,
    score=play.score,
    score_name="symbols solved",
    progress=play.progress,
    describe=words.describe,
    picture=words.picture,
    clock="seconds",
    assumptions=(
        ("interpreted", "The twelve symbols are 0 to 9, * and #, with four cards each."),
        ("interpreted", "A time set has as many cards as any other set, so four at level 4."),
        ("interpreted", "Level 3 has no jokers, and only level 3 has the smaller hand limit."),
        ("interpreted", "Discards are shuffled into a new draw pile only when a card is needed."),
        ("interpreted", "Everyone remembers a card that was offered or swapped face up."),
        (
            "invented",
            "Half of a symbol's cards point left and half right. So do the time cards, "
            "with an odd one pointing left.",
        ),
        (
            "invented",
            "The seat that is free soonest moves. Its move acts at once, and keeps it busy for "
            "0.5 to 1.5 times the mean duration. Seats start within the first second.",
        ),
        ("invented", "An offer is answered at once, even by a busy seat, and delays both seats."),
        ("invented", "A set uses as few jokers as it can, and left arrows before right ones."),
        ("invented", "A seat may wait."),
    ),
)
