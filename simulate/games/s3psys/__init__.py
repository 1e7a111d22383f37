"""S3PSYS, a duel of face-down plots and traps in which any action can be countered with bits.

The first seat to 3 points wins, and a seat with 2 viruses loses. On a turn the player's hardware
turns face up and acts, the player draws a card, takes two actions, and discards down to five cards.

An action is to play a script, install a card face down, gain a bit, or pay a bit to hack one of the
rival's face-down cards. Executing an installed plot takes the whole turn. The rival may counter
any action for a bit, and each counter may itself be countered for one bit more.
"""

from simulate import Game

from . import play, words
from .state import MOST_ACTIONS, End, Kind, Rules, State

GAME = Game(
    name="s3psys",
    title="S3PSYS",
    credit="The 18-card game S3PSYS, by its makers. Every card is our stand-in.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck="deck.csv",
    deck_source="invented",
    check=play.check,
    set_up=play.set_up,
    list_moves=play.list_moves,
    apply=play.apply,
    score=play.score,
    score_name="points",
    progress=play.progress,
    describe=words.describe,
    picture=words.picture,
    seconds_per_turn=30,
    assumptions=(
        ("interpreted", "A trap acts for its owner, whoever turns it up."),
        (
            "interpreted",
            "Hardware turns face up in its owner's maintenance step, and acts in each one.",
        ),
        ("interpreted", "With no cards in the draw pile or the discards, nothing is drawn."),
        ("interpreted", "Nobody passes: gaining a bit is always possible."),
        (
            "interpreted",
            "Executing a plot must be the turn's first action, and is its last even if countered.",
        ),
        ("interpreted", "Every counter is paid in full, whoever wins the exchange."),
        ("interpreted", "A countered action is spent, and its card stays where it was."),
        ("interpreted", "Discards lie face up, and a countered script stays known to the rival."),
        ("interpreted", "If both seats lose at once, or both win, the game is a draw."),
        ("invented", f"A turn has at most {MOST_ACTIONS} actions, whatever the cards grant."),
        (
            "invented",
            "Every card's name, effect and copies. The rulebook gives 18 cards of four types.",
        ),
    ),
)
